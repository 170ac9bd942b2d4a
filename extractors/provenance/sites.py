"""Whose site an address is on."""

from collections.abc import Iterable
from functools import cache
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

from publicsuffixlist import PublicSuffixList

from .wording import Wording, squeezed

LONGEST_INITIALS = 3


class Site(NamedTuple):
    name: str
    kind: Literal["own", "account", "visitors"]
    """An `account` is on someone else's host, under a name that need not be its owner's."""

    def yields_to(self, printed: str, is_page: bool) -> bool:
        """Whether the name that a document prints tells its publisher better than this site does."""
        if self.kind == "visitors":
            return not is_page
        site, name = squeezed(self.name.partition(".")[0]), squeezed(printed)
        is_longer_name = name.startswith(site) and "." not in self.name
        return self.kind == "account" or not is_page or is_longer_name


@cache
def _suffixes(only_icann: bool, is_encoded: bool) -> PublicSuffixList:
    """Encoding the list's international names takes most of the time to load it."""
    return PublicSuffixList(only_icann=only_icann, accept_encoded_idn=is_encoded)


def _domain_of(host: str, *, only_icann: bool) -> str | None:
    return _suffixes(only_icann, "xn--" in host).privatesuffix(host)


def is_under(host: str, domains: Iterable[str]) -> bool:
    return any(f".{host}".endswith(f".{domain}") for domain in domains)


def site_of(address: str, wording: Wording) -> Site | None:
    try:
        parts = urlsplit(address)
    except ValueError:
        return None
    host, folders = (parts.hostname or "").rstrip("."), parts.path.lower().strip("/").split("/")
    domain = _domain_of(host, only_icann=False) if host[-1:].isalpha() else None
    if not domain or is_under(host, wording.words("shared_hosts")):
        return None
    if is_under(host, wording.words("code_hosts")):
        return _account(folders[0], wording) if folders[0] else None
    places = {*host.removesuffix(domain).split("."), *folders[:3]}
    if vendor := wording.vocabulary.vendor_at(host):
        is_visitors = places & set(wording.words("visitors")) and "blog" not in parts.path.lower()
        return Site(host, "visitors") if is_visitors else Site(vendor, "own")
    label = domain.partition(".")[0]
    if domain != _domain_of(host, only_icann=True):
        return _account(label, wording)
    # Anyone can register a vendor's name under another ending.
    return Site(domain if wording.vendor(label) else _capitalised(label), "own")


def _account(name: str, wording: Wording) -> Site:
    vendors = wording.vocabulary.vendors.items()
    owner = next((vendor for vendor, known in vendors if name in map(str.lower, known.accounts)), None)
    return Site(owner or wording.vendor(name) or _capitalised(name), "account")


def _capitalised(label: str) -> str:
    return label.upper() if len(label) <= LONGEST_INITIALS else label.capitalize()
