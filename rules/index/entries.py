"""A claim together with what the rules need to know of it, and claims grouped by value."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from fractions import Fraction
from functools import cached_property
from typing import Any

from ...facts.claim import Claim, Figure
from ...facts.extraction import DocumentInfo
from ...facts.quantity import Interval
from ..rulebook.agreement import WIDEST_EXCUSE, agree
from ..rulebook.intervals import meaning_text
from ..wording import file_name
from .filing import Sheet

Basis = tuple[tuple[str, str], ...]
"""Qualifiers, sorted."""

MOST_VALUES = 12
"""Distinct values of one key that a claim is compared with, which keeps the work linear."""

_SLACK = float(WIDEST_EXCUSE - 1) / 2


class Rank(IntEnum):
    """Lower is better. A reviewer's decision outranks them all."""

    VENDOR = 1
    THIRD_PARTY = 2
    ESTIMATE = 3
    LESS_TRUSTED = 4


@dataclass(frozen=True, eq=False)
class Entry:
    claim: Claim
    sheet: Sheet
    document: DocumentInfo
    publisher: str | None
    """The same for every spelling of one company."""
    subject: str
    """The product's name, however the document spells it."""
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
    """Sorts the best source first: by rank, then the sure, the newest and the most precise."""

    @property
    def metric(self) -> str:
        return self.claim.metric

    @property
    def text(self) -> str:
        return self.claim.text

    @property
    def is_sure(self) -> bool:
        return self.claim.is_sure

    @property
    def stands(self) -> bool:
        """A source gives it as today's figure."""
        return self.current and self.claim.is_evidence

    @property
    def is_span(self) -> bool:
        """A bound or a range, which agrees with many values and is none of them."""
        return self.claim.bound is not None or self.claim.low is not None

    @cached_property
    def figure(self) -> Figure:
        return self.claim.figure(self.label)

    @cached_property
    def meaning(self) -> str:
        return meaning_text(self.claim, self.interval)

    @property
    def printed_at(self) -> tuple[object, ...]:
        return self.claim.evidence.position

    @property
    def key(self) -> tuple[str, str, Basis]:
        return self.product, self.claim.metric, self.basis

    @cached_property
    def reading(self) -> tuple[str, str, Basis, tuple[int, int]]:
        """The same wherever, and in whatever unit, this figure is repeated."""
        return self.product, self.claim.metric, self.basis, self.magnitude.as_integer_ratio()

    @cached_property
    def ends(self) -> tuple[int, ...]:
        """The interval as a dictionary key. Fractions are slow to hash."""
        return *self.interval.low.as_integer_ratio(), *self.interval.high.as_integer_ratio()

    @property
    def name(self) -> str:
        return file_name(self.document.location)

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
        """A long sentence is quoted in part, so it is enough that one's quote shows the other's figure."""
        ours, theirs = self.claim.evidence, other.claim.evidence
        if not self.shares_block(other) or ours.quote == theirs.quote:
            return self.shares_block(other)
        if ours.cell != theirs.cell or not (
            ours.span and ours.highlight and theirs.span and theirs.highlight
        ):
            return False
        start = theirs.span[0] - ours.span[0] + ours.highlight[0]
        return start >= 0 and ours.quote.startswith(theirs.quote[slice(*theirs.highlight)], start)

    def shares_label(self, other: "Entry") -> bool:
        label = self.claim.row_label
        return bool(label) and label.casefold() == other.claim.row_label.casefold()

    def stands_beside(self, other: "Entry") -> bool:
        """One sentence or table sets them side by side, so even under one key they are two things."""
        are_two = self.row == other.row or not self.shares_label(other) or self.row_name is not None
        are_two = are_two or self.claim.labels.rows != other.claim.labels.rows
        return (self.shares_table(other) and are_two) or self.shares_quote(other)

    @property
    def row_name(self) -> str | None:
        """What heads its row in a list of products or machines, where the column has the label."""
        *labels, _ = self.claim.evidence.quote.split(" | ")
        is_listed = (
            self.row is not None and len(labels) > 1 and not self.claim.row_label.startswith(labels[0])
        )
        return labels[0] if is_listed else None

    @cached_property
    def _reach(self) -> tuple[float, float]:
        """Roughly, and only to spare exact arithmetic: no excuse reaches beyond these."""
        low, high = float(self.interval.low), float(self.interval.high)
        return low - abs(low) * _SLACK, high + abs(high) * _SLACK

    def agrees(self, other: "Entry") -> bool:
        if self._reach[1] < other._reach[0] or other._reach[1] < self._reach[0]:
            return False
        if self.ends == other.ends:
            return self.claim.dimension == other.claim.dimension
        return agree(self.claim, other.claim).outcome != "fails"


def best_first(entries: Iterable[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda entry: entry.order)


def by_value(entries: Iterable[Entry]) -> list[list[Entry]]:
    """Claims of one key in groups that agree; the groups, and each group's claims, best first.

    Each group forms around its most precise sure claim, so a round or a misread figure cannot join two that
    differ. A bound or a range joins only its like.
    """
    listed = list(entries)
    if len(listed) == 1:
        return [listed]
    groups: list[list[Entry]] = []
    homes: dict[tuple[int, ...], list[Entry]] = {}
    for entry in sorted(listed, key=lambda e: (not e.is_sure, e.interval.high - e.interval.low, e.order)):
        if (home := homes.get(entry.ends)) is None:
            near = (group for group in groups[:MOST_VALUES] if not (entry.is_span or group[0].is_span))
            fitting = [group for group in near if group[0].agrees(entry)]
            home = homes[entry.ends] = min(fitting, key=lambda group: _distance(group[0], entry), default=[])
            if not home:
                groups.append(home)
        home.append(entry)
    return sorted(
        map(best_first, groups), key=lambda group: (not any(e.is_sure for e in group), group[0].order)
    )


def _distance(anchor: Entry, entry: Entry) -> tuple[Any, ...]:
    return not anchor.interval.overlaps(entry.interval), anchor.order
