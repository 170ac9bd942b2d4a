"""Figures of different products that one row or column of a table sets side by side."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ...facts.claim import Claim
from ...facts.statement import Comparison, Operand
from ..tables.layout import Grid
from .known import MOST_OPERANDS, Known, Place
from .sentence import read_sentences
from .tables import LONGEST_CELL

MOST_BASES = 4
"""Different bases in one line that are set against its first."""


def side_by_side(grid: Grid, known: Known) -> Iterator[Comparison]:
    """Only lines whose figures differ in a qualifier or a scope, since no other can be at fault."""
    claims = [claim for claim in known.by_block.get(grid.block, ()) if claim.metric != "count"]
    if len({claim.subject_id for claim in claims}) < 2:
        return
    written = _Written(grid, known)
    subjects: list[dict[int, set[str]]] = [defaultdict(set), defaultdict(set)]
    for claim in claims:
        for axis, index in enumerate(claim.evidence.cell or ()):
            subjects[axis][index].add(claim.subject_id)
    # Products run across the table if its rows mix more of them than its columns do.
    mixed = [sum(map(len, each.values())) / max(len(each), 1) for each in subjects]
    axis = 0 if mixed[0] >= mixed[1] else 1
    lines: dict[object, dict[str, list[Claim]]] = defaultdict(lambda: defaultdict(list))
    for claim in claims:
        if claim.evidence.cell:
            line = claim.evidence.cell[axis], claim.metric, claim.qualifiers.get("of")
            lines[line][claim.subject_id].append(claim)
    for products in lines.values():
        if len(products) > 1:
            yield from _unlike([each[:MOST_OPERANDS] for each in products.values()], written)


class _Written:
    """The qualifiers that stand in a claim's own cell."""

    def __init__(self, grid: Grid, known: Known) -> None:
        self._known = known
        self._cells = {cell.passage.cell: cell.passage for row in grid.body for cell in row}

    def of(self, claim: Claim) -> dict[str, str]:
        cell, span = claim.evidence.cell, claim.evidence.span
        content = self._cells.get(cell) if cell else None
        if not content or not span or len(content.text) > LONGEST_CELL or span[1] == len(content.text) < 16:
            return {}
        sentences = read_sentences(Place(content), self._known)
        spot = next((s for sentence in sentences for s in sentence.spots if s.start == span[0]), None)
        return self._known.words.qualifiers(spot.words) if spot else {}


def _unlike(products: Sequence[Sequence[Claim]], written: _Written) -> Iterator[Comparison]:
    by_basis: dict[object, list[tuple[Claim, dict[str, str]]]] = {}
    for claims in products:
        side = [(claim, written.of(claim)) for claim in claims]
        by_basis.setdefault(frozenset(frozenset((words | c.qualifiers).items()) for c, words in side), side)
    first, *others = list(by_basis.values())[:MOST_BASES]
    for other in others:
        if {claim.evidence.cell for claim, _ in first} != {claim.evidence.cell for claim, _ in other}:
            left, right = (
                tuple(Operand(figure=c.figure(), written=w) for c, w in side) for side in (first, other)
            )
            yield Comparison(kind="beside", left=left, right=right, rivals=True)
