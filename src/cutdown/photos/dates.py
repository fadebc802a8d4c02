"""When one photo or video was taken, by its own clock."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

from cutdown.video.collection import capture_date
from cutdown.video.opening import Video
from cutdown.video.photo.exif import TAKEN

ZONE_STEP_SECONDS = 900
ZONES_SECONDS = range(-12 * 3600, 14 * 3600 + 1, ZONE_STEP_SECONDS)
"""How far ahead of UTC a place's clocks can be."""

_APPLE_DATE = "com.apple.quicktime.creationdate"
# As in IMG_20240131_174502, "2024-01-31 17.45.02" and "WhatsApp Image 2024-01-31 at 17.45.02".
_NAMED_TIME = re.compile(
    r"(?<!\d)(20\d\d)-?(\d\d)-?(\d\d)(?:[ _T-]| at )?(\d\d)[.:_-]?(\d\d)[.:_-]?(\d\d)"
)
_NAMED_DAY = re.compile(r"(?<!\d)(20\d\d)-?(\d\d)-?(\d\d)(?!\d)")
_NOON = (12, 0, 0)
# Google's camera names its files by UTC, and others by the local time.
_UTC_NAMES = "PXL_"
# A phone names a video when it begins, and dates it once it is saved.
_SAVING_SECONDS = 60


class Stamp(NamedTuple):
    seconds: float
    """What the clock showed, counted from 1970."""
    zone_seconds: float | None = None
    """How far that clock was ahead of UTC, if that is known."""
    claims_utc: bool = False
    """A video's date should be UTC, but many cameras know only their own clock."""
    is_exact: bool = True
    """Whether more than the day is known."""


def stamp_of(file: Video) -> Stamp | None:
    """By its metadata, or else by its name. A file's own date only says when it was copied."""
    stated = file.source.tags.get(TAKEN if file.source.is_photo else _APPLE_DATE, "")
    with suppress(ValueError):
        date = datetime.fromisoformat(stated)
        zone = date.utcoffset()
        shown_seconds = date.replace(tzinfo=UTC).timestamp()
        return Stamp(shown_seconds, None if zone is None else zone.total_seconds())
    named = _named(file.source.path.stem)
    if not (dated := capture_date(file)):
        return named
    if named and named.is_exact and not named.claims_utc:
        ahead = named.seconds - dated.timestamp()
        for late in (0, file.index.duration_seconds):
            zone_seconds = round((ahead + late) / ZONE_STEP_SECONDS) * ZONE_STEP_SECONDS
            if zone_seconds in ZONES_SECONDS and abs(ahead + late - zone_seconds) < _SAVING_SECONDS:
                # Where they agree, both may be from a clock that knows no zones.
                return named._replace(zone_seconds=zone_seconds or None)
    return Stamp(dated.timestamp(), claims_utc=True)


def _named(name: str) -> Stamp | None:
    for pattern in (_NAMED_TIME, _NAMED_DAY):
        if found := pattern.search(name):
            is_exact = pattern is _NAMED_TIME
            year, month, day, *time = map(int, found.groups())
            hour, minute, second = time if is_exact else _NOON
            with suppress(ValueError):
                seconds = datetime(year, month, day, hour, minute, second, tzinfo=UTC).timestamp()
                return Stamp(seconds, claims_utc=name.startswith(_UTC_NAMES), is_exact=is_exact)
    return None
