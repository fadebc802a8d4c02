"""Music, a title, a crop and photos, in each format that can hold them."""

import os
from fractions import Fraction
from xml.etree import ElementTree

import opentimelineio as otio
import pytest
from footage import HEIGHT, WIDTH, write_sound
from PIL import Image

from cutdown import Clip, Cut, Music, Voice

TITLE = 'Tom & "Jo" <b>'
SQUARE = HEIGHT / WIDTH


@pytest.fixture(scope="module")
def cut(clock_video, tmp_path_factory):
    """A pan from the left edge to the right, then a photo. The music plays two and a half times."""
    folder = tmp_path_factory.mktemp("finished")
    Image.new("RGB", (4 * HEIGHT, HEIGHT), "teal").save(folder / "photo.jpg")
    pan = [(2, 0, 0, SQUARE, 1), (4, 1 - SQUARE, 0, SQUARE, 1)]
    clips = [Clip(clock_video, 2, 6, focus=pan), Clip(folder / "photo.jpg", 0, 3)]
    cut = Cut(clips, aspect="1:1", voices=[Voice(clock_video, 3, 4)])
    write_sound(folder / "song.m4a", 4, layout="stereo")
    cut.finishing.music = Music(folder / "song.m4a", repeat_seconds=(0.4, 3.2), gain_db=-6)
    cut.finishing.title = TITLE
    return cut


def seconds(text):
    return float(Fraction(text.removesuffix("s")))


@pytest.mark.parametrize("suffix", [".otio", ".xml"])
def test_the_music_has_a_track_of_its_own_with_each_repeat(cut, suffix, tmp_path):
    (path,) = cut.render(tmp_path / f"film{suffix}")
    laps = otio.adapters.read_from_file(str(path)).audio_tracks()[-1]
    assert all(lap.media_reference.target_url.endswith("song.m4a") for lap in laps)
    spans = [(lap.source_range.start_time, lap.source_range.duration) for lap in laps]
    assert [time.to_seconds() for span in spans for time in span] == pytest.approx(
        [0, 3.2, 0.4, 2.8, 0.4, 1.0], abs=0.021
    )


def test_final_cut_gets_all_of_it(cut, tmp_path, caplog):
    (path,) = cut.render(tmp_path / "film.fcpxml")
    assert not caplog.messages
    first, photo = ElementTree.parse(path).find(".//spine")
    assert photo.tag == "video" and seconds(photo.get("duration")) == 3
    assert first.findtext("title/text/text-style") == TITLE
    laps = first.findall("asset-clip")
    assert [seconds(lap.get("offset")) - 2 for lap in laps] == pytest.approx([0, 3.2, 6])
    levels = {seconds(key.get("time")): key.get("value") for key in laps[0].iter("keyframe")}
    assert (levels[0], levels[1], levels[2]) == ("-6.0dB", "-20.0dB", "-20.0dB")
    keys = first.findall("adjust-transform/param[@name='position']//keyframe")
    edge = 100 * (WIDTH - HEIGHT) / 2 / HEIGHT
    assert [float(key.get("value").split()[0]) for key in keys] == pytest.approx(
        [edge, -edge, -edge]
    )
    scale = first.find("adjust-transform/param[@name='scale']//keyframe").get("value")
    assert float(scale.split()[0]) == pytest.approx(WIDTH / HEIGHT, abs=1e-3)
    if dtd := os.environ.get("FCPXML_DTD"):
        from lxml import etree

        etree.DTD(dtd).assertValid(etree.parse(path))


def test_premiere_gets_all_of_it(cut, tmp_path, caplog):
    (path,) = cut.render(tmp_path / "film.xml")
    assert not caplog.messages
    root = ElementTree.parse(path)
    assert root.findtext(".//generatoritem//parameter[parameterid='str']/value") == TITLE
    pan, photo = root.findall(".//video/track/clipitem")
    keys = pan.findall(".//parameter[parameterid='center']/keyframe")
    assert [int(key.findtext("when")) for key in keys] == [50, 100, 150]
    assert float(keys[0].findtext("value/horiz")) == pytest.approx((1 - SQUARE) / 2, abs=1e-4)
    assert float(photo.findtext(".//parameter[parameterid='scale']/value")) == 25
    last_lap = root.findall(".//audio/track/clipitem")[-1]
    assert float(last_lap.findall(".//keyframe/value")[-1].text) == 0


@pytest.mark.parametrize(
    ("suffix", "lost"),
    [
        (".edl", "the title, or the crop, or the music"),
        (".otio", "the title, or the crop, or the music's level, dips and fade"),
    ],
)
def test_a_format_names_what_it_cannot_hold(cut, suffix, lost, tmp_path, caplog):
    (path,) = cut.render(tmp_path / f"film{suffix}")
    assert caplog.messages == [f"{path}: this format cannot hold {lost}"]


@pytest.mark.parametrize("suffix", [".otio", ".fcpxml", ".xml", ".edl"])
def test_photos_that_are_larger_than_the_film_make_a_timeline(suffix, tmp_path):
    Image.new("RGB", (4032, 3024), "teal").save(tmp_path / "large.jpg")
    (path,) = Cut([Clip(tmp_path / "large.jpg", 0, 3)]).render(tmp_path / f"film{suffix}")
    assert "large.jpg" in path.read_text()
