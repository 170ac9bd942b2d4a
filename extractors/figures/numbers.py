"""Text to numbers: each numeral with the unit, range, tolerance and bound beside it.

A figure is read whole, or it gets a `fault`. It is never read by a part.
"""

import re
import unicodedata
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

from ...facts.quantity import decimal_text
from ...facts.vocabulary import DECIMAL_PREFIXES
from ..lexicon import Lexicon
from .numerals import NUMBER_WORDS, PARTING_SIGNS, Number, numerals, with_plain_signs
from .separators import Style, decimal_style
from .units import WrittenUnit

__all__ = ["NUMBER_WORDS", "SIZE_LETTERS", "Number", "Style", "decimal_style", "find_numbers"]

_BEFORE_UNIT = re.compile(r"(?P<plus>\+)?(?:\s|-(?=[A-Za-z]))?")
_TIMES = re.compile(r"\s?[x×X](?![A-Za-z])|[x×](?=[A-Z])|\s?\*(?=\s?[0-9])")
_ADJECTIVE = re.compile(r"[A-Za-z][A-Za-z0-9/]{0,30}\s")
_THOUSANDS = re.compile(r"(?P<short>[Kk])(?![^\W_])|\s?(?P<word>thousand\b|hundred\b|[千万萬亿億])")
SIZE_LETTERS = {"M": "million", "B": "billion", "T": "trillion"}
_SIZE = re.compile(r" ?([MBT])(?![\w/]|[.-]\w)")
_ZEROS = {"hundred": 2, "万": 4, "萬": 4, "亿": 8, "億": 8}
_POWERS = {"million": 6, "billion": 9, "trillion": 12}
_MARGIN = r"\s?[.,]?[0-9]++(?:[.,][0-9]++)?(?:\s?%)?"
_EITHER_WAY = rf"(?:[±∓]|\+\s?/\s?[-−–]|\+[-−]|plus(?: or |/|-)minus){_MARGIN}"
_EACH_WAY = rf"\+{_MARGIN}\s?/?\s?[-−–]{_MARGIN}|[-−–]{_MARGIN}\s?/\s?\+{_MARGIN}"
_TOLERANCE = re.compile(rf"\s?(?P<open>\()?(?:{_EITHER_WAY}|{_EACH_WAY})")
_OTHER_DIVISOR = r"(?:k?Wh?|[Ww]atts?|[mc]?m|kg|h|hr|hour|min|day|mo|month|year|[mµμn]s|J|USD|\$)"
_OTHER_RATE = re.compile(rf"\s?/\s?{_OTHER_DIVISOR}(?![A-Za-z])|[ ·×]?[A-Za-z]{{0,3}}\^-?[0-9]|[·×]h\b")
_TIMES_FRACTION = re.compile(r"\s?[x×*]\s?1/[0-9]{1,2}(?![0-9/])")
_RANGE_SIGN = re.compile(r"\s?(?:[-–—−~…]|-{2,3}|\.{2,3})\s?|\s(?:to|through|bis|à)\s")
_BINDING_SIGN = re.compile(r"\s?[^\w\s/|¦,;:.()\[\]=→•·@&<>~≈≤≥\"“”、。$€£¥#—–−-]\s?|[-–−]")
"""Any sign but those that list numbers, or that open one."""
_SPACED_POINT = re.compile(r"(?:\A|: |\b(?:of|to|is) )[0-9]{1,2}(?: ?\.\s[0-9]{1,2}|,\s(?:[0-9]|[0-9]{3}))\Z")
_LEAD = re.compile(r"(?:(?<![-=])(?P<sign>[><]=|[~≈><≥≤])\s?|(?P<words>(?:[A-Za-z]+\.? ){1,3}))$")
_SIGNS = {
    **dict.fromkeys(("~", "≈"), "approximate"),
    **dict.fromkeys((">", "≥", ">="), "at_least"),
    **dict.fromkeys(("<", "≤", "<="), "at_most"),
}
_GLUED_TO_WORD = re.compile(r"(?:[a-z]{4}|[0-9][x×]|[a-z]-up|\b(?i:max|min|typ|ca|approx)\.)\Z")
_GLUED_TO_NAME = re.compile(r"(?:[A-Za-z_$€£¥#]|[A-Za-z][.]|[0-9]:)\Z")
_SPACED_THOUSANDS = re.compile(r"(?<![\w.,])[0-9]{1,3}(?: [0-9]{3})+(?![0-9])(?:[.,][0-9]+)?")
_FAULTY_OPENINGS = (
    (re.compile(r"(?:±|∓|\+/?[-−])\s?\Z"), "a tolerance"),
    (re.compile(r"(?:·[.,]|[.,]·|[0-9][.,·']?|(?<!\S)[.·])\Z"), "an unknown sign touches it"),
    (re.compile(r"\^ ?[({]?[-−+]?\Z"), "an exponent"),
)
_MINUS = re.compile(r"(?<![\w%])(?<![\w%] )−\Z")
_DASHED = re.compile(r"(?:\A|[(:|] ?)[-–+]\Z")
_GOES_ON = re.compile(r".\^|[0-9](?:[.,·']?[0-9]|[¼-¾⅐-⅞])")
_FIRST, _SECOND_IN_BRACKETS = re.compile(r"[0-9] ?\(\Z"), re.compile(r"\) ?(?=[A-Za-z]*O[Pp][Ss])")
"""The two rates of "312 (624) TFLOPS" share their unit."""
_LOOK_BACK = 8
_WIDEST_DOUBTFUL_RANGE = 5
LONGEST_PER_CLOCK = 8
"""Digits."""


