"""A document to the texts that a model is shown: in parts, with the open figures numbered."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from string import Template
from typing import NamedTuple

from ...facts.base import digest
from ...facts.document import Block, Code, Document, Footnote, Heading, Paragraph, Table, Text
from ...facts.opinions import Part
from ...facts.vocabulary import Vocabulary
from ..figures.passages import CAPTION, Place
from ..lexicon import Lexicon
from .marks import Mark, header_depth, headings_above

OPENING = 500
"""Characters from a document's start that each part repeats, since they tell what it is about."""
SHORT = 160
"""A line of up to this length stays between figures: it may be a label."""
NEAR = 2
"""Blocks before an open figure that are shown whatever they say."""
CHARACTERS_A_FIGURE = 40
"""A denser part is cut sooner, or its reply would be too long."""
MOST_PRODUCTS = 40
GAP = "…"

_OUR_SIGNS = str.maketrans({"{": "(", "}": ")", "|": "¦", "\n": " ; "})
_NAMES_SOMETHING = re.compile(r"[ -]?(?:\w+ )?(?:[A-Z]|[^\W\x00-\x7f])")
_YEAR = re.compile(r"(?:19|20)[0-9]{2}")


class _Line(NamedTuple):
    """A block, or a table's row. `{}` stands before each of its marks."""

    block: int
    text: str
    marks: Sequence[Mark] = ()
    header: str = ""
    """What a part repeats if it begins at this row."""
    notes: frozenset[str] = frozenset()


def metrics_digest(vocabulary: Vocabulary) -> str:
    return digest(sorted(vocabulary.metrics))


def instructions(vocabulary: Vocabulary) -> str:
    """With the workspace's own metrics, qualifiers and parts."""
    metrics = []
    for name, metric in vocabulary.metrics.items():
        takes = [f"of ({', '.join(metric.of)})" if key == "of" else key for key in metric.qualifiers]
        metrics.append(f"- `{name}`: {metric.title}" + (f"; takes {', '.join(takes)}" if takes else ""))
    values = {key: each for key, each in vocabulary.qualifiers.items() if key not in ("of", "per")}
    return Template(Path(__file__).with_name("instructions.md").read_text(encoding="utf-8")).substitute(
        metrics="\n".join(metrics),
        qualifiers="\n".join(f"- `{key}`: {', '.join(each)}" for key, each in values.items()),
        parts="\n".join(f"- `{name}`: {', '.join(nouns[:8])}" for name, nouns in vocabulary.parts.items()),
    )


def worth_asking(marks: Sequence[Mark], lexicon: Lexicon) -> list[Mark]:
    """The figures of tables, and of passages in which one has a unit or counts something."""
    passages = {mark.figure.passage for mark in marks if _may_be_specification(mark, lexicon)}
    return [mark for mark in marks if mark.figure.passage in passages]


def _may_be_specification(mark: Mark, lexicon: Lexicon) -> bool:
    passage, number = mark.figure.passage, mark.figure.number
    if number.unit or passage.cell:
        return True
    if _YEAR.fullmatch(mark.printed):
        return False
    after = passage.text[number.end : number.end + 40]
    near = after if len(passage.text) > SHORT else passage.text
    is_known = any(term.is_of("part", "metric", "weak", "format") for term in lexicon.terms(near))
    is_labelled = passage.text[: number.start].rstrip().endswith((":", "："))
    return is_known or is_labelled or bool(number.is_whole and _NAMES_SOMETHING.match(after))


def parts_of(document: Document, marks: Sequence[Mark], products: Sequence[str], size: int) -> list[Part]:
    """Of about `size` characters each. Text far from every one of `marks` is left out."""
    groups: list[list[_Line]] = []
    length, figures = size, 0
    for line in _shown(document, marks):
        is_full = length + len(line.text) > size or figures + len(line.marks) > size // CHARACTERS_A_FIGURE
        if is_full or (length > size * 0.7 and isinstance(document.blocks[line.block], Heading)):
            groups.append([])
            length = figures = 0
        groups[-1].append(line)
        length, figures = length + len(line.text) + 1, figures + len(line.marks)
    above = list(headings_above(document))
    listed = products[:MOST_PRODUCTS] if len(groups) > 1 else ()
    return [
        _part(lines, document, above[lines[0].block], listed)
        for lines in groups
        if any(line.marks for line in lines)
    ]


