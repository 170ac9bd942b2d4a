"""Which line of a table names its products, and which the accelerators that its machines hold."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from ..products.mentions import Mention, is_known_chip
from ..products.texts import Named, Texts
from ..topics import Setting
from .cells import is_value
from .doubts import RIVALLED, doubts_of
from .layout import SAMPLE, Grid
from .lines import Line, lines_of
from .names import LONGEST_KEY, MEASURING, Names, is_number_name, is_variant, names_in
from .stems import MODEL_NUMBER, completed, stems_of
from .variants import told_apart

LEAST_SCORE = 1.0
LEAST_COLUMN_SCORE = 0.6
"""Rows of figures are somebody's, so less will do for a column."""
CONTINUED_WITHIN = 3
"""A table without a header goes on from one at most this many blocks above it."""

_GENERATION = re.compile("(?i)gen(?:eration)?|version")
_NODE_TYPE = re.compile(
    r"(?i)(?!(?:per|each|all|total|one|single|[0-9]+)\b)(?:[\w-]+\s){1,2}(?:node|partition)s?"
)
_CODE = re.compile(r"\b[A-Z]{1,4}-?[0-9]+[A-Za-z]*\b")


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
    if (key := _key(table)) is None:
        return _with_chips(table)
    table = _with_chips(replace(table, key=key))
    owner = next(
        (each for heading in setting.headings for each in heading.mentions), next(iter(texts.title), None)
    )
    is_headed = not key.is_header or 2 * sum(bool(cell.mentions) for cell in key.sample) >= len(key.sample)
    is_headed = is_headed or _heads_products(key, table)
    names = [
        completed(cell, stem, texts.shapes)
        or names_in(cell, is_headed and _may_be_name(cell, key), owner, texts.shapes)
        for cell, stem in zip(key.cells, stems_of(key, lines, owner), strict=True)
    ]
    table, names = _as_machines(table, names, texts)
    distinct = told_apart(names, key, lines, table.chip_line, texts.shapes)
    is_rivalled = any(
        _score(line, table) >= LEAST_SCORE for line in lines if line not in (key, table.chip_line)
    )
    doubts = doubts_of(key, lines, names, distinct)
    return replace(
        table, names=distinct, doubts=tuple(each | ({RIVALLED} if is_rivalled else set()) for each in doubts)
    )


def _key(table: Keyed) -> Line | None:
    """Machines are named by their chips only where nothing else names them."""
    scores = {line: _score(line, table) for line in table.lines[:SAMPLE]}
    least = LEAST_SCORE if table.grid.across else LEAST_COLUMN_SCORE
    fitting = [line for line, score in scores.items() if score >= least]
    own = [line for line in fitting if not (table.is_of_machines and line.is_of_chips)]
    return max(own or fitting, key=scores.__getitem__, default=None)


def _as_machines(table: Keyed, names: list[Names], texts: Texts) -> tuple[Keyed, list[Names]]:
    """Where rows of machines go by their chip's name, each is that chip's node or instance."""
    lines = table.lines[:SAMPLE]
    holdings = [line for line in lines if line.is_of_machines and line.is_of_chips and line is not table.key]
    if table.grid.across or not holdings or table.key is None:
        return table, names
    noun = "instance" if any(line.is_virtual for line in lines) else "node"
    chips = list(table.chips or [()] * len(names))
    counts = [cell.text.removesuffix("x") for cell in holdings[0].cells]
    sizes = Counter(
        name for name, _ in {(own[0].name, n) for own, n in zip(names, counts, strict=True) if own}
    )
    for index, own in enumerate(names):
        if len(own) != 1 or own[0].noun_text or own[0].name[0].isdigit():
            continue
        listed = texts.lexicon.vocabulary.products.get(own[0].name.title())
        is_chip = is_known_chip(own[0], texts.lexicon) or table.key.is_of_chips
        chips[index] = chips[index] or (own if is_chip else ())
        if is_chip and sizes[own[0].name] > 1 and counts[index].isdecimal():
            name = f"{counts[index]}x {own[0].name}"
            names[index] = (Mention(0, 0, tuple(texts.shapes.words(name)), name, 0),)
        elif is_chip or (listed and listed.kind == "family"):
            names[index] = (replace(own[0], noun="machine_noun", noun_text=noun, is_implied=True),)
    return replace(table, chips=tuple(chips) if any(chips) else ()), names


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
    others = [term for term in terms if not term.is_cue("variant", "chip_noun")]
    is_coded = _CODE.search(cell.text) and not any(term.is_of(*MEASURING) for term in others)
    return not key.is_header or is_short_model or not others or bool(is_coded) or _is_node_type(cell, key)


def _is_node_type(cell: Named, header: Line) -> bool:
    """ "GPU node" beside "Login node"."""
    types = {each.text for each in header.sample if _NODE_TYPE.fullmatch(each.text)}
    return len(types) > 1 and cell.text in types


def _heads_products(header: Line, table: Keyed) -> bool:
    """Words that say nothing else, over columns of several kinds of figure, are products' names."""
    body = [line for line in table.lines[:SAMPLE] if not line.is_header]
    columns = [
        index for index in range(len(header.cells)) if any(is_value(line.cells[index]) for line in body)
    ]
    columns = [
        index
        for index in columns
        if not header.lexicon.is_cue(header.cells[index].text.rstrip("."), "numbering")
    ]
    cells = {header.cells[index].text: header.cells[index] for index in columns[:SAMPLE]}.values()
    is_named = all(
        0 < len(cell.text.split()) < 4
        and _may_be_name(cell, header)
        and (_is_node_type(cell, header) or not header.lexicon.topics(cell.text))
        and (not is_value(cell) or MODEL_NUMBER.fullmatch(cell.text))
        for cell in cells
    )
    measures = sum(line.measures or line.is_of_machines for line in body)
    return is_named and len(cells) == len(columns) > 1 and measures > 1 and not header.is_of_limits


def _score(line: Line, table: Keyed) -> float:
    cells, is_first = line.sample, line is table.lines[0]
    if line.is_header and 2 * sum(bool(cell.mentions) for cell in cells) < len(cells):
        if is_first and _heads_products(line, table):
            return LEAST_SCORE
        if not is_first and any(cell.mentions for cell in table.lines[0].sample):
            return 0
    is_numbered = [
        line.is_of_names
        and (is_number_name(cell) or bool(MODEL_NUMBER.fullmatch(cell.text)))
        and not (cell.text.isdigit() and line.head.text.lower().endswith("nodes"))
        for cell in cells
    ]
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
        is_family = is_first and not table.grid.across and _GENERATION.fullmatch(line.head.text)
        return LEAST_COLUMN_SCORE if is_family and distinct == 1 else 0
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
    """In "Lark (K2)" the model comes before its architecture."""
    chips = [each for each in cell.mentions if each.may_be_product and each.noun != "architecture_noun"]
    return tuple(sorted(chips, key=lambda each: not each.is_numbered))


def _chip_score(line: Line) -> float:
    if line.is_header or not line.is_of_chips or not line.sample:
        return 0
    return sum(bool(_chips_in(cell)) for cell in line.sample) / len(line.sample)
