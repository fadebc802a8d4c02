"""The picture by re-encoding all of it: H.264, or HEVC for HDR and 10-bit."""

import struct
from collections.abc import Generator, Iterator
from contextlib import closing
from fractions import Fraction
from itertools import chain, groupby, pairwise
from typing import Any, cast

import av
from av.codec.context import ThreadType
from av.container import OutputContainer
from av.video.frame import PictureType
from av.video.reformatter import ColorRange

from cutdown.core.arrays import Array
from cutdown.core.errors import CutdownError
from cutdown.core.memory import return_freed
from cutdown.core.threads import ahead, cores
from cutdown.core.timespec import clock, merge
from cutdown.export.playlist import Piece, close_runs
from cutdown.export.video import still_footage
from cutdown.export.video.conform import Canvas, canvas_for, conform, conform_views
from cutdown.export.video.cropping import copy_of, views_of
from cutdown.export.video.film import Film
from cutdown.export.video.title import FADE_SECONDS
from cutdown.video.opening import Video, report_unreadable
from cutdown.video.reader import Frame, Reader
from cutdown.video.source import CAPTIONS, RESERVED, UNSPECIFIED

# A constant rate factor at which the loss is hard to see.
QUALITY = "19"
_SMALL_PIXELS = 1280 * 720
# x264's quickest preset, with four of its tools put back. That takes half the time of the next
# preset, for a file of much the same size and quality.
LARGE_PICTURE_OPTIONS = {
    "preset": "ultrafast",
    "x264-params": "cabac=1:deblock=0,0:8x8dct=1:bframes=2",
}
_KEYFRAME_SECONDS = 2
_FADE_RATE = 25
_FRAMES_AHEAD = 4
_MOST_THREADS = 16
_SAME_DAMAGE_SECONDS = 0.5
"""Lost frames that are so near together are named as one stretch."""
# Below this many pixels a second, slides encode quickly anyway, and keep their steady rate.
_COSTLY_PIXEL_RATE = 1280 * 720 * 20

# FFmpeg's AVMasteringDisplayMetadata: x and y of red, green, blue and white, then the least and
# the greatest luminance, each as a fraction; then whether the colours and luminances are known.
_MASTERING_RECORD = struct.Struct("20i2i")
_CHROMATICITY_UNITS, _LUMINANCE_UNITS = 50_000, 10_000


def encode_picture(
    output: OutputContainer, film: Film, stamps: Array, tick: Fraction
) -> Generator["av.Packet[Any]", None, None]:
    """Add the picture's stream. `stamps` are the frames' times, and the end, in `tick`s."""
    assert film.size is not None
    return_freed()
    canvas = canvas_for(film.pieces, film.size, film.options.height)
    overlays = []
    if film.has_lettering:
        from cutdown.export.video.burning import overlays_for

        overlays = overlays_for(film, canvas.size, hdr=canvas.colour.is_hdr)
    is_still = canvas.colour.bits == 8 and still_footage.is_still(film.pieces)
    video = film.pieces[0].video
    stream = _add_stream(output, canvas, video, tick, is_still=is_still)
    is_costly = canvas.size[0] * canvas.size[1] * video.frame_rate >= _COSTLY_PIXEL_RATE

    # Closed captions travel on the frames, so none of those may go.
    has_closed_captions = any(CAPTIONS in piece.video.source.records for piece in film.pieces)

    def lettered(pictures: Iterator[av.VideoFrame]) -> Iterator[av.VideoFrame]:
        for picture in pictures:
            picture.time_base = tick
            for overlay in overlays:
                overlay.draw(picture, picture.time)
            yield picture

    def packets() -> Generator["av.Packet[Any]", None, None]:
        with closing(ahead(_pictures(film.pieces, stamps, canvas), _FRAMES_AHEAD)) as decoded:
            pictures = lettered(
                _repeated_under_title(decoded, int(stamps[-1]), tick) if film.title else decoded
            )
            if is_still and is_costly and film.speech and not has_closed_captions:
                pictures = still_footage.without_repeats(pictures)
            yield from _encoded(stream, pictures, int(stamps[-1]))

    return packets()


def _repeated_under_title(
    pictures: Iterator[av.VideoFrame], end_stamp: int, tick: Fraction
) -> Iterator[av.VideoFrame]:
    """A frame that is held is repeated, so that a title can fade on it."""
    step, last_stamp = round(1 / (_FADE_RATE * tick)), round(FADE_SECONDS[1] / tick)
    for picture, following in pairwise(chain(pictures, [None])):
        assert picture is not None
        stop = min((following.pts or 0) if following else end_stamp, last_stamp + 2 * step)
        stamps = range((picture.pts or 0) + step, stop - step + 1, step)
        unlettered = copy_of(picture) if stamps else picture
        yield picture
        for stamp in stamps:
            repeat = copy_of(unlettered)
            repeat.pts = stamp
            yield repeat


def _encoded(
    stream: av.VideoStream, pictures: Iterator[av.VideoFrame], end_stamp: int
) -> Iterator["av.Packet[Any]"]:
    """Each picture lasts until the next one, and the last until `end_stamp`."""
    durations = {}
    for picture, following in pairwise(chain(pictures, [None, None])):
        if picture:
            stamp = picture.pts or 0
            durations[stamp] = ((following.pts or 0) if following else end_stamp) - stamp
        for packet in stream.encode(picture):  # None, at the end, empties the encoder
            packet.duration = durations.pop(packet.pts or 0)
            yield packet


