"""What is known so far of a video's shots and junk. It grows as stretches are looked at."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from cutdown.arrays import Array
from cutdown.measure.appearance import Samples
from cutdown.measure.cards import title_cards, unfinished_slides
from cutdown.measure.inspection import Findings, Stretch
from cutdown.measure.quality import is_black
from cutdown.measure.shots import Shots, guess_shots
from cutdown.spanset import SpanSet
from cutdown.timespec import Span, merge
from cutdown.video.index import Index

Junk = Literal["black", "poor", "card"]
"""`poor` is blank, blurred or shaking; `card` is a title, an end card or an unfinished slide."""

SHAKE_MARGIN_SECONDS = 0.2
"""How far a shake is taken to reach past the frames that show it."""

_BLANK_LEVELS = 6
_BLURRED_SHARPNESS = 0.13
_BLURRED_SHARE, _SHARP_PERCENTILE = 0.55, 80
"""In soft footage, only what is much softer than its sharper pictures counts as blurred."""
_BORDER_CELLS = 6
_LEAST_MIDDLE_CONTRAST = 1 / 8
"""A plain picture is not a blurred one: a slide may have no edge near its middle."""


@dataclass(frozen=True, eq=False)
class Evidence:
    shots: Shots
    junk_samples: Mapping[Junk, Array]
    junk_seen: Mapping[Junk, Sequence[Span]] = field(default_factory=dict)
    looked_at: SpanSet = field(default_factory=SpanSet)
    """What has been seen frame by frame."""
    decoded_pixels: float = 0.0
    """What that has cost."""
    exhausted: bool = False
    """A look was refused for its cost, so the remaining doubts will stay."""

    def junk(self, kinds: Collection[Junk]) -> list[Span]:
        spans: list[Span] = []
        for kind in kinds:
            spans += self.shots.reach_of(self.junk_samples[kind])
            spans += self.junk_seen.get(kind, ())
        return spans

    def after_looking(
        self, stretches: Sequence[Stretch], findings: Findings, shake_margin_seconds: float
    ) -> "Evidence":
        index = self.shots.index
        spans = [(index.edges[first], index.edges[stop]) for first, stop in stretches]
        changes = np.concatenate([np.column_stack([findings.cuts] * 2), findings.transitions])
        black = [(at, index.edges[index.frame_at(at) + 1]) for at in findings.black.tolist()]
        shaking = [
            (at - shake_margin_seconds, at + shake_margin_seconds)
            for at in findings.shaking.tolist()
        ]
        return replace(
            self,
            shots=self.shots.corrected(SpanSet(spans), changes),
            junk_seen={
                "black": merge([*self.junk_seen.get("black", ()), *black]),
                "poor": merge([*self.junk_seen.get("poor", ()), *shaking]),
            },
            looked_at=SpanSet([*self.looked_at, *spans]),
        )


def evidence_from_samples(index: Index, samples: Samples) -> Evidence:
    junk: dict[Junk, Array] = {
        "black": is_black(samples.thumbnails),
        "poor": _blank_or_blurred(samples),
        "card": title_cards(samples) | unfinished_slides(samples),
    }
    return Evidence(guess_shots(index, samples), junk)


def _blank_or_blurred(samples: Samples) -> Array:
    contrast = np.ptp(samples.thumbnails, axis=(1, 2))
    middle = slice(_BORDER_CELLS, -_BORDER_CELLS)
    middle_contrast = np.ptp(samples.thumbnails[:, middle, middle], axis=(1, 2))
    sharp = float(np.percentile(samples.sharpness, _SHARP_PERCENTILE))
    soft = samples.sharpness < min(_BLURRED_SHARPNESS, _BLURRED_SHARE * sharp)
    blurred = soft & (middle_contrast > _LEAST_MIDDLE_CONTRAST * contrast)
    return np.asarray((contrast < _BLANK_LEVELS) | blurred)
