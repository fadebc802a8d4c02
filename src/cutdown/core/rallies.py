"""A coach's view of a cut's events: its rallies, its strokes by player, and its time in play."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from cutdown.core.cut import Cut, Event
from cutdown.core.timespec import merge, total_seconds

RALLY_GAP_SECONDS = 5.0
"""The longest wait between two strokes of one rally. It allows for a reply that was not seen."""
SERVE = "serve"
"""The label of the stroke that always opens a rally."""

_STROKE = re.compile(rf"forehand|backhand|(?<![a-z]){SERVE}")
"""As in "flat_serve" or "Backhand slice", but not in "observe"."""


def is_tennis(labels: Iterable[str]) -> bool:
    """Whether the labels of a cut's events are strokes, which make rallies.

    One stroke is enough, as a drill may show no other, and people add labels of their own.
    """
    return any(_STROKE.search(label.casefold()) for label in labels)


class Place(NamedTuple):
    """Where a file begins in a recording that a camera split."""

    first_file: Path
    seconds: float


@dataclass(frozen=True)
class Rally:
    """One exchange: at least one event, all of one recording, in the order of their peaks."""

    events: tuple[Event, ...]
    start_seconds: float
    end_seconds: float
    """Both are on the clock of the file that it begins in, which may end first."""

    @property
    def source(self) -> Path:
        return self.events[0].source

    @property
    def duration_seconds(self) -> float:
        return self.end_seconds - self.start_seconds


def find_rallies(
    events: Iterable[Event], places: Mapping[Path, Place] | None = None
) -> list[Rally]:
    """Group events by recording and time. A serve or a long wait opens a new rally.

    A file that has none of the `places` begins a recording.
    """
    recordings: dict[Path, list[tuple[Event, float]]] = {}
    for event in events:
        place = (places or {}).get(event.source, Place(event.source, 0))
        recordings.setdefault(place.first_file, []).append((event, place.seconds))
    rallies: list[Rally] = []
    for own in recordings.values():
        groups: list[list[tuple[Event, float]]] = []
        for event, offset in sorted(own, key=lambda pair: pair[0].peak_seconds + pair[1]):
            if not groups or _opens_rally(_later(event, offset), _later(*groups[-1][-1])):
                groups.append([])
            groups[-1].append((event, offset))
        rallies += map(_rally, groups)
    return rallies


def _rally(group: list[tuple[Event, float]]) -> Rally:
    """From events, each with the time at which its file begins."""
    _, first_offset = group[0]
    timed = [_later(event, offset - first_offset) for event, offset in group]
    return Rally(
        tuple(event for event, _ in group),
        min(event.start_seconds for event in timed),
        max(event.end_seconds for event in timed),
    )


def _later(event: Event, seconds: float) -> Event:
    return replace(
        event,
        peak_seconds=event.peak_seconds + seconds,
        start_seconds=event.start_seconds + seconds,
        end_seconds=event.end_seconds + seconds,
    )


def shows_tennis(cut: Cut) -> bool:
    return is_tennis(event.label for event in (*cut.events, *cut.other_events))


def rallies_of(cut: Cut) -> list[Rally]:
    """Every rally that was played, also where the cut holds only some labels."""
    return find_rallies([*cut.events, *cut.other_events], _places(cut))


def _places(cut: Cut) -> dict[Path, Place]:
    """Those of the files that go on from another. A cut lists its seams in the order filmed."""
    files = {info.fingerprint: info.source for info in cut.sources}
    places: dict[Path, Place] = {}
    for seam in cut.seams:
        if following := files.get(seam.next_fingerprint):
            first_file, seconds = places.get(seam.source, Place(seam.source, 0))
            places[following] = Place(first_file, seconds + seam.seconds)
    return places


def _opens_rally(event: Event, previous: Event) -> bool:
    wait_seconds = event.peak_seconds - previous.peak_seconds
    # In slow motion, strokes that are far apart still overlap.
    is_late = wait_seconds > RALLY_GAP_SECONDS and event.start_seconds > previous.end_seconds
    return event.label.casefold() == SERVE or is_late


def strokes_by_player(events: Iterable[Event]) -> dict[str | None, dict[str, int]]:
    """Each player's count of each label, the commonest first. The near player comes first."""
    counts: dict[str | None, Counter[str]] = {}
    for event in sorted(events, key=lambda event: event.player != "near"):
        counts.setdefault(event.player, Counter())[event.label] += 1
    return {player: dict(own.most_common()) for player, own in counts.items()}


def seconds_in_play(rallies: Iterable[Rally]) -> float:
    """The time that the rallies cover. A moment that two of them share counts once."""
    spans: dict[Path, list[tuple[float, float]]] = {}
    for rally in rallies:
        spans.setdefault(rally.source, []).append((rally.start_seconds, rally.end_seconds))
    return sum(total_seconds(merge(own)) for own in spans.values())
