"""How much a highlight adds to those chosen: whether it repeats them, and what else it covers.

Each sample is restored by the chosen sample most like it, so coverage is a facility-location
objective: the greedy choice is near the best, and gains only shrink.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cutdown.core.arrays import Array, cells_under, spread, unit_rows
from cutdown.core.timespec import Span
from cutdown.editor.moment import Moment
from cutdown.measure.analysis import Analysis
from cutdown.measure.change import is_same_picture
from cutdown.rs_sum.embedding import embed

_LANDMARKS = 1024
"""Coverage is measured at this many samples, evenly spread."""
_NOTHING_SHOWN = -1.0
_REPEAT_COSINE = 0.93
_REPEATED_SHARE = 0.5
"""A moment is a repeat if this much of it is."""
_UNFAMILIAR_COSINE, _FAMILIAR_COSINE = 0.3, 0.85
_SAME_SHOT_DISCOUNT, _OTHER_SHOT_DISCOUNT = 0.6, 0.85
"""What a familiar sight loses. More of one shot is less of a bore than a return to it."""
_SHOWN_SHOT_NOVELTY = 0.5
"""The most that a second clip from one shot can have, however much the picture has changed."""
_TYPICAL_GAIN = 0.15
"""A late clip's gain in coverage, as a share of an even part. It keeps values near worths."""
_MOST_RESTORED = 8192
"""So many answers of `restored` are kept, each of 4 kB."""


@dataclass(frozen=True)
class Happening(Moment):
    """Something happens in it, so a like picture elsewhere does not make it a repeat."""


class Views(NamedTuple):
    """One video's samples, and what covering it counts for beside the worth of its moments."""

    bounds: Array
    """The time at which each sample begins to stand for the video, and then the video's end."""
    features: Array
    thumbnails: Array | None
    still: Array
    shot_numbers: Array
    coverage_weight: float

    @classmethod
    def of(cls, analysis: Analysis, coverage_weight: float) -> "Views":
        samples = analysis.samples
        if analysis.video.source.is_photo:  # one shot, and no slide, so its features count
            bounds, still = np.array([0, analysis.duration_seconds]), np.zeros(1, bool)
            shot_numbers = np.zeros(1, int)
            return cls(bounds, samples.features, samples.thumbnails, still, shot_numbers, 0.0)
        shots = analysis.evidence.shots
        return cls(
            shots.sample_bounds,
            samples.features,
            samples.thumbnails,
            samples.still,
            shots.shot_of_sample,
            coverage_weight,
        )


class _Space:
    """All samples of all the footage, in one space. The editor's rounds ask it much the same."""

    def __init__(self, views: Mapping[Path, Views]) -> None:
        self.views = views
        first_rows = np.cumsum([0, *(len(own.features) for own in views.values())])
        self._first_row = dict(zip(views, first_rows.tolist(), strict=False))
        embedded = embed(_joined([own.features for own in views.values()]))
        self.directions = unit_rows(embedded)
        thumbnails = [own.thumbnails for own in views.values() if own.thumbnails is not None]
        self._thumbnails = _joined(thumbnails) if len(thumbnails) == len(views) else None
        self.still = _joined([own.still for own in views.values()])
        self.shots = _joined(
            [self._first_row[path] + own.shot_numbers for path, own in views.items()]
        )
        self.has_several_shots = bool(self.shots[0] != self.shots[-1])
        # With e scaled to a mean square length of ½, likeness is 1 − |e − e′|²: one dot product.
        scaled = embedded / np.sqrt(2 * np.square(embedded).sum(axis=1).mean() + 1e-9)
        squares, ones = np.square(scaled).sum(axis=1), np.ones(len(scaled), np.float32)
        self._probes = np.column_stack([2 * scaled, 1 - squares, ones])
        self.landmarks = np.column_stack([scaled, ones, -squares])[spread(len(ones), _LANDMARKS)].T
        self._rows: dict[tuple[Path, Span], range] = {}
        self._restored: dict[range, Array] = {}
        self._novelties: dict[tuple[range, bytes, bool], float] = {}

    def rows(self, moment: Moment) -> range:
        """The samples of the shot that a moment is mostly in. Straddling a cut earns nothing."""
        place = moment.source, moment.whole
        if place not in self._rows:
            views = self.views[moment.source]
            under = cells_under(views.bounds, moment.whole)
            shots = views.shot_numbers[under].tolist()
            shot = max(shots, key=shots.count) if shots[0] != shots[-1] else shots[0]
            first = self._first_row[moment.source] + under.start + shots.index(shot)
            self._rows[place] = range(first, first + shots.count(shot))
        return self._rows[place]

    def restored(self, rows: range) -> Array:
        """How well each landmark is restored by the most like of these samples."""
        restored = self._restored.get(rows)
        if restored is None:
            restored = (self._probes[rows.start : rows.stop] @ self.landmarks).max(axis=0)
            if len(self._restored) < _MOST_RESTORED:
                self._restored[rows] = restored
        return restored

    def novelty(self, rows: range, shown: Array, cosines: Array, is_unedited: bool) -> float:
        """Of some samples, each with its cosine to the `shown` sample that is most like it."""
        question = rows, shown.tobytes(), is_unedited
        if question not in self._novelties:
            own = slice(rows.start, rows.stop)
            self._novelties[question] = self._novelty(own, shown, cosines, is_unedited)
        return self._novelties[question]

    def _novelty(self, rows: slice, shown: Array, cosines: Array, is_unedited: bool) -> float:
        # Features hardly tell two slides apart, so only their thumbnails can show a repeat.
        returned_to = (self.shots[rows] != self.shots[shown]) & ~self.still[rows]
        repeats = returned_to & (cosines > _REPEAT_COSINE)
        if self._thumbnails is not None and not repeats.all():
            repeats |= is_same_picture(self._thumbnails[rows], self._thumbnails[shown])
        if np.count_nonzero(repeats) >= _REPEATED_SHARE * len(shown):
            return 0.0
        familiarity = np.interp(cosines, (_UNFAMILIAR_COSINE, _FAMILIAR_COSINE), (0, 1))
        # The shots of unedited footage are its files, among which `Spread` takes turns.
        is_return = returned_to & (not is_unedited)
        discounts = np.where(is_return, _OTHER_SHOT_DISCOUNT, _SAME_SHOT_DISCOUNT)
        return float((1 - familiarity * discounts).sum()) / len(shown)


