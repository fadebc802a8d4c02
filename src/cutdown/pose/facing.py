"""Which way a body faces. The pose model can take a small player's back for their front."""

import math

import numpy as np

from cutdown.arrays import Array, unit_rows
from cutdown.pose.blazepose import HIPS, OTHER_SIDE, SHOULDERS

_DOUBT_PER_SECOND = 1.2
"""The price of overruling the model; turning right round in one frame costs 2."""
_LONGEST_STEP_SECONDS = 0.25


def across_body(joints: Array) -> Array:
    """From the right of the trunk to its left, seen from above: x and z."""
    sides = joints[..., HIPS, :] + joints[..., SHOULDERS, :]
    return np.asarray((sides[..., 0, :] - sides[..., 1, :])[..., [0, 2]])


def unflipped(seconds: Array, joints: Array) -> Array:
    """Turn back the frames in which the body spins round and back at once, by Viterbi.

    Both ends are trusted: after a single jump there is no telling which side is right.
    """
    if len(seconds) < 3:
        return joints
    across = unit_rows(across_body(joints.astype(np.float32)))
    steps = np.diff(seconds)
    # A flipped body has the same picture: left for right, and near for far.
    along, deep = (across[1:] * across[:-1] * (steps < _LONGEST_STEP_SECONDS)[:, None]).T
    costs, switches = (0.0, math.inf), []
    for stay, switch, step in zip(
        (-along - deep).tolist(), (along - deep).tolist(), steps.tolist(), strict=True
    ):
        options = [(costs[state] + stay, costs[1 - state] + switch) for state in (0, 1)]
        switches.append([other < same for same, other in options])
        costs = min(options[0]), min(options[1]) + _DOUBT_PER_SECOND * step
    flipped = [False]
    for switched in reversed(switches):
        flipped.append(flipped[-1] != switched[flipped[-1]])
    rows, joints = np.flatnonzero(flipped[::-1]), joints.copy()
    joints[rows] = joints[rows][:, OTHER_SIDE] * np.array([1, 1, -1, 1, 1, 1], joints.dtype)
    return joints
