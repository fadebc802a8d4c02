"""Photos and videos come in the order taken, whichever clocks dated them."""

from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import numpy as np
import pytest
from pictures import NOON, quartered, write_photo

from cutdown.photos.live import live_clips
from cutdown.photos.order import in_order_taken
from cutdown.video.opening import open_photo
from cutdown.video.photo.exif import LIVE_PHOTO
from cutdown.video.photo.showing import photo_index

APPLE = "com.apple.quicktime.creationdate"


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    """Makes what the header of a photo or a video would say, so many minutes after noon."""
    opened = open_photo(write_photo(tmp_path_factory.mktemp("order") / "a.jpg", quartered()))

    def file(name, minutes=None, zone="", tag="creation_time", seconds=20, **tags):
        if minutes is not None:
            tags[tag] = (NOON + timedelta(minutes=float(minutes))).isoformat() + zone
        container = "photo" if name.lower().endswith(("jpg", "heic")) else "mov"
        source = replace(opened.source, path=Path(name), container=container, tags=tags)
        return replace(opened, source=source, index=photo_index(seconds))

    return file


def assert_in_order(*files):
    assert [*in_order_taken(files[::-1])] == [each.source.path for each in files]


def test_stated_zones_are_obeyed(file):
    assert_in_order(
        file("c.jpg", 0, "+02:00"), file("b.mp4", -110, "Z"), file("a.jpg", -300, "-04:00")
    )


def test_a_photo_borrows_the_zone_of_a_photo_or_a_video_nearby(file):
    assert_in_order(file("c.jpg", 0), file("b.mp4", -530, "Z"), file("a.jpg", 20, "+09:00"))
    assert_in_order(file("c.jpg", 0), file("b.mov", 10, "-0700", APPLE), file("a.jpg", 20))
    # Named when it began, by the local time; dated when it ended, in UTC.
    android = file("VID_20240601_121000.mp4", -109.6, "Z")
    assert_in_order(file("c.jpg", 0), android, file("a.jpg", 20))


def test_one_counter_for_photos_and_videos_gives_the_zone(file):
    assert_in_order(file("IMG_7.jpg", 0), file("MVI_8.mov", 310, "Z"), file("IMG_9.jpg", 20))


def test_without_evidence_the_clocks_are_taken_to_agree(file):
    names = ["f.jpg", "e.mp4", "d.jpg", "c.mp4", "b.jpg", "a.mp4"]
    assert_in_order(*(file(n, 60 * at, "Z" * (at % 2)) for at, n in enumerate(names)))


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("hours", [-7, 5.5])
def test_videos_among_the_photos_of_each_stop_give_the_zone(file, seed, hours):
    stops = np.cumsum(np.random.default_rng(seed).uniform(40, 200, 6))
    files = []
    for name, minutes in zip("fedcba", stops, strict=True):
        files += [
            file(f"{name}z.jpg", minutes),
            file(f"{name}y.mp4", minutes + 1 - 60 * hours, "Z"),
        ]
    assert_in_order(*files)


def test_a_camera_that_calls_its_own_clock_utc_is_found_out(file):
    files = []
    for name, minutes in zip("cba", (0, 70, 200), strict=True):
        files += [file(f"{name}z.jpg", minutes, "+02:00"), file(f"{name}y.mp4", minutes + 1, "Z")]
    assert_in_order(*files)


def test_a_file_without_a_date_goes_by_its_name(file):
    named = file("WhatsApp Image 2024-06-01 at 12.05.00.jpg")
    assert_in_order(file("z1.jpg", 0), file("z2.jpg"), named, file("a.jpg", 9))
    assert_in_order(file("2.jpg"), file("3.mp4"), file("10.jpg"))


def test_a_live_photo_is_known_by_its_identifier_or_else_by_its_name(file):
    def are_pair(photo, video):
        return live_clips([photo], [video]) == {video: [photo]}

    one, other = {LIVE_PHOTO: "1"}, {LIVE_PHOTO: "2"}
    assert are_pair(file("a.heic", **one), file("b.mov", seconds=3, **one))
    assert are_pair(file("IMG_E1.JPG"), file("IMG_1_HEVC.MOV", seconds=3))
    assert not are_pair(file("a.heic", **one), file("a.mov", seconds=3, **other))
    assert not are_pair(file("a.jpg"), file("a.mov", seconds=20))
    assert not are_pair(file("x/a.jpg"), file("y/a.mov", seconds=3))
