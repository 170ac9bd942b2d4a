"""Who may reach the app: host names, the token, and proof that a write came from the app's own pages."""

import hmac
import ipaddress
import secrets
import socket
from collections.abc import Sequence
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from starlette.requests import Request

from ..facts.base import digest
from ..facts.errors import UsageError


@dataclass(frozen=True)
class Access:
    token: str | None = None
    names: frozenset[str] = frozenset({"localhost"})
    form_key: str = field(default_factory=secrets.token_urlsafe)
    """Stands in every form. Another site can post a form here, but cannot read one."""
    sessions: set[str] = field(default_factory=set)
    """The cookies of those signed in. Every port of a host gets that host's cookies, so none is the token."""

    @classmethod
    def for_address(cls, host: str, token: str | None, names: Sequence[str] = ()) -> "Access":
        if token:
            own = ("localhost", host, socket.gethostname(), *names)
            return cls(token, frozenset(name.lower() for name in own))
        if exposed := [name for name in (host, *names) if not is_loopback(name)]:
            raise UsageError(
                f"serving {exposed[0] or 'every address'} reaches beyond this machine, so it needs a token: "
                "set SPECPROOF_TOKEN or give --token"
            )
        return cls()

    def knows_host(self, header: str) -> bool:
        """A foreign name that resolves to this machine would let that site's scripts read the app."""
        try:
            name = urlsplit(f"//{header}").hostname
        except ValueError:
            return False
        if not name or "@" in header:
            return False
        return name in self.names or is_loopback(name) or bool(self.token and _address(name))

    def new_session(self) -> str:
        self.sessions.add(session := secrets.token_urlsafe())
        return session

    def is_token(self, given: str) -> bool:
        return self.token is not None and same(given, self.token)

    def admits(self, request: Request) -> bool:
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        return (
            self.token is None
            or (scheme.lower() == "bearer" and self.is_token(bearer.strip()))
            or request.cookies.get(cookie_name(request)) in self.sessions
        )


def cookie_name(request: Request) -> str:
    """Its own for each port, or two apps on one host would sign each other out."""
    return f"specproof-{digest(request.headers.get('host'))}"


def is_cross_site(request: Request) -> bool:
    """By the browser's own word. Another port of this machine counts as another site."""
    if request.headers.get("sec-fetch-site", "none") not in ("same-origin", "none"):
        return True
    origin = request.headers.get("origin")
    return origin is not None and origin.partition("://")[2] != request.headers.get("host")


def is_loopback(name: str) -> bool:
    address = _address(name)
    return address.is_loopback if address else name.lower() == "localhost"


def same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode(errors="replace"))


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None
