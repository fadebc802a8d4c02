"""What a camera noted in a photo, by EXIF (CIPA DC-008) and XMP. What is damaged is not known."""

import re
import struct
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta, timezone
from typing import NamedTuple

from PIL.ExifTags import GPS, IFD, Base, Interop

# The keys of a photo's `Source.tags`. The first two are those that a video has for the same.
TAKEN = "creation_time"
LIVE_PHOTO = "com.apple.quicktime.content.identifier"
CAMERA = "camera"
"""Only where an exposure is noted too: a phone signs its screenshots, and a scanner its pages."""
BURST = "burst"
REMARK = "remark"

_ENTRY_BYTES, _INLINE_BYTES = 12, 4
_TEXT, _FRACTION = 2, 5
_BYTES_OF_KIND = {1: 1, _TEXT: 1, 3: 2, 4: 4, _FRACTION: 8, 7: 1, 13: 4}
_CHARACTER_CODE_BYTES = 8
_APPLE_NOTE, _APPLE_TABLE_PLACE = b"Apple iOS\0", 14
_APPLE_BURST, _APPLE_LIVE_PHOTO = 0x0B, 0x11
_UNCALIBRATED, _ADOBE_RGB_RULE = 0xFFFF, "R03"
_UNSET_CLOCK_YEAR = 1970
_ZONE_STEP = timedelta(minutes=15)
_FARTHEST_ZONE = timedelta(hours=14)
# A satellite fix that is older than this says nothing sure about the zone.
_STALE_FIX = timedelta(minutes=5)
_DATE = re.compile(r"(\d{4})\D(\d\d)\D(\d\d)\D(\d\d)\D(\d\d)\D(\d\d)")
_OFFSET = re.compile(r"([+-])([01]\d):([0-5]\d)")
_TIME_TAGS = (
    (Base.DateTimeOriginal, Base.SubsecTimeOriginal, Base.OffsetTimeOriginal),
    (Base.DateTimeDigitized, Base.SubsecTimeDigitized, Base.OffsetTimeDigitized),
)
_XMP_DATE = rb"(?:exif:DateTimeOriginal|photoshop:DateCreated|xmp:CreateDate)"


class Table(NamedTuple):
    """One directory of tags. Pillow's reader warns of damage, and cannot read Apple's note."""

    block: bytes
    order: str = ">"
    entries: dict[int, tuple[int, int, int]] = {}  # noqa: RUF012 (it is never changed)
    """For each tag: its kind, and the place and the length of its value."""
    following: int = 0

    @classmethod
    def at(cls, block: bytes, order: str, place: int) -> "Table":
        entries, following = {}, 0
        with suppress(struct.error):
            (count,) = struct.unpack_from(f"{order}H", block, place) if place else (0,)
            for entry in range(place + 2, place + 2 + count * _ENTRY_BYTES, _ENTRY_BYTES):
                tag, kind, values, far = struct.unpack_from(f"{order}HHII", block, entry)
                length = values * _BYTES_OF_KIND.get(kind, 0)
                near = entry + _ENTRY_BYTES - _INLINE_BYTES
                entries[tag] = kind, far if length > _INLINE_BYTES else near, length
            if count:
                (following,) = struct.unpack_from(f"{order}I", block, entry + _ENTRY_BYTES)
        return cls(block, order, entries, following)

    def raw(self, tag: int) -> bytes:
        _, place, length = self.entries.get(tag, (0, 0, 0))
        return self.block[place : place + length]

    def text(self, tag: int) -> str:
        return self.raw(tag).split(b"\0")[0].decode(errors="replace").strip()

    def number(self, tag: int) -> int:
        value = self.raw(tag)[:_INLINE_BYTES]
        return int.from_bytes(value, "little" if self.order == "<" else "big")

    def inner(self, tag: int) -> "Table":
        return Table.at(self.block, self.order, self.number(tag))


