"""Long work for the page."""

import logging
import threading
from pathlib import Path

from cutdown import CutdownError
from cutdown.core.progress import stage
from cutdown.page.server.background import Background, forgo_downloads

log = logging.getLogger("cutdown.test")


def ended(task):
    task.join()
    return task.status()


def endless(words="Watching"):
    with stage(words) as advance:
        while not threading.Event().wait(0.01):
            advance(0)


def test_a_new_task_ends_the_last_and_hears_only_its_own_messages():
    def failing():
        other = threading.Thread(target=log.warning, args=("An export's warning",))
        other.start()
        other.join()
        log.warning("%s: is short", Path("trip", "a.mp4"))
        raise CutdownError(f"{Path('trip', 'b.mp4')}: is empty")

    background = Background(Path("trip"))
    first, second = background.start(endless), ended(background.start(failing))
    assert ended(first)["state"] == "cancelled"
    assert (second["state"], second["error"]) == ("failed", "b.mp4: is empty")
    assert second["messages"] == [{"text": "a.mp4: is short", "isWarning": True}]


def test_work_that_nobody_asked_for_downloads_nothing():
    def rehearsing():
        forgo_downloads()
        endless("Downloading a model")

    assert ended(Background().start(rehearsing))["state"] == "cancelled"
