"""What a video's pictures show, in a form that any text can be compared with.

SigLIP costs fifty times what the backbone does. So it sees only some of the samples, the
*exemplars*, and each of the others is taken to show what the exemplar most like it does.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cutdown import progress
from cutdown.arrays import Array, unit_rows
from cutdown.errors import CutdownError
from cutdown.measure.analysis import Analysis
from cutdown.models import backbone
from cutdown.models.siglip import SIGLIP, load_picture_encoder
from cutdown.models.siglip_stages import PICTURE_SIDE
from cutdown.video.opening import Video
from cutdown.video.picture import to_rgb
from cutdown.video.reader import Frame, read_in_parallel

_CACHE_VERSION = 1
_SECONDS_PER_EXEMPLAR = 7.0
_OPENING_SECONDS, _OPENING_SECONDS_PER_EXTRA = 40.0, 4.0
"""A video gets extra exemplars for its first seconds, so that a short one has enough."""
_SAME_DISTANCE = 0.015
"""Samples this near each other differ by no more than noise. A distance is 1 less the cosine."""
_SAMPLES_AT_ONCE = 600
"""Exemplars are chosen among this many neighbours, so that time grows in step with length."""


@dataclass(frozen=True, eq=False)
class Subjects:
    embeddings: Array
    """SigLIP's unit vector for each exemplar."""
    exemplar_of: Array
    """For each of the analysis's samples, the row of `embeddings` that stands for it."""
    distances: Array
    """How unlike its exemplar each sample is; 0 for the exemplars themselves."""


def read_subjects(analysis: Analysis, *, thoroughness: int = 1, quantized: bool = True) -> Subjects:
    """`thoroughness` multiplies the number of exemplars."""
    samples = analysis.samples
    most = thoroughness * most_exemplars(analysis.duration_seconds)

    def measure() -> dict[str, Array]:
        exemplars, exemplar_of, distances = choose_exemplars(samples.features, most)
        frames = analysis.video.index.seconds.searchsorted(samples.seconds[exemplars])
        embeddings = _embed(analysis.video, frames, quantized)
        return {"embeddings": embeddings, "exemplar_of": exemplar_of, "distances": distances}

    models = (SIGLIP.identity, quantized, backbone.identity(analysis.backbone))
    key = ("subjects", _CACHE_VERSION, models, most, samples.seconds.tobytes())
    return Subjects(**analysis.stored(key, measure))


def most_exemplars(duration_seconds: float) -> int:
    extra = min(duration_seconds, _OPENING_SECONDS) / _OPENING_SECONDS_PER_EXTRA
    return math.ceil(duration_seconds / _SECONDS_PER_EXEMPLAR + extra)


def choose_exemplars(features: Array, most: int) -> tuple[Array, Array, Array]:
    """The exemplars in order; then, for each sample, which stands for it, and from how far."""
    exemplars: list[int] = []
    exemplar_of, distances = np.zeros(len(features), int), np.zeros(len(features))
    block_count = math.ceil(len(features) / _SAMPLES_AT_ONCE)
    for block in np.array_split(np.arange(len(features)), block_count):
        unit = unit_rows(features[block].astype(np.float32))
        between = np.maximum(1 - unit @ unit.T, 0)
        np.fill_diagonal(between, 0)
        chosen = _cover(between, math.ceil(most / block_count))
        exemplar_of[block] = len(exemplars) + between[chosen].argmin(axis=0)
        distances[block] = between[chosen].min(axis=0)
        exemplars += block[chosen].tolist()
    return np.array(exemplars), exemplar_of, distances


def _cover(distances: Array, most: int) -> list[int]:
    """Greedily, the samples that most lower the sum of squared distances to the nearest chosen.

    Squares let one brief, unusual shot outweigh many that are only a little different.
    """
    costs = distances**2
    remaining = np.full(len(costs), np.inf, costs.dtype)
    chosen: list[int] = []
    while len(chosen) < most and remaining.max() > _SAME_DISTANCE**2:
        chosen.append(int(np.minimum(costs, remaining).sum(axis=1).argmin()))
        remaining = np.minimum(remaining, costs[chosen[-1]])
    return sorted(chosen)


def _embed(video: Video, frames: Array, quantized: bool) -> Array:
    encoder, source = load_picture_encoder(quantized=quantized), video.source

    def embed_batch(batch: Iterator[Frame]) -> dict[int, Array]:
        size = (PICTURE_SIDE, PICTURE_SIDE)
        return {frame.number: encoder.embed(to_rgb(frame.picture, source, size)) for frame in batch}

    embeddings: dict[int, Array] = {}
    with progress.stage(f"Looking through {source.path.name}", len(frames)) as advance:
        for some in read_in_parallel(video, frames, embed_batch, rough=True):
            embeddings |= some
            advance(len(some))
    if len(embeddings) < len(set(frames.tolist())):
        raise CutdownError(f"{source.path}: frames that were read before can no longer be decoded")
    return np.array([embeddings[frame] for frame in frames.tolist()], np.float16)
