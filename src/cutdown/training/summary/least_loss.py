"""Keeps the epoch that restores some other videos best, as the RS-SUM authors' code does.

They give it their test videos. Only the benchmark's invalid rows come here.
"""

import copy
from collections.abc import Sequence

import numpy as np
import torch

from cutdown.core.arrays import Array
from cutdown.models.runtime import Device
from cutdown.rs_sum.splits import segments
from cutdown.training.summary.reconstructor import Reconstructor
from cutdown.training.summary.self_supervised import (
    PretrainRecipe,
    Segment,
    fit_reconstructor,
    masked_loss,
    shot_numbers,
)


def fit_to_least_loss(
    videos: Sequence[Array], judging: Sequence[Array], recipe: PretrainRecipe, device: Device
) -> tuple[Reconstructor, int]:
    """The model whose loss on `judging` was least, and the number of its epoch, from 1."""
    batches = [_segments_of(features, recipe.segment_length) for features in judging]
    losses: list[float] = []
    best: list[Reconstructor] = []

    def judge(model: Reconstructor) -> None:
        candidate = copy.deepcopy(model).eval()
        masks = np.random.default_rng(recipe.seed)  # every epoch meets the same ones
        with torch.no_grad():
            each = [masked_loss(candidate, own, recipe.masked_share, masks) for own in batches]
        losses.append(float(np.average([*map(float, each)], weights=[*map(len, batches)])))
        if np.argmin(losses) == len(losses) - 1:
            best[:] = [candidate]

    fit_reconstructor(videos, recipe, device, after_epoch=judge)
    return best[0], int(np.argmin(losses)) + 1


def _segments_of(features: Array, length: int) -> list[Segment]:
    shots = shot_numbers(features)
    return [Segment(features[rows], shots[rows]) for rows in segments(len(features), length)]
