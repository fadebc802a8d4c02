"""Every track is found, read in time with the picture, or named as left out."""

import os
import shutil
from fractions import Fraction

import av
import numpy as np
import pytest
from footage import (
    SAMPLE_RATE,
    barcode,
    noise,
    read_barcode,
    sound_error,
    steady,
    write_clock,
    write_sound,
)

from cutdown import CutdownError
from cutdown.measure.sampling import sample_frames
from cutdown.video.opening import open_video
from cutdown.video.reader import Reader
from cutdown.video.sound import SoundReader
from cutdown.video.source import DOLBY_VISION, SPHERICAL


def hear(video, start, seconds=0.2, layout="mono"):
    with SoundReader(video, video.source.main_sound) as reader:
        return np.hstack([*reader.read(start, round(seconds * SAMPLE_RATE), SAMPLE_RATE, layout)])


def combine(path, *sources, late_seconds=0, prepare=lambda streams: None):
    """All the sources' tracks in one file, those of the last one `late_seconds` later."""
    packets = []
    containers = [av.open(str(source)) for source in sources]
    with av.open(str(path), "w") as output:
        for given in containers:
            copies = [output.add_stream_from_template(s, opaque=True) for s in given.streams]
            for packet in filter(lambda packet: packet.size, given.demux()):
                delay = round(late_seconds / packet.time_base) if given is containers[-1] else 0
                packet.pts, packet.dts = packet.pts + delay, packet.dts + delay
                packet.stream = copies[packet.stream_index]
                packets.append(packet)
        prepare(output.streams)
        output.mux(sorted(packets, key=lambda packet: packet.dts * packet.time_base))
    for given in containers:
        given.close()
    return path


def write_silent(path, seconds, **settings):
    return write_clock(path, seconds, sounds=[], **settings)


@pytest.mark.parametrize("suffix", ["mp4", "mkv"])
@pytest.mark.parametrize("stills_first", [False, True])
def test_the_moving_track_wins_over_larger_stills(tmp_path, suffix, stills_first):
    moving = write_silent(tmp_path / "moving.mp4", 2)
    stills = write_silent(
        tmp_path / "stills.mp4", 2, rate=1, paint=lambda n, t: barcode(n, size=(384, 256))
    )
    sources = (stills, moving) if stills_first else (moving, stills)
    source = open_video(combine(tmp_path / f"both.{suffix}", *sources)).source
    assert source.size == (192, 128)
    assert source.other_tracks == ("another picture track",)


@pytest.mark.parametrize(
    ("suffix", "codec"), [("ts", "aac"), ("ts", "ac3"), ("mpg", "mp2"), ("mkv", "aac")]
)
def test_sound_that_starts_late_is_found(tmp_path, suffix, codec):
    picture = write_silent(tmp_path / "v.mov", 14, codec="mpeg2video")
    sound = write_sound(tmp_path / "a.mka", 6, codec)
    video = open_video(combine(tmp_path / f"late.{suffix}", picture, sound, late_seconds=8))
    assert not hear(video, 7).any()
    for start in np.arange(8.5, 13.5, 0.7):
        assert sound_error(hear(video, start)[0], 0, start - 8) < 0.03


@pytest.mark.parametrize(
    ("starts", "sounding"),
    [((1, 1, 1), "101"), ((1, 1, 1), "001"), ((100, 2, 50), "010"), ((100, 2, 50), "111"),
     ((1, 5, 9), "010"), ((1, 8, 15), "101")],
    ids=str,
)  # fmt: skip
def test_joined_parts_keep_their_sound_and_are_not_damaged(tmp_path, caplog, starts, sounding):
    joined = tmp_path / "joined.ts"
    for number, start in enumerate(starts):
        part = write_clock(
            tmp_path / "part.ts", 4, start=start, sound_codec="mp2",
            paint=lambda n, t, number=number: barcode(100 * number + n, size=(96, 64)),
            sounds=[lambda t, number=number: noise(t + 10 * number)] * int(sounding[number]),
        )  # fmt: skip
        # Null packets make each part longer than FFmpeg reads while it opens a file.
        padding = (b"\x47\x1f\xff\x10" + bytes(184)) * (30_000 if sounding == "010" else 0)
        with joined.open("ab") as file:
            file.write(part.read_bytes() + padding)
    video = open_video(joined)
    with Reader(video) as reader:
        frames = list(reader.frames(range(10, 300, 25)))
    assert len(frames) == 12
    for frame in frames:
        part, number = divmod(read_barcode(frame.picture.to_ndarray(format="rgb24")), 100)
        (heard,) = hear(video, frame.seconds)
        if sounding[part] == "1":
            assert sound_error(heard, 0, 10 * part + number / 25) < 0.02
        else:
            assert not heard.any()
    assert not caplog.text


