"""Changes the length of clips already chosen, so that the budget is filled."""

import numpy as np

from cutdown.summary import shaping
from cutdown.summary.draft import FULL, Draft, Pick
from cutdown.summary.shaping import EPSILON
from cutdown.timespec import LEAST_CLIP_SECONDS


def make_room(draft: Draft) -> bool:
    """Shorten a clip that fills its shot, if that turns a remainder into room for one more."""
    short = LEAST_CLIP_SECONDS + 0.1 - draft.room
    for footage, start, end in sorted(draft.picks(), key=lambda pick: pick.start - pick.end):
        kept = [high for low, high in footage.keep if low < end and high > start]
        least = max([start + LEAST_CLIP_SECONDS, *kept])
        earlier = shaping.best_end(footage, draft.edges[footage], end, least, end - short)
        if short > 0 and earlier:
            draft.taken[footage][draft.taken[footage].index((start, end))] = (start, earlier)
            draft.room += end - earlier
            return True
    return False


def lengthen(draft: Draft) -> None:
    """Spend what is left on the clips already chosen: within their shots, then beyond."""
    # The last few per cent are not worth decoding a large video for.
    spare = 0.02 if draft.inspector.thorough else 0.06
    for step in ("share", "end", "start", "beyond"):
        picks = sorted(draft.picks(), key=draft.worth, reverse=True)
        for done, pick in enumerate(picks):
            if draft.room <= (spare if step in ("share", "end") else 1 - FULL) * draft.budget:
                break
            if step == "start":
                _extend_start(draft, pick)
            else:
                extra = draft.room / (len(picks) - done if step == "share" else 1)
                extend_end(draft, pick, extra, within_shot=step != "beyond")


def extend_end(draft: Draft, pick: Pick, extra: float, *, within_shot: bool) -> None:
    footage, _, end = pick
    while True:
        limit = min(draft.free_around(footage, end)[1], end + draft.room)
        if within_shot:
            limit = min(limit, shaping.next_cut(footage, end - 1e-3)[0])
        later = shaping.best_end(footage, draft.edges[footage], end + extra, end + 1e-3, limit)
        if later is None or not (
            within_shot or draft.coverage.novelty(draft.likeness.rows(footage, end, later))
        ):
            return None
        interrupts = footage.interrupts(np.array([end, later]))
        if interrupts[1] > interrupts[0] and draft.room < (1 - FULL) * draft.budget:
            return None
        if not draft.inspector.finds_fault(footage, end, later):
            return _add_on(draft, Pick(footage, end, later))


def _extend_start(draft: Draft, pick: Pick) -> None:
    footage, start, _ = pick
    starts = draft.edges[footage].starts
    while True:
        low = max(draft.free_around(footage, start - 1e-3)[0], shaping.shot_start(footage, start))
        bounds = max(low, start - draft.room) - EPSILON, start - 1e-3
        options = starts[slice(*starts.searchsorted(bounds))]
        if not len(options):
            return None
        earlier = float(options[(options + 2 * footage.interrupts(options)).argmin()])
        if not draft.inspector.finds_fault(footage, earlier, start):
            return _add_on(draft, Pick(footage, earlier, start))


def _add_on(draft: Draft, extension: Pick) -> None:
    if draft.room > (1 - FULL) * draft.budget or not draft.inspector.cannot_vouch_for(*extension):
        draft.take(extension)
