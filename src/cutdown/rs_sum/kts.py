"""Kernel temporal segmentation (Potapov et al., ECCV 2014), which finds RS-SUM's shots.

With K the Gram matrix of n samples, a segment [a, b) has the scatter

    v(a, b) = Σ_i K_ii − (Σ_ij K_ij) / (b − a)

and KTS takes the m change points that minimise Σ v + penalty · m/2 · (ln(n/m) + 1).
"""

import math

import numpy as np

from cutdown.arrays import Array

EXACT_UP_TO = 256


def change_points(features: Array, *, penalty: float = 1.0) -> Array:
    """The first sample of every segment but the first.

    The optimum is exact up to `EXACT_UP_TO` samples. Longer input is solved a window at a time,
    each resuming at a change point of the last, so time is linear and memory constant.
    """
    found: list[int] = []
    start = 0
    while len(features) - start > EXACT_UP_TO:
        points = _exact(features[start : start + EXACT_UP_TO], penalty)
        settled = [start + point for point in points if point <= EXACT_UP_TO * 7 // 8]
        found += settled
        start = max([start + EXACT_UP_TO // 2, *settled[-1:]])
    return np.unique([*found, *(start + p for p in _exact(features[start:], penalty))]).astype(int)


def segment_ids(points: Array, count: int) -> Array:
    return np.asarray(np.searchsorted(points, np.arange(count), side="right"))


def segment_means(values: Array, starts: Array) -> Array:
    """The mean of each segment, given the first position of each."""
    lengths = np.diff(starts, append=len(values))
    means: Array = (np.add.reduceat(values, starts).T / lengths).T
    return means


def _exact(features: Array, penalty: float) -> list[int]:
    count = len(features)
    scatter = _scatters(features.astype(float))
    cost = scatter[:, 0]  # of the first b samples, with the changes allowed so far
    best_total, best_changes = cost[count], 0
    last_starts = []
    for changes in range(1, count):
        price = penalty * changes / 2 * (math.log(count / changes) + 1)
        if price >= best_total:  # the price only rises from here
            break
        options = scatter + cost
        last_starts.append(options.argmin(axis=1))
        cost = options[np.arange(count + 1), last_starts[-1]]
        if cost[count] + price < best_total:
            best_total, best_changes = cost[count] + price, changes
    points = [count]
    for starts in reversed(last_starts[:best_changes]):
        points.append(int(starts[points[-1]]))
    return points[:0:-1]


def _scatters(features: Array) -> Array:
    """v(a, b) at [b, a]; infinite where the segment would be empty."""
    gram = np.pad(features @ features.T, (1, 0))
    own, blocks = np.cumsum(gram.diagonal()), gram.cumsum(axis=0).cumsum(axis=1)
    lengths = np.subtract.outer(np.arange(len(gram)), np.arange(len(gram)))
    inside = np.add.outer(blocks.diagonal(), blocks.diagonal()) - 2 * blocks
    scatter = np.subtract.outer(own, own) - inside / np.maximum(lengths, 1)
    return np.where(lengths > 0, scatter, np.inf)
