"""CSV and TSV, as spreadsheets save them."""

from ....facts.document import Document
from ..grids import check_size
from ..outline import Outline
from ..raw import Raw
from ..sheets import add_sheet
from .separators import DECLARATION, find_separator, records


def read_csv(source: str) -> Document:
    separator = find_separator(source, is_named=True) or ","
    first_line = 2 if DECLARATION.match(source) else 1
    rows = [(line, record) for line, record in records(source, separator) if line >= first_line]
    width = max((len(record) for _, record in rows), default=0)
    check_size(width * len(rows))
    area = [
        [Raw.on_line(_unwrapped(cell), line) for cell in record] + [Raw()] * (width - len(record))
        for line, record in rows
    ]
    outline = Outline()
    add_sheet(outline, area, level=1)
    return outline.document("csv")


def _unwrapped(cell: str) -> str:
    """Exports write `="96"` and `'96` to keep a spreadsheet from reformatting a cell."""
    if cell.startswith('="') and cell.endswith('"'):
        return cell[2:-1]
    return cell.removeprefix("'")
