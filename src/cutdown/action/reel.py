"""From events to the clips of a reel."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise

import numpy as np

from cutdown.cut import Clip, Event
from cutdown.greedy import best_first
from cutdown.timespec import Span, merge, total_seconds
from cutdown.video.edges import Edges, as_stored, can_copy, edges_of
from cutdown.video.opening import Video

RALLY_GAP_SECONDS = 5.0
"""The longest time between two of one player's strokes in one exchange."""
_RALLY_LEAD_SECONDS = 1.0
_MOST_PADDING_SECONDS = 2.1
_REPLAY_SPEED = 0.5

Passage = list[Event]
"""What is shown together or not at all: one action, or one rally."""


def into_rallies(events: list[Event]) -> list[Passage]:
    rallies: list[Passage] = []
    for event in events:
        if rallies and event.peak_seconds - rallies[-1][-1].peak_seconds <= RALLY_GAP_SECONDS:
            rallies[-1].append(event)
        else:
            rallies.append([event])
    return rallies


class Reel:
    def __init__(self, video: Video, passages: list[Passage], *, rallies: bool, slow: bool) -> None:
        self._video, self._passages, self._rallies, self._slow = video, passages, rallies, slow
        self._free = edges_of(video, copy=False)
        self._edges = self._free
        if can_copy(video) and not slow:
            clean = edges_of(video, copy=True)
            padding = [
                (a - c, d - b)
                for (a, b), (c, d) in (
                    (self._span(p, self._free), self._span(p, clean)) for p in passages
                )
            ]
            if all(0 <= seconds <= _MOST_PADDING_SECONDS for pair in padding for seconds in pair):
                self._edges = clean

    def best_within(self, budget: float) -> list[Passage]:
        """The surest passages that fit, with a turn for each label. They may be none."""
        taken: dict[int, Span] = {}
        shown: Counter[str] = Counter()
        spans = [self._span(passage, self._edges) for passage in self._passages]
        room, covered = budget - 1e-5, list[Span]()

        def cost(offer: int) -> float:
            start, end = spans[offer]
            shared = sum(max(0, min(end, high) - max(start, low)) for low, high in covered)
            replays = total_seconds(map(self._action, self._passages[offer])) / _REPLAY_SPEED
            return end - start - shared + self._slow * replays

        def appraise(offer: int) -> float:
            if offer in taken or cost(offer) > room:
                return 0
            return sum(e.confidence + 1e-6 for e in self._passages[offer]) * 0.9 ** min(
                50, shown[self._passages[offer][0].label]
            )

        for offer in best_first(len(spans), appraise):
            room -= cost(offer)
            taken[offer] = spans[offer]
            covered = merge(taken.values())
            shown[self._passages[offer][0].label] += 1
        if not taken and self._edges is not self._free:  # the budget outranks copying
            self._edges = self._free
            return self.best_within(budget)
        return [self._passages[offer] for offer in sorted(taken)]

    def clips(self, passages: list[Passage]) -> list[Clip]:
        """Passages that overlap play once: each hands over to the next half-way between peaks."""
        spans = [list(self._span(passage, self._edges)) for passage in passages]
        for (earlier, first), (later, second) in pairwise(zip(passages, spans, strict=True)):
            if first[1] > second[0]:
                between = (earlier[-1].peak_seconds + later[0].peak_seconds) / 2
                second[1] = max(first[1], second[1])
                first[1] = second[0] = max(
                    first[0], self._free.start_before(min(max(between, second[0]), first[1]))
                )
        clips = []
        for passage, span in zip(passages, spans, strict=True):
            clips += [self._clip(passage, span[0], span[1])] * (span[1] > span[0])
            clips += [
                replace(self._clip([e], *self._action(e)), speed=_REPLAY_SPEED)
                for e in passage
                if self._slow
            ]
        return clips

    def around_peak(self, event: Event, seconds: float) -> Clip:
        """As much of one action as fits."""
        start = self._free.start_before(max(event.start_seconds, event.peak_seconds - seconds / 2))
        ends = self._free.ends[
            (self._free.ends > start) & (self._free.ends <= start + seconds - 1e-5)
        ]
        return self._clip([event], start, float(ends[-1]) if len(ends) else start + seconds)

    def _clip(self, passage: Passage, start: float, end: float) -> Clip:
        score = round(float(np.mean([event.confidence for event in passage])), 3)
        label = passage[0].label if len(passage) == 1 else None
        return Clip(self._video.source.path, as_stored(start), as_stored(end), score, label)

    def _action(self, event: Event) -> Span:
        return self._free.start_before(event.start_seconds), self._free.end_after(event.end_seconds)

    def _span(self, passage: Passage, edges: Edges) -> Span:
        lead = _RALLY_LEAD_SECONDS * self._rallies
        return edges.start_before(passage[0].start_seconds - lead), edges.end_after(
            passage[-1].end_seconds + lead
        )
