"""A figure's unit and value, from its own text or its labels."""

from dataclasses import replace
from fractions import Fraction

from ...facts.quantity import Quantity, decimal_text
from ...facts.vocabulary import DECIMAL_PREFIXES, Vocabulary
from ..contexts.context import Site
from ..figures.numbers import Number
from .counts import asked_part, asks_for_count
from .refusal import NoFigure

LONGEST_VALUE = 60


def is_per_clock(site: Site) -> bool:
    return any("ops_per_clock" in layer.values("metric") for layer in site.near("own", "label", "section"))


def with_unit(site: Site) -> Number:
    """The number with its own unit, or the one that its labels give."""
    found, number = site.found, site.found.number
    if is_per_clock(site) and number.unit in (None, "FLOPS", "OPS"):
        return replace(number, unit=None)
    if number.unit or found.part or found.metric or number.times or not site.in_table or asks_for_count(site):
        return number
    for layer in site.near("label", "section", "caption", "remark"):
        if layer.role != "label" and asked_part(site):
            break
        if layer.units:
            index, count = site.position
            unit = layer.units[index if len(layer.units) == count else 0]
            return replace(number, unit=unit.name, doubt=unit.doubt)
    return number


def quantity_of(number: Number, vocabulary: Vocabulary) -> Quantity:
    value, unit, step = number.value, number.unit or "", None
    if number.power:
        # "1.97e14 FLOPS" reads 197 TFLOPS.
        thousands = min(number.power // 3, len(DECIMAL_PREFIXES))
        prefixed = DECIMAL_PREFIXES[thousands - 1] + unit
        shift = number.power
        if thousands and prefixed in vocabulary.unit_table:
            unit, shift = prefixed, shift - 3 * thousands
        step = decimal_text(Fraction(10) ** (shift - len(value.partition(".")[2])))
        value = decimal_text(Fraction(value) * 10**shift)
    if len(value) > LONGEST_VALUE or Fraction(value) == 0 or unit == "%":
        raise NoFigure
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
