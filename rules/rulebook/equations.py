"""Equations as small trees. The text is parsed against a whitelist and never evaluated as code."""

import ast
import re
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

from ...facts.quantity import Interval
from .intervals import OPERATIONS, number_text, point

MAX_LENGTH = 300
MAX_DEPTH = 20
MAX_POWER = 4
MAX_TERMS = 40

_OPERATORS: dict[type[ast.operator], str] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
_SIGNS = {"+": "+", "-": "−", "*": "×", "/": "÷"}
_RELATION = re.compile(r"(<=|>=|=)")
_ALPHABET = re.compile(r"[A-Za-z0-9_.+\-*/()<>= ]*")
_NUMBER = re.compile(r"[0-9]{1,20}(\.[0-9]{1,20})?")


class Operation(NamedTuple):
    operator: str
    left: "Term"
    right: "Term"


Term = str | Fraction | Operation


class Equation(NamedTuple):
    left: Term
    relation: str
    right: Term


def parse_equation(text: str) -> Equation:
    """Raises ValueError with the cause."""
    if len(text) > MAX_LENGTH:
        raise ValueError(f"longer than {MAX_LENGTH} characters")
    if not _ALPHABET.fullmatch(text):
        raise ValueError("only names, plain numbers, + - * / **, brackets, and =, <= or >= are allowed")
    sides = _RELATION.split(text)
    if len(sides) != 3:
        raise ValueError("needs exactly one of =, <= and >=")
    return Equation(parse_term(sides[0]), sides[1], parse_term(sides[2]))


def parse_term(text: str) -> Term:
    text = text.strip()
    try:
        if len(text) > MAX_LENGTH or re.search(r"[0-9.][A-Za-z]", re.sub(r"\b[A-Za-z_]\w*", "v", text)):
            raise SyntaxError
        tree = ast.parse(text, mode="eval")
    except (SyntaxError, RecursionError, MemoryError):
        raise ValueError(f"cannot read {text!r}") from None
    return _term(tree.body, text, 0)


def _term(node: ast.expr, text: str, depth: int) -> Term:
    source = ast.get_source_segment(text, node) or ""
    if depth > MAX_DEPTH:
        raise ValueError(f"nested deeper than {MAX_DEPTH} levels")
    if isinstance(node, ast.Name):
        return node.id
    if isinstance(node, ast.Constant) and _NUMBER.fullmatch(source):
        return Fraction(source)
    if isinstance(node, ast.BinOp):
        left, right = _term(node.left, text, depth + 1), _term(node.right, text, depth + 1)
        if isinstance(node.op, ast.Pow):
            return power(left, right)
        if type(node.op) in _OPERATORS:
            return Operation(_OPERATORS[type(node.op)], left, right)
    raise ValueError(f"{source!r} is not allowed")


def power(base: Term, exponent: Term) -> Term:
    """A small whole power, written out as a product."""
    if not isinstance(exponent, Fraction) or exponent not in range(1, MAX_POWER + 1):
        raise ValueError(f"an exponent must be a whole number from 1 to {MAX_POWER}")
    if exponent * len(list(leaves(base))) > MAX_TERMS:
        raise ValueError(f"a power has more than {MAX_TERMS} terms")
    return base if exponent == 1 else Operation("*", power(base, exponent - 1), base)


def leaves(term: Term) -> Iterator[str | Fraction]:
    if isinstance(term, Operation):
        yield from leaves(term.left)
        yield from leaves(term.right)
    else:
        yield term


def names(*terms: Term) -> list[str]:
    """The variables, in the order in which they first appear."""
    return list(dict.fromkeys(leaf for term in terms for leaf in leaves(term) if isinstance(leaf, str)))


def evaluate(term: Term, values: Mapping[str, Interval]) -> Interval:
    if isinstance(term, str):
        return values[term]
    if isinstance(term, Operation):
        return OPERATIONS[term.operator](evaluate(term.left, values), evaluate(term.right, values))
    return point(term)


def satisfies(left: Interval, relation: str, right: Interval) -> bool:
    if relation == "=":
        return left.overlaps(right)
    small, large = (left, right) if relation == "<=" else (right, left)
    return small.low <= large.low or small.low < large.high


def render(term: Term, texts: Mapping[str, str]) -> str:
    """As a reader would write it, with `texts` in place of the variables that it names."""
    if isinstance(term, str):
        return texts.get(term, term)
    if not isinstance(term, Operation):
        return number_text(term, 12)
    left, right = render(term.left, texts), render(term.right, texts)
    if term.operator in "*/" and _is_one_of(term.left, "+-"):
        left = f"({left})"
    if _is_one_of(term.right, {"+": "", "-": "+-", "*": "+-", "/": "+-*/"}[term.operator]):
        right = f"({right})"
    return f"{left} {_SIGNS[term.operator]} {right}"


def _is_one_of(term: Term, operators: str) -> bool:
    return isinstance(term, Operation) and term.operator in operators
