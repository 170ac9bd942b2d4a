"""A figure that its bracket gives again in another unit: "1,935 GB/s (1.9 TB/s)"."""

from collections.abc import Iterator
from itertools import pairwise

from ...facts.statement import Arithmetic
from .known import Known, Place
from .totals import is_near, stated_figure

CONVERTED = ("B/s", "OP/s", "W", "Hz")
"""Sizes are left out, since a bracket after one often holds what is usable."""


def restatements(place: Place, known: Known) -> Iterator[Arithmetic]:
    """Only a near miss is an error: a far figure in the bracket is a part's, a whole's, or for both ways."""
    text = place.text
    for first, second in pairwise(place.passage.numbers):
        is_bracket = (
            text[first.end : second.start] in ("(", " (") and text[second.end : second.end + 1] == ")"
        )
        if is_bracket and first.unit and second.unit and first.unit != second.unit:
            given, again = (stated_figure(place, number, known) for number in (first, second))
            if given and again and given.dimension == again.dimension and given.dimension in CONVERTED:
                is_alike = first.unit.endswith("b/s") == second.unit.endswith("b/s")
                is_certain = (
                    is_alike and "i" not in first.unit + second.unit and is_near(again, given.magnitude)
                )
                yield Arithmetic(operands=(given,), form="a", result=again, certain=is_certain, implied=True)
