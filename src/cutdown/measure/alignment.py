"""Splits the movement between two small grey pictures into the camera's and the subject's.

The camera's is an affine map, fitted robustly to Lucas and Kanade's equations for each block. What
that map leaves unexplained is the subject's.
"""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from PIL import Image

from cutdown.core.arrays import Array
from cutdown.measure.motion import shift_between, spectrum

BLOCK = 8
"""Pixels. Both sides of a picture must be multiples of twice this."""


@dataclass(frozen=True)
class AlignmentSettings:
    coarse_steps: int = 3
    fine_steps: int = 1
    """Of fitting, at half size and then at full size."""
    noise_levels: float = 3.0
    """What compression and the sensor change in a pixel from one frame to the next."""
    faint_levels: float = 2.0
    """Slopes are clipped to this, so that a bold subject does not outweigh the ground."""
    most_block_pixels: float = 2.0
    """A block's movement counts up to this, as the equations hold no further."""
    slack_pixels: float = 0.4
    """What resampling and a slight misfit leave at any sharp edge."""
    lost_share: float = 0.25
    """Of the difference between unrelated pictures. With more left, the two do not line up."""
    background_percentile: float = 70
    """What so many blocks show is rippling water, parallax or noise, and no subject."""
    centre_spread: float = 0.28
    """Of the picture's side. People keep what they are filming near the middle."""
    lost_camera_share: float = 0.5
    """Of the longer side. The camera is then taken to have swung so far."""


ALIGNMENT = AlignmentSettings()


class PairMotion(NamedTuple):
    camera: float
    """How far the picture moved, as a share of its longer side."""
    subject: float
    """The mean square of what else moved, in pixels, counting the middle of the picture most."""


def movement_between(earlier: Array, later: Array) -> PairMotion:
    camera, standing_out = moving_blocks(earlier, later)
    weights = _centre_weights(later.shape, ALIGNMENT.centre_spread)
    return PairMotion(camera, float(np.square(standing_out.ravel()) @ weights))


