"""The rules for one clip's two ends: no sliver of another shot, and no cut in mid-phrase."""

import numpy as np

from cutdown.arrays import Array, nearest
from cutdown.summary.footage import Footage
from cutdown.video.edges import Edges

SLIVER_SECONDS = 1.0
"""Less than this of a shot, at either end of a clip, is a sliver."""
_FLASH_SECONDS = 0.4
"""A whole shot is no sliver, unless it is shorter than this."""
_SLACK_SECONDS = 1.3
EPSILON = 1e-6


def offered_starts(footage: Footage, edges: Edges, spacing: float) -> Array:
    """A start every so often, at each new shot, and in each pause of speech."""
    starts = edges.starts
    regular = np.arange(0, starts[-1] + spacing, spacing)
    calm = starts[~footage.interrupts(starts)]
    offers = starts[nearest(starts, regular)]
    if len(calm):
        pauses = calm[nearest(calm, offers)]
        offers = np.where(np.abs(pauses - offers) < _SLACK_SECONDS, pauses, offers)
    shots = starts[np.minimum(starts.searchsorted(footage.cuts[:, 1] - EPSILON), len(starts) - 1)]
    return np.union1d(offers, shots)


def next_cut(footage: Footage, seconds: float) -> tuple[float, float]:
    """The first change of shot that is not over by this time."""
    at = footage.cuts[:, 1].searchsorted(seconds + EPSILON)
    return tuple(footage.cuts[at].tolist()) if at < len(footage.cuts) else (np.inf, np.inf)


def shot_start(footage: Footage, seconds: float) -> float:
    at = footage.cuts[:, 1].searchsorted(seconds + EPSILON)
    return float(footage.cuts[at - 1, 1]) if at else 0.0


def opens_on_sliver(footage: Footage, start: float) -> bool:
    began = shot_start(footage, start)
    is_whole = start - began < 0.05 and (began == 0 or began in footage.seen_cuts)
    return next_cut(footage, start)[0] < start + (_FLASH_SECONDS if is_whole else SLIVER_SECONDS)


def best_end(
    footage: Footage, edges: Edges, wanted: float, least: float, limit: float
) -> float | None:
    """The end between `least` and `limit` that is near `wanted`, and reads best."""
    wanted = min(wanted, limit)
    bounds = max(least, wanted - _SLACK_SECONDS - 0.3), min(limit, wanted + _SLACK_SECONDS)
    first, stop = edges.ends.searchsorted((bounds[0] - EPSILON, bounds[1] + EPSILON)).tolist()
    ends = edges.ends[first:stop]
    if not len(ends):
        return None
    cost = np.abs(ends - wanted) + 2 * footage.interrupts(ends)
    if len(footage.cuts):
        passed = footage.cuts[:, 0].searchsorted(ends - EPSILON)
        into_shot = np.where(passed > 0, ends - footage.cuts[passed - 1, 1], np.inf)
        ahead = np.append(footage.cuts[:, 0], np.inf)[passed] - ends
        cost[ahead < 0.02] -= 0.7
        cost[into_shot < np.where(ahead > 0.05, SLIVER_SECONDS, _FLASH_SECONDS)] = np.inf
    best = int(cost.argmin())
    return float(ends[best]) if cost[best] < np.inf else None
