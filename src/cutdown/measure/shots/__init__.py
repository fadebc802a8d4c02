"""The one owner of shot changes: guessed from packets and samples, corrected by looking."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from cutdown.core.arrays import Array, blocks, cells_under, runs, unit_rows
from cutdown.core.spanset import EPSILON_SECONDS, SpanSet
from cutdown.core.timespec import Span, merge
from cutdown.measure.appearance import Samples
from cutdown.measure.change import is_same_picture
from cutdown.measure.shots.from_packets import likely_changes
from cutdown.video.index import Index

_EARLIEST, _LATEST = 0, 1
"""The columns of `Shots.changes`."""


@dataclass(frozen=True)
class ShotSettings:
    # A difference is one less the cosine between the features of two samples.
    confirming_difference: float = 0.1
    """A hint from the packets is believed if the samples round it differ by this much."""
    abrupt_difference: float = 0.25
    """Samples that differ by more seem to be of two shots."""
    standing_out_ratio: float = 2.5
    """Without a hint, a gap must differ this many times more than those beside it."""
    least_difference: float = 0.001
    """Given to any visible change, as features may not tell two slides apart."""


SHOTS = ShotSettings()


@dataclass(frozen=True, eq=False)
class Shots:
    index: Index
    sample_seconds: Array
    differences: Array
    """From 0 to about 1, across the gap after each sample. The last is unknown, so 1."""
    abrupt: Array
    """Whether the gap after each sample seems to hold a change of shot, or of slide."""
    changes: Array
    """Rows of the earliest and the latest time at which each new shot may begin.

    For a dissolve or a fade, they are its start and its end.
    """
    seen: frozenset[float] = frozenset()
    """The latest times of those changes that are no guess."""
    looked_at: SpanSet = field(default_factory=SpanSet)
    """What has been seen frame by frame."""
    trusts_guesses: bool = True
    suspects_every_gap: bool = False
    """Whether an abrupt gap counts as a cut though it has no hint, and does not stand out."""

    def corrected(self, looked_at: SpanSet, found: Array) -> "Shots":
        """With the guesses in some spans replaced by the changes that were found there."""
        standing = [
            (earliest, latest)
            for earliest, latest in self.changes.tolist()
            if latest in self.seen or looked_at.outside((earliest - 1e-3, latest + 1e-3))
        ]
        changes = merge([*standing, *map(tuple, found.tolist())])
        seen = self.seen | set(found[:, _LATEST].tolist())
        return replace(
            self,
            changes=np.array(changes).reshape(-1, 2),
            seen=seen,
            looked_at=SpanSet([*self.looked_at, *looked_at]),
        )

    def gap_of(self, seconds: Array) -> Array:
        """The sample after which each time falls."""
        return np.maximum(self.sample_seconds.searchsorted(seconds - EPSILON_SECONDS) - 1, 0)

    def gaps(self, chosen: Array) -> SpanSet:
        """The time from each chosen sample to the next."""
        times = np.append(self.sample_seconds, self.index.duration_seconds)
        return SpanSet(times[runs(chosen)].tolist())

    def samples_for(self, span: Span) -> slice:
        """The samples that stand for a span."""
        return cells_under(self.sample_bounds, span)

    @property
    def clear_cuts(self) -> Array:
        """Rows as in `changes`, one for each gap across which the picture is plainly another.

        The packets do not show a cut that falls on a regular keyframe, so a gap that stands out
        from its neighbours counts too, until it has been looked at.
        """
        seconds, changes = self.sample_seconds, self._inner_changes
        gaps, firsts = np.unique(self.gap_of(changes[:, _LATEST]), return_index=True)
        differences = self.differences[:-1]
        beside = np.maximum(np.append(0, differences[:-1]), np.append(differences[1:], 0))
        ratio = 0 if self.suspects_every_gap else SHOTS.standing_out_ratio
        standing_out = self.abrupt[:-1] & (differences > ratio * beside[: len(differences)])
        standing_out[gaps] = False
        unhinted = [
            (seconds[gap], seconds[gap + 1])
            for gap in np.flatnonzero(standing_out & self.trusts_guesses)
            if self.looked_at.outside((seconds[gap], seconds[gap + 1]))
        ]
        # From a roving camera most samples differ much, and then a jolt must not pass for a cut.
        usual = np.median(differences) if len(differences) else 0
        is_clear = self.abrupt[gaps] & (self.differences[gaps] >= usual)
        return np.concatenate([changes[firsts[is_clear]], np.reshape(unhinted, (-1, 2))])

    @property
    def seen_cut_count(self) -> int:
        return sum(latest in self.seen for latest in self.clear_cuts[:, _LATEST].tolist())

    def without_guesses(self) -> "Shots":
        seen = np.isin(self.changes[:, _LATEST], list(self.seen))
        return replace(self, changes=self.changes[seen], trusts_guesses=False)

    @cached_property
    def shot_of_sample(self) -> Array:
        """A number that changes wherever the shot seems to."""
        new_shot = self.abrupt.copy()
        new_shot[self.gap_of(self._inner_changes[:, _LATEST])] = True
        return np.append(0, new_shot[:-1].cumsum())

    @cached_property
    def sample_bounds(self) -> Array:
        """Where each sample gives way to the next: at a change of shot, or else half-way."""
        seconds, changes = self.sample_seconds, self._inner_changes
        bounds = np.maximum((seconds[1:] + seconds[:-1]) / 2, self._shown_until)
        bounds[self.gap_of(changes[:, _LATEST])] = changes[:, _LATEST]
        return self._with_ends(bounds)

    def reach_of(self, chosen: Array) -> list[Span]:
        """All the time that may look like the chosen samples: up to the next that does not."""
        changes = self._inner_changes
        gaps = self.gap_of(changes[:, _LATEST])
        earliest, latest = self._shown_until.copy(), self.sample_seconds[1:].copy()
        latest[gaps] = changes[:, _LATEST]
        earliest[gaps[::-1]] = changes[::-1, _EARLIEST]  # reversed, so a gap's first change wins
        first, stop = runs(chosen).T
        starts, ends = self._with_ends(earliest)[first], self._with_ends(latest)[stop]
        return list(zip(starts.tolist(), ends.tolist(), strict=True))

    @cached_property
    def _inner_changes(self) -> Array:
        latest, seconds = self.changes[:, _LATEST], self.sample_seconds
        inner = (latest > seconds[0]) & (latest <= seconds[-1] + EPSILON_SECONDS)
        return np.asarray(self.changes[inner])

    @cached_property
    def _shown_until(self) -> Array:
        """When the frame of each sample but the last leaves the screen."""
        following = self.index.seconds.searchsorted(self.sample_seconds[:-1] + EPSILON_SECONDS)
        return np.asarray(self.index.edges[following])

    def _with_ends(self, inner: Array) -> Array:
        return np.concatenate([[0], inner, [self.index.duration_seconds]])


def guess_shots(index: Index, samples: Samples) -> Shots:
    """What can be said without decoding any more than the samples."""
    differences = _differences(samples)
    # Between two still pictures any change is a new slide, so no threshold applies.
    in_motion = ~np.append(samples.still[:-1] & samples.still[1:], False)
    abrupt = differences > SHOTS.abrupt_difference * in_motion
    shots = Shots(index, samples.seconds, differences, abrupt, likely_changes(index))
    gaps = shots.gap_of(shots.changes[:, _LATEST])
    confirmed = differences[gaps] > SHOTS.confirming_difference * in_motion[gaps]
    return replace(shots, changes=shots.changes[confirmed])


def _differences(samples: Samples) -> Array:
    differences = np.ones(len(samples.seconds))
    for rows in blocks(len(differences) - 1, 1024):
        if len(rows):
            is_same = is_same_picture(samples.thumbnails[rows + 1], samples.thumbnails[rows])
            unit = unit_rows(samples.features[rows[0] : rows[-1] + 2].astype(np.float32))
            apart = 1 - np.vecdot(unit[1:], unit[:-1]) + SHOTS.least_difference
            differences[rows] = np.where(is_same, 0, apart)
    return differences
