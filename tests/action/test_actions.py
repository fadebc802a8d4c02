"""Training, classifying and spotting: on generated clips."""

import json
import shutil
from itertools import pairwise

import numpy as np
import pytest
from footage import HEIGHT, WIDTH, was_copied, write_scenes
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw

import cutdown
from cutdown import Clip, CutdownError, Event, UsageError
from cutdown.action import parts
from cutdown.action.options import SpotOptions
from cutdown.action.reel import Reel
from cutdown.action.segments import clips_in_files, events_in_files
from cutdown.action.spot import reel_again
from cutdown.core.rallies import find_rallies
from cutdown.video.joining import Segment, join
from cutdown.video.opening import open_video

GROUNDS = ["#203050", "#305020", "#502030", "#505050"]


def action(label, ground):
    """A shape that swells and shrinks within two seconds; with no label, just the ground."""

    def paint(seconds):
        image = Image.new("RGB", (WIDTH, HEIGHT), ground)
        radius = 55 * np.sin(np.pi * seconds / 2) ** 2
        if label and radius > 1:
            sides, colour = {"ball": (40, "yellow"), "box": (4, "white"), "tooth": (3, "cyan")}[
                label
            ]
            ImageDraw.Draw(image).regular_polygon((96, 64, radius), sides, fill=colour)
        return np.asarray(image)

    return paint


def write_clips(folder, labels, takes=2):
    for label in labels:
        (folder / label).mkdir(parents=True)
        for number in range(takes * len(GROUNDS) - (label == "box")):
            write_scenes(
                folder / label / f"{number}.mp4",
                [(action(label, GROUNDS[number % 4]), 1.8 + 0.04 * number)],
            )
    return folder


@pytest.fixture(scope="module")
def shapes(media):
    folder = write_clips(media / "shapes", ["ball", "box"])
    (folder / "ball" / "broken.mp4").write_text("no video")
    return cutdown.train(folder, media / "shapes.onnx", features="appearance", epochs=250)


def test_training_holds_out_scenes_and_reports_each_label(shapes):
    assert "whole groups held out (4 groups)" in shapes.report.title
    assert [(row["label"], row["clips"]) for row in shapes.report.rows] == [
        ("ball", 8),
        ("box", 7),
        ("all", 15),
    ]
    assert shapes.accuracy >= 0.9
    assert Image.open(shapes.confusion_picture).width > 100


def test_classify_goes_past_a_bad_clip(run, shapes, tmp_path):
    for label, seconds in (("box", 2), ("ball", 1.6)):
        write_scenes(
            tmp_path / f"{label}.mp4",
            [(action(None, "#402060"), 3), (action(label, "#402060"), seconds)],
        )
    result = run("classify", "box.mp4", "gone.mp4", "ball.mp4", "--model", shapes.model, "--json")
    found = json.loads(result.stdout)
    assert [(row["source"], row["label"]) for row in found] == [
        ("box.mp4", "box"),
        ("gone.mp4", None),
        ("ball.mp4", "ball"),
    ]
    assert 0.5 < found[0]["confidence"] < 1
    assert (result.returncode, result.stderr.strip()) == (1, "gone.mp4: no such file or directory")


def test_spot_works_with_a_users_model(shapes, tmp_path):
    script = [None, None, "ball", None, None, "box", None, None, None, None, "ball", None]
    video = write_scenes(tmp_path / "long.mp4", [(action(label, "#402060"), 2) for label in script])
    (outcome,) = cutdown.process("spot", video, model=shapes.model)
    assert [event.label for event in outcome.cut.events] == ["ball", "box", "ball"]
    assert [event.peak_seconds for event in outcome.cut.events] == pytest.approx(
        [5, 11, 21], abs=0.5
    )
    assert was_copied(tmp_path / "long.reel.mp4", video)
    assert cutdown.spot(video, model=shapes.model, only="Box").counts() == {"box": 1}
    for seconds in (0.8, 4.5):
        cut = cutdown.spot(video, model=shapes.model, length=f"{seconds}s")
        assert (len(cut.clips), 0 < cut.duration_seconds <= seconds) == (1, True)


def test_a_video_in_parts_gives_each_action_once(shapes, tmp_path, monkeypatch):
    script = [None, "ball", None, "box", None, "ball", None]
    video = write_scenes(tmp_path / "long.mp4", [(action(label, "#402060"), 2) for label in script])
    monkeypatch.setattr(parts, "PART_SECONDS", 4)  # the box falls on a border
    events = cutdown.spot(video, model=shapes.model).events
    assert [event.label for event in events] == ["ball", "box", "ball"]
    assert {(event.player, event.box) for event in events} == {(None, None)}


