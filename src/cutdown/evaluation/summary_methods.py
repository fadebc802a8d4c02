"""Each method's frame scores for one split. Everything is fitted on its training videos alone."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from cutdown.arrays import Array, sigmoid, standardize
from cutdown.evaluation.summary_data import Dataset, RatedVideo
from cutdown.evaluation.summary_metrics import f_score, machine_summary
from cutdown.models.runtime import Device, Model, load_model
from cutdown.rs_sum.restorative import PAPER_ROUNDS, restorative_scores
from cutdown.summary.cues import CUES
from cutdown.summary.importance import gist_of, label_free_scores, learned_scores, model_inputs
from cutdown.summary.methods import RESTORATIVE_WEIGHT
from cutdown.training.summary.importance import fit_importance
from cutdown.training.summary.self_supervised import Recipe, fit_reconstructor, save_reconstructor

Scorer = Callable[[RatedVideo], Array]

_STEEPNESSES = (0.25, 0.5, 1.0, 2.0)
_CUES, _FEATURES = slice(-len(CUES), None), slice(-len(CUES))


@dataclass
class Fold:
    dataset: Dataset
    training: list[RatedVideo]
    recipe: Recipe
    device: Device
    given_model: Model | None = None

    def __post_init__(self) -> None:
        self._reconstructors: dict[int, Model] = {}

    def reconstructor(self, seed: int) -> Model:
        if self.given_model:
            return self.given_model
        if seed not in self._reconstructors:
            recipe = replace(self.recipe, seed=seed)
            module, _ = fit_reconstructor([v.features for v in self.training], recipe, self.device)
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "fold.onnx")
                save_reconstructor(module, path, self.dataset.features, recipe, {})
                self._reconstructors[seed] = load_model(path)
        return self._reconstructors[seed]

    @cached_property
    def auto(self) -> "Linear":
        return Linear(self, slice(None) if self.dataset.shared_axes else _CUES)


class Linear:
    """The importance model on some of its inputs."""

    def __init__(self, fold: Fold, columns: slice, *, by_gist: bool = True) -> None:
        videos, self._columns = fold.training, columns
        inputs = [model_inputs(video.features, video.cues)[:, columns] for video in videos]
        gists = np.array([gist_of(video.features) for video in videos]) * (
            by_gist and fold.dataset.shared_axes
        )
        self.fit = fit_importance(inputs, gists, [video.consensus for video in videos])

        # A knapsack's choice depends on the scores' contrast, though their order does not.
        def training_f(steepness: float) -> float:
            return sum(
                f_score(
                    machine_summary(v, sigmoid(steepness * standardize(s))),
                    v.user_summaries,
                    fold.dataset.name,
                )
                for v, s in zip(videos, self.fit.held_out, strict=True)
            )

        self._steepness = max(_STEEPNESSES, key=training_f)

    def predict(self, inputs: Array, gist: Array) -> Array:
        return self.fit.model.predict(inputs[:, self._columns], gist)

    def __call__(self, video: RatedVideo, bonus: Array | float = 0.0) -> Array:
        scores = learned_scores(self.predict, video.seconds, video.features, video.cues)
        return sigmoid(self._steepness * (scores + bonus))


def rs_sum(fold: Fold, seed: int, masked_share: float = 0.85) -> Scorer:
    model = fold.reconstructor(seed)
    return lambda video: restorative_scores(
        model, video.features, rounds=PAPER_ROUNDS, masked_share=masked_share, seed=seed
    )


def label_free(fold: Fold, seed: int, columns: slice = slice(None)) -> Scorer:
    return lambda video: sigmoid(label_free_scores(video.seconds, video.cues[:, columns]))


def _random(fold: Fold, seed: int) -> Scorer:
    return lambda video: np.random.default_rng([seed, video.shots[-1, 1]]).random(len(video.picks))


def _with_reconstructor(fold: Fold, seed: int) -> Scorer:
    restorative = rs_sum(fold, seed)
    return lambda video: fold.auto(video, RESTORATIVE_WEIGHT * standardize(restorative(video)))


# name: (what makes its scorer, whether its seed matters)
Methods = dict[str, tuple[Callable[[Fold, int], Scorer], bool]]
METHODS: Methods = {
    "rs-sum": (rs_sum, True),
    "auto without labels": (label_free, False),
    "auto": (lambda fold, seed: fold.auto, False),
    "random": (_random, True),
    "constant": (lambda fold, seed: lambda video: np.ones(len(video.picks)), False),
}
ABLATIONS: Methods = {
    **{
        f"cue: {cue}": (partial(label_free, columns=slice(n, n + 1)), False)
        for n, cue in enumerate(CUES)
    },
    "auto, cues only": (lambda fold, seed: Linear(fold, _CUES, by_gist=False), False),
    "auto, features only": (lambda fold, seed: Linear(fold, _FEATURES), False),
    "auto, one model for all gists": (
        lambda fold, seed: Linear(fold, slice(None), by_gist=False),
        False,
    ),
    "auto + reconstructor": (_with_reconstructor, True),
}
