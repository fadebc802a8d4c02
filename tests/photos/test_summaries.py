"""Photos in a summary, from the folder to the outputs."""

import logging
import shutil
from itertools import pairwise
from types import SimpleNamespace

import numpy as np
import pytest
from footage import frames_of, scene, write_scenes
from pictures import exif, page_of_text, view, write_heic, write_photo

import cutdown
from cutdown import CutdownError
from cutdown.core.focus import Box, box_at
from cutdown.photos.move import move_towards
from cutdown.summary.finders import photos
from cutdown.video.boxes import Box as FileBox


def names(cut):
    return [clip.source.name for clip in cut.clips]


@pytest.fixture(scope="module")
def made_roll(tmp_path_factory):
    """In the order taken: d, a burst, a Live Photo and a; with two pictures that are no photos."""
    folder = tmp_path_factory.mktemp("roll")
    write_photo(folder / "d.jpg", view(1), 0)
    for number, blur in enumerate([2, 0, 1]):
        write_photo(folder / f"burst{number}.jpg", view(2, blur), 10 + number / 60)
    write_heic(folder / "live.heic", view(3).resize((256, 192)), notes=exif(20))
    write_scenes(folder / "live.mov", [(scene(3), 3)])
    write_photo(folder / "a.png", view(4), 30)
    view(5).save(folder / "Screenshot_1.jpg")
    write_photo(folder / "receipt.jpg", page_of_text(), 25)
    return folder


@pytest.fixture
def roll(made_roll, tmp_path):
    return shutil.copytree(made_roll, tmp_path / "roll")


def test_a_folder_of_photos_becomes_a_film(roll, caplog):
    with caplog.at_level(logging.INFO):
        cut = cutdown.summarize(roll, photos=True)
    assert names(cut) == ["d.jpg", "burst1.jpg", "live.heic", "a.png"]
    assert {(clip.start_seconds, clip.end_seconds) for clip in cut.clips} == {(0, 3)}
    assert {(info.footage, info.duration_seconds) for info in cut.sources} == {("photo", 60)}
    assert caplog.messages == [
        "Left out 1 document (receipt.jpg) and 1 screenshot (Screenshot_1.jpg); "
        "`keep` takes one by name.",
        "Chose 4 of 8 photos, and passed over 2 near repeats and 1 Live Photo clip.",
    ]


def test_without_the_option_photos_are_counted_and_it_is_named(roll, caplog):
    assert set(names(cutdown.summarize(roll))) == {"live.mov"}
    assert "8 photos (.jpg, " in caplog.text
    assert "`photos` adds photos to the choice" in caplog.text
    with pytest.raises(CutdownError, match=r"d\.jpg: is a photo, not a video file; `photos` adds"):
        cutdown.summarize(roll / "d.jpg")


def test_one_photo_can_be_named_even_a_screenshot(roll):
    for name in ("d.jpg", "Screenshot_1.jpg"):
        assert names(cutdown.summarize(roll / name, photos=True)) == [name]


def test_keep_and_skip_overrule_every_guess(roll):
    keep = ["burst0.jpg", "receipt.jpg@0-5", "live.mov@0-3"]
    cut = cutdown.summarize(roll, photos=True, keep=keep, skip="d.jpg", length="100%")
    assert names(cut) == ["burst0.jpg", "live.mov", "receipt.jpg", "a.png"]
    assert cut.clips[2].duration_seconds == 5
    cut = cutdown.summarize(roll, photos=True, skip="burst1.jpg")
    assert names(cut) == ["d.jpg", "live.heic", "a.png"]
    with pytest.raises(cutdown.UsageError, match=r"both name .*d\.jpg"):
        cutdown.summarize(roll, photos=True, keep="d.jpg", skip="d.jpg")


def test_bad_photos_are_named_and_left_out(roll, caplog):
    (roll / "empty.jpg").touch()
    (roll / "text.png").write_text("no picture")
    (roll / "d.jpg").write_bytes((roll / "d.jpg").read_bytes()[:9000])
    # Its preview is whole, so it is chosen before its damage shows.
    hidden = write_heic(
        roll / "hidden.heic", view(6), notes=exif(40), preview=view(6).resize((320, 240))
    )
    with hidden.open("r+b") as file:
        file.seek(next(FileBox.whole(file).find(b"mdat")).body_start + 8)
        file.write(b"\xff" * 64)
    assert names(cutdown.summarize(roll, photos=True)) == ["burst1.jpg", "live.heic", "a.png"]
    for name in ("empty.jpg", "text.png", "d.jpg", "hidden.heic"):
        assert caplog.text.count(f"Left out: {roll / name}: ") == 1
    with pytest.raises(CutdownError, match="no photo could be read"):
        cutdown.summarize(roll / "d.jpg", photos=True)


