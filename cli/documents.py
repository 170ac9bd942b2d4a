"""`check` and `extract`."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, get_args

from cyclopts import Parameter

from ..facts.errors import UsageError
from ..flows.processes.pool import MOST_WORKERS, POOL
from .options import (
    AnyFormat,
    FormatOption,
    ModelOption,
    ModelUrlOption,
    OutputOption,
    WorkspaceOption,
    chosen_format,
)
from .output import ALARM, FINE, UNUSABLE, progress, say, shares_stream, show, write

if TYPE_CHECKING:
    from ..facts.analysis import Analysis
    from ..facts.extraction import Extraction
    from ..flows.check import Batch

Paths = Annotated[list[str], Parameter(name="PATH", help="Files, folders or addresses.")]
CheckFormat = Literal["table", "json", "jsonl", "csv", "markdown", "html", "sarif", "github"]
FAILING = {"error": {"error"}, "warning": {"error", "warning"}, "info": {"error", "warning", "info"}}


def check(
    paths: Paths,
    /,
    *,
    against: str | None = None,
    versions: bool = False,
    baseline: Path | None = None,
    update_baseline: bool = False,
    fail_on: Literal["error", "warning", "info", "never"] = "warning",
    model: ModelOption = None,
    model_url: ModelUrlOption = None,
    format: FormatOption[CheckFormat] = None,
    output: OutputOption = None,
    workspace: WorkspaceOption = None,
) -> int:
    """Check documents against arithmetic and against each other, or drafts against your facts.

    Nothing is stored. A workspace, if there is one, lends its vocabulary, rules and limits. The exit
    status is 1 if there is an alarm, and 2 if a document could not be used or, without `--against`, none
    gave a claim. CSV and JSON Lines hold the findings, or with `--against` the verdicts. `sarif` and
    `github` hold the alarms, for CI.

    Parameters
    ----------
    against
        A workspace, or a file that `facts` wrote. Each figure gets a verdict against its facts.
    versions
        The documents are successive versions of one source, oldest first.
    baseline
        A file of known alarms, which do not fail the check.
    update_baseline
        First write today's alarms to the file of `--baseline`.
    fail_on
        The lowest severity that gives exit status 1. A question never does.
    """
    chosen = chosen_format(format, output, get_args(CheckFormat))
    if update_baseline and not baseline:
        raise UsageError("--update-baseline needs a file to write; add --baseline FILE")
    _spare_documents([*paths, *map(str, filter(None, (against, baseline)))], output)
    _warm(paths)
    from ..flows.check import Batch

    drafts = None
    if against is not None:
        from ..flows.drafts.check import Drafts

        drafts = Drafts.against(against, workspace, versions)
    batch = _prepared(drafts.batch if drafts else Batch.of(workspace), keep_contents=chosen == "html")
    batch.with_model(model, model_url)
    with progress("Reading") as batch.advance:
        result = drafts.check(paths) if drafts else batch.check(paths, versions)
    from ..facts.analysis import Analysis
    from ..flows.drafts.check import alarms_of
    from ..store import workspace_path
    from .verdicts import CI_FORMATS, settled, write_for_ci, write_verdicts

    if isinstance(result, Analysis):
        alarms = settled(alarms_of(result, batch), result.documents, baseline, update_baseline)
        if chosen in CI_FORMATS:
            write_for_ci(alarms, result.documents, chosen, output)
        else:
            _write_check(result, batch, chosen, output)
        if excused := sum(bool(alarm.excused) for alarm in alarms):
            say(f"Excused by a comment or the baseline: {excused} of {len(alarms)} alarms")
        if chosen == "table" and (workspace or os.path.isdir(workspace_path())):
            hint = f"add --against {workspace_path(workspace)}"
            say(f"To check the figures against the workspace's facts too, {hint}")
        is_unusable = _name_failures(result, chosen, output) or not result.claims
    else:
        alarms = settled(result.alarms, result.documents, baseline, update_baseline)
        write_verdicts(result.model_copy(update={"alarms": alarms}), batch, chosen, output)
        failures = tuple(document for document in result.documents if document.error)
        is_unusable = _name_failures(Analysis(documents=failures), chosen, output)
    levels = {alarm.severity for alarm in alarms if not alarm.excused}
    notes = {finding.level for finding in result.findings if not finding.is_alarm}
    return UNUSABLE if is_unusable else ALARM if (levels | notes) & FAILING.get(fail_on, set()) else FINE


def _write_check(analysis: "Analysis", batch: "Batch", format: str, output: Path | None) -> None:
    if format == "table":
        from ..reports.terminal import report_view

        show(report_view(analysis), output)
    else:
        write(_check_text(analysis, batch, format), output)


def extract(
    paths: Paths,
    /,
    *,
    model: ModelOption = None,
    model_url: ModelUrlOption = None,
    format: FormatOption[AnyFormat] = None,
    output: OutputOption = None,
    workspace: WorkspaceOption = None,
) -> int:
    """List the claims of each document, and the figures that could not be placed.

    Nothing is stored. `--format html` shows each document with its figures marked where they stand.
    CSV and JSON Lines hold the claims. The exit status is 2 if a document could not be used.
    """
    chosen = chosen_format(format, output, get_args(AnyFormat))
    _spare_documents(paths, output)
    _warm(paths)
    from ..flows.check import Batch, gathered

    batch = _prepared(Batch.of(workspace), keep_contents=chosen == "html")
    batch.with_model(model, model_url)
    with progress("Reading") as batch.advance:
        extractions = batch.extract(paths)
    analysis = gathered(extractions)
    if chosen == "table":
        from ..reports.terminal import claims_view

        show(claims_view(analysis), output)
    else:
        write(
            _marked(extractions, batch) if chosen == "html" else _extract_text(analysis, batch, chosen),
            output,
        )
    return UNUSABLE if _name_failures(analysis, chosen, output) else FINE


def _spare_documents(paths: Sequence[str], output: Path | None) -> None:
    if output and output.is_file() and any(os.path.isfile(path) and output.samefile(path) for path in paths):
        raise UsageError(f"{output}: this is one of the documents, and the result would overwrite it")


def _warm(paths: Sequence[str]) -> None:
    """The parsers start while this process still imports."""
    POOL.warm(MOST_WORKERS if any(map(os.path.isdir, paths)) else len(paths))


def _prepared(batch: "Batch", keep_contents: bool) -> "Batch":
    batch.say = say
    batch.contents = {} if keep_contents else None
    return batch


def _name_failures(analysis: "Analysis", format: str, output: Path | None) -> bool:
    """Says which documents were not checked, and returns whether any could not be used at all."""
    from ..reports.wording import NO_CLAIM, claimless

    failures = [document for document in analysis.documents if document.error]
    already_shown = format == "table" and output is None and shares_stream()
    for document in () if already_shown else (*claimless(analysis), *failures):
        say(f"{document.location}: {document.error or NO_CLAIM}")
    return bool(failures)


def _check_text(analysis: "Analysis", batch: "Batch", format: str) -> str:
    from ..reports import data, outputs
    from ..reports.portable import portable

    if format == "json":
        return data.to_json(outputs.CheckResult.of(analysis, batch.spending))
    if format == "jsonl":
        return data.to_json_lines(analysis.findings)
    if format == "html":
        from ..reports.html import render_report

        contents = batch.contents or {}
        return render_report(
            portable(analysis), content=lambda info: contents.get(info.id), vocabulary=batch.vocabulary
        )
    from ..reports import markdown, records, wording

    if format == "csv":
        return data.to_csv(*records.findings_full(analysis.findings, wording.Places(analysis.documents)))
    return markdown.render_report(portable(analysis))


def _extract_text(analysis: "Analysis", batch: "Batch", format: str) -> str:
    from ..reports import data, outputs
    from ..reports.portable import portable

    if format == "json":
        return data.to_json(outputs.ExtractResult.of(analysis, batch.spending))
    if format == "jsonl":
        return data.to_json_lines(analysis.claims)
    from ..reports import markdown, records, wording

    if format == "csv":
        places = wording.Places(analysis.documents)
        return data.to_csv(*records.claims_full(analysis.claims, places, batch.vocabulary))
    return markdown.render_claims(portable(analysis))


def _marked(extractions: Sequence["Extraction"], batch: "Batch") -> str:
    from ..flows.processes.parsing import read_document
    from ..reports.html import Reading, render_marked
    from ..reports.portable import portable_document

    readings = []
    for whole in extractions:
        info = whole.document
        extraction = whole.model_copy(update={"document": portable_document(info)})
        content = None if info.error else (batch.contents or {})[info.id]
        if content is None or info.is_drawn:
            readings.append(Reading(extraction, content=content))
        else:
            readings.append(Reading(extraction, read_document(content, info, batch.settings.limits)))
    return render_marked(readings, vocabulary=batch.vocabulary)
