"""From the editor's clips to the `Cut` that is stored: exact times, scores, words and the curve."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from cutdown.cut import Clip, Cut, Importance
from cutdown.measure.analysis import Analysis
from cutdown.spanset import SpanSet
from cutdown.summary.editor.edit import Edit
from cutdown.summary.finders import talk
from cutdown.summary.moment import Moment
from cutdown.summary.options import SummaryOptions
from cutdown.video.edges import as_stored, within_budget
from cutdown.video.opening import describe

_MOST_CURVE_POINTS = 2000
_CURVE_STEP_SECONDS = 0.5


def as_cut(
    chosen: Edit,
    moments: Sequence[Moment],
    analyses: Mapping[Path, Analysis],
    kinds: Mapping[Path, str | None],
    options: SummaryOptions,
    budget_seconds: float,
) -> Cut:
    top_worth = max([1.0, *(moment.worth for moment in moments)])
    by_source = _by_source(moments, analyses)
    transcripts = {
        path: talk.transcript(analysis, options)
        for path, analysis in analyses.items()
        if any(moment.kind == "speech" for moment in by_source[path])
    }

    def stored(clip: Clip) -> Clip:
        span = clip.start_seconds, clip.end_seconds
        return replace(
            clip,
            text=talk.words_in(transcripts.get(clip.source, []), span) or None,
            start_seconds=as_stored(clip.start_seconds),
            end_seconds=as_stored(clip.end_seconds),
            score=round(float(clip.score or 0) / top_worth, 3),
        )

    return Cut(
        clips=within_budget([stored(clip) for clip in chosen.clips], budget_seconds),
        sources=[
            replace(describe(analysis.video), footage=kinds[path])
            for path, analysis in analyses.items()
        ],
        importance=[_curve(each, by_source[path], top_worth) for path, each in analyses.items()],
        candidates=[stored(clip) for clip in chosen.runners_up],
        transcript=[sentence for sentences in transcripts.values() for sentence in sentences],
    )


def everything_but(
    skipped: Mapping[Path, SpanSet], analyses: Mapping[Path, Analysis], moments: Sequence[Moment]
) -> list[Clip]:
    clips = []
    for path, own in _by_source(moments, analyses).items():
        index = analyses[path].video.index
        for start, end in skipped[path].outside((float(index.seconds[0]), index.duration_seconds)):
            worths = [moment.worth for moment in own if start <= moment.core[0] < end]
            clips.append(Clip(path, start, end, max(worths, default=0)))
    return clips


def _by_source(
    moments: Sequence[Moment], analyses: Mapping[Path, Analysis]
) -> dict[Path, list[Moment]]:
    by_source: dict[Path, list[Moment]] = {path: [] for path in analyses}
    for moment in moments:
        by_source[moment.source].append(moment)
    return by_source


def _curve(analysis: Analysis, moments: list[Moment], top_worth: float) -> Importance:
    """At each time, the worth of the best moment that holds it."""
    count = min(_MOST_CURVE_POINTS, int(analysis.duration_seconds / _CURVE_STEP_SECONDS) + 1)
    seconds = np.linspace(0, analysis.duration_seconds, count, endpoint=False)
    worths = np.zeros(count)
    for moment in moments:
        first, stop = seconds.searchsorted(moment.whole).tolist()
        held = slice(min(first, count - 1), max(stop, first + 1))  # however short it is
        worths[held] = np.maximum(worths[held], moment.worth)
    scores = worths / top_worth
    return Importance(analysis.path, seconds.round(3).tolist(), scores.round(3).tolist())
