"""The path of the frame: the best by dynamic programming, and then eased. Pure.

The frame is at rest, or going one way or the other. Each start costs something, so it stays at
rest until enough would be lost, and a move that it has begun is carried through.
"""

from itertools import pairwise

import numpy as np

from cutdown.core.arrays import Array
from cutdown.finish.crop import settings

_DIRECTIONS = np.array([0, -1, 1])
_AT_REST = 0
_EASING_POINTS = 25


def best_path(worth: Array, jump_costs: Array, step_share: float) -> tuple[Array, Array]:
    """For each step of time, the number of the frame's place, and whether it has jumped there.

    Args:
        worth: For each step of time, what a second at each place is worth.
        jump_costs: For each step, the cost of a jump just before it; infinite but at a cut.
        step_share: How far apart the places are, in lengths of the frame.
    """
    crop = settings.CROP
    steps, count = worth.shape
    travel_costs = _travel_costs(count, step_share)
    # A row for each new direction, and a column for each earlier one. To stop is free.
    turn_costs = crop.start_cost * (
        (_DIRECTIONS[:, None] != _DIRECTIONS) & (_DIRECTIONS != 0)[:, None]
    )
    costs = np.zeros((len(_DIRECTIONS), count))
    costs[1:] += crop.start_cost
    came_from = np.zeros((steps, *costs.shape), np.int16)
    jumped = np.zeros((steps, count), bool)
    for step in range(steps):
        turned = costs + turn_costs[..., None]
        arriving = turned.min(axis=1)[:, None] + travel_costs
        earlier_place = arriving.argmin(axis=2)
        earlier_direction = np.take_along_axis(turned.argmin(axis=1), earlier_place, axis=1)
        came_from[step] = earlier_direction * count + earlier_place
        cheapest, by_jumping = costs.argmin(), costs.min() + jump_costs[step]
        costs = arriving.min(axis=2)
        jumped[step] = by_jumping < costs[_AT_REST]
        costs[_AT_REST, jumped[step]] = by_jumping
        came_from[step, _AT_REST, jumped[step]] = cheapest
        costs -= crop.step_seconds * worth[step]

    states = [int(costs.argmin())]
    for step in range(steps - 1, 0, -1):
        states.append(int(came_from[step].ravel()[states[-1]]))
    directions, path = np.divmod(states[::-1], count)
    return path, jumped[np.arange(steps), path] & (directions == _AT_REST)


def _travel_costs(count: int, step_share: float) -> Array:
    """For each direction, to each place from each place."""
    crop = settings.CROP
    lengths = (np.arange(count)[:, None] - np.arange(count)) * step_share
    costs = crop.travel_cost * np.abs(lengths) + crop.haste_cost * lengths**2 / crop.step_seconds
    return np.where(np.sign(lengths) == _DIRECTIONS[:, None, None], costs, np.inf)


def eased(seconds: Array, places: Array, wanted_seconds: Array) -> Array:
    """A path without jumps, smoothed. Where it is at rest for a while, it stays exactly so."""
    reach = settings.CROP.easing_seconds / 2
    weights = np.hanning(_EASING_POINTS)
    around = wanted_seconds[:, None] + np.linspace(-reach, reach, _EASING_POINTS)
    return np.asarray(np.interp(around, seconds, places) @ weights / weights.sum())


def between_jumps(jumped: Array) -> list[slice]:
    """The runs of steps within which the frame does not jump."""
    bounds = np.union1d([0, len(jumped)], np.flatnonzero(jumped)).tolist()
    return [slice(first, stop) for first, stop in pairwise(bounds)]
