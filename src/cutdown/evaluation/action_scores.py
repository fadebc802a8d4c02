"""Scores of spotting, each with an interval."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cutdown.core.arrays import Array
from cutdown.core.report import Cell
from cutdown.training.action.matching import Verdict
from cutdown.training.action.training_set import Mark

_RESAMPLES = 2000


class Counts(NamedTuple):
    """Of one player in one video."""

    marks: int
    events: int
    found: int
    named: int


def count(marks: Sequence[Mark], verdicts: Sequence[Verdict], player: str = "near") -> Counts:
    own = [verdict for verdict in verdicts if verdict.event.player == player]
    return Counts(
        marks=sum(mark.player == player for mark in marks),
        events=len(own),
        found=sum(verdict.mark is not None for verdict in own),
        named=sum(verdict.is_named for verdict in own),
    )


def scores(counts: Sequence[Counts], groups: Sequence[str]) -> dict[str, Cell]:
    marks, events, found, named = np.array(counts).T
    return {
        "strokes": int(marks.sum()),
        "missed": int((marks - found).sum()),
        "false": int((events - found).sum()),
        "F1": with_interval(2 * found, marks + events, np.array(groups)),
        "rightly named": with_interval(named, found, np.array(groups)),
    }


def with_interval(tops: Array, bottoms: Array, groups: Array) -> str | None:
    """The ratio of two sums, and its 95% interval by the bootstrap over whole groups."""
    if not bottoms.sum():
        return None
    numbers = np.unique(groups, return_inverse=True)[1]
    tops, bottoms = np.bincount(numbers, tops), np.bincount(numbers, bottoms)
    draws = np.random.default_rng(0).integers(len(tops), size=(_RESAMPLES, len(tops)))
    draws = draws[bottoms[draws].sum(axis=1) > 0]
    low, high = np.percentile(tops[draws].sum(axis=1) / bottoms[draws].sum(axis=1), [2.5, 97.5])
    return f"{tops.sum() / bottoms.sum():.3f} ({low:.2f} to {high:.2f})"
