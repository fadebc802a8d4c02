"""A cut's events, with the labels that a person has put right, as training clips."""

import math
from collections.abc import Sequence

import numpy as np

from cutdown.action.candidates import box_at
from cutdown.action.features import FeatureSet, analyse
from cutdown.action.hands import LEFT, infer_hands
from cutdown.action.parts import read_tracks
from cutdown.action.pose.roles import Player
from cutdown.action.recognizer import Recognizer
from cutdown.action.tracks import Track
from cutdown.core.cut import Event
from cutdown.measure.analysis import Resources

_LEAST_ROWS = 4
_FOLLOWED: dict[str | None, Player] = {"far": "far", "left": "left", "right": "right"}


def event_tracks(
    events: Sequence[Event],
    features: FeatureSet,
    resources: Resources,
    base: Recognizer | None,
    left_handed: bool,
) -> list[list[Track]]:
    """For each event, its player's track round it, made right-handed; or none, if not found."""
    rows_of: dict[tuple[str, str | None], list[int]] = {}
    for row in sorted(range(len(events)), key=lambda row: events[row].peak_seconds):
        rows_of.setdefault((str(events[row].source), events[row].player), []).append(row)
    has_both = {"near", "far"} <= {event.player for event in events}
    found: list[list[Track]] = [[] for _ in events]
    for (source, player), rows in rows_of.items():
        role = _FOLLOWED.get(player, "near")
        analysis = analyse(source, resources)
        width, height = analysis.video.source.size
        # The same reading as `spot` made, so that it comes from the cache.
        tracks = read_tracks(analysis, features, "far" if has_both else role)
        tracks = [track for track in tracks if track.player in (role, None)]
        clips = {
            row: clip for row in rows if (clip := _around(events[row], tracks, width / height))
        }
        is_left = [False] * len(clips)
        if left_handed and not (has_both and role == "far"):
            is_left = [True] * len(clips)
        elif base and features.pose and clips:
            is_left = _left_handed(base, [events[row] for row in clips], list(clips.values()))
        for (row, clip), mirror in zip(clips.items(), is_left, strict=True):
            found[row] = [clip.mirrored() if mirror else clip]
    return found


def _around(event: Event, tracks: Sequence[Track], aspect: float) -> Track | None:
    """As long as the event, with its peak in the middle."""
    reach_seconds = (event.end_seconds - event.start_seconds) / 2
    pieces = [
        track.between(event.peak_seconds - reach_seconds, event.peak_seconds + reach_seconds)
        for track in tracks
        if track.seconds[0] <= event.peak_seconds <= track.seconds[-1]
    ]

    def distance_from_box(piece: Track) -> float:
        """Several people may play at one end, and the event's box says which it was."""
        box = box_at(piece, event.peak_seconds, aspect)
        return math.dist(box, event.box) if box and event.box else 0.0

    usable = [piece for piece in pieces if len(piece.seconds) >= _LEAST_ROWS]
    return min(usable, key=lambda own: (distance_from_box(own), -len(own.seconds)), default=None)


def _left_handed(base: Recognizer, events: list[Event], clips: list[Track]) -> list[bool]:
    """With the label known, the model need only say which hand plays that stroke so."""
    by_hand = []
    for event, clip in zip(events, clips, strict=True):
        logits = base.clip_logits_by_hand(clip)
        is_label = np.array([label.casefold() == event.label.casefold() for label in base.labels])
        by_hand.append(np.logaddexp.reduce(logits[is_label] if is_label.any() else logits))
    seconds = np.array([event.peak_seconds for event in events])
    return [hand == LEFT for hand in infer_hands(seconds, np.array(by_hand)).tolist()]
