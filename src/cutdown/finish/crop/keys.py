"""From the shots of one scene to the keys of their focus. Pure."""

import math
from collections.abc import Sequence
from itertools import groupby, pairwise

import numpy as np

from cutdown.core.arrays import Array
from cutdown.core.entries import FocusKey
from cutdown.core.focus import WHOLE
from cutdown.finish.crop import settings
from cutdown.finish.crop.frame import SlidingFrame
from cutdown.finish.crop.path import best_path, between_jumps, eased
from cutdown.finish.crop.shots import Shot

_KEYS_A_STEP = 2
_JUMP_SECONDS = 0.001
"""A jump lies so long before the first frame of a shot, and takes so long: no frame shows it."""


def keys_of(shots: Sequence[Shot], frame: SlidingFrame) -> list[list[FocusKey]]:
    """For each of some shots that play one after another."""
    keys: list[list[FocusKey]] = []
    for keeps_fill, group in groupby(shots, lambda shot: shot.keeps_fill):
        alike = list(group)
        if keeps_fill:
            keys += [[WHOLE.key(shot.start)] for shot in alike]
        else:
            keys += _following(alike, frame)
    return keys


def joined(keys_by_shot: Sequence[list[FocusKey]]) -> list[FocusKey]:
    """The keys of one clip. The frame jumps between its shots, and no key is idle."""
    keys: list[FocusKey] = []
    for own in keys_by_shot:
        if keys:
            arrives, leaves = (round(own[0][0] - count * _JUMP_SECONDS, 5) for count in (1, 2))
            held = keys[-1][1:]
            keys = [key for key in keys if key[0] < leaves]
            keys += [(leaves, *held), (arrives, *own[0][1:])]
        keys += own
    boxes = [key[1:] for key in keys]
    before, after = [boxes[0], *boxes], [*boxes[1:], boxes[-1]]
    needed = [key for at, key in enumerate(keys) if not before[at] == boxes[at] == after[at]]
    return needed or keys[:1]


def _following(shots: list[Shot], frame: SlidingFrame) -> list[list[FocusKey]]:
    firsts = np.cumsum([0, *(len(shot.worth) for shot in shots)])
    jump_costs = np.full(firsts[-1], math.inf)
    jump_costs[firsts[1:-1]] = [
        settings.CROP.shot_jump_cost if earlier.clip is later.clip else settings.CROP.jump_cut_cost
        for earlier, later in pairwise(shots)
    ]
    step_share = (frame.places[1] - frame.places[0]) / frame.length
    path, jumped = best_path(np.concatenate([own.worth for own in shots]), jump_costs, step_share)

    # Each step's start, and the times between; and then the step's end, which a shot's last needs.
    parts = np.linspace(0, 1, _KEYS_A_STEP + 1)
    places = np.zeros((len(path), len(parts)))
    for run in between_jumps(jumped):
        steps = np.arange(run.stop - run.start)
        wanted = (steps[:, None] + parts).ravel() * settings.CROP.step_seconds
        seconds = (steps + 0.5) * settings.CROP.step_seconds
        places[run] = eased(seconds, frame.places[path[run]], wanted).reshape(-1, len(parts))
    return [
        _shot_keys(shot, own, frame)
        for shot, own in zip(shots, np.split(places, firsts[1:-1]), strict=True)
    ]


def _shot_keys(shot: Shot, places: Array, frame: SlidingFrame) -> list[FocusKey]:
    in_order = [*places[:, :-1].ravel().tolist(), float(places[-1, -1])]
    if shot.end - shot.start < _JUMP_SECONDS:
        return [frame.at(in_order[0]).key(shot.start)]
    times = np.linspace(shot.start, shot.end, len(in_order)).tolist()
    return [frame.at(place).key(time) for time, place in zip(times, in_order, strict=True)]
