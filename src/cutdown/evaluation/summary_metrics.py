"""The field's measures of a summary: F-score, and rank correlation with people."""

from typing import NamedTuple

import numpy as np
from scipy.stats import kendalltau, spearmanr

from cutdown.core.arrays import Array
from cutdown.evaluation.summary_data import RatedVideo
from cutdown.rs_sum.knapsack import knapsack

BUDGET_SHARE = 0.15


class Grade(NamedTuple):
    f: float
    """The F-score, in per cent."""
    tau: float
    rho: float


def machine_summary(video: RatedVideo, scores: Array) -> Array:
    """Which frames a knapsack over shot means takes (RS-SUM, section 2.4).

    `scores` has one for each pick, or one for each frame.
    """
    if len(scores) != video.frame_count:
        scores = np.repeat(scores, np.diff(video.picks, append=video.frame_count))
    shots = [slice(first, last + 1) for first, last in video.shots.tolist()]
    means = np.array([scores[shot].mean() for shot in shots])
    lengths = np.array([shot.stop - shot.start for shot in shots])
    summary = np.zeros(video.frame_count, bool)
    for chosen in knapsack(means, lengths, int(BUDGET_SHARE * video.frame_count)):
        summary[shots[chosen]] = True
    return summary


def f_score(summary: Array, user_summaries: Array, dataset: str) -> float:
    """RS-SUM's Eq. 2 against each person: their mean for TVSum, the best for SumMe."""
    overlaps = (user_summaries & summary).sum(axis=1)
    # The harmonic mean of precision and recall is twice the overlap over the two sizes together.
    sizes = np.maximum(1, summary.sum() + user_summaries.sum(axis=1))
    percentages = 100 * 2 * overlaps / sizes
    return float(percentages.max() if dataset == "summe" else percentages.mean())


def f_of_scores(video: RatedVideo, scores: Array, dataset: str) -> float:
    return f_score(machine_summary(video, scores), video.user_summaries, dataset)


def correlations(scores: Array, ratings: Array) -> tuple[float, float]:
    """Kendall's τ-b and Spearman's ρ with each rater, averaged. A constant counts as 0."""
    if _is_constant(scores):
        return 0.0, 0.0
    varied = [rating for rating in ratings if not _is_constant(rating)]
    tau_sum = sum(kendalltau(scores, rating).statistic for rating in varied)
    rho_sum = sum(spearmanr(scores, rating).statistic for rating in varied)
    return float(tau_sum / len(ratings)), float(rho_sum / len(ratings))


def grade(video: RatedVideo, scores: Array, dataset: str) -> Grade:
    at_picks = scores if len(scores) == len(video.picks) else scores[video.picks]
    return Grade(f_of_scores(video, scores, dataset), *correlations(at_picks, video.ratings))


def grade_people(video: RatedVideo, dataset: str) -> Grade:
    """Each person against the others, averaged."""
    grades = []
    for person, summary in enumerate(video.user_summaries):
        others = np.delete(video.user_summaries, person, axis=0)
        if video.has_own_ratings:
            rating, references = video.ratings[person], np.delete(video.ratings, person, axis=0)
        else:
            rating = summary[video.picks]
            references = others[:, video.picks].mean(axis=0, keepdims=True)
        grades.append(Grade(f_score(summary, others, dataset), *correlations(rating, references)))
    return Grade(*np.mean(grades, axis=0).tolist())


def _is_constant(values: Array) -> bool:
    return bool((values == values[0]).all())
