"""Mixes the music with the footage's own sound, which takes the lead wherever a voice is heard."""

import math
from collections import defaultdict
from collections.abc import Generator, Iterator, Sequence
from functools import cached_property
from itertools import chain, zip_longest
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np

from cutdown.core.arrays import Array
from cutdown.core.cut import Music, Voice
from cutdown.core.errors import CutdownError
from cutdown.core.finishing import LEAST_REPEAT_SECONDS
from cutdown.core.spanset import SpanSet
from cutdown.export.playlist import Piece, open_as_recorded
from cutdown.video.mixing import in_step
from cutdown.video.opening import Video
from cutdown.video.sound import SoundReader, silence
from cutdown.video.source import SoundTrack

DIP_DECIBELS = -14
"""Of the music, under a voice."""
BACKGROUND_DECIBELS = -10
"""Of the footage's own sound, where there is no voice."""
RAMP_SECONDS = 0.3
END_FADE_SECONDS = 2.0
_MOST_FADE_SHARE = 0.5
_FADE_CORNERS = 5
_CROSSFADE_SECONDS = 0.03
"""Before each repeat. It is over by the beat, whose attack so stays whole."""
_KNEE, _CEILING = 0.7, 0.95
"""Of full scale. Peaks above the first are bent, so that none passes the second."""


class Lap(NamedTuple):
    """One time that the track plays through."""

    start: float
    end: float
    offset: float
    """Where it begins in the film."""

    @property
    def end_offset(self) -> float:
        return self.offset + self.end - self.start


class Mix:
    """The music of one film. Making it checks the music's file."""

    def __init__(self, music: Music, pieces: list[Piece], voices: Sequence[Voice]) -> None:
        self.music, self.video = music, _open(music)
        self.film_seconds = sum(piece.seconds for piece in pieces)
        self.laps = _laps(music, self.video, self.film_seconds)
        self._track = next(own for own in self.video.source.sounds if own.default)
        self._dips = _dips(pieces, voices)
        self._fade_seconds = min(END_FADE_SECONDS, _MOST_FADE_SHARE * self.film_seconds)

    @property
    def track(self) -> SoundTrack:
        """What the film needs to hold it. Music in surround does not make the film surround."""
        return self._track._replace(channels=min(2, self._track.channels))

    @cached_property
    def corners(self) -> Array:
        """The times in the film between which the level changes evenly, or nearly so."""
        fade = np.linspace(self.film_seconds - self._fade_seconds, self.film_seconds, _FADE_CORNERS)
        return np.unique(np.concatenate([[0], self._dips[:, 0], fade]).clip(0, self.film_seconds))

    def levels(self, seconds: Array) -> Array:
        """What the music is multiplied by at these times of the film."""
        decibels = self.music.gain_db + DIP_DECIBELS * np.interp(seconds, *self._dips.T)
        fade = np.clip((self.film_seconds - seconds) / self._fade_seconds, 0, 1)
        return np.asarray(10 ** (decibels / 20) * fade)

    def own_levels(self, seconds: Array) -> Array:
        """The same, for the footage's own sound."""
        decibels = BACKGROUND_DECIBELS * (1 - np.interp(seconds, *self._dips.T))
        return np.asarray(10 ** (decibels / 20))

    def under(
        self, blocks: Iterator[Array], rate: int, layout: str
    ) -> Generator[Array, None, None]:
        """The footage's own sound, with the music added."""
        done = 0
        with SoundReader(self.video, self._track) as reader:
            rest = silence(av.AudioLayout(layout).nb_channels, rate)  # rounding may leave it short
            played = chain(_played(reader, self.laps, rate, layout), rest)
            for own, music in in_step(blocks, played):
                seconds = (done + np.arange(own.shape[1])) / rate
                yield _limited(own * self.own_levels(seconds) + music * self.levels(seconds))
                done += own.shape[1]


def _open(music: Music) -> Video:
    try:
        video = open_as_recorded(music.source, music.fingerprint)
    except CutdownError as error:
        raise CutdownError(f"music: {error}") from error
    if not video.source.sounds:
        raise CutdownError(f"music: {music.source}: has no sound")
    return video


def _laps(music: Music, video: Video, film_seconds: float) -> list[Lap]:
    back_to, repeat_at = music.repeat_seconds or (0.0, math.inf)
    repeat_at = min(repeat_at, video.index.duration_seconds)
    if repeat_at - max(back_to, music.start_seconds) < LEAST_REPEAT_SECONDS:
        raise CutdownError(f"music: its times are too near the end of {video.source.path.name}")
    laps, start, offset = [], music.start_seconds, 0.0
    while offset < film_seconds:
        laps.append(Lap(start, min(repeat_at, start + film_seconds - offset), offset))
        start, offset = back_to, offset + repeat_at - start
    return laps


def _dips(pieces: list[Piece], voices: Sequence[Voice]) -> Array:
    """Rows of a time in the film, and from 0 to 1 how far the music has given way by then."""
    by_source: dict[Path, SpanSet] = defaultdict(SpanSet)
    for voice in voices:
        by_source[voice.source].add((voice.start_seconds, voice.end_seconds))
    # With their ramps, so that the music begins no rise that it cannot finish.
    dips = SpanSet(
        (piece.output_time(start) - RAMP_SECONDS, piece.output_time(end) + RAMP_SECONDS)
        for piece in pieces
        for start, end in by_source[piece.clip.source].inside((piece.start, piece.end))
    )
    corners = [
        corner
        for start, end in dips
        for corner in ((start, 0), (start + RAMP_SECONDS, 1), (end - RAMP_SECONDS, 1), (end, 0))
    ]
    return np.array(corners or [(0, 0)], float)


def _played(reader: SoundReader, laps: list[Lap], rate: int, layout: str) -> Iterator[Array]:
    """The laps, end to end. The end of each fades into what leads up to the next."""

    def whole(start_seconds: float, count: int) -> Array:
        return np.hstack(list(reader.read(start_seconds, count, rate, layout)))

    for lap, following in zip_longest(laps, laps[1:]):
        count = round(lap.end_offset * rate) - round(lap.offset * rate)
        overlap = round(_CROSSFADE_SECONDS * rate) if following else 0
        yield from reader.read(lap.start, count - overlap, rate, layout)
        if following:
            ending = whole(lap.start + (count - overlap) / rate, overlap)
            leading = whole(following.start - overlap / rate, overlap)
            turn = np.linspace(0, np.pi / 2, overlap)
            yield ending * np.cos(turn) + leading * np.sin(turn)


def _limited(samples: Array) -> Array:
    sizes = np.abs(samples)
    if not sizes.max() > _KNEE:
        return samples
    room = _CEILING - _KNEE
    bent = np.sign(samples) * (_KNEE + room * np.tanh((sizes - _KNEE) / room))
    return np.where(sizes > _KNEE, bent, samples)
