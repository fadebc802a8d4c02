"""Before a fixed camera: one moment for each visit, or the best ones if it is never empty."""

import logging
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from cutdown.core.arrays import Array, runs, smooth
from cutdown.core.report import counted
from cutdown.core.spanset import SpanSet, seconds_in
from cutdown.core.timespec import Length, Span, merge, total_seconds
from cutdown.editor.edit import Selection
from cutdown.editor.loop import Editor
from cutdown.editor.moment import Moment, Policy
from cutdown.editor.place import grown
from cutdown.editor.shown import Shown
from cutdown.footage import Traits
from cutdown.measure.activity.watching import (
    STEP_SECONDS,
    Activity,
    is_triggered,
    read_activity,
)
from cutdown.measure.analysis import Analysis, heard_once
from cutdown.measure.subject_motion import Motion
from cutdown.summary.finders.handheld import best_moments
from cutdown.summary.finders.request import Request, seconds_of
from cutdown.summary.options import Sensitivity
from cutdown.summary.settings.events import EventSettings

log = logging.getLogger(__name__)

VISIT = Policy(padded=True, growth="evenly")
"""The empty scene frames a visit, so more of that does no harm."""

# Visits are found twice. Without the cache, the whole video would be watched twice too.
_activity_of = heard_once(read_activity)


@dataclass(frozen=True)
class VisitPart(Moment):
    """A visit, or one of the parts in which a long one is shown."""

    visit: int = 0
    """The number of its visit within its video."""


def find(recordings: Sequence[Analysis], request: Request) -> list[Moment]:
    """In a join with other footage, visits are shortened so that they leave room for it."""
    moments = [moment for analysis in recordings for moment in _moments(analysis, request)]
    if not (request.budget_seconds and request.other_seconds):
        return moments
    share = seconds_of(recordings) / (seconds_of(recordings) + request.other_seconds)
    visits: list[Moment] = [moment for moment in moments if isinstance(moment, VisitPart)]
    others = [moment for moment in moments if not isinstance(moment, VisitPart)]
    return _within(visits, share * request.budget_seconds, request.settings.events) + others


def takes_all(recordings: Sequence[Analysis], request: Request) -> bool:
    """Where no length is given every visit is kept whole, if this is most of the footage."""
    if request.options.length != Length():
        return False
    if seconds_of(recordings) < request.other_seconds:
        log.info('A fixed camera\'s visits get only their share; `length="auto"` keeps all.')
        return False
    if _is_mostly_busy(recordings, request):
        log.info('The scene is mostly busy, so it is sampled; `length="auto"` keeps all.')
        return False
    return True


def report(editor: Editor, selection: Selection) -> None:
    """Counts the visits that the cut shows nothing of, though they were not skipped."""
    parts = [moment for moment in editor.moments if isinstance(moment, VisitPart)]
    shown, skipped = Shown(selection.clips).spans, editor.forbidden
    wanted = {(p.source, p.visit) for p in parts if not skipped[p.source].inside(p.core)}
    seen = {(p.source, p.visit) for p in parts if shown[p.source].inside(p.whole)}
    if lost := wanted - seen:
        message = 'The length has no room for %s; `length="auto"` keeps all.'
        log.warning(message, counted(len(lost), "event"))


