"""Whether a video is one view from a camera that stays put, judged by a few of its pictures."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple

import numpy as np

from cutdown.core.arrays import Array, spread, unit_rows
from cutdown.core.facts import fact
from cutdown.measure import change, sampling, screens
from cutdown.measure.activity import matching
from cutdown.measure.activity.bands import log_colours
from cutdown.measure.activity.matching import align, fine_details, is_blank, without_bars
from cutdown.measure.activity.view import View
from cutdown.measure.analysis import Analysis
from cutdown.measure.sampling import sample_frames
from cutdown.measure.subject_motion import keep_for_motion
from cutdown.video.opening import Video
from cutdown.video.reader import Frame, read_in_parallel

Camera = Literal["still", "trembling", "held"]
"""Whatever keeps to no one view counts as held, and so does a film of many shots."""

_PIXELS = 128 * 72
_FIRST_LOOK, _FULL_LOOK, _SECOND_LOOK = 4, 24, 8
"""Counts of pictures. Most other footage is told by the first look."""
_SOON_SECONDS = 0.2
"""A second look is at the pictures this long after some of those of the full look."""


@dataclass(frozen=True)
class ViewpointSettings:
    least_seconds: float = 3.0
    """In less time than this, a hand can be as steady as a tripod."""
    least_match: float = 0.2
    """The correlation of two pictures of one view. Unrelated pictures have 0.05 or less."""
    least_matching_share: float = 0.85
    """In the other pictures, a visitor may fill the view."""
    night_level_share: float = 0.35
    """With this share of the brightness or the colour of the day, a picture need not match it."""
    most_night_share: float = 0.7
    """Of the pictures. The rest must show the view."""

    # Shifts are in pixels of these small pictures, so 1 is nearly 1% of the width. A step is the
    # shift from one picture to the next, and the reach is how far they are from their usual place.
    still_reach: float = 0.3
    """Within this, the shifts are errors of measuring."""
    nudged_step: float = 0.05
    """A camera that was nudged has moved once, and not from picture to picture."""
    creeping_step: float = 0.25
    creeping_reach: float = 0.8
    """A tripod that settles takes small steps, and does not get far."""
    trembling_reach: float = 2.5
    """A pole sways no further than this."""
    trembling_quick_share: float = 1 / 3
    """Of a step, what a pole covers in a moment. A hand covers a seventh to three tenths."""
    wandering_seconds: float = 30.0
    """In a shorter video a hand has had less time to wander, so the limits are tighter."""
    day_quantile: float = 0.8
    """Of the pictures' brightness and colour: those of the day."""


VIEWPOINT = ViewpointSettings()


class Viewpoint(NamedTuple):
    camera: Camera
    is_screen: bool = False


def _settings(_: Analysis) -> object:
    return VIEWPOINT, sampling.SAMPLING, matching.MATCHING, change.CHANGE, screens.SCREENS


@fact(version=1, depends_on=_settings)
def read_viewpoint(analysis: Analysis) -> Viewpoint:
    video = analysis.video
    if video.index.duration_seconds < VIEWPOINT.least_seconds:
        return Viewpoint("held")
    keyframes = video.index.keyframes
    frames = keyframes if len(keyframes) >= _FULL_LOOK / 2 else sample_frames(video)
    early = keyframes if len(keyframes) >= _FIRST_LOOK else frames
    seen = _read(video, early[spread(len(early), _FIRST_LOOK)])
    if len(seen) == _FIRST_LOOK and _are_unrelated(np.array(list(seen.values()))):
        return Viewpoint("held")
    seen = _read(video, frames[spread(len(frames), _FULL_LOOK)])
    if len(seen) < 2:
        return Viewpoint("held")
    pictures = without_bars(np.array(list(seen.values())))
    if screens.is_print(pictures):
        return Viewpoint("still", is_screen=True)
    shifts = _shifts_within_view(pictures)
    camera = "held" if shifts is None else _camera(video, seen, shifts)
    if camera == "held":
        return Viewpoint(camera)
    look_again = partial(_second_look, video, seen)
    return Viewpoint(camera, screens.is_redrawn(seen, look_again, _SECOND_LOOK))


