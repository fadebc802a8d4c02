"""When someone is speaking, judged 31 times a second without recognising any words."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cutdown import progress
from cutdown.arrays import Array, runs
from cutdown.measure.loudness import decibels
from cutdown.models.voice import (
    FRAME_SAMPLES,
    FRAME_SECONDS,
    SAMPLE_RATE,
    VOICE_MODEL,
    voice_chances,
)
from cutdown.store import cached
from cutdown.threads import map_with_tool
from cutdown.video.opening import Video
from cutdown.video.sound import SoundReader

LEAST_HEARD_SHARE = 0.35
"""Of the time that known words need. Where less speech is heard, the detector has missed them."""

_CACHE_VERSION = 1
_PART_FRAMES = 3750
_RUN_UP_FRAMES = 32
"""The detector has a memory, and hears this much before a part that it judges."""
# Silero's own thresholds: speech needs the first somewhere, and lasts while it has the second.
_SURE_CHANCE = 0.5
_LEAST_CHANCE = 0.35
_LEAST_SPEECH_FRAMES = 4
_USUAL_PEAK = 0.5
_MOST_GAIN = 30
"""A quiet recording is turned up by at most this, or the hiss of a silent one would be heard."""


@dataclass(frozen=True, eq=False)
class Voice:
    """One value for each frame of `FRAME_SECONDS`."""

    chances: Array
    decibels: Array

    @cached_property
    def speaking(self) -> Array:
        flags = np.zeros(len(self.chances), bool)
        for first, stop in runs(self.chances > _LEAST_CHANCE):
            if stop - first >= _LEAST_SPEECH_FRAMES:
                flags[first:stop] = self.chances[first:stop].max() > _SURE_CHANCE
        return flags

    @cached_property
    def spans(self) -> Array:
        """Rows of start and end, in seconds, of unbroken speech."""
        return runs(self.speaking) * FRAME_SECONDS

    @cached_property
    def pauses(self) -> Array:
        """Rows of start and end, in seconds, of all that lies between the `spans`."""
        return runs(~self.speaking) * FRAME_SECONDS


def read_voice(video: Video, *, cache: bool = True) -> Voice:
    """For the whole video. It has no frames if there is no sound."""
    if not video.source.sounds:
        return Voice(np.zeros(0), np.zeros(0))

    def measure() -> dict[str, Array]:
        count = frame_count(video)
        firsts = np.arange(0, count, _PART_FRAMES)
        stretches = np.column_stack([firsts, np.minimum(firsts + _PART_FRAMES, count)])
        parts = []
        with progress.stage(f"Listening to {video.source.path.name}", count) as advance:
            for part in listen(video, stretches, _RUN_UP_FRAMES):
                parts.append(part)
                advance(len(part.chances))
        return {
            "chances": np.concatenate([part.chances for part in parts]),
            "decibels": np.concatenate([part.decibels for part in parts]),
        }

    key = ("voice", _CACHE_VERSION, VOICE_MODEL, video.source.version)
    return Voice(**cached(key, measure, read=cache))


def listen(video: Video, stretches: Array, run_up_frames: int = 0) -> Iterator[Voice]:
    """The voice in each stretch, which is a row of its first frame and the one after its last."""

    def judge(reader: SoundReader, stretch: Array) -> Voice:
        first, stop = stretch.tolist()
        run_up = min(first, run_up_frames)
        frames = read_frames(reader, first - run_up, stop)
        levels = decibels(np.square(frames).mean(axis=1))
        return Voice(voice_chances(turned_up(frames))[run_up:], levels[run_up:])

    readers = max(1, video.most_readers // 2)  # seeking all over a long file takes more memory
    return map_with_tool(lambda: open_sound(video), judge, stretches, readers)


def frame_count(video: Video) -> int:
    return max(1, int(video.index.duration_seconds / FRAME_SECONDS))


def open_sound(video: Video) -> SoundReader:
    track = video.source.main_sound
    assert track is not None
    return SoundReader(video, track)


def read_frames(reader: SoundReader, first: int, stop: int) -> Array:
    """Mono samples, one frame a row."""
    blocks = reader.read(first * FRAME_SECONDS, (stop - first) * FRAME_SAMPLES, SAMPLE_RATE, "mono")
    samples = np.concatenate([block[0] for block in blocks])
    return np.asarray(np.nan_to_num(samples, posinf=0, neginf=0).reshape(-1, FRAME_SAMPLES))


def turned_up(frames: Array) -> Array:
    """At the level that the networks were trained on."""
    peak = float(np.percentile(np.abs(frames).max(axis=1), 98))
    return np.asarray(frames * (_USUAL_PEAK / max(peak, _USUAL_PEAK / _MOST_GAIN)))
