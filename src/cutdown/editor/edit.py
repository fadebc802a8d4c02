"""Decides between edits: with packets copied or not, and how much junk to put up with."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from cutdown.core.cut import Clip
from cutdown.core.spanset import EPSILON_SECONDS, SpanSet, seconds_in
from cutdown.editor.choose import choose
from cutdown.editor.edges import ClipEdges, clip_edges
from cutdown.editor.loop import Attempt, Editor
from cutdown.editor.moment import Moment
from cutdown.editor.prepare import allowed_parts, joined, on_frames, shortened
from cutdown.editor.rules import Rules
from cutdown.editor.shown import Shown
from cutdown.editor.similarity import Similarities, Similarity
from cutdown.editor.tidy import tidied
from cutdown.measure.analysis import Analysis
from cutdown.measure.evidence import Evidence
from cutdown.video.edges import can_copy, edges_of

_FEWEST_RUNNERS_UP, _MOST_RUNNERS_UP = 3, 16


class Selection(NamedTuple):
    clips: Sequence[Clip] = ()
    moments: Sequence[Moment] = ()
    """Those that the clips were made from, as they were placed."""
    runners_up: Sequence[Clip] = ()
    """What would have been chosen next."""
    cut_short: Moment | None = None
    """The best moment, if the length holds no whole core and so only a part of this one."""
    evidence: Mapping[Path, Evidence] = MappingProxyType({})
    """What looking at the clips has shown."""


def edit(editor: Editor) -> Selection:
    editor = _prepared(editor)
    if not editor.moments:
        return Selection()
    has_length = editor.budget_seconds < math.inf
    for rules in _standards(editor) if has_length else [editor.rules]:
        attempt = _copied_or_free(replace(editor, rules=rules))
        if attempt.clips or not has_length:
            runners_up = _runners_up(editor, attempt)
            return Selection(attempt.clips, attempt.moments, runners_up, evidence=attempt.evidence)
    best = max(editor.moments, key=lambda moment: moment.worth)
    frames = edges_of(editor.analyses[best.source].video, copy=False)
    if best.policy.ends == "sought":  # its own mean little, and may be the video's last frames
        low, high = editor.forbidden[best.source].room_around(best.core)
        first, last = float(frames.starts[0]), float(frames.ends[-1])
        best = replace(best, whole=(max(low, first), min(high, last)))
    return Selection([as_clip(shortened(best, frames, editor.budget_seconds))], cut_short=best)


def _prepared(editor: Editor) -> Editor:
    frames = {path: edges_of(each.video, copy=False) for path, each in editor.analyses.items()}
    rough = {moment.source for moment in editor.moments if moment.policy.ends == "tidied"}
    known = {path: _known_edges(editor.analyses[path], editor.rules) for path in rough}
    # What is left of a moment must begin and end on frames, as it has no room to grow there.
    forbidden = {path: frames[path].around(editor.forbidden[path]) for path in frames}
    moments = [moment for moment in editor.moments if moment.required]
    for moment in editor.moments:
        if not moment.required:
            framed = on_frames(moment, frames[moment.source])
            if moment.policy.ends == "tidied":
                framed = tidied(framed, *known[moment.source], editor.rules)
            moments += allowed_parts(framed, forbidden[moment.source], editor.rules)
    if editor.budget_seconds < math.inf:
        return replace(editor, moments=moments)
    unrepeated = choose(moments, editor.similarity, math.inf, editor.rules)
    return replace(editor, moments=joined(unrepeated), similarity=Similarities())


def _known_edges(analysis: Analysis, rules: Rules) -> tuple[ClipEdges, ClipEdges | None]:
    """The free ones; and those for copying, if the video is large enough for that to matter."""

    def edges(*, copy: bool) -> ClipEdges:
        frames, seconds = edges_of(analysis.video, copy=copy), analysis.duration_seconds
        with_junk = replace(rules, avoided_junk=())
        return clip_edges(
            frames, seconds, SpanSet(), analysis.phrases, analysis.evidence, with_junk
        )

    is_worth_copying = can_copy(analysis.video) and analysis.pixels > rules.thorough_pixels
    return edges(copy=False), edges(copy=True) if is_worth_copying else None


def _standards(editor: Editor) -> Iterator[Rules]:
    """The rules, and then ever lower ones for as long as the cut stays empty."""
    rules = editor.rules
    least_seconds = min(rules.least_clip_seconds, rules.full_share * editor.budget_seconds)
    rules = replace(
        rules, least_clip_seconds=least_seconds, longest_core_seconds=editor.budget_seconds
    )
    yield rules
    if any(moment.policy.ends == "sought" for moment in editor.moments):
        yield replace(rules, least_clip_seconds=min(least_seconds, rules.sliver_seconds))
        yield replace(rules, avoided_junk=("black", "poor"))
        yield replace(rules, avoided_junk=("black",))
        yield replace(rules, avoided_junk=())


def _copied_or_free(editor: Editor) -> Attempt:
    """The edit whose packets can be copied, unless that spoils it."""
    videos = [analysis.video for analysis in editor.analyses.values()]
    formats = {video.source.packet_format for video in videos}
    if editor.rules.copying == "never" or len(formats) > 1 or not all(map(can_copy, videos)):
        return editor.settle(editor.attempt(editor.first_evidence()))
    copier = replace(editor, copy=True)
    copied = copier.settle(copier.attempt(editor.first_evidence()))
    free = editor.attempt(copied.evidence)
    return editor.settle(free) if _copying_spoils(copied, free, editor) else copied


def _copying_spoils(copied: Attempt, free: Attempt, editor: Editor) -> bool:
    rules = editor.rules
    if rules.copying == "if all can be":
        return not copied.clips or len(copied.offers) < len(free.offers)
    shown, has_length = Shown(copied.clips), editor.budget_seconds < math.inf
    needed = [m for m in free.moments if not (has_length and m.policy.replaceable)]
    if any(shown.cost(moment.source, moment.core) for moment in needed):
        return True
    if len(needed) == len(free.moments):
        return False
    # Where even the free edit runs out of new scenes, a little less of them is no loss.
    full_seconds = rules.full_share * editor.budget_seconds
    is_fillable = free.seconds >= full_seconds
    least_seconds = full_seconds if is_fillable else rules.least_copied_quality * free.seconds
    if copied.seconds < least_seconds:
        return True
    if any(analysis.video.source.records for analysis in editor.analyses.values()):
        return False  # Dolby Vision, 360° and the like survive only a copy
    # Each further moment adds less, so the copy would seem the worse for holding more of them.
    as_many = replace(copied, chosen=copied.chosen[: len(free.chosen)])
    least_value = _least_copied_quality(editor) * _mean_value(free, editor.similarity)
    return _mean_value(as_many, editor.similarity) < least_value


def _least_copied_quality(editor: Editor) -> float:
    rules = editor.rules
    pixels = max(analysis.video.pixels_per_frame for analysis in editor.analyses.values())
    if editor.is_small and pixels <= rules.small_picture_pixels:
        return rules.least_copied_quality_if_small
    return rules.least_copied_quality


def _mean_value(attempt: Attempt, similarity: Similarity) -> float:
    """Of a second of the moments, as far as the clips show them."""
    shown, total, total_seconds = Shown(attempt.clips), 0.0, EPSILON_SECONDS
    for moment in attempt.moments:
        seconds = seconds_in(moment.whole) - shown.cost(moment.source, moment.whole)
        total += seconds * similarity.value(moment) * moment.polish
        total_seconds += seconds
        similarity = similarity.after(moment)
    return total / total_seconds


def _runners_up(editor: Editor, attempt: Attempt) -> list[Clip]:
    """People can check these for slivers themselves, so none is looked at."""
    if editor.budget_seconds == math.inf:
        return []
    count = min(_MOST_RUNNERS_UP, max(_FEWEST_RUNNERS_UP, len(attempt.clips)))
    shown = Shown(attempt.clips)
    others = [m for m in attempt.offers.values() if not shown.spans[m.source].inside(m.core)]
    similarity = editor.similarity
    for moment in attempt.moments:
        similarity = similarity.after(moment)
    longest = max((moment.whole[1] - moment.whole[0] for moment in attempt.moments), default=0)
    extra = choose(others, similarity, count * longest, editor.rules)[:count]
    order = {path: number for number, path in enumerate(editor.analyses)}
    return [as_clip(m) for m in sorted(extra, key=lambda m: (order[m.source], m.whole))]


def as_clip(moment: Moment) -> Clip:
    return Clip(moment.source, *moment.whole, score=moment.worth, label=moment.label)
