"""A document's figures by their place, whether or not they became claims."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...facts.claim import Claim, Figure, Unplaced
from ...facts.extraction import Extraction
from ...facts.quantity import Quantity
from ...facts.statement import Operand
from ..claims import evidence_of
from ..figures import passages
from ..figures.numbers import Number
from ..figures.quantities import quantity_of
from ..products.grouping import Products
from ..products.mentions import find_mentions
from ..products.shapes import Shapes
from ..scoring.confidence import UNSURE
from ..sentences.splitting import sentences
from .words import words_of

REACH = 160
"""Characters to each side of a figure that are searched for its words."""

MOST_OPERANDS = 12
"""On one side of a comparison, which keeps the work linear."""

CLAUSE_END = re.compile(r"[;:—–|\n]|,(?!\d)|\s-\s|\.(?=\s+[A-Z]|$)")


class Place(NamedTuple):
    """A paragraph or a cell."""

    passage: passages.Passage
    labels: tuple[str, ...] = ()
    """What is quoted before a cell's text."""

    @property
    def text(self) -> str:
        return self.passage.text

    @property
    def block(self) -> int:
        return self.passage.block

    @property
    def cell(self) -> tuple[int, int] | None:
        return self.passage.cell


class Name(NamedTuple):
    start: int
    end: int
    subject: str


@dataclass(frozen=True)
class Spot:
    """A figure in its text. One cell can be several claims, as under "FP16/BF16"."""

    start: int
    end: int
    figure: Figure
    claims: Sequence[Claim] = ()
    words: str = ""
    """Its own stretch of the text."""

    @property
    def dimension(self) -> str:
        return self.figure.dimension

    @property
    def subjects(self) -> set[str]:
        return {claim.subject_id for claim in self.claims}


class Known:
    def __init__(self, extraction: Extraction, products: Products, shapes: Shapes) -> None:
        self.extraction, self.lexicon, self.words = extraction, shapes.lexicon, words_of(shapes.lexicon)
        self._products, self._shapes = products, shapes
        self._subjects = {subject.id for subject in extraction.subjects}
        self._read: dict[object, list[Claim | Unplaced]] = defaultdict(list)
        self.by_block: dict[int | None, list[Claim]] = defaultdict(list)
        self.by_metric: dict[str, dict[str, list[Claim]]] = defaultdict(lambda: defaultdict(list))
        """The claims of each metric and subject."""
        for claim in extraction.claims:
            self.by_block[claim.evidence.block].append(claim)
            if claim.is_evidence:
                self.by_metric[claim.metric][claim.subject_id].append(claim)
        figures: list[Claim | Unplaced] = [*extraction.claims, *extraction.unplaced]
        for each in figures:
            if each.evidence.span:
                self._read[each.evidence.block, each.evidence.cell, each.evidence.span[0]].append(each)

    def quantity(self, number: Number, unit: str | None = None) -> Quantity | None:
        """A number as it is printed. Only bit widths are taken as exact."""
        number = number if unit is None else number.in_unit(unit)
        quantity = None if number.fault else quantity_of(number, self.lexicon.vocabulary)
        return quantity and quantity.model_copy(update={"exact": quantity.unit == "bit"})

    def figure(self, quantity: Quantity, place: Place, start: int, end: int, label: str) -> Figure:
        first = max(0, start - 2 * REACH)
        spans = (
            (first + one, first + other) for one, other in sentences(place.text[first : end + 2 * REACH])
        )
        sentence = next((span for span in spans if span[1] >= end), (start, end))
        printed = passages.Figure(place.passage, Number(start, end, quantity.value), sentence, place.labels)
        evidence = evidence_of(printed, self.extraction.document.id)
        confidence = UNSURE if place.passage.content.scanned else None
        return Figure(**quantity.quantity_fields(), evidence=evidence, label=label, confidence=confidence)

    def claims_at(self, place: Place, number: Number) -> list[Claim]:
        read = self._read.get((place.block, place.cell, number.start), ())
        return [each for each in read if isinstance(each, Claim)][:MOST_OPERANDS]

    def spot(self, place: Place, number: Number, unit: str | None = None) -> Spot | None:
        """The figure at a number: a claim's, or one with a unit of its own or lent to it."""
        if number.fault or number.times or number.unit == "%":
            return None
        if claims := self.claims_at(place, number):
            return Spot(number.start, number.end, claims[0].figure(), claims)
        read = self._read.get((place.block, place.cell, number.start))
        has_unit = unit is not None or (number.unit and not number.doubt)
        quantity = read[0] if read else self.quantity(number, unit) if has_unit else None
        if quantity is None:
            return None
        figure = self.figure(quantity, place, number.start, number.end, "compared figure")
        return Spot(number.start, number.end, figure)

    def operands(self, *spots: Spot) -> tuple[Operand, ...]:
        found = []
        for spot in spots[:MOST_OPERANDS]:
            written = self.words.qualifiers(spot.words)
            figures = [claim.figure() for claim in spot.claims] or [spot.figure]
            found += [Operand(figure=figure, written=written) for figure in figures]
        return tuple(found[:MOST_OPERANDS])

    def mentions(self, text: str) -> Iterator[Name]:
        """Those of the products that the document gives figures for."""
        for mention in find_mentions(text, self._shapes):
            product = self._products.find(mention.name)
            if product and product.id in self._subjects:
                yield Name(mention.start, mention.end, product.id)


def clause_after(text: str, start: int, end: int) -> str:
    stretch = text[start : min(end, start + REACH)]
    return CLAUSE_END.split(stretch, maxsplit=1)[0]


def clause_before(text: str, start: int, end: int) -> str:
    return CLAUSE_END.split(text[max(start, end - REACH) : end])[-1]
