"""Whether two printed figures can be the same value, and the two narrow excuses when they cannot."""

from fractions import Fraction
from typing import Literal, NamedTuple

from ...facts.quantity import Interval, Quantity, rational

Outcome = Literal["holds", "holds_loosely", "fails"]

FEWEST_DIGITS = 2
"""A figure cut or rounded to fewer digits than this excuses nothing."""

WIDEST_EXCUSE = Fraction(6, 5)
"""Above 1024 for 1000 at the largest prefix, and above any truncation."""

NEGLIGIBLE = Fraction(1, 10_000)
"""A check still fails on a smaller relative gap than this, but the finding is only a note."""

TRUNCATED = "one figure is cut short instead of rounded"
BINARY = "the prefixes are read alike, as 1024 or as 1000"


class Verdict(NamedTuple):
    outcome: Outcome
    excuse: str = ""


HOLDS, FAILS = Verdict("holds"), Verdict("fails")
_NO_FACTORS = Fraction(1), Fraction(1)


def digits(quantity: Quantity) -> int:
    """How many significant digits were printed."""
    place = quantity.last_place
    return len(str(int(abs(quantity.magnitude) / place))) if place else len(quantity.value)


def is_plain(quantity: Quantity) -> bool:
    """One value: no range, bound or estimate."""
    return quantity.low is None and quantity.bound is None and not quantity.approximate


def uncut(quantity: Quantity) -> Interval | None:
    """The values that would print like this if their further digits were dropped."""
    if quantity.exact or not is_plain(quantity) or digits(quantity) < FEWEST_DIGITS:
        return None
    return Interval(quantity.magnitude, quantity.magnitude + quantity.last_place)


def is_truncation(short: Quantity, value: Fraction) -> bool:
    reach = uncut(short)
    return reach is not None and reach.low <= value < reach.high


def prefix_factors(quantity: Quantity) -> tuple[Fraction, Fraction]:
    """What a size is multiplied by if its prefix is really binary, and if it is really decimal."""
    power = "KMGTPEZ".find(quantity.unit[:1].upper()) + 1
    if quantity.dimension != "B" or not power:
        return _NO_FACTORS
    scale = rational(quantity.scale)
    return 1024**power / scale, 1000**power / scale


def agree(left: Quantity, right: Quantity) -> Verdict:
    """Two statements of one figure. Versions of one source must overlap outright instead."""
    if left.dimension != right.dimension:
        return FAILS
    one, other = left.interval, right.interval
    if one.overlaps(other):
        return HOLDS
    short, long = (left, right) if left.last_place > right.last_place else (right, left)
    if is_plain(long) and digits(short) < digits(long) and is_truncation(short, long.magnitude):
        return Verdict("holds_loosely", TRUNCATED)
    for ours, theirs in zip(prefix_factors(left), prefix_factors(right), strict=True):
        if ours != theirs and one.scaled(ours).overlaps(other.scaled(theirs)):
            return Verdict("holds_loosely", BINARY)
    return FAILS
