"""What `check --against` gives."""

from typing import Literal

from pydantic import Field

from ...facts.base import Model
from ...facts.claim import Evidence
from ...facts.finding import VerdictName
from ...facts.quantity import Quantity
from ..export import ExportedFact
from ..outputs import CheckResult

Excuse = Literal["comment", "baseline"]


class Verdict(Quantity):
    """How one printed figure of a draft stands to the facts."""

    verdict: VerdictName
    summary: str
    subject: str | None = Field(None, description="Null where the figure could not be placed.")
    metric: str | None = None
    qualifiers: dict[str, str] = Field(default_factory=dict)
    claim: str | None = None
    confidence: float | None = None
    evidence: Evidence
    expected: str | None = Field(
        None, description="For an alarm, the right value as a reader would write it."
    )
    cause: str | None = Field(None, description="For `differs`, the likely cause.")
    changed: str | None = Field(None, description="For `outdated`, when it was revised, if that is known.")
    reason: str | None = Field(None, description="Why it is `unknown`, or what else to know.")
    fact: ExportedFact | None = Field(None, description="The best fact, with its status, quote and source.")
    superseded: ExportedFact | None = Field(None, description="For `outdated`, the fact that it repeats.")

    @property
    def is_alarm(self) -> bool:
        return self.verdict in ("differs", "outdated")


class Alarm(Model):
    """A verdict that is an alarm, or a finding that no such verdict explains, at its place in a file."""

    key: str = Field(description="What it is about. The same wherever in its file the figure stands.")
    rule: str = Field(description="`differs`, `outdated`, or the finding's rule.")
    severity: Literal["error", "warning"]
    message: str
    finding: str | None = None
    file: str
    line: int | None
    column: int | None = Field(description="In characters, from 1.")
    end_column: int | None = Field(description="That of the character after the figure.")
    evidence: Evidence
    excused: Excuse | None = Field(None, description="What keeps it from failing the check.")


class DraftResult(CheckResult):
    """What drafts claim, what follows from that, and how each figure stands to the facts."""

    verdicts: tuple[Verdict, ...] = Field(description="One for each printed figure, in document order.")
    alarms: tuple[Alarm, ...]
