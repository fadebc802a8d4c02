"""From footage to the editor, and choosing again there, in real browsers."""

import shutil
import threading

import pytest
from browsing import eventually, serving
from footage import overlap, scene, steady, write
from pictures import view, write_photo
from selenium.webdriver import Keys

import cutdown
from cutdown import Clip, Cut
from cutdown.batch.instructions import Instructions
from cutdown.core import progress
from cutdown.core.cut import Importance


@pytest.fixture(scope="module")
def yard(media):
    """A fixed camera. Something crosses the top at 8 s, and the bottom at 28 s."""
    empty = scene(5)(0)

    def paint(number, seconds):
        picture = empty.copy()
        for start, top in ((8, 5), (28, len(empty) - 35)):
            if start <= seconds < start + 4:
                picture[top : top + 30, round((seconds - start) * 44) :][:, :16] = 255
        return picture

    return write(media / "yard.mp4", steady(40, 5), paint, rate=5)


def saved_when(path, accept):
    return eventually(lambda: Cut.load(path), accept)


def test_the_start_shows_a_download_can_be_cancelled_and_overruled(tab, trip, monkeypatch):
    def downloading(*_):
        with progress.stage("Downloading a model", 80e6) as advance:
            advance(20e6)
            while not threading.Event().wait(0.02):
                advance(0)

    monkeypatch.setattr(Instructions, "make_cut", downloading)
    trip.with_name("notes.txt").write_text("Not footage.")
    with serving(trip.parent) as server:
        tab.open(server.url, (390, 700))
        tab.says("#stages", "20 of 80 MB")
        tab.says("#messages", "Passed over 1 other file (notes.txt)")
        tab.press(Keys.TAB, Keys.ENTER)
        tab.says("#state", "Stopped")
        path = trip.parent.with_name(f"{trip.parent.name}.summary.json")
        assert not path.exists()

        monkeypatch.undo()
        tab.press(Keys.TAB, Keys.DOWN)
        tab.until("$('#welcome')")
        tab.says("#welcome", f"saved as {path.name}")
    assert [info.footage for info in Cut.load(path).sources] == ["handheld"]


def test_bad_footage_is_explained(tab, tmp_path):
    (tmp_path / "<b>.mp4").write_text("not a video")
    with serving(tmp_path / "<b>.mp4") as server:
        tab.open(server.url)
        tab.says("#state", "No cut could be made")
        assert tab.text("#detail").startswith("<b>.mp4: ")


def test_a_new_length_keeps_the_edits_and_is_one_step(tab, trip):
    path = trip.with_name("trip.summary.json")
    with serving(trip) as server:
        tab.open(server.url)
        tab.until("$('#welcome')")
        tab.says("#welcome", "took this for edited video")
        dropped, trimmed, *_ = Cut.load(path).clips
        tab.settled_at()
        tab.press("x")
        tab.click("#chosen .pick")
        tab.press("]")
        edited = saved_when(path, lambda cut: cut.clips[0].pinned)

        tab.click("#welcome-choose")
        tab.fill("#choose-length", "soon")
        tab.says("#choose-error", "Length 'soon' is neither")
        tab.fill("#choose-length", "20s")
        longer = saved_when(path, lambda cut: cut.duration_seconds > 15)
        assert edited.clips[0] in longer.clips
        assert not overlap(longer, dropped.start_seconds, dropped.end_seconds)
        assert not overlap(longer, trimmed.start_seconds, edited.clips[0].start_seconds)

        tab.says("#toast", "Chosen again")
        tab.command("undo")
        assert tab.text("#toast") == ""
        saved_when(path, lambda cut: cut == edited)
        assert tab.run("$('#choose-length').value") == ""


