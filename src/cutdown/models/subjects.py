"""The two shipped networks that see where a picture's subjects are. Neither needs a download."""

from typing import NamedTuple

import numpy as np
from PIL import Image

from cutdown.core.arrays import Array, sigmoid
from cutdown.models.runtime import load_model
from cutdown.video.picture import fit

FIGURE_KINDS = ("people", "heads", "animals", "vehicles", "writing")
FIGURE_SIDE = 448
"""Pixels along a picture's longer side. A larger picture is shrunk to it."""

_FACE_SIDE = 320
_SIDE_STEP = 32
"""Both networks need sides that are multiples of this."""
_FACE_CELL_PIXELS = 4
_LEAST_FACE_CONFIDENCE = 0.5


class Face(NamedTuple):
    """Its middle and its size, in shares of the picture."""

    x: float
    y: float
    width: float
    height: float
    confidence: float


def identity() -> list[str]:
    """For cache keys."""
    return [load_model(name).identity for name in ("faces", "figures")]


def find_figures(picture: Image.Image) -> Array:
    """For each of `FIGURE_KINDS`, a small map of the chance that a place shows one."""
    (chances,) = load_model("figures", "figures").run(pictures=_pixels(picture, FIGURE_SIDE))
    return np.asarray(chances[0])


def find_faces(picture: Image.Image) -> list[Face]:
    """The surest first."""
    pixels = _pixels(picture, _FACE_SIDE)
    (logits,), (cell_boxes,) = load_model("faces", "faces").run(pictures=pixels)
    cell_confidences = sigmoid(logits)
    rows, columns = np.nonzero(cell_confidences >= _LEAST_FACE_CONFIDENCE)
    confidences = cell_confidences[rows, columns]
    # A cell gives its box in pixels, and the box's middle from the cell's own.
    boxes = cell_boxes[:, rows, columns].T.astype(float)
    boxes[:, :2] += (np.column_stack([columns, rows]) + 0.5) * _FACE_CELL_PIXELS
    _, height, width, _ = pixels.shape
    boxes /= (width, height, width, height)

    faces: list[Face] = []
    for number in np.argsort(-confidences):
        face = Face._make([*boxes[number].tolist(), float(confidences[number])])
        if not any(_lies_on(face, surer) for surer in faces):
            faces.append(face)
    return faces


def _lies_on(face: Face, other: Face) -> bool:
    return abs(face.x - other.x) < other.width / 2 and abs(face.y - other.y) < other.height / 2


def _pixels(picture: Image.Image, side: int) -> Array:
    """A batch of this one picture, with its longer side at most about `side`."""
    width, height = (
        max(1, round(own / _SIDE_STEP)) * _SIDE_STEP for own in fit(picture.size, (side, side))
    )
    return np.asarray(picture.resize((width, height), Image.Resampling.BILINEAR))[None]
