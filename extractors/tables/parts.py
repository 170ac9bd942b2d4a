"""A block's rows to the tables that they hold: one below another, side by side, or under a preamble."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ..lexicon import Lexicon
from .cells import Row, is_label, is_value

LONGEST_PREAMBLE = 12
FEWEST_LABELS = 3
"""In a row that heads columns of figures."""


class Part(NamedTuple):
    rows: Sequence[Row]
    header_rows: int | None = None
    titles: Row = ()


def parts_of(rows: Sequence[Row], header_rows: int | None, lexicon: Lexicon) -> Iterator[Part]:
    if _is_side_by_side(rows, lexicon):
        yield Part([row[start : start + 2] for start in range(0, len(rows[0]), 2) for row in rows], 0)
    elif start := _preamble(rows, lexicon):
        yield Part(
            rows[start:],
            None,
            tuple(dict.fromkeys(cell for row in rows[:start] for cell in row[:2] if cell.text)),
        )
    else:
        edges = pairwise([0, *_repeated_headers(rows), len(rows)])
        yield from (
            Part(rows[start:end], None if start else header_rows) for start, end in edges if start < end
        )


def _is_side_by_side(rows: Sequence[Row], lexicon: Lexicon) -> bool:
    """Label, value, label, value."""
    if len(rows) < 2 or len(rows[0]) not in (4, 6):
        return False
    columns = list(zip(*rows, strict=True))
    labels = [{cell.text for cell in column if is_label(cell, lexicon)} for column in columns[::2]]
    has_values = [any(map(is_value, column)) for column in columns]
    return all(len(each) > 1 for each in labels) and not any(has_values[::2]) and all(has_values[1::2])


def _preamble(rows: Sequence[Row], lexicon: Lexicon) -> int:
    """How many rows of remarks, or of a spreadsheet's column letters, stand above the header."""
    for index, row in enumerate(rows[:LONGEST_PREAMBLE]):
        labels = {cell.text for cell in row if is_label(cell, lexicon) and len(cell.text.split()) < 6}
        if len(labels) >= FEWEST_LABELS:
            is_group = index and len({cell.text for cell in rows[index - 1] if is_label(cell, lexicon)}) > 0
            return 0 if sum(map(is_value, row)) > 1 else max(0, index - bool(is_group))
        if any(map(is_value, row[1:])) or sum(bool(cell.mentions) for cell in set(row)) > 1:
            break
    return 0


def _repeated_headers(rows: Sequence[Row]) -> Iterator[int]:
    """A header that stands again further down, with other names, starts another table."""
    for index, (above, row) in enumerate(pairwise(rows[1:]), 2):
        is_alike = len(row) > 2 and row[0].text == rows[0][0].text and row[0] is not above[0]
        if (
            is_alike
            and all(cell.mentions and not is_value(cell) for cell in row[1:])
            and any(map(is_value, above))
        ):
            yield index
