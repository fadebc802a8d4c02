"""After any run of edits, what the page shows and counts is what the exports hold.

The page's own model makes the edits, in Node. model/agreement.test.js checks each single step.
"""

import itertools
import json
import os
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from footage import barcode, noise, write, write_clock
from pictures import view, write_photo

from cutdown import Clip, Cut, Event, Sentence
from cutdown.core.cut import MadeBy
from cutdown.core.rallies import rallies_of, seconds_in_play
from cutdown.export.captions import SpokenWords, label_captions, spoken_captions
from cutdown.export.playlist import Sources, resolve, unbroken
from cutdown.page.contents import describe_sources

SCRIPT = Path(__file__).with_name("model") / "what-is-shown.js"
RUNS = int(os.environ.get("RUNS", "8"))


def edited(cut, folder):
    """Random edits of a cut: each as it is saved, with its pieces and what the page shows."""
    if not shutil.which("node"):
        assert not os.environ.get("CI"), "CI must test the page's model"
        pytest.skip("needs node on the PATH")
    sources = Sources(cut)
    keys = {path: path.name for path in cut.source_paths()}
    data = {"cut": cut.to_dict(folder), "sources": describe_sources(cut, sources, keys)}
    order = json.dumps({"data": data, "runs": RUNS, "steps": 60, "every": 6})
    printed = subprocess.check_output(["node", SCRIPT], input=order, encoding="utf-8")
    assert len(printed.splitlines()) == RUNS * 10
    for shown in map(json.loads, printed.splitlines()):
        saved = Cut.from_dict(shown["cut"], folder)
        pieces = resolve(saved.clips, sources)
        assert [piece.seconds for piece in pieces] == pytest.approx(shown["lengths"], abs=0.003)
        yield saved, pieces, shown


@pytest.mark.parametrize("rallies", [False, True])
def test_the_strokes_that_are_shown_are_those_that_are_exported(clock_video, tmp_path, rallies):
    sources = [Path(shutil.copy(clock_video, tmp_path / name)) for name in ("a.mp4", "b.mp4")]

    def strokes(*peaks):
        return [
            Event(source, ("serve", "forehand")[n % 2], 0.7, peak, peak - 0.6, peak + 0.6, "near")
            for source in sources
            for n, peak in enumerate(peaks)
        ]

    events = strokes(2, 3.6, 12, 14)
    if rallies:
        clips = [Clip(source, start, start + 5) for source in sources for start in (0.4, 10.4)]
    else:
        clips = [
            Clip(e.source, e.start_seconds, e.end_seconds, label=e.label, speed=speed)
            for e in events
            for speed in (1, 0.5)
        ]
    cut = Cut(clips, events=events, made_by=MadeBy("spot", {"rallies": rallies}))
    cut.doubtful_events = strokes(5.2, 18)
    for saved, pieces, shown in edited(cut, tmp_path):
        assert saved.counts() == shown["counts"]
        played = rallies_of(saved)
        assert sorted(len(rally.events) for rally in played) == sorted(shown["rallies"])
        assert seconds_in_play(played) == pytest.approx(shown["secondsInPlay"])
        captioned = [{cue.text for cue in label_captions(saved, [piece])} for piece in pieces]
        assert captioned == [set(labels) for labels in shown["labels"]]


@pytest.mark.parametrize("rate", [2, 5, 30, None])
def test_the_words_that_are_ticked_are_those_that_are_captioned(sound_file, tmp_path, rate):
    source = write_clock(tmp_path / "a.mp4", 8, rate=rate) if rate else sound_file
    transcript = []
    for n, start in enumerate(np.arange(0.113, 8, 1.37)):  # the last runs past the end
        edges = np.linspace(start, start + (1.37, 0.9)[n % 2], 4).round(3).tolist()
        times = [*itertools.pairwise(edges)] if n % 3 else None
        text = f"a{n} b{n} c{n}."
        transcript.append(Sentence(source, edges[0], edges[-1], text, word_seconds=times))
    cut = Cut([Clip(source, 0, 4)], transcript=transcript)
    for saved, pieces, shown in edited(cut, tmp_path):
        for sentence, row in zip(saved.transcript, shown["sentences"], strict=True):
            cues = SpokenWords(Cut([], transcript=[sentence])).heard_in(*unbroken(pieces))
            captioned = Counter(word for cue in cues for word in cue.text.split())
            if row["isTimed"]:
                assert captioned == Counter(row["heard"].split()), shown["seed"]
            elif row["share"] in (0, 1):
                assert set(captioned) == set(row["heard"].split()), shown["seed"]


UNSTEADY = {
    "late.mp4": np.arange(2, 200) / 25,
    "dropping.mp4": np.flatnonzero(np.arange(240) % 7 < 5) / 30,
    "held.mp4": np.r_[0:2:0.04, 2:5:1.5, 5:8:0.04],
    "drifting.mp4": np.round(np.arange(240) * 20.02) / 600,
    "rounded.mkv": np.arange(240) * 1.001 / 30,
}


@pytest.mark.parametrize("name", UNSTEADY)
def test_the_lengths_that_are_shown_are_those_of_unsteady_footage_and_of_photos(tmp_path, name):
    times = UNSTEADY[name]
    source = write(tmp_path / name, times, lambda number, _: barcode(number), sounds=[noise])
    photo = write_photo(tmp_path / "p.jpg", view(0))
    starts = np.arange(0, 7, 0.913).tolist()
    clips = [Clip(source, start, start + 0.61) for start in starts]
    assert list(edited(Cut([*clips, Clip(photo, 0, 2.37)]), tmp_path))


def test_a_split_within_a_held_frame_loses_no_word_of_the_captions(tmp_path):
    source = write_clock(tmp_path / "a.mp4", 2, rate=2)
    clips = [Clip(source, 0, 0.4), Clip(source, 0.4, 0.8), Clip(source, 0.8, 2)]
    cut = Cut(clips, transcript=[Sentence(source, 0.1, 1.5, "One two three.")])
    cues = spoken_captions(cut, resolve(clips, Sources(cut)))
    assert [cue.text for cue in cues] == ["One two three."]
