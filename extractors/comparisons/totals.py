"""Sums that a document implies without writing them out: so many nodes, so many in each, so many in all."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import zip_longest
from math import prod
from typing import NamedTuple

from ...facts.claim import Figure
from ...facts.names import words_of
from ...facts.statement import Arithmetic
from ..figures.numbers import Number
from ..tables.layout import Grid
from .known import Known, Place, clause_after

LONGEST_HEAD, LONGEST_NOUN_PHRASE, LONGEST_PARAGRAPH = 60, 40, 1200
MOST_FIELDS, MOST_SUMMANDS, MOST_IN_A_NODE = 40, 9, 16

NEAR = Fraction(3, 4)
"""Unless labels spell its sum out, a total that misses by more than this factor is about something else."""

WHOLES = ("node", "tray")
COUNTED = ("accelerator", "superchip")

_PER = re.compile(r"(?i)(?P<what>.+?)(?:\bper\b|/)(?P<whole>[^/]+)")

Line = Sequence[Place]
"""The cells of one product or machine."""


class Field(NamedTuple):
    """What a column's header, or a row's label, says that its cells hold."""

    what: frozenset[str]
    per: frozenset[str] = frozenset()


def table_totals(grid: Grid, known: Known) -> Iterator[Arithmetic]:
    columns = [" ".join(cell.text for cell in grid.heads(column)) for column in range(grid.width)]
    rows = [row[0].text for row in grid.body]
    has_parts = [any(map(_PER.fullmatch, _short(heads))) for heads in (columns, rows)]
    has_total = bool(known.words.pattern("total").fullmatch(rows[-1]))
    if not (any(has_parts) or has_total):
        return
    places = [
        [
            Place(cell.passage, tuple(filter(None, (label[:LONGEST_HEAD], head[:LONGEST_HEAD]))))
            for cell, head in zip(row, columns, strict=True)
        ]
        for row, label in zip(grid.body, rows, strict=True)
    ]
    if has_parts[0]:
        yield from _products(columns, places[:-1] if has_total else places, known)
    if has_parts[1]:
        yield from _products(rows, [*zip(*places, strict=True)][1:], known)
    if has_total and 2 <= len(places) - 1 <= MOST_SUMMANDS:
        yield from _sums(columns, places, known)


def _short(heads: Sequence[str]) -> list[str]:
    return [head if len(head) <= LONGEST_HEAD else "" for head in heads[:MOST_FIELDS]]


def _field(head: str, known: Known) -> Field:
    def meant(text: str) -> frozenset[str]:
        text = known.words.pattern("total", "tally").sub(" ", text).strip()
        words = [text] if known.lexicon.values(text, "part") else words_of(text)
        return frozenset(min(known.lexicon.values(word, "part"), default=word) for word in words)

    split = _PER.fullmatch(head)
    return Field(meant(split["what"]), meant(split["whole"])) if split else Field(meant(head))


def _products(heads: Sequence[str], lines: Sequence[Line], known: Known) -> Iterator[Arithmetic]:
    """ "Nodes", "GPUs per node" and "Total GPUs". Other things than accelerators need a line that adds up."""
    fields = [_field(head, known) for head in _short(heads)]
    for each, field in enumerate(fields):
        counts = [n for n, other in enumerate(fields) if other == Field(field.per)]
        totals = [
            n
            for n, other in enumerate(fields)
            if not other.per and other.what - field.per == field.what - field.per
        ]
        if not (field.per and field.what - field.per) or len(counts) != 1 or len(totals) != 1:
            continue
        places = (counts[0], each, totals[0])
        found = [[f for n in places if (f := _sole_figure(line[n], known))] for line in lines]
        found = [f for f in found if len(f) == 3 and not f[0].unit and f[1].dimension == f[2].dimension]
        held = sum(total.interval.overlaps(one.interval.scaled(n.magnitude)) for n, one, total in found)
        is_certain = 2 * held > len(found) or (len(found) - held == 1 and not field.what.isdisjoint(COUNTED))
        for count, one, total in found:
            yield Arithmetic(
                operands=(count, one), form="a*a", result=total, certain=is_certain, implied=True
            )


def _sums(heads: Sequence[str], lines: Sequence[Line], known: Known) -> Iterator[Arithmetic]:
    """A last row of totals, under a count of nodes or accelerators."""
    for column, field in enumerate(_field(head, known) for head in _short(heads)):
        if field.per or field.what.isdisjoint((*WHOLES, *COUNTED)):
            continue
        figures = [f for line in lines if (f := _sole_figure(line[column], known)) and not f.unit]
        if len({figure.evidence.position for figure in figures}) == len(lines):
            *parts, total = figures
            is_near = _is_near(total, sum(each.magnitude for each in parts))
            form = "+".join("a" * len(parts))
            yield Arithmetic(operands=tuple(parts), form=form, result=total, certain=is_near, implied=True)


def _sole_figure(place: Place, known: Known) -> Figure | None:
    """The number that opens a cell and is alone in it. A multiplier may be followed by what it counts."""
    numbers = place.passage.numbers
    if not numbers or numbers[0].start or (len(numbers) > 1 and not numbers[0].times):
        return None
    is_alone = numbers[0].times and not re.search(r"[,;+/]|\bor\b", place.text)
    return _figure(place, numbers[0], known) if is_alone or not place.text[numbers[0].end :] else None


def _figure(place: Place, number: Number, known: Known) -> Figure | None:
    """A count is exact, unless it is given in round hundreds."""
    quantity = None if number.doubt or number.unsure or number.low else known.quantity(number)
    if quantity is None or not quantity.magnitude:
        return None
    is_exact = not (number.unit or number.hedge) and number.is_whole and not number.value.endswith("000")
    quantity = quantity.model_copy(update={"exact": is_exact})
    figure = known.figure(quantity, place, number.start, number.end, "stated figure")
    claims = known.claims_at(place, number)
    return figure.model_copy(update={"claim": claims[0].id}) if claims else figure


def _is_near(total: Figure, computed: Fraction | int) -> bool:
    return min(total.magnitude, computed) >= NEAR * max(total.magnitude, computed)


def paragraph_totals(place: Place, known: Known) -> Iterator[Arithmetic]:
    """A paragraph that counts its nodes once, and its accelerators twice: in each node, and in all."""
    numbers = place.passage.numbers
    if len(numbers) < 3 or len(place.text) > LONGEST_PARAGRAPH or not known.words.has(place.text, "each"):
        return
    counts: dict[str, list[Number]] = {}
    for number, following in zip_longest(numbers, numbers[1:]):
        if number.is_whole and not number.unit and number.value != "1":
            end = following.start if following and not following.unit else len(place.text)
            counts.setdefault(_counted(place.text, number.end, end, known), []).append(number)
    wholes = [number for noun in WHOLES for number in counts.get(noun, ())]
    for parts in (counts.get(noun, []) for noun in COUNTED if len(wholes) == 1):
        in_order = [*wholes, *sorted(parts, key=lambda each: int(each.value))]
        figures = [figure for number in in_order if (figure := _figure(place, number, known))]
        if len(parts) == 2 and len(figures) == 3 and figures[1].magnitude <= MOST_IN_A_NODE:
            *operands, total = figures
            is_near = _is_near(total, prod(each.magnitude for each in operands))
            yield Arithmetic(
                operands=tuple(operands), form="a*a", result=total, certain=is_near, implied=True
            )


def _counted(text: str, start: int, end: int, known: Known) -> str:
    """The last noun before any small word: "42 GPU nodes with …" counts nodes."""
    phrase = clause_after(text, start, min(end, start + LONGEST_NOUN_PHRASE))
    phrase = known.words.pattern("filler", "joiner", "each").split(phrase, maxsplit=1)[0]
    nouns = [part for term in known.lexicon.terms(phrase) for part in term.values("part")[:1]]
    return nouns[-1] if nouns else ""
