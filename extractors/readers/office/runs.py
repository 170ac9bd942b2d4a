"""What Word, PowerPoint and Excel have in common: runs of styled text, and tables typed as lines."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..grids import Found, plain_row
from ..marks import LOWER, RAISE, SYMBOL_FONT, raised
from ..outline import Outline
from ..plain.stacked import find_stacked
from ..prose import Role
from ..raw import Raw, has_quantity, is_brief, is_label, join

_BULLET = re.compile(r"\s*(?:[•◦▪·●○■►✓]\s*|[-–]\s+)")
_COUNT = re.compile(r"[a-z:] \d+ [A-Za-z]")


class Line(NamedTuple):
    """A paragraph. One with a `level` is a heading."""

    raw: Raw
    role: Role = "body"
    level: int | None = None
    depth: int = 0


def run(raw: Raw, *, is_raised: bool = False, is_struck: bool = False) -> Raw:
    text = raw.text.translate(SYMBOL_FONT)
    if is_raised and text.strip():
        text = raised(text)
    raw = Raw(text, tuple(span._replace(end=len(text)) for span in raw.spans))
    return raw.struck_out() if is_struck else raw


def joined_runs(runs: Sequence[Raw]) -> Raw:
    """An editor may split one raised number into several runs."""
    raw = join(runs)
    cuts = [0, *(at for seam in re.finditer(LOWER + RAISE, raw.text) for at in seam.span()), len(raw.text)]
    return join(raw.part(start, end) for start, end in zip(cuts[::2], cuts[1::2], strict=True))


def add_lines(outline: Outline, lines: Sequence[Line]) -> None:
    lines = [_without_typed_bullet(line) for line in lines]
    raws = [line.raw if line.level is None else Raw("|") for line in lines]
    index = 0
    while index < len(lines):
        raw, role, level, depth = lines[index]
        if level is not None:
            outline.heading(level, raw)
        elif found := _find_tabbed(raws, index) or (role == "body" and find_stacked(raws, index)):
            outline.table(found.rows, found.header_rows)
            index = found.end - 1
        else:
            outline.paragraph(raw, role, depth=depth)
        index += 1


def is_name(text: str) -> bool:
    """Whether a line could be a heading: short, and without a figure or a count."""
    return is_label(text) and not has_quantity(text) and not _COUNT.search(text) and "\t" not in text.strip()


def _without_typed_bullet(line: Line) -> Line:
    bullet = _BULLET.match(line.raw.text)
    return line._replace(raw=line.raw.part(bullet.end()), role="item") if bullet else line


def _find_tabbed(lines: Sequence[Raw], start: int) -> Found | None:
    """Columns made with the tab key, which people press as often as it takes."""
    rows: list[list[Raw]] = []
    for index in range(start, len(lines)):
        cells = list(lines[index].lines("\t"))
        if lines[index].text.startswith("\t") and not rows:
            cells.insert(0, Raw())
        if len(cells) < 2 or (rows and len(cells) != len(rows[0])) or not is_brief(cells[0].text):
            break
        rows.append([cells[0].without_colon(), *cells[1:]])
    if len(rows) < 2 or not is_label(rows[1][0].text):
        return None
    return Found([plain_row(row) for row in rows], None, start + len(rows))
