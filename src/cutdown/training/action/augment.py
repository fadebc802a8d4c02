"""Draws training windows from a few clips: shifted, stretched, turned, mirrored and noisy."""

import math
from typing import NamedTuple

import numpy as np

from cutdown.action.body import footwork_features, network_inputs, quickest_moment
from cutdown.action.pose.facing import mirrored
from cutdown.action.recognizer import WINDOW_SHARE
from cutdown.action.tracks import Track, Windows, window_times
from cutdown.core.arrays import Array, spread
from cutdown.training.action.disturbance import disturbed
from cutdown.training.action.footage import Moments, examples_in
from cutdown.training.action.training_set import TrainingSet

# Stretches are ranges of the natural logarithm of a window's span; shifts are shares of the span.
_SPOTTING_STRETCH, _WHOLE_CLIP_STRETCH = (-0.35, 0.45), (-0.25, 0.1)
_MARKED_STRETCH, _EMPTY_STRETCH = (-0.25, 0.25), (-0.35, 0.3)
_SLOWDOWN_OCTAVES = (-1.5, 3.2)
"""Spotting also tries spans up to eight times longer. A draw below zero gives the normal span."""
_SLOWED_BETWEEN_CHANCE = 0.3
_FOOTAGE_STRETCH = (-0.15, 0.15)
_MOST_SHIFT = 0.1
_OFF_PEAK_SHIFT, _MOST_ODD_SHIFT = (0.27, 0.8), 0.45
_APPEARANCE_OFF_PEAK_SHIFT = (0.27, 1.0)
"""Appearance's changes are magnified, so even the last trace of an action can pass for one."""
_MOST_SKEW = 0.25
_MOST_FROZEN_SPAN = 0.15

_DISTANT_CHANCE = 0.4
_BOUNCE_CHANCE = 0.6
_BORROWING_SHARE, _LENDERS = 0.5, 16
_STILL_SHARE = 0.2
"""A clip that moves less than this share of the mean must not teach that stillness is no action."""
_JUMBLED_POSES = (5, 10)
_EMPTY_KINDS = {
    "off peak": 3.5,
    "frozen": 1,
    "backwards": 1,
    "jumbled": 2,
    "background": 4.5,
    "between": 5,
}
"""How often each kind of window without an action is drawn, where there are any of that kind."""


class Batch(NamedTuple):
    inputs: Array
    allowed: Array
    """Windows × (labels × hands): which classes each may be. Mostly there is one."""


