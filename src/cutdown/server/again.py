"""Chooses a cut again, and keeps all that the user has done to it."""

import logging
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

from cutdown.action.options import SpotOptions
from cutdown.batch.finishing import FinishOptions, finished
from cutdown.batch.instructions import Instructions
from cutdown.core.cut import Cut, MadeBy, SourceInfo
from cutdown.core.spanset import EPSILON_SECONDS
from cutdown.core.timespec import Length, clock
from cutdown.measure.analysis import DEFAULT_RESOURCES
from cutdown.server.choices import NOT_CHOICES, Options, is_a_reel, recorded_spans
from cutdown.server.decisions import Decisions, Spans
from cutdown.server.words import chapters_with, transcript_with, with_words
from cutdown.summary.options import SummaryOptions
from cutdown.summary.spans import FileSpan
from cutdown.video.opening import describe, open_video
from cutdown.video.source import PHOTO

log = logging.getLogger(__name__)


def chosen_again(earlier: Cut, files: tuple[Path, ...], options: Options, record: MadeBy) -> Cut:
    """A new choice from `files`. It counts as an edit, so a command will keep a copy of it."""
    if earlier.made_by:
        carried = {
            name: own for name, own in earlier.made_by.options.items() if name in NOT_CHOICES
        }
        record = replace(record, options=record.options | carried)
    decisions = Decisions.of(earlier, *recorded_spans(earlier))
    if isinstance(options, SummaryOptions):
        chosen = _summary(earlier, files, options, decisions)
    else:
        earlier = _with_events(earlier, files, options)
        chosen = _reel(earlier, options, decisions)
    cut = replace(_merged(chosen, earlier, decisions), made_by=record)
    music = _music_of(cut)
    if music and isinstance(options, SummaryOptions) and not decisions.own_clips:
        # It was chosen to the music, and none of its cuts has moved since.
        finishing = replace(cut.finishing, music=chosen.finishing.music)
        cut, music = replace(cut, finishing=finishing, voices=chosen.voices), None
    if music or cut.finishing.crop:
        return finished(cut, FinishOptions(music=music), aspect=None)
    return cut


def _summary(
    earlier: Cut, files: tuple[Path, ...], options: SummaryOptions, decisions: Decisions
) -> Cut:
    """The editor is told of the user's clips, so that it repeats none and counts their length."""
    keep, skip = (tuple(_typed(spans, files)) for spans in (decisions.kept, decisions.skipped))
    options = replace(options, keep=keep, skip=skip, music=_music_of(earlier))
    has_room = True
    if options.length:
        budget_seconds = options.length.of(_footage_seconds(earlier, files))
        # Replays, and clips of files that are not chosen from, take their time unknown to it.
        untold_seconds = decisions.untold_seconds(files)
        has_room = sum(end - start for _, start, end in keep) + untold_seconds < budget_seconds
        if not has_room:
            options = replace(options, keep=())
        elif untold_seconds > EPSILON_SECONDS:
            options = replace(options, length=Length(seconds=budget_seconds - untold_seconds))
    chosen = Instructions(options, DEFAULT_RESOURCES).make_cut(files)
    return chosen if has_room or options.length == Length() else _all_left_out(chosen, decisions)


def _with_events(earlier: Cut, files: tuple[Path, ...], options: SpotOptions) -> Cut:
    """Strokes are spotted once. After that they are the user's to correct."""
    if is_a_reel(earlier) or earlier.events or earlier.dropped_events:
        return earlier
    spotted = Instructions(replace(options, length=None), DEFAULT_RESOURCES).make_cut(files)
    return replace(
        earlier,
        sources=_sources(spotted, earlier, earlier.source_paths()),
        importance=spotted.importance,
        seams=spotted.seams,
        events=spotted.events,
        other_events=spotted.other_events,
        doubtful_events=spotted.doubtful_events,
    )


def _reel(earlier: Cut, options: SpotOptions, decisions: Decisions) -> Cut:
    from cutdown.action.spot import reel_again  # slow to load, and a summary has no need of it

    undecided = [event for event in earlier.events if not decisions.settles(event)]
    videos = [info for info in earlier.sources if info.footage != PHOTO]
    offered = replace(earlier, events=undecided, sources=videos)
    if not options.length:
        return reel_again(offered, options)
    whole_seconds = _footage_seconds(earlier, earlier.source_paths())
    seconds = (options.length.seconds or options.length.of(whole_seconds)) - decisions.own_seconds
    if seconds <= 0:
        return _all_left_out(reel_again(offered, replace(options, length=None)), decisions)
    return reel_again(offered, replace(options, length=Length(seconds=seconds)))


def _all_left_out(chosen: Cut, decisions: Decisions) -> Cut:
    message = "Your own clips last %s, which leaves no room for others in this `length`."
    log.warning(message, clock(decisions.own_seconds))
    return replace(chosen, clips=[], candidates=[*chosen.clips, *chosen.candidates])


def _merged(chosen: Cut, earlier: Cut, decisions: Decisions) -> Cut:
    """Whatever is not named here is the user's, or is no part of a choice, and so stays."""
    transcript = transcript_with(chosen, earlier)
    clips = decisions.clips_with(chosen, earlier)
    cut = replace(
        earlier,
        clips=with_words(clips, transcript),
        candidates=with_words(decisions.candidates_with(chosen, earlier, clips), transcript),
        sources=[],
        importance=chosen.importance,
        seams=chosen.seams,
        slides=chosen.slides or earlier.slides,
        transcript=transcript,
        chapters=chapters_with(chosen, earlier),
    )
    return replace(cut, sources=_sources(chosen, earlier, cut.source_paths()))


def _sources(chosen: Cut, earlier: Cut, needed: Collection[Path]) -> list[SourceInfo]:
    """Those that were chosen from, and then any other that is `needed`."""
    before = {info.source: info for info in earlier.sources}
    sources = {}
    for info in chosen.sources:
        known = before.get(info.source, info)
        if known.fingerprint not in (None, info.fingerprint):
            log.warning("%s: has changed, so check the clips that you kept of it.", info.source)
        sources[info.source] = replace(
            info,
            footage=info.footage or known.footage,
            language=info.language or known.language,
            unknown=known.unknown,
        )
    others = before.keys() & needed - sources.keys()
    return [*sources.values(), *(info for path, info in before.items() if path in others)]


def _typed(spans: Spans, files: Collection[Path]) -> Iterator[FileSpan]:
    for path in files:
        for start, end in spans.get(path, ()):
            yield FileSpan(str(path), start, end)


def _footage_seconds(cut: Cut, files: Collection[Path]) -> float:
    """Of those of the cut's videos that are among the files. What they repeat counts once."""
    described = {info.source: info for info in cut.sources if info.duration_seconds}
    seams = {seam.source: seam.seconds for seam in cut.seams}
    paths = set(files).intersection(cut.source_paths())
    sources = (described.get(path) or describe(open_video(path)) for path in paths)
    videos = (info for info in sources if info.footage != PHOTO)
    return sum(seams.get(info.source, info.duration_seconds or 0) for info in videos)


def _music_of(cut: Cut) -> Path | None:
    return cut.finishing.music.source if cut.finishing.music else None
