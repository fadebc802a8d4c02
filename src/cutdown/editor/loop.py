"""The editor's loop: place, choose, fit, verify. `Editor.settle` shows all of it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from cutdown.core.cut import Clip
from cutdown.core.spanset import SpanSet
from cutdown.editor.bookends import poor_bookends
from cutdown.editor.choose import choose
from cutdown.editor.edges import ClipEdges, clip_edges
from cutdown.editor.fit import fit
from cutdown.editor.moment import Moment
from cutdown.editor.place import horizon, place
from cutdown.editor.rules import Rules
from cutdown.editor.similarity import Similarity
from cutdown.editor.verify import Allowance, verify
from cutdown.measure.analysis import Analysis
from cutdown.measure.evidence import Evidence
from cutdown.video.edges import Edges, edges_of


@dataclass(frozen=True, eq=False)
class Attempt:
    evidence: Mapping[Path, Evidence]
    """For each video in which ends are sought. The picture does not count in the others."""
    edges: Mapping[Path, ClipEdges]
    offers: Mapping[int, Moment]
    """Each moment that could be placed, by its number among those proposed."""
    chosen: list[int]
    clips: list[Clip]

    @property
    def moments(self) -> list[Moment]:
        return [self.offers[number] for number in self.chosen]

    @property
    def seconds(self) -> float:
        return sum(clip.duration_seconds for clip in self.clips)


@dataclass(frozen=True, eq=False)
class Editor:
    moments: Sequence[Moment]
    similarity: Similarity
    analyses: Mapping[Path, Analysis]
    forbidden: Mapping[Path, SpanSet]
    budget_seconds: float
    rules: Rules
    copy: bool = False
    """Whether clips must begin and end where packets can be copied."""
    seen_before: Mapping[Path, Evidence] = field(default_factory=dict)
    """What an earlier choice from the same footage came to know."""

    def settle(self, attempt: Attempt) -> Attempt:
        """Look at the clips, and edit again with what was seen, until nothing new turns up."""
        for _ in range(self.rules.most_rounds):
            evidence = self._verify_all(attempt)
            if evidence == attempt.evidence:
                break
            attempt = self.attempt(evidence, earlier=attempt)
        return attempt

    def attempt(self, evidence: Mapping[Path, Evidence], earlier: Attempt | None = None) -> Attempt:
        """Place, choose and fit. What an `earlier` one chose stays, unless it is now spoiled."""
        edges = {
            path: earlier.edges[path]
            if earlier and earlier.evidence.get(path) is evidence.get(path)
            else self._edges(path, evidence.get(path))
            for path in self.analyses
        }
        offers = self._offers(edges, earlier)
        settled = self._unspoiled(earlier, offers) if earlier else []
        chosen = self._choose(list(offers.values()), settled)
        numbers = {id(moment): number for number, moment in offers.items()}
        clips = fit(chosen, edges, self.budget_seconds, self.rules)
        return Attempt(evidence, edges, offers, [numbers[id(moment)] for moment in chosen], clips)

    def _offers(
        self, edges: Mapping[Path, ClipEdges], earlier: Attempt | None
    ) -> dict[int, Moment]:
        """A look changes little, so only the moments near what it found are placed again."""
        changes = {
            path: own.differences(earlier.edges[path], self.rules)
            for path, own in edges.items()
            if earlier and own is not earlier.edges[path]
        }
        offers = {}
        for number, moment in enumerate(self.moments):
            own, changed = edges[moment.source], changes.get(moment.source)
            if earlier and not (changed and changed.inside(horizon(moment, own, self.rules))):
                placed = earlier.offers.get(number)
            else:
                placed = place(moment, own, self.rules)
            if placed:
                offers[number] = placed
        return offers

    def _choose(self, offers: list[Moment], settled: list[Moment]) -> list[Moment]:
        budget, rules = self.budget_seconds, self.rules
        chosen = choose(offers, self.similarity, budget, rules, settled, self._share_seconds)
        if budget == math.inf:
            return chosen
        poor = poor_bookends(offers, chosen, list(self.analyses), rules)
        if not poor:
            return chosen
        others = [moment for moment in offers if moment.identity not in poor]
        staying = [
            moment for moment in chosen if moment.identity not in poor and not moment.required
        ]
        return choose(others, self.similarity, budget, rules, staying, self._share_seconds)

    def first_evidence(self) -> dict[Path, Evidence]:
        seen = {m.source for m in self.moments if m.policy.ends == "sought" and not m.required}
        return {
            path: replace(self.seen_before[path], decoded_pixels=0, exhausted=False)
            if path in self.seen_before
            else each.evidence
            for path, each in self.analyses.items()
            if path in seen
        }

    @cached_property
    def is_small(self) -> bool:
        """Whether the summary has so few pixels that decoding or encoding it costs little."""
        seconds = sum(analysis.duration_seconds for analysis in self.analyses.values())
        pixels = sum(analysis.pixels for analysis in self.analyses.values())
        return min(1, self.budget_seconds / seconds) * pixels < self.rules.thorough_pixels

    @cached_property
    def _share_seconds(self) -> float:
        """The length's share for the videos whose moments have one, if there are others too."""
        owners = {moment.source for moment in self.moments if moment.policy.has_own_share}
        if not owners or len(owners) == len(self.analyses):
            return 0.0
        seconds = {
            path: self.forbidden[path].seconds_outside((0, analysis.duration_seconds))
            for path, analysis in self.analyses.items()
        }
        return self.budget_seconds * sum(seconds[path] for path in owners) / sum(seconds.values())

    def _verify_all(self, attempt: Attempt) -> dict[Path, Evidence]:
        """The videos that were seen before share one small allowance."""
        rules, evidence = self.rules, dict(attempt.evidence)
        weights = {
            path: max(1, rules.least_frame_pixels / self.analyses[path].video.pixels_per_frame)
            for path in evidence
            if path in self.seen_before
        }
        spent = sum(weight * evidence[path].decoded_pixels for path, weight in weights.items())
        for path, known in attempt.evidence.items():
            if path in weights:
                spare_pixels = (rules.later_allowance_pixels - spent) / weights[path]
                evidence[path] = self._verify(path, attempt, known.decoded_pixels + spare_pixels)
                spent += weights[path] * (evidence[path].decoded_pixels - known.decoded_pixels)
            else:
                evidence[path] = self._verify(path, attempt)
        return evidence

    def _verify(self, path: Path, attempt: Attempt, most_pixels: float = math.inf) -> Evidence:
        analysis, rules = self.analyses[path], self.rules
        own_share = analysis.pixels / analysis.footage_pixels
        pixels = own_share * rules.allowance_pixels + rules.allowance_share * analysis.pixels
        is_thorough = self.is_small and path not in self.seen_before
        allowance = Allowance(math.inf if is_thorough else min(pixels, most_pixels), is_thorough)
        clips = [clip for clip in attempt.clips if clip.source == path]
        return verify(clips, analysis, attempt.evidence[path], allowance, rules)

    @cached_property
    def _frames(self) -> dict[Path, Edges]:
        return {path: edges_of(each.video, copy=self.copy) for path, each in self.analyses.items()}

    def _edges(self, path: Path, evidence: Evidence | None) -> ClipEdges:
        analysis = self.analyses[path]
        return clip_edges(
            self._frames[path],
            analysis.duration_seconds,
            self.forbidden[path],
            analysis.phrases if evidence else np.zeros((0, 2)),
            evidence,
            self.rules,
        )

    def _unspoiled(self, earlier: Attempt, offers: Mapping[int, Moment]) -> list[Moment]:
        """A look may move a clip, even into another shot. Those that keep their value stay."""
        similarity, unspoiled = self.similarity, []
        for number in earlier.chosen:
            before, now = earlier.offers[number], offers.get(number)
            least_value = self.rules.least_mended_share * similarity.value(before) * before.polish
            if now and similarity.value(now) * now.polish >= least_value:
                unspoiled.append(now)
                similarity = similarity.after(now)
        return unspoiled
