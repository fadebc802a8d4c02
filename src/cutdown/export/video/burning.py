"""Draws labels and captions on the picture itself: white text on a dark plate."""

import logging
from bisect import bisect
from typing import Literal

import av
import numpy as np

from cutdown.core.arrays import Array
from cutdown.core.errors import CutdownError
from cutdown.export.caption_breaks import Caption
from cutdown.export.fonts import missing_characters
from cutdown.export.lettering import draw_text, why_unreadable
from cutdown.export.shape import Size
from cutdown.export.video.cropping import planes_of
from cutdown.export.video.film import Film
from cutdown.export.video.title import Title

log = logging.getLogger(__name__)

TextPosition = Literal["lower left", "upper left", "lower middle"]

# As shares of the picture. The second lets a full line fit a narrow picture.
_LETTER_SHARE_OF_HEIGHT, _LETTER_SHARE_OF_WIDTH = 1 / 20, 1 / 25
_MARGIN_SHARE = 1 / 20
_LEAST_LETTER_PIXELS = 10
_MOST_CHARACTERS = 400
# 8-bit levels. In HDR, 75% of the signal is paper white.
_PLATE, _WHITE, _HDR_WHITE, _NO_COLOUR = 28, 235, 180, 128
# A frame's time may round to just before that of its caption.
_ROUNDING_SECONDS = 1e-4


class Overlay:
    """One series of captions, in one place on 4:2:0 frames of one size."""

    def __init__(
        self, captions: list[Caption], place: TextPosition, size: Size, *, hdr: bool
    ) -> None:
        self._captions, self._place, self._size = captions, place, size
        self._white = _HDR_WHITE if hdr else _WHITE
        self._margin = _even(min(size) * _MARGIN_SHARE)
        self._text, self._luma = "", np.zeros((0, 0), np.uint16)

    def draw(self, picture: av.VideoFrame, seconds: float) -> None:
        seconds += _ROUNDING_SECONDS
        begun = bisect(self._captions, seconds, key=lambda caption: caption.start)
        if not begun or seconds >= self._captions[begun - 1].end:
            return
        text = self._captions[begun - 1].text
        if text != self._text:
            self._text, self._luma = text, self._plate(text)
        _paste(picture, self._luma, *self._corner())

    def _plate(self, text: str) -> Array:
        width, height = self._size
        pixels = min(height * _LETTER_SHARE_OF_HEIGHT, width * _LETTER_SHARE_OF_WIDTH)
        pixels = max(_LEAST_LETTER_PIXELS, round(pixels))
        image = draw_text(text[:_MOST_CHARACTERS], pixels, width - 2 * self._margin)
        rows = _even(min(image.height, height - self._margin))
        ink = np.asarray(image)[:rows, : _even(image.width)] / 255
        return np.asarray(_PLATE + ink * (self._white - _PLATE), np.uint16)

    def _corner(self) -> tuple[int, int]:
        rows, columns = self._luma.shape
        width, height = self._size
        left = _even((width - columns) / 2) if self._place == "lower middle" else self._margin
        top = self._margin if self._place == "upper left" else height - self._margin - rows
        return left, top


def overlays_for(film: Film, size: Size, *, hdr: bool) -> list[Overlay | Title]:
    """Refuses, before any frame is encoded, text that could not be read."""
    labels, speech = film.burnt_labels, film.burnt_speech
    text = " ".join([film.title or "", *(caption.text for caption in labels + speech)])
    if fault := why_unreadable(text):
        raise CutdownError(f"{film.path}: the text cannot be burnt in: {fault}")
    if symbols := missing_characters(text):
        log.warning("%s: no font on this computer has %r, so boxes stand in", film.path, symbols)
    titles = [Title(film.title, size, _HDR_WHITE if hdr else _WHITE)] if film.title else []
    return [
        *titles,
        Overlay(labels, "upper left" if speech else "lower left", size, hdr=hdr),
        Overlay(speech, "lower middle", size, hdr=hdr),
    ]


def _paste(picture: av.VideoFrame, luma: Array, left: int, top: int) -> None:
    picture.make_writable()
    extra_bits = picture.format.components[0].bits - 8
    brightness, *colours = planes_of(picture)
    bottom, right = top + luma.shape[0], left + luma.shape[1]
    brightness[top:bottom, left:right] = luma << extra_bits
    for colour in colours:
        colour[top // 2 : bottom // 2, left // 2 : right // 2] = _NO_COLOUR << extra_bits


def _even(pixels: float) -> int:
    return int(pixels) // 2 * 2
