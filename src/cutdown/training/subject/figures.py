"""The network that maps figures: MobileNetV4's layers, and a small pyramid on them."""

from typing import Any

import numpy as np
import onnx
import timm
import torch
from torch import Tensor, nn
from torch.nn import functional

from cutdown.models.backbone import MOBILENET
from cutdown.models.subjects import FIGURE_KINDS
from cutdown.training.export import model_card, to_onnx
from cutdown.training.schedule import warm_cosine_schedule
from cutdown.training.subject.examples import Examples
from cutdown.training.subject.halving import halved
from cutdown.training.subject.lessons import normalized

STEPS, BATCH = 1100, 16

_WIDTH = 48
_FINE_STAGE_CHANNELS, _MIDDLE_STAGE_CHANNELS, _COARSE_STAGE_CHANNELS = 64, 96, 960
_HEAD_RATE, _BACKBONE_RATE = 4e-3, 2e-4
_FIRST_LOGIT = -3.0
"""Most places show nothing, so the network starts out by saying so."""


def _layer(inputs: int, kernel: int, groups: int = 1) -> nn.Module:
    convolution = nn.Conv2d(inputs, _WIDTH, kernel, padding=kernel // 2, groups=groups, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(_WIDTH), nn.ReLU())


class Figures(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        backbone: Any = timm.create_model(MOBILENET, pretrained=True)
        self.fine = nn.Sequential(backbone.conv_stem, backbone.bn1, *backbone.blocks[:2])
        self.middle, self.coarse = backbone.blocks[2], backbone.blocks[3:]
        self.fine.requires_grad_(False)
        channels = (_COARSE_STAGE_CHANNELS, _MIDDLE_STAGE_CHANNELS, _FINE_STAGE_CHANNELS)
        self.head = nn.ModuleList(_layer(own, 1) for own in channels)
        self.head.append(_layer(_WIDTH, 3))
        last = nn.Conv2d(_WIDTH, len(FIGURE_KINDS), 1)
        nn.init.constant_(last.get_parameter("bias"), _FIRST_LOGIT)
        self.head.append(nn.Sequential(_layer(_WIDTH, 3, _WIDTH), _layer(_WIDTH, 1), last))

    def logits(self, pictures: Tensor) -> Tensor:
        from_coarse, from_middle, from_fine, mix, answer = self.head
        fine = self.fine(normalized(pictures))
        middle = self.middle(fine)
        mixed = mix(_doubled(from_coarse(self.coarse(middle))) + from_middle(middle))
        logits: Tensor = answer(_doubled(mixed) + from_fine(fine))
        return logits

    def forward(self, pictures: Tensor) -> Tensor:
        return self.logits(pictures).sigmoid()


def _doubled(maps: Tensor) -> Tensor:
    return functional.interpolate(maps, scale_factor=2, mode="bilinear")


def draw_batch(examples: Examples, count: int) -> list[Tensor]:
    drawn = [examples.draw() for _ in range(count)]
    return [torch.tensor(np.array(part)) for part in zip(*drawn, strict=True)]


def fit_figures(examples: Examples, steps: int = STEPS) -> Figures:
    torch.manual_seed(0)
    network = Figures().eval()  # the backbone keeps its own statistics
    network.head.train()
    backbone = [*network.middle.parameters(), *network.coarse.parameters()]
    groups: list[dict[str, Any]] = [
        {"params": network.head.parameters()},
        {"params": backbone, "lr": _BACKBONE_RATE},
    ]
    optimizer = torch.optim.AdamW(groups, _HEAD_RATE, fused=True)
    schedule = warm_cosine_schedule(optimizer, steps)
    for _ in range(steps):
        pictures, wanted, known = draw_batch(examples, BATCH)
        with torch.autocast("cpu", torch.bfloat16):
            logits = network.logits(pictures)
        optimizer.zero_grad()
        functional.binary_cross_entropy_with_logits(logits.float(), wanted, known).backward()
        optimizer.step()
        schedule.step()
    return network.eval()


def export_figures(network: Figures, provenance: dict[str, Any]) -> onnx.ModelProto:
    card = model_card("figures", "pixels", provenance, maps=list(FIGURE_KINDS))
    example = {"pictures": torch.zeros((1, 256, 448, 3), dtype=torch.uint8)}
    return halved(to_onnx(network, example, {"pictures": (1, 2)}, card))
