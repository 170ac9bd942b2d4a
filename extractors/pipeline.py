"""Document to extraction: learn the products, give each figure its context, resolve it."""

import re
from collections.abc import Iterator

from ..facts.document import Document, Footnote, Heading, Paragraph, Table
from ..facts.extraction import DocumentInfo, Extraction
from ..facts.vocabulary import Vocabulary
from .claims import claim_of, unplaced_of
from .contexts.context import Site
from .contexts.passage import Scanner
from .contexts.prose import ProseSites
from .contexts.surroundings import Surroundings
from .contexts.tables import TableSites
from .figures.numbers import Style, decimal_style
from .lexicon import lexicon_of
from .products.cast import Cast
from .products.grids import Grid, grids_of
from .products.learning import learn_cast
from .provenance import publisher_of
from .resolving.resolver import Reading, Refused, resolve
from .resolving.siblings import infer_host_memory, infer_opposites, without_rival_counts
from .resolving.systems import learn_systems
from .statements import with_statements
from .words.names import NameFinder

_LOWER_CASE_WORD = re.compile(r"(?<![\w./@#-])[a-z]{3,}(?![\w/@-]|\.\w)")


def extract_from(document: Document, sha256: str, location: str, vocabulary: Vocabulary) -> Extraction:
    """The claims of a document that has been read."""
    lexicon = lexicon_of(vocabulary)
    texts = list(_texts(document))
    finder = NameFinder(lexicon, frozenset(word for text in texts for word in _LOWER_CASE_WORD.findall(text)))
    grids = grids_of(document, finder)
    cast = learn_cast(document, list(grids.values()), finder)
    style = decimal_style(texts, document.decimal_sign)
    readings, refused = _read(document, grids, cast, style)
    if learn_systems(readings, cast):
        readings, refused = _read(document, grids, cast, style)
    readings = without_rival_counts(readings, vocabulary)
    infer_opposites(readings)
    infer_host_memory(readings)
    publisher = publisher_of(document, lexicon)
    credit_publisher(cast, document, publisher)
    heading = next((block.content.text for block in document.blocks if isinstance(block, Heading)), None)
    info = DocumentInfo(
        id=sha256[:12],
        location=location,
        sha256=sha256,
        format=document.format,
        title=document.title or heading,
        publisher=publisher,
        pages=document.pages,
        unread_pages=document.unread_pages,
    )
    claims = {claim.id: claim for claim in (claim_of(reading, info.id) for reading in readings)}
    used = [member for r in readings for member in (r.member, r.counted) if member]
    unplaced = {(r.site.block, r.site.cell, r.site.found.number.start): r for r in refused}
    extraction = Extraction(
        document=info,
        subjects=cast.subjects(used),
        claims=tuple(claims.values()),
        unplaced=tuple(unplaced_of(r, info.id) for r in unplaced.values()),
    )
    return with_statements(extraction, document, grids.values(), lexicon, style)


def _texts(document: Document) -> Iterator[str]:
    for block in document.blocks:
        if isinstance(block, Table):
            yield from (cell.content.text for row in block.rows for cell in row)
        elif isinstance(block, Heading | Paragraph | Footnote):
            yield block.content.text


def _read(
    document: Document, grids: dict[int, Grid], cast: Cast, style: Style
) -> tuple[list[Reading], list[Refused]]:
    around = Surroundings(document, Scanner(cast.finder.lexicon, cast, style))
    prose = ProseSites(around)
    readings: list[Reading] = []
    refused: list[Refused] = []
    for index, block in enumerate(document.blocks):
        sites: list[Site] = []
        if index in grids:
            sites = list(TableSites(grids[index], around))
        elif isinstance(block, Heading | Paragraph | Footnote):
            sites = list(prose.of(index, block.content, around.outer(index)))
        count: Site | None = None
        for position, site in enumerate(sites):
            result = resolve(site, count, sites[position + 1] if position + 1 < len(sites) else None, cast)
            if isinstance(result, Refused):
                refused.append(result)
            else:
                readings += result
            if site.found.part:
                count = site
    return readings, refused


def credit_publisher(cast: Cast, document: Document, publisher: str | None) -> None:
    """A datasheet that names no maker is about its publisher's product. An article may be anyone's."""
    main, lexicon = cast.main, cast.finder.lexicon
    opening = [
        b.content.text
        for b in document.blocks[:6]
        if isinstance(b, Heading | Paragraph) and len(b.content.text) < 100
    ]
    is_own = any(
        term.is_cue("own_document") for text in (*opening, *document.margins) for term in lexicon.terms(text)
    )
    if main and publisher and is_own and not main.vendor:
        for member in cast.members.values():
            if not member.vendor and main in (member, *member.links().values()):
                member.vendor = publisher
