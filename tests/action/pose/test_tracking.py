"""Following players, with a stand-in for the pose model that knows where they are."""

import numpy as np
import pytest

from cutdown.action.pose import follower, tracing, tracking
from cutdown.action.pose.blazepose import Body, Region
from cutdown.action.pose.follower import Follower, Held, Lost, NewShot
from cutdown.action.pose.roles import is_off_the_ground
from cutdown.action.pose.search import Look

NEAR, FAR = Region(500, 600, 300), Region(520, 150, 100)
OTHER = Region(900, 600, 320)
SIZE = (1280, 720)


def body(region):
    return region and Body(1.0, region, np.zeros((15, 6)))


class KnowingSearch:
    """A frame is its people: the best for the near role, the best for the far one, and the rest."""

    def __init__(self, look, others, size, player, near):
        self._best = body(look.frame[player == "far"])
        self._people = look.frame

    def best(self, last_seen, *, is_new_shot):
        return self._best

    def better_than(self, held):
        return self._best if self._best and self._best.region != held.region else None

    def beside(self, player, known):
        taken = [player.region, *known]
        return [body(each) for each in self._people[2:] if each and each not in taken]

    def activity(self, region):
        return 1.0


@pytest.fixture(autouse=True)
def stand_in(monkeypatch):
    def find_near(people, guess):
        own = [each for each in people if each and (each.side < 250) == (guess.side < 250)]
        return body(next((each for each in own if abs(each.x - guess.x) < 100), None))

    monkeypatch.setattr(follower, "Search", KnowingSearch)
    monkeypatch.setattr(tracing, "_find_near", find_near)


def looks(where, count):
    """`where` gives the people in a frame, by its number."""
    return [Look(number / 10, where(number), np.zeros((8, 8), np.uint8)) for number in range(count)]


def follow(where, count):
    """The frames in which each player was seen."""
    seen = {"near": [], "far": []}
    for pose in tracking.follow(looks(where, count), SIZE, "far"):
        seen[pose.player].append(round(10 * pose.seconds))
    return {player: sorted(frames) for player, frames in seen.items()}


def takes(where, count):
    return [pose.take for pose in tracking.follow(looks(where, count), SIZE, "near")]


def test_a_player_who_is_found_late_is_followed_back_to_where_they_appeared():
    seen = follow(lambda number: (NEAR if number >= 17 else None, None), 40)
    assert seen == {"near": list(range(17, 40)), "far": []}


def test_a_far_player_who_comes_after_a_long_absence_loses_no_frame():
    for first in (61, 71):
        seen = follow(lambda number, first=first: (NEAR, FAR if number >= first else None), 100)
        assert seen["far"] == list(range(first, 100))


def test_the_near_players_body_is_never_given_to_the_far_one():
    upper_body = Region(510, 550, 200)
    seen = follow(lambda number: (NEAR, upper_body if number >= 14 else FAR), 20)
    assert seen == {"near": list(range(20)), "far": list(range(14))}


def test_a_player_is_held_then_lost_then_held_again():
    frames = looks(lambda number: (None if 13 <= number < 30 else NEAR, None), 40)
    near = Follower(SIZE, "near", shot=0)
    states = [type(near.state)]
    for first in range(0, 40, 10):
        near.follow(frames[first : first + 10], None)
        states.append(type(near.state))
    assert states == [NewShot, Held, Lost, Lost, Held]


@pytest.mark.parametrize(("returns_at", "take"), [(NEAR, 1), (OTHER, 2)])
def test_only_someone_who_is_found_where_the_player_was_lost_goes_on_their_take(returns_at, take):
    people = [NEAR] * 13 + [None] * 17 + [returns_at] * 10
    assert takes(lambda number: (people[number], None), 40) == [1] * 13 + [take] * 10


def test_an_active_player_is_replaced_only_at_their_review():
    found = takes(lambda number: (OTHER if number >= 10 else NEAR, None, NEAR), 60)
    assert found == [1] * 40 + [2] * 20


def partners_frames(where, count):
    poses = tracking.follow(looks(where, count), SIZE, "near", partners=True)
    return sorted(round(10 * pose.seconds) for pose in poses if pose.is_partner)


def test_a_partner_is_followed_beside_the_near_player_from_before_they_were_noticed():
    assert partners_frames(lambda number: (NEAR, None, OTHER), 30) == list(range(30))
    late = partners_frames(lambda number: (NEAR, None, OTHER if number >= 33 else None), 60)
    assert late == list(range(33, 60))


@pytest.mark.parametrize(
    ("other", "is_possible"),
    [(OTHER, True), (FAR, True), (Region(200, 700, 700), True), (Region(1200, 150, 600), False)],
    ids=["partner", "opponent", "passer-by", "giant in the stands"],
)
def test_nobody_is_both_much_larger_and_much_higher_than_the_player(other, is_possible):
    assert is_off_the_ground(other, NEAR) != is_possible


def test_an_opponent_is_no_partner():
    assert partners_frames(lambda number: (NEAR, None, FAR), 30) == []


@pytest.mark.parametrize("seed", range(20))
def test_no_frame_is_given_twice_and_takes_never_go_back(seed):
    random = np.random.default_rng(seed)
    runs = random.choice(3, 40).repeat(random.integers(1, 12, 40))
    frames = looks(lambda number: ((NEAR, OTHER, None)[runs[number]], None), len(runs))
    poses = list(tracking.follow(frames, SIZE, "near"))
    assert (np.diff([pose.seconds for pose in poses]) > 0).all()
    assert set(np.diff([pose.take for pose in poses])) == {0, 1}
