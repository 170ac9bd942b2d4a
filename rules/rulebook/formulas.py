"""A rule made ready to run, and its verdict on one set of figures."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from ...facts.quantity import Interval, Quantity
from . import agreement
from .agreement import FAILS, HOLDS, Verdict
from .equations import Equation, Term, evaluate, satisfies
from .intervals import point
from .schema import SCOPE, Rule, Variable

BITS_PER_BYTE = 8
ROUNDED_INPUT = "the result was computed from a rounder input"
MOST_ROUNDED_AWAY = Fraction(1, 40)
"""Nobody works a total out from an input that rounding has moved by a larger share."""

Pattern = Mapping[str, Variable]


class Operand(NamedTuple):
    """A variable's value in base units. A constant has no `quantity`."""

    text: str
    interval: Interval
    value: Fraction
    quantity: Quantity | None = None


class Constant(NamedTuple):
    operand: Operand
    dimension: str


@dataclass(frozen=True, eq=False)
class Formula:
    """`test relation term`, such as `total = count * each`."""

    id: str
    rule: Rule
    equation: Equation
    test: str
    relation: str
    term: Term
    conditions: tuple[Equation, ...]
    constants: Mapping[str, tuple[Operand, ...]]
    lookups: Mapping[str, Mapping[str, Operand]]
    patterns: tuple[Pattern, ...]
    """The stated variables, once for each repetition that `for_each` asks for."""

    def can_test(self, pattern: Pattern, metric: str, qualifiers: Mapping[str, str]) -> bool:
        """A figure like this can be the one under test."""
        variable = pattern[self.test]
        if metric not in variable.metric or not variable.accepts(qualifiers):
            return False
        inherited = any(not other.metric for other in pattern.values())
        unnamed = [key for key in SCOPE if key in qualifiers and not variable.pins(key)]
        return unnamed in ([], ["of"] * inherited)

    def operand(self, name: str, quantity: Quantity, interval: Interval, value: Fraction) -> Operand | None:
        """A stated figure as this variable takes it, or None where it cannot."""
        variable = self.rule.variables[name]
        if variable.lookup:
            return self.lookups[name].get(quantity.value)
        if variable.dimension in (None, quantity.dimension):
            return Operand(quantity.text, interval, value, quantity)
        if (variable.dimension, quantity.dimension) == ("T/s", "B/s"):  # One wire moves a bit a transfer.
            return Operand(quantity.text, interval.scaled(BITS_PER_BYTE), value * BITS_PER_BYTE, quantity)
        return None

    def with_constants(self, stated: Mapping[str, Operand]) -> Iterator[dict[str, Operand]]:
        """The stated operands with every choice of constants, where the rule's condition allows."""
        for choice in product(*self.constants.values()):
            operands = {**stated, **dict(zip(self.constants, choice, strict=True))}
            if all(_is_met(condition, operands) for condition in self.conditions):
                yield operands

    def computed(self, operands: Mapping[str, Operand], factor: Fraction) -> Interval:
        computed = evaluate(self.term, {name: operand.interval for name, operand in operands.items()})
        return computed if factor == 1 else computed.scaled(factor)

    def computed_value(self, operands: Mapping[str, Operand]) -> Fraction:
        """The result from the printed digits."""
        return evaluate(self.term, {name: point(operand.value) for name, operand in operands.items()}).low

    def fits(self, operands: Mapping[str, Operand], factor: Fraction) -> bool:
        return satisfies(operands[self.test].interval, self.relation, self.computed(operands, factor))

    def verdict(self, operands: Mapping[str, Operand], factor: Fraction = Fraction(1)) -> Verdict:
        """`factor` takes the computed side to the basis of the figure under test."""
        computed = self.computed(operands, factor)
        if satisfies(operands[self.test].interval, self.relation, computed):
            return HOLDS
        for excuse, reading in self._other_readings(operands):
            if self.fits({**operands, **reading}, factor):
                return Verdict("holds_loosely", excuse)
        stated = operands[self.test].quantity
        reach = agreement.uncut(stated) if stated else None
        if reach and reach.overlaps(computed):
            return Verdict("holds_loosely", agreement.TRUNCATED)
        return FAILS

    def _other_readings(self, operands: Mapping[str, Operand]) -> Iterator[tuple[str, dict[str, Operand]]]:
        """Each applies one excuse, never two together."""
        stated = {name: each.quantity for name, each in operands.items() if each.quantity}
        factors = {name: agreement.prefix_factors(quantity) for name, quantity in stated.items()}
        for way in (0, 1):
            if any(pair[way] != 1 for pair in factors.values()):
                yield agreement.BINARY, {n: _scaled(operands[n], pair[way]) for n, pair in factors.items()}
        result = stated.pop(self.test, None)
        for name, quantity in stated.items():
            if result is None or result.exact or (reach := agreement.uncut(quantity)) is None:
                continue
            operand, digits = operands[name], agreement.digits(quantity)
            if digits < agreement.digits(result) and operand.interval == quantity.interval:
                yield agreement.TRUNCATED, {name: operand._replace(interval=reach)}
            for dropped in range(1, digits - agreement.FEWEST_DIGITS + 1):
                place = quantity.last_place * 10**dropped * operand.value / quantity.magnitude
                rounder = operand._replace(interval=point(round(operand.value / place) * place))
                exactly = operands[self.test]._replace(interval=point(operands[self.test].value))
                if abs(rounder.interval.low - operand.value) <= operand.value * MOST_ROUNDED_AWAY:
                    yield ROUNDED_INPUT, {name: rounder, self.test: exactly}


def _scaled(operand: Operand, factor: Fraction) -> Operand:
    return operand._replace(interval=operand.interval.scaled(factor))


def _is_met(condition: Equation, operands: Mapping[str, Operand]) -> bool:
    values = {name: operand.interval for name, operand in operands.items()}
    return satisfies(evaluate(condition.left, values), condition.relation, evaluate(condition.right, values))
