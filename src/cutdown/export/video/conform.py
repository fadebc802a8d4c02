"""Brings frames of any source to one upright size and one kind of colour, for the encoder."""

from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, groupby
from typing import cast

import av
from av.filter.context import FilterContext

from cutdown.export.playlist import Piece
from cutdown.export.shape import Size, even, fitted
from cutdown.export.video.cropping import View, cut_out, shrunk_once
from cutdown.video.picture import fit, to_rgb
from cutdown.video.reader import Frame
from cutdown.video.source import BT709, Colour, Orientation, Source, colour_of

# The fill is blurred at this small size, which is quick, and looks the same at any resolution.
_FILL_BOX = (96, 96)
_FILL_BLUR_PIXELS = 3
# Filters need a clock, and any will do: frames get their real times afterwards.
_FILTER_TICK = Fraction(1, 25)

Filter = tuple[str, str]
"""An FFmpeg filter's name and arguments."""
_DEINTERLACE: Filter = ("bwdif", "mode=send_frame:deint=interlaced")


@dataclass(frozen=True)
class Canvas:
    size: Size
    colour: Colour

    @property
    def pixel_format(self) -> str:
        return "yuv420p10le" if self.colour.bits > 8 else "yuv420p"


def canvas_for(pieces: list[Piece], size: Size, most_height: int | None) -> Canvas:
    if most_height is not None and most_height < size[1]:
        size = fit(size, (size[0], int(most_height)))
    return Canvas(even(size), common_colour(pieces))


def common_colour(pieces: list[Piece]) -> Colour:
    """HDR is kept if every source has the same kind, and tone-mapped otherwise."""
    colours = [piece.video.source.colour for piece in pieces]
    kinds = {colour.transfer if colour.is_hdr else None for colour in colours}
    if len(kinds) > 1:
        return Colour(BT709, BT709, BT709, full_range=False, bits=8)
    is_deep = colours[0].is_hdr or all(colour.bits > 8 for colour in colours)
    return colours[0]._replace(full_range=False, bits=10 if is_deep else 8)


def conform(frames: Iterator[Frame], source: Source, canvas: Canvas) -> Iterator[Frame]:
    """Footage of another shape is shown whole, over a blurred enlargement of itself."""
    size = fitted(source.size, canvas.size)
    return _shown(frames, source, size, canvas, interlaced=source.interlaced)


def conform_views(
    frames: Iterator[Frame], source: Source, canvas: Canvas, views: Mapping[int, View]
) -> Iterator[Frame]:
    """As `conform`, where only a part of each frame is shown."""
    if source.interlaced:
        frames = _deinterlaced(frames)
    if source.is_photo:
        frames = shrunk_once(frames, views.values())
    parts = (own._replace(picture=cut_out(own.picture, views[own.number])) for own in frames)
    for size, alike in groupby(parts, lambda part: views[part.number].size):
        yield from _shown(alike, source, size, canvas, interlaced=False)


def _deinterlaced(frames: Iterator[Frame]) -> Iterator[Frame]:
    for first, run in _runs_of_one_format(frames):
        yield from _filtered(run, _graph(first, [_DEINTERLACE]))


def _shown(
    frames: Iterator[Frame], source: Source, size: Size, canvas: Canvas, *, interlaced: bool
) -> Iterator[Frame]:
    """Upright, at `size`, in the middle of the canvas."""
    orientation = source.orientation
    if source.colour.is_hdr and not canvas.colour.is_hdr:
        frames = (_tone_mapped(frame, source, size) for frame in frames)
        orientation = Orientation()  # tone mapping turns the picture upright too
    fill = None if size == canvas.size else (size, canvas)
    for first, run in _runs_of_one_format(frames):
        filters = _filters(first, interlaced, orientation, size, canvas)
        yield from _filtered(run, _graph(first, filters, fill)) if filters or fill else run


def _runs_of_one_format(frames: Iterator[Frame]) -> Iterator[tuple[av.VideoFrame, Iterator[Frame]]]:
    """Each with its first picture."""
    for _, alike in groupby(frames, _picture_format):
        first = next(alike)
        yield first.picture, chain([first], alike)  # noqa: B031 (the rest of the group)


