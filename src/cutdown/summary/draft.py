"""A summary in the making: the clips taken so far, the room left, and what a clip is worth."""

import math
from bisect import bisect
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cutdown.arrays import outside, spread
from cutdown.summary import shaping
from cutdown.summary.coverage import Coverage, Likeness
from cutdown.summary.footage import Footage, Junk
from cutdown.summary.inspector import Inspector
from cutdown.summary.shaping import EPSILON
from cutdown.timespec import LEAST_CLIP_SECONDS, Span, merge, total_seconds
from cutdown.video.edges import Edges, edges_of

FULL = 0.9


class _Standard(NamedTuple):
    avoid: tuple[Junk, ...]
    least_seconds: float


# The editor lowers its standard only while the summary is still empty.
STANDARDS = (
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
class Draft:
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
        self.edges: dict[Footage, Edges] = {
            f: edges_of(f.video, copy=self.copy) for f in self.footage
        }
        self.coverage = Coverage(self.likeness)
        self.clip_seconds = float(np.clip(math.sqrt(self.budget) / 2.2, 2.2, 8))

    @property
    def least_seconds(self) -> float:
        return min(STANDARDS[self.lowered].least_seconds, FULL * self.budget)

    def picks(self) -> list[Pick]:
        return [Pick(f, *span) for f in self.footage for span in self.taken[f]]

    def quality(self) -> float:
        worth = sum(self.worth(pick) * (pick.end - pick.start) for pick in self.picks())
        return worth / self.budget + self.coverage_weight * self.coverage.total

    def unshown_share(self) -> float:
        """How much of the usable footage is neither in the summary nor a repeat of it."""
        avoid, news = STANDARDS[self.lowered].avoid, [0.0]
        for footage in self.footage:
            count = len(footage.samples.seconds)
            seconds = footage.samples.seconds[spread(count, 300)]
            usable = seconds[outside(footage.blocked(avoid), seconds + 1e-3)]
            news += [
                self.coverage.novelty(self.likeness.rows(footage, at, at + self.clip_seconds))
                for at in usable.tolist()
            ]
        return float(np.mean(np.array(news) > 0))

    def worth(self, pick: Pick) -> float:
        return pick.footage.worth(pick.start, pick.end) * self.polish(pick)

    def polish(self, pick: Pick) -> float:
        """Below 1 for a cut in mid-phrase, a change of shot inside, a jump cut or a doubt."""
        footage, start, end = pick
        polish = 0.6 ** int(footage.interrupts(np.array([start, end])).sum())
        if shaping.next_cut(footage, start)[0] < end - EPSILON:
            polish *= 0.5
        if self.inspector.cannot_vouch_for(*pick):
            polish *= 0.15
        taken = self.taken[footage]
        at = bisect(taken, (start, math.inf))
        gaps = [start - taken[at - 1][1] if at else 0, taken[at][0] - end if taken[at:] else 0]
        return float(polish * (0.5 if any(EPSILON < gap < 1 for gap in gaps) else 1))

    def free_around(self, footage: Footage, seconds: float) -> Span:
        """The stretch round a time that is neither taken nor blocked; empty if the time is."""
        low, high = 0.0, footage.video.index.duration_seconds
        taken, blocked = self.taken[footage], footage.blocked(STANDARDS[self.lowered].avoid)
        probe = seconds + EPSILON
        for spans, at in (
            (taken, bisect(taken, (probe, 0))),
            (blocked, blocked[:, 0].searchsorted(probe)),
        ):
            low = max(low, spans[at - 1][1]) if at else low
            high = min(high, spans[at][0]) if at < len(spans) else high
        return (low, high) if low < probe else (seconds, seconds)

    def take(self, pick: Pick) -> None:
        footage, start, end = pick
        before = total_seconds(self.taken[footage])
        self.taken[footage] = merge([*self.taken[footage], (start, end)])
        self.room -= total_seconds(self.taken[footage]) - before
        self.coverage.add(self.likeness.rows(*pick))
