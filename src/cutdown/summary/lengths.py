"""How long a summary is, for footage that may hold photos."""

import math
from collections.abc import Collection

from cutdown.core.timespec import Length
from cutdown.measure.analysis import Analysis
from cutdown.summary.finders import photos
from cutdown.summary.finders.request import seconds_of


def budget_for(length: Length | None, recordings: Collection[Analysis]) -> float:
    """In a share of the footage, a photo counts for the time that it is shown."""
    if length is None:
        return math.inf
    return usual_seconds(recordings) if length == Length() else length.of(seconds_of(recordings))


def usual_seconds(recordings: Collection[Analysis]) -> float:
    stills = [each for each in recordings if each.video.source.is_photo]
    videos = [each for each in recordings if not each.video.source.is_photo]
    return Length().of(seconds_of(videos)) + photos.usual_seconds(stills)
