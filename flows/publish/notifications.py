"""Delivering the notifications that are owed, through Apprise, and the heartbeat."""

import copy
import logging
import threading
import time
from collections.abc import Iterator
from contextlib import closing
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Literal, NamedTuple

from ...facts.address import HIDDEN, Address, Secrets, expanded, redacted_text, variables_in
from ...facts.base import digest
from ...facts.errors import DocumentError
from ...facts.fetch import now
from ...store import Store
from ...store.notices import Board, Notice
from .messages import Text

if TYPE_CHECKING:
    from apprise import NotifyBase

PATIENCE_SECONDS = 30
MOST_FAILURES = 50
"""After either, a recipient is taken to be down for this run. The next begins with what was tried least."""
LONGEST_CAUSE = 200
UNKNOWN_ADDRESS = (
    "not an address that Apprise knows (a plain webhook is json://HOST/PATH or jsons://HOST/PATH)"
)


class Recipient(NamedTuple):
    id: str
    service: "NotifyBase"

    def send(self, text: Text) -> str | None:
        """Returns why it failed. Apprise only limits each silence, which a server can end with a byte."""
        causes: SimpleQueue[str | None] = SimpleQueue()
        threading.Thread(target=lambda: causes.put(self._send(text)), daemon=True).start()
        try:
            return causes.get(timeout=PATIENCE_SECONDS)
        except Empty:
            return f"no answer in {PATIENCE_SECONDS} seconds"

    def _send(self, text: Text) -> str | None:
        from apprise import Apprise, LogCapture

        with LogCapture(level=logging.WARNING, fmt="%(message)s") as log:  # type: ignore[no-untyped-call]
            client = Apprise(self.service)
            if client.notify(text.get("body", ""), text.get("title", ""), "warning", body_format="text"):
                return None
            cause = next(iter(log.getvalue().splitlines()), "it was refused")
        for name in ("password", "token", "apikey", "secret", "fullpath"):
            secret = getattr(self.service, name, None)
            cause = cause.replace(secret, HIDDEN) if isinstance(secret, str) and len(secret) > 3 else cause
        return redacted_text(cause)[:LONGEST_CAUSE].rstrip(".")


def recipients_of(url: str, secrets: Secrets) -> list[Recipient]:
    """Each has its own receipts, so that one's refusal does not send a message to the others again."""
    from apprise import Apprise

    client = Apprise()
    # A `$` in a password that is written out is no variable.
    is_filled = url.startswith("$") or all(name in secrets for name in variables_in(url))
    address = secrets.get(url[1:]) or (expanded(url, secrets) if is_filled else url)
    if not client.add(address):
        raise DocumentError(UNKNOWN_ADDRESS)
    found = [each for number in range(len(client)) for each in _singly(client[number])]
    if len(found) == 1:
        return [Recipient(digest(url), found[0][1])]
    return [Recipient(digest(url, name), service) for name, service in found]


def _singly(service: "NotifyBase") -> Iterator[tuple[str, "NotifyBase"]]:
    """A copy of the service for each of its recipients, with a name that is the same in every run."""
    address = service.url()  # type: ignore[no-untyped-call]
    for name in ("targets", "channels"):
        if isinstance(targets := vars(service).get(name), list) and len(targets) > 1:
            for target in targets:
                setattr(single := copy.copy(service), name, [target])
                yield f"{service.host} {target}", single
            return
    yield address.partition("?")[0], service


def is_left_to_another(store: Store) -> bool:
    """Every address is a variable that this clone lacks."""
    urls, secrets = store.settings().notify.urls, store.secrets()
    return bool(urls) and all(any(name not in secrets for name in variables_in(url)) for url in urls)


def deliver(store: Store) -> list[str]:
    """Send each owed message to each recipient that lacks it. Returns what went wrong, a line each."""
    urls = store.settings().notify.urls
    if not urls:
        return []
    delivery, problems = _Delivery(store), []
    for number, url in enumerate(urls, 1):
        problems += [f"notify.urls, entry {number}: {problem}" for problem in delivery.to(url)]
    delivery.finish()
    return problems


class _Delivery:
    def __init__(self, store: Store) -> None:
        self._store, self._board = store, Board(store.notices.read())
        self._refusals = dict(store.visits().refusals)
        self._unsettled: set[object] = set()

    def to(self, url: str) -> Iterator[str]:
        board = self._board
        owed = {
            message: notice
            for message, notice in board.owed.items()
            if digest(url) not in board.sent[message]
        }
        try:
            recipients = recipients_of(url, self._store.secrets())
        except DocumentError as error:
            self._unsettled.update(owed)
            yield str(error)
            return
        for recipient in recipients:
            lacking = [notice for message, notice in owed.items() if recipient.id not in board.sent[message]]
            cause = self._send(recipient, lacking)
            if left := [message for message in owed if recipient.id not in board.sent[message]]:
                self._unsettled.update(left)
                count = f"{len(left)} of {len(lacking)}"
                yield f"{count} notifications were not delivered ({cause}); the next run tries again"

    def _send(self, recipient: Recipient, notices: list[Notice]) -> str | None:
        def name(notice: Notice) -> str:
            return digest(recipient.id, notice.key, notice.mark)

        cause, failures, wasted = None, 0, 0.0
        for notice in sorted(notices, key=lambda notice: self._refusals.get(name(notice), 0)):
            start = time.monotonic()
            if refusal := recipient.send({"title": notice.title or "", "body": notice.body or ""}):
                self._refusals[name(notice)] = self._refusals.get(name(notice), 0) + 1
                cause, failures, wasted = refusal, failures + 1, wasted + time.monotonic() - start
                if failures >= MOST_FAILURES or wasted > PATIENCE_SECONDS:
                    break
            else:
                self._board.sent[notice.key, notice.mark].add(recipient.id)
                with self._store.lock():
                    self._store.notices.append([_receipt(notice, "sent", recipient.id)])
        return cause

    def finish(self) -> None:
        settled = [notice for message, notice in self._board.owed.items() if message not in self._unsettled]
        refusals = self._refusals if self._unsettled else {}
        with self._store.lock():
            self._store.notices.append([_receipt(notice, "settled") for notice in settled])
            if (visits := self._store.visits()).refusals != refusals:
                self._store.save_visits(visits.model_copy(update={"refusals": refusals}))


def _receipt(notice: Notice, event: Literal["sent", "settled"], target: str | None = None) -> Notice:
    return Notice(when=now(), event=event, key=notice.key, mark=notice.mark, target=target)


def beat(store: Store) -> list[str]:
    """Tell a monitor that a run has worked. Returns what went wrong."""
    from ...sources.addresses import web_address
    from ...sources.connection import Request
    from ...sources.fetching import Fetcher

    settings, secrets = store.settings(), store.secrets()
    address: Address | None = settings.notify.heartbeat
    if address is None:
        return []
    try:
        with (
            closing(Fetcher(settings.limits, settings.fetch)) as fetcher,
            fetcher.signed_in(address, {}, secrets) as url,
        ):
            answer = fetcher.follow(Request(web_address(url)), obeys_robots=False)
    except DocumentError as error:
        return [f"notify.heartbeat: {address.hiding(secrets)(str(error))}"]
    return [] if answer.status < 300 else [f"notify.heartbeat: {answer.refusal}"]
