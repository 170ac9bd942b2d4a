"""Document to extraction: a reader says what each figure is, and its answers become claims."""

from ..facts.document import Document, Heading, Paragraph
from ..facts.extraction import DocumentInfo, Extraction
from ..facts.opinions import Hearing, Part
from ..facts.vocabulary import Vocabulary
from .claims import claims_of
from .comparisons import with_statements
from .figures.passages import passages_of
from .labels import labelled
from .lexicon import Lexicon, lexicon_of
from .model.reader import with_model
from .products.subjects import with_catalogue
from .products.texts import with_mentions
from .provenance import attributed, publisher_of
from .reader import read_figures
from .scoring.weights import fitted
from .survey import survey

OPENING_BLOCKS = 6
LONGEST_TITLE = 100


def extract_from(
    document: Document, sha256: str, location: str, vocabulary: Vocabulary, hearing: Hearing | None = None
) -> Extraction:
    """The claims of a document that has been read, with the publisher and the date that it shows."""
    lexicon = lexicon_of(vocabulary)
    passages = passages_of(document, lexicon)
    found = survey(with_mentions(document, passages, lexicon))
    maker = publisher_of(document, lexicon) if _is_datasheet(document, lexicon) else None
    answers, subjects, products = read_figures(found, fitted(), maker)
    open_parts: tuple[Part, ...] = ()
    if hearing:
        answers, subjects, open_parts = with_model(document, answers, subjects, hearing, lexicon, maker)
    heading = next((block.content.text for block in document.blocks if isinstance(block, Heading)), None)
    info = DocumentInfo(
        id=sha256[:12],
        location=location,
        sha256=sha256,
        format=document.format,
        title=document.title or heading,
        pages=document.pages,
        unread_pages=document.unread_pages,
    )
    claims, unplaced = claims_of(answers, info.id, vocabulary)
    subjects = with_catalogue(subjects, vocabulary)
    extraction = Extraction(
        document=info, subjects=subjects, claims=claims, unplaced=unplaced, open_parts=open_parts
    )
    extraction = labelled(with_statements(extraction, passages, found, products), document)
    return attributed(extraction, document, vocabulary)


def _is_datasheet(document: Document, lexicon: Lexicon) -> bool:
    """A datasheet that names no maker is about its publisher's product. An article may be anyone's."""
    blocks = (block for block in document.blocks[:OPENING_BLOCKS] if isinstance(block, Heading | Paragraph))
    opening = [block.content.text for block in blocks if len(block.content.text) < LONGEST_TITLE]
    return any(
        term.is_cue("own_document") for text in (*opening, *document.margins) for term in lexicon.terms(text)
    )
