"""Lets a copied clip begin on the keyframe of an open group of pictures, in HEVC.

Such a keyframe (a CRA picture) is followed in the file by *leading* pictures, which are shown
before it and need earlier frames. They are left out. The keyframe is then relabelled as a broken
link (a BLA picture), which tells a decoder to forget the clip before. See 7.4.2.2 of ITU-T H.265.

FFmpeg 8 does not quite forget: it drops a broken link whose picture order count is that of a frame
which it still holds. So a clip that would begin with such a count has all its counts shifted.
"""

from collections import deque

from cutdown.video.hevc import SliceLayout, order_count, with_count_shifted
from cutdown.video.nal import SYNTAX, Bytes, NalReader

_HEVC = SYNTAX["hevc"]
_BROKEN_LINK_WITHOUT_LEADING = 18
_DISCARDS_EARLIER_FRAMES = 0x40
"""`no_output_of_prior_pics_flag`, in a slice's first byte. It would shorten the last clip."""
_REMEMBERED_PICTURES = 64
"""A decoder holds at most 16, and encoders keep none for this long."""


class Splicer:
    """Is given every packet of the output, in the order stored."""

    def __init__(self, extradata: bytes, layout: SliceLayout) -> None:
        self._nal, self._layout = NalReader("hevc", extradata), layout
        self._period = 2**layout.count_bits
        self._recent_counts: deque[int] = deque(maxlen=_REMEMBERED_PICTURES)
        self._shift = 0

    def packet(self, packet: Bytes, *, opens_clip: bool) -> bytes | None:
        """The packet as it has to be written, or None if it can stay as it is."""
        units = list(self._nal.units(packet))
        first_slice = next(filter(self._is_slice, units), None)
        if first_slice is None:
            return None
        if self._nal.kind(first_slice) in _HEVC.idr:  # it has the count 0, and empties any decoder
            self._recent_counts.clear()
            self._recent_counts.append(0)
            self._shift = 0
            return None
        follows_clip = opens_clip and bool(self._recent_counts)
        stored_count = order_count(first_slice, self._layout) or 0
        if opens_clip:
            self._open_clip(stored_count)
        else:
            self._note(stored_count + self._shift)
        if not (follows_clip or self._shift):
            return None
        return self._nal.join(self._changed(unit, relabel=follows_clip) for unit in units)

    def _open_clip(self, stored_count: int) -> None:
        count = stored_count
        if count in self._recent_counts:
            last_used = {used: when for when, used in enumerate(self._recent_counts)}
            count = min(range(self._period), key=lambda other: last_used.get(other, -1))
        self._shift = count - stored_count
        # A decoder makes up the earlier frames that the leading pictures would have needed.
        self._recent_counts.extend(range(count - _REMEMBERED_PICTURES, count + 1))

    def _note(self, low_bits: int) -> None:
        """The whole count is the one with these low bits that is nearest to the last (8.3.1)."""
        last, half = self._recent_counts[-1], self._period // 2
        self._recent_counts.append(last + (low_bits - last + half) % self._period - half)

    def _changed(self, unit: Bytes, *, relabel: bool) -> Bytes:
        if not self._is_slice(unit):
            return unit
        changed = bytearray(with_count_shifted(unit, self._layout, self._shift))
        if relabel:
            changed[0] &= ~(_HEVC.type_mask << _HEVC.type_shift)
            changed[0] |= _BROKEN_LINK_WITHOUT_LEADING << _HEVC.type_shift
            changed[_HEVC.header_bytes] &= ~_DISCARDS_EARLIER_FRAMES
        return bytes(changed)

    def _is_slice(self, unit: Bytes) -> bool:
        return self._nal.kind(unit) in _HEVC.slices and len(unit) > _HEVC.header_bytes
