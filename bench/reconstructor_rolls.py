"""Cuts camera rolls with the reconstructor as a judge of their moments, for reconstructor.py."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
from real import cut_in_process
from real_grading import BEST, JUNK, Recording, clips_of, count_baseline, count_clips, figure
from sklearn.metrics import roc_auc_score

from cutdown.core.arrays import Array, outside, ranks
from cutdown.core.report import Cell
from cutdown.editor.moment import Moment
from cutdown.measure.analysis import Analysis
from cutdown.measure.appearance import Samples
from cutdown.models.runtime import Model
from cutdown.rs_sum.restorative import MASKED, restorative_rounds, restorative_scores
from cutdown.rs_sum.splits import SEGMENT_LENGTH
from cutdown.rs_sum.surprise import surprise_scores
from cutdown.summary.similarity.pictures import PictureSimilarity, Views
from cutdown.video.opening import open_video

DISCOUNT = 0.5
"""What the moment that a judge likes least loses of its value. No other figure was tried."""
ROUNDS = 210
"""Seven times the paper's, so that the luck of the masks does not hide a real effect."""

Judge = Callable[[Array, Array], Array]
"""A score for each sample of a roll, from their times and features."""
Start = Callable[[Mapping[Path, Views], float], object]
"""Stands in for `PictureSimilarity.of`."""

usual_start = PictureSimilarity.of


def _average(frames: Array, slots: Array, counts: Array) -> tuple[Array]:
    weights = np.where(slots == MASKED, 0, counts)[..., None]
    means = (weights * frames[slots]).sum(axis=1) / np.maximum(weights.sum(axis=1), 1)
    return (np.where((slots == MASKED)[..., None], means[:, None], frames[slots]),)


NO_NETWORK = SimpleNamespace(run=_average, card={"segment_length": SEGMENT_LENGTH})
"""A reconstructor that restores a masked frame as the mean of those that it is shown."""


def restoration(model: Model, seconds: Array, features: Array) -> Array:
    """Algorithm 1, less each segment's own mean loss, which would drown the rest."""
    rounds = restorative_rounds(model, features, ROUNDS)
    return restorative_scores(
        [own._replace(losses=own.losses - own.losses.mean()) for own in rounds]
    )


def judged_as_one(judge: Judge, seconds: Sequence[Array], features: Sequence[Array]) -> Array:
    """The ranks of a roll's samples, with its files played in turn."""
    starts = np.cumsum([0, *(own[-1] + 1 for own in seconds[:-1])])
    clock = np.concatenate([start + own for start, own in zip(starts, seconds, strict=True)])
    return ranks(judge(clock, np.concatenate(features)))


@dataclass(frozen=True)
class Judged:
    """The usual similarity, whose values a judge's ranks lower."""

    pictures: PictureSimilarity
    ranks: Array

    @classmethod
    def of(cls, judge: Judge, views: Mapping[Path, Views], clip_count: float) -> "Judged":
        seconds = [own.bounds[:-1] for own in views.values()]
        features = [own.features for own in views.values()]
        return cls(usual_start(views, clip_count), judged_as_one(judge, seconds, features))

    def knows(self, moment: Moment) -> bool:
        return self.pictures.knows(moment)

    def value(self, moment: Moment) -> float:
        rank = self.ranks[self.pictures.space.rows(moment)].mean()
        return self.pictures.value(moment) * (1 - DISCOUNT * (1 - rank))

    def after(self, moment: Moment) -> "Judged":
        return replace(self, pictures=self.pictures.after(moment))


def roll_samples(footage: Path, recording: Recording) -> list[Samples]:
    """Each file's, as far apart as `summarize` takes them."""
    path = footage / recording.name
    paths = [path / file.name for file in recording.files] if path.is_dir() else [path]
    videos = [open_video(own) for own in paths]
    seconds = sum(video.index.duration_seconds for video in videos)
    return [Analysis(video, footage_seconds=seconds).samples for video in videos]


def area_under_curve(footage: Path, roll: Recording, judge: Judge) -> float:
    """How often the judge alone puts a sample of a best moment above another sample."""
    samples = roll_samples(footage, roll)
    seconds = [own.seconds for own in samples]
    is_best = [
        ~outside(np.reshape(sorted(file.best), (-1, 2)), own)
        for file, own in zip(roll.files, seconds, strict=True)
    ]
    scores = judged_as_one(judge, seconds, [own.features for own in samples])
    return float(roc_auc_score(np.concatenate(is_best), scores))


def grade_rolls(
    footage: Path, rolls: Sequence[Recording], model: Model, states: Callable[[Array], Array]
) -> list[dict[str, Cell]]:
    def by_states(views: Mapping[Path, Views], clip_count: float) -> PictureSimilarity:
        changed = {path: own._replace(features=states(own.features)) for path, own in views.items()}
        return usual_start(changed, clip_count)

    judges: dict[str, Judge] = {
        "restores the roll best": partial(restoration, model),
        "restores the roll best, no network": partial(restoration, NO_NETWORK),
        "surprise": partial(surprise_scores, model),
        "surprise, no network": partial(surprise_scores, NO_NETWORK),
    }
    starts: dict[str, Start] = {
        "the default": usual_start,
        "repeats told by the encoder's states": by_states,
        **{name: partial(Judged.of, judge) for name, judge in judges.items()},
    }
    clips, counts = {}, {}
    for name, start in starts.items():
        with patch.object(PictureSimilarity, "of", start):
            clips[name] = [clips_of(roll, cut_in_process(footage, roll)) for roll in rolls]
        counts[name] = list(map(count_clips, rolls, clips[name]))
    evenly = partial(count_baseline, evenly=True)
    counts["evenly spaced clips"] = list(map(evenly, rolls, clips["the default"]))

    rows: list[dict[str, Cell]] = []
    for name, own in counts.items():
        found, marked = np.sum([each[BEST] for each in own], axis=0)
        rows.append({"cut": name, BEST: f"{found:.3g} of {marked:.0f}", JUNK: figure(own, JUNK)})
        if name in judges:
            areas = [area_under_curve(footage, roll, judges[name]) for roll in rolls]
            rows[-1]["AUC of the judge alone"] = float(np.mean(areas))
    return rows
