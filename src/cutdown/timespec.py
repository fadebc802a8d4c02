"""Times as people type and read them, and spans of time. Every span is `[start, end)`."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass

from cutdown.errors import UsageError

Span = tuple[float, float]

DEFAULT_SHARE = 0.15
LEAST_CLIP_SECONDS = 2.0

_NUMBER = r"(\d+(?:\.\d*)?|\.\d+)"
_CLOCK = re.compile(r"(?:(\d+):(?=[0-5]?\d:))?(\d+):([0-5]?\d(?:\.\d*)?)")
_UNITS = re.compile(
    rf"(?:{_NUMBER}h(?:rs?|ours?)?)?(?:{_NUMBER}m(?:ins?|inutes?)?)?"
    rf"(?:{_NUMBER}(?:s|secs?|seconds?)?)?"
)


def parse_seconds(text: str) -> float | None:
    """Read `90`, `90s`, `2m`, `1m30s`, `1:30` or `1:02:03.5`."""
    text = re.sub(r"(?<![\d.])\s+|\s+(?![\d.])", "", text.lower())
    match = text and (_CLOCK.fullmatch(text) or _UNITS.fullmatch(text))
    if not match:
        return None
    hours, minutes, seconds = (float(part or 0) for part in match.groups())
    return hours * 3600 + minutes * 60 + seconds


@dataclass(frozen=True)
class Length:
    """A budget: a share of the footage, a time, or neither for the default."""

    share: float | None = None
    seconds: float | None = None

    @classmethod
    def parse(cls, length: str | float | None) -> "Length":
        if length is None:
            return cls()
        text = str(length).strip()
        if match := re.fullmatch(rf"{_NUMBER}\s*%", text):
            if 0 < float(match[1]) <= 100:
                return cls(share=float(match[1]) / 100)
        elif (seconds := parse_seconds(text)) and math.isfinite(seconds):
            return cls(seconds=seconds)
        raise UsageError(
            f"`length` {text!r} is neither a share up to 100% nor a time above zero; "
            "try 15%, 90s, 2m or 1:30"
        )

    def of(self, duration_seconds: float) -> float:
        default = max(DEFAULT_SHARE * duration_seconds, LEAST_CLIP_SECONDS)
        wanted = self.share * duration_seconds if self.share else self.seconds or default
        return min(wanted, duration_seconds)


def parse_spans(spans: Iterable[str | Span] | str, option: str) -> list[Span]:
    parsed = []
    for span in [spans] if isinstance(spans, str) else spans:
        ends = [*map(parse_seconds, re.split("[-–]", span))] if isinstance(span, str) else [*span]
        if len(ends) != 2 or ends[0] is None or ends[1] is None or not 0 <= ends[0] < ends[1]:
            raise UsageError(f"{option} {span!r} is not a start and a later end, as in 1:20-1:35")
        parsed.append((ends[0], ends[1]))
    return merge(parsed)


def merge(spans: Iterable[Span], gap_seconds: float = 0.0) -> list[Span]:
    """Sort spans, and join those that overlap or lie within `gap_seconds`."""
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1] + gap_seconds + 1e-6:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged


def total_seconds(spans: Iterable[Span]) -> float:
    return sum(end - start for start, end in spans)


def clock(seconds: float) -> str:
    """`1:05.3`, or `1:02:05.3` past an hour."""
    minutes, tenths = divmod(round(seconds * 10), 600)
    hours = f"{minutes // 60}:{minutes % 60:02d}" if minutes >= 60 else str(minutes)
    return f"{hours}:{tenths / 10:04.1f}"
