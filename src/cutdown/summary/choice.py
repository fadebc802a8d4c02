"""Each finder proposes the moments of its recordings, and the editor chooses among them all."""

import math
from collections.abc import Collection, Iterator, Mapping, MutableMapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from cutdown.core.cut import Clip
from cutdown.core.recall import recalled
from cutdown.core.spanset import EPSILON_SECONDS, SpanSet
from cutdown.core.timespec import Length
from cutdown.editor.edit import Selection, as_clip, edit
from cutdown.editor.loop import Editor
from cutdown.editor.moment import FILLER, Moment
from cutdown.editor.similarity import Similarities, Similarity
from cutdown.measure.analysis import Analysis
from cutdown.measure.evidence import Evidence
from cutdown.summary.finders.request import Request, seconds_of
from cutdown.summary.finders.table import Finder
from cutdown.summary.finders.windows import clip_count
from cutdown.summary.lengths import usual_seconds
from cutdown.summary.similarity.pictures import PictureSimilarity, Views
from cutdown.summary.similarity.speech import Passage, SpeechSimilarity
from cutdown.summary.similarity.spread import Day, Spread


@dataclass(frozen=True)
class Assignment:
    """Some recordings, in the order joined, with what is settled about each."""

    analyses: Mapping[Path, Analysis]
    finders: Mapping[Path, Finder]
    kept: Mapping[Path, SpanSet]
    skipped: Mapping[Path, SpanSet]
    request: Request
    starts: Mapping[Path, float] | None = None
    """When each was taken, where photos have called for one clock."""

    def exchanging(self, others: Mapping[Path, Analysis]) -> "Assignment":
        """With other recordings in the places of some, and treated as those are."""
        analyses = {path: others.get(path, each) for path, each in self.analyses.items()}
        return replace(
            self,
            analyses={each.path: each for each in analyses.values()},
            finders={each.path: self.finders[path] for path, each in analyses.items()},
            kept={each.path: self.kept[path] for path, each in analyses.items()},
            skipped={each.path: self.skipped[path] for path, each in analyses.items()},
        )

    def only(self, paths: Collection[Path]) -> "Assignment":
        analyses = {path: each for path, each in self.analyses.items() if path in paths}
        return replace(self, analyses=analyses)

    def by_finder(self) -> Iterator[tuple[Finder, list[Analysis], Request]]:
        groups: dict[Finder, list[Analysis]] = {}
        for path, analysis in self.analyses.items():
            groups.setdefault(self.finders[path], []).append(analysis)
        for finder, own in groups.items():
            others = (each for path, each in self.analyses.items() if self.finders[path] != finder)
            yield finder, own, replace(self.request, other_seconds=seconds_of(others))

    def by_source(self, moments: Sequence[Moment]) -> dict[Path, list[Moment]]:
        """A list for every recording, even one that has no moments."""
        by_source: dict[Path, list[Moment]] = {path: [] for path in self.analyses}
        for moment in moments:
            by_source[moment.source].append(moment)
        return by_source

    def seconds_among(self, spans: Mapping[Path, SpanSet]) -> float:
        return sum(spans[path].total_seconds for path in self.analyses)


class Choice(NamedTuple):
    selection: Selection
    moments: list[Moment]
    """All that were proposed."""
    budget_seconds: float


def make_choice(assigned: Assignment, budget_seconds: float) -> Choice:
    """Where a finder takes all that it finds, the rest gets the usual share of its own footage."""
    unlimited = {
        analysis.path
        for finder, recordings, request in assigned.by_finder()
        if finder.takes_all(recordings, request)
        for analysis in recordings
    }
    if not unlimited:
        return _within(assigned, budget_seconds)
    first = _within(assigned.only(unlimited), math.inf)
    rest = assigned.only(assigned.analyses.keys() - unlimited)
    if not rest.analyses:
        return first
    rest_seconds = max(usual_seconds(rest.analyses.values()), rest.seconds_among(assigned.kept))
    second = _within(rest, rest_seconds)
    ranks = {path: rank for rank, path in enumerate(assigned.analyses)}
    clips = [*first.selection.clips, *second.selection.clips]
    clips.sort(key=lambda clip: ranks[clip.source])
    return Choice(second.selection._replace(clips=clips), first.moments + second.moments, math.inf)


