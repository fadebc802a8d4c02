"""A coach's view of a cut's events: its rallies, its strokes by player, and its time in play."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from cutdown.core.cut import Cut, Event
from cutdown.core.timespec import Span, merge, total_seconds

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


class FileStart(NamedTuple):
    """Where a file begins in a recording that a camera split."""

    first_file: Path
    seconds: float


class _Stroke(NamedTuple):
    event: Event
    file_start_seconds: float
    """Where the event's file begins in its recording."""

    @property
    def peak_seconds(self) -> float:
        """On the recording's clock."""
        return self.event.peak_seconds + self.file_start_seconds

    def span_from(self, origin_seconds: float) -> Span:
        """On a clock that begins at that time in the recording."""
        shift = self.file_start_seconds - origin_seconds
        return self.event.start_seconds + shift, self.event.end_seconds + shift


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
    events: Iterable[Event], file_starts: Mapping[Path, FileStart] | None = None
) -> list[Rally]:
    """Group events by recording and time. A serve or a long wait opens a new rally.

    A file that is not among the `file_starts` begins a recording.
    """
    recordings: dict[Path, list[_Stroke]] = {}
    for event in events:
        start = (file_starts or {}).get(event.source, FileStart(event.source, 0))
        recordings.setdefault(start.first_file, []).append(_Stroke(event, start.seconds))
    rallies: list[Rally] = []
    for strokes in recordings.values():
        groups: list[list[_Stroke]] = []
        for stroke in sorted(strokes, key=lambda stroke: stroke.peak_seconds):
            if not groups or _opens_rally(stroke, groups[-1][-1]):
                groups.append([])
            groups[-1].append(stroke)
        rallies += map(_rally, groups)
    return rallies


def _opens_rally(stroke: _Stroke, previous: _Stroke) -> bool:
    (start, _), (_, previous_end) = stroke.span_from(0), previous.span_from(0)
    wait_seconds = stroke.peak_seconds - previous.peak_seconds
    # In slow motion, strokes that are far apart still overlap.
    is_late = wait_seconds > RALLY_GAP_SECONDS and start > previous_end
    return stroke.event.label.casefold() == SERVE or is_late


def _rally(strokes: list[_Stroke]) -> Rally:
    spans = [stroke.span_from(strokes[0].file_start_seconds) for stroke in strokes]
    return Rally(
        tuple(stroke.event for stroke in strokes),
        min(start for start, _ in spans),
        max(end for _, end in spans),
    )


def shows_tennis(cut: Cut) -> bool:
    return is_tennis(event.label for event in (*cut.events, *cut.other_events))


def rallies_of(cut: Cut) -> list[Rally]:
    """Every rally that was played, also where the cut holds only some labels."""
    return find_rallies([*cut.events, *cut.other_events], _file_starts(cut))


def _file_starts(cut: Cut) -> dict[Path, FileStart]:
    """Those of the files that go on from another. A cut lists its seams in the order filmed."""
    files = {info.fingerprint: info.source for info in cut.sources}
    starts: dict[Path, FileStart] = {}
    for seam in cut.seams:
        if following := files.get(seam.next_fingerprint):
            first_file, seconds = starts.get(seam.source, FileStart(seam.source, 0))
            starts[following] = FileStart(first_file, seconds + seam.seconds)
    return starts


def strokes_by_player(events: Iterable[Event]) -> dict[str | None, dict[str, int]]:
    """Each player's count of each label, the commonest first. The near player comes first."""
    counts: dict[str | None, Counter[str]] = {}
    for event in sorted(events, key=lambda event: event.player != "near"):
        counts.setdefault(event.player, Counter())[event.label] += 1
    return {player: dict(own.most_common()) for player, own in counts.items()}


def seconds_in_play(rallies: Iterable[Rally]) -> float:
    """The time that the rallies cover. A moment that two of them share counts once."""
    spans: dict[Path, list[Span]] = {}
    for rally in rallies:
        spans.setdefault(rally.source, []).append((rally.start_seconds, rally.end_seconds))
    return sum(total_seconds(merge(own)) for own in spans.values())
