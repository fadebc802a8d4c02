"""Each method's frame scores for one split. Everything is fitted on its training videos alone."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cutdown.arrays import Array, sigmoid, standardize
from cutdown.evaluation.summary_data import Dataset, RatedVideo
from cutdown.evaluation.summary_metrics import f_score, machine_summary
from cutdown.models.runtime import Device, Model, load_model
from cutdown.rs_sum.restorative import MASKED_SHARE, PAPER_ROUNDS, restorative_scores
from cutdown.summary.cues import CUES
from cutdown.summary.importance import mean_features, label_free_scores, learned_scores, model_inputs
from cutdown.summary.methods import RESTORATIVE_WEIGHT
from cutdown.training.export import sealed
from cutdown.training.summary.importance import fit_importance
from cutdown.training.summary.self_supervised import Recipe, export_reconstructor, fit_reconstructor

Scorer = Callable[[RatedVideo], Array]

_STEEPNESSES = (0.25, 0.5, 1.0, 2.0)
"""The slopes tried for the sigmoid that turns standardised scores into a knapsack's values."""
# Which of the importance model's inputs are used.
_ALL, _CUES, _FEATURES = slice(None), slice(-len(CUES), None), slice(-len(CUES))


@dataclass
class Fold:
    """One split's training videos, and the models that are fitted to them when first needed."""

    dataset: Dataset
    training: list[RatedVideo]
    recipe: Recipe
    device: Device
    given_model: Model | None = None
    """A reconstructor to use, in place of training one."""
    _reconstructors: dict[int, Model] = field(default_factory=dict, init=False)

    def reconstructor(self, seed: int) -> Model:
        if self.given_model:
            return self.given_model
        if seed not in self._reconstructors:
            self._reconstructors[seed] = self._train_reconstructor(replace(self.recipe, seed=seed))
        return self._reconstructors[seed]

    @cached_property
    def auto(self) -> "ImportanceScorer":
        return ImportanceScorer(self, _ALL if self.dataset.shared_axes else _CUES)

    def _train_reconstructor(self, recipe: Recipe) -> Model:
        """It goes through a model file, so that what is graded is what users run."""
        features = [video.features for video in self.training]
        module, _ = fit_reconstructor(features, recipe, self.device)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "fold.onnx")
            path.write_bytes(
                sealed(export_reconstructor(module, self.dataset.features, recipe, {}))
            )
            return load_model(path)


class ImportanceScorer:
    """The importance model, fitted to a fold with some of its inputs."""

    def __init__(self, fold: Fold, columns: slice, *, by_gist: bool = True) -> None:
        videos, self._columns = fold.training, columns
        inputs = [model_inputs(video.features, video.cues)[:, columns] for video in videos]
        gists = np.array([mean_features(video.features) for video in videos])
        if not by_gist or not fold.dataset.shared_axes:
            gists = np.zeros_like(gists)
        self.fit = fit_importance(inputs, gists, [video.consensus for video in videos])
        # A knapsack's choice depends on the scores' contrast, though their order does not.
        self._steepness = max(_STEEPNESSES, key=partial(self._training_f, fold))

    def predict(self, inputs: Array, gist: Array) -> Array:
        return self.fit.model.predict(inputs[:, self._columns], gist)

    def __call__(self, video: RatedVideo, bonus: Array | float = 0.0) -> Array:
        scores = learned_scores(self.predict, video.seconds, video.features, video.cues)
        return sigmoid(self._steepness * (scores + bonus))

    def _training_f(self, fold: Fold, steepness: float) -> float:
        total = 0.0
        for video, scores in zip(fold.training, self.fit.held_out, strict=True):
            summary = machine_summary(video, sigmoid(steepness * standardize(scores)))
            total += f_score(summary, video.user_summaries, fold.dataset.name)
        return total


class Method(NamedTuple):
    make_scorer: Callable[[Fold, int], Scorer]
    """From a fold and a seed."""
    is_random: bool = False
    """Whether the seed matters, so that it is run with several."""
    needs_reconstructor: bool = False


def rs_sum(fold: Fold, seed: int, masked_share: float = MASKED_SHARE) -> Scorer:
    model = fold.reconstructor(seed)
    return lambda video: restorative_scores(
        model, video.features, rounds=PAPER_ROUNDS, masked_share=masked_share, seed=seed
    )


def _auto(fold: Fold, seed: int) -> Scorer:
    return fold.auto


def _auto_with(fold: Fold, seed: int, columns: slice, by_gist: bool) -> Scorer:
    return ImportanceScorer(fold, columns, by_gist=by_gist)


def _auto_with_reconstructor(fold: Fold, seed: int) -> Scorer:
    restorative = rs_sum(fold, seed)
    return lambda video: fold.auto(video, RESTORATIVE_WEIGHT * standardize(restorative(video)))


def _label_free(fold: Fold, seed: int, columns: slice = _ALL) -> Scorer:
    return lambda video: sigmoid(label_free_scores(video.seconds, video.cues[:, columns]))


def _random(fold: Fold, seed: int) -> Scorer:
    def score(video: RatedVideo) -> Array:
        last_frame = video.shots[-1, 1]  # so that each video gets other numbers
        return np.random.default_rng([seed, last_frame]).random(len(video.picks))

    return score


def _constant(fold: Fold, seed: int) -> Scorer:
    return lambda video: np.ones(len(video.picks))


METHODS = {
    "rs-sum": Method(rs_sum, is_random=True, needs_reconstructor=True),
    "auto without labels": Method(_label_free),
    "auto": Method(_auto),
    "random": Method(_random, is_random=True),
    "constant": Method(_constant),
}
ABLATIONS = {
    **{
        f"cue: {cue}": Method(partial(_label_free, columns=slice(column, column + 1)))
        for column, cue in enumerate(CUES)
    },
    "auto, cues only": Method(partial(_auto_with, columns=_CUES, by_gist=False)),
    "auto, features only": Method(partial(_auto_with, columns=_FEATURES, by_gist=True)),
    "auto, one model for all gists": Method(partial(_auto_with, columns=_ALL, by_gist=False)),
    "auto + reconstructor": Method(
        _auto_with_reconstructor, is_random=True, needs_reconstructor=True
    ),
}
