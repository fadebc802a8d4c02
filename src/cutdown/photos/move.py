"""The slow move towards a photo's subject."""

import numpy as np

from cutdown.core.entries import FocusKey
from cutdown.core.focus import WHOLE, Box
from cutdown.measure.subject_box import box_round
from cutdown.measure.subject_cues import sight_photo
from cutdown.measure.subject_interest import interest_of
from cutdown.photos.settings import PHOTOS
from cutdown.video.opening import Video


def move_in(photo: Video, seconds: float, *, cache: bool) -> list[FocusKey]:
    """From the whole picture, for a clip of this length or somewhat more."""
    (interest,) = interest_of(sight_photo(photo, cache=cache).cues)
    return move_towards(box_round(interest), seconds)


def move_towards(subject: Box | None, seconds: float) -> list[FocusKey]:
    """Without a subject, it goes to the middle."""
    extent = max(subject.width, subject.height) if subject else 0
    share = float(np.clip(extent, PHOTOS.closest_share, PHOTOS.widest_share))
    closest = Box(0, 0, share, share).around(*(subject or WHOLE).middle)
    return [WHOLE.key(0), closest.key(max(seconds, PHOTOS.move_seconds))]
