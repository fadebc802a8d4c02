"""Finds the cut that some footage has already, or else a free name for its first."""

import glob
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from cutdown.batch.naming import joined_name
from cutdown.core.cut import Cut, SourceInfo
from cutdown.core.errors import CutdownError, UsageError
from cutdown.core.files import absolute, check_input, is_folder, read_start
from cutdown.video.opening import open_video
from cutdown.video.refusals import has_photo_suffix

_HEAD_CHARACTERS = 200


def is_cut_file(path: Path) -> bool:
    """A cut may have any name, but no video begins as JSON does."""
    return path.suffix.lower() == ".json" or _head(path).lstrip().startswith("{")


def footage_among(given: list[Path]) -> list[Path]:
    """A mistyped name is refused at once. A shell's `*` names cuts and pages too."""
    for path in given:
        if not os.path.lexists(path) and not glob.has_magic(str(path)):
            check_input(path)
    footage = [path for path in given if path.suffix.lower() not in (".json", ".html")]
    if not footage:
        raise UsageError("name one cut file, or some footage")
    return footage


def name_of(given: list[Path]) -> str:
    first = absolute(given[0]).name
    return first if len(given) == 1 else f"{first} and {len(given) - 1:,} more"


def existing_cut(given: list[Path], files: list[Path]) -> Path | None:
    """Of the cuts of these files, the one that was saved last."""
    videos = [path for path in files if not has_photo_suffix(path)] or files
    usual = joined_name("summarize", videos, given, None)
    prefix = f"{Path(usual.stem).stem}."
    folders = [absolute(path) for path in given if is_folder(path)]
    candidates = [
        path
        for folder in dict.fromkeys([usual.parent, *folders, absolute(Path.cwd())])
        for path in _cut_files(folder, prefix)
    ]
    for path in sorted(candidates, key=lambda path: path.stat().st_mtime_ns, reverse=True):
        cut = Cut.load_if_valid(path)
        if cut and _is_of(cut, files, folders, has_their_name=path.name.startswith(prefix)):
            return path
    return None


def free_name(given: list[Path], files: Sequence[Path], *, is_reel: bool) -> Path:
    """Where `summarize` or `spot` would write. On a locked card, the current folder stands in."""
    usual = joined_name("spot" if is_reel else "summarize", [*files], given, None)
    folder = usual.parent if os.access(usual.parent, os.W_OK) else Path.cwd()
    stems = (usual.stem if number == 1 else f"{usual.stem}-{number}" for number in count(1))
    paths = (folder / f"{stem}.json" for stem in stems)
    return next(path for path in paths if not os.path.lexists(path))


def _cut_files(folder: Path, prefix: str) -> Iterator[Path]:
    """A photo library has a JSON file for each picture, so only their first lines are read."""
    for path in folder.glob("*.json"):
        is_backup = Path(path.stem).suffix.startswith(".backup")
        may_be_cut = path.name.startswith(prefix) or '"format_version"' in _head(path)
        if may_be_cut and path.is_file() and not is_backup:
            yield path


def _is_of(cut: Cut, files: Sequence[Path], folders: list[Path], *, has_their_name: bool) -> bool:
    """A join leaves out copies and bad files, and a folder gains and loses files.

    So a cut that is named after the footage need not hold all of it.
    """
    own, footage = set(cut.source_paths()), set(files)
    others = [path for path in own - footage if not any(map(path.is_relative_to, folders))]
    may_be_partial = has_their_name and (len(own) > 1 or bool(folders))
    holds_all = all(map(has_photo_suffix, footage - own))  # photos are taken only on request
    if others or not (holds_all or may_be_partial):
        return False
    # A camera that begins its numbers again gives new footage the old names.
    described = {info.source: info for info in cut.sources}
    return any(_is_unchanged(described.get(path, SourceInfo(path))) for path in own & footage)


def _is_unchanged(info: SourceInfo) -> bool:
    with suppress(CutdownError):
        return info.fingerprint in (None, open_video(info.source).source.fingerprint)
    return False


def _head(path: Path) -> str:
    with suppress(CutdownError):
        return read_start(path, _HEAD_CHARACTERS)
    return ""
