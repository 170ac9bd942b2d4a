"""A table's shape: its header, its sections, and whether products run across it or down."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ...facts.document import Table
from ..figures.passages import CAPTION
from ..lexicon import Lexicon
from ..products.texts import Named, Texts
from .cells import LONGEST_LABEL, Row, is_label, is_limit, is_unit, is_value
from .parts import Part, parts_of

MOST_HEADER_ROWS = 3
MOST_LABEL_COLUMNS = 4
FEWEST_PAGES = 5
LONGEST_CHAPTER = 20
SAMPLE = 60
"""Rows or columns that are looked at to choose a layout."""


@dataclass(frozen=True, eq=False)
class Grid:
    block: int
    titles: Row
    """Its caption, and the rows above its header that span it."""
    header: tuple[Row, ...]
    body: tuple[Row, ...]
    sections: tuple[Named | None, ...]
    """For each row of the body, the section row above it."""
    across: bool
    """Each row is one kind of figure, and each column one product."""
    labels: tuple[int, ...]
    """With products across, the columns that hold the rows' labels."""

    @property
    def width(self) -> int:
        return len(self.body[0])

    def heads(self, column: int) -> Row:
        return tuple(dict.fromkeys(row[column] for row in self.header if row[column].text))


def grids_of(texts: Texts) -> Iterator[Grid]:
    for index, block in enumerate(texts.document.blocks):
        if isinstance(block, Table) and not _is_contents(block):
            rows = [tuple(texts.at[index, (cell.row, cell.column)] for cell in row) for row in block.rows]
            caption = (texts.at[index, CAPTION],) if block.caption else ()
            parts = parts_of(
                [row for row in rows if any(cell.text for cell in row)], block.header_rows, texts.lexicon
            )
            yield from filter(
                None,
                (
                    _grid(index, part._replace(titles=(*part.titles, *caption)), texts.lexicon)
                    for part in parts
                ),
            )


def _is_contents(table: Table) -> bool:
    """Titles, each with a page number that is no lower than the one above."""
    rows = [[cell.content.text for cell in row if cell.content.text] for row in table.rows]
    pages = [int(row[-1]) for row in rows if len(row) > 1 and row[-1].isdecimal() and len(row[-1]) < 4]
    is_listed = len(pages) >= max(FEWEST_PAGES, 0.7 * len(rows)) and all(len(set(row)) <= 3 for row in rows)
    rises = sum(one <= other <= one + LONGEST_CHAPTER for one, other in pairwise(pages))
    return (
        is_listed
        and rises >= 0.9 * (len(pages) - 1)
        and not any(len(row) == 3 and row[1].isdecimal() for row in rows)
    )


def _is_section(row: Row) -> bool:
    is_alone = len(row) > 1 and len({cell.text for cell in row if cell.text}) == 1 and bool(row[0].text)
    return is_alone and len(row[0].text) <= LONGEST_LABEL and not is_value(row[0])


def _grid(block: int, part: Part, lexicon: Lexicon) -> Grid | None:
    rows, given = part.rows, part.header_rows
    top = next((index for index, row in enumerate(rows) if not _is_section(row)), None)
    if top is None:
        return None
    depth = _depth(rows[top:], None if given is None or 0 < given <= top else max(0, given - top), lexicon)
    titles = (*reversed([row[0] for row in rows[:top]]), *part.titles) if depth else part.titles
    sectioned = list(_with_sections(rows[top + depth :] if depth else rows))
    if not sectioned:
        return None
    header, body = _with_spans(rows[top : top + depth]), tuple(row for row, _ in sectioned)
    sample, sections = body[:SAMPLE], tuple(section for _, section in sectioned)
    labels = _label_columns(sample, lexicon)
    if header and _across_score(header, sample, labels, lexicon) < _down_score(header, sample, lexicon):
        return Grid(block, titles, header, body, sections, False, ())
    return Grid(
        block, titles, header, _with_groups(body) if len(labels) > 1 else body, sections, True, labels
    )


def _with_spans(header: Sequence[Row]) -> tuple[Row, ...]:
    """Where cells cannot merge, a header's word for several columns stands over the first of them."""
    rows = [list(row) for row in header]
    for row in rows[:-1]:
        for index in range(2, len(row)):
            if not row[index].text and rows[-1][index].text and rows[-1][index - 1].text:
                row[index] = row[index - 1]
    return tuple(map(tuple, rows))


def _with_sections(rows: Sequence[Row]) -> Iterator[tuple[Row, Named | None]]:
    section = None
    for row in rows:
        if _is_section(row):
            section = row[0]
        else:
            yield row, section


