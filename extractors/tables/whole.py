"""What holds for all the figures of a table, or for all those of one product in it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from ...facts.document import Paragraph
from ..context import Layer
from ..lexicon import Lexicon
from ..products.mentions import Mention
from ..products.texts import Named, Texts
from ..sentences.contexts import Outer
from ..sentences.discourse import line_leads
from ..sentences.scopes import stated_scope
from ..topics import Notes
from .cells import LONGEST_LABEL, Row, is_unit, is_value
from .keys import Keyed
from .layout import SAMPLE
from .lines import Line

REMARKS_WITHIN = 3
"""Blocks after a table in which a remark on all its figures may stand."""
SEVERAL_METRICS = 3

_SPARSE = dict.fromkeys(("yes", "y", "true"), "sparse") | dict.fromkeys(("no", "n", "false"), "dense")


def table_outer(table: Keyed, outer: Outer, notes: Notes, texts: Texts) -> Outer:
    lexicon, titles = texts.lexicon, table.grid.titles
    layers = [Layer.of("intro", title.plain, lexicon) for title in titles]
    layers += [Layer.of("remark", note.plain, lexicon) for title in titles for note in notes.on(title)]
    leads = [lead for title in titles for lead in line_leads(title, "in its caption", lexicon)]
    scope = next(filter(None, (stated_scope(title.plain, lexicon, "around") for title in titles)), None)
    return Outer(
        (*layers, *_remarks(table.grid.block, texts), *outer.layers),
        (*leads, *outer.leads),
        outer.signs | frozenset(_signs(table, lexicon)),
        scope or outer.scope,
    )


def _remarks(block: int, texts: Texts) -> Iterator[Layer]:
    for index, other in enumerate(texts.document.blocks[block + 1 : block + 1 + REMARKS_WITHIN], block + 1):
        if other.kind not in ("paragraph", "footnote"):
            break
        layer = Layer.of("remark", texts.at[index, None].plain[: 2 * LONGEST_LABEL], texts.lexicon)
        if isinstance(other, Paragraph) and layer.has("whole_table"):
            yield layer


def _signs(table: Keyed, lexicon: Lexicon) -> Iterator[str]:
    lines = [line for line in table.lines[:SAMPLE] if not line.is_header]
    heads = [*table.grid.titles, *(cell for row in table.grid.header for cell in row[:SAMPLE])]
    # Beside its specifications, a wide table may well have one column of prices or results.
    if len(table.grid.body[0]) < 5 or table.grid.across:
        yield from (
            f"table: {topic}" for cell in heads for topic in lexicon.topics(cell.plain[:LONGEST_LABEL])
        )
    measures = {
        name for line in lines for kind in ("metric", "weak", "format") for name in line.head.values(kind)
    }
    flags = {
        "a table with keys": any(table.names),
        "a table of pairs": not any(table.names) and len(lines[0].cells) == 1,
        "products run down": not table.grid.across,
        "a table of machines": table.is_of_machines,
        "a table of virtual machines": any(line.is_virtual for line in lines),
        "its table gives the accelerator's memory": any(
            "memory_capacity" in line.head.values("metric") and not line.parts - {"accelerator", "node"}
            for line in lines
        ),
        "its table gives processors": any(line.parts & {"cpu", "cpu_core", "core"} for line in lines),
        "its table counts a chip's units": any(
            line.parts & {"compute_unit", "shader_core"} for line in lines
        ),
        "a table of several metrics": len(measures) > SEVERAL_METRICS,
    }
    yield from (sign for sign, holds in flags.items() if holds)


def crossing_cells(table: Keyed) -> Callable[[int, int], Row]:
    """For a line and an index in it, the cells besides the line's heads that describe the figure there."""
    lines, lexicon = table.lines, table.lines[0].lexicon
    if not table.grid.across:
        textual = [
            line for line in lines[:SAMPLE] if not any(map(is_value, line.sample)) or line is table.key
        ]
        named = [
            line
            for line in textual
            if line is table.key
            or (line is lines[0] and not line.head.has("no_key"))
            or _describes(line.heads, line.cells, lexicon)
        ]
        named.sort(key=lambda line: line is not table.key)
        return lambda _, index: _filled([_as_label(line.heads, line.cells[index]) for line in named])
    header, body = lines[: len(table.grid.header)], lines[len(table.grid.header) :][:SAMPLE]
    heads = [tuple(line.cells[index] for line in header) for index in range(len(lines[0].cells))]
    columns = [
        i
        for i, each in enumerate(heads[:SAMPLE])
        if _describes(each, [line.cells[i] for line in body], lexicon)
    ]
    return lambda number, index: _filled(
        [*heads[index], *(_as_label(heads[i], lines[number].cells[i]) for i in columns)]
    )


def _describes(heads: Row, cells: Sequence[Named], lexicon: Lexicon) -> bool:
    """The cells give a unit or a format, and no figure of their own."""
    filled = [cell for cell in cells[:SAMPLE] if cell.text]
    is_units = 2 * sum(is_unit(cell, lexicon) for cell in filled) > len(filled)
    return is_units or any(lexicon.is_cue(head.text, "describing") for head in heads)


def _as_label(heads: Row, cell: Named) -> Named:
    """Under the head "Per", "link" says "per link"."""
    if any(head.text.lower().rstrip("?") in ("sparse", "sparsity") for head in heads):
        return replace(cell, plain=_SPARSE.get(cell.text.lower(), cell.plain))
    is_per = cell.text and any(head.text.lower() == "per" for head in heads)
    return replace(cell, plain=f"per {cell.plain}") if is_per else cell


def _filled(cells: Sequence[Named]) -> Row:
    return tuple(dict.fromkeys(cell for cell in cells if cell.text))


def value_index(table: Keyed) -> int | None:
    """Where each row states one figure, which of its cells stands under "Value"."""
    heads = (
        [cell.text.lower() for cell in table.lines[0].cells]
        if table.grid.across and table.grid.header
        else []
    )
    return heads.index("value") if "value" in heads and not any(table.names) else None


def row_names(table: Keyed, line: Line) -> tuple[Mention, ...]:
    """Where each row states one figure, the product that it names under "Product"."""
    grid = table.grid
    cells = (
        zip(grid.header[-1], grid.body[table.lines.index(line) - len(grid.header)], strict=True)
        if grid.across and grid.header
        else ()
    )
    named = (
        cell
        for head, cell in cells
        if line.lexicon.is_cue(head.text, "name_key", "chip_noun") and cell in line.heads
    )
    return next((cell.mentions[:1] for cell in named), ())
