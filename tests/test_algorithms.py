"""KTS, the knapsack, the greedy choice and typed times, each against a plain definition."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cutdown import UsageError
from cutdown.selection.greedy import best_first
from cutdown.selection.knapsack import knapsack
from cutdown.summary.kts import change_points
from cutdown.timespec import Length, clock, merge, parse_seconds, parse_spans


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


@given(st.lists(st.frozensets(st.integers(0, 15)), max_size=10))
def test_lazy_choice_always_takes_the_greatest_gain(offers):
    covered = set()
    for offer in best_first(len(offers), lambda n: len(offers[n] - covered)):
        assert len(offers[offer] - covered) == max(len(other - covered) for other in offers)
        covered.update(offers[offer])
    assert covered == set().union(*offers)


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("15%", 30),
        ("90s", 90),
        ("2m", 120),
        ("1:30", 90),
        ("1m30s", 90),
        (" 2 Min ", 120),
        (7.5, 7.5),
        ("1:00:00", 200),
        (None, 30),
    ],
)
def test_lengths(text, seconds):
    assert Length.parse(text).of(200) == pytest.approx(seconds)


@pytest.mark.parametrize(
    "text", ["", "0", "-5s", "101%", "0%", "soon", "1:75", "nan", "inf", "1 5"]
)
def test_bad_lengths(text):
    with pytest.raises(UsageError, match="--length"):
        Length.parse(text)


def test_default_length_is_at_least_two_seconds_or_the_whole():
    assert (Length().of(5), Length().of(1.2)) == (2, 1.2)


@given(st.integers(0, 10**6))
def test_shown_times_can_be_typed_back(tenths):
    assert parse_seconds(clock(tenths / 10)) == pytest.approx(tenths / 10)


def test_spans_are_parsed_and_joined():
    assert parse_spans(["1:20-1:35", "0 - 0:10", (90, 100)], "--keep") == [(0, 10), (80, 100)]
    assert merge([(3, 4), (0, 1)], gap_seconds=2) == [(0, 4)]
    with pytest.raises(UsageError, match="--skip"):
        parse_spans("20-10", "--skip")
