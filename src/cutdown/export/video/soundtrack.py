"""The sound: decoded, cut to the sample, faded at each join, and encoded as one stream a track.

Every piece's length comes from its place in the output, so rounding never adds up to drift.
"""

from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from fractions import Fraction
from itertools import groupby
from typing import Any, NamedTuple, cast

import av
import numpy as np
from av.container import OutputContainer
from av.stream import Disposition

from cutdown.core.arrays import Array
from cutdown.core.threads import ahead
from cutdown.export.playlist import Piece, across_seams, close_runs, videos_of
from cutdown.export.video.music import Mix
from cutdown.export.video.track_names import name_track
from cutdown.video.joining import Segment, join
from cutdown.video.mixing import open_tracks, read_together
from cutdown.video.opening import Video
from cutdown.video.sound import SoundReader, silence
from cutdown.video.source import SoundTrack, Source

_MIX_TITLE = "Mix"
# Long enough to remove a click, and too short to hear.
_FADE_SECONDS = 0.008
# The sources are decoded on one core while the result is encoded on another.
_BLOCKS_AHEAD = 8
# The layouts and rates that every player of AAC knows.
_LAYOUTS = {1: "mono", 2: "stereo", 3: "3.0", 4: "4.0", 5: "5.0", 6: "5.1", 7: "7.1", 8: "7.1"}
_RATES = (8000, 11025, 16000, 22050, 24000, 32000, 44100, 48000)
# 192 kb/s for stereo at 48 kHz.
_BITS_PER_SAMPLE = 2
# At this bit rate, intensity stereo only loses detail.
_AAC = ("aac", {"aac_coder": "fast", "aac_is": "0"})
_CODECS_BY_CONTAINER = {"mp3": ("libmp3lame", {}), "wav": ("pcm_s16le", dict[str, str]())}


class OutputTrack(NamedTuple):
    inputs: Mapping[Video, Sequence[SoundTrack]]
    """What each source gives it. One that gives nothing is silent there."""
    like: SoundTrack
    """The track whose language, title and roles it takes."""


def plan_tracks(pieces: list[Piece]) -> list[OutputTrack]:
    """The sources' own tracks. If the cut has others played than the default, their mix leads."""
    videos, sounds = videos_of(pieces), _fullest_source(pieces).sounds
    main = next((number for number, track in enumerate(sounds) if track.default), 0)
    own_tracks = [
        OutputTrack({video: _track_for(video.source, number, main) for video in videos}, like)
        for number, like in enumerate(sounds)
    ]
    played = {piece.video: piece.played_tracks for piece in pieces}
    if not sounds or played == own_tracks[main].inputs:
        return own_tracks
    first = next(tracks[0] for tracks in played.values() if tracks)
    mix = OutputTrack(played, first._replace(title=_MIX_TITLE, default=True, disposition=0))
    return [mix, *(own._replace(like=own.like._replace(default=False)) for own in own_tracks)]


def music_alone(pieces: list[Piece], mix: Mix) -> OutputTrack:
    """For footage that has no sound."""
    like = mix.track._replace(language=None, title=None, disposition=0)
    return OutputTrack({video: [] for video in videos_of(pieces)}, like)


def most_channels(suffix: str) -> int:
    return 2 if suffix == ".mp3" else max(_LAYOUTS)


def layout_for(tracks: Iterable[SoundTrack], suffix: str) -> str:
    """The widest of the tracks' layouts. One that the format cannot hold counts as stereo."""
    most = most_channels(suffix)
    return _LAYOUTS[max(track.channels if track.channels <= most else 2 for track in tracks)]


def encode_sound(
    output: OutputContainer,
    pieces: list[Piece],
    track: OutputTrack,
    gains: Mapping[Video, float],
    mix: Mix | None = None,
) -> Generator[list["av.Packet[Any]"], None, None]:
    """Add one sound track to the output."""
    inputs = [own for tracks in track.inputs.values() for own in tracks]
    stream = _add_stream(output, [*inputs, mix.track] if mix else inputs)
    _describe(stream, track.like)
    rate, layout = stream.sample_rate, stream.layout.name

    def packets() -> Generator[list["av.Packet[Any]"], None, None]:
        written = 0
        own = _blocks(pieces, track.inputs, gains, rate, layout)
        blocks = ahead(mix.under(own, rate, layout) if mix else own, _BLOCKS_AHEAD)
        with closing(blocks):
            for block in blocks:
                yield stream.encode(as_frame(block, layout, rate, written))
                written += block.shape[1]
        yield stream.encode(None)

    return packets()


