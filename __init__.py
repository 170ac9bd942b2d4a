"""Proofreads the numbers that hardware vendors publish.

The names in `__all__` are the whole public API. They load on first use, so importing this is free.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .facts.claim import Claim, Subject
    from .facts.errors import SpecproofError
    from .facts.finding import Finding
    from .flows.check import check, extract
    from .flows.queries import Workspace
    from .reports.changes import ChangesResult
    from .reports.drafts.results import DraftResult, Verdict
    from .reports.export import ExportedFact
    from .reports.history import HistoryResult
    from .reports.outputs import CheckResult, ExtractResult
    from .reports.wide import WideRow

__version__ = "0.1.0"

__all__ = [
    "ChangesResult",
    "CheckResult",
    "Claim",
    "DraftResult",
    "ExportedFact",
    "ExtractResult",
    "Finding",
    "HistoryResult",
    "SpecproofError",
    "Subject",
    "Verdict",
    "WideRow",
    "Workspace",
    "check",
    "extract",
]

_HOMES = {
    "ChangesResult": ".reports.changes",
    "CheckResult": ".reports.outputs",
    "Claim": ".facts.claim",
    "DraftResult": ".reports.drafts.results",
    "ExportedFact": ".reports.export",
    "ExtractResult": ".reports.outputs",
    "Finding": ".facts.finding",
    "HistoryResult": ".reports.history",
    "SpecproofError": ".facts.errors",
    "Subject": ".facts.claim",
    "Verdict": ".reports.drafts.results",
    "WideRow": ".reports.wide",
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
