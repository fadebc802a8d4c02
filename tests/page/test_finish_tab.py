"""The Finish tab, with and without `cutdown edit`."""

import threading

import pytest
from browsing import eventually, serving
from footage import frames_of, scene, write_scenes, write_sound
from pictures import view, write_photo
from selenium.webdriver import Keys
from tunes import cut_times, misses, write_tune

from cutdown import Cut, summarize
from cutdown.core import progress
from cutdown.core.cut import Finishing, MadeBy, Music
from cutdown.page.server.uploads import MOST_MEGABYTES
from cutdown.video.own_outputs import is_rendered_from


def saved(tab, path):
    tab.until("$('#finish-work').hidden && $('#status').textContent === 'Saved'")
    return Cut.load(path)


def choose_shape(tab, first_letter):
    tab.find("#shape").send_keys(first_letter)


def lefts(clip):
    return [key[1] for key in clip.focus]


def test_a_film_is_finished_step_by_step_and_exported(tab, cut, tmp_path, tmp_path_factory):
    elsewhere = tmp_path_factory.mktemp("music")
    path = cut.save(tmp_path / "c.json")
    with serving(path) as server:
        tab.open(server.url).click("#finish-tab")
        assert tab.text("#music-limit") == str(MOST_MEGABYTES)
        tab.find("#music-file").send_keys(
            str(write_sound(elsewhere / "short.wav", 0.5, "pcm_s16le"))
        )
        tab.says("#finish-messages", "short.wav: lasts 0:00.5")
        assert not list(tmp_path.glob("short*"))

        # No browser plays AC-3 alone.
        tab.find("#music-file").send_keys(str(write_sound(elsewhere / "<i> é.ac3", 3, "ac3")))
        tab.says("#music-name", "_i_ é.ac3")
        tab.until("$('#music').duration > 2.9 && $('#music').src.includes('converted')")
        tab.fill("#title", " <b>Day one</b> ")
        choose_shape(tab, "U")
        tab.click("#crop")
        finished = saved(tab, path)
        assert finished.finishing.music.source == tmp_path / "_i_ é.ac3"
        assert (finished.finishing.title, finished.aspect) == ("<b>Day one</b>", "9:16")
        assert finished.finishing.crop and all(clip.focus for clip in finished.clips)

        tab.export()
        assert frames_of(tmp_path / "c.mp4")[1][0].shape[:2] == (228, 128)
        assert is_rendered_from(tmp_path / "c.mp4", finished)

        for name in ("crop", "aspect", "title", "music"):
            assert name in {*(data := saved(tab, path).to_dict()), *data["finishing"]}
            tab.command("undo")
            assert name not in {*(data := saved(tab, path).to_dict()), *data.get("finishing", ())}
        assert saved(tab, path).clips == cut.clips
        assert tab.run("[$('#crop').checked, $('#shape').value, $('#title').value]") == [0, "", ""]


def test_a_title_that_cannot_be_drawn_is_refused_and_an_export_tells_its_warnings(
    tab, cut, tmp_path
):
    undrawable = "\u0378"  # Unicode has not assigned it
    cut.finishing.title, cut.clips[0].label = "Snow", undrawable
    path = cut.save(tmp_path / "c.json")
    with serving(path) as server:
        tab.open(server.url).click("#finish-tab")
        tab.fill("#title", f"Snow {undrawable}")
        tab.says("#finish-messages", "which no font here draws")
        assert tab.run("$('#title').value") == saved(tab, path).finishing.title == "Snow"
        assert tab.run("$$('[data-command=undo], [data-command=redo]').every((e) => e.disabled)")

        tab.command("export")
        tab.click("[name=burn_labels] [value=true]")
        tab.click("#export-start")
        tab.says("#export-message", "boxes stand in")


def test_photos_join_and_cuts_that_an_edit_moved_go_back_on_the_beat(tab, tmp_path, caplog):
    caplog.set_level("INFO", "cutdown")
    day, beat_seconds = tmp_path / "day", 0.48
    day.mkdir()
    for number in range(2):
        write_scenes(day / f"{number}.mp4", [(scene(20 + number), 12)])
        write_photo(day / f"p{number}.jpg", view(30 + number))
    cut = summarize(day, length="18s")
    cut.made_by = MadeBy("summarize", {"length": {"seconds": 18}})
    path = cut.save(tmp_path / "day.summary.json")
    with serving(day) as server:
        tab.driver.get(server.url)
        tab.until("$('body.ready #finish-tab')")
        tab.open(server.url).click("#finish-tab")
        tab.click("#photos")
        tab.says("#finish-messages", "of 2 photos")
        assert ".jpg" in {clip.source.suffix for clip in saved(tab, path).clips}

        tab.find("#music-file").send_keys(str(write_tune(tmp_path / "t.wav", beat_seconds)))
        tab.says("#music-name", "t.wav")
        assert misses(cut_times(saved(tab, path)), beat_seconds).max() < 0.07
        tab.run("document.activeElement.blur()")
        tab.press(Keys.HOME, *"{" * 5)
        assert misses(cut_times(saved(tab, path)), beat_seconds).min() > 0.1
        tab.click("#music-fit")
        # The first clip was trimmed, and so keeps its ends.
        assert misses(cut_times(saved(tab, path))[1:], beat_seconds).max() < 0.07


