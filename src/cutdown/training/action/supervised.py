"""Trains the action network on labelled tracks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from cutdown import progress
from cutdown.action.recognizer import WINDOW_SHARE, Recognizer
from cutdown.action.tracks import POSE_WIDTH, Senses, Track
from cutdown.arrays import Array, spread
from cutdown.models.runtime import Device
from cutdown.training.action.augment import Sampler
from cutdown.training.action.network import ActionNetwork, Shape
from cutdown.training.action.recall import Memory
from cutdown.training.export import torch_device
from cutdown.training.schedule import one_thread, set_rate, warm_cosine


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
    mixing: float = 0.4
    spots: bool = True
    seed: int = 0

    def steps(self, clips: int) -> int:
        if self.epochs:
            return -(-self.epochs * clips // self.batch_size)
        return int(np.clip(250 * clips // self.batch_size, 200, 800))


PRESETS = {
    "default": Recipe(),
    "paper": Recipe(
        {"members": 1, "hidden": 30, "layers": 5, "history": "convex",
         "dropout": 0.5, "reduces": False},
        as_paper=True, batch_size=32, learning_rate=1e-3, input_dropout=0, mixing=0,
    ),
}  # fmt: skip
_FOR_APPEARANCE: dict[str, Any] = {"history": "convex", "members": 2}
"""On THETIS the convex reading measures best. It is slower, so fewer networks are averaged."""
_PAPER_L2, _PAPER_DECAY, _PAPER_DECAY_STEPS = 0.004, 0.96, 100_000


@dataclass(frozen=True)
class Lessons:
    """`answers` numbers each clip's label."""

    clips: list[Track]
    answers: Array
    labels: list[str]
    senses: Senses
    background: Sequence[Track] = ()

    def only(self, numbers: Array) -> "Lessons":
        return replace(self, clips=[self.clips[n] for n in numbers], answers=self.answers[numbers])


@dataclass(frozen=True)
class Learned:
    network: ActionNetwork
    recognizer: Recognizer
    memory: Callable[[], Memory]


def fit_actions(
    lessons: Lessons, recipe: Recipe, device: Device = "auto", base: Memory | None = None
) -> Learned:
    torch.manual_seed(recipe.seed)
    hands, steps = lessons.senses.hands, recipe.steps(len(lessons.clips))
    random, has_pose = np.random.default_rng(recipe.seed), lessons.senses.pose
    window = WINDOW_SHARE * float(np.median([clip.duration for clip in lessons.clips]))
    window_seconds = base.window_seconds if base else max(0.2, window) if recipe.spots else None
    network = base.grown(len(lessons.labels) * hands) if base else _new_network(lessons, recipe)
    clips, background = (
        [_reduced(network, t) for t in part] for part in (lessons.clips, lessons.background)
    )
    sampler = Sampler(clips, background, has_pose, window_seconds, random)
    if not base:
        some = np.tile(spread(len(clips), 1000), hands)
        sides = np.arange(len(some)) * hands // len(some)
        network.fit_scale(torch.from_numpy(sampler.actions(some, sides, plain=True)))
    if network.shortcut:
        whole = Sampler(lessons.clips, (), has_pose, window_seconds, random)
        plain = whole.actions(np.arange(len(clips)), np.zeros(len(clips)), plain=True)
        network.fit_shortcut(torch.from_numpy(plain), torch.from_numpy(lessons.answers))
    place = torch_device(device)
    network.to(place).train()
    optimizer = (
        torch.optim.Adam(network.parameters(), weight_decay=_PAPER_L2)
        if recipe.as_paper
        else torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    )
    # Rare labels are drawn as often as common ones.
    chances = 1 / np.bincount(lessons.answers)[lessons.answers]
    size = recipe.batch_size
    with progress.stage("Training", steps) as advance, one_thread():
        for step in range(steps):
            schedule = (
                _PAPER_DECAY ** (step // _PAPER_DECAY_STEPS)
                if recipe.as_paper
                else warm_cosine((step + 0.5) / steps)
            )
            set_rate(optimizer, recipe.learning_rate * schedule * (0.4 if base else 1))
            numbers = random.choice(
                len(clips), size // 2 if base else size, p=chances / chances.sum()
            )
            sides = random.integers(hands, size=len(numbers))
            actions = sampler.actions(numbers, sides, plain=recipe.as_paper)
            answers = lessons.answers[numbers] * hands + sides
            others = sampler.others(len(numbers)) if window_seconds else actions[:0]
            if base:
                actions, answers, others = base.mixed_in(actions, answers, others, random)
            inputs = torch.from_numpy(np.concatenate([actions, others])).to(place)
            optimizer.zero_grad()
            _loss(network, inputs, torch.from_numpy(answers).to(place), recipe, random).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0 * network.shape.members**0.5)
            optimizer.step()
            advance(1)
    network.cpu().eval()

    def run(inputs: Array) -> Array:
        with torch.inference_mode(), one_thread():
            return np.asarray(network(torch.from_numpy(inputs)))

    recognizer = Recognizer(run, lessons.labels, lessons.senses, window_seconds)
    return Learned(
        network,
        recognizer,
        lambda: Memory.of(network, window_seconds, sampler, lessons.answers, base, random),
    )


