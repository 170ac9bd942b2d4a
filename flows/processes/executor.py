"""Who does a run's jobs, and hears how it goes."""

import threading
from collections.abc import Callable, Collection
from typing import Literal, TypeVar

from .pool import worker_count
from .threads import side_by_side

Stage = Literal["fetch", "fetch here", "read", "ask"]
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


class Executor:
    """This one does each job in the calling thread. Prefect's makes a task of it."""

    def __init__(
        self,
        say: Callable[[str], None] = lambda line: None,
        progress: Callable[[int, int], None] = lambda done, total: None,
    ) -> None:
        self.say = say
        """For what the user should hear before the run ends."""
        self.width = worker_count() + 1
        """How many documents to hand out at once."""
        self._progress = progress
        self._done = self._total = 0
        self._lock = threading.Lock()

    def do(self, stage: Stage, name: str, job: Callable[[], _Result]) -> _Result:
        return job()

    def count(self, done: int = 0, total: int = 0) -> None:
        """Sources polled and documents read, of those known so far."""
        with self._lock:
            self._done, self._total = self._done + done, self._total + total
            self._progress(self._done, self._total)

    def each(self, work: Callable[[_Item], object], items: Collection[_Item]) -> None:
        def counted(item: _Item) -> None:
            work(item)
            self.count(done=1)

        self.count(total=len(items))
        with side_by_side(counted, items, self.width) as results:
            list(results)
