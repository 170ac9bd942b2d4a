"""Words with a line through them."""

import re
from dataclasses import replace
from itertools import accumulate

from .geometry import Rect, Tiles
from .visible import Sheet
from .words import Word

_THICKEST = 2.0
_LEAST_COVER = 0.6
_HEIGHTS = (0.15, 0.75)
"""How far up a capital the line may pass. Lower is an underline."""
_SPARED = 0.8
"""In ems. The line may stop short of a bracket or a comma."""
_OVERHANG = 0.7
"""In ems. A table's rule that passes behind a merged cell's words goes on past them."""


def with_strikes(sheet: Sheet, words: list[Word]) -> Sheet:
    """Marks the struck words, and gives the sheet without those lines, which are no rules."""
    lines = [line for line in (*sheet.strokes, *sheet.fills) if line.height <= _THICKEST < line.width]
    tiles = Tiles(words if lines else ())
    used: set[Rect] = set()
    for line in lines:
        crossed = [word for word in tiles.at(line.middle) if _crosses(line, word)]
        if crossed and _ends_with(line, crossed):
            used.add(line)
            for word in crossed:
                word.struck = True
                if rest := _part_spared(word, line):
                    words.insert(words.index(word) + 1, rest)
    if not used:
        return sheet
    strokes, fills = [s for s in sheet.strokes if s not in used], [f for f in sheet.fills if f not in used]
    return replace(sheet, strokes=strokes, fills=fills)


def _crosses(line: Rect, word: Word) -> bool:
    low, high = (word.bottom - share * word.height for share in _HEIGHTS)
    least = min(_LEAST_COVER * word.width, word.size if word.text[-1].isdigit() else word.width)
    return high <= line.middle <= low and line.shared_width(word) >= least


def _part_spared(word: Word, line: Rect) -> Word | None:
    """Splits off the new figure that touches the old one. Digits are equally wide, and points half that."""
    starts = [digit.start() for digit in re.finditer(r"(?<=\w)\d", word.text)]
    if not starts or word.right - line.right < _SPARED * word.size:
        return None
    edges = [0, *accumulate(0.5 if character in ".,/" else 1 for character in word.text)]
    at = min(starts, key=lambda at: abs(word.left + word.width * edges[at] / edges[-1] - line.right))
    rest = replace(word, left=line.right, text=word.text[at:], struck=False, spaced=True)
    word.right, word.text = line.right, word.text[:at]
    return rest


def _ends_with(line: Rect, words: list[Word]) -> bool:
    slack = _OVERHANG * words[0].size
    return line.left > min(w.left for w in words) - slack and line.right < max(w.right for w in words) + slack
