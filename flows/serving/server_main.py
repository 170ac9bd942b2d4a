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
from typing import TYPE_CHECKING

from filelock import FileLock

if TYPE_CHECKING:
    import uvicorn

STOP_SECONDS = 10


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


async def _serve(listener: socket.socket, lifeline: _Lifeline, schedules: bool) -> None:
    import uvicorn
    from prefect.server.api.server import create_app
    from prefect.server.database import provide_database_interface
    from prefect.settings import get_current_settings

    # Two first starts on one home would run the same migrations at once.
    with FileLock(get_current_settings().home / "specproof-migration.lock"), lifeline.migrating:
        await provide_database_interface().create_db()
    app = create_app(ephemeral=not schedules, final=True)
    lifeline.server = uvicorn.Server(uvicorn.Config(app, log_level="error", timeout_graceful_shutdown=2))
    serving = asyncio.create_task(lifeline.server.serve([listener]))
    while not (lifeline.server.started or serving.done()):
        await asyncio.sleep(0.02)
    if lifeline.server.started:
        print("ready", flush=True)
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    await serving
    os._exit(0)  # Tearing down the interpreter takes seconds, and the parent waits.


def main() -> None:
    listener = socket.create_server(("127.0.0.1", 0))
    print(listener.getsockname()[1], flush=True)
    asyncio.run(_serve(listener, _Lifeline(), schedules="--schedules" in sys.argv))


if __name__ == "__main__":
    main()
