"""Threads for a run. Those of `concurrent.futures` would hold up Ctrl-C until every request had timed out."""

import contextvars
import threading
from collections import deque
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import Future
from queue import SimpleQueue
from typing import TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def as_finished(work: Callable[[_Item], _Result], items: Collection[_Item], width: int) -> Iterator[_Result]:
    """The threads see the caller's context, where Prefect keeps the run. The first error ends the work."""
    waiting = deque(items)
    finished: SimpleQueue[Future[_Result]] = SimpleQueue()

    def serve() -> None:
        while True:
            try:
                item = waiting.popleft()
            except IndexError:
                return
            outcome: Future[_Result] = Future()
            try:
                outcome.set_result(work(item))
            except BaseException as error:
                outcome.set_exception(error)
            finished.put(outcome)

    try:
        for _ in range(min(width, len(items))):
            threading.Thread(target=contextvars.copy_context().run, args=(serve,), daemon=True).start()
        for _ in items:
            yield finished.get().result()
    finally:
        waiting.clear()
