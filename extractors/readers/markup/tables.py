"""Tables that say they are tables: `table`, and the ARIA roles for one."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from ..grids import RawCell
from ..outline import Outline
from ..raw import Raw
from .tree import Node, raw_of

_TABLE_ROLES = ("table", "grid", "treegrid")
_HEADER_ROLES = ("columnheader", "rowheader")
_CELL_ROLES = ("cell", "gridcell", *_HEADER_ROLES)
_MOST_SPANNED = 1000


def is_data_table(node: Node) -> bool:
    """Old pages and mails lay out their text with tables, around the real ones."""
    if node.tag != "table" and node.get("role") not in _TABLE_ROLES:
        return False
    rows = [_cells(row) for row, _ in _rows(node)]
    if max(map(len, rows), default=0) < 2 or node.get("role") == "presentation":
        return False
    framing = sum(any(_is_frame(cell) for cell in row) for row in rows)
    return 2 * framing < len(rows)


def join_split_tables(root: Node) -> None:
    """A header that stays in view while the rows scroll is a table of its own."""
    tables = [node for node in root.descendants() if node.tag == "table"]
    for head, body in pairwise(tables):
        head_rows, body_rows = ([_cells(row) for row, _ in _rows(table)] for table in (head, body))
        if len(head_rows) != 1 or not body_rows or len(head_rows[0]) != max(map(len, body_rows)):
            continue
        if all(map(_is_header, head_rows[0])) and not all(map(_is_header, body_rows[0])):
            body.children[:0] = head.children
            head.empty()


def add_table(outline: Outline, table: Node) -> None:
    rows = [(_cells(row), in_head) for row, in_head in _rows(table)]
    groups = {row: group for group in (table, *table.elements) for row in group.elements}
    sizes = [len(list(run)) for _, run in groupby(_rows(table), lambda row: row[1] or groups.get(row[0]))]
    # As in browsers, a cell reaches no further down than its `thead` or `tbody`.
    rows_left = [left for size in sizes for left in range(size, 0, -1)]
    grid = [
        [RawCell(raw_of(cell), _span(cell, "colspan"), min(_span(cell, "rowspan"), left)) for cell in cells]
        for (cells, _), left in zip(rows, rows_left, strict=True)
    ]
    caption = next((raw_of(child) for child in table.elements if child.tag == "caption"), None)
    if not caption and table.get("aria-label"):
        caption = Raw.on_line(table.get("aria-label"), table.line)
    outline.table(grid, _header_rows(rows), caption)


def _is_frame(cell: Node) -> bool:
    return cell.tag != "th" and any(inner.tag in ("table", "h1") for inner in cell.descendants())


def _rows(node: Node, in_head: bool = False) -> Iterator[tuple[Node, bool]]:
    for child in sorted(node.elements, key=lambda child: child.tag == "tfoot"):
        if child.tag == "tr" or child.get("role") == "row":
            yield child, in_head
        elif child.tag == "thead" and any(inner.tag == "th" for inner in child.elements):
            yield child, True
        elif child.tag != "table":
            yield from _rows(child, in_head or child.tag == "thead")


def _cells(row: Node) -> list[Node]:
    cells: list[Node] = []
    for child in row.elements:
        is_cell = child.tag in ("td", "th") or child.get("role") in _CELL_ROLES
        cells += [child] if is_cell else _cells(child) or ([child] if row.get("role") == "row" else [])
    return cells


def _span(cell: Node, name: str) -> int:
    digits = re.match(r"\s*([0-9]{1,6})", cell.get(name) or cell.get(f"aria-{name}"))
    if not digits:
        return 1
    return min(int(digits[1]), _MOST_SPANNED) or (_MOST_SPANNED if name == "rowspan" else 1)


def _is_header(cell: Node) -> bool:
    return (cell.tag == "th" and cell.get("scope") != "row") or cell.get("role") == "columnheader"


def _header_rows(rows: list[tuple[list[Node], bool]]) -> int | None:
    """One cell across the table, under the header, names a section and is no part of the header."""
    count = 0
    for index, (cells, in_head) in enumerate(rows):
        filled = [cell for cell in cells if cell.words()]
        if not in_head and not all(map(_is_header, filled)):
            break
        if len(cells) > 1 or (in_head and not count):
            count = index + 1
    if count:
        return count if count < len(rows) else None
    pairs = [cells for cells, _ in rows if len(cells) > 1]
    is_list = all(
        len(cells) == 2 and (cells[0].tag == "th" or cells[0].get("role") == "rowheader") for cells in pairs
    )
    return 0 if is_list else None
