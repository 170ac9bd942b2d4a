"""XLSX: each visible sheet is a heading over its titles and tables."""

import datetime
import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from typing import Any

from openpyxl import load_workbook
from openpyxl.cell.cell import Cell
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.utils import range_boundaries
from openpyxl.worksheet.worksheet import Worksheet

from ....facts.document import Document
from ....facts.limits import Limits
from ..grids import check_size
from ..outline import Outline
from ..raw import Raw, join
from ..sheets import Area, add_sheet, without_tags
from .number_formats import shown, with_text
from .runs import run

_DEFAULT_NAME = re.compile(r"(sheet|table|tabelle|feuil|hoja|foglio|blad|planilha|лист|工作表) ?\d+", re.I)
_MERGED = re.compile(rb"<(?:\w+:)?mergeCell [^<>]*?ref=\"([A-Z]+\d+:[A-Z]+\d+)\"")
_Slot = tuple[int, int]


def read_xlsx(content: bytes, limits: Limits) -> Document:
    _refuse_huge(content)
    book = load_workbook(io.BytesIO(content), data_only=True, rich_text=True, keep_links=False)
    stream = load_workbook(io.BytesIO(content), data_only=True, read_only=True, keep_links=False)
    outline = Outline()
    has_decimals = False
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible" and (cells := _filled_cells(sheet, stream[sheet.title])):
            _add(outline, sheet, cells)
            has_decimals |= any(isinstance(cell.value, float) for cell in cells.values())
    return outline.document("xlsx", decimal_sign="." if has_decimals else None)


def _refuse_huge(content: bytes) -> None:
    """openpyxl builds an object for each cell, and for each slot of a merged one, before it gives any."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for xml in (archive.read(name) for name in archive.namelist() if "/worksheets/" in name):
            ranges: list[Any] = [range_boundaries(area.decode()) for area in _MERGED.findall(xml)]
            merged = sum((right - left + 1) * (bottom - top + 1) for left, top, right, bottom in ranges)
            check_size(max(xml.count(b"</c>"), merged))


def _add(outline: Outline, sheet: Worksheet, cells: dict[_Slot, Cell]) -> None:
    name = sheet.title.strip()
    # "Sheet2" has the shape of a product's name and is none, but it must end the sheet before it.
    default = _DEFAULT_NAME.fullmatch(name)
    if not (default and outline.is_empty):
        outline.heading(1, Raw.at(default[1] if default else name, f"sheet {name}"))
    texts = {slot: _text(cell, f"sheet {name}, cell {cell.coordinate}") for slot, cell in cells.items()}
    header_rows = {range_boundaries(table.ref)[1] for table in sheet.tables.values() if table.headerRowCount}
    headers = {id(texts[slot]) for slot, cell in cells.items() if cell.font.b or cell.row in header_rows}
    for merged in sheet.merged_cells.ranges:
        if text := texts.get((merged.min_row, merged.min_col)):
            texts.update(dict.fromkeys(merged.cells, text))
    add_sheet(outline, _area(texts, *_hidden(sheet)), level=1 if outline.is_empty else 2, headers=headers)


def _filled_cells(sheet: Worksheet, stream: Any) -> dict[_Slot, Cell]:
    """The sheet's own rows would get a cell for every slot up to the last one that has a style."""
    stream.reset_dimensions()
    slots = (
        (y, x)
        for y, row in enumerate(stream.values, 1)
        for x, value in enumerate(row, 1)
        if value is not None
    )
    return {slot: cell for slot in slots if isinstance(cell := sheet.cell(*slot), Cell)}


def _hidden(sheet: Worksheet) -> tuple[set[int], set[int]]:
    """Rows and columns. What a filter or a folded group hides is only out of view, and counts."""
    is_filtered = sheet.auto_filter.filterColumn or any(
        table.autoFilter and table.autoFilter.filterColumn for table in sheet.tables.values()
    )
    rows = {y for y, row in sheet.row_dimensions.items() if row.hidden and not row.outlineLevel}
    groups = [group for group in sheet.column_dimensions.values() if group.hidden and not group.outlineLevel]
    columns = {x for group in groups for x in range(group.min or 0, (group.max or 0) + 1)}
    return set() if is_filtered else rows, columns


def _area(texts: dict[_Slot, Raw], hidden_rows: set[int], hidden_columns: set[int]) -> Area:
    rows = list(_with_gaps((y for y, _ in texts), hidden_rows))
    columns = list(_with_gaps((x for _, x in texts), hidden_columns))
    check_size(len(rows) * len(columns))
    empty = Raw()
    return [[texts.get((y, x), empty) for x in columns] for y in rows]


def _with_gaps(used: Iterable[int], hidden: set[int]) -> Iterator[int]:
    """The visible rows or columns in use, with 0 in the place of each run of empty ones."""
    last = 0
    for index in sorted(set(used) - hidden):
        if any(between not in hidden for between in range(last + 1, index)):
            yield 0
        yield (last := index)


def _text(cell: Cell, place: str) -> Raw:
    value, font = cell.value, cell.font
    if isinstance(value, CellRichText):
        return join(_rich(part, font, place) for part in value)
    if isinstance(value, bool):
        text = "Yes" if value else "No"
    elif isinstance(value, int | float):
        text = shown(value, cell.number_format)
    elif isinstance(value, datetime.datetime):
        text = value.date().isoformat()
    else:
        text = without_tags(str(value)).join(with_text(str(value), cell.number_format))
    return run(Raw.at(text, place), is_struck=bool(font.strike))


def _rich(part: str | TextBlock, font: Any, place: str) -> Raw:
    text, font = (part.text, part.font) if isinstance(part, TextBlock) else (part, font)
    return run(Raw.at(text, place), is_raised=font.vertAlign == "superscript", is_struck=bool(font.strike))
