"""The Prefect API for a run: the user's own if one is configured, or else one started for the purpose."""

import os
import secrets
import subprocess
import sys
import tempfile
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import IO

from ...facts.errors import SpecproofError

# Set before Prefect is imported. Its log repeats our errors with tracebacks, so it is off unless asked for.
QUIET = {
    "DO_NOT_TRACK": "1",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "PREFECT_TELEMETRY_ENABLE_RESOURCE_METRICS": "false",
    "PREFECT_LOGGING_LEVEL": "CRITICAL",
    "PREFECT_LOGGING_ROOT_LEVEL": "CRITICAL",
    "PREFECT_LOGGING_INTERNAL_LEVEL": "CRITICAL",
    "PREFECT_SERVER_LOGGING_LEVEL": "CRITICAL",
}
OUR_SERVER = {
    "PREFECT_SERVER_UI_ENABLED": "false",
    "PREFECT_SERVER_CORS_ALLOWED_ORIGINS": "",
    "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false",
    "PREFECT_SERVER_DATABASE_MIGRATE_ON_START": "false",
    "PREFECT_SERVER_DATABASE_TIMEOUT": "60",
    "PREFECT_SERVER_SERVICES_TASK_RUN_RECORDER_BATCH_SIZE": "100",
    "PREFECT_SERVER_SERVICES_TASK_RUN_RECORDER_FLUSH_INTERVAL": "0.5",
}
HEALTH_SECONDS = 30


class PrefectError(SpecproofError):
    """Prefect's server or a Dask cluster cannot be started or reached."""


def _quieten() -> None:
    for name, value in QUIET.items():
        os.environ.setdefault(name, value)


def greet_worker() -> str:
    """Run on each Dask worker before it imports Prefect. Returns the version of its extractor."""
    from ...extractors import extractor_version

    _quieten()
    return extractor_version()


@contextmanager
def _plain_api_errors(advice: str) -> Iterator[None]:
    """A server that is down, or fails in mid-run, is no fault in the code, and needs no traceback."""
    import httpx

    try:
        yield
    except (httpx.HTTPError, RuntimeError, ExceptionGroup) as error:
        cause: BaseException | None = error
        while cause and not isinstance(cause, httpx.HTTPError):
            cause = cause.exceptions[0] if isinstance(cause, ExceptionGroup) else cause.__cause__
        if cause is None:
            raise
        from prefect.settings import get_current_settings

        status = cause.response.status_code if isinstance(cause, httpx.HTTPStatusError) else None
        what = f"HTTP {status}" if status else str(cause).rstrip(".") or type(cause).__name__
        url = get_current_settings().api.url
        raise PrefectError(f"cannot use the Prefect API at {url}: {what}; {advice}") from None


def _configured_api() -> str | None:
    """From the environment, a `.env` file or a Prefect profile."""
    _quieten()
    from prefect.settings import get_current_settings

    return get_current_settings().api.url


def api_fault() -> str | None:
    """Why the Prefect API cannot be used just now."""
    from prefect.client.orchestration import get_client
    from prefect.settings import PREFECT_CLIENT_MAX_RETRIES, temporary_settings

    try:
        with _plain_api_errors("is it running?"), temporary_settings({PREFECT_CLIENT_MAX_RETRIES: 0}):
            client = get_client(sync_client=True, httpx_settings={"timeout": HEALTH_SECONDS})
            with client:
                if error := client.api_healthcheck():
                    raise error
    except PrefectError as error:
        return str(error)
    return None


@contextmanager
def prefect_api(
    folder: Path, say: Callable[[str], None] = lambda line: None, schedules: bool = False
) -> Iterator[None]:
    """A server of ours has its home in `folder`.

    It would migrate the user's database beyond their Prefect.
    """
    if _configured_api():
        with _plain_api_errors("start it, or unset PREFECT_API_URL"):
            yield
        return
    say("Starting a Prefect server on loopback; this takes a moment.")
    password, home = f"specproof:{secrets.token_urlsafe(24)}", folder / "prefect"
    with tempfile.TemporaryFile() as log, _server(home, password, schedules, log) as answers:
        port = answers.readline().strip().decode()
        import_module("..flow", __package__)  # Both processes load their libraries side by side.
        if not is_ready(answers):
            log.seek(0)
            cause = (log.read().decode(errors="replace").strip().splitlines() or ["no message"])[-1]
            raise PrefectError(f"Prefect's server did not start: {cause}; you can delete {home}")
        with _pointed_at(f"127.0.0.1:{port}", password), _plain_api_errors(f"is the disk of {home} full?"):
            yield


def is_ready(answers: IO[bytes]) -> bool:
    return any(line.strip() == b"ready" for line in answers)


@contextmanager
def _server(home: Path, password: str, schedules: bool, log: IO[bytes]) -> Iterator[IO[bytes]]:
    """Leaving closes the server's standard input, and waits for it to stop."""
    environment = OUR_SERVER | dict(os.environ) | {"PREFECT_SERVER_API_AUTH_STRING": password}
    database = f"sqlite+aiosqlite:///{home / 'prefect.db'}"
    environment |= {
        "PREFECT_HOME": str(home),
        "PREFECT_SERVER_MEMO_STORE_PATH": str(home / "memo_store.toml"),
    }
    environment |= {f"PREFECT_{part}_DATABASE_CONNECTION_URL": database for part in ("SERVER", "API")}
    environment["PYTHONPATH"] = os.pathsep.join(path for path in sys.path if path)
    command = [sys.executable, "-P", "-m", f"{__package__}.server_main", *["--schedules"] * schedules]
    server = subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=log,
        env=environment,
        start_new_session=True,
    )
    assert server.stdin and server.stdout
    try:
        yield server.stdout
    finally:
        server.stdin.close()
        server.wait()
        server.stdout.close()


def proxies_sparing(host: str) -> dict[str, str]:
    """Variables that keep one host from the proxy.

    Any such hides the system's settings, so those come along.
    """
    proxies = urllib.request.getproxies()
    spared = ",".join(filter(None, (proxies.pop("no", None), host)))
    return {f"{scheme}_proxy": url for scheme, url in (proxies | {"no": spared}).items()} if proxies else {}


@contextmanager
def _pointed_at(host: str, password: str) -> Iterator[None]:
    """For this process, and through the environment for the processes of scheduled runs."""
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker
    from prefect.settings import PREFECT_API_AUTH_STRING, PREFECT_API_URL, temporary_settings

    url = f"http://{host}/api"
    changes = {"PREFECT_API_URL": url, "PREFECT_API_AUTH_STRING": password, **proxies_sparing(host)}
    before = {name: os.environ[name] for name in changes if name in os.environ}
    os.environ.update(changes)
    try:
        with temporary_settings({PREFECT_API_URL: url, PREFECT_API_AUTH_STRING: password}):
            yield
    finally:
        # What is still queued at exit would be sent to a server that has gone, again and again.
        EventsWorker.drain_all()
        APILogWorker.drain_all()
        for name in changes:
            del os.environ[name]
        os.environ.update(before)
