"""Bytes in any supported format to one `Document`."""

from ...facts.document import Document
from ...facts.errors import DocumentError
from ...facts.limits import Limits, over_limit
from . import scans
from .formats import SUFFIXES, is_pdf, text_format
from .office import is_office, read_office
from .signs import with_signs

__all__ = ["SUFFIXES", "read"]


def read(content: bytes, name: str, limits: Limits, charset: str | None = None) -> Document:
    """Read a document, or raise `DocumentError`.

    `name` is its path or address, and `charset` the one that its server declared.
    """
    if len(content) > limits.max_bytes:
        raise over_limit(f"{limits.max_megabytes:g} MB", "max_megabytes")
    if is_pdf(content):
        from .pdf import read_pdf

        return read_pdf(content, limits)
    if scans.is_picture(content):
        return _read_picture(content)
    if is_office(content):
        document = read_office(content, limits)
    else:
        from .characters import text_of

        source = text_of(content, charset)
        document = with_signs(_read_text(source, name, limits), source)
    if not document.blocks:
        hint = (
            " (it may be drawn by scripts: watch it with `add ADDRESS --browser`, or save it from a browser)"
            if document.format == "html"
            else ""
        )
        raise DocumentError(f"the document holds no text{hint}")
    return document


def _read_picture(content: bytes) -> Document:
    if not scans.is_available():
        raise DocumentError(f"it is a picture: to read it, {scans.NEEDS_OCR}")
    from .scans.pictures import read_picture

    return read_picture(content)


def _read_text(source: str, name: str, limits: Limits) -> Document:
    """Each reader is imported when it is needed: its library is most of a small run's time."""
    match text_format(source, name):
        case "html":
            from .markup.html import read_html

            return read_html(source, limits)
        case "markdown":
            from .markup.markdown import read_markdown

            return read_markdown(source, limits)
        case "rst":
            from .markup.rst import read_rst

            return read_rst(source)
        case "csv":
            from .plain.csv import read_csv

            return read_csv(source)
        case _:
            from .plain.text import read_text

            return read_text(source)
