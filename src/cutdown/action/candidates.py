"""The moments along a player's tracks at which an action may peak."""

from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cutdown.action import settings
from cutdown.action.body import hand_speed, looks_slowed
from cutdown.action.pose.blazepose import PLACE
from cutdown.action.recognizer import Recognizer, Scan
from cutdown.action.stance import Stance, stances_of
from cutdown.action.tracks import Track
from cutdown.core.arrays import Array, neighbourhoods, sigmoid

Box = tuple[float, float, float, float]
"""Left, top, width and height, as shares of the picture."""


class Candidate(NamedTuple):
    seconds: float
    slowdown: int
    """1 at normal speed; 2, 4 or 8 in slow motion."""
    presence: float
    """The chance that it is an action."""
    logits: Array
    """Labels × hands."""
    start_seconds: float = 0.0
    end_seconds: float = 0.0
    player: str | None = None
    box: Box | None = None
    is_clearly_slowed: bool = False
    """Whether the hands move too slowly for any real swing."""
    track_seconds: float = 0.0
    """When its track began. Candidates that share this are surely one person's."""
    is_partner: bool = False
    at_baseline: bool = False


def find_candidates(
    recognizer: Recognizer, tracks: Sequence[Track], aspect: float
) -> list[Candidate]:
    """In order of time. `aspect` is the picture's width divided by its height."""
    window = recognizer.window_seconds
    assert window
    found = [
        _placed(peak, track, stance, window * peak.slowdown, aspect)
        for track, stance in zip(tracks, stances_of(tracks), strict=True)
        if is_long_enough(track, window)
        for peak in _peaks_at_every_speed(recognizer, track)
        if track.seconds[-1] - peak.seconds >= settings.EVENTS.least_follow_windows * window
    ]
    return one_at_a_time(found, window)


def one_at_a_time(candidates: Iterable[Candidate], window_seconds: float) -> list[Candidate]:
    """Each claims its player's time, the best first, or is dropped. In order of time.

    Those of all tracks are ranked together, or a twitch that ends one shot would hide the stroke
    that opens the next.
    """
    claims: dict[str | None, list[Candidate]] = {}
    for candidate in sorted(candidates, key=_rank):
        own = claims.setdefault(candidate.player, [])
        at = bisect(own, candidate.seconds, key=lambda other: other.seconds)
        beside = own[max(0, at - 1) : at + 1]
        if not any(_are_one_action(candidate, other, window_seconds) for other in beside):
            own.insert(at, candidate)
    return sorted((each for own in claims.values() for each in own), key=lambda c: c.seconds)


def _rank(peak: Candidate) -> tuple[float, ...]:
    """Slow motion comes first, the slowest before the rest, as each part of its one swing can pass
    for a swing. Then come sure peaks at normal speed, slowed ones, and the doubtful."""
    if peak.is_clearly_slowed:
        return 0, -peak.slowdown, -peak.presence
    return 1, peak.presence < settings.EVENTS.sure_presence, peak.slowdown > 1, -peak.presence


def _are_one_action(one: Candidate, other: Candidate, window_seconds: float) -> bool:
    """Slow motion takes longer, but ends with its track."""
    overlap = one.start_seconds < other.end_seconds and other.start_seconds < one.end_seconds
    span_seconds = window_seconds * (max(one.slowdown, other.slowdown) if overlap else 1)
    return abs(one.seconds - other.seconds) <= settings.EVENTS.apart_spans * span_seconds


def is_long_enough(track: Track, window_seconds: float) -> bool:
    """To show a whole action."""
    return track.duration_seconds >= settings.EVENTS.least_track_windows * window_seconds


def rows_by_player(candidates: Sequence[Candidate]) -> dict[str | None, list[int]]:
    rows: dict[str | None, list[int]] = {}
    for row, candidate in enumerate(candidates):
        rows.setdefault(candidate.player, []).append(row)
    return rows


def box_at(track: Track, seconds: float, aspect: float) -> Box | None:
    """Round the player and their racket, within the picture."""
    joints = track.at(np.array([seconds])).joints
    if joints is None:
        return None
    places = joints[0, :, PLACE]
    margin = settings.EVENTS.box_margin_heights * np.ptp(places, axis=0).max()
    left, top = np.clip((places.min(axis=0) - margin) / [aspect, 1], 0, 1).round(4).tolist()
    right, bottom = np.clip((places.max(axis=0) + margin) / [aspect, 1], 0, 1).round(4).tolist()
    if right <= left or bottom <= top:
        return None
    return left, top, round(right - left, 4), round(bottom - top, 4)


def _peaks_at_every_speed(recognizer: Recognizer, track: Track) -> Iterator[Candidate]:
    assert recognizer.window_seconds
    speeds = hand_speed(track)
    for scan in recognizer.slide(track):
        slowdown = round(scan.span_seconds / recognizer.window_seconds)
        for peak in _peaks(scan, slowdown):
            if slowdown <= settings.EVENTS.most_unproven_slowdown or track.joints is None:
                yield peak
            elif looks_slowed(speeds[abs(track.seconds - peak.seconds) <= scan.span_seconds / 2]):
                yield peak._replace(is_clearly_slowed=True)


def _peaks(scan: Scan, slowdown: int) -> Iterator[Candidate]:
    """Each local best, with its time and logits taken over the windows beside it."""
    rules = settings.EVENTS
    own = sigmoid(scan.presence)
    presence = neighbourhoods(own, 1) @ rules.smoothing
    least = rules.least_presence if slowdown == 1 else rules.least_slowed_presence
    is_best = presence == neighbourhoods(presence, rules.peak_steps).max(axis=1)
    for top in np.flatnonzero(is_best & (presence >= least)):
        near = slice(max(0, top - rules.voting_steps), top + rules.voting_steps + 1)
        weights = own[near] / own[near].sum()
        logits = np.tensordot(weights, scan.labels[near], 1)
        yield Candidate(float(weights @ scan.centres[near]), slowdown, float(presence[top]), logits)


def _placed(
    peak: Candidate, track: Track, stance: Stance | None, span_seconds: float, aspect: float
) -> Candidate:
    start_seconds = peak.seconds - settings.EVENTS.lead_spans * span_seconds
    end_seconds = peak.seconds + settings.EVENTS.follow_spans * span_seconds
    return peak._replace(
        start_seconds=max(start_seconds, float(track.seconds[0])),
        end_seconds=min(end_seconds, float(track.seconds[-1])),
        player=track.player,
        at_baseline=stance is not None and stance.is_at_baseline(peak.seconds),
        is_partner=track.is_partner,
        track_seconds=track.span[0],
        box=box_at(track, peak.seconds, aspect),
    )
