"""The page opened from disk, in real browsers."""

import io
import shutil

import pytest
from browsing import RULER, TITLES, eventually
from footage import numbers_of, write_clock
from PIL import Image
from selenium.webdriver import ActionChains, Keys

import cutdown
from cutdown import Clip, Cut, Event, Sentence
from cutdown.core.cut import Importance, SourceInfo

PHONE = (390, 700)
AFTER_TEN_FRAMES = """let left = 10;
const next = () => (left-- ? requestAnimationFrame(next) : arguments[0]());
next();"""
CTRL, SHIFT, ALT = [Keys.CONTROL], [Keys.SHIFT], [Keys.ALT]


@pytest.fixture
def page(tmp_path):
    return lambda cut: cut.render(tmp_path / "share" / "p.html")[0]


def spans(cut):
    return [(clip.start_seconds, clip.end_seconds) for clip in cut.clips]


def card(number, part=""):
    return f"#chosen li:nth-child({number}) {part}"


def played(tab):
    """The whole seconds of the source that have been on screen while it played."""
    ranges = tab.run(
        "$$('video').flatMap(({played}) => Array.from({length: played.length}, "
        "(_, n) => [played.start(n), played.end(n)]))"
    )
    return sorted({int(start + 0.01) for start, end in ranges if end > start})


def test_an_edit_by_keys_outlasts_a_reload_and_renders(tab, page, cut, tmp_path):
    cut.unknown = {"mine": {"list": [1]}}
    cut.clips[0].unknown = {"id": 7}
    tab.open(page(cut))
    tab.click("#screen")  # keys work wherever the focus is
    tab.press("k", Keys.HOME, ".", Keys.RIGHT, Keys.RIGHT, ",")
    assert tab.settled_at() == pytest.approx(1.08, abs=0.01)
    tab.press("i", Keys.DOWN, "x", "]", "{", "r", "puppy", Keys.ENTER, Keys.END, *"." * 25, "s")
    tab.press(Keys.UP, holding=ALT)
    tab.press("x")
    tab.press("z", "z", holding=CTRL)
    tab.press("z", holding=CTRL + SHIFT)
    tab.reload()
    tab.says("#status", "not yet saved")
    saved = tab.download()
    assert (saved.name, tab.text("#status")) == ("p.edited.json", "Saved as p.edited.json")
    edited = Cut.load(saved)
    assert [clip.label for clip in edited.clips] == ["dog", "puppy", None, None]
    assert (edited.unknown, edited.clips[0].unknown) == (cut.unknown, {"id": 7})
    frames = [*range(27, 50), *range(226, 249), *range(425, 450), *range(400, 425)]
    assert numbers_of(*edited.render(tmp_path / "out.mp4")) == frames
    assert tab.text("#totals") == f"0:0{len(frames) / 25:.1f} of 0:20.0 · 4 clips"
    tab.press("x")
    tab.says("#status", "not yet saved")


def test_clips_are_added_trimmed_and_reordered_by_mouse(tab, page, cut):
    def at(seconds, *y):
        return tab.on_timeline(seconds / 20, *y)

    tab.open(page(cut))
    tab.drag(at(6), at(7), at(12))  # it stops at the next clip
    tab.drag(at(11), at(12), at(13))
    tab.drag(at(17, TITLES), at(8, TITLES), at(0.5, TITLES))
    tab.drag(at(14, RULER))
    tab.says("#now", "Not in the cut")
    tab.command("startHere")
    tab.drag(at(15, RULER))
    tab.command("endHere")
    tab.drag(tab.centre(card(2)), tab.centre(card(1)))
    wanted = [(1, 2), (16, 18), (5, 9), (9, 10), (11, 13), (14, 15)]
    assert spans(Cut.load(tab.download())) == [pytest.approx(s, abs=0.05) for s in wanted]

    ActionChains(tab.driver).double_click(tab.find(card(1, ".toggle"))).perform()
    tab.says("#totals", "5 clips")
    tab.click(card(1, ".pick"))
    tab.press("0", "+", "+")  # a quarter of the source, with 16 s where it was
    tab.drag(tab.on_timeline(0.2, RULER))
    assert tab.settled_at() == pytest.approx(13, abs=0.05)


def test_typed_times_are_read_as_shown_or_refused_with_a_word(tab, page, cut):
    tab.open(page(cut))
    for field, typed, shown, word in [
        ("#end", "0:03.01", "0:03.00", ""),
        ("#start", "4", "0:01.00", "must be before the end"),
        ("#end", "1:02", "0:05.00", "neighbouring clip"),
        ("#end", "soon", "0:05.00", "is not a time"),
    ]:
        tab.fill(field, typed)
        assert tab.run(f"$('{field}').value") == shown
        assert word in tab.text("#toast")
    tab.fill("#label", "wolf", last=Keys.ESCAPE)
    assert tab.text(card(1, ".label")) == "dog"


