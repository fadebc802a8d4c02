import os
import shutil
import wave
from contextlib import ExitStack
from functools import cache

import browsing
import pytest

from cutdown import Clip, Cut


@pytest.fixture(scope="session")
def tab_in(tmp_path_factory):
    """Each browser starts once, when it is first needed, and all its tests share one tab.

    A fixture with a browser for its parameter would start it again for each file.
    """
    with ExitStack() as running:

        @cache
        def tab_in(name):
            downloads = tmp_path_factory.mktemp("downloads")
            driver = running.enter_context(browsing.launch(name, downloads))
            return browsing.Tab(driver, downloads)

        yield tab_in


@pytest.fixture(params=list(browsing.PROGRAMS))
def tab(request, tab_in):
    if not browsing.find_programs(request.param):
        assert not os.environ.get("CI"), f"CI must test the page in {request.param}"
        pytest.skip(f"needs {browsing.PROGRAMS[request.param]} on the PATH")
    browser = tab_in(request.param)
    yield browser
    faults = browser.run("window.faults ?? []")
    # All pages on disk share one store in Chromium.
    browser.run("window.faults && location.protocol === 'file:' && localStorage.clear()")
    browser.driver.get("about:blank")
    assert faults == []


@pytest.fixture
def source(clock_video, tmp_path):
    """Twenty seconds at 25 frames a second, under an awkward name, in a folder of its own."""
    path = tmp_path / "Private Folder" / "a #1 & é.mp4"
    path.parent.mkdir()
    return shutil.copy(clock_video, path)


@pytest.fixture
def cut(source):
    clips = [
        Clip(source, 1, 2, label="dog"),
        Clip(source, 5, 6, label="cat"),
        Clip(source, 9, 10, label="dog"),
        Clip(source, 16, 18),
    ]
    return Cut(clips, candidates=[Clip(source, 3, 4)])


@pytest.fixture
def sound_file(tmp_path):
    """Eight seconds of silence, with no picture."""
    path = tmp_path / "talk.wav"
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(bytes(2 * 8000 * 8))
    return path
