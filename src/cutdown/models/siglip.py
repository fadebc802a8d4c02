"""SigLIP 2 (Tschannen et al., 2025), which puts pictures and texts in one space.

It runs on the processor whatever the device, as ONNX Runtime's integer operators do.
"""

import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from cutdown.arrays import Array, unit_rows
from cutdown.errors import UsageError
from cutdown.models import siglip_stages as stages
from cutdown.models.downloads import PinnedFile, PinnedModel, fetch
from cutdown.models.siglip_tokens import TEXT_TOKENS, Tokenizer
from cutdown.threads import map_threads, stop_if_abandoned

_WEIGHTS = PinnedFile(
    "model.safetensors",
    1_500_800_904,
    "612923381c76ec5a9bed335d1c48827e3f2e506ac31b044b63b2031fadee6a0b",
)
_VOCABULARY = PinnedFile(
    "tokenizer.model", 4_241_003, "61a7b147390c64585d6c3543dd6fc636906c9af3865a5548f27f31aee1d4c8e2"
)
SIGLIP = PinnedModel(
    name="siglip2-base-patch16-224",
    purpose="searching pictures",
    repository="google/siglip2-base-patch16-224",
    revision="75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
    files=(_WEIGHTS, _VOCABULARY),
)

LOGIT_SCALE = 112.67
"""The checkpoint's own factor from a cosine to a logit."""

_HALF_LEVELS = 127.5
_loading = threading.Lock()


class PictureEncoder:
    def __init__(self, weights: Path, quantized: bool) -> None:
        checkpoint = stages.Checkpoint(weights)
        layers = [
            stages.encoder_layer(checkpoint, "vision_model", number, quantized=quantized)
            for number in range(stages.LAYERS)
        ]
        self._stages = [
            stages.patch_embedding(checkpoint),
            *layers,
            stages.picture_head(checkpoint),
        ]

    def embed(self, picture: Array) -> Array:
        """A unit vector for a square picture, given as bytes of RGB."""
        values = picture.astype(np.float32) / _HALF_LEVELS - 1
        for stage in self._stages:
            values = stage(values)
        return unit_rows(values[0])


_picture_encoder = cache(PictureEncoder)


def load_picture_encoder(*, quantized: bool = True) -> PictureEncoder:
    with _loading:
        return _picture_encoder(fetch(SIGLIP)[_WEIGHTS.name], quantized)


def embed_texts(texts: Sequence[str]) -> Array:
    """A unit row for each text. There are few, so they are worked out in full precision."""
    paths = fetch(SIGLIP)
    tokenizer = Tokenizer(paths[_VOCABULARY.name])
    tokens = [tokenizer.tokens(text) for text in texts]
    for text, own in zip(texts, tokens, strict=True):
        if len(own) > TEXT_TOKENS:
            raise UsageError(f"`about` {text!r} is too long for the picture model; shorten it")
    checkpoint = stages.Checkpoint(paths[_WEIGHTS.name])
    words = checkpoint["text_model.embeddings.token_embedding.weight"][np.array(tokens)]
    states = list(words + checkpoint["text_model.embeddings.position_embedding.weight"])
    for number in range(stages.LAYERS):
        stop_if_abandoned()
        layer = stages.encoder_layer(checkpoint, "text_model", number, quantized=False)
        states = list(map_threads(layer, states))
    head = stages.text_head(checkpoint)
    return unit_rows(np.concatenate([head(state) for state in states]))