def test_a_moved_clip_keeps_its_place_and_a_choice_is_undone_after_a_reload(tab, trip):
    (done,) = cutdown.process("summarize", trip, length="10s", video=False)
    path = done.job.results.cut
    with serving(path) as server:
        tab.open(server.url).press(Keys.DOWN)
        tab.press(Keys.UP, holding=[Keys.ALT])
        edited = saved_when(path, lambda cut: cut.clips[0].pinned)
        tab.click("#choose-tab")
        tab.fill("#choose-length", "1s")
        tab.says("#choose-messages", "leaves no room")
        tab.command("undo")
        assert "leaves no room" not in tab.text("#choose-messages")
        tab.command("redo")
        tab.fill("#choose-length", "30s")
        longer = saved_when(path, lambda cut: cut.duration_seconds > 20)
        assert longer.clips[0] == edited.clips[0]
        assert longer.clips[1].start_seconds < longer.clips[0].start_seconds

        tab.says("#status", "Saved")
        tab.reload()
        tab.command("undo")
        tab.command("undo")
        assert saved_when(path, lambda cut: cut == edited).made_by == edited.made_by


def test_a_region_is_dragged_or_moved_by_keys(tab, yard, tmp_path):
    (done,) = cutdown.process("summarize", yard, out_dir=tmp_path, video=False, footage="fixed")
    path = done.job.results.cut

    def visits(cut):
        return [overlap(cut, start, start + 4) > 3 for start in (8, 28)]

    assert visits(done.cut) == [True, True]
    with serving(path) as server:
        tab.open(server.url, (1366, 900))
        tab.click("#choose-tab")
        tab.until("$('#region-still').naturalWidth")
        box = tab.run("$('#region-picture').getBoundingClientRect().toJSON()")
        middle = box["top"] + box["height"] / 2
        tab.drag((box["left"] + 2, box["top"] + 2), (box["right"] - 2, middle))
        saved_when(path, lambda cut: visits(cut) == [True, False])
        tab.press(*[Keys.DOWN] * 20, Keys.ENTER)
        saved_when(path, lambda cut: visits(cut) == [False, True])
        tab.click("#region-clear")
        saved_when(path, lambda cut: visits(cut) == [True, True])


def test_photos_are_switched_on_and_one_that_was_left_out_is_added(tab, trip):
    for number in range(3):
        write_photo(trip.with_name(f"{number}.jpg"), view(number), 10 * number)
    path = trip.parent.with_name(f"{trip.parent.name}.summary.json")
    with serving(trip.parent) as server:
        tab.open(server.url, (1366, 800))
        tab.until("$('#welcome')")
        tab.click("#welcome-choose")
        tab.fill("#choose-length", "6s")
        tab.says("#toast", "Chosen again")
        tab.click("#choose-photos")
        before = saved_when(path, lambda cut: len(cut.sources) == 4)
        tab.click("#files-tab")
        tab.until("$$('.file canvas').filter((canvas) => canvas.width).length === 4")
        tab.run("$$('.left-out .take').find((button) => button.textContent === 'Add').click()")
        after = saved_when(path, lambda cut: len(cut.clips) > len(before.clips))
    (added,) = (clip for clip in after.clips if clip.pinned)
    assert added.source in before.unused_sources()
    assert (added.source.suffix, added.duration_seconds) == (".jpg", 3)


def test_the_saved_page_lists_every_file_and_takes_in_its_best_moment(tab, trip, tmp_path):
    other = shutil.copy(trip, tmp_path / "other.mp4")
    curve = Importance(other, [0, 10, 14, 20], [0.1, 0.9, 0.2, 0.5])
    cut = Cut([Clip(trip, 0, 4)], importance=[curve])
    (page,) = cut.render(tmp_path / "c.html")
    tab.open(page, (390, 700))
    assert tab.run("$('#choose-tab')") is None
    tab.click("#files-tab")
    assert tab.texts(".file .share") == ["4.0 s · 100% of the film", "Left out"]
    tab.find(".left-out .take").send_keys(Keys.ENTER)
    tab.says("#files-count", "2 of 2 files")
    tab.until("$$('.file canvas').some((canvas) => canvas.width)")
    assert Cut.load(tab.download()).clips[1] == Clip(other, 10, 14, pinned=True)
