"""Pairs the events that were found with the marks of what really happened."""

from collections.abc import Sequence
from typing import NamedTuple

from cutdown.action import tennis
from cutdown.core.cut import Event
from cutdown.training.action.training_set import Mark

TOLERANCE_SECONDS = 0.5


class Verdict(NamedTuple):
    event: Event
    mark: Mark | None
    """None for a false event."""
    is_others: bool
    """Whether it is false, and falls on a stroke of the other player."""

    @property
    def is_named(self) -> bool:
        """Whether it says all that the mark does. A side alone, for a finer mark, does not."""
        if self.mark is None:
            return False
        return self.event.label == self.mark.label or _includes(self.mark.label, self.event.label)

    @property
    def is_true(self) -> bool:
        """Whether all that it says is so."""
        return self.is_named or bool(self.mark and _includes(self.event.label, self.mark.label))


def judge(
    events: Sequence[Event], marks: Sequence[Mark], tolerance_seconds: float = TOLERANCE_SECONDS
) -> list[Verdict]:
    """Each mark takes at most one event of its own player; the nearest pairs go first."""
    near = sorted(
        (gap, event_number, mark_number)
        for event_number, event in enumerate(events)
        for mark_number, mark in enumerate(marks)
        if (gap := abs(event.peak_seconds - mark.seconds)) <= tolerance_seconds
    )
    paired: dict[int, Mark] = {}
    taken, on_others = set(), set()
    for _, event_number, mark_number in near:
        if marks[mark_number].player != (events[event_number].player or "near"):
            on_others.add(event_number)
        elif event_number not in paired and mark_number not in taken:
            paired[event_number] = marks[mark_number]
            taken.add(mark_number)
    return [
        Verdict(event, paired.get(number), number in on_others and number not in paired)
        for number, event in enumerate(events)
    ]


def _includes(side: str, label: str) -> bool:
    return side in tennis.SIDES and bool(tennis.on_side(side, [label])[0])
