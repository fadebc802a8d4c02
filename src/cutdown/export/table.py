"""The clips as a spreadsheet."""

import csv
import io
from pathlib import Path

from cutdown.export.playlist import Piece, plain
from cutdown.files import relative_to

_COLUMNS = "clip source start_seconds end_seconds duration_seconds output_seconds score label speed"


def table(pieces: list[Piece], folder: Path) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(_COLUMNS.split())
    for number, piece in enumerate(pieces, 1):
        clip, source = piece.clip, relative_to(piece.video.source.path, folder)
        times = (clip.start_seconds, clip.end_seconds, piece.seconds, piece.offset)
        rest = (clip.score, _as_text(clip.label or ""), clip.speed)
        writer.writerow([number, _as_text(source), *(round(t, 6) for t in times), *rest])
    return "\ufeff" + text.getvalue()  # the mark tells Excel that this is UTF-8


def _as_text(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running the cell as a formula."""
    text = plain(text)
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text
