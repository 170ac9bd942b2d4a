"""Everything read from one document, and that document's place among others."""

from collections import Counter
from collections.abc import Callable
from typing import Literal, NamedTuple, Self

from pydantic import Field

from .base import Model
from .claim import LIKELY, POSSIBLE, Claim, Subject, Unplaced
from .document import Format
from .opinions import Part
from .statement import Arithmetic, Comparison, judged_together

Trust = Literal["full", "less", "none"]
PublisherBy = Literal["given", "address", "notice", "contact", "voice", "name"]

SUBSYSTEMS = ("tray", "node", "superchip")
"""The parts of a system that are systems themselves."""


class DocumentInfo(Model):
    id: str = Field(description="The first twelve digits of `sha256`, or a hash of the location without it.")
    location: str
    sha256: str | None = None
    error: str | None = None
    format: Format | None = None
    charset: str | None = Field(
        None, exclude_if=lambda charset: charset is None, description="The one that its server declared."
    )
    title: str | None = None
    publisher: str | None = None
    publisher_by: PublisherBy | None = Field(None, description="What tells the publisher.")
    likely_publisher: str | None = Field(
        None, description="A vendor that it sounds like, on too little evidence."
    )
    date: str | None = Field(None, description="Printed or configured: YYYY, YYYY-MM or YYYY-MM-DD.")
    fetched: str | None = Field(
        None, description="For an undated page that is watched, the day of this version."
    )
    trust: Trust = Field("full", description="How far its source's figures count.")
    pages: int | None = None
    unread_pages: tuple[int, ...] = ()

    @property
    def is_drawn(self) -> bool:
        """Whether it is shown as pictures of its pages, and not as the blocks that were read."""
        return self.format in ("pdf", "picture")


class Extraction(Model):
    """Depends on the bytes, the extractor, the vocabulary and a model's replies, and its location."""

    document: DocumentInfo
    subjects: tuple[Subject, ...] = ()
    claims: tuple[Claim, ...] = ()
    unplaced: tuple[Unplaced, ...] = ()
    comparisons: tuple[Comparison, ...] = ()
    arithmetic: tuple[Arithmetic, ...] = ()
    open_parts: tuple[Part, ...] = Field((), description="Where a model is in use, what none has answered.")

    @property
    def topics(self) -> frozenset[tuple[str, str]]:
        """The id of each product that it states a figure of, with the figure's metric."""
        return frozenset((claim.subject_id, claim.metric) for claim in self.claims)


class Contents(Model):
    """Which products an extraction speaks of: enough to tell what it bears on, without its claims."""

    subjects: tuple[Subject, ...] = ()
    claims: dict[str, int] = Field(default_factory=dict, description="How many, by subject id.")
    ties: tuple[tuple[str, ...], ...] = Field(
        (), description="Subject ids that a count, a comparison or a sum sets against each other."
    )
    wholes: tuple[str, ...] = Field((), description="The subject ids that have a count of trays or nodes.")
    units: tuple[str, ...] = Field((), description="Those with a cache for each compute unit.")

    @classmethod
    def of(cls, extraction: Extraction) -> Self:
        subjects = {subject.id: subject for subject in extraction.subjects}
        for claim in extraction.claims:
            if claim.subject_id not in subjects:
                subjects[claim.subject_id] = Subject(id=claim.subject_id, name=claim.subject)
        owners: dict[str | None, str] = {claim.id: claim.subject_id for claim in extraction.claims}
        sets = judged_together([*extraction.comparisons, *extraction.arithmetic])
        ties = [{owners[f.claim] for each in own for f in each.figures if f.claim in owners} for own in sets]
        counts = [
            claim for claim in extraction.claims if claim.qualifiers.get("of") in ("accelerator", *SUBSYSTEMS)
        ]
        ties += [
            {claim.subject_id, claim.part} for claim in counts if claim.part and claim.confidence >= LIKELY
        ]
        caches = (c for c in extraction.claims if c.metric == "cache_capacity" and c.confidence >= POSSIBLE)
        return cls(
            units=tuple(sorted({c.subject_id for c in caches if c.qualifiers.get("per") == "compute_unit"})),
            subjects=tuple(subjects.values()),
            claims=Counter(claim.subject_id for claim in extraction.claims),
            ties=tuple(sorted({tuple(sorted(tie)) for tie in ties if len(tie) > 1})),
            wholes=tuple(sorted({c.subject_id for c in counts if c.qualifiers["of"] in SUBSYSTEMS})),
        )


class Held(NamedTuple):
    """A document whose claims are loaded only when something asks for them."""

    document: DocumentInfo
    contents: Contents
    load: Callable[[], Extraction]


class Series(Model):
    """The successive versions of one source, oldest first. A lone document is a series of one."""

    name: str
    versions: tuple[Extraction, ...]
