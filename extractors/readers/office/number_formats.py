"""A cell's number as its format shows it. The format may carry the unit, and says which digits count."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal

_LITERAL = r'"[^"]*"|\\.|[_*].|\[[^\]]*\]'
_SECTION = re.compile(rf"((?:{_LITERAL}|[^;])*)(?:;|\Z)")
_DIGITS = r"(?P<whole>[#?0][#?0,]*?|(?=\.[#?0]))(?:\.(?P<decimals>[#?0]*))?(?P<scale>,*)(?![#?0,.])"
_TOKEN = re.compile(rf"{_LITERAL}|(?P<general>(?i:general)|@)|{_DIGITS}(?P<exponent>[Ee][-+][#0]+)?|.")
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?\d+(?:\.\d+)?)\]")
_GENERAL_DIGITS = 10
_WIDE = Context(prec=400, rounding=ROUND_HALF_UP)


def shown(value: float, number_format: str) -> str:
    """With a decimal point, and without the separators of thousands, which depend on who opens the file."""
    number = Decimal(f"{value:.15g}") if isinstance(value, float) else Decimal(value)
    section, is_signed = _section(number, number_format)
    tokens = list(_TOKEN.finditer(section))
    places = [token for token in tokens if token["general"] or token["whole"] is not None]
    if len(places) > 1:  # A fraction, a telephone number or the like.
        last = "".join(_literal(token[0]) for token in tokens if token.start() >= places[-1].end())
        return _general(number) + last
    number = number.scaleb(2 * sum(token[0] == "%" for token in tokens))
    text = "".join(_digits(abs(number), token) if token in places else _literal(token[0]) for token in tokens)
    return ("-" if number < 0 and is_signed else "") + text.strip()


def with_text(text: str, number_format: str) -> tuple[str, str]:
    """What a format such as `@" GB"` puts before and after a cell's text."""
    for section in _SECTION.findall(number_format):
        tokens = [token[0] for token in _TOKEN.finditer(section)]
        if "@" in tokens and text.strip():
            at = tokens.index("@")
            return "".join(map(_literal, tokens[:at])), "".join(map(_literal, tokens[at + 1 :]))
    return "", ""


def _section(number: Decimal, number_format: str) -> tuple[str, bool]:
    """The part of a format that applies, and whether the number brings its own minus sign."""
    sections = [match[1] for match in _SECTION.finditer(number_format or "General") if match[0]]
    if _CONDITION.search(number_format):
        return next((section for section in sections if _applies(section, number)), "General"), True
    if number < 0 and len(sections) > 1 and "@" not in sections[1]:
        return sections[1], False
    return sections[2 if number == 0 and len(sections) > 2 else 0], True


def _applies(section: str, number: Decimal) -> bool:
    if not (condition := _CONDITION.search(section)):
        return True
    sign = {-1: "<", 0: "=", 1: ">"}[int(number.compare(Decimal(condition[2])))]
    return sign in condition[1]


def _literal(token: str) -> str:
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    return {'"': token[1:-1], "\\": token[1:], "_": " ", "*": "", "[": ""}.get(token[0], token)


def _general(number: Decimal) -> str:
    places = max(0, _GENERAL_DIGITS - 1 - number.adjusted())
    return f"{_rounded(number, places).normalize(_WIDE):f}"


def _rounded(number: Decimal, places: int) -> Decimal:
    return number.quantize(Decimal(1).scaleb(-places), context=_WIDE)


def _digits(number: Decimal, token: re.Match[str]) -> str:
    if token["general"]:
        return _general(number)
    decimals = (token["decimals"] or "")[:30]
    number = number.scaleb(-3 * len(token["scale"]))
    power = number.adjusted() if token["exponent"] and number else 0
    whole, _, tail = f"{_rounded(number.scaleb(-power), len(decimals)):f}".partition(".")
    tail = tail.rstrip("0").ljust(decimals.rfind("0") + 1, "0")
    return whole + (f".{tail}" if tail else "") + (f"E{power:+03}" if token["exponent"] else "")
