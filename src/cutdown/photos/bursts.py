"""Bursts: the same picture taken several times, of which only the best is shown."""

from collections.abc import Sequence

import numpy as np

from cutdown.core.arrays import unit_rows
from cutdown.photos.dates import stamp_of
from cutdown.photos.looks import Photo
from cutdown.photos.settings import PHOTOS
from cutdown.video.photo.exif import BURST

Burst = list[Photo]
"""The likeliest to be best comes first. Most photos are a burst of one."""


def bursts_of(photos: Sequence[Photo]) -> list[Burst]:
    """From photos in the order taken. A copy joins its original's, wherever it stands."""
    bursts: list[Burst] = []
    known: dict[str, Burst] = {}
    for number, photo in enumerate(photos):
        source = photo.video.source
        marks = [source.fingerprint, *filter(None, [source.tags.get(BURST)])]
        burst = next((known[mark] for mark in marks if mark in known), None)
        if burst is None and number and _is_retake(photo, photos[number - 1]):
            burst = known[photos[number - 1].video.source.fingerprint]
            # A walk changes little from one photo to the next, but a burst keeps to its first.
            burst = burst if likeness(photo, burst[0]) >= PHOTOS.burst_cosine else None
        if burst is None:
            bursts.append(burst := [])
        burst.append(photo)
        known |= dict.fromkeys(marks, burst)
    return [
        sorted(burst, key=lambda photo: -merit(photo, photo.glance.sharpness)) for burst in bursts
    ]


def merit(photo: Photo, sharpness: float) -> float:
    """Among pictures of one thing, what mostly differs is how sharp they are."""
    return float(sharpness * photo.appeal**PHOTOS.appeal_power)


def likeness(photo: Photo, other: Photo) -> float:
    first, second = unit_rows(np.array([photo.glance.features, other.glance.features], np.float32))
    return float(first @ second)


def _is_retake(photo: Photo, earlier: Photo) -> bool:
    now, then = stamp_of(photo.video), stamp_of(earlier.video)
    is_soon = False
    if now and then and now.is_exact and then.is_exact:
        is_soon = abs(now.seconds - then.seconds) <= PHOTOS.burst_gap_seconds
    return likeness(photo, earlier) >= (PHOTOS.burst_cosine if is_soon else PHOTOS.same_cosine)
