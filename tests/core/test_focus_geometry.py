from fractions import Fraction

import numpy as np
import pytest

from cutdown.core.focus import WHOLE, Box, box_at, is_cropped, keys_within, largest_box

KEYS = [(1, 0, 0, 0.5, 1), (3, 0.4, 0, 0.5, 1)]


def test_a_box_moves_evenly_between_keys_and_rests_outside_them():
    assert [box_at(KEYS, time).left for time in (0, 1, 1.5, 3, 9)] == [0, 0, 0.1, 0.4, 0.4]
    assert box_at(None, 2) == WHOLE
    assert is_cropped(KEYS) and not is_cropped([WHOLE.key(0)]) and not is_cropped(None)


def test_a_part_of_a_movement_is_the_same_movement():
    part = keys_within(KEYS, 0.5, 2)
    assert (part[0][0], part[-1][0]) == (0.5, 2)
    for time in np.linspace(0.5, 2, 7):
        assert box_at(part, time) == pytest.approx(box_at(KEYS, time))


def test_the_largest_box_has_the_shape_that_was_asked_for():
    assert largest_box((1920, 1080), Fraction(1)).pixels((1920, 1080)) == (1080, 1080)
    assert largest_box((900, 1600), Fraction(3, 2)) == (0, 0.3125, 1, 0.375)
    assert largest_box((1920, 1088), Fraction(16, 9)) == WHOLE


def test_closing_in_stays_within_the_box():
    assert Box(0.2, 0, 0.4, 1).closer(0.5, (0.9, 0.5)) == pytest.approx((0.4, 0.25, 0.2, 0.5))
