"""The photos among some files, each glanced at, and sorted into those that count and the rest."""

import logging
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from cutdown.core import progress
from cutdown.core.threads import map_threads
from cutdown.measure.analysis import Resources
from cutdown.photos.bursts import Burst, bursts_of, merit
from cutdown.photos.documents import reading_kind
from cutdown.photos.live import live_clips
from cutdown.photos.looks import Photo, glance_at, look_closely
from cutdown.photos.order import in_order_taken
from cutdown.photos.settings import PHOTOS
from cutdown.video.opening import Video

log = logging.getLogger(__name__)

_MOST_PIXELS_AT_ONCE = 400_000_000


@dataclass(frozen=True)
class Album:
    photos: Mapping[Path, Photo]
    """All that can be read, in the order taken."""
    bursts: Sequence[Burst]
    """Those that are no screenshots or documents."""
    for_reading: Mapping[Path, str]
    """The others, each with its kind."""
    live_clips: Mapping[Path, list[Path]]
    """The videos that belong to a photo, each with its pictures."""
    starts: Mapping[Path, float]
    """When each photo and each video was taken, in that order, in seconds on one clock."""

    @property
    def most_decoders(self) -> int:
        return _most_decoders(photo.video for photo in self.photos.values())


def read_album(files: Sequence[Video], resources: Resources) -> Album:
    """A photo that cannot be read is named and left out."""
    videos = [file for file in files if not file.source.is_photo]
    readable = glance_at_all([file for file in files if file.source.is_photo], resources)
    if not readable:
        return Album({}, [], {}, {}, {})
    pictures = [photo.video for photo in readable.values()]
    starts = in_order_taken([*videos, *pictures])
    photos = {path: readable[path] for path in starts if path in readable}
    for_reading = {
        path: kind
        for path, photo in photos.items()
        if (kind := reading_kind(photo.video.source, photo.glance))
    }
    clips = {
        clip.source.path: [picture.source.path for picture in own]
        for clip, own in live_clips(pictures, videos).items()
    }
    if len(for_reading) == len(photos) and len(videos) == len(clips):
        log.warning("All the pictures look like screenshots or documents, so none is left out.")
        for_reading = {}
    bursts = bursts_of([photo for path, photo in photos.items() if path not in for_reading])
    return Album(photos, bursts, for_reading, clips, starts)


def best_of(burst: Burst) -> Photo | None:
    """By a closer look. Any that turns out to be damaged is named; None if all of them are."""
    for first in range(0, len(burst), PHOTOS.most_compared):
        merits = {}
        for photo in burst[first : first + PHOTOS.most_compared]:
            look = look_closely(photo.video, cache=photo.cache)
            if not look.damage:
                merits[photo] = merit(photo, look.sharpness)
            elif look.damage not in photo.video.warned_of:
                photo.video.warned_of.add(look.damage)
                log.warning("Left out: %s: %s", photo.path, look.damage)
        if merits:
            return max(merits, key=merits.__getitem__)
    return None


def _most_decoders(files: Iterable[Video]) -> int:
    """Some photos can only be decoded whole, so many cores must not mean much memory."""
    largest_pixels = max((math.prod(file.source.size) for file in files), default=1)
    return max(1, _MOST_PIXELS_AT_ONCE // largest_pixels)


def glance_at_all(files: Sequence[Video], resources: Resources) -> dict[Path, Photo]:
    if not files:
        return {}

    def glanced(file: Video) -> Photo:
        glance = glance_at(file, device=resources.device, cache=resources.cache)
        return Photo(file, resources, glance=glance)

    photos = {}
    with progress.stage("Looking at photos", len(files)) as advance:
        for photo in map_threads(glanced, files, _most_decoders(files)):
            if photo.glance.damage:
                log.warning("Left out: %s: %s", photo.path, photo.glance.damage)
            else:
                photos[photo.path] = photo
            advance(1)
    return photos
