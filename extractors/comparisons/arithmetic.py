"""Written-out arithmetic: "72 × 432 GB = 31.1 TB", and "640 GB (8 × 80 GB)"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ...facts.claim import Figure
from ...facts.statement import Arithmetic
from ..figures.numbers import Number
from .known import Known, Place, clause_before

MOST_TERMS = 16
MOST_EXPLAINED = 4
LARGEST_COUNT = 128
"""A whole number without a unit is exact up to here, or as a power of two. Above, it may be rounded."""

_SIGNS = {
    "×": "*",
    "x": "*",
    "X": "*",
    "*": "*",
    "·": "*",
    "times": "*",
    "multiplied by": "*",
    "÷": "/",
    "/": "/",
}
_SIGNS |= {"divided by": "/", "+": "+", "plus": "+", "−": "-", "-": "-", "–": "-", "minus": "-"}
_SIGN = (
    r"[×*·÷/+−]|(?<![A-Za-z])(?:[xX]|times|plus|minus|multiplied by|divided by)(?![A-Za-z])|(?<= )[-–](?= )"
)
_NOUN = r"[A-Za-zµμ][\w-]{0,24}+(?:/[A-Za-z]{1,12}+){0,3}+"
_LABEL = rf"(?:/[A-Za-z]{{1,12}}+){{0,3}}+(?: ?\([A-Za-z][A-Za-z0-9 -]{{0,30}}+\)| {_NOUN}){{0,4}}?"
_STEP = re.compile(rf"(?P<label>{_LABEL})(?P<close>\){{0,3}}) ?(?P<sign>{_SIGN}) ?(?P<open>\({{0,3}})~?")
_END = re.compile(rf"(?P<label>{_LABEL})(?P<close>\){{0,3}})")
_EQUALS = re.compile(
    rf"(?P<label>{_LABEL})(?P<close>\){{0,3}}) ?(?P<sign>[=≈≃]|~=)"
    r"(?: (?:exactly|about|roughly|approximately))? ?(?P<open>\({0,3})~?"
)
_HEDGE = r"(?: (?:about|roughly|around|approximately|nearly|almost|just|over|under|exactly)){0,2} ~?"
_BRACKET = re.compile(rf"(?P<label>{_LABEL}) \((?P<open>)")
_HINT = re.compile(rf"(?:{_SIGN}) ?[(~]{{0,3}}\d")
_OPEN_BEFORE = re.compile(rf"(?:{_SIGN}|[\^√]|\d ?[-–,]|\d of|% of|\w\() ?\(*$|(?:sqrt|log2?|[A-Z]) \($")
_OPEN_AFTER = re.compile(rf"(?:{_LABEL})\){{0,3}} ?(?:{_SIGN}|\^) ?[(~]*(?:\d|[A-Za-z]\b)")


class _Chain(NamedTuple):
    """Numbers joined by operators: `numbers[first : last + 1]`."""

    first: int
    last: int
    form: str
    labels: tuple[str, ...]


def calculations(place: Place, known: Known) -> Iterator[Arithmetic]:
    if not _HINT.search(place.text):
        return
    text = place.text
    numbers = [_without_sign(number, text) for number in place.passage.numbers]
    index = 0
    while index < len(numbers):
        chain = _chain(text, numbers, index)
        index = chain.last + 1
        if 0 < chain.last - chain.first < MOST_TERMS:
            found = _with_result(place, numbers, chain, known) or _after_result(place, numbers, chain, known)
            others = [] if found and found.certain else _explained(place, numbers, chain, known)
            yield from [found] if found else ()
            yield from (each for each in others if each != found)


def _without_sign(number: Number, text: str) -> Number:
    """A sign that touches its digits, as in "8x80" and "7+ 1", is an operator here."""
    if number.hedge == "at_least" and text[number.end - 1] == "+":
        return replace(number, end=number.end - 1, hedge=None)
    if not number.times:
        return number
    return replace(number, end=number.start + len(text[number.start : number.end - 1].rstrip()), times=False)


def _chain(text: str, numbers: Sequence[Number], first: int) -> _Chain:
    last, form, labels = first, ["a"], []
    while last + 1 < len(numbers) and (
        step := _STEP.fullmatch(text, numbers[last].end, numbers[last + 1].start)
    ):
        form.append(f"{step['close']}{_SIGNS[step['sign']]}{step['open']}a")
        labels.append(step["label"])
        last += 1
    return _Chain(first, last, "".join(form), tuple(labels))


def _with_result(place: Place, numbers: Sequence[Number], chain: _Chain, known: Known) -> Arithmetic | None:
    """The result follows, after "=" or a word such as "gives"."""
    if chain.last + 1 == len(numbers):
        return None
    text, result = place.text, numbers[chain.last + 1]
    gap = text[numbers[chain.last].end : result.start]
    word = next(known.words.pattern("yields").finditer(gap[:80]), None)
    end = _EQUALS.fullmatch(gap)
    is_stated = end is not None
    if end is None and word and re.fullmatch(_HEDGE, gap[word.end() :]):
        end = _END.fullmatch(gap[: word.start()].rstrip(", "))
        # "2 x 400 Gb/s or 1 x 800 Gb/s" and "8 x 24 GB for 4 users" state no result.
        is_stated = word[0].lower() not in ("or", "for", "is") or gap.strip() == "is"
        is_stated = is_stated and "*" in chain.form.replace("+", "*")
    if end is None or _OPEN_AFTER.match(text, result.end):
        return None
    if "≈" in gap or "≃" in gap or "~" in gap:
        result = replace(result, hedge="approximate")
    chain = chain._replace(form=chain.form + end["close"], labels=(*chain.labels, end["label"]))
    before = text[max(0, numbers[chain.first].start - 12) : numbers[chain.first].start]
    return _arithmetic(place, numbers, chain, result, is_stated and not _OPEN_BEFORE.search(before), known)


def _after_result(place: Place, numbers: Sequence[Number], chain: _Chain, known: Known) -> Arithmetic | None:
    """The result comes first, before "=" or a bracket."""
    if not chain.first or (
        chain.first > 1
        and _STEP.fullmatch(place.text, numbers[chain.first - 2].end, numbers[chain.first - 1].start)
    ):
        return None
    text, result, last = place.text, numbers[chain.first - 1], numbers[chain.last]
    gap = text[result.end : numbers[chain.first].start]
    rest = text[last.end : last.end + 60]
    if _OPEN_AFTER.match(rest):
        return None
    if _EQUALS.fullmatch(gap):
        closing = re.match(r"\)*", rest)
        form = chain.form + (closing[0] if closing else "")
        return _arithmetic(place, numbers, chain._replace(form=form), result, bool(result.unit), known)
    if not _BRACKET.fullmatch(gap) or "*" not in chain.form.replace("+", "*"):
        return None
    # The parts in brackets after a link's or a supply's rate may count spares, or one direction.
    metrics = {claim.metric for claim in known.claims_at(place, result)}
    adds_up = bool(metrics & {"memory_capacity", "memory_bandwidth", "cache_capacity"}) and rest.startswith(
        ")"
    )
    units = [each.unit for each in numbers[chain.first : chain.last + 1] if each.unit]
    table = known.lexicon.vocabulary.unit_table
    is_alike = bool(units) and len({table.get(unit or "", ("",))[0] for unit in (*units, result.unit)}) == 1
    return _arithmetic(place, numbers, chain, result, adds_up and is_alike, known)


def _explained(place: Place, numbers: Sequence[Number], chain: _Chain, known: Known) -> Iterator[Arithmetic]:
    """A long calculation in brackets may explain any figure shortly before it. It can only confirm one."""
    text, start = place.text, numbers[chain.first].start
    if chain.last - chain.first < 2 or not text[:start].endswith("("):
        return
    opening = start - len(clause_before(text, 0, start))
    for result in numbers[max(0, chain.first - MOST_EXPLAINED) : chain.first]:
        if result.start >= opening and (found := _arithmetic(place, numbers, chain, result, False, known)):
            yield found


def _arithmetic(
    place: Place, numbers: Sequence[Number], chain: _Chain, result: Number, certain: bool, known: Known
) -> Arithmetic | None:
    terms = numbers[chain.first : chain.last + 1]
    form = _balanced(chain.form, place.text[max(0, terms[0].start - 3) : terms[0].start])
    operands = [_figure(place, number, "operand", known) for number in terms]
    stated = _figure(place, result, "stated result", known)
    if form is None or stated is None or None in operands:
        return None
    after = re.split(r"\. |\d", place.text[result.end : result.end + 40])[0]
    is_net = known.words.has(" ".join(after.split()[:3]), "net")
    return Arithmetic(
        operands=tuple(filter(None, operands)),
        form=form,
        result=stated,
        certain=certain
        and not is_net
        and _is_understood(place.text, terms, chain.labels, result, form, known),
        rebased=bool({"sparsity", "direction"} & known.words.qualifiers(after).keys()),
    )


def _is_understood(
    text: str, terms: Sequence[Number], labels: Sequence[str], result: Number, form: str, known: Known
) -> bool:
    noun = "" if result.unit else " ".join(text[result.end : result.end + 30].split()[:1])
    if known.words.has(" ".join([*labels, noun]), "unscaled"):
        return False
    if any(each.doubt or each.low for each in (*terms, result)):
        return False
    # "100 W + 20%" adds a share, not a number.
    if any(each.unit == "%" for each in terms) and re.search("[+-]", form):
        return False
    if any(each.unit for each in terms):
        # "8 x 400 Gb/s gives 4 rails" counts something else.
        return bool(result.unit) or "/" in form or not noun[:1].isalpha()
    # "A 16 x 16 tile" is a shape, and "32/8" a pair of settings.
    is_shape = bool(result.unit) and len(labels) == 2 and not labels[0] and bool(labels[1])
    is_pair = (
        form == "a/a" and " " not in text[terms[0].start : terms[1].start] and result.unit not in ("%", "x")
    )
    return not is_shape and not is_pair and not (any(each.spelled for each in terms) and "*" not in form)


def _balanced(form: str, before: str) -> str | None:
    """Takes in the brackets that open before the first number."""
    depth = lowest = 0
    for sign in form:
        depth += (sign == "(") - (sign == ")")
        lowest = min(lowest, depth)
    return "(" * -lowest + form if depth == lowest and before.endswith("(" * -lowest) else None


def _figure(place: Place, number: Number, label: str, known: Known) -> Figure | None:
    is_conversion = number.unit == "bit" and re.match(
        r" ?(?:per |/ ?)(?:byte|B)\b", place.text[number.end : number.end + 10]
    )
    number = replace(number, unit=None) if is_conversion else number
    quantity = known.quantity(number)
    if quantity is None:
        return None
    if label == "operand" and not number.unit and number.is_whole and not number.hedge:
        value = int(quantity.value)
        is_constant = value & (value - 1) == 0 or quantity.value.rstrip("0") == "1"
        quantity = quantity.model_copy(update={"exact": value <= LARGEST_COUNT or is_constant})
    figure = known.figure(quantity, place, number.start, number.end, label)
    claims = known.claims_at(place, number)
    return figure.model_copy(update={"claim": claims[0].id}) if claims else figure
