"""What a language model is asked, and what it said. No figure is taken from these: they only point at one."""

from typing import Literal, NamedTuple

from pydantic import Field

from .base import Model
from .claim import Stance


class Slot(Model):
    """A numbered figure of a request."""

    key: str = Field(description="The same in every version that keeps the figure, its labels and its notes.")
    printed: str
    words: str = Field(description="Its labels and the words beside it.")
    headings: str = ""


class Part(Model):
    """One request's share of a document."""

    text: str
    slots: tuple[Slot, ...] = Field(description="The first is `{1}` in the text.")


class View(Model):
    """One meaning that a model gives a figure."""

    subject: str
    metric: str
    qualifiers: dict[str, str] = Field(default_factory=dict)
    stance: Stance = "asserted"
    unit: str | None = Field(None, description="Which of the units printed near a bare number is its own.")
    unsure: bool = False


class Opinion(Slot):
    views: tuple[View, ...] = Field(description="Empty where what the model said of it could not be used.")


class NamedProduct(Model):
    name: str
    kind: Literal["chip", "system", "family"] = "chip"
    vendor: str | None = None
    variant_of: str | None = None
    built_of: str | None = None


class Reply(Model):
    """A line of `answers.jsonl`: the checked reply to one request."""

    model: str
    document: str = Field(description="The id of the document that was asked about, or that of the exam.")
    metrics: str = Field(description="A hash of the metrics that the model could choose from.")
    tokens: int = 0
    score: float | None = Field(None, description="For the exam: the F1 of the model's claims.")
    products: tuple[NamedProduct, ...] = ()
    opinions: tuple[Opinion, ...] = ()
    declined: tuple[str, ...] = Field((), description="The keys of the figures that are no claims.")
    order: int | None = None


class Hearing(NamedTuple):
    """What reading a document needs to know of models."""

    replies: tuple[Reply, ...]
    """On any of its versions, the oldest first."""
    part_characters: int


class Spending(Model):
    """What one run or call asked of a model."""

    model: str
    score: float | None = Field(None, description="In the exam, from 0 to 1; null if it was not taken.")
    requests: int = 0
    tokens: int = Field(0, description="Sent and received.")
    unanswered: int = Field(0, description="The parts that were left to the built-in reader.")
    problems: tuple[str, ...] = Field((), description="Why, a line for each cause.")

    @property
    def lines(self) -> tuple[str, ...]:
        requests = f"{self.requests} request{'s' * (self.requests != 1)}"
        return f"Model {self.model}: {requests}, {self.tokens:,} tokens.", *self.problems
