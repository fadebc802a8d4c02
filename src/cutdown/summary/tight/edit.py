"""From a choice of clips to a cut in which the talk is tight."""

import logging
import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from cutdown.core.cut import Cut, Sentence
from cutdown.core.report import counted, listed
from cutdown.core.spanset import SpanSet
from cutdown.core.timespec import Span, clock, total_seconds
from cutdown.measure.analysis import Analysis
from cutdown.speech.sentence_words import words_in
from cutdown.summary.choice import Assignment, Choice, make_choice
from cutdown.summary.result import span_of
from cutdown.summary.segments import sentence_in_files
from cutdown.summary.tight.tightening import Tightening

log = logging.getLogger(__name__)

Tightenings = Mapping[Path, Tightening]


def tight_choice(assigned: Assignment, budget_seconds: float, tightenings: Tightenings) -> Choice:
    """What tightening saves of a talk's length goes to more of its passages."""
    loose = make_choice(assigned, budget_seconds)
    best = tried = _tightened(loose, tightenings)
    settings = assigned.request.settings.tight
    is_all_talk = all(finder.name == "talk" for finder in assigned.finders.values())
    if tightenings and is_all_talk and loose.budget_seconds < math.inf:
        aim_seconds = budget_seconds * (1 + settings.least_filled_share) / 2
        for _ in range(settings.filling_rounds if loose.selection.moments else 0):
            is_filled = _seconds(best) >= settings.least_filled_share * budget_seconds
            if is_filled or not _seconds(tried):
                break
            wider = make_choice(assigned, tried.budget_seconds * aim_seconds / _seconds(tried))
            tried = _tightened(wider, tightenings)
            if _seconds(best) < _seconds(tried) <= budget_seconds:
                best, loose = tried._replace(budget_seconds=budget_seconds), wider
    _report(loose, tightenings)
    return best


def with_tight_words(cut: Cut, analyses: Mapping[Path, Analysis], tightenings: Tightenings) -> Cut:
    """With the transcript retimed, and each clip's text to match."""
    by_file: dict[Path, list[Sentence]] = {}
    for sentence in cut.transcript:
        by_file.setdefault(sentence.source, []).append(sentence)
    trusted: dict[Path, list[Sentence]] = {}
    for path, tightening in tightenings.items():
        video = analyses[path].video
        sentences = sorted(tightening.sentences, key=lambda sentence: sentence.start_seconds)
        in_files = [part for own in sentences if own.text for part in sentence_in_files(own, video)]
        for file in by_file.keys() & {part.video.source.path for part in video.parts}:
            by_file[file] = [sentence for sentence in in_files if sentence.source == file]
            trusted[file] = [sentence for sentence in by_file[file] if not sentence.doubtful]
    clips = [
        replace(clip, text=words_in(trusted[clip.source], span_of(clip)))
        if clip.source in trusted
        else clip
        for clip in cut.clips
    ]
    return replace(cut, clips=clips, transcript=[own for said in by_file.values() for own in said])


def _tightened(choice: Choice, tightenings: Tightenings) -> Choice:
    clips = [
        part
        for clip in choice.selection.clips
        for part in (
            tightenings[clip.source].parts_of(clip) if clip.source in tightenings else [clip]
        )
    ]
    return choice._replace(selection=choice.selection._replace(clips=clips))


def _seconds(choice: Choice) -> float:
    return sum(clip.duration_seconds for clip in choice.selection.clips)


def _report(loose: Choice, tightenings: Tightenings) -> None:
    for path, tightening in tightenings.items():
        chosen = [span_of(clip) for clip in loose.selection.clips if clip.source == path]
        gone = SpanSet(part for span in chosen for part in tightening.removed.inside(span))
        slips = {"filler": tightening.slips.fillers, "false start": tightening.slips.false_starts}
        counts = {name: _count_within(spans, gone) for name, spans in slips.items()}
        slipped = SpanSet(span for spans in slips.values() for span in spans)
        counts = {"pause": len(gone) - _count_within(gone, slipped)} | counts
        if names := [counted(count, name) for name, count in counts.items() if count]:
            log.info("%s: %s went from %s.", path.name, clock(total_seconds(gone)), listed(names))


def _count_within(spans: Iterable[Span], others: SpanSet) -> int:
    return sum(bool(others.inside(span)) for span in spans)
