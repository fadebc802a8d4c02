"""Edited video and screens: dissolves, cards, and slides that are built up."""

import numpy as np
import pytest
from footage import HEIGHT, WIDTH, flat, overlap, scene, write_scenes
from PIL import Image, ImageDraw, ImageFont

import cutdown
from cutdown.footage import Traits
from cutdown.measure.analysis import Analysis
from cutdown.measure.shots.from_frames import transitions
from cutdown.video.opening import open_video


def lettered(lines, ground="white", ink="black"):
    image = Image.new("RGB", (WIDTH, HEIGHT), ground)
    ImageDraw.Draw(image).text((14, 12), "\n".join(lines), ink, ImageFont.load_default(22))
    return lambda seconds: np.asarray(image)


def dissolve(first, second):
    """One second long, between two scenes that go on moving."""
    return lambda t: (first(6 + t) * (1 - t) + second(t + 35) * t).astype(np.uint8)


@pytest.mark.parametrize("into", [scene(2), flat(0)], ids=["dissolve", "fade"])
def test_a_blend_is_found_and_a_pan_is_not(into):
    seconds = np.arange(100) / 25
    blend = dissolve(scene(1), into)
    frames = [
        scene(1)(t + 4.5) if t < 1.5 else blend(t - 1.5) if t < 2.5 else into(t + 33.5)
        for t in seconds
    ]
    # At the size at which they are looked at, scenes move by half a pixel a frame.
    greys = np.array([Image.fromarray(frame[..., 1]).resize((96, 96)) for frame in frames])
    ((start, end),) = transitions(seconds, greys)
    assert (start, end) == pytest.approx((1.5, 2.5), abs=0.25)


@pytest.mark.parametrize("length", ["12s", "auto"])
def test_title_and_end_cards_are_left_out(tmp_path, length):
    title, credits = lettered(["Our trip"], "navy", "white"), lettered(["The end", "by us"])
    scenes = [(title, 4), *((scene(n), 6) for n in range(4)), (credits, 5)]
    cut = cutdown.summarize(write_scenes(tmp_path / "v.mp4", scenes), length=length)
    assert cut.sources[0].footage == "edited"
    assert overlap(cut, 0, 4) + overlap(cut, 28, 33) < 1e-3
    assert cut.duration_seconds >= (23.9 if length == "auto" else 10.8)


@pytest.mark.parametrize("length", ["6s", "auto"])
def test_a_slide_is_shown_once_when_it_is_complete(tmp_path, length):
    decks = [["Plan", "- measure", "- cut"], ["Why we wait", "1. light"]]
    steps = [(lettered(deck[:count]), 5) for deck in decks for count in range(1, len(deck) + 1)]
    cut = cutdown.summarize(write_scenes(tmp_path / "v.mp4", steps), length=length)
    shown = [step for step in range(5) if overlap(cut, 5 * step, 5 * step + 5) > 0.01]
    assert shown == [2, 4]


def test_the_whole_length_with_a_skip_is_all_the_rest(trip):
    cut = cutdown.summarize(trip, length="100%", skip=(0, 1))
    assert [(clip.start_seconds, clip.end_seconds) for clip in cut.clips] == [(1, 40)]


@pytest.mark.parametrize("is_edited", [True, False])
def test_av1_is_told_by_looking_as_its_packets_hint_at_no_cut(tmp_path, is_edited):
    """Every sample differs from the last, in the quick film as in the quick pan."""
    pan = [(lambda seconds: scene(1)(9 * seconds % 35), 3.8)]
    scenes = [(scene(number), 1.3) for number in range(16)] if is_edited else pan
    options = {"preset": "12", "g": "25"}
    path = write_scenes(tmp_path / "v.mp4", scenes, codec="libsvtav1", options=options)
    among_much_footage = Analysis(open_video(path), footage_seconds=36000)
    traits = Traits(among_much_footage)
    assert traits.cut_count >= 4 if is_edited else traits.cut_count == 0
