"""The network against a direct transcription of the paper's equations."""

import numpy as np
import pytest
import torch
from scipy.special import expit, softmax

from cutdown import HistoricalLSTM
from cutdown.training.action.peephole import PeepholeLayer


def transcription(model, sequence):
    weights = {name: value.numpy() for name, value in model.state_dict().items()}
    for layer in range(len(model.layers)):
        (ui, uf, uc, uo), (bi, bf, bc, bo), (wi, wf, wc, wo) = (
            np.split(weights[f"layers.{layer}.{name}"], 4)
            for name in ("from_input.weight", "from_input.bias", "from_response.weight")
        )
        pi, pf, po = np.split(weights[f"layers.{layer}.from_cell.weight"], 3)
        h, c, responses = np.zeros(len(bi)), np.zeros(len(bi)), []
        for x in sequence:
            i = expit(ui @ x + wi @ h + pi @ c + bi)  # 3
            f = expit(uf @ x + wf @ h + pf @ c + bf)  # 4
            c = f * c + i * np.tanh(uc @ x + wc @ h + bc)  # 5
            o = expit(uo @ x + wo @ h + po @ c + bo)  # 6
            h = o * np.tanh(c)  # 7
            responses.append(h)
        sequence = responses

    def predict(head, state):
        return softmax(weights[f"{head}_logits.weight"] @ state + weights[f"{head}_logits.bias"])

    def loss(head, state):
        return 1e-6 - predict(head, state) @ np.log(predict(head, state))

    state, tau, branches, earned = sequence[0], model.tau, set(), 0
    for t, h in enumerate(sequence, 1):
        alpha = 0.5 * np.log(loss("state", state) / loss("response", h))  # 9
        if model.history == "cumulative":
            weight = np.exp(weights["salience.weight"][0] @ [*h, loss("response", h)])
            earned += weight
            state = state + weight / earned * (h - state)
        elif model.history == "none" or t == 1:
            state = h
        elif loss("response", h) >= loss("state", state):  # 8
            alpha = alpha if model.history == "printed" else expit(alpha)
            state = alpha * h + (1 - alpha) * state
            branches.add("blend")
        elif model.history == "printed":
            state = (
                sum(sequence[k - 1] / (t - tau) for k in range(tau + 1, t + 1)) if t > tau else h
            )  # 10
            branches.add("reset")
        else:
            state = np.mean(sequence[max(0, t - 1 - tau) : t], axis=0)
            branches.add("reset")
    return predict("state", state), branches  # 11


@pytest.mark.parametrize("history", ["none", "printed", "convex", "cumulative"])
@pytest.mark.parametrize("tau", [2, 5])
def test_it_equals_the_equations(history, tau):
    taken = set()
    for seed in range(4):  # one set of weights may keep to one branch
        torch.manual_seed(seed)
        model = HistoricalLSTM(5, 4, hidden=6, layers=3, history=history, tau=tau).double().eval()
        for parameter in model.parameters():
            torch.nn.init.normal_(parameter, std=0.7)
        batch = torch.randn(6, 9, 5, dtype=torch.float64)
        expected, branches = zip(*(transcription(model, x.numpy()) for x in batch), strict=True)
        chances = model(batch).softmax(dim=1).detach().numpy()
        assert chances == pytest.approx(np.array(expected), abs=1e-8)
        taken.update(*branches)
    assert taken == ({"blend", "reset"} if history in ("printed", "convex") else set())


def test_the_written_out_derivative_is_right():
    torch.manual_seed(0)
    layer = PeepholeLayer(3, 2).double()
    names = [name for name, _ in layer.named_parameters()]

    def responses(sequence, *weights):
        return torch.func.functional_call(layer, dict(zip(names, weights, strict=True)), sequence)

    weights = [torch.randn_like(weight, requires_grad=True) for weight in layer.parameters()]
    sequence = torch.randn(2, 5, 3, dtype=torch.float64, requires_grad=True)
    assert torch.autograd.gradcheck(responses, (sequence, *weights))


def test_each_layer_can_pass_its_state_up():
    model = HistoricalLSTM(
        5, 4, hidden=6, layers=3, history="convex", every_layer=True, passes_states=True
    )
    readings = model.readings(torch.randn(2, 9, 5))
    assert len(readings) == 3
    for layer, below, own in zip(model.layers[1:], readings, readings[1:], strict=False):
        assert torch.equal(own.responses, layer(below.states))
        assert not torch.equal(below.states, below.responses)


def test_a_new_deep_stack_passes_its_first_layer_through():
    torch.manual_seed(0)
    model = HistoricalLSTM(5, 4, hidden=30, layers=5, history="none", every_layer=True)
    first, *_, top = (reading.responses for reading in model.readings(torch.randn(8, 16, 5)))
    assert torch.cosine_similarity(first.flatten(), top.flatten(), dim=0) > 0.4
