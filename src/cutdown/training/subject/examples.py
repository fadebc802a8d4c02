"""One lesson as the network is shown it: moved, scaled, spoiled, and perhaps written on."""

import string
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageEnhance, ImageFilter, ImageFont

from cutdown.core.arrays import Array
from cutdown.models.subjects import FIGURE_KINDS
from cutdown.training.subject.lessons import COCO_CLASSES, Lesson

SIDE, CELL = 224, 8

_SCALES = (0.3, 1.1)
_WRITTEN_SHARE, _PLAIN_SHARE, _DARK_SHARE, _GREY_SHARE, _BLURRED_SHARE = 0.25, 0.04, 0.2, 0.1, 0.15
_LETTER_PIXELS = (7, 44)
_SURE_CONFIDENCES = (0.6, 0.9)
"""A box counts for nothing up to the first, and wholly from the second."""
_HEAD_SHARE_OF_HEIGHT, _HEAD_SHARE_OF_WIDTH = 0.4, 0.55
"""A person's head is taken to be the top of their box, no larger than either of these."""
_WRITING = FIGURE_KINDS.index("writing")
_PLACES = (np.arange(SIDE // CELL) + 0.5) * CELL


class Examples:
    def __init__(self, lessons: Sequence[Lesson], fonts: Sequence[Path]) -> None:
        self._lessons, self._fonts = lessons, fonts
        self._random = np.random.default_rng(0)

    def draw(self) -> tuple[Array, Array, Array]:
        """A picture; what is wanted for each of `FIGURE_KINDS`; and where that is known."""
        picture = Image.new("RGB", (SIDE, SIDE), self._colour())
        wanted = np.zeros((len(FIGURE_KINDS), len(_PLACES), len(_PLACES)), np.float32)
        known = np.ones_like(wanted)
        is_plain = self._chance(_PLAIN_SHARE)
        if not is_plain:
            # A small picture leaves a margin, which another fills.
            for scale in (_SCALES[1], np.exp(self._random.uniform(*np.log(_SCALES)))):
                self._paste(picture, scale, wanted, known)
        if is_plain or self._chance(_WRITTEN_SHARE):
            self._write(picture, wanted[_WRITING], known[_WRITING])
        return np.asarray(self._spoiled(picture)), wanted, known

    def _paste(self, picture: Image.Image, scale: float, wanted: Array, known: Array) -> None:
        """Put a lesson on the picture, and its figures on the maps."""
        lesson = self._lessons[int(self._random.integers(len(self._lessons)))]
        size = np.maximum(np.multiply(lesson.picture.size, scale).round(), 1).astype(int)
        corner = ((SIDE - size) * self._random.random(2)).astype(int)
        scaled = lesson.picture.resize(tuple(size), Image.Resampling.BILINEAR)
        class_numbers, confidences = lesson.boxes[:, :2].T
        middles, box_sizes = lesson.boxes[:, 2:4].copy(), lesson.boxes[:, 4:]
        if self._chance(0.5):
            scaled = scaled.transpose(Image.Transpose.FLIP_LEFT_RIGHT)
            middles[:, 0] = 1 - middles[:, 0]
        picture.paste(scaled, tuple(corner.tolist()))
        covered = _rectangle(*corner, *(corner + size))
        wanted[:, covered] = 0
        known[_WRITING, covered] = lesson.is_photo  # videos hold writing that nobody has marked
        boxes = zip(
            class_numbers, confidences, corner + middles * size, box_sizes * size, strict=True
        )
        for class_number, confidence, middle, box_size in boxes:
            sureness = np.interp(confidence, _SURE_CONFIDENCES, (0, 1))
            for kind, blob in _blobs(list(COCO_CLASSES)[int(class_number)], middle, box_size):
                own = wanted[FIGURE_KINDS.index(kind)]
                np.maximum(own, sureness * blob * covered, out=own)

    def _write(self, picture: Image.Image, wanted: Array, known: Array) -> None:
        """Put a few lines of random letters on the picture, and mark them on the map of writing."""
        random, pen = self._random, ImageDraw.Draw(picture)
        pixels = round(np.exp(random.uniform(*np.log(_LETTER_PIXELS))))
        font = ImageFont.truetype(self._fonts[int(random.integers(len(self._fonts)))], pixels)
        left, top = random.uniform(-0.1, 0.7, 2) * SIDE
        ground = np.asarray(picture.convert("L"))[max(0, int(top)) :, max(0, int(left)) :]
        ink = self._colour(0, 70) if ground[:pixels].mean() > 128 else self._colour(170, 256)
        letters = list(string.ascii_uppercase if self._chance(0.3) else string.ascii_lowercase)
        for line in range(random.integers(1, max(3, 90 // pixels))):
            lengths = random.integers(2, 9, random.integers(1, 6))
            text = " ".join("".join(random.choice(letters, length)) for length in lengths)
            corner = (left, top + 1.3 * pixels * line)
            pen.text(corner, text, ink, font)
            written = _rectangle(*np.add(pen.textbbox(corner, text, font), (0, -2, 0, 2)))
            wanted[written] = known[written] = 1

    def _spoiled(self, picture: Image.Image) -> Image.Image:
        """As people's own footage is, and as cameras that watch by night are."""
        if self._chance(_DARK_SHARE):
            picture = ImageEnhance.Brightness(picture).enhance(self._random.uniform(0.2, 0.7))
        if self._chance(_GREY_SHARE):
            picture = ImageEnhance.Color(picture).enhance(0)
        if self._chance(_BLURRED_SHARE):
            picture = picture.filter(ImageFilter.BoxBlur(self._random.uniform(0.3, 1.5)))
        return picture

    def _chance(self, share: float) -> bool:
        return bool(self._random.random() < share)

    def _colour(self, least: int = 0, stop: int = 256) -> tuple[int, ...]:
        return tuple(self._random.integers(least, stop, 3).tolist())


def _blobs(kind: str, middle: Array, size: Array) -> list[tuple[str, Array]]:
    blobs = [(kind, _oval(middle, size))]
    if kind == "people":
        head = min(_HEAD_SHARE_OF_HEIGHT * size[1], _HEAD_SHARE_OF_WIDTH * size[0])
        head_middle = middle - (0, (size[1] - head) / 2)
        blobs.append(("heads", _oval(head_middle, np.array([head, head]))))
    return blobs


def _oval(middle: Array, size: Array) -> Array:
    """One in its middle, and a half at its edge. The smallest still lights a cell."""
    across, down = ((_PLACES - middle[:, None]) / np.maximum(size[:, None] / 2, CELL * 0.7)) ** 2
    return np.asarray(0.5 ** ((down[:, None] + across) ** 2))


def _rectangle(left: float, top: float, right: float, bottom: float) -> Array:
    return np.outer((top <= _PLACES) & (bottom > _PLACES), (left <= _PLACES) & (right > _PLACES))
