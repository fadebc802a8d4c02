import numpy as np
import pytest
from footage import flat, frames_of, steady, write

import cutdown
from cutdown import Clip, Cut, CutdownError, UsageError
from cutdown.export.caption_breaks import into_lines
from cutdown.export.video.title import title_picture


def test_a_title_is_over_the_opening_and_then_gone(tmp_path):
    video = write(tmp_path / "v.mp4", steady(4), lambda *_: flat(100)(0))
    cut = Cut([Clip(video, 0, 4)]).finished(title="Rome")
    cut.save(tmp_path / "cut.json")
    (output,) = Cut.load(tmp_path / "cut.json").render(tmp_path / "film.mp4")
    peaks = [int(picture.max()) for picture in frames_of(output)[1]]
    assert min(peaks[:62]) > 190 and 110 < peaks[72] < 190 and max(peaks[82:]) < 108


@pytest.mark.parametrize("size", [(640, 360), (360, 640), (64, 16)])
@pytest.mark.parametrize(
    "text",
    [
        "A",
        "Our summer by the sea " * 9,
        "x" * 200,
        "夏休みの思い出、" * 6,
        "رحلة الصيف\nגליל",
        "गर्मी",
    ],
)
def test_any_title_fits_the_picture_and_has_a_shadow(text, size):
    picture = title_picture(text, size)
    assert picture.width <= size[0] and picture.height <= size[1]
    grey, alpha = np.asarray(picture).transpose(2, 0, 1)
    rows, columns = np.nonzero(grey > 20)
    assert np.ptp(columns) <= 0.86 * size[0] and np.ptp(rows) <= 0.86 * size[1]
    assert alpha[grey < 20].max() > 5


def test_lines_are_even_and_break_no_word():
    assert into_lines("Summer on the coast of Wales", 2) == ["Summer on the", "coast of Wales"]
    assert into_lines("Llanfairpwllgwyngyll", 2) == ["Llanfairpwllgwyngyll"]


@pytest.mark.parametrize(
    ("title", "error", "cause"),
    [
        ("  ", UsageError, "needs some text"),
        ("x" * 201, UsageError, "the limit is 200"),
        ("\U00030edd\U0003106c", CutdownError, "no font on this computer"),
        ("Party 🎉", CutdownError, "no font here draws"),
    ],
)
def test_a_bad_title_is_refused_before_any_work(title, error, cause, trip, monkeypatch):
    monkeypatch.setattr("cutdown.export.fonts._faces", lambda: [None])
    with pytest.raises(error, match=cause):
        cutdown.process("summarize", trip, title=title)
    assert list(trip.parent.iterdir()) == [trip]
