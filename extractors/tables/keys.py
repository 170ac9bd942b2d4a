"""Which line of a table names its products, and which the accelerators that its machines hold."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from ..products.mentions import Mention
from ..products.texts import Named, Texts
from ..topics import Setting
from .cells import is_value
from .doubts import RIVALLED, doubts_of
from .layout import SAMPLE, Grid
from .lines import Line, lines_of
from .names import LONGEST_KEY, Names, is_number_name, is_variant, names_in
from .variants import told_apart

LEAST_SCORE = 1.0
CONTINUED_WITHIN = 3
"""A table without a header goes on from one at most this many blocks above it."""


@dataclass(frozen=True)
class Keyed:
    """A table with its products. `names` and `chips` have one entry for each cell of a line, or none."""

    grid: Grid
    lines: Sequence[Line]
    is_of_machines: bool
    is_of_processors: bool
    key: Line | None = None
    names: tuple[Names, ...] = ()
    chip_line: Line | None = None
    chips: tuple[Names, ...] = ()
    """The accelerator that each machine holds."""
    doubts: tuple[frozenset[str], ...] = ()
    """For each cell of the key, what leaves its product's name in doubt."""

    @property
    def kind(self) -> str:
        """What the table shows of its products' kind."""
        if self.key and self.key.is_of_chips and not self.key.is_header:
            return "chip column"
        if not self.is_of_machines and any(line.is_of_inference for line in self.lines[:SAMPLE]):
            return "rated for inference"
        return "machine column" if self.is_of_machines else "processor column" * self.is_of_processors

    def kind_at(self, index: int) -> str:
        """A chip's column may stand beside its system's, with a count of one."""
        counts = (line.cells[index].text for line in self.lines[:SAMPLE] if line.is_of_chips and line.counts)
        is_one = (
            self.grid.across
            and next(counts, "") == "1"
            and not any(line.is_virtual for line in self.lines[:SAMPLE])
        )
        return "" if is_one and self.kind == "machine column" else self.kind

    def names_at(self, index: int) -> Names:
        return self.names[index] if self.names else ()


def with_keys(grids: Iterable[Grid], settings: Sequence[Setting], texts: Texts) -> list[Keyed]:
    tables: list[Keyed] = []
    for grid in grids:
        table = _keyed(grid, settings[grid.block], texts)
        if tables and not any(table.names) and _goes_on(tables[-1], grid):
            table = replace(table, names=tables[-1].names)
        tables.append(table)
    return tables


def _goes_on(above: Keyed, grid: Grid) -> bool:
    is_near = grid.block - above.grid.block <= CONTINUED_WITHIN and len(above.names) > 1
    is_alike = (above.grid.width, above.grid.labels) == (grid.width, grid.labels)
    return is_near and is_alike and above.grid.across and grid.across


def _keyed(grid: Grid, setting: Setting, texts: Texts) -> Keyed:
    every = lines_of(grid, texts.lexicon)
    lines = every[:SAMPLE]
    table = Keyed(grid, every, any(line.is_of_machines for line in lines), _is_of_processors(lines, setting))
    key = max(lines, key=lambda line: _score(line, table))
    if _score(key, table) < LEAST_SCORE:
        return _with_chips(table)
    table = _with_chips(replace(table, key=key))
    owner = next(
        (each for heading in setting.headings for each in heading.mentions), next(iter(texts.title), None)
    )
    is_headed = not key.is_header or 2 * sum(bool(cell.mentions) for cell in key.sample) >= len(key.sample)
    names = [names_in(cell, is_headed and _may_be_name(cell, key), owner, texts.shapes) for cell in key.cells]
    distinct = told_apart(names, key, lines, table.chip_line, texts.shapes)
    is_rivalled = any(
        _score(line, table) >= LEAST_SCORE for line in lines if line not in (key, table.chip_line)
    )
    doubts = doubts_of(key, lines, names, distinct)
    return replace(
        table, names=distinct, doubts=tuple(each | ({RIVALLED} if is_rivalled else set()) for each in doubts)
    )


def _is_of_processors(lines: Sequence[Line], setting: Setting) -> bool:
    """It counts threads or stands under "Processors", and has nothing that only an accelerator has."""
    is_of_chips = any(
        line.head.values("format")
        or line.parts - {"core", "cpu", "cpu_core"}
        or "memory_capacity" in line.head.values("metric")
        for line in lines
    )
    return not is_of_chips and ("host" in setting.topics or any(line.counts_threads for line in lines))