def _read(video: Video, frames: Array) -> dict[int, Array]:
    view = View.of(video.source, _PIXELS)

    def shrink(batch: Iterator[Frame]) -> dict[int, Array]:
        pictures = {}
        for frame in batch:
            if not frame.picture.is_corrupt:
                pictures[frame.number] = view.picture(frame)
                keep_for_motion(frame, video)
        return pictures

    batches = read_in_parallel(video, frames, shrink, rough=True)
    return {number: picture for batch in batches for number, picture in batch.items()}


def _second_look(
    video: Video, seen: dict[int, Array], numbers: list[int]
) -> Iterator[tuple[int, Array]]:
    """A few of these frames, each with its picture and the one a moment later.

    Those are dear, as they lie between keyframes, so they are decoded two at a time as needed.
    """
    index = video.index
    chosen = [numbers[row] for row in spread(len(numbers), _SECOND_LOOK)]
    for first in range(0, len(chosen), 2):
        soon = {
            number: index.frame_from(index.seconds[number] + _SOON_SECONDS)
            for number in chosen[first : first + 2]
        }
        later = _read(video, np.unique(np.minimum(list(soon.values()), len(index.seconds) - 1)))
        for number in soon:
            if soon[number] in later:
                yield number, np.stack([seen[number], later[soon[number]]])


def _are_unrelated(pictures: Array) -> bool:
    """Whether so few of these pictures match that they cannot be one view, by day and night."""
    details = fine_details(without_bars(pictures))
    details = details[~is_blank(details) & ~_is_night(pictures)]
    matching_pairs = sum(
        int((align(details[number + 1 :], details[number])[0] > VIEWPOINT.least_match).sum())
        for number in range(len(details) - 1)
    )
    return matching_pairs < len(details) - 2  # one picture may be filled by a visitor


def _is_night(pictures: Array) -> Array:
    """Whether each picture is far darker or greyer than the brighter and more colourful ones."""
    brightness = pictures.mean(axis=(1, 2, 3))
    colour = log_colours(pictures)[:, 1:].std(axis=(2, 3)).sum(axis=1)
    levels = np.stack([brightness, colour], axis=1)
    by_day = np.quantile(levels, VIEWPOINT.day_quantile, axis=0)
    night: Array = (levels < VIEWPOINT.night_level_share * by_day).any(axis=1)
    return night


def _shifts_within_view(pictures: Array) -> Array | None:
    """How far each picture of the usual view is shifted; None if there is no one view."""
    details = fine_details(pictures)
    dark = is_blank(details) | _is_night(pictures)
    if dark.all():
        return None
    rows = unit_rows(details[~dark].reshape((~dark).sum(), -1))
    typical = details[~dark][(rows @ rows.sum(axis=0)).argmax()]
    matches, shifts = align(details, typical)
    is_match = matches > VIEWPOINT.least_match
    if is_match.sum() < max(2, (1 - VIEWPOINT.most_night_share) * len(pictures)):
        return None
    return shifts[is_match] if is_match[~dark].mean() >= VIEWPOINT.least_matching_share else None


def _camera(video: Video, seen: dict[int, Array], shifts: Array) -> Camera:
    """A mount is still, is nudged, creeps a little, or trembles about one place. A hand wanders."""
    strictness = max(1, (VIEWPOINT.wandering_seconds / video.index.duration_seconds) ** 0.5)
    step = strictness * np.median(np.linalg.norm(np.diff(shifts, axis=0), axis=1))
    reach = strictness * np.median(np.linalg.norm(shifts - np.median(shifts, axis=0), axis=1))
    if reach < VIEWPOINT.still_reach or step < VIEWPOINT.nudged_step:
        return "still"
    if step < VIEWPOINT.creeping_step:
        return "still" if reach < VIEWPOINT.creeping_reach else "held"
    if reach > VIEWPOINT.trembling_reach or step < reach:
        return "held"
    pairs = (fine_details(pair) for _, pair in _second_look(video, seen, list(seen)))
    quick = [np.linalg.norm(align(pair[1:], pair[0])[1]) for pair in pairs if not is_blank(pair[0])]
    is_quick = quick and strictness * np.median(quick) > VIEWPOINT.trembling_quick_share * step
    return "trembling" if is_quick else "held"