def test_lost_packets_in_a_transport_stream_are_still_damage(tmp_path, caplog):
    path = write_silent(tmp_path / "v.ts", 8)
    positions = open_video(path).index.positions
    data = path.read_bytes()
    path.write_bytes(data[: positions[60]] + data[positions[110] :])
    ((start, end),) = open_video(path).index.unreadable
    assert (start, end) == pytest.approx((2.4, 5), abs=0.2)
    assert "could not read" in caplog.text


@pytest.mark.parametrize("suffix", ["mkv", "mp4", "avi"])
def test_a_frame_that_is_held_is_not_damage(tmp_path, suffix):
    times = np.delete(steady(12), np.s_[110:190])
    path = write_clock(
        tmp_path / f"v.{suffix}", 0, times=times, sound_codec="mp2", tick=1 / Fraction(25)
    )
    assert open_video(path).index.unreadable == []


def test_an_overwritten_stretch_of_matroska_is_damage(tmp_path):
    path = write_clock(tmp_path / "v.mkv", 12)
    first, stop = open_video(path).index.positions[[100, 190]]
    with path.open("r+b") as file:
        file.seek(first)
        file.write(bytes(int(stop - first)))
    ((start, end),) = open_video(path).index.unreadable
    assert start == pytest.approx(4, abs=0.2)
    assert 7.6 <= end < 10.1


@pytest.mark.parametrize("suffix", ["mkv", "mp4"])
def test_the_default_track_with_languages_and_titles(tmp_path, suffix):
    def label(streams):
        for stream, language in zip(streams.audio, ("eng", "fra"), strict=True):
            stream.metadata.update(language=language, title=f"In {language}")
            stream.disposition = av.stream.Disposition.default if language == "fra" else 0

    plain = write_clock(tmp_path / "plain.mp4", 1, sounds=[noise, noise], layout="stereo")
    source = open_video(combine(tmp_path / f"v.{suffix}", plain, prepare=label)).source
    assert [(t.language, t.title, t.layout, t.default) for t in source.sounds] == [
        ("eng", "In eng", "stereo", False),
        ("fra", "In fra", "stereo", True),
    ]
    assert source.main_sound == source.sounds[1]


@pytest.mark.parametrize("wanted", ["mono", "stereo", "7.1"])
@pytest.mark.parametrize(
    ("name", "layout", "loud"),
    [("a.mka", "9 channels", 8), ("a.mka", "11 channels", 3), ("a.mka", "32 channels", 31),
     ("a.mka", "7 channels", 0), ("a.wav", "7.1.4", 0), ("a.mov", "ambisonic 1", 0)],
)  # fmt: skip
def test_any_channels_can_be_heard(tmp_path, name, layout, loud, wanted):
    video = open_video(write_sound(tmp_path / name, 1, "pcm_s16le", layout, [loud]))
    assert sound_error(hear(video, 0.5, layout=wanted).sum(axis=0), 0, 0.5) < 0.002


def overwrite_sound(path, start, end):
    with av.open(str(path)) as container:
        packets = [p for p in container.demux(audio=0) if p.size]
    with path.open("r+b") as file:
        for packet in packets:
            if start <= packet.pts / SAMPLE_RATE < end:
                file.seek(packet.pos)
                file.write(b"\x20" * packet.size)


def test_sound_that_cannot_be_decoded_is_left_out_aloud(tmp_path, caplog):
    unknown = write_clock(tmp_path / "unknown.mkv", 1, sounds=[noise, noise])
    unknown.write_bytes(unknown.read_bytes().replace(b"A_AAC", b"A_XYZ", 1))
    assert [track.default for track in open_video(unknown).source.sounds] == [True]
    assert "unknown.mkv: sound track 1 (unknown codec) is left out" in caplog.text

    ruined = write_clock(tmp_path / "ruined.mp4", 1)
    overwrite_sound(ruined, -1, 2)
    assert open_video(ruined).source.sounds == ()
    assert "ruined.mp4: sound track 1 (aac) is left out" in caplog.text


