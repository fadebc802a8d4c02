"""A page plays only its own sources, and only the video of its own cut."""

import shutil
from dataclasses import replace

import pytest
from browsing import serving
from footage import write_clock
from selenium.webdriver import Keys

from cutdown import Clip, Cut, UsageError
from cutdown.page.heading import read_heading
from cutdown.page.server.exports import Exporter, Order, formats
from cutdown.video.opening import describe, open_video


def test_pages_follow_the_video_beside_them(cut, tmp_path):
    video, own, other = (tmp_path / name for name in ("s.mp4", "s.html", "again.html"))
    for path in (video, own, other):
        cut.render(path)
    assert read_heading(own) == read_heading(other) == (cut.signature(), "./s.mp4")

    reordered = replace(cut, clips=cut.clips[::-1])
    reordered.render(video, force=True)
    assert read_heading(own) == (reordered.signature(), "./s.mp4")
    assert read_heading(other) == (cut.signature(), None)

    own.write_text("Someone else's page")
    cut.render(video, force=True)
    assert own.read_text() == "Someone else's page"


def test_export_offers_neither_to_replace_a_source_nor_pictures_of_sound(sound_file):
    cut = Cut([Clip(sound_file, 0, 1)], sources=[describe(open_video(sound_file))])
    assert ".jpg" not in [entry.ending for entry in formats(cut)]
    with pytest.raises(UsageError, match="is what this cut is made from"):
        Exporter(sound_file.parent).start(cut, Order(name="talk", ending=".wav"))


def test_a_source_whose_sound_outlasts_its_picture_is_still_the_source(tab, tmp_path):
    source = write_clock(tmp_path / "a.mp4", 2, sound_seconds=4)
    tab.open(*Cut([Clip(source, 1, 2)]).render(tmp_path / "p.html"))
    assert tab.settled_at() == pytest.approx(1, abs=0.01)
    assert tab.run("$('#trouble').hidden")


def test_a_page_that_is_passed_on_plays_the_export_and_no_namesake(tab, cut, source, tmp_path):
    made = tmp_path / "made"
    for name in ("s.mp4", "s.html"):
        cut.render(made / name)
    with serving(cut.save(made / "s.json")) as server:
        tab.open(server.url)
        tab.press(Keys.END)
        tab.press(*[Keys.UP] * 3, holding=[Keys.ALT])
        tab.export(replace=True)
        tab.command("export")
        assert tab.text("#export-message") == ""

    received = shutil.copytree(made, tmp_path / "received")
    write_clock(received / source.name, 18.5)
    tab.open(received / "s.html")
    tab.says("#trouble", "is missing")
    tab.press(Keys.DOWN)
    assert tab.text(".card.selected .times") == "0:01.0 – 0:02.0"
    assert tab.settled_at() == pytest.approx(2, abs=0.01)
    assert tab.run("video.src").endswith("/received/s.mp4")
    tab.click("#others .toggle")
    assert tab.texts(".card:has(.unseen:not([hidden])) .times") == ["0:03.0 – 0:04.0"]
    tab.says("#trouble", "cannot be shown")
