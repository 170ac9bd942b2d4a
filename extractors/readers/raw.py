"""Text as it stands in a source file, with the line of each stretch."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...facts.document import Span, Text
from .marks import make_text

SOFT_BREAK = "\v"
"""A line end in the source that a reader of the rendered page would not see."""

_HEDGE = r"(?:(?:up to|over|about|approx\.?|max\.?|peak)\s+|[~≈<>≤≥]\s?)?"
_FIGURE = re.compile(rf"\s*+{_HEDGE}(?!0\d)\d(?![\d.]*+(?:st|nd|rd|th|D|-bit \w+)\b)", re.IGNORECASE)
_QUANTITY = re.compile(r"(?<![\w.-])\d[\d.,]*+\s?(?:[kKMGTPE][A-Za-z]|[Wx×%]|[bmt]r?illion)")
_MOST_LABEL_CHARACTERS = 80
_MOST_LABEL_WORDS = 12


class Raw(NamedTuple):
    text: str = ""
    spans: tuple[Span, ...] = ()

    @classmethod
    def on_line(cls, text: str, line: int | None) -> "Raw":
        return cls(text, (Span(0, len(text), line=line),))

    @classmethod
    def at(cls, text: str, place: str, page: int | None = None) -> "Raw":
        text = unicodedata.normalize("NFC", text)
        return cls(text, (Span(0, len(text), page, place=place),))

    def struck_out(self) -> "Raw":
        spans = self.spans or (Span(0, len(self.text)),)
        return Raw(self.text, tuple(span._replace(struck=True) for span in spans))

    @property
    def line(self) -> int | None:
        """The line of the first visible character."""
        return next((span.line for span in self.spans if self.text[span.start : span.end].strip()), None)

    def part(self, start: int, end: int | None = None) -> "Raw":
        end = len(self.text) if end is None else end
        spans = []
        for index in range(bisect_right(self.spans, start, key=lambda span: span.end), len(self.spans)):
            span = self.spans[index]
            if span.start >= end:
                break
            spans.append(Span(max(span.start, start) - start, min(span.end, end) - start, *span[2:]))
        return Raw(self.text[start:end], tuple(spans))

    def lines(self, breaks: str = "\n") -> Iterator["Raw"]:
        """The lines that are not blank."""
        for match in re.finditer(f"[^{breaks}]+", self.text):
            if not match[0].isspace():
                yield self.part(*match.span())

    def without_colon(self) -> "Raw":
        return self.part(0, len(self.text.rstrip().rstrip(":：")))

    def clean(self) -> Text:
        first = self.spans[0] if self.spans else Span(0, 0)
        if first.struck or any(span[2:] != first[2:] for span in self.spans):
            return make_text(self.text, line=self.line, spans=self.spans)
        return make_text(self.text, page=first.page, line=self.line, place=first.place)


def join(parts: Iterable[Raw], separator: str = "") -> Raw:
    texts: list[str] = []
    spans: list[Span] = []
    offset = 0
    for part in parts:
        texts.append(part.text)
        for span in part.spans:
            start = spans.pop().start if spans and spans[-1][2:] == span[2:] else span.start + offset
            spans.append(Span(start, span.end + offset, *span[2:]))
        offset += len(part.text) + len(separator)
    return Raw(separator.join(texts), tuple(spans))


def is_figure(text: str) -> bool:
    """Whether a text begins as a value does: "96 GB", "up to 3.2", but not "4th generation"."""
    return bool(_FIGURE.match(text))


def has_quantity(text: str) -> bool:
    """Whether a number with something like a unit stands anywhere in a text."""
    return bool(_QUANTITY.search(text))


def is_brief(text: str) -> bool:
    """Whether a text is as short as a label or a value, and no sentence."""
    words = text.split(maxsplit=_MOST_LABEL_WORDS)
    if len(words) > _MOST_LABEL_WORDS or sum(map(len, words)) > _MOST_LABEL_CHARACTERS:
        return False
    return not (len(words) > 3 and words[-1].endswith((".", "!", "?", ",", ";")))


def is_label(text: str) -> bool:
    return is_brief(text) and not is_figure(text) and any(character.isalpha() for character in text)
