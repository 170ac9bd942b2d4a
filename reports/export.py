"""Facts as other tools get them: each with its value in base units, its source and its quote."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

from pydantic import Field

from ..facts.claim import Claim, Subject
from ..facts.extraction import DocumentInfo
from ..facts.finding import Fact, Finding
from ..facts.quantity import decimal_text
from .outputs import Output

REVISABLE = ("superseded", "disputed")


class ExportedFact(Fact):
    """A fact that stands alone. `source` and the fields after it describe the claim that gives the value."""

    base_value: str = Field(description="The value in `base_unit`, as a plain decimal.")
    base_number: float = Field(description="The same as a JSON number, for tools that load a table.")
    base_unit: str = Field(description='Such as "B", "B/s", "OP/s", "W", "Hz" or "number".')
    vendor: str | None = None
    publishers: tuple[str, ...] = Field(default=(), description="Everyone known to state this fact.")
    documents: int = Field(default=0, description="How many documents state it in a sure claim.")
    source: str | None = Field(default=None, description="The document's address or path.")
    publisher: str | None = None
    date: str | None = None
    snapshot: str | None = Field(default=None, description="The SHA-256 of the document.")
    page: int | None = None
    line: int | None = None
    place: str | None = Field(
        default=None, description="In an Office file: the sheet and cell, or the slide."
    )
    quote: str | None = None
    reason: str = Field(default="", description="What the reading's confidence rests on.")
    estimated: bool = Field(default=False, description="The document gives the figure as an estimate.")
    superseded_on: str | None = Field(default=None, description="The date of the revision that replaced it.")


class FactsResult(Output):
    facts: tuple[ExportedFact, ...]
    subjects: tuple[Subject, ...] = Field(description="The products of these facts.")

    @classmethod
    def of(cls, facts: Sequence[ExportedFact], subjects: Iterable[Subject], **more: Any) -> Self:
        ids = {fact.subject_id for fact in facts}
        return cls(facts=tuple(facts), subjects=tuple(s for s in subjects if s.id in ids), **more)


def export_facts(
    facts: Iterable[Fact],
    claims: Iterable[Claim],
    documents: Iterable[DocumentInfo],
    subjects: Iterable[Subject],
    revised: Mapping[str, str] | None = None,
) -> list[ExportedFact]:
    """The facts in their order. The other arguments need hold only what these facts refer to."""
    claim_of = {claim.id: claim for claim in claims}
    document_of = {document.id: document for document in documents}
    vendor_of = {subject.id: subject.vendor for subject in subjects}
    exported = []
    for fact in facts:
        own = [claim_of[id] for id in fact.claims if id in claim_of]
        cited = [document_of.get(claim.evidence.document) for claim in own]
        exported.append(
            ExportedFact(
                **{name: getattr(fact, name) for name in Fact.model_fields},
                base_value=decimal_text(fact.magnitude),
                base_number=float(fact.magnitude),
                base_unit=fact.dimension,
                superseded_on=(revised or {}).get(fact.id),
                documents=len({claim.evidence.document for claim in own if claim.is_sure}),
                vendor=vendor_of.get(fact.subject_id),
                publishers=tuple(dict.fromkeys(d.publisher for d in cited if d and d.publisher)),
                **(_origin(own[0], cited[0]) if own else {}),
            )
        )
    return exported


def revision_dates(
    facts: Iterable[Fact], findings: Iterable[Finding], dates: Mapping[str, str | None]
) -> dict[str, str]:
    """When each fact was last revised, by its id. `dates` are those of the documents.

    A fact that a stale page keeps disputed has one too, unless a later revision has brought it back.
    """
    revisions = {
        f.id: f.figures[:2]
        for f in findings
        if f.kind == "revision"
        and f.rule not in ("added", "removed")
        and len(f.figures) > 1
        and not (f.decision and f.decision.action == "dismiss")
    }
    found = {}
    for fact in (each for each in facts if each.status in REVISABLE):
        days: dict[tuple[bool, bool], str] = defaultdict(str)
        for old, new in (revisions[id] for id in fact.findings if id in revisions):
            side = (old.claim in fact.claims, new.claim in fact.claims)
            days[side] = max(days[side], dates.get(new.evidence.document) or "")
        left, came = days[True, False], days[False, True]
        if left and (left > came or fact.status == "superseded"):
            found[fact.id] = left
    return found


def _origin(claim: Claim, document: DocumentInfo | None) -> dict[str, Any]:
    evidence = claim.evidence
    place = {"page": evidence.page, "line": evidence.line, "place": evidence.place, "quote": evidence.quote}
    source = document and {
        "source": document.location,
        "publisher": document.publisher,
        "date": document.date or document.fetched,
        "snapshot": document.sha256,
    }
    return {**place, **(source or {}), "reason": claim.reason, "estimated": claim.stance == "estimated"}
