"""What a document says about its own figures: comparisons and written-out arithmetic."""

from collections.abc import Iterable, Iterator

from ...facts.document import Code, Document, Footnote, Heading, Paragraph, Table
from ...facts.extraction import Extraction
from ..figures.numbers import Style
from ..lexicon import Lexicon
from ..products.grids import Grid
from .arithmetic import calculations
from .disclosure import Disclosures
from .prose import prose_comparisons
from .rows import side_by_side
from .stock import Place, Stock
from .tables import table_comparisons

__all__ = ["with_statements"]


def with_statements(
    extraction: Extraction, document: Document, grids: Iterable[Grid], lexicon: Lexicon, style: Style
) -> Extraction:
    """The extraction, with the comparisons and the arithmetic that its document states."""
    stock = Stock(extraction, lexicon, style)
    places = list(_places(document))
    comparisons = [each for place in places for each in prose_comparisons(place, stock)]
    for grid in grids:
        comparisons += [*table_comparisons(grid, stock), *side_by_side(grid, stock)]
    if comparisons:
        disclosures = Disclosures(places, stock.words)
        comparisons = [disclosures.noted(comparison) for comparison in comparisons]
    arithmetic = [each for place in places for each in calculations(place, stock)]
    # A listing holds worked sums as well as programs. Only the former end in a unit.
    listings = [Place(b.content, index) for index, b in enumerate(document.blocks) if isinstance(b, Code)]
    arithmetic += [each for place in listings for each in calculations(place, stock) if each.result.unit]
    return extraction.model_copy(update={"comparisons": tuple(comparisons), "arithmetic": tuple(arithmetic)})


def _places(document: Document) -> Iterator[Place]:
    for index, block in enumerate(document.blocks):
        if isinstance(block, Heading | Paragraph | Footnote):
            yield Place(block.content, index)
        elif isinstance(block, Table):
            cells = {(cell.row, cell.column): cell.content for row in block.rows for cell in row}
            yield from (Place(content, index, spot) for spot, content in cells.items() if content.text)
