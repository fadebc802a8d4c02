"""What an output carries over from its sources, what it must not, and what it says it left out."""

import av
import numpy as np
import pytest
from av.stream import Disposition
from footage import (
    SAMPLE_RATE,
    noise,
    numbers_of,
    packets_of,
    remux,
    sound_error,
    sound_of,
    write_clock,
)
from hypothesis import given
from hypothesis import strategies as st

from cutdown import Clip, Cut, CutdownError, UsageError
from cutdown.export.video.user_data import UserDataFilter
from cutdown.video.opening import open_video

SECRET = b"GPS+48.8577+002.2950"
PRIVATE = bytes([5, 16 + len(SECRET)]) + bytes(range(1, 17)) + SECRET
LIGHT_LEVEL = bytes([144, 4, 3, 232, 1, 144])
CLOSED_CAPTION = b"\x04\x0e\xb5\x00\x31GA94\x03\x41\xff\xfcHi\xff"
X265 = {"x265-params": "keyint=25:open-gop=0:log-level=none"}


def with_sei(source, path, header, messages):
    unit = header + messages + b"\x80"

    def add(packets):
        for old in packets:
            new = av.Packet(len(unit).to_bytes(4) + unit + bytes(old))
            new.stream, new.time_base, new.is_keyframe = old.stream, old.time_base, old.is_keyframe
            new.pts, new.dts, new.duration = old.pts, old.dts, old.duration
            yield new

    return remux(source, path, add)


def side_data_of(path):
    with av.open(path) as container:
        return [{kind.name for kind in frame.side_data} for frame in container.decode(video=0)]


@pytest.mark.parametrize("container", [".mp4", ".ts"])
@pytest.mark.parametrize(
    ("codec", "header", "options"), [("libx264", b"\x06", {}), ("libx265", b"\x4e\x01", X265)]
)
def test_private_data_goes_and_hdr_data_and_captions_stay(
    tmp_path, caplog, container, codec, header, options
):
    clean = write_clock(tmp_path / "clean.mp4", 1, codec=codec, options=options, sounds=[])
    source = with_sei(clean, tmp_path / "v.mp4", header, LIGHT_LEVEL + PRIVATE + CLOSED_CAPTION)
    cut = Cut([Clip(remux(source, tmp_path / f"given{container}", list), 0, 1)])
    (shared,) = cut.render(tmp_path / "shared.mp4")
    assert SECRET not in shared.read_bytes()
    assert all(LIGHT_LEVEL + CLOSED_CAPTION in packet for packet in packets_of(shared))
    assert numbers_of(shared) == list(range(25))
    assert SECRET in cut.render(tmp_path / "own.mp4", keep_location=True)[0].read_bytes()
    (small,) = cut.render(tmp_path / "small.mp4", height=64, aspect="1:1")
    assert SECRET not in small.read_bytes()
    assert all("A53_CC" in kinds for kinds in side_data_of(small))
    assert not caplog.text


def test_private_data_in_an_hevc_header_goes():
    unit = b"\x4e\x01" + PRIVATE + b"\x80"
    fixed, parameters = b"\x01" + bytes(20) + b"\x03", b"\xa1\x00\x01\x00\x03\x42\x01\x07"
    record = fixed + b"\x02" + parameters + b"\x27\x00\x01" + len(unit).to_bytes(2) + unit
    assert UserDataFilter("hevc", record).extradata() == fixed + b"\x01" + parameters


@given(st.binary(max_size=40), st.sampled_from(["h264", "hevc"]))
def test_any_bytes_can_be_filtered(junk, codec):
    header = b"\x06" if codec == "h264" else b"\x4e\x01"
    packet = b"\0\0\1" + header + PRIVATE + junk
    assert SECRET not in UserDataFilter(codec, b"").packet(packet)
    assert UserDataFilter(codec, b"\x01" + bytes(20) + b"\x03" + junk).extradata()


@pytest.mark.parametrize(("name", "box"), [("dolby_vision", b"dvvC"), ("sphere", b"sv3d")])
def test_records_are_kept_or_their_loss_is_said(shared, tmp_path, caplog, name, box):
    video = open_video(shared / "faults" / f"{name}.mp4")
    cut = Cut([Clip(video.source.path, 0, video.index.duration_seconds)])
    assert box in cut.render(tmp_path / "out.mp4")[0].read_bytes()
    assert not caplog.text
    (record,) = video.source.records
    for output, height in (("out.mov", None), ("small.mp4", 32)):
        caplog.clear()
        cut.render(tmp_path / output, height=height)
        assert f"left out its {record}" in caplog.text


