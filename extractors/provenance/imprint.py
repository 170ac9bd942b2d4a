"""Where a document names its publisher: a notice, its own address, its authors', its site's name."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from ...facts.document import Document
from ...facts.extraction import PublisherBy
from .sites import Site, site_of
from .wording import Wording, texts_of

TITLE_BLOCKS = 8
MOST_NAME_WORDS = 5

_SIGN = r"(?:©|\([cC]\)|\bCopyright\b|\bCOPYRIGHT\b)"
_ANY_SIGN = re.compile(r"©|\([cC]\)|Copyright|COPYRIGHT")
_YEARS = r"(?:19|20)\d\d(?:\s?[-–,]\s?(?:(?:19|20)?\d\d|[pP]resent))*"
_NAME = r"[^\W\d_][\w&'’.-]*(?: [^\W\d_][\w&'’.-]*){0,7}"
_NOTICE = re.compile(rf"(?:{_SIGN}\s*){{1,3}}(?P<years>{_YEARS})?[\s\d,.:–-]*(?:by )?(?P<owner>{_NAME})")
_SIGNED_AFTER = re.compile(rf"(?P<owner>{_NAME}),? (?:{_SIGN}\s*){{1,2}}(?P<years>{_YEARS})")
_FORMAL = re.compile(rf"(?i:all rights reserved)|\b{_YEARS}\b|\b(?:Inc|Ltd|LLC|Corp|Corporation|GmbH)\b")
_OWN_LOGO = re.compile(r"(?P<owner>\b[A-Z]\w*(?: [A-Z]\w*){0,2}),? (?:and )?(?:the )?(?P=owner) logos?\b")
_ADDRESS = re.compile(r"https?://\S+|www\.[\w.-]+\.[a-z]{2,}/?")
_MAIL = re.compile(r"\w@([\w-]+(?:\.[\w-]+)*\.[a-z]{2,})\b")
_TITLE_END = re.compile(r".* [|—–·-] ")


class Imprint(NamedTuple):
    name: str
    by: PublisherBy


def imprint_of(document: Document, wording: Wording) -> Imprint | None:
    """Where the signs disagree, the one that is no vendor's wins, since it is vendors who are quoted."""
    owners = Counter(_owners(document, wording))
    notice = min(owners, key=lambda name: (bool(wording.vendor(name)), -owners[name]), default=None)
    contact = _contact(document, wording)
    if site := _own_site(document, wording):
        is_printed = notice and site.yields_to(notice, is_page=True)
        return Imprint(notice, "notice") if notice and is_printed else Imprint(site.name, "address")
    if contact and not (notice and (wording.vendor(contact) or not wording.vendor(notice))):
        return Imprint(contact, "contact")
    name = notice or _logo_owner(document, wording) or _site_in_title(document.title or "", wording)
    return Imprint(name, "notice") if name else None


def _owners(document: Document, wording: Wording) -> Iterator[str]:
    """A sign beside a bare name, or after a word such as "photo", only credits a picture."""
    for text in filter(_ANY_SIGN.search, (*document.margins, *texts_of(document))):
        for match in _NOTICE.finditer(text) if _NOTICE.search(text) else _SIGNED_AFTER.finditer(text[:200]):
            before, notice = text[max(0, match.start() - 40) : match.start()], text[match.start() :][:120]
            is_signed = match["years"] or not match[0].lower().startswith("(c)")
            is_credit = wording.pattern("credits").search(before)
            if is_signed and _FORMAL.search(notice) and not is_credit:
                yield from filter(None, [_company(match["owner"], wording)])


def _company(printed: str, wording: Wording) -> str | None:
    """A company's name without its legal form."""
    words = re.split(r"(?<=\w\w)\. ", printed.removeprefix("The "))[0].rstrip(".").split()
    if vendor := wording.leading_vendor(words):
        return vendor
    endings = wording.words("company_endings")
    name = list(takewhile(lambda word: word.lower().replace(".", "") not in endings, words))
    capitalised = list(takewhile(lambda word: not word.islower() or word == "of", name))
    return " ".join(capitalised[:MOST_NAME_WORDS]).removesuffix(" of") or None


def _own_site(document: Document, wording: Wording) -> Site | None:
    """A page's canonical address, or the one that a browser or a designer put in a PDF's margin."""
    addresses = (text for text in document.margins if _ADDRESS.fullmatch(text))
    sites = (site_of(text if "://" in text else f"https://{text}", wording) for text in addresses)
    return next(filter(None, sites), None)


def _contact(document: Document, wording: Wording) -> str | None:
    """The employer of the authors on a title page, if they have but one."""
    opening = list(texts_of(document))[:TITLE_BLOCKS] if document.pages else []
    sites = (site_of(f"https://{host}", wording) for text in opening for host in _MAIL.findall(text))
    names = list(dict.fromkeys(site.name for site in sites if site))
    return min(names, key=lambda name: bool(wording.vendor(name)), default=None)


def _logo_owner(document: Document, wording: Wording) -> str | None:
    """The last trademark notice that names a logo. Anyone may acknowledge a vendor's, so that is void."""
    notices = (text for text in (*document.margins, *texts_of(document)) if "trademark" in text)
    owners = [wording.company(match["owner"]) for text in notices for match in _OWN_LOGO.finditer(text)]
    return owners[-1] if owners and not any(map(wording.vendor, owners)) else None


def _site_in_title(title: str, wording: Wording) -> str | None:
    """As in "Hardware - Zentra Documentation". A vendor's name there may be no more than the topic."""
    start = _TITLE_END.match(title)
    ending = wording.pattern("site_words").search(title, start.end()) if start else None
    words = title[start.end() : ending.start()].split() if start and ending else []
    is_name = 0 < len(words) <= 2 and all(word[0].isupper() for word in words)
    return " ".join(words) if is_name and not wording.leading_vendor(words) else None