def _tone_mapped(frame: Frame, source: Source, size: Size) -> Frame:
    return frame._replace(picture=av.VideoFrame.from_ndarray(to_rgb(frame.picture, source, size)))


def _picture_format(frame: Frame) -> tuple[int, int, str]:
    return frame.picture.width, frame.picture.height, frame.picture.format.name


def _filters(
    picture: av.VideoFrame, interlaced: bool, orientation: Orientation, size: Size, canvas: Canvas
) -> list[Filter]:
    """What makes a picture progressive, upright, of `size`, and of the canvas's colour."""
    filters = [_DEINTERLACE] if interlaced else []
    colour = colour_of(picture)
    width, height = size[::-1] if orientation.transpose else size
    given = (picture.width, picture.height, picture.format.name, colour.matrix, colour.full_range)
    if given != (width, height, canvas.pixel_format, canvas.colour.matrix, False):
        matrices = f"in_color_matrix={colour.matrix}:out_color_matrix={canvas.colour.matrix}"
        filters.append(("scale", f"{width}:{height}:{matrices}:out_range=tv"))
        filters.append(("format", canvas.pixel_format))
    if orientation.transpose:
        filters.append(("transpose", "cclock_flip"))
    if orientation.flip_x:
        filters.append(("hflip", ""))
    if orientation.flip_y:
        filters.append(("vflip", ""))
    return filters


def _graph(
    picture: av.VideoFrame, filters: list[Filter], fill: tuple[Size, Canvas] | None = None
) -> av.filter.Graph:
    """`fill` has the size that the filters give, and the larger canvas to be filled round it."""
    graph = av.filter.Graph()
    entry = graph.add(
        "buffer",
        f"video_size={picture.width}x{picture.height}:pix_fmt={picture.format.name}"
        f":time_base={_FILTER_TICK}:pixel_aspect=1"
        f":colorspace={picture.colorspace}:range={picture.color_range}",
    )
    last = _extend(graph, entry, filters)
    if fill:
        last = _over_blurred_fill(graph, last, *fill)
    _extend(graph, last, [("buffersink", "")])
    graph.configure()
    return graph


def _over_blurred_fill(
    graph: av.filter.Graph, picture: FilterContext, size: Size, canvas: Canvas
) -> FilterContext:
    split = _extend(graph, picture, [("split", "2")])
    middle, small = even(fit(canvas.size, size)), even(fit(canvas.size, _FILL_BOX))
    fill = _extend(
        graph,
        split,
        [
            ("crop", f"{middle[0]}:{middle[1]}"),
            ("scale", f"{small[0]}:{small[1]}:flags=area"),
            ("gblur", f"sigma={_FILL_BLUR_PIXELS}"),
            ("scale", f"{canvas.size[0]}:{canvas.size[1]}:flags=bilinear"),
        ],
    )
    depth = "yuv420p10" if canvas.colour.bits > 8 else "yuv420"
    overlay = _extend(graph, fill, [("overlay", f"(W-w)/2:(H-h)/2:format={depth}")])
    split.link_to(overlay, 1, 1)
    return _extend(graph, overlay, [("format", canvas.pixel_format)])


def _extend(graph: av.filter.Graph, last: FilterContext, filters: list[Filter]) -> FilterContext:
    """Chain filters after `last`, and return the new last."""
    for name, arguments in filters:
        added = graph.add(name, arguments or None)
        last.link_to(added)
        last = added
    return last


def _filtered(frames: Iterator[Frame], graph: av.filter.Graph) -> Iterator[Frame]:
    waiting: deque[Frame] = deque()  # the deinterlacer and the overlay answer a frame late

    def finished() -> Iterator[Frame]:
        with suppress(av.BlockingIOError, av.EOFError):
            while waiting:
                picture = cast(av.VideoFrame, graph.pull())
                yield waiting.popleft()._replace(picture=picture)

    for count, frame in enumerate(frames):
        frame.picture.pts, frame.picture.time_base = count, _FILTER_TICK
        waiting.append(frame)
        graph.push(frame.picture)
        yield from finished()
    graph.push(None)
    yield from finished()
