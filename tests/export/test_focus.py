"""The film shows exactly each clip's focus, however its source is stored."""

import io

import av
import numpy as np
import pytest
from footage import frames_of, steady, was_copied, write
from PIL import Image

from cutdown import Clip, Cut
from cutdown.core.finishing import Finishing
from cutdown.export.playlist import Sources, resolve
from cutdown.export.stills import stills
from cutdown.export.video import encoding
from cutdown.video.source import HLG

WIDTH, HEIGHT = 256, 144
SQUARE = HEIGHT / WIDTH
SPOT = (100, 50)


def spotted(*_):
    """A soft spot, whose middle can be measured to a small fraction of a pixel."""
    y, x = np.indices((HEIGHT, WIDTH)) + 0.5
    level = 20 + 200 * np.exp(-((x - SPOT[0]) ** 2 + (y - SPOT[1]) ** 2) / 72)
    return np.repeat(level[..., None], 3, axis=2).astype(np.uint8)


def spot_in(picture):
    """As shares of the picture."""
    green = picture[..., 1].astype(float)
    weights = np.maximum(green - np.median(green) - 20, 0)
    y, x = ((np.indices(green.shape) + 0.5) * weights).sum(axis=(1, 2)) / weights.sum()
    return np.array([x / green.shape[1], y / green.shape[0]])


def expected(left, top, width, height):
    return np.array([(SPOT[0] / WIDTH - left) / width, (SPOT[1] / HEIGHT - top) / height]).T


def rendered(tmp_path, clips, **options):
    return frames_of(*Cut(clips).render(tmp_path / "out.mp4", **options))[1]


def assert_follows(pictures, keys, pixels, rate=25):
    seconds = np.arange(len(pictures)) / rate
    sides = [np.interp(seconds, [key[0] for key in keys], side) for side in np.array(keys).T[1:]]
    errors = (np.array([*map(spot_in, pictures)]) - expected(*sides)) * pictures[0].shape[1::-1]
    assert np.abs(errors).max() < pixels


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return write(tmp_path_factory.mktemp("focus") / "spot.mp4", steady(2), spotted)


def test_a_slow_pan_moves_by_fractions_of_a_pixel(source, tmp_path):
    keys = [(0, 0.1, 0, SQUARE, 1), (1, 0.12, 0, SQUARE, 1)]  # a fifth of a pixel a frame
    pictures = rendered(tmp_path, [Clip(source, 0, 1, focus=keys)], aspect="1:1")
    assert pictures[0].shape == (HEIGHT, HEIGHT, 3)
    assert_follows(pictures, keys, 0.15)


