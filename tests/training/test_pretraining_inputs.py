"""What `features` and `pretrain` do with their inputs, and where backbones come from."""

import shutil

import h5py
import pytest
import timm
import torch
from safetensors.torch import save_file

import cutdown
from cutdown.training import backbones


def test_inputs_are_never_overwritten(trip, tmp_path):
    before = trip.read_bytes()
    for call in (cutdown.extract_features, cutdown.pretrain):
        with pytest.raises(cutdown.UsageError, match="is an input"):
            call(trip, tmp_path / "new" / ".." / trip.name, force=True)
    assert trip.read_bytes() == before


def test_pretrain_names_what_it_leaves_out_and_can_be_cancelled(trip, tmp_path, caplog):
    (tmp_path / "broken.mp4").write_bytes(b"not a video")
    with h5py.File(tmp_path / "old.h5", "w"):
        pass
    with pytest.raises(cutdown.Cancelled):
        cutdown.pretrain(
            tmp_path, tmp_path / "m.onnx", progress=lambda report: report.stage != "Pretraining"
        )
    assert "broken.mp4" in caplog.text
    assert "old.h5: passed over" in caplog.text
    assert not (tmp_path / "m.onnx").exists()


def test_features_refuses_a_folder_with_an_unreadable_video(trip, tmp_path):
    (tmp_path / "unreadable.mp4").write_bytes(b"not a video")
    with pytest.raises(cutdown.CutdownError, match=r"unreadable\.mp4"):
        cutdown.extract_features(tmp_path, tmp_path / "all.h5")
    assert not (tmp_path / "all.h5").exists()


def test_timm_weights_in_place_need_no_network_and_pickles_are_not_tried(tmp_path, monkeypatch):
    name, asked = "test_resnet.r160_in1k", []
    weights = timm.create_model(name).state_dict()
    snapshot = tmp_path / f"models--timm--{name}" / "snapshots" / "abc"
    snapshot.mkdir(parents=True)
    (snapshot.parents[1] / "refs").mkdir()
    (snapshot.parents[1] / "refs" / "main").write_text("abc")
    save_file(weights, snapshot / "model.safetensors")
    torch.save(weights, snapshot / "pytorch_model.bin")

    def no_such_file(repository, file, **options):
        asked.append(file)
        raise FileNotFoundError(file)

    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr(backbones, "hf_hub_download", no_such_file)
    module, _ = backbones._from_timm(name, pretrained=True)
    assert torch.equal(module.network.conv1[0].weight, weights["conv1.0.weight"])
    assert not asked
    shutil.move(snapshot / "model.safetensors", tmp_path)
    with pytest.raises(cutdown.CutdownError, match="cannot be loaded"):
        backbones._from_timm(name, pretrained=True)
    assert asked == ["model.safetensors"]
