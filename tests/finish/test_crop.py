"""The frame follows the subject, rests when it can, and jumps only at a cut."""

from fractions import Fraction
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from footage import HEIGHT, WIDTH, frames_of, scene, slide, steady, write, write_scenes
from PIL import Image

from cutdown import Clip, Cut
from cutdown.core.cut import Event, SourceInfo
from cutdown.core.focus import WHOLE, box_at, boxes_at, largest_box
from cutdown.finish.crop import with_focus
from cutdown.finish.crop.fill import loses_the_point
from cutdown.finish.crop.frame import SlidingFrame
from cutdown.finish.crop.keys import joined, keys_of
from cutdown.finish.crop.shots import Shot
from cutdown.measure.subject_box import subject_box
from cutdown.measure.subject_cues import GRID, sight_picture
from cutdown.models.subjects import find_faces
from cutdown.video.opening import open_video
from cutdown.video.picture import to_rgb
from cutdown.video.reader import Reader

UPRIGHT = Fraction(9, 16)
FRAME = SlidingFrame(largest_box((1920, 1080), UPRIGHT))


def shot(places, start=0.0, clip=None):
    """With a subject at one of these places each fifth of a second."""
    end = start + len(places) / 5 - 0.04
    clip = clip or Clip(Path("v.mp4"), start, end + 0.04)
    return Shot(clip, start, end, FRAME.worth_of(np.array(places, float)), keeps_fill=False)


def middles(keys, seconds):
    boxes = boxes_at(keys, np.array(seconds, float))
    return boxes[:, 0] + boxes[:, 2] / 2


def test_it_rests_while_the_subject_only_sways():
    (keys,) = keys_of([shot(0.3 + 0.04 * np.sin(np.arange(50)))], FRAME)
    assert len(joined([keys])) == 1
    assert middles(keys, [0]) == pytest.approx(0.3, abs=0.02)


def test_it_glides_after_a_subject_who_crosses():
    places = np.interp(np.arange(60), (15, 45), (0.2, 0.8))
    keys = joined(keys_of([shot(places)], FRAME))
    assert np.abs(middles(keys, (np.arange(60) + 0.5) / 5) - places).max() < FRAME.length / 4
    speeds = np.diff(middles(keys, np.arange(0, 12, 0.1))) / 0.1
    assert speeds.min() >= 0 and not speeds[:15].any() and not speeds[-15:].any()
    assert np.abs(np.diff(speeds)).max() < speeds.max() / 4


def test_a_jump_cut_moves_the_frame_only_if_the_subject_would_be_lost():
    stands = [0.5, 0.53, 0.47, 0.52, 0.85]
    shots = [shot([place] * 10, 2.5 * number) for number, place in enumerate(stands)]
    focuses = [joined([keys]) for keys in keys_of(shots, FRAME)]
    assert [len(keys) for keys in focuses] == [1] * 5
    assert len({keys[0][1] for keys in focuses[:4]}) == 1
    assert middles(focuses[4], [10]) == pytest.approx(0.84, abs=0.03)


