"""Tables of results, as data and as text."""

from dataclasses import dataclass, field

Cell = str | float | None


@dataclass
class Table:
    title: str
    rows: list[dict[str, Cell]]
    notes: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        """Markdown with its columns lined up, which reads as well in a terminal."""
        columns = list(dict.fromkeys(column for row in self.rows for column in row))
        lines = [columns, *([_text(row.get(column)) for column in columns] for row in self.rows)]
        widths = [max(map(len, cells)) for cells in zip(*lines, strict=True)]
        lines.insert(1, ["-" * width for width in widths])
        grid = ["| " + " | ".join(map(str.ljust, line, widths)) + " |" for line in lines]
        return "\n".join([self.title, "", *grid, *[""] * bool(self.notes), *self.notes])


def _text(cell: Cell) -> str:
    if isinstance(cell, float):
        return f"{cell:.1f}" if abs(cell) >= 10 else f"{cell:.3f}"
    return "" if cell is None else str(cell)
