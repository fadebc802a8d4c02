"""Where the clips of one video may begin and end, given what is known about it."""

import math
from dataclasses import dataclass, field

import numpy as np

from cutdown.core.arrays import Array, outside
from cutdown.core.spanset import EPSILON_SECONDS, SpanSet
from cutdown.core.timespec import Span
from cutdown.editor.rules import Rules
from cutdown.measure.evidence import Evidence
from cutdown.video.edges import Edges


@dataclass(frozen=True, eq=False)
class ClipEdges:
    duration_seconds: float
    frames: Edges
    """All that the video allows: any frame, or only those from which packets can be copied."""
    clean: Edges
    """Those that leave no sliver of another shot."""
    quiet: Edges
    """Those clean ones that interrupt nobody."""
    forbidden: SpanSet = field(default_factory=SpanSet)
    """Skipped or unreadable."""
    blocked: SpanSet = field(default_factory=SpanSet)
    """Forbidden, or junk."""
    phrases: SpanSet = field(default_factory=SpanSet)
    shot_changes: Array = field(default_factory=lambda: np.zeros((0, 2)))
    unchecked: SpanSet = field(default_factory=SpanSet)
    """May hide a change of shot, and cannot be looked at."""
    seen_changes: frozenset[float] = frozenset()
    """The latest times of those `shot_changes` that are no guess."""

    def room_around(self, span: Span, *, through_junk: bool = False) -> Span:
        low, high = (self.forbidden if through_junk else self.blocked).room_around(span)
        return max(0.0, low), min(self.duration_seconds, high)

    def shots_around(self, span: Span, room: Span) -> Span:
        """The part of the room round a span that is in the same shot, or shots."""
        earliest, latest = self.shot_changes.T
        before = int(latest.searchsorted(span[0] + EPSILON_SECONDS)) - 1
        after = int(earliest.searchsorted(span[1] - EPSILON_SECONDS))
        began = float(latest[before]) if before >= 0 else 0.0
        ends = float(earliest[after]) if after < len(earliest) else math.inf
        return max(room[0], began), min(room[1], ends)

    def differences(self, earlier: "ClipEdges", rules: Rules) -> SpanSet:
        """Where these may differ from the edges that less evidence gave."""

        def spans(edges: ClipEdges) -> set[tuple[str, float, float]]:
            return {
                *(("change", start, end) for start, end in edges.shot_changes.tolist()),
                *(("seen", time, time) for time in edges.seen_changes),
                *(("blocked", start, end) for start, end in edges.blocked),
                *(("unchecked", start, end) for start, end in edges.unchecked),
            }

        reach = rules.sliver_seconds + rules.shot_edge_seconds
        different = spans(self) ^ spans(earlier)
        return SpanSet((start - reach, end + reach) for _, start, end in different)

    def interrupts(self, seconds: float) -> bool:
        """Whether a cut at this time falls within a phrase."""
        return bool(self.phrases.inside((seconds, seconds)))

    def has_unchecked_end(self, span: Span, rules: Rules) -> bool:
        start, end = span
        opening, closing = (start, start + rules.sliver_seconds), (end - rules.sliver_seconds, end)
        return bool(self.unchecked.inside(opening) or self.unchecked.inside(closing))


def clip_edges(
    frames: Edges,
    duration_seconds: float,
    forbidden: SpanSet,
    phrases: Array,
    evidence: Evidence | None,
    rules: Rules,
) -> ClipEdges:
    """Without `evidence` the picture does not count: what happens may well be dark or blurred."""
    changes = evidence.shots.changes if evidence else np.zeros((0, 2))
    seen = evidence.shots.seen if evidence else frozenset[float]()
    clean = Edges(
        frames.starts[~_opens_on_sliver(frames.starts, changes, seen, rules)],
        frames.ends[~_closes_on_sliver(frames.ends, changes, rules)],
    )

    def quiet(times: Array) -> Array:
        at_an_end = np.minimum(times, duration_seconds - times) < rules.shot_edge_seconds
        inner = phrases + np.array([EPSILON_SECONDS, -EPSILON_SECONDS])
        return np.asarray(times[outside(inner, times) | at_an_end])

    return ClipEdges(
        duration_seconds=duration_seconds,
        frames=frames,
        clean=clean,
        quiet=Edges(quiet(clean.starts), quiet(clean.ends)),
        forbidden=forbidden,
        blocked=SpanSet([*forbidden, *(evidence.junk(rules.avoided_junk) if evidence else ())]),
        phrases=SpanSet(phrases.tolist()),
        shot_changes=changes,
        unchecked=_unchecked(evidence, rules) if evidence else SpanSet(),
        seen_changes=seen,
    )


def first_between(times: Array, low: float, high: float) -> float | None:
    return nearest_between(times, low, low, high)


def last_between(times: Array, low: float, high: float) -> float | None:
    return nearest_between(times, high, low, high)


def nearest_between(times: Array, wanted: float, low: float, high: float) -> float | None:
    """Of some sorted times, the one from `low` to `high` that is nearest to `wanted`."""
    at = int(times.searchsorted(min(max(wanted, low), high)))
    either_side: list[float] = times[max(0, at - 1) : at + 1].tolist()
    allowed = [t for t in either_side if low - EPSILON_SECONDS <= t <= high + EPSILON_SECONDS]
    return min(allowed, key=lambda time: abs(time - wanted), default=None)


def _opens_on_sliver(starts: Array, changes: Array, seen: frozenset[float], rules: Rules) -> Array:
    earliest, latest = changes.T
    shot = latest.searchsorted(starts + EPSILON_SECONDS)
    left_of_shot = np.append(earliest, np.inf)[shot] - starts
    into_shot = starts - np.append(0, latest)[shot]
    # A guessed change may be none, and then this is the tail of a longer shot.
    surely_began = np.append(True, np.isin(latest, list(seen)))[shot]
    is_whole = surely_began & (into_shot < rules.shot_edge_seconds)
    return np.asarray(left_of_shot < np.where(is_whole, rules.flash_seconds, rules.sliver_seconds))


def _closes_on_sliver(ends: Array, changes: Array, rules: Rules) -> Array:
    earliest, latest = changes.T
    shot = earliest.searchsorted(ends - EPSILON_SECONDS)
    into_shot = ends - np.append(-np.inf, latest)[shot]
    is_whole = np.append(earliest, np.inf)[shot] - ends < rules.shot_edge_seconds
    return np.asarray(into_shot < np.where(is_whole, rules.flash_seconds, rules.sliver_seconds))


def _unchecked(evidence: Evidence, rules: Rules) -> SpanSet:
    shots = evidence.shots
    if not evidence.exhausted or len(shots.seen) < rules.edited_changes:
        return SpanSet()
    doubts = shots.gaps(shots.abrupt)
    return SpanSet(part for doubt in doubts for part in shots.looked_at.outside(doubt))
