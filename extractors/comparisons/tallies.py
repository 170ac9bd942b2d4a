"""Sums that sentences imply: "eight cards with 80 GB each, 640 GB in all", or the same over a section."""

import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from ...facts.claim import Figure
from ...facts.document import Document, Heading
from ...facts.statement import Arithmetic
from ..figures.numbers import Number
from ..sentences.splitting import sentences
from ..tables.layout import Grid
from .known import Known, Place, clause_after, clause_before
from .totals import is_near, listed_accelerators, stated_figure

LONGEST_NOUN_PHRASE, LONGEST_PARAGRAPH, MOST_TALLIES = 40, 1200, 40

ADDITIVE = ("B", "B/s", "OP/s")
COUNTED = ("accelerator", "superchip", "node", "tray", "enclosure")
HOLDERS = (*COUNTED, "compute_die", "memory_stack", "core", "compute_unit")
UNNAMED = "?"
"""What a bare "each" refers to, until the count before it is known."""


@dataclass(frozen=True, eq=False)
class Tally:
    """A figure, with what it counts or measures, and in each of what."""

    figure: Figure
    what: str
    per: str
    """Empty for the whole."""
    is_total: bool
    """A word calls it one."""
    kinds: tuple[frozenset[str], frozenset[str]]
    """The words that single out what it counts, and what it is for each of: "large" nodes."""
    is_hosts: bool
    sentence: tuple[object, ...]


def prose_totals(places: Sequence[Place], document: Document, known: Known) -> list[Arithmetic]:
    """The narrowest stretch of text that gives a count, a figure for each and one other such figure."""
    found: dict[object, Arithmetic] = {}
    for section in _sections(places, document):
        if any(known.words.has(place.text, "each") for place in section if place.passage.numbers):
            paragraphs = [list(_tallies(place, known)) for place in section]
            every = [each for tallies in paragraphs for each in tallies]
            stretches = [list(same) for _, same in groupby(every, key=lambda each: each.sentence)]
            for stretch in (each for each in (*stretches, *paragraphs, every) if len(each) <= MOST_TALLIES):
                for written in _sums(stretch):
                    found.setdefault(written.result.evidence.position, written)
    return list(found.values())


def list_totals(
    places: Sequence[Place], grids: Sequence[Grid], document: Document, known: Known
) -> Iterator[Arithmetic]:
    """A document's one list of partitions, against the one total of accelerators in the text around it."""
    lists = [found for grid in grids if (found := listed_accelerators(grid, known))]
    if len(lists) != 1:
        return
    ((terms, form),) = lists
    block = terms[0].evidence.block or 0
    headings = [n for n, each in enumerate(document.blocks) if isinstance(each, Heading)]
    beside = (p for p in places if p.cell is None and bisect(headings, p.block) == bisect(headings, block))
    counts = [each for place in beside for each in _tallies(place, known) if each.what == "accelerator"]
    totals = [each.figure for each in counts if each.is_total and not each.per]
    if len(totals) == 1:
        computed = sum(a.magnitude * b.magnitude for a, b in zip(terms[::2], terms[1::2], strict=True))
        is_certain = is_near(totals[0], computed)
        yield Arithmetic(operands=tuple(terms), form=form, result=totals[0], certain=is_certain, implied=True)


def _sections(places: Sequence[Place], document: Document) -> Iterator[list[Place]]:
    """The paragraphs between two headings or tables. A cell stands alone."""
    section: list[Place] = []
    for place in places:
        if place.cell is None and not isinstance(document.blocks[place.block], Heading):
            section.append(place)
        else:
            yield from (section, [place])
            section = []
    yield section


def _sums(tallies: Sequence[Tally]) -> Iterator[Arithmetic]:
    for each in (tally for tally in tallies if tally.per):
        alike = [tally for tally in tallies if tally.what == each.what and tally is not each]
        if each.what in ADDITIVE:
            alike = [tally for tally in alike if tally.sentence == each.sentence] or alike
        counts = [tally for tally in tallies if tally.what == each.per]
        if len(alike) != 1 or len(counts) != 1 or each.what == each.per:
            continue
        (total,), (count,) = alike, counts
        is_whole = total.per == count.per or (total.is_total and total.sentence == count.sentence)
        is_slip = _is_slip(count.figure, each.figure, total.figure)
        if (
            is_whole
            and count.figure.magnitude > 1
            and (is_slip or total.figure.magnitude > each.figure.magnitude)
        ):
            yield Arithmetic(
                operands=(count.figure, each.figure),
                form="a*a",
                result=total.figure,
                certain=is_slip or _is_meant(count, each, total),
                implied=True,
            )


