"""Who published a document, and when.

`attributed` goes by the content alone, so its result can be cached. `located` adds what the address or the
file's name tells.
"""

from ...facts.address import is_address
from ...facts.document import Document
from ...facts.extraction import DocumentInfo, Extraction
from ...facts.vocabulary import Vocabulary
from ..lexicon import Lexicon
from .dates import date_of
from .imprint import imprint_of
from .names import named_date, words_of
from .sites import site_of
from .voice import voice_of
from .wording import wording_of

__all__ = ["attributed", "date_of", "located", "publisher_of"]


def publisher_of(document: Document, lexicon: Lexicon) -> str | None:
    """As far as the document prints it."""
    imprint = imprint_of(document, wording_of(lexicon.vocabulary))
    return imprint.name if imprint else None


def attributed(extraction: Extraction, document: Document, vocabulary: Vocabulary) -> Extraction:
    wording = wording_of(vocabulary)
    found: dict[str, str | None] = {"date": date_of(document), "publisher": None}
    if imprint := imprint_of(document, wording):
        # Beside its products, a company goes by its first word.
        vendors = (s.vendor for s in extraction.subjects if imprint.name.startswith(f"{s.vendor} "))
        name = next((vendor for vendor in vendors if vendor not in vocabulary.vendors), imprint.name)
        found |= {"publisher": name, "publisher_by": imprint.by}
    elif voice := voice_of(document, extraction.subjects, wording):
        certain = {"publisher": voice.vendor, "publisher_by": "voice"}
        found |= certain if voice.is_certain else {"likely_publisher": voice.vendor}
    return extraction.model_copy(update={"document": extraction.document.model_copy(update=found)})


def located(info: DocumentInfo, location: str, vocabulary: Vocabulary) -> DocumentInfo:
    """The document as it was found at this address or path."""
    found = {"location": location, "date": _date(info.date, named_date(location))}
    return info.model_copy(update=found | _publisher(info, location, vocabulary))


def _date(printed: str | None, named: str | None) -> str | None:
    """A printed year alone is that of a copyright, which later editions keep."""
    is_finer = named and (not printed or named.startswith(printed) or (len(printed) == 4 and named > printed))
    return named if is_finer else printed


def _publisher(info: DocumentInfo, location: str, vocabulary: Vocabulary) -> dict[str, str | None]:
    """A file keeps its imprint on any site. A page is its site's, whatever text it has copied."""
    wording = wording_of(vocabulary)
    site = site_of(location, wording) if is_address(location) else None
    is_printed = info.publisher_by in ("notice", "address", "contact")
    if site and not (is_printed and site.yields_to(info.publisher or "", is_page=info.format == "html")):
        return {"publisher": site.name, "publisher_by": "address", "likely_publisher": None}
    likely = info.likely_publisher
    if likely and likely in map(wording.company, words_of(location)):
        return {"publisher": likely, "publisher_by": "name", "likely_publisher": None}
    return {}
