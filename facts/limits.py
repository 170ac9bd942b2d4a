"""How much a document may cost. Each field is a setting under `[limits]`."""

from pydantic import PositiveFloat, PositiveInt

from .base import Model
from .errors import DocumentError


class Limits(Model):
    max_megabytes: PositiveFloat = 100
    max_pages: PositiveInt = 2000
    max_nesting: PositiveInt = 5000
    parse_seconds: PositiveFloat = 60
    parse_seconds_per_page: PositiveFloat = 1
    parse_seconds_per_scan: PositiveFloat = 120
    parse_megabytes: PositiveInt = 2000

    @property
    def max_bytes(self) -> int:
        return int(self.max_megabytes * 1_000_000)


def over_limit(what: str, setting: str) -> DocumentError:
    """The refusal for a document that is too large: `over_limit("2000 pages", "max_pages")`."""
    return DocumentError(f"over the limit of {what} (setting limits.{setting})")