def _loss(
    network: ActionNetwork,
    inputs: Tensor,
    answers: Tensor,
    recipe: Recipe,
    random: np.random.Generator,
) -> Tensor:
    """`inputs` holds one window for each answer, then windows without an action."""
    count = len(answers)
    values = network.normalised(inputs)
    targets = functional.one_hot(answers, network.shape.classes).float()
    if recipe.mixing:  # mixup: a blend of two actions has the blend of their labels
        shares = torch.from_numpy(random.beta(recipe.mixing, recipe.mixing, (count, 1))).to(values)
        shares = torch.maximum(shares, 1 - shares)
        blended = torch.lerp(values[:count].roll(1, 0), values[:count], shares[..., None])
        values = torch.cat([blended, values[count:]])
        targets = torch.lerp(targets.roll(1, 0), targets, shares)
    present = (torch.arange(len(values), device=values.device) < count).float()
    every_step = targets.repeat_interleave(values.shape[1], dim=0)
    losses = []
    for member in network.members:
        # A dropped input stays dropped for the whole window.
        kept = functional.dropout(torch.ones_like(values[:, :1]), recipe.input_dropout)
        responses, states, presence = member(values * kept)
        losses.append(functional.cross_entropy(states[:count, -1], targets))
        for logits in (responses, states):  # a loss at every step gives ε its meaning
            losses.append(0.25 * functional.cross_entropy(logits[:count].flatten(0, 1), every_step))
        if len(values) > count:
            losses.append(2 * functional.binary_cross_entropy_with_logits(presence[:, 0], present))
    return torch.stack(losses).sum()


def _new_network(lessons: Lessons, recipe: Recipe) -> ActionNetwork:
    first = POSE_WIDTH * lessons.senses.pose
    width = lessons.clips[0].values.shape[1] - first
    sizes = recipe.shape if lessons.senses.pose else _FOR_APPEARANCE | recipe.shape
    network = ActionNetwork(
        Shape(lessons.senses.pose, width, len(lessons.labels) * lessons.senses.hands, **sizes)
    )
    if network.reduces:
        network.fit_components([clip.values[:, first:] for clip in lessons.clips])
    return network


def _reduced(network: ActionNetwork, track: Track) -> Track:
    """The projection is fixed, so it is done once for each track, not for each window."""
    values = track.values.astype(np.float32)
    if network.reduces:
        joints, appearance = np.hsplit(values, [POSE_WIDTH * network.shape.has_pose])
        values = np.hstack([joints, network.project(torch.from_numpy(appearance)).numpy()])
    return Track(track.seconds, values)
