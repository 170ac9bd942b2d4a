"""What the rules conclude: checks, findings and facts."""

from operator import not_
from typing import Literal

from pydantic import Field

from .base import Model
from .claim import SURE, Figure
from .decision import Decision
from .quantity import Quantity

Kind = Literal["revision", "conflict", "rule", "incomparable"]
Severity = Literal["error", "warning", "info"]
Status = Literal["verified", "stated", "disputed", "superseded"]
Standing = Literal["reviewer", "vendor", "third_party", "estimate", "less_trusted"]
"""Who stands behind a value, the best first."""
VerdictName = Literal["differs", "outdated", "agrees", "unknown"]
"""How a figure of a draft stands to the facts, the gravest first."""


class Check(Model):
    id: str
    rule: str
    outcome: Literal["holds", "holds_loosely", "fails"]
    subject: str
    summary: str
    figures: tuple[Figure, ...] = Field(description="The figure under test, then every stated input.")
    working: tuple[str, ...] = Field((), description="The equation and its intervals, a step a line.")
    assumptions: tuple[str, ...] = ()


class Finding(Model):
    id: str
    kind: Kind
    severity: Severity
    question: bool = Field(False, description="It may rest on a misreading, so it is no alarm.")
    asks: str | None = Field(None, description="For a question, what a reviewer should look at.")
    suspects: tuple[str, ...] = Field(
        (), exclude_if=not_, description="For a question on many clashes, the claims that may be misread."
    )
    rule: str
    subject: str
    subject_id: str = ""
    metric: str = ""
    qualifiers: dict[str, str] = Field(default_factory=dict)
    summary: str
    figures: tuple[Figure, ...] = Field(description="The figure under test, then every stated input.")
    working: tuple[str, ...] = Field((), description="The equation and its intervals, a step a line.")
    cause: str | None = Field(None, description="The likely cause.")
    support: tuple[str, ...] = Field((), description="Which side the other figures support.")
    dependents: tuple[str, ...] = Field((), description="What still rests on a revised value.")
    assumptions: tuple[str, ...] = ()
    facts: tuple[str, ...] = Field((), description="The ids of the facts that it concerns.")
    weight: int = Field(0, description="How much it matters; findings are listed heaviest first.")
    decision: Decision | None = None
    disagreement: tuple[Decision, ...] = Field(
        (), description="Decisions that contradict each other, so that none of them applies."
    )

    @property
    def is_alarm(self) -> bool:
        return self.severity != "info"

    @property
    def level(self) -> Severity | Literal["question"]:
        return "question" if self.question else self.severity


class Fact(Quantity):
    id: str
    subject: str
    subject_id: str
    metric: str
    qualifiers: dict[str, str] = Field(default_factory=dict)
    status: Status
    confidence: float = Field(1.0, description="That of its surest claim. From 0.9 on, it is sure.")
    rank: Standing = Field("third_party", description="The best source that gives this value.")
    verified_by: tuple[str, ...] = ()
    claims: tuple[str, ...] = Field(description="The ids of its claims; the first gives the value.")
    checks: tuple[str, ...] = ()
    findings: tuple[str, ...] = ()
    reasons: tuple[str, ...] = Field((), description="Why it has this status, in sentences.")

    @property
    def is_sure(self) -> bool:
        return self.confidence >= SURE
