"""The Jinja2 environment, in which whatever a document says stays text."""

from functools import cache
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from ...facts.claim import shown_confidence
from ..inert import printable
from ..wording import counted

TEMPLATES = Path(__file__).with_name("templates")


def _printable(value: object) -> object:
    """HTML is also printed to terminals, and a direction override would reorder the digits beside it."""
    if isinstance(value, str) and not isinstance(value, Markup):
        return printable(value)
    return "" if value is None else value


def moment(timestamp: str) -> str:
    """An ISO 8601 time in UTC, to the minute. A plain date stays as it is."""
    return f"{timestamp[:10]} {timestamp[11:16]} UTC" if len(timestamp) >= 16 else timestamp


def sentence(text: str) -> str:
    """With a capital, unless it starts with a name such as `brief.pdf` or `p150`."""
    first = text.partition(" ")[0].rstrip(":,").replace("-", "")
    return text[0].upper() + text[1:] if first.isalpha() and first.islower() else text


def web_address(location: str) -> str | None:
    """A location that is safe to link to: no `javascript:`, `data:` or `file:`."""
    return location if location.lower().startswith(("http://", "https://")) else None


def short_name(location: str) -> str:
    """A file's name, or an address's host and last step."""
    if not web_address(location):
        return PurePosixPath(location.replace("\\", "/")).name or location
    try:
        parts = urlsplit(location)
    except ValueError:
        return location
    last = unquote(PurePosixPath(parts.path).name)
    return f"{parts.hostname} › {last}" if last else parts.hostname or location


@cache
def stylesheet(*names: str) -> Markup:
    return Markup("".join((TEMPLATES / name).read_text(encoding="utf-8") for name in names))


@cache
def environment(*folders: Path) -> Environment:
    """Templates come from `folders` first, then from the shared ones."""
    templates = Environment(
        loader=FileSystemLoader([*folders, TEMPLATES]),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_printable,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters.update(
        {f.__name__: f for f in (counted, moment, sentence, short_name, shown_confidence, web_address)}
    )
    templates.globals["stylesheet"] = stylesheet
    return templates
