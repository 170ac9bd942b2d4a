"""Divides a label among the figures of its cell: "Memory | Bandwidth" above "288 GB | 8 TB/s"."""

import re
from dataclasses import replace

from ..lexicon import Term
from .context import Layer
from .phrases import Phrase

_SEPARATORS = (
    re.compile(r"\|"),
    re.compile(r"\s/\s|\n"),
    re.compile(r"(?<!\b[IiWw])/(?!s\b|sec)"),
    re.compile(r" and | & |, "),
)
_NEVER_SHARED = ("sparsity", "direction", "mode")


def label_layers(layers: list[Layer], phrases: list[Phrase], index: int, context: list[Layer]) -> list[Layer]:
    """The layers of a row's label or a column's header, as they bear on one figure of the cell."""
    figures = [phrase for phrase in phrases if phrase.found.number.unit] or phrases
    # "FP8/FP6 dense/sparse" is paired by its qualifiers, wherever its separators stand.
    is_paired = any(
        len(layer.values(kind)) == len(figures) for layer in context for kind in ("sparsity", "direction")
    )
    if len(figures) < 2 or phrases[index] not in figures or is_paired:
        return layers
    for position, layer in enumerate(layers):
        # A label's line break parts it only where the cell's figures stand on lines too.
        text = layer.text if figures[1].joint == "\n" else layer.text.replace("\n", " ")
        if layer.role == "label" and (span := _part(text, figures.index(phrases[index]), len(figures))):
            return [*layers[:position], *_divided(layer, span, phrases[index]), *layers[position + 1 :]]
    return layers


def _part(text: str, index: int, count: int) -> tuple[int, int] | None:
    for separator in _SEPARATORS:
        cuts = [match.span() for match in separator.finditer(text)]
        if len(cuts) == count - 1:
            return cuts[index - 1][1] if index else 0, cuts[index][0] if index < len(cuts) else len(text)
    return None


def _is_shared(term: Term, layer: Layer) -> bool:
    """Parts that repeat one format differ in the other words: "FP16 | FP16 sparse", "FP64 | FP64 matrix"."""
    if len([other for other in layer.terms if other.values("format")]) > len(layer.values("format")):
        return not any(
            term.values(kind) for kind in (_NEVER_SHARED if layer.values("sparsity") else ("engine",))
        )
    return len(layer.values("format")) > 1 or not term.values("sparsity")


def _divided(layer: Layer, span: tuple[int, int], phrase: Phrase) -> tuple[Layer, Layer]:
    """The figure's own part of the label, and what of the rest still bears on it."""
    inside = tuple(term for term in layer.terms if span[0] <= term.start < span[1])
    units = tuple(unit for unit in layer.units if span[0] < unit.end <= span[1])
    part = replace(layer, terms=inside, units=units, subjects=(), is_part=True)
    if not (units or phrase.found.number.unit) and any(term.values("part") for term in inside):
        return part, replace(layer, terms=inside, units=())  # The count of "NICs / bandwidth (Mbps)".
    return part, replace(
        layer, terms=tuple(term for term in layer.terms if term in inside or _is_shared(term, layer))
    )
