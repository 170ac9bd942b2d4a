"""Sums that a table implies without writing them out: so many nodes, so many in each, so many in all."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

from ...facts.claim import Figure
from ...facts.names import words_of
from ...facts.statement import Arithmetic
from ..figures.numbers import Number
from ..tables.layout import Grid
from .known import Known, Place

LONGEST_HEAD, MOST_FIELDS, MOST_SUMMANDS = 60, 40, 9
MOST_FACTORS, FEWEST_PROOFS, MOST_LINES = 8, 3, 200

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
    wholes = [n for n, head in enumerate(_short(columns)) if known.words.has(head, "total")]
    if not (any(has_parts) or has_total or wholes):
        return
    places = [
        [
            Place(cell.passage, tuple(filter(None, (label[:LONGEST_HEAD], head[:LONGEST_HEAD]))))
            for cell, head in zip(row, columns, strict=True)
        ]
        for row, label in zip(grid.body, rows, strict=True)
    ]
    lines = places[:-1] if has_total else places
    labelled = list(_products(columns, lines, known)) if has_parts[0] else []
    yield from labelled
    for column in wholes if FEWEST_PROOFS < len(lines) <= MOST_LINES else ():
        if not any(each.result.evidence.cell == lines[0][column].cell for each in labelled):
            yield from _shown_products(column, lines, known)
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


def _shown_products(column: int, lines: Sequence[Line], known: Known) -> Iterator[Arithmetic]:
    """No label says what a column of totals is made of, but all rows, or all but one, multiply alike."""
    cells = [[_sole_figure(place, known) for place in line[:MOST_FIELDS]] for line in lines]
    factors = [n for n in range(len(cells[0])) if n != column and any(row[n] for row in cells)]
    for pair in combinations(factors[:MOST_FACTORS], 2):
        sums = [
            Arithmetic(operands=(one, other), form="a*a", result=total, implied=True)
            for one, other, total in ([row[n] for n in (*pair, column)] for row in cells)
            if one and other and total and _is_count_times(one, other, total)
        ]
        failed = [each for each in sums if not _holds(each)]
        # A row with a factor of one adds up whatever the other column means.
        proofs = [each for each in sums if _holds(each) and all(f.magnitude > 1 for f in each.operands)]
        if len(proofs) >= FEWEST_PROOFS and len(failed) <= 1:
            yield from sums
            return


def listed_accelerators(grid: Grid, known: Known) -> tuple[list[Figure], str] | None:
    """The figures of a list of partitions that add up to all its accelerators, and the form of that sum."""
    if not 2 <= len(grid.body) <= MOST_SUMMANDS or known.words.pattern("total").fullmatch(
        grid.body[-1][0].text
    ):
        return None
    heads = _short([" ".join(cell.text for cell in grid.heads(column)) for column in range(grid.width)])
    fields, accelerator, node = [_field(head, known) for head in heads], {"accelerator"}, {"node"}
    each = [n for n, field in enumerate(fields) if field.what == accelerator and field.per == node]
    nodes = [n for n, field in enumerate(fields) if field.what == node and not field.per]
    if len(each) != 1 or len(nodes) != 1:
        return None
    terms = []
    for row in (row for row in grid.body if any(digit in row[each[0]].text for digit in "123456789")):
        places = (Place(row[n].passage, (row[0].text[:LONGEST_HEAD], heads[n])) for n in (*nodes, *each))
        terms += [_sole_figure(place, known) for place in places]
    counts = [figure for figure in terms if figure and not figure.unit]
    return (counts, "+".join(["a*a"] * (len(counts) // 2))) if counts and len(counts) == len(terms) else None


def _is_count_times(one: Figure, other: Figure, total: Figure) -> bool:
    return any(not a.unit and b.dimension == total.dimension for a, b in ((one, other), (other, one)))


def _holds(written: Arithmetic) -> bool:
    count, each = sorted(written.operands, key=lambda figure: bool(figure.unit))
    return written.result.interval.overlaps(each.interval.scaled(count.magnitude))


def _sums(heads: Sequence[str], lines: Sequence[Line], known: Known) -> Iterator[Arithmetic]:
    """A last row of totals, under a count of nodes or accelerators."""
    for column, field in enumerate(_field(head, known) for head in _short(heads)):
        if field.per or field.what.isdisjoint((*WHOLES, *COUNTED)):
            continue
        figures = [f for line in lines if (f := _sole_figure(line[column], known)) and not f.unit]
        if len({figure.evidence.position for figure in figures}) == len(lines):
            *parts, total = figures
            is_certain = is_near(total, sum(each.magnitude for each in parts))
            form = "+".join("a" * len(parts))
            yield Arithmetic(operands=tuple(parts), form=form, result=total, certain=is_certain, implied=True)


def _sole_figure(place: Place, known: Known) -> Figure | None:
    """The number that opens a cell and is alone in it. A multiplier may be followed by what it counts."""
    numbers = place.passage.numbers
    if not numbers or numbers[0].start or (len(numbers) > 1 and not numbers[0].times):
        return None
    is_alone = numbers[0].times and not re.search(r"[,;+/]|\bor\b", place.text)
    return stated_figure(place, numbers[0], known) if is_alone or not place.text[numbers[0].end :] else None


def stated_figure(place: Place, number: Number, known: Known) -> Figure | None:
    """A count is exact, unless it is given in round thousands, or by a sentence in round hundreds."""
    quantity = None if number.doubt or number.unsure or number.low else known.quantity(number)
    if quantity is None or not quantity.magnitude:
        return None
    is_round = len(number.value) > 3 and number.value.endswith("000" if place.cell else "00")
    is_exact = not (number.unit or number.hedge or is_round) and number.is_whole
    quantity = quantity.model_copy(update={"exact": is_exact})
    figure = known.figure(quantity, place, number.start, number.end, "stated figure")
    claims = known.claims_at(place, number)
    return figure.model_copy(update={"claim": claims[0].id}) if claims else figure


def is_near(total: Figure, computed: Fraction | int) -> bool:
    return min(total.magnitude, computed) >= NEAR * max(total.magnitude, computed)
