"""Polite, bounded HTTP."""

import ssl
import threading
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from functools import cache
from importlib import metadata
from typing import Any

import httpx
from protego import Protego

from ..facts.errors import DocumentError
from ..facts.fetch import Visit
from ..facts.limits import Limits
from ..facts.settings import FetchSettings
from .addresses import Guard, is_public, leads_inside, web_address
from .bodies import read_body
from .walls import refuse_wall

AGENT = "specproof"
MAX_REDIRECTS = 10
DEFAULT_DELAY_SECONDS = 1.0
LONGEST_CHARSET = 40
ROBOTS_BYTES = 500 * 1024
PASSING_STATUSES = frozenset({408, 425, 429, 500, 502, 503, 504})
REDIRECT_STATUSES = frozenset({301, 302, 303, 307, 308})


@dataclass(frozen=True)
class Answer:
    url: httpx.URL
    """Where the redirects ended."""
    status: int
    headers: httpx.Headers
    content: bytes

    @property
    def is_unchanged(self) -> bool:
        return self.status == httpx.codes.NOT_MODIFIED

    @property
    def charset(self) -> str | None:
        declared = httpx.Response(self.status, headers=self.headers).charset_encoding
        return declared[:LONGEST_CHARSET] if declared else None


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


_PACE = _Pace()


@cache
def _certificates() -> ssl.SSLContext:
    return httpx.create_ssl_context()


@cache
def _user_agent(contact: str | None) -> str:
    try:
        name = f"{AGENT}/{metadata.version(AGENT)}"
    except metadata.PackageNotFoundError:
        name = AGENT
    return f"{name} (checks published hardware figures{f'; {contact}' if contact else ''})"


