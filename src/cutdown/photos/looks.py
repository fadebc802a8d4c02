"""The facts about a photo: a glance at each, and a closer look at those that may be shown."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from PIL import Image

from cutdown.core.arrays import Array
from cutdown.core.errors import CutdownError
from cutdown.core.facts import fact
from cutdown.measure.analysis import Analysis
from cutdown.measure.appearance import Samples
from cutdown.measure.quality import BLACK_LEVEL, thumbnail_and_sharpness
from cutdown.models.backbone import MOBILENET, identity, load_backbone
from cutdown.models.runtime import Device
from cutdown.video.opening import Video
from cutdown.video.photo.files import read_picture

# The previews in a phone's photos are this large, or larger.
_GLANCE_BOX = (320, 320)
# Just under what 48 megapixels give at an eighth, which is the quickest that a JPEG decodes.
_CLOSE_BOX = (960, 960)
_SHARPNESS_SIDE = 640


class Glance(NamedTuple):
    features: Array
    thumbnail: Array
    sharpness: float
    flat_share: float
    damage: str = ""
    """Why it cannot be read, if it cannot."""


class CloseLook(NamedTuple):
    sharpness: float
    damage: str = ""


@dataclass(frozen=True, eq=False)
class Photo(Analysis):
    """A photo as a recording of one sample, so that it is judged as video is."""

    glance: Glance = field(kw_only=True)

    @property
    def samples(self) -> Samples:
        features, thumbnail, sharpness, *_ = self.glance
        return Samples(
            np.zeros(1), features[None], thumbnail[None], np.array([sharpness]), np.zeros(0)
        )

    @property
    def appeal(self) -> float:
        return float(self.looks.appeal[0])


@fact(version=2, depends_on=lambda *_: identity(MOBILENET), tools=["device"])
def glance_at(photo: Video, *, device: Device, cache: bool) -> Glance:
    backbone = load_backbone(MOBILENET, device)
    try:
        image = read_picture(photo.source.path, _GLANCE_BOX, from_preview=True)
    except CutdownError as error:
        return Glance(np.zeros(0), np.zeros(0), 0.0, 0.0, _damage(error, photo))
    square = np.asarray(image.resize((backbone.side, backbone.side), Image.Resampling.BOX))
    features = backbone.embed(square).astype(np.float16)
    return Glance(features, *thumbnail_and_sharpness(square), _flat_share(np.asarray(image)))


@fact(version=1)
def look_closely(photo: Video, *, cache: bool) -> CloseLook:
    """It decodes the photo itself, and so finds damage that its preview hid."""
    try:
        image = read_picture(photo.source.path, _CLOSE_BOX)
    except CutdownError as error:
        return CloseLook(0.0, _damage(error, photo))
    square = image.resize((_SHARPNESS_SIDE, _SHARPNESS_SIDE), Image.Resampling.BOX)
    return CloseLook(thumbnail_and_sharpness(np.asarray(square))[1])


def _flat_share(pixels: Array) -> float:
    """The pixels that equal their neighbours exactly. The black of a night sky does not count."""
    inner = pixels[1:, 1:]
    is_flat = ((inner == pixels[:-1, 1:]) & (inner == pixels[1:, :-1])).all(axis=2)
    return float((is_flat & (inner.max(axis=2) > BLACK_LEVEL)).sum() / max(1, is_flat.size))


def _damage(error: CutdownError, photo: Video) -> str:
    """Without the file's name, which a copy does not share. A file that is gone is no fact."""
    photo.source.check_unchanged()
    return str(error).removeprefix(f"{photo.source.path}: ")