def test_the_player_shows_the_cut_as_it_stands(tab, page, cut):
    tab.open(page(cut))
    tab.click(card(4, ".pick"))
    tab.press("x")
    assert tab.run("document.activeElement.closest('.selected .pick') !== null")
    tab.click("#filters button:nth-child(2)")
    assert tab.texts("#chosen .label") == ["dog", "dog"]
    tab.find("#speed").send_keys("2")
    tab.press(Keys.HOME, Keys.SPACE)
    tab.says("#now", "Clip 3 of 3 · dog")
    assert tab.settled_at() == pytest.approx(9.96, abs=0.01)
    assert (played(tab), tab.run("video.playbackRate")) == ([1, 9], 2)
    assert tab.text(".card.selected .number") == "3"
    # Read in the same breath as the click, since it is soon over again.
    assert tab.run("($('#play').click(), $('#now').textContent)") == "Clip 1 of 3 · dog"
    tab.press("k", Keys.END, "j")
    assert tab.settled_at() == pytest.approx(1, abs=0.01)


def test_a_page_that_is_passed_on_plays_the_summary(tab, trip, tmp_path):
    made = tmp_path / "made" / "s.mp4"
    (outcome,) = cutdown.process("summarize", trip, length="10s", output=made)
    first, second, *_ = outcome.cut.clips
    tab.open(made.with_suffix(".html"))
    assert tab.settled_at() == pytest.approx(first.start_seconds, abs=0.01)
    assert tab.run("video.src") == trip.as_uri()

    tab.open(shutil.copytree(made.parent, tmp_path / "received") / "s.html")
    tab.says("#trouble", "trip.mp4 is missing")
    tab.press(Keys.DOWN)
    assert tab.settled_at() == pytest.approx(first.duration_seconds, abs=0.01)
    assert tab.run("video.src").endswith("/received/s.mp4")
    tab.drag(tab.on_timeline((first.end_seconds + second.start_seconds) / 80, RULER))
    assert tab.run("$('[data-command=endHere]').disabled && $('#mode-source').disabled")
    tab.press(Keys.HOME, "x")
    returned = shutil.copy(tab.download(), trip.with_suffix(".json"))
    assert str(tmp_path) not in returned.read_text()
    assert Cut.load(returned).clips == outcome.cut.clips[1:]

    tab.find("#find-file").send_keys(str(trip))
    tab.until("$('#trouble').hidden && video?.src.startsWith('blob:')")


def test_a_page_finds_its_sources_by_either_way_to_a_linked_folder(tab, cut, source, tmp_path):
    folder, link = tmp_path / "Été 100% #1", tmp_path / "link"
    folder.mkdir()
    link.symlink_to(folder)
    cut.render(link / "p.html")
    for way in (folder, link):
        tab.open(way / "p.html")
        assert tab.settled_at() == pytest.approx(1, abs=0.01)
        assert tab.run("video.src") == source.as_uri()


def test_text_stays_text_and_an_unplayable_source_leaves_editing(tab, tmp_path):
    markup = "</script><img src=x onerror=\"document.title='run'\">"
    source = write_clock(tmp_path / "<b>.mov", 2, codec="prores_ks", pixels="yuv422p10le")
    cut = Cut([Clip(source, 0, 1, label=markup, text=markup), Clip(source, 1, 2)])
    tab.open(*cut.render(tmp_path / "<i>$(x).html"))
    tab.says("#trouble", "This browser cannot play <b>.mov")
    assert tab.texts(card(1, ":is(.label, .text)")) == [markup, markup]
    assert tab.driver.title == "<i>$(x) · Cutdown"
    tab.until("$('#play').disabled && $('.card canvas').width && !$('#poster').hidden")
    tab.press("x")
    assert spans(Cut.load(tab.download())) == [(1, 2)]
    assert tab.text("#edit-command") == "cutdown edit '_i_$(x).edited.json'"


