"""What a polite client owes a host: its name, pauses between requests, and leaving when it is told to."""

import threading
import time
from email.utils import parsedate_to_datetime
from functools import cache
from importlib import metadata

import httpx

from ..facts.errors import DocumentError

AGENT = "specproof"
LONGEST_ABSENCE_SECONDS = 86_400
MOST_SILENCES = 3
"""After this many of a host's addresses in a row gave no answer, the others are not waited for."""


class HostLeftAlone(DocumentError):
    """The address was not asked for."""


@cache
def user_agent(contact: str | None) -> str:
    try:
        name = f"{AGENT}/{metadata.version(AGENT)}"
    except metadata.PackageNotFoundError:
        name = AGENT
    return f"{name} (checks published hardware figures{f'; {contact}' if contact else ''})"


def retry_after(headers: httpx.Headers) -> float:
    header = headers.get("retry-after", "")
    try:
        return (
            float(header) if header.isdecimal() else parsedate_to_datetime(header).timestamp() - time.time()
        )
    except (ValueError, OverflowError):
        return 0


class Absences:
    """The hosts that are left alone: for this run, and some until a time that they named."""

    def __init__(self, until: dict[str, float] | None = None) -> None:
        # A time that is further off than any that we set comes from a wrong clock.
        latest = time.time() + LONGEST_ABSENCE_SECONDS
        self.until = {host: end for host, end in (until or {}).items() if time.time() < end <= latest}
        self._causes = dict.fromkeys(self.until, "its Retry-After has not passed")
        self._silences: dict[str, int] = {}

    def check(self, url: httpx.URL) -> None:
        if cause := self._causes.get(url.netloc.decode()):
            raise HostLeftAlone(f"{url.host} is left alone for now: {cause}")

    def begin(self, url: httpx.URL, cause: str, seconds: float = 0) -> None:
        self._causes[url.netloc.decode()] = cause
        if seconds > 0:
            self.until[url.netloc.decode()] = time.time() + min(seconds, LONGEST_ABSENCE_SECONDS)

    def count(self, url: httpx.URL, is_silent: bool) -> None:
        host = url.netloc.decode()
        self._silences[host] = self._silences.get(host, 0) + 1 if is_silent else 0
        if self._silences[host] >= MOST_SILENCES:
            self.begin(url, "it does not answer in time")

    def take(self, other: "Absences") -> None:
        """What a copy has learnt on another machine."""
        self.until.update(other.until)
        self._causes.update(other._causes)


class _Pace:
    """Spaces the requests of all of this process's threads to each host."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._last: dict[bytes, float] = {}

    def wait(self, url: httpx.URL, delay: float) -> None:
        with self._lock:
            now = time.monotonic()
            turn = self._last[url.netloc] = max(now, self._last.get(url.netloc, now - delay) + delay)
        if turn > now:
            time.sleep(turn - now)


PACE = _Pace()
