"""Where a player stands on the court, as far as that shows without its lines.

Lengths are in units of the picture's height.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cutdown.action import settings
from cutdown.action.pose.blazepose import ANKLES, PLACE
from cutdown.action.pose.facing import towards_camera
from cutdown.action.tracks import Track
from cutdown.core.arrays import Array, smooth


@dataclass(frozen=True, eq=False)
class Stance:
    """A track's feet and height, and where that player's feet are when furthest from the net."""

    track: Track
    feet: Array
    heights: Array
    rear_feet: float

    def is_at_baseline(self, seconds: float) -> bool:
        """False also where the view cannot tell."""
        assert self.track.joints is not None
        rules = settings.STANCE
        feet = np.interp(seconds, self.track.seconds, self.feet)
        height = np.interp(seconds, self.track.seconds, self.heights)
        if np.median(self.heights) > rules.wide_view_heights:
            return False
        if self.track.player == "far":
            return bool(feet - self.rear_feet < rules.advanced_body_heights * height)
        from_behind = towards_camera(self.track.joints).mean() < 0
        has_advanced = self.rear_feet - feet >= rules.advanced_body_heights * height
        return bool(from_behind and feet > rules.lowest_net_feet_heights and not has_advanced)


def stances_of(tracks: Sequence[Track]) -> list[Stance | None]:
    """For each track of one reading; None without joints, or in a short shot."""
    rules = settings.STANCE
    measures = {track: _feet_and_heights(track) for track in tracks if track.joints is not None}
    seen: dict[tuple[str | None, int], list[Array]] = {}
    for track, (feet, _) in measures.items():
        seen.setdefault((track.player, track.shot), []).append(feet)
    seen_seconds: dict[tuple[str | None, int], float] = defaultdict(float)
    for track in measures:
        seen_seconds[track.player, track.shot] += track.duration_seconds
    rears = {}
    for (player, shot), all_feet in seen.items():
        percentile = 100 - rules.rear_percentile if player == "far" else rules.rear_percentile
        rears[player, shot] = float(np.percentile(np.concatenate(all_feet), percentile))
    return [
        Stance(track, *measures[track], rears[track.player, track.shot])
        if seen_seconds[track.player, track.shot] >= rules.least_seen_seconds
        else None
        for track in tracks
    ]


def _feet_and_heights(track: Track) -> tuple[Array, Array]:
    assert track.joints is not None
    downs = track.joints[..., PLACE][..., 1].astype(np.float32)
    feet = downs[:, ANKLES].max(axis=1)
    heights = feet - downs.min(axis=1)
    return (
        smooth(track.seconds, feet, settings.STANCE.smoothing_seconds),
        smooth(track.seconds, heights, settings.STANCE.smoothing_seconds),
    )
