"""Bursts: the same picture taken several times, of which only the best is shown."""

from collections.abc import Sequence

import numpy as np

from cutdown.core.arrays import Array, unit_rows
from cutdown.photos.dates import stamp_of
from cutdown.photos.looks import Photo
from cutdown.photos.settings import PHOTOS, Likeness
from cutdown.video.glimpses import less_mean
from cutdown.video.photo.exif import BURST

_RECENT = 2
"""A photo is compared with so many before it, as the last of them may be a blur."""

Burst = list[Photo]
"""The likeliest to be best comes first. Most photos are a burst of one."""


def bursts_of(photos: Sequence[Photo]) -> list[Burst]:
    """From photos in the order taken. A copy joins its original's, wherever it stands."""
    bursts: list[Burst] = []
    known: dict[str, Burst] = {}
    burst: Burst = []
    for photo in photos:
        source = photo.video.source
        marks = [source.fingerprint, *filter(None, [source.tags.get(BURST)])]
        if marked := [known[mark] for mark in marks if mark in known]:
            burst = marked[0]
        elif not (burst and _is_retake(photo, burst)):
            burst = []
            bursts.append(burst)
        burst.append(photo)
        known |= dict.fromkeys(marks, burst)
    return [
        sorted(burst, key=lambda photo: -merit(photo, photo.glance.sharpness)) for burst in bursts
    ]


def merit(photo: Photo, sharpness: float) -> float:
    """Among pictures of one thing, what mostly differs is how sharp they are."""
    return float(sharpness * photo.appeal**PHOTOS.appeal_power)


def _are_alike(photo: Photo, other: Photo, least: Likeness) -> bool:
    features = np.array([photo.glance.features, other.glance.features], np.float32)
    layouts = less_mean(np.array([photo.glance.thumbnail, other.glance.thumbnail], np.float32))
    return _cosine(features) >= least.content or _cosine(layouts.reshape(2, -1)) >= least.layout


def _cosine(pair: Array) -> float:
    first, second = unit_rows(pair)
    return float(first @ second)


def _is_retake(photo: Photo, burst: Burst) -> bool:
    """A walk changes little from one photo to the next, so it must be like the first one too."""
    now, then = stamp_of(photo.video), stamp_of(burst[-1].video)
    least = PHOTOS.alike_if_undated
    if now and then and now.is_exact and then.is_exact:
        if abs(now.seconds - then.seconds) > PHOTOS.burst_gap_seconds:
            return False
        least = PHOTOS.alike_if_soon
    is_like_one = any(_are_alike(photo, own, least) for own in burst[-_RECENT:])
    return is_like_one and _are_alike(photo, burst[0], PHOTOS.alike_if_soon)
