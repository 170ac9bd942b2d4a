"""The parts of `check` that serve drafts and CI systems."""

from collections.abc import Sequence
from pathlib import Path

from ..facts.extraction import DocumentInfo
from ..flows.check import Batch
from ..flows.drafts.baseline import update_baseline, with_baseline
from ..reports import data
from ..reports.drafts.results import Alarm, DraftResult
from ..reports.wording import counted
from .output import say, show, write

CI_FORMATS = ("sarif", "github")


def settled(
    alarms: Sequence[Alarm], documents: Sequence[DocumentInfo], baseline: Path | None, update: bool
) -> tuple[Alarm, ...]:
    if baseline and update:
        update_baseline(alarms, documents, baseline)
        known = counted(sum(not alarm.excused for alarm in alarms), "alarm")
        say(f"Wrote {baseline}, with {known} of these files")
    return tuple(with_baseline(alarms, baseline) if baseline else alarms)


def write_for_ci(
    alarms: Sequence[Alarm], documents: Sequence[DocumentInfo], format: str, output: Path | None
) -> None:
    from .. import __version__
    from ..reports.drafts.ci import to_annotations, to_sarif

    here = Path.cwd()
    text = (
        to_sarif(alarms, documents, here, __version__)
        if format == "sarif"
        else to_annotations(alarms, documents, here)
    )
    write(text, output)


def write_verdicts(result: DraftResult, batch: Batch, format: str, output: Path | None) -> None:
    if format in ("json", "jsonl"):
        write(data.to_json(result) if format == "json" else data.to_json_lines(result.verdicts), output)
        return
    from ..reports.drafts import views

    if format == "table":
        show(views.draft_view(result), output)
        return
    if format in CI_FORMATS:
        write_for_ci(result.alarms, result.documents, format, output)
    elif format == "csv":
        write(data.to_csv(*views.verdicts_full(result)), output)
    elif format == "markdown":
        write(views.to_markdown(result), output)
    else:
        from ..flows.drafts.check import readings
        from ..reports.html.draft import render_drafts

        write(render_drafts(result, readings(result, batch, batch.contents or {}), batch.vocabulary), output)
    say(views.tally(result))
