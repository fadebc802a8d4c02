"""The player shows and plays what the rendered film holds, with or without a server."""

import io
import json
import shutil

import numpy as np
import pytest
from browsing import eventually, serving
from footage import RATE, SAMPLE_RATE, frames_of, noise, scene, sound_of, write_scenes, write_sound
from pictures import write_heic
from PIL import Image, ImageFilter
from selenium.webdriver import Keys

from cutdown import Clip, Cut
from cutdown.core.cut import Finishing, Music, Voice
from cutdown.export.caption_breaks import into_lines
from cutdown.video.source import BT601

TITLE = "Our <b> days & nights at the lake"
TONE_HERTZ, TONE_LEVEL = 3000, 0.2
# Each clip begins on a whole second of the film.
STARTS = (0, 4, 6, 8)
FILM_SECONDS = 10


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    """A moving crop under the title, a whole picture, and two photos. Its footage is a tone."""
    folder = tmp_path_factory.mktemp("film") / "Private Folder"
    folder.mkdir()

    def tone(seconds):
        return TONE_LEVEL * np.sin(2 * np.pi * TONE_HERTZ * seconds)

    def tag(stream):  # browsers guess differently at colours that a file does not state
        stream.codec_context.colorspace = BT601

    video = write_scenes(folder / "a.mp4", [(scene(3), 5), (scene(4), 3)], tone, prepare=tag)
    Image.fromarray(scene(6)(0)).save(folder / "b.png")
    write_heic(folder / "c.heic", Image.fromarray(scene(7)(0)))
    clips = [
        Clip(video, 1, 5, focus=[(1.5, 0, 0, 0.375, 1), (4.5, 0.7, 0.2, 0.3, 0.8)]),
        Clip(video, 5, 7),
        Clip(folder / "b.png", 0, 2, focus=[(0, 0, 0, 1, 1), (2, 0.3, 0.3, 0.7, 0.7)]),
        Clip(folder / "c.heic", 0, 2, focus=[(0, 0.1, 0, 0.375, 1), (2, 0.5, 0.2, 0.3, 0.8)]),
    ]
    track = write_sound(folder / "my #1 song.wav", 5, "pcm_s16le")
    music = Music(track, start_seconds=0.5, repeat_seconds=(1.25, 4), gain_db=-2)
    voices = [Voice(video, 2.8, 3.1), Voice(video, 5.15, 6.3)]
    cut = Cut(clips, aspect="9:16", finishing=Finishing(music, TITLE), voices=voices)
    cut.save(folder / "film.json")
    cut.render(folder / "film.mp4")
    cut.render(folder / "film.html")
    return folder


def go_to(tab, seconds):
    tab.press(Keys.HOME, *[Keys.DOWN] * (np.searchsorted(STARTS, seconds, "right") - 1))
    into = seconds - max(start for start in STARTS if start <= seconds)
    tab.press(*[Keys.RIGHT] * into, holding=[Keys.SHIFT])
    tab.until("$('#window .seen') && !$('#stage.loading')")
    assert tab.text("#time").startswith(f"0:{seconds:02}.0")


def difference(tab, frame):
    """The largest mean difference, in levels, of any part of the screen from a frame."""
    tab.run("$$('#now, #trouble, #toast').forEach((element) => element.style.opacity = 0)")
    shown = Image.open(io.BytesIO(tab.find("#frame").screenshot_as_png)).convert("RGB")
    rendered = Image.fromarray(frame)
    assert shown.width / shown.height == pytest.approx(rendered.width / rendered.height, rel=0.02)
    first, second = (
        np.asarray(own.resize((36, 64), Image.Resampling.BOX).filter(ImageFilter.BoxBlur(1)), float)
        for own in (shown, rendered)
    )
    return np.abs(first - second).reshape(8, 8, 3, 12, 3).mean(axis=(1, 3, 4)).max()


def frames_by_second(film):
    times, frames = frames_of(film / "film.mp4")
    return [frames[np.searchsorted(times, at - 0.5 / RATE)] for at in range(FILM_SECONDS)]


def assert_shows(tab, frames, *seconds):
    for at in seconds:
        go_to(tab, at)
        eventually(lambda at=at: difference(tab, frames[at]), lambda levels: levels < 10)


