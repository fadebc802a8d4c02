"""An INVALID score: the paper's network with ε as the paper defines it, the true label's loss.

Each test clip's label then steers its own historical state. This shows how much accuracy such a
leak could add. No model is kept, and only the benchmark comes here.
"""

import numpy as np
from torch import Tensor

from cutdown.models.runtime import Device
from cutdown.training.action.augment import Sampler
from cutdown.training.action.historical_lstm import LEAST_EPSILON, Epsilon
from cutdown.training.action.paper import accuracy_of, fit_as_paper
from cutdown.training.action.supervised import Recipe, paper_inputs, untrained
from cutdown.training.action.training_set import TrainingSet
from cutdown.training.export import torch_device
from cutdown.training.schedule import one_thread


def leaked_accuracy(
    training: TrainingSet, test: TrainingSet, recipe: Recipe, device: Device
) -> float:
    random = np.random.default_rng(recipe.seed)
    steps = recipe.window_steps(training)
    training, test = training.in_steps(steps), test.in_steps(steps)
    network, sampler = untrained(training, recipe, random)
    network.to(torch_device(device))
    with one_thread():
        fit_as_paper(*paper_inputs(network, sampler), random, recipe.epochs, true_labels_loss)
    lstm, windows, answers = paper_inputs(network, Sampler(test, None, random, outline=False))
    return accuracy_of(lstm, windows, answers, true_labels_loss(answers))


def true_labels_loss(answers: Tensor) -> Epsilon:
    def epsilon(logits: Tensor) -> Tensor:
        columns = answers[:, None, None].expand(-1, logits.shape[1], 1)
        return LEAST_EPSILON - logits.log_softmax(dim=-1).gather(-1, columns)

    return epsilon
