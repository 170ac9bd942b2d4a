"""Raw text to `Text`: plain spaces, no trademark signs, and footnote marks cut out."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ...facts.document import Mark, Span, Text

RAISE, LOWER = "\ufdd0", "\ufdd1"
"""Noncharacters that stand around raised text in a raw string."""

THIN_SPACE = "\u202f"
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
_TO_PLAIN = str.maketrans(SUPERSCRIPTS + "˒⸴−–∗⁺", "0123456789-,,--*+")
_SPELLINGS = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "\u2010": "-", "\u2011": "-"}
_SPELLINGS |= {chr(wide): chr(wide - 0xFEE0) for wide in range(0xFF01, 0xFF5F)}  # Full-width ASCII.
SYMBOL_FONT = str.maketrans("\uf020\uf02d\uf0a3\uf0ae\uf0b1\uf0b3\uf0b4\uf0bb", " -≤→±≥×≈")
"""Office puts this font's signs among the private characters."""

RAISED = rf"{RAISE}[^{RAISE}{LOWER}]{{0,200}}{LOWER}|[{SUPERSCRIPTS}]++(?:[,˒⸴] ?[{SUPERSCRIPTS}]++)*+"
BRACKETED = r"\[\^[\w.-]{1,40}\]|\[\d{1,2}(?:, ?\d{1,2}){0,5}\]|\(\*{1,3}\d?\)|※\d{0,2}"
SYMBOLS = r"[*∗]++|[†‡]++"
_EMPHASIS = r"(?<![\w*])(?P<stars>\*{1,3})(?:[^\W\d]|(?<=\*\*)\d)[^*\n]{0,200}(?<=\S)(?P=stars)(?![\w*])"
_TRADEMARK = r"[™®©℠]|\((?:TM|tm)\)|(?<=\w)\(R\)"
_INVISIBLE = (
    r"[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069"
    r"\ud800-\udfff\ue000-\uf8ff\ufdd0-\ufdef\ufe00-\ufe0f\ufeff\ufffe\uffff]"
)
_UNNAMED_SIGN = re.compile(r"[\x01-\x08\x0e-\x1f\x7f-\x9f\xad\ue000-\uf8ff]")
_ARROW = r"(?:[⇒⟶⟹⇨➔➜➝➞➡⮕🡪\uf0e0\uf0e8]\ufe0f?|(?:==?|--|[–—])>)(?=\s?~?\.?\d)"
_CALCULATION = re.compile(r"[\d ][x×*] ?\d[\w.,/ ]*\Z")
_SPLIT_EXPONENT = rf"(?<=10)(?:{RAISE}[-−\d]{LOWER}){{2,3}}"
_BARE_NUMBER = re.compile(r"(?<![\w.,])\d[\d.,]* ?\Z")
_FIGURE = r"(?P<figure>\d[\d.,\xa0\u202f]{0,12}+)(?P<unit> ?[A-Za-z/]{1,10})?"
_NOTED_FIGURE = re.compile(rf"(?:^\s?|[|:]\s){_FIGURE}(?P<mark>(?: ?\([1-9]\))++)", re.MULTILINE)
_FAR_SMALLER = 8
_NOTABLE = re.compile(
    rf"(?![A-Za-z0-9 ,.])(?:(?P<raised>{_SPLIT_EXPONENT}|{RAISED})|(?P<bracketed>{BRACKETED})"
    rf"|(?P<emphasis>{_EMPHASIS})|(?P<symbols>{SYMBOLS})|(?P<trademark>{_TRADEMARK})|(?P<arrow>{_ARROW})"
    rf"|(?P<spelling>[{''.join(_SPELLINGS)}])|{_INVISIBLE})"
)
_ODD_SPACE = re.compile(r"\s{2,}|[^\S ]|\A | \Z")

_LABEL = re.compile(r"\d{1,3}|[A-Za-z]|[ivx]{2,4}|\*{1,4}\d?|[†‡§¶#]{1,3}|[A-Z][A-Z\d]{1,9}-\d{1,4}[A-Za-z]?")
_LABEL_RANGE = re.compile(r"(\d{1,2})[-–](\d{1,2})")
_POWER_BASE = re.compile(r"(?:(?P<times>\d\s?[xX×*·⋅∙✕]\s?)|(?<![\w.,-]))(?P<base>10|2)(?(times) ?)\Z")
_LENGTH_UNIT = re.compile(r"(?<![A-Za-z])(?:[mcnµμu]?m|in|ft)\Z")
_LONE_CAPITAL = re.compile(r"(?<!\w)(?<!\d )[A-Z]\Z")
_LEADING_GROUP = re.compile(r"(?<![\w.,])\d{1,3}\Z")
_NEXT_GROUP = re.compile(r"[\xa0\u2007\u2009\u200a\u202f]\d{3}(?!\d)")
_LOOK_BACK = 8
_MOST_SYMBOLS = 4


class _Edit(NamedTuple):
    start: int
    end: int
    replacement: str = ""
    labels: Sequence[str] = ()


