"""The cut file: what is written is read back, and what is wrong is named."""

import json
from pathlib import Path

import pytest
from footage import numbers_of

from cutdown import Clip, Cut, CutdownError, Event, summarize


def write_cut(path, clips, **more):
    path.write_text(json.dumps({"format_version": 1, "clips": clips} | more), encoding="utf-8")
    return path


def test_a_cut_survives_saving_and_moving_with_its_source(trip, tmp_path):
    cut = summarize(trip)
    cut.events.append(Event(trip, "revés", 0.5, 1, 0, 2))
    cut.clips[0].speed = 0.5
    assert Cut.load(cut.save(tmp_path / "cuts" / "a.json")) == cut
    moved = tmp_path.rename(tmp_path.with_name(f"{tmp_path.name}-moved"))
    assert Cut.load(moved / "cuts" / "a.json").clips[0].source == moved / "trip.mp4"


def test_version_1_as_released_still_opens(tmp_path):
    cut = Cut.load(Path(__file__).parent / "data" / "cut-v1.json")
    assert (cut.clips[0].start_seconds, cut.clips[1].speed, cut.events[0].label) == (
        12.0,
        0.5,
        "serve",
    )
    assert cut.to_dict(Path(__file__).parent / "data") == json.loads(
        (Path(__file__).parent / "data" / "cut-v1.json").read_text()
    )


def test_the_least_cut_renders_even_as_notepad_saves_it(clock_video, tmp_path):
    text = json.dumps(
        {
            "format_version": 1,
            "clips": [{"source": str(clock_video), "start_seconds": 1, "end_seconds": "1.2"}],
        },
        indent=1,
    )
    (tmp_path / "c.json").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert numbers_of(*Cut.load(tmp_path / "c.json").render(tmp_path / "o.mp4")) == [
        25,
        26,
        27,
        28,
        29,
    ]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"end_seconds": 0.5}, "clip 2: its end .* is not after its start"),
        ({"end_seconds": 99}, "clip 2: .*past the end of clock.mp4"),
        ({"start_seconds": -1}, "clip 2: .*negative"),
        ({"start_seconds": float("nan")}, "clip 2: .*finite"),
        ({"start_seconds": "soon"}, "clip 2: start_seconds: .*number"),
        ({"speed": 0}, "clip 2: its speed"),
        ({"source": "gone.mp4"}, r"clip 2: .*gone\.mp4: no such file"),
        ({"source": "http://127.0.0.1:9/a.mp4"}, "clip 2: .*no such file"),
    ],
)
def test_a_wrong_clip_is_named_with_the_cause(clock_video, tmp_path, change, message):
    good = {"source": str(clock_video), "start_seconds": 1, "end_seconds": 2}
    path = write_cut(tmp_path / "c.json", [good, good | change])
    with pytest.raises(CutdownError, match=message):
        Cut.load(path).render(tmp_path / "o.mp4")
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"format_version": 2, "clips": []}', "newer than this Cutdown"),
        ('{"format_version": 1,\n"clips": [,]}', "not valid JSON.*line 2"),
        ("[]", "not a cut file"),
        ('{"format_version": 1}', "clips: field required"),
        pytest.param("[" * 100_000, "not valid JSON", id="deep"),
        pytest.param(
            json.dumps({"format_version": 1, "clips": [0] * 100_001}), "the limit is", id="huge"
        ),
    ],
)
def test_a_wrong_file_is_named_with_the_cause(tmp_path, text, message):
    (tmp_path / "c.json").write_text(text)
    with pytest.raises(CutdownError, match=f"c.json: .*{message}"):
        Cut.load(tmp_path / "c.json")


def test_a_replaced_source_is_noticed(trip, clock_video, tmp_path):
    cut = summarize(trip)
    trip.write_bytes(clock_video.read_bytes())
    cut.clips = [Clip(trip, 0, 1)]
    with pytest.raises(CutdownError, match="has changed since the cut was made"):
        cut.render(tmp_path / "o.mp4")
