"""`watch`: it keeps a process serving the flow on its schedule, and stands in whenever Prefect cannot.

This process does not load Prefect, so nothing that goes wrong there can end or hang it.
"""

import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from ...store import Store
from ..processes.pool import POOL
from ..publish.trouble import Trouble
from .schedule import Schedule, next_run

FIRST_PAUSE_SECONDS = 5
LONGEST_PAUSE_SECONDS = 300
STOP_SECONDS = 30
SERVING = "serving"


def watch(store: Store, schedule: Schedule, say: Callable[[str], None], run_here: Callable[[], None]) -> None:
    """Until Ctrl-C or SIGTERM. `run_here` is a run without Prefect."""
    outage, pause = Trouble(store.root, "prefect"), FIRST_PAUSE_SECONDS
    started = datetime.now(UTC)
    ran = started - timedelta(days=3000)
    has_served = False
    while True:
        ran = max(ran, _last_run(store, started, ran))
        with _Server(store, schedule, is_due=next_run(schedule, ran) <= datetime.now(UTC)) as server:
            if (line := server.next_line()) == SERVING:
                outage.end()
                if not has_served:
                    say(f"Watching {schedule.text}. Ctrl-C stops it.")
                has_served, pause, line = True, FIRST_PAUSE_SECONDS, server.next_line()
        outage.tell(f"{line or 'the process that serves the schedule died'} (runs go on without Prefect)")
        end, pause = time.monotonic() + pause, min(pause * 2, LONGEST_PAUSE_SECONDS)
        while time.monotonic() < end:
            if next_run(schedule, ran := max(ran, _last_run(store, started, ran))) <= datetime.now(UTC):
                ran = datetime.now(UTC)
                _run_safely(store, run_here)
            time.sleep(1)


def _last_run(store: Store, since: datetime, default: datetime) -> datetime:
    last = store.visits().last_run
    ended = datetime.fromisoformat(last) if last else default
    return ended if since <= ended <= datetime.now(UTC) else default


def _run_safely(store: Store, run: Callable[[], None]) -> None:
    trouble = Trouble(store.root)
    with suppress(Exception), trouble.watching(aloud=True):
        run()
        trouble.end()
    POOL.stop()


class _Server:
    """The process of `watch_main`. It reports to us in a file, and ends when its standard input closes."""

    def __init__(self, store: Store, schedule: Schedule, is_due: bool) -> None:
        self._reports = tempfile.TemporaryDirectory(prefix="specproof-watch-")
        self._file, self._lines_read = Path(self._reports.name, "lines"), 0
        arguments = [
            str(store.root),
            schedule.every or "",
            schedule.cron or "",
            str(self._file),
            *["--now"] * is_due,
        ]
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.watch_main", *arguments],
            stdin=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(path for path in sys.path if path)},
            start_new_session=True,
        )

    def __enter__(self) -> "_Server":
        return self

    def next_line(self) -> str | None:
        """`SERVING`, or why it cannot serve. None if it has ended without a word."""
        while True:
            has_ended = self._process.poll() is not None
            lines = self._file.read_text(encoding="utf-8").split("\n")[:-1] if self._file.exists() else []
            if len(lines) > self._lines_read:
                self._lines_read += 1
                return lines[self._lines_read - 1]
            if has_ended:
                return None
            time.sleep(0.5)

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        """When the user stops us it may pause its schedule. After a failure that would only hang."""
        assert self._process.stdin
        try:
            self._process.stdin.close()
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(STOP_SECONDS if kind else 0)
        finally:
            with suppress(OSError):
                if hasattr(os, "killpg"):
                    os.killpg(self._process.pid, signal.SIGKILL)
            self._process.kill()
            self._process.wait()
            self._reports.cleanup()