def raised(text: str) -> str:
    """Tag text that a document prints raised, for `make_text` to read as a mark, an exponent or a sign."""
    return f"{RAISE}{text}{LOWER}"


def make_text(
    raw: str,
    *,
    page: int | None = None,
    line: int | None = None,
    place: str | None = None,
    spans: Iterable[Span] = (),
) -> Text:
    """Clean a raw string. `spans` count in `raw` and are moved along with it. Line breaks are kept."""
    moved = list(spans)
    raw, marks, moved = _apply(raw, list(_gaps_around_struck(raw, moved)), [], moved)
    text, marks, moved = _apply(raw, list(_cuts(raw)), marks, moved)
    if ")" in text:
        text, marks, moved = _apply(text, list(_marks_in_brackets(text)), marks, moved)
    text, marks, moved = _apply(text, list(_space_edits(text)), marks, moved)
    # A mark belongs to the word before it, also where a space stood between them.
    marks = [Mark(at - 1, label) if text[at - 1 : at].isspace() else Mark(at, label) for at, label in marks]
    struck = _struck(text, moved)
    for _, end in struck:
        if re.match(r"\d \d{3}", text[end - 1 : end + 4]):  # The next figure is no group of its digits.
            text = f"{text[:end]}\n{text[end + 1 :]}"
    first = moved[0] if moved else Span(0, 0)
    return Text(
        text=text,
        marks=tuple(marks),
        page=page or first.page,
        line=line or first.line,
        place=place or first.place,
        spans=tuple(moved),
        struck=tuple(struck),
        scanned=any(span.scanned for span in moved),
    )


def _gaps_around_struck(raw: str, spans: Sequence[Span]) -> Iterator[_Edit]:
    """An old figure stays apart from the new one that touches it."""
    for at in (at for ends in _struck(raw, spans) for at in ends):
        if at and re.match(r"\w\.?\d", raw[at - 1 : at + 2]):
            yield _Edit(at, at, " ")


def _struck(text: str, spans: Sequence[Span]) -> list[tuple[int, int]]:
    ranges: list[tuple[int, int]] = []
    for span in spans:
        if span.struck and (part := text[span.start : span.end]).strip():
            start, end = span.end - len(part.lstrip()), span.start + len(part.rstrip())
            if ranges and not text[ranges[-1][1] : start].strip():
                start = ranges.pop()[0]
            ranges.append((start, end))
    return ranges


def labels_of(mark: str) -> list[str]:
    """The labels in a mark as it is printed: `1, 3`, `[a]`, `²`, `**`. None if it is no mark."""
    plain = mark.translate(_TO_PLAIN).strip(f"{RAISE}{LOWER}").strip()
    if plain.startswith("[^"):
        return [plain[2:].partition("]")[0]]
    if plain.startswith("※"):
        return [plain[1:] or "*"]
    labels: list[str] = []
    for part in re.findall(r"[^\s,;.:()\[\]]+", plain):
        if span := _LABEL_RANGE.fullmatch(part):
            labels += [str(number) for number in range(int(span[1]), int(span[2]) + 1)]
        elif _LABEL.fullmatch(part):
            labels.append(part)
        else:
            return []
    return labels


def _cuts(raw: str) -> Iterator[_Edit]:
    for match in _NOTABLE.finditer(raw):
        start, end = match.span()
        # A sign between two words was all that parted them.
        gap = " " if raw[start - 1 : start].isalnum() and raw[end : end + 1].isalnum() else ""
        if match["raised"]:
            yield _raised_edit(raw, start, end, gap)
        elif match["bracketed"]:
            yield _Edit(_before_space(raw, start, end), end, gap, labels_of(match[0]))
        elif match["emphasis"]:
            yield _Edit(start, end, make_text(match[0].strip("*")).text)
        elif match["symbols"]:
            if _is_symbol_mark(raw, start, end):
                yield _Edit(start, end, gap, labels_of(match[0]))
        elif match["trademark"]:
            yield _Edit(start, end, gap)
        elif match["arrow"]:
            # After a calculation it points to the result, and replaces nothing.
            is_result = _CALCULATION.search(raw, max(0, start - 3 * _LOOK_BACK), start)
            yield _Edit(start, end, "=" if is_result else "→")
        else:
            yield _Edit(start, end, _SPELLINGS.get(match[0]) or _sign_between_numbers(raw, start))


def _sign_between_numbers(raw: str, at: int) -> str:
    """A font may draw a dash, a point or a ± with a code that names none. Left out, it joins two numbers."""
    if not _UNNAMED_SIGN.match(raw, at) or not raw[at + 1 : at + 3].lstrip()[:1].isdigit():
        return ""
    if not _BARE_NUMBER.search(raw, max(0, at - _LOOK_BACK), at):
        return ""
    return _UNNAMED_SIGN.sub("\ufffd", raw[at].translate(SYMBOL_FONT).replace("\xad", "-"))


