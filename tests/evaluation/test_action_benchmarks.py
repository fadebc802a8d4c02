"""The action benchmarks and their data."""

import h5py
import numpy as np
import pytest
from footage import scene, write_scenes

import cutdown
from cutdown.evaluation.action_data import load_actions, read_hmdb_lists
from cutdown.measure.analysis import Analysis, Resources
from cutdown.video.opening import open_video


def write_tiny_clips(names):
    for number, path in enumerate(names):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_scenes(path, [(scene(number), 0.08)], codec="mpeg4")


def test_thetis_folders_hold_out_whole_players(tmp_path):
    folders = {"backhand2hands": "backhand2h", "flat_service": "serflat"}
    write_tiny_clips(
        tmp_path / "VIDEO_RGB" / f / f"p{p}_{s}_s{t}.avi"
        for f, s in folders.items()
        for p in (1, 2, 3)
        for t in (1, 2)
    )
    (tmp_path / "VIDEO_RGB" / "flat_service" / "Thumbs.db").write_text("thumbnails")
    _, protocols = load_actions("thetis", tmp_path, None, None, Resources())
    players = np.tile([1, 1, 2, 2, 3, 3], 2)
    assert sorted(set(players[test]).pop() for _, test in protocols["players held out"]) == [
        1,
        2,
        3,
    ]
    assert all(
        not set(players[train]) & set(players[test])
        for train, test in protocols["players held out"]
    )
    (table,) = cutdown.benchmark("thetis", tmp_path, epochs=1, folds=1)
    assert [row["model"] for row in table.rows] == [
        "lstm",
        "tau=2",
        "tau=3",
        "tau=4",
        "tau=5",
        "default",
        "linear",
        "commonest",
    ]


@pytest.mark.parametrize("epochs", [0, -1])
def test_too_few_epochs_are_refused_before_any_work(tmp_path, epochs):
    with pytest.raises(cutdown.UsageError, match="`epochs` must be at least 1"):
        cutdown.benchmark("thetis", tmp_path, epochs=epochs)


def test_hmdb51_with_the_official_lists(shared, tmp_path):
    lists = shared / "hmdb51" / "official_splits.tar.xz"
    roles = read_hmdb_lists(lists)
    assert [
        sum(role == r for (split, *_), role in roles.items() if split == "1") for r in "12"
    ] == [3570, 1530]
    clips = sorted({(label, name) for _, label, name in roles if label in ("dive", "wave")})[::14]
    write_tiny_clips(tmp_path / label / name for label, name in clips)
    _, protocols = load_actions("hmdb51", tmp_path, None, lists, Resources())
    for split, fold in zip("123", protocols["official splits"], strict=True):
        assert [len(part) for part in fold] == [
            sum(roles[split, *clip] == role for clip in clips) for role in "12"
        ]
    (table,) = cutdown.benchmark("hmdb51", tmp_path, methods=["linear"])
    assert {"random folds", "source videos held out"} <= table.rows[0].keys()


def test_inception_gives_the_stored_thetis_features_back(shared):
    video = open_video(shared / "thetis" / "p3_backhand_s3.avi")
    frames = np.arange(16) * (len(video.index.seconds) // 16)
    ours = Analysis(video).samples_at(frames, "inception").features.astype(float)
    with h5py.File(shared / "thetis" / "inception_v3.h5") as file:
        theirs = file["features"][list(file["names"].asstr()).index("p3_backhand_s3")].astype(float)
    assert (
        np.vecdot(ours, theirs) / np.linalg.norm(ours, axis=1) / np.linalg.norm(theirs, axis=1)
    ).min() > 0.98
