"""Edits of talk in real browsers, followed through to the rendered file."""

import av
import numpy as np
import pytest
from browsing import FILM, eventually, serving
from footage import SAMPLE_RATE, write_clock
from selenium.webdriver import Keys

from cutdown import Chapter, Clip, Cut, Sentence

# None of these times is a frame's, at two frames a second.
SPOKEN = [(0.2, 2.3, "As you know."), (2.4, 4.2, "Never mind."), (4.3, 5.8, "Our anti bodies.")]
HERTZ = (300, 700, 1500)


def tones(seconds):
    """Each sentence is a tone of its own."""
    sound = np.zeros_like(seconds)
    for (start, end, _), hertz in zip(SPOKEN, HERTZ, strict=True):
        sound += 0.3 * np.sin(2 * np.pi * hertz * seconds) * (start <= seconds) * (seconds < end)
    return sound


def seconds_of_each_tone(path):
    with av.open(str(path)) as file:
        sound = np.concatenate([frame.to_ndarray()[0] for frame in file.decode(audio=0)])
    size = SAMPLE_RATE // 50
    spectra = np.abs(np.fft.rfft(sound[: len(sound) // size * size].reshape(-1, size)))
    return [(spectra[:, hertz // 50] > 0.05 * size).sum() / 50 for hertz in HERTZ]


def row(number, part):
    return f"#sentences .sentence:nth-child({number}) {part}"


def test_no_kept_word_is_lost_on_few_frames_and_a_correction_is_captioned(tab, tmp_path):
    source = write_clock(tmp_path / "a.mp4", 6, rate=2, sounds=[tones])
    transcript = [Sentence(source, *spoken) for spoken in SPOKEN]
    path = Cut([Clip(source, 0, 6)], transcript=transcript).save(tmp_path / "c.json")
    with serving(path) as server:
        tab.open(server.url)
        tab.run(f"$({row(2, '.words')!r}).focus()")
        tab.press(Keys.SPACE)
        assert tab.texts("[aria-checked=true]") == ["As you know.", "Our anti bodies."]
        tab.click(row(3, ".time"))
        tab.says("#caption", "Our anti bodies.")
        tab.click(row(3, ".correct"))
        tab.fill(row(3, "textarea"), "Our <antibodies>.")
        tab.says("#caption", "Our <antibodies>.")
        assert tab.text("#totals").startswith("0:04.2 of")
        tab.export()
    assert seconds_of_each_tone(tmp_path / "c.mp4") == pytest.approx([2.1, 0, 1.5], abs=0.05)
    with av.open(str(tmp_path / "c.mp4")) as file:
        cues = [bytes(packet)[2:].decode() for packet in file.demux(subtitles=0)]
        assert file.duration / av.time_base == pytest.approx(4.2, abs=0.05)
    assert list(filter(None, cues)) == ["As you know.", "Our <antibodies>."]


def test_a_search_marks_its_matches_and_keeps_its_place(tab, sound_file, tmp_path):
    said = [f"Sentence {n}." for n in range(200)]
    said[150] = "It’s the “Budget”."
    transcript = [Sentence(sound_file, n / 25, (n + 1) / 25, text) for n, text in enumerate(said)]
    tab.open(*Cut([], transcript=transcript).render(tmp_path / "p.html"))
    tab.fill("#search", 'it\'s "budget"')
    eventually(lambda: tab.texts("mark") == ["It’s", "“Budget”"])
    tab.click(".sentence .time")
    tab.fill("#search", Keys.BACKSPACE)
    assert (len(tab.texts(".sentence")), tab.texts("mark")) == (200, [])
    eventually(lambda: tab.in_view(".sentence.selected"))
    assert tab.text(".sentence.selected .words") == said[150]


def test_a_chapter_is_moved_by_typing_by_the_playhead_and_by_dragging(tab, source, tmp_path):
    cut = Cut([Clip(source, 1, 3), Clip(source, 9, 12)])
    cut.chapters = [Chapter(source, 0, "Ice"), Chapter(source, 10, "Steam")]
    tab.open(*cut.render(tmp_path / "p.html"))
    tab.click("#chapters-tab")

    def start():
        return tab.run("$('.chapter:last-child .start').value")

    tab.click(".chapter:last-child .move")
    assert start() == "0:01"
    tab.fill(".chapter:last-child .start", "0:12")
    tab.fill(".chapter:last-child .title", "Clouds")
    tab.drag(tab.on_timeline(0.6, FILM), tab.on_timeline(0.5, FILM), tab.on_timeline(0.41, FILM))
    assert start() == "0:08"
    (listed,) = Cut.load(tab.download()).render(tmp_path / "p.chapters.txt")
    assert listed.read_text().splitlines() == ["0:00 Ice", "0:02 Clouds"]