def _marks_in_brackets(text: str) -> Iterator[_Edit]:
    """In "3200 (1)" the digit is a mark. In "4 (8)" it is near enough to be a second value."""
    for match in _NOTED_FIGURE.finditer(text):
        labels, figure = labels_of(match["mark"]), match["figure"].strip()
        is_alike = figure.isdecimal() and int(figure) <= _FAR_SMALLER * int(labels[0])
        if not is_alike or (match["unit"] and match["unit"].strip() not in ("x", "X")):
            yield _Edit(*match.span("mark"), "", labels)


def _before_space(raw: str, start: int, end: int) -> int:
    """In "432 GB [1]." the space goes with the mark."""
    return start - 1 if raw[start - 1 : start] == " " and raw[end : end + 1] in tuple(".,;:)") else start


def _raised_edit(raw: str, start: int, end: int, gap: str) -> _Edit:
    inner = raw[start:end].replace(RAISE, "").replace(LOWER, "").translate(_TO_PLAIN).strip()
    before = raw[max(0, start - _LOOK_BACK) : start]
    if _is_exponent(before, inner) or (re.fullmatch(r"-[123]", inner) and before[-1:].isalpha()):
        return _Edit(start, end, f"^{inner}")
    if re.fullmatch(r"1[/⁄][2348]|3[/⁄][48]", inner + raw[end : end + 3].rstrip()):
        return _Edit(start, end, f" {inner}")
    if re.fullmatch(r"\d\.\d+", before[-1:] + inner):
        return _Edit(start, end, inner)
    if inner in ("2", "3") and _LENGTH_UNIT.search(before):
        return _Edit(start, end, SUPERSCRIPTS[int(inner)])
    if inner.strip("()").upper() in ("", "TM", "SM", "™", "®", "©") or inner == "R":
        return _Edit(start, end, gap)
    # After a lone capital, a raised letter is part of a brand's name.
    if inner in ("st", "nd", "rd", "th", "+") or (inner.islower() and _LONE_CAPITAL.search(before)):
        return _Edit(start, end, inner)
    if labels := labels_of(inner):
        return _Edit(_before_space(raw, start, end), end, gap, labels)
    return _Edit(start, end, f" {make_text(inner).text} ")


def _is_exponent(before: str, inner: str) -> bool:
    """A count of 10 or 2 can carry a mark too, so without a factor only a large exponent is one."""
    power = _POWER_BASE.search(before)
    if not power or not re.fullmatch(r"[-+]?[0-9]{1,2}", inner):
        return False
    smallest = 0 if power["times"] and power["base"] == "10" else {"10": 3, "2": 10}[power["base"]]
    return abs(int(inner)) >= smallest


def _is_symbol_mark(raw: str, start: int, end: int) -> bool:
    """An asterisk between two operands multiplies: `8*80`, `8 * 80`."""
    if end - start > _MOST_SYMBOLS:
        return False
    if raw[start] in "†‡" or start == 0:
        return True
    before, after = raw[start - 1], raw[end : end + 2]
    if not before.isspace():
        return not (after[:1].isdigit() or (before.isdigit() and after[:1] == "("))
    if end - start == 1 and after[:1] == " " and (after[1:].isalnum() or after[1:] == "("):
        return False
    return not (after[:1].isdigit() and raw[start - 2 : start - 1].isdigit())


def _space_edits(text: str) -> Iterator[_Edit]:
    for match in _ODD_SPACE.finditer(text):
        start, end = match.span()
        if start == 0 or end == len(text):
            yield _Edit(start, end)
        elif _NEXT_GROUP.match(text, start) and _LEADING_GROUP.search(text[max(0, start - 4) : start]):
            yield _Edit(start, end, THIN_SPACE)
        else:
            yield _Edit(start, end, "\n" if "\n" in match[0] else " ")


def _apply(
    text: str, edits: list[_Edit], marks: list[Mark], spans: list[Span]
) -> tuple[str, list[Mark], list[Span]]:
    """Make the edits, which are in order, and move marks and spans to match."""
    if not edits:
        return text, marks, spans
    pieces: list[str] = []
    new_starts: list[int] = []
    position = length = 0
    for edit in edits:
        kept = text[position : edit.start]
        pieces += [kept, edit.replacement]
        new_starts.append(length + len(kept))
        length += len(kept) + len(edit.replacement)
        position = edit.end
    pieces.append(text[position:])
    starts = [edit.start for edit in edits]

    def move(offset: int) -> int:
        index = bisect_right(starts, offset) - 1
        if index < 0:
            return offset
        edit = edits[index]
        if offset < edit.end:
            return new_starts[index] + min(offset - edit.start, len(edit.replacement))
        return new_starts[index] + len(edit.replacement) + offset - edit.end

    marks = [Mark(move(offset), label) for offset, label in marks]
    marks += [Mark(at, label) for at, edit in zip(new_starts, edits, strict=True) for label in edit.labels]
    moved = [Span(move(span.start), move(span.end), *span[2:]) for span in spans]
    return "".join(pieces), marks, [span for span in moved if span.start < span.end]