def _moments(analysis: Analysis, request: Request) -> list[Moment]:
    """One moment for each visit; several for a long one that the budget cannot hold."""
    activity, settings = _activity_of(analysis, request.options.region), request.settings.events
    wholes = _wholes(analysis, activity, request.options.sensitivity, settings)
    if _is_never_empty(analysis, wholes, request):
        if request.budget_seconds:
            unmoved = np.zeros(len(activity.seconds))
            return best_moments(analysis, Motion(activity.seconds, unmoved, activity.area), request)
        wholes = _padded(analysis, [(0.0, analysis.duration_seconds)], settings)
    extent = np.sqrt(activity.area / settings.typical_area)
    interest = smooth(activity.seconds, extent, settings.core_seconds / 2)
    share_seconds = _even_share([seconds_in(whole) for whole in wholes], request.budget_seconds)
    moments: list[Moment] = []
    for visit, whole in enumerate(wholes):
        stretches = _stretches(whole, share_seconds, settings)
        cores = [_core(stretch, activity.seconds, interest, settings) for stretch in stretches]
        best = np.argmax([peak for _, peak in cores])
        for number, (stretch, (core, peak)) in enumerate(zip(stretches, cores, strict=True)):
            # Every visit's best stretch is worth more than any visit's second.
            is_best = number == best
            worth = float(_squashed(peak) + is_best) / 2
            moments.append(VisitPart(analysis.path, stretch, core, worth, VISIT, visit=visit))
    return moments


def _is_never_empty(analysis: Analysis, wholes: list[Span], request: Request) -> bool:
    """Sport, a dance or a seated musician has no visits, but better and worse moments."""
    settings = request.settings.events
    if is_triggered(analysis.video) or request.options.region:
        return False
    # A lull that the padding bridges is no emptiness, but the padding round a longer one is.
    busy = merge(wholes)
    inner_padding_seconds = 2 * settings.padding_seconds * max(0, len(busy) - 1)
    busy_share = (total_seconds(busy) - inner_padding_seconds) / analysis.duration_seconds
    least_share = settings.never_empty_share
    return busy_share >= least_share or Traits(analysis).people_share >= least_share


def _squashed(value: float) -> float:
    """In the same order, but below 1."""
    return value / (1 + value)


def _is_mostly_busy(recordings: Sequence[Analysis], request: Request) -> bool:
    if all(is_triggered(each.video) for each in recordings):  # a trap records only what comes
        return False
    settings = request.settings.events
    visits = find(recordings, replace(request, budget_seconds=None))
    busy_seconds = total_seconds(visit.whole for visit in visits)
    are_few = len(visits) > 1 and busy_seconds <= settings.few_visits_seconds
    most_share = settings.never_empty_share if are_few else settings.busy_share
    return busy_seconds > most_share * seconds_of(recordings)


def _within(events: list[Moment], share_seconds: float, settings: EventSettings) -> list[Moment]:
    lengths = [seconds_in(event.whole) for event in events]
    beyond_core = _even_share(lengths, share_seconds) - settings.core_seconds
    margin = max(settings.padding_seconds, beyond_core / 2)
    return [replace(event, whole=grown(event.core, margin, event.whole)) for event in events]


def _wholes(
    analysis: Analysis, activity: Activity, sensitivity: Sensitivity, settings: EventSettings
) -> list[Span]:
    """Each visit with its padding; or all of a short clip, if it may never show the scene empty."""
    visits = _visits(activity, sensitivity, settings)
    if not visits and _stirs_throughout(activity, sensitivity, settings):
        return _padded(analysis, [(0.0, analysis.duration_seconds)], settings)
    if not visits or not is_triggered(analysis.video):
        return _padded(analysis, visits, settings)
    visits = _visits(activity, sensitivity, settings, settings.triggered_stay_factor)
    wholes = _padded(analysis, visits, settings)
    is_busy = analysis.duration_seconds - total_seconds(wholes) <= settings.most_doubtful_seconds
    is_weak = settings.thresholds.normal < activity.strength.max() < settings.arrival_strength
    is_stir = is_weak and not len(activity.stay_spans)
    if is_stir and not is_busy and sensitivity == "low":  # which asks only for clear visitors
        return []
    if is_busy or is_stir:
        return _padded(analysis, [(0.0, analysis.duration_seconds)], settings)
    return wholes


def _stirs_throughout(
    activity: Activity, sensitivity: Sensitivity, settings: EventSettings
) -> bool:
    is_brief = np.ptp(activity.seconds) < settings.brief_seconds
    least_strength = min(settings.continuing_shares) * settings.thresholds.at(sensitivity)
    return bool(is_brief and np.median(activity.strength) > least_strength)


