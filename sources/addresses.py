"""Where a link or a redirect may lead."""

import socket
from collections.abc import Callable, Sequence
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import httpx

from ..facts.address import redacted
from ..facts.errors import DocumentError

Resolver = Callable[[str], Sequence[str]]

INSIDE_SUFFIXES = (".localhost", ".local", ".internal", ".lan", ".home.arpa")
NAT64 = ip_network("64:ff9b::/96")


def resolve(host: str) -> list[str]:
    try:
        return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]
    except (OSError, UnicodeError):
        return []


def web_address(text: str, base: httpx.URL | None = None) -> httpx.URL:
    try:
        url = base.join(text) if base else httpx.URL(text)
        if url.scheme in ("http", "https") and url.host and (url.port or 0) < 2**16:
            return url
    except (httpx.InvalidURL, ValueError):
        pass
    raise DocumentError(f"{redacted(text)[:200]} is not an http or https address")


def _unwrapped(number: str) -> IPv4Address | IPv6Address:
    """An IPv6 address may only be a wrapper around an IPv4 one."""
    address = ip_address(number)
    if isinstance(address, IPv6Address):
        if address in NAT64:
            return IPv4Address(address.packed[-4:])
        return address.ipv4_mapped or address.sixtofour or address
    return address


def is_public(number: str) -> bool:
    address = _unwrapped(number)
    return address.is_global and not (address.is_multicast or address.is_reserved)


def leads_inside(url: httpx.URL) -> DocumentError:
    return DocumentError(f"refused to follow a link or redirect to the private address {url.host}")


class Guard:
    """Looks each host up once."""

    def __init__(self, resolver: Resolver = resolve) -> None:
        self._resolver = resolver
        self._known: dict[str, Sequence[str]] = {}

    def _numbers(self, host: str) -> Sequence[str]:
        if host not in self._known:
            try:
                self._known[host] = [str(ip_address(host))]
            except ValueError:
                self._known[host] = self._resolver(host)
        return self._known[host]

    def _publicity(self, url: httpx.URL) -> list[bool]:
        """Behind a proxy a name may not resolve here, and then only its form can tell."""
        name = url.host.rstrip(".")
        by_form = "." in name and not name.endswith(INSIDE_SUFFIXES) and not name[-1].isdigit()
        return [is_public(number) for number in self._numbers(url.host)] or [by_form]

    def is_inside(self, url: httpx.URL) -> bool:
        return not any(self._publicity(url))

    def is_this_machine(self, url: httpx.URL) -> bool:
        numbers = self._numbers(url.host)
        return bool(numbers) and all(_unwrapped(number).is_loopback for number in numbers)

    def allow(self, origin: httpx.URL, target: httpx.URL) -> None:
        """A page inside may point inside, though not at the link-local range of cloud credentials."""
        if target.host == origin.host:
            return
        if not self.is_inside(origin) and not all(self._publicity(target)):
            raise leads_inside(target)
        if any(_unwrapped(number).is_link_local for number in self._numbers(target.host)):
            raise leads_inside(target)
