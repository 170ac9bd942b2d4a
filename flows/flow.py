"""The Prefect flow around a run. Import it inside `server.prefect_api`, or from a deployment."""

import sys
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, TypeVar

from prefect import flow, task
from prefect.artifacts import create_markdown_artifact
from prefect.cache_policies import NO_CACHE
from prefect.client.schemas.objects import State
from rich.console import Console

from ..facts.errors import SpecproofError
from ..reports.inert import plain
from ..reports.outputs import RunResult
from ..reports.terminal_details import run_view
from ..store import Store
from .processes.pool import POOL
from .run import Executor, Stage, run_once
from .serving.server import PrefectError

ARTIFACT_CHARACTERS = 200_000
LOG_WIDTH = 400

Progress = Callable[[int, int], None]
_Result = TypeVar("_Result")

_PROGRESS: ContextVar[Progress | None] = ContextVar("progress", default=None)
"""Set where a command shows the run and its result. A flow's own parameters must be JSON."""

# These retries are for a lost worker or a fault of ours. The fetcher has its own, which heed Retry-After.
_OPTIONS: dict[str, Any] = {
    "retries": 2,
    "retry_delay_seconds": [1, 5],
    "cache_policy": NO_CACHE,
    "persist_result": False,
    "task_run_name": "{name}",
}


@task(name="fetch", **_OPTIONS)
def fetch(name: str, job: Callable[[], Any]) -> Any:
    return job()


@task(name="read", **_OPTIONS)
def read(name: str, job: Callable[[], Any]) -> Any:
    return job()


class _Tasks(Executor):
    """Each job is a task: in the calling thread, or on the cluster if there is one."""

    def __init__(self, cluster_width: int | None) -> None:
        self._has_cluster = cluster_width is not None
        self.width = cluster_width or self.width
        self._progress = _PROGRESS.get()

    def do(self, stage: Stage, name: str, job: Callable[[], _Result]) -> _Result:
        chosen = read if stage == "read" else fetch
        result: _Result
        if not self._has_cluster or stage == "fetch here":
            result = chosen(name, job)
        else:
            try:
                result = chosen.submit(name, job).result()
            except Exception as error:
                raise PrefectError(f"the Dask cluster could not {stage} {name}: {error!r}") from error
        return result

    def progress(self, done: int, total: int) -> None:
        if self._progress:
            self._progress(done, total)

    def say(self, line: str) -> None:
        print(plain(line), file=sys.stderr, flush=True)


def _tell_of_crash(flow: object, flow_run: object, state: State) -> None:
    """A scheduled run that dies or cannot start has no other voice."""
    if _PROGRESS.get() is None:
        print(plain(f"specproof: a run crashed: {state.message}"), file=sys.stderr, flush=True)


@flow(name="specproof", persist_result=False, on_crashed=[_tell_of_crash])
def run_workspace(workspace: str, cluster_width: int | None = None) -> RunResult:
    """Fetch a workspace's sources, check what they say, report and notify."""
    # This function is pickled by value, with every global that it names, for each worker and scheduled run.
    return _run_workspace(workspace, cluster_width)


def _run_workspace(workspace: str, cluster_width: int | None) -> RunResult:
    executor, is_unattended = _Tasks(cluster_width), _PROGRESS.get() is None
    try:
        store = Store.open(workspace)
        result = run_once(store, executor)
    except SpecproofError as error:
        if is_unattended:
            executor.say(f"specproof: {error}")
        raise
    finally:
        POOL.stop()
    if is_unattended:
        console = Console(width=None if sys.stdout.isatty() else LOG_WIDTH, markup=False, emoji=False)
        console.print(run_view(result, store.results.documents()))
    report = (store.reports / "report.md").read_text(encoding="utf-8")
    if len(report) > ARTIFACT_CHARACTERS:
        report = (
            report[:ARTIFACT_CHARACTERS].rpartition("\n")[0] + "\n\nThe rest is in the workspace's report."
        )
    create_markdown_artifact(report, key="specproof-report", description="What is new, findings and facts")
    return result


def run(store: Store, progress: Progress, dask: str | None = None) -> RunResult:
    """One run, for a command that shows the result itself."""
    token = _PROGRESS.set(progress)
    try:
        if dask is None:
            return run_workspace(str(store.root))
        from .serving.cluster import task_runner

        runner, width = task_runner(dask)
        return run_workspace.with_options(task_runner=runner)(str(store.root), width)
    finally:
        _PROGRESS.reset(token)