def test_the_saved_page_shows_the_rendered_frames_and_plays_the_rendered_sound(tab, film):
    frames, heard = frames_by_second(film), sound_of(film / "film.mp4")
    tab.open(film / "film.html")
    tab.until("$('#music').readyState")
    for at in (0, 2, 3, 4, 5, 7, 9):
        assert_shows(tab, frames, at)
        assert difference(tab, frames[at - 1]) > 14
        place, music, own = tab.run(
            "[$('#music').currentTime, $('#music').volume, $('video').volume]"
        )
        # How much of the track's noise at that place, and of the tone, the film has just then.
        times = np.arange(SAMPLE_RATE // 50) / SAMPLE_RATE
        turn = 2 * np.pi * TONE_HERTZ * times
        parts = np.column_stack([noise(place + times), np.sin(turn), np.cos(turn)])
        shares = np.linalg.lstsq(parts, heard[at * SAMPLE_RATE :][: len(times)])[0]
        if at:  # the film's first milliseconds are faded in
            assert music == pytest.approx(shares[0], abs=0.05), at
        if at in (2, 3, 5):
            assert own == pytest.approx(np.hypot(*shares[1:]) / TONE_LEVEL, abs=0.05), at
    assert tab.text("#film-title").split() == TITLE.split()


def test_the_music_keeps_step_across_cuts_and_repeats_and_is_silent_in_the_source(tab, film):
    with serving(film / "film.json") as server:
        tab.open(server.url)
        assert_shows(tab, frames_by_second(film), 9, 7, 5)
        tab.run("""void setInterval(() => (window.heard ??= []).push([
            parseFloat($('#played').style.width), $('#music').currentTime, $('#music').paused]), 50)
        """)
        tab.command("play")
        tab.until("!$('#stage.playing')")
        shares, places, paused = np.array(tab.run("heard")).T
        wanted = 1.25 + (0.5 + shares / 100 * FILM_SECONDS - 1.25) % 2.75
        assert np.ptp(shares[paused == 0]) > 20
        assert np.median(np.abs(places - wanted)[paused == 0]) < 0.2
        assert tab.run("$('#music').paused")

        go_to(tab, 0)
        tab.command("playSource")
        tab.command("play")
        tab.until("video.currentTime > 1.1")
        assert tab.run("[$('#music').paused, video.volume, $('#film-title').hidden]") == [1, 1, 1]
        assert tab.run("$('#frame').clientWidth / $('#frame').clientHeight") > 1.4


def test_a_page_that_is_passed_on_leaks_no_folder_and_applies_nothing_twice(tab, film, tmp_path):
    assert "Private" not in (film / "film.html").read_text()
    for name in ("film.html", "film.mp4"):
        shutil.copy(film / name, tmp_path)
    frames = frames_by_second(film)
    tab.open(tmp_path / "film.html")
    tab.says("#trouble-text", "The summary plays instead.")
    assert "music" not in tab.text("#trouble-text")

    shutil.copy(film / "my #1 song.wav", tmp_path)
    Image.new("RGB", (300, 200)).save(tmp_path / "b.png")  # not the photo of that name
    assert_shows(tab.reload(), frames, 7, 2, 0)
    tab.until("$('#music').readyState")
    tab.command("play")
    tab.until("video.currentTime > 0.2")
    assert tab.run("[$('#music').paused, video.volume, $('#film-title').hidden]") == [1, 1, 1]

    shutil.copy(film / "a.mp4", tmp_path)
    (tmp_path / "my #1 song.wav").unlink()
    tab.reload().says("#trouble-text", "The music, my #1 song.wav, is missing")
    tab.find("#find-file").send_keys(str(film / "my #1 song.wav"))
    tab.until("$('#trouble').hidden && $('#music').currentTime === 0.5")


def test_a_title_breaks_into_the_lines_that_the_renderer_gives_it(tab, film):
    titles = [TITLE, "Paris, at last: day one (of two)", "日本の夏、「京都」と奈良の旅", "x" * 40]
    titles += ["여름 방학 가족 여행 2026", "رحلة الصيف، إلى البحر الأحمر"]
    cases = [(title, count) for title in titles for count in range(1, 5)]
    tab.open(film / "film.html").run(f"""void document.body.append(Object.assign(
        document.createElement("script"), {{type: "module", text: `
            import {{ intoLines }} from "#page/model/lines.js";
            window.lines = {json.dumps(cases)}.map((given) => intoLines(...given));`}}))""")
    assert tab.until("window.lines") == [into_lines(*case) for case in cases]
