"""Whether a video is one view from a camera that stays put, judged by a few of its pictures."""

import numpy as np

from cutdown.arrays import Array, spread, unit_rows
from cutdown.measure.activity.bands import LEAST_SIDE, detail, dilate, log_colours, tiled
from cutdown.measure.activity.view import View
from cutdown.measure.analysis import Analysis
from cutdown.measure.sampling import sample_frames
from cutdown.video.opening import Video
from cutdown.video.reader import read_in_parallel

_CACHE_VERSION = 1
_PIXELS = 128 * 72
_FIRST_LOOK, _FULL_LOOK = 4, 24
"""Counts of pictures. Most other footage is told by the first few."""
_LEAST_SECONDS = 3.0
"""In less time than this, a hand can be as steady as a tripod."""
_STRONGEST_DETAIL = 0.04
"""Detail is clipped to this, so that a logo or a clock weighs no more than the ground."""
_FAINTEST_DETAIL = 0.002
"""A tile with less detail than this is blank."""
_LEAST_MATCH = 0.2
"""The correlation of two pictures of one view. Unrelated pictures have 0.05 or less."""
_LEAST_MATCHING_SHARE = 0.85
"""In the other pictures, a visitor may fill the view."""
# Shifts are in pixels of these small pictures, so 1 is nearly 1% of the width.
_FARTHEST_SHIFT = 3
_STILL_SHIFT = 0.2
_TREMBLING_SHIFT = 1.2
_BAR_LEVEL = 12
"""A row or column that is never brighter than this, of 255, is a black bar."""
_DRAWN_FLAT_SHARE = 0.3
"""With this share of pixels exactly like their neighbours, a picture may be a slide or a screen."""


def is_fixed(analysis: Analysis) -> bool:
    """Whether this is a fixed camera watching a scene, and not a hand, a film or a screen."""
    stored = analysis.stored(
        ("fixed view", _CACHE_VERSION), lambda: {"fixed": np.array(_judge(analysis.video))}
    )
    return bool(stored["fixed"])


def _judge(video: Video) -> bool:
    if video.index.duration_seconds < _LEAST_SECONDS:
        return False
    keyframes = video.index.keyframes
    frames = keyframes if len(keyframes) >= _FULL_LOOK else sample_frames(video)
    early = keyframes if len(keyframes) >= _FIRST_LOOK else frames
    if not any_two_match(_read(video, early[spread(len(early), _FIRST_LOOK)])):
        return False
    return shows_one_scene(_read(video, frames[spread(len(frames), _FULL_LOOK)]))


def _read(video: Video, frames: Array) -> Array:
    view = View.of(video.source, _PIXELS)
    batches = read_in_parallel(
        video, frames, lambda batch: list(map(view.picture, batch)), rough=True
    )
    return np.array([picture for batch in batches for picture in batch])


def any_two_match(pictures: Array) -> bool:
    """False only for pictures that cannot be of one view."""
    if len(pictures) < 2:
        return False
    details = _details(pictures)
    if len(details) < len(pictures):  # some were taken in the dark
        return True
    return any(
        (_align(details[number + 1 :], details[number])[0] > _LEAST_MATCH).any()
        for number in range(len(details) - 1)
    )


def shows_one_scene(pictures: Array) -> bool:
    """From RGB pictures that are spread through a video, in order."""
    details = _details(pictures) if len(pictures) else pictures
    if len(details) < max(2, len(pictures) / 4) or _is_drawn(pictures):
        return False
    rows = unit_rows(details.reshape(len(details), -1))
    typical = details[(rows @ rows.sum(axis=0)).argmax()]
    matches, shifts = _align(details, typical)
    matching = matches > _LEAST_MATCH
    return bool(matching.mean() >= _LEAST_MATCHING_SHARE) and _stays_put(shifts[matching])


def _stays_put(shifts: Array) -> bool:
    """A mount keeps still, or trembles about one place. A hand wanders."""
    step = np.median(np.linalg.norm(np.diff(shifts, axis=0), axis=1))
    reach = np.median(np.linalg.norm(shifts - np.median(shifts, axis=0), axis=1))
    return bool(step < _STILL_SHIFT or (reach < _TREMBLING_SHIFT and step > reach))


def _is_drawn(pictures: Array) -> bool:
    """Slides and screens are largely flat, and their detail is print: thin and strong."""
    grey = _without_bars(pictures)[..., 1].astype(np.int16)
    span = dilate(grey) + dilate(-grey)
    flat = span <= 1
    return bool(flat.mean() > _DRAWN_FLAT_SHARE and (span[~flat] > 30).sum() > 0.3 * (~flat).sum())


def _without_bars(pictures: Array) -> Array:
    lit = pictures.max(axis=(0, 3)) > _BAR_LEVEL
    rows, columns = lit.mean(axis=1) > 0.25, lit.mean(axis=0) > 0.25
    if min(rows.sum(), columns.sum()) < LEAST_SIDE:
        return pictures
    return pictures[:, rows][:, :, columns][:, 1:-1, 1:-1]


def _details(pictures: Array) -> Array:
    """The fine detail of each picture that is not blank."""
    details = detail(log_colours(_without_bars(pictures))[:, 0])
    details = details.clip(-_STRONGEST_DETAIL, _STRONGEST_DETAIL)
    textured = tiled(details).std(axis=-1) > _FAINTEST_DETAIL
    return details[textured.mean(axis=1) >= 0.25]


def _align(details: Array, reference: Array) -> tuple[Array, Array]:
    """How well most of each picture matches the reference, and at what small shift."""
    spectra = np.fft.rfft2(details) * np.fft.rfft2(reference).conj()
    lags = np.arange(-_FARTHEST_SHIFT - 1, _FARTHEST_SHIFT + 2)
    surfaces = np.fft.irfft2(spectra, reference.shape)[:, lags][:, :, lags]
    reference_tiles = tiled(reference)
    textured = reference_tiles.std(axis=-1) > _FAINTEST_DETAIL
    matches, shifts = [], []
    for picture, surface in zip(details, surfaces, strict=True):
        inner = surface[1:-1, 1:-1]
        row, column = np.add(np.unravel_index(inner.argmax(), inner.shape), 1)
        aligned = np.roll(picture, (-lags[row], -lags[column]), axis=(0, 1))
        correlations = (unit_rows(tiled(aligned)) * unit_rows(reference_tiles)).sum(axis=-1)
        matches.append(np.median(correlations[textured]))
        down = lags[row] + _vertex(*surface[row - 1 : row + 2, column])
        shifts.append((down, lags[column] + _vertex(*surface[row, column - 1 : column + 2])))
    return np.array(matches), np.array(shifts)


def _vertex(before: float, peak: float, after: float) -> float:
    """Where the parabola through three values peaks, from the middle one."""
    curvature = 2 * peak - before - after
    return (after - before) / (2 * curvature) if curvature > 0 else 0.0
