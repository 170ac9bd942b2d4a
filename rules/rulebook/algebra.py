"""The sympy side: dimension checks, and solving an equation for a variable.

Expressions are built node by node from parsed trees, so no string reaches sympy's parsers.
"""

from collections.abc import Mapping
from fractions import Fraction
from functools import cache, reduce
from typing import Any

import sympy  # type: ignore[import-untyped]

from .equations import Equation, Operation, Term, power, render

# An operation or a transfer is counted, so its rate has the dimension of a clock.
_SAME_DIMENSION = {"number": "", "ratio": "", "percent": "", "OP": "", "T": "", "bit": "B", "Hz": "/s"}


@cache
def _dimension(name: str) -> Any:
    """A dimension such as "B/s" as a product of symbols."""
    top, *bottoms = name.split("/")
    if top in _SAME_DIMENSION:
        return _dimension("/".join([_SAME_DIMENSION[top], *bottoms]))
    result = sympy.Symbol(top, positive=True) if top else sympy.S.One
    for bottom in bottoms:
        result /= _dimension(bottom)
    return result


def _dimension_of(term: Term, dimensions: Mapping[str, str]) -> Any:
    if not isinstance(term, Operation):
        return _dimension(dimensions[term]) if isinstance(term, str) else sympy.S.One
    left, right = _dimension_of(term.left, dimensions), _dimension_of(term.right, dimensions)
    if term.operator in "*/":
        return left * right if term.operator == "*" else left / right
    if left != right:
        raise ValueError(f"{render(term, {})} joins {_named(left)} and {_named(right)}")
    return left


def _named(dimension: Any) -> str:
    return "a plain number" if dimension == 1 else str(dimension)


def check_dimensions(equation: Equation, dimensions: Mapping[str, str]) -> None:
    """Raises ValueError unless both sides, and the terms of every sum, have one dimension."""
    left, right = _dimension_of(equation.left, dimensions), _dimension_of(equation.right, dimensions)
    if left != right:
        raise ValueError(f"the dimensions differ: {_named(left)} on the left, {_named(right)} on the right")


def _expression(term: Term) -> Any:
    if isinstance(term, str):
        return sympy.Symbol(term, positive=True)
    if isinstance(term, Fraction):
        return sympy.Rational(term.numerator, term.denominator)
    left, right = _expression(term.left), _expression(term.right)
    if term.operator in "+-":
        return left + right if term.operator == "+" else left - right
    return left * right if term.operator == "*" else left / right


def _term(expression: Any) -> Term:
    if expression.is_Symbol:
        return str(expression.name)
    if expression.is_Rational:
        return Fraction(int(expression.p), int(expression.q))
    if expression.is_Add:
        return reduce(lambda a, b: Operation("+", a, b), map(_term, expression.args))
    top, bottom = expression.as_numer_denom()
    if bottom != 1:
        return Operation("/", _term(top), _term(bottom))
    if expression.is_Mul:
        return reduce(lambda a, b: Operation("*", a, b), map(_term, expression.args))
    if expression.is_Pow:
        return power(_term(expression.base), _term(expression.exp))
    raise ValueError("divides by zero")


@cache
def solve(equation: Equation, variable: str) -> Term:
    """The variable in terms of the others. Raises ValueError unless the equation is linear in it."""
    symbol = _expression(variable)
    numerator, _ = (_expression(equation.left) - _expression(equation.right)).as_numer_denom()
    rest, linear = sympy.expand_mul(numerator).as_independent(symbol, as_Add=True)
    slope = sympy.expand_mul(linear / symbol)
    if slope == 0 or slope.has(symbol):
        raise ValueError(f"cannot be solved for {variable}, which must appear to the first power")
    return _term(-rest / slope)
