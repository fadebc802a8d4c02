"""Trains the action network on labelled tracks."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from cutdown.action.recognizer import WINDOW_SHARE, Recognizer
from cutdown.action.tracks import STEPS, Track
from cutdown.core.arrays import Array
from cutdown.core.progress import stage
from cutdown.models.runtime import Device
from cutdown.training.action.augment import Batch, Sampler
from cutdown.training.action.handedness import right_handed
from cutdown.training.action.historical_lstm import HistoricalLSTM
from cutdown.training.action.losses import label_loss
from cutdown.training.action.network import ActionNetwork, Member, Shape
from cutdown.training.action.paper import PaperTraining
from cutdown.training.action.rehearsal import Base, make_sketches
from cutdown.training.action.training_set import TrainingSet
from cutdown.training.export import torch_device
from cutdown.training.schedule import one_thread, warm_cosine_schedule

MOST_PAPER_STEPS = 48
_USUAL_EPOCHS = 250
_LEAST_WINDOW_SECONDS = 0.2
_MOST_SCALING_CLIPS = 1000
_MARKED_SHARE = 0.25
"""Of each batch's actions, where there is marked footage."""
_LEARNING_RATE, _EXTENDING_RATE = 4e-3, 1.6e-3
"""For a new network, and for a trained one that is extended."""
_WEIGHT_DECAY = 0.05
_MOST_GRADIENT = 2.0
"""The norm of one member's."""
_PRESENCE_LOSS_WEIGHT = 2
_PAPER_INPUT_SPREAD = 0.3
"""Thousands of features of unit spread would saturate the first layer's gates."""


@dataclass(frozen=True)
class FeatureSettings:
    """What suits one kind of features."""

    shape: dict[str, Any]
    """What differs from `Shape`'s defaults."""
    batch_size: int
    least_steps: int
    most_steps: int
    input_dropout: float
    mixup: float
    """The α of the beta distribution from which blends are drawn; 0 for none."""


_FOR_APPEARANCE = FeatureSettings(
    # On THETIS the convex reading measures best. It is slower, so fewer networks are averaged.
    shape={"history": "convex", "members": 2},
    batch_size=64,
    least_steps=200,
    most_steps=800,
    input_dropout=0.2,
    mixup=0.4,
)
# Joints are varied so much as they are drawn that more dropout or blending leaves them unlearned.
_FOR_POSE = FeatureSettings(
    # On untrimmed video a historical state finds no more strokes, and names no more rightly.
    shape={"outline": True, "members": 4, "dropout": 0.1, "history": "none"},
    batch_size=32,
    least_steps=100,
    most_steps=1200,
    input_dropout=0.1,
    mixup=0,
)


@dataclass(frozen=True)
class ActionRecipe:
    shape: dict[str, Any] = field(default_factory=dict)
    """What differs from the usual shape for the features."""
    as_paper: bool = False
    """Whether a new network is trained by `PaperTraining`, which has its own settings."""
    epochs: int | None = None
    """By default, enough for the number of clips."""
    spots: bool = True
    seed: int = 0

    def window_steps(self, data: TrainingSet) -> int:
        """The paper's network sees every frame that was read of a usual clip."""
        if not self.as_paper:
            return STEPS
        frames = np.median([len(clip.seconds) for clip in data.clips])
        return int(np.clip(frames, STEPS, MOST_PAPER_STEPS))

    def steps(self, clips: int, settings: FeatureSettings) -> int:
        if self.epochs:
            return math.ceil(self.epochs * clips / settings.batch_size)
        usual = _USUAL_EPOCHS * clips // settings.batch_size
        return min(max(usual, settings.least_steps), settings.most_steps)


PRESETS = {
    "default": ActionRecipe(),
    "paper": ActionRecipe(
        shape={
            "members": 1,
            "hidden": 30,
            "layers": 5,
            "history": "convex",
            "every_layer": True,
            "outline": False,
            "dropout": 0,
            "reduces": False,
        },
        as_paper=True,
        spots=False,
    ),
}


