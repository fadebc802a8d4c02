"""RS-SUM's encoder (section 2.1) and its loss (Eq. 1)."""

import torch
from torch import Tensor, nn
from torch.nn import functional

_LEAST_COUNT = 1e-30
"""Stands in for a count of zero, whose logarithm would not be finite."""


class Reconstructor(nn.Module):
    """Compress, one self-attention encoder layer, expand. Attention is full, with no positions."""

    def __init__(
        self, width: int, hidden: int = 512, heads: int = 8, dropout: float = 0.05
    ) -> None:
        super().__init__()
        self.heads = heads
        self.centre = nn.Buffer(torch.zeros(width))
        self.mask = nn.Parameter(torch.zeros(1, hidden))
        self.compress = nn.Linear(width, hidden)
        self.query_key_value = nn.Linear(hidden, 3 * hidden)
        self.merge_heads = nn.Linear(hidden, hidden)
        self.feed_forward = nn.Sequential(
            nn.Linear(hidden, hidden), nn.GELU(), nn.Linear(hidden, hidden)
        )
        self.attention_norm = nn.LayerNorm(hidden)
        self.feed_forward_norm = nn.LayerNorm(hidden)
        self.dropout = nn.Dropout(dropout)
        self.expand = nn.Linear(hidden, width)

    def forward(self, frames: Tensor, slots: Tensor, counts: Tensor) -> Tensor:
        """Restore segments of `frames` (frames × width).

        `slots` (segments × slots) gives the frame that each slot shows, or -1 for a masked one.
        `counts` says how many frames each slot stands for; 0 is padding.
        """
        return self.decode(self.encode(frames, slots, counts))

    def encode(self, frames: Tensor, slots: Tensor, counts: Tensor) -> Tensor:
        # Each frame is projected once, and looked up by every slot that shows it.
        table = torch.cat([self.compress(frames - self.centre), self.mask])
        rows = torch.where(slots < 0, frames.shape[0], slots)
        projected = functional.embedding(rows, self.query_key_value(table))
        by_head = projected.unflatten(-1, (3, self.heads, -1))
        query, key, value = by_head.permute(2, 0, 3, 1, 4)  # each segments × heads × slots × width
        # Adding log n to a key's logit is the same as attending to n copies of it.
        log_counts = counts.clamp(min=_LEAST_COUNT).log()[:, None, None].to(query.dtype)
        attended = functional.scaled_dot_product_attention(query, key, value, log_counts)
        hidden = functional.embedding(rows, table)
        hidden = hidden + self.dropout(self.merge_heads(attended.transpose(1, 2).flatten(2)))
        hidden = self.attention_norm(hidden)
        encoded: Tensor = self.feed_forward_norm(hidden + self.dropout(self.feed_forward(hidden)))
        return encoded

    def decode(self, encoded: Tensor) -> Tensor:
        return functional.linear(encoded, self.expand.weight, self.expand.bias + self.centre)


def restoration_loss(original: Tensor, restored: Tensor) -> Tensor:
    """Eq. 1: L_cos + L_L1, for each frame."""
    cosine = 1 - functional.cosine_similarity(original, restored, dim=-1)
    return cosine + (original - restored).abs().mean(dim=-1)