def test_the_clip_of_a_live_photo_stands_in_for_a_bad_picture(roll):
    (roll / "live.heic").write_bytes(b"")
    assert "live.mov" in names(cutdown.summarize(roll, photos=True, length="100%"))


def test_the_camera_may_say_that_unlike_photos_are_one_burst(tmp_path):
    for seed in (1, 2):
        write_photo(tmp_path / f"{seed}.jpg", view(seed), 0, apple={0x0B: "one burst"})
    assert len(cutdown.summarize(tmp_path, photos=True).clips) == 1


@pytest.fixture
def only_d_matches(monkeypatch):
    """Stands in for SigLIP."""

    def read_subjects(photo):
        return SimpleNamespace(margins=lambda _: [10 if photo.path.name == "d.jpg" else 0])

    monkeypatch.setattr(photos, "read_subjects", read_subjects)
    monkeypatch.setattr(photos, "embed_subjects", lambda subjects, cache: subjects)
    monkeypatch.setattr(photos, "is_everyday", lambda _: False)


@pytest.mark.parametrize("length", [None, 5, 60, "100%"])
def test_a_search_takes_only_its_matches_however_much_fits(roll, only_d_matches, length):
    cut = cutdown.summarize(roll, photos=True, about="a kite", length=length)
    assert [(clip.source.name, clip.label) for clip in cut.clips] == [("d.jpg", "a kite")]


def test_sensitivity_counts_in_a_search_of_photos(roll, only_d_matches, caplog):
    cutdown.summarize(roll, photos=True, about="a kite", sensitivity="low")
    assert "has no effect" not in caplog.text


@pytest.fixture(scope="module")
def album(tmp_path_factory, scenes_video):
    folder = tmp_path_factory.mktemp("album")
    for seed in range(16):
        write_photo(folder / f"{seed}.jpg", view(10 + seed), 10 * seed)
    shutil.copy(scenes_video, folder / "7a.mp4")
    return folder


@pytest.mark.parametrize("length", [None, 1, 7, 20, "50%", "auto"])
def test_photos_and_video_share_any_length_in_order(album, length):
    cut = cutdown.summarize(album, photos=True, length=length)
    most_seconds = {None: 6 + 30, "50%": 44, "auto": 88}.get(length, length)
    assert 0.8 * most_seconds <= cut.duration_seconds <= most_seconds + 1e-6
    ranks = [float(clip.source.stem.replace("a", ".5")) for clip in cut.clips]
    assert ranks == sorted(ranks)
    if most_seconds >= 7:
        assert {7.5} < set(ranks)
    if most_seconds >= 20:
        assert min(ranks) < 4 and max(ranks) > 11
        assert all(2.4 <= clip.duration_seconds <= 3 for clip in cut.clips if clip.focus)


@pytest.mark.parametrize("seed", range(20))
def test_the_move_is_slow_and_goes_towards_the_subject(seed):
    random = np.random.default_rng(seed)
    subject = Box(0, 0, *random.uniform(0.05, 0.75, 2)).around(*random.uniform(0, 1, 2))
    keys = move_towards(subject, 3)
    boxes = [box_at(keys, seconds) for seconds in range(7)]
    assert boxes[0] == (0, 0, 1, 1)
    assert all(0.01 < one.width - other.width < 0.04 for one, other in pairwise(boxes))
    left, top, width, height = boxes[-1]
    assert width == height
    assert left - 1e-4 <= subject.left <= left + width - subject.width + 1e-4
    assert top - 1e-4 <= subject.top <= top + height - subject.height + 1e-4


def test_every_output_takes_a_cut_with_photos(roll, tmp_path):
    cut = cutdown.summarize(roll, photos=True, keep="live.mov@0-2", length=5)
    assert len(cut.clips) == 2
    cut.save(tmp_path / "cut.json")
    cut = cutdown.Cut.load(tmp_path / "cut.json")
    for suffix in (".jpg", ".html", ".csv", ".md", ".otio", ".fcpxml", ".xml", ".edl"):
        assert cut.render(tmp_path / f"out{suffix}")[0].stat().st_size
    film, *clips = cut.render(tmp_path / "out.mp4", clips=tmp_path / "clips", height=120)
    assert len([clip for clip in clips if clip.suffix == ".mp4"]) == 2
    assert frames_of(film)[0][-1] == pytest.approx(cut.duration_seconds, abs=0.1)


def test_the_command_joins_a_folder_and_knows_when_it_is_done(roll, run):
    arguments = "summarize", roll, "--photos", "--no-video"
    assert "4 clips, 0:12.0 of 8 photos" in run(*arguments).stderr
    assert "already exists; use --force" in run(*arguments).stderr
