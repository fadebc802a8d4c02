"""Exports timm's networks, and GoogLeNet, as graphs from bytes of RGB to features."""

from typing import Any, cast

import onnx
import timm
import torch
from torch import Tensor, nn

from cutdown.errors import CutdownError, cause
from cutdown.models.backbone import GOOGLENET, INCEPTION
from cutdown.models.runtime import METADATA_KEY
from cutdown.store import models_folder
from cutdown.training.export import to_onnx

Triple = tuple[float, float, float]


class _FromBytes(nn.Module):
    def __init__(self, network: nn.Module, mean: Triple, deviation: Triple) -> None:
        super().__init__()
        self.network = network
        self.pixel_mean = nn.Buffer(255 * torch.tensor(mean).view(3, 1, 1))
        self.pixel_scale = nn.Buffer(1 / (255 * torch.tensor(deviation).view(3, 1, 1)))

    def forward(self, pictures: Tensor) -> Tensor:
        features: Tensor = self.network(
            (pictures.permute(0, 3, 1, 2).float() - self.pixel_mean) * self.pixel_scale
        )
        return features


def export_backbone(name: str, *, weights: bool = True) -> onnx.ModelProto:
    """Without `weights`, each one's place is marked and left empty for `backbone.fill`."""
    module, side = _googlenet() if name == GOOGLENET else _from_timm(name, weights)
    example = {"pictures": torch.zeros(1, side, side, 3, dtype=torch.uint8)}
    model = to_onnx(module, example, {}, {"backbone": name}, optimize=weights)
    if not weights:
        for slot in model.graph.initializer:
            if slot.name.startswith("network."):
                slot.ClearField("raw_data")
                slot.doc_string = METADATA_KEY
    return model


def _from_timm(name: str, pretrained: bool) -> tuple[nn.Module, int]:
    try:
        network = timm.create_model(name, pretrained=pretrained, num_classes=0)
    except Exception as error:  # an unknown name, or any failure of the download
        raise CutdownError(f"the backbone {name} cannot be loaded: {cause(error)}") from error
    config = dict(cast(dict[str, Any], network.pretrained_cfg))
    if name == INCEPTION:  # the scaling that Inception was trained with
        config["mean"] = config["std"] = (0.5, 0.5, 0.5)
    return _FromBytes(network, config["mean"], config["std"]), config["input_size"][1]


def _googlenet() -> tuple[nn.Module, int]:
    """The pool5 layer, as in the field's standard feature files."""
    from safetensors.torch import load_file
    from torchvision.models import GoogLeNet

    path = models_folder() / f"{GOOGLENET}.safetensors"
    if not path.exists():
        raise CutdownError(
            "GoogLeNet's weights are not installed: save torchvision's as googlenet.safetensors "
            "(docs/summarizing.md shows how), then run: cutdown models add googlenet.safetensors"
        )
    network = GoogLeNet(aux_logits=False, init_weights=False)
    network.fc = nn.Identity()
    if network.load_state_dict(load_file(path), strict=False).missing_keys:
        raise CutdownError(f"{path}: does not hold the weights of torchvision's GoogLeNet")
    return _FromBytes(network, (0.5, 0.5, 0.5), (0.5, 0.5, 0.5)), 224
