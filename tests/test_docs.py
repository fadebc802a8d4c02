"""The manual's examples run, and its links lead somewhere.

A page's blocks run in order, in a folder of generated footage that has the manual's names. An `sh`
block is a script. The lines of a `text` block may be alternatives that write the same files, so
they are given `--force`.
"""

import re
import shlex
import shutil
import webbrowser
from contextlib import chdir
from pathlib import Path

import numpy as np
import pictures
import pytest
import uvicorn
from devices import record, yard
from footage import scene, slide, steady, write, write_scenes, write_sound
from typer.main import get_command
from typer.testing import CliRunner

import cutdown
from cutdown.cli.main import _with_ray_address, app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]

ONLY_PARSED = {
    r"--ray": "needs a cluster",
    r"^models add": "needs files that were fetched by hand",
    r"^train \S+\.json": "needs footage of a player",
    r"^demo": "has a test of its own",
}
SAID = [
    "Good morning, and welcome to the monthly meeting.",
    "The budget for next year is forty thousand pounds.",
    "The dog ran along the beach all afternoon.",
]


def text_of(page):
    return page.read_text(encoding="utf-8")


def blocks(page):
    """The language and the code of each. Some Python is shown as text."""
    for language, code in re.findall(r"^```(\w*)\n(.*?)^```", text_of(page), re.S | re.M):
        calls_library = language == "text" and re.match(r"\w+ = cutdown\.", code)
        yield "python" if calls_library else language, code


def commands(code):
    """The arguments of each call of `cutdown`."""
    calls = re.findall(r"(?:^|&& )(?:\S+/)?cutdown (.*?)(?= &&|$)", code.replace("\\\n", ""), re.M)
    return [_with_ray_address(shlex.split(call, comments=True)) for call in calls]


def has_examples(page):
    return any(language in ("python", "json") or commands(code) for language, code in blocks(page))


def page_name(page):
    return page.relative_to(ROOT).as_posix()


def write_subtitles(path):
    cues = [f"00:00:0{3 * n}.500 --> 00:00:0{3 * n + 2}.900\n{text}" for n, text in enumerate(SAID)]
    path.write_text("\n\n".join(["WEBVTT", *cues]))


def write_talk(path):
    """With subtitles beside it, so that Whisper is not needed."""
    if path.suffix == ".mp3":
        write_sound(path, 9, "libmp3lame")
    else:
        record(path, slide(0), 0, 9)
    write_subtitles(path.with_suffix(".vtt"))


@pytest.fixture(scope="module")
def footage(scenes_video, tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    shutil.copy(scenes_video, folder / "trip.mp4")
    short = ["practice", "match", "swing", "holiday/a", "holiday/b", "clips/x/1", "clips/y/1"]
    for seed, name in enumerate(short):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_scenes(folder / f"{name}.mp4", [(scene(seed), 6 if "holiday" in name else 2)])
    for name in ("feeder.mp4", "card/1.mp4"):
        record(folder / name, yard((2, 5)), 0, 8)
    view = np.asarray(scene(5)(0)).repeat(8, axis=0).repeat(8, axis=1)  # room for a `--region`
    write(folder / "drive.mp4", steady(2, 2), lambda *_: view, rate=2)
    for name in ("lecture.mp4", "meeting.mp4", "talk.mp4", "podcast.mp3"):
        write_talk(folder / name)
    for number in (1, 2, 3):
        pictures.write_photo(folder / "album" / f"{number}.jpg", pictures.view(number), number)
    write_sound(folder / "song.mp3", 6, "libmp3lame")
    for name in ("words.vtt", "zoom.vtt"):
        write_subtitles(folder / name)
    # The picture model is slow to load, and talks are searched without it.
    for name in ("meeting.mp4", "holiday/a.mp4", "library/a.mp4", "footage/a.mp4"):
        write_talk(folder / "searched" / name)
    return folder


@pytest.fixture
def in_footage(footage, tmp_path, monkeypatch):
    """The copies keep their times, so what one page has measured serves the next."""
    monkeypatch.chdir(shutil.copytree(footage, tmp_path / "footage"))
    monkeypatch.setattr(uvicorn.Server, "run", lambda *_: None)
    monkeypatch.setattr(webbrowser, "open", lambda *_: None)


def place_for(code):
    return chdir("searched" if re.search(r"--about|about=", code) else ".")


def parse(arguments):
    """As the real command line does, where every command has been made to do nothing."""
    root = get_command(app)
    waiting = [root]
    for command in waiting:
        command.callback = lambda **_: None
        waiting += getattr(command, "commands", {}).values()
    root.main(arguments, standalone_mode=False)


def is_only_parsed(arguments):
    return any(re.search(pattern, shlex.join(arguments)) for pattern in ONLY_PARSED)


def run(arguments, language):
    name, line = arguments[0], shlex.join(arguments)
    if name == "benchmark":  # it checks its name and its options before it looks for its data
        with pytest.raises(cutdown.CutdownError, match=f"{re.escape(arguments[2])}: no such file"):
            CliRunner().invoke(app, arguments, catch_exceptions=False)
        return
    if name == "train":
        arguments = [*arguments, "--epochs", "1"]
    if language == "text" and name in ("summarize", "spot", "render"):
        arguments = [*arguments, "--force"]
    if "beach.mp4@" in line:  # too long to be in every summary of the holiday
        record(Path("holiday/beach.mp4"), scene(7), 0, 96, rate=1)
    with place_for(line):
        result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert result.exit_code == 0, (line, result.output)


@pytest.mark.parametrize("page", [*filter(has_examples, PAGES)], ids=page_name)
def test_examples_run(page, in_footage, pose):
    for language, code in blocks(page):
        if language == "python":
            with place_for(code):
                exec(code, {"cutdown": cutdown})
        elif language == "json" and '"format_version"' in code:
            Path("example.json").write_text(code)
            assert cutdown.Cut.load("example.json").render("example.mp4")
        for arguments in commands(code):
            if is_only_parsed(arguments):
                parse(arguments)
            else:
                run(arguments, language)


@pytest.mark.parametrize("line", ["summarize a.mp4 --lenght 3s", "models add", "spot a --player x"])
def test_parsing_alone_finds_a_mistake(line):
    with pytest.raises(Exception, match=r"(?i)no such option|missing|is not one of"):
        parse(line.split())


@pytest.mark.parametrize("page", PAGES, ids=page_name)
def test_links_and_scripts_lead_somewhere(page):
    for script in re.findall(r"^python (\S+\.py)", text_of(page), re.M):
        assert (ROOT / script).exists()
    for target, anchor in re.findall(r"\]\(([\w./-]+)(?:#([\w-]+))?\)", text_of(page)):
        assert (page.parent / target).exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(page.parent / target), re.M)
            plain = [re.sub(r"[^\w -]", "", heading.lower()) for heading in headings]
            assert anchor in [heading.replace(" ", "-") for heading in plain]
