"""Readings to claims, each with its quote and its place."""

from ..facts.base import digest
from ..facts.claim import Claim, Evidence, Unplaced
from .contexts.context import Site
from .resolving.resolver import Reading, Refused

QUOTE_REACH = 200
"""A long sentence is quoted this many characters to each side of its figure."""


def evidence_of(site: Site, document: str) -> Evidence:
    number, text = site.found.number, site.passage.text
    start, end = max(site.span[0], number.start - QUOTE_REACH), min(site.span[1], number.end + QUOTE_REACH)
    lead = "".join(f"{part[:QUOTE_REACH]} | " for part in (site.row_label, site.header) if part)
    lead += "…" * (start > site.span[0])
    place = site.passage.content.locate(number.start, number.end)
    offset = len(lead) - start
    return Evidence(
        document=document,
        page=place.page,
        line=place.line,
        place=place.place,
        quote=lead + text[start:end].replace("\n", " ") + "…" * (end < site.span[1]),
        highlight=(number.start + offset, number.end + offset),
        box=place.box,
        block=site.block,
        cell=site.cell,
        span=(number.start, number.end),
    )


def claim_of(reading: Reading, document: str) -> Claim:
    site, member = reading.site, reading.member
    place = (site.block, site.cell, site.found.number.start)
    number = site.found.number
    doubt = "read from a picture" if site.passage.content.scanned else number.unsure
    named = reading.counted
    return Claim(
        **reading.quantity.quantity_fields(),
        id=digest(document, place, member.id, reading.metric, reading.qualifiers),
        subject=member.name,
        subject_id=member.id,
        metric=reading.metric,
        qualifiers=dict(sorted(reading.qualifiers.items())),
        inferred=tuple(reading.inferred),
        stance="old" if site.passage.content.is_struck(number.start, number.end) else reading.stance,
        confidence=0.6 if doubt else 1,
        reason=doubt or "",
        part=named.id if named else None,
        row_label=site.header if site.by_row else site.row_label,
        evidence=evidence_of(site, document),
    )


def unplaced_of(refused: Refused, document: str) -> Unplaced:
    return Unplaced(
        **refused.quantity.quantity_fields(),
        reason=refused.reason,
        evidence=evidence_of(refused.site, document),
    )
