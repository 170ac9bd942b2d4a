"""The shape of every JSON output. Fields may be added; none changes its name or meaning."""

from typing import Literal, Self

from pydantic import ConfigDict, Field

from ..facts.analysis import Analysis
from ..facts.base import Model
from ..facts.claim import Claim, Subject, Unplaced
from ..facts.decision import StaleDecision
from ..facts.extraction import DocumentInfo
from ..facts.finding import Check, Fact, Finding
from ..facts.news import News, SourceHealth
from ..facts.opinions import Spending


class Output(Model):
    """What `--format json` prints: one object that says which version of the schema it follows."""

    model_config = ConfigDict(
        serialize_by_alias=True, validate_by_name=True, json_schema_serialization_defaults_required=True
    )

    schema_version: Literal[1] = Field(default=1, alias="schema")


class ExtractResult(Output):
    """What each document claims."""

    documents: tuple[DocumentInfo, ...]
    subjects: tuple[Subject, ...]
    claims: tuple[Claim, ...]
    measurements: tuple[Claim, ...] = Field(description="Benchmark results, which specify nothing.")
    unplaced: tuple[Unplaced, ...]
    model: Spending | None = Field(None, description="What was asked of a language model, if one was named.")

    @classmethod
    def of(cls, analysis: Analysis, model: Spending | None = None) -> Self:
        parts = {name: part for name, part in analysis if name in cls.model_fields}
        parts["claims"] = [claim for claim in analysis.claims if claim.stance != "measured"]
        parts["measurements"] = [claim for claim in analysis.claims if claim.stance == "measured"]
        return cls(**parts, model=model)


class CheckResult(ExtractResult):
    """What the documents claim, and what follows from it."""

    checks: tuple[Check, ...]
    findings: tuple[Finding, ...]
    facts: tuple[Fact, ...]


class FindingsResult(Output):
    """A workspace's findings, and the documents that they cite."""

    findings: tuple[Finding, ...]
    documents: tuple[DocumentInfo, ...]
    stale_decisions: tuple[StaleDecision, ...] = Field(description="Decisions that are not applied, and why.")


class RunResult(Output):
    """What one run did and found."""

    news: News
    polled: int = Field(description="How many sources were asked.")
    parsed: int = Field(description="How many documents had to be read.")
    open_alarms: int
    report: str = Field(description="The path of the HTML report.")
    undelivered: tuple[str, ...] = Field(description="Why notifications are still owed, a line a target.")


class SourcesResult(Output):
    """How each source of the watchlist is doing."""

    sources: tuple[SourceHealth, ...]