@pytest.mark.parametrize("seed", range(20))
def test_any_shots_give_a_valid_focus_that_jumps_only_between_them(seed):
    random = np.random.default_rng(seed)
    frame = SlidingFrame(largest_box(random.integers(200, 2000, 2), random.choice([0.05, 20])))
    counts = random.choice([1, 2, 7, 60], random.integers(1, 6))
    firsts = np.cumsum([0, *counts])
    clip = Clip(Path("v.mp4"), 0, firsts[-1] / 25)
    shots = [
        Shot(
            clip,
            first / 25,
            (stop - 1) / 25,
            frame.worth_of(random.random(-(-(stop - first) // 5))),
            keeps_fill=random.random() < 0.2,
        )
        for first, stop in pairwise(firsts.tolist())
    ]
    clip.focus = joined(keys_of(shots, frame))
    Cut([clip]).check()
    for own in shots:
        boxes = boxes_at(clip.focus, np.arange(own.start, own.end + 0.01, 0.04))
        size = WHOLE[2:] if own.keeps_fill else frame.centred[2:]
        assert boxes[:, 2:] == pytest.approx(np.tile(size, (len(boxes), 1)), abs=1e-4)
        assert np.abs(np.diff(boxes, axis=0)).max(initial=0) < 0.08


def with_faces(*columns):
    seen = sight_picture(np.zeros((HEIGHT, WIDTH, 3), np.uint8))
    for column in columns:
        seen.maps[0, 0, 8:13, column : column + 3] = 230
    return seen


def test_a_wide_group_keeps_the_whole_picture_and_a_close_pair_does_not():
    assert loses_the_point(with_faces(2, GRID // 2, GRID - 5), FRAME)[0]
    assert not loses_the_point(with_faces(4, 8), FRAME)[0]
    assert not loses_the_point(with_faces(25), FRAME)[0]


def visited(seed, x_at):
    """A still view, with a striped visitor whose middle is at `x_at(seconds)` of the width."""

    def paint(seconds):
        picture = scene(seed)(0) // 4 + 40
        left = round(x_at(seconds) * WIDTH) - 10
        picture[40:90, left : left + 20] = np.resize([250] * 8 + [150] * 2, 20)[:, None]
        return picture

    return paint


def focus_of(path, seconds, aspect=UPRIGHT, **more):
    return with_focus(Cut([Clip(path, 0, seconds)], **more), aspect).clips[0].focus


def test_each_shot_of_a_clip_is_framed_by_itself_from_its_first_frame(tmp_path):
    left, right = visited(1, lambda t: 0.15 + t / 30), visited(2, lambda t: 0.85 - t / 30)
    path = write_scenes(tmp_path / "v.mp4", [(left, 1.2), (right, 1.2), (slide(3), 1.2)])
    keys = focus_of(path, 3.6)
    before, after = middles(keys, [1.16, 1.2])
    assert before < 0.3 and after > 0.7
    assert box_at(keys, 2.36).width < 1 and box_at(keys, 2.4) == WHOLE


def test_a_film_keeps_the_visitor_in_view_either_way_up(tmp_path):
    paint = visited(1, lambda seconds: 0.1 + seconds / 4)
    path = write(tmp_path / "v.mp4", steady(3), lambda _, seconds: paint(seconds).swapaxes(0, 1))
    cut = Cut([Clip(path, 0, 3)])
    _, pictures = frames_of(*cut.render(tmp_path / "out.mp4", aspect="16:9", crop=True))
    assert all((picture.min(axis=2) > 215).sum() > 400 for picture in pictures)
    assert cut.clips[0].focus is None


def test_the_player_of_a_stroke_wins_over_what_else_moves(tmp_path):
    path = write_scenes(tmp_path / "v.mp4", [(visited(1, lambda t: 0.15 + t / 30), 1.2)])
    stroke = Event(path, "serve", 0.9, 0.6, 0, 1.2, "near", (0.75, 0.3, 0.1, 0.5))
    assert middles(focus_of(path, 1.2, events=[stroke]), [0.6]) == pytest.approx(0.8, abs=0.08)


def test_a_focus_that_is_there_stays_and_costs_nothing():
    cut = Cut([Clip(Path("gone.mp4"), 0, 1, focus=[(0, 0.1, 0, 0.3, 1)])])
    assert with_focus(cut, UPRIGHT).clips == cut.clips


def test_a_frame_that_is_held_and_a_clip_of_one_frame_get_a_focus(tmp_path):
    paint = visited(1, lambda seconds: 0.8 if seconds < 1 else 0.2)
    path = write(tmp_path / "v.mp4", [0, 4, 4.04], lambda _, seconds: paint(seconds))
    cut = with_focus(Cut([Clip(path, 4.04, 4.08), Clip(path, 1, 2)]), UPRIGHT)
    cut.check()
    single, held = (middles(clip.focus, [clip.start_seconds])[0] for clip in cut.clips)
    assert held > 0.6 and single < 0.4


def test_a_photos_move_is_made_anew_to_fill_the_shape_unless_it_is_pinned(tmp_path):
    path = tmp_path / "photo.png"
    Image.fromarray(visited(1, lambda _: 0.8)(0)).save(path)
    move = [WHOLE.key(0), (6, 0.1, 0.1, 0.8, 0.8)]
    clips = [Clip(path, 0, 3, focus=move, pinned=pinned) for pinned in (False, True)]
    made, kept = with_focus(Cut(clips, sources=[SourceInfo(path, footage="photo")]), UPRIGHT).clips
    first, last = (box_at(made.focus, time) for time in (0, 3))
    assert kept.focus == move and last.height < first.height == 1
    for box in (first, last):
        assert box.width * WIDTH / (box.height * HEIGHT) == pytest.approx(UPRIGHT, abs=1e-3)
        assert box.left < 0.8 < box.left + box.width


def test_a_blank_picture_has_no_subject():
    assert subject_box(np.full((90, 160, 3), 128, np.uint8)) is None


def real_picture(path, seconds):
    video = open_video(path)
    with Reader(video) as reader:
        (frame,) = reader.frames([video.index.frame_at(seconds)])
    return to_rgb(frame.picture, video.source, video.source.size)


def test_the_shipped_models_see_a_real_face_and_a_real_back(shared):
    face = find_faces(Image.fromarray(real_picture(shared / "videos/tears_of_steel.webm", 36.5)))[0]
    assert face.x == pytest.approx(0.32, abs=0.06)
    box = subject_box(real_picture(shared / "videos/people_indoors.mp4", 104))
    assert box.middle[0] == pytest.approx(0.6, abs=0.05) and box.width < 0.3
