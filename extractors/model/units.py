"""A figure's unit, once a model has named its metric. The model only chooses among printed units."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from ...facts.document import Document, Table
from ...facts.opinions import View
from ..figures.numbers import Number
from ..lexicon import Lexicon
from .marks import Mark

CONFUSED = {"B", "B/s", "OP/s"}
"""Documents print one of these for another, and that is a finding."""
BLOCKS_AROUND = (0, -1, -2, 1)

_CASE = "its letter case does not tell bits from bytes"


class Units:
    def __init__(self, document: Document, lexicon: Lexicon) -> None:
        self._document, self._lexicon = document, lexicon
        self._table = lexicon.vocabulary.unit_table
        self._in_block: dict[int, set[str]] = {}

    def measured(self, mark: Mark, view: View) -> Number | None:
        """None where no printed unit suits the metric."""
        number, dimensions = mark.figure.number, self._lexicon.vocabulary.metrics[view.metric].dimensions
        if number.unit is None:
            return self._bare(mark, view, dimensions)
        if number.doubt:
            return _settled(number, mark.printed, view.metric, dimensions)
        dimension = self._table[number.unit][0]
        is_misfit = dimension in CONFUSED and not CONFUSED.isdisjoint(dimensions)
        return number if dimension in dimensions or is_misfit or view.metric == "power" else None

    def _bare(self, mark: Mark, view: View, dimensions: tuple[str, ...]) -> Number | None:
        number = mark.figure.number
        spelled = self._lexicon.units.at(view.unit or "", 0)
        chosen = spelled.name if spelled else None
        if view.metric == "count":
            return number if number.is_whole else None
        if view.unit and not chosen and "number" not in dimensions:
            return None
        beside = {each.unit for each in mark.figure.passage.numbers if each.unit and not each.doubt}
        printed = beside | self._in(mark.around)
        fitting = {unit for unit in printed if self._table[unit][0] in dimensions}
        if "number" in dimensions:
            return number.in_unit(chosen) if chosen in fitting else number
        if chosen is None:
            return number.in_unit(fitting.pop()) if len(fitting) == 1 else None
        if fitting:
            return number.in_unit(chosen) if chosen in fitting else None
        is_near = self._table[chosen][0] in dimensions and chosen in self._near(mark.figure.passage.block)
        return number.in_unit(chosen) if chosen in printed or is_near else None

    def _in(self, texts: Iterable[str]) -> set[str]:
        return {unit.name for text in texts for _, unit in self._lexicon.units.in_label(text)}

    def _near(self, block: int) -> set[str]:
        """Those that its table, or the text just around it, names or uses."""
        if block not in self._in_block:
            texts = set(self._texts(block))
            after_digits = (re.sub(r"[0-9][ -]?", "(", text) for text in texts)
            self._in_block[block] = self._in(after_digits)
        return self._in_block[block]

    def _texts(self, block: int) -> Iterator[str]:
        for step in BLOCKS_AROUND:
            for each in self._document.blocks[max(0, block + step) :][:1]:
                if not isinstance(each, Table):
                    yield each.content.text
                elif step == 0:
                    yield from (cell.content.text for row in each.rows for cell in row)


def _settled(number: Number, printed: str, metric: str, dimensions: tuple[str, ...]) -> Number | None:
    """ "24G" of memory is gigabytes. "gb/s" is bytes for a memory, and "gbps" bits for a network."""
    assert number.unit is not None
    if number.doubt == "network" and "B" in dimensions:
        unsure = number.unsure if printed[-1] in "GT" else _CASE
        return replace(number, unit=f"{number.unit[0]}B", doubt=None, unsure=unsure)
    if ("B/s" if number.unit.endswith("/s") else "B") not in dimensions:
        return None
    is_memory = metric.startswith(("memory_", "cache_"))
    is_clear = (is_memory or "B" in printed) if number.doubt == "memory" else not is_memory
    return replace(number, doubt=None, unsure=number.unsure if is_clear else _CASE)
