"""A region to its tables and the text between them."""

import re
from collections.abc import Iterator
from itertools import pairwise

from .geometry import Rect, bounds, flatten, gap_between, gaps_in, stacks, strips
from .phrases import Phrase, lines_of, size_of
from .rows import runs_on
from .ruling import Ruling

Strip = list[Phrase]

# Distances are in ems.
_WRAP_GAP = 0.95
_ROW_GAP = 3.2
_RULED_ROW_GAP = 6.0
_PADDING = 1.6
_WIDEST_INDENT = 2.5
_HEADING_SIZE = 1.18
_NOTE_SIZE = 0.88
_LONGEST_SECTION = 9

CAPTION = re.compile(r"(?:Table|Figure|Fig\.|Exhibit|Chart) ?[A-Z]?\d+(?:[-.]\d+)?(?:[.:]| [-–—A-Z]|$)", re.I)
_NOTE = re.compile(r"[*†‡]|\d{1,2}\. |\(\d\) |(?:Notes?|Source)\b")


def split_tables(region: list[Phrase], ruling: Ruling) -> Iterator[tuple[bool, list[Phrase]]]:
    """The region's stretches, top to bottom, each with whether it is a table."""
    rows = strips(region)
    seeds = [index for index, row in enumerate(rows) if _has_columns(row)]
    done = 0
    while seeds:
        first = last = seeds.pop(0)
        while seeds and _continues(rows[first : last + 1], rows[last + 1 : seeds[0]], rows[seeds[0]], ruling):
            last = seeds.pop(0)
        core = rows[first : last + 1]
        while first > done and _adjoins(core, rows[first], rows[first - 1], ruling):
            first -= 1
        while last + 1 < (seeds[0] if seeds else len(rows)) and _adjoins(
            core, rows[last], rows[last + 1], ruling
        ):
            last += 1
        if first > done:
            yield False, flatten(rows[done:first])
        yield True, flatten(rows[first : last + 1])
        done = last + 1
    if done < len(rows):
        yield False, flatten(rows[done:])


def _has_columns(row: Strip) -> bool:
    return len(row) > 1 and len(stacks(row)) > 1 and not CAPTION.match(row[0].text + " " + row[1].text)


def _recent(table: list[Strip]) -> list[Strip]:
    return [row for row in table[-12:] if _has_columns(row)] or table[:1]


def _continues(table: list[Strip], between: list[Strip], row: Strip, ruling: Ruling) -> bool:
    """Whether a line with columns belongs to the table above it, and so the single lines between them."""
    recent = _recent(table)
    em = size_of(flatten([*recent, row]))
    gaps = gaps_in(row)
    shared = (gap.shared_width(other) > 0 for known in recent for other in gaps_in(known) for gap in gaps)
    # A header may share no gutter with a first row whose cells are merged.
    under_header = len(table) <= 3 and not between and all(phrase.bold for phrase in flatten(table))
    if not under_header and not any(shared):
        return False
    chain = [table[-1], *between, row]
    usual = max((gap_between(a, b) for a, b in pairwise(table[-6:])), default=_ROW_GAP * em)
    for upper, lower in pairwise(chain):
        rules = _rules_between(upper, lower, ruling)
        widest = _RULED_ROW_GAP * em if rules else max(_ROW_GAP * em, min(1.3 * usual, _RULED_ROW_GAP * em))
        if gap_between(upper, lower) > widest or _is_break(rules, em, ruling):
            return False
    if _opens_table(table, between, row, em) or any(
        _is_outside(line, table, row, ruling) for line in between
    ):
        return False
    if between and not any(map(_is_caption, between)) and _is_banded(between, row, ruling):
        same = len(stacks(row)) == max(len(stacks(known)) for known in recent)
        if same or _is_enclosed(between[0], row, ruling):
            return True
    outside = [line for line in between if not _inside_column(line, [*recent, row])]
    if any(map(_is_caption, between)) or any(size_of(line) > _HEADING_SIZE * em for line in between):
        return False
    if all(_is_enclosed(line, row, ruling) for line in outside):
        return True
    return len(outside) == 1 and _is_section(outside[0], em)


def _is_outside(line: Strip, table: list[Strip], row: Strip, ruling: Ruling) -> bool:
    """A line parts two tables if it starts left of both, or is a title outside their rules."""
    box, last, em = bounds(line), bounds(flatten(table[-2:])), size_of(line)
    left = min(phrase.left for phrase in flatten([*table[-12:], row]))
    if box.left < left - _WIDEST_INDENT * em:
        return True
    frame = [
        wall for wall in ruling.walls(left - _PADDING * em, left, last.bottom - 1) if wall.top < last.top
    ]
    # Shading has edges too, but they are one row tall.
    tall = [wall for wall in frame if wall.height > _ROW_GAP * 2 * em]
    stands_out = line[0].bold > table[-1][0].bold or em > _HEADING_SIZE * table[-1][0].size
    if not stands_out:
        return False
    ended = bool(tall) and not ruling.walls(left - _PADDING * em, left, box.middle)
    return ended or _width_changes(last, bounds(row), em, ruling)


