"""Trains the action network on labelled tracks."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.optim.lr_scheduler import LambdaLR

from cutdown.action.recognizer import WINDOW_SHARE, Recognizer
from cutdown.action.tracks import Track
from cutdown.arrays import Array, spread
from cutdown.models.runtime import Device
from cutdown.progress import stage
from cutdown.training.action.augment import Batch, Sampler
from cutdown.training.action.network import ActionNetwork, Shape
from cutdown.training.action.rehearsal import Base, make_sketches
from cutdown.training.action.training_set import TrainingSet
from cutdown.training.export import torch_device
from cutdown.training.schedule import one_thread, warm_cosine_schedule

_USUAL_EPOCHS, _LEAST_STEPS, _MOST_STEPS = 250, 200, 800
_LEAST_WINDOW_SECONDS = 0.2
_MOST_SCALING_CLIPS = 1000
_MARKED_SHARE = 0.35
"""Of each batch's actions, where there is marked footage."""
_EXTENDING_RATE = 0.4
"""The share of the learning rate at which a trained model is extended."""
_WEIGHT_DECAY = 0.05
_MOST_GRADIENT = 2.0
"""The norm of one member's."""
_STEP_LOSS_WEIGHT, _PRESENCE_LOSS_WEIGHT = 0.25, 2
_PAPER_L2, _PAPER_DECAY, _PAPER_DECAY_STEPS = 0.004, 0.96, 100_000
_FOR_APPEARANCE: dict[str, Any] = {"history": "convex", "members": 2}
"""On THETIS the convex reading measures best. It is slower, so fewer networks are averaged."""
_FOR_POSE: dict[str, Any] = {"outline": True}


