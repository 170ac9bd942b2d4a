"""Whether a point or a comma is the decimal sign: `1.200` and `2,765` can each be two numbers."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

Style = Literal["point", "comma", "mixed", "likely point", "likely comma", "open"]
"""A document's decimal sign. It is only `likely` by its language or format, and `open` without any sign."""

Support = Literal["firm", "usual", "weak", "none"]

UNSETTLED = "its separator could mark decimals or thousands"

_WHOLE_UNITS = frozenset({"W", "MHz", "MT/s", "bit"})
"""Nobody gives these to a thousandth, whatever the rest of the document does."""
_SMALL_UNITS = _WHOLE_UNITS | {"GB/s", "MB/s", "GB", "MB", "KB", "kB", "GiB", "MiB", "Gb/s", "GFLOPS"}
_LARGE_UNITS = frozenset({"TB/s", "PB/s", "Tb/s", "GHz", "kW", "MW", "EFLOPS"})

_BEFORE_UNIT = r"(?=\s?(?:[KMGTPEk][A-Za-z]?(?:B|b|Hz|W|FL|OP)|[TPE]F\b|W\b|%|[bm]illion|(?i:tera|peta)))"
_LONGEST_SAMPLE = 10_000
_ENGLISH = re.compile(r"\b(?:the|and|with|of|for|is)\b")
_COMMA_LANGUAGE = re.compile(
    r"\b(?:und|der|mit|für|von|ist|eine?|bis zu|les|avec|pour|une|est|con|para|los|una|della|che|het|een|och"
    r"|não|jest|oraz|и|для|\w*(?:[Ss]peicher|[Ll]eistung|[Bb]andbreite)\w*|[Mm]émoire|[Mm]emoria)\b"
)


def _evidence(decimal: str, group: str) -> re.Pattern[str]:
    """The forms that can be read in one way only."""
    fraction = rf"(?:[0-9]++{decimal}(?:[0-9]{{1,2}}|[0-9]{{4,}}+)|(?:0|[0-9]{{4,}}+){decimal}[0-9]{{3}})"
    groups = rf"[1-9][0-9]{{0,2}}{group}[0-9]{{3}}(?:{group}[0-9]{{3}}|{decimal}[0-9]++)(?![.,]?[0-9])"
    return re.compile(rf"\A{fraction}\Z|(?<![\w.,])(?:{fraction}{_BEFORE_UNIT}|{groups})")


_POINT, _COMMA = _evidence(r"\.", ","), _evidence(",", r"\.")
_COMMA_THOUSANDS = re.compile(r"(?<![\w.,])[1-9],[0-9]{3}\s?(?:W|MHz|GB)\b")


class Twofold(NamedTuple):
    """The two values of a number such as `1.200`, and which one its document speaks for."""

    decimal: str
    thousands: str
    is_decimal: bool
    support: Support

    def choose(self, unit: str | None) -> tuple[str, str | None]:
        """The likelier value in this unit, and the reason if it is no more than that."""
        by_document = self.decimal if self.is_decimal else self.thousands
        if self.support == "usual":
            return by_document, UNSETTLED if unit in _LARGE_UNITS else None
        if self.support == "firm":
            is_odd = self.is_decimal and unit in _WHOLE_UNITS and self.decimal[1] == "."
            return (self.thousands, UNSETTLED) if is_odd else (by_document, None)
        by_unit = self.thousands if unit in _SMALL_UNITS else self.decimal if unit in _LARGE_UNITS else None
        is_settled = self.support == "weak" and by_unit == by_document
        return by_unit or by_document, None if is_settled else UNSETTLED


def decimal_style(texts: Iterable[str], declared: str | None = None) -> Style:
    """`declared` is the sign that the document's format or declared language points to."""
    commas = points = foreign = 0
    for text in (text[:_LONGEST_SAMPLE] for text in texts):
        commas += bool(_COMMA.search(text))
        points += bool(_POINT.search(text) or _COMMA_THOUSANDS.search(text))
        if not points and not commas:
            foreign += len(_COMMA_LANGUAGE.findall(text)) - len(_ENGLISH.findall(text))
    if commas:
        is_clear = commas > 2 * points and declared != "."
        return "comma" if is_clear else "point" if points > 2 * commas else "mixed"
    if points or declared == ".":
        return "point"
    return "likely comma" if declared == "," or foreign > 1 else "likely point" if foreign < 0 else "open"


def read_digits(written: str, style: Style) -> str | Twofold | None:
    """Plain digits. None where the separators make no number, as in a version or a list."""
    is_spaced = bool(re.search(r"[^0-9.,]", written))
    written = re.sub(r"[^0-9.,]", "", written)
    signs, groups = re.findall(r"[.,]", written), re.split(r"[.,]", written)
    if not signs:
        return written
    may_group = 0 < len(groups[0]) <= 3 and groups[0][0] != "0" and not is_spaced
    if len(signs) == 1:
        decimal = f"{groups[0] or 0}.{groups[1]}"
        return _twofold(decimal, signs[0], style) if may_group and len(groups[1]) == 3 else decimal
    has_decimals = signs[-1] != signs[0]
    thousands = groups[1:-1] if has_decimals else groups[1:]
    if not may_group or len(set(signs[:-1])) > 1 or any(len(group) != 3 for group in thousands):
        return None
    return groups[0] + "".join(thousands) + (f".{groups[-1]}" if has_decimals else "")


def _twofold(decimal: str, sign: str, style: Style) -> Twofold:
    """Without a sign to the contrary, a comma before three digits groups them."""
    supports: dict[Style, Support] = {"point": "firm", "comma": "firm", "mixed": "none"}
    if sign == ",":
        supports |= {"likely point": "firm", "open": "usual"}
    support = supports.get(style, "weak")
    return Twofold(decimal, decimal.replace(".", ""), (sign == ",") == style.endswith("comma"), support)
