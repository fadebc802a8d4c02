"""Where the subject of one picture is."""

import numpy as np

from cutdown.core.arrays import Array
from cutdown.core.focus import Box
from cutdown.measure.subject_cues import GRID, sight_picture
from cutdown.measure.subject_interest import interest_of

_LEAST_INTEREST = 0.3
_FAINT_SHARE = 0.15
"""Of the greatest interest. What is fainter is background."""
_LEFT_OUT_SHARE = 0.05
"""Of the interest, on each side of the box."""


def subject_box(pixels: Array) -> Box | None:
    """Round an RGB picture's faces and figures, or else its boldest part; None if it is blank.

    No model is downloaded, and no more than `models.subjects.FIGURE_SIDE` pixels are needed.
    """
    return box_round(interest_of(sight_picture(pixels).cues)[0])


def box_round(interest: Array) -> Box | None:
    """Round most of a map of interest; None if there is hardly any."""
    if interest.sum() < _LEAST_INTEREST:
        return None
    interest = np.where(interest > _FAINT_SHARE * interest.max(), interest, 0)
    (left, right), (top, bottom) = (_extent(interest.sum(axis=axis)) for axis in (0, 1))
    return Box(left, top, right - left, bottom - top)


def _extent(profile: Array) -> list[float]:
    so_far = np.concatenate([[0], np.cumsum(profile)]) / profile.sum()
    ends = np.interp([_LEFT_OUT_SHARE, 1 - _LEFT_OUT_SHARE], so_far, np.linspace(0, 1, GRID + 1))
    return [float(end) for end in ends]
