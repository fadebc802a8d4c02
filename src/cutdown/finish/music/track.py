"""A music file, checked and measured: its beats, where it can repeat, and how loud it is."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cutdown.core.arrays import Array
from cutdown.core.errors import CutdownError
from cutdown.core.facts import fact
from cutdown.core.timespec import clock
from cutdown.finish.music import beats
from cutdown.finish.music.beats import find_beats, levels_of
from cutdown.finish.music.repeat import REPEAT, best_repeat, sounding_steps
from cutdown.finish.music.spectrum import STEP_SECONDS, band_powers
from cutdown.measure.loudness import decibels
from cutdown.video.opening import Video, open_video

LEAST_TRACK_SECONDS = 1.0
MOST_TRACK_SECONDS = 4 * 3600.0
_SILENT_DECIBELS = -70
_LONGEST_OPENING_SILENCE_SECONDS = 2.0
_LEVEL_STEPS = round(0.4 / STEP_SECONDS)
_LOUD_PERCENTILE = 75
"""A track's level is that of its fuller parts, so that a soft opening does not turn it up."""


class Measures(NamedTuple):
    beats: Array
    """Their times, or none if the track has no beat."""
    accents: Array
    """For each beat, how surely a listener feels it, from 0 to 1."""
    repeat_seconds: Array
    """From the second time, it can go back to the first unnoticed."""
    sounding_seconds: Array
    """When it begins to be heard, and when it has died away."""
    decibels: float


@dataclass(frozen=True, eq=False)
class Track:
    video: Video
    measures: Measures

    @property
    def beat_seconds(self) -> float | None:
        """The usual time from one beat to the next, if it has a beat."""
        gaps = np.diff(self.measures.beats)
        return float(np.median(gaps)) if len(gaps) else None

    @property
    def start_seconds(self) -> float:
        """Where the film takes it up. A long silence at its start is passed over."""
        begins = float(self.measures.sounding_seconds[0])
        if begins <= _LONGEST_OPENING_SILENCE_SECONDS:
            return 0.0
        return round(min(begins, float(self.measures.repeat_seconds[1]) - LEAST_TRACK_SECONDS), 3)

    def repeat_within(self, film_seconds: float) -> tuple[float, float] | None:
        """Where it goes back, if it would otherwise fall silent before the film ends."""
        back_to, repeat_at = self.measures.repeat_seconds.round(3).tolist()
        runs_out = self.start_seconds + film_seconds > self.measures.sounding_seconds[1]
        return (back_to, repeat_at) if runs_out else None

    def beats_in(self, film_seconds: float, repeat: tuple[float, float] | None) -> Array:
        """Rows of each beat's time in the film and its accent, up to at least this time."""
        rows = np.column_stack([self.measures.beats, self.measures.accents])
        if repeat:
            back_to, repeat_at = np.array(repeat) - STEP_SECONDS / 2  # each is on a beat
            first_time = rows[rows[:, 0] < repeat_at]
            repeated = first_time[first_time[:, 0] >= back_to]
            lap = repeat_at - back_to
            laps = np.arange(lap, film_seconds + lap, lap)
            rows = np.concatenate([first_time, *(repeated + np.array([late, 0]) for late in laps)])
        return np.asarray(rows - np.array([self.start_seconds, 0]))


def read_track(path: Path, *, cache: bool = True) -> Track:
    """Any file with sound will do, a video too."""
    try:
        video = open_video(path, cache=cache)
    except CutdownError as error:
        raise CutdownError(f"`music` {error}") from error
    seconds = video.index.duration_seconds
    if not video.source.sounds:
        raise CutdownError(f"`music` {path}: has no sound")
    if not LEAST_TRACK_SECONDS <= seconds <= MOST_TRACK_SECONDS:
        limits = f"{clock(LEAST_TRACK_SECONDS)} to {clock(MOST_TRACK_SECONDS)}"
        raise CutdownError(f"`music` {path}: lasts {clock(seconds)}; it must last from {limits}")
    measures = _measure(video, cache=cache)
    if measures.decibels < _SILENT_DECIBELS:
        raise CutdownError(f"`music` {path}: is silent")
    return Track(video, measures)


@fact(version=5, depends_on=lambda *_: (beats.BEATS, REPEAT))
def _measure(video: Video, *, cache: bool) -> Measures:
    track = next(own for own in video.source.sounds if own.default)
    powers = band_powers(video, track)
    levels = levels_of(powers)
    totals = powers.sum(axis=1)
    first, stop = sounding_steps(totals)
    times, accents = find_beats(levels[:stop]).T
    is_heard = times >= first * STEP_SECONDS
    times, accents = times[is_heard], accents[is_heard]
    blocks = np.array_split(totals[first:stop], max(1, (stop - first) // _LEVEL_STEPS))
    loud = np.percentile([block.mean() for block in blocks], _LOUD_PERCENTILE)
    sounding = first * STEP_SECONDS, stop * STEP_SECONDS
    return Measures(
        beats=times,
        accents=accents,
        repeat_seconds=np.array(best_repeat(levels, sounding, times)),
        sounding_seconds=np.array(sounding),
        decibels=float(decibels(np.array(loud))),
    )
