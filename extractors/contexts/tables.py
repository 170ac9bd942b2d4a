"""Builds the context of each figure in a table."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ...facts.document import Cell, Text
from ..figures.units import WrittenUnit
from ..products.cast import Member
from ..products.grids import Grid, Row, distinct, holds_figure, is_empty, is_section, is_value, same_cell
from ..words.sentences import sentences
from .context import Layer, Role, Site, layer_of
from .figures import find_figures, find_pcie
from .labels import label_layers
from .passage import Passage, within
from .phrases import Phrase, neighbours, phrases_of
from .prose import ProseSites
from .surroundings import Surroundings

LONGEST_CELL = 320
"""A longer cell is running text, which may speak of other products than its column's."""
MOST_LABELS = 10

_LABEL_COLUMNS = (
    "precision",
    "format",
    "data type",
    "scope",
    "basis",
    "metric",
    "specification",
    "sparsity",
    "direction",
    "engine",
    "mode",
    "of",
    "per",
    "property",
    "spec",
    "unit",
    "units",
)
_COMPARES = re.compile(r"(?i)\b(?:vs|versus|over|ratio|gain|improvement|difference)\b")
_NOT_THE_HOST_LINK = re.compile(r"(?i)slot|riser|storage|network|nic|expansion")
_HOST_PROCESSOR = re.compile(r"(?i)(?:host |number of )?(?:vCPU|OCPU|processor|(?:GPU|accelerator) mem)")
"""Beside these, a system's plain "Memory" is its host's."""
LONGEST_SUBLABEL = 70


