"""PDF to `Document`, by geometry alone.

Each page is skimmed, painted in full if it needs that, and goes through:
ink -> visible -> words -> phrases -> regions -> tables (columns, rows, grids)
and passages. `assembly` then settles what needs every page: margins, continuation, headings and notes.
"""

from ....facts.document import Document
from ....facts.limits import Limits
from .assembly import assemble
from .drafts import PageDraft
from .files import page_count, read_pages, scan_count

__all__ = ["PageDraft", "assemble", "page_count", "read_pages", "read_pdf", "scan_count"]


def read_pdf(content: bytes, limits: Limits) -> Document:
    """Read a whole PDF. Raises `DocumentError` if it cannot be used."""
    return assemble(read_pages(content, range(page_count(content, limits)), limits))
