"""Chooses a summary's clips.

Where rules conflict, the earlier wins: what must be kept or skipped, the budget, no sliver of
another shot, no junk, the least clip length, a full budget, copied packets.
"""

import math
from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cutdown.arrays import spread
from cutdown.selection.edges import Edges, edges_of
from cutdown.selection.greedy import best_first
from cutdown.summary import shaping
from cutdown.summary.coverage import Coverage, Likeness
from cutdown.summary.footage import Footage, Junk
from cutdown.summary.inspector import Inspector
from cutdown.timespec import LEAST_CLIP_SECONDS, Span, merge, total_seconds

FULL = 0.9
_EPSILON = 1e-6


class _Standard(NamedTuple):
    avoid: tuple[Junk, ...]
    least_seconds: float


# The editor lowers its standard only while the summary is still empty.
_STANDARDS = (
    _Standard(("unreadable", "black", "poor"), LEAST_CLIP_SECONDS),
    _Standard(("unreadable", "black", "poor"), 1.0),
    _Standard(("unreadable", "black"), LEAST_CLIP_SECONDS),
    _Standard(("unreadable",), LEAST_CLIP_SECONDS),
    _Standard((), 0.0),
)


class Pick(NamedTuple):
    footage: Footage
    start: float
    end: float


@dataclass(eq=False)
class Editor:
    footage: list[Footage]
    likeness: Likeness
    inspector: Inspector
    budget: float
    coverage_weight: float
    copy: bool
    """Whether clips must begin and end where packets can be copied."""

    def __post_init__(self) -> None:
        self.taken: dict[Footage, list[Span]] = {f: [] for f in self.footage}
        self.room = self.budget
        self.lowered = 0
        self._edges: dict[Footage, Edges] = {
            f: edges_of(f.video, copy=self.copy) for f in self.footage
        }
        self._coverage = Coverage(self.likeness)
        self._clip_seconds = float(np.clip(math.sqrt(self.budget) / 2.2, 2.2, 8))

    def edit(self) -> None:
        self._take_kept()
        for self.lowered in range(len(_STANDARDS)):
            for with_idle in (False, True):
                if self.room > (1 - FULL) * self.budget or not with_idle:
                    self._choose(with_idle)
                    self._lengthen()
            if self.room > (1 - FULL) * self.budget and self._make_room():
                self._choose(with_idle=True)
                self._lengthen()
            if self.room < self.budget:
                return

    def picks(self) -> list[Pick]:
        return [Pick(f, *span) for f in self.footage for span in self.taken[f]]

    def quality(self) -> float:
        worth = sum(self._worth(pick) * (pick.end - pick.start) for pick in self.picks())
        return worth / self.budget + self.coverage_weight * self._coverage.total

    def unshown_share(self) -> float:
        """How much of the usable footage is neither in the summary nor a repeat of it."""
        avoid, news = _STANDARDS[self.lowered].avoid, [0.0]
        for footage in self.footage:
            count = len(footage.samples.seconds)
            seconds = footage.samples.seconds[spread(count, 300)]
            usable = seconds[footage.blocked(avoid).ravel().searchsorted(seconds + 1e-3) % 2 == 0]
            news += [
                self._coverage.novelty(self.likeness.rows(footage, at, at + self._clip_seconds))
                for at in usable.tolist()
            ]
        return float(np.mean(np.array(news) > 0))

    def runners_up(self, most: int) -> list[Pick]:
        """What would have been chosen next. This spends the editor."""
        self.room = 2 * most * self._clip_seconds
        extra = []
        for _, pick in zip(range(most), self._best_picks(with_idle=True), strict=False):
            self._take(pick)
            extra.append(pick)
        return extra

    def _take_kept(self) -> None:
        """Kept spans grow outward to the nearest edges, where the budget and the skips allow."""
        spare = self.budget - sum(total_seconds(f.keep) for f in self.footage)
        for footage, edges in self._edges.items():
            for start, end in footage.keep:
                wide = min(start, edges.start_before(start)), max(end, edges.end_after(end))
                extra = wide[1] - wide[0] - (end - start)
                skipped = any(low < wide[1] and high > wide[0] for low, high in footage.skip)
                if extra <= min(spare, 1.5) and not skipped:
                    start, end, spare = *wide, spare - extra
                self._take(Pick(footage, start, end))
        for pick in self.picks():
            if (short := LEAST_CLIP_SECONDS - (pick.end - pick.start)) > 0:
                self._extend_end(pick, short, within_shot=True)

    def _choose(self, with_idle: bool) -> None:
        for offered in self._best_picks(with_idle):
            # Looking is costly, so a clip that can be mended is kept, unless that spoils it.
            pick: Pick | None = offered
            least_worth = 0.6 * self._worth(offered)
            while pick and self.inspector.finds_fault(*pick):
                pick = self._shape(pick.footage, pick.start)
                pick = pick if pick and self._worth(pick) >= least_worth else None
            if pick:
                self._take(pick)

    @property
    def _least_seconds(self) -> float:
        return min(_STANDARDS[self.lowered].least_seconds, FULL * self.budget)

    def _best_picks(self, with_idle: bool) -> Iterator[Pick]:
        if self.room < self._least_seconds:
            return
        offers = [
            (footage, start)
            for footage, edges in self._edges.items()
            if len(edges.starts)
            for start in shaping.offered_starts(footage, edges, self._clip_seconds / 4).tolist()
            if with_idle or not footage.stillness.idle[footage.rows(start, start + 1)].all()
        ]
        scale = self.coverage_weight * max(2.0, self.budget / self._clip_seconds)
        shaped: dict[int, Pick] = {}

        def value(pick: Pick, worth: float) -> float:
            rows = self.likeness.rows(*pick)
            novelty = self._coverage.novelty(rows)
            # A dull scene, such as an end card, is less worth covering however long it lasts.
            return novelty and novelty * (worth + scale * worth**0.5 * self._coverage.gain(rows))

        def appraise(offer: int) -> float:
            if self.room < self._least_seconds or not (pick := self._shape(*offers[offer])):
                return 0
            shaped[offer] = pick
            return value(pick, pick.footage.worth(pick.start, pick.end)) * self._polish(pick)

        for offer in best_first(len(offers), appraise):
            yield shaped[offer]

    def _shape(self, footage: Footage, start: float) -> Pick | None:
        """The best clip that starts here, or just after a sliver."""
        edges, strict = self._edges[footage], self.lowered < len(_STANDARDS) - 1
        least = self._least_seconds
        if strict and shaping.opens_on_sliver(footage, start):
            at = edges.starts.searchsorted(shaping.next_cut(footage, start)[1] - _EPSILON)
            if at == len(edges.starts) or shaping.opens_on_sliver(footage, edges.starts[at]):
                return None
            start = float(edges.starts[at])
        limit = min(self._free_around(footage, start)[1], start + self.room)
        if limit <= start:
            return None
        # Clips share out the room evenly, so that no unusable remainder is left.
        length = self.room / max(1, min(self.room // 2.1, round(self.room / self._clip_seconds)))
        if footage.stillness.still[footage.rows(start, start + length)].all():
            length = min(length, LEAST_CLIP_SECONDS)
        wanted = start + length
        if start + least <= (cut := shaping.next_cut(footage, start)[0]) < wanted + 1:
            limit = min(limit, cut)
        end = shaping.best_end(footage, edges, wanted, start + max(least - 0.05, 1e-3), limit)
        if end is None and not strict:
            end = min(wanted, limit)
        return Pick(footage, start, end) if end else None

    def _worth(self, pick: Pick) -> float:
        return pick.footage.worth(pick.start, pick.end) * self._polish(pick)

    def _polish(self, pick: Pick) -> float:
        """Below 1 for a cut in mid-phrase, a change of shot inside, a jump cut or a doubt."""
        footage, start, end = pick
        polish = 0.6 ** int(footage.interrupts(np.array([start, end])).sum())
        if shaping.next_cut(footage, start)[0] < end - _EPSILON:
            polish *= 0.5
        if self.inspector.cannot_vouch_for(*pick):
            polish *= 0.15
        taken = self.taken[footage]
        at = bisect(taken, (start, math.inf))
        gaps = [start - taken[at - 1][1] if at else 0, taken[at][0] - end if taken[at:] else 0]
        return float(polish * (0.5 if any(_EPSILON < gap < 1 for gap in gaps) else 1))

    def _free_around(self, footage: Footage, seconds: float) -> Span:
        """The stretch round a time that is neither taken nor blocked; empty if the time is."""
        low, high = 0.0, footage.video.index.duration_seconds
        taken, blocked = self.taken[footage], footage.blocked(_STANDARDS[self.lowered].avoid)
        probe = seconds + _EPSILON
        for spans, at in (
            (taken, bisect(taken, (probe, 0))),
            (blocked, blocked[:, 0].searchsorted(probe)),
        ):
            low = max(low, spans[at - 1][1]) if at else low
            high = min(high, spans[at][0]) if at < len(spans) else high
        return (low, high) if low < probe else (seconds, seconds)

    def _take(self, pick: Pick) -> None:
        footage, start, end = pick
        before = total_seconds(self.taken[footage])
        self.taken[footage] = merge([*self.taken[footage], (start, end)])
        self.room -= total_seconds(self.taken[footage]) - before
        self._coverage.add(self.likeness.rows(*pick))

    def _make_room(self) -> bool:
        """Shorten a clip that fills its shot, if that turns a remainder into room for one more."""
        short = LEAST_CLIP_SECONDS + 0.1 - self.room
        for footage, start, end in sorted(self.picks(), key=lambda pick: pick.start - pick.end):
            kept = [high for low, high in footage.keep if low < end and high > start]
            least = max([start + LEAST_CLIP_SECONDS, *kept])
            earlier = shaping.best_end(footage, self._edges[footage], end, least, end - short)
            if short > 0 and earlier:
                self.taken[footage][self.taken[footage].index((start, end))] = (start, earlier)
                self.room += end - earlier
                return True
        return False

    def _lengthen(self) -> None:
        """Spend what is left on the clips already chosen: within their shots, then beyond."""
        # The last few per cent are not worth decoding a large video for.
        spare = 0.02 if self.inspector.thorough else 0.06
        for step in ("share", "end", "start", "beyond"):
            picks = sorted(self.picks(), key=self._worth, reverse=True)
            for done, pick in enumerate(picks):
                if self.room <= (spare if step in ("share", "end") else 1 - FULL) * self.budget:
                    break
                if step == "start":
                    self._extend_start(pick)
                else:
                    extra = self.room / (len(picks) - done if step == "share" else 1)
                    self._extend_end(pick, extra, within_shot=step != "beyond")

    def _extend_end(self, pick: Pick, extra: float, *, within_shot: bool) -> None:
        footage, _, end = pick
        while True:
            limit = min(self._free_around(footage, end)[1], end + self.room)
            if within_shot:
                limit = min(limit, shaping.next_cut(footage, end - 1e-3)[0])
            later = shaping.best_end(footage, self._edges[footage], end + extra, end + 1e-3, limit)
            if later is None or not (
                within_shot or self._coverage.novelty(self.likeness.rows(footage, end, later))
            ):
                return None
            interrupts = footage.interrupts(np.array([end, later]))
            if interrupts[1] > interrupts[0] and self.room < (1 - FULL) * self.budget:
                return None
            if not self.inspector.finds_fault(footage, end, later):
                return self._add_on(Pick(footage, end, later))

    def _extend_start(self, pick: Pick) -> None:
        footage, start, _ = pick
        starts = self._edges[footage].starts
        while True:
            low = max(
                self._free_around(footage, start - 1e-3)[0], shaping.shot_start(footage, start)
            )
            bounds = max(low, start - self.room) - _EPSILON, start - 1e-3
            options = starts[slice(*starts.searchsorted(bounds))]
            if not len(options):
                return None
            earlier = float(options[(options + 2 * footage.interrupts(options)).argmin()])
            if not self.inspector.finds_fault(footage, earlier, start):
                return self._add_on(Pick(footage, earlier, start))

    def _add_on(self, extension: Pick) -> None:
        if self.room > (1 - FULL) * self.budget or not self.inspector.cannot_vouch_for(*extension):
            self._take(extension)
