"""A spreadsheet's cells to the titles and tables that stand on it, above and beside each other."""

import re
from collections.abc import Iterator, Sequence, Set
from html import unescape
from itertools import groupby, pairwise

from .grids import merged_rows
from .marks import raised
from .outline import Outline
from .raw import Raw, is_brief, is_figure, join

Line = Sequence[Raw]
Area = Sequence[Line]
"""A rectangle of slots. A merged cell is one object in all the slots that it covers."""

_CORNER = re.compile(
    r"(?:model|product|name|spec(?:ification)?|feature|parameter|metric|item|gpu|accelerator|sku)s?"
    r"(?: name)?",
    re.IGNORECASE,
)
_STYLE_TAG = re.compile(r"(?i)</?(?:[abiu]|em|strong|span|font|p|div|sub)(?: [\w-]+=[^<>]{0,400})?>")
_LINE_BREAK = re.compile(r"(?i)<br ?/?>|(?<=</p>)(?=<)|(?<=</div>)(?=<)")
_RAISED = re.compile(r"(?i)<sup>([^<>]{0,40})</sup>")
_ENTITY = re.compile(r"&#?\w{2,8};")
_MOST_FIGURES_AMONG_LABELS = 0.2
_LEAST_DISTINCT_LABELS = 0.8
_MOST_LEVELS = 4


def add_sheet(outline: Outline, area: Area, level: int, headers: Set[int] = frozenset()) -> None:
    """Titles become headings from `level` on. `headers` holds the `id` of each cell styled as a header."""
    _Sheet(outline, headers).add(area, level, depth=0)


def without_tags(cell: str) -> str:
    """An export from a web shop or a wiki leaves HTML in its cells."""
    if "<" not in cell and "&" not in cell:
        return cell
    cell = _RAISED.sub(lambda tag: raised(tag[1]), _LINE_BREAK.sub("\n", cell))
    return _ENTITY.sub(lambda entity: unescape(entity[0]), _STYLE_TAG.sub("", cell))


class _Sheet:
    def __init__(self, outline: Outline, headers: Set[int]) -> None:
        self.outline, self.headers = outline, headers

    def add(self, area: Area, level: int, depth: int) -> None:
        area = _trimmed(area)
        start = _header_index(area)
        parts = self._parts(area[start:]) if depth < _MOST_LEVELS else [area[start:]]
        whole = _side_by_side(area[_titles_end(area) :]) if depth < _MOST_LEVELS else []
        if len(whole) > 1:
            start, parts = _titles_end(area), whole
        level = self._add_titles(area[:start], level, is_last_own=len(parts) > 1 and len(whole) < 2)
        if len(parts) == 1:
            self._add_table(_trimmed(parts[0]))
            return
        for part in parts:
            self.add(part, level, depth + 1)

    def _add_titles(self, lines: Area, level: int, *, is_last_own: bool) -> int:
        """Gives the level for later titles. The last may be the first table's own, and so their equal."""
        levels = [level]
        for cells in filter(None, map(_filled, lines)):
            if len(cells) == 1 and is_brief(cells[0].text) and not cells[0].text.startswith("*"):
                self.outline.heading(levels[-1], cells[0])
                levels.append(levels[-1] + 1)
            else:
                self.outline.paragraph(join(cells, " " if cells[0].text.rstrip().endswith(":") else ", "))
        return max(level, levels[-1] - is_last_own)

    def _add_table(self, area: Area) -> None:
        if _has_group_row(area):
            self.outline.table(merged_rows([_merged_again(area[0]), *area[1:]]), header_rows=2)
        elif area:
            self.outline.table(merged_rows(area), header_rows=None)

    def _parts(self, area: Area) -> list[Area]:
        return [area[start:end] for start, end in pairwise([0, *self._table_starts(area), len(area)])]

    def _table_starts(self, area: Area) -> Iterator[int]:
        """Another table begins with an empty row, perhaps a title, and a header without figures."""
        header: Line | None = None
        gap: int | None = None
        for index, line in enumerate(area):
            cells = _filled(line)
            if not cells:
                gap = index if gap is None or not _is_title(area[index - 1]) else gap
            elif len(cells) > 1:
                if header and gap is not None and self._is_new_header(area[gap : index + 2], header, line):
                    yield gap
                    header = None
                header, gap = header or line, None

    def _is_new_header(self, around: Area, header: Line, line: Line) -> bool:
        """A row of words after a gap may be just another row, so something more must set it off."""
        cells = _filled(line)
        has_title = any(_is_title(other) for other in around[:-2])
        if any(is_figure(cell.text) for cell in cells):
            # A list of keys and values has no header, so its title alone sets it off.
            is_list = len(cells) == len(_filled(header)) == 2
            return has_title and is_list and is_figure(_filled(header)[1].text)
        corner = line[0].text.strip()
        if not corner or corner == header[0].text.strip() or _CORNER.fullmatch(corner):
            return True
        is_styled = all(id(cell) in self.headers for cell in cells)
        return is_styled or _width(line) > _width(header) or (has_title and len(cells) > 2)


