"""A linear path from a clip's pooled appearance straight to its logits, beside the LSTM.

An LSTM trained on a few thousand clips cannot use the many weak directions of a backbone's
features. Ridge regression can, in closed form, so the two err differently and their sum beats both.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

_PAIRED = 96
"""The leading components whose products, at one step and at those just after, are pooled too."""
_PENALTY = 0.5
_SPREAD_FLOOR = 0.02
"""This share of the mean spread is added to each, so a constant feature is not magnified."""
_GAIN = 12.0
"""Turns ridge's 0-to-1 outputs into logits."""


class Shortcut(nn.Module):
    def __init__(self, width: int, classes: int) -> None:
        super().__init__()
        self.sizes = [width, width, 4 * width, *[_PAIRED**2] * 3]
        self.scales = nn.Buffer(torch.ones(2, width))
        self.centre = nn.Buffer(torch.zeros(sum(self.sizes)))
        self.weights = nn.Buffer(torch.zeros(sum(self.sizes), classes))

    def forward(self, appearance: Tensor, components: Tensor) -> Tensor:
        """Both are windows × steps × features: the backbone's, and those that the LSTM gets."""
        return self._balanced(self._pooled(appearance, components)) @ self.weights

    def fit(self, appearance: Tensor, components: Tensor, answers: Tensor) -> None:
        between_clips = appearance.mean(dim=1).std(dim=0)
        within_clips = appearance.var(dim=1).mean(dim=0).sqrt()
        for scale, spread in zip(self.scales, (between_clips, within_clips), strict=True):
            spread = spread.nan_to_num()
            scale.copy_(1 / (spread + _SPREAD_FLOOR * spread.mean() + 1e-6))
        pooled = self._pooled(appearance, components)
        self.centre.copy_(pooled.mean(dim=0))
        inputs, classes = self._balanced(pooled), self.weights.shape[1]
        kernel = inputs @ inputs.T + _PENALTY * torch.eye(len(inputs))
        targets = functional.one_hot(answers, classes).float() - 1 / classes
        duals = torch.linalg.solve(kernel, targets)
        self.weights.copy_(_GAIN * inputs.T @ duals)

    def _pooled(self, appearance: Tensor, components: Tensor) -> Tensor:
        mean = appearance.mean(dim=1, keepdim=True)
        change = (appearance - mean) * self.scales[1]
        leading = functional.normalize(components[..., :_PAIRED], dim=-1)
        parts = (
            mean * self.scales[0],
            change.square().mean(dim=1).sqrt(),  # how much each feature varies
            change.unflatten(1, (4, -1)).mean(dim=2),  # its mean in each quarter of the clip
            # Products of components at one step, one step apart, and two to four steps apart.
            leading.mT @ leading,
            leading[:, 1:].mT @ leading[:, :-1],
            leading[:, 4:].mT @ (leading[:, :-4] + leading[:, 1:-3] + leading[:, 2:-2]),
        )
        return torch.cat([part.flatten(1) for part in parts], dim=1)

    def _balanced(self, pooled: Tensor) -> Tensor:
        """Each kind of statistic gets unit length, whatever its size."""
        parts = (pooled - self.centre).split(self.sizes, dim=1)
        return torch.cat([functional.normalize(part, dim=1) for part in parts], dim=1)