class Exif:
    def __init__(self, block: bytes, xmp: bytes = b"") -> None:
        block = block.removeprefix(b"Exif\0\0")
        is_little = block.startswith(b"II")
        place = int.from_bytes(block[4:8], "little" if is_little else "big")
        self._main = Table.at(block, "<" if is_little else ">", place)
        self._shot, self._xmp = self._main.inner(IFD.Exif), xmp

    @property
    def orientation(self) -> int:
        """From 1 to 8, if it is stated."""
        return self._main.number(Base.Orientation)

    @property
    def is_adobe_rgb(self) -> bool:
        """A camera says so without a profile, by the rule of DCF (CIPA DC-009)."""
        rule = self._shot.inner(IFD.Interop).text(Interop.InteropIndex)
        return self._shot.number(Base.ColorSpace) == _UNCALIBRATED and rule == _ADOBE_RGB_RULE

    @property
    def preview(self) -> bytes:
        """A small JPEG of the picture, or nothing."""
        main = self._main
        table = Table.at(main.block, main.order, main.following)
        start = table.number(Base.JpegIFOffset)
        return main.block[start : start + table.number(Base.JpegIFByteCount)]

    def tags(self) -> dict[str, str]:
        note = self._shot.raw(Base.MakerNote)
        apple = Table.at(note, ">", _APPLE_TABLE_PLACE if note.startswith(_APPLE_NOTE) else 0)
        camera = f"{self._main.text(Base.Make)} {self._main.text(Base.Model)}".strip()
        is_exposed = self._shot.entries.keys() & {Base.ExposureTime, Base.FNumber}
        remark = self._shot.raw(Base.UserComment)[_CHARACTER_CODE_BYTES:].replace(b"\0", b"")
        taken = next(self._times(), None)
        tags = {
            TAKEN: taken.isoformat() if taken else "",
            LIVE_PHOTO: apple.text(_APPLE_LIVE_PHOTO),
            BURST: apple.text(_APPLE_BURST) or self._in_xmp(rb"GCamera:BurstID"),
            CAMERA: camera if is_exposed else "",
            REMARK: remark.decode(errors="replace").strip() or self._in_xmp(rb"exif:UserComment"),
        }
        return {name: value for name, value in tags.items() if value}

    def _in_xmp(self, name: bytes) -> str:
        """An attribute's value, or an element's first text."""
        found = re.search(
            name + rb"""(?:=["']|>(?:\s|<rdf:[^<>]{0,80}>){0,200})([^<"']*)""", self._xmp
        )
        return found[1].decode(errors="replace").strip() if found else ""

    def _times(self) -> Iterator[datetime]:
        """By the camera's clock, with its zone if that is known. The likeliest comes first."""
        noted = [[self._shot.text(tag) for tag in tags] for tags in _TIME_TAGS]
        in_xmp = self._in_xmp(_XMP_DATE)
        noted.append([in_xmp, "", in_xmp[-len("+00:00") :]])
        if Base.Make in self._main.entries:  # editors change it, but some cameras have no other
            noted.append([self._main.text(Base.DateTime), "", ""])
        for date, fraction, offset in noted:
            if local := _local_time(date, fraction):
                yield local.replace(tzinfo=_stated_zone(offset) or self._zone_by_satellite(local))

    def _zone_by_satellite(self, local: datetime) -> timezone | None:
        """A position comes with the time of its fix, in UTC."""
        gps = self._main.inner(IFD.GPSInfo)
        with suppress(ValueError, struct.error, ZeroDivisionError, OverflowError):
            terms = struct.unpack(f"{gps.order}6I", gps.raw(GPS.GPSTimeStamp))
            hours, minutes, seconds = (terms[at] / terms[at + 1] for at in (0, 2, 4))
            day = datetime.strptime(gps.text(GPS.GPSDateStamp), "%Y:%m:%d")
            ahead = local - day - timedelta(hours=hours, minutes=minutes, seconds=seconds)
            offset = round(ahead / _ZONE_STEP) * _ZONE_STEP
            if abs(offset) <= _FARTHEST_ZONE and abs(ahead - offset) < _STALE_FIX:
                return timezone(offset)
        return None


def _local_time(date: str, fraction: str) -> datetime | None:
    if found := _DATE.match(date):
        year, month, day, hour, minute, second = map(int, found.groups())
        with suppress(ValueError, OverflowError):
            part = timedelta(seconds=float(f"0.{fraction}") if fraction.isdecimal() else 0)
            if year > _UNSET_CLOCK_YEAR:
                return datetime(year, month, day, hour, minute, second) + part
    return None


def _stated_zone(offset: str) -> timezone | None:
    if not (found := _OFFSET.fullmatch(offset)):
        return None
    size = timedelta(hours=int(found[2]), minutes=int(found[3]))
    return timezone(-size if found[1] == "-" else size)
