"""Exact arithmetic on intervals, and how to print the result."""

from fractions import Fraction

from ...facts.quantity import Interval, Quantity, decimal_text, rational

SHOWN_DIGITS = 5
"""Significant digits of a computed value in a sentence."""

END_DIGITS = 7
"""Significant digits of the ends of an interval."""


def point(value: Fraction | int) -> Interval:
    exact = Fraction(value) if isinstance(value, int) else value
    return Interval(exact, exact)


def add(left: Interval, right: Interval) -> Interval:
    return Interval(left.low + right.low, left.high + right.high)


def subtract(left: Interval, right: Interval) -> Interval:
    return Interval(left.low - right.high, left.high - right.low)


def multiply(left: Interval, right: Interval) -> Interval:
    if left.low.numerator >= 0 and right.low.numerator >= 0:
        low = left.low * right.low
        is_exact = left.low is left.high and right.low is right.high
        return Interval(low, low if is_exact else left.high * right.high)
    corners = [a * b for a in (left.low, left.high) for b in (right.low, right.high)]
    return Interval(min(corners), max(corners))


def divide(left: Interval, right: Interval) -> Interval:
    """Raises ZeroDivisionError where the divisor may be zero."""
    if right.low <= 0 <= right.high:
        raise ZeroDivisionError
    return multiply(left, Interval(1 / right.high, 1 / right.low))


OPERATIONS = {"+": add, "-": subtract, "*": multiply, "/": divide}


def middle(interval: Interval) -> Fraction:
    return (interval.low + interval.high) / 2


def number_text(number: Fraction, digits: int = SHOWN_DIGITS) -> str:
    """With thousands separators, and at least `digits` significant digits where it has them."""
    return _quotient_text(number.numerator, number.denominator, digits)


def _quotient_text(top: int, bottom: int, digits: int) -> str:
    """In whole numbers, since every check prints several values and fractions are slow."""
    size = abs(top)
    if not size:
        return "0"
    lead = len(str(size // bottom)) if size >= bottom else 1 - len(str(bottom // size))
    places = max(digits - lead, 0)
    whole, decimals = divmod((2 * size * 10**places + bottom) // (2 * bottom), 10**places)
    tail = f".{decimals:0{places}}".rstrip("0") if decimals else ""
    return f"{'-' if top < 0 else ''}{whole:,}{tail}"


def _in_unit(magnitude: Fraction, like: Quantity, digits: int) -> str:
    scale = rational(like.scale)
    top, bottom = magnitude.numerator * scale.denominator, magnitude.denominator * scale.numerator
    return _quotient_text(top, bottom, digits)


def _with_unit(text: str, like: Quantity) -> str:
    return text + like.unit if like.unit in ("", "x", "%") else f"{text} {like.unit}"


def value_text(magnitude: Fraction, like: Quantity) -> str:
    """A value in base units, written in the unit of another figure."""
    return _with_unit(_in_unit(magnitude, like, SHOWN_DIGITS), like)


def interval_text(interval: Interval, like: Quantity) -> str:
    """Such as "[23.25 to 23.35) TB/s", in the unit of another figure."""
    low, high = _in_unit(interval.low, like, END_DIGITS), _in_unit(interval.high, like, END_DIGITS)
    return _with_unit(f"exactly {low}" if interval.low == interval.high else f"[{low} to {high})", like)


def meaning_text(quantity: Quantity, interval: Interval | None = None) -> str:
    """What a printed figure stands for."""
    if quantity.bound == "at_least":
        return f"{quantity.text} is a lower bound"
    return f"{quantity.text} means {interval_text(interval or quantity.interval, quantity)}"


def change_text(old: Fraction, new: Fraction) -> str:
    """Such as "+18.9%", or "×1,000" for a change too large to read as a percentage."""
    if not old or not new:
        return "from zero" if new else "to zero"
    ratio = new / old
    if ratio >= 4 or 0 < ratio <= Fraction(1, 4):
        return f"×{number_text(ratio, 3)}" if ratio > 1 else f"÷{number_text(1 / ratio, 3)}"
    percent = 100 * (ratio - 1)
    return f"{'+' if percent > 0 else ''}{decimal_text(percent, 1 if abs(percent) >= 1 else 3)}%"
