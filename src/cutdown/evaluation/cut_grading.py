"""Grades what users really get: the cuts of `summarize`, by its own sampling and selection."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from cutdown.core.arrays import Array, unit_rows
from cutdown.core.report import Cell, Table
from cutdown.core.timespec import DEFAULT_SHARE, Span
from cutdown.evaluation.intervals import margin_95
from cutdown.evaluation.summary_data import RatedVideo
from cutdown.evaluation.summary_methods import Fold
from cutdown.measure.analysis import Resources
from cutdown.models.runtime import Model
from cutdown.rs_sum.restorative import restoration_losses
from cutdown.rs_sum.splits import dilated
from cutdown.summary.methods import Auto, Method, RsSum
from cutdown.summary.options import SummaryOptions
from cutdown.summary.summarize import summarize_videos
from cutdown.video.opening import open_video

_EVEN = "evenly spaced clips"


def grade_cuts(
    folds: list[tuple[Fold, list[RatedVideo]]], *, rs_sum: bool, ablation: bool
) -> Table:
    grades = defaultdict(list)
    for fold, tested in folds:
        for video in tested:
            for name, spans in _cuts(fold, video, rs_sum=rs_sum, ablation=ablation).items():
                grades[name].append(_grade(video, spans))
    rows: list[dict[str, Cell]] = []
    for name, own in grades.items():
        score, coverage, share = np.mean(own, axis=0).tolist()
        score_gains, coverage_gains, _ = np.subtract(own, grades[_EVEN]).T
        rows.append(
            {
                "cut": name,
                "people's score": score,
                "± score": margin_95(score_gains),
                "coverage": coverage,
                "± coverage": margin_95(coverage_gains),
                "share taken": share,
            }
        )
    notes = [
        "People's score: the chosen seconds' mean rating. Coverage: each frame's cosine to the",
        "chosen frame most like it, averaged. ±: 95% interval of the difference from even spacing.",
    ]
    return Table("The cuts that summarize makes, on held-out videos", rows, notes)


def _cuts(fold: Fold, rated: RatedVideo, *, rs_sum: bool, ablation: bool) -> dict[str, list[Span]]:
    assert rated.path
    video = open_video(rated.path)

    def summarized(method: Method) -> list[Span]:
        options = SummaryOptions.parse(method="rs-sum" if isinstance(method, RsSum) else "auto")
        clips = summarize_videos([video], options, Resources(), method).clips
        return [(clip.start_seconds, clip.end_seconds) for clip in clips]

    auto = Auto(fold.auto.predict)
    cuts = {"auto": summarized(auto)}
    duration, count = video.index.duration_seconds, max(1, len(cuts["auto"]))

    def clips_around(middles: Array) -> list[Span]:
        half = DEFAULT_SHARE * duration / count / 2
        return [(middle - half, middle + half) for middle in middles.tolist()]

    cuts[_EVEN] = clips_around((np.arange(count) + 0.5) * duration / count)
    if rs_sum:
        cuts["rs-sum"] = summarized(RsSum(fold.reconstructor(0)))
    if ablation:
        cuts["auto without the coverage objective"] = summarized(replace(auto, coverage_weight=0))
    if ablation and rs_sum:
        restoring = _restoring(rated, fold.reconstructor(0), count)
        cuts["clips that the reconstructor restores best from"] = clips_around(restoring)
    return cuts


def _grade(video: RatedVideo, spans: list[Span]) -> tuple[float, float, float]:
    middles = video.seconds + np.diff(video.seconds).mean() / 2
    chosen = np.any([(middles >= start) & (middles < end) for start, end in spans], axis=0)
    features = unit_rows(video.features.astype(np.float32))
    coverage = (features @ features[chosen].T).max(axis=1).mean()
    return float(video.ratings[:, chosen].mean()), float(coverage), float(chosen.mean())


def _restoring(video: RatedVideo, model: Model, count: int) -> Array:
    """Greedily, the frames from which the reconstructor best restores the whole video."""
    segment = dilated(len(video.picks), model.card["segment_length"])[0]
    frames, chosen = video.features[segment].astype(np.float32), np.zeros(0, int)
    for _ in range(min(count, len(segment) - 1)):
        others = np.setdiff1d(np.arange(len(segment)), chosen)
        trials = np.column_stack([np.tile(chosen, (len(others), 1)), others])
        chosen = trials[restoration_losses(model, frames, trials).argmin()]
    return video.seconds[segment[chosen]]
