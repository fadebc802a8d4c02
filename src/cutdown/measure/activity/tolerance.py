"""How much each cell of a band may change before something has happened there."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cutdown.arrays import Array, spread
from cutdown.measure.activity.bands import dilate, tiled

# Changes are in natural logarithms, so 0.1 is a tenth brighter.
_LEAST_CHANGE = (0.10, 0.055, 0.04, 0.04)
"""For each band: less than this is compression, or the rim of a soft shadow."""
_COLOUR_FACTOR = 1.5
"""Codecs keep colour less exactly than brightness."""
_USUAL_FACTOR = 5.0
"""Times a cell's median change, which is noise, water, or leaves in a steady wind."""
_GUST_QUANTILE = 0.9
_GUST_FACTOR = 2.5
"""Times the change that a cell passes a tenth of the time, if its own texture can explain it."""
_MOST_TEXTURE_FACTOR = 2.5
"""Texture that moves changes a cell by no more than this times its contrast."""
_LEAST_TEXTURE_FACTOR = 0.3
"""Any edge may change by this share of its contrast: sun and shade, focus, a slight tremble."""
_SHAKE_FACTOR = 3.0
"""Times the share by which most edges changed at once, as when the pole shakes."""
_CLUTTER_FACTOR = 2.0
"""Times the strongest change that most parts of the picture have at once, as in snow."""
_CLUTTERED_BANDS = 2
"""Rain and snow are fine detail. In coarser bands, change everywhere is a crowd."""
_MOST_LEARNED_PICTURES = 60


@dataclass(frozen=True, eq=False)
class Tolerance:
    band: int
    allowed: Array
    """By channel, row and column."""
    contrast: Array
    """The strongest detail that is usually beside each cell."""

    @classmethod
    def learn(cls, band: int, pictures: Array) -> Self:
        """From one band of pictures that are a second apart."""
        rows = spread(len(pictures), _MOST_LEARNED_PICTURES)
        own = pictures[rows]
        earlier, later = (pictures.take(rows + lag, axis=0, mode="wrap") for lag in (-3, 2))
        changes = np.sort(np.minimum(np.abs(own - earlier), np.abs(own - later)), axis=0)
        usual = dilate(changes[(len(rows) - 1) // 2])
        gusts = dilate(changes[int(_GUST_QUANTILE * (len(rows) - 1))])
        contrast = dilate(np.sort(np.abs(own), axis=0)[(len(rows) - 1) // 2])
        least = np.full((own.shape[1], 1, 1), _LEAST_CHANGE[band], np.float32)
        least[1:] *= _COLOUR_FACTOR
        texture = np.clip(
            _GUST_FACTOR * gusts, _LEAST_TEXTURE_FACTOR * contrast, _MOST_TEXTURE_FACTOR * contrast
        )
        return cls(band, np.hypot(least, np.maximum(_USUAL_FACTOR * usual, texture)), contrast)

    def excess(self, changes: Array) -> Array:
        """Absolute changes as multiples of what is allowed, by picture, row and column."""
        allowed = np.maximum(self.allowed, _SHAKE_FACTOR * self._shake(changes) * self.contrast)
        ratios: Array = (changes / allowed).max(axis=1)
        if self.band < _CLUTTERED_BANDS:
            ratios /= np.maximum(1, _CLUTTER_FACTOR * _clutter(ratios))[:, None, None]
        return ratios

    def _shake(self, changes: Array) -> Array:
        """By what share of their contrast the edges changed, in most parts of each picture."""
        contrast = tiled(self.contrast[0])
        power = (contrast**2).sum(axis=-1) + contrast.shape[-1] * (_LEAST_CHANGE[-1] / 4) ** 2
        shares = (tiled(changes[:, 0]) * contrast).sum(axis=-1) / power
        shake: Array = np.median(shares, axis=-1)[:, None, None, None]
        return shake


def _clutter(ratios: Array) -> Array:
    peak: Array = np.median(tiled(ratios).max(axis=-1), axis=-1)
    return peak
