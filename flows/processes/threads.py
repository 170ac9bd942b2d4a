"""Threads. Those of `concurrent.futures` would hold up Ctrl-C until every request had timed out."""

import contextvars
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import TypeVar

from .pool import POOL, worker_count

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


@contextmanager
def side_by_side(
    work: Callable[[_Item], _Result], items: Iterable[_Item], width: int | None = None
) -> Iterator[Iterator[_Result]]:
    """Starts `work` on the items, by default in enough threads to keep the parsers busy.

    Gives the results in order. The threads see the caller's context, where Prefect keeps the run.
    """
    waiting = deque((item, Future[_Result]()) for item in items)
    outcomes = [outcome for _, outcome in waiting]

    def serve() -> None:
        while True:
            try:
                item, outcome = waiting.popleft()
            except IndexError:
                return
            try:
                outcome.set_result(work(item))
            except BaseException as error:
                outcome.set_exception(error)

    try:
        for _ in range(min(width or worker_count() + 1, len(outcomes))):
            threading.Thread(target=contextvars.copy_context().run, args=(serve,), daemon=True).start()
        yield (outcome.result() for outcome in outcomes)
    except KeyboardInterrupt:
        waiting.clear()
        POOL.stop()
        raise
    finally:
        waiting.clear()
