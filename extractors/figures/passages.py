"""A document's paragraphs and cells, each with its numbers."""

from collections.abc import Iterator
from dataclasses import dataclass

from ...facts.document import Code, Document, Table, Text
from ..lexicon import Lexicon
from .numbers import Number, decimal_style, find_numbers

Place = tuple[int, tuple[int, int] | None]
"""A block's index and, in a table, the cell's row and column."""

CAPTION = (-1, -1)
"""Stands for the cell where the text is a table's caption."""


@dataclass(frozen=True, eq=False, slots=True)
class Passage:
    content: Text
    block: int
    cell: tuple[int, int] | None
    numbers: tuple[Number, ...]

    @property
    def text(self) -> str:
        return self.content.text


@dataclass(frozen=True, slots=True)
class Figure:
    """A number in its passage. Its unit may be one that a label or a neighbour lends it."""

    passage: Passage
    number: Number
    sentence: tuple[int, int]
    labels: tuple[str, ...] = ()
    """In a table, the cell that opens its row and the one that heads its column."""
    label: str = ""
    """Of those, the one that says what it measures."""


def passages_of(document: Document, lexicon: Lexicon) -> dict[Place, Passage]:
    """In reading order. A merged cell stands once."""
    texts = dict(_texts(document))
    prose = (text.text for (block, _), text in texts.items() if not isinstance(document.blocks[block], Code))
    style = decimal_style(prose, document.decimal_sign)
    distinct = {text.text for text in texts.values()}
    numbers = {text: tuple(find_numbers(text, lexicon, style)) for text in distinct}
    return {place: Passage(text, *place, numbers[text.text]) for place, text in texts.items()}


def _texts(document: Document) -> Iterator[tuple[Place, Text]]:
    for index, block in enumerate(document.blocks):
        if isinstance(block, Table):
            if block.caption:
                yield (index, CAPTION), block.caption
            yield from (
                ((index, (cell.row, cell.column)), cell.content) for row in block.rows for cell in row
            )
        else:
            yield (index, None), block.content
