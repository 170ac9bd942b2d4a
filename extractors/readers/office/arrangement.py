"""The order in which a slide's shapes are read, and the tables that loose text boxes make."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ..raw import Raw, is_brief, is_figure, is_label

_OVERLAP = 0.15
"""Text boxes are drawn larger than their text, so this share at each edge does not count."""


@dataclass(eq=False)
class Frame:
    left: int
    top: int
    right: int
    bottom: int
    text: Raw
    shape: Any

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2


Grid = Sequence[Sequence[Frame]]


def in_reading_order(frames: Sequence[Frame]) -> Iterator[Frame | Grid]:
    """Column by column where there are columns, so that a card's name stays with its figures."""
    rows = _rows(frames)
    if _is_table(rows):
        yield rows
    elif len(columns := _columns(frames)) > 1:
        for column in columns:
            yield from in_reading_order(column)
    elif len(rows) > 1:
        for band in _bands(rows):
            yield from in_reading_order(band)
    else:
        yield from sorted(frames, key=lambda frame: (frame.top, frame.left))


def _groups(frames: Sequence[Frame], extent: Callable[[Frame], tuple[int, int]]) -> list[list[Frame]]:
    groups: list[list[Frame]] = []
    reach = float("-inf")
    for frame in sorted(frames, key=extent):
        start, end = extent(frame)
        slack = _OVERLAP * (end - start)
        if start + slack >= reach:
            groups.append([])
        groups[-1].append(frame)
        reach = max(reach, end - slack)
    return groups


def _rows(frames: Sequence[Frame]) -> list[list[Frame]]:
    rows = _groups(frames, lambda frame: (frame.top, frame.bottom))
    return [sorted(row, key=lambda frame: frame.left) for row in rows]


def _columns(frames: Sequence[Frame]) -> list[list[Frame]]:
    return _groups(frames, lambda frame: (frame.left, frame.right))


def _bands(rows: list[list[Frame]]) -> list[list[Frame]]:
    """Rows that share their columns stay together. One across the slide parts them."""
    bands = [rows[0]]
    for row in rows[1:]:
        if len(_columns(row)) > 1 and len(_columns(bands[-1] + row)) > 1:
            bands[-1] = bands[-1] + row
        else:
            bands.append(row)
    return bands


def _is_table(rows: Grid) -> bool:
    if len(rows) < 2 or len(rows[0]) < 2 or any(len(row) != len(rows[0]) for row in rows):
        return False
    texts = [[frame.text.text.strip() for frame in row] for row in rows]
    if not all(is_brief(text) and "\n" not in text for row in texts for text in row):
        return False
    return all(is_label(row[0]) for row in texts) and any(is_figure(row[1]) for row in texts)
