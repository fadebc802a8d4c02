"""Open-GOP HEVC is copied, and two decoders show exactly the source's frames."""

import shutil
import subprocess

import av
import numpy as np
import pytest
from footage import barcode, noise, scene, steady, write
from hypothesis import given
from hypothesis import strategies as st

from cutdown import Clip, Cut
from cutdown.video.edges import as_stored, edges_of
from cutdown.video.hevc import order_count, slice_layout, with_count_shifted
from cutdown.video.nal import escaped
from cutdown.video.opening import open_video

SECOND_DECODER = shutil.which("libde265-dec265") or shutil.which("dec265")


def paint(number, seconds):
    return scene(3)(seconds) // 2 + barcode(number) // 2


def planes_of(path):
    with av.open(str(path)) as container:
        container.streams.video[0].codec_context.options = {"err_detect": "explode"}
        return np.array([frame.to_ndarray() for frame in container.decode(video=0)])


def write_elementary_stream(path, target):
    with av.open(str(path)) as source, av.open(str(target), "w", "hevc") as output:
        stream = output.add_stream_from_template(source.streams.video[0], opaque=True)
        for packet in source.demux(video=0):
            if packet.size:
                packet.stream = stream
                output.mux(packet)


@pytest.fixture(
    scope="module",
    params=[
        ("mp4", "mp4", "bframes=3"),
        ("ts", "mov", "bframes=4:slices=2:ctu=16:scaling-list=default"),
        ("mkv", "mkv", "bframes=5:temporal-layers=1:log2-max-poc-lsb=6"),
        ("mov", "mp4", "bframes=0:log2-max-poc-lsb=4"),
    ],
    ids=str,
)
def spliced(request, tmp_path_factory):
    """The output of a cut with many joins, the frames that it should show, and which lead."""
    stored, made, structure = request.param
    folder = tmp_path_factory.mktemp("splicing")
    settings = f"keyint=19:open-gop=1:{structure}:b-adapt=0:scenecut=0:log-level=none"
    options = {"preset": "ultrafast", "x265-params": f"{settings}:rc-lookahead=10"}
    source = write(
        folder / f"v.{stored}", steady(12), paint, codec="libx265", options=options, sounds=[noise]
    )
    video, random = open_video(source), np.random.default_rng(0)
    edges = edges_of(video, copy=True)
    assert len(edges.starts) == 16
    starts = np.repeat(random.choice(edges.starts, 20), 2)  # a repeat makes order counts collide
    spans = [
        (start, edges.end_after(start + random.choice([0.01, 0.1, 0.3, 1.5]))) for start in starts
    ]
    cut = Cut([Clip(source, as_stored(start), as_stored(end)) for start, end in spans])
    (output,) = cut.render(folder / f"out.{made}")
    numbers = np.concatenate([np.arange(*map(video.index.frame_from, span)) for span in spans])
    index = video.index
    next_key = index.keyframes[np.minimum(index.keyframes.searchsorted(numbers), 15)]
    is_leading = (index.packet_of[numbers] > index.packet_of[next_key]) & (numbers < next_key)
    return output, planes_of(source)[numbers], is_leading


def test_ffmpeg_shows_the_sources_own_frames(spliced):
    output, expected, _ = spliced
    assert np.array_equal(planes_of(output), expected)


@pytest.mark.skipif(not SECOND_DECODER, reason="needs libde265's example decoder")
def test_a_second_decoder_agrees(spliced, tmp_path):
    output, expected, is_leading = spliced
    stream, raw = tmp_path / "out.hevc", tmp_path / "out.yuv"
    write_elementary_stream(output, stream)
    subprocess.run([SECOND_DECODER, "-q", "-o", raw, stream], check=True, capture_output=True)
    shown = np.fromfile(raw, np.uint8).reshape(expected.shape)
    # libde265 1.0.11 gets leading pictures wrong within any open-GOP file, the source included.
    assert np.array_equal(shown[~is_leading], expected[~is_leading])


@given(st.binary(max_size=80), st.integers(0, 400), st.integers(-300, 300))
def test_damaged_headers_and_slices_raise_nothing(spliced, junk, at, shift):
    header = open_video(spliced[0]).source.extradata
    layout = slice_layout(header)
    slice_layout(header[:at] + junk + header[at + len(junk) :])
    unit = escaped(b"\x02\x01" + junk + b"\x80")
    count, shifted = order_count(unit, layout), with_count_shifted(unit, layout, shift)
    if count is not None:
        assert order_count(shifted, layout) == (count + shift) % 2**layout.count_bits
    assert with_count_shifted(shifted, layout, -shift) == unit
