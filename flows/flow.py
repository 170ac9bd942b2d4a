"""The Prefect flow around a run. Import it inside `server.prefect_api`, or from a deployment."""

import sys
from collections.abc import Callable
from contextlib import nullcontext, suppress
from contextvars import ContextVar
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, cast

from prefect import flow, task
from prefect.artifacts import create_markdown_artifact
from prefect.cache_policies import NO_CACHE
from prefect.client.schemas.objects import FlowRun, State
from rich.console import Console

from ..reports.outputs import RunResult
from ..reports.terminal_details import run_view
from ..store import Store
from .processes.executor import Executor, Stage
from .processes.pool import POOL
from .publish.trouble import Trouble, say
from .run import run_once
from .serving.cluster import Cluster, ClusterLost, task_runner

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


@task(name="ask", **_OPTIONS)
def ask(name: str, job: Callable[[], Any]) -> Any:
    return job()


class _Tasks(Executor):
    """Each job is a task: in the calling thread, or on the cluster for as long as there is one."""

    def __init__(self, cluster_width: int | None) -> None:
        super().__init__(say, _PROGRESS.get() or (lambda done, total: None))
        self.width = cluster_width or self.width
        self._cluster = Cluster(say) if cluster_width else None

    def do(self, stage: Stage, name: str, job: Callable[[], _Result]) -> _Result:
        chosen = {"read": read, "ask": ask}.get(stage, fetch)
        if self._cluster and stage in ("fetch", "read"):  # A model's key stays on this machine.
            with suppress(ClusterLost):
                return cast(
                    _Result, self._cluster.result(partial(chosen.submit, name, job), f"{stage} {name}")
                )
        return cast(_Result, chosen(name, job))


def _tell_of_crash(flow: object, flow_run: FlowRun, state: State) -> None:
    """A scheduled run that dies or cannot start has no other voice.

    One that the user has stopped needs none.
    """
    is_stopped = any(
        word in (state.message or "") for word in ("interrupt", "termination signal", "SIGTERM", "-15")
    )
    if _PROGRESS.get() is None and not is_stopped:
        Trouble(Path(flow_run.parameters["workspace"])).tell(f"a run crashed: {state.message}")


@flow(name="specproof", persist_result=False, on_crashed=[_tell_of_crash])
def run_workspace(workspace: str, cluster_width: int | None = None) -> RunResult:
    """Fetch a workspace's sources, check what they say, report and notify."""
    # This function is pickled by value, with every global that it names, for each worker and scheduled run.
    return _run_workspace(workspace, cluster_width)


def _run_workspace(workspace: str, cluster_width: int | None) -> RunResult:
    trouble, is_unattended = Trouble(Path(workspace)), _PROGRESS.get() is None
    try:
        with trouble.watching(aloud=True) if is_unattended else nullcontext():
            store = Store.open(workspace)
            result = run_once(store, _Tasks(cluster_width))
    finally:
        POOL.stop()
    trouble.end()
    if is_unattended:
        console = Console(width=None if sys.stdout.isatty() else LOG_WIDTH, markup=False, emoji=False)
        console.print(run_view(result, store.results.documents()))
        sys.stdout.flush()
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
        runner, width = task_runner(dask)
        return run_workspace.with_options(task_runner=runner)(str(store.root), width)
    finally:
        _PROGRESS.reset(token)
