"""RS-SUM's random window masking (section 2.2, Fig. 2)."""

import numpy as np

from cutdown.arrays import Array
from cutdown.rs_sum.restorative import MASKED


def mask_windows(
    shots: Array, random: np.random.Generator, share: float = 0.25, window: int = 8
) -> tuple[Array, Array]:
    """Choose `share` (M_R) of a segment, in windows of up to W_s frames from one shot.

    `shots` numbers each frame's shot. Returns what each slot shows (a position in the segment, or
    `MASKED`), and which slots were chosen. A window is masked, replaced by unchosen frames, or left
    as it is, 80, 10 and 10 times in a hundred.
    """
    size = len(shots)
    chosen = np.zeros(size, bool)
    windows = []
    left = max(1, round(share * size))
    for start in random.permutation(size).tolist():
        stop, limit = start, min(size, start + window, start + left)
        while stop < limit and not chosen[stop] and shots[stop] == shots[start]:
            stop += 1
        if stop > start:
            chosen[start:stop] = True
            windows.append((start, stop))
            left -= stop - start
        if not left:
            break
    shows, unchosen = np.arange(size), np.flatnonzero(~chosen)
    for (start, stop), draw in zip(windows, random.random(len(windows)), strict=True):
        if draw < 0.8:
            shows[start:stop] = MASKED
        elif draw < 0.9 and len(unchosen) >= stop - start:
            first = random.integers(len(unchosen) - (stop - start) + 1)
            shows[start:stop] = unchosen[first : first + stop - start]
    return shows, chosen
