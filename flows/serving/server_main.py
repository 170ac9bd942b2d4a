"""A Prefect server on loopback that lives exactly as long as the process that started it.

It prints its port, then "ready". It stops when its standard input closes, which a SIGKILL of its parent
does too. Prefect's own temporary server would be left running then, and it loses task runs when it stops.
"""

import asyncio
import os
import socket
import sys
import threading
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from filelock import FileLock

if TYPE_CHECKING:
    import uvicorn

STOP_SECONDS = 10
KEPT_RUNS = 100
PRUNE_SECONDS = 3600


class _Lifeline:
    def __init__(self) -> None:
        self.server: uvicorn.Server | None = None
        self.migrating = threading.Lock()
        """A migration that is cut short leaves a database that no later start can open."""
        threading.Thread(target=self._wait, daemon=True).start()

    def _wait(self) -> None:
        os.read(sys.stdin.fileno(), 1)
        with self.migrating:
            if self.server and self.server.started:
                self.server.should_exit = True
                time.sleep(STOP_SECONDS)
            os._exit(0)


async def _prepare() -> None:
    from prefect.server.database import provide_database_interface

    await provide_database_interface().create_db()
    await _prune()


async def _prune() -> None:
    """Keeps the last runs. Each has its tasks, its events and a copy of the report."""
    from prefect.server.database import provide_database_interface
    from sqlalchemy import delete, select

    db = provide_database_interface()
    past = db.FlowRun.state_type != "SCHEDULED"
    async with db.session_context(begin_transaction=True) as session:
        starts = (
            select(db.FlowRun.expected_start_time).where(past).order_by(db.FlowRun.expected_start_time.desc())
        )
        if oldest := await session.scalar(starts.offset(KEPT_RUNS - 1).limit(1)):
            await session.execute(delete(db.FlowRun).where(past, db.FlowRun.expected_start_time < oldest))
            for table in (db.TaskRun, db.Artifact, db.Log, db.Event, db.EventResource):
                await session.execute(delete(table).where(table.created < oldest))


async def _serve(listener: socket.socket, lifeline: _Lifeline, schedules: bool) -> None:
    import uvicorn
    from prefect.server.api.server import create_app
    from prefect.server.database import provide_database_interface
    from prefect.settings import get_current_settings

    home = get_current_settings().home
    home.mkdir(parents=True, exist_ok=True)
    # Two first starts on one home would run the same migrations at once.
    with FileLock(home / "migration.lock"), lifeline.migrating:
        try:
            await _prepare()
        except Exception:  # It is damaged, or another release's. It holds nothing that is needed.
            await (await provide_database_interface().engine()).dispose()
            for file in home.glob("prefect.db*"):
                file.unlink()
            await _prepare()
    app = create_app(ephemeral=not schedules, final=True)
    lifeline.server = uvicorn.Server(uvicorn.Config(app, log_level="error", timeout_graceful_shutdown=2))
    serving = asyncio.create_task(lifeline.server.serve([listener]))
    while not (lifeline.server.started or serving.done()):
        await asyncio.sleep(0.02)
    if lifeline.server.started:
        print("ready", flush=True)
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    while not (await asyncio.wait([serving], timeout=PRUNE_SECONDS))[0]:
        with suppress(Exception):  # A busy database is pruned the next time.
            await _prune()
    await serving
    os._exit(0)  # Tearing down the interpreter takes seconds, and the parent waits.


def main() -> None:
    listener = socket.create_server(("127.0.0.1", 0))
    print(listener.getsockname()[1], flush=True)
    asyncio.run(_serve(listener, _Lifeline(), schedules="--schedules" in sys.argv))


if __name__ == "__main__":
    main()
