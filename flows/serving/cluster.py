"""A Dask cluster as the place where a run's tasks are done."""

import socket
from typing import Any
from urllib.parse import urlsplit

from prefect.settings import get_current_settings

from ...extractors import extractor_version
from .server import PrefectError, greet_worker

CONNECT_SECONDS = 10
JOBS_A_THREAD = 2
"""One at work, and one on its way."""
LOOPBACK = ("127.0.0.1", "localhost", "::1")


def task_runner(address: str) -> tuple[Any, int]:
    """The runner, and how many documents keep the cluster busy. A cluster that cannot serve is refused."""
    try:
        from distributed import Client
        from prefect_dask.task_runners import DaskTaskRunner
    except ImportError:
        raise PrefectError("--dask needs an extra: pip install 'specproof[dask]'") from None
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
