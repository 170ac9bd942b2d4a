"""A claim together with what the rules need to know of it, and claims grouped by value."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum
from fractions import Fraction
from typing import Any

from ..facts.claim import Claim, Figure
from ..facts.extraction import DocumentInfo
from ..facts.quantity import Interval
from .agreement import WIDEST_EXCUSE, agree
from .intervals import meaning_text

Basis = tuple[tuple[str, str], ...]
"""Qualifiers, sorted."""

MOST_VALUES = 12
"""Distinct values of one key that a claim is compared with, which keeps the work linear."""


class Rank(IntEnum):
    """Lower is better. A reviewer's decision outranks them all."""

    VENDOR = 1
    THIRD_PARTY = 2
    ESTIMATE = 3


@dataclass(eq=False, slots=True)
class Entry:
    claim: Claim
    document: DocumentInfo
    product: str
    is_system: bool
    qualifiers: dict[str, str]
    """The claim's, but for `per: accelerator`, which `product` expresses."""
    basis: Basis
    rank: Rank
    current: bool
    """It stands in the newest version of a source."""
    label: str
    interval: Interval
    magnitude: Fraction
    order: tuple[Any, ...]
    """Sorts the best source first: by rank, then the newest, then the most precise."""
    _figure: Figure | None = field(default=None, repr=False)
    _meaning: str = field(default="", repr=False)

    @property
    def metric(self) -> str:
        return self.claim.metric

    @property
    def text(self) -> str:
        return self.claim.text

    @property
    def figure(self) -> Figure:
        if self._figure is None:
            self._figure = self.claim.figure(self.label)
        return self._figure

    @property
    def meaning(self) -> str:
        self._meaning = self._meaning or meaning_text(self.claim, self.interval)
        return self._meaning

    @property
    def key(self) -> tuple[str, str, Basis]:
        return self.product, self.claim.metric, self.basis

    @property
    def reading(self) -> tuple[str, str, Basis, tuple[int, int]]:
        """The same wherever, and in whatever unit, this figure is repeated."""
        return self.product, self.claim.metric, self.basis, self.magnitude.as_integer_ratio()

    @property
    def ends(self) -> tuple[int, ...]:
        """The interval as a dictionary key. Fractions are slow to hash."""
        return *self.interval.low.as_integer_ratio(), *self.interval.high.as_integer_ratio()

    @property
    def name(self) -> str:
        """The last part of the document's address or path."""
        return self.document.location.rstrip("/").replace("\\", "/").rpartition("/")[2]

    @property
    def spot(self) -> str:
        evidence = self.claim.evidence
        line = f"line {evidence.line}" if evidence.line else ""
        return evidence.place or (f"p. {evidence.page}" if evidence.page else line)

    @property
    def place(self) -> str:
        """Such as "brief.pdf p. 2"."""
        return f"{self.name} {self.spot}".strip()

    @property
    def in_bits(self) -> bool:
        return self.claim.unit.endswith("b/s")

    @property
    def row(self) -> int | None:
        cell = self.claim.evidence.cell
        return cell[0] if cell else None

    def shares_block(self, other: "Entry") -> bool:
        block = self.claim.evidence.block
        return (
            block is not None
            and self.document.id == other.document.id
            and block == other.claim.evidence.block
        )

    def shares_table(self, other: "Entry") -> bool:
        return self.claim.evidence.cell is not None and self.shares_block(other)

    def shares_quote(self, other: "Entry") -> bool:
        return self.shares_block(other) and self.claim.evidence.quote == other.claim.evidence.quote

    def shares_label(self, other: "Entry") -> bool:
        label = self.claim.row_label
        return bool(label) and label.casefold() == other.claim.row_label.casefold()

    def stands_beside(self, other: "Entry") -> bool:
        """One sentence or table sets them side by side, so even under one key they are two things."""
        in_table = self.shares_table(other) and (self.row == other.row or not self.shares_label(other))
        return in_table or self.shares_quote(other)

    def agrees(self, other: "Entry") -> bool:
        if self.claim.dimension == other.claim.dimension and self.interval.overlaps(other.interval):
            return True
        return self._is_near(other) and agree(self.claim, other.claim).outcome != "fails"

    def _is_near(self, other: "Entry") -> bool:
        """Most pairs are further apart than any excuse reaches, and need no closer look."""
        small, large = (self, other) if self.interval.low < other.interval.low else (other, self)
        return large.interval.low <= small.interval.high * WIDEST_EXCUSE


def best_first(entries: Iterable[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda entry: entry.order)


def by_value(entries: Iterable[Entry]) -> list[list[Entry]]:
    """Claims of one key in groups that agree; the groups, and each group's claims, best first.

    Each group forms around its most precise claim, so a round figure cannot join two that differ.
    """
    groups: list[list[Entry]] = []
    homes: dict[tuple[int, ...], list[Entry]] = {}
    listed = list(entries)
    if len(listed) == 1:
        return [listed]
    for entry in sorted(listed, key=lambda each: (each.interval.high - each.interval.low, each.order)):
        if (home := homes.get(entry.ends)) is None:
            fitting = [group for group in groups[:MOST_VALUES] if group[0].agrees(entry)]
            home = min(fitting, key=lambda group: _distance(group[0], entry), default=[])
            homes[entry.ends] = home
            if not home:
                groups.append(home)
        home.append(entry)
    return sorted(map(best_first, groups), key=lambda group: group[0].order)


def _distance(anchor: Entry, entry: Entry) -> tuple[Any, ...]:
    return not anchor.interval.overlaps(entry.interval), anchor.order