def find_numbers(text: str, lexicon: Lexicon, style: Style) -> list[Number]:
    numbers: list[Number] = []
    text = _join_thousands(with_plain_signs(text), lexicon)
    for numeral in numerals(text, style):
        if numbers and numeral.start < numbers[-1].end:
            continue
        number = _with_tolerance(text, numeral, lexicon)
        before = text[max(0, number.start - _LOOK_BACK) : number.start]
        if _is_part_of_name(before, number):
            if _is_run_together(text, numeral, number):
                numbers.append(replace(number, fault="run together with the word before it"))
        elif number.unit or number.times or not text[number.end : number.end + 1].isalpha():
            if numbers and (joined := _range(text, numbers[-1], number)):
                numbers[-1] = _with_neighbours(text, joined)
            else:
                if numbers and _may_go_on(text, numbers[-1], numeral):
                    number = replace(number, unsure="it may be the end of a longer figure", twofold=None)
                numbers.append(_with_neighbours(text, _hedged(text, number, lexicon)))
    return numbers


def _join_thousands(text: str, lexicon: Lexicon) -> str:
    def joined(match: re.Match[str]) -> str:
        return match[0].replace(" ", "\u202f") if _is_one_number(text, match, lexicon) else match[0]

    return _SPACED_THOUSANDS.sub(joined, text)


def _is_one_number(text: str, match: re.Match[str], lexicon: Lexicon) -> bool:
    """A plain space groups digits in "1 307 TFLOPS", but not after a name or in "8 400G ports"."""
    after = text[match.end() : match.end() + 40]
    if " 0" in match[0]:
        return True
    if word := re.search(r"[A-Z][A-Za-z]* $", text[max(0, match.start() - 16) : match.start()]):
        kinds = {meaning.kind for meaning in lexicon.meanings(word[0])}
        if not kinds & {"metric", "weak"}:
            return False
    is_count = len(match[0]) < 6 and re.match(r"\s?(?:GB|W)\b(?!/).{1,30}s\b", after)
    return not (is_count or re.match(r"\s?(?:G|Gb|Gbps|GbE|Gb/s)\b", after))


def _is_part_of_name(before: str, number: Number) -> bool:
    if number.spelled or (number.unit and _GLUED_TO_WORD.search(before)):
        return False
    hyphenated = re.search(r"[A-Z][0-9]{0,4}-\Z" if number.unit else r"[A-Za-z]-\Z", before)
    # In "350W-400W" the capital before the hyphen is a unit.
    is_range = number.unit and re.search(rf"(?<![A-Za-z0-9])[0-9.,]+ ?{re.escape(number.unit)}-\Z", before)
    return bool(_GLUED_TO_NAME.search(before) or (hyphenated and not is_range))


def _is_run_together(text: str, numeral: Number, number: Number) -> bool:
    """In "HBM423.3 TB/s" and "TDP700W" nobody can tell where the figure begins. "FP16 TFLOPS" has none."""
    if number.unit in (None, "billion") or number.doubt or text[number.end : number.end + 1].isalnum():
        return False
    if not re.match(r"[A-Za-z.]", text[number.start - 1]):
        return False
    return "." in text[number.start - 1 : numeral.end] or text[numeral.end].isalpha() or len(number.value) > 3


def _may_go_on(text: str, bare: Number, numeral: Number) -> bool:
    """In "96+32 GB", "900-1.2 TB/s" and "3. 2 TB/s" the unit is not the last number's alone."""
    if bare.unit or bare.times or bare.spelled or numeral.spelled:
        return False
    is_bound = _BINDING_SIGN.fullmatch(text, bare.end, numeral.start)
    return bool(is_bound or _SPACED_POINT.search(text, max(0, bare.start - 3), numeral.end))


