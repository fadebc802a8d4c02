"""Each method's frame scores for one split. Everything is fitted on its training videos alone."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from cutdown.core.arrays import Array, sigmoid, standardize
from cutdown.evaluation.summary_authors import VARIANTS, Credits, Variant, authors_credits
from cutdown.evaluation.summary_contrast import choose_contrast, standardized_ranks
from cutdown.evaluation.summary_data import Dataset, RatedVideo
from cutdown.models.runtime import Device, Model, load_model
from cutdown.rs_sum.restorative import (
    MASKED_SHARE,
    PAPER_ROUNDS,
    restorative_rounds,
    restorative_scores,
)
from cutdown.rs_sum.surprise import surprise_by, surprise_scores
from cutdown.summary.frame_cues import CUES
from cutdown.summary.importance import (
    label_free_scores,
    learned_scores,
    mean_features,
    model_inputs,
)
from cutdown.summary.methods import RESTORATIVE_WEIGHT
from cutdown.training.export import sealed
from cutdown.training.summary.importance import fit_importance
from cutdown.training.summary.masking import AUTHORS_TRAINING_SHARE
from cutdown.training.summary.reconstructor import Reconstructor
from cutdown.training.summary.self_supervised import (
    PretrainRecipe,
    export_reconstructor,
    fit_reconstructor,
)

Scorer = Callable[[RatedVideo], Array]
ScorerMaker = Callable[["Fold", int], Scorer]
"""From a fold and a seed."""

# Which of the importance model's inputs are used.
_ALL, _CUES, _FEATURES = slice(None), slice(-len(CUES), None), slice(-len(CUES))


@dataclass
class Fold:
    """One split's training videos, and the models that are fitted to them when first needed."""

    dataset: Dataset
    training: list[RatedVideo]
    recipe: PretrainRecipe
    device: Device
    given_model: Model | None = None
    """A reconstructor to use, in place of training one."""
    _reconstructors: dict[PretrainRecipe, Model] = field(default_factory=dict, init=False)
    _credits: dict[tuple[RatedVideo, int], Credits] = field(default_factory=dict, init=False)

    def reconstructor(self, seed: int, **changes: Any) -> Model:
        """`changes` are to the recipe."""
        if self.given_model:
            return self.given_model
        recipe = replace(self.recipe, seed=seed, **changes)
        if recipe not in self._reconstructors:
            features = [video.features for video in self.training]
            module, _ = fit_reconstructor(features, recipe, self.device)
            self._reconstructors[recipe] = self.as_model(module, recipe)
        return self._reconstructors[recipe]

    def authors_credits(self, video: RatedVideo, seed: int) -> Credits:
        """Kept, as they are slow and every variant of the authors' score is made from them."""
        if (video, seed) not in self._credits:
            model = self.reconstructor(seed, masked_share=AUTHORS_TRAINING_SHARE)
            self._credits[video, seed] = authors_credits(model, video.features, seed)
        return self._credits[video, seed]

    @cached_property
    def auto(self) -> "ImportanceScorer":
        return ImportanceScorer(self, _ALL if self.dataset.shared_axes else _CUES)

    def as_model(self, module: Reconstructor, recipe: PretrainRecipe) -> Model:
        """It goes through a model file, so that what is graded is what users run."""
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "fold.onnx")
            path.write_bytes(
                sealed(export_reconstructor(module, self.dataset.features, recipe, {}))
            )
            return load_model(path)


class Trial(NamedTuple):
    """One split: what is fitted to its training videos, and its test videos by their keys."""

    fold: Fold
    tested: dict[str, RatedVideo]


class ImportanceScorer:
    """The importance model, fitted to a fold with some of its inputs."""

    def __init__(self, fold: Fold, columns: slice, *, by_gist: bool = True) -> None:
        videos, self._columns = fold.training, columns
        inputs = [model_inputs(video.features, video.cues)[:, columns] for video in videos]
        gists = np.array([mean_features(video.features) for video in videos])
        if not by_gist or not fold.dataset.shared_axes:
            gists = np.zeros_like(gists)
        self.fit = fit_importance(inputs, gists, [video.consensus for video in videos])
        contrast = choose_contrast(videos, self.fit.held_out, fold.dataset.name, [standardize])
        self._steepness = contrast.steepness

    def predict(self, inputs: Array, gist: Array) -> Array:
        return self.fit.model.predict(inputs[:, self._columns], gist)

    def __call__(self, video: RatedVideo, bonus: Array | float = 0.0) -> Array:
        scores = learned_scores(self.predict, video.seconds, video.features, video.cues)
        return sigmoid(self._steepness * (scores + bonus))


class Contender(NamedTuple):
    make_scorer: ScorerMaker
    is_random: bool = False
    """Whether the seed matters, so that it is run with several."""
    needs_reconstructor: bool = False


