"""Decides how closely to look at a clip before it is taken, since looking means decoding."""

from contextlib import ExitStack

import numpy as np

from cutdown.arrays import Array, runs
from cutdown.measure.inspection import Findings, Notebook, inspect
from cutdown.summary.footage import Footage, Junk
from cutdown.summary.shaping import SLIVER_SECONDS
from cutdown.timespec import Span, merge
from cutdown.video.reader import Reader

_THOROUGH_PIXELS = 2.5e8
"""A summary this small is looked at whole."""
_ALLOWANCE_PIXELS, _ALLOWANCE_SHARE = 1.5e8, 0.06
_GLIMPSE_SECONDS = 0.27
_LONGEST_LOOK_SECONDS = 20
_EDITED_CUTS = 3
"""Fewer than this may be flashes in one long take."""


class Inspector(ExitStack):
    def __init__(self, footage: list[Footage], share: float, *, cache: bool) -> None:
        """`share` is how much of the footage the summary will hold."""
        super().__init__()
        pixels = sum(len(f.video.index.seconds) * f.video.pixels_per_frame for f in footage)
        self.thorough = share * pixels < _THOROUGH_PIXELS
        self._allowance = np.inf if self.thorough else _ALLOWANCE_PIXELS + _ALLOWANCE_SHARE * pixels
        self._seen = {f: np.zeros(len(f.video.index.seconds), bool) for f in footage}
        self._notebooks = {f: Notebook(f.video, cache=cache) for f in footage}
        for notebook in self._notebooks.values():
            self.callback(notebook.save)
        self._reader: Reader | None = None
        self._reading = self.enter_context(ExitStack())
        self.spent = False
        """Whether a look has been refused for its cost."""
        if pixels < _THOROUGH_PIXELS:  # so little that no guess need stand
            for each in footage:
                self.finds_fault(each, 0, each.video.index.duration_seconds)

    def finds_fault(self, footage: Footage, start: float, end: float) -> bool:
        """Look at a clip. True if that changed what is known, so the clip needs new thought."""

        def known() -> tuple[bytes, int, bool]:
            return footage.cuts.tobytes(), sum(map(len, footage.found_junk.values())), self.spent

        before = known()
        for span in self._doubts(footage, start, end):
            self._look(footage, *span)
        return known() != before

    def cannot_vouch_for(self, footage: Footage, start: float, end: float) -> bool:
        """Whether an end of a clip may hide a sliver, in edited film, with no looks left."""
        if not self.spent or len(footage.seen_cuts) < _EDITED_CUTS:
            return False
        index, seen = footage.video.index, self._seen[footage]
        return any(
            not seen[index.frame_at(low) : index.frame_from(high)].all()
            for low, high in _abrupt_ends(footage, start, end)
        )

    def _doubts(self, footage: Footage, start: float, end: float) -> list[Span]:
        if self.thorough:
            return merge(_gaps_with(footage.difference, footage, start, end))
        doubts = _abrupt_ends(footage, start, end)
        first = footage.gap_of(np.array(start + 1e-3))
        if footage.difference[first] > 0.03 and not footage.stillness.fixed[first]:
            doubts.append((start, start + _GLIMPSE_SECONDS))
        # Two doubts that are reached from the same keyframe are settled by one decoding.
        index, joined = footage.video.index, list[Span]()
        for low, high in merge(doubts):
            if (
                joined
                and index.entry_of[index.frame_at(low)]
                <= index.packet_of[index.frame_at(joined[-1][1])]
            ):
                low = joined.pop()[0]
            joined.append((low, high))
        return joined

    def _look(self, footage: Footage, start: float, end: float) -> None:
        index, seen = footage.video.index, self._seen[footage]
        first, stop = index.frame_at(start), min(len(seen), index.frame_from(end) + 1)
        longest = max(2, round(_LONGEST_LOOK_SECONDS / index.frame_seconds))
        for low, high in (first + runs(~seen[first:stop])).tolist():
            if not self.thorough:  # the way from the keyframe is decoded anyway
                low = max(0, min(low, int(index.frame_of[index.entry_of[low]])))
            # Overlap what was seen before, or a cut on the boundary would be missed.
            low = max(0, low - 3) if self.thorough and seen[low - 1] else low
            high = min(len(seen), high + 3) if high < stop else high
            cost = (
                int(index.packet_of[high - 1] - index.entry_of[low])
                * footage.video.pixels_per_frame
            )
            self.spent |= cost > self._allowance
            if cost <= self._allowance:
                self._allowance -= cost
                seen[low:high] = True
                for part in range(low, high - 1, longest):
                    self._learn(footage, part, min(high, part + longest + 1))

    def _learn(self, footage: Footage, first: int, stop: int) -> None:
        index, findings = footage.video.index, self._findings(footage, first, stop)
        margin = 0.2 if self.thorough else 2.0  # what was only glimpsed probably goes on
        junk: dict[Junk, list[Span]] = {
            "black": merge((t, t + 1.01 * index.frame_seconds) for t in findings.black.tolist()),
            "poor": merge((t - margin, t + margin) for t in findings.shaking.tolist()),
        }
        footage.learn((index.seconds[first], index.seconds[stop - 1] + 1e-6), findings.cuts, junk)

    def _findings(self, footage: Footage, first: int, stop: int) -> Findings:
        notebook = self._notebooks[footage]
        if (first, stop) not in notebook:
            if not self._reader or self._reader.video is not footage.video:
                self._reading.close()
                self._reader = self._reading.enter_context(Reader(footage.video, rough=True))
            notebook[first, stop] = inspect(self._reader, first, stop)
        return notebook[first, stop]


def _gaps_with(change: Array, footage: Footage, start: float, end: float) -> list[Span]:
    """The parts of a span that lie in gaps between samples whose `change` is above zero."""
    first, last = footage.gap_of(np.array([start + 1e-3, end])).tolist()
    times = np.append(footage.samples.seconds[first : last + 2], end)
    gaps = np.flatnonzero(change[first : last + 1] > 0)
    return [(max(start, times[g]), min(end, times[g + 1])) for g in gaps]


def _abrupt_ends(footage: Footage, start: float, end: float) -> list[Span]:
    """Where a cut would leave a sliver. One in the middle of a clip does no harm."""
    ends = (start, min(end, start + SLIVER_SECONDS)), (max(start, end - SLIVER_SECONDS), end)
    return [
        (max(low, since), min(high, until))
        for since, until in _gaps_with(footage.abrupt, footage, start, end)
        for low, high in ends
        if low < until and high > since
    ]
