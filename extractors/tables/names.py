"""A key cell to the names of its products. A key names its product in full."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from ..lexicon import SYSTEM_NOUNS, Lexicon, Term
from ..products.mentions import Mention, find_mentions
from ..products.shapes import Shapes, Word
from ..products.texts import Named, remembered
from .cells import LONGEST_LABEL, is_value

Names = tuple[Mention, ...]

LONGEST_KEY = 90
MOST_WORDS = 6
"""Of a name that has no product's shape, such as a partition's."""

BRACKET = re.compile(r"\s?\((?P<inner>[^()]*)\)?")
_DESCRIPTION = re.compile(r"(?:\s(?:with|w/|using|for|[-–—@])\s|[;:]|,(?![^\[]*\])).*", re.DOTALL)
_ALTERNATIVES = re.compile(r"\s?/\s?|\s(?:and|or|&)\s")
_NO_NAME = re.compile(r"(?i)totals?|sum|n/?a|none|all|others?|[0-9]{4}-[0-9]{2}-[0-9]{2}|[-–—?]*")
_FIGURE = re.compile(r"[0-9]+-[a-z]|x[0-9]|[0-9]+x\b|[0-9.]+ ?[TP]?(?:OPS|W\b)")
_NUMBER_NAME = re.compile(
    r"(?:[0-9]{3}0|[0-9]{3}(?= ?[A-Z]))(?: ?[A-Z][A-Za-z]*)*(?: [0-9]+ ?GB?)?|[0-9]+[a-z]+[._-][\w.-]+"
)
_OTHER_MEASURE = re.compile(r"[%$€£°²]|(?i:\bper\b)|[a-z]/[a-z]|\A(?:in )?[a-zµ]{1,3}\Z")
MEASURING = {"format", "sparsity", "metric", "weak", "engine"}


def is_variant(text: str, lexicon: Lexicon) -> bool:
    """ "SXM5", "80GB PCIe"."""
    words = re.sub(r"[0-9]+ ?GB", "", text).split()
    return (
        bool(text)
        and len(words) < 3
        and all(lexicon.is_cue(word.rstrip("0123456789"), "variant") for word in words)
    )


@remembered
def has_own_measure(head: Named) -> bool:
    """Under "Kite (ms)" or "Kite (% of peak)", a bare number is not in the unit of its neighbours."""
    return any(
        _OTHER_MEASURE.search(match["inner"]) for match in BRACKET.finditer(head.plain[:LONGEST_LABEL])
    )


@remembered
def unit_bracket(cell: Named, lexicon: Lexicon) -> str:
    """The bracket of "Kite K2 (GB/s)" is a label for its figures, and no part of a name."""
    brackets = (match["inner"] for match in BRACKET.finditer(cell.plain))
    with_unit = (
        text for text in brackets if any(unit.name != "B" for _, unit in lexicon.units.in_label(text))
    )
    return next((f"({text})" for text in with_unit), "")


def is_number_name(cell: Named) -> bool:
    """ "3090", "3060 12GB", "1g.10gb": no figures, where their column holds names."""
    has_unit = any(number.unit and len(number.unit) > 1 for number in cell.passage.numbers[:1])
    return _NUMBER_NAME.fullmatch(cell.text) is not None and not (
        has_unit and " " in cell.text and cell.passage.numbers[0].start == 0
    )


def names_in(cell: Named, is_headed: bool, owner: Mention | None, shapes: Shapes) -> Names:
    """With `is_headed`, the cell is known to hold a name. `owner` is whose variant it may be."""
    lexicon, text = shapes.lexicon, cell.text.replace("\n", " ")
    is_record = text.count(": ") > 1
    if (
        is_record
        or len(text) > LONGEST_KEY
        or any(term.is_cue("commentary") for term in lexicon.terms(cell.plain))
    ):
        return ()
    if is_variant(text, lexicon) and owner and not cell.mentions:
        return (joined(owner, text, shapes),)
    if is_value(cell) and not cell.mentions and not (is_headed and is_number_name(cell)):
        return ()
    listed = [each for each in cell.mentions[:1] if each.name in shapes.catalogue and each.end == len(text)]
    if listed and not listed[0].lead:
        return (listed[0],)
    core = _DESCRIPTION.sub("", BRACKET.sub("", text)).strip()
    pieces = _ALTERNATIVES.split(core)
    if len(pieces) > 1 and all(find_mentions(piece, shapes) for piece in pieces):
        return tuple(name for piece in pieces for name in _whole_name(piece, False, shapes))
    names = tuple(_whole_name(core, is_headed, shapes))
    return _with_bracket(names, cell, shapes) or cell.mentions[:1]


def _with_bracket(names: Names, cell: Named, shapes: Shapes) -> Names:
    """In "Kite K2 (SXM)" the bracket is a part of the name, and in "Lark (K2)" it holds the product."""
    bracket = BRACKET.search(cell.text)
    if not names or not bracket:
        return names
    if is_variant(bracket["inner"], shapes.lexicon):
        return (joined(names[0], bracket["inner"], shapes),)
    inner = [each for each in cell.between(*bracket.span()) if each.is_numbered and not each.counted]
    return (inner[0],) if inner and not names[0].is_numbered and names[0].name in shapes.catalogue else names


def _whole_name(text: str, is_headed: bool, shapes: Shapes) -> Iterator[Mention]:
    """All of a cell's words but its maker's, its noun, and those that say what is measured."""
    words, mentions = shapes.words(text), find_mentions(text, shapes, prominent=True)
    first = mentions[0] if mentions else None
    if (first and len(words) > MOST_WORDS and first.is_numbered) or (
        first and first.noun_text.lower().startswith("based")
    ):  # A description.
        words = list(first.words)
    elif first:
        words = _around(first, words, text, shapes.lexicon)
    elif not is_headed or len(words) > MOST_WORDS or _NO_NAME.fullmatch(text):
        return
    makers = [word for word in words if word.shape == "maker"]
    words = [
        word for word in words if word not in makers or _is_needed(word, words, shapes.lexicon)
    ] or makers
    if words:
        gaps = [text[one.end : other.start] for one, other in pairwise(words)]
        name = "".join(
            word.text + (gap if len(gap) < 3 else " ") for word, gap in zip(words, [*gaps, ""], strict=True)
        )
        name += "]" * (name.count("[") > name.count("]"))
        vendors = (vendor for term in shapes.lexicon.terms(text) for vendor in term.values("vendor"))
        base = first or Mention(0, 0, (), "", 0)
        yield replace(
            base, words=tuple(words), name=name, vendor=base.vendor or next(vendors, None), counted=False
        )


def _is_needed(maker: Word, words: Sequence[Word], lexicon: Lexicon) -> bool:
    """A brand stays before a name that is none without it: "Oakline VII"."""
    after = next((word for word in words if word.start > maker.start), None)
    is_brand = any(kind == "brand" for kind, _ in lexicon.meanings(maker.text))
    return is_brand and after is not None and after.shape not in ("model", "maker")


def _around(name: Mention, words: Sequence[Word], text: str, lexicon: Lexicon) -> list[Word]:
    """The name's own words, and those before and after it that tell it from another."""
    spare = [term for term in lexicon.terms(text) if _is_spare(term, text, name)]
    stops = [term.start for term in spare if term.start >= name.end]
    stops += [word.start for word in words if word.start >= name.end and _ends_name(word, text)]
    stop = min(stops, default=len(text))
    return [
        word for word in words if word.end <= stop and not any(t.start <= word.start < t.end for t in spare)
    ]


