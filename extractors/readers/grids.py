"""Rows of cells with spans to a rectangular `Table`."""

from collections.abc import Sequence
from typing import NamedTuple

from ...facts.document import Cell, Table, Text
from ...facts.errors import DocumentError
from .raw import Raw

MOST_SLOTS = 1_000_000
_EMPTY = Text(text="")


class RawCell(NamedTuple):
    raw: Raw
    columns: int = 1
    rows: int = 1


Row = Sequence[RawCell]
_Slots = dict[tuple[int, int], Text]


class Found(NamedTuple):
    """A table that was recognised among lines or boxes, and the index of the first one after it."""

    rows: Sequence[Row]
    header_rows: int | None
    end: int


def plain_row(cells: Sequence[Raw]) -> Row:
    return [RawCell(raw) for raw in cells]


def merged_rows(matrix: Sequence[Sequence[Raw]]) -> list[Row]:
    """Rows with spans, from a rectangle in which a merged cell is one object in all its slots."""
    return [
        [_spanning(matrix, y, x) for x in range(len(row)) if _begins(matrix, y, x)]
        for y, row in enumerate(matrix)
    ]


def _begins(matrix: Sequence[Sequence[Raw]], y: int, x: int) -> bool:
    raw = matrix[y][x]
    return not raw.text or not ((x and matrix[y][x - 1] is raw) or (y and matrix[y - 1][x] is raw))


def _spanning(matrix: Sequence[Sequence[Raw]], y: int, x: int) -> RawCell:
    raw, columns, rows = matrix[y][x], 1, 1
    while raw.text and x + columns < len(matrix[y]) and matrix[y][x + columns] is raw:
        columns += 1
    while raw.text and y + rows < len(matrix) and matrix[y + rows][x] is raw:
        rows += 1
    return RawCell(raw, columns, rows)


def sole_cell(row: Row) -> Raw | None:
    """The text of a row that has only one: a title, a section's name or a note."""
    filled = [cell.raw for cell in row if cell.raw.text.strip()]
    return filled[0] if len(filled) == 1 else None


def make_table(rows: Sequence[Row], header_rows: int | None, caption: Raw | None = None) -> Table | None:
    """Expand the spans, and drop the rows and columns in which no text begins."""
    slots = _fill_slots(rows)
    origins: dict[int, tuple[int, int]] = {}
    for place, text in slots.items():
        if text is not _EMPTY:
            origins.setdefault(id(text), place)
    kept_rows = sorted({row for row, _ in origins.values()})
    kept_columns = sorted({column for _, column in origins.values()})
    if not origins:
        return None
    check_size(len(kept_rows) * len(kept_columns))
    cells: dict[int, Cell] = {}

    def cell(text: Text, row: int, column: int) -> Cell:
        if text is _EMPTY:
            return Cell(content=text, row=row, column=column)
        if id(text) not in cells:
            cells[id(text)] = Cell(content=text, row=row, column=column)
        return cells[id(text)]

    grid = tuple(
        tuple(cell(slots.get((row, column), _EMPTY), y, x) for x, column in enumerate(kept_columns))
        for y, row in enumerate(kept_rows)
    )
    if header_rows:
        header_rows = sum(row < header_rows for row in kept_rows) or None
    title = caption.clean() if caption and caption.text.strip() else None
    return Table(rows=grid, header_rows=header_rows, caption=title)


def _fill_slots(rows: Sequence[Row]) -> _Slots:
    slots: _Slots = {}
    covered = 0
    for y, row in enumerate(rows):
        x = 0
        for raw, columns, height in row:
            while (y, x) in slots:
                x += 1
            text = raw.clean() if raw.text.strip() else _EMPTY
            height = min(height, len(rows) - y)
            if text is not _EMPTY or height > 1:
                covered += height * columns
                check_size(covered)
                for down in range(height):
                    for across in range(columns):
                        slots.setdefault((y + down, x + across), text)
            x += columns
    return slots


def check_size(slots: int) -> None:
    if slots > MOST_SLOTS:
        raise DocumentError(f"a table has more than {MOST_SLOTS:,} cells")
