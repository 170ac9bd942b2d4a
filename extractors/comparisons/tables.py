"""Results in tables: a column or row of gains, and a gain in brackets after a figure."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ...facts.statement import Certainty, Comparison
from ..products.texts import Named
from ..tables.layout import Grid
from .known import MOST_OPERANDS, Known, Place, Spot, clause_after
from .results import MULTIPLES, Result, equality, find_results
from .sentence import read_sentences

LONGEST_CELL = 120
_RESULT_HINT = re.compile(r"%|\d ?[x×X](?![\w])|^[+−–-] ?\d|^[=x×] ?[\d.]*$")
_OPENING = re.compile(
    r"(?i)(?:up to|about|over|nearly|approx\.?|roughly|up|down)? ?[~≈<>≥≤+−–▲▼↑↓x×-]{0,2} ?"
)
_VERSION = re.compile(r"(?i).{0,40}\b(?:generation|version|year|revision)")
_PAIR = re.compile(r"[^/]*[0-9][^/]* ?(?:/|÷| over | to ) ?[^/]*[0-9][^/]*")
"""A header that sets one model against another."""
_DIGITS = re.compile(r"[\d.,\s]+")


@dataclass(frozen=True)
class Slot:
    """A cell, with the header that stands across the line that it is read along."""

    place: Place
    head: str


def table_comparisons(grid: Grid, known: Known) -> Iterator[Comparison]:
    if not grid.header or not grid.body:
        return
    heads = [" ".join(dict.fromkeys(c.text for c in column)) for column in zip(*grid.header, strict=True)]
    labels = [row[0].text for row in grid.body]
    has_results = any(known.words.has(text[:LONGEST_CELL], "result") for text in (*heads, *labels))
    if not has_results and not any(_RESULT_HINT.search(c.text) for row in grid.body for c in row[1:]):
        return

    def place(cell: Named, row: int, column: int) -> Place:
        return Place(
            cell.passage, tuple(text[:LONGEST_CELL] for text in (labels[row], heads[column]) if text)
        )

    places = [[place(cell, r, c) for c, cell in enumerate(row)] for r, row in enumerate(grid.body)]
    rows = [[Slot(*pair) for pair in zip(row[1:], heads[1:], strict=True)] for row in places]
    columns = [[Slot(*pair) for pair in zip(line, labels, strict=True)] for line in zip(*places, strict=True)]
    found = list(_against_reference(rows, known))
    found = found or [each for row in rows for each in _along(row, known)]
    yield from found or (each for column in columns[1:] for each in _along(column, known, headed_only=True))


def _result_in(slot: Slot, known: Known) -> Result | None:
    """The result that a cell opens with. Under "Ratio" or "Difference" it needs no sign of its own."""
    text, words = slot.place.text, known.words
    is_headed = words.has(slot.head[:LONGEST_CELL], "result")
    if len(text) > LONGEST_CELL or not (
        is_headed or _RESULT_HINT.search(text) or words.has(text, "equal", *MULTIPLES)
    ):
        return None
    if text == "=":
        return equality(0, 1, known)
    if (results := find_results(slot.place, known)) and _OPENING.fullmatch(text, 0, results[0].start):
        return results[0]
    if not is_headed or (
        next(known.mentions(slot.head), None)
        and not re.search(r"(?i)\b(?:vs|versus|of|over|to)\b|/", slot.head)
    ):
        return None
    numbers = slot.place.passage.numbers
    if len(numbers) != 1 or not _OPENING.fullmatch(text, 0, numbers[0].start) or text[numbers[0].end :]:
        return None
    number, sign = numbers[0], text[:1]
    is_ratio = sign in "x×" or re.search(r"(?i)ratio|factor|multipl|speed.?up|\([x×]\)", slot.head)
    unit = number.unit or ("%" if "%" in slot.head else "x" if is_ratio else None)
    if unit is None or (quantity := known.quantity(number, unit)) is None:
        return None
    result = Result(number.start, number.end, "ratio" if unit == "x" else "percent", quantity)
    result = result if unit in ("x", "%") else result._replace(kind="difference")
    return result._replace(sense="more" if sign == "+" else "less" if sign in "−–-" else None)


def _figures_in(slot: Slot, known: Known) -> list[Spot]:
    """A cell's figures of its first one's dimension. A bare number counts where it opens the cell."""
    place = slot.place
    if len(place.text) > LONGEST_CELL or any(map(_VERSION.fullmatch, place.labels[:1])):
        return []
    spots = [spot for sentence in read_sentences(place, known) for spot in sentence.spots]
    numbers = place.passage.numbers
    is_bare = (
        len(numbers) == 1
        and not numbers[0].unit
        and re.fullmatch(r"[~≈$€£]?", place.text[: numbers[0].start])
    )
    if not spots and is_bare and (spot := known.spot(place, numbers[0], "")):
        return [replace(spot, words=place.text)]
    # "Gen 5" against "Gen 6" is no ratio of 5 and 6.
    spots = [spot for spot in spots if spot.figure.unit or _OPENING.fullmatch(place.text, 0, spot.start)]
    return [spot for spot in spots if spot.dimension == spots[0].dimension]


def _along(line: Sequence[Slot], known: Known, headed_only: bool = False) -> Iterator[Comparison]:
    """The results of one row, or of one column where products run down the table."""
    if headed_only and not any(known.words.has(slot.head[:LONGEST_CELL], "result") for slot in line):
        return
    slots = list({slot.place.cell: slot for slot in line}.values())
    results = {slot.place.cell: _result_in(slot, known) for slot in slots}
    if len(slots) > MOST_OPERANDS:
        return
    if not any(results.values()) and not any(_RESULT_HINT.search(slot.place.text) for slot in slots):
        return
    sides = [(slot, _figures_in(slot, known)) for slot in slots if not results[slot.place.cell]]
    sides = [(slot, spots) for slot, spots in sides if spots]
    for slot in slots:
        if result := results[slot.place.cell]:
            yield from _of_result(slot, result, _named_sides(slot, sides, known), known)
    for slot, spots in sides:
        others = [spot for other, each in sides if other is not slot for spot in each]
        yield from _in_brackets(slot, spots, [s for s in others if s.dimension == spots[0].dimension], known)


Sides = Sequence[tuple[Slot, list[Spot]]]


def _named_sides(slot: Slot, sides: Sides, known: Known) -> Sides:
    """Among three products, the header "C vs A" says which two are meant."""
    named = {mention.subject for mention in known.mentions(slot.head[:LONGEST_CELL])}
    chosen = [
        side for side in sides if named & {m.subject for m in known.mentions(side[0].head[:LONGEST_CELL])}
    ]
    return chosen if len(chosen) == len(named) == 2 else sides


def _of_result(slot: Slot, result: Result, sides: Sides, known: Known) -> Iterator[Comparison]:
    if len(sides) < 2 or len({spots[0].dimension for _, spots in sides}) > 1:
        return
    # With more than two products, any pair may be meant; the last against the one before is likeliest.
    left = [spot for _, spots in reversed(sides[1:]) for spot in spots]
    right = [spot for _, spots in reversed(sides[:-1]) for spot in spots]
    if result.kind == "difference" and result.quantity.dimension != left[0].dimension:
        return
    is_cost = not left[0].claims or left[0].dimension == "W"
    if result.sense == "more" and is_cost and left[0].figure.magnitude < right[0].figure.magnitude:
        # A fall in power or latency is printed as a gain, on either base.
        result = result._replace(sense=None)
    products = [
        spots[0].subjects or {m.subject for m in known.mentions(s.head[:LONGEST_CELL])} for s, spots in sides
    ]
    rivals = all(products) and len(set(map(frozenset, products))) == len(sides)
    rest = clause_after(slot.place.text, result.end, LONGEST_CELL)
    if result.kind == "equal" or known.words.is_about(rest, left[0].dimension):
        certainty = _certainty(slot, result, sides, rivals, known)
        yield _comparison(slot, result, left, right, certainty, known).model_copy(update={"rivals": rivals})


def _certainty(slot: Slot, result: Result, sides: Sides, rivals: bool, known: Known) -> Certainty:
    words, dimension = known.words, sides[0][1][0].dimension
    if result.kind == "equal" and slot.place.text[result.end :].strip():
        return "possible"
    if sum(len(spots) for _, spots in sides) > MOST_OPERANDS or not all(
        _is_simple(*side, known) for side in sides
    ):
        return "possible"
    # Units that the vocabulary lacks must at least be the same: "900 µs" against "2 ms" is not.
    bare = [each.place.text for each, spots in sides if not spots[0].figure.unit and not spots[0].claims]
    units = {_DIGITS.sub("", text) for text in bare}
    if len(units) > 1:
        return "possible"
    head = slot.head[:LONGEST_CELL]
    is_headed = words.has(head, "result") or _PAIR.fullmatch(head) is not None
    is_headed = is_headed and words.is_about(words.pattern("result").sub("", head), dimension)
    metrics = {spots[0].claims[0].metric if spots[0].claims else None for _, spots in sides}
    is_one_measure = len(metrics) == 1 and None not in metrics and words.is_about(head, dimension)
    return "certain" if is_headed and (rivals or is_one_measure) and units <= {""} else "table"


def _is_simple(slot: Slot, spots: Sequence[Spot], known: Known) -> bool:
    """A result beside "4 x 32 GB" or "128 GB at 4 TB/s" may be about any part of it."""
    numbers = slot.place.passage.numbers
    starts = {spot.start for spot in spots}
    return not any(each.times or (each.unit and each.start not in starts) for each in numbers)


def _comparison(
    slot: Slot,
    result: Result,
    left: Sequence[Spot],
    right: Sequence[Spot],
    certainty: Certainty,
    known: Known,
) -> Comparison:
    return Comparison(
        kind=result.kind,
        left=known.operands(*left),
        right=known.operands(*right),
        stated=result.figure(slot.place, known),
        sense=result.sense,
        worded=result.worded,
        certainty=certainty,
        rivals=bool(left[0].subjects and right[0].subjects) and left[0].subjects != right[0].subjects,
    )


def _in_brackets(slot: Slot, own: list[Spot], others: list[Spot], known: Known) -> Iterator[Comparison]:
    """ "192 GB (+50%)" is measured from another cell of its row."""
    text = slot.place.text
    for result in find_results(slot.place, known) if others else ():
        is_bracketed = re.search(r"\([~≈+−–-]?$", text[: result.start]) and text[result.end :].startswith(")")
        if is_bracketed and (result.kind == "ratio" or (result.kind == "percent" and result.sense)):
            yield _comparison(slot, result, own, others, "table", known)


def _against_reference(rows: Sequence[Sequence[Slot]], known: Known) -> Iterator[Comparison]:
    """Products as rows, and a column that measures the one to its left from the row marked "1x"."""
    for column in range(1, min(len(rows[0]), MOST_OPERANDS)):
        marked = [row for row in rows if _is_reference(row[column].place.text, known)]
        if len(marked) != 1 or not (right := _figures_in(marked[0][column - 1], known)):
            continue
        # An unchanged row of a table with products as columns also reads "1x".
        if any(
            spot.figure.magnitude == right[0].figure.magnitude
            for slot in marked[0][: column - 1]
            for spot in _figures_in(slot, known)
        ):
            continue
        for row in rows:
            result = None if row is marked[0] else _result_in(row[column], known)
            left = _figures_in(row[column - 1], known) if result else []
            if result and left and left[0].dimension == right[0].dimension:
                yield _comparison(row[column], result, left, right, "table", known)


def _is_reference(text: str, known: Known) -> bool:
    return bool(
        re.fullmatch(r"1(?:\.0+)? ?[x×X](?: \(\w+\))?|100 ?%", text)
        or known.words.pattern("reference").fullmatch(text)
    )
