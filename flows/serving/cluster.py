"""A Dask cluster as the place where a run's tasks are done."""

import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from prefect.context import FlowRunContext
from prefect.settings import get_current_settings

from ...extractors import extractor_version
from .server import PrefectError, greet_worker

CONNECT_SECONDS = 10
CHECK_SECONDS = 2
DESERTED_SECONDS = 20
"""Time enough for a worker that was killed to be started again."""
JOBS_A_THREAD = 2
"""One at work, and one on its way."""
LOOPBACK = ("127.0.0.1", "localhost", "::1")


class ClusterLost(Exception):
    """It has no worker or no scheduler any more."""


class Cluster:
    """Waits for tasks, but not for a cluster that has gone. For one run, and all its threads."""

    def __init__(self, say: Callable[[str], None]) -> None:
        self._say, self._lock = say, threading.Lock()
        self._is_lost = False

    def result(self, submit: Callable[[], Any], what: str) -> Any:
        runner: Any = FlowRunContext.get().task_runner  # type: ignore[union-attr]
        if self._is_lost:
            raise ClusterLost
        try:
            future, staffed = submit(), time.monotonic()
            while not self._is_lost and time.monotonic() - staffed < DESERTED_SECONDS:
                with suppress(TimeoutError):
                    return future.result(timeout=CHECK_SECONDS)
                staffed = time.monotonic() if _has_workers(runner.client) else staffed
        except Exception as error:
            if _has_workers(runner.client):
                raise PrefectError(f"the Dask cluster could not {what}: {error!r}") from error
        with self._lock:
            if not self._is_lost:
                self._say("The Dask cluster has no worker left, so this machine does the rest of the run.")
            self._is_lost = True
        raise ClusterLost


def _has_workers(client: Any) -> bool:
    try:
        return client.status == "running" and bool(
            client.sync(client.scheduler.ncores, callback_timeout=CONNECT_SECONDS)
        )
    except (OSError, RuntimeError):
        return False


def task_runner(address: str) -> tuple[Any, int]:
    """The runner, and how many documents keep the cluster busy. A cluster that cannot serve is refused."""
    try:
        from distributed import Client
        from prefect_dask.task_runners import DaskTaskRunner
    except ImportError:
        raise PrefectError('--dask needs an extra: in the clone, pip install ".[dask]"') from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
        with client:
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
            threads: dict[str, int] = client.nthreads()  # type: ignore[no-untyped-call]
            versions = client.run(greet_worker, on_error="return")
    except (OSError, ValueError) as error:
        raise PrefectError(f"cannot use the Dask scheduler at {address}: {error}") from None
    for worker, version in versions.items():
        # Claims from another extractor would differ from the cached ones, and pass for a vendor's revisions.
        if version != extractor_version():
            raise PrefectError(f"the Dask worker at {worker} does not have this release of specproof")
    if urlsplit(get_current_settings().api.url or "").hostname in LOOPBACK and _are_elsewhere(threads):
        raise PrefectError(
            "workers on other machines need a Prefect API that they can reach: set PREFECT_API_URL"
        )
    return DaskTaskRunner(address=address), sum(threads.values()) * JOBS_A_THREAD


def _are_elsewhere(workers: dict[str, int]) -> bool:
    """Only an address of this machine can be bound."""
    for worker in workers:
        host = urlsplit(worker).hostname or ""
        try:
            socket.create_server((host, 0), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
        except OSError:
            return True
    return False