def as_printed(fold: Fold, seed: int, masked_share: float = MASKED_SHARE) -> Scorer:
    model = fold.reconstructor(seed)
    return lambda video: restorative_scores(
        restorative_rounds(model, video.features, PAPER_ROUNDS, masked_share, seed)
    )


def _within_segments(fold: Fold, seed: int) -> Scorer:
    """Unlike the paper, this compares a frame only with those that shared its masks."""
    model = fold.reconstructor(seed)

    def score(video: RatedVideo) -> Array:
        rounds = restorative_rounds(model, video.features, PAPER_ROUNDS, seed=seed)
        centred = [own._replace(losses=own.losses - own.losses.mean()) for own in rounds]
        return restorative_scores(centred)

    return score


def _surprise(fold: Fold, seed: int) -> Scorer:
    model = fold.reconstructor(seed)
    return lambda video: surprise_scores(model, video.seconds, video.features)


def _surprise_without_network(fold: Fold, seed: int) -> Scorer:
    def neighbours_mean(frames: Array, neighbours: Array, exist: Array) -> Array:
        sums = (frames[neighbours] * exist[..., None]).sum(axis=1)
        return np.asarray(sums / np.maximum(exist.sum(axis=1, keepdims=True), 1))

    return lambda video: surprise_by(neighbours_mean, video.seconds, video.features)


def _with_contrast(make_scorer: ScorerMaker, fold: Fold, seed: int) -> Scorer:
    scorer = make_scorer(fold, seed)
    scores = [scorer(video) for video in fold.training]
    contrast = choose_contrast(fold.training, scores, fold.dataset.name)
    return lambda video: contrast.values(scorer(video))


def _authors(variant: Variant, fold: Fold, seed: int) -> Scorer:
    return lambda video: variant(fold.authors_credits(video, seed))


def _auto(fold: Fold, seed: int) -> Scorer:
    return fold.auto


def _auto_with(fold: Fold, seed: int, columns: slice, by_gist: bool) -> Scorer:
    return ImportanceScorer(fold, columns, by_gist=by_gist)


def _auto_plus(make_scorer: ScorerMaker, fold: Fold, seed: int) -> Scorer:
    scorer = make_scorer(fold, seed)
    return lambda video: fold.auto(video, RESTORATIVE_WEIGHT * standardize(scorer(video)))


def _label_free_plus_surprise(fold: Fold, seed: int) -> Scorer:
    surprise = _surprise(fold, seed)

    def score(video: RatedVideo) -> Array:
        cues = np.column_stack([video.cues, standardized_ranks(surprise(video))])
        return sigmoid(label_free_scores(video.seconds, cues))

    return score


def _label_free(fold: Fold, seed: int, columns: slice = _ALL) -> Scorer:
    return lambda video: sigmoid(label_free_scores(video.seconds, video.cues[:, columns]))


def _random(fold: Fold, seed: int) -> Scorer:
    def score(video: RatedVideo) -> Array:
        last_frame = video.shots[-1, 1]  # so that each video gets other numbers
        return np.random.default_rng([seed, last_frame]).random(len(video.picks))

    return score


def _constant(fold: Fold, seed: int) -> Scorer:
    return lambda video: np.ones(len(video.picks))


def _trained(make_scorer: ScorerMaker) -> Contender:
    return Contender(make_scorer, is_random=True, needs_reconstructor=True)


METHODS = {
    "rs-sum": _trained(partial(_with_contrast, _surprise)),
    "Algorithm 1": _trained(as_printed),
    "auto without labels": Contender(_label_free),
    "auto": Contender(_auto),
    "random": Contender(_random, is_random=True),
    "constant": Contender(_constant),
}
ABLATIONS = {
    **{
        f"cue: {cue}": Contender(partial(_label_free, columns=slice(column, column + 1)))
        for column, cue in enumerate(CUES)
    },
    "auto, cues only": Contender(partial(_auto_with, columns=_CUES, by_gist=False)),
    "auto, features only": Contender(partial(_auto_with, columns=_FEATURES, by_gist=True)),
    "auto, one model for all gists": Contender(partial(_auto_with, columns=_ALL, by_gist=False)),
    "auto + Algorithm 1": _trained(partial(_auto_plus, as_printed)),
    "auto + surprise": _trained(partial(_auto_plus, _surprise)),
    "auto without labels + surprise": _trained(_label_free_plus_surprise),
    "surprise without the network": Contender(partial(_with_contrast, _surprise_without_network)),
    "Algorithm 1, with contrast": _trained(partial(_with_contrast, as_printed)),
    "Algorithm 1, within segments": _trained(partial(_with_contrast, _within_segments)),
    **{f"authors: {name}": _trained(partial(_authors, own)) for name, own in VARIANTS.items()},
}
