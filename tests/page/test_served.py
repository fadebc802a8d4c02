"""The page under `cutdown edit`, in real browsers."""

import json
import shutil
import threading

import pytest
from browsing import eventually, serving
from footage import numbers_of, write_clock
from selenium.webdriver import Keys

import cutdown
from cutdown import Chapter, Clip, Cut, Sentence
from cutdown.core import progress


def starts(path):
    return [clip.start_seconds for clip in Cut.load(path).clips]


def test_edits_are_saved_in_place_and_a_change_on_disk_is_noticed(tab, cut, tmp_path):
    cut.unknown = {"mine": [1]}
    path = cut.save(tmp_path / "c.json")
    with serving(path) as server:
        tab.open(server.url)
        assert tab.settled_at() == pytest.approx(1, abs=0.01)
        tab.press("x")
        tab.says("#status", "Saved")
        assert (starts(path), Cut.load(path).unknown) == ([5, 9, 16], {"mine": [1]})

        cut.save(path, force=True)
        tab.says("#toast", "changed on disk")
        tab.says("#totals", "4 clips")

        # The file is broken while the page is edited, so that the page cannot simply reload.
        path.write_text("{")
        tab.press(Keys.END, "x")
        tab.until("!$('#conflict').hidden")
        theirs = json.dumps(Cut(cut.clips[:1]).to_dict(tmp_path))
        path.write_text(theirs)
        tab.click("#keep-mine")
        tab.says("#status", "Saved")
        assert starts(path) == [1, 5, 9]
        assert [copy.read_text() for copy in tmp_path.glob("c.*.json")] == [theirs]


def test_undo_outlasts_a_reload_unless_the_file_has_changed(tab, cut, tmp_path):
    path = cut.save(tmp_path / "c.json")
    with serving(path) as server:
        tab.open(server.url).press(Keys.DELETE)
        eventually(lambda: starts(path) == [5, 9, 16])
        tab.press(Keys.DELETE)
        tab.reload()  # before that is saved
        tab.says("#status", "Saved")
        tab.reload()
        for earlier in ([5, 9, 16], [1, 5, 9, 16]):
            tab.command("undo")
            tab.says("#status", "Saved")
            assert starts(path) == earlier
        assert (Cut.load(path), tab.run("$('[data-command=undo]').disabled")) == (cut, True)

        tab.command("redo")
        tab.says("#status", "Saved")
        Cut(cut.clips[:1]).save(path, force=True)
        tab.reload().says("#totals", "1 clip")
        assert tab.run("$('[data-command=undo]').disabled")


def test_an_export_shows_progress_can_be_cancelled_and_asks_before_replacing(
    tab, cut, tmp_path, monkeypatch
):
    def endless(self, *_, **__):
        with progress.stage("Writing", 2) as advance:
            advance(1)
            while not threading.Event().wait(0.02):
                advance(0)

    (tmp_path / "c.mp4").write_text("an older video")
    with serving(cut.save(tmp_path / "c.json")) as server:
        tab.open(server.url, (390, 700))
        tab.press("x")
        tab.command("export")
        tab.click("#export-start")
        tab.says("#export-message", "c.mp4 already exists")
        with monkeypatch.context() as patch:
            patch.setattr(Cut, "render", endless)
            tab.click("#export-replace")
            tab.until("$('#export-progress').value === 0.5")
            tab.click("#export-cancel")
            tab.says("#export-message", "Cancelled")
        tab.fill("#export-name", "new")
        tab.says("#export-message", "Wrote")
    assert numbers_of(tmp_path / "new.mp4") == [
        *range(125, 150),
        *range(225, 250),
        *range(400, 450),
    ]


def test_prores_plays_through_previews(tab, tmp_path):
    source = write_clock(tmp_path / "a.mov", 6.4, codec="prores_ks", pixels="yuv422p10le")
    with serving(Cut([Clip(source, 5.6, 6.5)]).save(tmp_path / "c.json")) as server:
        tab.open(server.url)
        tab.settled_at()
        assert tab.run(FRAME_ON_SCREEN) == 140
        tab.press(Keys.SPACE)  # from one preview into the next at 6 s, and on to the end
        tab.says("#source-time", "0:06.36")
        tab.settled_at()
        eventually(lambda: tab.run(FRAME_ON_SCREEN), lambda number: number == 159)
        tab.until("$('.card canvas').width && $('#trouble').hidden")


def test_a_source_whose_clock_starts_late_shows_the_right_frame(tab, tmp_path):
    starts_seconds = {"slightly.mkv": 0.2, "slightly.mp4": 0.2, "very.mp4": 10}
    sources = [
        write_clock(tmp_path / name, 2, start=start, sounds=[])
        for name, start in starts_seconds.items()
    ]
    with serving(Cut([Clip(s, 1.2, 2) for s in sources]).save(tmp_path / "c.json")) as server:
        tab.open(server.url)
        for _ in sources:
            tab.settled_at()
            eventually(lambda: tab.run(FRAME_ON_SCREEN), lambda number: number == 30)
            tab.press(Keys.DOWN)


FRAME_ON_SCREEN = """(() => {
  const pen = new OffscreenCanvas(12, 4).getContext('2d');
  pen.drawImage(video, 0, 0, 12, 4);
  const lit = (bit) => pen.getImageData(bit, 0, 1, 1).data[1] > 128;
  return [...Array(12).keys()].reduce((number, bit) => number + (lit(bit) << bit), 0);
})()"""


def test_a_missing_source_is_named_and_the_summary_plays(tab, trip, tmp_path):
    (outcome,) = cutdown.process("summarize", trip, length="10s", output=tmp_path / "s.mp4")
    shutil.move(trip, tmp_path / "moved.mp4")
    with serving(tmp_path / "s.json") as server:
        tab.open(server.url)
        tab.says("#trouble", "trip.mp4: no such file")
        tab.press(Keys.DOWN)
        assert tab.settled_at() == pytest.approx(outcome.cut.clips[0].duration_seconds, abs=0.01)
        tab.press("x")
        tab.says("#status", "Saved")
    assert len(starts(tmp_path / "s.json")) == len(outcome.cut.clips) - 1


def test_chapters_head_the_transcript_survive_an_edit_and_can_be_changed(
    tab, cut, source, tmp_path
):
    cut.transcript = [Sentence(source, 5 * n, 5 * n + 4, f"Sentence {n}.") for n in range(4)]
    cut.chapters = [Chapter(source, 0, "<b>Ice</b>"), Chapter(source, 10, "Steam")]
    path = cut.save(tmp_path / "c.json")

    def saved():
        return [(round(own.start_seconds), own.title) for own in Cut.load(path).chapters]

    with serving(path) as server:
        tab.open(server.url)
        assert tab.texts("#sentences h3") == ["<b>Ice</b>", "Steam"]
        assert tab.settled_at() == pytest.approx(1, abs=0.01)
        tab.press("x")
        tab.says("#status", "Saved")
        assert (starts(path), Cut.load(path).chapters) == ([5, 9, 16], cut.chapters)

        tab.click("#chapters-tab")
        tab.click("#add-chapter")
        tab.press("Lakes", Keys.ENTER)
        eventually(lambda: saved() == [(0, "<b>Ice</b>"), (5, "Lakes"), (10, "Steam")])
        tab.click(".chapter .remove")
        eventually(lambda: saved() == [(0, "Lakes"), (10, "Steam")])
        tab.click(".chapter:last-child .time")
        assert tab.settled_at() == pytest.approx(10, abs=0.01)
        tab.click("#transcript-tab")
        assert tab.texts("#sentences h3") == ["Lakes", "Steam"]
