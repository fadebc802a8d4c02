"""One layer of peephole cells: Eq. 3 to 7 of the Historical LSTM's paper.

A step is a dozen tiny operations, and recording each for autograd costs more than doing it. So a
whole sequence is one autograd function, with its derivative written out. Its tensors are
steps × batch × features.
"""

from typing import Any

import torch
from torch import Tensor, nn

_OPEN_GATE, _CLOSED_GATE = 2.0, -1.0
_IDENTITY_GAIN = 1.3
"""Makes up for what gates that are only nearly open hold back."""
_IDENTITY_NOISE = 0.3
"""The share that is kept of the random weights."""


class PeepholeLayer(nn.Module):
    """Maps batch × steps × inputs to batch × steps × hidden. Gates are packed as i, f, c, o."""

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.from_input = nn.Linear(inputs, 4 * hidden)  # U and b
        self.from_response = nn.Linear(hidden, 4 * hidden, bias=False)  # W
        self.from_cell = nn.Linear(hidden, 3 * hidden, bias=False)  # P, for i, f and o
        with torch.no_grad():
            self.from_input.bias[hidden : 2 * hidden] = 1  # remember, until taught otherwise
            self.from_cell.weight *= 0.1

    def initialise_for_depth(self) -> None:
        """Under PyTorch's usual small weights, the input has faded away by the fifth layer."""
        for gate in self.from_input.weight.chunk(4):
            nn.init.xavier_uniform_(gate.detach())
        for gate in self.from_response.weight.chunk(4):
            nn.init.orthogonal_(gate.detach())

    def start_as_identity(self) -> None:
        """Pass the layer below through, so that a deep stack starts out as a shallow one."""
        with torch.no_grad():
            self.from_input.weight *= _IDENTITY_NOISE
            self.from_response.weight *= _IDENTITY_NOISE
            _, _, candidate, _ = self.from_input.weight.chunk(4)
            candidate += _IDENTITY_GAIN * torch.eye(len(candidate))
            i, f, _, o = self.from_input.bias.chunk(4)
            i[:], f[:], o[:] = _OPEN_GATE, _CLOSED_GATE, _OPEN_GATE

    def forward(self, sequence: Tensor) -> Tensor:
        given = self.from_input(sequence)
        weights = (self.from_response.weight, self.from_cell.weight)
        responses: Tensor = _Recurrence.apply(given.transpose(0, 1), *weights)
        return responses.transpose(0, 1).contiguous()


class _Recurrence(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, given: Tensor, recurrent: Tensor, peepholes: Tensor) -> Tensor:
        """From U x_t + b to h_t, for every t. The gates are worked out in place."""
        steps, batch, _ = given.shape
        hidden = recurrent.shape[1]
        gates = given.to(recurrent.dtype, copy=True, memory_format=torch.contiguous_format)
        # Both begin with the zeros that come before the first step.
        cells, responses = (gates.new_zeros(steps + 1, batch, hidden) for _ in range(2))
        peep_i_f, peep_o = peepholes.T.split(2 * hidden, dim=1)
        onward = recurrent.T
        packed, i_f = gates.unbind(), gates[..., : 2 * hidden].unbind()
        i, f, candidate, o = (gate.unbind() for gate in gates.chunk(4, dim=2))
        c, h = cells.unbind(), responses.unbind()
        for t in range(steps):
            packed[t].addmm_(h[t], onward)
            i_f[t].addmm_(c[t], peep_i_f).sigmoid_()  # Eq. 3 and 4
            torch.addcmul(f[t] * c[t], i[t], candidate[t].tanh_(), out=c[t + 1])  # Eq. 5
            o[t].addmm_(c[t + 1], peep_o).sigmoid_()  # Eq. 6
            torch.mul(o[t], c[t + 1].tanh(), out=h[t + 1])  # Eq. 7
        context.save_for_backward(gates, cells, responses, recurrent, peepholes)
        return responses[1:].clone()

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(context: Any, d_responses: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Backpropagation through time. `d_x` is the loss's derivative with respect to x."""
        gates, cells, responses, recurrent, peepholes = context.saved_tensors
        hidden = recurrent.shape[1]
        # Each gate's slope is multiplied in place by the derivative that reaches it.
        d_gates, cell_slopes = _slopes(gates, cells)
        d_packed, d_i_f = d_gates.unbind(), d_gates[..., : 2 * hidden].unbind()
        d_i_f_candidate = d_gates[..., : 3 * hidden].unflatten(2, (3, hidden)).unbind()
        d_o, f = d_gates[..., 3 * hidden :].unbind(), gates[..., hidden : 2 * hidden].unbind()
        peep_i_f, peep_o = peepholes.split(2 * hidden)
        d_c, d_later_gates = torch.zeros_like(cells[0]), torch.zeros_like(gates[0])
        for t in reversed(range(len(gates))):
            d_h = torch.addmm(d_responses[t], d_later_gates, recurrent)
            d_c.addcmul_(d_h, cell_slopes[t]).addmm_(d_o[t].mul_(d_h), peep_o)
            d_i_f_candidate[t].mul_(d_c[:, None])
            d_c.mul_(f[t]).addmm_(d_i_f[t], peep_i_f)
            d_later_gates = d_packed[t]
        d_peepholes = [
            _summed_products(d_gates[..., : 2 * hidden], cells[:-1]),
            _summed_products(d_gates[..., 3 * hidden :], cells[1:]),
        ]
        return d_gates, _summed_products(d_gates, responses[:-1]), torch.cat(d_peepholes)


def _slopes(gates: Tensor, cells: Tensor) -> tuple[Tensor, Tensor]:
    """Of c_t by what enters i, f and the candidate, and of h_t by what enters o; of h_t by c_t."""
    i, _, candidate, o = gates.chunk(4, dim=2)
    squashed = cells[1:].tanh()
    slopes = torch.addcmul(gates, gates, gates, value=-1)  # of a sigmoid
    of_i, of_f, of_candidate, of_o = slopes.chunk(4, dim=2)
    of_i.mul_(candidate)
    of_f.mul_(cells[:-1])
    torch.addcmul(i, i, candidate.square(), value=-1, out=of_candidate)
    of_o.mul_(squashed)
    return slopes, torch.addcmul(o, o, squashed.square(), value=-1)


def _summed_products(d_outputs: Tensor, inputs: Tensor) -> Tensor:
    """The derivative with respect to a matrix that is applied at every step."""
    return d_outputs.flatten(0, 1).T @ inputs.flatten(0, 1)
