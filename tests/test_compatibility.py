"""Files that release 0.1.1 wrote still open, whole.

They are in data/release-0.1.1. `trip.mp4` is generated, and `trip.summary.*` are its summary. The
recognizer learned `scene(0)` as "x" and `scene(1)` as "y". It and the reconstructor were made
narrow, to keep them small. `tennis.onnx` is the model that the release shipped.
"""

import json
import shutil
from pathlib import Path

import pytest
from footage import frames_of, scene, write_scenes

import cutdown
from cutdown import Cut

RELEASED = Path(__file__).parent / "data" / "release-0.1.1"


@pytest.fixture
def folder(tmp_path):
    for path in RELEASED.glob("trip.*"):
        shutil.copy(path, tmp_path)
    return tmp_path


def test_its_cut_is_saved_again_byte_for_byte_and_renders(folder):
    cut = Cut.load(folder / "trip.summary.json")
    assert cut.to_json(folder) == (folder / "trip.summary.json").read_text()
    assert len(frames_of(*cut.render(folder / "again.mp4"))[1]) == 100


def test_its_outputs_are_not_footage_and_are_not_lost(folder):
    before = json.loads((folder / "trip.summary.json").read_text())
    (outcome,) = cutdown.process("summarize", folder)
    assert (outcome.status, "`force`" in outcome.error) == ("failed", True)
    cutdown.process("summarize", folder, video=False, force=True)
    assert json.loads((folder / "trip.summary.backup.json").read_text()) == before
    assert [each.status for each in cutdown.process("summarize", folder)] == ["failed"]


def test_a_batch_renders_the_video_that_its_cut_lacks(folder):
    (folder / "trip.summary.mp4").unlink()
    (outcome,) = cutdown.process("summarize", folder)
    assert len(frames_of(outcome.written[0])[1]) == 100


def test_its_reconstructor_summarizes(folder):
    model = RELEASED / "reconstructor.onnx"
    assert cutdown.summarize(folder / "trip.mp4", method="rs-sum", model=model).clips


def test_its_recognizer_classifies_and_can_be_extended(tmp_path):
    (tmp_path / "more" / "z").mkdir(parents=True)
    names = ("x.mp4", "y.mp4", "more/z/1.mp4")
    clips = [write_scenes(tmp_path / name, [(scene(seed), 3)]) for seed, name in enumerate(names)]
    old = RELEASED / "recognizer.onnx"
    assert [each.label for each in cutdown.classify(clips[:2], model=old)] == ["x", "y"]
    new = cutdown.train(tmp_path / "more", tmp_path / "new.onnx", base=old).model
    assert [each.label for each in cutdown.classify(clips, model=new)] == ["x", "y", "z"]


def test_its_pose_recognizer_still_knows_the_strokes_that_it_learned(shared, pose):
    clips = sorted((shared / "tennis" / "clips").glob("*/*.mp4"))[::60]
    found = cutdown.classify(clips, model=RELEASED / "tennis.onnx")
    assert sum(each.label == each.source.parent.name for each in found) >= len(clips) - 1 > 2
