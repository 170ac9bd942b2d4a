"""A printed figure, and the exact interval that it stands for."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Annotated, Any, Literal

from pydantic import Field, StringConstraints

from .base import Model

Digits = Annotated[str, StringConstraints(pattern=r"^-?[0-9]+(\.[0-9]+)?$", max_length=64)]

APPROXIMATION = Fraction(1, 10)
"""How far "about" widens a figure, on each side."""

OPEN_END = 10**6
"""A lower bound reaches this many times its value, which keeps every interval finite."""


@dataclass(frozen=True, slots=True)
class Interval:
    """The values from `low` up to, but without, `high`. Equal ends make an exact value."""

    low: Fraction
    high: Fraction

    def overlaps(self, other: "Interval") -> bool:
        """Intervals that only touch do not overlap, or 3.5 would agree with 3.6."""
        return self.low == other.low or (self.low < other.high and other.low < self.high)

    def scaled(self, factor: Fraction | int) -> "Interval":
        return Interval(self.low * factor, self.high * factor)


def significant_place(digits: str) -> Fraction:
    """The size of the last digit that counts. An integer's trailing zeros do not, but two digits do."""
    whole, _, decimals = digits.lstrip("-").partition(".")
    if decimals:
        return Fraction(1, 10 ** len(decimals))
    return Fraction(10 ** max(0, len(whole) - max(2, len(whole.rstrip("0")))))


@lru_cache(maxsize=65536)
def rational(digits: str) -> Fraction:
    return Fraction(digits)


# The rules ask for the same few values again and again, and fractions are slow.


@lru_cache(maxsize=65536)
def _in_base_units(value: str, scale: str) -> Fraction:
    return rational(value) * rational(scale)


@lru_cache(maxsize=65536)
def _last_place(value: str, scale: str, step: str | None, exact: bool) -> Fraction:
    return Fraction(0) if exact else (rational(step) if step else significant_place(value)) * rational(scale)


@lru_cache(maxsize=65536)
def _interval(
    value: str,
    scale: str,
    step: str | None,
    exact: bool,
    approximate: bool,
    bottom: str | None,
    bound: str | None,
) -> Interval:
    top, half = _in_base_units(value, scale), _last_place(value, scale, step, exact) / 2
    if approximate:
        half = max(half, abs(top) * APPROXIMATION)
    low, high = top - half, top + half
    if bottom is not None:
        slack = 0 if exact else significant_place(bottom) / 2
        low = (rational(bottom) - slack) * rational(scale)
        high += Fraction(1, 2) if exact else 0
    if bound == "at_least":
        high = top * OPEN_END
    elif bound == "at_most":
        low = Fraction(0)
    return Interval(low, high)


def _is_unset(value: object) -> bool:
    return value is None or value is False


class Quantity(Model):
    value: Digits = Field(description="The printed digits, without separators. A range gives its top.")
    unit: str = Field(description='Such as "TB/s"; "" for a count, "x" for a ratio, "%" for a percentage.')
    dimension: str = Field("number", description='The base unit, such as "B/s" for both TB/s and Gb/s.')
    scale: Digits = Field("1", description="How many base units one `unit` is.")
    low: Digits | None = Field(None, exclude_if=_is_unset, description="The bottom of a range.")
    bound: Literal["at_least", "at_most"] | None = Field(None, exclude_if=_is_unset)
    approximate: bool = Field(False, exclude_if=_is_unset, description='Printed with "about" or "~".')
    exact: bool = Field(False, exclude_if=_is_unset, description="A count or a width: never rounded.")
    step: Digits | None = Field(
        None, exclude_if=_is_unset, description="The last printed place, where `value` hides it (2.00e14)."
    )

    @property
    def magnitude(self) -> Fraction:
        """The printed value in base units."""
        return _in_base_units(self.value, self.scale)

    @property
    def last_place(self) -> Fraction:
        """The size of the last significant digit in base units; zero for an exact figure."""
        return _last_place(self.value, self.scale, self.step, self.exact)

    @property
    def interval(self) -> Interval:
        """Every value, in base units, that could have been printed like this."""
        return _interval(
            self.value, self.scale, self.step, self.exact, self.approximate, self.low, self.bound
        )

    @property
    def text(self) -> str:
        """As a reader would write it: "23.3 TB/s", "~1,000 W", "over 1 TB/s", "350–400 W"."""
        lead = {"at_least": "over ", "at_most": "under ", None: "~" if self.approximate else ""}[self.bound]
        digits = "–".join(_grouped(d) for d in (self.low, self.value) if d is not None)
        gap = "" if self.unit in ("", "x", "%") else " "
        return f"{lead}{digits}{gap}{self.unit}"

    def quantity_fields(self) -> dict[str, Any]:
        """The fields of `Quantity` alone, to build a claim, figure or fact with the same value."""
        return {name: getattr(self, name) for name in Quantity.model_fields}


@lru_cache(maxsize=65536)
def _grouped(digits: str) -> str:
    whole, point, decimals = digits.partition(".")
    return digits if len(whole) < 4 else f"{int(whole):,}{point}{decimals}"


def decimal_text(number: Fraction, places: int = 12) -> str:
    """A plain decimal string, rounded to at most `places` decimals."""
    scaled = round(abs(number) * 10**places)
    whole, decimals = divmod(scaled, 10**places)
    tail = f"{decimals:0{places}}".rstrip("0") if places else ""
    return ("-" if number < 0 and scaled else "") + str(whole) + (f".{tail}" if tail else "")