def test_work_shows_progress_can_be_cancelled_and_loses_no_edit(tab, cut, tmp_path, monkeypatch):
    may_end, finished = threading.Event(), Cut.finished

    def slow(self, **options):
        with progress.stage("Following the subject", 2) as advance:
            advance(1)
            while not may_end.wait(0.02):
                advance(0)
        return finished(self, **options)

    monkeypatch.setattr(Cut, "finished", slow)
    path = cut.save(tmp_path / "c.json")
    with serving(path) as server:
        tab.open(server.url, (390, 700)).click("#finish-tab")
        tab.click("#crop")
        tab.says("#finish-stages", "50%")
        assert tab.in_view("#finish-cancel")
        tab.click("#finish-cancel")
        tab.until("!$('#crop').checked")

        tab.click("#crop")
        tab.says("#finish-stages", "50%")
        tab.run("document.activeElement.blur()")
        tab.press("x")
        choose_shape(tab, "S")
        may_end.set()
        after = saved(tab, path)
        assert (len(after.clips), after.aspect, after.finishing.crop) == (3, "1:1", True)
        assert all(clip.focus for clip in after.clips)


def test_a_clip_that_is_added_later_is_shown_with_the_crop_that_it_will_get(
    tab, cut, tmp_path, monkeypatch
):
    def to_the_right(self, **_):
        for clip in self.clips:
            clip.focus = [(0, 0.625, 0, 0.375, 1)]
        return self

    monkeypatch.setattr(Cut, "finished", to_the_right)
    cut.aspect, cut.finishing.crop = "9:16", True
    with serving(cut.save(tmp_path / "c.json")) as server:
        tab.open(server.url).click("#finish-tab")
        tab.until("$('#crop-across').value === '1'")
        assert tab.run("$('[data-command=undo]').disabled")


def test_the_saved_page_does_what_needs_no_engine(tab, cut, sound_file, tmp_path):
    cut.finishing = Finishing(Music(sound_file))
    tab.open(cut.render(tmp_path / "c.html")[0], (390, 700)).click("#finish-tab")
    assert "cutdown edit" in tab.find("#finish-panel").text
    assert tab.run("$$('#music-choose, #music-fit, #crop, #photos').every((e) => e.disabled)")
    assert tab.run("$('#finish-panel').scrollWidth <= $('#finish-panel').clientWidth")
    tab.fill("#title", "日本の夏")
    choose_shape(tab, "U")
    tab.settled_at()
    x, y = tab.centre("#frame")
    tab.drag((x, y), (x + 20, y), (x + 150, y), pointer="touch")
    tab.until("$('#crop-across').value === '0'")
    assert not tab.run("$('#stage.playing')")

    tab.run("document.activeElement.blur()")
    tab.press(Keys.DOWN)
    eventually(tab.settled_at, lambda seconds: seconds > 4)
    tab.find("#crop-fill").send_keys(Keys.ENTER)
    tab.find("#crop-across").send_keys(Keys.END, Keys.LEFT)
    tab.run("document.activeElement.blur()")
    tab.press(Keys.DOWN)
    eventually(tab.settled_at, lambda seconds: seconds > 8)
    tab.drag((x, y), (x - 10, y), (x - 20, y))
    tab.find("#crop-whole").send_keys(Keys.ENTER)

    edited = Cut.load(tab.download())
    assert (edited.finishing.title, edited.aspect) == ("日本の夏", "9:16")
    assert edited.finishing.music.source == sound_file
    first, second, third, fourth = edited.clips
    assert (first.focus, third.focus) == ([(1, 0, 0, 0.375, 1)], [(9, 0, 0, 1, 1)])
    assert lefts(second) == pytest.approx([0.98 * 0.625], abs=0.001)
    assert (first.pinned, fourth.pinned, fourth.focus) == (True, False, None)

    tab.find("#crop-reset").send_keys(Keys.ENTER)
    tab.find("#music-remove").send_keys(Keys.ENTER)
    edited = Cut.load(tab.download())
    assert (edited.finishing.music, edited.clips[2].focus) == (None, None)
