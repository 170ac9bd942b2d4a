"""A page to its regions in reading order: columns, sidebars and what runs across them.

The one hard question is whether a gutter parts the columns of a page or those of a table.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from heapq import nlargest
from itertools import accumulate, pairwise
from math import inf
from typing import NamedTuple

from .geometry import Rect, bounds, flatten, gap_between, stacks, strips
from .gutters import parts_page
from .phrases import Phrase, lines_of, size_of
from .ruling import Ruling

# Distances are in ems.
_NARROWEST_GUTTER = 0.7
_SECTION_GAP = 2.2
_MOST_CANDIDATES = 60
_LINE_GAP = 1.2
_TALLEST_ROWS = 16
_HEADING_SIZE = 1.1
_DEEPEST = 30
_FEWEST_LINES = 3
_FIGURE = re.compile(r"\d")


class _Channel(NamedTuple):
    """White space left of `x`, from strip `start` up to strip `end`."""

    x: float
    start: int
    end: int


def find_regions(phrases: list[Phrase], ruling: Ruling, depth: int = 0) -> Iterator[list[Phrase]]:
    rows = strips(phrases)
    channel = _page_gutter(rows, ruling) if len(rows) and depth < _DEEPEST else None
    if not channel:
        if phrases:
            yield phrases
        return
    left, right = _sides(rows[channel.start : channel.end], channel.x)
    for part in (flatten(rows[: channel.start]), left, right, flatten(rows[channel.end :])):
        yield from find_regions(part, ruling, depth + 1)


def _page_gutter(rows: list[list[Phrase]], ruling: Ruling) -> _Channel | None:
    em = size_of(flatten(rows))
    boxes = [bounds(row) for row in rows]
    tallest = nlargest(
        _MOST_CANDIDATES,
        _channels(rows, boxes, ruling, em),
        lambda c: boxes[c.end - 1].bottom - boxes[c.start].top,
    )
    return next(filter(None, (_page_part(channel, rows, ruling, em) for channel in tallest)), None)


def _channels(rows: list[list[Phrase]], boxes: list[Rect], ruling: Ruling, em: float) -> Iterator[_Channel]:
    """Every tall white space with text on both sides. Text and horizontal rules interrupt it."""
    width = _NARROWEST_GUTTER * em
    rules = [ruling.between(upper.bottom, lower.top) for upper, lower in pairwise(boxes)] + [[]]
    lefts = [[phrase.left for phrase in row] for row in rows]
    reaches = [list(accumulate((phrase.right for phrase in row), max, initial=-inf)) for row in rows]
    seen = set()
    last = len(rows) - 1
    for x in sorted({int(left) for row in lefts for left in row})[1:]:
        start = on_left = on_right = 0
        for index, row in enumerate(lefts):
            before = bisect_left(row, x)
            if not (blocked := reaches[index][before] > x - width):
                on_left, on_right = on_left + before, on_right + len(row) - before
            below = () if blocked else rules[index]
            ruled = below and any(r.left < x - 2 * width and r.right > x + width for r in below)
            if blocked or ruled or index == last:
                end = index if blocked else index + 1
                if on_left and on_right and (start, end, on_left) not in seen:
                    seen.add((start, end, on_left))
                    yield _Channel(x, start, end)
                start, on_left, on_right = index + 1, 0, 0


def _sides(rows: Sequence[list[Phrase]], x: float) -> tuple[list[Phrase], list[Phrase]]:
    phrases = flatten(rows)
    return [p for p in phrases if p.left < x], [p for p in phrases if p.left >= x]


def _page_part(channel: _Channel, rows: list[list[Phrase]], ruling: Ruling, em: float) -> _Channel | None:
    """The stretch of a channel that parts the page. A table above or below may share its gutter."""
    x, start, end = channel
    if _is_between_rows(channel, rows, em):
        return None
    painted = [part for part in _painted_parts(channel, rows) if all(_sides(rows[part.start : part.end], x))]
    for part in painted:
        left, right = _sides(rows[part.start : part.end], x)
        tall = min(len(lines_of(left)), len(lines_of(right))) >= _FEWEST_LINES
        if tall and parts_page(left, right, ruling):
            return _run_out(part, end, rows, em)
    cuts = [i for i in range(start + 1, end) if gap_between(rows[i - 1], rows[i]) > _SECTION_GAP * em]
    pieces = list(pairwise([start, *cuts, end]))
    verdicts = [_verdict(rows[a:b], x, ruling) for a, b in pieces]
    if True not in verdicts:
        whole = len(pieces) > 1 and parts_page(*_sides(rows[start:end], x), ruling)
        return _trimmed(channel, rows) if whole else None
    first = last = verdicts.index(True)
    while first > 0 and verdicts[first - 1] is not False:
        first -= 1
    while last + 1 < len(pieces) and verdicts[last + 1] is not False:
        last += 1
    return _trimmed(_Channel(x, pieces[first][0], pieces[last][1]), rows)


def _is_between_rows(channel: _Channel, rows: list[list[Phrase]], em: float) -> bool:
    """A merged cell interrupts a table's gutter. The few tall rows next to it are no columns of text."""
    x, start, end = channel
    inside = flatten(rows[start:end])
    if bounds(inside).height > _TALLEST_ROWS * em:
        return False
    for row in rows[max(0, start - 1) : start] + rows[end : end + 1]:
        near = -bounds(row).shared_height(bounds(inside)) < _SECTION_GAP * em
        crosses = any(phrase.left < x < phrase.right + em for phrase in row[1:])
        if near and crosses and len(stacks(row)) > 1 and len(stacks(inside)) > 2:
            return True
    return False