def _with_neighbours(text: str, number: Number) -> Number:
    """What touches a figure on either side may make it another one."""
    if number.fault or number.spelled:
        return number
    if not number.unit and re.match(r"(?:10|2) ?(?:\^|\*\*)", text[number.start : number.end]):
        return replace(number, fault="a power without a unit")
    before = text[max(0, number.start - _LOOK_BACK) : number.start]
    for opening, fault in _FAULTY_OPENINGS:
        if opening.search(before):
            return replace(number, fault=fault)
    after = text[number.end : number.end + 1]
    if _is_unknown_sign(before[-1:]) or _is_unknown_sign(after) or _GOES_ON.match(text, number.end - 1):
        return replace(number, fault="an unknown sign touches it")
    if number.unit and _is_torn(text, before, number):
        return replace(number, fault="its digits may be torn apart")
    return number if number.unit == "%" else _with_sign(before, number)


def _with_sign(before: str, number: Number) -> Number:
    """No specification is negative, but a dash may be a bullet."""
    if _MINUS.search(before):
        return replace(number, fault="a negative number")
    if _DASHED.search(before):
        return replace(number, unsure="its sign may make it a difference", twofold=None)
    return number


def _is_unknown_sign(sign: str) -> bool:
    if not sign or sign.isascii() or sign in PARTING_SIGNS or "ARROW" in unicodedata.name(sign, ""):
        return False
    return sign == "\ufffd" or unicodedata.category(sign) == "Sm"


def _is_torn(text: str, before: str, number: Number) -> bool:
    """ "1, 024 GB" and "3 .2 TB/s"; and "2 × 1015 FLOPS", whose exponent was raised before it was copied."""
    written = text[number.start : number.end]
    if number.unit in ("FLOPS", "OPS") and re.match(r"10[12][0-9] ", written):
        return bool(re.search(r"[x×*] ?\Z", before))
    return bool(re.match(r"0[0-9]{2}|\.", written) and re.search(r"(?<![\w.])[0-9]+[.,]? \Z", before))


def _with_tolerance(text: str, numeral: Number, lexicon: Lexicon) -> Number:
    """ "700 ± 25 W", "(700 ± 25) W" and "700 W ± 5%" are all 700 W."""
    if tolerance := _TOLERANCE.match(text, numeral.end):
        end = tolerance.end() + text.startswith(")", tolerance.end())
        return _with_unit(text, replace(numeral, end=end), lexicon)
    number = _with_unit(text, numeral, lexicon)
    if number.unit and (tolerance := _TOLERANCE.match(text, number.end)):
        end = _with_unit(text, replace(numeral, end=tolerance.end()), lexicon).end
        return replace(number, end=end + bool(tolerance["open"] and text.startswith(")", end)))
    return number


def _with_unit(text: str, number: Number, lexicon: Lexicon) -> Number:
    if times := _TIMES.match(text, number.end):
        return replace(number, end=times.end(), times=True)
    number = _in_thousands(text, number)
    gap = _BEFORE_UNIT.match(text, number.end)
    assert gap is not None
    if gap["plus"] and not text[number.end + 1 : number.end + 2].isdigit():
        number = replace(number, hedge="at_least", end=number.end + 1)
    if (size := _SIZE.match(text, number.end)) and _is_size(text, number, size, lexicon):
        return replace(number.in_unit(SIZE_LETTERS[size[1]]), end=size.end())
    unit = lexicon.units.at(text, gap.end())
    if unit and not (number.spelled and (unit.doubt or unit.name == "bit")):
        return _measured_in(text, number, unit, lexicon)
    if (close := _SECOND_IN_BRACKETS.match(text, number.end)) and _FIRST.search(text[: number.start][-4:]):
        unit = lexicon.units.at(text, close.end())
        return _measured_in(text, number, unit, lexicon) if unit and not unit.doubt else number
    late = None if number.spelled else _unit_after_adjectives(text, gap.end(), lexicon)
    # "64 FP32 FLOPS" are those of one clock.
    if late and (late[1].name != "FLOPS" or number.power or len(number.value) > LONGEST_PER_CLOCK):
        return replace(number.in_unit(late[1].name), end=late[1].end, inner=(number.end, late[0]))
    return number


def _is_size(text: str, number: Number, size: re.Match[str], lexicon: Lexicon) -> bool:
    """ "1.2T transistors" is no line rate, and "4,000M" no model's number."""
    noun = lexicon.first(text[size.end() : size.end() + 24])
    is_counted = noun is not None and "transistors" in noun.values("metric")
    return is_counted or (size[0] == "M" and not text[number.start : number.end].isalnum())


