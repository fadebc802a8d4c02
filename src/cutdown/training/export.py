"""PyTorch modules to ONNX, and the device that they train on."""

import json
import logging
import warnings
from importlib.metadata import version
from typing import Any

import onnx
import torch
from onnxscript import optimizer
from torch import Tensor, nn

from cutdown.models.runtime import (
    BLANK_CHECKSUM,
    METADATA_KEY,
    MODEL_FORMAT_VERSION,
    Device,
    Kind,
    seal,
    uses_cuda,
)

_OPSET_VERSION, _IR_VERSION = 18, 10
"""The oldest ONNX Runtime that Cutdown supports reads these."""


def torch_device(device: Device) -> torch.device:
    cuda = uses_cuda(device, torch.cuda.is_available(), "PyTorch finds no CUDA GPU here")
    return torch.device("cuda" if cuda else "cpu")


def to_onnx(
    module: nn.Module,
    inputs: dict[str, Tensor],
    free_axes: dict[str, tuple[int, ...]],
    card: dict[str, Any],
    *,
    optimize: bool = True,
) -> onnx.ModelProto:
    """Export a module. Its weights keep their names.

    Args:
        module: The network. It is moved to the processor, and left in evaluation mode.
        inputs: An example of each input, by the names of `forward`'s arguments.
        free_axes: For each input, the axes whose size may vary.
        card: What the file says about itself, as from `model_card`.
        optimize: Whether layers may be merged, after which their weights cannot be replaced.
    """
    shapes = {
        name: dict.fromkeys(free_axes.get(name, ()), torch.export.Dim.DYNAMIC) for name in inputs
    }
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            module.cpu().eval(),
            kwargs=inputs,
            dynamic_shapes=shapes,
            opset_version=_OPSET_VERSION,
            optimize=optimize,
            verbose=False,
        )
    assert program is not None
    if not optimize:
        # This makes each convolution's zero bias a constant. Without that, ONNX Runtime can
        # neither merge the normalisation into it nor use its quick layout: three times slower.
        optimizer.fold_constants(program.model, onnx_shape_inference=True)
        optimizer.remove_unused_nodes(program.model)
    model = program.model_proto
    _strip_notes(model)
    model.ir_version = _IR_VERSION
    text = json.dumps({"checksum": BLANK_CHECKSUM} | card)
    model.metadata_props.add(key=METADATA_KEY, value=text)
    return model


def _strip_notes(model: onnx.ModelProto) -> None:
    """The exporter notes each node's stack trace, with this machine's paths."""
    graph = model.graph
    parts: list[Any] = [model, graph, *graph.node, *graph.initializer, *graph.input, *graph.output]
    for part in parts:
        del part.metadata_props[:]
    del graph.value_info[:]


def model_card(
    kind: Kind, features: str, provenance: dict[str, Any], **more: Any
) -> dict[str, Any]:
    """What a model file says of itself: its kind, the features it takes, and how it was made."""
    return {
        "format_version": MODEL_FORMAT_VERSION,
        "kind": kind,
        "features": features,
        "provenance": {"cutdown": version("cutdown"), **provenance},
        **more,
    }


def sealed(model: onnx.ModelProto) -> bytes:
    """The content of a model file, which holds its own checksum."""
    return seal(model.SerializeToString())
