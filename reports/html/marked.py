"""What was read: a document's blocks or a PDF's pages, with each figure marked where it stands."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from ...facts.claim import Claim, Evidence, Unplaced
from ...facts.document import Block, Document, Table, Text
from ...facts.errors import DocumentError
from ...facts.extraction import Extraction
from ...facts.vocabulary import Vocabulary, load_vocabulary
from ..drafts.results import Verdict
from .pictures import Picture, page_picture
from .templating import environment
from .view import View

PAGES_ALWAYS_DRAWN = 40
"""In a longer PDF, only the pages that hold a figure are drawn."""
MAX_PAGES_DRAWN = 200


@dataclass(frozen=True)
class Reading:
    """A PDF is shown from its `content`, any other format from its `document`."""

    extraction: Extraction
    document: Document | None = None
    content: bytes | None = None
    verdicts: Sequence[Verdict] = ()


@dataclass(frozen=True)
class Spot:
    """One printed figure and what it was read as: a merged cell gives several claims."""

    number: int
    claims: tuple[Claim, ...]
    unplaced: tuple[Unplaced, ...]
    evidence: Evidence
    verdict: Verdict | None = None

    @property
    def id(self) -> str:
        return (self.claims or self.unplaced)[0].id


@dataclass(frozen=True)
class Piece:
    text: str
    spot: Spot | None = None
    footnote: bool = False


@dataclass(frozen=True)
class Slot:
    """A paragraph, or a table's cell."""

    pieces: list[Piece]
    rows: int = 1
    columns: int = 1
    header: bool = False


@dataclass(frozen=True)
class Section:
    """A block or a page beside its figures. With neither, the figures have no place to be shown at."""

    spots: list[Spot]
    block: Block | None = None
    grid: Sequence[Sequence[Slot]] = ()
    page: int | None = None
    picture: Picture | None = None


def render_marked(readings: Sequence[Reading], *, vocabulary: Vocabulary | None = None) -> str:
    shown = [(reading.extraction, sections(reading)) for reading in readings]
    documents = {reading.extraction.document.id: reading.extraction.document for reading in readings}
    view = View(vocabulary or load_vocabulary(), documents)
    return environment().get_template("marked.html").render(title="What was read", view=view, shown=shown)


def sections(reading: Reading, page: int | None = None) -> Iterator[Section]:
    """The whole document, or one page of a PDF."""
    spots, info = _spots(reading.extraction, reading.verdicts), reading.extraction.document
    if reading.content and info.is_drawn:
        if page:
            yield from _pages(reading.content, [page], [s for s in spots if s.evidence.page == page])
        else:
            yield from _pages(reading.content, _worth_drawing(info.pages or 0, spots), spots)
    elif reading.document:
        yield from _blocks(reading.document, spots)
    elif spots:
        yield Section(spots)


def _spots(extraction: Extraction, verdicts: Sequence[Verdict]) -> list[Spot]:
    def place(figure: Claim | Unplaced) -> tuple[object, ...]:
        at = figure.evidence
        return at.page or 0, at.block or 0, at.cell or (), at.span or (), at.box or (), at.line or 0

    figures: list[Claim | Unplaced] = [*extraction.claims, *extraction.unplaced]
    judged = {v.evidence.position: v for v in sorted(verdicts, key=lambda v: v.is_alarm)}
    groups = (list(group) for _, group in groupby(sorted(figures, key=place), place))
    return [
        Spot(
            number,
            tuple(figure for figure in group if isinstance(figure, Claim)),
            tuple(figure for figure in group if isinstance(figure, Unplaced)),
            group[0].evidence,
            judged.get(group[0].evidence.position),
        )
        for number, group in enumerate(groups, 1)
    ]


def _grouped(spots: list[Spot], key: Callable[[Evidence], object]) -> dict[object, list[Spot]]:
    groups: dict[object, list[Spot]] = defaultdict(list)
    for spot in spots:
        groups[key(spot.evidence)].append(spot)
    return groups


def _worth_drawing(count: int, spots: list[Spot]) -> list[int]:
    with_figures = {spot.evidence.page for spot in spots}
    return [page for page in range(1, count + 1) if count <= PAGES_ALWAYS_DRAWN or page in with_figures]


def _pages(content: bytes, numbers: list[int], spots: list[Spot]) -> Iterator[Section]:
    by_page = _grouped(spots, lambda evidence: evidence.page)
    for drawn, number in enumerate(numbers):
        try:
            picture = page_picture(content, number) if drawn < MAX_PAGES_DRAWN else None
        except DocumentError:
            picture = None
        yield Section(by_page.pop(number, []), page=number, picture=picture)
    yield from (Section(rest) for rest in by_page.values())


def _blocks(document: Document, spots: list[Spot]) -> Iterator[Section]:
    by_block = _grouped(spots, lambda evidence: evidence.block)
    for index, block in enumerate(document.blocks):
        own = by_block.pop(index, [])
        grid = _grid(block, own) if isinstance(block, Table) else [[Slot(_pieces(block.content, own))]]
        yield Section(own, block, grid)
    yield from (Section(rest) for rest in by_block.values())


def _grid(table: Table, spots: list[Spot]) -> list[list[Slot]]:
    origins = {
        (r, c): (cell.row, cell.column) for r, row in enumerate(table.rows) for c, cell in enumerate(row)
    }
    by_cell = _grouped(spots, lambda evidence: evidence.cell and origins.get(evidence.cell))
    heights = Counter(origin for (_, c), origin in origins.items() if c == origin[1])
    widths = Counter(origin for (r, _), origin in origins.items() if r == origin[0])
    return [
        [
            Slot(
                _pieces(cell.content, by_cell.get((r, c), [])),
                heights[r, c],
                widths[r, c],
                header=r < (table.header_rows or 0),
            )
            for c, cell in enumerate(row)
            if origins[r, c] == (r, c)
        ]
        for r, row in enumerate(table.rows)
    ]


def _pieces(text: Text, spots: list[Spot]) -> list[Piece]:
    """The text, cut at each figure and footnote mark. Of two figures that overlap, the first is marked."""
    cuts = [(mark.offset, mark.offset, Piece(mark.label, footnote=True)) for mark in text.marks]
    for spot in spots:
        if span := spot.evidence.span:
            cuts.append((*span, Piece(text.text[span[0] : span[1]], spot)))
    pieces, done = [], 0
    for start, end, piece in sorted(cuts, key=lambda cut: cut[:2]):
        if start >= done or piece.footnote:
            pieces += [Piece(text.text[done:start]), piece]
            done = max(done, end)
    return [*pieces, Piece(text.text[done:])]
