"""`findings`, `explain` and `rules`."""

from collections.abc import Sequence
from typing import Annotated, Literal, get_args

from cyclopts import Parameter

from .options import AnyFormat, FormatOption, OutputOption, SubjectOption, WorkspaceOption, chosen_format
from .output import emit, say, show, write

ExplainFormat = Literal["table", "json"]
RulesFormat = Literal["table", "json", "csv", "markdown"]
Severities = Annotated[Sequence[Literal["error", "warning", "info"]], Parameter(show_default=False)]
Kinds = Annotated[
    Sequence[Literal["revision", "conflict", "rule", "incomparable"]], Parameter(show_default=False)
]


def findings(
    *,
    all: bool = False,
    subject: SubjectOption = (),
    severity: Severities = (),
    kind: Kinds = (),
    format: FormatOption[AnyFormat] = None,
    output: OutputOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """List a workspace's open findings, weightiest first.

    Each filter can be repeated. `--format html` writes the whole report, with these findings.

    Parameters
    ----------
    all
        List decided findings too.
    severity
        Only findings of this severity.
    kind
        Only findings of this kind.
    """
    from ..flows.queries import find_findings
    from ..reports import data, markdown, records, wording
    from ..reports.outputs import FindingsResult
    from ..store import Store

    chosen = chosen_format(format, output, get_args(AnyFormat))
    store = Store.open(workspace)
    listed = find_findings(store, subject, all, severity or None, kind or None)
    documents = store.results.documents({f.evidence.document for each in listed for f in each.figures})
    result = FindingsResult(
        findings=listed, documents=documents, stale_decisions=store.results.stale_decisions()
    )
    if chosen == "table":
        from ..reports.terminal_details import queue_view

        show(queue_view(result, 0 if all else store.results.counts().decided), output)
    elif chosen == "html":
        from ..reports.html import render_report

        analysis = store.results.analysis().model_copy(update={"findings": listed})
        page = render_report(
            analysis, content=lambda d: store.snapshot(d.sha256), vocabulary=store.vocabulary()
        )
        write(page, output)
    elif chosen == "markdown":
        write(markdown.render_findings(listed, documents), output)
    elif chosen == "csv":
        write(data.to_csv(*records.findings_full(listed, wording.Places(documents))), output)
    else:
        write(data.to_json(result) if chosen == "json" else data.to_json_lines(listed), output)
    health = store.health()
    if pending := [source for source in health if source.status == "pending"]:
        say(f"{wording.counted(len(pending), 'source')} not fetched yet; use `specproof run`.")
    if unwell := [source for source in health if source.needs_attention]:
        say(
            f"{wording.counted(len(unwell), 'source')} could not be checked in full; see `specproof sources`."
        )
    elif not pending and not store.results.claims(limit=1).items:
        say("Nothing has been checked yet; use `specproof add`, then `specproof run`.")


def explain(
    id: str,
    /,
    *,
    format: FormatOption[ExplainFormat] = None,
    output: OutputOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Show why a fact has its status, or what a finding rests on.

    Parameters
    ----------
    id
        The id of a workspace's fact, finding, check or claim. Its first few characters will do.
    """
    from ..flows.workspace import analyse
    from ..reports.data import to_json
    from ..rules import explain as explain_in
    from ..store import Store
    from .schemas import ExplainResult

    chosen = chosen_format(format, output, get_args(ExplainFormat))
    store = Store.open(workspace)
    explanation = explain_in(
        analyse.current(store).analysis(), id, store.vocabulary(), analyse.rulebook(store)
    )
    if chosen == "json":
        write(to_json(ExplainResult(**dict(explanation))), output)
    else:
        from .explanation import explanation_view

        show(explanation_view(explanation), output)


def rules(
    *,
    format: FormatOption[RulesFormat] = None,
    output: OutputOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """List the rules with their equations, a workspace's own included."""
    from ..flows.check import Batch
    from ..reports.tables import Rows
    from ..rules import list_rules, load_rules
    from .schemas import RulesResult

    chosen = chosen_format(format, output, get_args(RulesFormat))
    batch = Batch.of(workspace)
    listed = list_rules(load_rules(batch.vocabulary, batch.rules_file))
    if chosen == "table":
        from .explanation import rules_view

        show(rules_view(listed), output)
        return
    rows = Rows(("id", "kind", "title", "equation"), [(r.id, r.kind, r.title, r.equation) for r in listed])
    emit(chosen, output, RulesResult(rules=listed), listed, lambda: [rows], lambda: rows)
