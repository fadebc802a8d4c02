"""PyTorch modules to ONNX, and the device that they train on."""

import json
import logging
import warnings
from importlib.metadata import version
from pathlib import Path
from typing import Any

import onnx
import torch
from onnxscript import optimizer
from torch import Tensor, nn

from cutdown.files import atomic
from cutdown.models.runtime import (
    BLANK_CHECKSUM,
    METADATA_KEY,
    MODEL_FORMAT_VERSION,
    Device,
    Kind,
    seal,
    uses_cuda,
)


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
    """`inputs` are examples, by the names of `forward`'s arguments. Weights keep their names."""
    shapes = {n: dict.fromkeys(free_axes.get(n, ()), torch.export.Dim.DYNAMIC) for n in inputs}
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            module.cpu().eval(),
            kwargs=inputs,
            dynamic_shapes=shapes,
            opset_version=18,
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
    # The exporter notes each node's stack trace, with this machine's paths.
    graph = model.graph
    parts: list[Any] = [model, graph, *graph.node, *graph.initializer, *graph.input, *graph.output]
    for part in parts:
        del part.metadata_props[:]
    del graph.value_info[:]
    model.ir_version = 10
    text = json.dumps({"checksum": BLANK_CHECKSUM} | card)
    model.metadata_props.add(key=METADATA_KEY, value=text)
    return model


def model_card(
    kind: Kind, features: str, provenance: dict[str, Any], **more: Any
) -> dict[str, Any]:
    return {
        "format_version": MODEL_FORMAT_VERSION,
        "kind": kind,
        "features": features,
        "provenance": {"cutdown": version("cutdown"), **provenance},
        **more,
    }


def save(model: onnx.ModelProto, path: Path) -> None:
    with atomic(path) as draft:
        draft.write_bytes(seal(model.SerializeToString()))
