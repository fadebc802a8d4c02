"""The slow move into a photo."""

from cutdown.core.entries import FocusKey
from cutdown.photos.settings import PHOTOS
from cutdown.video.opening import Video


def move_in(photo: Video, seconds: float) -> list[FocusKey]:
    """From the whole picture, for a clip of this length or somewhat more."""
    share = PHOTOS.closest_share
    margin = round((1 - share) / 2, 5)
    return [(0, 0, 0, 1, 1), (max(seconds, PHOTOS.move_seconds), margin, margin, share, share)]
