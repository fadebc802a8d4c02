"""What music should give way to: speech, and outbursts such as laughter."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cutdown.core.arrays import Array, running_percentile, runs
from cutdown.core.facts import fact
from cutdown.core.spanset import SpanSet
from cutdown.core.timespec import Span, merge
from cutdown.measure import voice
from cutdown.measure.channels import mixed
from cutdown.measure.loudness import decibels
from cutdown.measure.voice import frame_count, listen, read_frames, together
from cutdown.models.voice import FRAME_SAMPLES, FRAME_SECONDS, SAMPLE_RATE, VOICE_MODEL
from cutdown.video.opening import Video
from cutdown.video.sound import SoundReader
from cutdown.video.source import SoundTrack

_PART_FRAMES = 3750


@dataclass(frozen=True)
class OutburstSettings:
    """The voice detector misses about half of a laugh, so laughter is known by its loudness."""

    band_hertz: tuple[float, float] = (500, 3500)
    """Voices are strong here, where wind and engines are not."""
    background_radius_seconds: float = 5.0
    background_percentile: float = 25
    rise_decibels: float = 12
    """Above the background."""
    quiet_decibels: float = -48
    """A rise from silence to this level is nothing."""
    breath_seconds: float = 0.25
    """The gaps within one laugh are shorter."""
    least_seconds: float = 0.35
    """Of loud sound in all. A footstep or the hit of a ball has less."""


OUTBURSTS = OutburstSettings()


class Heard(NamedTuple):
    speech: Array
    """Rows of start and end."""
    outbursts: Array
    speech_decibels: Array
    """The level of each row of `speech`."""


def hear(video: Video, tracks: Sequence[SoundTrack], spans: SpanSet, *, cache: bool) -> Heard:
    """Within these spans of the video."""
    count = frame_count(video)
    frames = [(int(start / FRAME_SECONDS), int(end / FRAME_SECONDS) + 1) for start, end in spans]
    stretches = [
        (part, min(count, stop, part + _PART_FRAMES))
        for first, stop in frames
        for part in range(max(0, first), min(count, stop), _PART_FRAMES)
    ]
    return _hear(video, tracks, np.array(stretches if tracks else [], int), cache=cache)


@fact(version=1, depends_on=lambda *_: (VOICE_MODEL, voice.VOICE, OUTBURSTS))
def _hear(video: Video, tracks: Sequence[SoundTrack], stretches: Array, *, cache: bool) -> Heard:
    speech: list[Array] = []
    levels: list[float] = []
    outbursts: list[Span] = []
    if len(stretches):
        all_voices = listen(video, tracks, stretches, voice.VOICE.run_up_frames, apart=False)
        with SoundReader(video, tracks[0]) as reader:
            for (first, stop), voices in zip(stretches.tolist(), all_voices, strict=True):
                heard = together(voices)
                speech += list(heard.spans + first * FRAME_SECONDS)
                levels += [_level(heard.decibels[a:b]) for a, b in runs(heard.speaking)]
                outbursts += _outbursts(mixed(read_frames(reader, first, stop)), first)
    return Heard(np.reshape(speech, (-1, 2)), np.reshape(outbursts, (-1, 2)), np.array(levels))


def _level(frame_decibels: Array) -> float:
    return float(10 * np.log10(np.mean(10 ** (frame_decibels / 10))))


def _outbursts(samples: Array, first_frame: int) -> list[Span]:
    taper = np.hanning(FRAME_SAMPLES)
    powers = np.square(np.abs(np.fft.rfft(samples.reshape(-1, FRAME_SAMPLES) * taper)))
    band = slice(
        *np.fft.rfftfreq(FRAME_SAMPLES, 1 / SAMPLE_RATE).searchsorted(OUTBURSTS.band_hertz)
    )
    level = decibels(2 * powers[:, band].sum(axis=1) / (FRAME_SAMPLES * np.square(taper).sum()))
    seconds = np.arange(len(level)) * FRAME_SECONDS
    background = running_percentile(
        seconds, level, OUTBURSTS.background_radius_seconds, OUTBURSTS.background_percentile
    )
    is_loud = level > np.maximum(background + OUTBURSTS.rise_decibels, OUTBURSTS.quiet_decibels)
    loud = SpanSet(((runs(is_loud) + first_frame) * FRAME_SECONDS).tolist())
    return [
        (start, end)
        for start, end in merge(list(loud), OUTBURSTS.breath_seconds)
        if end - start - loud.seconds_outside((start, end)) >= OUTBURSTS.least_seconds
    ]