def as_frame(block: Array, layout: str, rate: int, first_sample: int) -> av.AudioFrame:
    finite = np.nan_to_num(block, posinf=0, neginf=0)
    frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(finite, np.float32), "fltp", layout)
    frame.sample_rate, frame.time_base, frame.pts = rate, Fraction(1, rate), first_sample
    return frame


def _fullest_source(pieces: list[Piece]) -> Source:
    """The source with the most sound tracks, whose order and names the output takes."""
    return max((piece.video.source for piece in pieces), key=lambda source: len(source.sounds))


def _track_for(source: Source, number: int, main: int) -> list[SoundTrack]:
    """A source's other tracks fill the places round the main one, in order. It may have none."""
    if number == main:
        return [track for track in source.sounds if track.default]
    others = [track for track in source.sounds if not track.default]
    place = number if number < main else number - 1
    return others[place : place + 1]


def _add_stream(output: OutputContainer, tracks: list[SoundTrack]) -> av.AudioStream:
    rate = max(track.sample_rate for track in tracks)
    rate = rate if rate in _RATES else max(_RATES)
    layout = layout_for(tracks, f".{output.format.name}")
    codec, options = _CODECS_BY_CONTAINER.get(output.format.name, _AAC)
    stream = output.add_stream(codec, rate, dict(options), layout=layout)
    stream = cast(av.AudioStream, stream)
    stream.bit_rate = _BITS_PER_SAMPLE * rate * stream.channels
    stream.time_base = Fraction(1, rate)
    return stream


def _describe(stream: av.AudioStream, track: SoundTrack) -> None:
    roles = Disposition(track.disposition) & ~Disposition.default
    stream.disposition = roles | Disposition.default if track.default else roles
    name_track(stream, track.language, track.title)


def _blocks(
    pieces: list[Piece],
    tracks: Mapping[Video, Sequence[SoundTrack]],
    gains: Mapping[Video, float],
    rate: int,
    layout: str,
) -> Generator[Array, None, None]:
    for joined, own in groupby(map(_as_one, across_seams(pieces)), lambda piece: piece.video):
        video = joined.parts[0].video
        with open_tracks(joined, tracks[video]) as readers:
            for run in close_runs(own):
                for block in _run_blocks(readers, run, rate, layout):
                    yield block * gains[video] if video in gains else block


def _run_blocks(
    readers: Sequence[SoundReader], run: list[Piece], rate: int, layout: str
) -> Iterator[Array]:
    """The run is read in one go, and what lies between its pieces is passed over."""
    counts = [round(own.end_offset * rate) - round(own.offset * rate) for own in run]
    if not readers:
        yield from silence(av.AudioLayout(layout).nb_channels, sum(counts))
        return
    # More samples a second, played at the usual rate, are the same sound slowed.
    read_rate = round(rate / run[0].clip.speed)
    spans, stop = [], 0
    for piece, count in zip(run, counts, strict=True):
        first = max(stop, round((piece.start - run[0].start) * read_rate))
        stop = first + count
        spans.append((first, stop))
    blocks = read_together(readers, run[0].start, stop, read_rate, layout)
    for number, parts in groupby(_within(blocks, spans), lambda part: part[0]):
        yield from _faded((block for _, block in parts), counts[number], _FADE_SECONDS * rate)


def _within(blocks: Iterator[Array], spans: list[tuple[int, int]]) -> Iterator[tuple[int, Array]]:
    """The parts of the blocks that lie in spans of samples, each with its span's number."""
    done = number = 0
    for block in blocks:
        following = done + block.shape[1]
        while number < len(spans) and spans[number][0] < following:
            first, stop = spans[number]
            if first < stop:
                yield number, block[:, max(0, first - done) : stop - done]
            if stop > following:
                break
            number += 1
        done = following


def _as_one(run: list[Piece]) -> Piece:
    """Pieces that meet at the seams of a recording, so that their sound goes on unfaded."""
    video = join([Segment(piece.video, piece.stop) for piece in run])
    last = video.parts[-1]
    stop, end = last.first_frame + run[-1].stop, last.offset_seconds + run[-1].end
    return replace(run[0], video=video, stop=stop, end=end)


def _faded(blocks: Iterator[Array], count: int, fade_samples: float) -> Iterator[Array]:
    """A raised cosine at both ends of `count` samples."""
    done = 0
    for block in blocks:
        length = block.shape[1]
        if done < fade_samples or done + length > count - fade_samples:
            positions = done + np.arange(length) + 0.5
            from_nearer_end = np.minimum(positions, count - positions)
            ramp = np.minimum(from_nearer_end / fade_samples, 1)
            block = block * np.sin(ramp * np.pi / 2) ** 2
        done += length
        yield block
