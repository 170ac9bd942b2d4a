"""Every figure that a model may point at, with a key that lasts as long as the words around it."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ...facts.base import digest
from ...facts.document import Cell, Code, Document, Footnote, Heading, Table, Text
from ...facts.opinions import Slot
from ..figures.numbers import Number
from ..figures.passages import CAPTION, Figure, Passage, Place
from ..sentences.splitting import sentences

MOST_HEADER_ROWS = 3
MOST_ROW_LABELS = 3
REACH = 80

# Counts that the number grammar takes for parts of names: "x8", "K2x4", "8GPUs", "gpu:4", "132个".
_FURTHER_COUNT = re.compile(
    r"(?:(?<![A-Za-z][A-Za-z])(?<=[x×])|(?<=[a-z]:))[0-9]{1,3}(?![.,]?\w)"
    r"|(?<![A-Za-z0-9.,-])[0-9]{1,6}(?=[A-Z]{2}|[^\W\x00-\u024f])(?![十百千万萬亿億兆])"
)
_ZEROS = {"百": 2, "千": 3, "万": 4, "萬": 4, "亿": 8, "億": 8}
_SCALED = re.compile(
    rf"(?<![A-Za-z0-9.,-])([0-9]{{1,6}}(?:\.[0-9]{{1,2}})?)([{''.join(_ZEROS)}]{{1,2}})(?![0-9])"
)
_SINGLE = re.compile(r"(?i)\bsingle\b(?![ -](?:precision|slot|width))")
_LETTERS = re.compile(r"[^\W\d_]")


@dataclass(frozen=True, slots=True, eq=False)
class Mark:
    figure: Figure
    key: str
    around: tuple[str, ...]
    """Its passage, then its row's labels, its column's, its table's caption, and the headings above it."""
    headings: str

    @property
    def printed(self) -> str:
        number = self.figure.number
        return self.figure.passage.text[number.start : number.end]

    @property
    def slot(self) -> Slot:
        number, text = self.figure.number, self.figure.passage.text
        beside = text[max(0, number.start - REACH) : number.end + REACH]
        words = " | ".join((*(label[:REACH] for label in self.figure.labels), beside))
        return Slot(key=self.key, printed=self.printed, words=words, headings=self.headings)


def marks_of(document: Document, passages: Mapping[Place, Passage]) -> list[Mark]:
    """In reading order. Code, struck-out figures and digits that cannot be read get no mark."""
    headings, notes = list(headings_above(document)), _Notes(document)
    tables = {at: _Labels(b, at, passages) for at, b in enumerate(document.blocks) if isinstance(b, Table)}
    marks, seen = [], Counter[str]()
    for (block, cell), passage in passages.items():
        if isinstance(document.blocks[block], Code) or not (numbers := _numbers(passage)):
            continue
        row, column, caption = tables[block].of(cell) if cell and cell != CAPTION else ([], [], [])
        texts = [passage.content, *row, *column, *caption, *(each.content for each in headings[block])]
        around = tuple(text.text for text in texts)
        context = digest(around, [note for text in texts for note in notes.on(text, block)])
        seen[context] += 1
        labels = tuple(filter(None, (" ".join(text.text for text in each) for each in (row[:1], column))))
        above = " | ".join(each.content.text[:REACH] for each in headings[block])
        spans = sentences(passage.text, lines=cell is None)
        for number in numbers:
            sentence = next((span for span in spans if span[1] >= number.end), (0, len(passage.text)))
            figure = Figure(passage, number, sentence, labels, labels[0] if labels else "")
            marks.append(Mark(figure, digest(context, seen[context], number.start), around, above))
    return marks


def headings_above(document: Document) -> Iterator[tuple[Heading, ...]]:
    """For each block."""
    above: tuple[Heading, ...] = ()
    for block in document.blocks:
        if isinstance(block, Heading):
            above = tuple(each for each in above if each.level < block.level)
        yield above
        above += (block,) if isinstance(block, Heading) else ()


def _numbers(passage: Passage) -> list[Number]:
    found = list(passage.numbers)
    taken = {offset for number in found for offset in range(number.start, number.end)}
    further = (match for match in _FURTHER_COUNT.finditer(passage.text) if match.start() not in taken)
    found += [Number(*match.span(), str(int(match[0]))) for match in further]
    scaled = (match for match in _SCALED.finditer(passage.text) if match.start() not in taken)
    found += [
        Number(*match.span(), match[1], power=sum(map(_ZEROS.__getitem__, match[2]))) for match in scaled
    ]
    found += [Number(*match.span(), "1", spelled=True) for match in _SINGLE.finditer(passage.text)]
    usable = (
        n for n in found if not n.fault and n.unit != "%" and not passage.content.is_struck(n.start, n.end)
    )
    return sorted(usable, key=lambda number: number.start)


class _Notes:
    def __init__(self, document: Document) -> None:
        self._by_label: dict[str, list[tuple[int, str]]] = {}
        for index, block in enumerate(document.blocks):
            if isinstance(block, Footnote):
                self._by_label.setdefault(block.label, []).append((index, block.content.text))

    def on(self, text: Text, block: int) -> Iterator[str]:
        """The words of its footnotes, which stay when the notes are numbered anew."""
        for mark in text.marks:
            notes = self._by_label.get(mark.label, [(0, mark.label)])
            yield next((note for index, note in notes if index > block), notes[-1][1])


class _Labels:
    """A table's cells that are words, not figures."""

    def __init__(self, table: Table, block: int, passages: Mapping[Place, Passage]) -> None:
        self._table, self._block, self._passages = table, block, passages
        self._rows = [self._worded(row) for row in table.rows]
        self._header = table.rows[: header_depth(table)]

    def of(self, cell: tuple[int, int]) -> tuple[list[Text], list[Text], list[Text]]:
        """The labels of a cell's row, those of its column, and the caption."""
        row, column = cell
        before = [each.content for each in self._rows[row] if each.column < column]
        above = self._worded([cells[column] for cells in self._header[:row]])
        return (
            before[:MOST_ROW_LABELS],
            [each.content for each in above],
            list(filter(None, [self._table.caption])),
        )

    def _worded(self, cells: Sequence[Cell]) -> list[Cell]:
        distinct = {(cell.row, cell.column): cell for cell in cells}
        return [cell for place, cell in distinct.items() if _has_words(self._passages[self._block, place])]


def header_depth(table: Table) -> int:
    stated = table.header_rows
    return min(MOST_HEADER_ROWS, int(len(table.rows[0]) > 2) if stated is None else stated)


def _has_words(passage: Passage) -> bool:
    """It does not open with a figure."""
    opening = passage.text[: passage.numbers[0].start] if passage.numbers else passage.text
    return _LETTERS.search(opening) is not None
