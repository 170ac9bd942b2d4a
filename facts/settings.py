"""What `specproof.toml` holds: the watchlist and the settings."""

import datetime
import re
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    JsonValue,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    field_validator,
    model_validator,
)

from .address import Address, redacted, variables_in
from .base import Model
from .extraction import Trust
from .limits import Limits

FORMAT = 2
"""The version of a workspace's files. It rises only when an older release would misread them."""

MODEL_KEY = "SPECPROOF_MODEL_KEY"
PART_CHARACTERS = 16_000

SourceKind = Literal["auto", "feed", "sitemap", "index", "git", "copies"]


def calendar_date(value: object) -> str:
    """YYYY, YYYY-MM or YYYY-MM-DD, from a string or from TOML's own dates and integers."""
    text = str(value)
    try:
        if re.fullmatch(r"[0-9]{4}(-[0-9]{2}){0,2}", text):
            datetime.date.fromisoformat(f"{text}-01-01"[:10])
            return text
    except ValueError:
        pass
    raise ValueError(f"{text!r} is not a date; write YYYY, YYYY-MM or YYYY-MM-DD")


class Source(Model):
    id: Annotated[str, Field(min_length=1), AfterValidator(redacted)]
    location: Address = Address("")
    """An address, or a path that counts from the workspace's folder."""
    kind: SourceKind = "auto"
    """`auto` goes by the content. A source of `copies` is never fetched: its versions are filed by hand."""
    pattern: str | None = None
    """A regular expression that the links of a listing, or the files of a folder, must contain."""
    path: str | None = None
    """The file in a git repository."""
    branch: str | None = Field(None, pattern=r"^[^-]")
    publisher: str | None = None
    trust: Trust = "full"
    series: str | None = None
    date: Annotated[str, BeforeValidator(calendar_date)] | None = None
    """Of the first version that is fetched."""
    headers: dict[str, str] = Field(default_factory=dict, repr=False)
    """Sent to the source's own site, and to no other."""
    browser: bool = False
    history: bool = False
    """Earlier versions are taken from the web archive."""
    paused: bool = False
    model: bool = True
    """Whether its text may be sent to the workspace's language model."""

    @model_validator(mode="before")
    @classmethod
    def _defaults(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        name = "/".join(str(data[key]) for key in ("location", "path") if data.get(key))
        return {"id": name or "unnamed", "kind": "git" if data.get("path") else "auto", **data}

    @field_validator("pattern")
    @classmethod
    def _compiles(cls, pattern: str | None) -> str | None:
        try:
            re.compile(pattern or "")
        except re.error as error:
            raise ValueError(f"not a regular expression: {error}") from None
        return pattern

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if not self.location.written and self.kind != "copies":
            raise ValueError("a source needs a location")
        if (self.kind == "git") != bool(self.path):
            raise ValueError("a git source, and no other, has a path: the file in the repository")
        if self.kind == "index" and not self.pattern:
            raise ValueError("an index page needs a pattern that picks its links")
        if self.kind in ("feed", "sitemap", "index") and not self.location.is_web:
            raise ValueError(f"the location of a {self.kind} starts with http:// or https://")
        if (self.headers or self.browser or self.history) and (self.path or not self.location.is_web):
            raise ValueError("headers, browser and history are for a web address")
        if self.history and (self.headers or self.location.has_secret):
            raise ValueError(
                "an address with a secret or headers is not told to an archive; leave out history"
            )
        if self.history and (self.kind != "auto" or self.pattern):
            raise ValueError("history is for one document's address, not for a listing")
        return self

    @property
    def variables(self) -> list[str]:
        return variables_in(" ".join([self.location.written, *self.headers.values()]))

    @property
    def origin(self) -> str:
        """The location of the source's own document or listing, as the fetch log spells it."""
        location = str(self.location)
        return f"{location.rstrip('/')}/{self.path}" if self.path else location or self.id


class FetchSettings(Model):
    timeout_seconds: PositiveFloat = 30
    total_seconds: PositiveFloat = 300
    retries: NonNegativeInt = 2
    backoff_seconds: NonNegativeFloat = 1
    max_wait_seconds: NonNegativeFloat = 60
    delay_seconds: NonNegativeFloat | None = None
    """Between two requests to one host. Unset, it is a second, and nothing for this machine."""
    max_links: PositiveInt = 50
    max_linked_pdfs: NonNegativeInt = 5
    max_commits: PositiveInt = 200
    archive: str = Field("https://web.archive.org/web/", pattern=r"^https?://")
    max_captures: int = Field(50, ge=2)
    chromium: str | None = None
    contact: str | None = Field(None, pattern=r"^[ -~]+$")


class NotifySettings(Model):
    urls: tuple[str, ...] = Field((), repr=False)
    heartbeat: Address | None = None


class ModelSettings(Model):
    name: str = Field(min_length=1)
    url: str
    """Of an OpenAI-compatible API, up to `/chat/completions`. There is no default to send text to."""
    budget_tokens: PositiveInt = 1_000_000
    """For one run or call."""
    parallel_requests: PositiveInt = 4
    timeout_seconds: PositiveFloat = 300
    retries: NonNegativeInt = 2
    part_characters: int = Field(PART_CHARACTERS, ge=1000)
    reply_tokens: PositiveInt = 16_000
    options: dict[str, JsonValue] = Field(default_factory=dict)
    """Further fields of each request."""

    @field_validator("url")
    @classmethod
    def _is_plain(cls, url: str) -> str:
        if not re.fullmatch(r"https?://[^\s/@?#]+(/[^\s?#]*)?", url):
            raise ValueError(
                f"write an address such as http://localhost:11434/v1, and any key in ${MODEL_KEY}"
            )
        return url.rstrip("/").removesuffix("/chat/completions")


class Settings(Model):
    format: Literal[1, 2] = 2
    limits: Limits = Field(default_factory=Limits)
    fetch: FetchSettings = Field(default_factory=FetchSettings)
    notify: NotifySettings = Field(default_factory=NotifySettings)
    model: ModelSettings | None = None
    sources: tuple[Source, ...] = ()

    @field_validator("sources")
    @classmethod
    def _ids_differ(cls, sources: tuple[Source, ...]) -> tuple[Source, ...]:
        """What two clones have both added counts once."""
        by_id: dict[str, Source] = {}
        for source in sources:
            if by_id.setdefault(source.id, source) != source:
                raise ValueError(f"two sources have the id {source.id!r}; give one another, or remove it")
        return tuple(by_id.values())
