"""The two methods, each of which turns a video's samples into what every sample is worth."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from cutdown.arrays import Array, standardize
from cutdown.errors import check_choice
from cutdown.files import PathLike
from cutdown.measure.appearance import Samples
from cutdown.models.backbone import MOBILENET, UNNAMED
from cutdown.models.runtime import SHIPPED, Device, Model, load_model
from cutdown.rs_sum.embedding import embed, shot_starts
from cutdown.rs_sum.knapsack import knapsack
from cutdown.rs_sum.kts import segment_ids, segment_means
from cutdown.rs_sum.restorative import restorative_scores
from cutdown.summary.cues import cues, ranks
from cutdown.summary.hearing import bursts
from cutdown.summary.importance import Predictor, learned_scores
from cutdown.summary.still_camera import Stillness

MethodName = Literal["auto", "rs-sum"]

RESTORATIVE_WEIGHT = 0.25
"""Of the restorative score beside the learned one, when `auto` is given a reconstructor."""


@dataclass(frozen=True)
class Auto:
    predict: Predictor
    reconstructor: Model | None = None
    coverage_weight: float = 8.0
    backbone = MOBILENET

    def weigh(self, samples: Samples, still: Stillness, power: Array, share: float) -> Array:
        seconds, features = samples.seconds, samples.features
        scores = learned_scores(
            self.predict, seconds, features, cues(seconds, features, samples.thumbnails)
        )
        if self.reconstructor:
            scores += RESTORATIVE_WEIGHT * standardize(
                restorative_scores(self.reconstructor, features)
            )
        rank = ranks(scores)
        before_fixed_camera = still.activity * (0.6 + 0.4 * rank) + 0.05 * rank
        weights = np.where(still.fixed, before_fixed_camera, rank * (1 - 0.5 * still.still))
        return np.asarray(0.02 + weights + 1.5 * bursts(power, seconds))


@dataclass(frozen=True)
class RsSum:
    reconstructor: Model
    coverage_weight = 0.0

    @property
    def backbone(self) -> str:
        name = str(self.reconstructor.card["features"])
        if name.startswith(UNNAMED):
            self.reconstructor.require_features("any that Cutdown can compute from a video")
        return name

    def weigh(self, samples: Samples, still: Stillness, power: Array, share: float) -> Array:
        """Section 2.4: shots by KTS, their mean scores, and a knapsack.

        The knapsack's shots come first. The others keep their order behind them, for when it
        leaves room unused or chooses junk.
        """
        count = len(samples.seconds)
        starts = shot_starts(embed(samples.features))
        means = segment_means(restorative_scores(self.reconstructor, samples.features), starts)
        weights = 0.02 + 0.3 * ranks(means)
        weights[knapsack(means, np.diff(starts, append=count), int(share * count))] += 0.68
        return np.asarray(weights[segment_ids(starts[1:], count)])


Method = Auto | RsSum


def load_method(name: MethodName, model: PathLike | None, device: Device) -> Method:
    check_choice("--method", name, get_args(MethodName))
    if name == "rs-sum":
        return RsSum(load_model(model or SHIPPED / "rs-sum.onnx", "reconstructor", device))
    reconstructor = load_model(model, "reconstructor", device) if model else None
    if reconstructor:
        reconstructor.require_features(MOBILENET)
    importance = load_model(SHIPPED / "importance.onnx", "importance")
    return Auto(lambda inputs, gist: importance.run(inputs=inputs, gist=gist)[0], reconstructor)
