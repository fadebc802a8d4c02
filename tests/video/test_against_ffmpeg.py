"""Random access gives what FFmpeg gives when it decodes a file from start to end.

Each seed draws a codec, a container, a rate, a keyframe gap, B-frames, sound tracks and one way
of spoiling the index. `CUTDOWN_TEST_SEEDS=3000` tries a much wider spread.
"""

import os
import random
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

import av
import numpy as np
import pytest
from footage import SAMPLE_RATE, barcode, noise, pack_b_frames, remux, write

from cutdown.measure.sampling import sample_frames
from cutdown.video.opening import open_video
from cutdown.video.reader import Reader
from cutdown.video.sound import SoundReader

# Each of these once showed a fault.
HARD_SEEDS = {184, 226, 245, 292, 313, 358, 1027, 1224, 1780}
SEEDS = sorted({*range(int(os.environ.get("CUTDOWN_TEST_SEEDS", "60"))), *HARD_SEEDS})
SIZE = (96, 64)
RATES = (Fraction(24000, 1001), 25, Fraction(30000, 1001), 30, 50, 60)
FREE_RATES = (5, 10, 15, 120, 240)

CONTAINERS = {
    "libx264": ["mp4", "mov", "mkv", "ts", "m2ts", "flv", "avi", "h264", "nut"],
    "libx265": ["mp4", "mkv", "ts", "hevc"],
    "mpeg4": ["avi", "avi", "mp4", "mkv", "ts"],
    "mpeg2video": ["mpg", "vob", "ts", "mov", "mkv", "avi"],
    "mpeg1video": ["mpg"],
    "libvpx": ["webm", "ivf"],
    "libvpx-vp9": ["webm", "mp4"],
    "libsvtav1": ["mp4", "mkv"],
    "wmv2": ["asf", "avi"],
    "flv": ["flv"],
    "msmpeg4": ["avi"],
    "mjpeg": ["avi", "mov"],
    "ffv1": ["mkv"],
}
COMMON_CODECS = ["libx264"] * 6 + ["libx265", "mpeg4", "mpeg2video"] * 2
SOUND_CODECS = {
    "mp4": ["aac", "ac3", "libmp3lame"],
    "mov": ["aac", "pcm_s16le"],
    "mkv": ["aac", "flac", "libopus", "ac3"],
    "webm": ["libopus"],
    "ts": ["aac", "mp2", "ac3"],
    "m2ts": ["ac3"],
    "mpg": ["mp2"],
    "vob": ["ac3"],
    "avi": ["mp2", "pcm_s16le"],
    "flv": ["aac"],
    "nut": ["pcm_s16le"],
}


@dataclass
class Case:
    codec: str
    container: str
    rate: Fraction
    frames: int
    gop: int
    b_frames: int
    structure: str
    sound_codec: str | None
    sound_tracks: int
    start_seconds: float
    flaw: str | None


def draw(chance):
    codec = chance.choice([*CONTAINERS, *COMMON_CODECS])
    container = chance.choice(CONTAINERS[codec])
    modern = codec in ("libx264", "libx265")
    structures = ["closed", "open"]
    if modern:
        structures += ["scene cuts", "interlaced", "refresh"] if codec == "libx264" else ["layers"]
    flaws = [None, None]
    if container in ("mp4", "mov", "mkv", "webm") and not codec.startswith("mpeg"):
        flaws += ["variable rate", "all keyframes"]
    if container in ("mp4", "mkv") and modern:
        flaws += ["decoding times"]
    if container == "mp4":
        flaws += ["fragments"]
    if container in ("ts", "mpg", "vob"):
        flaws += ["joined"]
    if container == "ts" and modern:
        flaws += ["no beginning"]
    if (codec, container) == ("mpeg4", "avi"):
        flaws += ["packed", "packed"]
    sound_tracks = chance.choice([0, 1, 1, 2]) if container in SOUND_CODECS else 0
    fewest_frames = 7 if container == "ts" else 1  # FFmpeg cannot open a shorter one
    return Case(
        codec=codec,
        container=container,
        rate=Fraction(chance.choice(RATES + FREE_RATES if codec.startswith("lib") else RATES)),
        frames=max(fewest_frames, chance.choice([1, 2, 7, 40, 61, 90, 130, 130])),
        gop=chance.choice([1, 2, 5, 12, 15, 33, 250]),
        b_frames=chance.choice([0, 1, 2, 3]) if modern or codec.startswith("mpeg") else 0,
        structure=chance.choice(structures),
        sound_codec=chance.choice(SOUND_CODECS[container]) if sound_tracks else None,
        sound_tracks=min(sound_tracks, 1) if container == "flv" else sound_tracks,
        start_seconds=chance.choice([0, 0, 1.4, 600]) if container in ("mp4", "mkv", "ts") else 0,
        flaw=chance.choice(flaws),
    )


