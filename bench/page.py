"""Times the saved page on very large cuts: python bench/page.py [chromium|firefox]

Each action is timed from its start until the next frame has been drawn, as the median of five.
In Chromium the time is that for which the page's thread ran, which a busy machine does not stretch.
"""

import shutil
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

import browsing
from footage import write_clock, write_sound

from cutdown import Chapter, Clip, Cut, Event, Sentence
from cutdown.core.cut import Importance
from cutdown.video.opening import describe, open_video

REPEATS = 5
_THEN_DRAW = "{}; requestAnimationFrame(() => setTimeout(arguments[0]));"


def _key(name: str) -> str:
    return f"document.body.dispatchEvent(new KeyboardEvent('keydown', {{{name}, bubbles: true}}))"


def _click(selector: str) -> str:
    return f"document.querySelector({selector!r}).click()"


def _search(text: str) -> str:
    return f"search.value = search.value ? '' : {text!r}; search.oninput()"


COMMON = {
    "next clip": _key("key: 'ArrowDown'"),
    "drop": _key("key: 'Delete'"),
    "undo": _key("key: 'z', ctrlKey: true"),
}


def many_files(folder: Path) -> tuple[Cut, dict[str, str]]:
    first = write_clock(folder / "first.mp4", 4)
    paths = [Path(shutil.copy(first, folder / f"{number}.mp4")) for number in range(2000)]
    cut = Cut(
        [Clip(path, 1, 3) for path in paths[::2]],
        sources=[describe(open_video(path)) for path in paths],
        importance=[Importance(path, [0, 1, 2, 3], [0.2, 0.9, 0.7, 0.1]) for path in paths],
        candidates=[Clip(path, 1, 3) for path in paths[1::2]],
    )
    return cut, {}


def many_strokes(folder: Path) -> tuple[Cut, dict[str, str]]:
    source = write_clock(folder / "match.mp4", 1002, rate=5, sounds=[])
    events = [
        Event(source, ("forehand", "backhand")[n % 2], 0.8, 2 * n + 1, 2 * n + 0.4, 2 * n + 1.6)
        for n in range(500)
    ]
    clips = [
        Clip(source, own.start_seconds, own.end_seconds, label=own.label, speed=speed)
        for own in events
        for speed in (1, 0.5)
    ]
    return Cut(clips, events=events), {
        "drop a stroke": f"{_click('#events-tab')}; {_click('#events .toggle')}",
        "filter": _click("#filters [aria-pressed=false]"),
    }


def many_sentences(folder: Path) -> tuple[Cut, dict[str, str]]:
    """Twelve timed words each. They are squeezed into a short file, which is quicker to make."""
    source, step = folder / "talk.m4a", 0.2
    write_sound(source, 5000 * step)
    transcript = []
    for number in range(5000):
        start = number * step
        times = [(round(start + n / 70, 3), round(start + (n + 1) / 70, 3)) for n in range(12)]
        text = f"Sentence {number} says something about the weather and then about the budget."
        transcript.append(Sentence(source, times[0][0], times[-1][1], text, word_seconds=times))
    clips = [Clip(source, start, start + 0.8, text=text) for start in range(1000)]
    chapters = [Chapter(source, start, f"Part {start}") for start in range(0, 1000, 20)]
    correct = "document.activeElement.value += ' So.'; document.activeElement.blur()"
    return Cut(clips, transcript=transcript, chapters=chapters), {
        "tick": _click(".sentence .words"),
        "search": _search("99"),
        "correct": f"{_click('.sentence .correct')}; {correct}",
    }


def main(name: str) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        driver = browsing.launch(name, folder)
        try:
            if name == "chromium":
                driver.execute_cdp_cmd("Performance.enable", {"timeDomain": "threadTicks"})
            for make in (many_files, many_strokes, many_sentences):
                _measure(browsing.Tab(driver, folder), make.__name__, folder, *make(folder))
        finally:
            driver.quit()


def _measure(tab: browsing.Tab, title: str, folder: Path, cut: Cut, own: dict[str, str]) -> None:
    started = time.process_time()
    (page,) = cut.render(folder / f"{title}.html")
    print(f"{title}: {page.stat().st_size / 1e6:.1f} MB, in {time.process_time() - started:.1f} s")
    tab.driver.get("about:blank")
    started = _seconds(tab)
    tab.open(page)
    tab.driver.execute_async_script(_THEN_DRAW.format(""))
    # Chromium's clock begins again with each page.
    opening = _seconds(tab) - (0 if tab.driver.name == "chrome" else started)
    print(f"  {'open':14}{1000 * opening:6.0f} ms")
    for action, script in (COMMON | own).items():
        times = []
        for _ in range(REPEATS):
            started = _seconds(tab)
            tab.driver.execute_async_script(_THEN_DRAW.format(script))
            times.append(_seconds(tab) - started)
        print(f"  {action:14}{1000 * median(times):6.0f} ms", flush=True)
    assert tab.run("faults") == []
    tab.run("localStorage.clear()")


def _seconds(tab: browsing.Tab) -> float:
    if tab.driver.name != "chrome":
        return time.perf_counter()
    metrics = tab.driver.execute_cdp_cmd("Performance.getMetrics", {})["metrics"]
    return next(own["value"] for own in metrics if own["name"] == "TaskDuration")


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] else "chromium")
