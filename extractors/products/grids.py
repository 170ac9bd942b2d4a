"""The shape of a table: which rows are headers, and along which axis its products run."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from ...facts.document import Cell, Document, Table, Text
from ..lexicon import Lexicon
from ..words.names import NameFinder

Row = tuple[Cell, ...]

MOST_HEADER_ROWS = 3
LONGEST_LABEL = 200
CONTINUATION_REACH = 4
"""A table without a header continues one of the same width at most this many blocks before it."""

_OPENS_WITH_FIGURE = re.compile(
    r"(?i:up[ -]to |about |over )?[~≈<>≥≤]? ?[0-9][0-9.,\u202f]*+(?![A-Za-z]{1,2}[0-9]{1,2}\b)"
)
_DESCRIBES = re.compile(r"-[A-Za-z]{3}(?!s? ?$)|[ -]bit [a-z]|(?:st|nd|rd|th|U)\b")
_DIGITS = re.compile(r"(?<![A-Za-z0-9])[0-9][0-9.,]*+ ?")
_EMPTY = re.compile(r"[\s\-–—]*|(?i:n/?a|none|not applicable|tbd|no)")
_ABOUT_THE_MAKER = ("vendor", "manufacturer", "maker", "company", "year", "#", "rank")
LONGEST_HEADER = 80


@dataclass(frozen=True)
class Grid:
    block: int
    table: Table
    titles: tuple[Row, ...]
    header: tuple[Row, ...]
    body: tuple[Row, ...]
    product_cells: tuple[Text, ...] = ()
    by_row: bool = False
    """Each row is a product."""
    has_rivals: bool = False
    """Several columns or rows hold the same kinds of figure, so they cannot all be one product's."""
    lists_products: bool = False
    """Its corner says that the rivals are products."""


def is_empty(cell: Cell) -> bool:
    return bool(_EMPTY.fullmatch(cell.content.text))


def same_cell(one: Cell, other: Cell) -> bool:
    return (one.row, one.column) == (other.row, other.column)


def distinct(row: Row) -> list[Cell]:
    """The row's cells, a merged one once."""
    return [cell for index, cell in enumerate(row) if not index or not same_cell(cell, row[index - 1])]


def is_value(cell: Cell) -> bool:
    """The cell opens with a figure. "4-bit compute" and "8-GPU node" are labels."""
    text = cell.content.text
    opening = _OPENS_WITH_FIGURE.match(text)
    return opening is not None and not _DESCRIBES.match(text, opening.end())


def holds_figure(cell: Cell, lexicon: Lexicon) -> bool:
    """It opens with a figure or has a rate somewhere. A capacity may be part of a name: "Kite 80GB"."""
    text = cell.content.text[:LONGEST_LABEL]
    units = (lexicon.units.at(text, match.end()) for match in _DIGITS.finditer(text))
    return is_value(cell) or any(
        unit and not unit.doubt and unit.name.endswith(("/s", "OPS", "Hz")) for unit in units
    )


def is_section(row: Row, lexicon: Lexicon) -> bool:
    cells = [cell for cell in distinct(row) if cell.content.text]
    if len(row) < 2 or not cells or holds_figure(cells[0], lexicon):
        return False
    spans_values = len(row) > 2 and not row[0].content.text and len({c.content.text for c in row[1:]}) == 1
    return spans_values or (len(cells) == 1 and cells[0].column == 0)


def names_measure(text: str, lexicon: Lexicon) -> bool:
    """The text says what is measured, as a row label does and "Kite PCIe card" does not."""
    text = text[:LONGEST_LABEL]
    for term in lexicon.terms(text):
        is_singular = not text[term.start : term.end].endswith("s")
        if is_singular and term.is_cue("variant", "chip_noun", "system_noun"):
            continue
        if {kind for kind, _ in term.meanings} & {"metric", "weak", "format", "part"}:
            return True
    return bool(lexicon.units.in_label(text) or re.search(r"(?i)bandwidth|\bcount\b|number of", text))


