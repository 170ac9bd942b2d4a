"""What a document says about its own figures: comparisons and written-out arithmetic."""

from collections.abc import Mapping

from ...facts.extraction import Extraction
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
from .tallies import prose_totals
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
    arithmetic += [each for place in places for each in restatements(place, known)]
    arithmetic += prose_totals(places, found.texts.document, known)
    arithmetic += [each for table in found.tables for each in table_totals(table.grid, known)]
    # A listing holds worked sums as well as programs. Only the former end in a unit.
    listings = [Place(passage) for place, passage in every.items() if place not in found.texts.at]
    arithmetic += [each for place in listings for each in calculations(place, known) if each.result.unit]
    return extraction.model_copy(update={"comparisons": tuple(comparisons), "arithmetic": tuple(arithmetic)})