def _pictures(
    pieces: list[Piece], stamps: Array, canvas: Canvas
) -> Generator[av.VideoFrame, None, None]:
    frames_before = 0
    for video, own in groupby(pieces, lambda piece: piece.video):
        with Reader(video, threads=cores()) as reader:  # the encoder fills the cores
            for run in close_runs(own):
                for piece, frames in _frames_by_piece(reader, run, canvas):
                    own_stamps, is_key = stamps[frames_before:], piece is run[0]
                    yield from _piece_pictures(frames, piece, own_stamps, is_key=is_key)
                    frames_before += piece.stop - piece.first


def _frames_by_piece(
    reader: Reader, run: list[Piece], canvas: Canvas
) -> Iterator[tuple[Piece, Iterator[Frame]]]:
    """One pass of the decoder serves a run, except where two pieces share a held frame."""
    shared = [at for at in range(1, len(run)) if run[at].first < run[at - 1].stop]
    for first, stop in pairwise([0, *shared, len(run)]):
        numbers = chain.from_iterable(range(piece.first, piece.stop) for piece in run[first:stop])
        frames = _conformed(reader.frames(numbers), run[first:stop], canvas)
        waiting: list[Frame] = []
        for piece in run[first:stop]:
            yield piece, _before(piece.stop, frames, waiting)


def _conformed(frames: Iterator[Frame], pieces: list[Piece], canvas: Canvas) -> Iterator[Frame]:
    source = pieces[0].video.source
    if source.is_photo or any(piece.is_cropped for piece in pieces):
        return conform_views(frames, source, canvas, views_of(pieces, canvas.size))
    return conform(frames, source, canvas)


def _before(stop: int, frames: Iterator[Frame], waiting: list[Frame]) -> Iterator[Frame]:
    """The frames up to a number. The first that is past it is left `waiting` for the next call."""
    for frame in chain([waiting.pop()] if waiting else [], frames):
        if frame.number >= stop:
            waiting.append(frame)
            return
        yield frame


def _piece_pictures(
    frames: Iterator[Frame], piece: Piece, stamps: Array, *, is_key: bool
) -> Iterator[av.VideoFrame]:
    """Frames that cannot be decoded are left out, and said. To lose all of them is an error."""
    source, edges = piece.video.source, piece.video.index.edges
    expected, lost = piece.first, []
    for number, _, picture in frames:
        if number < expected:  # damage can make a decoder answer out of order
            continue
        if number > expected:
            lost.append((edges[expected], edges[number]))
        # A piece opens at its own start, even if its first frames are lost.
        opens = expected == piece.first
        picture.pts = int(stamps[0 if opens else number - piece.first])
        picture.pict_type = PictureType.I if opens and is_key else PictureType.NONE
        expected = number + 1
        yield picture
    if expected == piece.first:
        raise CutdownError(
            f"{source.path}: no picture can be decoded from {clock(piece.start)} to "
            f"{clock(piece.end)}; it is damaged there, so take that clip out of the cut"
        )
    if expected < piece.stop:
        lost.append((edges[expected], edges[piece.stop]))
    report_unreadable(source.path, merge(lost, _SAME_DAMAGE_SECONDS))


def _add_stream(
    output: OutputContainer, canvas: Canvas, video: Video, tick: Fraction, *, is_still: bool
) -> av.VideoStream:
    colour = canvas.colour
    name, keyframe_seconds = "libx264", _KEYFRAME_SECONDS
    if colour.bits > 8:
        settings = ["log-level=none", "open-gop=0", f"pools={cores()}"]
        settings += _mastering_settings(video.source.mastering_display)
        name, options = "libx265", {"preset": "superfast", "x265-params": ":".join(settings)}
    elif is_still:
        options, keyframe_seconds = still_footage.X264_OPTIONS, still_footage.KEYFRAME_SECONDS
    else:
        is_small = canvas.size[0] * canvas.size[1] <= _SMALL_PIXELS
        options = {"preset": "veryfast"} if is_small else LARGE_PICTURE_OPTIONS
    options = options | {"crf": QUALITY, "forced-idr": "1", "a53cc": "1"}  # closed captions stay

    stream = cast(av.VideoStream, output.add_stream(name, video.frame_rate, options))
    encoder = stream.codec_context
    encoder.width, encoder.height = canvas.size
    encoder.pix_fmt, encoder.sample_aspect_ratio = canvas.pixel_format, Fraction(1)
    encoder.colorspace, encoder.color_range = colour.matrix, ColorRange.MPEG
    encoder.color_primaries, encoder.color_trc = _stated(colour.primaries), _stated(colour.transfer)
    encoder.thread_type = ThreadType.FRAME
    encoder.thread_count = min(_MOST_THREADS, cores() * 3 // 2)  # x264's own rule
    encoder.gop_size = max(1, round(keyframe_seconds * video.frame_rate))
    stream.time_base = encoder.time_base = tick
    if name == "libx265" and output.format.name != "matroska":
        stream.codec_tag = "hvc1"  # the only tag that Apple's players accept
    return stream


def _stated(code: int) -> int:
    """Encoders refuse the two reserved codes for primaries and transfer."""
    return UNSPECIFIED if code in (0, RESERVED) else code


def _mastering_settings(record: bytes) -> list[str]:
    """The mastering display as x265 takes it, if the source says what it was."""
    if len(record) < _MASTERING_RECORD.size:
        return []
    *terms, has_colours, has_luminance = _MASTERING_RECORD.unpack_from(record)
    if not (has_colours and has_luminance):
        return []
    values = [top / (bottom or 1) for top, bottom in zip(terms[::2], terms[1::2], strict=True)]
    coordinates = [round(value * _CHROMATICITY_UNITS) for value in values[:8]]
    red, green, blue, white = (
        f"({x},{y})" for x, y in zip(coordinates[::2], coordinates[1::2], strict=True)
    )
    least, greatest = (round(value * _LUMINANCE_UNITS) for value in values[8:])
    return [f"master-display=G{green}B{blue}R{red}WP{white}L({greatest},{least})"]
