"""Draws training windows from a few clips: shifted, stretched, turned, mirrored and noisy."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial.transform import Rotation

from cutdown.action.body import hand_speed, joints_of, mirrored, network_inputs, quickest_moment
from cutdown.action.recognizer import WINDOW_SHARE
from cutdown.action.tracks import POSE_WIDTH, STEPS, Track, window_times
from cutdown.arrays import Array


class Sampler:
    def __init__(
        self,
        clips: Sequence[Track],
        background: Sequence[Track],
        has_pose: bool,
        window_seconds: float | None,
        random: np.random.Generator,
    ) -> None:
        self._clips, self._has_pose = clips, has_pose
        # Quick hands are what gets mistaken for an action, so those moments are drawn most.
        self._moments = [(track, time) for track in background for time in track.seconds.tolist()]
        speeds = [hand_speed(t) if has_pose else np.ones(len(t.seconds)) for t in background]
        self._liveliness = np.cumsum(np.concatenate([np.zeros(0), *speeds]).clip(0.15, 1.5) ** 2)
        self._window_seconds, self._random = window_seconds, random
        self._durations = np.array([clip.duration for clip in clips])
        centred = has_pose and window_seconds
        self._peaks = np.array([quickest_moment(c) if centred else c.middle for c in clips])
        movement = np.array([clip.values.astype(np.float32).std(axis=0).mean() for clip in clips])
        # A clip that is still anyway must not also teach that stillness is no action.
        self._moving = np.flatnonzero(movement >= 0.2 * movement.mean())

    def actions(self, numbers: Array, hands: Array, *, plain: bool = False) -> Array:
        """One window of each clip, centred on its action; mirrored where its hand is 1."""
        draw, count = self._random.uniform, len(numbers)
        spans = self._durations[numbers] * (WINDOW_SHARE if self._window_seconds else 1)
        times = window_times(self._peaks[numbers], spans)
        if not plain:
            stretch = np.exp(
                draw(-0.35, 0.45, count) if self._window_seconds else draw(-0.25, 0.1, count)
            )
            centres = self._peaks[numbers] + spans * stretch * draw(-0.1, 0.1, count)
            times = self._warped(window_times(centres, spans * stretch))
        return self._inputs([self._clips[n] for n in numbers], times, hands, plain)

    def others(self, count: int) -> Array:
        """Windows with no action at their centre: off the peak, frozen, reversed or elsewhere."""
        draw, numbers = self._random.uniform, self._random.choice(self._moving, count)
        tracks, spans = [self._clips[n] for n in numbers], self._durations[numbers] * WINDOW_SHARE
        away = self._random.choice([-1, 1], count) * draw(0.27, 0.8, count) * spans
        kinds = draw(size=count)
        frozen, backwards = kinds < 0.1, (kinds > 0.1) & (kinds < 0.2) & self._has_pose
        away = np.where(frozen | backwards, away * draw(0, 0.6, count), away)
        spans = (
            spans
            * np.exp(draw(-0.35, 0.3, count))
            * np.where(frozen, draw(0, 0.15, count), 1 - 2 * backwards)
        )
        times = window_times(self._peaks[numbers] + away, spans)
        if self._moments:
            assert self._window_seconds
            rows = np.flatnonzero(kinds > 0.55)
            for row, pick in zip(
                rows,
                self._liveliness.searchsorted(draw(0, self._liveliness[-1], len(rows))),
                strict=True,
            ):
                tracks[row], centre = self._moments[pick]
                span = self._window_seconds * 2 ** max(0, draw(-1.5, 3.2))
                times[row] = window_times(centre + span * draw(-0.1, 0.1, 1), span)[0]
        return self._inputs(
            tracks, self._warped(times), self._random.integers(2, size=count), plain=False
        )

    def _warped(self, times: Array) -> Array:
        """Quicker before the centre and slower after it, or the reverse."""
        skew = self._random.uniform(-0.25, 0.25, (len(times), 1))
        return np.asarray(times + skew * np.abs(times - times.mean(axis=1, keepdims=True)))

    def _inputs(self, tracks: list[Track], times: Array, hands: Array, plain: bool) -> Array:
        # Past its ends a clip is held or bounced, so that neither hints at where the action is.
        bounce = (self._random.random(len(tracks)) < 0.6) & bool(self._window_seconds) & (not plain)
        windows = np.stack(
            [
                t.at(_bounced(own, t) if b else own)
                for t, own, b in zip(tracks, times, bounce, strict=True)
            ]
        )
        if self._has_pose and not plain:
            windows[..., :POSE_WIDTH] = self._disturbed(joints_of(windows)).reshape(
                len(windows), STEPS, -1
            )
        if self._has_pose:
            windows[hands > 0] = mirrored(windows[hands > 0])
        return network_inputs(windows, self._has_pose)

    def _disturbed(self, joints: Array) -> Array:
        """Another camera angle, another build, and the pose model's own errors."""
        count, normal = len(joints), self._random.standard_normal
        turns = Rotation.from_rotvec(normal((count, 3)) * [0.15, 0.15, 0.07]).as_matrix()
        sizes = np.exp(normal((count, 1, 3)) * [0.07, 0.07, 0.15])
        points = joints[..., :3].reshape(count, -1, 3) @ (turns * sizes).astype(np.float32)
        points = points.reshape(*joints.shape[:3], 3) + 0.02 * normal(
            (count, 1, joints.shape[2], 3), np.float32
        )
        jitter = self._random.uniform(0, 0.03, (count, 1, 1, 1)) * np.array([1, 1, 1.7])
        return np.concatenate(
            [points + jitter * normal(points.shape, np.float32), joints[..., 3:]], axis=-1
        )


def _bounced(times: Array, track: Track) -> Array:
    phase = (times - track.seconds[0]) % (2 * track.duration)
    return np.asarray(track.seconds[0] + track.duration - np.abs(phase - track.duration))
