"""A JPEG or a PNG photo, through Pillow. Damage raises `OSError`, `SyntaxError` or `ValueError`."""

import io
import math
import threading
from contextlib import suppress
from typing import IO

from PIL import Image
from PIL.JpegImagePlugin import JpegImageFile
from PIL.PngImagePlugin import PngImageFile

from cutdown.video.photo.colour import ADOBE_RGB, Coding, eight_bit, in_srgb
from cutdown.video.photo.exif import Exif
from cutdown.video.photo.sizes import Size, stands_in_for

# What makes a picture upright, for each of EXIF's orientations but the first.
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_SIDEWAYS = (5, 6, 7, 8)
# The standard's marker, and that of the notes which Samsung puts after it.
_JPEG_ENDINGS = (b"\xff\xd9", b"SEFT")


_opening = threading.Lock()


class _Jpeg(JpegImageFile):
    def getexif(self) -> Image.Exif:
        """Pillow would read it for a print's resolution, and warn of any damage."""
        return Image.Exif()


def _opened(file: IO[bytes], *, is_png: bool = False) -> Image.Image:
    """Only the header is read. Pillow's limit is below a phone's 200 megapixels, so ours counts."""
    with _opening:
        usual_limit, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, None
        try:
            return PngImageFile(file) if is_png else _Jpeg(file)
        finally:
            Image.MAX_IMAGE_PIXELS = usual_limit


class Raster:
    def __init__(self, file: IO[bytes], *, is_png: bool) -> None:
        self._image = _opened(file, is_png=is_png)
        self._file = file
        self._notes = Exif(self.exif())
        self.size = self._turned(self._image.size)
        self.pixels = math.prod(self.size)

    def exif(self) -> bytes:
        return self._block("exif")

    def xmp(self) -> bytes:
        return self._block("xmp")

    def picture(self, least: Size, *, from_preview: bool) -> Image.Image:
        """Upright and in sRGB, at `least` or somewhat more. It can be asked for once."""
        stored = self._turned(least)
        code = ADOBE_RGB if self._notes.is_adobe_rgb else Coding().primaries
        coding = Coding(self._block("icc_profile"), code, code)
        image = (self._preview(stored) if from_preview else None) or self._image
        image.draft(None, stored)  # a JPEG is then decoded at a half, a quarter or an eighth
        image = eight_bit(image)
        if (factor := min(image.width // stored[0], image.height // stored[1])) > 1:
            image = image.reduce(factor)
        image.load()
        turn = _TURNS.get(self._notes.orientation)
        return in_srgb(image if turn is None else image.transpose(turn), coding)

    def _block(self, name: str) -> bytes:
        block = self._image.info.get(name)
        return block if isinstance(block, bytes) else b""

    def _turned(self, size: Size) -> Size:
        return (size[1], size[0]) if self._notes.orientation in _SIDEWAYS else size

    def _preview(self, least: Size) -> Image.Image | None:
        """None for a file that may be cut short, so that decoding it shows whether it is."""
        with suppress(OSError, SyntaxError, ValueError):
            self._file.seek(-max(map(len, _JPEG_ENDINGS)), io.SEEK_END)
            if not self._file.read().endswith(_JPEG_ENDINGS):
                return None
            preview = _opened(io.BytesIO(self._notes.preview))
            if stands_in_for(preview.size, least) and preview.width < self._image.width:
                preview.load()
                return preview
        return None