@dataclass(frozen=True)
class Fitted:
    network: ActionNetwork
    recognizer: Recognizer
    sketches: Callable[[], Array]
    """Makes what a saved model needs in order to be extended."""


def fit_actions(
    data: TrainingSet, recipe: ActionRecipe, device: Device = "auto", base: Base | None = None
) -> Fitted:
    random = np.random.default_rng(recipe.seed)
    data = right_handed(data)
    if not base:  # a model that is extended keeps its own number of steps
        data = data.in_steps(recipe.window_steps(data))
    window_seconds = base.window_seconds if base else _window_seconds(data, recipe)
    network, sampler = untrained(data, recipe, random, window_seconds, base)
    network.to(torch_device(device)).train()
    with one_thread():
        if recipe.as_paper and not base:
            PaperTraining().fit(*paper_inputs(network, sampler), random, recipe.epochs)
        else:
            settings = _settings(data)
            batches = _batches(data, sampler, settings.batch_size, base, random)
            steps = recipe.steps(len(data.clips), settings)
            rate = _EXTENDING_RATE if base else _LEARNING_RATE
            _fit_augmented(network, batches, steps, rate, settings, random)
    network.cpu().eval()

    def run(inputs: Array) -> Array:
        with torch.inference_mode(), one_thread():
            return np.asarray(network(torch.from_numpy(inputs)))

    outline = network.shape.outline
    recognizer = Recognizer(run, data.labels, data.features, window_seconds, outline)
    return Fitted(network, recognizer, lambda: make_sketches(data, sampler, base, random))


def untrained(
    data: TrainingSet,
    recipe: ActionRecipe,
    random: np.random.Generator,
    window_seconds: float | None = None,
    base: Base | None = None,
) -> tuple[ActionNetwork, Sampler]:
    """A network that has only its closed-form parts fitted, and what draws windows for it."""
    torch.manual_seed(recipe.seed)
    classes = len(data.labels) * data.features.hands
    network = base.grown(classes) if base else _new_network(data, recipe, classes)
    outline = network.shape.outline
    sampler = Sampler(_reduced(data, network), window_seconds, random, outline=outline)
    if not base:
        plain = sampler.plain_clips(_MOST_SCALING_CLIPS)
        network.fit_scale(torch.from_numpy(plain.inputs))
        if recipe.as_paper:
            network.scale.mul_(_PAPER_INPUT_SPREAD)
    if network.shortcut:
        unreduced = Sampler(data, window_seconds, random, outline=outline)
        plain = unreduced.plain_clips()
        network.fit_shortcut(torch.from_numpy(plain.inputs), torch.from_numpy(data.answers))
    return network, sampler


def paper_inputs(network: ActionNetwork, sampler: Sampler) -> tuple[HistoricalLSTM, Tensor, Tensor]:
    """The network's one LSTM, every clip's normalised window, and their classes."""
    (member,) = network.members
    assert isinstance(member, Member)
    inputs, allowed = sampler.plain_clips()
    place = network.centre.device
    windows = network.normalised(torch.from_numpy(inputs).to(place))
    return member.lstm, windows, torch.from_numpy(allowed.argmax(axis=1)).to(place)


def _fit_augmented(
    network: ActionNetwork,
    batches: Iterator[Batch],
    steps: int,
    rate: float,
    settings: FeatureSettings,
    random: np.random.Generator,
) -> None:
    weights = list(network.parameters())
    optimizer = torch.optim.AdamW(weights, rate, weight_decay=_WEIGHT_DECAY, fused=True)
    schedule = warm_cosine_schedule(optimizer, steps)
    most_gradient = _MOST_GRADIENT * network.shape.members**0.5
    with stage("Training", steps) as advance:
        for batch in islice(batches, steps):
            inputs, allowed = (torch.from_numpy(part).to(network.centre.device) for part in batch)
            optimizer.zero_grad()
            _loss(network, inputs, allowed, settings, random).backward()
            torch.nn.utils.clip_grad_norm_(weights, most_gradient)
            optimizer.step()
            schedule.step()
            advance(1)


