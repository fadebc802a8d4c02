"""The peephole layer as one ONNX loop. Traced step by step, it would take 15 s to export."""

import copy
from typing import TypeVar

import onnx
import torch
from torch import Tensor, nn

from cutdown.training.action.historical_lstm import HistoricalLSTM
from cutdown.training.action.peephole import PeepholeLayer

Network = TypeVar("Network", bound=nn.Module)

_DOMAIN = "cutdown"
_RECURRENCE = """
<domain: "cutdown", opset_import: ["" : 18]>
Recurrence (given, zeros, recurrent, peep_i_f, peep_o) => (responses) {
    last_h, last_c, responses = Scan (zeros, zeros, given) <
        num_scan_inputs = 1,
        body = step (h, c, x) => (next_h, next_c, response) {
            from_h = MatMul (h, recurrent)
            packed = Add (x, from_h)
            x_i, x_f, x_candidate, x_o = Split <axis = 1, num_outputs = 4> (packed)
            from_c = MatMul (c, peep_i_f)
            c_i, c_f = Split <axis = 1, num_outputs = 2> (from_c)
            into_i = Add (x_i, c_i)
            into_f = Add (x_f, c_f)
            i = Sigmoid (into_i)
            f = Sigmoid (into_f)
            candidate = Tanh (x_candidate)
            kept = Mul (f, c)
            added = Mul (i, candidate)
            next_c = Add (kept, added)
            c_o = MatMul (next_c, peep_o)
            into_o = Add (x_o, c_o)
            o = Sigmoid (into_o)
            squashed = Tanh (next_c)
            next_h = Mul (o, squashed)
            response = Identity (next_h)
        }
    >
}
"""


class _ExportedLayer(nn.Module):
    """Has a layer's weights, under the same names, and stands for it in a trace."""

    def __init__(self, layer: PeepholeLayer) -> None:
        super().__init__()
        self.from_input, self.from_response = layer.from_input, layer.from_response
        self.from_cell = layer.from_cell

    def forward(self, sequence: Tensor) -> Tensor:
        batch, steps, _ = sequence.shape
        hidden = self.from_response.in_features
        responses = torch.onnx.ops.symbolic(
            f"{_DOMAIN}::Recurrence",
            (
                self.from_input(sequence).transpose(0, 1),
                sequence.new_zeros(batch, hidden),
                self.from_response.weight.T,
                self.from_cell.weight[: 2 * hidden].T,
                self.from_cell.weight[2 * hidden :].T,
            ),
            dtype=sequence.dtype,
            shape=(steps, batch, hidden),
            version=1,
        )
        return responses.transpose(0, 1)


def with_loops(network: Network) -> Network:
    """A copy that can only be exported. Its graph then needs `define_loops`."""
    network = copy.deepcopy(network)
    for lstm in list(network.modules()):
        if isinstance(lstm, HistoricalLSTM):
            layers = (layer for layer in lstm.layers if isinstance(layer, PeepholeLayer))
            lstm.layers = nn.ModuleList(map(_ExportedLayer, layers))
    return network


def define_loops(model: onnx.ModelProto) -> None:
    model.functions.append(onnx.parser.parse_function(_RECURRENCE))
