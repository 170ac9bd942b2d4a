"""What was seen where and when, and the versions that follow from it."""

from datetime import UTC, datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from .address import redacted, redacted_text
from .base import Model

DatedBy = Literal["given", "printed", "name", "fetch"]


TIME = "%Y-%m-%dT%H:%M:%SZ"

Location = Annotated[str, AfterValidator(redacted)]
Message = Annotated[str, AfterValidator(redacted_text)]
"""These two lose their secrets as they are read, those that an earlier release has logged too."""


def now() -> str:
    return datetime.now(UTC).strftime(TIME)


class Fetch(Model):
    """A line of the fetch log: one location gave something else than the time before."""

    source: Location
    origin: Location
    """The source's own location at the time, which finds the source again after its id has changed."""
    location: Location
    when: str
    outcome: Literal["document", "listing", "failed", "delisted", "accepted", "removed", "clock"]
    """A user has `accepted` a withheld version. A source was `removed`. A run had a fast `clock`."""
    sha256: str | None = Field(None, pattern=r"^[0-9a-f]{64}$")
    error: Message | None = None
    date: str | None = None
    """When it was published, where a user, a feed, a commit or an archive says so."""
    last_answer: str | None = None
    """When the location last answered before this."""
    copy_of: str | None = None
    """The name of the file, for a copy that a user filed."""
    commit: str | None = None
    capture: str | None = None
    """When a web archive fetched it."""
    charset: str | None = None
    """The one that the server declared, without which the snapshot could not be read again."""
    gap: Message | None = None
    """What the browser had to draw the page without."""
    corrects: str | None = None
    """The time that the fast clock showed."""
    order: int | None = None
    """Above that of every line that its writer could see. Format 1 has none, and goes by the file's order."""

    @property
    def is_filed(self) -> bool:
        """It was not fetched from the source, and so says nothing of the source's health."""
        return bool(self.copy_of or self.capture)


class Link(Model):
    address: str
    date: str | None = None
    stamp: str | None = None
    """Changes when the listing says that the document has."""
    is_secret: bool = False
    secret: str | None = Field(None, exclude=True, repr=False)
    """The address with its secret. It is never written down."""

    @property
    def is_usable(self) -> bool:
        return bool(self.secret) or not self.is_secret


class Visit(Model):
    """The last request to a location: what makes the next one conditional."""

    when: str
    good: str | None = None
    """When it last answered with a document or a listing."""
    turn: int = 0
    """Counts the source's polls, and so tells which of its links has waited longest."""
    stamp: str | None = None
    sha256: str | None = None
    kept: str | None = None
    """The snapshot that stands for those bytes: they themselves, or earlier ones with the same figures."""
    streak: int = 0
    """How many runs in a row have found those figures."""
    churn: int = 0
    """How many runs in a row have each found other bytes."""
    etag: str | None = None
    modified: str | None = None
    at: str | None = None
    """A hash of the address that gave those two, after redirects."""
    charset: str | None = None
    links: tuple[Link, ...] | None = None
    """The entries of a listing, or the files that a discovered page links to."""
    parts: tuple[Link, ...] | None = None
    """The sitemaps that a sitemap lists."""
    is_empty: bool = False
    base: str | None = None
    """The site that held those links, after redirects."""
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
    is_return: bool = Field(False, description="The page has gone back to the figures of an earlier version.")

    @property
    def known_by(self) -> str:
        """An undated document is at least as old as our copy of it."""
        return self.date or self.fetched[:10]
