"""How each source is doing, and what a run found that the one before it had not."""

from typing import Literal

from pydantic import Field

from .base import Model
from .extraction import Trust
from .finding import Fact, Finding
from .opinions import Spending

Condition = Literal["ok", "failing", "partial", "empty", "pending", "paused"]
NEEDING_ATTENTION = ("failing", "partial", "empty")


class SourceHealth(Model):
    id: str
    location: str
    status: Condition = Field(
        description="`partial`: some of its documents fail. `empty`: it has never given a claim. "
        "`pending`: it has not been fetched yet."
    )
    trust: Trust = "full"
    last_good: str | None = Field(None, description="When it last gave a usable answer: ISO 8601, in UTC.")
    failing_since: str | None = None
    documents: int = 0
    versions: int = 0
    claims: int = Field(0, description="In the newest good version of each of its documents.")
    error: str | None = None
    withheld: dict[str, str] = Field(
        default_factory=dict,
        description="Why, by location, a newest version is held back until it is accepted.",
    )

    @property
    def needs_attention(self) -> bool:
        return self.status in NEEDING_ATTENTION


class NewProduct(Model):
    id: str
    name: str
    facts: tuple[Fact, ...]


class News(Model):
    when: str
    since: str | None = Field(None, description="When the run before this one ended; null for the first.")
    products: tuple[NewProduct, ...] = ()
    revisions: tuple[Finding, ...] = Field((), description="New findings about changed figures.")
    findings: tuple[Finding, ...] = Field((), description="The other new findings.")
    failing: tuple[SourceHealth, ...] = Field(
        (), description="Every source that needs attention, new or not."
    )
    newly_failing: tuple[str, ...] = Field((), description="The ids of those that did not at the last run.")
    recovered: tuple[str, ...] = Field((), description="The ids of sources that work again.")
    model: Spending | None = Field(None, description="What the run asked of a language model.")

    @property
    def is_empty(self) -> bool:
        return not (self.products or self.revisions or self.findings or self.failing or self.recovered)
