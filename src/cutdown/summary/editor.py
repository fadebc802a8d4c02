"""Chooses a summary's clips.

Where rules conflict, the earlier wins: what must be kept or skipped, the budget, no sliver of
another shot, no junk, the least clip length, a full budget, copied packets.
"""

from collections.abc import Iterator

from cutdown.greedy import best_first
from cutdown.summary import shaping
from cutdown.summary.draft import FULL, STANDARDS, Draft, Pick
from cutdown.summary.footage import Footage
from cutdown.summary.lengthening import extend_end, lengthen, make_room
from cutdown.summary.shaping import EPSILON
from cutdown.timespec import LEAST_CLIP_SECONDS, total_seconds


def edit(draft: Draft) -> None:
    _take_kept(draft)
    for draft.lowered in range(len(STANDARDS)):
        for with_idle in (False, True):
            if draft.room > (1 - FULL) * draft.budget or not with_idle:
                _choose(draft, with_idle)
                lengthen(draft)
        if draft.room > (1 - FULL) * draft.budget and make_room(draft):
            _choose(draft, with_idle=True)
            lengthen(draft)
        if draft.room < draft.budget:
            return


def runners_up(draft: Draft, most: int) -> list[Pick]:
    """What would have been chosen next. This spends the draft."""
    draft.room = 2 * most * draft.clip_seconds
    draft.inspector.spent = False  # people can check these for slivers themselves
    extra = []
    for _, pick in zip(range(most), _best_picks(draft, with_idle=True), strict=False):
        draft.take(pick)
        extra.append(pick)
    return extra


def _take_kept(draft: Draft) -> None:
    """Kept spans grow outward to the nearest edges, where the budget and the skips allow."""
    spare = draft.budget - sum(total_seconds(f.keep) for f in draft.footage)
    for footage, edges in draft.edges.items():
        for start, end in footage.keep:
            wide = min(start, edges.start_before(start)), max(end, edges.end_after(end))
            extra = wide[1] - wide[0] - (end - start)
            skipped = any(low < wide[1] and high > wide[0] for low, high in footage.skip)
            if extra <= min(spare, 1.5) and not skipped:
                start, end, spare = *wide, spare - extra
            draft.take(Pick(footage, start, end))
    for pick in draft.picks():
        if (short := LEAST_CLIP_SECONDS - (pick.end - pick.start)) > 0:
            extend_end(draft, pick, short, within_shot=True)


def _choose(draft: Draft, with_idle: bool) -> None:
    for offered in _best_picks(draft, with_idle):
        # Looking is costly, so a clip that can be mended is kept, unless that spoils it.
        pick: Pick | None = offered
        least_worth = 0.6 * draft.worth(offered)
        while pick and draft.inspector.finds_fault(*pick):
            pick = _shape(draft, pick.footage, pick.start)
            pick = pick if pick and draft.worth(pick) >= least_worth else None
        if pick:
            draft.take(pick)


def _best_picks(draft: Draft, with_idle: bool) -> Iterator[Pick]:
    if draft.room < draft.least_seconds:
        return
    offers = [
        (footage, start)
        for footage, edges in draft.edges.items()
        if len(edges.starts)
        for start in shaping.offered_starts(footage, edges, draft.clip_seconds / 4).tolist()
        if with_idle or not footage.stillness.idle[footage.rows(start, start + 1)].all()
    ]
    scale = draft.coverage_weight * max(2.0, draft.budget / draft.clip_seconds)
    shaped: dict[int, Pick] = {}

    def value(pick: Pick, worth: float) -> float:
        rows = draft.likeness.rows(*pick)
        novelty = draft.coverage.novelty(rows)
        # A dull scene, such as an end card, is less worth covering however long it lasts.
        return novelty and novelty * (worth + scale * worth**0.5 * draft.coverage.gain(rows))

    def appraise(offer: int) -> float:
        if draft.room < draft.least_seconds or not (pick := _shape(draft, *offers[offer])):
            return 0
        shaped[offer] = pick
        return value(pick, pick.footage.worth(pick.start, pick.end)) * draft.polish(pick)

    for offer in best_first(len(offers), appraise):
        yield shaped[offer]


def _shape(draft: Draft, footage: Footage, start: float) -> Pick | None:
    """The best clip that starts here, or just after a sliver."""
    edges, strict = draft.edges[footage], draft.lowered < len(STANDARDS) - 1
    least = draft.least_seconds
    if strict and shaping.opens_on_sliver(footage, start):
        at = edges.starts.searchsorted(shaping.next_cut(footage, start)[1] - EPSILON)
        if at == len(edges.starts) or shaping.opens_on_sliver(footage, edges.starts[at]):
            return None
        start = float(edges.starts[at])
    limit = min(draft.free_around(footage, start)[1], start + draft.room)
    if limit <= start:
        return None
    # Clips share out the room evenly, so that no unusable remainder is left.
    length = draft.room / max(1, min(draft.room // 2.1, round(draft.room / draft.clip_seconds)))
    if footage.stillness.still[footage.rows(start, start + length)].all():
        length = min(length, LEAST_CLIP_SECONDS)
    wanted = start + length
    if start + least <= (cut := shaping.next_cut(footage, start)[0]) < wanted + 1:
        limit = min(limit, cut)
    end = shaping.best_end(footage, edges, wanted, start + max(least - 0.05, 1e-3), limit)
    if end is None and not strict:
        end = min(wanted, limit)
    return Pick(footage, start, end) if end else None