def _with_chips(table: Keyed) -> Keyed:
    line = max(
        (line for line in table.lines[:SAMPLE] if line is not table.key), key=_chip_score, default=None
    )
    if line and _chip_score(line):
        return replace(table, chip_line=line, chips=tuple(_chips_in(cell)[:1] for cell in line.cells))
    # "8x Kite K2" names an instance and its chips.
    cells = table.key.cells if table.key and table.is_of_machines else ()
    counted = tuple(tuple(each for each in _chips_in(cell) if each.counted)[:1] for cell in cells)
    return replace(table, chips=counted if any(counted) else ())


def _may_be_name(cell: Named, key: Line) -> bool:
    """Beside products' columns stand others, such as "Unit" and "Total"."""
    terms = key.lexicon.terms(cell.plain)
    is_short_model = re.fullmatch("[A-Z][0-9]", cell.text) is not None
    return not key.is_header or is_short_model or all(term.is_cue("variant", "chip_noun") for term in terms)


def _score(line: Line, table: Keyed) -> float:
    cells, is_first = line.sample, line is table.lines[0]
    is_numbered = [line.is_of_names and is_number_name(cell) for cell in cells]
    others = (
        is_value(cell) and not cell.mentions and not is_name
        for cell, is_name in zip(cells, is_numbered, strict=True)
    )
    if not cells or 2 * (sum(others) + sum(len(cell.text) > LONGEST_KEY for cell in cells)) > len(cells):
        return 0
    named = sum(
        is_name or _is_named(cell, is_first) for cell, is_name in zip(cells, is_numbered, strict=True)
    ) / len(cells)
    distinct = len({cell.text for cell in cells}) / len(line.cells[:SAMPLE])
    if line.is_of_limits and not named:
        return 0
    if line.is_header:
        named = max(named, sum(is_variant(cell.text, line.lexicon) for cell in cells) / len(cells))
        return 2 * named + distinct if named else 0
    if _is_no_key(line):
        return 0
    if table.grid.across:
        return (named + distinct) * _names_columns(line, table.is_of_machines)
    return _column_score(line, table, named) * (1 + distinct) / 2


def _names_columns(row: Line, machines: bool) -> bool:
    """Only a row that says so names the products, and among pairs only one such as "Model | Kite K2"."""
    is_identity = row.head.has("identity") and not row.head.has("plain", "code_key") and len(row.heads) == 1
    return row.is_of_names and not (machines and row.is_of_chips) and (is_identity or len(row.sample) > 1)


def _column_score(column: Line, table: Keyed, named: float) -> float:
    machines, is_first = table.is_of_machines, column is table.lines[0]
    mentions = [cell.mentions[0] for cell in column.sample if cell.mentions]
    known = sum(
        bool(each.vendor) or each.words[0].text in column.lexicon.vocabulary.products for each in mentions
    )
    measures = sum(line.measures for line in table.lines[:SAMPLE])
    if not (named or column.is_of_names):
        # The first column of a table of specifications names its rows, whatever its head.
        return LEAST_SCORE if is_first and (machines or measures > 1) and not column.is_of_labels else 0
    signs = (
        (1.0, column.is_of_names),
        (1.0, machines and column.is_of_names and not column.is_of_chips and "cpu" not in column.parts),
        (0.5, is_first),
        (0.5, not machines and (2 * known > len(column.sample) or column.head.has("name_key"))),
        (-0.5, machines and column.is_of_chips),
        (-0.5, column.head.has("code_key")),
        (-1.0, machines and "cpu" in column.parts),
    )
    return max(named + sum(weight for weight, holds in signs if holds), LEAST_SCORE * is_first)


def _is_named(cell: Named, may_count: bool) -> bool:
    names = [each for each in cell.mentions if each.noun != "other_noun"]
    return bool(names) and (may_count or not names[0].counted)


def _is_no_key(line: Line) -> bool:
    is_other_part = line.parts - {"accelerator", "node", "instance", "cpu"} or (
        line.parts == {"cpu"} and not line.is_of_names
    )
    return (
        line.head.has("no_key", "commentary", "describing")
        or (line.measures and not line.is_all_names)
        or bool(is_other_part)
    )


def _chips_in(cell: Named) -> tuple[Mention, ...]:
    return tuple(each for each in cell.mentions if each.may_be_product and each.noun != "architecture_noun")


def _chip_score(line: Line) -> float:
    if line.is_header or not line.is_of_chips or not line.sample:
        return 0
    return sum(bool(_chips_in(cell)) for cell in line.sample) / len(line.sample)
