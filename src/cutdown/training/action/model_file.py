"""An action model as a file's bytes, and reading one back to train it further."""

from dataclasses import asdict
from typing import Any

import numpy as np
import onnx
import torch
from onnx.numpy_helper import from_array, to_array

from cutdown.action.recognizer import Calibration
from cutdown.models.runtime import Model
from cutdown.training.action.network import ActionNetwork, Shape
from cutdown.training.action.peephole_graph import define_loops, with_loops
from cutdown.training.action.rehearsal import Base
from cutdown.training.action.supervised import Fitted
from cutdown.training.export import model_card, sealed, to_onnx

_SKETCHES = "sketches"


def model_bytes(fitted: Fitted, calibration: Calibration, provenance: dict[str, Any]) -> bytes:
    network, recognizer = fitted.network, fitted.recognizer
    card = model_card(
        "recognizer",
        recognizer.features.name,
        provenance,
        labels=recognizer.labels,
        window_seconds=recognizer.window_seconds,
        steps=recognizer.features.steps,
        temperature=calibration.temperature,
        platt_scaling=[calibration.slope, calibration.intercept],
        shape=asdict(network.shape),
    )
    width = network.body_width + network.shape.appearance_width
    example = torch.zeros(3, recognizer.features.steps, width)
    # Unoptimised, the graph keeps each weight under its own name.
    model = to_onnx(
        with_loops(network), {"windows": example}, {"windows": (0,)}, card, optimize=False
    )
    define_loops(model)
    stored = {weight.name for weight in model.graph.initializer}
    extra = {
        name: value.numpy() for name, value in network.state_dict().items() if name not in stored
    }
    extra[_SKETCHES] = fitted.sketches().astype(np.float16)
    model.graph.initializer.extend(from_array(value, name) for name, value in extra.items())
    return sealed(model)


def load_base(model: Model) -> Base:
    graph = onnx.load_model_from_string(model.path.read_bytes()).graph
    weights = {weight.name: weight for weight in graph.initializer}
    network = ActionNetwork(Shape(**model.card["shape"]))
    network.load_state_dict(
        {name: torch.tensor(to_array(weights[name])) for name in network.state_dict()}
    )
    sketches = to_array(weights[_SKETCHES]).astype(np.float32)
    return Base(network, model.card["window_seconds"], sketches)
