"""JPEG copies of the photos that browsers cannot show, such as HEIC, for the saved page."""

import math
from base64 import b64encode
from pathlib import Path

from cutdown.core.threads import map_threads
from cutdown.export.playlist import Piece
from cutdown.page.contents import Json, plays_in_browsers
from cutdown.video.photo.files import photo_jpeg

_SIDE_PIXELS = 1280
_QUALITY = 75
_MOST_AT_FULL_SIZE = 24
"""Any more are made smaller, so that together they stay at a few megabytes."""


def photo_copies(pieces: list[Piece], keys: dict[Path, str]) -> list[Json]:
    """One for each such photo in the film. `keys` are their names in the page's cut."""
    hidden = {
        piece.clip.source
        for piece in pieces
        if piece.video.source.is_photo and not plays_in_browsers(piece.video.source)
    }
    paths = sorted(hidden)
    side = round(_SIDE_PIXELS / math.sqrt(max(1, len(paths) / _MOST_AT_FULL_SIZE)))
    jpegs = map_threads(lambda path: photo_jpeg(Path(path), (side, side), _QUALITY), paths)
    return [
        {"source": keys[path], "jpeg": b64encode(jpeg).decode()}
        for path, jpeg in zip(paths, jpegs, strict=True)
    ]
