"""From a video's candidates to its events: which are real, whose they are, and their names."""

from collections.abc import Iterator, Sequence
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cutdown.action import settings
from cutdown.action.candidates import (
    Candidate,
    find_candidates,
    is_long_enough,
    one_at_a_time,
    rows_by_player,
)
from cutdown.action.hands import for_one_player
from cutdown.action.options import Players
from cutdown.action.parts import map_parts
from cutdown.action.recognizer import Recognizer
from cutdown.action.tennis import at_net, knows_both_sides
from cutdown.action.tracks import Track
from cutdown.core.arrays import Array
from cutdown.core.cut import Event
from cutdown.core.rallies import Rally, find_rallies
from cutdown.core.spanset import SpanSet
from cutdown.core.timespec import Span, total_seconds
from cutdown.measure.analysis import Analysis


class Decoded(NamedTuple):
    """Each list is in order of time."""

    events: list[Event]
    doubtful: list[Event]
    """Those that are not sure enough to be counted, and are worth a person's look."""


class Found(NamedTuple):
    events: list[Event]
    doubtful: list[Event]
    unseen: Sequence[str] = ()
    """The players who were asked for, and could not be followed at all."""
    without_far_player: Sequence[Rally] = ()
    """The rallies in which a far player, who was followed at other times, was out of sight."""


class _Part(NamedTuple):
    candidates: list[Candidate]
    followed: list[tuple[str | None, Span]]
    """Who was in view, and when."""


def find_events(
    analysis: Analysis, recognizer: Recognizer, player: Players = "near", left_handed: bool = False
) -> Found:
    window = recognizer.window_seconds
    assert window
    width, height = analysis.video.source.size
    border_seconds = settings.EVENTS.border_windows * window

    def search(part: Span, tracks: list[Track]) -> _Part:
        start, end = part[0] - border_seconds, part[1] + border_seconds
        found = find_candidates(recognizer, tracks, width / height)
        followed = [(track.player, track.span) for track in tracks if is_long_enough(track, window)]
        return _Part([each for each in found if start <= each.seconds < end], followed)

    followed_role = "far" if player == "both" else player
    parts = map_parts(analysis, recognizer.features, followed_role, window, search)
    candidates = one_at_a_time([each for part in parts for each in part.candidates], window)
    wanted: list[str] = ["near", "far"] if player == "both" else [player]
    left_hander = wanted[0] if left_handed else None
    events, doubtful = decode(recognizer, candidates, analysis.path, left_hander)
    if not recognizer.features.pose:
        return Found(events, doubtful)
    followed = [each for part in parts for each in part.followed]
    far_spans = [span for role, span in followed if role == "far"]
    return Found(
        [event for event in events if event.player in wanted],
        [event for event in doubtful if event.player in wanted],
        unseen=[role for role in wanted if role not in dict(followed)],
        without_far_player=rallies_outside(far_spans, events) if far_spans else [],
    )


def rallies_outside(followed: Sequence[Span], events: Sequence[Event]) -> list[Rally]:
    """The exchanges for much of which someone was not `followed`. A lone stroke is no exchange."""
    in_view, missed = SpanSet(followed), []
    for rally in find_rallies(events):
        first, last = rally.events[0].peak_seconds, rally.events[-1].peak_seconds
        unseen_seconds = total_seconds(in_view.outside((first, last))) if last > first else 0
        if unseen_seconds > settings.EVENTS.most_unseen_share * (last - first):
            missed.append(rally)
    return missed


def decode(
    recognizer: Recognizer,
    candidates: Sequence[Candidate],
    source: Path,
    left_hander: str | None = None,
) -> Decoded:
    """The events among a whole video's candidates.

    Args:
        recognizer: The model that found them.
        candidates: Every player's, in order of time.
        source: The video.
        left_hander: The player who is known to be left-handed. Others' hands are inferred.
    """
    are_strokes = knows_both_sides(recognizer.labels)
    if are_strokes:
        candidates = _without_echoes(candidates)
    all_chances = _label_chances(recognizer, candidates, left_hander)
    events, counted = [], []
    for action, chances in zip(candidates, all_chances, strict=True):
        events.append(_event(recognizer, source, action, chances))
        counted.append(_is_counted(action, events[-1].confidence, is_stroke=are_strokes))
    if are_strokes:
        for row in _gap_fillers(candidates, counted):
            counted[row] = events[row].confidence >= settings.EVENTS.counted_confidence
        for row in _out_of_play(candidates, counted):
            counted[row] = False
    doubtful = [not is_counted for is_counted in counted]
    return Decoded(list(compress(events, counted)), list(compress(events, doubtful)))


