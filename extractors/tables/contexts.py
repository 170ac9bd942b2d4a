"""A table's figures, each with its labels and the names that it may belong to."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from ..context import WHOLE, Context, Layer, Lead, Role, Scope
from ..products.texts import Named, Texts
from ..sentences.contexts import Outer, contexts_in
from ..sentences.discourse import line_leads
from ..sentences.scopes import noun_scope, stated_scope
from ..topics import Notes
from .cells import (
    LONGEST_LABEL,
    LONGEST_VALUE,
    Row,
    is_limit,
    is_unit,
    is_value,
    opens_with_number,
    unknown_words,
)
from .keys import Keyed
from .labels import as_fraction, labelled, with_share
from .layout import SAMPLE
from .lines import Line
from .names import has_own_measure, unit_bracket
from .scopes import Entry, with_line_scopes
from .whole import crossing_cells, row_names, table_outer, value_index

FORMAT_RUN = 12
"""Lines of formats over which the first one's unit carries."""

_BARE_ENOUGH = re.compile(
    r"\s*(?:$|->|[^\w\s.:%°-]|[x×]\s?[0-9]|[A-Z§]|(?:per|each|total|max|or|and|dense|sparse)\b)"
)
_BARE_CORES = ("cuda", "tensor")
_TOTAL = re.compile(r"(?i)(?:(?:grand |sub-?)?totals?|sum):?")
"""Such a line adds up the table's products, and is not one of them."""
_RATIO = re.compile(r"(?i)\b(?:ratio|speed-?up|vs|versus)\b")
_FRACTION = re.compile(r"(?<![0-9])[1-9] ?/ ?[1-9][0-9]?(?![0-9])")


