"""Turns windows of joints into features that do not depend on where the camera stands."""

import numpy as np

from cutdown.action.tracks import POSE_WIDTH, Track
from cutdown.arrays import Array, smooth, unit_rows
from cutdown.pose.blazepose import JOINTS, OTHER_SIDE, WRISTS
from cutdown.pose.facing import across_body

BODY_WIDTH = 3 * 3 * len(JOINTS)


def joints_of(windows: Array) -> Array:
    """A view of … × joints × (x, y, z in metres; x, y in the picture; visibility)."""
    return windows[..., :POSE_WIDTH].reshape(*windows.shape[:-1], len(JOINTS), 6)


def mirrored(windows: Array) -> Array:
    """The same movement by a player of the other hand."""
    joints = joints_of(windows)[..., OTHER_SIDE, :] * np.array([-1, 1, 1, -1, 1, 1], np.float32)
    return np.concatenate(
        [joints.reshape(*windows.shape[:-1], POSE_WIDTH), windows[..., POSE_WIDTH:]], axis=-1
    )


def network_inputs(windows: Array, has_pose: bool) -> Array:
    """Windows × steps × features. Joints become body features; anything after them is kept.

    Each joint is given in the body's own axes at that moment, in the body's mean axes over the
    window (which keeps the turn of the trunk), and by its velocity in those.
    """
    if not has_pose:
        return windows
    points = joints_of(windows)[..., :3]
    across = across_body(points)
    steady = _facing(points, across.mean(axis=1, keepdims=True))
    parts = [_facing(points, across), steady, np.gradient(steady, axis=1)]
    body = np.concatenate(parts, axis=-1).reshape(*windows.shape[:2], BODY_WIDTH)
    return np.concatenate([body, windows[..., POSE_WIDTH:]], axis=-1, dtype=np.float32)


def _facing(points: Array, across: Array) -> Array:
    """Turn about the vertical until `across` lies along x."""
    cos, sin = np.moveaxis(unit_rows(across), -1, 0)[..., None]
    x, y, z = np.moveaxis(points, -1, 0)
    return np.stack([cos * x + sin * z, y, cos * z - sin * x], axis=-1)


def hand_speed(track: Track) -> Array:
    """Metres a second of the quicker hand. Depth is the least reliable axis, so it counts less."""
    if len(track.seconds) < 3:
        return np.zeros(len(track.seconds))
    wrists = joints_of(track.values)[:, WRISTS, :3].astype(np.float32) * np.array([1, 1, 0.5])
    velocity = np.gradient(wrists, track.seconds + 1e-6 * np.arange(len(wrists)), axis=0)
    return smooth(track.seconds, np.linalg.norm(velocity, axis=-1).max(axis=1), 0.11)


def quickest_moment(track: Track) -> float:
    """When the hands move fastest, near the middle of a clip: for a stroke, about contact."""
    nearness = np.exp(-0.5 * ((track.seconds - track.middle) / (0.3 * track.duration)) ** 2)
    weights = (hand_speed(track) + 1e-3) * nearness
    near_best = np.abs(track.seconds - track.seconds[weights.argmax()]) <= 0.15 * track.duration
    return float(np.average(track.seconds, weights=weights**2 * near_best))
