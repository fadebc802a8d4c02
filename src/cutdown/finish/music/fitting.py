"""Chooses a span for each clip so that the cuts between them fall on beats. It reads no video.

A cut's time is the sum of all the clips before it, so this is a beam search over that sum.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cutdown.core.arrays import Array, nearest
from cutdown.core.spanset import EPSILON_SECONDS
from cutdown.core.timespec import Span
from cutdown.finish.music.settings import MUSIC

_LENGTH_STEP_SECONDS = 0.002
"""Of the spans whose lengths differ by less, one is enough."""


class Play(NamedTuple):
    """The ways in which one clip may be played."""

    span: Span
    """As it is now."""
    starts: Array
    ends: Array
    speed: float = 1.0
    ends_in_cut: bool = True
    """False for the last clip, and for one that the next carries on from."""

    @property
    def seconds(self) -> float:
        return (self.span[1] - self.span[0]) / self.speed


class Fit(NamedTuple):
    spans: list[Span]
    misses: Array
    """For each cut, how far it is from a beat, in seconds."""

    @property
    def on_beat(self) -> int:
        return int(np.sum(self.misses <= MUSIC.on_beat_seconds))


class _Choices(NamedTuple):
    """For each length that a clip can have, shortest first, the span that moves least."""

    seconds: Array
    spans: Array
    costs: Array


class _Paths(NamedTuple):
    """Ways to cut the film up to some clip."""

    seconds: Array
    costs: Array
    earlier: Array
    """The path, up to the clip before, that each one goes on from."""
    choices: Array


def fit_to_beats(plays: Sequence[Play], beats: Array, most_seconds: float) -> Fit | None:
    """None if no choice is short enough. `beats` has rows of a time in the film and an accent."""
    all_choices = [_choices_of(play) for play in plays]
    if not all(len(choices.seconds) for choices in all_choices):
        return None
    least_sums = np.cumsum([choices.seconds[0] for choices in all_choices])
    latest_ends = most_seconds - (least_sums[-1] - least_sums)
    if least_sums[-1] > most_seconds + EPSILON_SECONDS:
        return None
    steps = [_Paths(np.zeros(1), np.zeros(1), np.zeros(1, int), np.zeros(1, int))]
    former_ends = np.cumsum([play.seconds for play in plays])
    for play, choices, former_end, latest_end in zip(
        plays, all_choices, former_ends, latest_ends, strict=True
    ):
        paths = _extended(steps[-1], play, choices, beats, min(former_end, latest_end))
        steps.append(_best(paths, former_end, latest_end))

    path, spans, misses = 0, [], []
    for play, choices, paths in zip(plays[::-1], all_choices[::-1], steps[:0:-1], strict=True):
        start, end = choices.spans[paths.choices[path]].tolist()
        spans.append((start, end))
        if play.ends_in_cut:
            misses.append(np.abs(beats[:, 0] - paths.seconds[path]).min())
        path = paths.earlier[path]
    return Fit(spans[::-1], np.array(misses[::-1]))


def _choices_of(play: Play) -> _Choices:
    spans = np.stack(np.meshgrid(play.starts, play.ends), axis=-1).reshape(-1, 2)
    seconds = (spans[:, 1] - spans[:, 0]) / play.speed
    is_long_enough = seconds >= min(play.seconds, MUSIC.least_clip_seconds) - EPSILON_SECONDS
    spans, seconds = spans[is_long_enough], seconds[is_long_enough]
    moves = np.abs(spans - play.span)
    # A clip's start was chosen with more care than its end, so a tie moves the end.
    costs = MUSIC.moved_cost * (moves.sum(axis=1) + EPSILON_SECONDS * moves[:, 0])
    kept = _cheapest_of_each(seconds, costs, _LENGTH_STEP_SECONDS)
    return _Choices(seconds[kept], spans[kept], costs[kept])


def _cheapest_of_each(seconds: Array, costs: Array, step_seconds: float) -> Array:
    """The positions, in order of length. The very shortest is always among them."""
    by_cost = costs.argsort(kind="stable")
    _, firsts = np.unique(np.round(seconds[by_cost] / step_seconds), return_index=True)
    kept = np.union1d(by_cost[firsts], seconds.argsort()[:1])
    return np.asarray(kept[seconds[kept].argsort()])


def _extended(paths: _Paths, play: Play, choices: _Choices, beats: Array, due: float) -> _Paths:
    """Each path with the clip as it is, at its shortest, up to `due`, and up to each beat."""
    times, accents = beats.T
    shortest, longest = choices.seconds[[0, -1]]
    reach = (paths.seconds.min() + shortest, paths.seconds.max() + longest)
    first, stop = times.searchsorted(reach)
    near = times[max(0, first - 1) : stop + 1]
    wanted = np.column_stack(
        [near - paths.seconds[:, None], np.tile([play.seconds, shortest], (len(paths.seconds), 1))]
    )
    up_to_due = choices.seconds.searchsorted(due - paths.seconds + EPSILON_SECONDS) - 1
    chosen = np.column_stack([nearest(choices.seconds, wanted), up_to_due.clip(0)])
    earlier = np.repeat(np.arange(len(chosen)), chosen.shape[1])
    chosen = chosen.ravel()
    seconds = paths.seconds[earlier] + choices.seconds[chosen]
    costs = paths.costs[earlier] + choices.costs[chosen]
    if play.ends_in_cut:
        beat = nearest(times, seconds)
        missed = np.minimum(1, np.square((seconds - times[beat]) / MUSIC.missed_seconds))
        costs += missed + MUSIC.weak_beat_cost * np.maximum(missed, 1 - accents[beat])
    return _Paths(seconds, costs, earlier, chosen)


def _best(paths: _Paths, former_end: float, latest_end: float) -> _Paths:
    """The best first. `latest_end` leaves just room for the later clips, at their shortest."""
    is_in_time = paths.seconds <= max(latest_end + EPSILON_SECONDS, paths.seconds.min())
    paths = _Paths(*(column[is_in_time] for column in paths))
    distinct = _cheapest_of_each(paths.seconds, paths.costs, MUSIC.same_path_seconds)
    ranks = paths.costs + MUSIC.drift_cost * np.abs(paths.seconds - former_end)
    kept = distinct[ranks[distinct].argsort(kind="stable")[: MUSIC.most_paths]]
    return _Paths(*(column[kept] for column in paths))
