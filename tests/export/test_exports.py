"""Timelines, subtitles, tables and the storyboard, read back with other people's parsers."""

import csv
import shutil
from fractions import Fraction
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname
from xml.etree import ElementTree

import av
import numpy as np
import opentimelineio as otio
import pytest
from footage import barcode, write_clock
from PIL import Image

from cutdown import Clip, Cut
from cutdown.export.timelines.timeline import standard_rate

NTSC, FILM = Fraction(30000, 1001), Fraction(24000, 1001)
NASTY = '=1+1 <b>&"x"</b> --> {\\an8}\n\x07end'


def read_back(cut, path, rate):
    """Each picture clip's source in-point, length and place, in frames."""
    cut.render(path)
    if path.suffix == ".fcpxml":  # OpenTimelineIO's reader rounds fractional rates
        clips = ElementTree.parse(path).findall(".//spine/asset-clip")
        return [
            [
                Fraction(clip.get(key).removesuffix("s")) * rate
                for key in ("start", "duration", "offset")
            ]
            for clip in clips
        ]
    timeline = otio.adapters.read_from_file(
        str(path), **({"rate": float(rate)} if path.suffix == ".edl" else {})
    )
    (track,) = timeline.video_tracks()
    assert all(isinstance(clip, otio.schema.Clip) for clip in track), "a gap"
    times = [
        (c.source_range.start_time, c.source_range.duration, c.range_in_parent().start_time)
        for c in track
    ]
    return [[round(time.rescaled_to(float(rate)).value) for time in row] for row in times]


@pytest.mark.parametrize("suffix", [".otio", ".fcpxml", ".xml", ".edl"])
@pytest.mark.parametrize(
    ("rate", "timecode", "timeline_rate", "origin"),
    [
        (25, None, 25, 0),
        (25, "10:00:00:05", 25, 900_005),
        (FILM, "01:00:00:00", FILM, 86_400),
        (NTSC, "01:00:59;20", NTSC, 107_892 + 1790),
        (NTSC, "01:00:00:00", NTSC, 108_000),
        (Fraction(59999, 1000), None, 60, 0),
        (100, None, 50, 0),
        (120, "00:10:00:00", 60, 36_000),
        (240, None, 60, 0),
    ],
)
def test_timelines_hold_the_cut_to_the_frame(
    tmp_path, suffix, rate, timecode, timeline_rate, origin
):
    source = write_clock(
        tmp_path / "v.mov", 1.6, rate=rate, tags={"timecode": timecode} if timecode else {}
    )
    frames = [(3, 7), (20, 11), (12, 1)]
    cut = Cut(
        [Clip(source, float(a / timeline_rate), float((a + n) / timeline_rate)) for a, n in frames]
    )
    expected = [[origin + 3, 7, 0], [origin + 20, 11, 7], [origin + 12, 1, 18]]
    assert read_back(cut, tmp_path / f"t{suffix}", timeline_rate) == expected


@pytest.mark.parametrize("suffix", [".otio", ".fcpxml", ".xml", ".edl"])
def test_ninety_minutes_of_variable_rate_do_not_drift(tmp_path, suffix):
    random = np.random.default_rng(0)
    bursts = np.arange(0, 5400, 27)[:, None] + np.cumsum(
        random.choice([1 / 30, 1 / 30, 0.043], (200, 8)), axis=1
    )
    source = write_clock(
        tmp_path / "v.mp4", 0, times=(bursts - bursts.min()).ravel(), rate=30, sounds=[]
    )
    bursts -= bursts.min()
    cut = Cut([Clip(source, burst[0], burst[-1]) for burst in bursts])
    source_in, length, record_in = np.array(read_back(cut, tmp_path / f"t{suffix}", 30), float).T
    assert source_in == pytest.approx(30 * bursts[:, 0], abs=0.51)
    assert record_in + length == pytest.approx(
        30 * np.cumsum(bursts[:, -1] - bursts[:, 0]), abs=0.51
    )


