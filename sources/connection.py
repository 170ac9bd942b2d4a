"""One HTTP request, which ends in time whatever the server does."""

import socket
import ssl
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from typing import Any
from weakref import WeakSet

import httpx

from ..facts.errors import DocumentError
from ..facts.limits import Limits
from ..facts.settings import FetchSettings
from .addresses import is_public, leads_inside
from .bodies import read_body
from .manners import user_agent

LONGEST_CHARSET = 40


@dataclass(frozen=True)
class Request:
    url: httpx.URL
    origin: httpx.URL | None = None
    """The address whose link or redirect led here. None for one that the user gave."""
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    method: str = "GET"
    body: bytes | None = None


@dataclass(frozen=True)
class Answer:
    url: httpx.URL
    """Where the redirects ended."""
    status: int
    headers: httpx.Headers
    content: bytes
    gap: str | None = None
    """What a page in the browser had to do without."""

    @property
    def is_unchanged(self) -> bool:
        return self.status == httpx.codes.NOT_MODIFIED

    @property
    def charset(self) -> str | None:
        declared = httpx.Response(self.status, headers=self.headers).charset_encoding
        return declared[:LONGEST_CHARSET] if declared else None

    @property
    def refusal(self) -> str:
        return f"HTTP {self.status} {httpx.codes.get_reason_phrase(self.status)}".strip()


class Unreachable(DocumentError):
    """The network failed, which may pass."""


class Silence(Unreachable):
    """The server took too long."""


@cache
def _certificates() -> ssl.SSLContext:
    return httpx.create_ssl_context()


class Connection:
    """For one thread at a time."""

    def __init__(
        self, limits: Limits, settings: FetchSettings, transport: httpx.BaseTransport | None
    ) -> None:
        self._limits, self._settings, self._transport = limits, settings, transport
        self._client: httpx.Client | None = None
        self._sockets: WeakSet[socket.socket] = WeakSet()

    def close(self) -> None:
        if self._client:
            self._client.close()

    def send(self, request: Request, stays_public: bool) -> Answer:
        client, settings = self._connected(), self._settings
        try:
            built = client.build_request(
                request.method, request.url, headers=request.headers, content=request.body
            )
            built.extensions["trace"] = self._tracer(request.url, stays_public)
            with self._within(settings.timeout_seconds, _no_answer(settings)):
                response = client.send(built, stream=True)
            try:
                with self._within(settings.total_seconds, _too_slow(settings)):
                    return Answer(request.url, response.status_code, response.headers, self._body(response))
            finally:
                response.close()
        except httpx.TimeoutException:
            raise _no_answer(settings) from None
        except httpx.ConnectError as error:
            raise Unreachable(f"cannot connect to {request.url.host}: {error}") from None
        except httpx.LocalProtocolError:  # Its message would quote the header.
            raise DocumentError("a header holds a character that HTTP does not allow") from None
        except httpx.HTTPError as error:
            raise Unreachable(f"the connection failed: {error or type(error).__name__}") from None
        except (httpx.InvalidURL, UnicodeError) as error:
            raise DocumentError(f"not a usable address or header: {error}") from None

    def _body(self, response: httpx.Response) -> bytes:
        if response.is_success:
            return read_body(response, self._limits)
        # It is empty; but only a response read to its end frees the connection.
        return b"".join(response.iter_raw()) if response.status_code == httpx.codes.NOT_MODIFIED else b""

    @contextmanager
    def _within(self, seconds: float, late: DocumentError) -> Iterator[None]:
        """httpx only limits each silence, which a server can end with a byte as often as it likes."""
        is_late = threading.Event()

        def cut() -> None:
            is_late.set()
            for each in list(self._sockets):
                with suppress(OSError):
                    socket.socket.shutdown(each, socket.SHUT_RDWR)

        timer = threading.Timer(min(seconds, threading.TIMEOUT_MAX), cut)
        timer.daemon = True
        timer.start()
        try:
            yield
        except (httpx.HTTPError, DocumentError):
            if not is_late.is_set():
                raise
        finally:
            timer.cancel()
        if is_late.is_set():
            raise late

    def _tracer(self, url: httpx.URL, stays_public: bool) -> Callable[[str, dict[str, Any]], None]:
        """A name may resolve elsewhere the second time, so the socket is checked before anything is sent."""
        is_direct = False

        def trace(event: str, details: dict[str, Any]) -> None:
            nonlocal is_direct
            if event.endswith("connect_tcp.started"):
                is_direct = details["host"] == url.raw_host.decode()
            elif event.endswith(("connect_tcp.complete", "start_tls.complete")):
                stream = details["return_value"]
                self._sockets.add(stream.get_extra_info("socket"))
                if stays_public and is_direct and not is_public(stream.get_extra_info("server_addr")[0]):
                    stream.close()
                    raise leads_inside(url)

        return trace

    def _connected(self) -> httpx.Client:
        if self._client is None:
            try:
                self._client = httpx.Client(
                    headers={"User-Agent": user_agent(self._settings.contact), "Accept-Encoding": "gzip"},
                    timeout=self._settings.timeout_seconds,
                    verify=_certificates(),
                    transport=self._transport,
                )
            except (ImportError, ValueError, OSError) as error:
                raise DocumentError(
                    f"the environment's proxy or certificates are unusable: {error}"
                ) from None
        return self._client


def _no_answer(settings: FetchSettings) -> Silence:
    return Silence(f"no answer in {settings.timeout_seconds:g} seconds (setting fetch.timeout_seconds)")


def _too_slow(settings: FetchSettings) -> Silence:
    return Silence(f"the download took over {settings.total_seconds:g} seconds (setting fetch.total_seconds)")
