"""The spans that a user asks to keep or to skip, and the videos that they fall in."""

import math
from collections.abc import Collection, Iterable, Mapping
from numbers import Real
from pathlib import Path
from typing import NamedTuple

from cutdown.core.errors import UsageError
from cutdown.core.files import absolute
from cutdown.core.spanset import EPSILON_SECONDS, SpanSet
from cutdown.core.timespec import Span, clock, parse_spans
from cutdown.video.names import short_names
from cutdown.video.recordings import Place
from cutdown.video.refusals import has_photo_suffix

TypedSpans = str | Span | Iterable[str | Span]


class KeptTooMuch(UsageError):
    """The spans to keep are longer than the whole cut may be."""


class FileSpan(NamedTuple):
    file: str | None
    """None for the one clock that runs through all the footage."""
    start: float
    end: float

    @property
    def is_whole_file(self) -> bool:
        return self.end == math.inf


def parse_file_spans(typed: TypedSpans, option: str) -> tuple[FileSpan, ...]:
    """Read `1:20-1:35`, `beach.mp4@1:20-1:35` or a pair of seconds, or several of them.

    A photo needs only its name.
    """
    several = isinstance(typed, Iterable) and not isinstance(typed, str)
    entries: list[object] = list(typed) if several else [typed]
    if entries and all(isinstance(entry, Real) for entry in entries):
        entries = [tuple(entries)]
    spans = []
    for entry in entries:
        file = ""
        if isinstance(entry, str) and has_photo_suffix(Path(entry.strip())):
            spans.append(FileSpan(entry.strip(), 0.0, math.inf))
            continue
        if isinstance(entry, str):
            file, _, entry = entry.rpartition("@")
        ((start, end),) = parse_spans([entry], option)  # type: ignore[list-item]
        spans.append(FileSpan(file.strip() or None, start, end))
    return tuple(spans)


def kept_and_skipped(
    keep: Iterable[FileSpan],
    skip: Iterable[FileSpan],
    durations: Mapping[Path, float],
    places: Mapping[Path, Place],
    budget_seconds: float,
) -> tuple[dict[Path, SpanSet], dict[Path, SpanSet]]:
    """Each recording's spans on its own clock. `durations` lists them in the order joined."""
    kept = {path: SpanSet() for path in durations}
    skipped = {path: SpanSet() for path in durations}
    for typed in skip:
        for path, span in parts_of(typed, durations, places, "`skip`"):
            skipped[path].add(span)
    for typed in keep:
        in_file = f"{typed.file}@" if typed.file else ""
        named = f"`keep` {in_file}{clock(typed.start)}-{clock(typed.end)}"
        parts = parts_of(typed, durations, places, "`keep`")
        if not parts:
            raise UsageError(f"{named} starts after the video ends")
        for path, span in parts:
            if skipped[path].inside(span):
                raise UsageError(f"{named} overlaps a `skip`")
            kept[path].add(span)
    kept_seconds = sum(spans.total_seconds for spans in kept.values())
    if kept_seconds > budget_seconds + EPSILON_SECONDS:
        raise KeptTooMuch(
            f"`keep` asks for {kept_seconds:g} s, more than the budget of {budget_seconds:.1f} s; "
            "raise `length`"
        )
    if not any(skipped[path].outside((0, seconds - 1e-3)) for path, seconds in durations.items()):
        raise UsageError("`skip` leaves nothing to summarize")
    return kept, skipped


def parts_of(
    typed: FileSpan, durations: Mapping[Path, float], places: Mapping[Path, Place], option: str
) -> list[tuple[Path, Span]]:
    """The part of a span that falls in each recording."""
    if typed.file is None:
        stretches = [
            Place(path, 0.0, seconds)
            for path, seconds in durations.items()
            if not has_photo_suffix(path)
        ]
    else:
        stretches = [_named(typed.file, places, option)]
    parts, elapsed = [], 0.0
    for path, offset, seconds in stretches:
        start = max(0.0, offset + max(0.0, typed.start - elapsed))
        end = min(durations[path], offset + min(seconds, typed.end - elapsed))
        if end > start:
            parts.append((path, (start, end)))
        elapsed += seconds
    return parts


def file_named(span: FileSpan, paths: Collection[Path], option: str) -> Path | None:
    """None for a span on the clock of all the footage."""
    if span.file is None:
        return None
    if absolute(span.file) in paths:
        return absolute(span.file)
    return _named(span.file, {path: Place(path, 0, 0) for path in paths}, option).recording


def _named(name: str, places: Mapping[Path, Place], option: str) -> Place:
    """That of the file with this path, or else of the only one whose path ends with it."""
    if absolute(name) in places:
        return places[absolute(name)]
    ending = "/" + Path(name).as_posix().casefold()
    matches = {
        place: path
        for path, place in places.items()
        if path.as_posix().casefold().endswith(ending) or path.stem.casefold() == name.casefold()
    }
    if not matches:
        kind = "photos that were read" if has_photo_suffix(Path(name)) else "videos"
        raise UsageError(f"{option} names {name}, which is not among the {kind}")
    if len(matches) > 1:
        first, second, *_ = short_names(matches.values()).values()
        raise UsageError(
            f"{option} names {name}, which could be any of {len(matches)} videos; "
            f"say which, as in {first} or {second}"
        )
    return next(iter(matches))
