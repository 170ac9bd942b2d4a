"""A number to the quantity that it prints."""

from fractions import Fraction

from ...facts.quantity import Quantity, decimal_text
from ...facts.vocabulary import DECIMAL_PREFIXES, Vocabulary
from .numbers import Number

LONGEST_VALUE = 60


def quantity_of(number: Number, vocabulary: Vocabulary) -> Quantity | None:
    """None for a number too long to be a figure."""
    value, unit, step = number.value, number.unit or "", None
    if number.power:
        # "1.97e14 FLOPS" reads 197 TFLOPS.
        thousands = max(0, min(number.power // 3, len(DECIMAL_PREFIXES)))
        prefixed = DECIMAL_PREFIXES[thousands - 1] + unit
        shift = number.power
        if thousands and prefixed in vocabulary.unit_table:
            unit, shift = prefixed, shift - 3 * thousands
        step = decimal_text(Fraction(10) ** (shift - len(value.partition(".")[2])))
        value = decimal_text(Fraction(value) * Fraction(10) ** shift)
    if max(len(value), len(step or "")) > LONGEST_VALUE:
        return None
    is_approximate = number.hedge == "approximate"
    return vocabulary.quantity(
        value,
        unit,
        low=number.low,
        bound=None if is_approximate else number.hedge,
        approximate=is_approximate,
        exact=unit in ("", "bit") and number.is_whole and not (is_approximate or number.power),
        step=step,
    )
