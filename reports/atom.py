"""An Atom feed of findings."""

from collections.abc import Iterable, Mapping
from xml.etree import ElementTree

from ..facts.address import is_address
from ..facts.extraction import DocumentInfo
from ..facts.finding import Finding
from .inert import plain

MOST_ENTRIES = 200


def render_feed(
    findings: Iterable[Finding],
    documents: Iterable[DocumentInfo],
    raised: Mapping[str, str],
    feed_id: str,
    when: str,
) -> str:
    """Newest first, without questions. `raised` says when each finding's id was first reported."""
    findings = (finding for finding in findings if not finding.question)
    newest = sorted(findings, key=lambda finding: raised.get(finding.id, when), reverse=True)[:MOST_ENTRIES]
    places = {document.id: document.location for document in documents}
    feed = ElementTree.Element("feed", xmlns="http://www.w3.org/2005/Atom")
    _add(feed, "id", f"urn:specproof:feed:{feed_id}")
    _add(feed, "title", "specproof findings")
    _add(feed, "updated", raised.get(newest[0].id, when) if newest else when)
    _add(ElementTree.SubElement(feed, "author"), "name", "specproof")
    feed.extend(_entry(finding, places, raised.get(finding.id, when)) for finding in newest)
    ElementTree.indent(feed)
    return ElementTree.tostring(feed, encoding="unicode", xml_declaration=True) + "\n"


def _entry(finding: Finding, places: Mapping[str, str], when: str) -> ElementTree.Element:
    entry = ElementTree.Element("entry")
    _add(entry, "id", f"urn:specproof:finding:{finding.id}")
    _add(entry, "title", finding.summary)
    _add(entry, "updated", when)
    for term in (finding.kind, finding.severity):
        ElementTree.SubElement(entry, "category", term=term)
    located = [(figure, places.get(figure.evidence.document, "")) for figure in finding.figures]
    if addresses := [place for _, place in located if is_address(place)]:
        ElementTree.SubElement(entry, "link", href=_text(addresses[0]))
    quotes = [f'{figure.text}: "{figure.evidence.quote}" ({place})' for figure, place in located]
    cause = [f"Likely cause: {finding.cause}"] if finding.cause else []
    _add(entry, "content", *quotes, *finding.working, *cause)
    return entry


def _add(parent: ElementTree.Element, tag: str, *lines: str) -> None:
    ElementTree.SubElement(parent, tag).text = "\n".join(map(_text, lines))


def _text(line: str) -> str:
    """XML has no way to write a control character or a non-character."""
    return "".join(character if character.isprintable() else " " for character in plain(line))
