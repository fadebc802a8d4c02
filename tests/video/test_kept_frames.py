"""Frames that are kept between measures are the very ones that decoding would give."""

import numpy as np
import pytest

from cutdown.measure import subject_motion
from cutdown.measure.screens import is_redrawn
from cutdown.video import kept_frames
from cutdown.video.kept_frames import keeping_frames
from cutdown.video.opening import open_video
from cutdown.video.reader import Reader


@pytest.fixture
def decoded(monkeypatch):
    """The numbers of all the frames that a decoder is asked for."""
    numbers, decode = [], Reader._decoded

    def counting(reader, wanted):
        numbers.extend(wanted.tolist())
        return decode(reader, wanted)

    monkeypatch.setattr(Reader, "_decoded", counting)
    return numbers


def read(video, numbers, *, rough=True):
    with Reader(video, rough=rough) as reader:
        return [(own.number, own.picture.to_ndarray().tobytes()) for own in reader.frames(numbers)]


def test_overlapping_reads_give_the_same_frames_and_decode_each_once(clock_video, decoded):
    video, random = open_video(clock_video), np.random.default_rng(0)
    reads = [np.unique(random.integers(0, 60, 20)) for _ in range(6)]
    expected = [read(video, numbers) for numbers in reads]
    decoded.clear()
    with keeping_frames():
        assert [read(video, numbers) for numbers in reads] == expected
    assert sorted(decoded) == np.unique(np.concatenate(reads)).tolist()


def test_frames_outlast_an_inner_block(clock_video, decoded):
    video = open_video(clock_video)
    with keeping_frames():
        with keeping_frames():
            read(video, [0])
        read(video, [0])
    assert decoded == [0]


@pytest.mark.parametrize(("spare_frames", "again"), [(0, [1]), (-1, [0, 1])])
def test_a_longer_video_keeps_its_keyframes_or_nothing(
    clock_video, decoded, monkeypatch, spare_frames, again
):
    video = open_video(clock_video)
    room = len(video.index.keyframes) + spare_frames
    monkeypatch.setattr(kept_frames, "_MOST_PIXELS", room * video.pixels_per_frame)
    with keeping_frames():
        read(video, [0, 1])
        read(video, [0, 1])
    assert decoded == [0, 1, *again]


def test_only_rough_frames_of_the_last_video_are_kept(clock_video, scenes_video, decoded):
    first, second = open_video(clock_video), open_video(scenes_video)
    with keeping_frames():
        read(first, [0])
        read(first, [0], rough=False)
        read(second, [1])
        read(first, [0])
    read(first, [0])
    assert decoded == [0, 0, 1, 0, 0]


@pytest.mark.parametrize(("moving", "looks"), [((), 8), ((3,), 8), ((1, 2), 2), ((1, 8), 8)])
def test_a_second_look_ends_once_two_pictures_are_seen_to_move(moving, looks):
    random = np.random.default_rng(0)
    seen = {
        number: random.integers(0, 256, (9, 16, 3), np.uint8).repeat(8, 0).repeat(8, 1)
        for number in range(9)
    }
    looked = []

    def look_again(numbers):
        for number in numbers:
            looked.append(number)
            yield number, np.stack([seen[number], seen[0 if number in moving else number]])

    assert is_redrawn(seen, look_again, most_looks=8) == (len(moving) < 2)
    assert len(looked) == looks


def test_motion_is_the_same_from_small_copies_and_decodes_only_the_rest(
    scenes_video, decoded, monkeypatch
):
    monkeypatch.setattr(subject_motion, "_COSTLY_PIXELS", 0)
    monkeypatch.setattr(kept_frames, "_MOST_PIXELS", 0)
    video, frames = open_video(scenes_video), np.arange(0, 100, 5)
    expected = subject_motion.measure_motion(video, frames, cache=False)
    with keeping_frames():
        with Reader(video, rough=True) as reader:
            for frame in reader.frames(frames[::2]):
                subject_motion.keep_for_motion(frame, video)
        decoded.clear()
        motion = subject_motion.measure_motion(video, frames, cache=False)
    assert np.array_equal(motion, expected)
    assert sorted(decoded) == frames[1::2].tolist()