def moving_blocks(earlier: Array, later: Array) -> tuple[float, Array]:
    """The camera's movement, and a map of how many pixels each block moved beyond its ground."""
    shape = (later.shape[0] // BLOCK, later.shape[1] // BLOCK)
    before, after = (Image.fromarray(grey.astype(np.float32)) for grey in (earlier, later))
    small_before, small_after = before.reduce(2), np.asarray(after.reduce(2))
    down, right = _background_shift(np.asarray(small_before), small_after)
    # The map gives, for each place in the later picture, where it was in the earlier one.
    affine = np.array([[1.0, 0, -right], [0, 1.0, -down]])
    affine = _refined(affine, small_before, small_after, ALIGNMENT.coarse_steps)
    affine[:, 2] *= 2
    target = np.asarray(after)
    affine = _refined(affine, before, target, ALIGNMENT.fine_steps)
    residual = _Residual.of(affine, before, target)
    if not residual.inside.any() or residual.unexplained > ALIGNMENT.lost_share:
        return ALIGNMENT.lost_camera_share, np.zeros(shape)
    places = _block_places(target.shape)
    travel = np.linalg.norm(places @ affine.T - places[:, :2], axis=1).mean()
    moved = residual.block_pixels()
    background = np.percentile(moved[residual.inside], ALIGNMENT.background_percentile)
    standing_out = np.maximum(moved - max(background, ALIGNMENT.slack_pixels), 0) * residual.inside
    return float(travel) / max(target.shape), standing_out.reshape(shape)


def _background_shift(before: Array, after: Array) -> tuple[int, int]:
    """A bold subject can win the correlation. So faint detail, where area counts, is asked too."""

    def faint_detail(grey: Array) -> Array:
        slopes = np.gradient(grey, axis=0) + np.gradient(grey, axis=1)
        return np.asarray(slopes.clip(-ALIGNMENT.faint_levels, ALIGNMENT.faint_levels))

    def typical_misfit(shift: tuple[int, int]) -> float:
        difference = np.roll(before, shift, axis=(0, 1)) - after
        return float(np.median(_block_means(np.abs(difference))))

    boldest = shift_between(spectrum(before), spectrum(after))
    widest = shift_between(spectrum(faint_detail(before)), spectrum(faint_detail(after)))
    return boldest if boldest == widest else min(boldest, widest, key=typical_misfit)


class _Residual(NamedTuple):
    """Means over each block, of the products of the slopes (x, y) and the difference (t)."""

    xx: Array
    xy: Array
    yy: Array
    xt: Array
    yt: Array
    tt: Array
    inside: Array
    """Whether the block was in view in both pictures."""
    unexplained: float
    """The typical block's difference, as a share of that between two unrelated pictures."""

    @classmethod
    def of(cls, affine: Array, before: Image.Image, after: Array) -> "_Residual":
        warped = np.asarray(
            before.transform(
                before.size,
                Image.Transform.AFFINE,
                affine.ravel().tolist(),
                Image.Resampling.BILINEAR,
            )
        )
        origins = _block_places(after.shape) @ affine.T
        margin = BLOCK / 2 + 1
        inside = ((origins > margin) & (origins < np.array(before.size) - margin)).all(axis=1)
        slope_y, slope_x = np.gradient((warped + after) / 2)
        difference = after - warped
        if inside.any():  # a change of exposure is no movement
            difference -= np.median(_block_means(difference)[inside])
        pairs = (
            (slope_x, slope_x),
            (slope_x, slope_y),
            (slope_y, slope_y),
            (slope_x, difference),
            (slope_y, difference),
            (difference, difference),
        )
        xx, xy, yy, xt, yt, tt = (_block_means(first * second) for first, second in pairs)
        unrelated = 2 * float(after.var()) + ALIGNMENT.noise_levels**2
        unexplained = float(np.median(tt[inside])) / unrelated if inside.any() else 1.0
        return cls(xx, xy, yy, xt, yt, tt, inside, unexplained)

    def block_pixels(self) -> Array:
        """How far each block must have moved, to differ as it does."""
        signal = np.maximum(self.tt - ALIGNMENT.noise_levels**2, 0)
        pixels = np.sqrt(signal / (self.xx + self.yy + ALIGNMENT.noise_levels**2))
        return np.asarray(np.minimum(pixels, ALIGNMENT.most_block_pixels))


def _refined(affine: Array, before: Image.Image, after: Array, steps: int) -> Array:
    """Gauss-Newton steps, in which blocks that fit badly count for little."""
    places = _block_places(after.shape)
    for _ in range(steps):
        residual = _Residual.of(affine, before, after)
        if not residual.inside.any():
            break
        texture = residual.xx + residual.yy + ALIGNMENT.noise_levels**2
        misfit = residual.tt / texture
        usual_misfit = np.median(misfit[residual.inside]) + 1e-3
        weighted = places.T * (residual.inside / texture / (1 + misfit / usual_misfit) ** 2)
        xx, xy, yy = ((weighted * product) @ places for product in residual[:3])
        normal = np.block([[xx, xy], [xy, yy]])
        normal += np.diag(1e-3 * normal.diagonal() + 1e-6)  # a blank picture fixes nothing
        wanted = np.concatenate([weighted @ residual.xt, weighted @ residual.yt])
        affine = affine + np.linalg.solve(normal, wanted).reshape(2, 3)
    return affine


def _block_means(values: Array) -> Array:
    rows = values.reshape(-1, BLOCK, values.shape[1]).sum(axis=1)
    return np.asarray(rows.reshape(-1, BLOCK) @ np.full(BLOCK, BLOCK**-2, np.float32))


@cache
def _block_places(shape: tuple[int, ...]) -> Array:
    """Rows of x, y and 1, for the middle of each block."""
    y, x = (np.indices((shape[0] // BLOCK, shape[1] // BLOCK)).reshape(2, -1) + 0.5) * BLOCK
    return np.column_stack([x, y, np.ones(len(x))])


@cache
def _centre_weights(shape: tuple[int, ...], spread: float) -> Array:
    from_centre = _block_places(shape)[:, :2] / shape[::-1] - 0.5
    weights = np.exp(-np.square(from_centre).sum(axis=1) / (2 * spread**2))
    return np.asarray(weights / weights.sum())
