"""How much each cell of a band may change before something has happened there."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cutdown.arrays import Array, spread
from cutdown.measure.activity.bands import BAND_COUNT, detail, dilate, halve, tiled, untiled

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
_SHAKE_FACTOR = 3.5
"""Times the share by which most edges changed at once, as when the pole shakes."""
_CLUTTER_FACTOR = 2.0
"""Times the strongest change that most parts of the picture have at once, as in snow."""
_FINE_BANDS = 2
"""Rain and leaves are fine detail. Sudden change all over a coarser band is a large visitor."""
_MOST_COARSE_CLUTTER = 2.0
"""Snow does no more than this to a coarse band. More is a crowd."""
_SHAKEN_QUANTILE = 0.3
"""Of the picture's parts. A low one, so that a visitor who fills most of them is not a shake."""
_FAINTEST_EDGE = 0.01
_SWAY_CELLS = (3, 1, 0, 0)
"""For each band: from how much further off the wind may bring an edge."""
_CLOCK_CHANGE = 1.5
"""White print on a dark ground, in the finest band. Thin strokes fade in the coarser ones."""
_MOST_LEARNED_PICTURES = 60


@dataclass(frozen=True, eq=False)
class Tolerance:
    band: int
    allowed: Array
    """By channel, row and column."""
    contrast: Array
    """The strongest detail that is usually beside each cell."""

    @classmethod
    def learn(cls, band: int, pictures: Array, clock: Array) -> Self:
        """From one band of pictures that are a second apart, and the pixels of their clock."""
        rows = spread(len(pictures), _MOST_LEARNED_PICTURES)
        own = pictures[rows]
        earlier, later = (pictures.take(rows + lag, axis=0, mode="wrap") for lag in (-3, 2))
        unsorted = np.minimum(np.abs(own - earlier), np.abs(own - later))
        changes = np.sort(unsorted, axis=0)
        median = (len(rows) - 1) // 2
        gusts = dilate(changes[int(_GUST_QUANTILE * (len(rows) - 1))])
        contrast = dilate(np.sort(np.abs(own), axis=0)[median])
        contrast = np.maximum(contrast, contrast[0])  # codecs smear colour at any edge
        texture = np.clip(
            _GUST_FACTOR * gusts,
            _LEAST_TEXTURE_FACTOR * contrast,
            _MOST_TEXTURE_FACTOR * dilate(contrast, _SWAY_CELLS[band]),
        )
        least = np.full((own.shape[1], 1, 1), _LEAST_CHANGE[band], np.float32)
        least[1:] *= _COLOUR_FACTOR
        allowed = np.hypot(least, np.maximum(_USUAL_FACTOR * dilate(changes[median]), texture))
        if band >= _FINE_BANDS:
            usual_clutter = np.median(_clutter((unsorted / allowed).max(axis=1)))
            allowed *= np.clip(usual_clutter, 1, _MOST_COARSE_CLUTTER)
        return cls(band, allowed + _clock_allowance(band, clock), contrast)

    def excess(self, changes: Array) -> Array:
        """Absolute changes as multiples of what is allowed, by picture, row and column."""
        allowed = np.maximum(self.allowed, _SHAKE_FACTOR * self._shake(changes) * self.contrast)
        ratios: Array = (changes / allowed).max(axis=1)
        if self.band < _FINE_BANDS:
            ratios /= np.maximum(1, _clutter(ratios))[:, None, None]
        return ratios

    def _shake(self, changes: Array) -> Array:
        """By what share of their contrast the edges round each cell changed, in each picture."""
        contrast = tiled(self.contrast[0])
        power = (contrast**2).sum(axis=-1) + contrast.shape[-1] * _FAINTEST_EDGE**2
        shares = (np.minimum(tiled(changes[:, 0]), contrast) * contrast).sum(axis=-1) / power
        shake: Array = np.quantile(shares, _SHAKEN_QUANTILE, axis=-1)[:, None, None, None]
        if self.band < BAND_COUNT - 1:  # a gust may shake one tree
            shake = np.maximum(shake, untiled(shares, changes.shape[-2:])[:, None])
        return shake.astype(np.float32)


def _clock_allowance(band: int, clock: Array) -> Array:
    """The most that its digits can change a cell: directly, or through the cell's local mean."""
    cover = clock.astype(np.float32)
    for _ in range(band):
        cover = halve(cover)
    allowance: Array = _CLOCK_CHANGE / 2**band * (cover + np.abs(cover - detail(cover)))
    return allowance


def _clutter(ratios: Array) -> Array:
    peak: Array = _CLUTTER_FACTOR * np.median(tiled(ratios).max(axis=-1), axis=-1)
    return peak
