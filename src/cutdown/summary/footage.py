"""One video as the editor knows it: its scored samples, its shot changes and its junk."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from cutdown.arrays import Array, runs, unit_rows
from cutdown.measure.appearance import Samples
from cutdown.measure.loudness import STEP_SECONDS
from cutdown.measure.packet_hints import likely_cuts
from cutdown.measure.quality import changed_share, is_black
from cutdown.summary.hearing import mid_phrase
from cutdown.summary.still_camera import SAME_PICTURE, Stillness
from cutdown.timespec import Span, merge
from cutdown.video.opening import Video

Junk = Literal["unreadable", "black", "poor"]
"""From the worst; `poor` is blank, blurred or shaking."""

_BLURRED = 0.13


@dataclass(eq=False)
class Footage:
    video: Video
    samples: Samples
    stillness: Stillness
    power: Array
    weights: Array
    """What each sample is worth: above 0, and about 1 for the best."""
    keep: list[Span]
    skip: list[Span]

    def __post_init__(self) -> None:
        hints = likely_cuts(self.video.index)
        gaps = self.gap_of(hints[:, 1])
        self.cuts: Array = hints[self.difference[gaps] > 0.1 * ~self._still_around[gaps]]
        """Rows of the earliest and the latest time at which each new shot may begin."""
        self.seen_cuts: set[float] = set()
        """Those of `cuts` that are no guess."""
        self.found_junk: dict[Junk, list[Span]] = {"unreadable": [], "black": [], "poor": []}
        self.found_junk["unreadable"] += self.video.index.unreadable
        self.found_junk["unreadable"] += [(t - 1, t + 1) for t in self.samples.damaged.tolist()]
        self._refresh()

    @cached_property
    def difference(self) -> Array:
        """From 0 to about 1, across the gap after each sample. The last is unknown, so 1."""
        features, thumbnails = self.samples.features, self.samples.thumbnails
        parts = [np.zeros(0)]
        for at in range(0, len(features) - 1, 1024):
            unit = unit_rows(features[at : at + 1025].astype(np.float32))
            small = thumbnails[at : at + 1025]
            changed = changed_share(small[1:], small[:-1])
            parts.append((changed > SAME_PICTURE) * (1.001 - np.vecdot(unit[1:], unit[:-1])))
        return np.append(np.concatenate(parts), 1)

    @cached_property
    def abrupt(self) -> Array:
        """The gaps that seem to hold a change of shot, or of slide."""
        changed: Array = self.difference > 0.25 * ~self._still_around
        return changed

    @cached_property
    def _still_around(self) -> Array:
        still = self.stillness.still
        return np.append(still[:-1] & still[1:], False)

    @cached_property
    def _mid_phrase(self) -> Array:
        return mid_phrase(self.power)

    @cached_property
    def _junk_samples(self) -> dict[Junk, Array]:
        cells = self.samples.thumbnails.reshape(len(self.weights), -1)
        contrast = np.ptp(cells, axis=1)
        sharpness = self.samples.sharpness
        blurred = sharpness < min(_BLURRED, 0.55 * float(np.percentile(sharpness, 80)))
        # A plain picture is not a blurred one: a slide may have no edge near its middle.
        blurred &= np.ptp(self.samples.thumbnails[:, 6:-6, 6:-6], axis=(1, 2)) > contrast / 8
        return {"black": is_black(self.samples.thumbnails), "poor": (contrast < 6) | blurred}

    def gap_of(self, seconds: Array) -> Array:
        return np.maximum(self.samples.seconds.searchsorted(seconds - 1e-6) - 1, 0)

    def interrupts(self, seconds: Array) -> Array:
        """Whether a cut at each time falls in mid-phrase."""
        steps = np.minimum(seconds / STEP_SECONDS, len(self._mid_phrase) - 1).astype(int)
        inside = (seconds > 0.05) & (seconds < self.video.index.duration_seconds - 0.05)
        return np.asarray(self._mid_phrase[steps] & inside)

    def rows(self, start: float, end: float) -> slice:
        """The samples that stand for a span."""
        first, last = self._bounds[1:-1].searchsorted((start + 1e-6, end - 1e-6)).tolist()
        return slice(first, last + 1)

    def worth(self, start: float, end: float) -> float:
        """The mean weight over a span."""
        rows = self.rows(start, end)
        shares = np.diff(self._bounds[rows.start : rows.stop + 1].clip(start, end))
        return float(shares @ self.weights[rows]) / max(end - start, 1e-9)

    def blocked(self, avoid: tuple[Junk, ...]) -> Array:
        """Sorted rows of start and end that no clip may touch."""
        if avoid not in self._blocked:
            spans = [*self.skip, *(span for kind in avoid for span in self.found_junk[kind])]
            for kind in self._junk_samples.keys() & set(avoid):
                first, stop = runs(self._junk_samples[kind]).T
                spans += zip(
                    self._reach[0][first].tolist(), self._reach[1][stop].tolist(), strict=True
                )
            self._blocked[avoid] = np.array(merge(spans)).reshape(-1, 2)
        return self._blocked[avoid]

    def learn(self, looked_at: Span, cuts: Array, junk: dict[Junk, list[Span]]) -> None:
        """Replace the guesses within a span by what was seen there."""
        first = self.cuts[:, 1].searchsorted(looked_at[0])
        stop = self.cuts[:, 0].searchsorted(looked_at[1], side="right")
        earlier, near, later = np.split(self.cuts, [first, stop])
        guessed = (near[:, 0] > looked_at[0]) & (near[:, 1] < looked_at[1])
        near = np.concatenate([near[~guessed], np.column_stack([cuts, cuts])])
        near = np.array(merge(map(tuple, near.tolist()))).reshape(-1, 2)
        self.cuts = np.concatenate([earlier, near, later])
        self.seen_cuts.update(cuts.tolist())
        for kind, spans in junk.items():
            self.found_junk[kind] += spans
        self._refresh()

    def _refresh(self) -> None:
        """Between two samples, each reaches to a cut if there is one, and else half-way."""
        seconds, index = self.samples.seconds, self.video.index
        held_until = index.edges[index.seconds.searchsorted(seconds[:-1] + 1e-6)]
        bounds = np.maximum((seconds[1:] + seconds[:-1]) / 2, held_until)
        # Junk may begin anywhere after the last good sample, and last until the next.
        earliest, latest = held_until.copy(), seconds[1:].copy()
        cuts = self.cuts[(self.cuts[:, 1] > seconds[0]) & (self.cuts[:, 1] <= seconds[-1] + 1e-6)]
        gaps = self.gap_of(cuts[:, 1])
        bounds[gaps] = latest[gaps] = cuts[:, 1]
        earliest[gaps[::-1]] = cuts[::-1, 0]
        self._bounds, *self._reach = (
            np.concatenate([[0], inner, [index.duration_seconds]])
            for inner in (bounds, earliest, latest)
        )
        self._blocked: dict[tuple[Junk, ...], Array] = {}
