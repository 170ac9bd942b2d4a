"""Drafts in; verdicts and alarms out, and nothing kept."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

from ...facts.analysis import Analysis
from ...facts.errors import DocumentError, UsageError
from ...facts.extraction import DocumentInfo, Extraction, Series
from ...reports.drafts.alarms import find_alarms
from ...reports.drafts.results import Alarm, DraftResult, Verdict
from ...reports.outputs import CheckResult
from ...rules import analyse
from ...rules.index.claims import Knowledge
from ...sources.files import read_file
from ...store import Store
from ..check import Batch, StrPath
from ..processes.parsing import parse, read_document
from .reference import Reference, of_file, of_workspace
from .verdicts import give_verdicts

if TYPE_CHECKING:
    from ...reports.html import Reading

TEXT_FORMATS = ("markdown", "rst", "text", "html", "csv")
PASTED = "draft.md"


@dataclass
class Drafts:
    batch: Batch
    reference: Reference

    @classmethod
    def of(cls, store: Store) -> Self:
        return cls(Batch.of(store.root), of_workspace(store))

    @classmethod
    def against(cls, facts: StrPath, workspace: StrPath | None = None, versions: bool = False) -> Self:
        """A workspace lends its own words, rules and limits too, unless another is named for those."""
        if versions:
            raise UsageError("a draft is checked against the facts as it is now; leave out --versions")
        path = Path(facts).expanduser()
        if not os.fspath(facts) or not os.path.exists(path):
            raise UsageError(f"{facts}: there is no such workspace or facts file")
        if path.is_dir():
            return cls(Batch.of(workspace or path), of_workspace(Store.open(path)))
        batch = Batch.of(workspace)
        return cls(batch, of_file(path, batch.vocabulary))

    def check(self, paths: Iterable[StrPath]) -> DraftResult:
        return self._judged(self.batch.check(paths), self.batch.contents or {})

    def check_content(self, content: bytes, name: str = PASTED) -> DraftResult:
        """A draft that is no file of this machine. Its name only hints at its format."""
        batch = self.batch
        extraction = parse(content, name, batch.vocabulary, batch.settings.limits)
        if extraction.document.error:
            raise UsageError(f"{name}: {extraction.document.error}")
        analysis = analyse([Series(name=name, versions=(extraction,))], batch.vocabulary, batch.rulebook)
        return self._judged(analysis, {extraction.document.id: content})

    def _judged(self, analysis: Analysis, contents: Mapping[str, bytes]) -> DraftResult:
        knowledge = Knowledge(self.batch.vocabulary, self.batch.rulebook)
        verdicts = give_verdicts(analysis, self.reference, knowledge)
        alarms = alarms_of(analysis, self.batch, verdicts, contents)
        return DraftResult(
            **dict(CheckResult.of(analysis, self.batch.spending)),
            verdicts=tuple(verdicts),
            alarms=tuple(alarms),
        )


def alarms_of(
    analysis: Analysis,
    batch: Batch,
    verdicts: Sequence[Verdict] = (),
    contents: Mapping[str, bytes] | None = None,
) -> list[Alarm]:
    """Only a file with an alarm is opened again, for the alarm's column and for comments."""

    def source(info: DocumentInfo) -> str | None:
        from ...extractors.readers.characters import text_of

        content = (contents or {}).get(info.id)
        if info.format not in TEXT_FORMATS or not (content or os.path.isfile(info.location)):
            return None
        try:
            return text_of(content or read_file(Path(info.location), batch.settings.limits), info.charset)
        except DocumentError:
            return None

    return find_alarms(analysis, verdicts, source)


def readings(result: DraftResult, batch: Batch, contents: Mapping[str, bytes]) -> list["Reading"]:
    """Each draft as it is shown."""
    from ...reports.html import Reading

    shown = []
    for info in result.documents:
        claims = tuple(c for c in (*result.claims, *result.measurements) if c.evidence.document == info.id)
        unplaced = tuple(figure for figure in result.unplaced if figure.evidence.document == info.id)
        content = None if info.error else contents[info.id]
        blocks = (
            read_document(content, info, batch.settings.limits) if content and not info.is_drawn else None
        )
        extraction = Extraction(document=info, claims=claims, unplaced=unplaced)
        shown.append(Reading(extraction, blocks, content, result.verdicts))
    return shown