def test_edl_out_points_are_exclusive_and_drop_frame_is_declared(tmp_path):
    source = write_clock(tmp_path / "v.mov", 1, rate=NTSC, tags={"timecode": "00:00:59;25"})
    text = Cut([Clip(source, 0, float(5 / NTSC))]).render(tmp_path / "t.edl")[0].read_text()
    assert "FCM: DROP FRAME" in text
    assert "B     C        00:00:59;25 00:01:00;02 00:00:00;00 00:00:00;05" in text


def test_names_portrait_and_mono_reach_the_editor(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source = Path("día & night #1.mp4")
    write_clock(source, 2, paint=lambda n, t: barcode(n, size=(96, 160)))
    cut = Cut([Clip(source, 0, 1, label=NASTY), Clip(source, 1, 1.4, speed=0.5)])
    for name in ("t.otio", "t.xml", "t.fcpxml", "t.edl"):
        timeline = otio.adapters.read_from_file(
            str(*cut.render(name)), **({"rate": 25} if "edl" in name else {})
        )
        clips = list(timeline.find_clips())[:2]
        assert [clip.duration().value for clip in clips] == [25, 20]
        if "edl" not in name:
            assert Path(url2pathname(urlparse(clips[0].media_reference.target_url).path)).samefile(
                source
            )
            assert clips[0].name.startswith('=1+1 <b>&"x"</b>')
    final_cut, premiere = ElementTree.parse("t.fcpxml"), ElementTree.parse("t.xml")
    assert final_cut.find(".//format").attrib.items() >= {"width": "96", "height": "160"}.items()
    assert final_cut.find(".//asset").get("audioChannels") == "1"
    assert [premiere.findtext(f".//format//{side}") for side in ("width", "height")] == [
        "96",
        "160",
    ]
    assert len(premiere.findall("sequence/media/audio/track")) == 1


@pytest.mark.parametrize(
    ("rate", "standard"),
    [("23.976", FILM), ("29.97", NTSC), ("30.02", 30), ("119.88", 2 * NTSC), ("12.5", 25)],
)
def test_standard_rates(rate, standard):
    assert standard_rate(Fraction(rate)) == standard


@pytest.mark.parametrize("suffix", [".srt", ".vtt"])
def test_subtitles_keep_labels_as_text(clock_video, tmp_path, suffix):
    cut = Cut([Clip(clock_video, 5, 6.2, label=NASTY), Clip(clock_video, 9, 10, label="serve")])
    with av.open(*cut.render(tmp_path / f"s{suffix}")) as container:
        packets = [packet for packet in container.demux() if packet.size]
        assert [(p.pts, p.duration) for p in packets] == [(0, 1200), (1200, 1000)]
        shown = packets[0].decode()[0].ass.decode()
    assert '<b>&"x"</b> -->' in shown.replace("\u2060", "")
    assert "{\\an8}" not in shown
    assert "{\\b1}" not in shown


def test_csv_has_no_formulas(clock_video, tmp_path):
    source = Path(shutil.copy(clock_video, tmp_path / "@home.mp4"))
    (path,) = Cut([Clip(source, 1, 2.5, 0.5, NASTY)]).render(tmp_path / "t.csv")
    (row,) = csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines())
    assert (row["source"], row["label"][:5], row["end_seconds"]) == ("'@home.mp4", "'=1+1", "2.5")


def test_storyboard_shows_each_clip(scenes_video, tmp_path):
    sheets = [
        np.asarray(
            Image.open(
                *Cut([Clip(scenes_video, s, s + 1) for s in starts]).render(
                    tmp_path / f"{starts[1]}.jpg"
                )
            ),
            int,
        )
        for starts in ((1, 6), (1, 11))
    ]
    left, right = np.array_split(np.abs(sheets[0] - sheets[1]), 2, axis=1)
    assert left.mean() < 1
    assert right.mean() > 10
