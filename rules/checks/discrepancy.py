"""What every check reports: a finding before it is merged with others, decided and worded."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

from ...facts.base import digest
from ...facts.claim import Figure
from ...facts.decision import Decision
from ...facts.finding import Kind, Severity
from ..index.entries import Basis, Entry, Rank

Earlier = Mapping[Entry, Sequence[Entry]]
"""The values that each claim replaced."""


@dataclass(frozen=True, eq=False)
class Discrepancy:
    kind: Kind
    severity: Severity
    """What it has if all its figures were read right."""
    rule: str
    summary: str
    cited: Sequence[Entry]
    """The claims that make it what it is. The first gives its subject."""
    shown: Sequence[Figure] = ()
    """Those figures, the one under test first, where some of them are no claims."""
    further: Sequence[Figure] = ()
    """Shown too, as far as there is room."""
    concerns: Sequence[Entry] = ()
    """Other claims whose facts should list it."""
    against: Sequence[Entry] = ()
    """The claims that it puts in doubt, while it is an open alarm."""
    replaced: Sequence[Entry] = ()
    rests_on: Sequence[Entry] = ()
    """Replaced values under which it would not be one."""
    suspects: Sequence[Entry] = ()
    """Claims that would account for it, if another discrepancy shows them to be wrong."""
    sides: tuple[Sequence[Entry], ...] = ()
    """For two values of one figure, every claim of each."""
    gap: Fraction = Fraction(0)
    """How far apart the figures are, as a share of the larger."""
    occasion: tuple[str, ...] = ()
    """What tells it from another about the same values: a revision's snapshots, say."""
    working: Sequence[str] = ()
    cause: str | None = None
    support: Sequence[str] = ()
    dependents: Sequence[str] = ()
    assumptions: Sequence[str] = ()
    follows: str | None = None
    """The id of the discrepancy that has the same cause, and can stand for both."""
    followers: Sequence["Discrepancy"] = ()
    decision: Decision | None = None
    disagreement: Sequence[Decision] = ()

    @cached_property
    def figures(self) -> Sequence[Figure]:
        return self.shown or [entry.figure for entry in self.cited]

    @property
    def is_sure(self) -> bool:
        return all(figure.is_sure for figure in self.figures)

    @property
    def is_serious(self) -> bool:
        """An alarm, or a question that would be one."""
        return self.severity != "info"

    @property
    def is_alarm(self) -> bool:
        return self.is_serious and self.is_sure

    @property
    def rank(self) -> Rank:
        """That of the worst source that it rests on."""
        return max((entry.rank for entry in self.cited), default=Rank.THIRD_PARTY)

    @cached_property
    def id(self) -> str:
        """The same in any unit, at any place in a document and in any order of documents."""
        keys = [entry.key for entry in self.cited]
        return self.id_under(min(keys) if self.kind == "conflict" else next(iter(keys), None))

    def id_under(self, key: tuple[str, str, Basis] | None) -> str:
        """Its id if its first claim had this product, metric and qualifiers."""
        values = [str(figure.magnitude) for figure in self.figures]
        return digest(
            self.kind, self.rule, key, sorted(values) if self.kind == "conflict" else values, self.occasion
        )

    def plus(self, **more: Sequence[Any]) -> "Discrepancy":
        """A copy with these added to the fields of their names."""
        changes: dict[str, Any] = {name: [*getattr(self, name), *items] for name, items in more.items()}
        return replace(self, **changes)


def gap_between(one: Fraction, other: Fraction) -> Fraction:
    larger = max(abs(one), abs(other))
    return abs(one - other) / larger if larger else Fraction(0)


def severity_of(entries: Sequence[Entry]) -> Severity:
    """An error where one document, or the vendor itself, cannot be right."""
    if any(entry.rank == Rank.ESTIMATE for entry in entries):
        return "warning"
    alone = len({entry.document.id for entry in entries}) == 1
    return "error" if alone or all(entry.rank == Rank.VENDOR for entry in entries) else "warning"


def figures_of(entries: Sequence[Entry]) -> list[Figure]:
    return [entry.figure for entry in entries]