def test_a_damaged_stretch_of_sound_is_silent_and_named_once(tmp_path, caplog):
    path = write_clock(tmp_path / "v.mp4", 4)
    overwrite_sound(path, 1, 2)
    for _ in range(2):
        (heard,) = hear(open_video(path), 0, 4)
    assert not heard[round(1.1 * SAMPLE_RATE) : round(1.9 * SAMPLE_RATE)].any()
    assert sound_error(heard, 3, 3) < 0.002
    assert caplog.text.count("could not read the sound at 0:01.0-0:02.0") == 1


@pytest.mark.parametrize(
    ("name", "codec", "cover"),
    [("a.mp3", "libmp3lame", True), ("a.m4a", "aac", True), ("a.wav", "pcm_s16le", False),
     ("a.flac", "flac", True), ("a.ogg", "flac", False), ("a.opus", "libopus", False),
     ("a.aac", "aac", False)],
)  # fmt: skip
def test_a_sound_file_opens_with_a_grid_of_times(tmp_path, caplog, name, codec, cover):
    video = open_video(write_sound(tmp_path / name, 7.01, codec, cover=cover))
    assert not video.source.has_picture
    assert video.source.other_tracks == (("cover art",) if cover else ())
    assert video.index.duration_seconds == pytest.approx(7.01, abs=0.05)
    assert np.diff(video.index.seconds) == pytest.approx(0.04)
    with SoundReader(video, video.source.main_sound) as reader:
        for start in (5.5, 0.1, 3.21, 6.8):
            (heard,) = np.hstack([*reader.read(start, 9600, SAMPLE_RATE, "mono")])
            # A bare AAC stream cannot state its encoder's delay.
            assert sound_error(heard, 0, start) < (0.025 if name == "a.aac" else 0.001)
    for needs_a_picture in (Reader, sample_frames):
        with pytest.raises(CutdownError, match=f"{name}: has no video picture"):
            needs_a_picture(video)
    assert not caplog.text


@pytest.mark.parametrize(("name", "codec"), [("radio.ts", "mp2"), ("chained.opus", "libopus")])
def test_joined_parts_of_a_sound_file_play_in_turn(tmp_path, name, codec):
    path = tmp_path / name
    path.write_bytes(b"".join([write_sound(path, 4, codec).read_bytes() for _ in range(2)]))
    video = open_video(path)
    assert video.index.duration_seconds == pytest.approx(8, abs=0.1)
    assert sound_error(hear(video, 7)[0], 0, 3) < 0.06


def test_what_other_peoples_files_carry(shared):
    def source(name):
        return open_video(shared / name).source

    assert source("faults/dolby_vision.mp4").records == {DOLBY_VISION}
    assert source("faults/sphere.mp4").records == {SPHERICAL}
    anamorphic = source("faults/anamorphic.mts")
    assert (anamorphic.pixel_aspect * 3, anamorphic.field_order) == (4, "top")
    assert [t.codec for t in source("formats/auto-editor__mov_text.mp4").subtitles] == ["mov_text"]


def test_a_file_that_grows_is_said_to_have_changed(tmp_path):
    path = write_clock(tmp_path / "v.ts", 2)
    video = open_video(path)
    changed = pytest.raises(CutdownError, match=r"v\.ts: changed while it was being read")
    with changed, Reader(video), path.open("ab") as file:
        file.write(bytes(188))
    with pytest.raises(CutdownError, match="changed while it was being read"):
        SoundReader(video, video.source.main_sound)


def test_an_edit_in_place_changes_the_version_and_a_copy_keeps_the_fingerprint(tmp_path):
    path = write_silent(tmp_path / "raw.avi", 2, codec="rawvideo")
    os.utime(path, (1e9, 1e9))
    before = open_video(path).source
    assert open_video(shutil.copy(path, tmp_path / "copy.avi")).source.fingerprint == (
        before.fingerprint
    )
    with path.open("r+b") as file:
        file.seek(before.size_bytes // 16)
        file.write(bytes(1000))
    assert open_video(path).source.version != before.version
