"""Opening a PDF, and saying plainly why one cannot be used."""

import io
import logging
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from typing import Any

import pdfplumber
import pypdfium2
from pdfminer.pdfdocument import PDFEncryptionError
from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import dict_value, resolve1, stream_value
from pdfplumber.page import Page
from pdfplumber.pdf import PDF

from ....facts.errors import DocumentError
from ....facts.limits import Limits, over_limit
from .. import scans
from .drafts import Grid, PageDraft
from .ink import Ink
from .pages import draft_page
from .painting import read_ink, refuse_inflation
from .skimming import FIGURE, Skim

_END_MARKER = b"%%EOF"
_TAIL = 4096
_DAMAGED = "the PDF is damaged or cut off"

# pdfminer warns about every oddity of a file, which would reach the terminal of whoever has no handler.
logging.getLogger("pdfminer").addHandler(logging.NullHandler())
logging.getLogger("pdfplumber").addHandler(logging.NullHandler())


def page_count(content: bytes, limits: Limits) -> int:
    """The number of pages. Raises `DocumentError` for a file that is unusable or over the limit."""
    if not content.strip():
        raise DocumentError("the file is empty")
    if b"%PDF-" not in content[:_TAIL]:
        raise DocumentError("not a PDF file")
    if _END_MARKER not in content.rstrip(b"\0 \r\n")[-_TAIL:]:
        raise DocumentError("the PDF is cut off (its end is missing)")
    count = 0
    with _plain_errors():
        document = pdfplumber.open(io.BytesIO(content)).doc
        declared = resolve1(dict_value(document.catalog.get("Pages")).get("Count"))
        if isinstance(declared, int) and declared > limits.max_pages:
            raise over_limit(f"{limits.max_pages} pages", "max_pages")
        for count, page in enumerate(PDFPage.create_pages(document), start=1):
            if count > limits.max_pages:
                raise over_limit(f"{limits.max_pages} pages", "max_pages")
            for stream in page.contents:
                refuse_inflation(stream_value(stream), limits)
    if not count and declared == 0:
        raise DocumentError("the PDF has no pages")
    if not count or (isinstance(declared, int) and count < declared):
        raise DocumentError(_DAMAGED)
    return count


def scan_count(content: bytes) -> int:
    """At most how many pages will go through OCR, which takes far longer than any other reading."""
    if not scans.is_available():
        return 0
    from ..scans.pages import may_need_ocr

    with _plain_errors(), closing(pypdfium2.PdfDocument(content)) as pdf:
        return sum(bool(page and may_need_ocr(page)) for _, page in _pages(pdf, range(len(pdf))))


def read_pages(content: bytes, indices: Iterable[int], limits: Limits | None = None) -> list[PageDraft]:
    """The drafts of these pages, counted from 0. They can be pickled, and `assemble` joins them."""
    painter = _Painter(content, limits or Limits())
    with _plain_errors(), closing(pypdfium2.PdfDocument(content)) as pdf:
        return [
            _with_pictures(_draft(page, index + 1, painter), page) if page else _damaged(index + 1)
            for index, page in _pages(pdf, sorted(indices))
        ]


def _pages(pdf: Any, indices: Iterable[int]) -> Iterator[tuple[int, Any]]:
    """None for a damaged page, which need not cost the others."""
    for index in indices:
        try:
            page = pdf[index]
        except pypdfium2.PdfiumError:
            yield index, None
            continue
        with closing(page):
            yield index, page


def _damaged(number: int) -> PageDraft:
    return PageDraft(number, has_text=False, damaged=True)


def _draft(page: Any, number: int, painter: "_Painter") -> PageDraft:
    """Only a page with a table of specifications is painted in full."""
    skim = Skim(page)
    if not skim.text.strip():
        return PageDraft(number, has_text=False)
    if not skim.has_rows_of_figures() and (skimmed := skim.ink()):
        draft = draft_page(skimmed, number)
        has_table = skim.shows_figure and any(
            isinstance(each, Grid) and _has_figures(each) for each in draft.body
        )
        if draft.has_text and not has_table:
            return draft
    ink = painter.ink(number - 1)
    return draft_page(ink, number) if ink else _damaged(number)


def _has_figures(grid: Grid) -> bool:
    rows = [" ".join(slot.raw.text for slot in row) for row in grid.rows]
    return any(map(FIGURE.search, rows)) and any(
        slot.raw.text[:1].isdigit() for row in grid.rows for slot in row
    )


def _with_pictures(draft: PageDraft, page: Any) -> PageDraft:
    if not scans.is_available():
        return draft
    from ..scans.pages import with_pictures

    return with_pictures(draft, page)


class _Painter:
    """Paints pages with pdfplumber, in rising order. The file is opened for the first that needs it."""

    def __init__(self, content: bytes, limits: Limits) -> None:
        self._content, self._limits = content, limits

    @cached_property
    def _pdf(self) -> PDF:
        return pdfplumber.open(io.BytesIO(self._content))

    @cached_property
    def _sources(self) -> Iterator[tuple[int, PDFPage]]:
        return enumerate(PDFPage.create_pages(self._pdf.doc))

    def ink(self, wanted: int) -> Ink | None:
        try:
            source = next(source for index, source in self._sources if index == wanted)
            return read_ink(Page(self._pdf, source, page_number=wanted + 1), self._limits)
        except (DocumentError, MemoryError):
            raise
        except Exception:
            return None


@contextmanager
def _plain_errors() -> Iterator[None]:
    """On a broken file pdfminer raises errors of any type, some wrapped by pdfplumber."""
    try:
        yield
    except (DocumentError, MemoryError):
        raise
    except Exception as error:
        if any(isinstance(cause, PDFEncryptionError) for cause in (error, *error.args)):
            raise DocumentError("the PDF is encrypted and needs a password") from error
        raise DocumentError(_DAMAGED) from error
