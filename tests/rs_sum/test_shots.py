"""KTS and the knapsack, each against a plain definition."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cutdown.rs_sum.knapsack import knapsack
from cutdown.rs_sum.kts import change_points


def subsets(items):
    return (s for size in range(len(items) + 1) for s in itertools.combinations(items, size))


@given(st.integers(1, 10), st.integers(0, 10**6), st.floats(0.05, 3))
def test_kts_finds_the_exact_optimum(count, seed, penalty):
    features = np.random.default_rng(seed).normal(size=(count, 3))

    def objective(points):
        scatter = sum(
            ((part - part.mean(axis=0)) ** 2).sum() for part in np.split(features, points)
        )
        m = len(points)
        return scatter + (penalty * m / 2 * (math.log(count / m) + 1) if m else 0)

    best = min(objective(points) for points in subsets(range(1, count)))
    assert objective(list(change_points(features, penalty=penalty))) == pytest.approx(best)


def test_kts_recovers_known_shots_across_its_windows():
    random = np.random.default_rng(0)
    lengths = random.choice([4, 9, 30, 128, 700], 60)
    features = np.repeat(random.normal(size=(60, 16)), lengths, axis=0)
    features += random.normal(0, 0.03, features.shape)
    assert change_points(features).tolist() == np.cumsum(lengths)[:-1].tolist()


@given(st.lists(st.tuples(st.floats(0, 1), st.integers(1, 12)), max_size=9), st.integers(0, 30))
def test_knapsack_is_exact(items, capacity):
    values, weights = np.array([v for v, _ in items]), np.array([w for _, w in items], int)
    chosen = knapsack(values, weights, capacity)
    fitting = (s for s in subsets(items) if sum(w for _, w in s) <= capacity)
    assert weights[chosen].sum() <= capacity
    assert values[chosen].sum() == pytest.approx(max(sum(v for v, _ in s) for s in fitting))
