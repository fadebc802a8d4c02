"""A photo's slow move, within a frame that fills the film."""

from cutdown.core.cut import Clip
from cutdown.core.entries import FocusKey
from cutdown.core.focus import WHOLE, Box
from cutdown.finish.crop.fill import loses_the_point
from cutdown.finish.crop.frame import SlidingFrame
from cutdown.finish.crop.shots import place_worth
from cutdown.measure.subject_box import box_round
from cutdown.measure.subject_cues import sight_photo
from cutdown.measure.subject_interest import interest_of
from cutdown.photos.settings import PHOTOS
from cutdown.video.opening import Video


def photo_focus(clip: Clip, photo: Video, centred: Box) -> list[FocusKey]:
    """From the largest box that shows the subject, it closes in on the subject a little."""
    seen = sight_photo(photo, cache=True)
    frame = SlidingFrame(centred)
    interest = interest_of(seen.cues, heads_first=not frame.is_sideways)
    first = WHOLE
    if centred != WHOLE and not loses_the_point(seen, frame)[0]:
        (worth,) = place_worth(frame.along(interest), frame)
        first = frame.at(float(frame.places[worth.argmax()]))
    last = first.closer(PHOTOS.closest_share, (box_round(interest[0]) or first).middle)
    return [first.key(0), last.key(max(clip.end_seconds, PHOTOS.move_seconds))]
