"""The size and shape of an output's picture."""

from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction

from cutdown.core.cut import Cut
from cutdown.core.focus import SHAPE_TOLERANCE, box_at
from cutdown.export.playlist import Piece, videos_of
from cutdown.video.photo.sizes import within
from cutdown.video.picture import fit
from cutdown.video.source import MOST_PIXELS, PHOTO, Source

Size = tuple[int, int]

_PHOTO_FILM_SIZE = (1920, 1080)
_MOSTLY_PHOTOS = 2 / 3


def same_shape(size: Size, other: Size) -> bool:
    return abs(size[0] * other[1] / (size[1] * other[0]) - 1) < SHAPE_TOLERANCE


def even(size: Size) -> Size:
    """4:2:0 video has one colour sample for each 2 × 2 pixels."""
    return max(2, size[0] // 2 * 2), max(2, size[1] // 2 * 2)


def fitted(size: Size, canvas_size: Size) -> Size:
    """The size at which a picture is shown whole on a canvas."""
    return canvas_size if same_shape(size, canvas_size) else even(fit(size, canvas_size))


def shown_size(piece: Piece) -> Size:
    """That of the part of its picture which it shows half-way through."""
    middle_seconds = (piece.start + piece.end) / 2
    return box_at(piece.clip.focus, middle_seconds).pixels(piece.video.source.size)


def main_shown_size(pieces: list[Piece]) -> Size:
    return _longest((shown_size(piece), piece.seconds) for piece in pieces)


def main_size(pieces: list[Piece]) -> Size:
    """The size that is on screen longest."""
    return _longest((natural_size(piece.video.source), piece.seconds) for piece in pieces)


def natural_size(source: Source) -> Size:
    """That of a film which shows it alone."""
    return _photo_film_size(source.size) if source.is_photo else source.size


def _photo_film_size(size: Size) -> Size:
    limit = _PHOTO_FILM_SIZE if size[0] >= size[1] else _PHOTO_FILM_SIZE[::-1]
    return even(within(size, limit))


def footage_size(cut: Cut, pieces: list[Piece]) -> Size:
    """That of the videos, unless the film is mostly photos. Small videos do not blur the photos."""
    photos = [piece for piece in pieces if piece.video.source.is_photo]
    if not photos:
        return _commonest_size(cut, pieces)
    photo_share = sum(piece.seconds for piece in photos) / sum(piece.seconds for piece in pieces)
    size = _commonest_size(cut, photos if photo_share > _MOSTLY_PHOTOS else pieces)
    scale = max(1, min(main_size(photos)) / min(size))
    return even((round(size[0] * scale), round(size[1] * scale)))


def _commonest_size(cut: Cut, pieces: list[Piece]) -> Size:
    """The shape that most of the footage has, chosen or not, at the size that plays longest."""
    footage = _footage(cut, pieces)
    by_shape = [
        (size, sum(seconds for other, seconds in footage.items() if same_shape(size, other)))
        for size in sorted(footage, key=footage.__getitem__, reverse=True)
    ]
    commonest = _longest(by_shape)
    alike = [
        piece
        for piece in pieces
        if piece.video.source.has_picture and same_shape(piece.video.source.size, commonest)
    ]
    filmed = [piece for piece in alike if not piece.video.source.is_photo]
    return main_size(filmed or alike) if alike else commonest


def reshaped(size: Size, aspect: Fraction | None) -> Size:
    """Another shape with the same shorter side, so that 1920 × 1080 at 9:16 is 1080 × 1920."""
    if aspect is None or same_shape(size, (aspect.numerator, aspect.denominator)):
        return size
    shorter = min(even(size))
    longer = 2 * round(shorter * max(aspect, 1 / aspect) / 2)
    return (longer, shorter) if aspect > 1 else (shorter, longer)


def _footage(cut: Cut, pieces: list[Piece]) -> dict[Size, float]:
    """Seconds of footage at each size. A source that no clip uses is known from the cut alone.

    Photos have a say only where nothing else is shown.
    """
    used = {piece.clip.source for piece in pieces}
    filmed = [video for video in videos_of(pieces) if not video.source.is_photo]
    facts = [(video.source.size, video.index.duration_seconds) for video in filmed]
    facts += [
        ((info.width or 0, info.height or 0), info.duration_seconds or 0)
        for info in cut.sources
        if info.source not in used and info.footage != PHOTO
    ]
    if not filmed:
        facts = [(natural_size(piece.video.source), piece.seconds) for piece in pieces]
    footage: dict[Size, float] = defaultdict(float)
    for (width, height), seconds in facts:
        if min(width, height) > 0 and width * height <= MOST_PIXELS:
            footage[width, height] += seconds
    return footage


def _longest(timed: Iterable[tuple[Size, float]]) -> Size:
    """A tie goes to the wider shape, and then to the earlier size."""
    totals: dict[Size, float] = defaultdict(float)
    for size, seconds in timed:
        totals[size] += seconds
    return max(totals, key=lambda size: (round(totals[size], 3), size[0] > size[1]))