@dataclass(frozen=True, eq=False)
class PictureSimilarity:
    space: _Space
    clip_count: float
    covered: Array
    """How well the cut restores each landmark."""
    closest: Array
    """Each sample's cosine to the chosen sample most like it."""
    closest_row: Array
    shown_shots: frozenset[int] = frozenset()

    @classmethod
    def of(cls, views: Mapping[Path, Views], clip_count: float) -> "PictureSimilarity":
        """For an empty cut that will have about `clip_count` clips."""
        space = _Space(views)
        return cls(
            space,
            clip_count,
            covered=np.zeros(space.landmarks.shape[1], np.float32),
            closest=np.full(len(space.directions), _NOTHING_SHOWN, np.float32),
            closest_row=np.zeros(len(space.directions), np.int32),
        )

    def knows(self, moment: Moment) -> bool:
        return moment.source in self.space.views

    def value(self, moment: Moment) -> float:
        rows = self.space.rows(moment)
        is_unedited = moment.appeal is not None
        novelty = 1.0 if isinstance(moment, Happening) else self._novelty(rows, is_unedited)
        # Coverage favours whatever there is most of, and in unedited footage that is the dull part.
        if is_unedited or not novelty:
            return novelty * moment.worth
        weight = self.space.views[moment.source].coverage_weight
        gains = np.maximum(self.space.restored(rows) - self.covered, 0)
        gain = float(gains.sum() / len(gains))
        # A dull scene is less worth covering, however long it lasts.
        for_coverage = weight * self.clip_count * gain * moment.worth**0.5
        return float(novelty * (moment.worth + for_coverage) / (1 + weight * _TYPICAL_GAIN))

    def after(self, moment: Moment) -> "PictureSimilarity":
        rows = self.space.rows(moment)
        closest, closest_row = self.closest.copy(), self.closest_row.copy()
        for row in rows:
            cosines = self.space.directions @ self.space.directions[row]
            closer = cosines > closest
            closest[closer], closest_row[closer] = cosines[closer], row
        covered = np.maximum(self.covered, self.space.restored(rows))
        shots = self.shown_shots | {int(self.space.shots[rows.start])}
        return replace(
            self, covered=covered, closest=closest, closest_row=closest_row, shown_shots=shots
        )

    def _novelty(self, rows: range, is_unedited: bool) -> float:
        """1 for a new sight, less for more of the same shot, and 0 for a repeat."""
        if not self.shown_shots:
            return 1.0
        space, own = self.space, slice(rows.start, rows.stop)
        novelty = space.novelty(rows, self.closest_row[own], self.closest[own], is_unedited)
        # In one long take every clip is from the same shot, so that says nothing.
        is_shown = space.has_several_shots and space.shots[rows.start] in self.shown_shots
        return min(novelty, _SHOWN_SHOT_NOVELTY) if is_shown and not is_unedited else novelty


def _joined(arrays: list[Array]) -> Array:
    """One video's arrays are not copied, as they can be large."""
    return arrays[0] if len(arrays) == 1 else np.concatenate(arrays)
