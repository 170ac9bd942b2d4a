"""A report is passed on, so it holds none of its sender's paths."""

import re
from typing import TypeVar

from ..facts.address import is_address
from ..facts.analysis import Analysis
from ..facts.extraction import DocumentInfo
from ..facts.fetch import Version
from ..facts.news import News, SourceHealth

_OUTSIDE = re.compile(r"(?:file://|[A-Za-z]:)?[/\\]|~|\.\.[/\\]")
_Located = TypeVar("_Located", DocumentInfo, Version)


def portable_location(location: str) -> str:
    """An address, and a path that stays below where it starts, as they are.

    Of any other path, its last part.
    """
    if is_address(location) or not _OUTSIDE.match(location):
        return location
    return re.split(r"[/\\]", location.rstrip("/\\"))[-1]


def portable_document(located: _Located) -> _Located:
    shown = portable_location(located.location)
    return located if shown == located.location else located.model_copy(update={"location": shown})


def portable(analysis: Analysis) -> Analysis:
    return analysis.model_copy(update={"documents": tuple(map(portable_document, analysis.documents))})


def portable_source(row: SourceHealth) -> SourceHealth:
    shown = portable_location(row.location)
    error = row.error and row.error.replace(row.location, shown)
    return row.model_copy(update={"id": portable_location(row.id), "location": shown, "error": error})


def portable_news(news: News) -> News:
    failing = tuple(map(portable_source, news.failing))
    ids = {
        name: tuple(map(portable_location, getattr(news, name))) for name in ("newly_failing", "recovered")
    }
    return news.model_copy(update={"failing": failing, **ids})
