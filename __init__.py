"""Proofreads the numbers that hardware vendors publish.

The names in `__all__` are the whole public API. They load on first use, so importing this is free.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .facts.claim import Claim
    from .facts.errors import SpecproofError
    from .facts.finding import Finding
    from .flows.check import check, extract
    from .flows.queries import Workspace
    from .reports.export import ExportedFact
    from .reports.history import HistoryResult
    from .reports.outputs import CheckResult, ExtractResult

__version__ = "0.1.0"

__all__ = [
    "CheckResult",
    "Claim",
    "ExportedFact",
    "ExtractResult",
    "Finding",
    "HistoryResult",
    "SpecproofError",
    "Workspace",
    "check",
    "extract",
]

_HOMES = {
    "CheckResult": ".reports.outputs",
    "Claim": ".facts.claim",
    "ExportedFact": ".reports.export",
    "ExtractResult": ".reports.outputs",
    "Finding": ".facts.finding",
    "HistoryResult": ".reports.history",
    "SpecproofError": ".facts.errors",
    "Workspace": ".flows.queries",
    "check": ".flows.check",
    "extract": ".flows.check",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_HOMES[name], __name__), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
