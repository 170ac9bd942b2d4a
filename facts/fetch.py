"""What was seen where and when, and the versions that follow from it."""

from datetime import UTC, datetime
from typing import Literal

from pydantic import Field

from .base import Model

DatedBy = Literal["given", "printed", "name", "fetch"]


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


class Fetch(Model):
    """A line of the fetch log: one location gave something else than the time before."""

    source: str
    origin: str
    """The source's own location at the time, which finds the source again after its id has changed."""
    location: str
    when: str
    outcome: Literal["document", "listing", "failed", "delisted"]
    sha256: str | None = Field(None, pattern=r"^[0-9a-f]{64}$")
    error: str | None = None
    date: str | None = None
    """When it was published, where a user, a feed or a commit says so."""
    last_answer: str | None = None
    """When the location last answered before this."""
    copy_of: str | None = None
    """The name of the file, for a copy that a user filed."""
    commit: str | None = None
    charset: str | None = Field(None, exclude_if=lambda charset: charset is None)
    """The one that the server declared, without which the snapshot could not be read again."""


class Link(Model):
    address: str
    date: str | None = None


class Visit(Model):
    """The last request to a location: what makes the next one conditional."""

    when: str
    good: str | None = None
    """When it last answered with a document or a listing."""
    sha256: str | None = None
    etag: str | None = None
    modified: str | None = None
    charset: str | None = Field(None, exclude_if=lambda charset: charset is None)
    links: tuple[Link, ...] | None = None
    """The entries of a listing, or the PDFs that a discovered page links to."""
    base: str | None = None
    """The address that held those links, after redirects."""
    recipe: str | None = None
    """A hash of the settings that picked those links."""


class Version(Model):
    """One document's place in time."""

    document: str
    sha256: str
    source: str
    series: str
    position: int = Field(description="Its place in the series; the oldest is 0.")
    location: str
    fetched: str = Field(description="When it was first fetched or filed: ISO 8601, in UTC.")
    date: str | None = Field(description="From when it is known to have stood: YYYY, YYYY-MM or YYYY-MM-DD.")
    dated_by: DatedBy | None

    @property
    def known_by(self) -> str:
        """An undated document is at least as old as our copy of it."""
        return self.date or self.fetched[:10]
