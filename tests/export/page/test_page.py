"""The page, in real Chromium."""

import shutil

import pytest
from footage import numbers_of, write_clock
from playwright.sync_api import expect, sync_playwright

import cutdown
from cutdown import Clip, Cut, Event

QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def visit(browser):
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on(
        "request", lambda r: r.url.startswith(("file:", "data:", "blob:")) or faults.append(r.url)
    )
    yield lambda path: page.goto(path.as_uri()) and page
    page.close()
    assert not faults


def saved(page, folder):
    with page.expect_download() as download:
        page.keyboard.press("s")
    download.value.save_as(folder / "downloads" / "edited.json")
    return Cut.load(folder / "downloads" / "edited.json")


def until(page, condition):
    page.evaluate(
        f"() => new Promise((done, fail) => {{ setInterval(() => ({condition}) && done(), 20); "
        "setTimeout(fail, 20000); })"
    )


def test_the_rendered_video_plays_and_a_click_seeks(visit, trip):
    (outcome,) = cutdown.process("summarize", trip, length="10s")
    page = visit(outcome.written[2])
    until(page, "player.readyState >= 2 && player.videoWidth === 192")
    page.locator("#chosen .still").nth(1).click()
    assert page.evaluate("player.currentTime") == pytest.approx(
        outcome.cut.clips[0].duration_seconds, abs=0.05
    )
    page.locator("#timeline").click()
    until(page, "player.src.endsWith('/trip.mp4') && Math.abs(player.currentTime - 20) < 0.3")


def test_an_edit_is_previewed_saved_and_rendered(visit, clock_video, tmp_path):
    source = shutil.copy(clock_video, tmp_path / "a #1 & b.mp4")
    clips = [
        Clip(source, 1, 2, label="serve"),
        Clip(source, 5, 6, label="serve"),
        Clip(source, 9, 10, label="smash"),
    ]
    cut = Cut(
        clips, candidates=[Clip(source, 3, 4)], events=[Event(source, "smash", 0.9, 9.5, 9, 10)]
    )
    page = visit(*cut.render(tmp_path / "pages" / "p.html"))
    page.get_by_role("button", name="serve 2").click()
    expect(page.locator("#chosen .card:visible")).to_have_count(2)
    page.get_by_role("button", name="All 3").click()
    page.locator("#chosen .toggle").nth(1).click()
    page.locator("#others .toggle").first.click()
    page.locator("#end").fill("3.4")
    for key in ["Enter", "ArrowRight", "]", ",", ",", "z", "l", *"lob", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator("#totals")).to_contain_text("0:02.0 of 0:20.0 · 3 clips")
    page.locator("#preview").click()
    until(page, "player.paused && player.currentTime > 9.7")
    assert page.evaluate(
        "Array.from({length: player.played.length}, (_, i) => Math.round(player.played.start(i)))"
    ) == [1, 3, 9]
    edited = saved(page, tmp_path)
    assert ([clip.label for clip in edited.clips], edited.events[0].label) == (
        ["serve", None, "lob"],
        "lob",
    )
    assert numbers_of(*edited.render(tmp_path / "out.mp4")) == [
        *range(25, 50),
        *range(75, 85),
        *range(230, 245),
    ]


def test_text_stays_text_and_an_unplayable_codec_leaves_editing(visit, tmp_path):
    attack = "</script><img src=x onerror=\"document.title='run'\">"
    source = write_clock(tmp_path / "<b>.mov", 2, codec="prores_ks", pixels="yuv422p10le")
    page = visit(
        *Cut([Clip(source, 0, 1, label=attack), Clip(source, 1, 2)]).render(tmp_path / "<i>.html")
    )
    expect(page.locator("#unplayable")).to_be_visible()
    expect(page.locator(".card .label").first).to_have_text(attack)
    expect(page).to_have_title("<i> · Cutdown")
    until(page, "document.querySelector('.card img').naturalWidth > 0")
    page.keyboard.press("x")
    assert [clip.start_seconds for clip in saved(page, tmp_path).clips] == [1]


def test_two_thousand_clips_on_a_phone(visit, clock_video, tmp_path):
    cut = Cut([Clip(clock_video, n % 19, n % 19 + 1, label=f"kind {n % 7}") for n in range(2000)])
    page = visit(*cut.render(tmp_path / "p.html"))
    page.set_viewport_size({"width": 360, "height": 700})
    page.locator("#chosen .toggle").last.click()
    expect(page.locator("#totals")).to_contain_text("1999 clips")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_an_empty_cut(visit, tmp_path):
    expect(visit(*Cut([]).render(tmp_path / "p.html")).locator("#empty")).to_be_visible()
