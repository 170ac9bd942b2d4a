"""The process that `watch` starts: it serves a Prefect deployment, and reports when it no longer can."""

import contextvars
import os
import signal
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from ...store import Store
from ..publish.trouble import cause_of, say
from .schedule import Schedule
from .server import PrefectError, api_fault, prefect_api
from .watch import SERVING, STOP_SECONDS

CHECK_SECONDS = 4
MOST_FAULTS = 3
"""In a row. Prefect's runner would try for minutes, print tracebacks, and then give up."""


def _report(file: Path, line: str) -> None:
    with suppress(OSError), file.open("a", encoding="utf-8") as lines:
        lines.write(" ".join(line.split()) + "\n")


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    if hasattr(os, "killpg"):
        os.killpg(0, signal.SIGTERM)
    else:
        signal.raise_signal(signal.SIGINT)
    time.sleep(STOP_SECONDS)
    os._exit(1)


def _check_api(file: Path) -> None:
    faults = 0
    while faults < MOST_FAULTS:
        time.sleep(CHECK_SECONDS)
        faults = faults + 1 if (fault := api_fault()) else 0
    _report(file, fault or "")


def _serve(store: Store, schedule: Schedule, file: Path, runs_now: bool) -> None:
    with prefect_api(store.cache, say, schedules=True):
        if fault := api_fault():
            raise PrefectError(fault)
        from ..flow import run_workspace
        from .deployment import serve

        threading.Thread(target=contextvars.copy_context().run, args=(_check_api, file), daemon=True).start()
        if runs_now:  # A run tells of its own failure, and the next may work.
            run_workspace(str(store.root), return_state=True)
        serve(store, schedule, lambda: _report(file, SERVING))


def main(root: str, every: str, cron: str, file: str, *options: str) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        _serve(Store(Path(root)), Schedule(every or None, cron or None), Path(file), "--now" in options)
    except KeyboardInterrupt:
        pass
    except Exception as error:
        _report(Path(file), cause_of(error))


if __name__ == "__main__":
    main(*sys.argv[1:])