def _visits(
    activity: Activity, sensitivity: Sensitivity, settings: EventSettings, stay_factor: float = 1.0
) -> list[Span]:
    """When something moves, or keeps still between arriving and leaving."""
    threshold = settings.thresholds.at(sensitivity)
    seconds, strength = activity.seconds, activity.strength
    quiet = _quiet_level(seconds, strength, settings)

    def level(factor: float, shares: tuple[float, float]) -> Array:
        least_share, most_share = shares
        return np.clip(factor * quiet, least_share * threshold, most_share * threshold)

    beginning = level(settings.beginning_factor, settings.beginning_shares)
    continuing = level(settings.continuing_factor, settings.continuing_shares)
    edges = np.append(seconds, seconds[-1] + STEP_SECONDS)
    spans = [
        (float(edges[first]), float(edges[stop]))
        for first, stop in runs(strength > continuing)
        if stop - first > 1 or strength[first] > beginning[first]
    ]
    stays = activity.stay_spans[stay_factor * activity.stay_strengths > threshold]
    spans += [(start, end) for start, end in stays.tolist()]
    arrivals, _ = stays.T
    sure = np.sort(np.concatenate([seconds[strength > beginning], arrivals]))
    visits = [
        (start, end)
        for start, end in merge(spans, settings.pause_seconds)
        if sure.searchsorted(start) < sure.searchsorted(end)
    ]
    changeovers = SpanSet(
        (earlier[1], later[0])
        for earlier, later in pairwise(merge(spans, settings.lull_seconds))
        if min(seconds_in(earlier), seconds_in(later)) >= settings.own_visit_seconds
    )
    return [part for visit in visits for part in changeovers.outside(visit)]


def _quiet_level(seconds: Array, strength: Array, settings: EventSettings) -> Array:
    count = min(len(seconds), max(1, round(seconds[-1] / settings.quiet_seconds)))
    parts = np.array_split(strength, count)
    levels = [np.quantile(part, settings.quiet_quantile) for part in parts]
    return np.repeat(levels, [len(part) for part in parts])


def _padded(analysis: Analysis, visits: list[Span], settings: EventSettings) -> list[Span]:
    """Each visit with its padding, less what is damaged or outside the video."""
    damaged = SpanSet(analysis.video.index.unreadable)
    wholes = []
    for start, end in visits:
        padded = grown((start, end), settings.padding_seconds, (0.0, analysis.duration_seconds))
        wholes += [part for part in damaged.outside(padded) if part[0] < end and part[1] > start]
    return wholes


def _even_share(lengths: list[float], budget_seconds: float | None) -> float:
    """The seconds that each long event gets, once the shorter ones have all that they need."""
    if budget_seconds is None or sum(lengths) <= budget_seconds:
        return math.inf
    ordered = np.sort(lengths)
    spent = np.cumsum(ordered) - ordered
    return float(((budget_seconds - spent) / np.arange(len(ordered), 0, -1)).max())


def _stretches(whole: Span, share_seconds: float, settings: EventSettings) -> list[Span]:
    """Equal parts of an event, each of which gives one clip."""
    length = seconds_in(whole)
    if length < settings.long_event_seconds or share_seconds > settings.most_split_share * length:
        return [whole]
    count = max(1, round(share_seconds / settings.stretch_seconds))
    return list(pairwise(np.linspace(*whole, count + 1).tolist()))


def _core(
    span: Span, seconds: Array, interest: Array, settings: EventSettings
) -> tuple[Span, float]:
    """The seconds of a span in which most moves, and how much does."""
    start, end = span
    rows = slice(*seconds.searchsorted(span))
    if not interest[rows].any():
        centre, peak = (start + end) / 2, 0.0
    else:
        centre, peak = float(seconds[rows][interest[rows].argmax()]), float(interest[rows].max())
    first = max(start, min(centre - settings.core_seconds / 2, end - settings.core_seconds))
    return (first, min(end, first + settings.core_seconds)), peak