def _event(recognizer: Recognizer, source: Path, action: Candidate, chances: Array) -> Event:
    confidence = recognizer.calibration.event_confidence(action.presence * float(chances.max()))
    return Event(
        source,
        recognizer.labels[chances.argmax()],
        confidence=round(confidence, 3),
        peak_seconds=round(action.seconds, 3),
        start_seconds=round(action.start_seconds, 3),
        end_seconds=round(action.end_seconds, 3),
        player=action.player,
        box=action.box,
    )


def _gap_fillers(candidates: Sequence[Candidate], counted: Sequence[bool]) -> list[int]:
    """The swings that keep a player's pace between two of their strokes, with no cut between."""
    shortest, longest = settings.EVENTS.pace_seconds
    fillers = []
    for rows in rows_by_player(candidates).values():
        for before, row, after in zip(rows, rows[1:], rows[2:], strict=False):
            three = [candidates[each] for each in (before, row, after)]
            waits = np.diff([each.seconds for each in three])
            keeps_pace = shortest <= waits.min() and waits.max() <= longest
            is_unbroken = len({each.track_seconds for each in three}) == 1
            if counted[before] and counted[after] and keeps_pace and is_unbroken:
                fillers.append(row)
    return fillers


def _out_of_play(candidates: Sequence[Candidate], counted: Sequence[bool]) -> list[int]:
    """The weaker of the counted swings, where nothing shows that a game is being played."""
    rules = settings.EVENTS
    strokes = list(compress(candidates, counted))
    signs = [
        each.seconds
        for each in strokes
        # A slow gesture, read as slow motion, can look like a clear stroke.
        if each.presence >= rules.clear_stroke_presence and each.slowdown == 1
    ]
    reach = rules.clear_reach_seconds
    in_play = SpanSet([*((at - reach, at + reach) for at in signs), *_drills(strokes)])
    return [
        row
        for row, each in enumerate(candidates)
        if each.presence < rules.lone_stroke_presence
        and not in_play.inside((each.seconds, each.seconds))
    ]


def _drills(strokes: Sequence[Candidate]) -> Iterator[Span]:
    """The runs of strokes in which one player keeps up the pace."""
    rules = settings.EVENTS
    _, longest_wait = rules.pace_seconds
    for rows in rows_by_player(strokes).values():
        seconds = np.array([strokes[row].seconds for row in rows if not strokes[row].is_partner])
        for run in np.split(seconds, np.flatnonzero(np.diff(seconds) > longest_wait) + 1):
            if len(run) >= rules.least_drill_strokes:
                yield run[0] - longest_wait, run[-1] + longest_wait


def _is_counted(action: Candidate, confidence: float, *, is_stroke: bool) -> bool:
    """A partner must be sure, as each further person who is watched adds false alarms."""
    rules = settings.EVENTS
    is_expected = is_stroke and not action.is_partner
    least_presence = rules.counted_stroke_presence if is_expected else rules.sure_presence
    return action.presence >= least_presence and confidence >= rules.counted_confidence


def _without_echoes(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Of two players who swing at once, the less sure one hit nothing."""
    kept: list[Candidate] = []
    for candidate in candidates:
        if not kept or candidate.seconds - kept[-1].seconds >= settings.EVENTS.least_flight_seconds:
            kept.append(candidate)
        elif candidate.presence > kept[-1].presence:
            kept[-1] = candidate
    return kept


def _label_chances(
    recognizer: Recognizer, actions: Sequence[Candidate], left_hander: str | None
) -> list[Array]:
    """For each action, read with the hand that its player uses."""
    logits = np.zeros((len(actions), len(recognizer.labels)))
    for player, rows in rows_by_player(actions).items():
        seconds = np.array([actions[row].seconds for row in rows])
        tracks = np.array([actions[row].track_seconds for row in rows])
        by_hand = np.array([actions[row].logits for row in rows])
        is_left = left_hander is not None and player == left_hander
        logits[rows] = for_one_player(seconds, tracks, by_hand, is_left)
    if knows_both_sides(recognizer.labels):
        is_unlikely = np.outer([each.at_baseline for each in actions], at_net(recognizer.labels))
        logits -= settings.STANCE.net_stroke_price * is_unlikely
    return [recognizer.calibration.label_chances(own) for own in logits]
