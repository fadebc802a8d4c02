"""The table of writers. To add a format, write one function and give it a row here.

A writer is `def write_x(rendering: Rendering, draft: Path) -> None`. Its module is imported only
when it is used, so that the command's help can be made from this table without loading NumPy.
"""

from collections.abc import Iterable
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

from cutdown.errors import CutdownError, UsageError

if TYPE_CHECKING:
    from cutdown.export.playlist import Rendering

VIDEO_SUFFIXES = (".mp4", ".mov", ".mkv")
SOUND_SUFFIXES = (".m4a", ".mp3", ".wav")
MEDIA_SUFFIXES = VIDEO_SUFFIXES + SOUND_SUFFIXES


class Writer(NamedTuple):
    suffixes: tuple[str, ...]
    description: str
    function: str
    """`module:function`, within `cutdown.export`."""
    needs_clips: bool = True
    takes_handles: bool = False


def _timeline(suffix: str, description: str, function: str) -> Writer:
    return Writer((suffix,), description, f"timelines.{function}", takes_handles=True)


def _document(suffix: str, description: str, function: str) -> Writer:
    return Writer((suffix,), description, function, needs_clips=False)


WRITERS = (
    Writer(VIDEO_SUFFIXES, "The video", "render:write_video"),
    _document(".html", "The page", "render:write_page"),
    Writer((".jpg",), "A storyboard", "render:write_document"),
    Writer((".otio", ".fcpxml", ".xml", ".edl"), "A timeline", "render:write_document"),
    _document(".srt", "SubRip subtitles", "render:write_document"),
    _document(".vtt", "WebVTT subtitles", "render:write_document"),
    _document(".csv", "A table of the clips", "render:write_document"),
)
_BY_SUFFIX = {suffix: writer for writer in WRITERS for suffix in writer.suffixes}
SUFFIXES = tuple(_BY_SUFFIX)


def check_suffix(path: Path, known: Iterable[str]) -> None:
    if path.suffix.lower() not in known:
        raise UsageError(f"{path}: the output's name must end in one of {' '.join(known)}")


def writer_for(path: Path) -> Writer:
    """The longest suffix wins, so `match.events.csv` and `events.csv` are not plain `.csv`."""
    check_suffix(path, SUFFIXES)
    name = f".{path.name.lower()}"
    return _BY_SUFFIX[max(filter(name.endswith, SUFFIXES), key=len)]


def write(rendering: "Rendering", draft: Path) -> None:
    """Write to `draft` the file that will be called `rendering.path`."""
    writer = writer_for(rendering.path)
    if writer.needs_clips and not rendering.pieces:
        raise CutdownError(f"{rendering.path}: the cut has no clips, so there is nothing to write")
    resolve_name(f"cutdown.export.{writer.function}")(rendering, draft)
