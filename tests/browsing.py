"""Drives the page in the Chromium and the Firefox that are installed, as a person would."""

import os
import shutil
import threading
import time
from contextlib import contextmanager

from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput

from cutdown.server.edit_server import EditServer

PROGRAMS = {
    "chromium": (("chromium", "google-chrome"), "chromedriver"),
    "firefox": (("firefox-esr", "firefox"), "geckodriver"),
}
# Only a failing test waits this long, so it can allow for a very busy machine.
PATIENCE_SECONDS = 60
# Heights within the timeline.
RULER, TITLES, FILM = 10, 29, 60

_RECORD_FAULTS = """() => {
  window.faults = [];
  addEventListener("error", (event) => faults.push(`${event.message} ${event.filename}`));
  addEventListener("unhandledrejection", (event) => faults.push(`${event.reason}`));
  addEventListener("securitypolicyviolation", (event) => faults.push(event.blockedURI));
}"""


def find_programs(name):
    """The browser and its driver, or None."""
    browsers, driver = PROGRAMS[name]
    found = next(filter(None, map(shutil.which, browsers)), None), shutil.which(driver)
    return found if all(found) else None


def launch(name, downloads):
    browser, driver = find_programs(name)
    options = webdriver.ChromeOptions() if name == "chromium" else webdriver.FirefoxOptions()
    options.binary_location, options.enable_bidi = browser, True
    options.add_argument("--headless")
    if name == "chromium":
        quiet = ["quic", "background-networking", "component-update", "sync", "gpu"]
        for flag in [f"--disable-{what}" for what in quiet] + ["--mute-audio"]:
            options.add_argument(flag)
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            options.add_argument("--no-sandbox")
        options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
        session = webdriver.Chrome(options, webdriver.ChromeService(driver))
    else:
        options.set_preference("browser.download.folderList", 2)
        options.set_preference("browser.download.dir", str(downloads))
        options.set_preference("browser.download.alwaysOpenPanel", False)
        options.set_preference("media.cubeb.force_mock_context", True)  # or sound needs a device
        options.set_preference("media.volume_scale", "0.0")
        session = webdriver.Firefox(options, webdriver.FirefoxService(driver))
    session.script.add_preload_script(function_declaration=_RECORD_FAULTS)
    return session


@contextmanager
def serving(cut_path):
    server = EditServer(cut_path)
    thread = threading.Thread(target=server.run)
    thread.start()
    try:
        yield server
    finally:
        server.stop()
        thread.join()


def eventually(read, accept=bool):
    """What `read` gives once `accept` likes it."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            value = read()
            if accept(value):
                return value
        except WebDriverException as error:  # the page is being replaced
            value = error.msg
        assert time.monotonic() < deadline, f"still {value!r}"
        time.sleep(0.03)


class Tab:
    def __init__(self, driver, downloads):
        self.driver, self._downloads = driver, downloads

    def open(self, place, size=(1366, 650)):
        self.driver.browsing_context.set_viewport(
            context=self.driver.current_window_handle,
            viewport={"width": size[0], "height": size[1]},
        )
        self.driver.get(place if isinstance(place, str) else place.as_uri())
        return self._ready()

    def reload(self):
        assert self.run("faults") == []
        self.driver.refresh()
        return self._ready()

    def _ready(self):
        self.until("document.body.matches('.ready') || faults.length")
        assert self.run("faults") == []
        return self

    def run(self, expression):
        """`$` and `$$` find elements, and `video` is the one that is seen."""
        return self.driver.execute_script(
            "const $ = (s) => document.querySelector(s), video = $('video.seen');"
            f"const $$ = (s) => [...document.querySelectorAll(s)]; return {expression}"
        )

    def until(self, expression):
        return eventually(lambda: self.run(expression))

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def text(self, selector):
        return self.run(f"$({selector!r}).textContent")

    def texts(self, selector):
        return self.run(f"$$({selector!r}).map((element) => element.textContent)")

    def says(self, selector, words):
        eventually(lambda: self.text(selector), lambda text: words in (text or ""))

    def click(self, selector):
        self.find(selector).click()

    def command(self, name):
        self.click(f"[data-command={name}]")

    def press(self, *keys, holding=()):
        actions = ActionChains(self.driver)
        for modifier in holding:
            actions.key_down(modifier)
        actions.send_keys(*keys)
        for modifier in holding:
            actions.key_up(modifier)
        actions.perform()

    def fill(self, selector, text, last=Keys.ENTER):
        self.click(selector)
        self.press("a", holding=[Keys.CONTROL])
        self.press(text, last)

    def centre(self, selector):
        box = self.run(f"$({selector!r}).getBoundingClientRect().toJSON()")
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def on_timeline(self, share, y=FILM):
        box = self.run("$('#timeline').getBoundingClientRect().toJSON()")
        return box["x"] + share * box["width"], box["y"] + y

    def drag(self, *points, pointer="mouse"):
        """Press at the first point and let go at the last. One point makes a click."""
        actions = ActionBuilder(self.driver, PointerInput(pointer, pointer), duration=0)
        actions.pointer_action.move_to_location(*map(round, points[0])).pointer_down()
        for point in points[1:]:
            actions.pointer_action.move_to_location(*map(round, point))
        actions.pointer_action.pointer_up()
        actions.perform()

    def pinch(self, *paths):
        """Move several fingers at once, each through its own points."""
        actions = ActionBuilder(self.driver)
        for number, (first, *rest) in enumerate(paths):
            finger = actions.add_pointer_input("touch", f"finger {number}")
            finger.create_pointer_move(0, *map(round, first))
            finger.create_pointer_down(button=0)
            for point in rest:
                finger.create_pointer_move(0, *map(round, point))
            finger.create_pointer_up(0)
        actions.perform()

    def settled_at(self):
        """The time of the picture on screen, once it has caught up with the playhead."""
        self.until("video && !$('#stage.loading, #stage.playing')")
        return self.run("video.currentTime")

    def in_view(self, selector):
        box = self.run(f"$({selector!r}).getBoundingClientRect().toJSON()")
        width, height = self.run("[innerWidth, innerHeight]")
        return (
            0 <= box["left"] < box["right"] <= width and 0 <= box["top"] < box["bottom"] <= height
        )

    def export(self, *, replace=False):
        """Export the first format under the name that is offered, and close the form."""
        self.command("export")
        self.click("#export-start")
        if replace:
            self.says("#export-message", "already exists")
            self.click("#export-replace")
        self.says("#export-message", "Wrote")
        self.press(Keys.ESCAPE)

    def download(self):
        """Save, and return the file that the browser made."""
        for old in self._downloads.iterdir():
            old.unlink()
        self.press("s", holding=[Keys.CONTROL])
        self.until("$('#saved').open")
        path = self._downloads / self.text("#saved-name")
        eventually(lambda: list(self._downloads.iterdir()) == [path] and path.stat().st_size)
        self.press(Keys.ESCAPE)
        return path
