"""What a figure's metric and size say of the kind of product that has it."""

from fractions import Fraction
from typing import Literal

from ...facts.vocabulary import Vocabulary
from ..measures.meanings import Meaning

Size = Literal["", "far too small", "too small", "chip-sized", "large", "too large for a chip"]

LARGE = Fraction(1, 8)
"""Of a metric's `chip_at_most`: from here on a figure is more often a system's. Doubled for power."""

FAR = 10_000
"""A figure that is so many times too small is no slip of a prefix."""

OF_A_CHIP, OF_A_SYSTEM = "a chip's part", "a system's part"

_CHIP_PARTS = (
    "compute_unit",
    "shader_core",
    "matrix_core",
    "compute_die",
    "memory_stack",
    "link",
    "core",
    "io_die",
)
_CHIP_METRICS = ("transistors", "cache_capacity", "memory_bus_width", "clock")
_SYSTEM_METRICS = (
    "storage_capacity",
    "storage_bandwidth",
    "power_supply",
    "fast_memory",
    "accelerator_fraction",
)


def class_of(meaning: Meaning) -> str:
    """Which kind of product has such figures; where both do, the metric."""
    part = meaning.qualifiers[0].get("of")
    if part == "host" or meaning.metric in _SYSTEM_METRICS:
        return OF_A_SYSTEM
    if meaning.metric == "count":
        return OF_A_CHIP if part in _CHIP_PARTS else OF_A_SYSTEM
    return OF_A_CHIP if meaning.metric in _CHIP_METRICS else meaning.metric


def size_of(meaning: Meaning, vocabulary: Vocabulary) -> Size:
    number, metric = meaning.context.figure.number, vocabulary.metrics[meaning.metric]
    if not (metric.at_least or metric.chip_at_most):
        return ""
    magnitude = float(number.value) * float(vocabulary.unit_table[number.unit or ""][1]) * 10.0**number.power
    if metric.at_least and magnitude < float(metric.at_least):
        return "too small" if magnitude > float(metric.at_least) / FAR else "far too small"
    if not metric.chip_at_most or meaning.qualifiers[0].get("of") == "host":
        return ""
    share = magnitude / float(metric.chip_at_most)
    return (
        "too large for a chip"
        if share > 1
        else "large"
        if share > LARGE * (1 + (meaning.metric == "power"))
        else "chip-sized"
    )
