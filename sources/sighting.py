"""What polling a source returns: plain values, which any worker can send back."""

import hashlib
from dataclasses import dataclass, field
from typing import Literal

from ..facts.fetch import Visit, now
from .files import printable


@dataclass(frozen=True)
class Sighting:
    location: str
    outcome: Literal["document", "listing", "failed"]
    visit: Visit
    content: bytes | None = None
    """Left out where the workspace has these bytes already."""
    error: str | None = None
    date: str | None = None
    commit: str | None = None


@dataclass
class Poll:
    sightings: list[Sighting] = field(default_factory=list)
    listed: set[str] | None = None
    """Every location that the source holds now, if its listing could be read."""
    notice: str | None = None
    """Something to tell the user that is no failure."""

    @property
    def size(self) -> int:
        return sum(len(sighting.content or b"") for sighting in self.sightings)


def seen(location: str, content: bytes, last: Visit | None, **details: object) -> Sighting:
    sha256, when = hashlib.sha256(content).hexdigest(), now()
    visit = Visit.model_validate({"when": when, "good": when, "sha256": sha256, **details})
    return Sighting(location, "document", visit, None if last and last.sha256 == sha256 else content)


def seen_again(location: str, last: Visit) -> Sighting:
    visit = last.model_copy(update={"when": now(), "good": now()})
    return Sighting(location, "document" if last.sha256 else "listing", visit)


def listed(location: str, **details: object) -> Sighting:
    return Sighting(location, "listing", Visit.model_validate({"when": now(), "good": now(), **details}))


def missed(location: str, cause: object, last: Visit | None) -> Sighting:
    visit = last.model_copy(update={"when": now()}) if last else Visit(when=now())
    return Sighting(location, "failed", visit, error=printable(" ".join(str(cause).split())))
