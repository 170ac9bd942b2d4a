"""Every JSON output by name, and the schema that describes them."""

from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from ..facts.claim import Claim
from ..facts.errors import UsageError
from ..facts.finding import Finding
from ..reports.changes import Change, ChangesResult
from ..reports.drafts.results import DraftResult, Verdict
from ..reports.export import ExportedFact, FactsResult
from ..reports.history import HistoryEntry, HistoryResult
from ..reports.outputs import CheckResult, ExtractResult, FindingsResult, Output, RunResult, SourcesResult
from ..reports.wide import WideResult, WideRow
from ..rules import Explanation, RuleInfo

DIALECT = "https://json-schema.org/draft/2020-12/schema"


class ExplainResult(Explanation, Output):
    """Why a fact has its status, or what a finding rests on."""


class RulesResult(Output):
    rules: tuple[RuleInfo, ...]


OBJECTS: dict[str, type[BaseModel]] = {
    "check": CheckResult,
    "verdicts": DraftResult,
    "extract": ExtractResult,
    "findings": FindingsResult,
    "explain": ExplainResult,
    "rules": RulesResult,
    "facts": FactsResult,
    "wide": WideResult,
    "history": HistoryResult,
    "changes": ChangesResult,
    "run": RunResult,
    "sources": SourcesResult,
}

LINES: tuple[type[BaseModel], ...] = (Claim, Finding, ExportedFact, WideRow, HistoryEntry, Verdict, Change)
"""What one line of JSON Lines can be."""


def json_schema(name: str | None = None) -> dict[str, Any]:
    if name is not None and name not in OBJECTS:
        raise UsageError(f"there is no output {name!r}; choose from {', '.join(OBJECTS)}")
    if name is not None:
        return {"$schema": DIALECT, **OBJECTS[name].model_json_schema(mode="serialization")}
    models = (*OBJECTS.values(), *LINES)
    references, definitions = models_json_schema([(model, "serialization") for model in models])
    return {"$schema": DIALECT, "title": "specproof", "anyOf": list(references.values()), **definitions}
