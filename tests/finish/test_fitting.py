"""The search for cuts on beats, without any video."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cutdown.finish.music.fitting import Play, fit_to_beats

FRAME = 1 / 30


def beats_every(seconds):
    times = np.arange(0.1, 400, seconds)
    return np.column_stack([times, np.arange(len(times)) % 4 == 0])


def play(frames, earlier=0, later=0, shorter=0, is_last=False):
    """A clip from 10 s on. The other numbers are how many frames its ends may move."""
    starts = 10 + np.arange(-earlier, 1) * FRAME
    ends = 10 + np.arange(frames - shorter, frames + later + 1) * FRAME
    return Play((10.0, 10 + frames * FRAME), starts, ends, ends_in_cut=not is_last)


room = st.integers(0, 30)
clips = st.lists(st.tuples(st.integers(10, 200), room, room, st.integers(0, 9)), min_size=1)


@given(clips, st.floats(0.3, 1.2))
def test_any_fit_keeps_to_the_allowed_ends_and_to_the_length(shapes, beat_seconds):
    plays = [play(*shape) for shape in shapes]
    limit = sum(own.seconds for own in plays)
    fit = fit_to_beats(plays, beats_every(beat_seconds), limit)
    assert all(
        a in own.starts and b in own.ends for (a, b), own in zip(fit.spans, plays, strict=True)
    )
    assert np.diff(fit.spans).sum() <= limit + 1e-5


@given(st.lists(st.integers(75, 200), min_size=2, max_size=30), st.floats(0.3, 0.9))
def test_with_room_every_cut_is_on_a_beat_and_the_film_is_hardly_shorter(lengths, beat_seconds):
    plays = [play(frames, 30, 30, 30) for frames in lengths[:-1]]
    plays.append(play(lengths[-1], 30, 30, 30, is_last=True))
    limit, beats = sum(lengths) * FRAME, beats_every(beat_seconds)
    ends = np.cumsum(np.diff(fit_to_beats(plays, beats, limit).spans))
    assert np.abs(ends[:-1, None] - beats[:, 0]).min(axis=1).max() <= FRAME
    assert limit - 2 * beat_seconds <= ends[-1] <= limit + 1e-5


def test_a_clip_that_cannot_move_spoils_only_its_own_cut():
    plays = [play(70, 20, 20), play(67), play(70, 20, 20), play(70, is_last=True)]
    fit = fit_to_beats(plays, beats_every(0.5), math.inf)
    assert fit.spans[1] == pytest.approx(plays[1].span)
    assert (len(fit.misses), fit.on_beat) == (3, 2)


def test_there_is_no_fit_if_the_clips_cannot_be_short_enough():
    assert fit_to_beats([play(90), play(90)], beats_every(0.5), 5) is None
