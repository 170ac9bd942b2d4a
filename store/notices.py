"""`notices.jsonl`: what runs have announced, and which announcements have been delivered."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal

from ..facts.base import Model
from ..facts.fetch import Message


class Notice(Model):
    when: str
    event: Literal["raised", "cleared", "sent", "settled"]
    """`sent` is to one recipient, and `settled` to all."""
    key: Message
    """`product:`, `finding:`, `change:`, `source:` or `withheld:` and an id.

    A delivery has that of its notice.
    """
    mark: str | None = None
    """What else tells this from a later event with the same key, or finds it again under another."""
    title: Message | None = None
    """Set where a notification is owed."""
    body: Message | None = None
    target: str | None = None
    """A hash: the address itself may be a secret."""
    turn: int | None = None
    """Counts how often a change was told, so that a clone which lags behind does not undo a later telling."""
    clears: tuple[str, ...] | None = None
    """When the raisings that its writer saw were made. A later one, from another clone, stands."""
    order: int | None = None


MessageId = tuple[str, str | None]


class Board:
    """The state that a log of notices ends in. What two clones have both raised is raised once."""

    def __init__(self, log: Iterable[Notice]) -> None:
        self.raised: dict[str, Notice] = {}
        self._raisings: dict[str, set[str]] = defaultdict(set)
        self.marks: set[str | None] = set()
        """Of all findings that were ever raised."""
        self.owed: dict[MessageId, Notice] = {}
        self.sent: dict[MessageId, set[str | None]] = defaultdict(set)
        for notice in sorted(log, key=lambda each: (each.order, each.key) if each.order else (0, "")):
            self._take(notice)

    def clearing(self, key: str, when: str) -> Notice:
        return Notice(when=when, event="cleared", key=key, clears=tuple(sorted(self._raisings[key])))

    def _take(self, notice: Notice) -> None:
        raisings = self._raisings[notice.key]
        if notice.event == "raised":
            raisings.add(notice.when)
        elif notice.event == "cleared":
            seen = set(raisings if notice.clears is None else notice.clears)
            raisings -= {when for when in raisings if when in seen or when <= notice.when}
        message, standing = (notice.key, notice.mark), self.raised.get(notice.key)
        is_known = standing and (standing.mark == notice.mark or (standing.turn or 0) >= (notice.turn or 1))
        if notice.event == "raised" and not is_known:
            self.raised[notice.key] = notice
            self.marks.add(notice.mark)
            if notice.title:
                self.owed[message], self.sent[message] = notice, set()
        elif notice.event == "cleared" and not raisings:
            self.raised.pop(notice.key, None)
            self.owed = {key: each for key, each in self.owed.items() if key[0] != notice.key}
        elif notice.event == "sent":
            self.sent[message].add(notice.target)
        elif notice.event == "settled":
            self.owed.pop(message, None)
