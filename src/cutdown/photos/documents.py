"""Pictures that were made to be read: screenshots, receipts, pages and whiteboards."""

import re
from functools import cache

import numpy as np

from cutdown.core.arrays import Array, unit_rows
from cutdown.models.runtime import SHIPPED
from cutdown.photos.looks import Glance
from cutdown.photos.settings import PHOTOS
from cutdown.video.photo.exif import CAMERA, REMARK
from cutdown.video.source import Source

SCREENSHOT, DOCUMENT = "screenshot", "document"
KINDS = ("photo", SCREENSHOT, DOCUMENT)
"""In the order of the model's answers."""
WEIGHTS_PATH = SHIPPED / "documents.npz"

# What most systems name one, in their commonest languages. iOS says it in EXIF instead.
_SCREENSHOT_WORDS = re.compile(
    "screen[ _-]?(shot|cap)|bildschirmfoto|capture d.{1,2}cran|captura de (pantalla|tela)|schermata"
    "|schermafbeelding|снимок экрана|zrzut ekranu|スクリーンショット|스크린샷|截屏|截图|截圖",
    re.IGNORECASE,
)


def reading_kind(source: Source, glance: Glance) -> str | None:
    """`SCREENSHOT` or `DOCUMENT`; None for a photo."""
    has_camera = CAMERA in source.tags
    said = f"{source.path.stem} {source.tags.get(REMARK, '')}"
    is_drawn = glance.flat_share >= PHOTOS.drawn_flat_share
    if not has_camera and (is_drawn or _SCREENSHOT_WORDS.search(said)):
        return SCREENSHOT
    _, screenshot, document = chances(glance.features)
    is_uncredited_png = source.codec == "png" and not has_camera
    least = PHOTOS.uncredited_png_chance if is_uncredited_png else PHOTOS.document_chance
    if screenshot + document < least:
        return None
    return SCREENSHOT if screenshot > document and not has_camera else DOCUMENT


def chances(features: Array) -> Array:
    """Of each of `KINDS`, by a logistic regression on the backbone's features."""
    weights, biases = _model()
    odds = np.exp(weights @ unit_rows(features[None].astype(np.float32))[0] + biases)
    return np.asarray(odds / odds.sum())


@cache
def _model() -> tuple[Array, Array]:
    with np.load(WEIGHTS_PATH) as file:
        return file["weights"], file["biases"]
