"""What every reader produces: blocks of text in reading order, each with its place."""

from typing import Literal, NamedTuple

from .base import Model

Box = tuple[float, float, float, float]
"""Left, top, right and bottom, in points from the top left of a PDF page, or in a picture's pixels."""

DecimalSign = Literal[".", ","]

Format = Literal["pdf", "html", "markdown", "rst", "text", "csv", "xlsx", "docx", "pptx", "picture"]


class Mark(NamedTuple):
    """A footnote mark that was cut out of a text. It stood just before `offset`."""

    offset: int
    label: str


class Span(NamedTuple):
    """Where `text[start:end]` stands: a word's page and box, or a stretch's line."""

    start: int
    end: int
    page: int | None = None
    line: int | None = None
    box: Box | None = None
    place: str | None = None
    struck: bool = False
    scanned: bool = False


class Text(Model):
    """Words with plain single spaces, without markup and without footnote marks.

    A line break stands only where the author put one (`<br>`, a list in a cell), and between the
    lines of a PDF table's cell. An exponent reads `10^15`.
    """

    text: str
    marks: tuple[Mark, ...] = ()
    page: int | None = None
    line: int | None = None
    place: str | None = None
    """In an Office file: "sheet Specs, cell B7", "slide 3", "table 2, row 4". A slide is also a `page`."""
    spans: tuple[Span, ...] = ()
    struck: tuple[tuple[int, int], ...] = ()
    """The start and end of each stretch that is struck out."""
    scanned: bool = False
    """Recognised in a picture, so any character may be wrong."""

    def is_struck(self, start: int, end: int) -> bool:
        return any(left < end and start < right for left, right in self.struck)

    def locate(self, start: int, end: int) -> Span:
        """Where a part of the text stands. Without finer spans, that is where the text begins."""
        hits = [span for span in self.spans if span.start < end and start < span.end]
        if not hits:
            return Span(start, end, self.page, self.line, place=self.place)
        first = hits[0]
        boxes = [span.box for span in hits if span.box and span.page == first.page]
        box = None
        if boxes:
            lefts, tops, rights, bottoms = zip(*boxes, strict=True)
            box = (min(lefts), min(tops), max(rights), max(bottoms))
        return Span(
            start, end, first.page or self.page, first.line or self.line, box, first.place or self.place
        )


class Heading(Model):
    kind: Literal["heading"] = "heading"
    level: int
    content: Text


class Paragraph(Model):
    """Running text. An `item` is a list's entry; a `caption` belongs to a table or picture."""

    kind: Literal["paragraph"] = "paragraph"
    role: Literal["body", "item", "caption"] = "body"
    content: Text
    depth: int = 0
    """Under how many other items an item stands."""


class Cell(Model):
    """A merged cell stands in every slot that it covers; `row` and `column` are those of its first."""

    content: Text
    row: int
    column: int


class Table(Model):
    """A rectangular grid. A key/value list is a table of two columns with `header_rows` 0.

    `header_rows` is None where the format does not tell. A section row is one cell merged across
    the table, or a first cell beside empty ones.
    """

    kind: Literal["table"] = "table"
    rows: tuple[tuple[Cell, ...], ...]
    header_rows: int | None = None
    caption: Text | None = None


class Footnote(Model):
    """The note that marks with this label point to. Labels repeat: the next note after a mark wins."""

    kind: Literal["footnote"] = "footnote"
    label: str
    content: Text


class Code(Model):
    kind: Literal["code"] = "code"
    content: Text


Block = Heading | Paragraph | Table | Footnote | Code


class Document(Model):
    format: Format
    blocks: tuple[Block, ...]
    title: str | None = None
    """From `<title>`, front matter or the like. A printed title is a heading instead."""
    pages: int | None = None
    unread_pages: tuple[int, ...] = ()
    """PDF pages that hold no text."""
    decimal_sign: DecimalSign | None = None
    """What the format or the declared language points to. The figures themselves outrank it."""
    margins: tuple[str, ...] = ()
    """Running headers, footers, the page's own address and date: they name a publisher, never figures."""
    trademarks: tuple[str, ...] = ()
    """Each word that bears a trademark sign in a text format."""
    links: tuple[str, ...] = ()
    """The host of each link in a text format; empty for a link within the document's own site."""
