"""One pass over a video's packets, without decoding: every frame's time, and where cuts are clean.

A *packet* number counts in the order stored; a *frame* number counts in the order shown.
"""

from array import array
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cutdown.arrays import Array
from cutdown.errors import CutdownError
from cutdown.timespec import Span, merge
from cutdown.video.nal import SYNTAX, NalReader
from cutdown.video.source import Source, check_limits, demux, reopen

# Typed times have three decimals, and Matroska's have no more.
TOLERANCE_SECONDS = 0.0006
HELD_SECONDS = 0.25
"""A frame that stays on screen longer than this can be cut into; others are taken whole."""
NO_STAMP = -(2**62)
MOST_FRAMES = 12_000_000

# Broadcast and disc formats restart their clocks, and players close the gap.
JUMPING_CONTAINERS = ("mpegts", "mpeg")
_JUMP_SECONDS = 10.0
_UNTIMED_CONTAINERS = ("avi", "h264", "hevc")
_KEY, _CLEAN, _HIDDEN, _BROKEN = 1, 2, 4, 8


@dataclass(frozen=True, eq=False)
class Index:
    # By packet:
    stamps: Array
    positions: Array
    sizes: Array
    shifts: Array
    """What to add to a timestamp in seconds, near this packet, to get the time shown."""
    frame_of: Array
    """-1 for a packet that is never shown."""
    # By frame:
    seconds: Array
    packet_of: Array
    entry_of: Array
    """The packet where decoding must begin."""
    keyframes: Array
    clean_starts: Array
    """Frames from which packets can be copied."""
    clean_stops: Array
    """Frames before which a copy can stop, as nothing earlier needs them; and the frame count."""
    duration_seconds: float
    frame_seconds: float
    untimed: bool
    """Frames are reordered, and the container does not say how."""
    unreadable: list[Span]

    @cached_property
    def edges(self) -> Array:
        """Each frame's time, then the end of the last."""
        return np.append(self.seconds, self.duration_seconds)

    def frame_from(self, seconds: float) -> int:
        """The first frame at or after a time."""
        return int(self.seconds.searchsorted(seconds - TOLERANCE_SECONDS))

    def frame_at(self, seconds: float) -> int:
        """The frame on screen at a time."""
        return max(0, int(self.seconds.searchsorted(seconds + TOLERANCE_SECONDS)) - 1)


def read_index(source: Source) -> Index:
    rows, tick, reorders, joinable = _scan(source)
    stamps, positions, sizes, lengths, flags = rows.T
    seconds = _fill_missing(stamps, tick, float(1 / source.stated_rate))
    shifts = _shifts(seconds, source)
    seconds = seconds + shifts
    keys = np.flatnonzero(flags & _KEY) if (flags & _KEY).any() else np.zeros(1, int)
    # What precedes the first keyframe cannot be decoded.
    visible = (flags & _HIDDEN == 0) & (seconds >= max(seconds[keys[0]], -TOLERANCE_SECONDS))
    visible[: keys[0]] = False
    if source.codec in ("vp8", "vp9"):  # a reference that is never shown shares the next time
        visible[:-1] &= np.diff(seconds) > 0.0015
    packet_of = np.flatnonzero(visible)
    packet_of = packet_of[np.argsort(seconds[packet_of], kind="stable")]
    if not len(packet_of):
        raise CutdownError(f"{source.path}: holds no frames that can be shown")
    frame_of = np.full(len(seconds), -1)
    frame_of[packet_of] = np.arange(len(packet_of))
    shown = np.maximum(seconds[packet_of], 0).round(9)
    steps = np.diff(shown)
    step = float(np.median(steps[steps > 0])) if steps.any() else float(1 / source.stated_rate)
    last_length = lengths[packet_of[-1]] * tick
    duration = float(shown[-1] + (last_length if last_length > step / 2 else step))
    check_limits(source.path, 0, duration)

    in_order = bool((np.diff(packet_of) > 0).all())
    untimed = reorders and in_order and source.container in _UNTIMED_CONTAINERS
    closed = _closed_before(packet_of)
    clean = closed & (flags[packet_of] & _CLEAN > 0) & (joinable and not untimed)
    clean &= packet_of == np.minimum.accumulate(packet_of[::-1])[::-1]
    key_seconds = np.maximum.accumulate(seconds[keys])
    keyframes = np.sort(frame_of[keys][frame_of[keys] >= 0])
    broken = seconds[(flags & _BROKEN > 0) & visible]
    return Index(
        stamps=stamps.copy(),
        positions=positions.copy(),
        sizes=sizes.astype(np.int32),
        shifts=shifts,
        frame_of=frame_of,
        seconds=shown,
        packet_of=packet_of,
        entry_of=keys[np.maximum(key_seconds.searchsorted(shown + 1e-8, side="right") - 1, 0)],
        keyframes=keyframes,
        clean_starts=np.flatnonzero(clean),
        clean_stops=np.append(np.flatnonzero(closed), len(shown)),
        duration_seconds=duration,
        frame_seconds=step,
        untimed=untimed,
        unreadable=_unreadable(broken, shown, shown[keyframes], step, duration),
    )


