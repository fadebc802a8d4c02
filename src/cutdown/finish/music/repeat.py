"""Where a track that is too short goes back: from a late beat to an early one that sounds alike."""

from dataclasses import dataclass

import numpy as np

from cutdown.core.arrays import Array
from cutdown.core.timespec import Span
from cutdown.finish.music.spectrum import STEP_SECONDS


@dataclass(frozen=True)
class RepeatSettings:
    quiet_decibels: float = 30
    """This far below its usual level, a track has died away."""
    silent_decibels: float = 45
    """This far below, it has not begun. A soft opening is louder."""
    bar_beats: int = 4
    """A repeat is a whole number of such bars, if the track has that many."""
    end_share: float = 1 / 3
    most_end_beats: int = 128
    """The two beats lie within this share of the track from its ends, and this many beats."""
    compared_seconds: float = 2.0
    """So much before and after each is compared."""
    compared_steps: int = 5
    """Of the spectrum, from one compared row to the next."""
    lost_decibels: float = 2.0
    """What leaving out the whole track would cost, as a mean difference in level."""


REPEAT = RepeatSettings()


def sounding_steps(powers: Array) -> tuple[int, int]:
    """The first step that is heard, and the one after the track has died away."""
    first = np.argmax(powers >= powers.mean() * 10 ** (-REPEAT.silent_decibels / 10))
    from_end = np.argmax(powers[::-1] >= powers.mean() * 10 ** (-REPEAT.quiet_decibels / 10))
    return int(first), len(powers) - int(from_end)


def best_repeat(levels: Array, sounding: Span, beats: Array) -> tuple[float, float]:
    """The time to go back to, and the time at which to do so."""
    numbers = np.arange(len(beats))
    if len(numbers) < REPEAT.bar_beats:
        begins, ends = sounding
        is_brief = ends - begins < REPEAT.compared_seconds
        return (0, len(levels) * STEP_SECONDS) if is_brief else sounding
    count = min(REPEAT.most_end_beats, int(np.ceil(len(numbers) * REPEAT.end_share)))
    early, late = numbers[:count], numbers[-count:]
    before, after = _around(levels, beats[early]), _around(levels, beats[late])
    squares = np.square(before).sum(axis=1)[:, None] + np.square(after).sum(axis=1)
    differences = np.sqrt(np.maximum(0, squares - 2 * before @ after.T) / before.shape[1])
    lengths = late - early[:, None]
    costs = differences + REPEAT.lost_decibels * (1 - lengths / len(numbers))
    if (in_bars := lengths % REPEAT.bar_beats == 0).any():
        costs[~in_bars] = np.inf
    first, second = np.unravel_index(costs.argmin(), costs.shape)
    return float(beats[early[first]]), float(beats[late[second]])


def _around(levels: Array, times: Array) -> Array:
    """A row of the levels near each time."""
    radius = round(REPEAT.compared_seconds / STEP_SECONDS)
    offsets = np.arange(-radius, radius, REPEAT.compared_steps)
    steps = np.round(times / STEP_SECONDS).astype(int)[:, None] + offsets
    return np.asarray(levels[steps.clip(0, len(levels) - 1)].reshape(len(times), -1), float)
