"""Who published a document, and when, as far as it says so itself."""

import re
from urllib.parse import urlsplit

from ..facts.document import Document, Footnote, Heading, Paragraph
from .lexicon import Lexicon
from .products.cast import Cast
from .products.sightings import COPYRIGHT

_COPYRIGHT = re.compile(rf"{COPYRIGHT}(?P<owner>[A-Z][\w&]*(?: [A-Z][\w&]*){{0,3}})")
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]{{0,6}}\.?"
_ISO = re.compile(r"\b20[0-9]{2}-(?:0[1-9]|1[0-2])-(?:[0-2][0-9]|3[01])")
_WRITTEN = re.compile(
    rf"(?i)\b(?:(?P<day>[0-3]?[0-9]) )?{_MONTH} (?:(?P<late_day>[0-3]?[0-9]),? )?(?P<year>20[0-9]{{2}})\b"
)
_DATE_LINE = re.compile(
    r"(?i)^(?:(?:last )?updated|published|revised|date|as of|posted)\b.{0,40}$|^.{0,6}[A-Za-z0-9 ,-]{8,18}$"
)
EDGE = 6
"""Dates and copyright lines stand within this many blocks of a document's start or end."""


def _edges(document: Document) -> list[str]:
    blocks = (*document.blocks[:EDGE], *document.blocks[-EDGE:])
    return [block.content.text[:2000] for block in blocks if isinstance(block, Paragraph | Footnote)]


def publisher_of(document: Document, lexicon: Lexicon) -> str | None:
    for text in (*document.margins, *_edges(document)):
        if match := _COPYRIGHT.search(text):
            vendors = [vendor for term in lexicon.terms(match["owner"]) for vendor in term.values("vendor")]
            return vendors[0] if vendors else match["owner"].split()[0]
    for text in document.margins:
        if re.fullmatch(r"https?://[\w.-]+(?:/\S*)?", text):
            return lexicon.vocabulary.vendor_at(urlsplit(text).hostname or "")
    return None


def date_of(document: Document) -> str | None:
    for text in (*document.margins, *filter(_DATE_LINE.match, _edges(document))):
        if match := _ISO.search(text):
            return match[0]
        if match := _WRITTEN.search(text):
            day = int(match["day"] or match["late_day"] or 0)
            month = f"{match['year']}-{_MONTHS.index(match['month'].lower()) + 1:02}"
            return f"{month}-{day:02}" if 0 < day <= 31 else month
    return None


def credit_publisher(cast: Cast, document: Document, publisher: str | None) -> None:
    """A datasheet that names no maker is about its publisher's product. An article may be anyone's."""
    main, lexicon = cast.main, cast.finder.lexicon
    opening = [
        b.content.text
        for b in document.blocks[:EDGE]
        if isinstance(b, Heading | Paragraph) and len(b.content.text) < 100
    ]
    is_own = any(
        term.is_cue("own_document") for text in (*opening, *document.margins) for term in lexicon.terms(text)
    )
    if main and publisher and is_own and not main.vendor:
        for member in cast.members.values():
            if not member.vendor and main in (member, *member.links().values()):
                member.vendor = publisher
