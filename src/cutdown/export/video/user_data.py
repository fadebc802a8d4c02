"""Removes a camera's private data from H.264 and HEVC. Camcorders keep their GPS position there.

It is in SEI messages of the type "user data unregistered" (annex D of both standards). Every other
message stays, among them HDR data and closed captions.
"""

from collections.abc import Iterator

from cutdown.video.nal import (
    HVCC_ARRAY_COUNT_AT,
    SYNTAX,
    Bytes,
    NalReader,
    escaped,
    hvcc_arrays,
    unescaped,
)

_UNREGISTERED = 5
_UUID_BYTES = 16
# x264 and x265 note their version and settings there. Decoders read it to allow for old bugs.
_ENCODER_NOTES = (b"x264 - core ", b"x265 (build ")
_STOP_BIT = b"\x80"


class UserDataFilter:
    def __init__(self, codec: str, extradata: bytes) -> None:
        self._codec, self._extradata = codec, extradata
        self._syntax, self._nal = SYNTAX[codec], NalReader(codec, extradata)

    def packet(self, packet: Bytes) -> bytes | None:
        """The packet without private data, or None if it has none."""
        units = list(self._nal.units(packet))
        cleaned = [self._cleaned(unit) for unit in units]
        if all(after is before for before, after in zip(units, cleaned, strict=True)):
            return None
        return self._nal.join(filter(None, cleaned))

    def extradata(self) -> bytes:
        """The stream's header without private data. An avcC record has no place for any."""
        if not self._nal.length_bytes:
            return self.packet(self._extradata) or self._extradata
        return self._cleaned_hvcc() if self._codec == "hevc" else self._extradata

    def _cleaned_hvcc(self) -> bytes:
        arrays = []
        for kind, units in hvcc_arrays(self._extradata):
            kept = [len(unit).to_bytes(2) + unit for unit in map(self._cleaned, units) if unit]
            if kept:
                arrays.append(kind + len(kept).to_bytes(2) + b"".join(kept))
        return self._extradata[:HVCC_ARRAY_COUNT_AT] + bytes([len(arrays)]) + b"".join(arrays)

    def _cleaned(self, unit: Bytes) -> Bytes:
        """The very same object if it has nothing private, and empty if it has nothing else."""
        if self._nal.kind(unit) not in self._syntax.sei:
            return unit
        header_bytes = self._syntax.header_bytes
        messages = list(_messages(unescaped(unit[header_bytes:])))
        kept = [message for is_private, message in messages if not is_private]
        if len(kept) == len(messages):
            return unit
        if not kept:
            return b""
        return bytes(unit[:header_bytes]) + escaped(b"".join(kept) + _STOP_BIT)


def _messages(body: bytes) -> Iterator[tuple[bool, bytes]]:
    """Whether each message is private, and its bytes. What cannot be parsed counts as private."""
    body = body.rstrip(b"\0")
    stop = len(body) - 1 if body.endswith(_STOP_BIT) else len(body)
    start = 0
    while start < stop:
        kind, at = _number(body, start)
        size, at = _number(body, at)
        is_note = body.startswith(_ENCODER_NOTES, at + _UUID_BYTES)
        is_cut_short = at + size > len(body)
        yield is_cut_short or (kind == _UNREGISTERED and not is_note), body[start : at + size]
        start = at + size


def _number(body: bytes, at: int) -> tuple[int, int]:
    """The sum of bytes up to the first that is not 255, and where the next field begins."""
    end = at
    while end < len(body) and body[end] == 255:
        end += 1
    return sum(body[at : end + 1]), end + 1
