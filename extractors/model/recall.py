"""Which recorded opinion stands for each figure. The first one given wins, in every version that follows."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ...facts.opinions import Opinion, Reply, Slot, View
from .marks import Mark

ALIKE = 0.4
"""The share of words that a reworded passage keeps."""
MOST_COMPARED = 200

_WORD = re.compile(r"[a-z0-9à-ÿ]+|[^\W_]")


class Said(NamedTuple):
    model: str
    views: tuple[View, ...]
    """Empty for a figure that is no claim."""


class Recalled(NamedTuple):
    own: Said | None
    """On the figure as it stands."""
    earlier: Said | None
    """On the same figure before its passage was reworded, if the new words name no other product."""
    is_open: bool


class _Entry(NamedTuple):
    rank: int
    reply: Reply
    opinion: Opinion
    words: frozenset[str]


class Memory:
    def __init__(self, marks: Sequence[Mark], replies: Sequence[Reply], metrics: str) -> None:
        self._own: dict[str, tuple[int, Said | None]] = {}
        self._outdated: dict[str, tuple[int, Said]] = {}
        """Declined when there were other metrics to choose from."""
        self._gone: dict[str, list[_Entry]] = defaultdict(list)
        present = {mark.key for mark in marks}
        for rank, reply in enumerate(replies):
            for key in reply.declined:
                held = self._own if reply.metrics == metrics else self._outdated
                held.setdefault(key, (rank, Said(reply.model, ())))
            for opinion in reply.opinions:
                said = Said(reply.model, opinion.views) if opinion.views else None
                self._own.setdefault(opinion.key, (rank, said))
                if said and opinion.key not in present:
                    self._gone[opinion.printed].append(_Entry(rank, reply, opinion, _words(opinion.words)))
        self._end = len(replies)

    def of(self, mark: Mark, named: Sequence[str] = ()) -> Recalled:
        """`named` are the products that the built-in reader gives it to."""
        rank, own = self._own.get(mark.key) or self._outdated.get(mark.key) or (self._end, None)
        subjects = [view.subject for view in own.views] if own else named
        earlier = self._earlier(mark.slot, rank, subjects) if mark.printed in self._gone else None
        return Recalled(own, earlier, mark.key not in self._own)

    def _earlier(self, slot: Slot, rank: int, subjects: Sequence[str]) -> Said | None:
        """Follows the figure back through each rewording."""
        found, document = None, None
        while entry := self._likest(slot.printed, _words(slot.words), rank, document):
            was = entry.opinion
            if _words(*subjects) & _words(slot.words, slot.headings) - _words(was.words, was.headings):
                break
            found, slot, rank, document = (
                Said(entry.reply.model, was.views),
                was,
                entry.rank,
                entry.reply.document,
            )
            subjects = [view.subject for view in was.views]
        return found

    def _likest(self, printed: str, words: frozenset[str], rank: int, document: str | None) -> _Entry | None:
        def likeness(entry: _Entry) -> float:
            return len(words & entry.words) / max(1, len(words | entry.words))

        older = [each for each in self._gone[printed] if each.rank < rank and each.reply.document != document]
        same = next((each for each in older if each.words == words), None)
        best = same or max(older[:MOST_COMPARED], key=likeness, default=None)
        return best if best and likeness(best) >= ALIKE else None


def _words(*texts: str) -> frozenset[str]:
    return frozenset(_WORD.findall(" ".join(texts).casefold()))
