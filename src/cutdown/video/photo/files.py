"""Reading a photo's file: its header alone, or its picture at a size."""

import io
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import av
from PIL import Image

from cutdown.core.errors import CutdownError, cause
from cutdown.video.photo.exif import Exif
from cutdown.video.photo.heif import Heif
from cutdown.video.photo.raster import Raster
from cutdown.video.photo.sizes import Size, within
from cutdown.video.refusals import photo_format
from cutdown.video.source import MOST_PIXELS

_MEGAPIXEL = 1_000_000
# The largest of phones have 200. A PNG cannot be decoded at a smaller size, so its limit is lower.
_MOST_PIXELS = {"jpeg": 256 * _MEGAPIXEL, "heic": 256 * _MEGAPIXEL, "png": MOST_PIXELS}
_DAMAGE = (
    Image.DecompressionBombError,
    OSError,
    SyntaxError,
    ValueError,
    EOFError,
    struct.error,
    av.FFmpegError,
)


class Header(NamedTuple):
    format: str
    size: Size
    """Upright."""
    tags: dict[str, str]


def read_header(path: Path) -> Header:
    with _opened(path) as (name, photo):
        return Header(name, photo.size, Exif(photo.exif(), photo.xmp()).tags())


def read_picture(path: Path, box: Size, *, from_preview: bool = False) -> Image.Image:
    """The photo, upright and in sRGB, shrunk to fit `box`. No more is decoded than that takes.

    `from_preview` takes the small copy that the camera stored, if it is large enough. That is
    many times as quick, but shows no damage to the photo itself.
    """
    with _opened(path) as (_, photo):
        size = within(photo.size, box)
        image = photo.picture(size, from_preview=from_preview)
        return image.resize(size, Image.Resampling.BICUBIC)


def photo_jpeg(path: Path, box: Size, quality: int = 85) -> bytes:
    """The same as a JPEG file, with none of the photo's metadata."""
    image, data = read_picture(path, box), io.BytesIO()
    image.info.clear()
    image.save(data, "JPEG", quality=quality)
    return data.getvalue()


@contextmanager
def _opened(path: Path) -> Iterator[tuple[str, Heif | Raster]]:
    try:
        with path.open("rb") as file:
            if not (name := photo_format(path)):
                raise CutdownError(f"{path}: is not a JPEG, PNG or HEIC picture, or is damaged")
            photo = Heif(file) if name == "heic" else Raster(file, is_png=name == "png")
            if photo.pixels > _MOST_PIXELS[name]:
                limit = f"{_MOST_PIXELS[name] // _MEGAPIXEL} megapixels for a {name.upper()}"
                raise CutdownError(f"{path}: is larger than the limit of {limit}")
            yield name, photo
    except _DAMAGE as error:
        raise CutdownError(f"{path}: cannot be read as a photo: {cause(error)}") from error
