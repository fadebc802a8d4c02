"""Runs BlazePose: a detector proposes where people are, and a model finds their joints."""

import math
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from cutdown.arrays import Array, sigmoid
from cutdown.models import pose_models
from cutdown.video.picture import Cropper

# The nose, then left and right: shoulder, elbow, wrist, index finger, hip, knee, ankle.
JOINTS = [0, 11, 12, 13, 14, 15, 16, 19, 20, 23, 24, 25, 26, 27, 28]
SHOULDERS, WRISTS, HIPS, ANKLES = (slice(at, at + 2) for at in (1, 5, 9, 13))
OTHER_SIDE = [0, *(j + 1 if j % 2 else j - 1 for j in range(1, len(JOINTS)))]
_DETECTOR_SIDE, _LANDMARK_SIDE = 224, 256

_mine = threading.local()
_starting = threading.Lock()


class Region(NamedTuple):
    """A square round a person, centred on the hips and turned with the spine."""

    x: float
    y: float
    side: float
    angle: float = 0.0

    def distance(self, other: "Region") -> float:
        return math.hypot(self.x - other.x, self.y - other.y) / max(self.side, other.side)


class Body(NamedTuple):
    presence: float
    region: Region
    joints: Array
    """For each of `JOINTS`: x, y, z in metres from the hips; x, y in pixels; visibility."""


def find_joints(frame: Cropper, region: Region) -> Body:
    pixels = frame.square(*region, _LANDMARK_SIDE)
    points, presence, metres = _run(1, pixels, 1 / 255, 0)
    points, metres = points.reshape(39, 5), metres.reshape(39, 3)[JOINTS]
    cos, sin = math.cos(region.angle), math.sin(region.angle)
    turn = np.array([[cos, sin], [-sin, cos]], np.float32)
    places = (points[:, :2] / _LANDMARK_SIDE - 0.5) @ turn * region.side + region[:2]
    visibility = sigmoid(points[JOINTS, 3])
    joints = np.column_stack([metres[:, :2] @ turn, metres[:, 2], places[JOINTS], visibility])
    return Body(float(presence.item()), _region(places[33], places[34]), joints)


def detect_people(frame: Cropper, square: Region, most: int = 3) -> list[Region]:
    """People who are large within a square of the picture, the surest first."""
    outputs = _run(0, frame.square(*square, _DETECTOR_SIDE), 2 / 255, -1)
    logits, boxes = (output[0] for output in sorted(outputs, key=np.size))
    found: list[Region] = []
    for anchor in np.argsort(-logits[:, 0])[:40]:
        if logits[anchor, 0] < -1 or len(found) == most:
            break
        points = boxes[anchor, 4:8].reshape(2, 2) / _DETECTOR_SIDE + _anchors()[anchor]
        region = _region(*((points - 0.5) * square.side + square[:2]))
        if all(region.distance(other) > 0.15 for other in found):
            found.append(region)
    return found


def _region(hips: Array, top: Array) -> Region:
    right, down = (top - hips).tolist()
    # MediaPipe turns the square fully. Half of that keeps a small, blurred player from spinning.
    angle = min(max(math.atan2(right, -down) / 2, -0.5), 0.5)
    return Region(float(hips[0]), float(hips[1]), max(8, 2.5 * math.hypot(right, down)), angle)


@cache
def _anchors() -> Array:
    """The detector's 2,254 anchor centres: grids of 28, 14 and 7, with 2, 2 and 6 in a cell."""
    grids = [
        np.repeat((np.indices((n, n))[::-1].reshape(2, -1).T + 0.5) / n, copies, axis=0)
        for n, copies in ((28, 2), (14, 2), (7, 6))
    ]
    return np.concatenate(grids)


def _run(model: int, pixels: Array, scale: float, offset: float) -> list[Array]:
    interpreter, given, outputs = _interpreter(model)
    values = np.multiply(pixels[None], np.float32(scale), dtype=np.float32)
    interpreter.set_tensor(given, values + np.float32(offset) if offset else values)
    interpreter.invoke()
    return [interpreter.get_tensor(output) for output in outputs]


@contextmanager
def _without_banner() -> Iterator[None]:
    """LiteRT writes a line straight to stderr when it first starts, and has no switch for it."""
    with _starting, open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        stderr = os.dup(2)
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(stderr, 2)
            os.close(stderr)


def _interpreter(model: int) -> tuple[Any, int, list[int]]:
    """An interpreter serves one thread only."""
    interpreters: dict[int, tuple[Any, int, list[int]]] = vars(_mine).setdefault("models", {})
    if model not in interpreters:
        from ai_edge_litert.interpreter import Interpreter

        interpreter = Interpreter(model_content=pose_models.load()[model], num_threads=1)
        with _without_banner():
            interpreter.allocate_tensors()
        outputs = [output["index"] for output in interpreter.get_output_details()]
        interpreters[model] = (interpreter, interpreter.get_input_details()[0]["index"], outputs)
    return interpreters[model]
