"""A document's figures by their place, whether or not they became claims."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ...facts.claim import Claim, Evidence, Figure, Unplaced
from ...facts.document import Text
from ...facts.extraction import Extraction
from ...facts.quantity import Quantity
from ...facts.statement import Operand
from ..figures.numbers import Number, Style, find_numbers
from ..lexicon import Lexicon
from .words import words_of

REACH = 160
"""Characters to each side of a figure that are quoted, or searched for its words."""

MOST_OPERANDS = 12
"""On one side of a comparison, which keeps the work linear."""

MOST_NAME_WORDS = 5
CLAUSE_END = re.compile(r"[;:—–|\n]|,(?!\d)|\s-\s|\.(?=\s+[A-Z]|$)")
_NAME_TOKEN = re.compile(r"[^\W_]+")


class Place(NamedTuple):
    """A paragraph or a cell."""

    content: Text
    block: int
    cell: tuple[int, int] | None = None
    label: str = ""
    """What is quoted before a cell's text."""

    @property
    def text(self) -> str:
        return self.content.text


class Mention(NamedTuple):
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


class Stock:
    def __init__(self, extraction: Extraction, lexicon: Lexicon, style: Style) -> None:
        self.extraction, self.lexicon, self.words = extraction, lexicon, words_of(lexicon)
        self._style = style
        self._read: dict[object, list[Claim | Unplaced]] = defaultdict(list)
        self._numbers: dict[str, list[Number]] = {}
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

    def numbers(self, text: str) -> list[Number]:
        if text not in self._numbers:
            self._numbers[text] = find_numbers(text, self.lexicon, self._style)
        return self._numbers[text]

    def quantity(self, number: Number, unit: str | None = None) -> Quantity | None:
        """A number as it is printed. Only bit widths are taken as exact."""
        unit = (number.unit or "") if unit is None else unit
        if number.fault or number.power > 30 or unit not in self.lexicon.vocabulary.unit_table:
            return None
        value, step = number.value, None
        if number.power:
            whole, _, decimals = value.partition(".")
            if len(decimals) > number.power:
                return None
            zeros = "0" * (number.power - len(decimals))
            value, step = str(int(whole + decimals + zeros)), "1" + zeros
        return self.lexicon.vocabulary.quantity(
            value,
            unit,
            low=number.low,
            step=step,
            exact=unit == "bit",
            approximate=number.hedge == "approximate",
            bound=number.hedge if number.hedge in ("at_least", "at_most") else None,
        )

    def figure(self, quantity: Quantity, place: Place, start: int, end: int, label: str) -> Figure:
        text = place.text
        first, last = max(0, start - REACH), min(len(text), end + REACH)
        opening = max(text.rfind(". ", first, start) + 2, 0) if ". " in text[first:start] else first
        closing = text.find(". ", end, last) + 1 or last
        lead = place.label + "…" * (0 < first == opening)
        spot = place.content.locate(start, end)
        evidence = Evidence(
            document=self.extraction.document.id,
            page=spot.page,
            line=spot.line,
            place=spot.place,
            quote=lead + text[opening:closing].replace("\n", " ") + "…" * (closing == last < len(text)),
            highlight=(start - opening + len(lead), end - opening + len(lead)),
            box=spot.box,
            block=place.block,
            cell=place.cell,
            span=(start, end),
        )
        return Figure(**quantity.quantity_fields(), evidence=evidence, label=label)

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
        known = unit is not None or (number.unit and not number.doubt)
        quantity = read[0] if read else self.quantity(number, unit) if known else None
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

    @cached_property
    def _names(self) -> dict[str, str]:
        """Each subject's name and, where no other shares it, its model number alone."""
        split = {each.id: _NAME_TOKEN.findall(each.name.lower()) for each in self.extraction.subjects}
        short = {key: words[-1] for key, words in split.items() if words and re.match(r"[a-z]+\d", words[-1])}
        uses = Counter(short.values())
        names = {word: key for key, word in short.items() if uses[word] == 1}
        return names | {"".join(words): key for key, words in split.items()}

    @staticmethod
    def are_one(subject: str, other: str) -> bool:
        """ "Acme K9" and "K9" are one product, even where they were not learnt as one."""
        return subject.endswith(other) or other.endswith(subject)

    def mentions(self, text: str, start: int = 0, end: int | None = None) -> Iterator[Mention]:
        tokens = list(_NAME_TOKEN.finditer(text, start, len(text) if end is None else end))
        index = 0
        while index < len(tokens):
            runs = (tokens[index : index + size] for size in range(MOST_NAME_WORDS, 0, -1))
            keyed = ((run, "".join(token[0] for token in run).lower()) for run in runs)
            run, key = next(((run, key) for run, key in keyed if key in self._names), ([], ""))
            if run:
                yield Mention(run[0].start(), run[-1].end(), self._names[key])
            index += len(run) or 1


def clause_after(text: str, start: int, end: int) -> str:
    stretch = text[start : min(end, start + REACH)]
    return CLAUSE_END.split(stretch, maxsplit=1)[0]


def clause_before(text: str, start: int, end: int) -> str:
    return CLAUSE_END.split(text[max(start, end - REACH) : end])[-1]
