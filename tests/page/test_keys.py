"""Working by keyboard, and what outlasts a reload, in real browsers."""

from browsing import eventually, serving
from selenium.webdriver import Keys

from cutdown import Cut

CTRL, SHIFT = [Keys.CONTROL], [Keys.SHIFT]


def test_keys_do_what_the_help_says(tab, cut, tmp_path):
    for clip in cut.clips:
        clip.score = 0.5  # one without a score counts as pinned
    tab.open(*cut.render(tmp_path / "p.html"))
    tab.press("x", "x")
    tab.says("#totals", "4 clips")

    tab.click("#chosen li:nth-child(3) .pick")
    tab.press(*[Keys.TAB] * 3, holding=SHIFT)
    assert tab.text(".card.selected .number") == "3"
    tab.press(Keys.SPACE)  # on the second card
    assert tab.text(".card.selected .number") == "2"
    tab.press(Keys.TAB, Keys.SPACE, Keys.DOWN, "p", Keys.HOME, "p", "p")
    assert tab.texts("#chosen .card:has(.pin[aria-pressed=true]) .number") == ["2", "3"]
    assert not tab.run("$('#stage.playing')")

    # An end that is marked inside the next clip is still the new clip's.
    tab.press(Keys.DOWN)
    tab.command("playSource")
    tab.press(*[Keys.RIGHT] * 2, holding=SHIFT)
    tab.press("i", "]")
    tab.press(*[Keys.RIGHT] * 2, holding=SHIFT)
    tab.press(".", "o")
    clips = Cut.load(tab.download()).clips
    assert [(c.start_seconds, c.end_seconds, c.pinned) for c in clips[:4]] == [
        (1, 2, False),
        (5, 6, True),
        (7.04, 9, True),
        (9, 10, True),
    ]


def test_a_label_that_is_being_typed_and_each_step_outlast_a_reload(tab, cut, tmp_path):
    tab.open(*cut.render(tmp_path / "p.html"))
    tab.press(Keys.DELETE, Keys.DELETE, "r", "wolf")
    tab.reload()
    assert tab.texts("#chosen .label") == ["wolf", ""]
    for labels in (["dog", ""], ["cat", "dog", ""], ["dog", "cat", "dog", ""]):
        tab.press("z", holding=CTRL)
        assert tab.texts("#chosen .label") == labels
    assert tab.text("#status") == "No edits"


def test_an_edit_just_before_a_reload_is_saved(tab, cut, tmp_path):
    path = cut.save(tmp_path / "c.json")
    with serving(path) as server:
        tab.open(server.url, (390, 700))
        tab.run("(window.isOld = true, $('[data-command=drop]').click(), location.reload())")
        tab.until("!window.isOld && document.body.matches('.ready')")
        tab.says("#totals", "3 clips")
        tab.says("#status", "Saved")
        assert tab.in_view("#status") and tab.in_view("[data-command=help]")
        tab.press("x")
        eventually(lambda: len(Cut.load(path).clips) == 2)
        assert tab.run("$('#conflict').hidden")
        assert "changed on disk" not in tab.text("#toast")
