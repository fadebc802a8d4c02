"""Finds and changes the picture order count in an HEVC slice. Sections are those of ITU-T H.265.

The count's place depends on a few settings in the stream's header, so those are read first.
"""

import re
from typing import NamedTuple

from cutdown.video.nal import SYNTAX, Bytes, NalReader, escaped, unescaped

_HEVC = SYNTAX["hevc"]
_VIDEO_SET, _SEQUENCE_SET, _PICTURE_SET = 32, 33, 34
_PROFILE_BITS, _LEVEL_BITS, _MOST_SUB_LAYERS = 88, 8, 8
_FULL_CHROMA = 3
_MOST_CODE_ZEROS = 32
_MOST_COUNT_BITS, _MOST_BLOCK_SIZE_LOG = 16, 6
_HEAD = re.compile(rb"(?s).{0,24}[\x00-\x03]*.?")
"""Enough of a slice to hold its count, and up to a byte after which escaping starts afresh."""


class SliceLayout(NamedTuple):
    """The sizes, in bits, of the count and of the optional fields before it."""

    count_bits: int
    address_bits: int
    dependence_bits: int
    extra_bits: int
    output_flag_bits: int


class _Bits:
    """Reads a unit's fields. Running out of bits is a `ValueError`."""

    def __init__(self, unit: Bytes) -> None:
        data = unescaped(unit)
        self.text = f"{int.from_bytes(data):0{8 * len(data)}b}"
        self.at = 8 * _HEVC.header_bytes

    def fixed(self, size: int) -> int:
        self.at += size
        if self.at > len(self.text):
            raise ValueError("the unit is cut short")
        return int(self.text[self.at - size : self.at] or "0", 2)

    def flag(self) -> bool:
        return bool(self.fixed(1))

    def coded(self) -> int:
        """An Exp-Golomb number (9.2)."""
        zeros = self.text.index("1", self.at, self.at + _MOST_CODE_ZEROS) - self.at
        return self.fixed(2 * zeros + 1) - 1

    def skip_coded(self, count: int) -> None:
        for _ in range(count):
            self.coded()


def slice_layout(extradata: bytes) -> SliceLayout | None:
    """None if counts cannot safely be changed: other layers or long-term references name them."""
    nal = NalReader("hevc", extradata)
    units = nal.header_units()

    def of_kind(kind: int) -> list[_Bits]:
        return [_Bits(unit) for unit in units if nal.kind(unit) == kind]

    try:
        (layers,) = set(map(_layer_count, of_kind(_VIDEO_SET)))
        (sequence,) = set(map(_sequence_settings, of_kind(_SEQUENCE_SET)))
        (picture,) = set(map(_picture_settings, of_kind(_PICTURE_SET)))
    except ValueError:  # a set is missing or damaged, or two disagree
        return None
    return SliceLayout(*sequence, *picture) if sequence and layers == 1 else None


def order_count(unit: Bytes, layout: SliceLayout) -> int | None:
    """The low bits of a slice's count; None if it has none. An IDR slice may not be given."""
    bits = _at_count(_head(unit), layout)
    return bits.fixed(layout.count_bits) if bits else None