def _filled(line: Line) -> list[Raw]:
    return list({id(raw): raw for raw in line if raw.text.strip()}.values())


def _width(line: Line) -> int:
    return max((index + 1 for index, raw in enumerate(line) if raw.text.strip()), default=0)


def _is_title(line: Line) -> bool:
    cells = _filled(line)
    return len(cells) == 1 and is_brief(cells[0].text) and not cells[0].text.startswith("*")


def _trimmed(area: Area) -> Area:
    """Without the empty rows and columns around it."""
    rows = [y for y, line in enumerate(area) if _filled(line)]
    columns = [x for x, column in enumerate(zip(*area, strict=True)) if _filled(column)]
    return [line[columns[0] : columns[-1] + 1] for line in area[rows[0] : rows[-1] + 1]] if rows else []


def _titles_end(area: Area) -> int:
    return next((index for index, line in enumerate(area) if len(_filled(line)) > 1), len(area))


def _header_index(area: Area) -> int:
    """Above the header stand titles, and lines such as "Exported, 3 May" that are narrower than the table."""
    width = max((len(_filled(line)) for line in area), default=0)
    left = min((_indent(line) for line in area if len(_filled(line)) > 1), default=0)
    for index, line in enumerate(area):
        count, below = len(_filled(line)), area[index + 1 : index + 2]
        is_indented = count and _indent(line) > left and below and _filled(below[0])
        if is_indented and (count >= width - 1 > 0 or count < sum(bool(raw.text) for raw in line)):
            return index
        if count > 2 or count == width == 2 or (count == 2 and not _is_remark(area[index:])):
            return index
    return len(area)


def _indent(line: Line) -> int:
    return next(index for index, raw in enumerate(line) if raw.text.strip())


def _is_remark(lines: Area) -> bool:
    """Several pairs in a row are a table of their own."""
    key, value = _filled(lines[0])
    if len(lines) > 1 and len(_filled(lines[1])) == 2 and not key.text.rstrip().endswith(":"):
        return False
    return key.text.rstrip().endswith(":") or is_figure(value.text) or _width(lines[0]) == 2


def _side_by_side(area: Area) -> list[Area]:
    """An empty column parts two tables if figures stand before it, and labels of their own after it."""
    columns = list(zip(*area, strict=True))
    runs = [
        list(run)
        for filled, run in groupby(range(len(columns)), lambda x: bool(_filled(columns[x])))
        if filled
    ]
    starts = [0]
    for run in runs[1:]:
        left, right = columns[starts[-1] : run[0]], columns[run[0] :]
        if _has_figures(left[1:]) and _has_figures(right[1:]) and _are_labels(right[0], left[0]):
            starts.append(run[0])
    return [[line[start:end] for line in area] for start, end in pairwise([*starts, len(columns)])]


def _has_figures(columns: Area) -> bool:
    return any(is_figure(raw.text) for column in columns for raw in column)


def _are_labels(column: Line, first_column: Line) -> bool:
    """A column of values in words, such as memory types, repeats itself."""
    texts = [raw.text.strip() for raw in _filled(column)]
    if len(texts) < 2 or sum(map(is_figure, texts)) > _MOST_FIGURES_AMONG_LABELS * len(texts):
        return False
    is_shared = not {raw.text.strip() for raw in first_column}.isdisjoint(texts)
    return is_shared or len(set(texts)) >= _LEAST_DISTINCT_LABELS * len(texts)


def _has_group_row(area: Area) -> bool:
    if len(area) < 3:
        return False
    groups, names = _filled(area[0]), _filled(area[1])
    has_fewer = len(_filled(area[0][1:])) < len(_filled(area[1][1:])) + (not area[0][0].text.strip())
    return has_fewer and len(names) > 1 and not any(is_figure(raw.text) for raw in groups + names)


def _merged_again(line: Line) -> Line:
    """A CSV file holds a merged cell as its text and then empty cells. People type groups so, too."""
    if len(_filled(line)) < sum(bool(raw.text.strip()) for raw in line):
        return line
    cells: list[Raw] = []
    for raw in line:
        cells.append(cells[-1] if cells and not raw.text.strip() else raw)
    return cells
