"""A photo's slow move, within a frame that fills the film."""

import numpy as np

from cutdown.core.cut import Clip
from cutdown.core.entries import FocusKey
from cutdown.core.focus import WHOLE, Box
from cutdown.finish.crop import settings
from cutdown.finish.crop.fill import loses_the_point
from cutdown.finish.crop.frame import SlidingFrame
from cutdown.finish.crop.shots import place_worth
from cutdown.measure.subject_box import box_round
from cutdown.measure.subject_cues import sight_picture
from cutdown.measure.subject_interest import interest_of
from cutdown.models.subjects import FIGURE_SIDE
from cutdown.video.photo.files import read_picture


def photo_focus(clip: Clip, centred: Box) -> list[FocusKey]:
    """From the largest box that shows the subject, it closes in on the subject a little."""
    seen = sight_picture(np.asarray(read_picture(clip.source, (FIGURE_SIDE, FIGURE_SIDE))))
    interest, frame = interest_of(seen.cues), SlidingFrame(centred)
    first = WHOLE
    if centred != WHOLE and not loses_the_point(seen, frame)[0]:
        (worth,) = place_worth(frame.along(interest), frame)
        first = frame.at(float(frame.places[worth.argmax()]))
    last = _closer(first, (box_round(interest[0]) or first).middle)
    return [first.key(clip.start_seconds), last.key(clip.end_seconds)]


def _closer(box: Box, target: tuple[float, float]) -> Box:
    """The target keeps its place on the screen, as the rest grows away from it."""
    scale = 1 / settings.CROP.photo_zoom
    x = min(max(target[0], box.left), box.left + box.width)
    y = min(max(target[1], box.top), box.top + box.height)
    return Box(
        x + (box.left - x) * scale, y + (box.top - y) * scale, box.width * scale, box.height * scale
    )
