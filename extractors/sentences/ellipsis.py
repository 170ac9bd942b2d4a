"""Bare numbers that leave their unit to a neighbour."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ..lexicon import QUALIFIERS, Lexicon
from ..products.shapes import YEAR
from ..products.texts import BLANK, Named
from .phrase import WAS, Phrase, sign_between

WIDEST_RATIO = 6
"""A number that differs more than this from a figure is not taken for its like."""

_LABEL = re.compile(r"(?:Gen|PCIe|Link|[x×]) ?\Z")
_OPENS = re.compile(
    rf"(?:\b(?:has|had|does|to|against|versus|vs\.?|and|or|instead of|just|only)|[,(]|{BLANK}(?:['’]s)?) ~?\Z"
)
_CLOSES = re.compile(rf"[.,;)](?![0-9])|\Z| (?:for|on|in) (?:[a-z]+ ){{0,2}}{BLANK}")
_EACH = re.compile(r" \(|[:,] ")
_QUALIFIED = re.compile(r" \(?(?:(?:at|in|for|of|when) )?")


def with_elided_units(named: Named, phrases: Sequence[Phrase], lexicon: Lexicon) -> list[Phrase]:
    text, is_prose = named.plain, named.passage.cell is None
    result = list(phrases)
    for index in reversed(range(len(result) - 1)):
        result[index] = _from_next(named, *result[index : index + 2])
    for index in range(1, len(result)):
        if _is_bare(result[index]) or (result[index].number.spelled and not result[index].count):
            result[index] = _from_earlier(
                text, result[index], result[max(0, index - 3) : index], is_prose, lexicon
            )
    return result


def _is_bare(phrase: Phrase) -> bool:
    number = phrase.number
    return not (number.unit or phrase.count or number.times or number.spelled or number.fault)


def _from_next(named: Named, one: Phrase, other: Phrase) -> Phrase:
    """ "96 and 144 GB", "4 or 8 GPUs". The 5 of "Gen 5 / 128 GB/s" is a label."""
    text, is_struck = named.plain, named.passage.content.is_struck(one.number.start, one.number.end)
    is_replaced = is_struck and text[one.number.end : other.number.start].isspace()
    sign = "→" if is_replaced else sign_between(text, one, other)
    if (
        not _is_bare(one)
        or sign is None
        or _LABEL.search(text[max(0, one.number.start - 12) : one.number.start])
    ):
        return one
    is_outside = ")" in text[other.number.start : other.number.end]
    if other.number.unit and (is_outside or sign not in (",", ";", "(")):
        return replace(one, number=replace(one.number.in_unit(other.number.unit), doubt=other.number.doubt))
    return replace(one, count=other.count) if one.number.is_whole and sign in ("or", ", or", "/") else one


def _from_earlier(
    text: str, phrase: Phrase, earlier: Sequence[Phrase], is_prose: bool, lexicon: Lexicon
) -> Phrase:
    """ "50 PFLOPS inference; 35 training", "936 GB/s on Kite, 1008 on Lark"."""
    number = phrase.number
    gap = _QUALIFIED.match(text, number.end)
    terms = lexicon.terms(text[gap.end() : gap.end() + 24]) if gap else ()
    is_qualified = any(not term.start and term.is_of(*QUALIFIERS) for term in terms[:1])
    if is_qualified and not number.spelled and (earlier[-1].number.unit or "").endswith("OPS"):
        return replace(phrase, number=number.in_unit(earlier[-1].number.unit))
    if WAS.search(text, earlier[-1].number.end, number.start) and text[number.end : number.end + 1] in (
        "",
        ")",
        "]",
    ):
        unit = earlier[-1].number.unit
        return replace(phrase, number=number.in_unit(unit)) if _is_near(earlier[-1], phrase) else phrase
    last = earlier[-1]
    if (
        last.count
        and last.count.part
        and _EACH.fullmatch(text, last.end, number.start)
        and text.startswith(" per ", number.end)
    ):
        return replace(phrase, count=last.count._replace(named=None, end=number.end))
    is_alone = _OPENS.search(text[max(0, number.start - 16) : number.start]) and _CLOSES.match(
        text, number.end
    )
    if number.spelled or not (is_prose and is_alone) or YEAR.fullmatch(text, number.start, number.end):
        return phrase
    like = (each for each in reversed(earlier) if (each.number.unit or each.count) and _is_near(each, phrase))
    if (source := next(like, None)) is None or (source.count and not number.is_whole):
        return phrase
    count = source.count._replace(named=None, end=number.end) if source.count and source.count.part else None
    return replace(phrase, number=number.in_unit(source.number.unit), count=count, elided=True)


def _is_near(one: Phrase, other: Phrase) -> bool:
    small, large = sorted(float(each.number.value) for each in (one, other))
    return large <= WIDEST_RATIO * small and not one.number.doubt