def with_count_shifted(unit: Bytes, layout: SliceLayout, shift: int) -> bytes:
    head, size = _head(unit), layout.count_bits
    if not (bits := _at_count(head, layout)):
        return bytes(unit)
    count = (bits.fixed(size) + shift) % 2**size
    text = f"{bits.text[: bits.at - size]}{count:0{size}b}{bits.text[bits.at :]}"
    return escaped(int(text, 2).to_bytes(len(text) // 8)) + unit[len(head) :]


def _head(unit: Bytes) -> bytes:
    match = _HEAD.match(unit)
    assert match
    return match[0]


def _at_count(head: bytes, layout: SliceLayout) -> _Bits | None:
    """7.3.6.1. A dependent slice takes its count from the one before."""
    bits = _Bits(head)
    try:
        is_first = bits.flag()
        if (head[0] >> _HEVC.type_shift) & _HEVC.type_mask in _HEVC.intra_entries:
            bits.flag()  # no_output_of_prior_pics_flag
        bits.coded()  # the picture parameter set
        if not is_first:
            if bits.fixed(layout.dependence_bits):
                return None
            bits.fixed(layout.address_bits)
        bits.fixed(layout.extra_bits)
        bits.coded()  # the slice's type
        bits.fixed(layout.output_flag_bits)
    except ValueError:
        return None
    return bits if bits.at + layout.count_bits <= len(bits.text) else None


def _layer_count(bits: _Bits) -> int:
    """7.3.2.1."""
    bits.fixed(6)  # the set's number, and two flags about the base layer
    return bits.fixed(6) + 1


def _picture_settings(bits: _Bits) -> tuple[int, int, int]:
    """7.3.2.3.1: the last three fields of a `SliceLayout`."""
    bits.skip_coded(2)  # the numbers of this set and of its sequence's
    dependence_bits, output_flag_bits, extra_bits = bits.fixed(1), bits.fixed(1), bits.fixed(3)
    return dependence_bits, extra_bits, output_flag_bits


def _sequence_settings(bits: _Bits) -> tuple[int, int] | None:
    """7.3.2.2.1: the first two fields of a `SliceLayout`, if counts can be changed."""
    bits.fixed(4)  # the video parameter set
    sub_layers = bits.fixed(3)
    bits.flag()  # temporal nesting
    _skip_profiles(bits, sub_layers)
    bits.coded()  # the set's number
    if bits.coded() == _FULL_CHROMA and bits.flag():  # each colour plane has its own slices
        return None
    width, height = bits.coded(), bits.coded()
    bits.skip_coded(4 if bits.flag() else 0)  # cropping
    bits.skip_coded(2)  # bit depths
    count_bits = bits.coded() + 4
    bits.skip_coded(3 * (sub_layers + 1 if bits.flag() else 1))  # buffer sizes
    block_size_log = bits.coded() + 3 + bits.coded()
    bits.skip_coded(4)  # transform sizes and depths
    if bits.flag() and bits.flag():
        _skip_scaling_lists(bits)
    bits.fixed(2)  # asymmetric partitions, and sample adaptive offset
    if bits.flag():  # raw blocks: their depths, their sizes and their filter
        bits.fixed(8)
        bits.skip_coded(2)
        bits.flag()
    _skip_reference_sets(bits)
    has_long_term_references = bits.flag()
    is_absurd = count_bits > _MOST_COUNT_BITS or block_size_log > _MOST_BLOCK_SIZE_LOG
    if has_long_term_references or is_absurd:
        return None
    block = 2**block_size_log
    block_count = len(range(0, width, block)) * len(range(0, height, block))
    return count_bits, (block_count - 1).bit_length()


def _skip_profiles(bits: _Bits, sub_layers: int) -> None:
    """7.3.3."""
    bits.fixed(_PROFILE_BITS + _LEVEL_BITS)
    sizes = [bits.flag() * _PROFILE_BITS + bits.flag() * _LEVEL_BITS for _ in range(sub_layers)]
    padding = 2 * (_MOST_SUB_LAYERS - sub_layers) if sub_layers else 0
    bits.fixed(padding + sum(sizes))


def _skip_scaling_lists(bits: _Bits) -> None:
    """7.3.4. The two largest sizes of block have one value more, for the mean."""
    for lists, values in ((6, 16), (6, 64), (6, 65), (2, 65)):
        for _ in range(lists):
            bits.skip_coded(values if bits.flag() else 1)


def _skip_reference_sets(bits: _Bits) -> None:
    """7.3.7. A set either lists its pictures, or says which of the last set's it keeps."""
    pictures = 0
    for number in range(bits.coded()):
        if number and bits.flag():
            bits.flag()  # the sign of the step from the last set
            bits.coded()  # and its size
            pictures = sum(bits.flag() or bits.flag() for _ in range(pictures + 1))
        else:
            pictures = bits.coded() + bits.coded()
            for _ in range(pictures):
                bits.coded()  # its distance
                bits.flag()  # whether it is used
