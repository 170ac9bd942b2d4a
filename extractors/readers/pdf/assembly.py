"""The drafts of all pages to a `Document`."""

import re
from collections.abc import Iterator, Sequence

from ....facts.document import Block, Cell, Document, Heading, Paragraph, Table
from ....facts.errors import DocumentError
from .. import scans
from ..notes import labels_in, read_notes
from .continuation import join_pages
from .drafts import Draft, Grid, PageDraft, Passage, Slot
from .headings import LONGEST_HEADING, MOST_HEADING_LINES, body_size, heading_levels
from .margins import split_margins
from .tables import CAPTION

_NUMBERED = re.compile(r"\(?\d{1,2}[.)] ")


def assemble(pages: Sequence[PageDraft]) -> Document:
    """The document that these pages, in any order, make up."""
    pages = sorted(pages, key=lambda page: page.number)
    if not any(page.has_text for page in pages):
        if all(page.damaged for page in pages):
            raise DocumentError("the PDF is damaged: no page can be read")
        remedy = "" if scans.is_available() else f": if it is a scan, {scans.NEEDS_OCR}"
        raise DocumentError(f"the PDF has no text that can be read{remedy}")
    body = body_size(draft for page in pages for draft in page.body)
    bodies, margins = split_margins(pages, body)
    drafts = join_pages(bodies)
    levels = heading_levels(drafts, body, slides=all(page.wide for page in pages if page.has_text))
    return Document(
        format="pdf",
        blocks=tuple(_blocks(drafts, levels)),
        pages=len(pages),
        unread_pages=tuple(page.number for page in pages if not page.has_text),
        margins=tuple(margins),
    )


def _blocks(drafts: list[Draft], levels: dict[Passage, int]) -> Iterator[Block]:
    used: set[str] = set()
    for draft, following in zip(drafts, [*drafts[1:], None], strict=False):
        blocks: Sequence[Block]
        if isinstance(draft, Grid):
            blocks = [_table(draft)]
        else:
            blocks = _prose(draft, levels.get(draft), used, isinstance(following, Grid))
        for block in blocks:
            used |= labels_in(block)
            yield block


def _prose(passage: Passage, level: int | None, used: set[str], before_table: bool) -> Sequence[Block]:
    raw = passage.raw
    if not level and (notes := read_notes(raw.text, used, page=raw.page, spans=raw.spans)):
        return notes
    content = raw.finish()
    if not content.text:
        return []
    if level:
        return [Heading(level=level, content=content)]
    short = len(raw.text.split()) <= LONGEST_HEADING and not (passage.bullet or passage.callout)
    titles_table = before_table and short and not content.text.endswith(".")
    if titles_table or (CAPTION.match(raw.text) and passage.lines <= MOST_HEADING_LINES):
        return [Paragraph(role="caption", content=content)]
    return [
        Paragraph(role="item" if passage.bullet or _NUMBERED.match(raw.text) else "body", content=content)
    ]


def _table(grid: Grid) -> Table:
    cells: dict[tuple[int, int], Cell] = {}

    def cell(slot: Slot) -> Cell:
        if (slot.row, slot.column) not in cells:
            cells[slot.row, slot.column] = Cell(content=slot.raw.finish(), row=slot.row, column=slot.column)
        return cells[slot.row, slot.column]

    return Table(rows=tuple(tuple(map(cell, row)) for row in grid.rows))
