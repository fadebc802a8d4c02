"""A HEIC photo: its tiles, decoded by FFmpeg and shrunk one by one, then cropped and turned.

Damage raises `ValueError`, or one of FFmpeg's errors.
"""

import io
import math
from typing import IO, NamedTuple

import av
from av.video.reformatter import ColorRange, Interpolation, VideoReformatter
from PIL import Image

from cutdown.core.threads import stop_if_abandoned
from cutdown.video.photo.colour import Coding, in_srgb
from cutdown.video.photo.heif_items import Fields, Item, read_items
from cutdown.video.photo.sizes import Size, scaled, stands_in_for
from cutdown.video.source import BT601, MOST_PIXELS, RESERVED, RGB, UNSPECIFIED

_ALPHA_NAMES = (b"urn:mpeg:hevc:2015:auxid:1", b"urn:mpeg:mpegB:cicp:systems:auxiliary:alpha")
_QUARTER_TURNS = (Image.Transpose.ROTATE_90, Image.Transpose.ROTATE_180, Image.Transpose.ROTATE_270)
# Shrunk this far, a picture shows none of the blocks that deblocking would smooth.
_ROUGH_SCALE = 1 / 8
_MIRRORS = (Image.Transpose.FLIP_TOP_BOTTOM, Image.Transpose.FLIP_LEFT_RIGHT)


class _Signal(NamedTuple):
    """How a picture's numbers stand for colours, by the codes of ITU-T H.273."""

    primaries: int
    transfer: int
    matrix: int
    full_range: bool


