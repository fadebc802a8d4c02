"""A photo's pixels are upright and true, whatever its format; and a bad one is a clear error."""

import io
import struct
from contextlib import suppress

import numpy as np
import pytest
from pictures import CORNERS, corners_of, exif, icc_profile, quartered, write_heic, write_photo
from PIL import Image, ImageOps
from PIL.ExifTags import GPS, IFD, Base, Interop

from cutdown import CutdownError
from cutdown.video.opening import describe, open_video
from cutdown.video.photo.exif import Exif
from cutdown.video.photo.files import photo_jpeg, read_header, read_picture
from cutdown.video.picture import to_rgb
from cutdown.video.reader import Reader

BOX = (500, 500)
DISPLAY_P3 = [(0.5151, 0.2412, -0.0011), (0.2920, 0.6922, 0.0419), (0.1571, 0.0666, 0.7841)]
# sRGB's (200, 60, 60), by the matrices of CSS Color 4.
RED, RED_IN_P3, RED_IN_ADOBE_RGB = (200, 60, 60), (185, 72, 66), (173, 62, 62)


def plain(colour, mode="RGB"):
    return Image.new(mode, (64, 64), colour)


@pytest.mark.parametrize("suffix", [".jpg", ".png"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_orientation_is_turned_as_a_viewer_turns_it(tmp_path, orientation, suffix):
    path = write_photo(tmp_path / f"a{suffix}", quartered(), orientation=orientation)
    expected = ImageOps.exif_transpose(Image.open(path))
    assert read_header(path).size == expected.size == read_picture(path, BOX).size
    assert corners_of(read_picture(path, (48, 48))) == pytest.approx(corners_of(expected), abs=4)


@pytest.mark.parametrize(
    ("properties", "size", "order"),
    [
        ([], (180, 120), [0, 1, 2, 3]),
        ([(b"irot", b"\1")], (120, 180), [1, 3, 0, 2]),
        ([(b"irot", b"\2")], (180, 120), [3, 2, 1, 0]),
        ([(b"imir", b"\0")], (180, 120), [2, 3, 0, 1]),
        ([(b"irot", b"\3"), (b"imir", b"\1")], (120, 180), [0, 2, 1, 3]),
        ([(b"clap", struct.pack(">8i", 90, 1, 120, 1, 45, 1, 0, 1))], (90, 120), [1, 1, 3, 3]),
    ],
)
def test_a_heic_grid_is_assembled_cropped_and_turned(tmp_path, properties, size, order):
    notes = exif(0, "+02:00", orientation=6)  # which only repeats the properties, and is ignored
    path = write_heic(tmp_path / "a.heic", quartered((180, 120)), properties, notes)
    assert read_header(path).size == read_picture(path, BOX).size == size
    assert read_header(path).tags["creation_time"] == "2024-06-01T12:00:00+02:00"
    for box in (BOX, (40, 40)):
        assert corners_of(read_picture(path, box)) == pytest.approx(np.array(CORNERS)[order], abs=4)


def test_a_preview_serves_only_if_it_is_asked_for_and_large_enough(tmp_path):
    path = write_heic(tmp_path / "a.heic", plain("red").resize((128, 128)), preview=plain("blue"))

    def is_blue(side, from_preview):
        return read_picture(path, (side, side), from_preview=from_preview).getpixel((9, 9))[2] > 200

    assert [is_blue(64, True), is_blue(64, False), is_blue(100, True)] == [True, False, False]


def test_wide_colours_become_srgb(tmp_path):
    profile = icc_profile(DISPLAY_P3)
    for name in ("a.jpg", "a.png"):
        plain(RED_IN_P3).save(tmp_path / name, icc_profile=profile)
    write_heic(tmp_path / "a.heic", plain(RED_IN_P3), [(b"colr", b"prof" + profile)])
    codes = b"nclx" + struct.pack(">3HB", 12, 13, 6, 0x80)
    write_heic(tmp_path / "b.heic", plain(RED_IN_P3), [(b"colr", codes)])
    notes = exif()
    notes.get_ifd(IFD.Exif).update(
        {Base.ColorSpace: 0xFFFF, IFD.Interop: {Interop.InteropIndex: "R03"}}
    )
    plain(RED_IN_ADOBE_RGB).save(tmp_path / "b.jpg", exif=notes)
    for path in tmp_path.iterdir():
        assert np.array(read_picture(path, BOX).getpixel((9, 9))) == pytest.approx(RED, abs=5), path


@pytest.mark.parametrize(
    ("name", "image", "settings", "expected"),
    [
        ("a.jpg", plain(RED).convert("CMYK"), {}, RED),
        ("a.jpg", plain(90, "L"), {}, (90, 90, 90)),
        ("a.jpg", plain(RED), {"icc_profile": b"damaged", "progressive": True}, RED),
        ("a.png", plain(90 * 257, "I;16"), {}, (90, 90, 90)),
        ("a.png", plain((0, 0, 0, 128), "RGBA"), {}, (127, 127, 127)),
        ("a.png", plain((0, 0), "LA"), {}, (255, 255, 255)),
        ("a.png", plain(RED).quantize(), {}, RED),
        ("a.png", plain(RED).quantize(), {"transparency": 0}, (255, 255, 255)),
        ("a.png", plain(0, "1"), {}, (0, 0, 0)),
        ("a.heic", plain(RED), {"format": "jpeg"}, RED),
    ],
)
def test_every_kind_of_pixel_is_read(tmp_path, name, image, settings, expected):
    image.save(tmp_path / name, **settings)
    for box in (BOX, (16, 16)):
        assert read_picture(tmp_path / name, box).getpixel((9, 9)) == pytest.approx(expected, abs=3)


def test_a_photo_opens_as_silent_footage(tmp_path):
    path = write_photo(tmp_path / "a.jpg", quartered(), orientation=1)
    video = open_video(path)
    info = describe(video)
    assert (info.footage, info.width, info.duration_seconds) == ("photo", 192, 60)
    assert not video.source.sounds
    with Reader(video) as reader:
        first, last = reader.frames([0, 1799])
    assert first.picture is not last.picture
    shown = to_rgb(last.picture, video.source, (96, 64))
    assert corners_of(shown) == pytest.approx(np.array(CORNERS), abs=4)
    with pytest.raises(CutdownError, match="is a photo"):
        open_video(path, photos=False)


def test_a_small_jpeg_tells_nothing_of_the_camera(tmp_path):
    path = write_photo(tmp_path / "a.jpg", quartered(), 0, orientation=6)
    small = Image.open(io.BytesIO(photo_jpeg(path, (60, 60))))
    assert (small.size, dict(small.getexif())) == ((40, 60), {})


@pytest.mark.parametrize(("fix", "ending"), [((6, 29, 30), "+05:30"), ((6, 22, 0), "12:00:00")])
def test_a_fresh_satellite_fix_gives_the_zone(fix, ending):
    notes = exif(0)
    notes.get_ifd(IFD.GPSInfo).update({GPS.GPSDateStamp: "2024:06:01", GPS.GPSTimeStamp: fix})
    assert Exif(notes.tobytes()).tags()["creation_time"].endswith(ending)


def test_a_vast_picture_is_refused_by_its_header(tmp_path):
    path = write_photo(tmp_path / "a.jpg", quartered())
    size = struct.pack(">HH", 128, 192)
    path.write_bytes(path.read_bytes().replace(size, struct.pack(">HH", 20000, 20000)))
    with pytest.raises(CutdownError, match=r"a\.jpg: is larger than the limit of 256 megapixels"):
        open_video(path)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.heic"])
def test_damage_is_never_more_than_a_clear_error(tmp_path, name):
    path, random = tmp_path / name, np.random.default_rng(0)
    notes = exif(0, "+01:00", {0x11: "identifier"}, orientation=6)
    if name == "a.heic":
        write_heic(path, quartered(), [(b"irot", b"\1")], notes, preview=quartered((96, 64)))
    else:
        quartered().save(path, exif=notes)
    whole = np.frombuffer(path.read_bytes(), np.uint8)
    path.write_bytes(whole[: len(whole) * 3 // 4])
    with pytest.raises(CutdownError, match=f"{name}: cannot be read"):
        read_picture(path, BOX)
    for trial in range(300):
        damaged = whole.copy()
        damaged[random.integers(len(whole), size=3)] = random.integers(256, size=3)
        path.write_bytes(damaged)
        with suppress(CutdownError):
            read_header(path)
            assert read_picture(path, (64, 64), from_preview=trial % 2).mode == "RGB"