def test_a_stroke_is_corrected_once_and_comes_back_as_a_training_clip(tab, page, source, tmp_path):
    def stroke(peak, label, player, confidence=0.9):
        box = (0.25, 0.25, 0.25, 0.5)
        return Event(source, label, confidence, peak, peak - 0.6, peak + 0.6, player, box)

    events = [
        stroke(2, "serve", "near"),
        stroke(4, "Forehand", "far", 0.4),
        stroke(12, "forehand", "near"),
    ]
    clips = [Clip(source, e.start_seconds, e.end_seconds, label=e.label) for e in events]
    clips.insert(2, Clip(source, 3.4, 4.6, label="Forehand", speed=0.5))
    tab.open(page(Cut(clips, events=events)))
    assert tab.texts("#filters button") == ["All", "Forehand 2", "serve 1"]
    tab.click("#events-tab")
    assert tab.texts("#events .doubtful") == ["40%?"]
    tab.until("$$('#events canvas').every((still) => still.width / still.height === 48 / 64)")

    tab.click("#events li:nth-child(1) .compare")
    tab.click("#events li:nth-child(3) .compare")
    tab.until("$('#compare').open")
    tab.click("#compare-contact")
    assert tab.texts("#sides figcaption") == ["serve · near · 0:02.0", "Forehand · near · 0:12.0"]
    sides = tab.driver.find_elements("css selector", "#sides canvas")
    eventually(
        lambda: [*map(stripes_in_crop, sides)], lambda read: read == [50 // 4, 300 // 4 % 32]
    )
    tab.press(Keys.ESCAPE)

    tab.fill("#events li:nth-child(2) input", "backhand")
    tab.click("#events li:nth-child(3) .toggle")
    tab.click("#report-tab")
    assert tab.texts("#counts tr") == ["nearfarall", "serve101", "backhand011", "All112"]
    assert tab.texts("#rallies li") == ["0:012 strokes3.2 s"]
    edited = Cut.load(tab.download())
    assert edited.counts() == {"serve": 1, "backhand": 1}
    assert [clip.label for clip in edited.clips] == ["serve", "backhand", "backhand"]
    written = edited.render(clips=tmp_path / "clips")
    assert {path.parent.name for path in written} == {"serve", "backhand"}


def stripes_in_crop(canvas):
    """The crop spans pixels 24 to 120 of the frame's 192, and so bits 2 to 6 of its number."""
    picture = Image.open(io.BytesIO(canvas.screenshot_as_png)).convert("L")
    side = min(picture.size)
    places = [(picture.width - side) / 2 + side * (bit + 1) / 6 for bit in range(5)]
    return sum((picture.getpixel((x, side / 10)) > 128) << bit for bit, x in enumerate(places))


def test_sentences_of_a_sound_file_are_found_and_clicked_in_or_out(tab, page, sound_file):
    said = ["Good morning.", "The budget is tight.", "Lunch is at noon.", "Trim the BUDGET."]
    transcript = [Sentence(sound_file, 2 * n, 2 * n + 1.6, text) for n, text in enumerate(said)]
    clips = [Clip(sound_file, 0, 3.6, text=" ".join(said[:2]))]
    tab.open(page(Cut(clips, transcript=transcript)))
    tab.says("#caption", "Good morning.")
    tab.click(".sentence .words")
    tab.fill("#search", "budget")
    assert tab.texts(".sentence .words") == [said[1], said[3]]
    tab.click(".sentence:last-child .words")
    assert tab.texts("[aria-checked=true]") == tab.texts("#chosen .text") == [said[1], said[3]]
    tab.click(".sentence:last-child .time")
    assert tab.settled_at() == pytest.approx(6, abs=0.01)
    assert tab.run("$('#trouble').hidden")


def test_a_long_joined_cut_by_touch_on_a_phone(tab, page, source, tmp_path):
    """The second source, of ten hours, has gone."""
    gone = tmp_path / "gone.mp4"
    cut = Cut(
        [Clip(source, n % 19, n % 19 + 1, label=f"kind {n % 7}") for n in range(2000)],
        sources=[SourceInfo(source), SourceInfo(gone, 1920, 1080, 25, 36000)],
        importance=[Importance(gone, list(range(36000)), [0.5] * 36000)],
        candidates=[Clip(gone, 18 * n, 18 * n + 3) for n in range(20)],
    )
    tab.open(page(cut), PHONE)
    tab.press(Keys.END, Keys.UP)
    tab.says("#now", "Clip 1999")
    tab.driver.execute_async_script(AFTER_TEN_FRAMES)  # by when the list has stopped scrolling
    tab.drag(tab.centre("#chosen ol:last-child li:last-child .about"), pointer="touch")
    tab.says("#now", "Clip 2000 of 2000")
    for part in ("#screen", "#play", "[data-command=endHere]", "#end", "#timeline", "#save"):
        assert tab.in_view(part), part
    assert tab.run("document.documentElement.scrollWidth") == PHONE[0]
    tab.drag(tab.centre("[data-command=drop]"), pointer="touch")
    tab.says("#totals", "of 10:00:20.0 · 1,999 clips")


def test_an_empty_cut_invites_a_first_clip_by_touch(tab, page, source, tmp_path):
    tab.open(*Cut([]).render(tmp_path / "nothing.html"))
    tab.press(*" jlioasx+", Keys.RIGHT, Keys.DOWN)
    assert tab.in_view("#empty")
    tab.open(page(Cut([], sources=[SourceInfo(source)])), PHONE)
    assert tab.in_view("#empty")
    tab.drag(tab.on_timeline(0.25), tab.on_timeline(0.5), pointer="touch")
    tab.drag(tab.on_timeline(0.5), tab.on_timeline(0.75), pointer="touch")
    tab.pinch(map(tab.on_timeline, (0.4, 0.3)), map(tab.on_timeline, (0.6, 0.7)))
    tab.drag(tab.on_timeline(0.1, RULER), pointer="touch")
    assert tab.settled_at() == pytest.approx(6, abs=0.15)
    assert spans(Cut.load(tab.download())) == [pytest.approx((5, 15), abs=0.1)]
