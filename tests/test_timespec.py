"""Times and lengths as people type them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cutdown import UsageError
from cutdown.timespec import Length, clock, merge, parse_seconds, parse_spans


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
    with pytest.raises(UsageError, match="`length`"):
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
