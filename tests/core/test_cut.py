"""The cut file: what is written is read back, and what is wrong is named."""

import base64
import json
import re
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from footage import numbers_of
from hypothesis import given
from hypothesis import strategies as st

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
    cut = Cut.load(Path(__file__).parents[1] / "data" / "cut-v1.json")
    assert (cut.clips[0].start_seconds, cut.clips[1].speed, cut.events[0].label) == (
        12.0,
        0.5,
        "serve",
    )
    assert cut.to_dict(Path(__file__).parents[1] / "data") == json.loads(
        (Path(__file__).parents[1] / "data" / "cut-v1.json").read_text()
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


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_cut_is_read_as_people_type_it(tmp_path, encoding):
    (tmp_path / "videos").mkdir()
    (tmp_path / "videos" / "a.mp4").touch()
    clip = {"source": "videos\\a.mp4", "start_seconds": "0:01", "end_seconds": "1,5m", "label": 7}
    text = json.dumps({"format_version": "1", "clips": [clip | {"speed": None}], "events": None})
    (tmp_path / "c.json").write_text(text, encoding=encoding)
    assert Cut.load(tmp_path / "c.json").clips == [
        Clip(tmp_path / "videos/a.mp4", 1, 90, label="7")
    ]


def test_fields_that_are_unknown_survive_an_edit(tmp_path):
    clip = {"source": "a.mp4", "start_seconds": 1, "end_seconds": 2, "note": {"by": "Ann"}}
    path = write_cut(tmp_path / "c.json", [clip], title="Trip", file="kept too")
    cut = Cut.load(path)
    cut.clips[0].end_seconds = 3
    saved = json.loads(cut.save(path, force=True).read_text())
    assert (saved["title"], saved["file"]) == ("Trip", "kept too")
    assert saved["clips"] == [clip | {"end_seconds": 3, "score": None, "label": None}]


def test_the_finishing_is_read_and_kept_as_the_clips_are(tmp_path):
    music = {"source": "song.mp3", "start_seconds": "0:30", "credit": "Ann"}
    finishing = {"music": music, "title": 2026, "font": {"size": 0}}
    path = write_cut(tmp_path / "c.json", [], finishing=finishing)
    saved = json.loads(Cut.load(path).save(path, force=True).read_text())
    assert saved["finishing"] == {
        "music": music | {"start_seconds": 30, "fingerprint": None, "gain_db": 0},
        "title": "2026",
        "font": {"size": 0},
    }


def test_numpy_numbers_are_saved_and_nan_is_refused(tmp_path):
    source = tmp_path / "a.mp4"
    cut = Cut([Clip(source, np.float32(0.5), np.int64(2), np.float16(0.25))])
    cut.events.append(Event(source, "serve", np.float32(1), 1, 0, 2, box=np.full(4, 0.5)))
    loaded = Cut.load(cut.save(tmp_path / "c.json"))
    assert (loaded.clips, loaded.events[0].box) == (cut.clips, (0.5,) * 4)
    assert loaded.signature() == cut.signature()
    cut.events[0].confidence = np.nan
    with pytest.raises(CutdownError, match=r"event 1: .*finite"):
        cut.save(tmp_path / "d.json")
    assert not (tmp_path / "d.json").exists()


def test_a_cut_is_short_to_print_and_shows_its_storyboard(clock_video):
    cut = Cut([Clip(clock_video, second, second + 0.5, label="<b>") for second in range(19)])
    assert repr(cut) == "<Cut of clock.mp4: 19 clips, 0:09.5>"
    (picture,) = re.findall('base64,(.*?)"', cut._repr_html_())
    assert base64.b64decode(picture).startswith(b"\xff\xd8")
    cut.clips[0].source = Path("<gone>.mp4")
    assert "&lt;gone&gt;.mp4: no such file" in cut._repr_html_()


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text() | st.just(10**400),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=5,
)


@given(st.data(), ANY_JSON)
def test_any_value_anywhere_is_read_or_refused(draws, value):
    data = json.loads((Path(__file__).parents[1] / "data" / "cut-v1.json").read_text())
    part = draws.draw(st.sampled_from([*data, "made_by", "transcript", "finishing"]))
    if isinstance(data.get(part), list) and data[part] and draws.draw(st.booleans()):
        entry = data[part][0]
        entry[draws.draw(st.sampled_from([*entry, "box", "text", "unknown"]))] = value
    else:
        data[part] = value
    with suppress(CutdownError):
        cut = Cut.from_dict(data)
        assert repr(cut) and cut.input_paths() is not None
        again = Cut.from_dict(json.loads(cut.to_json()))
        assert (again, again.signature()) == (cut, cut.signature())