class TableFigures:
    def __init__(self, table: Keyed, outer: Outer, notes: Notes, texts: Texts) -> None:
        self.table, self.grid, self.notes, self.lexicon = table, table.grid, notes, texts.lexicon
        self.outer = table_outer(table, outer, notes, texts)
        self.crossing, self.value_index = crossing_cells(table), value_index(table)
        heads = (stated_scope(cell.plain, self.lexicon) for row in self.grid.header for cell in row[:SAMPLE])
        self.places = {line: index for index, line in enumerate(table.lines)}
        self.keys = {name.name for names in table.names for name in names}
        self.has_nodes_beside = any(scope and scope.level == "noun" for scope in heads)

    def contexts(self) -> list[Context]:
        lines = [(number, line) for number, line in enumerate(self.table.lines) if not line.is_header]
        entries = [entry for number, line in lines for entry in self._line(number, line)]
        chips = [" ".join(mention.name for mention in each) for each in self.table.chips]
        found = (
            with_line_scopes(entries, chips, self.lexicon.vocabulary)
            if self.table.is_of_machines
            else [each for _, each in entries]
        )
        return [*found, *self._in_labels()]

    def _line(self, number: int, line: Line) -> Iterator[Entry]:
        seen: set[object] = set()
        lent = self._lent_unit(number, line)
        if any(_RATIO.search(head.text) for head in line.heads if len(head.text) < LONGEST_VALUE):
            return
        for index, cell in enumerate(line.cells):
            names = self.table.names_at(index)
            is_aside = self.value_index not in (None, index)
            if not cell.passage.numbers or cell in line.heads or (cell, names) in seen or is_aside:
                continue
            seen.add((cell, names))
            across = tuple(each for each in self.crossing(number, index) if each is not cell)
            if any(map(self._is_commentary, across if self.grid.across else line.heads)):
                continue
            is_otherwise = any(map(has_own_measure, across))
            outer = self._outer(number, line, index, across, [] if is_otherwise else lent)
            for context in contexts_in(cell, outer, self.notes, self.lexicon):
                if found := self._finished(context, cell, line, across):
                    yield index, replace(found, line=(self.grid.block, number))

    def _is_commentary(self, head: Named) -> bool:
        return len(head.text) < LONGEST_VALUE and any(
            t.is_cue("commentary") for t in self.lexicon.terms(head.plain)
        )

    def _lent_unit(self, number: int, line: Line) -> list[Layer]:
        """A unit that is printed once: in one cell of the line, or in the first label of a format."""
        units = Counter(
            each.unit for cell in line.sample for each in cell.passage.numbers if each.unit and not each.doubt
        )
        if len(units) == 1 and len(line.sample) > 1:
            return [Layer.of("section", units.popitem()[0], self.lexicon)]
        for other in reversed(self.table.lines[max(0, number - FORMAT_RUN) : number + 1]):
            if not other.head.values("format"):
                break
            for _, unit in self.lexicon.units.in_label(other.head.text):
                return [Layer.of("section", unit.name, self.lexicon)]
        return []

    def _outer(self, number: int, line: Line, index: int, across: Row, lent: list[Layer]) -> Outer:
        lexicon, grid = self.lexicon, self.grid
        section = grid.sections[number - len(grid.header) if grid.across else index]
        sections = [section] if section else []
        labels = [each for each in (*line.heads, *across) if len(each.text) <= 2 * LONGEST_LABEL]
        texts: list[tuple[Role, str]] = [
            ("note", note.plain) for each in labels for note in self.notes.on(each)
        ]
        key = self.table.key.cells[index] if self.table.key and self.table.names_at(index) else None
        texts += [("label", text) for text in self._label_texts(line, labels, key) if text]
        texts += [("section", each.plain) for one in sections for each in (one, *self.notes.on(one))]
        layers = (*(Layer.of(role, text, lexicon) for role, text in texts), *lent, *self.outer.layers)
        stated = filter(None, (stated_scope(each.plain, lexicon) for each in (*labels, *sections)))
        scopes = sorted(stated, key=lambda scope: scope.level == "total")
        if line is not self.table.key and (
            not line.parts or (line.head.has("group_noun") and not line.parts & {"tray", "superchip"})
        ):
            scopes += filter(None, [noun_scope(line.head.text, lexicon, "subject")])
        if scopes and scopes[0].level == "total" and self.has_nodes_beside:
            scopes[0] = scopes[0]._replace(what=WHOLE)
        scope = scopes[0] if scopes else None if self.table.names_at(index) else self.outer.scope
        signs = self.outer.signs | frozenset(self._signs(line, index, across, section))
        return Outer(layers, tuple(self._leads(line, index, across, section)), signs, scope)

    def _label_texts(self, line: Line, labels: list[Named], key: Named | None) -> Iterator[str]:
        chips = self.table.chip_line
        if line.is_count and chips and abs(self.places[line] - self.places[chips]) == 1:
            yield chips.head.text
        if any(self.table.names) and line.head.text.lower() in _BARE_CORES:
            yield f"{line.head.text} cores"
        # Under a header of two rows, "Memory" and "Size (GB)" are one label.
        yield from [line.head.text] if not self.grid.across else ()
        yield from (
            head.text for head in line.heads[1:] if not self.grid.across and is_unit(head, self.lexicon)
        )
        for each in (each for each in labels if self.grid.across or each not in line.heads):
            # A key may add a format, but its "PCIe" or "GPU" says nothing of what is measured.
            terms = (
                term
                for term in self.lexicon.terms(each.plain)
                if term.values("format") or term.values("sparsity") or term.values("engine")
            )
            yield " ".join(each.plain[term.start : term.end] for term in terms) if each is key else each.plain
        yield unit_bracket(key, self.lexicon) if key else ""

    def _leads(self, line: Line, index: int, across: Row, section: Named | None) -> Iterator[Lead]:
        names = self.table.names_at(index)
        yield from (Lead(name, "its key") for name in names or row_names(self.table, line))
        chips = self.table.chips[index] if self.table.chips else ()
        yield from (
            Lead(
                chip, "the chip of its line" if names or not self.grid.across else "a chip named in its table"
            )
            for chip in chips
        )
        for head in (*line.heads, *(() if names else across)):
            yield from line_leads(
                head, "in its label, beside a key" if names else "in its label", self.lexicon
            )
        if section:
            yield from line_leads(section, "in its section row", self.lexicon)
        is_sum = not names and any(_TOTAL.fullmatch(cell.text) for cell in across[:1])
        others = (
            {key for key in self.keys if key not in names[0].name} if names else self.keys if is_sum else ()
        )
        yield from (
            Lead(lead.mention, "outside a table with keys") if names else lead
            for lead in self.outer.leads
            if len(self.keys) < 2 or lead.mention.name not in others
        )

    def _signs(self, line: Line, index: int, across: Row, section: Named | None) -> Iterator[str]:
        lexicon, names = self.lexicon, self.table.names_at(index)
        if words := sum(len(unknown_words(head.plain[:LONGEST_LABEL], lexicon)) for head in line.heads[:1]):
            yield "an unknown word in its label" if words == 1 else "unknown words in its label"
        labels = (*line.heads, *(() if names else across))
        yield from (
            f"label: {topic}" for head in labels for topic in lexicon.topics(head.plain[:LONGEST_LABEL])
        )
        yield from (f"section row: {topic}" for topic in (lexicon.topics(section.plain) if section else ()))
        is_one_of_several = len({cell for cell in line.cells[:SAMPLE] if is_value(cell)}) > 1
        if not names and is_one_of_several and len(line.cells[index].text) <= LONGEST_VALUE // 2:
            is_named = bool(self.table.chips and self.table.chips[index]) or any(
                cell.mentions for cell in across[:1]
            )
            is_unknown = not across or any(
                unknown_words(cell.plain, lexicon) or is_value(cell) for cell in across[:1]
            )
            yield "its line names no product" if is_unknown and not is_named else "its line is a qualifier"
        if any(lexicon.is_cue(cell.text.rstrip("."), "lowest") for cell in across):
            yield "a minimum"
        elif any(map(is_limit, across)) and any(map(is_value, line.cells[index + 1 : index + 2])):
            yield "typical, beside a maximum"
        if line is self.table.chip_line:
            yield "its line holds accelerators"
        if (at := self.places[line]) and self.table.lines[at - 1].is_of_chip_memory:
            yield "its line follows a memory size"
        yield from self.table.doubts[index] if self.table.doubts else ()
        others = (
            name
            for head in line.heads
            for name in head.mentions
            if name.is_numbered and name.may_be_product and name.shown
        )
        if names and not line.parts and any(name.name not in names[0].name for name in others):
            yield "its label names another product"
        if len(names) > 1:
            yield "its key names several products"
        if names and not any(name.is_numbered or name.vendor for name in names):
            yield "its key is a plain word"

    def _finished(self, context: Context, cell: Named, line: Line, across: Row) -> Context | None:
        is_short = len(cell.text) <= LONGEST_VALUE
        context = as_fraction(context) if line.is_of_chips else context
        found = self._with_measure(with_share(context, self.lexicon) if is_short else context, cell)
        if found is None or (line is self.table.key and not (found.count and found.count.named)):
            return None
        is_fraction = _FRACTION.search(cell.text) is not None and found.position[1] < 2
        if is_fraction and found.count and found.count.part in (None, "accelerator"):
            return None
        own = " ".join(head.text for head in (reversed(line.heads) if self.grid.across else line.heads))
        other = " ".join(each.text for each in across[:1])
        labels = (own, other) if self.grid.across else (other, own)
        figure = replace(found.figure, labels=tuple(filter(None, labels)), label=own)
        is_alone = opens_with_number(cell) and not unknown_words(
            cell.plain[context.figure.number.end :], self.lexicon
        )
        sign = "a cell of prose" if not is_short else "a cell of its own" if is_alone else "a short cell"
        scope = Scope("accelerator") if is_fraction and "multiplied" in found.signs else found.scope
        return replace(found, figure=figure, signs=found.signs | {sign}, scope=scope)

    def _with_measure(self, context: Context, cell: Named) -> Context | None:
        """A bare number is a figure only where it is what its cell is about."""
        number = context.figure.number
        if number.unit or context.count or context.metric:
            return context
        is_bare = len(cell.text) <= LONGEST_VALUE and _BARE_ENOUGH.match(cell.plain, number.end)
        is_main = (
            number.start == cell.passage.numbers[0].start
            or context.position[1] > 1
            or "multiplied" in context.signs
        )
        is_main = is_main and (
            number.times
            or context.position[1] > 1
            or not any(each.unit for each in cell.passage.numbers)
            or cell.text[number.end : number.end + 2] == " ("
        )
        is_struck = [
            cell.passage.content.is_struck(each.start, each.end) for each in cell.passage.numbers[:3]
        ]
        if "replaced" in context.signs or is_struck == [True, False]:
            return labelled(context, self.lexicon) if opens_with_number(cell) else None
        return (
            labelled(context, self.lexicon)
            if (is_bare or number.times) and is_main and opens_with_number(cell)
            else None
        )

    def _in_labels(self) -> Iterator[Context]:
        """The figures of titles, sections, and labels that are sentences."""
        heads = (
            head
            for line in self.table.lines
            for head in line.heads
            if len(head.text) > LONGEST_LABEL or is_value(head)
        )
        for cell in dict.fromkeys((*self.grid.titles, *filter(None, self.grid.sections), *heads)):
            for context in contexts_in(cell, self.outer, self.notes, self.lexicon):
                if context.figure.number.unit or context.count:
                    yield replace(context, signs=context.signs | {"in a label"})
