"""The text of notifications. What a document or a server wrote stays text in any chat."""

from collections.abc import Sequence
from typing import TypedDict

from ...facts.finding import Finding
from ...facts.news import SourceHealth
from ...reports.inert import chat, unlinked
from ...reports.portable import portable_location, portable_source
from ...store import Results

LONGEST_TITLE = 200
QUOTED_FIGURES = 4


class Text(TypedDict, total=False):
    title: str
    body: str


def message(title: str, lines: Sequence[str]) -> Text:
    return {"title": f"specproof: {chat(title)}"[:LONGEST_TITLE], "body": "\n".join(map(chat, lines))}


def finding_message(finding: Finding, results: Results) -> Text:
    figures = finding.figures[:QUOTED_FIGURES]
    documents = results.documents([figure.evidence.document for figure in figures])
    places = {document.id: portable_location(document.location) for document in documents}
    quotes = [
        f'{f.text}: "{unlinked(f.evidence.quote)}" ({places.get(f.evidence.document, "")})' for f in figures
    ]
    cause = [f"Likely cause: {unlinked(finding.cause)}"] if finding.cause else []
    lines = [unlinked(finding.summary), *quotes, *cause, f"More: specproof explain {finding.id}"]
    return message(f"{finding.kind} in {unlinked(finding.subject)}", lines)


def source_message(row: SourceHealth) -> Text:
    row = portable_source(row)
    state = "is failing" if row.status == "failing" else "has failing documents"
    kept = [f"Last good fetch: {row.last_good}. Its figures are kept."] if row.versions else []
    return message(f"source {row.id} {state}", [f"{row.location}: {row.error}", *kept])


def withheld_message(row: SourceHealth, location: str, cause: str) -> Text:
    lines = [f"{portable_location(location)}: {cause}", "Its last good figures are kept."]
    return message(f"source {portable_source(row).id} has a withheld version", lines)
