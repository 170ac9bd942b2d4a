"""CSV and TSV, as spreadsheets save them."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from clevercsv import Detector

from ....facts.document import Document
from ....facts.errors import DocumentError
from ..grids import check_size
from ..outline import Outline
from ..raw import Raw, is_figure
from ..sheets import add_sheet, without_tags
from .records import records

_DECLARATION = re.compile(r"\"?sep=([^\w\n\"])\"?\n", re.IGNORECASE)
_SAMPLE = 10_000


class _Record(NamedTuple):
    line: int
    cells: list[str]
    """Without the empty ones at its end."""
    length: int


def read_csv(source: str) -> Document:
    declared = _DECLARATION.match(source)
    separator = declared[1] if declared else _separator(source)
    rows = list(_trimmed(records(source, separator), first_line=2 if declared else 1))
    if separator == ",":
        _refuse_split_numbers(rows)
    width = max((len(row.cells) for row in rows), default=0)
    area = [
        [Raw.on_line(without_tags(_unwrapped(cell)), line) for cell in cells] + [Raw()] * (width - len(cells))
        for line, cells, _ in rows
    ]
    outline = Outline()
    add_sheet(outline, area, level=1)
    # Spreadsheets part cells by semicolons where the comma is the decimal sign.
    return outline.document("csv", decimal_sign="," if separator == ";" else None)


def _separator(source: str) -> str:
    """Judged on the longest run of lines, which leaves out titles and notes."""
    sample = max(source[:_SAMPLE].split("\n\n"), key=lambda lines: lines.count("\n"))
    dialect = Detector().detect(sample, delimiters=[",", ";", "\t", "|"])
    return (dialect and dialect.delimiter) or ","


def _trimmed(rows: Iterator[tuple[int, list[str]]], first_line: int) -> Iterator[_Record]:
    """Without empty cells at a row's end, and with one empty row for several. Stops at the limit."""
    width = count = 0
    was_empty = True
    for line, cells in rows:
        length = len(cells)
        while cells and not cells[-1].strip():
            cells.pop()
        if line >= first_line and (cells or not was_empty):
            width, count, was_empty = max(width, len(cells)), count + 1, not cells
            check_size(width * count)
            yield _Record(line, cells, length)


def _refuse_split_numbers(rows: list[_Record]) -> None:
    """An unquoted `1,200` makes two cells, and moves every later value into the next column."""
    width = 0
    usual = min((row.length for row in rows if any(map(is_figure, row.cells[1:]))), default=0)
    for (_, above, _), (line, cells, length) in pairwise([_Record(0, [], 0), *rows]):
        if len(cells) > 1 and (not any(map(is_figure, cells)) or (not width and not _split_number(cells))):
            width, usual = max(width, len(cells)), max(usual, length)
        elif width and (len(cells) > width or length > usual) and (number := _split_number(cells)):
            # A remark beside the table follows a last value that is in its place.
            is_remark = (
                not cells[-1].lstrip()[0].isdigit() and len(above) >= width and is_figure(above[width - 1])
            )
            # Where only an empty cell is too many, it may be a stray comma's.
            is_stray = len(cells) <= width and (
                not _is_thousands(number) or _is_thousands(_split_number(above))
            )
            if not is_remark and not is_stray:
                raise DocumentError(
                    f"line {line} has more cells than its header: put a number such as {number} in quotes, "
                    "or give the header its missing cell"
                )


def _is_thousands(number: str | None) -> bool:
    return bool(re.match(r"\D*\d,\d{3}(?!\d)", number or ""))


def _split_number(cells: list[str]) -> str | None:
    pairs = [
        f"{a},{b}" for a, b in pairwise(cells) if re.search(r"(?<![\w.])\d{1,3}\Z", a) and b[:1].isdigit()
    ]
    return min(pairs, key=lambda pair: (not re.search(r",\d{3}(?!\d)", pair), pair.index(",")), default=None)


def _unwrapped(cell: str) -> str:
    """Exports write `="96"` and `'96` to keep a spreadsheet from reformatting a cell."""
    if cell.startswith('="') and cell.endswith('"'):
        return cell[2:-1]
    return cell.removeprefix("'")
