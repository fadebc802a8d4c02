"""The entries of a cut's lists, and what makes one invalid.

Times are those that a player shows, in seconds, and ends are exclusive.
"""

import math
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any, get_args

from cutdown.core.cut_file import json_value
from cutdown.core.report import counted
from cutdown.core.timespec import clock

SPEED_RANGE = (0.25, 4.0)
LEAST_FOCUS_SHARE = 0.02
_ROUNDING_SHARE = 0.002

FocusKey = tuple[float, float, float, float, float]
"""A time in the source; then a box's left, top, width and height, as shares of the picture."""


@dataclass
class Entry:
    """What the entries of all a cut's lists have in common."""

    source: Path
    unknown: dict[str, Any] = field(default_factory=dict, kw_only=True, repr=False, compare=False)
    """Fields that someone else put in the file. They are saved again as they were."""


@dataclass
class Clip(Entry):
    """One stretch of a source, from `start_seconds` up to `end_seconds`."""

    start_seconds: float
    end_seconds: float
    score: float | None = None
    """From 0 to 1."""
    label: str | None = None
    speed: float = 1.0
    text: str | None = None
    """The words that are spoken in it."""
    focus: list[FocusKey] | None = field(default=None, kw_only=True)
    """The part of the picture to show. It moves evenly from key to key, and rests outside them."""
    pinned: bool = field(default=False, kw_only=True)
    """Whether it is the user's own choice, which stays when the rest is chosen again."""

    @property
    def duration_seconds(self) -> float:
        """How long the clip plays, at its speed."""
        return (self.end_seconds - self.start_seconds) / self.speed

    def __repr__(self) -> str:
        span = f"{clock(self.start_seconds)}-{clock(self.end_seconds)}"
        label = f" {self.label!r}" if self.label else ""
        speed = f" at {self.speed}×" if self.speed != 1 else ""
        return f"<Clip {Path(self.source).name} {span}{label}{speed}>"


@dataclass
class Event(Entry):
    """One action that `spot` found. Events may overlap."""

    label: str
    confidence: float
    peak_seconds: float
    start_seconds: float
    end_seconds: float
    player: str | None = None
    """Whose action it is: "near", "far", "left" or "right"."""
    box: tuple[float, float, float, float] | None = None
    """Where the player is at the peak: left, top, width and height, as shares of the picture."""

    def __repr__(self) -> str:
        place = f"{Path(self.source).name} {clock(self.peak_seconds)}"
        player = f" by {self.player}" if self.player else ""
        return f"<Event {place} {self.label!r}{player}, confidence {float(self.confidence):.2f}>"


@dataclass
class Sentence(Entry):
    """One sentence of a source's transcript."""

    start_seconds: float
    end_seconds: float
    text: str
    word_seconds: list[tuple[float, float]] | None = field(default=None, kw_only=True, repr=False)
    """The start and the end of each word, where they are known."""
    doubtful: bool = field(default=False, kw_only=True)
    """Whether its words are too likely to be wrong to be used, or captioned."""


@dataclass
class Chapter(Entry):
    """One part of a talk. It lasts until its source's next chapter begins."""

    start_seconds: float
    title: str

    def __repr__(self) -> str:
        return f"<Chapter {Path(self.source).name} {clock(self.start_seconds)} {self.title!r}>"


@dataclass
class Slide(Entry):
    """A stretch in which a talk shows one slide. Its last frame is the picture in the notes."""

    start_seconds: float
    end_seconds: float


@dataclass
class Voice(Entry):
    """A stretch in which someone speaks or laughs. Music dips under it."""

    start_seconds: float
    end_seconds: float


@dataclass
class SourceInfo(Entry):
    width: int | None = None
    """As displayed; 0 for a file of sound alone."""
    height: int | None = None
    frame_rate: float | None = None
    duration_seconds: float | None = None
    fingerprint: str | None = None
    footage: str | None = None
    """The kind of footage that `summarize` took it for."""
    language: str | None = None
    """The code of the language that is spoken most, such as "de"."""
    sound_tracks: list[int] | None = None
    """The tracks to be played together, counted from 1, if they are not the default one alone."""


@dataclass
class Importance(Entry):
    """A source's score curve: `scores[i]`, from 0 to 1, is the score at `seconds[i]`."""

    seconds: list[float]
    scores: list[float]

    def __repr__(self) -> str:
        return f"<Importance {Path(self.source).name}: {counted(len(self.scores), 'score')}>"


@dataclass
class Seam(Entry):
    """Where a recording goes on in another file. Clips that meet here play as one."""

    seconds: float
    next_fingerprint: str
    """That of the source whose first frame comes next."""


def fault_of(entry: Entry) -> str | None:
    """What can be seen to be wrong with an entry, without opening its source."""
    if isinstance(entry, Clip):
        return _clip_fault(entry)
    if isinstance(entry, Event):
        times = (entry.start_seconds, entry.peak_seconds, entry.end_seconds)
        if not are_finite(*times, entry.confidence, *(json_value(entry.box) or ())):
            return "its times, confidence and box must be finite numbers"
    if isinstance(entry, Sentence):
        word_times = (time for span in entry.word_seconds or () for time in span)
        if not are_finite(entry.start_seconds, entry.end_seconds, *word_times):
            return "its times must be finite numbers"
    if isinstance(entry, Chapter):
        if not are_finite(entry.start_seconds) or entry.start_seconds < 0:
            return "its start must be a time of zero or more"
        if not isinstance(entry.title, str) or not entry.title.strip():
            return "it needs a title"
    if isinstance(entry, Slide | Voice):
        return _clip_fault(Clip(entry.source, entry.start_seconds, entry.end_seconds))
    return None


def _clip_fault(clip: Clip) -> str | None:
    if not are_finite(clip.start_seconds, clip.end_seconds, clip.speed, clip.score or 0):
        return "its times, speed and score must be finite numbers"
    start, end, speed = float(clip.start_seconds), float(clip.end_seconds), float(clip.speed)
    slowest, fastest = SPEED_RANGE
    if start < 0:
        return f"its start ({start:g} s) is negative"
    if end <= start:
        return f"its end ({end:g} s) is not after its start ({start:g} s)"
    if not slowest <= speed <= fastest:
        return f"its speed ({speed:g}) is outside {slowest:g} to {fastest:g}"
    if not all(isinstance(words, str | None) for words in (clip.label, clip.text)):
        return "its label and text must be strings"
    return _focus_fault(clip.focus) if clip.focus else None


def _focus_fault(keys: list[FocusKey]) -> str | None:
    if not all(len(key) == len(get_args(FocusKey)) and are_finite(*key) for key in keys):
        return "each key of its focus must be five numbers: a time, left, top, width and height"
    if any(later[0] <= earlier[0] for earlier, later in pairwise(keys)):
        return "the keys of its focus must be in order of time"
    for _, left, top, width, height in keys:
        is_inside = min(left, top) >= 0 and max(left + width, top + height) <= 1 + _ROUNDING_SHARE
        if not is_inside or min(width, height) < LEAST_FOCUS_SHARE:
            return (
                "each box of its focus must lie within the picture, "
                f"and span {LEAST_FOCUS_SHARE:g} of it or more"
            )
    return None


def are_finite(*numbers: float) -> bool:
    try:
        return all(map(math.isfinite, numbers))
    except (TypeError, OverflowError):
        return False
