"""The frame of a crop. It is as large as can be, so it slides along one axis alone. Pure."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cutdown.core.arrays import Array
from cutdown.core.focus import Box
from cutdown.finish.crop import settings
from cutdown.measure.subject_cues import PLACES

_MOST_STEPS_EACH_WAY = 80


@dataclass(frozen=True)
class SlidingFrame:
    centred: Box

    @property
    def is_sideways(self) -> bool:
        return self.centred.width < self.centred.height

    @property
    def length(self) -> float:
        """Along its axis, as a share of the picture."""
        return min(self.centred.width, self.centred.height)

    @cached_property
    def places(self) -> Array:
        """Where its middle may be, as shares of the picture."""
        reach = (1 - self.length) / 2
        steps = math.ceil(reach / self.length / settings.CROP.step_share)
        return 0.5 + np.linspace(-reach, reach, 2 * min(steps, _MOST_STEPS_EACH_WAY) + 1)

    def at(self, place: float) -> Box:
        return self.centred.around(place, place)

    def along(self, maps: Array) -> Array:
        """Each map, summed across the axis."""
        return np.asarray(maps.sum(axis=1 if self.is_sideways else 2))

    def worth_of(self, things: Array) -> Array:
        """For things at these shares of the axis, how well the frame shows each from each place."""
        crop = settings.CROP
        offsets = (things[:, None] - self.places) / self.length
        from_middle = 2 * np.abs(offsets if self.is_sideways else offsets + crop.headroom)
        in_view = np.interp(from_middle, (crop.safe_share, crop.lost_share), (1, 0))
        return np.asarray(in_view * (1 - crop.centring * from_middle**2))

    def most_held(self, maps: Array) -> Array:
        """For each map, the greatest share of it that the frame can hold."""
        inside = np.abs(PLACES[:, None] - self.places) <= self.length / 2
        profiles = self.along(maps)
        return np.asarray((profiles @ inside).max(axis=1) / np.maximum(profiles.sum(axis=1), 1e-9))
