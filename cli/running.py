"""`run`, `watch` and `demo`: the commands that use Prefect."""

import signal
import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import Parameter

from ..facts.errors import UsageError
from .options import FormatOption, OutputOption, WorkspaceOption, chosen_format
from .output import FINE, UNUSABLE, progress, say, show, write

if TYPE_CHECKING:
    from ..reports.outputs import RunResult
    from ..store import Store

DEFAULT_INTERVAL = "6h"
DEMO_FOLDER = Path("specproof-demo")
TERMINATED = 143


def run(
    *,
    dask: str | None = None,
    format: FormatOption[Literal["table", "json"]] = None,
    output: OutputOption = None,
    workspace: WorkspaceOption = None,
) -> int:
    """Fetch the watchlist once, check it, write the reports and notify.

    The exit status is 2 if a source is failing; all the others are handled first.

    Parameters
    ----------
    dask
        The address of a Dask scheduler, to fetch and parse on its workers.
    """
    from ..flows.publish.trouble import Trouble
    from ..flows.serving.server import prefect_api
    from ..reports.data import to_json
    from ..store import workspace_path

    chosen = chosen_format(format, output, ("table", "json"))
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(TERMINATED))
    with ExitStack() as server:
        with Trouble(workspace_path(workspace)).watching(aloud=False):
            store = _ready_store(workspace)
            with ExitStack() as starting:
                starting.enter_context(prefect_api(store.cache, say))
                result = _run_flow(store, dask)
                # It takes seconds to stop, which the result need not wait for.
                server.push(starting.pop_all())
        if chosen == "json":
            write(to_json(result), output)
        else:
            _show_run(store, result, output)
    failures = [source for source in result.news.failing if source.status != "empty"]
    for source in failures:
        say(
            f"specproof: {source.location}: {source.error}"
            if source.status == "failing"
            else f"specproof: {source.error}"
        )
    return UNUSABLE if failures else FINE


def watch(*, every: str | None = None, cron: str | None = None, workspace: WorkspaceOption = None) -> None:
    """Run now, and then on a schedule, until Ctrl-C or SIGTERM.

    It uses your Prefect server or Cloud if one is configured, and otherwise starts a server on loopback.
    While Prefect is down, the runs go on without it.

    Parameters
    ----------
    every
        The time between runs, such as 30m, 6h or 1d. Default: 6h.
    cron
        A cron expression of five fields, in UTC.
    """
    from ..flows.processes.executor import Executor
    from ..flows.run import run_once
    from ..flows.serving import watch as watching
    from ..flows.serving.schedule import Schedule, only_watch

    if every is not None and cron is not None:
        raise UsageError("give --every or --cron, not both")
    schedule = Schedule(DEFAULT_INTERVAL if every is None and cron is None else every, cron)
    store = _ready_store(workspace)

    def run_here() -> None:
        _show_run(store, run_once(store, Executor(say)), None)
        sys.stdout.flush()

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), only_watch(store):
        watching.watch(store, schedule, say, run_here)
    say("Stopped.")


def demo(
    *,
    workspace: Annotated[
        Path, Parameter(name=("--workspace", "-w"), help="The folder for the demo's own workspace.")
    ] = DEMO_FOLDER,
) -> None:
    """Check the bundled samples in a workspace of their own. It needs no network."""
    import shlex

    from ..flows.serving.server import prefect_api
    from ..flows.workspace.demo import demo_store
    from ..reports import terminal, wording

    signal.signal(signal.SIGTERM, lambda *_: sys.exit(TERMINATED))
    store = demo_store(workspace)
    with prefect_api(store.cache, say):
        result = _run_flow(store)
        analysis = store.results.analysis()
        show(terminal.findings_view(store.results.findings(state="open").items, analysis.documents))
        show(terminal.line(wording.verdict(analysis), "bold"))
        write(f"Report: {result.report}\n")
        sys.stdout.flush()
    say(f"Next: specproof review --workspace {shlex.quote(str(workspace))}")


def _ready_store(workspace: Path | None) -> "Store":
    """A mistake in the workspace's files is named at once, not after Prefect has started."""
    from ..flows.workspace import analyse
    from ..sources.chat import require_client
    from ..store import Store

    store = Store.open(workspace)
    if store.extension("vocabulary.toml") or store.extension("rules.toml"):
        analyse.rulebook(store)
    if store.settings().model:
        require_client()
    if not store.settings().sources:
        say("The watchlist is empty; `specproof add` puts a source on it.")
    return store


def _run_flow(store: "Store", dask: str | None = None) -> "RunResult":
    from ..flows import flow

    with progress("Fetching and reading") as advance:
        return flow.run(store, advance, dask)


def _show_run(store: "Store", result: "RunResult", output: Path | None) -> None:
    from ..reports.terminal_details import run_view

    show(run_view(result, store.results.documents()), output)
