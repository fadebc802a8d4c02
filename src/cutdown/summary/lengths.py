"""How long a summary is, for footage that may hold photos."""

import math
from collections.abc import Collection

from cutdown.core.timespec import Length
from cutdown.measure.analysis import Analysis
from cutdown.photos.settings import PHOTOS
from cutdown.summary.finders.request import seconds_of


def budget_for(length: Length | None, recordings: Collection[Analysis]) -> float:
    """In a share of the footage, a photo counts for the time that it is shown."""
    if length is None:
        return math.inf
    return usual_seconds(recordings) if length == Length() else length.of(seconds_of(recordings))


def usual_seconds(recordings: Collection[Analysis]) -> float:
    """The length where none is asked for."""
    photos = [each for each in recordings if each.video.source.is_photo]
    videos = [each for each in recordings if not each.video.source.is_photo]
    return Length().of(seconds_of(videos)) + usual_photo_seconds(photos)


def usual_photo_seconds(photos: Collection[Analysis]) -> float:
    """What they add to it. A share would show 1 of 6 photos, and 300 of 2,000."""
    if not photos:
        return 0.0
    count = round(PHOTOS.shown_per_root * math.sqrt(len(photos)))
    return min(count, len(photos), PHOTOS.most_shown) * seconds_of(photos) / len(photos)