def _is_spare(term: Term, text: str, name: Mention) -> bool:
    is_whole = not text[term.start - 1 : term.start].isalnum() and not text[term.end : term.end + 1].isalpha()
    is_joined = {text[term.start - 1 : term.start], text[term.end : term.end + 1]} & {"-", ".", "_"}
    if name.start <= term.start < name.end or not is_whole or is_joined or term.is_cue("variant"):
        return False
    word = text[term.start : term.end]
    if word.isupper() and word.endswith("PU") and word != "GPU" and not name.is_numbered:  # "Edge NPU"
        return False
    is_suffix = word.isupper() and term.is_of("metric") and term.end == len(text)  # "K2 NVLINK"
    if (term.is_of(*MEASURING) and not is_suffix) or term.is_cue("chip_noun"):
        return True
    is_after = term.start >= name.end
    is_filler = (
        term.is_cue("plain", "determiner", "node_filler")
        and name.is_numbered
        and (is_after or term.start == 0)
    )
    return is_filler or (is_after and term.is_cue("family_noun", "architecture_noun", *SYSTEM_NOUNS))


def _ends_name(word: Word, text: str) -> bool:
    is_prose = (
        word.text.islower() and text[word.start - 1] == " " and len(word.text) > 2 and word.text.isalpha()
    )
    return (
        is_prose
        or word.text == "Example"
        or (text[word.start - 1] == " " and bool(_FIGURE.match(text, word.start)))
    )


def spelt(mention: Mention) -> str:
    return f"{mention.name} {mention.noun_text}" if mention.noun in SYSTEM_NOUNS else mention.name


def joined(mention: Mention, more: str, shapes: Shapes) -> Mention:
    words = (*mention.words, *shapes.words(more))
    return replace(mention, name=f"{mention.name} {more}", words=words, noun="", noun_text="", counted=False)