def test_a_match_in_several_files_makes_one_reel(shapes, tmp_path):
    scripts = {"a1.mp4": ("#402060", "ball"), "a2.mp4": ("#204060", "box")}
    files = [
        write_scenes(tmp_path / name, [(action(own, ground), 2) for own in (None, label, None)])
        for name, (ground, label) in scripts.items()
    ]
    cut = cutdown.spot(files[::-1], model=shapes.model)
    expected = [(files[0], "ball"), (files[1], "box")]
    assert [(event.source, event.label) for event in cut.events] == expected
    assert [(clip.source, clip.label) for clip in cut.clips] == expected
    shorter = reel_again(cut, SpotOptions.parse(length="3s"))
    assert (len(shorter.clips), len(shorter.candidates), shorter.events) == (1, 1, cut.events)


def test_an_action_across_a_seam_is_one_event_and_plays_from_both_files(tmp_path):
    files = [write_scenes(tmp_path / f"{n}.mp4", [(action("ball", "#402060"), 2)]) for n in (1, 2)]
    videos = [open_video(file) for file in files]
    recordings = {files[0]: join([Segment(own, len(own.index.seconds)) for own in videos])}
    (event,) = events_in_files([Event(files[0], "ball", 1, 2.3, 1.2, 3.1)], recordings)
    assert event == Event(files[1], "ball", 1, 0.3, 0, 1.1)
    clips = clips_in_files([Clip(files[0], 1.2, 3.1)], recordings)
    assert [clip.source for clip in clips] == files
    times = [seconds for clip in clips for seconds in (clip.start_seconds, clip.end_seconds)]
    assert times == pytest.approx([1.2, 2, 0, 1.1], abs=1e-3)


def test_what_a_model_cannot_do_is_refused(shapes, clock_video):
    with pytest.raises(UsageError, match="needs a model that uses pose"):
        cutdown.spot(clock_video, model=shapes.model, player="both")
    with pytest.raises(UsageError, match="`only` 'tooth' is not a label; use ball, box"):
        cutdown.spot(clock_video, model=shapes.model, only="tooth")


def test_cancelling_is_not_one_clips_fault(shapes, media):
    with pytest.raises(cutdown.Cancelled):
        cutdown.classify(media / "shapes", model=shapes.model, progress=lambda report: False)


def test_a_clip_with_two_labels_is_named(shapes, media, tmp_path):
    folder = shutil.copytree(media / "shapes", tmp_path / "clips")
    shutil.copy(folder / "ball" / "3.mp4", folder / "box" / "copy.mp4")
    with pytest.raises(CutdownError, match=r"copy.mp4: is the same clip as .*3.mp4, but has two"):
        cutdown.train(folder, tmp_path / "model.onnx", features="appearance")


def test_a_negative_seed_is_refused_before_any_work(tmp_path):
    with pytest.raises(UsageError, match="`seed` must be at least 0"):
        cutdown.train(tmp_path, tmp_path / "model.onnx", seed=-1)


def test_training_replaces_none_of_its_inputs(shapes, media, clock_video):
    for output in (shapes.model, clock_video):
        with pytest.raises(UsageError, match="is an input"):
            cutdown.train(
                media / "shapes", output, base=shapes.model, background=clock_video, force=True
            )


def test_extending_a_model_keeps_what_it_knew(shapes, media, tmp_path):
    few = write_clips(tmp_path / "few", ["tooth"], takes=1)
    trained = cutdown.train(few, tmp_path / "more.onnx", base=shapes.model, epochs=1200)
    clips = [
        media / "shapes" / "ball" / "0.mp4",
        media / "shapes" / "box" / "1.mp4",
        few / "tooth" / "2.mp4",
    ]
    assert [found.label for found in cutdown.classify(clips, model=trained.model)] == [
        "ball",
        "box",
        "tooth",
    ]


@given(
    st.lists(st.floats(0.5, 19.5), min_size=1, max_size=12, unique=True),
    st.floats(1, 25),
    st.booleans(),
    st.booleans(),
)
def test_a_reel_plays_nothing_twice_and_keeps_its_budget(clock_video, peaks, budget, rallies, slow):
    peaks = sorted({round(peak * 2) / 2 for peak in peaks})
    events = [
        Event(clock_video, "forehand", 0.9, t, max(0, t - 1.1), min(20, t + 0.9)) for t in peaks
    ]
    passages = (
        [list(rally.events) for rally in find_rallies(events)]
        if rallies
        else [[event] for event in events]
    )
    reel = Reel([open_video(clock_video)], passages, rallies=rallies, slow=slow)
    clips = [clip for clip in reel.clips(passages) if clip.speed == 1]
    assert all(a.end_seconds <= b.start_seconds for a, b in pairwise(clips))
    assert all(any(c.start_seconds <= peak < c.end_seconds for c in clips) for peak in peaks)
    assert sum(clip.duration_seconds for clip in reel.within(budget)[1]) <= budget
