"""The figures that one decision can be about, and the same ones in another version of their document."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from .claim import Claim, Seen
from .names import words_of

Scope = Literal["figure", "row", "column", "table", "section"]
Name = tuple[str, ...]

FEWEST_TELLING_VALUES = 3

_NUMBERING = re.compile(r"(?i)^(?:table )?[0-9][0-9.:-]* ")


class Region(NamedTuple):
    scope: Scope
    label: str
    """As printed: a row's or a column's label, a table's caption, a section's heading."""
    name: Name
    """All the words that it rests on."""
    figures: list[Seen]

    @property
    def size(self) -> int:
        """How many printed figures it has. One can give several claims."""
        return len({figure.evidence.position for figure in self.figures})

    @property
    def products(self) -> set[str]:
        return {figure.subject_id for figure in self.figures if isinstance(figure, Claim)}


def spoken(scope: Scope, label: str) -> str:
    """Such as "the column “Kite K2”", or "this table"."""
    return f"the {scope} “{label}”" if label else f"this {scope}"


def _plain(label: str) -> str:
    return " ".join(words_of(label))


def _title(label: str) -> str:
    """Tables and sections are numbered anew in each edition."""
    return _plain(_NUMBERING.sub("", label))


def wording_of(figure: Seen) -> Name:
    """What stays when only its value changes: its row's and column's labels, or its sentence."""
    labels = figure.labels
    sentence = "" if figure.evidence.cell else re.sub(r"[\d.,]", "", figure.evidence.quote)
    return *map(_plain, (*labels.rows[:1], *labels.columns[:1], sentence)), figure.dimension


def _addresses(figure: Seen, scope: Scope) -> Iterator[tuple[object, str]]:
    """Each region of this scope that the figure is in, with its label. Its own comes first."""
    at, labels = figure.evidence, figure.labels
    if scope == "figure":
        yield at.position, ""
    elif scope == "section":
        yield labels.sections[-1:], labels.heading
    elif at.cell and scope == "table":
        yield at.block, labels.caption
    elif at.cell:
        first, lines = (at.cell[0], labels.rows) if scope == "row" else (at.cell[1], labels.columns)
        yield from (((at.block, line), label) for line, label in enumerate(lines, first))


def in_order(figures: Iterable[Seen]) -> list[Seen]:
    return sorted(
        figures, key=lambda f: (f.evidence.block or 0, f.evidence.cell or (), f.evidence.span or ())
    )


def _regions(scope: Scope, figures: Iterable[Seen]) -> dict[object, Region]:
    """In the order of the document."""
    regions: dict[object, Region] = {}
    below: dict[object, list[Seen]] = defaultdict(list)
    for figure in in_order(figures):
        labels = figure.labels
        for address, label in _addresses(figure, scope):
            if address not in regions:
                own = {"figure": wording_of(figure), "section": ()}.get(scope, (_title(labels.caption),))
                line = (_plain(label),) if scope in ("row", "column") else ()
                regions[address] = Region(scope, label, (_title(labels.heading), *own, *line), below[address])
            below[address].append(figure)
        for outer in labels.sections[:-1] if scope == "section" else ():
            below[outer,].append(figure)
    return regions


def region_of(seed: Seen, scope: Scope, figures: Iterable[Seen]) -> Region | None:
    """Among one document's figures. None where running text is asked for its row, column or table."""
    own = next(_addresses(seed, scope), None)
    return _regions(scope, figures).get(own[0]) if own else None


def counterpart(
    region: Region, ours: Sequence[Seen], theirs: Sequence[Seen], given: Collection[str]
) -> Region | None:
    """The region under the same labels among another version's figures, unless several fit.

    `given` names the fields that were taught. Whose the figures are holds only while they are read as the
    same product's, since a page can move on to a successor. A new heading may change a qualifier.
    """
    sides = [[*_regions(region.scope, figures).values()] for figures in (ours, theirs)]
    here, there = ([e for e in side if e.name == region.name and _shares_lines(region, e)] for side in sides)
    found = _among_twins(region, here, there)
    if not there and set(given) <= {"subject", "metric", "unit"}:
        found = _reworded(region, *sides)
    return found if found and (_shares_products(region, found) or "subject" not in given) else None


def _reworded(region: Region, ours: Sequence[Region], theirs: Sequence[Region]) -> Region | None:
    """Its own label and most of its values show it to be the same, whatever was reworded around it."""
    values = {figure.magnitude for figure in region.figures}
    if region.scope not in ("row", "column", "table") or len(values) < FEWEST_TELLING_VALUES:
        return None

    def is_same(other: Region) -> bool:
        kept = values & {figure.magnitude for figure in other.figures}
        return other.name[1:] == region.name[1:] and 2 * len(kept) > len(values)

    here, there = ([*filter(is_same, side)] for side in (ours, theirs))
    return there[0] if len(here) == len(there) == 1 else None


def _among_twins(region: Region, here: list[Region], there: list[Region]) -> Region | None:
    """Regions under the very same labels are told apart by their values, their products or their order."""
    in_turn = there[here.index(region)] if len(here) == len(there) else None
    if in_turn and (len(here) == 1 or _has_its_values(region, in_turn)):
        return in_turn
    for is_like in (_has_its_values, _shares_products) if region.size > 1 else (_shares_products,):
        like = [each for each in there if is_like(region, each)]
        if len(like) == 1 and [each for each in here if is_like(like[0], each)] == [region]:
            return like[0]
    return in_turn if in_turn and _shares_products(region, in_turn) else None


def _has_its_values(one: Region, other: Region) -> bool:
    ours, theirs = ({(wording_of(f), f.magnitude) for f in each.figures} for each in (one, other))
    return 2 * len(ours & theirs) > len(ours)


def _shares_products(one: Region, other: Region) -> bool:
    return not (one.products and other.products and one.products.isdisjoint(other.products))


def _shares_lines(one: Region, other: Region) -> bool:
    """Another table may have come to stand under the same heading."""
    if one.scope in ("figure", "section"):
        return True
    across = "columns" if one.scope == "row" else "rows"
    ours, theirs = (
        {_plain(label) for figure in each.figures for label in getattr(figure.labels, across)}
        for each in (one, other)
    )
    return 2 * len(ours & theirs) >= min(len(ours), len(theirs))