def grids_of(document: Document, finder: NameFinder) -> dict[int, Grid]:
    grids: dict[int, Grid] = {}
    last: Grid | None = None
    for index, block in enumerate(document.blocks):
        if isinstance(block, Table) and any(cell.content.text for row in block.rows for cell in row):
            earlier = last if last and index - last.block <= CONTINUATION_REACH else None
            grids[index] = last = _shape_of(index, block, finder, earlier)
    return grids


def _shape_of(block: int, table: Table, finder: NameFinder, earlier: Grid | None) -> Grid:
    rows = [row for row in table.rows if any(cell.content.text for cell in row)]
    first = 0
    while first < min(len(rows) - 1, MOST_HEADER_ROWS) and is_section(rows[first], finder.lexicon):
        first += 1
    stated = None if table.header_rows is None else max(0, table.header_rows - first)
    size = _header_size(rows[first:], stated, finder)
    if first and not size and not finder.runs(rows[first - 1][0].content.text):
        first -= 1  # Not the table's title, but its first section.
    titles, header, body = rows[:first], rows[first : first + size], rows[first + size :]
    if not header and earlier and earlier.header and len(earlier.header[0]) == len(rows[0]) > 2:
        header = list(earlier.header)
    return _with_products(Grid(block, table, tuple(titles), tuple(header), tuple(body)), finder)


def _header_size(rows: list[Row], stated: int | None, finder: NameFinder) -> int:
    if len(rows) < 2:
        return 0
    first = rows[0]
    if stated:
        # Markdown demands a header row, so key/value lists put their first pair there.
        is_pair = (
            len(first) == 2 and is_value(first[1]) and names_measure(first[0].content.text, finder.lexicon)
        )
        size = 0 if is_pair else min(stated, len(rows) - 1)
    else:
        size = int(_looks_like_header(first, stated is None, finder))
    while 0 < size < min(MOST_HEADER_ROWS, len(rows) - 1) and _continues_header(
        rows[size - 1], rows[size], finder
    ):
        size += 1
    return size


def _looks_like_header(row: Row, is_open: bool, finder: NameFinder) -> bool:
    lexicon, corner = finder.lexicon, row[0].content.text
    texts = [cell.content.text for cell in row[1:]]
    # Above an empty corner, "80GB PCIe" heads a column.
    if any(
        holds_figure(c, lexicon) and (corner or not re.search("GB [A-Z]", c.content.text)) for c in row[1:]
    ):
        return False
    if any(len(text) > LONGEST_HEADER for text in texts):
        return False
    if not corner or (
        lexicon.is_cue(corner, "plain") and corner.lower() not in ("type", "configuration", "description")
    ):
        return bool(texts)
    if not is_open or not texts:
        return False
    if len(row) > 2 and lexicon.is_cue(corner, "identity") and corner.lower() != "form factor":
        return True
    if len(row) == 2:
        return (
            names_measure(texts[0], lexicon)
            and not names_measure(corner, lexicon)
            and not finder.runs(texts[0])
            and lexicon.is_cue(corner, "identity", "chip_noun")
        )
    says_something = [
        text
        for text in texts
        if finder.runs(text, True) or any(not t.is_cue("variant", "technology") for t in lexicon.terms(text))
    ]
    return bool(says_something) and not corner.lower().endswith("architecture")


def _continues_header(above: Row, row: Row, finder: NameFinder) -> bool:
    lexicon = finder.lexicon
    if is_section(row, lexicon) or any(holds_figure(cell, lexicon) for cell in row):
        return False
    refines = len(distinct(above[1:])) < len(distinct(row[1:])) and not above[0].content.text
    return (
        not row[0].content.text
        or same_cell(row[0], above[0])
        or (refines and not names_measure(row[0].content.text, lexicon))
    )


