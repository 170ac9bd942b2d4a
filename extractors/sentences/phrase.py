"""A figure with the stretches of its sentence that are its own."""

import re
from dataclasses import dataclass

from ..context import Count
from ..figures.numbers import Number
from ..products.mentions import Mention

REACH = 160
"""Characters to each side of a figure that can be its words."""

WAS = re.compile(r"(?i)(?:[(\[](?:was|old|before|previously|formerly):?|←) ~?\Z")
"""Stands before the old figure of "3.2 TB/s (was 2.8)"."""

_LIST_SIGN = re.compile(r"\s?(?:[/|,;]|->|[→←]|,? ?(?:and|or|versus|vs\.?|against|to)|\()\s?\n?")


@dataclass(frozen=True, slots=True)
class Phrase:
    number: Number
    count: Count | None = None
    inside: Mention | None = None
    """The name that it is a part of: "Kite 80GB"."""
    metric: str | None = None
    before: tuple[int, int] = (0, 0)
    after: tuple[int, int] = (0, 0)
    shared: tuple[int, int] = (0, 0)
    """The words after the last figure of its list."""
    lead: tuple[int, int] = (0, 0)
    """All the words since those of the figure before."""
    position: tuple[int, int] = (0, 1)
    multiplied: bool = False
    """It stands once for each of several: "8 x 80 GB"."""
    baseline: bool = False
    """Another figure is set against it: "up from 80 GB"."""
    elided: bool = False
    """Only its size ties it to the figure whose unit it takes."""

    @property
    def end(self) -> int:
        return max(self.number.end, self.count.end if self.count else 0)


def sign_between(text: str, one: Phrase, other: Phrase) -> str | None:
    """The sign or word of a list, where nothing else parts two numbers."""
    match = _LIST_SIGN.fullmatch(text, one.number.end, other.number.start)
    return match[0].strip() if match else None
