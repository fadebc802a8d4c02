"""Just enough of H.264 and HEVC to tell a clean start (an IDR picture) from any other keyframe."""

from collections.abc import Iterator
from typing import NamedTuple


class _Syntax(NamedTuple):
    shift: int
    mask: int
    slices: range
    idr: tuple[int, ...]
    parameter_sets: tuple[int, ...]
    length_size_at: int
    """Where the avcC or hvcC record gives the size of each unit's length prefix."""


SYNTAX = {
    "h264": _Syntax(0, 0x1F, range(1, 6), (5,), (7, 8), 4),
    "hevc": _Syntax(1, 0x3F, range(32), (19, 20), (33, 34), 21),
}


class NalReader:
    def __init__(self, codec: str, extradata: bytes) -> None:
        self._syntax = SYNTAX[codec]
        at = self._syntax.length_size_at
        prefixed = len(extradata) > at and extradata[0] == 1
        self._prefix = (extradata[at] & 3) + 1 if prefixed else 0
        self._extradata = extradata
        self.parameters_change = False
        """Some picture needs parameter sets that the file's header does not have."""

    def is_idr(self, packet: memoryview) -> bool:
        for unit in self._units(packet):
            kind = unit[0] >> self._syntax.shift & self._syntax.mask
            if kind in self._syntax.slices:
                return kind in self._syntax.idr
            if kind in self._syntax.parameter_sets:
                self.parameters_change |= bytes(unit).rstrip(b"\0") not in self._extradata
        return False

    def is_whole(self, packet: memoryview) -> bool:
        """Whether the units' lengths add up, which they do not in an overwritten packet."""
        if not self._prefix:
            return True
        at = 0
        while length := int.from_bytes(packet[at : at + self._prefix]):
            at += self._prefix + length
        return 0 <= len(packet) - at < min(8, len(packet))

    def _units(self, packet: memoryview) -> Iterator[bytes | memoryview]:
        if not self._prefix:
            yield from filter(None, bytes(packet[:65536]).split(b"\0\0\1")[1:])
            return
        at = self._prefix
        while at < len(packet) and (length := int.from_bytes(packet[at - self._prefix : at])):
            yield packet[at : at + length]
            at += length + self._prefix