def _with_products(grid: Grid, finder: NameFinder) -> Grid:
    lexicon, header = finder.lexicon, grid.header
    is_named = any(finder.runs(cell.content.text, True) for row in header for cell in row[1:])
    named = [] if is_named else [cell for row in grid.body for cell in _identity_cells(row, finder)]
    rows = [row for row in grid.body if any(holds_figure(cell, lexicon) for cell in row[1:])]
    if not header or not rows:
        return replace(grid, product_cells=_texts(named))
    if is_value(rows[0][0]) and lexicon.is_cue(header[-1][-1].content.text, "identity"):
        return replace(grid, product_cells=_texts(row[-1] for row in rows), by_row=True)
    columns = [c for c in range(1, len(header[0])) if any(holds_figure(row[c], lexicon) for row in rows)]
    across = _share((" ".join(row[c].content.text for row in header) for c in columns), lexicon)
    down = _share((" ".join(c.content.text for c in row[: columns[0]]) for row in rows), lexicon)
    column, has_names = _name_column(header[-1][: columns[0]], rows, finder)
    # The axis whose labels say what is measured is not the products'.
    if across and (has_names or (across > down and not (down and len(columns) < 3))):
        lists = _has_cue(header[-1][column], lexicon, "identity", "chip_noun", "system_noun")
        cells = _texts(row[column] for row in rows)
        return replace(
            grid,
            product_cells=cells,
            by_row=True,
            has_rivals=len(rows) > 1 and not down,
            lists_products=lists and not down,
        )
    if not down:
        return replace(grid, product_cells=_texts(named))
    if has_names and columns[0] > 1 and _has_cue(header[-1][column], lexicon, "identity", "chip_noun"):
        # One figure a row: "product, metric, value, unit".
        return replace(grid, product_cells=_texts(row[column] for row in rows), by_row=True)
    heads = {(cell.row, cell.column): cell for row in header for cell in (row[c] for c in columns)}
    has_rivals = len(columns) > 1 and not named
    corner = header[-1][0]
    lists = (
        has_rivals
        and not across
        and (not corner.content.text or _has_cue(corner, lexicon, "plain", "identity"))
    )
    return replace(
        grid, product_cells=_texts([*heads.values(), *named]), has_rivals=has_rivals, lists_products=lists
    )


def _share(texts: Iterable[str], lexicon: Lexicon) -> float:
    verdicts = [names_measure(text, lexicon) for text in texts]
    return sum(verdicts) / len(verdicts)


def _identity_cells(row: Row, finder: NameFinder) -> list[Cell]:
    """A row that names the products: "Product name | Kite 3". A lone form factor names none."""
    label, cells = row[0].content.text[:40].lower(), distinct(row)[1:]
    if not finder.lexicon.is_cue(label, "identity") or (len(cells) < 2 and label in ("form factor", "size")):
        return []
    names = [finder.runs(cell.content.text[:60], True)[:1] for cell in cells]
    is_named = all(run and (run[0].has_model or label != "form factor") for run in names)
    return cells if is_named else []


def _name_column(titles: Row, rows: list[Row], finder: NameFinder) -> tuple[int, bool]:
    """The column that would name products as rows, and whether most of its cells look like names."""
    leading = [c for c, title in enumerate(titles) if title.content.text.lower() not in _ABOUT_THE_MAKER]
    leading = [
        c for c in leading if not finder.lexicon.is_cue(titles[c].content.text, "part_number")
    ] or leading
    naming = [
        c for c in leading if 2 * sum(bool(finder.runs(row[c].content.text)) for row in rows) > len(rows)
    ]
    if titled := [c for c in naming if titles[c].content.text.lower() in ("subject", "product", "name")]:
        return titled[0], True
    first = next((c for c in leading if rows[0][c].content.text), 0)
    is_titled = _has_cue(titles[first], finder.lexicon, "identity", "system_noun")
    return first if is_titled or not naming else naming[0], bool(naming)


def _has_cue(cell: Cell, lexicon: Lexicon, *cues: str) -> bool:
    return any(term.is_cue(*cues) for term in lexicon.terms(cell.content.text[:LONGEST_LABEL]))


def _texts(cells: Iterable[Cell]) -> tuple[Text, ...]:
    return tuple(cell.content for cell in cells if cell.content.text)
