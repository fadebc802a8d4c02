"""The items of a HEIF file: pictures, their tiles and their metadata (ISO/IEC 23008-12).

Damage raises `ValueError`.
"""

import io
from collections import defaultdict
from dataclasses import dataclass, field
from typing import IO, NamedTuple

from cutdown.video.boxes import Box

# A 200-megapixel photo lists its 768 tiles in under 100 kB.
_MOST_TABLE_BYTES = 1 << 22
_MOST_ITEM_BYTES = 1 << 28
_VERSION_AND_FLAGS_BYTES = 4
# Where an item's bytes are: ISO/IEC 14496-12 calls this its construction method.
_IN_FILE, _IN_TABLE = 0, 1


class Property(NamedTuple):
    kind: bytes
    body: bytes


@dataclass(eq=False)
class Item:
    kind: bytes = b""
    extents: list[tuple[int, int]] = field(default_factory=list)
    """The place and the length of each of its parts in the file."""
    properties: list[Property] = field(default_factory=list)
    """In the order in which they apply."""
    targets: dict[bytes, list["Item"]] = field(default_factory=dict)
    """The items that it refers to, by the kind of reference."""

    def property(self, kind: bytes) -> bytes | None:
        return next((own.body for own in self.properties if own.kind == kind), None)

    def read(self, file: IO[bytes]) -> bytes:
        if sum(length for _, length in self.extents) > _MOST_ITEM_BYTES:
            raise ValueError("one of its parts is impossibly large")
        parts = []
        for start, length in self.extents:
            file.seek(start)
            parts.append(Fields(file.read(length)).take(length))
        return b"".join(parts)


class Items(NamedTuple):
    primary: Item
    every: list[Item]

    def referring(self, kind: bytes, target: Item) -> list[Item]:
        return [item for item in self.every if target in item.targets.get(kind, ())]


class Fields:
    """Reads a box's body from left to right."""

    def __init__(self, body: bytes) -> None:
        self._body = io.BytesIO(body)

    def take(self, count: int) -> bytes:
        taken = self._body.read(count)
        if len(taken) < count:
            raise ValueError("it is cut short")
        return taken

    def number(self, count: int, *, signed: bool = False) -> int:
        return int.from_bytes(self.take(count), signed=signed)

    def version_and_flags(self) -> tuple[int, int]:
        return self.number(1), self.number(3)


def read_items(file: IO[bytes]) -> Items:
    meta = next(Box.whole(file).find(b"meta"), None)
    tables = {box.kind: box for box in _after(meta, 0).children()} if meta else {}
    if not tables.keys() >= {b"pitm", b"iinf", b"iloc", b"iprp"}:
        raise ValueError("its table of pictures is missing")
    items = defaultdict[int, Item](Item)
    _add_kinds(tables[b"iinf"], items)
    _add_extents(tables[b"iloc"], tables.get(b"idat"), items)
    _add_properties(tables[b"iprp"], items)
    if b"iref" in tables:
        _add_targets(tables[b"iref"], items)
    fields = _fields(tables[b"pitm"])
    primary = items[fields.number(_id_bytes(fields))]
    return Items(primary, list(items.values()))


def _fields(box: Box) -> Fields:
    return Fields(box.read(_MOST_TABLE_BYTES))


def _after(box: Box, count: int) -> Box:
    """A box whose children follow its version, its flags and `count` more bytes."""
    return box._replace(body_start=box.body_start + _VERSION_AND_FLAGS_BYTES + count)


def _id_bytes(fields: Fields) -> int:
    """Most boxes number items in two bytes in their first version, and in four from then on."""
    version, _ = fields.version_and_flags()
    return 4 if version else 2


def _add_kinds(table: Box, items: dict[int, Item]) -> None:
    for entry in _after(table, _id_bytes(_fields(table))).find(b"infe"):
        fields = _fields(entry)
        version, _ = fields.version_and_flags()
        if version >= 2:  # earlier entries have no kind, and are no pictures
            item = items[fields.number(2 if version == 2 else 4)]
            _protection, item.kind = fields.take(2), fields.take(4)


def _add_extents(table: Box, data: Box | None, items: dict[int, Item]) -> None:
    fields = _fields(table)
    version, _ = fields.version_and_flags()
    offset_bytes, length_bytes = divmod(fields.number(1), 16)
    base_bytes, index_bytes = divmod(fields.number(1), 16)
    id_bytes = 2 if version < 2 else 4
    if not length_bytes:
        raise ValueError("its parts have no lengths")
    for _ in range(fields.number(id_bytes)):
        item = items[fields.number(id_bytes)]
        place = fields.number(2) % 16 if version else _IN_FILE
        _data_reference, base = fields.take(2), fields.number(base_bytes)
        if place == _IN_TABLE and data:
            base += data.body_start
        for _ in range(fields.number(2)):
            fields.take(index_bytes if version else 0)
            item.extents.append((base + fields.number(offset_bytes), fields.number(length_bytes)))


def _add_properties(table: Box, items: dict[int, Item]) -> None:
    listed = [
        Property(box.kind, box.read(_MOST_TABLE_BYTES))
        for container in table.find(b"ipco")
        for box in container.children()
    ]
    for associations in table.find(b"ipma"):
        fields = _fields(associations)
        version, flags = fields.version_and_flags()
        index_bytes = 2 if flags & 1 else 1
        essential_bit = 1 << (8 * index_bytes - 1)
        for _ in range(fields.number(4)):
            item = items[fields.number(4 if version else 2)]
            for _ in range(fields.number(1)):
                number = fields.number(index_bytes) % essential_bit
                if 1 <= number <= len(listed):
                    item.properties.append(listed[number - 1])


def _add_targets(table: Box, items: dict[int, Item]) -> None:
    id_bytes = _id_bytes(_fields(table))
    for reference in _after(table, 0).children():
        fields = _fields(reference)
        item = items[fields.number(id_bytes)]
        targets = [items[fields.number(id_bytes)] for _ in range(fields.number(2))]
        item.targets.setdefault(reference.kind, []).extend(targets)
