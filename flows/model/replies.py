"""The replies that are known, by document."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterable

from ...facts.base import digest
from ...facts.opinions import Reply


class Replies:
    """Any thread may call it."""

    def __init__(self, recorded: Iterable[Reply], keep: Callable[[Reply], None] = lambda reply: None) -> None:
        """`keep` writes a new reply down."""
        self._keep, self._lock = keep, threading.Lock()
        self._all: list[Reply] = []
        self._hashes: list[str] = []
        self._ranks: dict[str, list[int]] = defaultdict(list)
        # git merges two clones' lines in any order.
        for reply in sorted(recorded, key=lambda each: (each.order or 0, _hash(each))):
            self._index(reply)

    def add(self, reply: Reply) -> None:
        with self._lock:
            self._keep(reply)
            self._index(reply)

    def on(self, documents: Iterable[str]) -> tuple[Reply, ...]:
        """The oldest first."""
        return tuple(self._all[rank] for rank in self._of(documents))

    def fingerprint(self, documents: Iterable[str] | None = None) -> str:
        return digest(self._hashes if documents is None else [self._hashes[at] for at in self._of(documents)])

    def _of(self, documents: Iterable[str]) -> list[int]:
        return sorted(rank for document in set(documents) for rank in self._ranks.get(document, ()))

    def _index(self, reply: Reply) -> None:
        self._all.append(reply)
        self._hashes.append(_hash(reply))
        self._ranks[reply.document].append(len(self._all) - 1)


def _hash(reply: Reply) -> str:
    return digest(reply.model_dump_json(exclude={"order"}))