def _width_changes(above: Rect, below: Rect, em: float, ruling: Ruling) -> bool:
    """The rules of one table end at the same place on both sides of a section's title."""
    reach = _RULED_ROW_GAP * em
    ends = [
        max((rule.right for rule in rules if rule.shared_width(box) > 0.9 * box.width), default=None)
        for box, rules in (
            (above, ruling.between(above.top - reach, above.bottom)),
            (below, ruling.between(below.bottom, below.bottom + reach)),
        )
    ]
    return ends[0] is not None and ends[1] is not None and abs(ends[0] - ends[1]) > em


def _is_caption(line: Strip) -> bool:
    return bool(CAPTION.match(" ".join(phrase.text for phrase in line)))


def _rules_between(upper: Strip, lower: Strip, ruling: Ruling) -> list[Rect]:
    above, below = bounds(upper), bounds(lower)
    rules = ruling.between(above.bottom, below.top)
    return [rule for rule in rules if rule.shared_width(above) > 0 and rule.shared_width(below) > 0]


def _is_break(rules: list[Rect], em: float, ruling: Ruling) -> bool:
    """Blank space between two rules, with no frame beside it, ends one table and starts the next."""
    if len(rules) < 2 or rules[-1].top - rules[0].top < 0.9 * em:
        return False
    box = bounds(rules)
    return not ruling.walls(box.left - 1, box.right + 1, box.middle)


def _is_banded(between: list[Strip], row: Strip, ruling: Ruling) -> bool:
    """Whether the lines have a row of their own, between two rules as wide as the table."""
    box, below, em = bounds(flatten(between)), bounds(row), size_of(flatten(between))
    rules = [
        [rule for rule in ruling.between(top, bottom) if rule.shared_width(below) > 0.95 * below.width]
        for top, bottom in ((box.top - _PADDING * em, box.top), (box.bottom, box.bottom + _PADDING * em))
    ]
    if not all(rules) or len(between) > 2:
        return False
    # A heading between two tables is nearer to the second.
    return abs((box.top - rules[0][-1].top) - (rules[1][0].top - box.bottom)) < 0.6 * em


def _opens_table(table: list[Strip], between: list[Strip], row: Strip, em: float) -> bool:
    """A bold header after a title or a wide gap, or with other columns, starts a table of its own."""
    if len(table) < 2 or not all(phrase.bold for phrase in row) or all(phrase.bold for phrase in table[-1]):
        return False
    usual = max(gap_between(a, b) for a, b in pairwise(table))
    return bool(between and between[-1][0].bold) or gap_between(table[-1], (between or [row])[0]) > usual + em


def _inside_column(line: Strip, rows: list[Strip]) -> bool:
    """Whether a single line keeps to one side of the gutter after the labels."""
    box = bounds(line)
    left = min(row[0].left for row in rows)
    gutters = [gaps_in(row)[0] for row in rows if _has_columns(row)]
    values = min(gutter.right for gutter in gutters)
    labels = min(gutter.left for gutter in gutters)
    if line[0].words[0].raised or (_NOTE.match(line[0].text) and box.left < labels):
        return False
    return left - 2 * line[0].size < box.left and (box.right < values or box.left > labels)


def _is_enclosed(line: Strip, row: Strip, ruling: Ruling) -> bool:
    """Whether the frame of the table runs down beside the line."""
    box, below = bounds(line), bounds(row)
    walls = ruling.walls(below.left - 3 * line[0].size, min(box.left, below.left), box.middle)
    return any(wall.bottom > below.middle for wall in walls) and len(flatten(p.words for p in line)) < 25


def _is_section(line: Strip, em: float) -> bool:
    words = sum(len(phrase.words) for phrase in line)
    plain = not line[0].text.endswith(".") and not _NOTE.match(line[0].text) and not line[0].words[0].raised
    return words <= _LONGEST_SECTION and size_of(line) > _NOTE_SIZE * em and plain


def _adjoins(core: list[Strip], edge: Strip, line: Strip, ruling: Ruling) -> bool:
    """Whether a single line just above or below a table is part of its first or last row."""
    rows = _recent(core) + [row for row in core[:3] if _has_columns(row)]
    em = size_of(flatten(rows))
    above = line[0].top < edge[0].top
    upper, lower = (line, edge) if above else (edge, line)
    gap = gap_between(upper, lower)
    like_edge = abs(size_of(line) - edge[0].size) < 0.1
    under_value = not above and gap < _WRAP_GAP * em and any(abs(line[0].left - p.left) < 1 for p in edge[1:])
    if _is_caption(line) or not (
        like_edge or under_value or _NOTE_SIZE * em < size_of(line) < _HEADING_SIZE * em
    ):
        return False
    if not _inside_column(line, rows):
        return False
    rules = _rules_between(upper, lower, ruling)
    if _is_break(rules, em, ruling):
        return False
    labels = min(gaps_in(row)[0].left for row in rows)
    if bounds(line).left > labels:
        # A group's header, or one more value. A title centred over the table starts further left.
        box = bounds(flatten(rows))
        if above and abs(bounds(line).centre - box.centre) < em:
            return gap < _WRAP_GAP * em and not any(rule.left < labels for rule in rules)
        return gap < 2 * _PADDING * em
    if rules:
        return False
    if above:
        framed = any(
            rule.shared_width(edge[-1]) > 0 for rule in ruling.between(line[0].top - em, line[0].top)
        )
        wrapped = framed or len(lines_of(edge)) > 1 or runs_on(edge[0])
        return gap < _WRAP_GAP * em and wrapped and line[0].bold == edge[0].bold
    return gap < _WRAP_GAP * em