@pytest.fixture(scope="module")
def dubbed(tmp_path_factory):
    """Its second sound track is the default, and is 50 s further into the noise."""
    folder = tmp_path_factory.mktemp("dubbed")
    plain = write_clock(folder / "plain.mkv", 2, sounds=[noise, lambda t: noise(t + 50)])
    with av.open(plain) as source, av.open(folder / "v.mkv", "w") as output:
        streams = [output.add_stream_from_template(s, opaque=True) for s in source.streams]
        streams[1].metadata.update(language="deu", title="Kommentar")
        streams[2].metadata.update(language="fra", title="Français")
        streams[2].disposition = Disposition.default
        for packet in filter(lambda packet: packet.size, source.demux()):
            packet.stream = streams[packet.stream_index]
            output.mux(packet)
    return folder / "v.mkv"


@pytest.mark.parametrize("suffix", [".mp4", ".mov", ".mkv"])
def test_the_default_track_languages_and_titles_are_kept(dubbed, clock_video, tmp_path, suffix):
    (path,) = Cut([Clip(clock_video, 5, 6), Clip(dubbed, 0, 1)]).render(tmp_path / f"out{suffix}")
    with av.open(path) as container:
        tracks = container.streams.audio
        assert [bool(track.disposition & Disposition.default) for track in tracks] == [False, True]
        assert [track.language for track in tracks] in (["deu", "fra"], ["ger", "fra"])
        assert "Français" in tracks[1].metadata.values()
    assert sound_error(sound_of(path, 1), 0.3, 5.3) < 0.03
    assert sound_error(sound_of(path, 1), 1.3, 50.3) < 0.03


@pytest.mark.parametrize("suffix", [".m4a", ".mp3", ".wav"])
def test_a_sound_file_has_the_default_track(dubbed, tmp_path, caplog, suffix):
    (path,) = Cut([Clip(dubbed, 1, 2), Clip(dubbed, 0, 0.5)]).render(tmp_path / f"out{suffix}")
    assert "left out 1 other sound track" in caplog.text
    again = Cut([Clip(path, 0.2, 1.4)])
    with av.open(*again.render(tmp_path / "again.wav")) as container:
        assert container.metadata["comment"].startswith(f"Cutdown {again.signature()}")
        samples = np.concatenate([frame.to_ndarray()[0] for frame in container.decode()]) / 32768
    assert len(samples) == 1.2 * SAMPLE_RATE
    assert sound_error(samples, 0.1, 51.3) < 0.05
    assert sound_error(samples, 0.9, 50.1) < 0.05
    with pytest.raises(UsageError, match=r"has no picture.*\.m4a"):
        again.render(tmp_path / "video.mp4")


def test_nine_channels_are_mixed_down_aloud(tmp_path, caplog):
    source = write_clock(tmp_path / "v.mkv", 1, layout="9 channels", sound_codec="pcm_s16le")
    (path,) = Cut([Clip(source, 0, 1)]).render(tmp_path / "out.mp4")
    assert sound_error(sound_of(path), 0.3, 0.3) < 0.004
    assert "9 sound channels are mixed to stereo" in caplog.text


def test_a_dropped_subtitle_track_is_said_once(clock_video, tmp_path, caplog):
    (source,) = Cut([Clip(clock_video, 0, 2, text="Hello.")]).render(tmp_path / "v.mkv")
    Cut([Clip(source, 0, 1), Clip(source, 1, 2)]).render(clips=tmp_path / "clips")
    assert caplog.text.count("v.mkv: left out 1 subtitle track") == 1


def test_a_stretch_that_cannot_be_decoded_is_an_error(tmp_path):
    source = write_clock(tmp_path / "v.mp4", 3, sounds=[])
    data = source.read_bytes()
    for packet in packets_of(source)[25:50]:
        data = data.replace(packet, bytes(len(packet)))
    source.write_bytes(data)
    with pytest.raises(CutdownError, match=r"no picture can be decoded from 0:01\.2 to 0:01\.8"):
        Cut([Clip(source, 0, 1), Clip(source, 1.2, 1.8)]).render(tmp_path / "out.mp4")
    assert list(tmp_path.iterdir()) == [source]


@pytest.mark.parametrize("suffix", [".mp4", ".mov"])
def test_a_late_first_label_keeps_its_time(clock_video, tmp_path, suffix):
    cut = Cut([Clip(clock_video, 1, 2), Clip(clock_video, 4, 5, label="serve")])
    with av.open(*cut.render(tmp_path / f"out{suffix}")) as container:
        starts = {c["metadata"]["title"]: c["start"] * c["time_base"] for c in container.chapters()}
        assert starts == {"Start": 0, "serve": 1}
        assert container.streams.subtitles[0].codec_tag == "tx3g"
