"""Digits to a value. A numeral takes in every sign between its digits, or is refused whole."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction

from ...facts.quantity import decimal_text
from .separators import Style, Twofold, read_digits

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

_SAME_SIGNS = {
    "×": "✕✖⨯⋅∙╳∗",
    "~": "∼～〜˜",
    "≈": "≃≅≒",
    "≥": "≧⩾≳",
    "≤": "≦⩽≲",
    "–": "‒―﹘",
    "/": "∕",
    ".": "٫․",
}
_PLAIN_SIGNS = str.maketrans({odd: sign for sign, odds in _SAME_SIGNS.items() for odd in odds})
_OTHER_DIGIT = re.compile(r"(?![0-9])\d")
_POINT_OR_NOT = re.compile(r"(?<=[0-9])[⋅∙•](?=[0-9])(?!10\^)")

PARTING_SIGNS = '-–—−~…/\\|¦+±×*÷=≈<>≤≥→←⇒⟶➔➜↔:;、。()[]{}%&@•"“”$€£¥#'
"""These stand between two numbers. Any other sign between digits belongs to one."""

_FRACTIONS = {"½": "5", "¼": "25", "¾": "75"}
_VULGAR = "¼-¾⅐-⅞"
_JOINER = rf"(?!\.\.)(?:[^\w\s{re.escape(PARTING_SIGNS)}]|_(?=[0-9]{{3}}(?![0-9])))"
_THIN_GROUP = r"[\u202f\u2009\u00a0](?=[0-9]{3}(?![0-9]))"
_LEADING_POINT = r"(?<![\w.,·)\]%])[.·]|\A,"
_TEN = r"\s?(?:[xX×*·]|\\times|\\cdot)\s?10"
_TO_THE = r"(?:\s?\^\s?|\*\*)"
_DIGITS = rf"(?:{_LEADING_POINT})?[0-9]++(?:(?!{_TEN}{_TO_THE})(?:{_JOINER}|{_THIN_GROUP})[0-9]++)*+"
_POWER = r"[-−–+]?[0-9]{1,3}+(?![.,]?[0-9])"
_EXPONENT = (
    rf"(?:[eE]|\s[eE](?=[-−+])|{_TEN}(?:{_TO_THE}|E))(?P<open>[({{])?(?P<power>{_POWER})(?(open)[)}}])"
)
_WHOLE_POWER = r"(?P<held>[({])?(?P<exponent>\+?[0-9]{1,2}+)(?![.,]?[0-9])(?(held)[)}])"
_BARE_POWER = rf"(?P<base>10|2){_TO_THE}{_WHOLE_POWER}"
_DATE = r"(?:19|20)[0-9]{2}-[01][0-9]-[0-3][0-9](?![0-9])"
_SMALL_FRACTION = r"(?<![/\w.,])(?:[0-9]{1,3}[ -])?(?:1/(?:[2348]|16|32|64)|3/[48])(?![.,/]?[0-9])"
_WORDS = "|".join(sorted(NUMBER_WORDS, key=len, reverse=True))
_INITIALS = "".join(sorted({word[0] for word in NUMBER_WORDS}))
_LARGER_WORD = rf"hundred|thousand|dozen|and a half|point (?:{_WORDS})"
_MORE_WORDS = rf"(?:[ -](?:{_LARGER_WORD})(?:(?: and)?[ -](?:{_WORDS}))*+\b)*+"
_NUMERAL = re.compile(
    rf"(?=[0-9.,·{_VULGAR}])(?:(?P<date>{_DATE})|{_BARE_POWER}|(?P<fraction>{_SMALL_FRACTION})"
    rf"|(?P<whole>[0-9]{{1,9}}+ ?)?(?P<vulgar>[{_VULGAR}])|(?P<digits>{_DIGITS})(?:{_EXPONENT})?)"
    rf"|(?i:\b(?=[{_INITIALS}])(?P<word>{_WORDS})"
    rf"(?:(?:-|(?<=ty) )(?P<ones>{_WORDS}))?\b(?P<more>{_MORE_WORDS}))"
)
_GROUPED = re.compile(r"[0-9]{1,3}(?:[\u202f\u2009\u00a0'’_٬][0-9]{3})++(?:[.,][0-9]++)?")
_POINTED = re.compile(r"[0-9.,]++|[0-9]*+·(?:[0-9]{1,2}|[0-9]{4,})|0?·[0-9]{3}")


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
    """Of ten, from e-notation. Never negative."""
    times: bool = False
    """Followed by a multiplication sign: "8x"."""
    spelled: bool = False
    fault: str | None = None
    """Why the digits cannot be read."""
    unsure: str | None = None
    """Why `value` is only the likelier of two readings."""
    inner: tuple[int, int] | None = None
    """Words between the digits and the unit: "1,299 FP8 TFLOPS"."""
    twofold: Twofold | None = None

    @property
    def is_whole(self) -> bool:
        return self.value.isdigit() and not self.fault

    def in_unit(self, unit: str | None) -> "Number":
        """With its own unit, or one that a label lends it. A unit may settle what `2,765` means."""
        if not self.twofold:
            return self if unit == self.unit else replace(self, unit=unit)
        value, unsure = self.twofold.choose(unit)
        return replace(self, unit=unit, value=value, unsure=unsure)


def with_plain_signs(text: str) -> str:
    """One spelling for each sign and digit. The length stays."""
    if text.isascii():
        return text
    # In a calculation a raised dot multiplies. Elsewhere it is a decimal point, and its look-alikes may be.
    text = text.replace("·", "×") if "=" in text else _POINT_OR_NOT.sub("\ufffd", text)
    return _OTHER_DIGIT.sub(lambda digit: str(unicodedata.digit(digit[0])), text.translate(_PLAIN_SIGNS))


def numerals(text: str, style: Style) -> Iterator[Number]:
    for match in _NUMERAL.finditer(text):
        if not match["date"]:
            yield _spelled(match) if match["word"] else _written(match, style)


def _spelled(match: re.Match[str]) -> Number:
    value = sum(NUMBER_WORDS.get(word.lower(), 0) for word in match.group("word", "ones") if word)
    fault = "spelled out in several words" if match["more"] else None
    return Number(*match.span(), str(value), spelled=True, fault=fault)


def _written(match: re.Match[str], style: Style) -> Number:
    start, end = match.span()
    if match["base"] == "10":
        return Number(start, end, "1", power=int(match["exponent"]))
    if match["base"]:
        return Number(start, end, str(2 ** int(match["exponent"])))
    if decimals := _FRACTIONS.get(match["vulgar"]):
        return Number(start, end, f"{int(match['whole'] or 0)}.{decimals}")
    if match["fraction"]:
        value = decimal_text(sum(map(Fraction, re.split("[ -]", match[0])), Fraction()), places=6)
        return Number(start, end, value, fault="a fraction, or two figures")
    if match["vulgar"]:
        return _refused(match, "a fraction")
    return _with_digits(match, style)


def _with_digits(match: re.Match[str], style: Style) -> Number:
    written = match["digits"]
    if len(written) > MOST_DIGITS:
        return Number(*match.span(), "0", fault="too many digits")
    if not (_POINTED.fullmatch(written) or _GROUPED.fullmatch(written)):
        return _refused(match, "an unknown sign stands between its digits")
    digits = read_digits(written.replace("·", "."), style)
    if digits is None:
        return _refused(match, "ambiguous separators")
    if not match["power"]:
        twofold = digits if isinstance(digits, Twofold) else None
        return Number(*match.span(), str(digits), twofold=twofold).in_unit(None)
    mantissa = digits.decimal if isinstance(digits, Twofold) else digits
    power = int(re.sub("[−–]", "-", match["power"]))
    if abs(power) > MOST_DIGITS + 6:
        return _refused(match, "too many digits")
    return Number(*match.span(), f"{Decimal(mantissa).scaleb(min(power, 0)):f}", power=max(power, 0))


def _refused(match: re.Match[str], fault: str) -> Number:
    return Number(*match.span(), re.sub(r"[^0-9]", "", match[0])[:MOST_DIGITS] or "0", fault=fault)
