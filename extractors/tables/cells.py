"""What a cell looks like by itself: a value, a label, a unit."""

import re

from ..lexicon import Lexicon
from ..products.texts import BLANK, Named, remembered

Row = tuple[Named, ...]

LONGEST_LABEL = 100
LONGEST_VALUE = 80

_MEASURING = {"metric", "weak", "part", "format", "sparsity", "engine"}
_OPENING = re.compile(r"(?i)\s*(?:up[ -]to|max\.?|about|approx\.?|over)?[\s~≈<>≥≤(]*")


def opens_with_number(cell: Named) -> bool:
    numbers = cell.passage.numbers
    if not numbers or cell.plain[numbers[0].start] == BLANK:
        return False
    return _OPENING.fullmatch(cell.text, 0, numbers[0].start) is not None and not re.match(
        r"-?bit [a-z]|-[A-Za-z]{3}|[a-z]+[.-][0-9]", cell.text[numbers[0].start :].lstrip("0123456789")
    )


@remembered
def is_value(cell: Named) -> bool:
    """It opens with a number, or holds a figure outside any name or bracket."""
    outside = (each for each in cell.passage.numbers if each.unit and cell.plain[each.start] != BLANK)
    is_named = bool(cell.mentions) and cell.mentions[0].lead == 0
    return opens_with_number(cell) or (
        not is_named and any("(" not in cell.text[: each.start] and each.unit != "bit" for each in outside)
    )


@remembered
def is_label(cell: Named, lexicon: Lexicon) -> bool:
    """It names something that can be measured."""
    if len(cell.text) > LONGEST_LABEL or is_value(cell):
        return False
    words = re.sub(rf"{BLANK}+ ?\w*|\b[a-z]+(?:0[0-9]|-?\[[0-9])\S*", "", cell.plain)
    measures = any(kind in _MEASURING for term in lexicon.terms(words) for kind, _ in term.meanings)
    return measures or bool(lexicon.units.in_label(words))


def is_limit(cell: Named) -> bool:
    return re.fullmatch(r"(?i)(?:min(?:imum)?|typ(?:ical)?|nom(?:inal)?)\.?", cell.text) is not None


def singular_scale(text: str) -> str:
    """A column of units says "millions" where a figure says "million"."""
    return text[:-1] if text.lower().endswith("illions") else text


def is_unit(cell: Named, lexicon: Lexicon) -> bool:
    text = singular_scale(cell.text.strip("()[] "))
    unit = lexicon.units.at(text, 0)
    return unit is not None and unit.end == len(text)


def unknown_words(text: str, lexicon: Lexicon) -> list[str]:
    """The words that are neither in the vocabulary, nor a name, nor a unit."""
    known = [(term.start, term.end) for term in lexicon.terms(text)]
    known += [(start, unit.end) for start, unit in lexicon.units.in_label(text)]
    words = re.finditer(r"[^\W\d_]{3,}", text)
    return [
        word[0]
        for word in words
        if not any(start < word.end() and word.start() < end for start, end in known)
    ]