def encoder_options(case):
    is_open = int(case.structure == "open")
    shared = f"keyint={case.gop}:bframes={case.b_frames}:open-gop={is_open}"
    if case.codec == "libx264":
        extra = {
            "scene cuts": "scenecut=90:min-keyint=3",
            "interlaced": "tff=1",
            "refresh": "intra-refresh=1",
        }.get(case.structure, "b-adapt=0")
        return {"x264-params": f"{shared}:{extra}:threads=1"}
    if case.codec == "libx265":
        extra = "temporal-layers=2" if case.structure == "layers" else "b-adapt=0"
        return {"preset": "ultrafast", "x265-params": f"{shared}:{extra}:log-level=none:pools=none"}
    options = {"g": str(case.gop), "bf": str(case.b_frames)}
    if case.codec.startswith("libvpx"):
        options["deadline"] = "realtime"
    if case.codec == "libsvtav1":
        options["preset"] = "12"
    if case.codec == "mpeg2video" and not is_open:
        options |= {"flags": "+cgop", "sc_threshold": "1000000000"}
    return options


def make(case, folder, chance):
    def encode(name, first_number=0):
        steps = [1] * case.frames
        if case.flaw == "variable rate":
            steps = chance.choices([1, 1, 2, 7], k=case.frames)
        return write(
            folder / f"{name}.{case.container}",
            np.cumsum([0, *steps[1:]]) / float(case.rate),
            lambda number, _: barcode(first_number + number, size=SIZE),
            codec=case.codec,
            options=encoder_options(case),
            pixels="yuvj420p" if case.codec == "mjpeg" else "yuv420p",
            rate=case.rate,
            sounds=[noise, lambda seconds: noise(seconds + 50)][: case.sound_tracks],
            sound_codec=case.sound_codec,
            start=case.start_seconds,
        )

    path, spoilt = encode("plain"), folder / f"spoilt.{case.container}"
    if case.flaw == "joined" and case.frames / case.rate > 0.3:  # FFmpeg sees no smaller jump
        spoilt.write_bytes(path.read_bytes() + encode("second", 1000).read_bytes())
    elif case.flaw == "no beginning" and case.frames > 3 * case.gop + 8:
        remux(path, spoilt, lambda packets: packets[case.gop // 2 + 1 :])
    elif case.flaw == "packed":
        remux(path, spoilt, pack_b_frames)
    elif case.flaw == "fragments":
        remux(path, spoilt, list, movflags="frag_keyframe+delay_moov")
    elif case.flaw == "all keyframes":
        remux(path, spoilt, flag_all_as_keyframes)
    elif case.flaw == "decoding times":
        remux(path, spoilt, stamp_in_stored_order)
    return spoilt if spoilt.exists() else path


def flag_all_as_keyframes(packets):
    for packet in packets:
        packet.is_keyframe = True
    return packets


def stamp_in_stored_order(packets):
    """As copying a raw stream or an AVI into another container does."""
    for packet, stamp in zip(packets, sorted(packet.pts for packet in packets), strict=True):
        packet.pts = packet.dts = stamp
    return packets


def pixels(frame):
    return frame.to_ndarray(format="gray").tobytes()


def decode_in_order(path, **stream):
    """Each frame with its time from the file's start, or with None."""
    frames = []
    with av.open(str(path)) as container:
        origin = (container.start_time or 0) / av.time_base
        for packet in container.demux(**stream):
            with suppress(av.InvalidDataError):
                frames += packet.decode()
    return [(None if frame.time is None else frame.time - origin, frame) for frame in frames]


def check_pictures(video, expected, chance):
    count = len(expected)
    assert len(video.index.seconds) == count
    choices = [range(count), sample_frames(video), video.index.keyframes]
    choices += [sorted(chance.sample(range(count), min(count, size))) for size in (1, 1, 2, 5, 20)]
    chance.shuffle(choices)
    with Reader(video, threads=chance.choice([1, 3])) as reader:
        for numbers in choices:
            frames = list(reader.frames(numbers))
            assert [frame.number for frame in frames] == list(numbers)
            assert [f.number for f in frames if pixels(f.picture) != expected[f.number]] == []


def check_copy(video, expected, chance):
    """The packets between a clean start and a clean stop decode alone, to the same pictures."""
    index = video.index
    first = chance.choice(index.clean_starts.tolist())
    stop = chance.choice(index.clean_stops[index.clean_stops > first].tolist())
    numbers = index.packet_of[first:stop]
    with Reader(video) as reader, av.open(str(video.source.path)) as container:
        decoder = container.streams.video[0].codec_context
        packets = [packet for _, packet in reader.packets(numbers.min(), numbers.max() + 1)]
        frames = [frame for packet in [*packets, None] for frame in decoder.decode(packet)]
    assert [pixels(frame) for frame in frames] == expected[first:stop]


def check_sound(video, number, chance):
    """A piece from anywhere is where FFmpeg has it, to the millisecond that Matroska keeps."""
    frames = decode_in_order(video.source.path, audio=number)
    whole = np.concatenate([frame.to_ndarray()[0] for _, frame in frames]).astype(float)
    length, reach = SAMPLE_RATE // 20, SAMPLE_RATE // 500
    late = round(frames[0][0] * SAMPLE_RATE)
    if len(whole) < 4 * length:
        return
    with SoundReader(video, video.source.sounds[number]) as reader:
        for _ in range(3):
            at = chance.randrange(length, len(whole) - 2 * length)
            (heard,) = np.hstack(
                [*reader.read((at + late) / SAMPLE_RATE, length, SAMPLE_RATE, "mono")]
            )
            around = whole[at - reach : at + length + reach]
            likeness = np.correlate(around, heard).max()
            assert likeness > 0.9 * np.linalg.norm(heard) * np.linalg.norm(around[:length]) > 0


@pytest.mark.parametrize("seed", SEEDS)
def test_random_access_agrees_with_decoding_in_order(seed, tmp_path, caplog):
    chance = random.Random(seed)
    case = draw(chance)
    print(case)
    path = make(case, tmp_path, chance)
    frames = decode_in_order(path, video=0)
    expected = [pixels(frame) for _, frame in frames]
    video = open_video(path)

    check_pictures(video, expected, chance)
    times = [seconds for seconds, _ in frames]
    if None not in times and all(a < b for a, b in pairwise(times)) and case.flaw != "joined":
        assert video.index.seconds == pytest.approx(times, abs=0.0015)
    if len(video.index.clean_starts) and case.codec.startswith("lib"):
        check_copy(video, expected, chance)
    assert len(video.source.sounds) == case.sound_tracks
    for number in range(case.sound_tracks if case.flaw != "joined" else 0):
        check_sound(video, number, chance)
    assert not caplog.text


def write_field_pairs(path, count):
    """H.264 with a packet for each field, which x264 cannot write (ITU-T H.264, section 7.3)."""

    def golomb(value):
        return f"{value + 1:b}".zfill(2 * (value + 1).bit_length() - 1)

    def as_bytes(bits):
        bits += "0" * (-len(bits) % 8)
        return int(bits, 2).to_bytes(len(bits) // 8)

    # Main profile, 16 × 32, 4-bit frame numbers, shown in stored order, coded as fields.
    sequence = "".join(map(golomb, (0, 0, 2, 2))) + "0" + golomb(0) * 2 + "00100"
    header = b"\0\0\0\1\x67\x4d\x40\x1e" + as_bytes(sequence + "1")
    header += b"\0\0\0\1\x68\xce\x38\x80"
    with av.open(str(path), "w") as output:
        stream = output.add_mux_stream("h264", 25, width=16, height=32)
        for field in range(2 * count):
            frame, bottom = divmod(field, 2)
            is_idr = field % 20 == 0
            bits = golomb(0) + golomb(7) + golomb(0) + f"{frame % 10:04b}1{bottom}"
            bits += golomb(frame // 10) + "00" if is_idr else "0"
            bits += golomb(0) + golomb(25)  # one macroblock of raw samples
            data = header + b"\0\0\0\1\x65" if is_idr else b"\0\0\0\1\x61"
            packet = av.Packet(data + as_bytes(bits) + bytes([20 + field] * 384) + b"\x80")
            packet.stream, packet.time_base = stream, Fraction(1, 50)
            packet.pts = packet.dts = field
            packet.is_keyframe = is_idr
            output.mux(packet)
    return path


def test_a_pair_of_field_packets_is_one_frame_without_decoding_them_all(tmp_path, monkeypatch):
    monkeypatch.delattr("cutdown.video.frame_order._decode_all")
    path = write_field_pairs(tmp_path / "camcorder.ts", 80)
    expected = [pixels(frame) for _, frame in decode_in_order(path, video=0)]
    video = open_video(path)
    assert len(set(expected)) == 80
    check_pictures(video, expected, random.Random(0))
    assert (video.frame_rate, video.index.duration_seconds) == pytest.approx((25, 3.2))


def test_other_peoples_files_agree_too(shared, subtests, caplog):
    for path in [shared / "faults" / "xvid.avi", *sorted((shared / "formats").iterdir())]:
        video = open_video(path)
        if 0 < video.pixels_per_frame * len(video.index.seconds) < 6e7:
            with subtests.test(path.name):
                frames = decode_in_order(path, streams=video.source.stream_index)
                check_pictures(video, [pixels(frame) for _, frame in frames], random.Random(0))
    assert not caplog.text
