"""The exact 0/1 knapsack, by dynamic programming (RS-SUM, section 2.4)."""

import numpy as np

from cutdown.arrays import Array


def knapsack(values: Array, weights: Array, capacity: int) -> list[int]:
    """The items, in order, with the greatest total value within a whole-number capacity."""
    best = np.zeros(capacity + 1)
    improved = []
    for value, weight in zip(values.tolist(), weights.tolist(), strict=True):
        with_item = np.full(capacity + 1, -np.inf)
        with_item[weight:] = best[: max(0, capacity + 1 - weight)] + value
        improved.append(np.packbits(with_item > best))
        best = np.maximum(best, with_item)
    chosen, room = [], capacity
    for item in reversed(range(len(improved))):
        if improved[item][room // 8] >> (7 - room % 8) & 1:
            chosen.append(item)
            room -= int(weights[item])
    return chosen[::-1]
