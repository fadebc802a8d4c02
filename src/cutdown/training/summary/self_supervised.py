"""Trains the reconstructor on unlabelled features (RS-SUM, sections 2.2 and 3.2)."""

import hashlib
import math
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import onnx
import torch
from torch.optim.lr_scheduler import LRScheduler

from cutdown.core import progress
from cutdown.core.arrays import Array
from cutdown.models.runtime import Device
from cutdown.rs_sum.embedding import embed, shot_starts
from cutdown.rs_sum.kts import segment_ids
from cutdown.rs_sum.restorative import MASKED
from cutdown.rs_sum.splits import SEGMENT_LENGTH, segments
from cutdown.training.export import model_card, to_onnx, torch_device
from cutdown.training.schedule import warm_cosine_schedule
from cutdown.training.summary.masking import AUTHORS_TRAINING_SHARE, TRAINING_SHARE, mask_windows
from cutdown.training.summary.reconstructor import Reconstructor, restoration_loss
from cutdown.training.summary.saved_run import SavedRun

_HAS_BFLOAT16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
"""Where the processor has it, it nearly triples the speed of the paper's recipe."""
_SEGMENTS_AT_ONCE = 16
"""A batch is summed in parts this size, which stay in the processor's cache."""
_MOST_GRADIENT_NORM = 5.0
"""From the authors' code."""


@dataclass(frozen=True)
class PretrainRecipe:
    hidden: int
    """The encoder's width."""
    epochs: int
    batch_size: int
    learning_rate: float
    """At its peak, after the warm-up."""
    segment_length: int = SEGMENT_LENGTH
    seed: int = 0
    masked_share: float = TRAINING_SHARE
    """M_R."""


PRESETS = {
    "small": PretrainRecipe(hidden=128, epochs=30, batch_size=16, learning_rate=3e-3),
    "paper": PretrainRecipe(hidden=512, epochs=250, batch_size=256, learning_rate=1e-2),
}
PRESETS["authors"] = replace(PRESETS["paper"], masked_share=AUTHORS_TRAINING_SHARE)


class Segment(NamedTuple):
    features: Array
    shots: Array
    """The number of each frame's shot."""


def fit_reconstructor(
    videos: Sequence[Array],
    recipe: PretrainRecipe,
    device: Device = "auto",
    saved_run: SavedRun | None = None,
    after_epoch: Callable[[Reconstructor], None] | None = None,
) -> tuple[Reconstructor, list[float]]:
    """Train a reconstructor to restore masked frames.

    Args:
        videos: Each video's features, one row a frame.
        recipe: The network's size and the training's settings.
        device: Where PyTorch runs.
        saved_run: Resumed if it exists, and written after every epoch.
        after_epoch: Is shown the model after every epoch.

    Returns:
        The last epoch's model, and each epoch's mean loss.
    """
    torch.manual_seed(recipe.seed)
    shots = [shot_numbers(video) for video in videos]
    lengths = [len(video) for video in videos]
    feature_sums = np.sum([video.sum(axis=0, dtype=float) for video in videos], axis=0)
    model = Reconstructor(len(feature_sums), recipe.hidden)
    model.centre.copy_(torch.tensor(feature_sums / sum(lengths)))
    model.to(torch_device(device)).train()
    optimizer = torch.optim.AdamW(model.parameters(), lr=recipe.learning_rate)

    run_id = _run_id(recipe, lengths, feature_sums)
    losses = saved_run.resume(run_id, model, optimizer) if saved_run else []
    segment_count = sum(len(segments(length, recipe.segment_length)) for length in lengths)
    epoch_steps = math.ceil(segment_count / recipe.batch_size)
    schedule = warm_cosine_schedule(
        optimizer, recipe.epochs * epoch_steps, steps_done=len(losses) * epoch_steps
    )
    with progress.stage("Pretraining", recipe.epochs) as advance:
        advance(len(losses))
        for epoch in range(len(losses), recipe.epochs):
            losses.append(_run_epoch(model, schedule, videos, shots, recipe, epoch))
            if saved_run:
                saved_run.save(run_id, model, optimizer, losses)
            if after_epoch:
                after_epoch(model)
            advance(1)
    return model.eval(), losses


