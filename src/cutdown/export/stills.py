"""One picture for each clip, and a storyboard of them."""

import io
import math
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

import numpy as np

from cutdown.arrays import nearest, spread
from cutdown.export.playlist import Piece, plain
from cutdown.export.video.conform import main_size
from cutdown.timespec import clock
from cutdown.video.opening import Video
from cutdown.video.picture import fit, to_rgb
from cutdown.video.reader import Frame, read_in_parallel
from cutdown.video.source import Source

_CHEAP_PIXELS = 1.5e8
_MOST_TILES = 2000


def stills(pieces: list[Piece], box: tuple[int, int], quality: int = 72) -> list[bytes]:
    """JPEG files, upright and in sRGB; empty where the frame cannot be decoded."""
    by_video: dict[Video, list[int]] = defaultdict(list)
    for number, piece in enumerate(pieces):
        by_video[piece.video].append(number)
    found = [b""] * len(pieces)
    for video, numbers in by_video.items():
        frames = _telling_frames(video, [pieces[number] for number in numbers])
        work = partial(_compress, video.source, fit(video.source.size, box), quality)
        batches = read_in_parallel(video, np.unique(frames), work, rough=True)
        made = {frame: jpeg for batch in batches for frame, jpeg in batch}
        for number, frame in zip(numbers, frames, strict=True):
            found[number] = made.get(frame, b"")
    return found


def storyboard(pieces: list[Piece]) -> bytes:
    from PIL import Image, ImageDraw, ImageFont

    pieces = [pieces[at] for at in spread(len(pieces), _MOST_TILES)]
    side = 400 if len(pieces) <= 100 else 220
    width, height = fit(main_size(pieces), (side, side))
    width, gap, text = max(width, 150), 8, 14
    columns = min(len(pieces), math.ceil(math.sqrt(1.5 * len(pieces) * height / width)))
    cell = (width + gap, height + gap + 2 * text + 10)
    sheet = Image.new(
        "RGB", (columns * cell[0] + gap, -(-len(pieces) // columns) * cell[1] + gap), "#14171c"
    )
    draw, font = ImageDraw.Draw(sheet), ImageFont.load_default(text)
    for number, (piece, jpeg) in enumerate(
        zip(pieces, stills(pieces, (width, height), 95), strict=True)
    ):
        left, top = gap + number % columns * cell[0], gap + number // columns * cell[1]
        if jpeg:
            still = Image.open(io.BytesIO(jpeg))
            sheet.paste(
                still, (left + (width - still.width) // 2, top + (height - still.height) // 2)
            )
        name = plain(piece.clip.label or piece.video.source.path.name)[: width // 8]
        draw.text(
            (left, top + height + 3), f"{clock(piece.start)} - {clock(piece.end)}", "#ffffff", font
        )
        draw.text((left, top + height + text + 6), name, "#9aa4b2", font)
    data = io.BytesIO()
    sheet.save(data, "JPEG", quality=88)
    return data.getvalue()


def _telling_frames(video: Video, pieces: list[Piece]) -> list[int]:
    """Each piece's middle frame; or, where that would be slow to reach, a keyframe within it."""
    index = video.index
    firsts, stops = np.array([(piece.first, piece.stop) for piece in pieces]).T
    frames = (firsts + stops - 1) // 2
    cost = (index.packet_of[frames] - index.entry_of[frames]).sum() * video.pixels_per_frame
    if cost > _CHEAP_PIXELS and len(index.keyframes):
        keys = index.keyframes[nearest(index.keyframes, frames)]
        frames = np.where((keys >= firsts) & (keys < stops), keys, firsts)
    return [int(frame) for frame in frames]


def _compress(
    source: Source, size: tuple[int, int], quality: int, frames: Iterator[Frame]
) -> list[tuple[int, bytes]]:
    from PIL import Image

    made = []
    for frame in frames:
        data = io.BytesIO()
        Image.fromarray(to_rgb(frame.picture, source, size)).save(data, "JPEG", quality=quality)
        made.append((frame.number, data.getvalue()))
    return made
