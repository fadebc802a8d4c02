"""From candidates to events, with no video: what is counted, whose it is, and by which hand."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cutdown import Event
from cutdown.action.body import network_inputs
from cutdown.action.candidates import Candidate, box_at, one_at_a_time
from cutdown.action.events import decode, rallies_outside
from cutdown.action.features import FeatureSet
from cutdown.action.recognizer import Recognizer
from cutdown.action.stance import stances_of
from cutdown.action.tennis import knows_both_sides
from cutdown.action.tracks import Track, Windows
from cutdown.core.cut import Cut, Seam, SourceInfo
from cutdown.core.rallies import (
    find_rallies,
    is_tennis,
    rallies_of,
    seconds_in_play,
    strokes_by_player,
)
from cutdown.training.action.matching import judge
from cutdown.training.action.training_set import Mark

LABELS = ["backhand", "backhand_slice", "backhand_volley", "forehand", "serve", "smash"]
MODEL = Recognizer(None, LABELS, FeatureSet(True, None), 1.6)
VIDEO = Path("match.mp4")


def stroke(seconds, player="near", presence=0.97, left=(), **right):
    """`right` and `left` give the logits of labels, for a player of that hand."""
    readings = [right or {"forehand": 5}, dict(left)]
    logits = np.array([[own.get(label, -5) for own in readings] for label in LABELS], float)
    return Candidate(seconds, 1, presence, logits, seconds - 1, seconds + 1, player)


def labels(*candidates, **options):
    return [event.label for event in decode(MODEL, candidates, VIDEO, **options).events]


def peaks(events):
    return [event.peak_seconds for event in events]


def test_a_doubtful_swing_is_offered_and_not_counted():
    candidates = [stroke(10), stroke(11.3, "far", 0.3), stroke(12.6), stroke(30, presence=0.6)]
    events, doubtful = decode(MODEL, candidates, VIDEO)
    assert (peaks(events), peaks(doubtful)) == ([10, 12.6, 30], [11.3])


def test_a_lone_players_pace_bears_out_a_doubtful_swing_but_not_across_a_cut():
    assert len(labels(stroke(10), stroke(12.7, presence=0.35), stroke(15.4))) == 3
    assert len(labels(stroke(10), stroke(20, presence=0.35), stroke(30))) == 2
    elsewhere = stroke(12.7, presence=0.35)._replace(track_seconds=12)
    assert len(labels(stroke(10), elsewhere, stroke(15.4))) == 2


def test_a_weak_swing_is_doubtful_unless_a_clear_stroke_is_near():
    weak = stroke(100, presence=0.7)
    assert [peaks(own) for own in decode(MODEL, [weak], VIDEO)] == [[], [100]]
    assert len(labels(stroke(100, presence=0.85))) == 1
    assert len(labels(weak, stroke(120, "far"))) == 2
    assert len(labels(weak, stroke(140))) == 1
    assert len(labels(weak, stroke(120, presence=0.85))) == 1
    assert len(labels(weak, stroke(120)._replace(slowdown=2))) == 1


def test_a_few_weak_swings_or_a_crowds_are_no_drill():
    swings = [stroke(2 * n, presence=0.75) for n in range(4)]
    assert len(labels(*swings)) == 4
    assert labels(*swings[:3], stroke(12, presence=0.75)) == []
    assert labels(*swings[:3], swings[3]._replace(is_partner=True)) == []


@given(st.dictionaries(st.integers(0, 60), st.floats(0.25, 1), max_size=12))
def test_a_swing_is_counted_or_offered_and_a_sure_one_is_counted(presences):
    swings = [stroke(2 * n, presence=presences[n]) for n in sorted(presences)]
    events, doubtful = map(peaks, decode(MODEL, swings, VIDEO))
    assert sorted(events + doubtful) == [each.seconds for each in swings]
    assert all(each.seconds in events for each in swings if each.presence >= 0.8)


def test_no_volley_from_the_baseline():
    swing = stroke(1, backhand_volley=5, backhand_slice=4)
    assert labels(swing) == ["backhand_volley"]
    assert labels(swing._replace(at_baseline=True)) == ["backhand_slice"]


def test_a_partners_swing_must_be_sure():
    swings = [stroke(1, presence=0.6), stroke(5, presence=0.8)]
    decoded = decode(MODEL, [each._replace(is_partner=True) for each in swings], VIDEO)
    assert [peaks(own) for own in decoded] == [[5], [1]]


def test_a_swing_with_no_likely_name_is_doubtful():
    guess = stroke(1, presence=0.6, backhand=4, backhand_slice=4, backhand_volley=4)
    events, doubtful = decode(MODEL, [guess], VIDEO)
    assert (events, peaks(doubtful)) == ([], [1])


def test_two_players_cannot_hit_at_once():
    assert labels(stroke(5, presence=0.9), stroke(5.2, "far", 0.99, backhand=5)) == ["backhand"]


def test_a_drill_of_one_stroke_loses_nothing():
    for label in ("forehand", "serve", "smash", "backhand_volley"):
        drill = [stroke(1.5 * n, presence=0.75, **{label: 5}) for n in range(8)]
        assert labels(*drill) == [label] * 8


def test_the_hand_is_inferred_for_each_player_over_the_whole_video():
    clear = [stroke(400 * n, forehand=0, left={"backhand": 4}) for n in range(3)]
    unclear = {"forehand": 3, "left": {"backhand": 2}}
    found = labels(*clear, stroke(2000, **unclear), stroke(2001.2, "far", **unclear))
    assert found == ["backhand"] * 4 + ["forehand"]


def test_a_change_of_ends_can_change_the_hand():
    right = [stroke(3 * n, forehand=4, left={"backhand": 0}) for n in range(12)]
    left = [stroke(100 + 3 * n, forehand=0, left={"backhand": 4}) for n in range(12)]
    assert labels(*right, *left) == ["forehand"] * 12 + ["backhand"] * 12


def test_a_clear_left_hander_in_another_shot_keeps_their_own_hand():
    right = [stroke(3 * n, forehand=4, left={"backhand": 0}) for n in range(8)]
    odd = stroke(24, forehand=0, left={"backhand": 5})
    assert labels(*right, odd)[-1] == "forehand"
    assert labels(*right, odd._replace(track_seconds=23))[-1] == "backhand"


def test_left_handed_means_it():
    strokes = [stroke(3 * n, forehand=9, left={"backhand": 0}) for n in range(20)]
    assert labels(*strokes, left_hander="near") == ["backhand"] * 20
    assert labels(*strokes, left_hander="far") == ["forehand"] * 20


def test_a_model_of_no_game_needs_a_surer_picture():
    model = replace(MODEL, labels=list("abcdef"))
    candidates = [stroke(1, presence=0.75), stroke(10, presence=0.6)]
    assert [peaks(own) for own in decode(model, candidates, VIDEO)] == [[1], [10]]


def test_one_stroke_among_the_labels_makes_it_tennis():
    for own in (LABELS, ["Serve"], ["flat_serve", "toss"], ["wall drive", "forehand_side"]):
        assert is_tennis(own)
    for own in ([], ["squat", "lunge"], ["observe", "reserve"]):
        assert not is_tennis(own)


def test_each_player_has_one_action_at_a_time():
    ranked = [stroke(5), stroke(5.5), stroke(5.6, "far"), stroke(3)]
    assert [each.seconds for each in one_at_a_time(ranked, 1.6)] == [3, 5, 5.6]


def test_a_twitch_that_ends_one_shot_does_not_hide_the_volley_that_opens_the_next():
    twitch = stroke(4.7, presence=0.3)._replace(end_seconds=5)
    volley = stroke(5.6)._replace(start_seconds=5)
    assert [each.seconds for each in one_at_a_time([twitch, volley], 1.6)] == [5.6]


def test_slow_motion_claims_no_time_beyond_its_own_shot():
    slowed = stroke(4)._replace(slowdown=8, is_clearly_slowed=True, end_seconds=6)
    found = one_at_a_time([stroke(5.5), slowed, stroke(8)], 1.6)
    assert [each.seconds for each in found] == [4, 8]


@given(st.lists(st.floats(0, 12), max_size=9), st.randoms(use_true_random=False))
def test_the_order_of_the_tracks_changes_no_action(times, random):
    candidates = [stroke(seconds, presence=0.3 + 0.07 * n) for n, seconds in enumerate(times)]
    shuffled = random.sample(candidates, len(candidates))
    own, other = ([c.seconds for c in one_at_a_time(each, 1.6)] for each in (candidates, shuffled))
    assert own == other


def test_a_rally_without_the_far_player_is_named_and_a_lone_serve_is_not():
    events = [event(seconds) for seconds in (2, 5, 8, 20, 23, 26, 40)]
    (missed,) = rallies_outside([(0, 4), (4.5, 21)], events)
    assert peaks(missed.events) == [20, 23, 26]


def runner(feet):
    """A figure 0.15 of the picture tall, seen from behind, with its feet at these heights."""
    joints = np.zeros((len(feet), 15, 6), np.float32)
    joints[:, [1, 9], 0] = -0.3
    joints[..., 3] = 1
    joints[..., 4] = np.array(feet)[:, None] - np.linspace(0.15, 0, 15)
    return Track(np.arange(len(feet), dtype=float), joints, player="near")


def test_where_a_player_stands():
    approach = runner([0.85] * 6 + [0.66] * 3)
    (stance,) = stances_of([approach])
    assert [stance.is_at_baseline(seconds) for seconds in (2, 7)] == [True, False]
    (at_net,) = stances_of([runner([0.55] * 9)])
    assert not at_net.is_at_baseline(4)
    assert box_at(approach, 2, aspect=2) == pytest.approx((0.47, 0.64, 0.06, 0.27))
    assert stances_of([runner([0.85] * 3)]) == [None]


@given(st.integers(0, 10**6), st.floats(0, 6.3))
def test_body_features_ignore_where_the_camera_stands(seed, angle):
    joints = np.random.default_rng(seed).normal(size=(2, 16, 15, 6)).astype(np.float32)
    turned, (cos, sin) = joints.copy(), (np.cos(angle), np.sin(angle))
    turned[..., [0, 2]] = joints[..., [0, 2]] @ np.array([[cos, sin], [-sin, cos]])
    own, other = (network_inputs(Windows(j, None), outline=False) for j in (joints, turned))
    assert other == pytest.approx(own, abs=2e-3)


def event(seconds, label="forehand", player="near", source=VIDEO):
    return Event(source, label, 0.9, seconds, seconds - 1, seconds + 1, player)


def test_grading_pairs_once_and_counts_a_side_as_no_name():
    marks = [Mark("near", 1, "backhand_slice", False), Mark("far", 3, "forehand_side", False)]
    events = [event(1.1, "backhand_side"), event(1.4), event(3.1), event(3.2, player="far")]
    assert [(bool(v.mark), v.is_named, v.is_true, v.is_others) for v in judge(events, marks)] == [
        (True, False, True, False),
        (False, False, False, False),
        (False, False, False, True),
        (True, True, True, False),
    ]


def test_rallies_and_their_totals():
    other = event(3, source=Path("other.mp4"))
    events = [event(3, player="far"), event(2, "serve"), event(4.5, "Serve"), event(20), other]
    rallies = find_rallies(events)
    assert [len(rally.events) for rally in rallies] == [2, 1, 1, 1]
    assert seconds_in_play(rallies) == 4.5 + 2 + 2
    assert strokes_by_player(events[:2]) == {"near": {"serve": 1}, "far": {"forehand": 1}}


@given(st.sets(st.integers(0, 29), min_size=1))
def test_splitting_a_recording_into_files_changes_no_rally(times):
    files = [Path(name).absolute() for name in "abc"]
    split = Cut(
        clips=[],
        sources=[SourceInfo(file, fingerprint=file.name) for file in files],
        events=[event(seconds % 10 + 1, source=files[seconds // 10]) for seconds in times],
        seams=[Seam(files[0], 10, "b"), Seam(files[1], 10, "c")],
    )
    own, whole = (
        [(len(rally.events), rally.duration_seconds) for rally in rallies]
        for rallies in (rallies_of(split), find_rallies(map(event, times)))
    )
    assert own == whole
    apart = rallies_of(replace(split, seams=[]))
    assert all(each.source == rally.source for rally in apart for each in rally.events)


def test_strokes_that_overlap_in_slow_motion_are_one_rally():
    slowed = [Event(VIDEO, "forehand", 1, peak, peak - 7, peak + 6) for peak in (7, 17, 40)]
    assert [len(rally.events) for rally in find_rallies(slowed)] == [2, 1]


def test_the_rules_of_tennis_leave_a_model_of_volleyball_alone():
    assert knows_both_sides(["Forehand", "Backhand", "smash"])
    assert not knows_both_sides(["serve", "spike", "block"])