def _run_out(part: _Channel, limit: int, rows: list[list[Phrase]], em: float) -> _Channel:
    """Columns go on down to the next gap or heading, in whatever order their last lines were painted."""
    end = part.end
    while end < limit and gap_between(rows[end - 1], rows[end]) < _LINE_GAP * em:
        if rows[end][0].size > _HEADING_SIZE * rows[end - 1][0].size:
            break
        end += 1
    return part._replace(end=end)


def _painted_parts(channel: _Channel, rows: list[list[Phrase]]) -> list[_Channel]:
    """Cut where all above was painted before all below: after each row of a table, but not within columns."""
    x, start, end = channel
    orders = [[phrase.order for phrase in row] for row in rows[start:end]]
    latest = list(accumulate(map(max, orders), max))
    earliest = list(accumulate(map(min, reversed(orders)), min))[::-1]
    cuts = [start + index for index in range(1, len(orders)) if latest[index - 1] < earliest[index]]
    # The top of the left column and the end of the right one are painted in order too.
    parts = [_Channel(x, a, b) for a, b in pairwise([start, *cuts, end])]
    merged: list[_Channel] = []
    for part in parts:
        left, _ = _sides(rows[part.start : part.end], x)
        if merged and (not left or not _sides(rows[merged[-1].start : merged[-1].end], x)[1]):
            merged[-1] = merged[-1]._replace(end=part.end)
        else:
            merged.append(part)
    return merged


def _verdict(rows: list[list[Phrase]], x: float, ruling: Ruling) -> bool | None:
    """Whether the gutter parts the page here. None where these lines do not tell."""
    left, right = _sides(rows, x)
    if not left or not right:
        return None
    if parts_page(left, right, ruling):
        return True
    return False if len(rows) > 1 and any(_FIGURE.search(phrase.text) for phrase in right) else None


def _trimmed(channel: _Channel, rows: list[list[Phrase]]) -> _Channel:
    """A short heading under the columns belongs to what follows it, not to the left column."""
    x, start, end = channel
    if end == len(rows):
        return channel
    for index in range(end - 1, max(start, end - 4), -1):
        if any(phrase.left >= x for phrase in rows[index]):
            break
        line, above = rows[index][0], rows[index - 1][0]
        stands_out = line.bold > above.bold or line.size > _HEADING_SIZE * above.size
        if stands_out and gap_between(rows[index - 1], rows[index]) > line.size:
            return _Channel(x, start, index)
    return channel
