"""Lists of labelled clips: class folders, or a CSV as people type it and spreadsheets save it."""

import csv
import io
import unicodedata
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from cutdown.errors import CutdownError
from cutdown.files import read_text
from cutdown.video.collection import VIDEO_SUFFIXES, find_videos

_HEADINGS = {
    "path": ("path", "file", "filename", "file name", "clip", "video", "source"),
    "label": ("label", "class", "action", "stroke"),
    "group": ("group", "scene", "player"),
}
Row = tuple[int, list[str]]


class LabelledClip(NamedTuple):
    path: Path
    label: str
    group: str | None = None


def read_labelled(given: Path) -> list[LabelledClip]:
    """A folder with a `labels.csv` is read through that file."""
    table = given / "labels.csv" if given.is_dir() else given
    clips = _from_folders(given) if given.is_dir() and not table.exists() else _from_table(table)
    labels, groups = (
        _one_spelling([getattr(c, part) or "" for c in clips]) for part in ("label", "group")
    )
    return [
        LabelledClip(c.path, label, group or None)
        for c, label, group in zip(clips, labels, groups, strict=True)
    ]


def _from_folders(folder: Path) -> list[LabelledClip]:
    places = {path: path.relative_to(folder).parts for path in find_videos(folder)}
    clips = [
        LabelledClip(path, _tidy(parts[0])) for path, parts in places.items() if len(parts) > 1
    ]
    if not clips:
        raise CutdownError(
            f"{folder}: put the clips in one folder for each label, or list them in a CSV"
        )
    return clips


def _from_table(path: Path) -> list[LabelledClip]:
    text = read_text(path)
    try:
        rows = max(
            (_rows(text, separator) for separator in ",;\t|"),
            key=lambda rows: sum(map(_names_a_clip, rows)),
        )
    except csv.Error as error:
        raise CutdownError(f"{path}: is not a CSV file: {error}") from error
    first = next((at for at, row in enumerate(rows) if _names_a_clip(row)), None)
    if first is None:
        raise CutdownError(f"{path}: has no rows of path,label[,group] that name a video file")
    columns = _columns(path, rows[:first], rows[first][1])
    clips: dict[Path, LabelledClip] = {}
    for line, cells in rows[first:]:
        name, label, group = (
            cells[at] if at is not None and at < len(cells) else "" for at in columns
        )
        if name.casefold() in _HEADINGS["path"] or not (
            label or Path(name).suffix.lower() in VIDEO_SUFFIXES
        ):
            continue  # a repeated header, or a note
        if not name or not label:
            raise CutdownError(f"{path}: line {line} has no {'label' if name else 'path'}")
        file = path.parent / name
        file = file if file.exists() else path.parent / name.replace("\\", "/")
        clip = LabelledClip(file, _tidy(label), _tidy(group))
        if clips.setdefault(file, clip).label.casefold() != clip.label.casefold():
            raise CutdownError(f"{path}: line {line} gives {name} a second label, {label}")
    return list(clips.values())


def _rows(text: str, separator: str) -> list[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    rows = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    return [row for row in rows if any(row[1]) and not row[1][0].startswith("# ")]


def _names_a_clip(row: Row) -> bool:
    return sum(map(bool, row[1])) > 1 and any(
        Path(cell).suffix.lower() in VIDEO_SUFFIXES for cell in row[1]
    )


def _columns(path: Path, above: list[Row], first: list[str]) -> list[int | None]:
    """Where the path, label and group are: by a header if there is one, else in that order."""
    start = next(at for at, cell in enumerate(first) if Path(cell).suffix.lower() in VIDEO_SUFFIXES)
    for line, cells in reversed(above):
        names = [_tidy(cell).casefold() for cell in cells]
        found = [
            next((names.index(n) for n in known if n in names), None)
            for known in _HEADINGS.values()
        ]
        if found[1] is not None:
            return [start if found[0] is None else found[0], *found[1:]]
        if found[0] is not None and sum(map(bool, cells)) > 1:
            raise CutdownError(f'{path}: the header on line {line} has no "label" column')
    if any(first[:start]):
        raise CutdownError(
            f"{path}: the path is not the first column, so add the header path,label,group"
        )
    return [start, start + 1, start + 2]


def _tidy(text: str) -> str:
    visible = "".join(" " if unicodedata.category(c) == "Cc" else c for c in text)
    return " ".join(unicodedata.normalize("NFC", visible).split())


def _one_spelling(words: list[str]) -> list[str]:
    """`Serve` and `serve` are one word, spelled as it mostly is."""
    usual = {word.casefold(): word for word, _ in reversed(Counter(words).most_common())}
    return [usual[word.casefold()] for word in words]
