"""Brings frames of any source to one upright size and one kind of colour, for the encoder."""

from collections import Counter, deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, groupby
from typing import cast

import av

from cutdown.export.playlist import Piece
from cutdown.video.picture import fit, to_rgb
from cutdown.video.reader import Frame
from cutdown.video.source import BT709, Colour, Orientation, Source, colour_of


@dataclass(frozen=True)
class Canvas:
    size: tuple[int, int]
    colour: Colour

    @property
    def pixel_format(self) -> str:
        return "yuv420p10le" if self.colour.bits > 8 else "yuv420p"


def main_size(pieces: list[Piece]) -> tuple[int, int]:
    """The size that is on screen longest."""
    seconds: Counter[tuple[int, int]] = Counter()
    for piece in pieces:
        seconds[piece.video.source.size] += round(1000 * piece.seconds)
    return seconds.most_common(1)[0][0]


def canvas_for(pieces: list[Piece], most_height: int | None) -> Canvas:
    """HDR is kept if every source has the same kind, and tone-mapped otherwise."""
    width, height = main_size(pieces)
    colours = [piece.video.source.colour for piece in pieces]
    if len({colour.transfer if colour.is_hdr else 0 for colour in colours}) > 1:
        colour = Colour(BT709, BT709, BT709, False, 8)
    else:
        bits = 10 if colours[0].is_hdr or min(c.bits for c in colours) > 8 else 8
        colour = colours[0]._replace(full_range=False, bits=bits)
    return Canvas(_even(fit((width, height), (width, min(height, most_height or height)))), colour)


def conform(frames: Iterator[Frame], source: Source, canvas: Canvas) -> Iterator[Frame]:
    size = (
        canvas.size
        if _same_shape(source.size, canvas.size)
        else _even(fit(source.size, canvas.size))
    )
    orientation = source.orientation
    if source.colour.is_hdr and not canvas.colour.is_hdr:
        orientation = Orientation()
        frames = (
            f._replace(picture=av.VideoFrame.from_ndarray(to_rgb(f.picture, source, size)))
            for f in frames
        )
    for _, alike in groupby(
        frames, lambda f: (f.picture.width, f.picture.height, f.picture.format.name)
    ):
        first = next(alike)
        filters = _filters(first.picture, source.interlaced, orientation, size, canvas)
        yield from _filtered(first, alike, filters) if filters else chain([first], alike)  # noqa: B031


def _filters(
    picture: av.VideoFrame,
    interlaced: bool,
    orientation: Orientation,
    size: tuple[int, int],
    canvas: Canvas,
) -> list[tuple[str, str]]:
    colour = colour_of(picture)
    width, height = size[::-1] if orientation.transpose else size
    filters = [("bwdif", "mode=send_frame:deint=interlaced")] * interlaced
    given = (picture.width, picture.height, picture.format.name, colour.matrix, colour.full_range)
    if given != (width, height, canvas.pixel_format, canvas.colour.matrix, False):
        matrices = f"in_color_matrix={colour.matrix}:out_color_matrix={canvas.colour.matrix}"
        filters += [
            ("scale", f"{width}:{height}:{matrices}:out_range=tv"),
            ("format", canvas.pixel_format),
        ]
    filters += [("transpose", "cclock_flip")] * orientation.transpose
    filters += [("hflip", "")] * orientation.flip_x + [("vflip", "")] * orientation.flip_y
    return filters + [("pad", "{}:{}:-1:-1".format(*canvas.size))] * (size != canvas.size)


def _filtered(
    first: Frame, rest: Iterator[Frame], filters: list[tuple[str, str]]
) -> Iterator[Frame]:
    graph, picture = av.filter.Graph(), first.picture
    entry = graph.add(
        "buffer",
        f"video_size={picture.width}x{picture.height}:pix_fmt={picture.format.name}:time_base=1/25"
        f":pixel_aspect=1:colorspace={picture.colorspace}:range={picture.color_range}",
    )
    graph.link_nodes(
        entry, *(graph.add(*step) for step in filters), graph.add("buffersink")
    ).configure()
    waiting: deque[Frame] = deque()  # the deinterlacer answers a frame late
    for frame in chain([first], rest, [None]):
        if frame:
            frame.picture.pts, frame.picture.time_base = frame.number, Fraction(1, 25)
            waiting.append(frame)
        entry.push(frame.picture if frame else None)
        with suppress(av.BlockingIOError, av.EOFError):
            while waiting:
                done = cast(av.VideoFrame, graph.pull())
                yield waiting.popleft()._replace(picture=done)


def _same_shape(size: tuple[int, int], other: tuple[int, int]) -> bool:
    return abs(size[0] * other[1] / (size[1] * other[0]) - 1) < 0.015


def _even(size: tuple[int, int]) -> tuple[int, int]:
    return max(2, size[0] // 2 * 2), max(2, size[1] // 2 * 2)
