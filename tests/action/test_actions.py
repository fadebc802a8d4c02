"""Training, classifying and spotting: on generated clips, and with the real pose models."""

import csv
import json
import shutil
from itertools import pairwise
from pathlib import Path

import av
import numpy as np
import pytest
from footage import HEIGHT, WIDTH, flat, scene, steady, was_copied, write, write_scenes
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw

import cutdown
from cutdown import Event
from cutdown.action.body import joints_of, mirrored, network_inputs
from cutdown.action.reel import Reel, into_rallies
from cutdown.pose import liveliness
from cutdown.pose.blazepose import OTHER_SIDE
from cutdown.pose.facing import unflipped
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
        cut = cutdown.spot(video, model=shapes.model, length=seconds)
        assert (len(cut.clips), 0 < cut.duration_seconds <= seconds) == (1, True)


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
    events = [Event(clock_video, "serve", 0.9, t, max(0, t - 1.1), min(20, t + 0.9)) for t in peaks]
    passages = into_rallies(events) if rallies else [[event] for event in events]
    reel = Reel(open_video(clock_video), passages, rallies=rallies, slow=slow)
    clips = [clip for clip in reel.clips(passages) if clip.speed == 1]
    assert all(a.end_seconds <= b.start_seconds for a, b in pairwise(clips))
    assert all(any(c.start_seconds <= peak < c.end_seconds for c in clips) for peak in peaks)
    assert sum(clip.duration_seconds for clip in reel.clips(reel.best_within(budget))) <= budget


@given(st.integers(0, 10**6), st.floats(0, 6.3))
def test_body_features_ignore_where_the_camera_stands(seed, angle):
    windows = np.random.default_rng(seed).normal(size=(2, 16, 90)).astype(np.float32)
    turned, (cos, sin) = windows.copy(), (np.cos(angle), np.sin(angle))
    joints_of(turned)[..., [0, 2]] = joints_of(windows)[..., [0, 2]] @ np.array(
        [[cos, sin], [-sin, cos]]
    )
    assert network_inputs(turned, True) == pytest.approx(network_inputs(windows, True), abs=2e-3)
    assert (mirrored(mirrored(windows)) == windows).all()


def test_a_few_flipped_frames_are_turned_back():
    joints = np.tile(np.random.default_rng(0).normal(0, 0.02, (15, 6)), (30, 1, 1))
    joints[:, [1, 9], 0] += 0.3
    seen = joints.copy()
    seen[12:16] = joints[12:16, OTHER_SIDE] * [1, 1, -1, 1, 1, 1]
    assert (unflipped(np.arange(30) / 10, seen) == joints).all()


def test_dead_time_is_not_decoded(tmp_path, monkeypatch):
    monkeypatch.setattr(liveliness, "_LARGE_PIXELS", 0)
    video = open_video(
        write_scenes(tmp_path / "v.mp4", [(scene(0), 4), (flat(90), 12), (scene(1), 4)])
    )
    seconds = video.index.seconds[liveliness.lively(video, np.arange(500))]
    assert ((seconds < 4).sum(), (seconds >= 16).sum()) == (100, 100)
    assert not ((seconds > 5) & (seconds < 13)).any()


def test_no_player_is_said_not_guessed(run, pose, trip, tmp_path):
    result = run("classify", "trip.mp4", "--json")
    assert json.loads(result.stdout) == [{"source": "trip.mp4", "label": None, "confidence": 0.0}]
    assert result.stderr == "trip.mp4: no player found\n"
    result = run("spot", "trip.mp4", "--json")
    assert (result.returncode, json.loads(result.stdout)["clips"]) == (0, [])
    assert "No actions found" in result.stderr
    assert not (tmp_path / "trip.reel.mp4").exists()


def refilmed(source, path, change, speed=1):
    with av.open(source) as container:
        pictures = [frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)]
    count = round(len(pictures) * speed)
    return write(
        path,
        steady(count / (30 * speed), 30 * speed),
        lambda n, t: change(pictures[n // speed]),
        rate=30 * speed,
    )


@pytest.mark.parametrize("label", ["forehand", "backhand", "serve"])
def test_strokes_for_either_hand_and_any_rate(shared, pose, tmp_path, label):
    """These clips were trained on: this checks the machinery, not the accuracy."""
    clip = shared / "tennis" / "clips" / label / "25.mp4"
    other_hand = refilmed(
        clip, tmp_path / "mirrored.mp4", lambda picture: picture[:, ::-1], speed=4
    )
    found = cutdown.classify(clip) + cutdown.classify(other_hand, left_handed=True)
    assert [each.label for each in found] == [label] * 2


def test_one_slow_motion_swing_among_onlookers_is_one_stroke(shared, pose):
    (event,) = cutdown.spot(shared / "tennis" / "continuous" / "practice.mp4").events
    assert (event.label, event.peak_seconds) == ("forehand", pytest.approx(3.6, abs=0.7))


def test_a_small_player_is_followed_through_a_rally(shared, pose):
    with (Path(__file__).parents[2] / "bench" / "marked_strokes.csv").open() as file:
        marks = np.array(
            [
                float(row["contact_seconds"])
                for row in csv.DictReader(file)
                if "rally" in row["video"]
            ]
        )
    cut = cutdown.spot(shared / "tennis" / "continuous" / "broadcast_rally.mp4", rallies=True)
    peaks = np.array([event.peak_seconds for event in cut.events])
    assert (
        2 * (np.abs(peaks[:, None] - marks).min(axis=0) <= 0.5).sum() / (len(peaks) + len(marks))
        >= 0.75
    )
    assert 60 < cut.duration_seconds < 82


def test_the_player_can_be_picked_by_position(shared, pose, tmp_path):
    with av.open(shared / "tennis" / "clips" / "serve" / "25.mp4") as container:
        serves = iter([frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)] * 2)
    forehand = shared / "tennis" / "clips" / "forehand" / "25.mp4"
    both = refilmed(
        forehand, tmp_path / "both.mp4", lambda picture: np.hstack([picture, next(serves)])
    )
    assert [cutdown.classify(both, player=side)[0].label for side in ("left", "right")] == [
        "forehand",
        "serve",
    ]


def test_extending_tennis_with_a_few_clips(shared, pose, tmp_path):
    clips = shared / "tennis" / "clips"
    (tmp_path / "own" / "Serve").mkdir(parents=True)
    shutil.copy(clips / "serve" / "25.mp4", tmp_path / "own" / "Serve")
    trained = cutdown.train(tmp_path / "own", tmp_path / "own.onnx", base="tennis")
    assert (len(trained.labels), trained.accuracy) == (7, None)
    known = [clips / label / "25.mp4" for label in ("forehand", "backhand", "serve")]
    assert [found.label for found in cutdown.classify(known, model=trained.model)] == [
        "forehand",
        "backhand",
        "serve",
    ]
