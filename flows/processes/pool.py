"""A pool of processes that can be killed in mid-job.

`multiprocessing` does not serve here: it imports the caller's main script again, a daemonic process
such as a Dask worker may not use it, and one dead worker breaks its whole pool.
"""

import atexit
import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any

MOST_WORKERS = 8
WALL_FACTOR = 10
WALL_SECONDS = 60
"""A job is limited in processor time. The clock, which a busy machine runs down, only ends one that hangs."""
_LENGTH_BYTES = 8
_BOOT = f"""
import sys
sys.path[:] = sys.argv[1:]
from {__name__} import collect_garbage_rarely
collect_garbage_rarely()
from {__package__}.worker_main import serve
serve()
"""


class WorkerTimedOut(Exception):
    """The job took too long, and its process was killed."""


class WorkerDied(Exception):
    """The process ended without an answer."""


def send(pipe: IO[bytes], message: object) -> None:
    frame = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    pipe.write(len(frame).to_bytes(_LENGTH_BYTES))
    pipe.write(frame)
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes:
    """The next message, still pickled."""
    length = int.from_bytes(pipe.read(_LENGTH_BYTES))
    frame = pipe.read(length)
    if not frame or len(frame) < length:
        raise EOFError
    return frame


def collect_garbage_rarely() -> None:
    """Imports and parsing make many objects that live long, and looking them over again and again is slow."""
    gc.set_threshold(100_000, 20, 20)
    atexit.register(gc.freeze)


def wall_seconds(seconds: float) -> float:
    return seconds * WALL_FACTOR + WALL_SECONDS


def worker_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MOST_WORKERS)


class Worker:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _BOOT, *map(os.path.abspath, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if os.environ.get("SPECPROOF_DEBUG") else subprocess.DEVNULL,
        )
        assert self._process.stdin and self._process.stdout
        self._requests, self._answers = self._process.stdin, self._process.stdout
        self._timed_out = False
        self.vocabulary = ""
        """The fingerprint of the vocabulary that the process holds."""

    @property
    def is_alive(self) -> bool:
        return not self._timed_out and self._process.poll() is None

    def ask(self, request: object, seconds: float) -> Any:
        timer = threading.Timer(min(wall_seconds(seconds), threading.TIMEOUT_MAX), self._time_out)
        timer.daemon = True
        timer.start()
        try:
            send(self._requests, request)
            return pickle.loads(receive(self._answers))
        except (EOFError, OSError):
            self.close()
            is_late = self._timed_out or -self._process.returncode == getattr(signal, "SIGPROF", None)
            raise (WorkerTimedOut if is_late else WorkerDied)(self._process.returncode) from None
        finally:
            timer.cancel()

    def _time_out(self) -> None:
        self._timed_out = True
        self.kill()

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def close(self) -> None:
        self.kill()
        for pipe in (self._requests, self._answers):
            with suppress(OSError):
                pipe.close()


class Pool:
    """Lends at most one worker a core, to any thread. Workers start when first needed, and are reused."""

    def __init__(self) -> None:
        self.stops = 0
        """Work that began before the latest stop must not go on."""
        self._reset()

    def _reset(self) -> None:
        self._slots = threading.Semaphore(worker_count())
        self._lock = threading.Lock()
        self._idle: list[Worker] = []
        self._busy: set[Worker] = set()

    def warm(self, count: int) -> None:
        """Starts workers now, so that they load their libraries while the caller loads its own."""
        with self._lock:
            missing = min(count, worker_count()) - len(self._idle) - len(self._busy)
            self._idle += [Worker() for _ in range(missing)]

    @contextmanager
    def worker(self) -> Iterator[Worker]:
        with self._slots:
            worker = self._take()
            try:
                yield worker
            except BaseException:
                worker.close()
                raise
            finally:
                with self._lock:
                    self._busy.discard(worker)
                    self._idle.append(worker)

    def _take(self) -> Worker:
        with self._lock:
            while self._idle and not self._idle[-1].is_alive:
                self._idle.pop().close()
            worker = self._idle.pop() if self._idle else Worker()
            self._busy.add(worker)
            return worker

    def dismiss_idle(self) -> None:
        """Frees their memory. New ones start when there is work again."""
        with self._lock:
            while self._idle:
                self._idle.pop().close()

    def stop(self) -> None:
        """Ends every worker. The pool can be used again."""
        with self._lock:
            self.stops += 1
            for worker in self._busy:
                worker.kill()
        self.dismiss_idle()


POOL = Pool()
atexit.register(POOL.stop)
if hasattr(os, "register_at_fork"):
    # A forked child must not talk on its parent's pipes.
    os.register_at_fork(after_in_child=POOL._reset)
