"""A table as lines of like cells, whichever way it runs, and what each line's head says of it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ..context import Layer
from ..lexicon import SYSTEM_NOUNS, Lexicon
from ..products.mentions import is_known_chip
from ..products.texts import Named
from .cells import LONGEST_LABEL, Row, is_label, is_limit, is_value, opens_with_number, unknown_words
from .layout import SAMPLE, Grid

FEW = 4
"""One cell in so many that counts its chips does not make its table one of machines."""

_DITTO = ('"', "″", "〃", "”", "''", "ditto")
_PER_CARD = re.compile(r"(?i)(?:per |/ ?)(?:card|board|module|package)")
_NO_COUNT = re.compile(r"[0-9]+x[0-9]+ \(|[0-9.]+ ?[nm]m\b")
_COUNT_HEAD = re.compile(r"(?i)count|qty\.?|quantity|number|#|how many|no\.|amount|per (?:node|server|host)")


@dataclass(frozen=True, eq=False)
class Line:
    """A row where products run across, and a column where they run down: one cell for each product."""

    heads: Row
    cells: Row
    lexicon: Lexicon
    is_header: bool = False

    @cached_property
    def head(self) -> Layer:
        return Layer.of(
            "label", " ".join(head.plain for head in self.heads)[: 2 * LONGEST_LABEL], self.lexicon
        )

    @cached_property
    def sample(self) -> list[Named]:
        return [cell for cell in self.cells[:SAMPLE] if cell.text.strip("-–— ")]

    @cached_property
    def parts(self) -> set[str]:
        return set(self.head.values("part"))

    @cached_property
    def is_plain(self) -> bool:
        """Every word of its head is known."""
        return not unknown_words(self.head.text, self.lexicon)

    @property
    def measures(self) -> bool:
        terms = [term for term in self.head.terms if not term.is_cue("machine_key")]
        has_unit = bool(self.lexicon.units.in_label(self.head.text))
        return has_unit or any(
            term.values("metric") or term.values("weak") or term.values("format") for term in terms
        )

    @property
    def is_of_chips(self) -> bool:
        """ "GPU", "Accelerator model", "GPUs per node"."""
        is_chip = "accelerator" in self.parts or self.head.has("chip_noun")
        is_other = self.parts - {"accelerator", "node"} or self.head.has("no_key", "variant_key")
        return (is_chip or self.counts_known_chips) and not is_other and not self.measures

    @cached_property
    def counts_known_chips(self) -> bool:
        """Whatever its head, most of its cells are like "4x Kite K2"."""
        named = [cell.mentions[0] for cell in self.sample if cell.mentions]
        known = sum(each.counted and is_known_chip(each, self.lexicon) for each in named)
        return (
            not self.is_header
            and not self.head.has("machine_key", *SYSTEM_NOUNS)
            and 2 * known > len(named) > 1
        )

    @property
    def is_of_names(self) -> bool:
        """Its head says that its cells are names: "Model", "Instance type"."""
        cues = ("identity", "name_key", "machine_key", "chip_noun", *SYSTEM_NOUNS)
        return not self.is_header and self.head.has(*cues) and self.is_plain and not self.measures

    @property
    def is_all_names(self) -> bool:
        """Each of its cells opens with a name of its own, and gives no figure."""
        is_named = (
            cell.mentions and not cell.mentions[0].lead and not is_value(cell) for cell in self.sample
        )
        return len({cell.text for cell in self.sample}) == len(self.sample) > 2 and all(is_named)

    @property
    def is_of_labels(self) -> bool:
        return 2 * sum(is_label(cell, self.lexicon) for cell in self.sample) > len(self.sample)

    @property
    def is_of_chip_memory(self) -> bool:
        return "memory_capacity" in self.head.values("metric") and not self.head.has("bandwidth_word")

    @property
    def is_of_limits(self) -> bool:
        """Beside "Min" or "Typ", "Max" is no product's variant."""
        return self.is_header and any(map(is_limit, self.sample))

    @property
    def counts_threads(self) -> bool:
        return self.counts and self.head.text.lower() in ("threads", "cores/threads", "cores / threads")

    @property
    def is_count(self) -> bool:
        """Its head is "Count" and no more."""
        return _COUNT_HEAD.fullmatch(self.head.text) is not None

    @cached_property
    def counts(self) -> bool:
        """Its cells count something."""
        short = (cell for cell in self.sample if not _NO_COUNT.match(cell.text))
        bare = (
            opens_with_number(cell)
            and not (cell.passage.numbers[0].unit or any(each.counted for each in cell.mentions))
            for cell in short
        )
        counted = sum(
            any(
                each.counted or re.match(r" \([0-9]{1,2}\)", cell.text[each.noun_end :])
                for each in cell.mentions
            )
            for cell in self.sample
        )
        return (
            not self.is_header
            and (any(bare) or counted > len(self.sample) / FEW)
            and not any("-core" in c.text for c in self.sample)
        )

    @property
    def is_of_machines(self) -> bool:
        """It counts what only a machine has: accelerators, nodes or virtual processors."""
        is_group = self.head.has("group_noun", "unlisted") or _PER_CARD.search(self.head.text) is not None
        is_part = (
            self.counts_known_chips
            or (self.is_of_chips and self.is_plain and not self.head.text.lower().startswith("ai "))
            or (
                self.parts == {"node"}
                and self.is_plain
                and not self.is_count
                and all(map(opens_with_number, self.sample))
            )
            or self.is_virtual
        )
        return self.counts and is_part and not is_group

    @property
    def is_of_inference(self) -> bool:
        """It gives integer operations a second, which a plain processor is not rated in."""
        units = [number.unit for cell in self.sample for number in cell.passage.numbers]
        return "TOPS" in units or "TOPS" in self.head.text

    @property
    def is_virtual(self) -> bool:
        return re.search(r"(?i)\b[vo]cpu", self.head.text) is not None


def lines_of(grid: Grid, lexicon: Lexicon) -> list[Line]:
    columns = [_undittoed(column) for column in zip(*grid.body, strict=True)]
    if not grid.across:
        return [Line(grid.heads(index), column, lexicon) for index, column in enumerate(columns)]

    def line(row: Row, is_header: bool) -> Line:
        heads = tuple(dict.fromkeys(row[index] for index in reversed(grid.labels) if row[index].text))
        cells = tuple(cell for index, cell in enumerate(row) if index not in grid.labels)
        return Line(heads, cells, lexicon, is_header)

    return [
        *(line(row, True) for row in grid.header),
        *(line(row, False) for row in zip(*columns, strict=True)),
    ]


def _undittoed(column: Sequence[Named]) -> Row:
    cells: list[Named] = []
    for cell in column:
        cells.append(cells[-1] if cells and cell.text.lower() in _DITTO else cell)
    return tuple(cells)
