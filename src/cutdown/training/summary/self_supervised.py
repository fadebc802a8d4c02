"""Trains the reconstructor on unlabelled features (RS-SUM, sections 2.2 and 3.2)."""

import hashlib
import logging
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save as serialize

from cutdown import progress
from cutdown.arrays import Array
from cutdown.errors import CutdownError
from cutdown.files import atomic
from cutdown.models.runtime import Device
from cutdown.rs_sum.embedding import embed, shot_starts
from cutdown.rs_sum.kts import segment_ids
from cutdown.rs_sum.restorative import MASKED
from cutdown.rs_sum.splits import SEGMENT_LENGTH, segments
from cutdown.training.export import model_card, save, to_onnx, torch_device
from cutdown.training.schedule import set_rate, warm_cosine
from cutdown.training.summary.masking import mask_windows
from cutdown.training.summary.reconstructor import Reconstructor, restoration_loss

log = logging.getLogger(__name__)

_HAS_BFLOAT16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
"""Where the processor has it, it nearly triples the speed of the paper's recipe."""
_SEGMENTS_AT_ONCE = 16
"""A batch is summed in parts this size, which stay in the processor's cache."""


@dataclass(frozen=True)
class Recipe:
    hidden: int
    epochs: int
    batch_size: int
    learning_rate: float
    segment_length: int = SEGMENT_LENGTH
    seed: int = 0


PRESETS = {
    "small": Recipe(hidden=128, epochs=30, batch_size=16, learning_rate=3e-3),
    "paper": Recipe(hidden=512, epochs=250, batch_size=256, learning_rate=1e-2),
}


def fit_reconstructor(
    videos: Sequence[Array], recipe: Recipe, device: Device = "auto", checkpoint: Path | None = None
) -> tuple[Reconstructor, list[float]]:
    """Return the last epoch's model and each epoch's loss. A `checkpoint` is resumed and kept."""
    torch.manual_seed(recipe.seed)
    shots = [segment_ids(shot_starts(embed(video))[1:], len(video)) for video in videos]
    model = Reconstructor(videos[0].shape[1], recipe.hidden)
    total = np.sum([video.sum(axis=0, dtype=float) for video in videos], axis=0)
    model.centre.copy_(torch.tensor(total / sum(map(len, videos))))
    model.to(torch_device(device)).train()
    optimizer = torch.optim.AdamW(model.parameters())
    run = hashlib.sha256(repr((recipe, [*map(len, videos)])).encode() + total.tobytes()).hexdigest()
    losses = _resume(checkpoint, run, model, optimizer) if checkpoint else []
    with progress.stage("Pretraining", recipe.epochs) as advance:
        advance(len(losses))
        for epoch in range(len(losses), recipe.epochs):
            losses.append(_run_epoch(model, optimizer, videos, shots, recipe, epoch))
            if checkpoint:
                _save_checkpoint(checkpoint, run, model, optimizer, losses)
            advance(1)
    return model.eval(), losses


def save_reconstructor(
    model: Reconstructor, path: Path, features: str, recipe: Recipe, provenance: dict[str, Any]
) -> None:
    examples = {
        "frames": torch.zeros(5, len(model.centre)),
        "slots": torch.zeros(3, 4, dtype=torch.int64),
        "counts": torch.ones(3, 4),
    }
    free = {"frames": (0,), "slots": (0, 1), "counts": (0, 1)}
    card = model_card(
        "reconstructor", features, provenance | asdict(recipe), segment_length=recipe.segment_length
    )
    save(to_onnx(model, examples, free, card), path)


def _run_epoch(
    model: Reconstructor,
    optimizer: torch.optim.Optimizer,
    videos: Sequence[Array],
    shots: Sequence[Array],
    recipe: Recipe,
    epoch: int,
) -> float:
    # Each epoch has its own seed, so a resumed run equals an unbroken one.
    random = np.random.default_rng([recipe.seed, epoch])
    torch.manual_seed(random.integers(2**31))
    parts = [
        (number, segment)
        for number, video in enumerate(videos)
        for segment in segments(len(video), recipe.segment_length, random)
    ]
    order = random.permutation(len(parts))
    batches = np.split(order, range(recipe.batch_size, len(order), recipe.batch_size))
    summed = 0.0
    for step, batch in enumerate(batches):
        done = (epoch + (step + 0.5) / len(batches)) / recipe.epochs
        set_rate(optimizer, recipe.learning_rate * warm_cosine(done))
        optimizer.zero_grad()
        for some in np.array_split(batch, -(-len(batch) // _SEGMENTS_AT_ONCE)):
            chosen = [(videos[v][at], shots[v][at]) for v, at in (parts[i] for i in some)]
            loss = _masked_loss(model, chosen, random) * len(some)
            (loss / len(batch)).backward()
            summed += loss.item()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 5.0)
        optimizer.step()
    return summed / len(parts)


def _masked_loss(
    model: Reconstructor, batch: list[tuple[Array, Array]], random: np.random.Generator
) -> torch.Tensor:
    """The mean loss over the chosen frames of some segments, each given as features and shots."""
    slots = np.full((len(batch), max(len(shots) for _, shots in batch)), MASKED)
    present, scored = np.zeros(slots.shape, bool), np.zeros(slots.shape, bool)
    first = 0
    for row, (_, shots) in enumerate(batch):
        shows, scored[row, : len(shots)] = mask_windows(shots, random)
        slots[row, : len(shots)] = np.where(shows == MASKED, MASKED, shows + first)
        present[row, : len(shots)] = True
        first += len(shots)
    frames, shown, counts, targets, outputs = (
        torch.from_numpy(array).to(model.centre.device)
        for array in (
            np.concatenate([f for f, _ in batch]),
            slots,
            present,
            scored[present],
            scored,
        )
    )
    frames = frames.float()
    with torch.autocast("cpu", enabled=_HAS_BFLOAT16):
        restored = model.decode(model.encode(frames, shown, counts.float())[outputs])
    return restoration_loss(frames[targets], restored.float()).mean()


def _save_checkpoint(
    path: Path,
    run: str,
    model: Reconstructor,
    optimizer: torch.optim.Optimizer,
    losses: list[float],
) -> None:
    tensors = {f"model/{name}": value for name, value in model.state_dict().items()}
    for number, state in optimizer.state_dict()["state"].items():
        tensors |= {f"{number}/{name}": value for name, value in state.items()}
    tensors["losses/all"] = torch.tensor(losses, dtype=torch.float64)
    with atomic(path) as draft:
        draft.write_bytes(serialize(tensors, {"run": run}))


def _resume(
    path: Path, run: str, model: Reconstructor, optimizer: torch.optim.Optimizer
) -> list[float]:
    if not path.exists():
        return []
    groups: dict[str, dict[str, torch.Tensor]] = {}
    try:
        with safe_open(path, "pt") as file:
            if (file.metadata() or {}).get("run") != run:
                raise CutdownError(f"{path}: is from other footage or settings; delete it to go on")
            for key in file.keys():  # noqa: SIM118
                group, name = key.split("/")
                groups.setdefault(group, {})[name] = file.get_tensor(key).clone()
    except SafetensorError as error:
        raise CutdownError(f"{path}: is damaged; delete it to start again") from error
    model.load_state_dict(groups.pop("model"))
    losses: list[float] = groups.pop("losses")["all"].tolist()
    state = {int(number): values for number, values in groups.items()}
    optimizer.load_state_dict(optimizer.state_dict() | {"state": state})
    log.info("Resuming after epoch %d", len(losses))
    return losses
