"""The spans that a user asks to keep or to skip, and the videos that they fall in."""

from collections.abc import Iterable, Mapping
from numbers import Real
from pathlib import Path
from typing import NamedTuple

from cutdown.errors import UsageError
from cutdown.files import absolute
from cutdown.timespec import Span, merge, parse_spans

TypedSpans = str | Span | Iterable[str | Span]


class FileSpan(NamedTuple):
    file: str | None
    """None for the one clock that runs through all the footage."""
    start: float
    end: float


def parse_file_spans(typed: TypedSpans, option: str) -> tuple[FileSpan, ...]:
    """Read `1:20-1:35`, `beach.mp4@1:20-1:35` or a pair of seconds, or several of them."""
    several = isinstance(typed, Iterable) and not isinstance(typed, str)
    entries: list[object] = list(typed) if several else [typed]
    if entries and all(isinstance(entry, Real) for entry in entries):
        entries = [tuple(entries)]
    spans = []
    for entry in entries:
        file = ""
        if isinstance(entry, str):
            file, _, entry = entry.rpartition("@")
        ((start, end),) = parse_spans([entry], option)  # type: ignore[list-item]
        spans.append(FileSpan(file.strip() or None, start, end))
    return tuple(spans)


def spans_by_video(
    spans: Iterable[FileSpan], durations: Mapping[Path, float], option: str
) -> dict[Path, list[Span]]:
    """Each video's spans on its own clock. `durations` lists the videos in the order joined."""
    found: dict[Path, list[Span]] = {path: [] for path in durations}
    for span in spans:
        paths = list(durations) if span.file is None else [_named(span.file, durations, option)]
        offset = 0.0
        for path in paths:
            start, end = max(0.0, span.start - offset), min(durations[path], span.end - offset)
            if end > start:
                found[path].append((start, end))
            offset += durations[path]
    return {path: merge(own) for path, own in found.items()}


def _named(name: str, paths: Iterable[Path], option: str) -> Path:
    """The video with this path, or else the only one whose path ends with it."""
    paths = list(paths)
    if absolute(name) in paths:
        return absolute(name)
    ending = "/" + Path(name).as_posix().casefold()
    matches = [
        path
        for path in paths
        if path.as_posix().casefold().endswith(ending) or path.stem.casefold() == name.casefold()
    ]
    if not matches:
        raise UsageError(f"{option} names {name}, which is not among the videos")
    if len(matches) > 1:
        raise UsageError(f"{option} names {name}, as {len(matches)} videos are; add its folder")
    return matches[0]
