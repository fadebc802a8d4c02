"""The field's measures of a summary: F-score, and rank correlation with people."""

import numpy as np
from scipy.stats import kendalltau, rankdata

from cutdown.arrays import Array, standardize
from cutdown.evaluation.summary_data import RatedVideo
from cutdown.rs_sum.knapsack import knapsack

BUDGET_SHARE = 0.15


def machine_summary(video: RatedVideo, scores: Array) -> Array:
    """Which frames a knapsack over shot means takes (RS-SUM, section 2.4)."""
    count = video.user_summaries.shape[1]
    if len(scores) != count:
        scores = np.repeat(scores, np.diff(video.picks, append=count))
    means = np.array([scores[first : last + 1].mean() for first, last in video.shots])
    summary = np.zeros(count, bool)
    for shot in knapsack(means, np.diff(video.shots)[:, 0] + 1, int(BUDGET_SHARE * count)):
        summary[video.shots[shot, 0] : video.shots[shot, 1] + 1] = True
    return summary


def f_score(summary: Array, user_summaries: Array, dataset: str) -> float:
    """RS-SUM's Eq. 2 against each person: their mean for TVSum, the best for SumMe."""
    overlaps = (user_summaries & summary).sum(axis=1)
    scores = 200 * overlaps / np.maximum(1, summary.sum() + user_summaries.sum(axis=1))
    return float(scores.max() if dataset == "summe" else scores.mean())


def correlations(scores: Array, ratings: Array) -> tuple[float, float]:
    """Kendall's τ-b and Spearman's ρ with each rater, averaged. A constant score gets 0."""
    tau = np.nan_to_num([kendalltau(scores, own).statistic for own in ratings]).mean()
    rho = (standardize(rankdata(scores)) @ standardize(rankdata(ratings, axis=1).T)).mean()
    return float(tau), float(rho / len(scores))


def grade(video: RatedVideo, scores: Array, dataset: str) -> tuple[float, float, float]:
    at_picks = scores if len(scores) == len(video.picks) else scores[video.picks]
    summary = machine_summary(video, scores)
    return f_score(summary, video.user_summaries, dataset), *correlations(at_picks, video.ratings)


def grade_people(video: RatedVideo, dataset: str) -> tuple[float, float, float]:
    """Each person against the others."""
    summaries, grades = video.user_summaries, []
    for person, own in enumerate(summaries):
        others = np.delete(summaries, person, axis=0)
        if len(video.ratings) > 1:
            agreement = correlations(
                video.ratings[person], np.delete(video.ratings, person, axis=0)
            )
        else:
            agreement = correlations(own[video.picks], others[:, video.picks].mean(axis=0)[None])
        grades.append((f_score(own, others, dataset), *agreement))
    f, tau, rho = np.mean(grades, axis=0).tolist()
    return f, tau, rho
