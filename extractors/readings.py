"""What a reader says of a figure. The built-in reader, a language model and a reviewer all speak this."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ..facts.claim import BUILT_IN, Stance, Subject
from .figures.passages import Figure


@dataclass(frozen=True, slots=True)
class Reading:
    """One meaning of a figure. A cell under "FP16/BF16", or merged across two products, has several."""

    subject: Subject
    metric: str
    confidence: float
    reason: str
    qualifiers: Mapping[str, str] = field(default_factory=dict)
    inferred: tuple[str, ...] = ()
    stance: Stance = "asserted"
    part: Subject | None = None
    """For a count of named products, that product."""
    reader: str = BUILT_IN


class Answer(NamedTuple):
    """A figure with its readings or, without any, with why it is no claim."""

    figure: Figure
    readings: tuple[Reading, ...] = ()
    refusal: str = ""
    guesses: tuple[dict[str, str], ...] = ()
    """What else it may be, the likeliest first. Each holds the fields that a correction would give."""
