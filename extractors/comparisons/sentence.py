"""One sentence's figures, each with its own words, and its stated results."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ..figures.numbers import Number
from ..sentences.splitting import sentences
from .known import Known, Place, Spot, clause_after, clause_before
from .results import Result, find_results

MOST_FIGURES = 24
"""A sentence with more is a flattened table, whose words bind nothing."""

_PAIRING = re.compile(
    r"\s(?:to|vs\.?|versus|against|from|up from|down from)\s|,\s(?:up|down) from\s|\s?(?:→|->)\s?"
)
_ATTRIBUTE = re.compile(r"-[A-Za-z]")
_POSSESSIVE = re.compile(r"['’]s $")
_BARE_RIVAL = re.compile(r"(?:the|from|['’]s) $")
_BARE_END = re.compile(r"\s(?:of|in|on|for)\b|\s?(?:[,.;)]|$)")


@dataclass(frozen=True)
class Sentence:
    place: Place
    start: int
    end: int
    spots: Sequence[Spot]
    results: Sequence[Result]

    def between(self, start: int, end: int) -> str:
        return self.place.text[start:end]

    @property
    def _items(self) -> list[Spot | Result]:
        """ "The same" is too common a phrase to part what stands around it."""
        return [*self.spots, *(result for result in self.results if result.kind != "equal")]

    def edge_before(self, offset: int) -> int:
        """Where the nearest figure or result before an offset ends."""
        return max((item.end for item in self._items if item.end <= offset), default=self.start)

    def edge_after(self, offset: int) -> int:
        return min((item.start for item in self._items if item.start >= offset), default=self.end)

    def spot_after(self, offset: int) -> Spot | None:
        """The next figure, unless a result comes first."""
        edge = self.edge_after(offset)
        return next((spot for spot in self.spots if spot.start == edge), None)


def read_sentences(place: Place, known: Known) -> Iterator[Sentence]:
    numbers, results = place.passage.numbers, find_results(place, known)
    number_starts, result_starts = [each.start for each in numbers], [each.start for each in results]
    for start, end in sentences(place.text):
        own = numbers[bisect_left(number_starts, start) : bisect_left(number_starts, end)]
        stated = results[bisect_left(result_starts, start) : bisect_left(result_starts, end)]
        if len(own) + len(stated) > MOST_FIGURES:
            continue
        taken = {result.start for result in stated}
        spots = _spots(place, [number for number in own if number.start not in taken], known)
        sentence = Sentence(place, start, end, spots, stated)
        yield replace(sentence, spots=[_with_words(spot, sentence, known) for spot in spots])


def _spots(place: Place, numbers: Sequence[Number], known: Known) -> list[Spot]:
    # The count in "an 8-GPU node" describes a machine, and is not what is compared.
    numbers = [each for each in numbers if each.unit or not _ATTRIBUTE.match(place.text, each.end)]
    own = {number.start: known.spot(place, number) for number in numbers}
    figures = [spot for spot in own.values() if spot]
    spots = (own[number.start] or _borrowing(place, number, figures, known) for number in numbers)
    return [spot for spot in spots if spot]


def _borrowing(place: Place, number: Number, figures: Sequence[Spot], known: Known) -> Spot | None:
    """A unit is printed once in "from 128 to 192 GB", and a noun in "132 cores, 22% more than the 108 of"."""
    text = place.text
    if number.unit or number.spelled:
        return None
    before = text[max(0, number.start - 24) : number.start]
    if _POSSESSIVE.search(before) and (unit := _unit_elsewhere(place, number)):
        return known.spot(place, number, unit)
    earlier = next((spot for spot in reversed(figures) if spot.end <= number.start), None)
    later = next((spot for spot in figures if spot.start >= number.end), None)
    if later and _PAIRING.fullmatch(text, number.end, later.start) and not re.search(r"[A-Z]\w* $", before):
        return known.spot(place, number, later.figure.unit)
    if earlier is None or re.fullmatch(r"(?:19|20)\d\d", text[number.start : number.end]):
        return None
    is_paired = _PAIRING.fullmatch(text, earlier.end, number.start)
    is_count = earlier.figure.unit == "" and _BARE_RIVAL.search(before)
    if (is_paired or is_count) and _BARE_END.match(text, number.end):
        return known.spot(place, number, earlier.figure.unit)
    return None


def _unit_elsewhere(place: Place, number: Number) -> str | None:
    """ "The Kite's 450" repeats the 450 GB/s that its paragraph has given."""
    units = {each.unit for each in place.passage.numbers if each.value == number.value and each.unit}
    return units.pop() if len(units) == 1 else None


def _with_words(spot: Spot, sentence: Sentence, known: Known) -> Spot:
    """Words between two figures belong to the first, up to a comma or a word such as "against"."""
    text, breaks = sentence.place.text, known.words.pattern("against", "contrast", "joiner")
    edge = sentence.edge_before(spot.start)
    whole = text[edge : spot.start]
    before = breaks.split(clause_before(text, edge, spot.start))[-1]
    if before == whole and any(other.end == edge for other in sentence.spots):
        before = ""
    after = clause_after(text, spot.end, sentence.edge_after(spot.end))
    # "With sparsity" qualifies the figure; it opens no new thought.
    stop = next((m.start() for m in breaks.finditer(after) if m[0].lower() != "with"), len(after))
    return replace(spot, words=before + text[spot.start : spot.end] + after[:stop])