def _is_slip(count: Figure, each: Figure, total: Figure) -> bool:
    """The digits add up, and only the units do not: another prefix, or bytes for bits."""
    has_both = each.unit.endswith("b/s") != total.unit.endswith("b/s")
    computed = each.interval.scaled(count.magnitude)
    # One digit fits too much, and a thousand parts explain a prefix by themselves.
    is_telling = all(len(f.value) > 1 for f in (each, total)) and not is_near(count, 1000)
    return bool(each.unit and is_telling) and any(
        total.interval.overlaps(computed.scaled(factor)) or total.interval.scaled(factor).overlaps(computed)
        for factor in ((1000, 8) if has_both else (1000,))
    )


def _is_meant(count: Tally, each: Tally, total: Tally) -> bool:
    """The total is that of these parts, so that a miss is an error. A wide miss is about something else."""
    if not is_near(total.figure, count.figure.magnitude * each.figure.magnitude):
        return False
    if each.what in ADDITIVE:
        in_one = count.sentence == each.sentence == total.sentence
        return in_one and each.is_hosts == total.is_hosts
    is_said = total.is_total or count.sentence[0] == each.sentence[0] == total.sentence[0]
    return is_said and each.kinds[1] <= count.kinds[0]


def _tallies(place: Place, known: Known) -> Iterator[Tally]:
    text, last = place.text, ""
    if not place.passage.numbers or len(text) > LONGEST_PARAGRAPH:
        return
    numbers = [each for each in place.passage.numbers if each.unit or _stands_alone(each, text)]
    for start, end in sentences(text):
        own = [each for each in numbers if start <= each.start < end]
        for position, number in enumerate(own):
            opening = own[position - 1].end if position else start
            later = own[position + 1 :]
            figure = stated_figure(place, number, known)
            after = clause_after(text, number.end, later[0].start if later else end)
            if later and later[0].unit and not (number.unit or after.strip()):
                after = clause_after(text, later[0].end, later[1].start if later[1:] else end)
            what, kind = (figure.dimension, frozenset()) if figure and number.unit else _noun(after, known)
            if not figure or what not in (*ADDITIVE, *HOLDERS) or not (number.unit or number.is_whole):
                continue
            around = f"{clause_before(text, opening, number.start)} {after}"
            is_total = known.words.has(f"{text[opening : number.start]} {after}", "total", "totalling")
            per, per_kind = _each_of(after, "" if is_total else text[start : number.start], known)
            yield Tally(
                figure,
                what,
                last if per == UNNAMED else per,
                is_total,
                (kind, per_kind),
                known.words.has(around, "host_side"),
                ((place.block, place.cell), start),
            )
            last = what if what in HOLDERS and (number.unit or per != UNNAMED) else last


def _stands_alone(number: Number, text: str) -> bool:
    """Not the end of a name, as in "Gen 4 cards"."""
    before = text[max(0, number.start - LONGEST_NOUN_PHRASE) : number.start]
    return number.times or not re.search(r"[a-z,] [A-Z]\w* $", before)


def _each_of(after: str, before: str, known: Known) -> tuple[str, frozenset[str]]:
    """From "… per node" or "… each" after a figure, or else from "each node has …" before it."""
    words, each = known.words, known.words.pattern("each")
    own = words.pattern("joiner").split(after, maxsplit=1)[0]
    if mark := each.search(own) or re.match(r"(?: \w+)?/", own):
        noun, kind = _noun(own[mark.end() :], known)
        return noun or (UNNAMED if mark[0].lower() != "per" else mark[0]), kind
    marks = [m for m in each.finditer(before) if m[0].lower() != "per" and before[m.end() :].startswith(" ")]
    if not marks or words.has(before[marks[-1].end() :], "yields", "total", "totalling"):
        return "", frozenset()
    noun, kind = _noun(re.split(r"(?<= )\d", before[marks[-1].end() :])[0], known)
    return noun or UNNAMED, kind


def _noun(text: str, known: Known) -> tuple[str, frozenset[str]]:
    """The last noun before any small word, and the words before it: "42 GPU nodes with …" counts nodes."""
    stops = known.words.pattern("filler", "joiner", "each", "has", "holding")
    phrase = stops.split(text[:LONGEST_NOUN_PHRASE].partition("(")[0], maxsplit=1)[0]
    if found := known.words.pattern("enclosure").search(phrase):
        return "enclosure", frozenset(phrase[: found.start()].lower().split())
    nouns = [term for term in known.lexicon.terms(phrase) if term.values("part")]
    if not nouns:
        return "", frozenset()
    return nouns[-1].values("part")[0], frozenset(phrase[: nouns[-1].start].lower().split())
