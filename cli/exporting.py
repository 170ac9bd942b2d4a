"""`facts`, `history`, `changes` and `schema`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, get_args

from cyclopts import Parameter

from ..facts.errors import UsageError
from .options import FormatOption, OutputOption, SubjectOption, WorkspaceOption, chosen_format
from .output import ALARM, FINE, emit, say, write

if TYPE_CHECKING:
    from ..reports.wide import Layout, WideRow

Format = Literal["table", "json", "jsonl", "csv", "markdown"]

PublisherOption = Annotated[
    Sequence[str], Parameter(help="Only what this publisher states.", show_default=False)
]
Repeated = Annotated[Sequence[str], Parameter(show_default=False)]


def facts(
    *,
    subject: SubjectOption = (),
    metric: Repeated = (),
    status: Repeated = (),
    publisher: PublisherOption = (),
    as_of: str | None = None,
    wide: bool = False,
    preset: str | None = None,
    halve_sparse: bool = False,
    with_sources: bool = False,
    strict: bool = False,
    format: FormatOption[Format] = None,
    output: OutputOption = None,
    workspace: WorkspaceOption = None,
) -> int:
    """Export a workspace's facts.

    Each filter can be repeated. A qualifier that a document leaves unsaid matches no filter.

    Parameters
    ----------
    metric
        A metric with any qualifiers, such as `compute:bf16:dense`. With `--wide`, a column.
    status
        `verified`, `stated`, `disputed`, `superseded` or `all`. Default: all but `superseded`.
    as_of
        The facts as they stood at the end of this day, month or year (YYYY-MM-DD, YYYY-MM, YYYY).
    wide
        One row for each product. A missing or disputed value is empty, with its reason.
    preset
        A named set of columns for `--wide`: `epoch` has those of Epoch AI's hardware data set.
    halve_sparse
        With `--wide`, give half of a sparse figure where the dense one is not stated, and mark it.
    with_sources
        With `--wide` in CSV, put each cell's status, source and quote in columns beside it.
    strict
        Exit with status 1 on any gap: an empty cell, a disputed fact, an unknown product or no result.
    """
    from ..flows.queries import FactQuery
    from ..reports import records, tables
    from ..reports.export import FactsResult
    from ..reports.wide import load_layout
    from ..store import Store

    chosen = chosen_format(format, output, get_args(Format))
    if halve_sparse and not (wide or preset):
        raise UsageError("--halve-sparse fills cells of a wide table; add --wide")
    if with_sources and not ((wide or preset) and chosen == "csv"):
        raise UsageError("--with-sources adds columns to the wide CSV; add --wide and --format csv")
    query = FactQuery(Store.open(workspace), subject, as_of)
    gaps = list(query.named.unknown.values())
    if wide or preset:
        layout = load_layout(preset, metric)
        rows = query.wide(layout, status, publisher, halve_sparse)
        _emit_wide(rows, layout, with_sources, chosen, output)
        found, flaws = len(rows), sum(bool(cell.gap) for row in rows for cell in row.cells.values())
    else:
        listed = query.facts(metric, status, publisher)
        brief, full = (
            lambda: [tables.facts_brief(listed)],
            lambda: records.facts_full(listed, query.vocabulary),
        )
        emit(chosen, output, FactsResult.of(listed, query.subjects), listed, brief, full)
        found, flaws = len(listed), sum(fact.status == "disputed" for fact in listed)
    if not found and not gaps:
        gaps.append(query.why_none(() if wide else metric, status, publisher))
    if strict and flaws:
        gaps.append(f"{'empty cells' if wide or preset else 'disputed facts'}: {flaws}")
    for gap in gaps:
        say(f"specproof: {gap}")
    return ALARM if strict and gaps else FINE


def _emit_wide(
    rows: Sequence["WideRow"], layout: "Layout", with_sources: bool, format: str, output: Path | None
) -> None:
    from ..reports import records, tables
    from ..reports.wide import WideResult

    def brief() -> list[tables.Rows]:
        return [tables.wide_brief(rows, layout), tables.wide_remarks(rows)]

    emit(
        format,
        output,
        WideResult(products=tuple(rows)),
        rows,
        brief,
        lambda: records.wide_full(rows, layout, with_sources),
    )


def history(
    subject: str,
    metric: str,
    /,
    *,
    as_of: str | None = None,
    publisher: PublisherOption = (),
    format: FormatOption[Format] = None,
    output: OutputOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Show one figure over time, with each version's quote and snapshot.

    Parameters
    ----------
    subject
        The product.
    metric
        A metric with any qualifiers, such as `memory_bandwidth` or `compute:fp8:dense`.
    as_of
        Only what stood in this day, month or year (YYYY-MM-DD, YYYY-MM, YYYY).
    """
    from ..flows.queries import Workspace
    from ..reports import records
    from .output import show

    chosen = chosen_format(format, output, get_args(Format))
    result = Workspace(workspace).history(subject, metric, as_of=as_of, publisher=publisher)
    if chosen == "table":
        from ..reports.terminal_details import history_view

        show(history_view(result), output)
        return
    rows = records.history_full(result.entries)
    emit(chosen, output, result, result.entries, lambda: [rows], lambda: rows)
    if result.note and chosen != "json":
        say(result.note)


def changes(
    *,
    since: str | None = None,
    limit: int | None = None,
    format: FormatOption[Format] = None,
    output: OutputOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """List the facts that were added, changed or removed since a cursor, and the next cursor.

    Parameters
    ----------
    since
        The cursor of the last answer. Default: from the beginning.
    limit
        At most this many changes. The next cursor then leads to the rest.
    """
    from ..flows.changes import changes_since
    from ..reports.changes import changes_brief, changes_full
    from ..store import Store

    chosen, store = chosen_format(format, output, get_args(Format)), Store.open(workspace)
    result = changes_since(store, since, limit)
    brief, full = lambda: [changes_brief(result.changes)], lambda: changes_full(result, store.vocabulary())
    emit(chosen, output, result, result.changes, brief, full)
    if chosen != "json":
        lead = "There are more. " if result.more else "" if result.changes else "Nothing has changed. "
        say(f"{lead}Next cursor: {result.cursor}")


def schema(name: str | None = None, /, *, output: OutputOption = None) -> None:
    """Print the JSON Schema of the JSON and JSON Lines outputs.

    Parameters
    ----------
    name
        One output alone: a command's name, `wide` or `verdicts`. Default: a schema that accepts every output.
    """
    import json

    from .schemas import json_schema

    write(json.dumps(json_schema(name), indent=2, ensure_ascii=False) + "\n", output)
