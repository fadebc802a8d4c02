"""The command line: outputs, messages, exit statuses, and what is loaded."""

import json
import os
import subprocess
import sys

import av
import numpy as np
import onnx
import pytest
from footage import frames_of, noise, overlap, write_clock

import cutdown
from cutdown.cli.flags import with_flags
from cutdown.cli.main import _with_ray_address
from cutdown.demo.garden import LEAP, VISITS
from cutdown.measure import appearance, loudness
from cutdown.models import backbone
from cutdown.models.runtime import SHIPPED
from cutdown.video.opening import Video
from cutdown.video.reader import Reader


def test_demo(run, tmp_path):
    assert run("demo").returncode == 0
    cut = cutdown.Cut.load(tmp_path / "cutdown-demo.summary.json")
    scenes = [scene for scene in range(8) if overlap(cut, 8 * scene, 8 * scene + 8) > 0.01]
    assert sorted({5: 1}.get(scene, scene) for scene in scenes) == [0, 1, 3, 4, 6, 7]
    assert len(frames_of(tmp_path / "cutdown-demo.summary.mp4")[1]) == round(
        24 * cut.duration_seconds
    )
    for name, kind, spans in (("feeder", "fixed", VISITS), ("frog", "handheld", [LEAP])):
        cut = cutdown.Cut.load(tmp_path / f"cutdown-demo-{name}.summary.json")
        assert (cut.sources[0].footage, len(cut.clips)) == (kind, len(spans))
        assert all(overlap(cut, start, end) == end - start for start, end in spans)


def test_summarize_writes_three_files_and_only_json_to_stdout(run, trip, tmp_path):
    before = trip.read_bytes()
    result = run("summarize", "trip.mp4", "--json", "--length", "0:05")
    assert json.loads(result.stdout) == json.loads((tmp_path / "trip.summary.json").read_text())
    assert json.loads(result.stdout)["clips"][0]["source"] == "trip.mp4"
    assert not {"\x1b", "\r"} & set(result.stderr)
    assert {p.name for p in tmp_path.iterdir()} == {
        "trip.mp4",
        *(f"trip.summary.{s}" for s in ("mp4", "json", "html")),
    }
    again = run("summarize", "trip.mp4")
    assert (again.returncode, "--force" in again.stderr) == (1, True)
    assert run("summarize", "trip.mp4", "--no-video", "-o", "new/short.mkv").returncode == 0
    assert {p.name for p in (tmp_path / "new").iterdir()} == {"short.json", "short.html"}
    assert run("render", "new/short.json", "-o", "trip.summary.mp4", "--force").returncode == 0
    assert trip.read_bytes() == before


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("summarize missing.mp4", 1, "missing.mp4: no such file"),
        ("summarize empty.mp4", 1, "empty.mp4: the file is empty"),
        ("summarize text.mp4", 1, "text.mp4: is not a video"),
        ("spot sound.m4a", 1, "sound.m4a: has no video picture"),
        ("summarize trip.mp4 --length soon", 2, "--length 'soon'"),
        ("summarize trip.mp4 -o trip.mp4 --force", 2, "never overwritten"),
        ("summarize trip.mp4 -o link.mp4 --force", 2, "never overwritten"),
        ("summarize trip.mp4 -o out.gif", 2, ".mp4 .mov .mkv"),
        ("summarize trip.mp4 -o trip.mp4/out.mp4", 1, "cannot write in"),
        ("summarize trip.mp4 --model text.mp4", 1, "text.mp4: is not a model"),
        ("summarize trip.mp4 --model tennis", 1, "needs a reconstructor"),
        ("summarize trip.mp4 --length 0.15", 2, "--length 0.15 could be"),
        ("summarize a`b`\x1b.mp4", 1, "a`b`?.mp4: no such file"),
        ("spot trip.mp4 --only lob", 2, "backhand, backhand_slice"),
        ("render text.mp4 -o a.mp4", 1, "text.mp4: is not valid JSON"),
        ("models add text.mp4", 1, "text.mp4: does not hold"),
    ],
)
def test_bad_input_gets_one_clear_line(run, trip, tmp_path, arguments, status, words):
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "text.mp4").write_text("not a video " * 99)
    os.link(trip, tmp_path / "link.mp4")
    with av.open(tmp_path / "sound.m4a", "w") as output:
        frame = av.AudioFrame.from_ndarray(np.zeros((1, 48000), np.float32), "fltp", "mono")
        frame.sample_rate = 48000
        output.mux(output.add_stream("aac", 48000).encode(frame))
    before = sorted(tmp_path.iterdir())
    result = run(*arguments.split())
    assert (result.returncode, len(result.stderr.splitlines()), result.stdout) == (status, 1, "")
    assert words in result.stderr
    assert sorted(tmp_path.iterdir()) == before


def test_a_missing_gpu_is_named(trip, tmp_path):
    import onnxruntime
    import torch

    if (
        torch.cuda.is_available()
        or "CUDAExecutionProvider" in onnxruntime.get_available_providers()
    ):
        pytest.skip("needs a machine without a GPU")
    with pytest.raises(cutdown.CutdownError, match="onnxruntime-gpu"):
        cutdown.summarize(trip, device="cuda")
    with pytest.raises(cutdown.CutdownError, match="no CUDA GPU"):
        cutdown.pretrain(trip, tmp_path / "m.onnx", device="cuda")