def shot_numbers(features: Array) -> Array:
    """The number of each frame's shot, by KTS."""
    return segment_ids(shot_starts(embed(features))[1:], len(features))


def export_reconstructor(
    model: Reconstructor, features: str, recipe: PretrainRecipe, provenance: dict[str, Any]
) -> onnx.ModelProto:
    """`features` names the backbone whose features it takes."""
    examples = {
        "frames": torch.zeros(5, len(model.centre)),
        "slots": torch.zeros(3, 4, dtype=torch.int64),
        "counts": torch.ones(3, 4),
    }
    free_axes = {"frames": (0,), "slots": (0, 1), "counts": (0, 1)}
    card = model_card(
        "reconstructor", features, provenance | asdict(recipe), segment_length=recipe.segment_length
    )
    return to_onnx(model, examples, free_axes, card)


def _run_id(recipe: PretrainRecipe, lengths: list[int], feature_sums: Array) -> str:
    """A run is resumed only with the settings and the footage that it began with."""
    settings = repr((asdict(recipe), lengths))
    return hashlib.sha256(settings.encode() + feature_sums.tobytes()).hexdigest()


def _run_epoch(
    model: Reconstructor,
    schedule: LRScheduler,
    videos: Sequence[Array],
    shots: Sequence[Array],
    recipe: PretrainRecipe,
    epoch: int,
) -> float:
    # Each epoch has its own seed, so a resumed run equals an unbroken one.
    random = np.random.default_rng([recipe.seed, epoch])
    torch.manual_seed(random.integers(2**31))
    places = [
        (video, frames)
        for video, features in enumerate(videos)
        for frames in segments(len(features), recipe.segment_length, random)
    ]

    def segment(number: int) -> Segment:
        video, frames = places[number]
        return Segment(videos[video][frames], shots[video][frames])

    order = random.permutation(len(places))
    loss_sum = 0.0
    for first in range(0, len(order), recipe.batch_size):
        batch = order[first : first + recipe.batch_size]
        schedule.optimizer.zero_grad()
        for part in np.array_split(batch, math.ceil(len(batch) / _SEGMENTS_AT_ONCE)):
            own = [segment(number) for number in part]
            loss = masked_loss(model, own, recipe.masked_share, random) * len(part)
            (loss / len(batch)).backward()
            loss_sum += loss.item()
        torch.nn.utils.clip_grad_norm_(model.parameters(), _MOST_GRADIENT_NORM)
        schedule.optimizer.step()
        schedule.step()
    return loss_sum / len(places)


def masked_loss(
    model: Reconstructor, batch: list[Segment], share: float, random: np.random.Generator
) -> torch.Tensor:
    """Mask some segments, and return the mean loss over the frames that were chosen."""
    shape = len(batch), max(len(segment.shots) for segment in batch)
    slots = np.full(shape, MASKED)
    present, chosen = np.zeros(shape, bool), np.zeros(shape, bool)
    first = 0  # where this segment's frames begin among all the batch's
    for row, segment in enumerate(batch):
        length = len(segment.shots)
        shows, chosen[row, :length] = mask_windows(segment.shots, random, share)
        slots[row, :length] = np.where(shows == MASKED, MASKED, shows + first)
        present[row, :length] = True
        first += length

    def tensor(array: Array) -> torch.Tensor:
        return torch.from_numpy(array).to(model.centre.device)

    frames = tensor(np.concatenate([segment.features for segment in batch])).float()
    with torch.autocast("cpu", enabled=_HAS_BFLOAT16):
        encoded = model.encode(frames, tensor(slots), tensor(present).float())
        restored = model.decode(encoded[tensor(chosen)])
    return restoration_loss(frames[tensor(chosen[present])], restored.float()).mean()
