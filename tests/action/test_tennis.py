"""The shipped model and the real pose models, on real tennis.

Most of this footage was trained on, so these check the machinery and not the accuracy.
"""

import json
import logging

import av
import numpy as np
import pytest
from footage import steady, write

import cutdown
from cutdown.action import parts
from cutdown.training.action.marks import read_marks
from cutdown.training.action.matching import judge
from cutdown.training.action.training_set import Mark

FOREHANDS = (4.9, 10.9, 14.05, 17.1, 33.25, 46.25, 48.8, 51.3, 54.15, 56.7, 62.15, 68.05, 70.5)
BACKHANDS = (1.75, 7.9, 19.9, 22.5, 25.45, 28.3, 30.9, 36.1, 38.5, 41.3, 43.75, 59.7, 65.15, 73.25)
RALLY_CONTACTS = {"forehand_side": FOREHANDS, "backhand_side": BACKHANDS}
"""The near player's, in seconds, in broadcast_rally.mp4. They are model-labelled."""


@pytest.fixture(scope="module")
def rallies(shared, pose):
    return shared / "tennis" / "rallies"


def marks_of(video):
    (marked,) = [file for file in read_marks(video.with_name("strokes.csv")) if file.path == video]
    return marked.marks


def test_no_player_is_said_not_guessed(run, pose, trip, tmp_path):
    result = run("classify", "trip.mp4", "--json")
    assert json.loads(result.stdout) == [{"source": "trip.mp4", "label": None, "confidence": 0.0}]
    assert result.stderr == "trip.mp4: no player found\n"
    result = run("spot", "trip.mp4", "--json")
    assert (result.returncode, json.loads(result.stdout)["clips"]) == (0, [])
    assert "no near player could be followed" in result.stderr
    assert not (tmp_path / "trip.reel.mp4").exists()


def refilmed(source, path, change, speed=1):
    with av.open(source) as container:
        pictures = [frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)]
    count = round(len(pictures) * speed)
    return write(
        path,
        steady(count / (30 * speed), 30 * speed),
        lambda n, t: change(pictures[n // speed]),
        rate=30 * speed,
    )


@pytest.mark.parametrize("label", ["forehand", "backhand", "serve"])
def test_strokes_for_either_hand_and_any_rate(shared, pose, tmp_path, label):
    """These clips were trained on: this checks the machinery, not the accuracy."""
    clip = shared / "tennis" / "clips" / label / "25.mp4"
    other_hand = refilmed(
        clip, tmp_path / "mirrored.mp4", lambda picture: picture[:, ::-1], speed=4
    )
    found = cutdown.classify(clip) + cutdown.classify(other_hand, left_handed=True)
    assert [each.label for each in found] == [label] * 2


def test_one_slow_motion_swing_among_onlookers_is_one_stroke(shared, pose):
    (event,) = cutdown.spot(shared / "tennis" / "continuous" / "practice.mp4").events
    # It is read as slowed eight times, so this is within 0.15 s of contact at normal speed.
    assert (event.label, event.peak_seconds) == ("forehand", pytest.approx(3.6, abs=1.2))


def test_a_small_player_is_followed_through_a_rally_that_was_not_trained_on(shared, pose):
    cut = cutdown.spot(shared / "tennis" / "continuous" / "broadcast_rally.mp4", rallies=True)
    marks = [
        Mark("near", seconds, side, left_handed=False)
        for side, times in RALLY_CONTACTS.items()
        for seconds in times
    ]
    found = [verdict for verdict in judge(cut.events, marks) if verdict.mark]
    assert 2 * len(found) / (len(cut.events) + len(marks)) >= 0.85
    assert np.mean([verdict.is_named for verdict in found]) >= 0.85
    assert 60 < cut.duration_seconds < 82
    part = cutdown.spot(cut.clips[0].source, rallies=True, only="backhand", length="30s")
    assert [(round(clip.duration_seconds), clip.label) for clip in part.clips] == [(30, None)]
    assert len(part.events) + len(part.other_events) == len(cut.events)


def test_the_player_can_be_picked_by_position(shared, pose, tmp_path):
    with av.open(shared / "tennis" / "clips" / "serve" / "25.mp4") as container:
        serves = iter([frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)] * 2)
    forehand = shared / "tennis" / "clips" / "forehand" / "25.mp4"
    both = refilmed(
        forehand, tmp_path / "both.mp4", lambda picture: np.hstack([picture, next(serves)])
    )
    assert [cutdown.classify(both, player=side)[0].label for side in ("left", "right")] == [
        "forehand",
        "serve",
    ]


def test_both_players_and_a_left_hander_through_several_parts(rallies, monkeypatch):
    video = rallies / "bc_ao2012_lefty.mp4"
    monkeypatch.setattr(parts, "PART_SECONDS", 8)
    events = cutdown.spot(video, player="both").events
    verdicts = judge(events, marks_of(video))
    assert not any(verdict.is_others for verdict in verdicts)
    assert len(events) <= 11
    for player in ("near", "far"):
        assert sum(each.is_true for each in verdicts if each.event.player == player) >= 4
    for event in events:
        _, top, _, height = event.box
        assert (top + height / 2 > 0.4) == (event.player == "near")


def test_a_player_who_is_not_there_gets_a_message_and_no_strokes(rallies, caplog):
    video = rallies / "am_wall_practice.mp4"
    with caplog.at_level(logging.WARNING):
        assert cutdown.spot(video, player="far").events == []
    assert "no far player could be followed" in caplog.text
    assert cutdown.spot(video, player="both").counts() == {"forehand": 8}


def test_in_a_group_drill_whoever_hits_is_followed(rallies):
    """Three players take turns, behind a coach who is nearer. This was not trained on."""
    marks = [Mark("near", seconds, "forehand", False) for seconds in (0.1, 1.95, 3.93, 5.8, 7.72)]
    events = cutdown.spot(rallies / "am_group_drill.mp4").events
    assert sum(verdict.is_named for verdict in judge(events, marks)) >= 4
    assert len(events) <= len(marks)


def test_corrected_labels_come_back_as_training_clips(rallies, tmp_path):
    video = rallies / "am_wall_practice.mp4"
    cut = cutdown.spot(video, player="both")
    cut.events = cut.events[3:4]
    cut.events[0].label = "wall drive"
    trained = cutdown.train(
        cut.save(tmp_path / "cut.json"), tmp_path / "own.onnx", base="tennis", epochs=3000
    )
    assert (len(trained.labels), trained.accuracy) == (8, None)
    assert cutdown.spot(video, model=trained.model, player="both").counts()["wall drive"] >= 4
    clips = rallies.with_name("clips")
    known = cutdown.classify(
        [clips / label / "25.mp4" for label in ("backhand", "serve")], model=trained.model
    )
    assert [found.label for found in known] == ["backhand", "serve"]