def _settings(data: TrainingSet) -> FeatureSettings:
    return _FOR_POSE if data.features.pose else _FOR_APPEARANCE


def _window_seconds(data: TrainingSet, recipe: ActionRecipe) -> float | None:
    if not recipe.spots:
        return None
    usual_seconds = float(np.median([clip.duration_seconds for clip in data.clips]))
    return max(_LEAST_WINDOW_SECONDS, WINDOW_SHARE * usual_seconds)


def _batches(
    data: TrainingSet,
    sampler: Sampler,
    batch_size: int,
    base: Base | None,
    random: np.random.Generator,
) -> Iterator[Batch]:
    """Each holds one window for each row of `allowed`, then windows without an action."""
    # Rare labels are drawn as often as common ones.
    chances = 1 / np.bincount(data.answers)[data.answers]
    new = batch_size // 2 if base else batch_size
    marked = round(_MARKED_SHARE * new) if sampler.has_marks else 0
    while True:
        numbers = random.choice(len(data.clips), new - marked, p=chances / chances.sum())
        hands = random.integers(data.features.hands, size=len(numbers))
        parts = [sampler.clips(numbers, hands)]
        empties = [sampler.empties(new)] if sampler.spots else []
        if marked:
            parts.append(sampler.marks(marked))
        if base:
            parts.append(base.actions(new, parts[0].allowed.shape[1], random))
        if base and sampler.spots:
            empties.append(base.empties(new, random))
        inputs, allowed = map(np.concatenate, zip(*parts, strict=True))
        if len(parts) > 1:  # mixup blends neighbours, which should be of every source
            order = random.permutation(len(inputs))
            inputs, allowed = inputs[order], allowed[order]
        yield Batch(sampler.with_borrowed_footwork(np.concatenate([inputs, *empties])), allowed)


def _loss(
    network: ActionNetwork,
    inputs: Tensor,
    allowed: Tensor,
    settings: FeatureSettings,
    random: np.random.Generator,
) -> Tensor:
    count = len(allowed)
    values = network.normalised(inputs)
    shares = values.new_ones(count, 1)
    if settings.mixup:  # a blend of two actions has the blend of their labels
        draws = random.beta(settings.mixup, settings.mixup, (count, 1))
        shares = torch.from_numpy(draws).to(values)
        shares = torch.maximum(shares, 1 - shares)
        blended = torch.lerp(values[:count].roll(1, 0), values[:count], shares[..., None])
        values = torch.cat([blended, values[count:]])
    present = (torch.arange(len(values), device=values.device) < count).float()
    losses = []
    for member in network.members:
        # A dropped input stays dropped for the whole window.
        kept = functional.dropout(torch.ones_like(values[:, :1]), settings.input_dropout)
        readings, presence = member(values * kept)
        last = readings[-1].state_logits[:count, -1]
        targets = torch.lerp(_targets(last, allowed.roll(1, 0)), _targets(last, allowed), shares)
        losses.append(label_loss(readings, targets))
        if len(values) > count:
            loss = functional.binary_cross_entropy_with_logits(presence[:, 0], present)
            losses.append(_PRESENCE_LOSS_WEIGHT * loss)
    return torch.stack(losses).sum()


def _targets(logits: Tensor, allowed: Tensor) -> Tensor:
    """Where only a side is known, the network's own belief divides it among that side's labels."""
    return logits.detach().masked_fill(~allowed, -math.inf).softmax(dim=1)


def _new_network(data: TrainingSet, recipe: ActionRecipe, classes: int) -> ActionNetwork:
    appearances = [clip.appearance for clip in data.clips if clip.appearance is not None]
    width = appearances[0].shape[1] if appearances else 0
    sizes = _settings(data).shape | recipe.shape
    network = ActionNetwork(Shape(data.features.pose, width, classes, spots=recipe.spots, **sizes))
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
