"""A cut in whole frames at a standard rate, which is what every editor's format needs."""

import math
import re
from dataclasses import dataclass
from fractions import Fraction

from cutdown.export.playlist import Piece, plain, title
from cutdown.export.video.conform import main_size
from cutdown.video.opening import Video

_RATES = [Fraction(n) for n in (24, 25, 30, 50, 60)] + [
    Fraction(n * 1000, 1001) for n in (24, 30, 60)
]


@dataclass(frozen=True, eq=False)
class Media:
    video: Video
    number: int
    rate: Fraction
    """The nearest rate that editors know, which may be above 60."""
    start_seconds: Fraction
    """The embedded timecode of the first frame."""
    drop_frame: bool

    @property
    def name(self) -> str:
        return plain(self.video.source.path.name)

    @property
    def url(self) -> str:
        return self.video.source.path.as_uri()

    def frames(self, rate: Fraction) -> int:
        return whole(self.video.index.duration_seconds * rate)


@dataclass(frozen=True)
class Item:
    """Counts are in frames of the timeline, and ends are exclusive."""

    media: Media
    name: str
    label: str
    source_in: int
    """From the start of the file, not from its timecode."""
    record_in: int
    length: int
    speed: float

    @property
    def source_length(self) -> int:
        return max(1, whole(self.length * self.speed))


@dataclass(frozen=True)
class Timeline:
    name: str
    rate: Fraction
    drop_frame: bool
    size: tuple[int, int]
    media: list[Media]
    items: list[Item]

    @property
    def length(self) -> int:
        return sum(item.length for item in self.items)


def whole(frames: float | Fraction) -> int:
    return math.floor(frames + 0.5)


def standard_rate(rate: Fraction) -> Fraction:
    """The standard rate that is nearest to this one, or to a whole multiple or part of it."""

    def misfit(standard: Fraction) -> float:
        ratio = float(max(rate, standard) / min(rate, standard))
        return abs(ratio - round(ratio)) / ratio + 2e-5 * round(ratio)

    return min(_RATES, key=misfit)


def lay_out(name: str, pieces: list[Piece]) -> Timeline:
    videos = dict.fromkeys(piece.video for piece in pieces)
    media = {video: _media(video, number) for number, video in enumerate(videos, 1)}
    size = main_size(pieces)
    main = next(m for m in media.values() if m.video.source.size == size)
    rate, items, record = standard_rate(main.rate), [], 0
    for piece in pieces:
        # Ends are placed on the output's clock, so there are no gaps and rounding never adds up.
        length = max(1, whole((piece.offset + piece.seconds) * rate) - record)
        own, speed = media[piece.video], piece.clip.speed
        source_in = max(0, min(whole(piece.start * rate), own.frames(rate) - whole(length * speed)))
        items.append(
            Item(own, title(piece), plain(piece.clip.label or ""), source_in, record, length, speed)
        )
        record += length
    return Timeline(plain(name), rate, main.drop_frame, size, list(media.values()), items)


def _media(video: Video, number: int) -> Media:
    rate = standard_rate(video.frame_rate)
    rate *= max(1, round(video.frame_rate / rate))
    match = re.fullmatch(r"(\d+):(\d+):(\d+)([:;.])(\d+)", video.source.tags.get("timecode", ""))
    if not match:
        return Media(video, number, rate, Fraction(0), False)
    minutes, base = int(match[1]) * 60 + int(match[2]), round(rate)
    frames = (minutes * 60 + int(match[3])) * base + int(match[5])
    drops = match[4] != ":" and rate.denominator == 1001 and base % 30 == 0
    if drops:  # two numbers in thirty are skipped each minute, except every tenth
        frames -= base // 15 * (minutes - minutes // 10)
    return Media(video, number, rate, frames / rate, drops)
