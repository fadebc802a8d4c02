"""What music must leave alone when it moves a summary's cuts onto its beats."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from cutdown.core.cut import Cut
from cutdown.core.spanset import SpanSet
from cutdown.core.timespec import Span
from cutdown.editor.moment import Moment
from cutdown.finish.music.room import Leeway
from cutdown.measure.analysis import Analysis
from cutdown.summary.choice import Assignment, Choice
from cutdown.summary.finders import handheld
from cutdown.summary.finders.request import Request
from cutdown.summary.options import SummaryOptions
from cutdown.summary.settings import SETTINGS
from cutdown.video.opening import open_video
from cutdown.video.source import PHOTO

_EVERYTHING = (0.0, math.inf)
_ALWAYS_ONE_TAKE = ("fixed", "talk", PHOTO)
_TIGHT_OPTIONS = {"max_pause", "drop_fillers"}


def leeway_of_choice(cut: Cut, assigned: Assignment, choice: Choice) -> Leeway:
    """For a cut that has just been chosen, whose moments are at hand."""
    analyses, options = assigned.analyses, assigned.request.options
    used = {clip.source for clip in choice.selection.clips}
    cores = {path: list(assigned.kept[path]) for path in used}
    for moment in choice.moments:
        if moment.source in used and _has_core(moment):
            cores[moment.source].append(moment.core)
    forbidden = {
        path: [_EVERYTHING] if options.is_tight else assigned.skipped[path] for path in used
    }
    return _with_words(
        cut,
        Leeway(
            cores=_by_file(cores, analyses),
            forbidden=_by_file(forbidden, analyses),
            single_takes={
                part.video.source.path
                for path in used
                if _is_one_take(analyses[path], assigned.finders[path].footage)
                for part in analyses[path].video.parts
            },
            most_seconds=choice.budget_seconds,
        ),
    )


def leeway_of_cut(cut: Cut) -> Leeway:
    """For a stored cut, which names no moments. Where they cannot be found, clips only grow."""
    asked = set(cut.made_by.options if cut.made_by else ())
    used = {clip.source for clip in cut.clips}
    kinds = {info.source: info.footage for info in cut.sources if info.source in used}
    footage_seconds = sum(
        info.duration_seconds or 0 for info in cut.sources if info.footage != PHOTO
    )
    cores: dict[Path, SpanSet] = {}
    single_takes = {event.source for event in cut.events}
    for path, kind in kinds.items():
        analysis = Analysis(open_video(path), footage_seconds=footage_seconds or None)
        if _is_one_take(analysis, kind):
            single_takes.add(path)
        if kind in ("edited", PHOTO):
            cores[path] = SpanSet()
        elif kind == "handheld":
            actions = handheld.find([analysis], Request(SummaryOptions(length=None)))
            cores[path] = SpanSet(action.core for action in actions)
    for event in cut.events:
        cores.setdefault(event.source, SpanSet()).add((event.start_seconds, event.end_seconds))
    may_grow = not asked & {"skip", *_TIGHT_OPTIONS}
    forbidden = {} if may_grow else {path: SpanSet([_EVERYTHING]) for path in used}
    return _with_words(cut, Leeway({} if "keep" in asked else cores, forbidden, single_takes))


def _has_core(moment: Moment) -> bool:
    """A window of fair footage has no point to hold, and its core is a token."""
    start, end = moment.core
    return not (moment.policy.replaceable and end - start < SETTINGS.editor.flash_seconds)


def _is_one_take(analysis: Analysis, kind: str | None) -> bool:
    if kind == "handheld":
        return not len(analysis.evidence.shots.changes)
    return kind in _ALWAYS_ONE_TAKE


def _by_file(
    spans: Mapping[Path, Iterable[Span]], analyses: Mapping[Path, Analysis]
) -> dict[Path, SpanSet]:
    """From each recording's clock to those of its files."""
    by_file: dict[Path, SpanSet] = {}
    for path, own in spans.items():
        video = analyses[path].video
        by_file |= {part.video.source.path: SpanSet() for part in video.parts}
        for span in own:
            for file, in_file in video.in_files(span):
                by_file[file].add(in_file)
    return by_file


def _with_words(cut: Cut, leeway: Leeway) -> Leeway:
    """No sentence is lost and none is gained, so each clip's text stays true."""
    forbidden = dict(leeway.forbidden)
    for sentence in cut.transcript:
        span = sentence.start_seconds, sentence.end_seconds
        forbidden.setdefault(sentence.source, SpanSet()).add(span)
        if sentence.source in leeway.cores:  # in any other source, clips only grow
            leeway.cores[sentence.source].add(span)
    return replace(leeway, forbidden=forbidden)
