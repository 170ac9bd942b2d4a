"""What a document says about its own figures: comparisons and written-out arithmetic."""

from collections.abc import Iterator, Mapping, Sequence

from ...facts.extraction import Extraction
from ...facts.statement import Arithmetic
from ..figures import passages
from ..products.grouping import Products
from ..survey import Survey
from .arithmetic import calculations
from .disclosure import Disclosures
from .known import Known, Place
from .prose import prose_comparisons
from .restatements import restatements
from .rows import side_by_side
from .tables import table_comparisons
from .tallies import list_totals, prose_totals
from .totals import table_totals

__all__ = ["with_statements"]


def with_statements(
    extraction: Extraction,
    every: Mapping[passages.Place, passages.Passage],
    found: Survey,
    products: Products,
) -> Extraction:
    """The extraction, with the comparisons and the arithmetic that its document states."""
    known = Known(extraction, products, found.texts.shapes)
    places = [Place(named.passage) for named in found.texts.at.values() if named.text]
    comparisons = [each for place in places for each in prose_comparisons(place, known)]
    for grid in (table.grid for table in found.tables):
        comparisons += [*table_comparisons(grid, known), *side_by_side(grid, known)]
    if comparisons:
        disclosures = Disclosures(places, known.words)
        comparisons = [disclosures.noted(comparison) for comparison in comparisons]
    arithmetic = [each for place in places for each in calculations(place, known)]
    written = {each.result.evidence.position for each in arithmetic if each.certain}
    arithmetic += [e for e in _implied(places, found, known) if e.result.evidence.position not in written]
    # A listing holds worked sums as well as programs. Only the former end in a unit.
    listings = [Place(passage) for place, passage in every.items() if place not in found.texts.at]
    arithmetic += [each for place in listings for each in calculations(place, known) if each.result.unit]
    return extraction.model_copy(update={"comparisons": tuple(comparisons), "arithmetic": tuple(arithmetic)})


def _implied(places: Sequence[Place], found: Survey, known: Known) -> Iterator[Arithmetic]:
    """The calculations that words and labels give, without signs."""
    grids, document = [table.grid for table in found.tables], found.texts.document
    yield from (each for place in places for each in restatements(place, known))
    yield from list_totals(places, grids, document, known)
    yield from prose_totals(places, document, known)
    yield from (each for grid in grids for each in table_totals(grid, known))
