"""Collects the blocks of a text format, and finds footnotes, captions and key/value runs among them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from ...facts.document import (
    Block,
    Code,
    DecimalSign,
    Document,
    Footnote,
    Format,
    Heading,
    Paragraph,
    Table,
    Text,
)
from .grids import Row, make_table, plain_row, sole_cell
from .prose import Prose, Role, notes_in, with_notes
from .raw import SOFT_BREAK, Raw, is_label

_KEY = re.compile(r"([^:\n]{1,120}?)\s{0,40}(?::(?=\s|(?<!\d:)\d)|：|(?<= )=(?= \d))\s*+(?=\S)")
_NOT_A_KEY = re.compile(
    r"\s*(?:notes?|sources?|table|figure|fig\.|warning|tip|example)\b|.*[.!?] [A-Z]\w+ ", re.I
)
_MOST_KEY_WORDS = 8
_MOST_VALUE_WORDS = 24
_CAPTION = re.compile(r"\s*(?:Table|Figure|Fig\.)\s+[A-Z]?\d[\d.-]{0,6}\s?(?:[:.–—-]|\s[A-Z])")
_COPYRIGHT = re.compile(r"(?:©|\bcopyright\b|\(c\)(?=\s?\d{4}))[^\n]{0,160}", re.IGNORECASE)
_COPYRIGHT_LINE = re.compile(r"\s*(?:©|copyright\s+(?:©|\(c\)|\d{4})|\(c\)\s?\d{4})", re.IGNORECASE)
_MOST_COPYRIGHT_CHARACTERS = 200


def split_pair(raw: Raw) -> tuple[Raw, Raw] | None:
    """The two sides of a "Key: value" line."""
    match = _KEY.match(raw.text)
    if not match or not is_label(match[1]) or _NOT_A_KEY.match(match[1]):
        return None
    value = raw.part(match.end())
    if len(match[1].split()) > _MOST_KEY_WORDS or len(value.text.split()) > _MOST_VALUE_WORDS:
        return None
    return raw.part(0, match.end(1)), value


class Outline:
    def __init__(self) -> None:
        self._entries: list[Block | Prose] = []
        self.margins: list[str] = []

    @property
    def is_empty(self) -> bool:
        return not self._entries

    def heading(self, level: int, raw: Raw) -> None:
        content = Raw(raw.text.replace("\n", " ").rstrip().rstrip("#¶"), raw.spans).clean()
        if content.text:
            self._entries.append(Heading(level=level, content=content))

    def paragraph(
        self, raw: Raw, role: Role = "body", marker: str = "", *, only_notes: bool = False, depth: int = 0
    ) -> None:
        """A copyright line goes to the margins instead."""
        is_notice = len(raw.text) < _MOST_COPYRIGHT_CHARACTERS and _COPYRIGHT_LINE.match(raw.text)
        if (is_notice or only_notes or "©" in raw.text) and (notice := _COPYRIGHT.search(raw.text)):
            whole = len(raw.text) < _MOST_COPYRIGHT_CHARACTERS
            self.margins.append(raw.text if whole else notice[0])
        if raw.text.strip() and not is_notice:
            self._entries.append(Prose(raw, role, marker, only_notes, depth))

    def note(self, label: str, raw: Raw) -> None:
        opened = notes_in(raw, {label})
        if opened and opened[0].label == label:
            self._entries += opened
        elif (content := raw.clean()).text:
            self._entries.append(Footnote(label=label, content=content))

    def code(self, source: str, line: int | None) -> None:
        if source.strip():
            self._entries.append(Code(content=Text(text=source.strip("\n"), line=line)))

    def pairs(self, pairs: Iterable[tuple[Raw, Raw]]) -> None:
        if table := _pairs_table(pairs):
            self._entries.append(table)

    def table(self, rows: Sequence[Row], header_rows: int | None, caption: Raw | None = None) -> None:
        """A title in the header becomes the caption, and notes in the last rows follow the table."""
        start, end = 0, len(rows)
        while end > 1 and (last := sole_cell(rows[end - 1])) and _is_table_note(last, rows[end - 1]):
            end -= 1
        if header_rows and not caption and end > 2 and (title := _title_row(rows[0], rows[1])):
            start, caption, header_rows = 1, title, header_rows - 1 or None
        if table := make_table(rows[start:end], header_rows, caption):
            self._entries.append(table)
        for row in rows[end:]:
            self.paragraph(sole_cell(row) or Raw())

    def document(
        self, format: Format, title: str | None = None, decimal_sign: DecimalSign | None = None
    ) -> Document:
        blocks = _without_repeats(_with_pair_tables(with_notes(self._entries)))
        margins = dict.fromkeys(" ".join(margin.split()) for margin in self.margins if margin.strip())
        title = Raw(title or "").clean().text.replace("\n", " ") or None
        return Document(
            format=format,
            blocks=tuple(blocks),
            title=title,
            margins=tuple(margins),
            decimal_sign=decimal_sign,
        )


def _title_row(first: Row, second: Row) -> Raw | None:
    """A name over only some columns is a header, so a title starts in the first."""
    return sole_cell(first) if len(second) > 1 and first and first[0].raw.text.strip() else None


def _is_table_note(raw: Raw, row: Row) -> bool:
    if not row[0].raw.text.strip():
        return False
    return not is_label(raw.text) or bool(notes_in(raw, set())) or raw.text.rstrip().endswith(".")


def _pairs_table(pairs: Iterable[tuple[Raw, Raw]]) -> Table | None:
    rows = [plain_row([key.without_colon(), value]) for key, value in pairs]
    return make_table(rows, header_rows=0)


def _with_pair_tables(entries: Iterable[Block | Prose]) -> Iterator[Block]:
    """Two or more "Key: value" lines in a row are a table. One alone is a sentence."""
    lines = (line for entry in entries for line in _lines_of(entry))
    paired = ((line, split_pair(line.raw) if isinstance(line, Prose) else None) for line in lines)
    for are_pairs, group in groupby(paired, key=lambda both: both[1] is not None):
        run = list(group)
        if are_pairs and len(run) > 1 and (table := _pairs_table(pair for _, pair in run if pair)):
            yield table
            continue
        for entry, _ in run:
            if not isinstance(entry, Prose):
                yield entry
            elif (content := entry.raw.clean()).text:
                role = "caption" if _CAPTION.match(content.text) else entry.role
                yield Paragraph(role=role, content=content, depth=entry.depth)


def _lines_of(entry: Block | Prose) -> Sequence[Block | Prose]:
    """A list of keys may be one paragraph with line breaks."""
    if not isinstance(entry, Prose):
        return [entry]
    lines = list(entry.raw.lines())
    if sum(split_pair(line) is not None for line in lines) < 2:
        # Markdown's authors leave out the two spaces that make a line end a break.
        lines = list(entry.raw.lines("\n" + SOFT_BREAK))
        if len(lines) < 3 - bool(split_pair(lines[0])) or not all(map(split_pair, lines[1:])):
            return [entry]
    return [entry._replace(raw=line) for line in lines]


def _without_repeats(blocks: Iterable[Block]) -> Iterator[Block]:
    """Pages print a table twice in one section, for wide screens and for narrow ones."""
    seen: set[tuple[tuple[str, ...], ...]] = set()
    for block in blocks:
        if isinstance(block, Heading | Paragraph):
            seen.clear()
        elif isinstance(block, Table):
            texts = tuple(tuple(cell.content.text for cell in row) for row in block.rows)
            texts += ((block.caption.text if block.caption else "",),)
            if texts in seen:
                continue
            seen.add(texts)
        yield block
