"""Made-up photos: JPEG and PNG through Pillow, and HEIC written box by box."""

import io
import struct
from datetime import datetime, timedelta
from functools import cache

import av
import numpy as np
from footage import _texture
from PIL import Image, ImageDraw, ImageFilter
from PIL.ExifTags import IFD, Base

from cutdown.video.boxes import box_bytes

NOON = datetime(2024, 6, 1, 12)
CORNERS = [(200, 40, 40), (40, 160, 60), (50, 60, 200), (220, 210, 60)]
"""Top left, top right, bottom left and bottom right."""
TILE = 64


def quartered(size=(192, 128)):
    return Image.fromarray(np.uint8(CORNERS).reshape(2, 2, 3)).resize(
        size, Image.Resampling.NEAREST
    )


def corners_of(image):
    """The middle of each quarter, in the order of `CORNERS`."""
    pixels = np.asarray(image, float)
    height, width, _ = pixels.shape
    return np.array([pixels[height * y // 4, width * x // 4] for y in (1, 3) for x in (1, 3)])


@cache
def view(seed, blur=0):
    """A picture of its own, with shading and grain as a camera gives."""
    random = np.random.default_rng(seed)
    shapes = _texture(seed).crop((0, 0, 266, 200)).resize((640, 480))
    shading = Image.fromarray(random.integers(0, 256, (3, 4, 3), np.uint8)).resize((640, 480))
    grain = random.normal(0, 6, (480, 640, 1))
    pixels = (np.asarray(Image.blend(shapes, shading, 0.4)) + grain).clip(0, 255)
    return Image.fromarray(pixels.astype(np.uint8)).filter(ImageFilter.GaussianBlur(blur))


def page_of_text():
    image = Image.new("RGB", (480, 640), (235, 232, 225))
    for line in range(28):
        words = f"{line + 1}. Received with thanks the sum of {line * 37 % 90} pounds and ten pence"
        ImageDraw.Draw(image).text((30, 30 + 21 * line), words, "black", font_size=15)
    return image.rotate(2, fillcolor="grey")


def exif(minutes=None, zone=None, apple=None, orientation=None):
    """A camera's, for a photo taken so long after `NOON`. `apple` has texts by their tags."""
    notes = Image.Exif()
    notes[Base.Make] = "Camera"
    if orientation:
        notes[Base.Orientation] = orientation
    shot = notes.get_ifd(IFD.Exif)
    shot[Base.ExposureTime] = 0.01
    if minutes is not None:
        shot[Base.DateTimeOriginal] = f"{NOON + timedelta(minutes=minutes):%Y:%m:%d %H:%M:%S}"
    if zone:
        shot[Base.OffsetTimeOriginal] = zone
    if apple:
        ((tag, text),) = apple.items()
        table = struct.pack(">HHHIII", 1, tag, 2, len(text) + 1, 32, 0)
        shot[Base.MakerNote] = b"Apple iOS\0\0\1MM" + table + text.encode() + b"\0"
    return notes


def write_photo(path, image, *arguments, **notes):
    path.parent.mkdir(exist_ok=True)
    image.save(path, exif=exif(*arguments, **notes), quality=92)
    return path


def icc_profile(primaries):
    """A matrix profile with a gamma of 2.2, from the XYZ of red, green and blue under D50."""

    def xyz(values):
        return b"XYZ \0\0\0\0" + struct.pack(">3i", *(round(each * 65536) for each in values))

    white, curve = (0.9642, 1.0, 0.8249), b"curv\0\0\0\0" + struct.pack(">IHH", 1, 563, 0)
    tags = dict(
        zip((b"rXYZ", b"gXYZ", b"bXYZ", b"wtpt"), map(xyz, (*primaries, white)), strict=True)
    )
    tags |= dict.fromkeys((b"rTRC", b"gTRC", b"bTRC"), curve)
    table, body, start = struct.pack(">I", len(tags)), b"", 132 + 12 * len(tags)
    for name, content in tags.items():
        table += name + struct.pack(">II", start + len(body), len(content))
        body += content
    header = struct.pack(">I4xI", start + len(body), 0x02400000) + b"mntrRGB XYZ " + bytes(12)
    return ((header + b"acsp").ljust(68, b"\0") + xyz(white)[8:]).ljust(128, b"\0") + table + body


def _hevc(images):
    """The decoder's settings, and each picture's bytes, in BT.601 at full range."""
    data = io.BytesIO()
    with av.open(data, "w", "mp4") as file:
        settings = "log-level=none:keyint=1:qp=8:pools=none:info=0"
        stream = file.add_stream("libx265", 1, {"x265-params": settings, "preset": "ultrafast"})
        stream.width, stream.height = images[0].size
        stream.pix_fmt, stream.codec_tag = "yuvj420p", "hvc1"
        for image in [*images, None]:
            file.mux(stream.encode(image and av.VideoFrame.from_image(image)))
    with av.open(io.BytesIO(data.getvalue())) as file:
        settings = file.streams.video[0].codec_context.extradata
        return settings, [bytes(packet) for packet in file.demux() if packet.size]


def write_heic(path, image, properties=(), notes=None, preview=None):
    """A grid of tiles, as a phone writes. `properties` are the grid's: pairs of kind and body."""

    def full(kind, body, version=0):
        return box_bytes(kind, bytes([version, 0, 0, 0]) + body)

    def shorts(*numbers):
        return struct.pack(f">{len(numbers)}H", *numbers)

    def extent(size):
        return b"ispe", struct.pack(">4xII", *size)

    tops, lefts = range(0, image.height, TILE), range(0, image.width, TILE)
    settings, tiles = _hevc([image.crop((x, y, x + TILE, y + TILE)) for y in tops for x in lefts])
    grid = bytes([0, 0, len(tops) - 1, len(lefts) - 1]) + shorts(*image.size)
    items = [(b"grid", grid, [extent(image.size), *properties])]
    items += [(b"hvc1", tile, [(b"hvcC", settings), extent((TILE, TILE))]) for tile in tiles]
    references = box_bytes(b"dimg", shorts(1, len(tiles), *range(2, len(items) + 1)))
    if notes:
        items.append((b"Exif", struct.pack(">I", 6) + notes.tobytes(), []))
        references += box_bytes(b"cdsc", shorts(len(items), 1, 1))
    if preview:
        settings, (small,) = _hevc([preview])
        items.append((b"hvc1", small, [(b"hvcC", settings), extent(preview.size)]))
        references += box_bytes(b"thmb", shorts(len(items), 1, 1))

    head = box_bytes(b"ftyp", b"heic\0\0\0\0mif1heic")
    listed = list(dict.fromkeys(own for *_, properties in items for own in properties))
    entries = places = links = data = b""
    for number, (kind, content, own) in enumerate(items, 1):
        entries += full(b"infe", shorts(number, 0) + kind + b"\0", version=2)
        places += shorts(number, 0, 1) + struct.pack(">II", len(head) + 8 + len(data), len(content))
        links += shorts(number) + bytes([len(own), *(listed.index(each) + 1 for each in own)])
        data += content
    described = box_bytes(b"ipco", b"".join(box_bytes(*own) for own in listed))
    tables = [
        full(b"hdlr", bytes(4) + b"pict" + bytes(13)),
        full(b"pitm", shorts(1)),
        full(b"iinf", shorts(len(items)) + entries),
        full(b"iloc", b"\x44\0" + shorts(len(items)) + places),
        full(b"iref", references),
        box_bytes(b"iprp", described + full(b"ipma", struct.pack(">I", len(items)) + links)),
    ]
    path.write_bytes(head + box_bytes(b"mdat", data) + full(b"meta", b"".join(tables)))
    return path
