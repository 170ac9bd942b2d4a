"""Polite, bounded HTTP: redirects, robots.txt, retries, and credentials that stay with their site."""

import re
import time
from base64 import b64encode
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import replace

import httpx
from protego import Protego

from ..facts.address import Address, Secrets, expanded
from ..facts.base import digest
from ..facts.errors import DocumentError
from ..facts.fetch import Visit
from ..facts.limits import Limits
from ..facts.settings import FetchSettings
from .addresses import Guard, web_address
from .connection import Answer, Connection, Request, Silence, Unreachable
from .manners import AGENT, PACE, Absences, HostLeftAlone, retry_after
from .walls import refuse_wall

MAX_REDIRECTS = 10
DEFAULT_DELAY_SECONDS = 1.0
ROBOTS_BYTES = 500 * 1024
PASSING_STATUSES = frozenset({408, 425, 429, 500, 502, 503, 504})
REDIRECT_STATUSES = frozenset({301, 302, 303, 307, 308})

_FRONT_PAGE = re.compile(r"(?:/[a-z]{2}(?:[-_][a-z]{2})?){0,2}(?:/(?:index|home|default)(?:\.\w+)?)?/?", re.I)


class Forbidden(DocumentError):
    """By robots.txt."""


def validators_of(answer: Answer) -> dict[str, str | None]:
    """For a `Visit`. They hold for the address that gave them, and for no other that we are sent to."""
    headers = answer.headers
    return {
        "etag": headers.get("etag"),
        "modified": headers.get("last-modified"),
        "at": digest(str(answer.url)),
    }


def _conditions(url: httpx.URL, last: Visit | None) -> dict[str, str]:
    if last is None or last.at != digest(str(url)):
        return {}
    validators = {"If-None-Match": last.etag, "If-Modified-Since": last.modified}
    return {name: value for name, value in validators.items() if value and value.isascii()}