def _in_thousands(text: str, number: Number) -> Number:
    if not (size := _THOUSANDS.match(text, number.end)):
        return number
    value = decimal_text(Fraction(Decimal(number.value).scaleb(_ZEROS.get(size["word"], 3))))
    return replace(number, end=size.end(), value=value, hedge="approximate", twofold=None)


def _measured_in(text: str, number: Number, unit: WrittenUnit, lexicon: Lexicon) -> Number:
    # "208B transistors": a capital B that touches its digits stands for billion.
    name = "billion" if text[number.end : unit.end] == "B" else unit.name
    real = (
        lexicon.units.at(text, unit.end + 1) if name in _POWERS and text.startswith(" ", unit.end) else None
    )
    if real and not real.doubt and real.name not in _POWERS and text[number.end : unit.end] != "B":
        number, unit, name = replace(number, power=number.power + _POWERS[name]), real, real.name
    if other := _OTHER_RATE.match(text, unit.end):
        return replace(number, end=other.end(), unit=name, fault="its unit is part of another one")
    if share := _TIMES_FRACTION.match(text, unit.end):
        return replace(number, end=share.end(), unit=name, fault="multiplied by a fraction")
    plus = text[unit.end : unit.end + 2].rstrip() == "+"
    hedge = "at_least" if plus else number.hedge
    return replace(number.in_unit(name), end=unit.end, doubt=unit.doubt, hedge=hedge)


def _unit_after_adjectives(text: str, start: int, lexicon: Lexicon) -> tuple[int, WrittenUnit] | None:
    """Rates of operations put their qualifiers first: "40.3 peak PFLOPS", "667 BF16/FP16 TFLOPS"."""
    for _ in range(4):
        word = _ADJECTIVE.match(text, start)
        kinds = (
            {meaning.kind for term in lexicon.terms(word[0]) for meaning in term.meanings} if word else set()
        )
        if not word or not (
            kinds & {"format", "sparsity", "engine", "mode"} or lexicon.is_cue(word[0], "plain")
        ):
            return None
        start = word.end()
        if (unit := lexicon.units.at(text, start)) and unit.name.endswith("OPS") and len(unit.name) > 3:
            return start, unit
    return None


def _hedged(text: str, number: Number, lexicon: Lexicon) -> Number:
    lead = _LEAD.search(text[max(0, number.start - 24) : number.start])
    if lead and lead["sign"]:
        return replace(number, hedge=_SIGNS[lead["sign"]])
    words = lead["words"].replace(".", "").split() if lead else []
    for first in range(len(words)):
        for hedge in ("approximate", "at_least", "at_most"):
            # "Over 7 links" names a path, not a bound.
            if lexicon.is_cue(" ".join(words[first:]), hedge) and (number.unit or words[first:] != ["over"]):
                return replace(number, hedge=hedge)
    return number


def _prefixed(unit: str | None) -> tuple[int, str | None]:
    """The power of ten that a unit's prefix stands for, and the rest of it."""
    if unit and (prefix := unit[0].replace("k", "K")) in DECIMAL_PREFIXES and unit[1:2].isupper():
        return 3 * (DECIMAL_PREFIXES.index(prefix) + 1), unit[1:]
    return 0, unit


def _range(text: str, low: Number, high: Number) -> Number | None:
    """ "350-400 W" is one figure; "from 19.6 to 23.3 TB/s" is a change between two."""
    if low.fault or high.fault or low.times or low.low or low.spelled:
        return None
    (low_power, low_base), (high_power, high_base) = _prefixed(low.unit or high.unit), _prefixed(high.unit)
    if low_base != high_base or high_power - low_power not in (0, 3):
        return None
    lead = text[max(0, low.start - 24) : low.start].lower()
    is_between = lead.endswith("between ") and text[low.end : high.start] == " and "
    if not (is_between or _RANGE_SIGN.fullmatch(text, low.end, high.start)):
        return None
    low = low.in_unit(low.unit or high.unit)
    bottom = Decimal(low.value).scaleb((low.power - high.power if low.power else 0) + low_power - high_power)
    if bottom >= Decimal(high.value) or (
        lead.endswith("from ") and not re.search("rang|config|adjust", lead)
    ):
        return None
    # In "PCIe 5.0 - 128 GB/s" and "50 MB - 96 GB" the dash only parts two things.
    is_version = re.search(
        r"[a-z] [0-9](?:\.[0-9])? [-–—] \Z", text[max(0, low.start - 2) : high.start].lower()
    )
    if (is_version or low_power != high_power) and _WIDEST_DOUBTFUL_RANGE * bottom < Decimal(high.value):
        return None
    unsure = high.unsure or low.unsure
    return replace(high, start=low.start, low=f"{bottom:f}", hedge=low.hedge, unsure=unsure, twofold=None)
