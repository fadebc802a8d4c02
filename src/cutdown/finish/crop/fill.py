"""Tells where a crop would lose the point: writing, or a wide group. Pure."""

import numpy as np

from cutdown.core.arrays import Array
from cutdown.finish.crop import settings
from cutdown.finish.crop.frame import SlidingFrame
from cutdown.measure.subject_cues import PLACES, Sightings

_SURE = 0.5


def loses_the_point(seen: Sightings, frame: SlidingFrame, *, is_talk: bool = False) -> Array:
    """For each picture, whether it must be shown whole."""
    return np.asarray(_is_about_writing(seen, is_talk) | _loses_group(seen, frame))


def _is_about_writing(seen: Sightings, is_talk: bool) -> Array:
    crop, cues = settings.CROP, seen.cues
    is_inner_row = np.minimum(PLACES, 1 - PLACES) > crop.watermark_share
    writing = (cues.writing > _SURE) & (is_inner_row[:, None] | seen.is_print[:, None, None])
    least = np.where(seen.is_print, crop.least_print_writing_share, crop.least_writing_share)
    figures = cues.people + cues.animals > _SURE
    is_caption = _share(figures) > crop.people_per_writing * _share(writing)
    # Signs stand round any sport. But what stands behind a speaker is their slide.
    has_action = _share(figures * cues.movement) > crop.least_action_share
    is_backdrop = has_action & ~seen.is_print & (not is_talk)
    return np.asarray((_share(writing) > least) & ~is_caption & ~is_backdrop)


def _loses_group(seen: Sightings, frame: SlidingFrame) -> Array:
    is_wide = frame.most_held(seen.cues.faces) < settings.CROP.least_shown_faces
    return np.asarray(has_near_face(seen) & is_wide)


def has_near_face(seen: Sightings) -> Array:
    return _share(seen.cues.faces) > settings.CROP.least_group_share


def _share(maps: Array) -> Array:
    return np.asarray(maps.mean(axis=(1, 2)))
