"""The appeal model: a small network that learns, from MobileNet's features, what SigLIP would say.

SigLIP is asked by phrases. The answer to a question is how much better its phrases for "yes"
describe the picture than those for "no", as a logit.
"""

from io import BytesIO
from typing import Any, NamedTuple

import numpy as np
import onnx
import torch
from PIL import Image
from scipy.special import logsumexp
from torch import Tensor, nn

from cutdown.core.arrays import Array
from cutdown.core.threads import map_threads
from cutdown.models.backbone import MOBILENET, load_backbone
from cutdown.models.siglip import embed_texts
from cutdown.training.export import model_card, to_onnx
from cutdown.training.schedule import one_thread
from cutdown.training.summary.appeal_lessons import SIDE, Lessons

_FIREWORKS = "fireworks in the night sky"
_SIGHTS = (
    *("happy people having fun", "a close-up of a smiling face", "a group of friends together"),
    *("a person doing something exciting", "a child playing", "an action shot of a sport"),
    *("a performance on a stage", "an animal, close up", "a vehicle or a boat, close up"),
    *("a close view of an interesting object", "a beautiful view", "a striking landmark"),
    *("a sharp, well-lit photo of a clear subject", "a memorable moment", "a great photo"),
    _FIREWORKS,
)
_DUDS = (
    *("a dark, underexposed picture", "a blurry, out of focus picture", "motion blur"),
    *("the ground", "the floor and feet", "a blank wall", "a texture", "a title card with text"),
    *("an empty scene with no subject", "the empty sky", "an empty road", "empty water"),
    *("a finger covering the lens", "an accidental photo", "a boring photo", "a bad photo"),
)
_PEOPLE = ("a person", "a man", "a woman", "people", "a photo of a person")
_ANIMALS = ("an animal", "an animal, close up")
_NOBODY = (
    *("an empty room", "a landscape", "a street with nobody in it", "an object"),
    *("plants and trees", "a building", "a car", "a texture"),
)
QUESTIONS = {
    "subject": (_SIGHTS, _DUDS),
    "person": (_PEOPLE, (*_NOBODY, "an animal")),
    "animal": (_ANIMALS, (*_NOBODY, "a person")),
    "fireworks": ((_FIREWORKS,), _DUDS),
}
"""In the order of the model's outputs, each with its phrases for yes and for no."""

_LOGITS_A_COSINE = 50
"""Under half of SigLIP's own scale, so that several phrases have a say in each answer."""
_COPIES = 6
"""Each picture is shown so often, as different cameras would have recorded it."""
_HIDDEN_WIDTH = 256
_DROPOUT = 0.5
_EPOCHS = 8
_BATCH = 128
_LEARNING_RATE = 2e-3
_WEIGHT_DECAY = 0.3
_ANSWER_WEIGHT = 1.5
"""Of the error in the answers, beside that in the vector."""


class AppealModel(nn.Module):
    def __init__(self, typical_features: Tensor) -> None:
        super().__init__()
        roots = typical_features.sqrt()
        self.mean, self.deviation = nn.Buffer(roots.mean(dim=0)), nn.Buffer(roots.std())
        self.hidden = nn.Sequential(
            nn.Dropout(_DROPOUT), nn.Linear(len(self.mean), _HIDDEN_WIDTH), nn.GELU()
        )
        self.answers = nn.Linear(_HIDDEN_WIDTH, len(QUESTIONS))

    def describe(self, features: Tensor) -> Tensor:
        """The root keeps a few large features from outweighing the rest."""
        description: Tensor = self.hidden((features.relu().sqrt() - self.mean) / self.deviation)
        return description

    def forward(self, features: Tensor) -> Tensor:
        logits: Tensor = self.answers(self.describe(features))
        return logits


class Examples(NamedTuple):
    features: Array
    """Pictures × copies × MobileNet's features."""
    answers: Array
    seen: Array

    def among(self, rows: Array) -> "Examples":
        return Examples(*(part[rows] for part in self))


def examples_of(lessons: Lessons) -> Examples:
    backbone = load_backbone(MOBILENET, "cpu")

    def embed_copies(row: int) -> list[Array]:
        picture, random = lessons.pictures[row], np.random.default_rng(row)
        copies = [picture, *(_rerecorded(picture, random) for _ in range(_COPIES - 1))]
        return [backbone.embed(copy) for copy in copies]

    features = np.array(list(map_threads(embed_copies, range(len(lessons.pictures)))))
    return Examples(features, answers_of(lessons.seen), lessons.seen)


def answers_of(seen: Array) -> Array:
    """The teacher's logits, pictures × `QUESTIONS`."""

    def fit(phrases: tuple[str, ...]) -> Array:
        logits = _LOGITS_A_COSINE * seen @ embed_texts(phrases).T
        return np.asarray(logsumexp(logits, axis=1) - np.log(len(phrases)))

    return np.column_stack([fit(yes) - fit(no) for yes, no in QUESTIONS.values()])


def _rerecorded(picture: Array, random: np.random.Generator) -> Array:
    """Mirrored, duller, smaller and compressed, as by a cheap camera."""
    mirrored = picture[:, :: random.choice([1, -1])]
    contrast, grey = random.uniform(0.7, 1.1), picture.mean() * random.uniform(0.8, 1.1)
    levels = (grey + contrast * (mirrored - picture.mean())).clip(0, 255).astype(np.uint8)
    size = random.integers(SIDE // 2, SIDE + 1, 2).tolist()
    stored = BytesIO()
    Image.fromarray(levels).resize(size).save(stored, "jpeg", quality=int(random.integers(25, 95)))
    return np.asarray(Image.open(stored).resize((SIDE, SIDE)))


def fit_appeal(examples: Examples) -> AppealModel:
    """It also learns SigLIP's whole vector, which says far more of a picture than the answers."""
    features, answers, seen = (torch.tensor(part, dtype=torch.float32) for part in examples)
    seen = (seen - seen.mean(dim=0)) / seen.std(dim=0).mean()
    torch.manual_seed(0)
    model = AppealModel(features[:, 0])
    to_vector = nn.Linear(_HIDDEN_WIDTH, seen.shape[1])
    optimizer = torch.optim.AdamW(
        [*model.parameters(), *to_vector.parameters()], weight_decay=_WEIGHT_DECAY
    )
    count, copies, _ = features.shape
    batches = torch.cat([torch.randperm(count * copies) for _ in range(_EPOCHS)]).split(_BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, _LEARNING_RATE, len(batches))
    with one_thread():
        for batch in batches:
            rows, description = batch // copies, model.describe(features.flatten(0, 1)[batch])
            vector_loss = nn.functional.mse_loss(to_vector(description), seen[rows])
            answer_loss = nn.functional.mse_loss(model.answers(description), answers[rows])
            optimizer.zero_grad()
            torch.autograd.backward(vector_loss + _ANSWER_WEIGHT * answer_loss)
            optimizer.step()
            schedule.step()
    return model.eval()


def export_appeal(model: AppealModel, provenance: dict[str, Any]) -> onnx.ModelProto:
    card = model_card("appeal", MOBILENET, provenance, outputs=list(QUESTIONS))
    return to_onnx(model, {"features": torch.ones(3, len(model.mean))}, {"features": (0,)}, card)
