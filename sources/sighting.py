"""What polling a source returns: plain values, which any worker can send back."""

import hashlib
from dataclasses import dataclass, field
from typing import Literal

from ..facts.fetch import Fetch, Visit, now
from .files import printable

MAX_POLL_BYTES = 300_000_000
"""Polling stops here, and goes on in the next batch or run."""


@dataclass(frozen=True)
class Sighting:
    location: str
    outcome: Literal["document", "listing", "failed"]
    visit: Visit
    content: bytes | None = field(default=None, repr=False)
    """Left out where the workspace has seen these bytes already."""
    error: str | None = None
    date: str | None = None
    commit: str | None = None
    capture: str | None = None
    gap: str | None = None
    stand_in: Fetch | None = None
    """A held document with the same figures, in whose favour these bytes are dropped."""


@dataclass
class Poll:
    sightings: list[Sighting] = field(default_factory=list)
    listed: set[str] | None = None
    """The locations that the source holds now, if its listing could be read."""
    notice: str | None = None
    """Something to tell the user that is no failure."""
    is_whole: bool = True
    """False while some of the listing's parts or pages, which may list more, have never been read."""
    is_empty: bool = False

    @property
    def size(self) -> int:
        return sum(len(sighting.content or b"") for sighting in self.sightings)


def seen(location: str, content: bytes, last: Visit | None, **details: object) -> Sighting:
    sha256, when = hashlib.sha256(content).hexdigest(), now()
    visit = Visit.model_validate({"when": when, "good": when, "sha256": sha256, **details})
    if last and (last.sha256, last.charset) == (sha256, visit.charset):
        return Sighting(location, "document", visit.model_copy(update={"kept": last.kept}))
    return Sighting(location, "document", visit, content)


def seen_again(location: str, last: Visit) -> Sighting:
    visit = last.model_copy(update={"when": now(), "good": now()})
    return Sighting(location, "document" if last.sha256 else "listing", visit)


def listed(location: str, **details: object) -> Sighting:
    return Sighting(location, "listing", Visit.model_validate({"when": now(), "good": now(), **details}))


def missed(location: str, cause: object, last: Visit | None) -> Sighting:
    visit = last.model_copy(update={"when": now()}) if last else Visit(when=now())
    return Sighting(location, "failed", visit, error=printable(" ".join(str(cause).split())))
