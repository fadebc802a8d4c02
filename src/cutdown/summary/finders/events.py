"""Events in front of a fixed camera: one moment for each visit."""

from itertools import pairwise

import numpy as np

from cutdown.arrays import Array, runs, smooth
from cutdown.measure.activity.fixed_view import is_fixed
from cutdown.measure.activity.watching import STEP_SECONDS, Activity, read_activity
from cutdown.measure.analysis import Analysis
from cutdown.summary.finders.request import Request
from cutdown.summary.moment import Moment
from cutdown.summary.options import Sensitivity
from cutdown.timespec import Span, merge

__all__ = ["find", "is_fixed"]

_THRESHOLDS: dict[Sensitivity, float] = {"low": 3.0, "normal": 1.8, "high": 1.2}
"""The strength that begins an event, as a multiple of the change that is usual in its place."""
_CONTINUING_SHARE = 0.65
"""An event goes on while its strength is over this share of the threshold."""
_QUIET_FACTOR = 1.6
"""It must also be this far over that of the quieter moments round it, or it would never end."""
_QUIET_SECONDS = 60.0
_PAUSE_SECONDS = 2.0
"""Movements no further apart than this are one visit."""
_PADDING_SECONDS = 1.0
_CORE_SECONDS = 2.0
_STRETCH_SECONDS = 8.0
"""A good length for one of several stretches of a long event."""
_FULL_AREA = 0.05
"""Movement over this share of the picture is as telling as any."""


def find(analysis: Analysis, request: Request) -> list[Moment]:
    """One moment for each visit; several for a long one that the budget cannot hold."""
    activity = read_activity(analysis, request.options.region)
    visits = find_visits(activity, request.options.sensitivity)
    wholes = [
        whole
        for start, end in visits
        for whole in _readable(analysis, (start - _PADDING_SECONDS, end + _PADDING_SECONDS))
        if whole[0] < end and whole[1] > start
    ]
    interest = smooth(activity.seconds, np.sqrt(activity.area / _FULL_AREA), _CORE_SECONDS / 2)
    moments = []
    for whole, count in zip(wholes, _stretch_counts(wholes, request.budget_seconds), strict=True):
        edges = np.linspace(*whole, count + 1).tolist()
        stretches = [(span, *_core(span, activity.seconds, interest)) for span in pairwise(edges)]
        stretches.sort(key=lambda stretch: -stretch[2])
        for rank, (span, core, peak) in enumerate(stretches):
            # Every visit's best stretch is worth more than any visit's second.
            worth = peak / (1 + peak) / 2 + (0.5 if rank == 0 else 0)
            moments.append(Moment(analysis.path, span, core, worth, "event"))
    return sorted(moments, key=lambda moment: moment.whole)


def find_visits(activity: Activity, sensitivity: Sensitivity) -> list[Span]:
    """When something moves, or sits still between arriving and leaving."""
    threshold = _THRESHOLDS[sensitivity]
    seconds, strength = activity.seconds, activity.strength
    continuing = np.clip(
        _QUIET_FACTOR * _quiet_level(strength), _CONTINUING_SHARE * threshold, threshold
    )
    spans = [
        (float(seconds[first]), float(seconds[stop - 1]) + STEP_SECONDS)
        for first, stop in runs(strength > continuing)
    ]
    stays = activity.stays[activity.stays[:, 2] > threshold]
    spans += [(start, end) for start, end, _ in stays.tolist()]
    sure = np.sort(np.concatenate([seconds[strength > threshold], stays[:, 0]]))
    return [
        (start, end)
        for start, end in merge(spans, _PAUSE_SECONDS)
        if sure.searchsorted(start) < sure.searchsorted(end)
    ]


def _quiet_level(strength: Array) -> Array:
    """The lower quartile of each minute or so."""
    count = max(1, round(len(strength) * STEP_SECONDS / _QUIET_SECONDS))
    parts = np.array_split(strength, count)
    return np.concatenate([np.full(len(part), np.quantile(part, 0.25)) for part in parts])


def _readable(analysis: Analysis, span: Span) -> list[Span]:
    """The parts of a span that are inside the video and not damaged."""
    edges = [0.0, *np.ravel(analysis.video.index.unreadable).tolist(), analysis.duration_seconds]
    parts = [
        (max(start, span[0]), min(end, span[1]))
        for start, end in zip(edges[::2], edges[1::2], strict=True)
    ]
    return [(start, end) for start, end in parts if end > start]


def _stretch_counts(wholes: list[Span], budget_seconds: float | None) -> list[int]:
    """Into how many stretches each event is split, so that a long one is not shown as a block."""
    lengths = np.array([end - start for start, end in wholes])
    if budget_seconds is None or lengths.sum() <= budget_seconds:
        return [1] * len(wholes)
    return [
        max(1, round(share / _STRETCH_SECONDS)) if share < length else 1
        for length in lengths.tolist()
        for share in [min(length, _even_share(lengths, budget_seconds))]
    ]


def _even_share(lengths: Array, budget_seconds: float) -> float:
    """The seconds that each long event gets, once the shorter ones have all that they need."""
    ordered = np.sort(lengths)
    spent = np.cumsum(ordered) - ordered
    return float(((budget_seconds - spent) / np.arange(len(ordered), 0, -1)).max())


def _core(span: Span, seconds: Array, interest: Array) -> tuple[Span, float]:
    """The seconds of a span in which most moves, and how much does."""
    start, end = span
    rows = slice(*seconds.searchsorted(span))
    if not interest[rows].any():
        centre, peak = (start + end) / 2, 0.0
    else:
        centre, peak = float(seconds[rows][interest[rows].argmax()]), float(interest[rows].max())
    first = max(start, min(centre - _CORE_SECONDS / 2, end - _CORE_SECONDS))
    return (first, min(end, first + _CORE_SECONDS)), peak
