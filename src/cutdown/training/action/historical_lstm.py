"""The Historical LSTM (Cai et al.): stacked peephole cells under a historical state.

Equation numbers are the paper's. Its loss ε needs the true label, which prediction must not see,
so ε here is the entropy of the prediction, in training too.
"""

from typing import Literal

import torch
from torch import Tensor, nn

History = Literal["none", "printed", "convex", "cumulative"]

_TINY = 1e-6


class PeepholeLayer(nn.Module):
    """Eq. 3 to 7. Gates are packed in the order i, f, c, o."""

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.from_input = nn.Linear(inputs, 4 * hidden)  # U and b
        self.from_response = nn.Linear(hidden, 4 * hidden, bias=False)  # W
        self.from_cell = nn.Linear(hidden, 3 * hidden, bias=False)  # P, for i, f and o
        with torch.no_grad():
            self.from_input.bias[hidden : 2 * hidden] = 1  # remember, until taught otherwise
            self.from_cell.weight *= 0.1

    def forward(self, sequence: Tensor) -> Tensor:
        h = c = peep_i = peep_f = sequence.new_zeros(sequence.shape[0], self.from_cell.in_features)
        recurrent, peepholes = self.from_response.weight.T, self.from_cell.weight.T
        responses = []
        for given in self.from_input(sequence).unbind(1):
            i, f, candidate, o = torch.addmm(given, h, recurrent).chunk(4, dim=1)
            c = (f + peep_f).sigmoid() * c + (i + peep_i).sigmoid() * candidate.tanh()  # Eq. 3 to 5
            peep_i, peep_f, peep_o = (c @ peepholes).chunk(3, dim=1)
            h = (o + peep_o).sigmoid() * c.tanh()  # Eq. 6 and 7
            responses.append(h)
        return torch.stack(responses, dim=1)


class HistoricalLSTM(nn.Module):
    """Maps batch × steps × inputs to batch × classes logits. `history` picks the update:

    - "none": a plain LSTM, where l_t = h_t.
    - "printed": Eq. 8 to 10 to the letter, though α ≤ 0 in its own branch.
    - "convex": α = sigmoid(Eq. 9), and a reset to the mean of the last τ + 1 responses, as the
      paper's prose has it.
    - "cumulative": α_t = w_t / (w_1 + … + w_t) with w_t = exp(a·h_t − β ε_t). Each response keeps
      the share that its own confidence earned, so there is nothing to truncate.
    """

    def __init__(
        self,
        inputs: int,
        classes: int,
        *,
        hidden: int = 128,
        layers: int = 1,
        history: History = "cumulative",
        tau: int = 3,
        dropout: float = 0.0,
    ) -> None:
        super().__init__()
        self.history, self.tau = history, tau
        self.layers = nn.ModuleList(
            PeepholeLayer(hidden if n else inputs, hidden) for n in range(layers)
        )
        self.dropout = nn.Dropout(dropout)
        self.response_logits = nn.Linear(hidden, classes)  # c + V h_t
        self.state_logits = nn.Linear(hidden, classes)  # d + Q l_t
        if history == "cumulative":
            self.salience = nn.Linear(hidden + 1, 1, bias=False)  # a and −β
            with torch.no_grad():
                self.salience.weight[0, -1] = -1

    def forward(self, sequence: Tensor) -> Tensor:
        """Eq. 11, before its softmax."""
        logits: Tensor = self.state_logits(self.states(self.responses(sequence))[:, -1])
        return logits

    def responses(self, sequence: Tensor) -> Tensor:
        """The top layer's h_t for every step."""
        for layer in self.layers:
            sequence = self.dropout(layer(sequence))
        return sequence

    def states(self, responses: Tensor) -> Tensor:
        """The historical state l_t for every step."""
        if self.history == "none":
            return responses
        losses = entropy(self.response_logits(responses)).detach()
        if self.history == "cumulative":
            weights = self.salience(torch.cat([responses, losses], dim=-1)).clamp(-20, 20).exp()
            states: Tensor = (weights * responses).cumsum(dim=1) / weights.cumsum(dim=1)
            return states
        steps = [responses[:, 0]]
        for t in range(1, responses.shape[1]):
            steps.append(self._update(steps[-1], responses[:, : t + 1], losses[:, t]))
        return torch.stack(steps, dim=1)

    def _update(self, state: Tensor, so_far: Tensor, response_loss: Tensor) -> Tensor:
        state_loss = entropy(self.state_logits(state)).detach()
        alpha = 0.5 * torch.log(state_loss / response_loss)  # Eq. 9
        if self.history == "printed":
            # Eq. 10. It is undefined for t ≤ τ, where the latest response stands in.
            reset = so_far[:, min(self.tau, so_far.shape[1] - 1) :].mean(dim=1)
        else:
            alpha, reset = alpha.sigmoid(), so_far[:, -(self.tau + 1) :].mean(dim=1)
        blended = alpha * so_far[:, -1] + (1 - alpha) * state
        return torch.where(response_loss >= state_loss, blended, reset)  # Eq. 8


def entropy(logits: Tensor) -> Tensor:
    return _TINY - (logits.softmax(dim=-1) * logits.log_softmax(dim=-1)).sum(dim=-1, keepdim=True)
