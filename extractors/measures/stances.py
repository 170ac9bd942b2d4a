"""Whether a document asserts a figure, estimates it, measures it, or quotes it as old or wrong."""

import re

from ...facts.claim import Stance
from ..context import OWN, Context, Layer
from ..products.texts import BLANK

MOST_BETWEEN = 3
"""Words between "previously" and the figure that it is about."""

_QUOTING: tuple[Stance, ...] = ("wrong", "old", "estimated")
_MEASURED = {"phrase: measured", "label: measured", "section row: measured", "line: measured"}
_PRESENT = re.compile(rf"\b(?:now|has|is)\b|{BLANK}")


def stance_of(context: Context) -> Stance:
    number, content, signs = context.figure.number, context.figure.passage.content, context.signs
    if "replaced" in signs or content.is_struck(number.start, number.end):
        return "old"
    for stance in _QUOTING:
        if any(_says(layer, stance) for layer in context.near(*OWN, "label")):
            return stance
    is_reported = "sentence: measured" in signs and "phrase: specification" not in signs
    return "measured" if not context.count and (is_reported or _MEASURED & signs) else "asserted"


def _says(layer: Layer, stance: str) -> bool:
    """The word must be about the figure: "previously had 96 GB", not "previously announced, it has 96 GB"."""
    for term in (term for term in layer.terms if term.is_cue(stance)):
        between = layer.text[: term.start] if layer.role == "after" else layer.text[term.end :]
        if stance != "old" or (len(between.split()) <= MOST_BETWEEN and not _PRESENT.search(between)):
            return True
    return False
