"""Many videos: joined, on this machine's cores, and on a two-node Ray cluster."""

import contextlib
import io
import json
import multiprocessing
import os
import shutil
import socket
import threading
import time
from pathlib import Path

import av
import pytest
from footage import frames_of, scene, was_copied, write_scenes

import cutdown
from cutdown.batch.naming import separate_names
from cutdown.video.collection import natural_order


@pytest.fixture
def library(scenes_video, clock_video, tmp_path):
    for name in ("a/v.mp4", "b/v.mp4", "b/v.MOV", "b/v.LRV", "b/._v.mp4"):
        (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(scenes_video if "a/" in name else clock_video, tmp_path / "in" / name)
    (tmp_path / "in" / "bad.mp4").write_text("no video")
    return tmp_path / "in"


def test_a_batch_goes_on_past_a_bad_file_and_skips_what_is_done(run, library, clock_video):
    first = run("summarize", "in", "--out-dir", "in/out", "--jobs", "2", "--json")
    assert (first.returncode, len(json.loads(first.stdout))) == (1, 3)
    assert "3 done, 0 skipped, 1 failed" in first.stderr
    assert "is not a video file" in first.stderr
    made = {
        path.relative_to(library / "out").as_posix() for path in (library / "out").rglob("*.mp4")
    }
    assert made == {"a/v.summary.mp4", "b/v.mp4.summary.mp4", "b/v.MOV.summary.mp4"}
    shutil.copy(clock_video, library / "bad.mp4")
    assert "1 done, 3 skipped, 0 failed" in run("summarize", "in", "--out-dir", "in/out").stderr
    shutil.copy(clock_video, library / "a" / "v.mp4")
    assert "0 done, 3 skipped, 1 failed" in run("summarize", "in", "--out-dir", "in/out").stderr


def test_patterns_are_expanded_and_outputs_are_not_inputs(library):
    for status in ("done", "skipped"):
        outcomes = cutdown.process("summarize", library / "*" / "*.mp4", jobs=1)
        assert [outcome.status for outcome in outcomes] == [status] * 2


def test_a_folder_of_one_video_is_still_a_batch(run, trip):
    assert len(json.loads(run("summarize", ".", "--json", "--no-video").stdout)) == 1


def test_a_name_that_is_too_long_fails_only_its_own_video(trip, tmp_path):
    shutil.copy(trip, tmp_path / f"{'a' * 245}.mp4")
    long, short = cutdown.process("summarize", tmp_path, jobs=1)
    assert (long.status, short.status) == ("failed", "done")
    assert "too long" in long.error


def test_sources_that_would_share_an_output_keep_their_suffixes(tmp_path):
    sources = [tmp_path / name for name in ("a.mp4", "a.mov", "a.mp4.mkv", "b.mp3", "c.flac")]
    names = [path.name for path in separate_names("summarize", sources, sources, None)]
    assert names[:3] == ["a.mp4.summary.mp4", "a.mov.summary.mp4", "a.mp4.mkv.summary.mp4"]
    assert names[3:] == ["b.summary.mp3", "c.summary.m4a"]


@pytest.mark.parametrize(
    ("command", "videos", "keywords", "words"),
    [
        ("spot", ".", {"keep": "1-2"}, "spot has no `keep`"),
        ("trim", ".", {}, "not one of summarize, spot"),
        ("summarize", [], {}, "at least one video"),
        ("summarize", io.BytesIO(b"video"), {}, "not BytesIO"),
        ("summarize", None, {}, "not NoneType"),
        ("summarize", ".", {"jobs": "2"}, "`jobs`"),
        ("summarize", ".", {"progress": True}, "`progress` must be a function"),
    ],
)
def test_a_wrong_call_is_refused_by_name(command, videos, keywords, words):
    with pytest.raises(cutdown.UsageError, match=words):
        cutdown.process(command, videos, **keywords)


def test_spans_from_a_generator_hold_for_every_video(trip, tmp_path):
    shutil.copy(trip, tmp_path / "b.mp4")
    skip = (span for span in ["0-30"])
    outcomes = cutdown.process("summarize", tmp_path, skip=skip, video=False, jobs=1)
    assert [each.cut.clips[0].start_seconds >= 30 for each in outcomes] == [True, True]


def test_a_crashed_worker_fails_only_its_own_video(library):
    def kill_one():
        while not (workers := multiprocessing.active_children()):
            time.sleep(0.01)
        workers[0].kill()

    (library / "bad.mp4").unlink()
    threading.Thread(target=kill_one, daemon=True).start()
    assert sorted(o.status for o in cutdown.process("summarize", library, jobs=2)) == [
        "done",
        "done",
        "failed",
    ]


def test_gopro_chapters_and_numbers_sort_as_filmed():
    names = [
        "clip2.mp4",
        "Clip10.mp4",
        "GOPR0007.MP4",
        "GP010007.MP4",
        "GX010042.MP4",
        "GX020042.MP4",
        "GX010043.MP4",
    ]
    assert sorted(map(Path, reversed(names)), key=natural_order) == [*map(Path, names)]


def test_join_makes_one_summary_in_the_order_filmed(tmp_path):
    (tmp_path / "trip").mkdir()
    sources = [
        write_scenes(
            tmp_path / "trip" / f"{name}.mp4",
            [(scene(day), 10)],
            tags={"creation_time": f"2024-05-0{day}T10:00:00Z"},
        )
        for day, name in enumerate("cab", 1)
    ]
    shutil.copy(sources[0], tmp_path / "trip" / "c.LRV")
    (outcome,) = cutdown.process("summarize", tmp_path / "trip", join=True, length="7s")
    assert [clip.source for clip in outcome.cut.clips] == sources
    assert 6.3 <= outcome.cut.duration_seconds <= 7
    assert was_copied(tmp_path / "trip.summary.mp4", *sources)
    with av.open(tmp_path / "trip.summary.mp4") as output:
        assert output.metadata["creation_time"].startswith("2024-05-01")


@pytest.mark.skipif(os.name != "posix", reason="Ray's test cluster needs POSIX")
def test_two_ray_nodes_give_the_local_results_though_a_worker_is_killed(
    library, tmp_path, monkeypatch
):
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # keeps Ray on loopback
    ray = pytest.importorskip("ray")
    import psutil
    from ray.cluster_utils import Cluster

    settings = {"length": "60%", "height": 100}
    local = cutdown.process("summarize", library, out_dir=tmp_path / "local", jobs=1, **settings)
    node = {"num_cpus": 1, "object_store_memory": 100 << 20}
    cluster = Cluster(initialize_head=True, head_node_args=node | {"include_dashboard": False})
    killed = []

    def kill_a_busy_worker():
        while not killed and cluster.head_node:
            for process in psutil.Process().children(recursive=True):
                with contextlib.suppress(psutil.Error):
                    if not killed and any(
                        file.path.endswith(".part") for file in process.open_files()
                    ):
                        process.kill()
                        killed.append(process.pid)
            time.sleep(0.02)

    try:
        assert cluster.address.startswith("127.0.0.1:")
        cluster.add_node(**node)
        threading.Thread(target=kill_a_busy_worker, daemon=True).start()
        spread = cutdown.process(
            "summarize", library, out_dir=tmp_path / "ray", ray=cluster.address, **settings
        )
    finally:
        ray.shutdown()
        cluster.shutdown()
    assert killed
    assert [(o.status, o.cut) for o in spread] == [(o.status, o.cut) for o in local]
    for ours, theirs in zip(local, spread, strict=True):
        if ours.written:
            assert frames_of(ours.written[0])[0] == pytest.approx(frames_of(theirs.written[0])[0])


def test_ray_starts_by_itself_and_a_dead_address_is_one_line(run, trip):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        result = run("summarize", trip, "--ray", f"127.0.0.1:{closed.getsockname()[1]}", timeout=60)
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1)
    result = run("summarize", "--ray", trip, "--json", timeout=180)
    assert cutdown.Cut.from_dict(json.loads(result.stdout), trip.parent) == cutdown.summarize(trip)
