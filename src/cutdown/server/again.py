"""Chooses a cut again, and keeps all that the user has done to it."""

import logging
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from cutdown.action.options import SpotOptions
from cutdown.batch.finishing import FinishOptions, finished
from cutdown.batch.instructions import Instructions
from cutdown.core.cut import Cut, Event, MadeBy, SourceInfo
from cutdown.core.spanset import EPSILON_SECONDS
from cutdown.core.timespec import Length, clock
from cutdown.measure.analysis import DEFAULT_RESOURCES
from cutdown.photos.settings import PHOTOS
from cutdown.server.choices import NOT_CHOICES, Options, is_a_reel, recorded_spans
from cutdown.server.decisions import Decisions, Spans
from cutdown.server.order import source_ranks
from cutdown.server.words import chapters_with, transcript_with, with_words
from cutdown.summary.options import SummaryOptions
from cutdown.summary.spans import FileSpan, KeptTooMuch
from cutdown.video.opening import describe, open_video
from cutdown.video.refusals import has_photo_suffix
from cutdown.video.source import PHOTO

log = logging.getLogger(__name__)


def chosen_again(earlier: Cut, files: tuple[Path, ...], options: Options, record: MadeBy) -> Cut:
    """A new choice from `files`. It counts as an edit, so a command will keep a copy of it."""
    record = replace(record, options=record.options | _carried_options(earlier, record))
    decisions = Decisions.of(
        earlier, recorded_spans(earlier, "keep"), recorded_spans(earlier, "skip")
    )
    if isinstance(options, SummaryOptions):
        chosen = _summary(earlier, files, options, decisions)
    else:
        earlier = _with_events(earlier, files, options)
        chosen = _reel(earlier, options, decisions)
    cut = replace(_merged(chosen, earlier, decisions), made_by=record)
    music = _music_of(cut)
    is_as_chosen = not decisions.own_clips and _files_played(cut) == _files_played(chosen)
    if music and isinstance(options, SummaryOptions) and is_as_chosen:
        # It was chosen to the music, and none of its cuts has moved since.
        finishing = replace(cut.finishing, music=chosen.finishing.music)
        cut, music = replace(cut, finishing=finishing, voices=chosen.voices), None
    if music or cut.finishing.crop:
        return finished(cut, FinishOptions(music=music), aspect=None)
    return cut


def _files_played(cut: Cut) -> list[Path]:
    return [clip.source for clip in cut.clips]


def _carried_options(earlier: Cut, record: MadeBy) -> dict[str, object]:
    """A reel's model stays on record, though it is not read again."""
    if not earlier.made_by:
        return {}
    is_still_a_reel = earlier.made_by.command == record.command == "spot"
    names = (*NOT_CHOICES, "model") if is_still_a_reel else NOT_CHOICES
    return {name: value for name, value in earlier.made_by.options.items() if name in names}


def _summary(
    earlier: Cut, files: tuple[Path, ...], options: SummaryOptions, decisions: Decisions
) -> Cut:
    """The editor is told of the user's clips, so that it repeats none and counts their length."""

    def chosen(**changes: Any) -> Cut:
        return Instructions(replace(options, **changes), DEFAULT_RESOURCES).make_cut(files)

    # To skip any of a photo is to skip it all, but one that was only shortened stays.
    skippable = [path for path in files if not (has_photo_suffix(path) and decisions.kept[path])]
    keep, skip = _typed(decisions.kept, files), _typed(decisions.skipped, skippable)
    options = replace(options, skip=skip, music=_music_of(earlier))
    length = options.length
    # The editor cannot be told of replays, or of clips of other files, so they come off the length.
    untold_seconds = decisions.untold_seconds(files)
    if length and length != Length() and untold_seconds > EPSILON_SECONDS:
        seconds = _seconds_of(length, earlier, files) - untold_seconds
        if seconds <= 0:
            return _all_left_out(chosen(), decisions)
        length = Length(seconds=seconds)
    try:
        return chosen(keep=keep, length=length)
    except KeptTooMuch:
        # Nobody asked for the default length, so the user's clips may go beyond it.
        return chosen() if length == Length() else _all_left_out(chosen(), decisions)


def _with_events(earlier: Cut, files: tuple[Path, ...], options: SpotOptions) -> Cut:
    """A file's strokes are spotted once. After that they are the user's to correct."""
    has_events = is_a_reel(earlier) or earlier.events or earlier.dropped_events
    known = set(earlier.source_paths()) if has_events else set()
    has_own_model = is_a_reel(earlier) and earlier.made_by and "model" in earlier.made_by.options
    if known.issuperset(files) or has_own_model:
        return earlier
    spotted = Instructions(replace(options, length=None), DEFAULT_RESOURCES).make_cut(files)

    def of_new_files(events: list[Event]) -> list[Event]:
        return [event for event in events if event.source not in known]

    return replace(
        earlier,
        sources=_sources(spotted, earlier, earlier.source_paths()),
        importance=spotted.importance,
        seams=spotted.seams,
        events=earlier.events + of_new_files(spotted.events),
        other_events=earlier.other_events + of_new_files(spotted.other_events),
        doubtful_events=earlier.doubtful_events + of_new_files(spotted.doubtful_events),
    )


def _reel(earlier: Cut, options: SpotOptions, decisions: Decisions) -> Cut:
    from cutdown.action.spot import reel_again  # slow to load, and a summary has no need of it

    undecided = [event for event in earlier.events if not decisions.settles(event)]
    videos = [info for info in _described(earlier, earlier.source_paths()) if info.footage != PHOTO]
    offered = replace(earlier, events=undecided, sources=videos)
    if not options.length:
        return reel_again(offered, options)
    paths = [info.source for info in videos]
    seconds = _seconds_of(options.length, earlier, paths) - decisions.own_seconds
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


def _sources(chosen: Cut, earlier: Cut, needed: Iterable[Path]) -> list[SourceInfo]:
    """Those that were chosen from, and any other that is `needed`, in the order of the film."""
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
    for path in needed:
        if path in before:
            sources.setdefault(path, before[path])
    return [sources[path] for path in source_ranks(chosen, earlier) if path in sources]


def _typed(spans: Spans, files: Iterable[Path]) -> tuple[FileSpan, ...]:
    return tuple(FileSpan(str(path), *span) for path in files for span in spans.get(path, ()))


def _seconds_of(length: Length, cut: Cut, files: Iterable[Path]) -> float:
    """A share is of those of the cut's sources that are among the files."""
    if length.seconds:
        return length.seconds
    seconds = {
        info.source: PHOTOS.shown_seconds if info.footage == PHOTO else info.duration_seconds or 0
        for info in _described(cut, set(files).intersection(cut.source_paths()))
    }
    seconds |= {seam.source: seam.seconds for seam in cut.seams if seam.source in seconds}
    return length.of(sum(seconds.values()))


def _described(cut: Cut, paths: Iterable[Path]) -> list[SourceInfo]:
    """A cut that a person wrote may not describe its sources."""
    known = {info.source: info for info in cut.sources if info.duration_seconds}
    return [known.get(path) or describe(open_video(path)) for path in paths]


def _music_of(cut: Cut) -> Path | None:
    return cut.finishing.music.source if cut.finishing.music else None
