"""What an address or a path tells: a date, and which edition of which document it is."""

import re
from collections.abc import Collection
from typing import NamedTuple
from urllib.parse import unquote

from .dates import MONTH, calendar
from .wording import squeezed

NAMING_PARTS = 3
"""The file and the two folders above it. What lies higher up is about the user's disk."""

_ENDING = re.compile(r"\.[a-z]{2,5}(?=$|\?)")
_GAP = r"[-_./ ]"
_YEAR = r"(?P<year>20[123]\d)"
_DATES = [
    re.compile(rf"(?<![a-z\d]){form}(?![a-z\d])")
    for form in (
        rf"{_YEAR}{_GAP}?(?P<month>[01]\d){_GAP}?(?P<day>[0-3]\d)",
        rf"{_YEAR}{_GAP}(?P<month>[01]\d)",
        rf"{_YEAR}{_GAP}?{MONTH}",
        rf"{MONTH}{_GAP}?{_YEAR}",
        rf"{MONTH}(?P<year>[12]\d)",
        rf"(?P<year>20[12]\d)(?!{_GAP}?\d{{2}})(?!\.\d)",
    )
]
_NUMBERED = re.compile(
    r"(?<![a-z\d])(?:(?:revision|rev|version|ver|edition|issue|[rv])[-_. =]?"
    r"(?P<number>\d{1,2}(?:[._]\d{1,3}){0,3})"
    r"|(?:revision|rev)[-_. =]?(?P<letter>[a-z])|(?P<release>20[123]\d(?:\.\d{1,2}){1,2}))(?![a-z\d])"
)


class EditionName(NamedTuple):
    work: str
    """What all editions of the document share: the location without its marks and its ending."""
    number: tuple[int, ...]
    date: str | None
    marks: tuple[str, ...]
    """As they are written."""


def words_of(location: str) -> list[str]:
    return re.findall(r"[^\W_]+", " ".join(re.split(r"[/\\]", unquote(location))[-NAMING_PARTS:]))


def edition_name(location: str, products: Collection[str] = ()) -> EditionName:
    """A bare number is no mark: `notes-1` and `notes-2` may as well be two parts.

    Nor is the `v5` of "KT v5", if that is among the document's products.
    """
    name = _ENDING.sub("", unquote(location).replace("\\", "/").lower())
    date, marks = None, []
    for form in _DATES:
        for match in reversed(list(form.finditer(name))):
            if found := calendar(**match.groupdict()):
                date, name = date or found, _without(name, match)
                marks.append(match[0])
    number: tuple[int, ...] = ()
    for match in reversed(list(_NUMBERED.finditer(name))):
        if any(squeezed(match[0]) in squeezed(product) for product in products):
            continue
        digits = re.findall(r"\d+", match["number"] or match["release"] or str(ord(match["letter"])))
        number, name = (*map(int, digits), *number), _without(name, match)
        marks.append(match[0])
    return EditionName(" ".join(re.findall(r"[^\W_]+", name)), number, date, tuple(marks))


def _without(name: str, match: re.Match[str]) -> str:
    return f"{name[: match.start()]}#{name[match.end() :]}"


def named_date(location: str) -> str | None:
    """From a file's own name, or an address's folders too. A user's folder may be dated by anything."""
    own = location if "://" in location else re.split(r"[/\\]", location)[-1]
    return edition_name(own.partition("?")[0]).date