@dataclass(frozen=True)
class Recipe:
    shape: dict[str, Any] = field(default_factory=dict)
    """What differs from `Shape`'s defaults."""
    as_paper: bool = False
    """Adam with an L2 term, a stepped rate, and no augmentation."""
    epochs: int | None = None
    """By default, enough for the number of clips."""
    batch_size: int = 64
    learning_rate: float = 4e-3
    input_dropout: float = 0.2
    mixup: float = 0.4
    """The α of the beta distribution from which blends are drawn; 0 for none."""
    spots: bool = True
    seed: int = 0

    def steps(self, clips: int) -> int:
        if self.epochs:
            return math.ceil(self.epochs * clips / self.batch_size)
        return min(max(_USUAL_EPOCHS * clips // self.batch_size, _LEAST_STEPS), _MOST_STEPS)


PRESETS = {
    "default": Recipe(),
    "paper": Recipe(
        shape={
            "members": 1,
            "hidden": 30,
            "layers": 5,
            "history": "convex",
            "dropout": 0.5,
            "reduces": False,
        },
        as_paper=True,
        batch_size=32,
        learning_rate=1e-3,
        input_dropout=0,
        mixup=0,
    ),
}


@dataclass(frozen=True)
class Fitted:
    network: ActionNetwork
    recognizer: Recognizer
    sketches: Callable[[], Array]
    """Makes what a saved model needs in order to be extended."""


def fit_actions(
    data: TrainingSet, recipe: Recipe, device: Device = "auto", base: Base | None = None
) -> Fitted:
    torch.manual_seed(recipe.seed)
    random = np.random.default_rng(recipe.seed)
    window_seconds = base.window_seconds if base else _window_seconds(data, recipe)
    classes = len(data.labels) * data.features.hands
    network = base.grown(classes) if base else _new_network(data, recipe, classes)
    outline = network.shape.outline
    sampler = Sampler(_reduced(data, network), window_seconds, random, outline=outline)
    if not base:
        some = spread(len(data.clips), _MOST_SCALING_CLIPS)
        hands = np.repeat(np.arange(data.features.hands), len(some))
        plain = sampler.clips(np.tile(some, data.features.hands), hands, plain=True)
        network.fit_scale(torch.from_numpy(plain.inputs))
    if network.shortcut:
        unreduced = Sampler(data, window_seconds, random, outline=outline)
        every = np.arange(len(data.clips))
        plain = unreduced.clips(every, np.zeros_like(every), plain=True)
        network.fit_shortcut(torch.from_numpy(plain.inputs), torch.from_numpy(data.answers))

    steps = recipe.steps(len(data.clips))
    batches = _batches(data, sampler, recipe, base, bool(window_seconds), random)
    place = torch_device(device)
    network.to(place).train()
    optimizer, schedule = _optimizer(network, recipe, steps, extends=base is not None)
    with stage("Training", steps) as advance, one_thread():
        for _ in range(steps):
            inputs, allowed = (torch.from_numpy(part).to(place) for part in next(batches))
            optimizer.zero_grad()
            _loss(network, inputs, allowed, recipe, random).backward()
            most_gradient = _MOST_GRADIENT * network.shape.members**0.5
            torch.nn.utils.clip_grad_norm_(network.parameters(), most_gradient)
            optimizer.step()
            schedule.step()
            advance(1)
    network.cpu().eval()

    def run(inputs: Array) -> Array:
        with torch.inference_mode(), one_thread():
            return np.asarray(network(torch.from_numpy(inputs)))

    recognizer = Recognizer(run, data.labels, data.features, window_seconds, outline)
    return Fitted(network, recognizer, lambda: make_sketches(data, sampler, base, random))


def _window_seconds(data: TrainingSet, recipe: Recipe) -> float | None:
    if not recipe.spots:
        return None
    usual_seconds = float(np.median([clip.duration_seconds for clip in data.clips]))
    return max(_LEAST_WINDOW_SECONDS, WINDOW_SHARE * usual_seconds)


def _optimizer(
    network: ActionNetwork, recipe: Recipe, steps: int, *, extends: bool
) -> tuple[torch.optim.Optimizer, LambdaLR]:
    rate = recipe.learning_rate * (_EXTENDING_RATE if extends else 1)
    if recipe.as_paper:
        adam = torch.optim.Adam(network.parameters(), rate, weight_decay=_PAPER_L2)
        return adam, LambdaLR(adam, lambda step: _PAPER_DECAY ** (step // _PAPER_DECAY_STEPS))
    adamw = torch.optim.AdamW(network.parameters(), rate, weight_decay=_WEIGHT_DECAY, fused=True)
    return adamw, warm_cosine_schedule(adamw, steps)


def _batches(
    data: TrainingSet,
    sampler: Sampler,
    recipe: Recipe,
    base: Base | None,
    spots: bool,
    random: np.random.Generator,
) -> Iterator[Batch]:
    """Each holds one window for each row of `allowed`, then windows without an action."""
    # Rare labels are drawn as often as common ones.
    chances = 1 / np.bincount(data.answers)[data.answers]
    new = recipe.batch_size // 2 if base else recipe.batch_size
    marked = round(_MARKED_SHARE * new) if sampler.has_marks else 0
    while True:
        numbers = random.choice(len(data.clips), new - marked, p=chances / chances.sum())
        hands = random.integers(data.features.hands, size=len(numbers))
        parts = [sampler.clips(numbers, hands, plain=recipe.as_paper)]
        empties = [sampler.empties(new)] if spots else []
        if marked:
            parts.append(sampler.marks(marked))
        if base:
            parts.append(base.actions(new, parts[0].allowed.shape[1], random))
            empties.append(base.empties(new, random))
        inputs, allowed = map(np.concatenate, zip(*parts, strict=True))
        if len(parts) > 1:  # mixup blends neighbours, which should be of every source
            order = random.permutation(len(inputs))
            inputs, allowed = inputs[order], allowed[order]
        yield Batch(np.concatenate([inputs, *empties]), allowed)


def _loss(
    network: ActionNetwork,
    inputs: Tensor,
    allowed: Tensor,
    recipe: Recipe,
    random: np.random.Generator,
) -> Tensor:
    count = len(allowed)
    values = network.normalised(inputs)
    shares = values.new_ones(count, 1)
    if recipe.mixup:  # a blend of two actions has the blend of their labels
        shares = torch.from_numpy(random.beta(recipe.mixup, recipe.mixup, (count, 1))).to(values)
        shares = torch.maximum(shares, 1 - shares)
        blended = torch.lerp(values[:count].roll(1, 0), values[:count], shares[..., None])
        values = torch.cat([blended, values[count:]])
    present = (torch.arange(len(values), device=values.device) < count).float()
    losses = []
    for member in network.members:
        # A dropped input stays dropped for the whole window.
        kept = functional.dropout(torch.ones_like(values[:, :1]), recipe.input_dropout)
        responses, states, presence = member(values * kept)
        last = states[:count, -1]
        targets = torch.lerp(_targets(last, allowed.roll(1, 0)), _targets(last, allowed), shares)
        losses.append(functional.cross_entropy(last, targets))
        every_step = targets.repeat_interleave(values.shape[1], dim=0)
        for logits in (responses, states):  # a loss at every step gives ε its meaning
            loss = functional.cross_entropy(logits[:count].flatten(0, 1), every_step)
            losses.append(_STEP_LOSS_WEIGHT * loss)
        if len(values) > count:
            loss = functional.binary_cross_entropy_with_logits(presence[:, 0], present)
            losses.append(_PRESENCE_LOSS_WEIGHT * loss)
    return torch.stack(losses).sum()


def _targets(logits: Tensor, allowed: Tensor) -> Tensor:
    """Where only a side is known, the network's own belief divides it among that side's labels."""
    return logits.detach().masked_fill(~allowed, -math.inf).softmax(dim=1)


def _new_network(data: TrainingSet, recipe: Recipe, classes: int) -> ActionNetwork:
    appearances = [clip.appearance for clip in data.clips if clip.appearance is not None]
    width = appearances[0].shape[1] if appearances else 0
    sizes = (_FOR_POSE if data.features.pose else _FOR_APPEARANCE) | recipe.shape
    network = ActionNetwork(Shape(data.features.pose, width, classes, **sizes))
    if network.reduces:
        network.fit_components(appearances)
    return network


def _reduced(data: TrainingSet, network: ActionNetwork) -> TrainingSet:
    """The projection is fixed, so it is done once for each track, not for each window."""

    def reduced(track: Track) -> Track:
        joints, appearance = (
            None if channel is None else channel.astype(np.float32)
            for channel in (track.joints, track.appearance)
        )
        if network.reduces:
            appearance = network.project(torch.from_numpy(appearance)).numpy()
        return replace(track, joints=joints, appearance=appearance)

    return replace(
        data,
        clips=[*map(reduced, data.clips)],
        distant_clips=data.distant_clips and [*map(reduced, data.distant_clips)],
        marked=[replace(video, tracks=[*map(reduced, video.tracks)]) for video in data.marked],
        background=[*map(reduced, data.background)],
    )
