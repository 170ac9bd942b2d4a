"""Paragraphs whose kind depends on the blocks around them, and which of them are footnotes."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Literal, NamedTuple

from ...facts.document import Block, Footnote, Heading, Table
from .marks import labels_of
from .notes import labels_in, read_notes
from .raw import Raw

Role = Literal["body", "item", "caption"]

_NOTES_TITLE = re.compile(r"(?:foot|end)?notes?:?|disclaimers?:?|references|legal", re.IGNORECASE)
_LATE_OPENING = re.compile(r"\n\s*+|(?:\v|\. )\s*+(?=[*†‡¹²³⁴-⁹])")
_MOST_LATE_OPENINGS = 12


class Prose(NamedTuple):
    raw: Raw
    role: Role = "body"
    marker: str = ""
    """A list item's number or bullet."""
    only_notes: bool = False
    """Whether it is left out unless it is a footnote."""
    depth: int = 0


def with_notes(entries: Sequence[Block | Prose]) -> Iterator[Block | Prose]:
    last_with_label = {_label_of(entry): entry for entry in entries}
    waiting: set[str] = set()
    notes_expected = False
    for entry in entries:
        parts: Sequence[Block | Prose] = [entry]
        if isinstance(entry, Prose):
            # A numbered list of steps may stand between a mark and the list of notes at the page's end.
            is_last = last_with_label[_label_of(entry)] is entry
            parts = _split_off_notes(entry, waiting, may_be_item=notes_expected or is_last)
        for part in parts:
            notes_expected = _announces_notes(part)
            if isinstance(part, Footnote):
                waiting.discard(part.label)
            elif not isinstance(part, Prose):
                waiting |= labels_in(part)
            elif part.only_notes:
                continue
            else:
                waiting.update(mark.label for mark in part.raw.clean().marks)
            yield part


def _label_of(entry: Block | Prose) -> str:
    if isinstance(entry, Prose):
        return "".join(labels_of(entry.marker))
    return entry.label if isinstance(entry, Footnote) else ""


def _announces_notes(entry: Block | Prose) -> bool:
    if isinstance(entry, Prose):
        return bool(_NOTES_TITLE.fullmatch(entry.raw.text.strip()))
    if isinstance(entry, Heading):
        return bool(_NOTES_TITLE.fullmatch(entry.content.text))
    return isinstance(entry, Table | Footnote)


def _split_off_notes(prose: Prose, waiting: set[str], *, may_be_item: bool) -> Sequence[Block | Prose]:
    raw = prose.raw
    if notes := notes_in(raw, waiting):
        return notes
    if may_be_item and (label := _label_of(prose)) in waiting:
        return [Footnote(label=label, content=raw.clean())]
    # Small print often opens with a general sentence: "Subject to change. * With sparsity."
    for opening in islice(_LATE_OPENING.finditer(raw.text), _MOST_LATE_OPENINGS if waiting else 0):
        notes = notes_in(raw.part(opening.end()), waiting)
        if notes and notes[0].label in waiting:
            return [prose._replace(raw=raw.part(0, opening.end())), *notes]
    return [prose]


def notes_in(raw: Raw, used: set[str]) -> list[Footnote]:
    return read_notes(raw.text, used, line=raw.line, spans=raw.spans)