class Fetcher:
    """For one thread at a time. It reads each site's robots.txt once. Every failure is a `DocumentError`."""

    def __init__(
        self,
        limits: Limits,
        settings: FetchSettings,
        transport: httpx.BaseTransport | None = None,
        guard: Guard | None = None,
        absences: Absences | None = None,
    ) -> None:
        self.limits, self.settings = limits, settings
        self.guard = guard or Guard()
        self._absences = absences or Absences()
        self._robots: dict[tuple[str, bytes], Protego | str] = {}
        self._connection = Connection(limits, settings, transport)
        self._credentials: tuple[httpx.URL, dict[str, str]] | None = None

    def close(self) -> None:
        self._connection.close()

    @contextmanager
    def signed_in(self, address: Address, headers: Mapping[str, str], secrets: Secrets) -> Iterator[str]:
        """Gives the address to ask for. Its password and these headers go to its own site alone."""
        url = web_address(address.revealed(secrets))
        own = {name: expanded(value, secrets) for name, value in headers.items()}
        if url.userinfo:
            own.setdefault(
                "Authorization", f"Basic {b64encode(f'{url.username}:{url.password}'.encode()).decode()}"
            )
        self._credentials = (url, own)
        try:
            yield str(url.copy_with(userinfo=b""))
        finally:
            self._credentials = None

    def get(self, address: str, last: Visit | None = None, linked_from: str | None = None) -> Answer:
        """With `last`, the request is conditional, and the answer may be that nothing has changed."""
        url = web_address(address)
        answer = self.follow(Request(url, web_address(linked_from) if linked_from else None), last)
        if answer.status != httpx.codes.OK and not (answer.is_unchanged and _conditions(answer.url, last)):
            raise DocumentError(answer.refusal)
        # A withdrawn page often redirects to the front page, whose figures are those of other products.
        is_deep = url.path.count("/") > 1 or answer.url.host == url.host
        is_front = _FRONT_PAGE.fullmatch(answer.url.path) and not answer.url.query
        if is_front and is_deep and not _FRONT_PAGE.fullmatch(url.path):
            raise DocumentError(f"redirected to the front page {answer.url}")
        return answer

    def follow(
        self,
        request: Request,
        last: Visit | None = None,
        *,
        obeys_robots: bool = True,
        may_lead_to: Callable[[httpx.URL], bool] = lambda url: True,
    ) -> Answer:
        """The answer, of any status, at which the redirects end or may not be followed."""
        for _ in range(MAX_REDIRECTS + 1):
            url = request.url
            if request.origin:
                self.guard.allow(request.origin, url)
            self._absences.check(url)
            delay = self._polite_delay(request) if obeys_robots else self._delay(url)
            headers = {**request.headers, **self._own_headers(url), **_conditions(url, last)}
            answer = self._persist(replace(request, headers=headers), delay)
            if answer.status not in REDIRECT_STATUSES or "location" not in answer.headers:
                return answer
            target = web_address(answer.headers["location"], url)
            if not may_lead_to(target):
                return answer
            request = _redirected(request, target, answer.status)
        raise DocumentError(f"more than {MAX_REDIRECTS} redirects")

    def _own_headers(self, url: httpx.URL) -> dict[str, str]:
        if self._credentials is None:
            return {}
        own, headers = self._credentials
        return headers if url.netloc == own.netloc and url.scheme in (own.scheme, "https") else {}

    def _delay(self, url: httpx.URL) -> float:
        if self.settings.delay_seconds is not None:
            return self.settings.delay_seconds
        return 0 if self.guard.is_this_machine(url) else DEFAULT_DELAY_SECONDS

    def _polite_delay(self, request: Request) -> float:
        """The pause that this request needs, if robots.txt allows it at all."""
        url = request.url
        site = (url.scheme, url.netloc)
        if site not in self._robots:
            self._robots[site] = self._read_robots(Request(url.join("/robots.txt"), request.origin))
        if isinstance(robots := self._robots[site], str):
            raise DocumentError(robots)
        if not robots.can_fetch(str(url), AGENT):
            raise Forbidden("robots.txt forbids it; save the page from a browser and add that copy")
        asked = min(robots.crawl_delay(AGENT) or 0, self.settings.max_wait_seconds)
        return max(self._delay(url), asked)

    def _read_robots(self, request: Request) -> Protego | str:
        """The rules, or why the site must be left alone. RFC 9309: a 4xx allows all, and a 5xx nothing."""
        try:
            answer = self.follow(request, obeys_robots=False)
        except (Unreachable, HostLeftAlone) as error:
            return str(error)
        except DocumentError:  # A redirect that leads nowhere, or a body that is no robots.txt.
            return Protego.parse("")
        if (
            answer.status >= httpx.codes.INTERNAL_SERVER_ERROR
            or answer.status == httpx.codes.TOO_MANY_REQUESTS
        ):
            return f"{answer.refusal}, for robots.txt"
        return Protego.parse(answer.content[:ROBOTS_BYTES].decode("utf-8-sig", "replace"))

    def _persist(self, request: Request, delay: float) -> Answer:
        """One address, tried again while the failure may pass."""
        url, settings = request.url, self.settings
        stays_public = request.origin is not None and not self.guard.is_inside(request.origin)
        for attempt in range(settings.retries + 1):
            is_last = attempt == settings.retries
            pause = min(settings.backoff_seconds * 2**attempt, settings.max_wait_seconds)
            PACE.wait(url, delay)
            try:
                answer = self._connection.send(request, stays_public)
            except Unreachable as error:
                if is_last:
                    self._absences.count(url, is_silent=isinstance(error, Silence))
                    raise
            else:
                pause = max(pause, retry_after(answer.headers))
                if is_last or answer.status not in PASSING_STATUSES or pause > settings.max_wait_seconds:
                    break
            time.sleep(pause)
        self._absences.count(url, is_silent=False)
        asked = retry_after(answer.headers) if answer.status in PASSING_STATUSES else 0
        if answer.status == httpx.codes.TOO_MANY_REQUESTS or asked > 0:
            self._absences.begin(url, answer.refusal, asked)
        return answer


def _redirected(request: Request, target: httpx.URL, status: int) -> Request:
    is_repeated = status in (httpx.codes.TEMPORARY_REDIRECT, httpx.codes.PERMANENT_REDIRECT)
    is_same_site = target.netloc == request.url.netloc
    headers = {k: v for k, v in request.headers.items() if is_same_site or k.lower() != "authorization"}
    moved = replace(request, url=target, origin=request.url, headers=headers)
    return moved if is_repeated else replace(moved, method="GET", body=None)


def fetch(address: Address, secrets: Secrets, limits: Limits, settings: FetchSettings) -> Answer:
    """One document, once."""
    try:
        with closing(Fetcher(limits, settings)) as fetcher, fetcher.signed_in(address, {}, secrets) as url:
            answer = fetcher.get(url)
    except DocumentError as error:
        raise DocumentError(address.hiding(secrets)(str(error))) from None
    refuse_wall(answer.content)
    return answer
