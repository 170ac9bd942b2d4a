"""One rule tried on one set of stated figures, and the check that records it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from ....facts.base import digest
from ....facts.finding import Check
from ....facts.quantity import Interval
from ...index.entries import Entry
from ...rulebook.agreement import Verdict
from ...rulebook.equations import Equation, Operation, Term, evaluate, render
from ...rulebook.formulas import Formula, Operand
from ...rulebook.intervals import interval_text, number_text, value_text
from ...wording import noun

_RELATIONS = {"=": "=", "<=": "≤", ">=": "≥"}


def equation_text(equation: Equation) -> str:
    return f"{render(equation.left, {})} {_RELATIONS[equation.relation]} {render(equation.right, {})}"


@dataclass(frozen=True, eq=False)
class Trial:
    formula: Formula
    bound: Mapping[str, Entry]
    """The figure under test first."""
    operands: Mapping[str, Operand]
    factor: Fraction
    """Takes the computed side to the basis of the figure under test."""
    verdict: Verdict
    assumptions: tuple[str, ...] = ()
    doubt: str | None = None
    """Why a failure is no alarm."""

    @property
    def target(self) -> Entry:
        return self.bound[self.formula.test]

    @property
    def entries(self) -> list[Entry]:
        return list(self.bound.values())

    @property
    def holds(self) -> bool:
        return self.verdict.outcome != "fails"

    @property
    def is_sure(self) -> bool:
        return all(entry.is_sure for entry in self.bound.values())

    @property
    def is_serious(self) -> bool:
        """A law or a bound fails, and nothing excuses it."""
        return (
            not self.holds and not self.doubt and (self.formula.rule.kind != "habit" or self._is_a_prefix_off)
        )

    @property
    def _is_a_prefix_off(self) -> bool:
        """No product breaks a habit by exactly a thousand, within one table."""
        if (
            self.formula.relation != "="
            or len(self.bound) != 2
            or not self.target.shares_table(self.entries[1])
        ):
            return False
        stated, computed = self.target.interval, self.computed
        return stated.overlaps(computed.scaled(1000)) or stated.scaled(1000).overlaps(computed)

    @property
    def computed(self) -> Interval:
        return self.formula.computed(self.operands, self.factor)

    @cached_property
    def computed_value(self) -> Fraction:
        return self.formula.computed_value(self.operands) * self.factor

    @cached_property
    def sum_text(self) -> str:
        """The computed side with its figures: "72 × 432 GB"."""
        texts = {name: self._operand_text(name) for name in self.operands}
        return render(self._term, texts)

    @property
    def result_text(self) -> str:
        """Such as "72 × 432 GB = 31.104 TB"."""
        result = value_text(self.computed_value, self.target.claim)
        return self.sum_text if isinstance(self._term, str) else f"{self.sum_text} = {result}"

    @property
    def _term(self) -> Term:
        if self.factor == 1:
            return self.formula.term
        operator, factor = ("*", self.factor) if self.factor > 1 else ("/", 1 / self.factor)
        return Operation(operator, self.formula.term, factor)

    def _operand_text(self, name: str) -> str:
        operand, entry = self.operands[name], self.bound.get(name)
        if operand.quantity and operand.value != operand.quantity.magnitude and "B/s" in operand.text:
            return f"{number_text(operand.value / 10**9)} GT/s"
        many_counts = sum(each.metric == "count" for each in self.bound.values()) > 2
        part = entry.qualifiers.get("of") if entry and entry.metric == "count" and many_counts else None
        return f"{operand.text} {noun(part)}s" if part else operand.text

    @cached_property
    def check(self) -> Check:
        stated, relation = self.target.claim, self.formula.relation
        if relation != "=":
            verb = "is" if self.holds else "should be"
            summary = f"{stated.text} {verb} {_RELATIONS[relation]} {self.result_text}"
        elif isinstance(self._term, str):
            verb = "matches" if self.holds else "does not match"
            summary = f"{stated.text} {verb} the {self.entries[-1].label} of {self.result_text}"
        else:
            summary = self.result_text if self.holds else f"{self.result_text}, not {stated.text}"
        working = [
            equation_text(self.formula.equation),
            *(f"{name}: {entry.meaning}" for name, entry in self.bound.items()),
            f"{self.sum_text} gives {interval_text(self.computed, stated)}",
        ]
        if self.verdict.excuse:
            working.append(f"It holds only if {self.verdict.excuse}")
        return Check(
            id=digest(self.formula.id, [entry.claim.id for entry in self.entries]),
            rule=self.formula.id,
            outcome=self.verdict.outcome,
            subject=self.target.subject,
            summary=summary,
            figures=tuple(entry.figure for entry in self.entries),
            working=tuple(working),
            assumptions=self.assumptions,
        )

    def with_other(self, entry: Entry, other: Entry) -> "Trial | None":
        """The same trial with another claim in one's place."""
        name = next(name for name, each in self.bound.items() if each is entry)
        operand = self.formula.operand(name, other.claim, other.interval, other.magnitude)
        if operand is None or not other.interval.low > 0:
            return None
        operands = {**self.operands, name: operand}
        try:
            verdict = self.formula.verdict(operands, self.factor)
        except ZeroDivisionError:
            return None
        return replace(self, bound={**self.bound, name: other}, operands=operands, verdict=verdict)

    def implied(self, entry: Entry) -> Interval | None:
        """What one figure would have to be, in its base units, for the others to be right."""
        from ...rulebook.algebra import solve

        name = next(name for name, each in self.bound.items() if each is entry)
        if name == self.formula.test:
            return self.computed
        operand = self.operands[name]
        if operand.quantity is None or not operand.value:
            return None
        values = {key: each.interval for key, each in self.operands.items()}
        values[self.formula.test] = values[self.formula.test].scaled(1 / self.factor)
        try:
            return evaluate(solve(self.formula.equation, name), values).scaled(
                entry.magnitude / operand.value
            )
        except (ValueError, ZeroDivisionError):
            return None
