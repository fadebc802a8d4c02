"""Tells where a crop would lose the point: writing that does not fit, or a wide group. Pure."""

import numpy as np

from cutdown.core.arrays import Array
from cutdown.finish.crop import settings
from cutdown.finish.crop.frame import SlidingFrame
from cutdown.measure.subject_cues import Sightings

_SURE = 0.5


def loses_the_point(seen: Sightings, frame: SlidingFrame) -> Array:
    """For each picture."""
    return np.asarray(_loses_writing(seen, frame) | _loses_group(seen, frame))


def _loses_writing(seen: Sightings, frame: SlidingFrame) -> Array:
    crop, cues = settings.CROP, seen.cues
    writing = cues.writing > _SURE
    share = _share(writing)
    least = np.where(seen.is_print, crop.least_print_writing_share, crop.least_writing_share)
    is_caption = _share(cues.people + cues.animals > _SURE) > crop.people_per_writing * share
    is_the_point = (share > least) & ~is_caption
    return np.asarray(is_the_point & (frame.most_held(writing) < crop.least_shown_writing))


def _loses_group(seen: Sightings, frame: SlidingFrame) -> Array:
    is_wide = frame.most_held(seen.cues.faces) < settings.CROP.least_shown_faces
    return np.asarray(has_near_face(seen) & is_wide)


def has_near_face(seen: Sightings) -> Array:
    return _share(seen.cues.faces) > settings.CROP.least_group_share


def _share(maps: Array) -> Array:
    return np.asarray(maps.mean(axis=(1, 2)))