def test_a_second_run_skips_the_analysis_unless_the_source_changed(trip, monkeypatch):
    cutdown.summarize(trip)
    for module, step in ((appearance, "load_backbone"), (loudness, "SoundReader")):
        monkeypatch.setattr(module, step, lambda *_: pytest.fail("analysed"))
    assert cutdown.summarize(trip, length="9s").duration_seconds > 8
    with pytest.raises(pytest.fail.Exception):
        cutdown.summarize(trip, cache=False)
    os.utime(trip, (1, 1))
    with pytest.raises(pytest.fail.Exception):
        cutdown.summarize(trip)


def test_a_second_run_decodes_nothing_and_gives_the_same_cut(trip, monkeypatch):
    first = cutdown.summarize(trip)
    monkeypatch.setattr(Reader, "frames", lambda *_: pytest.fail("decoded"))
    assert cutdown.summarize(trip) == first


def test_a_longer_video_is_not_opened_more_often(tmp_path, monkeypatch):
    """Each opening reads the file's whole index, which would make the time quadratic."""
    real_open, counts = av.open, []

    def counting_open(*arguments, **options):
        counts[-1] += 1
        return real_open(*arguments, **options)

    videos = [write_clock(tmp_path / f"{seconds}.mp4", seconds) for seconds in (20, 80)]
    monkeypatch.setattr(av, "open", counting_open)
    monkeypatch.setattr(loudness, "_PART_STEPS", 100)
    monkeypatch.setattr(Video, "most_readers", 1)
    for video in videos:
        counts.append(0)
        cutdown.summarize(video)
    assert 0 < counts[1] <= counts[0]


@pytest.mark.parametrize("name", backbone.SHIPPED_GRAPHS)
def test_a_backbones_convolutions_have_constant_weights(name):
    """Otherwise ONNX Runtime cannot merge the normalisation into them."""
    graph = onnx.load_model_from_string((SHIPPED / f"{name}.graph").read_bytes()).graph
    constants = {slot.name for slot in graph.initializer}
    constants |= {node.output[0] for node in graph.node if node.op_type == "Constant"}
    weights = {name for node in graph.node if node.op_type == "Conv" for name in node.input[1:]}
    assert weights and weights <= constants


def test_using_loads_no_training_library(trip):
    cutdown.summarize(trip)
    program = f"""
import sys, cutdown.cli.main
assert "numpy" not in sys.modules
cutdown.process("summarize", {str(trip)!r}, cache=False)
assert not {{"torch", "scipy", "onnx", "huggingface_hub", "h5py"}} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_keywords_in_messages_become_flags():
    message = '`speech_model` (or `output`), `device="cpu"`, `cache=False`: see `cutdown models`'
    expected = "--speech-model (or -o), --device cpu, --no-cache: see `cutdown models`"
    assert with_flags(message) == expected


def test_a_sound_file_gives_a_sound_summary_whatever_it_is_called(run, tmp_path):
    with av.open(tmp_path / "talk.mkv", "w") as output:
        samples = noise(np.arange(160_000) / 16000).astype(np.float32)
        frame = av.AudioFrame.from_ndarray(samples[None], "fltp", "mono")
        frame.sample_rate = 16000
        output.mux(output.add_stream("aac", 16000, layout="mono").encode(frame))
    (tmp_path / "talk.srt").write_text("1\n00:00:01,000 --> 00:00:04,000\nThe river rose.\n")
    assert "(talk)" in run("summarize", ".", "--length", "auto").stderr
    assert (tmp_path / "talk.summary.m4a").exists()
    assert "1 skipped" in run("summarize", ".", "--length", "auto").stderr


def test_names_outside_the_locale(run, trip):
    trip.rename(trip.with_name("día 日本.mp4"))
    ascii_locale = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    assert run("summarize", "día 日本.mp4", env=ascii_locale).returncode == 0
    for output in ("again.mp4", "again.fcpxml", "again.csv"):
        assert (
            run("render", "día 日本.summary.json", "-o", output, env=ascii_locale).returncode == 0
        )


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_progress_bars(trip):
    terminal, its_end = os.openpty()
    command = [sys.executable, "-m", "cutdown", "summarize", trip, "--no-cache"]
    with subprocess.Popen(command, stderr=its_end, env=os.environ | {"TERM": "xterm"}):
        seen = b""
        while b"Wrote" not in seen and b"cutdown:" not in seen and b"Traceback" not in seen:
            seen += os.read(terminal, 4096)
    assert b"Watching trip.mp4" in seen


def test_ray_takes_an_optional_address():
    assert _with_ray_address(["--ray", "a.mp4"]) == ["--ray", "local", "a.mp4"]
    assert _with_ray_address(["a.mp4", "--ray"]) == ["a.mp4", "--ray", "local"]
    assert _with_ray_address(["--ray", "head:6379"]) == ["--ray", "head:6379"]
