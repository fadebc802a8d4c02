"""From a method's scores to a knapsack's values.

The knapsack's choice depends on the scores' scale and contrast, though their order does not.
"""

from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

from cutdown.core.arrays import Array, ranks, sigmoid, standardize
from cutdown.evaluation.summary_data import RatedVideo
from cutdown.evaluation.summary_metrics import f_of_scores

Scaling = Callable[[Array], Array]

_STEEPNESSES = (0.25, 0.5, 1.0, 2.0)


def standardized_ranks(scores: Array) -> Array:
    return standardize(ranks(scores))


class Contrast(NamedTuple):
    scaling: Scaling
    steepness: float
    """The slope of the sigmoid that follows the scaling."""

    def values(self, scores: Array) -> Array:
        return sigmoid(self.steepness * self.scaling(scores))


def choose_contrast(
    videos: Sequence[RatedVideo],
    scores: Sequence[Array],
    dataset: str,
    scalings: Sequence[Scaling] = (standardize, standardized_ranks),
) -> Contrast:
    """The one with the best F-score on these videos, which must be a fold's training videos."""

    def total_f(contrast: Contrast) -> float:
        return sum(
            f_of_scores(video, contrast.values(own), dataset)
            for video, own in zip(videos, scores, strict=True)
        )

    return max((Contrast(*setting) for setting in product(scalings, _STEEPNESSES)), key=total_f)