class Fetcher:
    """For one thread. It reads each site's robots.txt once. Every failure is a `DocumentError`."""

    def __init__(
        self,
        limits: Limits,
        settings: FetchSettings,
        transport: httpx.BaseTransport | None = None,
        guard: Guard | None = None,
    ) -> None:
        self.limits, self.settings = limits, settings
        self._guard = guard or Guard()
        self._robots: dict[tuple[str, bytes], Protego | str] = {}
        self._transport = transport
        self._client: httpx.Client | None = None

    def close(self) -> None:
        if self._client:
            self._client.close()

    def get(self, address: str, last: Visit | None = None, linked_from: str | None = None) -> Answer:
        """With `last`, the request is conditional, and the answer may be that nothing has changed."""
        url = web_address(address)
        validators = {"If-None-Match": last.etag, "If-Modified-Since": last.modified} if last else {}
        headers = {name: value for name, value in validators.items() if value and value.isascii()}
        answer = self._follow(
            url, web_address(linked_from) if linked_from else None, headers, self._polite_delay
        )
        if answer.status != httpx.codes.OK and not (answer.is_unchanged and headers):
            raise DocumentError(_refusal(answer))
        # A withdrawn page often redirects to the front page, whose figures are those of other products.
        if answer.url.raw_path == b"/" and url.path.count("/") > 1:
            raise DocumentError(f"redirected to the front page {answer.url}")
        return answer

    def _follow(
        self,
        url: httpx.URL,
        origin: httpx.URL | None,
        headers: dict[str, str],
        delay_for: Callable[[httpx.URL, httpx.URL | None], float],
    ) -> Answer:
        for _ in range(MAX_REDIRECTS + 1):
            if origin:
                self._guard.allow(origin, url)
            answer = self._persist(url, origin, headers, delay_for(url, origin))
            if answer.status not in REDIRECT_STATUSES or "location" not in answer.headers:
                return answer
            origin, url = url, web_address(answer.headers["location"], url)
        raise DocumentError(f"more than {MAX_REDIRECTS} redirects")

    def _delay(self, url: httpx.URL, origin: httpx.URL | None) -> float:
        if self.settings.delay_seconds is not None:
            return self.settings.delay_seconds
        return 0 if self._guard.is_this_machine(url) else DEFAULT_DELAY_SECONDS

    def _polite_delay(self, url: httpx.URL, origin: httpx.URL | None) -> float:
        """The pause that this request needs, if robots.txt allows it at all."""
        site = (url.scheme, url.netloc)
        if site not in self._robots:
            self._robots[site] = self._read_robots(url, origin)
        if isinstance(robots := self._robots[site], str):
            raise DocumentError(robots)
        if not robots.can_fetch(str(url), AGENT):
            raise DocumentError("robots.txt forbids it; save the page from a browser and add that copy")
        asked = min(robots.crawl_delay(AGENT) or 0, self.settings.max_wait_seconds)
        return max(self._delay(url, origin), asked)

    def _read_robots(self, url: httpx.URL, origin: httpx.URL | None) -> Protego | str:
        """The rules, or why the site must be left alone. RFC 9309: a 4xx allows all, and a 5xx nothing."""
        try:
            answer = self._follow(url.join("/robots.txt"), origin, {}, self._delay)
        except _Unreachable as error:
            return str(error)
        except DocumentError:  # A redirect that leads nowhere, or a body that is no robots.txt.
            return Protego.parse("")
        if answer.status >= httpx.codes.INTERNAL_SERVER_ERROR:
            return f"{_refusal(answer)}, for robots.txt"
        return Protego.parse(answer.content[:ROBOTS_BYTES].decode("utf-8-sig", "replace"))

    def _persist(
        self, url: httpx.URL, origin: httpx.URL | None, headers: dict[str, str], delay: float
    ) -> Answer:
        """One address, tried again while the failure may pass."""
        for attempt in range(self.settings.retries + 1):
            is_last = attempt == self.settings.retries
            pause = min(self.settings.backoff_seconds * 2**attempt, self.settings.max_wait_seconds)
            _PACE.wait(url, delay)
            try:
                answer = self._request(url, origin, headers)
            except _Unreachable:
                if is_last:
                    raise
            else:
                pause = max(pause, _retry_after(answer.headers.get("retry-after", "")))
                if is_last or answer.status not in PASSING_STATUSES or pause > self.settings.max_wait_seconds:
                    break
            time.sleep(pause)
        return answer

    def _request(self, url: httpx.URL, origin: httpx.URL | None, headers: dict[str, str]) -> Answer:
        stays_public = origin is not None and not self._guard.is_inside(origin)
        extensions = {"trace": _peer_check(url)} if stays_public else {}
        try:
            with self._connected().stream("GET", url, headers=headers, extensions=extensions) as response:
                content = b""
                if response.status_code in (httpx.codes.OK, httpx.codes.NOT_MODIFIED):
                    content = self._body(response)
                return Answer(url, response.status_code, response.headers, content)
        except httpx.TimeoutException:
            seconds = self.settings.timeout_seconds
            raise _Unreachable(f"no answer in {seconds:g} seconds (setting fetch.timeout_seconds)") from None
        except httpx.ConnectError as error:
            raise _Unreachable(f"cannot connect to {url.host}: {error}") from None
        except httpx.HTTPError as error:
            raise _Unreachable(f"the connection failed: {error or type(error).__name__}") from None
        except (httpx.InvalidURL, UnicodeError) as error:
            raise DocumentError(f"not a usable address: {error}") from None

    def _body(self, response: httpx.Response) -> bytes:
        if response.status_code == httpx.codes.OK:
            return read_body(response, self.limits, self.settings.total_seconds)
        return b"".join(
            response.iter_raw()
        )  # Empty; but only a response read to its end frees the connection.

    def _connected(self) -> httpx.Client:
        if self._client is None:
            try:
                self._client = httpx.Client(
                    headers={"User-Agent": _user_agent(self.settings.contact), "Accept-Encoding": "gzip"},
                    timeout=self.settings.timeout_seconds,
                    verify=_certificates(),
                    transport=self._transport,
                )
            except (ImportError, ValueError, OSError) as error:
                raise DocumentError(
                    f"the environment's proxy or certificates are unusable: {error}"
                ) from None
        return self._client


class _Unreachable(DocumentError):
    """The network failed, which may pass."""


def _peer_check(url: httpx.URL) -> Callable[[str, dict[str, Any]], None]:
    """A name may resolve elsewhere the second time, so the socket is checked before anything is sent."""
    is_direct = False

    def trace(event: str, details: dict[str, Any]) -> None:
        nonlocal is_direct
        if event == "connection.connect_tcp.started":
            is_direct = details["host"] == url.raw_host.decode()
        elif event == "connection.connect_tcp.complete" and is_direct:
            stream = details["return_value"]
            if not is_public(stream.get_extra_info("server_addr")[0]):
                stream.close()
                raise leads_inside(url)

    return trace


def _retry_after(header: str) -> float:
    try:
        return (
            float(header) if header.isdecimal() else parsedate_to_datetime(header).timestamp() - time.time()
        )
    except (ValueError, OverflowError):
        return 0


def _refusal(answer: Answer) -> str:
    return f"HTTP {answer.status} {httpx.codes.get_reason_phrase(answer.status)}".strip()


def fetch(address: str, limits: Limits, settings: FetchSettings | None = None) -> Answer:
    """One document, once."""
    with closing(Fetcher(limits, settings or FetchSettings())) as fetcher:
        answer = fetcher.get(address)
    refuse_wall(answer.content)
    return answer
