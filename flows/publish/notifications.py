"""Delivering the notifications that are owed, through Apprise."""

import os
from typing import TYPE_CHECKING, Literal

from ...facts.base import digest
from ...facts.fetch import now
from ...store import Store
from ...store.notices import Board, Notice

if TYPE_CHECKING:
    from apprise import Apprise

FAILURES_A_RUN = 3
"""Then a target is taken to be down. More than one, so that a message it refuses holds up no other."""


def deliver(store: Store) -> list[str]:
    """Send each owed message to each target that lacks it. Returns what went wrong, a line each."""
    urls = store.settings().notify.urls
    if not urls:
        return []
    board = Board(store.notices.read())
    problems = []
    for number, url in enumerate(urls, 1):
        if problem := _deliver_to(store, url, board):
            problems.append(f"notify.urls, entry {number}: {problem}")
    targets = {digest(url) for url in urls}
    settled = [notice for message, notice in board.owed.items() if targets <= board.sent[message]]
    with store.lock():
        store.notices.append([_receipt(notice, "settled") for notice in settled])
    return problems


def _deliver_to(store: Store, url: str, board: Board) -> str | None:
    address = os.environ.get(url[1:].strip("{}")) if url.startswith("$") else url
    if not address:
        return f"the variable {url} is not set"
    if (client := _client(address)) is None:
        return "not an address that Apprise knows (a plain webhook is json://HOST/PATH or jsons://HOST/PATH)"
    target = digest(url)
    owed = [message for message in board.owed if target not in board.sent[message]]
    failures = 0
    for message in owed:
        notice = board.owed[message]
        if client.notify(notice.body or "", notice.title or "", notify_type="warning", body_format="text"):
            board.sent[message].add(target)
            with store.lock():
                store.notices.append([_receipt(notice, "sent", target)])
        elif (failures := failures + 1) == FAILURES_A_RUN:
            break
    left = sum(target not in board.sent[message] for message in owed)
    return (
        f"{left} of {len(owed)} notifications were not delivered; the next run tries again" if left else None
    )


def _client(address: str) -> "Apprise | None":
    from apprise import Apprise

    client = Apprise()
    return client if client.add(address) else None


def _receipt(notice: Notice, event: Literal["sent", "settled"], target: str | None = None) -> Notice:
    return Notice(when=now(), event=event, key=notice.key, mark=notice.mark, target=target)
