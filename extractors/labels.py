"""The words that each figure stands under. They come from the document's layout, whoever read the figure."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from ..facts.claim import Evidence, Labels, Seen
from ..facts.document import Block, Cell, Document, Heading, Table
from ..facts.extraction import Extraction

LONGEST_LABEL = 120
MOST_LABELLING_LINES = 3


def labelled(extraction: Extraction, document: Document) -> Extraction:
    figures: list[Seen] = [*extraction.claims, *extraction.unplaced]
    by_block: dict[int | None, list[Evidence]] = defaultdict(list)
    for figure in figures:
        by_block[figure.evidence.block].append(figure.evidence)
    labels: dict[object, Labels] = {}
    for index, (block, around) in enumerate(_under_headings(document.blocks)):
        if places := by_block.get(index):
            cells = _in_table(block, around, places) if isinstance(block, Table) else {}
            is_scanned = not isinstance(block, Table) and block.content.scanned
            own = around.model_copy(update={"is_scanned": is_scanned})
            labels |= {place.position: cells.get(place.cell, own) for place in places}

    def with_labels(figures: Sequence[Seen]) -> tuple[Seen, ...]:
        return tuple(
            f.model_copy(update={"labels": labels.get(f.evidence.position, f.labels)}) for f in figures
        )

    changes = {"claims": with_labels(extraction.claims), "unplaced": with_labels(extraction.unplaced)}
    return extraction.model_copy(update=changes)


def _short(text: str) -> str:
    return " ".join(text.split())[:LONGEST_LABEL]


def _under_headings(blocks: Sequence[Block]) -> Iterator[tuple[Block, Labels]]:
    levels: dict[int, int] = {}
    around = Labels()
    for index, block in enumerate(blocks):
        if isinstance(block, Heading):
            levels = {at: level for at, level in levels.items() if level < block.level} | {index: block.level}
            around = Labels(heading=_short(block.content.text), sections=tuple(levels))
        yield block, around


def _in_table(table: Table, around: Labels, places: Sequence[Evidence]) -> dict[object, Labels]:
    cells = {place.cell for place in places if place.cell}
    if not cells:
        return {}
    rows, columns = table.rows, list(zip(*table.rows, strict=False))
    of_rows = _line_labels(rows, cells, None)
    is_keyed = table.header_rows == 0 or (
        table.header_rows is None and len(columns) < 3 and min(cells)[0] == 0
    )
    turned = {(column, row) for row, column in cells}
    of_columns = _line_labels(columns, turned, 0 if is_keyed else table.header_rows)
    labels: dict[object, Labels] = {}
    for row, column in cells:
        own = rows[row][column]
        spans = {
            "caption": _short(table.caption.text) if table.caption else "",
            "rows": tuple(of_rows[at] for at in _covered(columns[column], row)),
            "columns": tuple(of_columns[at] for at in _covered(rows[row], column)),
            "is_scanned": own.content.scanned,
        }
        labels[row, column] = around.model_copy(update=spans)
    return labels


def _covered(line: Sequence[Cell], start: int) -> range:
    """The slots of a line that the cell at `start` is merged over."""
    own, end = line[start], start + 1
    while end < len(line) and (line[end].row, line[end].column) == (own.row, own.column):
        end += 1
    return range(start, end)


def _line_labels(
    lines: Sequence[Sequence[Cell]], cells: Collection[tuple[int, int]], depth: int | None
) -> list[str]:
    """Each line's first `depth` cells; without one, as many before the figures as tell the lines apart."""

    def opening(depth: int) -> list[str]:
        texts = (dict.fromkeys(cell.content.text for cell in line[:depth]) for line in lines)
        return [_short(" ".join(each)) for each in texts]

    if depth is not None:
        return opening(depth)
    stating, first = {line for line, _ in cells}, min(slot for _, slot in cells)
    choices = [opening(depth) for depth in range(1, max(1, min(first, MOST_LABELLING_LINES)) + 1)]
    return max(choices, key=lambda labels: len({labels[line] for line in stating} - {""}))
