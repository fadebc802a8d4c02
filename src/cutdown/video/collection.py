"""Finding the videos that people mean by files, folders and patterns, and putting them in order."""

import glob
import logging
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from cutdown.errors import CutdownError
from cutdown.files import PathLike, absolute
from cutdown.threads import map_threads
from cutdown.video.opening import Video, open_video

log = logging.getLogger(__name__)

VIDEO_SUFFIXES = (
    ".3gp", ".asf", ".avi", ".dv", ".flv", ".m2t", ".m2ts", ".m4v", ".mkv", ".mod", ".mov", ".mp4",
    ".mpeg", ".mpg", ".mts", ".mxf", ".ogv", ".ts", ".vob", ".webm", ".wmv",
)  # fmt: skip
_SIDE_FILES = (".lrv", ".lrf", ".thm")
_OWN_OUTPUT = re.compile(r".*\.(summary|reel)\.\w+", re.IGNORECASE)
# GoPro puts the chapter before the recording's number: GX010042, GX020042; GOPR0042, GP010042.
_GOPRO = re.compile(r"(?:G[HXP](\d\d)|GOPR)(\d{4})", re.IGNORECASE)


def as_paths(given: PathLike | Iterable[PathLike]) -> list[Path]:
    return [Path(given)] if isinstance(given, str | os.PathLike) else [*map(Path, given)]


def find_videos(given: PathLike | Iterable[PathLike]) -> list[Path]:
    """Each file once. Cameras' side files and Cutdown's own outputs count only if named alone."""
    paths = as_paths(given)
    found = []
    for path in paths:
        if path.is_dir():
            files = [
                f
                for f in path.rglob("*")
                if not any(p.startswith(".") for p in f.relative_to(path).parts)
            ]
        elif not path.exists() and glob.has_magic(str(path)):
            files = [*map(Path, glob.glob(str(path), recursive=True))]  # noqa: PTH207
        else:
            found += [path] if len(paths) == 1 or _is_footage(path) else []
            continue
        videos = [
            f
            for f in files
            if f.suffix.lower() in VIDEO_SUFFIXES and _is_footage(f) and f.is_file()
        ]
        found += sorted(videos, key=natural_order)
    if not found:
        raise CutdownError(f"{', '.join(map(str, paths))}: no videos found")
    return list({absolute(path): path for path in found}.values())


def natural_order(path: Path) -> list[str]:
    """Numbers in names count as numbers, and a GoPro's chapters follow their recording."""
    if chapter := _GOPRO.fullmatch(path.stem):
        path = path.with_stem(f"gopro{chapter[2]}-{chapter[1] or 0}")
    return [re.sub(r"\d+", lambda n: n[0].zfill(20), part.casefold()) for part in path.parts]


def open_in_filmed_order(given: PathLike | Iterable[PathLike]) -> list[Video]:
    """By capture date, or by name if some file has none. A bad file among several is left out."""
    paths = find_videos(given)
    if len(paths) == 1:
        return [open_video(paths[0])]
    videos = [v for v in map_threads(_open_or_warn, sorted(paths, key=natural_order)) if v]
    if not videos:
        raise CutdownError(f"none of the {len(paths)} videos could be read")
    dates = [capture_date(video) for video in videos]
    return (
        [v for _, v in sorted(zip(dates, videos, strict=True), key=lambda p: p[0] or 0)]
        if all(dates)
        else videos
    )


def capture_date(video: Video) -> datetime | None:
    for tag in ("com.apple.quicktime.creationdate", "creation_time"):
        with suppress(KeyError, ValueError):
            date = datetime.fromisoformat(video.source.tags[tag])
            if date.year > 1970:  # an unset clock
                return date.astimezone(UTC) if date.tzinfo else date.replace(tzinfo=UTC)
    return None


def _is_footage(path: Path) -> bool:
    side_file = path.name.startswith("._") or path.suffix.lower() in _SIDE_FILES
    return not side_file and not _OWN_OUTPUT.fullmatch(path.name)


def _open_or_warn(path: Path) -> Video | None:
    try:
        return open_video(path)
    except CutdownError as error:
        if not path.exists():
            raise
        log.warning("Left out: %s", error)
        return None