class Heif:
    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._items = file, read_items(file)
        primary = self._items.primary
        tiles = _tiles(primary)
        if any(tile.kind != b"hvc1" for tile in tiles):
            raise ValueError("its picture is not HEVC, as a HEIC photo's is")
        end = max((start + length for tile in tiles for start, length in tile.extents), default=0)
        if end > file.seek(0, io.SEEK_END):
            raise ValueError("it is cut short")
        self.size = _shown_size(primary)
        self.pixels = math.prod(_coded_size(primary))

    def exif(self) -> bytes:
        """From its TIFF header on. The orientation in it only repeats the file's own."""
        block = self._description(b"Exif")
        return block[4 + int.from_bytes(block[:4]) :]

    def xmp(self) -> bytes:
        return self._description(b"mime")

    def picture(self, least: Size, *, from_preview: bool) -> Image.Image:
        """Upright and in sRGB, at `least` or somewhat more."""
        primary = self._items.primary
        previews = self._items.referring(b"thmb", primary) if from_preview else []
        for preview in previews:
            try:
                if stands_in_for(_shown_size(preview), least):
                    return self._picture(preview, least)
            except (ValueError, av.FFmpegError):
                continue
        return self._picture(primary, least)

    def _description(self, kind: bytes) -> bytes:
        describing = self._items.referring(b"cdsc", self._items.primary)
        return next((item.read(self._file) for item in describing if item.kind == kind), b"")

    def _picture(self, item: Item, least: Size) -> Image.Image:
        shown = _shown_size(item)
        halvings = math.floor(math.log2(min(shown[0] / least[0], shown[1] / least[1])))
        scale = 0.5 ** max(0, halvings)  # so that each tile stays a whole number of pixels
        image, signal = self._assembled(item, scale)
        for plane in self._items.referring(b"auxl", item):
            if any(name in (plane.property(b"auxC") or b"") for name in _ALPHA_NAMES):
                image.putalpha(self._assembled(plane, scale)[0].convert("L").resize(image.size))
        profile = _colour(item, b"prof", b"rICC") or _colour(self._items.primary, b"prof", b"rICC")
        coding = Coding(profile, signal.primaries, signal.transfer)
        return in_srgb(_transformed(image, item), coding)

    def _assembled(self, item: Item, scale: float) -> tuple[Image.Image, _Signal]:
        tiles, columns = _tiles(item), self._columns(item)
        tile_width, tile_height = _coded_size(tiles[0])
        width, height = _coded_size(item)
        if tile_width * columns < width or tile_height * (len(tiles) // columns) < height:
            raise ValueError("some of its tiles are missing")
        image = Image.new("RGB", scaled((width, height), scale))
        decoder, scaler = _TileDecoder(rough=scale <= _ROUGH_SCALE), VideoReformatter()
        for number, tile in enumerate(tiles):
            stop_if_abandoned()
            row, column = divmod(number, columns)
            if column * tile_width >= width or row * tile_height >= height:
                continue
            frame = decoder.decode(tile.property(b"hvcC") or b"", tile.read(self._file))
            signal = _signal(item, frame)
            corner = round(column * tile_width * scale), round(row * tile_height * scale)
            # Rounded up, so that no seam opens between tiles.
            size = math.ceil(frame.width * scale), math.ceil(frame.height * scale)
            image.paste(_as_rgb(frame, signal, size, scaler), corner)
        return image, signal

    def _columns(self, item: Item) -> int:
        if item.kind != b"grid":
            return 1
        fields = Fields(item.read(self._file))
        _version_and_flags, _rows_less_one = fields.take(2), fields.take(1)
        return fields.number(1) + 1


class _TileDecoder:
    """Tiles nearly always share their settings, and so one decoder."""

    def __init__(self, *, rough: bool) -> None:
        self._options = {"max_pixels": str(MOST_PIXELS), "err_detect": "explode"}
        self._options |= {"skip_loop_filter": "all"} if rough else {}
        self._decoder: av.VideoCodecContext | None = None

    def decode(self, settings: bytes, data: bytes) -> av.VideoFrame:
        if self._decoder is None or self._decoder.extradata != settings:
            self._decoder = av.CodecContext.create("hevc", "r")
            self._decoder.extradata, self._decoder.thread_count = settings, 1
            self._decoder.options = self._options
        frames = self._decoder.decode(av.Packet(data)) + self._decoder.decode(None)
        self._decoder.flush_buffers()
        if not frames or frames[0].is_corrupt:
            raise ValueError("a part of its picture is damaged")
        return frames[0]


def _as_rgb(
    frame: av.VideoFrame, signal: _Signal, size: Size, scaler: VideoReformatter
) -> Image.Image:
    if not frame.format.is_rgb:
        frame.colorspace = BT601 if signal.matrix in (RGB, UNSPECIFIED, RESERVED) else signal.matrix
        frame.color_range = ColorRange.JPEG if signal.full_range else ColorRange.MPEG
    rgb = scaler.reformat(frame, *size, "rgb24", interpolation=Interpolation.AREA, threads=1)
    return Image.fromarray(rgb.to_ndarray())


def _tiles(item: Item) -> list[Item]:
    return item.targets.get(b"dimg", [item]) if item.kind == b"grid" else [item]


def _colour(item: Item, *kinds: bytes) -> bytes:
    """A description of its colour. Some writers give that to the tiles alone."""
    for holder in (item, _tiles(item)[0]):
        for kind, body in holder.properties:
            if kind == b"colr" and body[:4] in kinds:
                return body[4:]
    return b""


def _signal(item: Item, frame: av.VideoFrame) -> _Signal:
    """The file's word counts before the stream's."""
    if stated := _colour(item, b"nclx"):
        fields = Fields(stated)
        primaries, transfer, matrix = (fields.number(2) for _ in range(3))
        return _Signal(primaries, transfer, matrix, full_range=bool(fields.number(1) >> 7))
    is_full = frame.color_range == ColorRange.JPEG
    return _Signal(frame.color_primaries, frame.color_trc, frame.colorspace, is_full)


def _coded_size(item: Item) -> Size:
    fields = Fields(item.property(b"ispe") or b"")
    fields.version_and_flags()
    size = fields.number(4), fields.number(4)
    if not min(size):
        raise ValueError("its picture has no size")
    return size


def _shown_size(item: Item) -> Size:
    size = _coded_size(item)
    for kind, body in item.properties:
        if kind == b"clap":
            left, top, right, bottom = _aperture(body, size)
            size = right - left, bottom - top
        elif kind == b"irot" and Fields(body).number(1) % 2:
            size = size[1], size[0]
    return size


def _transformed(image: Image.Image, item: Item) -> Image.Image:
    """Cropped, turned anticlockwise and mirrored, as its properties say. It may be shrunk."""
    size = _coded_size(item)
    for kind, body in item.properties:
        if kind == b"clap":
            left, top, right, bottom = _aperture(body, size)
            scale = image.width / size[0]
            size = right - left, bottom - top
            x, y, (width, height) = int(left * scale), int(top * scale), scaled(size, scale)
            image = image.crop((x, y, min(x + width, image.width), min(y + height, image.height)))
        elif kind == b"irot" and (turns := Fields(body).number(1) % 4):
            image = image.transpose(_QUARTER_TURNS[turns - 1])
            size = (size[1], size[0]) if turns % 2 else size
        elif kind == b"imir":
            image = image.transpose(_MIRRORS[Fields(body).number(1) % 2])
    return image


def _aperture(body: bytes, size: Size) -> tuple[int, int, int, int]:
    """Left, top, right and bottom, from a width, a height and the centre's offsets."""
    fields = Fields(body)
    width, height, across, down = (
        fields.number(4, signed=True) / (fields.number(4) or 1) for _ in range(4)
    )
    left = max(0, math.floor((size[0] - width) / 2 + across))
    top = max(0, math.floor((size[1] - height) / 2 + down))
    right, bottom = min(size[0], left + round(width)), min(size[1], top + round(height))
    if right <= left or bottom <= top:
        raise ValueError("it is cropped to nothing")
    return left, top, right, bottom
