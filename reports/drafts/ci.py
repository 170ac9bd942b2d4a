"""Alarms for a CI system: SARIF 2.1.0, and the lines that GitHub Actions turns into annotations."""

import json
import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ...facts.base import digest
from ...facts.extraction import DocumentInfo
from ..inert import plain
from ..wording import position
from .results import Alarm

SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
TITLES = {
    "differs": "The figure differs from the best fact",
    "outdated": "The figure has been superseded",
}
_IN_MESSAGE = str.maketrans({"%": "%25"})
_IN_PROPERTY = str.maketrans({"%": "%25", ":": "%3A", ",": "%2C"})
_IN_SARIF = str.maketrans({"[": "\\[", "]": "\\]", "\\": "\\\\"})


def _from(root: Path, location: str) -> str:
    """A file within `root` is named from there, as a repository's host knows it."""
    path = Path(os.path.abspath(root / location))
    return (
        location
        if "://" in location
        else (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()
    )


def _message(alarm: Alarm) -> str:
    """A slide or a page has no line to be shown at, so its message names the place."""
    place = "" if alarm.line else position(alarm.evidence)
    return plain(f"{place[0].upper()}{place[1:]}: {alarm.message}" if place else alarm.message)


def _location(name: str, region: dict[str, int | None]) -> dict[str, Any]:
    uri = (
        quote(name, safe=":/?&=%#")
        if "://" in name
        else Path(name).as_uri()
        if os.path.isabs(name)
        else quote(name)
    )
    known = {key: value for key, value in region.items() if value}
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, **({"region": known} if known else {})}}


def to_sarif(alarms: Sequence[Alarm], documents: Sequence[DocumentInfo], root: Path, version: str) -> str:
    """Excused alarms are left out: GitHub would show them, whatever the file says of their suppression."""
    seen: Counter[tuple[str, str]] = Counter()
    results = []
    for alarm in (each for each in alarms if not each.excused):
        name = _from(root, alarm.file)
        seen[name, alarm.key] += 1
        region = {"startLine": alarm.line, "startColumn": alarm.column, "endColumn": alarm.end_column}
        results.append(
            {
                "ruleId": alarm.rule,
                "level": alarm.severity,
                "message": {"text": _message(alarm).translate(_IN_SARIF)},
                "locations": [_location(name, region)],
                "partialFingerprints": {"figure/v1": digest(name, alarm.key, seen[name, alarm.key])},
            }
        )
    rules = [
        {"id": rule, "shortDescription": {"text": TITLES.get(rule, f"The figures fail the rule {rule}")}}
        for rule in dict.fromkeys([*TITLES, *(alarm.rule for alarm in alarms)])
    ]
    failures = [
        {
            "level": "error",
            "message": {"text": plain(document.error).translate(_IN_SARIF)},
            "locations": [_location(_from(root, document.location), {})],
        }
        for document in documents
        if document.error
    ]
    run = {
        "tool": {"driver": {"name": "specproof", "version": version, "rules": rules}},
        "invocations": [{"executionSuccessful": not failures, "toolExecutionNotifications": failures}],
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    return json.dumps({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _command(level: str, message: str, **properties: object) -> str:
    given = (
        f"{key}={plain(str(value)).translate(_IN_PROPERTY)}" for key, value in properties.items() if value
    )
    return f"::{level} {','.join(given)}::{plain(message).translate(_IN_MESSAGE)}\n"


def to_annotations(alarms: Sequence[Alarm], documents: Sequence[DocumentInfo], root: Path) -> str:
    lines = [
        _command(
            alarm.severity,
            _message(alarm),
            file=_from(root, alarm.file),
            line=alarm.line,
            col=alarm.column,
            endColumn=alarm.end_column,
            title=f"specproof: {alarm.rule}",
        )
        for alarm in alarms
        if not alarm.excused
    ]
    lines += [_command("error", d.error, file=_from(root, d.location)) for d in documents if d.error]
    return "".join(lines)