class Sampler:
    def __init__(
        self,
        data: TrainingSet,
        window_seconds: float | None,
        random: np.random.Generator,
        *,
        outline: bool,
    ) -> None:
        """`window_seconds` is None for a model that sees each clip whole, and cannot spot."""
        self._data, self._window_seconds, self._random = data, window_seconds, random
        self._outline = outline
        self._spans = np.array([clip.duration_seconds for clip in data.clips])
        self._peaks = np.array([clip.middle_seconds for clip in data.clips])
        if window_seconds:
            self._spans *= WINDOW_SHARE
        if window_seconds and data.features.pose:
            self._peaks = np.array([quickest_moment(clip) for clip in data.clips])
        movement = np.array([_movement(clip) for clip in data.clips])
        self._moving = np.flatnonzero(movement >= _STILL_SHARE * movement.mean())
        self._background = Moments([(t, np.ones(len(t.seconds), bool)) for t in data.background])
        self._marked, self._between = examples_in(data.marked, data.labels, window_seconds or 0)

    @property
    def spots(self) -> bool:
        return bool(self._window_seconds)

    @property
    def has_marks(self) -> bool:
        return bool(self._marked)

    def clips(self, numbers: Array, hands: Array, *, plain: bool = False) -> Batch:
        """One window of each clip, centred on its action; mirrored where its hand is 1."""
        peaks, spans = self._peaks[numbers], self._spans[numbers]
        if plain:
            tracks = [self._data.clips[number] for number in numbers]
            times = window_times(peaks, spans, self._data.features.steps)
        else:
            stretch = _SPOTTING_STRETCH if self._window_seconds else _WHOLE_CLIP_STRETCH
            tracks, times = self._views(numbers), self._varied(peaks, spans, stretch)
        allowed = np.eye(len(self._data.labels), dtype=bool)[self._data.answers[numbers]]
        return Batch(self._inputs(tracks, times, hands, plain), self._by_hand(allowed, hands))

    def plain_clips(self, most: int | None = None) -> Batch:
        """One unvaried window of each clip, or of `most` of them, for each hand."""
        numbers = spread(len(self._data.clips), most or len(self._data.clips))
        hands = np.repeat(np.arange(self._data.features.hands), len(numbers))
        return self.clips(np.tile(numbers, self._data.features.hands), hands, plain=True)

    def marks(self, count: int) -> Batch:
        """Windows of the marked footage, centred on its actions."""
        chosen = [self._marked[n] for n in self._random.integers(len(self._marked), size=count)]
        peaks = np.array([example.peak_seconds for example in chosen])
        times = self._varied(peaks, np.full(count, self._window_seconds), _MARKED_STRETCH)
        hands = self._hands(count)
        inputs = self._inputs([example.track for example in chosen], times, hands, plain=False)
        return Batch(inputs, self._by_hand(np.array([each.allowed for each in chosen]), hands))

    def empties(self, count: int) -> Array:
        """Windows with no action at their centre."""
        odds = dict(_EMPTY_KINDS)
        odds["backwards"] *= self._data.features.pose
        odds["jumbled"] *= self._data.features.pose
        odds["background"] *= bool(self._background)
        odds["between"] *= bool(self._between)
        chances = np.array(list(odds.values())) / sum(odds.values())
        return self._empties_of(self._random.choice(list(odds), count, p=chances).tolist())

    def with_borrowed_footwork(self, inputs: Array) -> Array:
        """Some windows get the legs of a player between two strokes. Clips mostly show someone who
        stands, so running would otherwise be learned as a sign that there is no action."""
        if not self._data.features.pose or not self._between:
            return inputs
        count = math.ceil(_BORROWING_SHARE * len(inputs))
        borrowers = self._random.choice(len(inputs), count, replace=False)
        lenders = np.resize(self._empties_of(["between"] * _LENDERS), (count, *inputs.shape[1:]))
        steps, footwork = np.arange(inputs.shape[1]), footwork_features(outline=self._outline)
        mixed = inputs.copy()
        mixed[np.ix_(borrowers, steps, footwork)] = lenders[..., footwork]
        return mixed

    def _empties_of(self, kinds: list[str]) -> Array:
        tracks, centres, spans = zip(*map(self._empty, kinds), strict=True)
        times = self._skewed(window_times(np.array(centres), np.array(spans)))
        return self._inputs(list(tracks), times, self._hands(len(kinds)), plain=False)

    def _empty(self, kind: str) -> tuple[Track, float, float]:
        """A track, a centre and a span."""
        assert self._window_seconds
        draw = self._random.uniform
        if kind in ("background", "between"):
            moments = self._background if kind == "background" else self._between
            track, centre = moments.draw(self._random)
            is_slowed = kind == "background" or draw() < _SLOWED_BETWEEN_CHANCE
            octaves = max(0, draw(*_SLOWDOWN_OCTAVES)) if is_slowed else 0
            span = self._window_seconds * 2**octaves * np.exp(draw(*_FOOTAGE_STRETCH))
            return track, centre, span
        number = self._moving[self._random.integers(len(self._moving))]
        (track,) = self._views(np.array([number]))
        if kind == "jumbled":  # an action's poses in no order are as lively, as dancing is
            rows = self._random.integers(len(track.seconds), size=round(draw(*_JUMBLED_POSES)))
            return track.reordered(rows), track.middle_seconds, self._spans[number]
        off_peak = _OFF_PEAK_SHIFT if self._data.features.pose else _APPEARANCE_OFF_PEAK_SHIFT
        shift = draw(*off_peak) if kind == "off peak" else draw(0, _MOST_ODD_SHIFT)
        centre = self._peaks[number] + np.copysign(shift, draw(-1, 1)) * self._spans[number]
        span = self._spans[number] * np.exp(draw(*_EMPTY_STRETCH))
        if kind == "frozen":
            span *= draw(0, _MOST_FROZEN_SPAN)
        return track, centre, -span if kind == "backwards" else span

    def _views(self, numbers: Array) -> list[Track]:
        near, distant = self._data.clips, self._data.distant_clips
        if not distant:
            return [near[number] for number in numbers]
        return [(distant if self._random.random() < _DISTANT_CHANCE else near)[n] for n in numbers]

    def _varied(self, peaks: Array, spans: Array, stretch: tuple[float, float]) -> Array:
        """The times of windows that are a little longer or shorter, and a little off centre."""
        spans = spans * np.exp(self._random.uniform(*stretch, len(peaks)))
        centres = peaks + spans * self._random.uniform(-_MOST_SHIFT, _MOST_SHIFT, len(peaks))
        return self._skewed(window_times(centres, spans, self._data.features.steps))

    def _skewed(self, times: Array) -> Array:
        """Quicker before the centre and slower after it, or the reverse."""
        skew = self._random.uniform(-_MOST_SKEW, _MOST_SKEW, (len(times), 1))
        return np.asarray(times + skew * np.abs(times - times.mean(axis=1, keepdims=True)))

    def _hands(self, count: int) -> Array:
        return self._random.integers(self._data.features.hands, size=count)

    def _by_hand(self, allowed: Array, hands: Array) -> Array:
        is_hand = hands[:, None] == np.arange(self._data.features.hands)
        return np.asarray(allowed[:, :, None] & is_hand[:, None, :]).reshape(len(allowed), -1)

    def _inputs(self, tracks: list[Track], times: Array, hands: Array, plain: bool) -> Array:
        # Past its ends a clip is held or bounced, so that neither hints at where the action is.
        bounces = self._random.random(len(tracks)) < _BOUNCE_CHANCE
        bounces &= bool(self._window_seconds) and not plain
        windows = [
            track.at(_bounced(own, track) if bounce else own)
            for track, own, bounce in zip(tracks, times, bounces, strict=True)
        ]
        joints, appearance = (
            None if channel[0] is None else np.stack(channel)
            for channel in zip(*windows, strict=True)
        )
        if joints is not None:
            joints = joints if plain else disturbed(joints, self._random)
            joints[hands > 0] = mirrored(joints[hands > 0])
        return network_inputs(Windows(joints, appearance), outline=self._outline)


def _movement(clip: Track) -> float:
    channel = clip.appearance if clip.joints is None else clip.joints
    assert channel is not None
    return float(channel.astype(np.float32).std(axis=0).mean())


def _bounced(times: Array, track: Track) -> Array:
    length = track.duration_seconds
    phase = (times - track.seconds[0]) % (2 * length)
    return np.asarray(track.seconds[0] + length - np.abs(phase - length))
