"""Tables in plain text. Each finder looks at the lines from `start` and says how far its table goes."""

import re
from collections import Counter
from collections.abc import Sequence

from ..grids import Found, Row, plain_row
from ..outline import split_pair
from ..raw import Raw, is_brief, is_figure, is_label, join
from .lines import BULLET, Lines, is_blank, is_rule, skip, text_at

_BAR = re.compile(r"(?<!\\)[|│┃║]")
_DASHES_FOR_VALUES = re.compile(r"(?:[\s|]++-?)++")
_LEADER = re.compile(r"(?<![._·…])(?:[._·]{3,}+|…++|(?<!\. )(?:\. ){3,}+)[.…]*+")
_SPACED_CELL = re.compile(r"\S++(?:[^\S\t]\S++)*+")
_MOST_COLUMNS = 40
_WRAPPED_CELL_INDENT = 8


def bar_cells(line: Raw) -> list[Raw]:
    cells = _BAR.split(line.text.strip())
    cells = cells[not cells[0] : len(cells) - (not cells[-1])]
    number = line.line
    return [Raw.on_line(cell.replace("\\|", "|").replace("<br>", "\n"), number) for cell in cells]


def aligned_cells(lines: Sequence[Raw], *, is_framed: bool) -> list[list[Raw]]:
    """Each line's cells, with the empty first one that a bar alone stands for, or that a header lacks."""
    rows = [bar_cells(line) for line in lines]
    width = max(map(len, rows))
    for line, row in zip(lines, rows, strict=True):
        if not is_framed and len(row) < width and _BAR.match(line.text.lstrip()):
            row.insert(0, Raw())
    header, body = rows[0], [row for row in rows[1:] if len(row) > 1]
    is_short = bool(body) and all(len(row) == len(header) + 1 for row in body[:2])
    if (
        is_short
        and not any(is_figure(cell.text) for cell in header)
        and any(is_figure(row[-1].text) for row in body)
    ):
        header.insert(0, Raw())
    return rows


def find_barred(lines: Lines, start: int) -> Found | None:
    """Cells between bars. The rule under the header may be missing or have too few columns."""
    first = start + is_rule(lines[start].text)
    end = _barred_end(lines, first)
    if end - first < 2:
        return None
    ruled: list[list[Raw]] = [[]]
    for line in lines[first:end]:
        if is_rule(line.text) and (len(ruled) == 1 or not _DASHES_FOR_VALUES.fullmatch(line.text)):
            ruled.append([])
        elif line.text.strip():
            ruled[-1].append(line)
    if not (filled := [line for band in ruled for line in band]):
        return Found([], None, end)
    cells = iter(aligned_cells(filled, is_framed=all(_BAR.match(line.text.lstrip()) for line in filled)))
    bands = [[next(cells) for _ in band] for band in ruled if band]
    is_gridded = len(bands) > 2
    rows = [row for band in bands for row in (_unwrap(band) if is_gridded else band)]
    has_header = len(bands) == 2 and len(bands[0]) <= 2
    return Found([plain_row(row) for row in rows], len(bands[0]) if has_header else None, end)


def _barred_end(lines: Lines, first: int) -> int:
    head, below = text_at(lines, first), text_at(lines, first + 1)
    is_framed = bool(_BAR.match(head.lstrip()))
    if not _BAR.search(head) or not (is_framed or _BAR.search(below) or (is_rule(below) and "+" in below)):
        return first
    # "FP16: 312 | 624" twice in a row is a list of keys.
    if not is_framed and not is_rule(below) and (split_pair(lines[first]) or BULLET.match(head)):
        return first
    end = skip(lines, first, lambda text: _BAR.search(text) or is_rule(text))
    while is_framed and _goes_on(lines, after := skip(lines, end, is_blank), head):
        end = skip(lines, after, _BAR.search)
    return end


def _goes_on(lines: Lines, index: int, head: str) -> bool:
    """After an empty line, a row of the same width is the same table, unless it is a new header."""
    text, below = text_at(lines, index), text_at(lines, skip(lines, index + 1, is_blank))
    if is_rule(text) or is_rule(below):
        return is_rule(text) and text.startswith("|")
    if len(_BAR.findall(text)) != len(_BAR.findall(head)):
        return False
    stands_alone = is_blank(text_at(lines, index + 1))
    return stands_alone or any(is_figure(cell.text) for cell in bar_cells(lines[index]))


def _unwrap(band: list[list[Raw]]) -> list[list[Raw]]:
    """In a table with a rule under every row, a line whose first cell is empty continues the row."""
    rows: list[list[list[Raw]]] = []
    for cells in band:
        if rows and len(cells) == len(rows[-1][0]) and cells and is_blank(cells[0].text):
            rows[-1].append(cells)
        else:
            rows.append([cells])
    return [[join(column, "\n") for column in zip(*row, strict=True)] for row in rows]


