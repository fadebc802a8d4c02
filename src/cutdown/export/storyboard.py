"""A sheet of stills, one a clip, with their times and labels."""

import io
import logging
import math
from collections.abc import Sequence
from pathlib import Path

from PIL import Image

from cutdown.core.arrays import spread
from cutdown.core.cut import OUTPUT_TAG, Event
from cutdown.core.timespec import clock
from cutdown.export.lettering import draw_text, why_unreadable
from cutdown.export.playlist import Piece, Rendering, events_in, plain, videos_of
from cutdown.export.shape import main_shown_size
from cutdown.export.stills import stills
from cutdown.video.picture import fit

log = logging.getLogger(__name__)

_MOST_TILES = 2000
_MOST_LARGE_TILES = 100
_SHEET_ASPECT = 1.5
_PLAYER_SHAPE = (4, 5)
# In pixels:
_LARGE_SIDE, _SMALL_SIDE, _LEAST_WIDTH = 400, 220, 150
_GAP = 8
_FONT_SIZE, _LINE_HEIGHT, _LETTER_WIDTH = 13, 19, 7

_BACKGROUND, _TIME_COLOUR, _NAME_COLOUR = "#14171c", "#ffffff", "#9aa4b2"
# A still is compressed again with the sheet, so it should lose little the first time.
_STILL_QUALITY, _SHEET_QUALITY = 95, 88


def write_storyboard(rendering: Rendering, draft: Path) -> None:
    draft.write_bytes(storyboard(rendering.pieces, rendering.cut.events))


def storyboard(pieces: list[Piece], events: Sequence[Event] = ()) -> bytes:
    """A JPEG file. A clip of one of the `events` shows its player at contact."""
    for video in videos_of(pieces):
        video.source.require_picture()
    if len(pieces) > _MOST_TILES:
        log.warning("The storyboard shows %d of the %d clips", _MOST_TILES, len(pieces))
        pieces = [pieces[at] for at in spread(len(pieces), _MOST_TILES)]
    side = _LARGE_SIDE if len(pieces) <= _MOST_LARGE_TILES else _SMALL_SIDE
    shows_players = all(len(own) == 1 and own[0].box for own in events_in(pieces, list(events)))
    shows_players &= not any(piece.is_cropped for piece in pieces)
    width, height = fit(_PLAYER_SHAPE if shows_players else main_shown_size(pieces), (side, side))
    width = max(width, _LEAST_WIDTH)
    names = [_name(piece)[: width // _LETTER_WIDTH] for piece in pieces]
    if fault := why_unreadable(" ".join(names)):
        log.warning("Some of the storyboard's labels cannot be read: %s", fault)

    columns = min(len(pieces), math.ceil(math.sqrt(_SHEET_ASPECT * len(pieces) * height / width)))
    rows = math.ceil(len(pieces) / columns)
    cell_width, cell_height = width + _GAP, height + 2 * _LINE_HEIGHT + _GAP
    sheet = Image.new("RGB", (columns * cell_width + _GAP, rows * cell_height + _GAP), _BACKGROUND)
    jpegs = stills(pieces, (width, height), _STILL_QUALITY, events)
    for number, (piece, name, jpeg) in enumerate(zip(pieces, names, jpegs, strict=True)):
        row, column = divmod(number, columns)
        left, top = _GAP + column * cell_width, _GAP + row * cell_height
        if jpeg:
            still = Image.open(io.BytesIO(jpeg))
            centred = (left + (width - still.width) // 2, top + (height - still.height) // 2)
            sheet.paste(still, centred)
        times = f"{clock(piece.start)} - {clock(piece.end)}"
        for line, (text, colour) in enumerate([(times, _TIME_COLOUR), (name, _NAME_COLOUR)]):
            ink = draw_text(text, _FONT_SIZE, width)
            corner = (left + (width - ink.width) // 2, top + height + line * _LINE_HEIGHT)
            sheet.paste(colour, corner, ink)
    data = io.BytesIO()
    sheet.save(data, "JPEG", quality=_SHEET_QUALITY, comment=f"{OUTPUT_TAG}storyboard")
    return data.getvalue()


def _name(piece: Piece) -> str:
    return plain(piece.clip.label or piece.video.source.path.name)
