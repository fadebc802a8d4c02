"""A cut in whole frames at a standard rate, which is what every editor's format needs."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from cutdown.core.arrays import Array
from cutdown.core.spanset import EPSILON_SECONDS
from cutdown.export.caption_breaks import Caption
from cutdown.export.chapters import chapter_marks
from cutdown.export.playlist import Piece, Rendering, name_of, plain, videos_of
from cutdown.export.shape import Size, footage_size, main_size, natural_size, reshaped
from cutdown.export.timelines.framing import Framing, framings_of
from cutdown.export.timelines.timecode import Counting, parse_timecode
from cutdown.export.video.music import Mix
from cutdown.export.video.title import FADE_SECONDS, LETTER_SHARE
from cutdown.video.opening import Video
from cutdown.video.source import Source
from cutdown.video.timecode import Start, stored_start

_STANDARD_RATES = (
    *(Fraction(rate) for rate in (24, 25, 30, 50, 60)),
    *(Fraction(rate * 1000, 1001) for rate in (24, 30, 60)),
)
# Of two standard rates that fit equally well, the nearer wins: 120 goes to 60, and not to 24.
_COST_PER_MULTIPLE = 2e-5
# A phone's rate wanders by less than this share.
_RATE_TOLERANCE = 0.01
_SIZE_WITHOUT_PICTURES = (1920, 1080)
_SILENT_DECIBELS = -96


@dataclass(frozen=True, eq=False)
class Media:
    """A source, with its own rate and timecode: editors link to a file by those."""

    video: Video
    number: int
    counting: Counting
    start: Start
    """The embedded timecode of the first frame. It may count at another rate than the picture."""

    @property
    def source(self) -> Source:
        return self.video.source

    @property
    def rate(self) -> Fraction:
        return self.counting.rate

    @property
    def start_seconds(self) -> Fraction:
        return self.start.frame / self.start.rate

    def start_frame(self, rate: Fraction) -> int:
        """The frame that has the same timecode at `rate`, where 29.97 counts as 30 does."""
        timecode_seconds = Fraction(self.start.frame, max(1, round(self.start.rate)))
        return whole(timecode_seconds * max(1, round(rate)))

    @property
    def name(self) -> str:
        return plain(self.source.path.name)

    @property
    def url(self) -> str:
        return self.source.path.as_uri()

    @property
    def stored_size(self) -> Size:
        """Upright, but before its pixels are made square."""
        width, height = self.source.size if self.source.is_photo else self.source.stored_size
        return (height, width) if self.source.orientation.transpose else (width, height)

    @property
    def pixel_aspect(self) -> Fraction:
        stored = self.source.pixel_aspect
        return 1 / stored if self.source.orientation.transpose else stored

    def frames(self, rate: Fraction) -> int:
        return whole(self.video.index.duration_seconds * rate)


class Marker(NamedTuple):
    """Where a chapter begins."""

    frame: int
    """Of the timeline."""
    title: str


class Level(NamedTuple):
    seconds: float
    """Into the clip."""
    gain: float

    @property
    def decibels(self) -> float:
        return max(_SILENT_DECIBELS, 20 * math.log10(self.gain)) if self.gain else _SILENT_DECIBELS


@dataclass(frozen=True)
class Item:
    """A clip on the timeline."""

    media: Media
    name: str
    label: str
    source_seconds: float
    """Where it starts, from the start of the file and not from its timecode."""
    record_in: int
    """Where it starts, in frames of the timeline."""
    length: int
    """In frames of the timeline."""
    seconds: Fraction
    """The same length as a time."""
    speed: float = 1.0
    markers: tuple[Marker, ...] = ()
    framings: tuple[Framing, ...] = ()
    levels: tuple[Level, ...] = ()
    """Of its sound, if that is not played as it is."""

    def source_length(self, rate: Fraction) -> int:
        """How much of its source it plays, in frames at `rate`."""
        return max(1, whole(self.seconds * rate * self.speed))

    def source_in(self, rate: Fraction) -> int:
        """Its first frame at `rate`. Rounding never takes its last past the end of the file."""
        latest = self.media.frames(rate) - self.source_length(rate)
        return max(0, min(whole(self.source_seconds * rate), latest))


@dataclass(frozen=True)
class Timeline:
    name: str
    counting: Counting
    size: Size
    main: Media
    """The source whose rate, counting and colour the timeline takes."""
    media: list[Media]
    items: list[Item]
    music: list[Item]
    """One for each time that the track plays through."""
    title: str | None

    @property
    def rate(self) -> Fraction:
        return self.counting.rate

    @property
    def footage(self) -> list[Media]:
        """The media without the music."""
        return list(dict.fromkeys(item.media for item in self.items))

    @property
    def markers(self) -> list[Marker]:
        return [marker for item in self.items for marker in item.markers]

    @property
    def length(self) -> int:
        return sum(item.length for item in self.items)

    @property
    def title_pixels(self) -> int:
        return round(LETTER_SHARE * min(self.size))

    @property
    def title_length(self) -> int:
        return min(self.length, whole(FADE_SECONDS[1] * self.rate))


def whole(frames: float | Fraction) -> int:
    """Halves round up, where `round` would send them to the even number."""
    return math.floor(frames + 0.5)


def standard_rate(rate: Fraction) -> Fraction:
    """The standard rate that is nearest to this one, or to a whole multiple or part of it."""

    def misfit(standard: Fraction) -> float:
        ratio = float(max(rate, standard) / min(rate, standard))
        return abs(ratio - round(ratio)) / ratio + _COST_PER_MULTIPLE * round(ratio)

    return min(_STANDARD_RATES, key=misfit)


def lay_out(rendering: Rendering) -> Timeline:
    pieces = rendering.pieces
    media = {video: _media(video, number) for number, video in enumerate(videos_of(pieces), 1)}
    main, size = media[pieces[0].video], _SIZE_WITHOUT_PICTURES
    if pictures := [piece for piece in pieces if piece.video.source.has_picture]:
        filmed = [piece for piece in pictures if not piece.video.source.is_photo] or pictures
        longest = main_size(filmed)
        main = next(media[own.video] for own in filmed if natural_size(own.video.source) == longest)
        size = footage_size(rendering.cut, pictures)
    counting = Counting.at(standard_rate(main.rate), prefer_drop_frame=main.counting.drop_frame)
    size = reshaped(size, rendering.options.aspect_ratio)
    cut, laps = rendering.cut, []
    mix = Mix(cut.finishing.music, pieces, cut.voices) if cut.finishing.music else None
    if mix:
        track = media.setdefault(mix.video, _media(mix.video, len(media) + 1))
        laps = _laps(mix, track, counting.rate)
    lines = (cut.finishing.title or "").splitlines()
    return Timeline(
        name=plain(rendering.path.stem),
        counting=counting,
        size=size,
        main=main,
        media=list(media.values()),
        items=_items(pieces, media, counting.rate, chapter_marks(cut, pieces), size, mix),
        music=laps,
        title="\n".join(map(plain, lines)) or None,
    )


def _laps(mix: Mix, track: Media, rate: Fraction) -> list[Item]:
    items = []
    for lap in mix.laps:
        record_in = whole(lap.offset * rate)
        if length := whole(lap.end_offset * rate) - record_in:
            levels = _levels(mix.corners, mix.levels, lap.offset, lap.end_offset)
            seconds = length / rate
            items.append(
                Item(track, track.name, "", lap.start, record_in, length, seconds, levels=levels)
            )
    return items


def _levels(
    corners: Array, gains_at: Callable[[Array], Array], start: float, end: float
) -> tuple[Level, ...]:
    """For the clip between these times of the film. One is enough if the level is steady."""
    times = np.concatenate([[start], corners[(corners > start) & (corners < end)], [end]])
    gains = gains_at(times)
    levels = tuple(map(Level, (times - start).tolist(), gains.tolist()))
    return levels if np.ptp(gains) else levels[:1]


def _items(
    pieces: list[Piece],
    media: dict[Video, Media],
    rate: Fraction,
    chapters: list[Caption],
    size: Size,
    mix: Mix | None,
) -> list[Item]:
    """Ends are placed on the output's clock, so there are no gaps and rounding never adds up."""
    items, record_in = [], 0
    waiting = deque(chapters)
    for piece in pieces:
        length = max(1, whole(piece.end_offset * rate) - record_in)
        markers = []
        while waiting and waiting[0].start < piece.end_offset - EPSILON_SECONDS:
            chapter = waiting.popleft()
            into_item = min(whole((chapter.start - piece.offset) * rate), length - 1)
            markers.append(Marker(record_in + into_item, chapter.text))
        levels: tuple[Level, ...] = ()
        if mix and piece.video.source.sounds:
            levels = _levels(mix.corners, mix.own_levels, piece.offset, piece.end_offset)
        items.append(
            Item(
                media=media[piece.video],
                name=name_of(piece),
                label=plain(piece.clip.label or ""),
                source_seconds=piece.start,
                record_in=record_in,
                length=length,
                seconds=length / rate,
                speed=float(piece.clip.speed),
                markers=tuple(markers),
                framings=framings_of(piece, size),
                levels=levels,
            )
        )
        record_in += length
    return items


def _media(video: Video, number: int) -> Media:
    source, rate = video.source, _nominal_rate(video.frame_rate)
    start = stored_start(source) or parse_timecode(source.tags.get("timecode", ""), rate)
    if source.has_picture:  # a timecode track may state 29.97 as 2997 / 100
        start = start._replace(rate=_nominal_rate(start.rate))
    return Media(video, number, Counting.at(rate, prefer_drop_frame=start.drop_frame), start)


def _nominal_rate(measured: Fraction) -> Fraction:
    """The rate that the camera was set to: 59.999 was 60, and 15 was 15."""
    standard = standard_rate(measured)
    if measured > standard:
        nominal = standard * round(measured / standard)
    else:
        nominal = standard / round(standard / measured)
    return nominal if abs(nominal / measured - 1) < _RATE_TOLERANCE else measured
