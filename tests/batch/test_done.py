"""What a second run skips, finishes or refuses, and that it never loses a person's work."""

import json
import os
import shutil

import pytest
from footage import frames_of

import cutdown
from cutdown import Clip, Cut
from cutdown.batch.instructions import Instructions
from cutdown.video.opening import describe, open_video


@pytest.fixture(autouse=True)
def quick_cuts(monkeypatch):
    """What a cut holds is beside the point here."""

    def make_cut(instructions, sources):
        is_absent = instructions.subjects == ("absent",)
        clips = [] if is_absent else [Clip(source, 0, 2) for source in sources]
        return Cut(clips, [describe(open_video(source)) for source in sources])

    monkeypatch.setattr(Instructions, "make_cut", make_cut)


@pytest.fixture
def batch(trip, tmp_path):
    def batch(**keywords):
        (outcome,) = cutdown.process("summarize", tmp_path, jobs=1, **keywords)
        return outcome

    return batch


@pytest.fixture
def cut_file(tmp_path):
    return tmp_path / "trip.summary.json"


def edit(cut_file):
    data = json.loads(cut_file.read_text())
    data["clips"][0]["end_seconds"] = 3
    cut_file.write_text(json.dumps(data, indent=2))
    return cut_file.read_bytes()


def test_other_options_are_never_done(batch):
    assert batch(length="1m").status == "done"
    assert batch(length="60s", cache=False).status == "skipped"
    assert "another `length`" in batch().error
    assert "another `skip`" in batch(length="1m", skip="1-2").error
    assert "rendered with other options" in batch(length="1m", height=100).error


def test_changed_inputs_are_never_done(batch, trip):
    batch(video=False)
    subtitles = trip.with_suffix(".srt")
    subtitles.write_text("1\n00:00:01,000 --> 00:00:02,000\nHello.\n")
    assert "its subtitles" in batch(video=False).error
    batch(video=False, force=True)
    subtitles.write_text(subtitles.read_text().replace("Hello", "Hallo"))
    assert batch(video=False).status == "failed"
    batch(video=False, force=True)
    os.utime(trip, (1, 1))  # as a change in place does, wherever in the file
    assert batch(video=False).status == "failed"


def test_a_moved_folder_is_still_done(batch, tmp_path, tmp_path_factory):
    batch()
    moved = shutil.copytree(tmp_path, tmp_path_factory.mktemp("drive") / "moved")
    assert [each.status for each in cutdown.process("summarize", moved)] == ["skipped"]


def test_a_missing_video_is_rendered_from_the_edited_cut(batch, cut_file):
    batch(video=False)
    edited = edit(cut_file)
    video, _page = batch().written
    assert (len(frames_of(video)[1]), cut_file.read_bytes()) == (75, edited)
    assert batch().status == "skipped"


def test_a_video_that_does_not_match_its_cut_is_never_done(batch, cut_file, caplog):
    video = batch().written[0]
    edit(cut_file)
    assert "does not match trip.summary.json" in batch().error
    Cut.load(cut_file).render(video, force=True)
    assert batch().status == "skipped"  # the page was renewed with its video
    assert Cut.load(cut_file).signature() in video.with_suffix(".html").read_text()
    batch(video=False, force=True)
    assert "trip.summary.mp4 is kept, though it does not match" in caplog.text
    assert batch().status == "failed"


def test_a_slip_in_an_edit_is_named_and_another_page_is_left(batch, cut_file):
    page = batch(video=False).written[1]
    page.write_text("someone's own page")
    assert "trip.summary.html: already exists" in batch(video=False).error
    assert batch().status == "done"
    assert page.read_text() == "someone's own page"
    cut_file.write_text(cut_file.read_text().replace('"end_seconds": 2', '"end_seconds": 0'))
    assert "clip 1: its end" in batch().error


def test_force_keeps_a_copy_of_each_edit_and_of_nothing_else(batch, cut_file, tmp_path):
    batch(video=False)
    cut_file.write_text(json.dumps(json.loads(cut_file.read_text(), parse_int=float), indent=4))
    batch(video=False, force=True)
    assert not list(tmp_path.glob("*backup*"))
    edited = edit(cut_file)
    batch(video=False, force=True)
    cut_file.write_text("{half an edit")
    batch(video=False, force=True)
    edit(cut_file)
    Cut([]).save(cut_file, force=True)
    kept = [tmp_path / f"trip.summary.backup{number}.json" for number in ("", "-2", "-3")]
    assert [path.read_bytes() for path in kept] == [edited, b"{half an edit", edited]


def test_an_empty_cut_deletes_nothing(trip, tmp_path, caplog):
    keep = tmp_path / "keep.mp4"
    keep.write_text("a person's work")
    (outcome,) = cutdown.process("summarize", trip, about="absent", output=keep, force=True)
    assert (outcome.status, keep.read_text()) == ("done", "a person's work")
    assert "keep.mp4 is kept" in caplog.text


def test_a_new_question_replaces_only_an_untouched_answer(batch, cut_file):
    for subject in ("dog", "absent", "cat"):
        assert batch(about=subject, video=False).written[0] == cut_file
    edited = edit(cut_file)
    for subject in ("bird", "fish"):
        assert batch(about=subject, video=False).written[0].name == "trip.search.json"
    assert cut_file.read_bytes() == edited


def test_the_record_of_options_names_no_folder(trip, tmp_path):
    subtitles = tmp_path / "Private" / "words.srt"
    subtitles.parent.mkdir()
    subtitles.write_text("words")
    (outcome,) = cutdown.process(
        "summarize", trip, subtitles=subtitles, keep=f"{trip}@1-2", video=False
    )
    record = repr(outcome.cut.made_by)
    assert "words.srt" in record
    assert "Private" not in record
    assert tmp_path.name not in record
