"""Reads the CSV that marks the moment of each action in continuous footage."""

import math
import string
from pathlib import Path
from typing import NamedTuple

from cutdown.action import tennis
from cutdown.core.errors import CutdownError
from cutdown.core.timespec import parse_seconds
from cutdown.training.action.tables import Row, read_rows
from cutdown.training.action.training_set import Mark

_COLUMNS = ("video", "contact_seconds", "label", "player", "hand", "group")


class MarkedFile(NamedTuple):
    path: Path
    match: str
    marks: list[Mark]


def read_marks(path: Path) -> list[MarkedFile]:
    """Without a group, videos whose names differ only in their last digits are one match."""
    files: dict[Path, MarkedFile] = {}
    for row in read_rows(path, _COLUMNS):
        match = row.cells["group"].casefold() or row.video.stem.rstrip(string.digits)
        files.setdefault(row.video, MarkedFile(row.video, match, [])).marks.append(_mark(path, row))
    return list(files.values())


def _mark(path: Path, row: Row) -> Mark:
    def choice(column: str, usual: str, other: str) -> str:
        given = row.cells[column].casefold() or usual
        if given not in (usual, other):
            raise CutdownError(
                f"{path}: line {row.line}: the {column} {given!r} is neither {usual} nor {other}"
            )
        return given

    typed = row.cells["contact_seconds"]
    seconds = parse_seconds(typed.replace(",", "."))
    if seconds is None or not math.isfinite(seconds):
        raise CutdownError(
            f"{path}: line {row.line}: contact_seconds {typed!r} is not a time, such as 4.25"
        )
    player, label = choice("player", "near", "far"), row.cells["label"]
    if player == "far":  # from so far off, whoever marked it could tell no more than the side
        label = tennis.as_side(label)
    return Mark(player, seconds, label, choice("hand", "right", "left") == "left")
