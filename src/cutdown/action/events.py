"""From a video's candidates to its events: which are real, whose they are, and their names."""

from collections.abc import Sequence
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
from cutdown.action.tennis import knows_both_sides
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
    rules, decoded = settings.EVENTS, Decoded([], [])
    least_presence = rules.sure_presence
    if knows_both_sides(recognizer.labels):
        candidates, least_presence = _without_echoes(candidates), rules.counted_stroke_presence
    for action, chances in zip(
        candidates, _label_chances(recognizer, candidates, left_hander), strict=True
    ):
        confidence = recognizer.calibration.event_confidence(action.presence * float(chances.max()))
        event = Event(
            source,
            recognizer.labels[chances.argmax()],
            confidence=round(confidence, 3),
            peak_seconds=round(action.seconds, 3),
            start_seconds=round(action.start_seconds, 3),
            end_seconds=round(action.end_seconds, 3),
            player=action.player,
            box=action.box,
        )
        is_counted = action.presence >= least_presence and confidence >= rules.counted_confidence
        (decoded.events if is_counted else decoded.doubtful).append(event)
    return decoded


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
        by_hand = np.array([actions[row].logits for row in rows])
        is_left = left_hander is not None and player == left_hander
        logits[rows] = for_one_player(seconds, by_hand, is_left)
    return [recognizer.calibration.label_chances(own) for own in logits]