def test_a_photo_zooms_smoothly_in_its_own_colours(tmp_path, monkeypatch):
    monkeypatch.setattr(encoding, "QUALITY", "1")  # or x264 holds so faint a spot back
    large = Image.fromarray(spotted() // 2 + np.uint8([100, 20, 40])).resize((2560, 1440))
    large.save(tmp_path / "spot.png")
    keys = [(0, 0, 0, 1, 1), (1, 0.02, 0.01, 0.95, 0.95)]
    pictures = rendered(tmp_path, [Clip(tmp_path / "spot.png", 0, 1, focus=keys)], height=180)
    assert_follows(pictures, keys, 0.2, rate=30)
    assert pictures[-1][-9, -9] == pytest.approx([110, 30, 50], abs=4)


@pytest.mark.parametrize("mirror", [False, True])
@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_the_box_is_on_the_upright_picture(tmp_path, degrees, mirror):
    stored = np.rot90(spotted()[:, ::-1] if mirror else spotted(), -degrees // 90)
    source = write(
        tmp_path / "v.mp4",
        steady(0.2),
        lambda *_: stored,
        prepare=lambda stream: stream.set_display_rotation(degrees, hflip=mirror),
    )
    keys = [(0, 0.2, 0.1, SQUARE * 0.75, 0.75), (0.2, 0.25, 0.1, SQUARE * 0.75, 0.75)]
    assert_follows(rendered(tmp_path, [Clip(source, 0, 0.2, focus=keys)], aspect="1:1"), keys, 1)


def narrow_pixels(stream):
    stream.codec_context.sample_aspect_ratio = 2


def hdr(stream):
    stream.color_trc, stream.color_primaries, stream.colorspace = HLG, 9, 9


KINDS = {
    "anamorphic.mp4": {"paint": lambda *_: spotted()[:, ::2], "prepare": narrow_pixels},
    "odd.mkv": {"paint": lambda *_: spotted()[:-1, :-1], "pixels": "yuv444p"},
    "rgb.mov": {"codec": "png", "pixels": "rgb24"},
    "grey.mkv": {"codec": "ffv1", "pixels": "gray"},
    "interlaced.mp4": {"options": {"flags": "+ildct"}},
    "hdr.mp4": {"pixels": "yuv420p10le", "prepare": hdr},
}


@pytest.mark.parametrize("name", KINDS)
def test_every_kind_of_picture_is_cropped(tmp_path, name):
    source = write(tmp_path / name, steady(0.2), **{"paint": spotted} | KINDS[name])
    keys = [(0, 0.1, 0, SQUARE, 1), (0.2, 0.2, 0, SQUARE, 1)]
    pictures = rendered(tmp_path, [Clip(source, 0, 0.2, focus=keys)], aspect="1:1")
    assert len(pictures) == 5
    assert_follows(pictures, keys, 1)
    assert pictures[0][-9, -9] == pytest.approx([20] * 3, abs=4)
    with av.open(tmp_path / "out.mp4") as container:
        assert (container.streams.video[0].color_trc == HLG) == ("hdr" in name)


def test_clips_that_follow_on_keep_their_own_boxes(source, tmp_path):
    boxes = [(0.125, 0, SQUARE, 1), (0.25, 0, SQUARE, 1)]
    clips = [Clip(source, at, at + 1, focus=[(at, *box)]) for at, box in enumerate(boxes)]
    pictures = rendered(tmp_path, [*clips, Clip(source, 0, 0.2)], aspect="1:1")
    assert spot_in(pictures[24]) == pytest.approx(expected(*boxes[0]), abs=0.005)
    assert spot_in(pictures[25]) == pytest.approx(expected(*boxes[1]), abs=0.005)
    assert spot_in(pictures[50][32:112]) == pytest.approx(expected(0, 0, 1, 1), abs=0.01)


def test_the_whole_picture_is_still_copied(source, tmp_path):
    cut = Cut([Clip(source, 0, 1, focus=[(0, 0, 0, 1, 1)])])
    assert was_copied(*cut.render(tmp_path / "out.mp4"), source)


def test_stills_storyboards_and_clip_folders_show_the_focus(source, tmp_path):
    box = (0.25, 0, SQUARE, 1)
    cut = Cut([Clip(source, 0, 0.4, focus=[(0, *box)])])
    (jpeg,) = stills(resolve(cut.clips, Sources(cut)), (200, 200), 95)
    board, file = cut.render(tmp_path / "board.jpg", clips=tmp_path / "clips")
    tile = np.asarray(Image.open(board))[8:408, 8:408]
    for picture in (np.asarray(Image.open(io.BytesIO(jpeg))), tile, frames_of(file)[1][0]):
        assert picture.shape[0] == picture.shape[1]
        assert spot_in(picture) == pytest.approx(expected(*box), abs=0.01)


def test_a_label_is_burnt_inside_the_crop(source, tmp_path):
    clip = Clip(source, 0, 0.2, label="Forehand", focus=[(0, 1 - SQUARE, 0, SQUARE, 1)])
    lower_half = rendered(tmp_path, [clip], aspect="1:1", burn_labels=True)[0][HEIGHT // 2 :]
    columns = np.flatnonzero((lower_half[..., 1] > 150).any(axis=0))
    assert 4 < columns[0] < columns[-1] - 25 < HEIGHT - 30


def test_a_title_fades_on_a_frame_that_is_held(tmp_path):
    source = write(tmp_path / "held.mp4", [0, 4, 4.04], lambda *_: np.zeros_like(spotted()))
    cut = Cut([Clip(source, 0, 4)], finishing=Finishing(title="Holiday"))
    times, pictures = frames_of(*cut.render(tmp_path / "out.mp4"))
    levels = [pictures[times.searchsorted(at, "right") - 1].max() for at in (1, 2.85, 3.5)]
    assert levels[0] > 220 and 80 < levels[1] < 190 and levels[2] < 20
