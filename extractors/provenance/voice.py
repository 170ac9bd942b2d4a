"""Whether a document without any imprint speaks as a vendor, as the sources of a vendor's manual do.

It must be about one vendor's products alone, and show no sign of an outsider. That is true of many notes that
others write, so it must also do what only vendors bother to do: mark trademarks, disclaim, praise.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ...facts.claim import Subject
from ...facts.document import Document, Heading
from .sites import is_under, site_of
from .wording import Wording, any_of, texts_of

POINTS = {
    "disclaimers": 4,
    "trademark in the title": 2,
    "source of a manual": 2,
    "self_descriptions": 2,
    "trademark": 1,
    "trademarks throughout": 1,
    "pointers": 1,
    "praise": 1,
}
POINTS_NEEDED = 4
MANUAL_SIGNS = {"source of a manual", "self_descriptions"}
PHRASE_SIGNS = ("disclaimers", "self_descriptions", "pointers", "praise")
LEAST_SHARE = 0.8
"""Of the mentions of any vendor, its brands and its products."""
OPENING_BLOCKS = 2
FEWEST_INNER_LINKS = 2
MANY_TRADEMARKS = 5


class Voice(NamedTuple):
    vendor: str
    is_certain: bool
    """Otherwise it reads like a page of the vendor's manual, and its file's name may settle it."""


def voice_of(document: Document, subjects: Sequence[Subject], wording: Wording) -> Voice | None:
    texts = list(texts_of(document))
    text, owners = "\n".join(texts), _owners_of_names(subjects, wording)
    names = any_of(tuple(owners))
    mentions = Counter(owners.get(name.lower(), "") for name in names.findall(text))
    if not mentions:
        return None
    vendor, count = mentions.most_common(1)[0]
    opening = " ".join([document.title or "", *texts[:OPENING_BLOCKS]])
    is_topic = vendor in (owners.get(name.lower()) for name in names.findall(opening))
    if (
        count < LEAST_SHARE * mentions.total()
        or not is_topic
        or _is_outsider(document, text, vendor, wording)
    ):
        return None
    title = document.title or texts[0]
    marked = [
        w for w in document.trademarks if owners.get(w.lower(), vendor if w in opening else "") == vendor
    ]
    shown = {
        "trademark in the title": any(word in title.split() and not wording.vendor(word) for word in marked),
        "trademark": bool(marked),
        "trademarks throughout": len(marked) >= MANY_TRADEMARKS,
        "source of a manual": document.format == "rst" or document.links.count("") >= FEWEST_INNER_LINKS,
        **{name: bool(wording.pattern(name).search(text)) for name in PHRASE_SIGNS},
    }
    signs = {name for name, is_shown in shown.items() if is_shown}
    is_certain = sum(POINTS[name] for name in signs) >= POINTS_NEEDED
    return Voice(vendor, is_certain) if is_certain or signs & MANUAL_SIGNS else None


def _owners_of_names(subjects: Sequence[Subject], wording: Wording) -> dict[str, str]:
    """The vendor behind each name of a vendor, a brand or a product, in lower case."""
    vocabulary = wording.vocabulary
    owners = {name: s.vendor for s in subjects if s.vendor for name in (s.name, s.vendor)}
    owners |= {n: p.vendor for name, p in vocabulary.products.items() if p.vendor for n in (name, *p.aliases)}
    owners |= {n: name for name, v in vocabulary.vendors.items() for n in (name, *v.aliases, *v.brands)}
    return {name.lower(): wording.company(vendor) for name, vendor in owners.items()}


def _is_outsider(document: Document, text: str, vendor: str, wording: Wording) -> bool:
    name = re.escape(vendor)
    reported = rf"(?i:\b(?:according to|source:) {name}\b|\b{name} {wording.pattern('reporting').pattern})"
    headings = (block.content.text for block in document.blocks if isinstance(block, Heading))
    return bool(
        wording.pattern("outsiders").search(text)
        or re.search(reported, text)
        or any(wording.pattern("citations").fullmatch(heading) for heading in headings)
        or _links_elsewhere(document, vendor, wording)
    )


def _links_elsewhere(document: Document, vendor: str, wording: Wording) -> bool:
    """More links lead to one other site than to the vendor's and to the document's own."""
    hosts = (host for host in document.links if host and not is_under(host, wording.words("code_hosts")))
    sites = Counter(site.name for host in hosts if (site := site_of(f"https://{host}", wording)))
    own = sites.pop(vendor, 0) + document.links.count("")
    return max(sites.values(), default=0) > max(own, FEWEST_INNER_LINKS * 2)
