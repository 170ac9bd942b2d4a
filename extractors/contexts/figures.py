"""Which numbers of a sentence or cell are figures, and what they count or multiply."""

import re
from dataclasses import dataclass, replace
from itertools import islice

from ..figures.numbers import Number
from ..lexicon import Lexicon, Term
from ..products.cast import Member
from ..words.names import YEAR
from .nouns import counted_by
from .passage import Passage, covers, within

_LIST_SIGN = re.compile(r"\s?(?:[/|,;]|->|→|,? ?(?:and|or|versus|vs\.?|against|to)|\()\s?\n?")
_PCIE_NAME = r"PCI(?:e|[ -]Express|E)\s?(?:Gen\s?)?"
_PCIE = re.compile(rf"{_PCIE_NAME}(?P<generation>[3-7])(?:\.0)?(?![0-9])(?:,?\s?[x×]\s?(?P<lanes>4|8|16)\b)?")
_TIMES_COUNT = re.compile(r"(?: [A-Za-z][\w-]{0,12})? ?[x×*] ?")
_BASIS_AND_TIMES = re.compile(r" \(per \w+\) [x×] ")


@dataclass(frozen=True, slots=True)
class Found:
    number: Number
    end: int
    """Where its noun ends, for a count."""
    part: str | None = None
    """What it counts."""
    named: Member | None = None
    """The product that it counts, or that it describes within a count: "8 Kite 80 GB GPUs"."""
    each: str | None = None
    """It is multiplied by the count before it. The counted part, or "" where no noun tells."""
    holder: str | None = None
    """The system that a count describes: "72-GPU rack"."""
    metric: str | None = None
    borrowed: bool = False
    """Its unit is a neighbour's."""

    @property
    def kind(self) -> str:
        """The same for figures that could stand in one list: the unit less its prefix, or the part."""
        return re.sub(r"^[kKMGTPEZ]i?|FL", "", self.number.unit or "") + (self.part or "")


def find_figures(passage: Passage, start: int, end: int, lexicon: Lexicon, in_cell: bool) -> list[Found]:
    candidates = within(passage.numbers, start, end)
    numbers = _borrow_units(
        passage, [n for n in candidates if n.unit not in ("%", "x") and not _is_version(passage, n, lexicon)]
    )
    found: list[Found] = []
    for index, (number, borrowed) in enumerate(numbers):
        previous = found[-1] if found else None
        following = numbers[index + 1][0] if index + 1 < len(numbers) else None
        if number.unit or number.fault:
            found.append(_measurement(passage, Found(number, number.end, borrowed=borrowed), previous))
            continue
        figure = _bare_figure(passage, number, previous, following, (start, end), in_cell)
        if (
            previous
            and previous.number.unit
            and _TIMES_COUNT.fullmatch(passage.text, previous.end, number.start)
        ):
            found[-1] = replace(previous, each=(figure and figure.part) or "")  # "432 GB × 72"
        if figure:
            found.append(figure)
    return found


def find_pcie(passage: Passage, start: int, end: int) -> list[Found]:
    """ "PCIe Gen 5 x16", where a cell or a sentence names one such interface."""
    matches = list(islice(_PCIE.finditer(passage.text, start, end), 2))
    if len(matches) != 1:
        return []
    (match,) = matches
    groups = (group for group in ("generation", "lanes") if match[group])
    return [
        Found(Number(*match.span(group), match[group]), match.end(group), metric=f"pcie_{group}")
        for group in groups
    ]


def _is_version(passage: Passage, number: Number, lexicon: Lexicon) -> bool:
    """The number belongs to the word before it: "Gen 5", "Table 2", "2:4"."""
    if number.unit or number.spelled:
        return False
    lead = passage.text[max(0, number.start - 24) : number.start]
    if re.match(r"[:-][0-9]", passage.text[number.end : number.end + 2]) or re.search(r"Gen ?\Z", lead):
        return True
    if _is_cpu_model(passage, number):
        return True
    match = None if number.times else re.search(r"([A-Za-z]+)\.? \Z", lead)
    if not match:
        return False
    word, meanings = match[1], lexicon.meanings(match[1])
    if lexicon.is_cue(word, "technology"):
        return not meanings & {("metric", "memory_capacity"), ("part", "compute_die"), ("part", "io_die")}
    is_name = word[0].isupper() and not (meanings or lexicon.is_ordinary(word))
    return is_name and len(number.value) < 3 and not covers(passage.mentions, number.start - 2)


def _multiplies(passage: Passage, count: Number, number: Number) -> bool:
    between = passage.text[count.end : number.start][:30]
    return number.unit is not None and bool(
        (count.times and not between.strip()) or _BASIS_AND_TIMES.fullmatch(between)
    )


