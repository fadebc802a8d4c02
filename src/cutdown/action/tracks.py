"""A track: what a model sees of one unbroken stretch of video, as named channels over time."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from cutdown.action.pose.facing import mirrored
from cutdown.core.arrays import Array
from cutdown.core.timespec import Span

STEPS = 16
"""The moments in a window."""
_LEAST_SECONDS = 1e-3


class Windows(NamedTuple):
    """A track's channels, each with the leading axes windows × steps."""

    joints: Array | None
    appearance: Array | None


@dataclass(frozen=True, eq=False)
class Track:
    seconds: Array
    joints: Array | None = None
    """Times × joints × values, as `pose.poses.PlayerTake` has them."""
    appearance: Array | None = None
    """Times × a backbone's features."""
    player: str | None = None
    shot: int = 0
    """Tracks from one reading that share this number were filmed by one camera."""
    is_partner: bool = False
    """Whether it is one of the others who play at the near end, in doubles or in a drill."""

    @property
    def duration_seconds(self) -> float:
        return max(float(self.seconds[-1] - self.seconds[0]), _LEAST_SECONDS)

    @property
    def span(self) -> Span:
        return float(self.seconds[0]), float(self.seconds[-1])

    @property
    def middle_seconds(self) -> float:
        return float(self.seconds[0] + self.seconds[-1]) / 2

    def content_hash(self) -> int:
        """Equal for copies of one clip."""
        channels = (self.joints, self.appearance)
        return hash(tuple(channel.tobytes() for channel in channels if channel is not None))

    def mirrored(self) -> "Track":
        """With the other hand. Appearance cannot be mirrored, and stays."""
        return self if self.joints is None else replace(self, joints=mirrored(self.joints))

    def between(self, start_seconds: float, end_seconds: float) -> "Track":
        """The rows from the one time until the other. They may be none."""
        rows = slice(*self.seconds.searchsorted((start_seconds, end_seconds)))
        return self._with_rows(rows, self.seconds[rows])

    def reordered(self, rows: Array) -> "Track":
        """These rows, evenly spread over the same time."""
        return self._with_rows(rows, np.linspace(self.seconds[0], self.seconds[-1], len(rows)))

    def _with_rows(self, rows: slice | Array, seconds: Array) -> "Track":
        return replace(
            self,
            seconds=seconds,
            joints=None if self.joints is None else self.joints[rows],
            appearance=None if self.appearance is None else self.appearance[rows],
        )

    def at(self, seconds: Array) -> Windows:
        """The channels at times of any shape, interpolated; past either end, the end is held."""
        places = np.interp(seconds, self.seconds, np.arange(len(self.seconds)))
        before = places.astype(int)
        after = np.minimum(before + 1, len(self.seconds) - 1)
        shares = (places - before).astype(np.float32)

        def blend(channel: Array | None) -> Array | None:
            if channel is None:
                return None
            share = shares.reshape(*shares.shape, *[1] * (channel.ndim - 1))
            return np.asarray(channel[before] * (1 - share) + channel[after] * share)

        return Windows(blend(self.joints), blend(self.appearance))


def window_times(centres: Array, spans: Array | float, steps: int = STEPS) -> Array:
    """Windows × steps times."""
    return np.asarray(centres[:, None] + np.multiply.outer(spans, np.linspace(-0.5, 0.5, steps)))