def _with_groups(body: Sequence[Row]) -> tuple[Row, ...]:
    """A first column that groups the labels is often filled in only where a group starts."""
    rows: list[Row] = []
    for row in body:
        rows.append((rows[-1][0], *row[1:]) if rows and not row[0].text else row)
    return tuple(rows)


def _depth(rows: Sequence[Row], given: int | None, lexicon: Lexicon) -> int:
    if given == 0 or len(rows) < 2 or _is_data(rows, given is not None, lexicon):
        return 0
    depth = given or 1
    while depth < min(MOST_HEADER_ROWS, len(rows) - 1) and _continues_header(
        rows[depth - 1], rows[depth], lexicon
    ):
        depth += 1
    return min(depth, len(rows) - 1)


def _is_data(rows: Sequence[Row], is_marked: bool, lexicon: Lexicon) -> bool:
    """Markdown makes a header of any first row, so even one that `is_marked` may be data."""
    first = rows[0]
    units = sum(is_value(one) and is_unit(other, lexicon) for one, other in pairwise(first))
    has_values = 2 * (sum(map(is_value, first[1:])) + units) >= len(first)
    if is_marked:
        has_units = units > 0 or any(number.unit for cell in first[1:] for number in cell.passage.numbers)
        return has_values and (has_units or len(first) == 2) and is_label(first[0], lexicon)
    is_pair = (
        len({cell.text for cell in first[:-1]}) == 1 and first[0] is not first[-1] and bool(first[0].text)
    )
    is_pair = is_pair and not any(is_value(cell) for row in rows[:SAMPLE] for cell in row[1:-1])
    return has_values or (is_pair and not _heads_pairs(first[0], first[-1], lexicon))


def _heads_pairs(left: Named, right: Named, lexicon: Lexicon) -> bool:
    """Whether the first of several pairs is their header: "Item | Value", "Model | Memory"."""
    is_named = bool(right.mentions) and not is_label(left, lexicon) and lexicon.is_cue(left.text, "plain")
    is_turned = is_label(right, lexicon) and lexicon.is_cue(left.text, "identity", "chip_noun", "machine_key")
    return is_named or is_turned or lexicon.is_cue(right.text, "value_key")


def _continues_header(above: Row, row: Row, lexicon: Lexicon) -> bool:
    if any(map(is_value, row)) or _is_section(row):
        return False
    is_split = any(
        one is other and a is not b
        for (one, other), (a, b) in zip(pairwise(above[1:]), pairwise(row[1:]), strict=True)
    )
    has_gaps = (
        not row[0].text
        or row[0] is above[0]
        or (len(row) > 3 and 2 * sum(not cell.text for cell in above) >= len(above))
    )
    return is_split or has_gaps or 2 * sum(is_unit(cell, lexicon) for cell in row) >= len(row)


def _label_columns(body: Sequence[Row], lexicon: Lexicon) -> tuple[int, ...]:
    """The column with the most labels, and those to its left that hold no values."""
    columns = list(zip(*body, strict=True))[:MOST_LABEL_COLUMNS]
    scores = [
        len({cell.text for cell in each if is_label(cell, lexicon)}) - sum(map(is_value, each))
        for each in columns
    ]
    best = scores.index(max(scores)) if max(scores) > max(0, 2 * scores[0]) else 0
    distinct = [len({cell.text for cell in each if cell.text}) for each in columns]
    if len(columns) > 2 and not best and scores[1] > 0 and distinct[0] < distinct[1]:
        best = 1
    return tuple(
        index for index in range(best + 1) if index == best or not any(map(is_value, columns[index]))
    )


def _share(flags: Sequence[bool]) -> float:
    return sum(flags) / len(flags) if flags else 0.0


def _across_score(
    header: Sequence[Row], body: Sequence[Row], labels: Sequence[int], lexicon: Lexicon
) -> float:
    others = [index for index in range(min(len(body[0]), SAMPLE)) if index not in labels]
    rows = [row for row in body if any(is_value(row[index]) for index in others)]
    labelled = _share([any(is_label(row[index], lexicon) for index in labels) for row in rows])
    labelled += any(is_limit(row[index]) for row in header for index in others)
    return labelled + _share([any(row[index].mentions for row in header) for index in others]) / 2


def _down_score(header: Sequence[Row], body: Sequence[Row], lexicon: Lexicon) -> float:
    columns = list(zip(*body, strict=True))[:SAMPLE]
    valued = [index for index, column in enumerate(columns) if any(map(is_value, column))]
    labelled = [any(is_label(row[index], lexicon) for row in header) for index in valued]
    named = max(_share([bool(cell.mentions) and not is_value(cell) for cell in column]) for column in columns)
    return max(_share(labelled), min(sum(labelled), 3) / 4) + named / 2
