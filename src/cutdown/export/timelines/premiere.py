"""Final Cut 7's XML, as Premiere Pro writes and reads it.

The format has one track for each sound channel. Premiere marks a pair of them as the two halves
of one stereo track, and joins them again when it reads the file.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from cutdown.export.playlist import Rendering
from cutdown.export.shape import Size
from cutdown.export.templating import fill_template
from cutdown.export.timelines.losses import EVERYTHING, warn_of_losses
from cutdown.export.timelines.timecode import Counting
from cutdown.export.timelines.timeline import Item, Media, lay_out, standard_rate, whole

_TEMPLATE = Path(__file__).with_name("templates") / "timeline.xml"
_FIELD_DOMINANCE = {"progressive": "none", "top": "upper", "bottom": "lower"}
# The only pixel shapes that the format can name, and whether each is "anamorphic" (16:9).
_PIXEL_ASPECTS = {
    Fraction(1): ("square", False),
    Fraction(10, 11): ("NTSC-601", False),
    Fraction(40, 33): ("NTSC-601", True),
    Fraction(59, 54): ("PAL-601", False),
    Fraction(118, 81): ("PAL-601", True),
    Fraction(4, 3): ("HD-(1440x1080)", False),
    Fraction(3, 2): ("HD-(1280x1080)", False),
}
# Standard definition has two conventions, which differ by 2.3%.
_PIXEL_ASPECT_TOLERANCE = 0.025


class Picture(NamedTuple):
    size: Size
    pixel_aspect: str = "square"
    anamorphic: bool = False
    field_dominance: str = "none"


class Lane(NamedTuple):
    """One track of the XML, which holds one channel of a source's sound track."""

    is_music: bool
    sound_number: int
    is_stereo: bool
    channel: int


Part = tuple[int, Lane | None]
"""A channel of a source, and its lane; or 0 and None, for the picture."""


@dataclass(frozen=True)
class ClipItem:
    """An item's picture, or one channel of its sound."""

    item: Item
    lane: Lane | None
    source_channel: int
    """Counted from 1, through all of the file's sound tracks."""
    track_index: int
    clip_index: int

    @property
    def id(self) -> str:
        return f"{self.media_type}-{self.track_index}-{self.clip_index}"

    @property
    def media_type(self) -> str:
        return "video" if self.lane is None else "audio"


def write_premiere_xml(rendering: Rendering, draft: Path) -> None:
    timeline = lay_out(rendering)
    parts = {item: _parts_of_clip(item) for item in timeline.items}
    parts |= {item: _parts_of_music(item) for item in timeline.music}
    lanes = sorted({lane for own in parts.values() for _, lane in own if lane})
    linked = _clip_items(parts, lanes)
    tracks: dict[Lane | None, list[ClipItem]] = {lane: [] for lane in (None, *lanes)}
    for clip_items in linked.values():
        for clip_item in clip_items:
            tracks[clip_item.lane].append(clip_item)
    # A file is described where the XML first mentions it, and referred to after that.
    first_mentions: dict[Media, ClipItem] = {}
    for track in tracks.values():
        for clip_item in track:
            first_mentions.setdefault(clip_item.item.media, clip_item)
    text = fill_template(
        _TEMPLATE,
        timeline=timeline,
        sequence_picture=Picture(timeline.size),
        lanes=lanes,
        tracks=tracks,
        linked=linked,
        first_mentions=first_mentions,
        picture_of=_picture,
        counting_of=_counting,
        whole=whole,
    )
    draft.write_bytes(text.encode())
    warn_of_losses(rendering, carried=EVERYTHING)


def _lanes(media: Media) -> Iterator[Lane]:
    for number, track in enumerate(media.source.sounds):
        for channel in range(track.channels):
            yield Lane(False, number, track.channels == 2, channel)


def _parts_of_clip(item: Item) -> list[Part]:
    picture: list[Part] = [(0, None)] if item.media.source.has_picture else []
    return [*picture, *enumerate(_lanes(item.media), 1)]


def _parts_of_music(item: Item) -> list[Part]:
    sounds = item.media.source.sounds
    return [
        (source_channel, lane._replace(is_music=True))
        for source_channel, lane in enumerate(_lanes(item.media), 1)
        if sounds[lane.sound_number].default
    ]


def _clip_items(parts: dict[Item, list[Part]], lanes: list[Lane]) -> dict[Item, list[ClipItem]]:
    """Each item's picture and sound, which an editor moves together."""
    linked: dict[Item, list[ClipItem]] = {}
    placed: Counter[Lane | None] = Counter()
    for item, own in parts.items():
        linked[item] = []
        for source_channel, lane in own:
            placed[lane] += 1
            track_index = 1 if lane is None else lanes.index(lane) + 1
            linked[item].append(ClipItem(item, lane, source_channel, track_index, placed[lane]))
    return linked


def _picture(media: Media) -> Picture:
    """Pixels of a shape that has no name are declared square, at the size that is shown."""
    dominance = _FIELD_DOMINANCE[media.source.field_order]
    for aspect, (name, anamorphic) in _PIXEL_ASPECTS.items():
        if abs(media.pixel_aspect / aspect - 1) < _PIXEL_ASPECT_TOLERANCE:
            return Picture(media.stored_size, name, anamorphic, dominance)
    return Picture(media.source.size, field_dominance=dominance)


def _counting(media: Media) -> Counting:
    """The source's own, unless it is a rate such as 12.5, which the format cannot state."""
    is_whole = media.rate.denominator == 1 or (media.rate * 1001 / 1000).denominator == 1
    return media.counting if is_whole else Counting(standard_rate(media.rate))