def _scan(source: Source) -> tuple[Array, float, bool, bool]:
    nal = NalReader(source.codec, source.extradata) if source.codec in SYNTAX else None
    rows = array("q")
    new_header = False
    with reopen(source) as container:
        stream = container.streams[source.stream_index]
        for packet in demux(container, stream):
            flags = _HIDDEN * packet.is_discard
            if packet.is_corrupt or (nal and not nal.is_whole(memoryview(packet))):
                flags |= _BROKEN
            if packet.is_keyframe:
                flags |= _KEY | _CLEAN * (not nal or nal.is_idr(memoryview(packet)))
                new_header |= packet.has_sidedata("new_extradata")
            stamp = packet.dts if packet.pts is None else packet.pts
            stamp = NO_STAMP if stamp is None else stamp
            position = -1 if packet.pos is None else packet.pos
            rows.extend((stamp, position, packet.size, packet.duration or 0, flags))
            if len(rows) > 5 * MOST_FRAMES:
                raise CutdownError(f"{source.path}: has more than {MOST_FRAMES:,} frames")
        tick = float(stream.time_base or 1)
        reorders = bool(getattr(stream.codec_context, "has_b_frames", False))
    joinable = not (new_header or source.interlaced or (nal and nal.parameters_change))
    return np.frombuffer(rows, np.int64).reshape(-1, 5), tick, reorders, joinable


def _fill_missing(stamps: Array, tick: float, step: float) -> Array:
    """A packet without a timestamp follows the last one that had one."""
    numbers = np.arange(len(stamps))
    known = stamps != NO_STAMP
    last = np.maximum.accumulate(np.where(known, numbers, 0))
    seconds: Array = np.where(known, stamps * tick, 0)[last] + (numbers - last) * step
    return seconds


def _shifts(seconds: Array, source: Source) -> Array:
    shifts = np.full(len(seconds), -source.origin_seconds)
    if source.container in JUMPING_CONTAINERS:
        step = float(1 / source.stated_rate)
        steps = np.diff(seconds)
        for packet in np.flatnonzero((steps > _JUMP_SECONDS) | (steps < -max(1, 17 * step))) + 1:
            before = slice(max(0, packet - 16), packet)
            shifts[packet:] = (seconds[before] + shifts[before]).max() + step - seconds[packet]
    return shifts


def _closed_before(packet_of: Array) -> Array:
    """For each frame, whether all earlier frames are stored before it and all that follow it."""
    latest = np.maximum.accumulate(packet_of)
    earliest = np.minimum.accumulate(packet_of[::-1])[::-1]
    return np.append(True, latest[:-1] < earliest[1:])


def _unreadable(
    broken: Array, shown: Array, key_seconds: Array, step: float, duration: float
) -> list[Span]:
    """Damage lasts until the next keyframe. A hole in an otherwise steady rate is damage too."""
    steps = np.diff(shown)
    holes = steps > max(1.0, 4 * step)
    holes &= (steps > 1.5 * step).mean() < 0.01 if len(steps) else False
    starts = np.concatenate([broken, shown[:-1][holes] + step])
    ends = np.append(key_seconds, duration)[key_seconds.searchsorted(starts, side="right")]
    return merge(zip(starts.tolist(), ends.tolist(), strict=True))
