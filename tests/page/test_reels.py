"""Edits of reels in real browsers, followed through to the rendered file."""

import pytest
from browsing import RULER, eventually, serving
from footage import numbers_of
from selenium.webdriver import Keys

from cutdown import Clip, Cut, Event
from cutdown.core.cut import MadeBy, SourceInfo

BOX = (0.25, 0.25, 0.25, 0.5)


@pytest.fixture
def stroke(source):
    def make(peak, label, confidence=0.9):
        return Event(source, label, confidence, peak, peak - 0.4, peak + 0.4, "near", BOX)

    return make


def test_an_added_and_an_accepted_stroke_are_in_the_exported_reel(tab, source, stroke, tmp_path):
    clips = [Clip(source, 1.6, 2.4, label="serve", speed=speed) for speed in (1, 0.5)]
    cut = Cut(clips, events=[stroke(2, "serve", 0.5)])
    cut.doubtful_events = [stroke(16, "forehand", 0.1)]
    path = cut.save(tmp_path / "c.json")
    with serving(path) as server:
        tab.open(server.url)
        tab.click("#events-tab")
        assert tab.texts("#filters button") == ["All", "serve 1"]
        tab.says("#offered-title", "1 possible stroke, not counted")
        tab.click("#events .confirm")
        tab.click("#offers .accept")
        tab.drag(tab.on_timeline(10.02 / 20, RULER))
        tab.click("#add-event")
        tab.press("backhand", Keys.ENTER)
        assert tab.texts("#filters button") == ["All", "serve 1", "backhand 1", "forehand 1"]
        assert tab.texts("#events .confidence") == ["100%", "100%", "10%?"]
        tab.until(
            "$$('#events canvas').every((still) => still.width && still.width <= still.height)"
        )
        tab.export()
    saved = Cut.load(path)
    assert [(event.player, event.box) for event in saved.events] == [("near", BOX)] * 3
    assert saved.doubtful_events == []
    assert [clip.speed for clip in saved.clips] == [1, 0.5] * 3
    shown = [range(40, 60), range(240, 260), range(390, 410)]
    wanted = [number for frames in shown for number in [*frames, *frames]]
    assert numbers_of(tmp_path / "c.mp4") == wanted


def test_a_label_plays_only_its_strokes_of_a_rally(tab, source, stroke, tmp_path):
    events = [stroke(2, "serve"), stroke(4, "forehand"), stroke(6, "backhand")]
    tab.open(*Cut([Clip(source, 1, 7)], events=events).render(tmp_path / "p.html"))
    tab.fill("#label", "Match point")
    tab.click("#filters button:nth-child(3)")
    assert tab.texts("#chosen .times") == ["0:03.6 – 0:04.4"]
    tab.press(Keys.SPACE)
    eventually(tab.settled_at, lambda seconds: seconds == pytest.approx(4.36, abs=0.01))
    tab.click("#report-tab")
    assert tab.texts("#figures p")[:2] == ["3 Strokes", "1 Rally"]
    tab.click("#rallies button")
    tab.says("#now", "Clip 1 of 1 · Match point")


def test_an_empty_reel_takes_a_first_stroke(tab, source, tmp_path):
    cut = Cut([], sources=[SourceInfo(source)], made_by=MadeBy("spot"))
    tab.open(*cut.render(tmp_path / "p.html"))
    assert tab.text("#events-tab") == "Strokes"
    tab.click("#events-tab")
    tab.click("#add-event")
    tab.click("#report-tab")
    assert tab.texts("#figures p")[0] == "1 Stroke"
    tab.says("#totals", "1 clip")