def find_leaders(lines: Lines, start: int) -> Found | None:
    """Lines such as "Memory ........ 96 GB"."""
    rows: list[Row] = []
    for index in range(start, len(lines)):
        line = lines[index]
        leader = _LEADER.search(line.text)
        if not leader:
            break
        bullet = BULLET.match(line.text)
        key, value = line.part(bullet.end() if bullet else 0, leader.start()), line.part(leader.end())
        value = value.part(len(value.text) - len(value.text.lstrip(": ")))
        is_ellipsis = len(leader[0]) <= 3 and not is_figure(value.text)
        if not is_label(key.text) or is_blank(value.text) or (is_ellipsis and not rows):
            break
        rows.append(plain_row([key, *_leader_cells(value)]))
    is_list = all(len(row) == 2 for row in rows)
    return Found(rows, 0 if is_list else None, start + len(rows)) if rows else None


def _leader_cells(value: Raw) -> list[Raw]:
    return [Raw.on_line(text, value.line) for text in _LEADER.split(value.text)]


def _spaced_cells(text: str) -> list[tuple[int, int]]:
    """Where the stretches between tabs or wide gaps stand. Two spaces after a sentence part nothing."""
    cells = [match.span() for match in _SPACED_CELL.finditer(text)]
    if len(cells) > _MOST_COLUMNS or (len(cells) > 1 and not is_brief(text[slice(*cells[0])])):
        return []
    if len(cells) > 1 and ((bullet := BULLET.match(text)) and bullet.end() == cells[1][0]):
        return []
    return [] if cells and text[cells[0][1] - 1] == "." and cells[0][1] - cells[0][0] > 15 else cells


def find_aligned(lines: Lines, start: int) -> Found | None:
    """Columns made with spaces or tabs."""
    head = lines[start].text
    cells = _spaced_cells(head)
    if len(cells) < 2 and not (cells and cells[0][0] >= _WRAPPED_CELL_INDENT):
        return None
    end = _aligned_end(lines, start)
    body = [line for line in lines[start:end] if line.text.strip() and not is_rule(line.text)]
    places = [_spaced_cells(line.text) for line in body]
    widths = Counter(len(cells) for cells in places if len(cells) > 1)
    if len(body) < 2 or not widths or (len(cells) < 2 and set(widths) != {2}):
        return None
    if all("\t" in line.text and "\t\t" not in line.text.strip() for line in body):
        rows = [[Raw.on_line(text, line.line) for text in line.text.split("\t")] for line in body]
    else:
        columns = _columns(places, max(widths))
        rows = _unwrap_aligned(
            [_place(line, cells, columns) for line, cells in zip(body, places, strict=True)]
        )
    if all(len(row) == 2 for row in rows) and all(map(split_pair, body)):
        return None
    rows = [[row[0].without_colon(), *row[1:]] for row in rows]
    return Found([plain_row(row) for row in rows], 1 if is_rule(text_at(lines, start + 1)) else None, end)


def _aligned_end(lines: Lines, start: int) -> int:
    """Rules, wrapped cells, section names and empty lines belong to a table if more of its rows follow."""
    end = start + 1
    width = len(_spaced_cells(lines[start].text))
    for index in range(start + 1, len(lines)):
        text = lines[index].text
        cells = _spaced_cells(text)
        if is_rule(text):
            end += index == end
        elif len(cells) > 1:
            has_figure = any(is_figure(text[left:right]) for left, right in cells[1:])
            fits = len(cells) <= width and (width > 2 or end == start + 1)
            if index > end and not (has_figure and fits):
                break
            end, width = index + 1, max(width, len(cells))
        elif cells and cells[0][0] >= _WRAPPED_CELL_INDENT and index == end:
            end += 1
        elif index - end >= 3 or not (is_blank(text) or is_label(text)):
            break
    return end


def _columns(places: list[list[tuple[int, int]]], width: int) -> list[tuple[int, int]]:
    full = [cells for cells in places if len(cells) == width]
    return [
        (min(left for left, _ in column), max(right for _, right in column))
        for column in zip(*full, strict=True)
    ]


def _place(line: Raw, cells: list[tuple[int, int]], columns: list[tuple[int, int]]) -> list[Raw]:
    """A row with empty cells has each of the others under the column that it overlaps most."""
    if len(cells) == len(columns):
        return [line.part(*cell) for cell in cells]
    row = [Raw()] * len(columns)
    for left, right in cells:
        overlaps = [min(right, end) - max(left, start) for start, end in columns]
        index = 0 if left <= columns[0][0] else overlaps.index(max(overlaps))
        row[index] = join([row[index], line.part(left, right)], " ")
    return row


def _unwrap_aligned(rows: list[list[Raw]]) -> list[list[Raw]]:
    """Under a header with an empty corner, an empty first cell is not a wrapped line."""
    header = 0
    while header < len(rows) and is_blank(rows[header][0].text):
        header += 1
    return rows[:header] + _unwrap(rows[header:])