class TableSites:
    def __init__(self, grid: Grid, around: Surroundings) -> None:
        self.grid, self.around, self.scanner = grid, around, around.scanner
        self.lexicon = self.scanner.lexicon
        self._products = {id(text) for text in grid.product_cells}
        self._heads: dict[int, list[Layer]] = {}
        rows = () if grid.by_row else grid.body
        self._identity = next((row for row in rows if self._is_product(row[-1])), None)
        titles = (cell for row in grid.header for cell in row)
        self._label_columns = sorted(
            {c.column for c in titles if c.column and c.content.text.lower() in _LABEL_COLUMNS}
        )
        self._titles = [cell.content.text.lower() for row in grid.header[-1:] for cell in row]
        self._chips: dict[int, Member | None] = {}
        labels = (
            [cell for row in grid.header for cell in row] if grid.by_row else [row[0] for row in grid.body]
        )
        self._lists_host = any(_HOST_PROCESSOR.match(cell.content.text) for cell in labels)
        self._lists_host |= any("DIMM" in cell.content.text for row in grid.body for cell in row)
        self._rate_unit: tuple[WrittenUnit, ...] = ()
        block = grid.block
        self._outer = [
            layer for row in reversed(grid.titles) for layer in self._layers("caption", _filled(row))
        ]
        self._outer += [*around.caption(block), *around.remarks(block), *around.headings(block)]

    def __iter__(self) -> Iterator[Site]:
        section: list[Layer] = []
        for row in self.grid.body:
            if is_section(row, self.lexicon):
                section = self._layers("section", _filled(row))
                continue
            for column in range(len(row)):
                if self._holds_values(row, column):
                    yield from self._cell_sites(row, column, section)

    def _is_product(self, cell: Cell) -> bool:
        return id(cell.content) in self._products

    def _layers(self, role: Role, cell: Cell) -> list[Layer]:
        if not cell.content.text:
            return []
        is_basis = (
            self._titles[cell.column : cell.column + 1] == ["per"] and cell.content.text.lower() != "per"
        )
        content = Text(text=f"per {cell.content.text}") if is_basis else cell.content
        layer = layer_of(role, self.scanner.scan(content), self.lexicon)
        if self._is_product(cell) and (
            members := self.scanner.cast.by_cell[self.grid.block].get(cell.content.text)
        ):
            # The "PCIe" and "Tensor Core" of a product's name say nothing about its figures.
            terms = tuple(term for term in layer.terms if not term.is_cue("variant", "chip_noun"))
            layer = replace(layer, subjects=tuple(members), terms=terms, strange=False)
        return [layer, *self.around.notes(cell.content, self.grid.block)]

    def _header(self, column: int) -> list[Layer]:
        if column not in self._heads:
            cells = distinct(tuple(row[column] for row in reversed(self.grid.header)))
            cells = [self._identity[column], *cells] if self._identity else cells
            self._heads[column] = [layer for cell in cells for layer in self._layers("label", cell)]
        return self._heads[column]

    def _holds_values(self, row: Row, column: int) -> bool:
        cell = row[column]
        if self.grid.by_row and {"metric", "value"} <= set(self._titles):
            return self._titles[column] == "value"  # One figure a row; other numbers are pages and dates.
        if self._is_product(cell):
            return self.grid.by_row and "(" in cell.content.text  # "M8 (8x Kite)"
        # A merged cell serves several products or formats, but is not both dense and sparse.
        if column and same_cell(cell, row[column - 1]) and self._serves(column) == self._serves(column - 1):
            return False
        if column == 0:
            return len(distinct(row)) == 1 or is_value(cell)
        title = next(iter(self._header(column)), None)
        comments = (
            title and title.has_cue("commentary") and (_COMPARES.search(title.text) or not title.subjects)
        )
        return not (column > 1 and comments)

    def _label_cells(self, row: Row, column: int) -> list[Cell]:
        """Nearest first."""
        if not self.grid.header and len(row) == 2 and column == 0:
            return [] if is_value(row[1]) else [row[1]]  # A tile that gives its figure first.
        if (
            not self.grid.header
            and len(row) in (4, 6)
            and not (holds_figure(row[2], self.lexicon) or is_empty(row[2]))
        ):
            return [row[column - 1]] if column % 2 else []  # Label/value pairs side by side.
        if self.grid.by_row and self._is_product(row[-1]):
            return [row[-1]]
        cells = (cell for cell in distinct(row[:column]) if not same_cell(cell, row[column]))
        later = [row[c] for c in self._label_columns if c > column and not is_value(row[c])]
        return [
            *[cell for cell in cells if cell.content.text and self._is_label(cell)][::-1][:MOST_LABELS],
            *later,
        ]

    def _is_label(self, cell: Cell) -> bool:
        if self._is_product(cell) or (cell.column == 0 and self._titles[:1] != ["id"]):
            return True
        header = self._header(cell.column)
        is_value_like = holds_figure(cell, self.lexicon) or len(cell.content.text) > LONGEST_SUBLABEL
        if is_value_like or any(layer.subjects for layer in header):
            return False
        # With products as rows, a text under "Memory type" is a value, and no label for its neighbours.
        return not self.grid.by_row or any(layer.text.lower() in _LABEL_COLUMNS for layer in header)

    def _cell_sites(self, row: Row, column: int, section: list[Layer]) -> Iterator[Site]:
        cell, header = row[column], self._header(column)
        passage, place = self.scanner.scan(cell.content), (cell.row, cell.column)
        if not passage.numbers and "PCI" not in passage.text:
            return
        if len(passage.text) > LONGEST_CELL:
            outer = (layer for layer in (*header, *self._outer) if layer.subjects or layer.role == "heading")
            sites = ProseSites(self.around).of(
                self.grid.block, cell.content, [replace(o, role="heading") for o in outer]
            )
            yield from (replace(site, cell=place) for site in sites)
            return
        labels = self._label_cells(row, column)
        side = self._side(cell, labels, header)
        has_corner = column and not is_value(row[0])
        corner = [replace(layer, role="section") for layer in self._header(0)] if has_corner else []
        far = [*section, *corner, *self._outer, *self._unit_from_above(side)]
        site_of = partial(
            Site,
            passage=passage,
            span=(0, len(passage.text)),
            block=self.grid.block,
            cell=place,
            in_table=True,
            chip=self._chip(row, column),
            beside_host=self._lists_host,
            row_label=" ".join(label.content.text for label in reversed(labels)).replace("\n", " "),
            header=" ".join(h.text for h in reversed(header) if h.role == "label").replace("\n", " "),
            by_row=self.grid.by_row,
            refusal=self._unknown_rival(row, column, [*side, *header]),
        )
        phrases = [p for p in self._phrases(passage) if p.found.named or not self._is_product(cell)]
        for index, phrase in enumerate(phrases):
            near = [
                layer
                for own in (side, header)
                for layer in label_layers(own, phrases, index, [*side, *header, *far[:3]])
            ]
            like = [other for other in phrases if other.found.kind == phrase.found.kind]
            notes = self._notes(passage, phrases, index)
            layers = [_own(passage, phrase), *notes, *_in_order(near, neighbours(phrases, index)), *far]
            yield site_of(phrase.found, layers=layers, position=(like.index(phrase), len(like)))
        if not any(_NOT_THE_HOST_LINK.search(other.content.text) for other in (cell, *labels)):
            for found in find_pcie(passage, 0, len(passage.text)):
                yield site_of(found, layers=[Layer("own"), *side, *header, *far])

    def _phrases(self, passage: Passage) -> list[Phrase]:
        phrases = []
        for start, end in sentences(passage.text, lines=False):
            figures = find_figures(passage, start, end, self.lexicon, in_cell=True)
            phrases += phrases_of(passage, figures, start, end, self.lexicon, in_cell=True)
        return phrases

    def _unknown_rival(self, row: Row, column: int, layers: list[Layer]) -> str | None:
        """Rows such as "Within the tray" and "Within the rack" cannot all be the product's own figure."""
        if self.grid.by_row and self._lists_processors(row):
            return "belongs to a host processor"
        if any(layer.subjects for layer in layers):
            return None
        if not self.grid.header:
            units = [
                number.unit
                for cell in distinct(row)[1:]
                for number in self.scanner.scan(cell.content).numbers[:1]
            ]
            return (
                "its column has no header"
                if len(units) > 1 and len(set(units)) == 1 and is_value(row[2])
                else None
            )
        cells = row if self.grid.by_row else [line[column] for line in self.grid.header]
        texts = {cell.content.text for cell in cells if self._is_product(cell)}
        # "Specs, units, etc." is a wordy way to say "Value".
        titles = [layer for layer in layers if layer.strange and layer.text in texts]
        is_unknown = any(
            not any(t.start == 0 and t.is_cue("whole_table") for t in title.terms) for title in titles
        )
        return "its row or column names no product" if self.grid.has_rivals and is_unknown else None

    def _chip(self, row: Row, column: int) -> Member | None:
        """The one chip named in a product's row, or in its column beside a label such as "GPU"."""
        if self.grid.by_row:
            return self._only_chip([cell for cell in row if not self._is_product(cell)])
        if column not in self._chips:
            rows = [line for line in self.grid.body if self._asks_for_chip(line[0])]
            has_products = any(layer.subjects for layer in self._header(column))
            self._chips[column] = self._only_chip(
                [c for line in rows for c in ([line[0], line[column]] if has_products else line)]
            )
        return self._chips[column]

    def _asks_for_chip(self, label: Cell) -> bool:
        """ "GPUs", "Number of Kite chips"."""
        nouns = [term for term in self.scanner.scan(label.content).terms if not term.is_cue("plain")]
        return any("accelerator" in term.values("part") for term in nouns[:1])

    def _only_chip(self, cells: list[Cell]) -> Member | None:
        named = {mention.member for cell in cells for mention in self.scanner.scan(cell.content).mentions}
        chips = [member for member in named if member.kind in ("chip", "family")]
        return chips[0] if len(chips) == 1 else None

    def _unit_from_above(self, labels: list[Layer]) -> list[Layer]:
        """A run of rows for number formats may give its unit in the first labels only."""
        formats = [value for layer in labels for value in layer.values("format")]
        units = tuple(unit for layer in labels for unit in layer.units)
        if units or not formats:
            self._rate_unit = units[:1] if formats else ()
            return []
        fits = self._rate_unit and self._rate_unit[0].name.endswith("FLOPS") != formats[0].startswith("int")
        return [Layer("remark", units=self._rate_unit)] if fits else []

    def _serves(self, column: int) -> list[object]:
        return [item for layer in self._header(column) for item in (*layer.subjects, *layer.values("format"))]

    def _side(self, cell: Cell, labels: list[Cell], header: list[Layer]) -> list[Layer]:
        """The layers of a cell's row labels."""
        layers = [
            layer
            for label in ([cell] if self._is_product(cell) else labels)
            for layer in self._layers("label", label)
        ]
        if not self.grid.by_row and any(layer.subjects for layer in header):
            return [replace(layer, subjects=()) for layer in layers]  # "Kite GPUs" only describes its row.
        return layers

    def _notes(self, passage: Passage, phrases: list[Phrase], index: int) -> list[Layer]:
        """A mark that ends "64 PFLOPS FP8 and 128 PFLOPS FP4" is for both; in "312 | 624", the last."""
        formats = {value for phrase in phrases for value in phrase.own.values("format")}
        is_one_line = all(phrase.joint != "\n" for phrase in phrases)
        is_shared = len(formats) == len(phrases) and len(passage.content.marks) == 1 and is_one_line
        stop = None if is_shared or index + 1 == len(phrases) else phrases[index + 1].found.number.start
        return self.around.notes(
            passage.content, self.grid.block, phrases[index].found.number.start + 1, stop
        )

    def _lists_processors(self, row: Row) -> bool:
        """A server's guide lists the CPUs that it takes, with clocks, caches and power like a chip's."""
        names = [cell for cell in row[:3] if self._is_product(cell) or not is_value(cell)][:2]
        if any(
            term.values("part") == ["cpu"] and term.is_cue("technology")
            for cell in names
            for term in self.scanner.scan(cell.content).terms
        ):
            return True
        main = self.scanner.cast.main
        titles = [*self._header(names[0].column if names else 0), *self._outer[:2]]
        is_about_cpus = any(
            layer.values("part") == ["cpu"] and len(layer.text) < LONGEST_SUBLABEL for layer in titles
        )
        return is_about_cpus and main is not None and main.kind == "system"


def _filled(row: Row) -> Cell:
    return next(cell for cell in row if cell.content.text)


def _own(passage: Passage, phrase: Phrase) -> Layer:
    """A product named beside a figure owns it: "1,000 W (Kite A), 700 W (Kite B)"."""
    found = phrase.found
    mentions = within(passage.mentions, phrase.start, phrase.end) if found.number.unit else []
    named = [
        mention.member
        for mention in mentions
        if mention.member.kind in ("chip", "system") and mention.member.established
    ]
    return replace(phrase.own, subjects=tuple(named[:1]), strange=False)


def _in_order(labels: list[Layer], beside: list[Layer]) -> list[Layer]:
    """A figure's own part of a label is nearer than its neighbours in the cell; the rest is further."""
    return [
        *(layer for layer in labels if layer.is_part),
        *beside,
        *(layer for layer in labels if not layer.is_part),
    ]
