"""The date that a document prints for itself."""

import datetime
import re
from collections.abc import Iterator

from ...facts.document import Document
from .wording import texts_of

EDGE = 8
"""A document's date stands within this many blocks of its start or end."""
LONGEST_DATE_LINE = 110
MOST_OTHER_WORDS = 3

MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
MONTH = rf"(?P<month>{'|'.join(f'{name[:3]}(?:{name[3:]})?' for name in MONTHS)}|sept)"
_YEAR = r"(?P<year>20[0-3]\d)"
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?"
_FORMS = [
    re.compile(rf"(?<![\w.-]){form}(?![\d-]|\.\d)", re.IGNORECASE)
    for form in (
        rf"{_YEAR}[-/.](?P<month>[01]\d)[-/.](?P<day>[0-3]\d)",
        rf"{_DAY},? {MONTH}\.?,? {_YEAR}",
        rf"{MONTH}\.? (?:{_DAY},? )?{_YEAR}",
        rf"(?P<first>[0-3]?\d)[/.](?P<second>[0-3]?\d)[/.]{_YEAR}",
    )
]
_CODES = [
    re.compile(rf"\b{MONTH}(?P<year>[123]\d)\b", re.IGNORECASE),
    re.compile(r"(?<=\. )(?P<month>[01]\d)/(?P<year>[123]\d)\.?$"),
]
"""How a print shop dates a sheet, in its margin: "JUN24", "06/24"."""
_REVISED = re.compile(r"(?i)\b(?:updated?|revised|modified|edited|verified)\b\W{0,3}(?:on\W)?$")
_PUBLISHED = re.compile(r"(?i)(?:\b(?:published|posted)\b.{0,14}|^\W*(?:date|as of)\W{0,3})$")
_EVENT = re.compile(
    r"(?i)\b(?:launch\w*|released?|announced|availab\w*|ship\w*|since|until|from|in|of|by|on)\W*$"
)
_COPYRIGHT_YEAR = re.compile(rf"(?:©|Copyright)[\s©]*(?:\d{{4}}\s?[-–,]\s?)*{_YEAR}")


def calendar(year: str, month: str | None = None, day: str | None = None) -> str | None:
    """As precise as its parts; None if there is no such day."""
    if month and not month.isdecimal():
        month = str([name[:3] for name in MONTHS].index(month[:3].lower()) + 1)
    try:
        date = datetime.date(2000 + int(year) % 100, int(month or 1), int(day or 1))
    except ValueError:
        return None
    return date.isoformat()[: 10 if day else 7 if month else 4]


def date_of(document: Document) -> str | None:
    """When it was last revised, or else published. A web page's copyright year moves on by itself."""
    texts = list(texts_of(document))
    lines = [*document.margins, *texts[:EDGE], *texts[EDGE:][-EDGE:]]
    dated = [(line, *found) for line in lines if (found := _date_in(line))]
    alone = {*document.margins, *texts[:EDGE], *texts[-1:]}
    candidates = (
        *(date for _, before, date in dated if _REVISED.search(before)),
        *(date for _, before, date in dated if _PUBLISHED.search(before)),
        *(date for line, before, date in dated if line in alone and _is_date_line(line, before)),
        *(_margin_dates(document) if document.pages else ()),
    )
    return next(iter(candidates), None)


def _date_in(line: str) -> tuple[str, str] | None:
    """What stands before the line's date, and the date."""
    match = next(filter(None, (form.search(line) for form in _FORMS)), None)
    date = _parsed(match.groupdict()) if match else None
    return (line[: match.start()], date) if match and date else None


def _parsed(parts: dict[str, str]) -> str | None:
    """Whether 3/4/2025 is in March or in April cannot be told, so it gives the year alone."""
    if "first" not in parts:
        return calendar(parts["year"], parts["month"], parts.get("day"))
    year, first, second = parts["year"], parts["first"], parts["second"]
    readings = {calendar(year, first, second), calendar(year, second, first)} - {None}
    return readings.pop() if len(readings) == 1 else year if readings else None


def _is_date_line(line: str, before: str) -> bool:
    """A date by itself, or set off from a byline or a document's number. In a sentence it dates an event."""
    own = re.split(r"[|·•—–/:]", before)[-1]
    is_short = len(line) <= LONGEST_DATE_LINE and len(own.split()) < MOST_OTHER_WORDS
    return is_short and not _EVENT.search(before)


def _margin_dates(document: Document) -> Iterator[str]:
    for text in document.margins:
        matches = (code.search(text) for code in _CODES)
        yield from filter(None, (calendar(match["year"], match["month"]) for match in matches if match))
    notices = (_COPYRIGHT_YEAR.search(text) for text in (*document.margins, *texts_of(document)))
    yield from sorted((match["year"] for match in notices if match), reverse=True)