def _within(assigned: Assignment, budget: float) -> Choice:
    request = replace(assigned.request, budget_seconds=budget if budget < math.inf else None)
    groups = list(replace(assigned, request=request).by_finder())
    moments = [moment for finder, own, asked in groups for moment in finder.find(own, asked)]
    if _keeps_everything(assigned, budget):
        return Choice(Selection(_all_but_skipped(assigned, moments)), moments, budget)
    for point in (moment for moment in moments if moment.policy.is_the_point):
        point_seconds = assigned.skipped[point.source].seconds_outside(point.whole)
        budget = max(budget, point_seconds + assigned.seconds_among(assigned.kept))
    required = [
        Moment(path, span, span, worth=1.0, policy=FILLER, required=True)
        for path in assigned.analyses
        for span in assigned.kept[path]
    ]
    forbidden = _forbidden(assigned, moments)
    similarity = _similarity(assigned, moments, budget)
    editor = Editor(
        [*required, *moments],
        similarity,
        assigned.analyses,
        forbidden,
        budget,
        request.settings.editor,
    )
    selection = _edit_from_earlier_looks(editor)
    best = selection.cut_short
    if best and not best.policy.divisible and request.options.length == Length():
        # Nobody asked for this length, so it is not worth breaking anything for.
        selection, budget = Selection([as_clip(best)]), math.inf
    for finder, _, _ in groups:
        finder.report(editor, selection)
    return Choice(selection, moments, budget)


def _edit_from_earlier_looks(editor: Editor) -> Selection:
    """Where one choice follows another, it begins with what that one saw frame by frame."""
    if seconds_of(editor.analyses.values()) < editor.rules.later_from_seconds:
        return edit(editor)
    looks: MutableMapping[Analysis, Evidence] = recalled("looks", None, WeakKeyDictionary)
    seen_before = {path: looks[each] for path, each in editor.analyses.items() if each in looks}
    selection = edit(replace(editor, seen_before=seen_before))
    looks.update({editor.analyses[path]: seen for path, seen in selection.evidence.items()})
    return selection


def _forbidden(assigned: Assignment, moments: Sequence[Moment]) -> dict[Path, SpanSet]:
    """What is skipped or damaged. Samples show more damage, where the editor needs them anyway."""
    sampled = {moment.source for moment in moments if moment.policy.ends != "given"}
    forbidden = {}
    for path, analysis in assigned.analyses.items():
        unreadable = analysis.video.index.unreadable
        undecodable = analysis.undecodable if path in sampled else []
        forbidden[path] = SpanSet([*assigned.skipped[path], *unreadable, *undecodable])
    return forbidden


def _keeps_everything(assigned: Assignment, budget_seconds: float) -> bool:
    length = assigned.request.options.length
    if length is None or budget_seconds == math.inf:
        return False
    footage_seconds = seconds_of(assigned.analyses.values())
    allowed_seconds = footage_seconds - assigned.seconds_among(assigned.skipped)
    all_fits = allowed_seconds <= budget_seconds + EPSILON_SECONDS
    return all_fits and all(assigned.finders[path].may_fill(length) for path in assigned.analyses)


def _all_but_skipped(assigned: Assignment, moments: Sequence[Moment]) -> list[Clip]:
    clips = []
    for path, own in assigned.by_source(moments).items():
        index = assigned.analyses[path].video.index
        whole = float(index.seconds[0]), index.duration_seconds
        for start, end in assigned.skipped[path].outside(whole):
            worths = [moment.worth for moment in own if start <= moment.core[0] < end]
            clips.append(Clip(path, start, end, max(worths, default=0)))
    return clips


def _similarity(
    assigned: Assignment, moments: Sequence[Moment], budget_seconds: float
) -> Similarity:
    """Pictures are compared across all the finders that go by them, and so are passages."""
    similarities: list[Similarity] = []
    request, proposing = assigned.request, {moment.source for moment in moments}
    views = {
        path: Views.of(analysis, request.method_for(analysis).coverage_weight)
        for path, analysis in assigned.analyses.items()
        if path in proposing and assigned.finders[path].compares_pictures
    }
    if views:
        similarities.append(
            PictureSimilarity.of(views, clip_count(budget_seconds, request.settings.windows))
        )
    if passages := [moment for moment in moments if isinstance(moment, Passage)]:
        similarities.append(SpeechSimilarity.of(passages))
    worths = [moment.worth for moment in moments if moment.appeal is not None]
    if budget_seconds == math.inf or not worths:
        return Similarities(similarities)
    day = Day.of(assigned.analyses, budget_seconds, request.settings.windows, assigned.starts)
    return Spread(Similarities(similarities), day, request.settings.handheld, max(worths))