def _borrow_units(passage: Passage, numbers: list[Number]) -> list[tuple[Number, bool]]:
    """ "192 or 256 GB"; "50 PFLOPS inference; 35 training"."""
    result = [(number, False) for number in numbers]
    for index in range(len(numbers) - 2, -1, -1):
        number, following = numbers[index], result[index + 1][0]
        if _lacks_unit(number) and following.unit and _is_listed_with(passage, number, following):
            result[index] = (replace(number, unit=following.unit, doubt=following.doubt), True)
    for index in range(1, len(numbers)):
        number, previous = result[index][0], result[index - 1][0]
        if (
            _lacks_unit(number)
            and previous.unit
            and number.start - previous.end < 60
            and _qualifier_follows(passage, number, previous)
        ):
            result[index] = (replace(number, unit=previous.unit, doubt=previous.doubt), True)
    return result


def _lacks_unit(number: Number) -> bool:
    return not (number.unit or number.times or number.spelled or number.fault)


def _is_listed_with(passage: Passage, number: Number, following: Number) -> bool:
    gap = passage.text[number.end : following.start]
    if len(gap) > 30:
        return False
    for term in reversed(within(passage.terms, number.end, following.start)):
        if _is_qualifier(term):
            gap = gap[: term.start - number.end] + gap[term.end - number.end :]
    gap = re.sub(r"\s+", " ", gap.replace("()", ""))
    is_year = bool(YEAR.fullmatch(passage.text, number.start, number.end))
    return bool(_LIST_SIGN.fullmatch(gap)) and gap.strip() != "(" and not is_year


def _is_qualifier(term: Term) -> bool:
    return any(kind in ("sparsity", "mode", "direction", "format") for kind, _ in term.meanings)


def _qualifier_follows(passage: Passage, number: Number, previous: Number) -> bool:
    terms = within(passage.terms, number.end, number.end + 3)
    if terms and _is_qualifier(terms[0]):
        return True
    is_last = not passage.text[number.end :].strip(" )")
    return is_last and passage.text[previous.end : number.start].strip() in ("|", "/", "(")


def _stands_alone(passage: Passage, number: Number, start: int, previous: Found | None) -> bool:
    """A bare number is a cell's value where it opens the cell, or a list of such values."""
    if number.spelled and number.start != start:
        return False
    lead = passage.text[previous.number.end if previous else start : number.start][-60:]
    if re.match(
        r"-[A-Za-z]|°|\s?(?:nm|mm|cm|kg|lbs?|V|A|U|RU|ns|ms|us|µs)(?![A-Za-z])",
        passage.text[number.end : number.end + 5],
    ):
        return False
    return bool(re.search(r"(?:^|[|/:\n(;,])\s?(?i:up[ -]to |about |max\.? |over )?[~≈<>≥≤]? ?$", lead))


def _measurement(passage: Passage, found: Found, previous: Found | None) -> Found:
    """A figure with a unit. It is each one's where a count multiplies it or it describes what is counted."""
    if not previous:
        return found
    if previous.each and previous.named and not passage.text[previous.end : found.number.start].strip(" /"):
        return replace(found, each=previous.each, named=previous.named)  # "8 Kite 80GB 700W"
    between = passage.text[previous.end : found.number.start]
    describes = (
        previous.part
        and previous.named
        and re.fullmatch(r"(?: [A-Z]\w*)* ?\(?", between)
        and not re.match(
            r"[^.;,]{0,30}(?:total|aggregate|combined)", passage.text[found.end : found.end + 40]
        )
    )
    if found.number.start < previous.end or describes or _multiplies(passage, previous.number, found.number):
        return replace(found, each=previous.part or "", named=previous.named)
    return found


def _bare_figure(
    passage: Passage,
    number: Number,
    previous: Found | None,
    following: Number | None,
    span: tuple[int, int],
    in_cell: bool,
) -> Found | None:
    if number.is_whole and not number.power and (count := counted_by(passage, number, span[1])):
        return Found(number, count.end, count.part, count.named, holder=count.holder)
    if number.is_whole and following and _multiplies(passage, number, following):
        return Found(replace(number, times=True), number.end)
    if number.times:
        is_figure = in_cell and number.is_whole and number.start == span[0] and number.end < span[1]
    else:
        names_itself = re.match(r" (?i:transistors|(?:fl)?op)", passage.text[number.end : number.end + 12])
        is_figure = bool(names_itself) or (in_cell and _stands_alone(passage, number, span[0], previous))
    return Found(number, number.end) if is_figure else None


def _is_cpu_model(passage: Passage, number: Number) -> bool:
    """After the name of a line of processors, and perhaps of its tier, a number counts nothing."""
    terms = within(passage.terms, number.start - 20, number.start)
    lines = [term for term in terms if term.is_cue("technology") and term.values("part") == ["cpu"]]
    return bool(lines and re.fullmatch(r" (?:[A-Z]\w* )?", passage.text[lines[-1].end : number.start]))