def _part(
    lines: Sequence[_Line], document: Document, above: Sequence[Heading], products: Sequence[str]
) -> Part:
    first, last = lines[0].block, lines[-1].block
    earlier = (b for b in document.blocks[: min(first, OPENING)] if isinstance(b, Heading | Paragraph))
    opening = " ".join(_plain(block.content) for block in earlier)[:OPENING]
    lead = {"Title": document.title, "It opens": opening, "It may name": ", ".join(products)}
    texts = [f"{key}: {text.translate(_OUR_SIGNS)}" for key, text in lead.items() if text]
    texts += [*(_worded(heading, _plain(heading.content)) for heading in above), lines[0].header]
    texts += [line.text for line in lines]
    wanted = {label for line in lines for label in line.notes}
    for block in document.blocks[last + 1 :]:
        if isinstance(block, Footnote) and block.label in wanted:
            wanted.remove(block.label)
            texts.append(_worded(block, _plain(block.content)))
    marks = [mark for line in lines for mark in line.marks]
    numbers = (f"{{{number}}}" for number in range(1, len(marks) + 1))
    return Part(
        text="\n".join(filter(None, texts)).format(*numbers), slots=tuple(mark.slot for mark in marks)
    )


def _shown(document: Document, marks: Sequence[Mark]) -> Iterator[_Line]:
    at: dict[Place, list[Mark]] = defaultdict(list)
    for mark in marks:
        at[mark.figure.passage.block, mark.figure.passage.cell].append(mark)
    marked = {block for block, _ in at}
    near = {block + step for block in marked for step in range(-NEAR, 2)}
    wanted_headings = {
        id(each) for at, above in enumerate(headings_above(document)) if at in marked for each in above
    }
    sections = _sections(document)
    open_sections = {sections[block] for block in marked}
    notes: set[str] = set()
    is_skipping = False
    for index, block in enumerate(document.blocks):
        if isinstance(block, Code):
            continue
        is_label = not isinstance(block, Table) and len(block.content.text) <= SHORT
        is_wanted = id(block) in wanted_headings or (isinstance(block, Footnote) and block.label in notes)
        if is_wanted or index in near or (is_label and sections[index] in open_sections):
            lines = list(_lines(index, block, at))
            notes.update(label for line in lines for label in line.notes)
            yield from lines
            is_skipping = False
        elif not is_skipping:
            yield _Line(index, GAP)
            is_skipping = True


def _sections(document: Document) -> list[int]:
    """For each block, the index of the last heading."""
    sections = [0]
    for index, block in enumerate(document.blocks):
        sections.append(index if isinstance(block, Heading) else sections[-1])
    return sections[1:]


def _lines(index: int, block: Block, at: Mapping[Place, Sequence[Mark]]) -> Iterator[_Line]:
    if not isinstance(block, Table):
        marks = at.get((index, None), ())
        yield _Line(index, _worded(block, _plain(block.content, marks)), marks, notes=_labels(block.content))
        return
    header = ""
    if block.caption:
        marks, header = at.get((index, CAPTION), ()), f"Table: {_plain(block.caption)}"
        yield _Line(index, f"Table: {_plain(block.caption, marks)}", marks, notes=_labels(block.caption))
    for number, row in enumerate(block.rows):
        texts, own = [], list[Mark]()
        for column, cell in enumerate(row):
            if (cell.row, cell.column) == (number, column):
                own += (marks := at.get((index, (number, column)), ()))
                texts.append(_plain(cell.content, marks))
            else:
                texts.append("<" if cell.column < column else "^")
        text = f"| {' | '.join(texts)} |" + "\n" * (number == len(block.rows) - 1)
        yield _Line(index, text, own, header, _labels(*(cell.content for cell in row)))
        if number < max(1, header_depth(block)):
            header = f"{header}\n{text.replace('{}', '')}".lstrip()


def _labels(*texts: Text) -> frozenset[str]:
    return frozenset(mark.label for text in texts for mark in text.marks)


def _worded(block: Heading | Paragraph | Footnote | Code, text: str) -> str:
    if isinstance(block, Heading):
        return f"{'#' * block.level} {text}"
    if isinstance(block, Footnote):
        return f"[^{block.label.translate(_OUR_SIGNS)}]: {text}"
    return f"- {text}" if isinstance(block, Paragraph) and block.role == "item" else text


def _plain(text: Text, marks: Sequence[Mark] = ()) -> str:
    """With its footnote marks. A document's own braces and bars cannot pass for ours."""
    inserts = [(mark.offset, f"[^{mark.label.translate(_OUR_SIGNS)}]") for mark in text.marks]
    inserts += [(mark.figure.number.start, "{}") for mark in marks]
    pieces, done = [], 0
    for offset, insert in sorted(inserts):
        pieces += [text.text[done:offset].translate(_OUR_SIGNS), insert]
        done = offset
    return "".join(pieces) + text.text[done:].translate(_OUR_SIGNS)
