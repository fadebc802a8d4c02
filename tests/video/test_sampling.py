"""The sampler and the edges, over rates, keyframe gaps and held frames. No video is needed."""

import os
from types import SimpleNamespace

import numpy as np
from hypothesis import example, given, settings
from hypothesis import strategies as st

from cutdown.measure.sampling import sample_frames, sample_spacing
from cutdown.video.edges import as_stored, edges_of
from cutdown.video.index import HELD_SECONDS, Index
from cutdown.video.opening import Video

many = settings(max_examples=2 * int(os.environ.get("CUTDOWN_TEST_SEEDS", "60")))


def video_of(rate, gaps, repeats=1, size=(320, 180), held_seconds=0):
    """Keyframes are `gaps` frames apart, and the first frame is held for `held_seconds` more."""
    keys = np.cumsum([0, *gaps * repeats])
    numbers = np.arange(keys[-1])
    edges = (np.arange(keys[-1] + 1) / rate).round(9)
    edges[1:] += held_seconds
    index = Index(
        stamps=numbers, positions=numbers, sizes=numbers, shifts=numbers, frame_of=numbers,
        seconds=edges[:-1], packet_of=numbers, entry_of=np.repeat(keys[:-1], np.diff(keys)),
        keyframes=keys[:-1], clean_starts=keys[:-1], clean_stops=np.arange(keys[-1] + 1),
        duration_seconds=float(edges[-1]), frame_seconds=1 / rate, untimed=False, unreadable=[],
        part_bytes=numbers[:0],
    )  # fmt: skip
    return Video(SimpleNamespace(stored_size=size, require_picture=lambda: None), index)


videos = st.builds(
    video_of,
    rate=st.sampled_from([0.2, 1, 10, 15, 24000 / 1001, 25, 30000 / 1001, 30, 50, 60, 240]),
    gaps=st.lists(st.integers(1, 300), min_size=1, max_size=12),
    repeats=st.integers(1, 20),
    size=st.sampled_from([(64, 64), (640, 360), (1920, 1080), (3840, 2160)]),
    held_seconds=st.sampled_from([0, 0, 0.3, 7, 600]),
)


@many
@given(videos, st.sampled_from([1, 1, 3, 100]))
@example(video_of(60, [33], 37), 1)
def test_samples_cover_the_video_and_are_no_denser_than_needed(video, parts):
    index = video.index
    footage_seconds = parts * index.duration_seconds
    frames = sample_frames(video, footage_seconds)
    usual, widest = sample_spacing(video, footage_seconds)
    assert (np.diff(frames) > 0).all()
    assert 0 <= frames[0] <= frames[-1] < len(index.seconds)
    # From where one sample leaves the screen to where the next appears.
    unseen = np.append(index.seconds[frames], index.duration_seconds)
    unseen -= np.append(0, index.edges[frames + 1])
    assert unseen.max() <= max(widest, 1.05 * usual) + 0.001
    assert len(frames) <= 2 * index.duration_seconds / usual + 2


@many
@given(videos, st.booleans(), st.floats(0, 1))
def test_edges_enclose_any_time_and_keep_their_frames_when_stored(video, copy, share):
    index, edges = video.index, edges_of(video, copy=copy)
    seconds = share * index.duration_seconds
    start, end = edges.start_before(seconds), edges.end_after(seconds)
    assert 0 <= start <= seconds + 1e-5
    assert seconds - 1e-5 <= end <= index.duration_seconds
    first = index.frame_at(as_stored(start))
    assert first == index.frame_at(start)
    assert index.frame_from(as_stored(end)) == index.frame_from(end)
    if copy:
        assert first in index.clean_starts
    for edge in (start, end):
        frame = index.frame_at(edge)
        assert edge in index.edges or np.diff(index.edges)[frame] > HELD_SECONDS
