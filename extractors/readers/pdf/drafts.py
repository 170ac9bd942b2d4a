"""What a page yields before the other pages are known."""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from ....facts.document import Box, Span, Text
from ..marks import make_text, raised
from .geometry import Rect
from .ink import Affine, turned
from .phrases import Phrase, lines_of
from .words import Word

_DESCENT = 0.22
_ASCENT = 0.1
_UNIT_WORDS = 3
_FIGURE = re.compile(
    r"\d|^(?:one|two|three|four|five|six|seven|eight|nine|ten|twelve|sixteen|dual)\b", re.IGNORECASE
)


class Raw(NamedTuple):
    """Text with its footnote marks still in it."""

    text: str
    page: int
    spans: tuple[Span, ...] = ()

    def finish(self) -> Text:
        return make_text(self.text, page=self.page, spans=self.spans)

    def joined(self, other: "Raw", separator: str) -> "Raw":
        shift = len(self.text) + len(separator)
        moved = tuple(Span(span.start + shift, span.end + shift, *span[2:]) for span in other.spans)
        return Raw(self.text + separator + other.text, self.page, self.spans + moved)


@dataclass(slots=True, eq=False)
class Passage:
    """A paragraph, a heading or a note: which one depends on the type sizes of the whole document."""

    raw: Raw
    size: float
    bold: bool
    lines: int
    bullet: bool = False
    callout: bool = False


class Slot(NamedTuple):
    """A cell, with the first row and column that it covers."""

    raw: Raw
    row: int
    column: int


@dataclass(slots=True)
class Grid:
    rows: list[list[Slot]]
    columns: list[tuple[float, float]]
    """Where the text of each column starts and ends."""
    size: float
    bold_top: bool
    """Whether the first row has several cells, all bold."""


Draft = Passage | Grid


@dataclass(slots=True)
class PageDraft:
    number: int
    body: list[Draft] = field(default_factory=list)
    head: list[Passage] = field(default_factory=list)
    """What stands apart at the top of the page. It may prove to be a running header."""
    foot: list[Passage] = field(default_factory=list)
    wide: bool = False
    has_text: bool = True
    damaged: bool = False


@dataclass
class Scribe:
    """Writes down phrases, with the places of their words on the page as a viewer shows it."""

    page: int
    turns: int
    frame: Rect
    to_file: Affine | None
    scanned: bool
    known: Set[str]
    """The words of the page in lower case, which tell a compound from a split word."""

    def write(self, phrases: Sequence[Phrase], separator: str = " ") -> Raw:
        text = ""
        spans = []
        for line in lines_of(phrases):
            if text:
                text = _broken(text, line[0].words[0].text, separator, self.known)
            for index, words in enumerate(_stretches([word for phrase in line for word in phrase.words])):
                if index and not words[0].glued:
                    text += " "
                start = len(text)
                text += " ".join([raised(word.text) if word.raised else word.text for word in words])
                box = self._box(words[0], words[-1])
                spans.append(
                    Span(start, len(text), self.page, None, box, None, words[0].struck, self.scanned)
                )
        return Raw(text, self.page, tuple(spans))

    def _box(self, first: Word, last: Word) -> Box:
        top, bottom = first.top - _ASCENT * first.size, first.bottom + _DESCENT * first.size
        x, y = self.frame.left, self.frame.top
        area = turned(Rect(first.left + x, top + y, last.right + x, bottom + y), -self.turns)
        if self.to_file:
            a, b, x, c, d, y = self.to_file
            corners = product((area.left, area.right), (area.top, area.bottom))
            xs, ys = zip(*((a * u + b * v + x, c * u + d * v + y) for u, v in corners), strict=True)
            area = Rect(min(xs), min(ys), max(xs), max(ys))
        return round(area.left, 1), round(area.top, 1), round(area.right, 1), round(area.bottom, 1)


def _stretches(words: list[Word]) -> list[list[Word]]:
    """Figures and their units get a box a word. Other words share one, or a long PDF fills the memory."""
    stretches: list[list[Word]] = []
    since_figure = _UNIT_WORDS
    for word in words:
        since_figure = 0 if _FIGURE.search(word.text) else since_figure + 1
        if (
            stretches
            and since_figure > _UNIT_WORDS + 1
            and not word.glued
            and word.struck == stretches[-1][0].struck
        ):
            stretches[-1].append(word)
        else:
            stretches.append([word])
    return stretches


_COMPOUND_START = re.compile(
    r"air|all|cost|cross|double|dual|eight|error|fifth|first|four|fourth|full|half|high|large|last|liquid|low"
    r"|multi|next|non|off|on|one|rack|real|scale|second|single|sixth|third|three|to|two"
)


def _broken(text: str, following: str, separator: str, known: Set[str]) -> str:
    """The text up to a line's end, ready for the next line: a word that was split is whole again."""
    if text.endswith("\xad"):
        return text[:-1]
    last = text[-40:].rsplit(None, 1)[-1]
    if len(last) < 2 or last[-1] not in "-‐/":
        return text + separator
    if last[-1] == "/":
        return text if following[0].islower() or separator == " " else text + separator
    stem = last[:-1]
    split = stem.isalpha() and stem[1:].islower() and following[0].islower()
    compound = _COMPOUND_START.fullmatch(stem.lower()) or {stem.lower(), following} <= known
    return text[:-1] if split and (not compound or (stem + following).lower() in known) else text
