"""Text to numbers: digits as people write them, with the unit, range and bound beside them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from ...facts.quantity import decimal_text
from ..lexicon import Lexicon
from .units import WrittenUnit

Style = Literal["point", "comma", "mixed"]
"""The decimal sign of a document."""

MOST_DIGITS = 24
_UP_TO_TWENTY = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty"
)
_TENS = "thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = (
    {word: value for value, word in enumerate(_UP_TO_TWENTY.split(), 1)}
    | {word: 10 * tens for tens, word in enumerate(_TENS.split(), 3)}
    | {"dual": 2, "quad": 4}
)

_DIGITS = r"[0-9]++(?:[.,][0-9]++|[\u202f\u2009\u00a0'’][0-9]{3}(?![0-9]))*+"
_EXPONENT = (
    r"(?:[eE]\+?(?P<power>[0-9]{1,2})(?![0-9A-Za-z])|\s?[x×*·]\s?10\^\+?(?P<tens>[0-9]{1,2})(?![0-9]))"
)
_WORDS = "|".join(sorted(NUMBER_WORDS, key=len, reverse=True))
_NUMBER = re.compile(
    rf"(?P<digits>{_DIGITS}){_EXPONENT}?|(?i:\b(?P<word>{_WORDS})(?:-(?P<ones>{_WORDS}))?\b)"
)
_BEFORE_UNIT = re.compile(r"(?P<plus>\+)?(?:\s|-(?=[A-Za-z]))?")
_TIMES = re.compile(r"\s?[x×X](?![A-Za-z])|[x×](?=[A-Z])|\s?\*(?=\s?[0-9])")
_ADJECTIVE = re.compile(r"[A-Za-z][A-Za-z0-9/]{0,30}\s")
_RANGE_SIGN = re.compile(r"\s?[-–—~]\s?|\sto\s")
_LEAD = re.compile(r"(?:(?<![-=])(?P<sign>[~≈><≥≤])\s?|(?P<words>(?:[A-Za-z]+\.? ){1,3}))$")
_SIGNS = {
    "~": "approximate",
    "≈": "approximate",
    ">": "at_least",
    "≥": "at_least",
    "<": "at_most",
    "≤": "at_most",
}
_GLUED_TO_WORD = re.compile(r"(?:[a-z]{4}|[0-9][x×]|[a-z]-up)\Z")
_GLUED_TO_NAME = re.compile(r"(?:[A-Za-z_$€£#^]|[A-Za-z][.]|[0-9]:)\Z")
_SPACED_THOUSANDS = re.compile(r"(?<![\w.,])[0-9]{1,3}(?: [0-9]{3})+(?:[.,][0-9]+)?")
_COMMA_DECIMAL = re.compile(r"(?<![0-9,])[0-9]+,[0-9]{1,2}(?:\s?[A-Za-z]|$)")
_POINT_DECIMAL = re.compile(r"(?<![0-9.A-Za-z])[0-9]+\.[0-9]{1,2}(?:\s?[KMGTPEk][A-Za-z]|$)")


@dataclass(frozen=True, slots=True)
class Number:
    start: int
    end: int
    value: str
    unit: str | None = None
    doubt: str | None = None
    low: str | None = None
    hedge: str | None = None
    """`approximate`, `at_least` or `at_most`."""
    power: int = 0
    """Of ten, from e-notation."""
    times: bool = False
    """Followed by a multiplication sign: "8x"."""
    spelled: bool = False
    fault: str | None = None
    """Why the digits cannot be read."""
    unsure: str | None = None
    """Why `value` is only the likelier of two readings."""
    inner: tuple[int, int] | None = None
    """Words between the digits and the unit: "1,299 FP8 TFLOPS"."""

    @property
    def is_whole(self) -> bool:
        return self.value.isdigit() and not self.fault


def decimal_style(texts: Iterable[str]) -> Style:
    commas = points = 0
    for text in texts:
        if len(text) < 10_000:
            commas += bool(_COMMA_DECIMAL.search(text))
            points += bool(_POINT_DECIMAL.search(text))
    if not commas or points > 2 * commas:
        return "point"
    return "comma" if commas > 2 * points else "mixed"


def read_digits(written: str, style: Style) -> str | None:
    """Plain digits, or None where the separators could mean two things or nothing."""
    written = re.sub(r"[^0-9.,]", "", written)
    signs = [sign for sign in written if sign in ".,"]
    if not signs:
        return written
    groups = re.split(r"[.,]", written)
    grouped = len(groups[0]) <= 3 and groups[0][0] != "0"
    if len(signs) == 1:
        could_group = grouped and len(groups[1]) == 3
        if could_group and style == "mixed":
            return None
        return (
            "".join(groups) if could_group and (signs[0] == ",") == (style == "point") else ".".join(groups)
        )
    has_decimals = signs[-1] != signs[0]
    thousands = groups[1:-1] if has_decimals else groups[1:]
    if not grouped or len(set(signs[:-1])) > 1 or any(len(group) != 3 for group in thousands):
        return None
    return groups[0] + "".join(thousands) + (f".{groups[-1]}" if has_decimals else "")


def find_numbers(text: str, lexicon: Lexicon, style: Style) -> list[Number]:
    numbers: list[Number] = []
    text = _join_thousands(text)
    for match in _NUMBER.finditer(text):
        if numbers and match.start() < numbers[-1].end:
            continue
        number = _with_unit(text, _plain(match, style), lexicon)
        before = text[max(0, number.start - 6) : number.start]
        if _is_part_of_name(before, number):
            # Text that ran together, "HBM423.3 TB/s": nobody can tell where the figure begins.
            if number.unit and not number.doubt and "." in number.value and before[-1].isupper():
                numbers.append(replace(number, fault="run together with the word before it"))
        elif number.unit or number.times or not text[number.end : number.end + 1].isalpha():
            if numbers and (joined := _range(text, numbers[-1], number)):
                numbers[-1] = joined
            else:
                numbers.append(_hedged(text, number, lexicon))
    return numbers


def _join_thousands(text: str) -> str:
    """A plain space groups digits only where the number opens its cell or follows a word: "1 307 TFLOPS"."""
    return _SPACED_THOUSANDS.sub(
        lambda match: (
            match[0]
            if re.search(r"[A-Z][A-Za-z]* $", text[max(0, match.start() - 16) : match.start()])
            or re.match(r"\s?(?:G|Gb|Gbps|GbE|Gb/s)\b", text[match.end() : match.end() + 6])
            or (
                len(match[0]) < 6
                and re.match(r"\s?(?:GB|W)\b(?!/).{1,30}s\b", text[match.end() : match.end() + 40])
            )
            else match[0].replace(" ", "\u202f")
        ),
        text,
    )


def _plain(match: re.Match[str], style: Style) -> Number:
    start, end = match.span()
    if match["word"]:
        value = sum(NUMBER_WORDS[word.lower()] for word in match.group("word", "ones") if word)
        return Number(start, end, str(value), spelled=True)
    if len(match["digits"]) > MOST_DIGITS:
        return Number(start, end, "0", fault="too many digits")
    digits = read_digits(match["digits"], style)
    if digits is None:
        return Number(start, end, re.sub(r"\D", "", match["digits"]), fault="ambiguous separators")
    return Number(start, end, digits, power=int(match["power"] or match["tens"] or 0))


def _is_part_of_name(before: str, number: Number) -> bool:
    if number.spelled or (number.unit and _GLUED_TO_WORD.search(before)):
        return False
    hyphenated = re.search(r"[A-Z][0-9]{0,4}-\Z" if number.unit else r"[A-Za-z]-\Z", before)
    return bool(_GLUED_TO_NAME.search(before) or hyphenated)


def _with_unit(text: str, number: Number, lexicon: Lexicon) -> Number:
    if times := _TIMES.match(text, number.end):
        return replace(number, end=times.end(), times=True)
    gap = _BEFORE_UNIT.match(text, number.end)
    assert gap is not None
    if gap["plus"] and not text[number.end + 1 : number.end + 2].isdigit():
        number = replace(number, hedge="at_least", end=number.end + 1)
    if text[number.end : number.end + 1] == "K" and not text[number.end + 1 : number.end + 2].isalnum():
        thousands = decimal_text(Fraction(number.value) * 1000)
        return replace(number, end=number.end + 1, value=thousands, hedge="approximate")
    unit = lexicon.units.at(text, gap.end())
    if unit and not (number.spelled and (unit.doubt or unit.name == "bit")):
        # "208B transistors": a capital B that touches its digits stands for billion.
        name = "billion" if text[number.end : unit.end] == "B" else unit.name
        plus = text[unit.end : unit.end + 2].rstrip() == "+"
        return replace(
            number, end=unit.end, unit=name, doubt=unit.doubt, hedge="at_least" if plus else number.hedge
        )
    if not number.spelled and (late := _unit_after_adjectives(text, gap.end(), lexicon)):
        return replace(number, end=late[1].end, unit=late[1].name, inner=(number.end, late[0]))
    return number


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
            return None if unit.name == "FLOPS" else (start, unit)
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


def _range(text: str, low: Number, high: Number) -> Number | None:
    """ "350-400 W" is one figure; "from 19.6 to 23.3 TB/s" is a change between two."""
    if low.fault or high.fault or low.times or low.low or low.spelled or low.unit not in (None, high.unit):
        return None
    lead = text[max(0, low.start - 24) : low.start].lower()
    is_between = lead.endswith("between ") and text[low.end : high.start] == " and "
    if not (is_between or _RANGE_SIGN.fullmatch(text, low.end, high.start)) or Fraction(
        low.value
    ) >= Fraction(high.value):
        return None
    if lead.endswith("from ") and not re.search(r"rang|config|adjust", lead):
        return None
    return replace(high, start=low.start, low=low.value, hedge=low.hedge)
