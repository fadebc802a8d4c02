"""Draws text in any script. Pillow shapes it with HarfBuzz, and orders it with FriBiDi."""

import math
import unicodedata
from typing import Literal

from PIL import Image, ImageDraw, features

from cutdown.export import fonts

# In units of the font's size. Thai and Devanagari stack marks above and below the line.
_LINE_HEIGHT = 1.4
_BASELINE = 1.05
_MARGIN = 0.4

_RIGHT_TO_LEFT = ("R", "AL")
# The scripts of India and South-East Asia, and Mongolian, whose letters join or change places.
_SHAPED_BLOCKS = (range(0x0900, 0x10A0), range(0x1780, 0x18B0))


def draw_text(text: str, pixels: int, most_width: int) -> Image.Image:
    """A grey image of white, centred lines on black, shrunk if it would be too wide."""
    right_to_left = _is_right_to_left(text)
    lines = [_draw_line(line, pixels, right_to_left) for line in text.split("\n")]
    image = Image.new("L", (max(line.width for line in lines), sum(line.height for line in lines)))
    for number, line in enumerate(lines):
        image.paste(line, ((image.width - line.width) // 2, number * line.height))
    image.thumbnail((most_width, image.height), Image.Resampling.LANCZOS)
    return image


def line_width(line: str, pixels: int) -> int:
    """That of one line which is not shrunk."""
    return _draw_line(line, pixels, _is_right_to_left(line)).width


def why_unreadable(text: str) -> str | None:
    """What this computer lacks to draw the text's letters. A symbol alone is no obstacle."""
    letters = [c for c in fonts.missing_characters(text) if unicodedata.category(c)[0] in "LMN"]
    if letters:
        script = unicodedata.name(letters[0], "these").split()[0].lower()
        return (
            f"no font on this computer has the letters {''.join(letters[:8])!r} ({script}); "
            "install one that does, such as Noto Sans for that script"
        )
    if any(map(_needs_shaping, text)) and not features.check("raqm"):
        return "this script's letters must be joined and ordered; install the FriBiDi library"
    return None


def _draw_line(line: str, pixels: int, right_to_left: bool) -> Image.Image:
    runs = [(fonts.load(face, pixels), run) for face, run in fonts.split_by_face(line)]
    direction: Literal["rtl"] | None = None
    if right_to_left and features.check("raqm"):
        direction = "rtl"
        runs.reverse()
    # Pillow's own font is never shaped, and takes no direction.
    directions = [direction if font.layout_engine else None for font, _ in runs]
    widths = [
        font.getlength(run, direction=way)
        for (font, run), way in zip(runs, directions, strict=True)
    ]
    left = _MARGIN * pixels
    image = Image.new("L", (math.ceil(sum(widths) + 2 * left), round(_LINE_HEIGHT * pixels)))
    draw = ImageDraw.Draw(image)
    for (font, run), way, width in zip(runs, directions, widths, strict=True):
        draw.text((left, _BASELINE * pixels), run, 255, font, anchor="ls", direction=way)
        left += width
    return image


def _is_right_to_left(text: str) -> bool:
    """The first letter decides, as in Unicode's bidirectional algorithm."""
    kinds = map(unicodedata.bidirectional, text)
    return next((kind for kind in kinds if kind in ("L", *_RIGHT_TO_LEFT)), "L") != "L"


def _needs_shaping(character: str) -> bool:
    is_shaped = any(ord(character) in block for block in _SHAPED_BLOCKS)
    return is_shaped or unicodedata.bidirectional(character) in _RIGHT_TO_LEFT
