"""Pictures, with the boxes that a large detector finds in them. It needs `transformers`."""

from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from PIL import Image

from cutdown.core.arrays import Array, spread
from cutdown.core.facts import fact
from cutdown.video.opening import open_video
from cutdown.video.picture import fit, to_rgb
from cutdown.video.reader import Reader

TEACHER = "facebook/detr-resnet-50"
COCO_CLASSES = {"people": range(1, 2), "animals": range(16, 26), "vehicles": range(2, 10)}

_FRAMES_A_VIDEO = 30
_VIDEO_BOX, _PHOTO_BOX = (480, 480), (352, 352)
_LEAST_CONFIDENCE = 0.5
_MEAN, _DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


class Lesson(NamedTuple):
    picture: Image.Image
    boxes: Array
    """Rows of kind, confidence, the middle's x and y, width and height, in shares."""
    origin: int
    """The number of its file."""
    is_photo: bool


def normalized(pictures: torch.Tensor) -> torch.Tensor:
    """Rows of RGB bytes, as networks that were trained on ImageNet take them."""
    levels = (pictures / 255 - torch.tensor(_MEAN)) / torch.tensor(_DEVIATION)
    return levels.permute(0, 3, 1, 2)


class Teacher:
    cache_key = TEACHER

    def __init__(self) -> None:
        detector = import_module("transformers").DetrForObjectDetection
        network = detector.from_pretrained(TEACHER, use_kernels=False)
        self._network = network.eval().to(torch.bfloat16, memory_format=torch.channels_last)

    @torch.inference_mode()
    def boxes(self, pixels: Array) -> Array:
        answer = self._network(pixel_values=normalized(torch.tensor(pixels)[None]).bfloat16())
        chances = answer.logits[0].float().softmax(dim=1).numpy()
        kinds = np.column_stack([chances[:, own].sum(axis=1) for own in COCO_CLASSES.values()])
        rows = np.column_stack([kinds.argmax(1), kinds.max(1), answer.pred_boxes[0].float()])
        return np.asarray(rows[kinds.max(axis=1) >= _LEAST_CONFIDENCE])


def prepare_lessons(videos: Sequence[Path], photos: Sequence[Path]) -> list[Lesson]:
    teacher = Teacher()
    by_file = [*map(_frames, videos), *map(_photo, photos)]
    return [
        Lesson(
            picture,
            _taught(teacher, np.asarray(picture), cache=True),
            origin,
            is_photo=origin >= len(videos),
        )
        for origin, pictures in enumerate(by_file)
        for picture in pictures
    ]


@fact(version=1)
def _taught(teacher: Teacher, pixels: Array, *, cache: bool) -> Array:
    return teacher.boxes(pixels)


def _frames(path: Path) -> Iterator[Image.Image]:
    video = open_video(path)
    size = fit(video.source.size, _VIDEO_BOX)
    with Reader(video, threads=1) as reader:
        for frame in reader.frames(spread(len(video.index.seconds), _FRAMES_A_VIDEO)):
            yield Image.fromarray(to_rgb(frame.picture, video.source, size))


def _photo(path: Path) -> Iterator[Image.Image]:
    with Image.open(path) as image:
        yield image.convert("RGB").resize(fit(image.size, _PHOTO_BOX))
