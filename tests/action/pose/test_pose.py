"""Crops, facing, roles, dead time and the cache of poses."""

from dataclasses import replace

import numpy as np
import pytest
from footage import flat, scene, write_scenes

import cutdown
from cutdown.action.pose import liveliness, poses, settings
from cutdown.action.pose.crops import Cropper
from cutdown.action.pose.facing import flipped, unflipped
from cutdown.core import errors
from cutdown.measure.analysis import Analysis
from cutdown.models import pose_models
from cutdown.video.opening import open_video
from cutdown.video.picture import to_rgb
from cutdown.video.reader import Reader


def facing_camera(frames):
    joints = np.tile(np.random.default_rng(0).normal(0, 0.02, (15, 6)), (frames, 1, 1))
    joints[:, [1, 9], 0] += 0.3
    return joints


def test_a_few_flipped_frames_are_turned_back():
    joints, seconds = facing_camera(30), np.arange(30) / 10
    seen = joints.copy()
    seen[12:16] = flipped(joints[12:16])
    assert (unflipped(seconds, seen) == joints).all()
    seen[12:] = flipped(joints[12:])
    assert (unflipped(seconds, seen) == seen).all()
    assert (unflipped(seconds, seen, faces_camera=True) == joints).all()


def test_the_far_player_is_not_near_while_the_near_one_is_hidden(clock_video, monkeypatch):
    regions = np.repeat([[900, 850, 270, 0], [950, 200, 140, 0]], 20, axis=0)
    found = {
        "seconds": np.arange(40) / 10,
        "people": np.repeat([[0, 1, 1, 0], [0, 1, 2, 0]], 20, axis=0),
        "joints": np.concatenate([flipped(facing_camera(20)), facing_camera(20)]),
        "regions": regions,
    }
    monkeypatch.setattr(poses, "_follow_players", lambda *arguments: poses._PoseTable(**found))
    analysis = Analysis(open_video(clock_video))
    assert [take.player for take in poses.read_takes(analysis, np.arange(40))] == ["near"]
    both = poses.read_takes(analysis, np.arange(40), "far")
    assert [take.player for take in both] == ["near", "far"]


def test_other_pose_models_do_not_get_these_ones_poses(pose, clock_video, monkeypatch):
    analysis, runs = Analysis(open_video(clock_video)), []
    monkeypatch.setattr(poses, "follow", lambda *given, partners: runs.append(1) or [])
    for identity in ("full", "full", "lite"):
        monkeypatch.setattr(pose_models, "identity", identity.__str__)
        poses.read_takes(analysis, np.arange(2))
    assert len(runs) == 2


@pytest.mark.parametrize(
    ("name", "field"),
    [("TRACKER", "momentum"), ("SEARCH", "hope"), ("PARTNERS", "most"), ("ROLES", "part_size")],
)
def test_other_settings_do_not_get_these_ones_poses(pose, tmp_path, monkeypatch, name, field):
    video = open_video(write_scenes(tmp_path / "v.mp4", [(scene(len(name + field)), 0.2)]))
    runs, usual = [], getattr(settings, name)
    monkeypatch.setattr(poses, "follow", lambda *given, partners: runs.append(1) or [])
    for rules in (usual, replace(usual, **{field: 0}), usual):
        monkeypatch.setattr(settings, name, rules)
        poses.read_takes(Analysis(video), np.arange(2))
    assert len(runs) == 2


def test_a_missing_runtime_is_one_clear_message(clock_video, monkeypatch):
    monkeypatch.setattr(errors, "find_spec", lambda name: name != "ai_edge_litert")
    with pytest.raises(cutdown.CutdownError, match="ai-edge-litert"):
        cutdown.spot(clock_video)


def test_a_crop_shows_the_picture_as_displayed(shared):
    turned = 0
    for path in sorted((shared / "formats").glob("*rot*")):
        video = open_video(path)
        (width, height), side = video.source.size, min(video.source.size) // 4 * 2
        with Reader(video) as reader:
            frame = next(reader.frames([0])).picture
        crop = Cropper(frame, video.source).square(side / 2, side / 2, side, 0, side)
        whole = to_rgb(frame, video.source, (width, height))
        assert np.abs(crop - whole[:side, :side].astype(int)).mean() < 5, path
        turned += any(video.source.orientation)
    assert turned


def test_dead_time_is_not_decoded(tmp_path, monkeypatch):
    monkeypatch.setattr(liveliness, "is_large", lambda pixels: True)
    scenes = [(scene(0), 4), (flat(90), 12), (scene(1), 4)]
    video = open_video(write_scenes(tmp_path / "v.mp4", scenes))
    seconds = video.index.seconds[liveliness.lively(Analysis(video), np.arange(500))]
    assert ((seconds < 4).sum(), (seconds >= 16).sum()) == (100, 100)
    assert not ((seconds > 5) & (seconds < 13)).any()
