"""Claims in; checks, findings and facts out. Pure: no clock, network or database."""

from .analysis import analyse, as_corrected, update, whole
from .decisions.making import make_decision
from .facts.explanation import Explanation, explain
from .index.library import Library
from .listing import RuleInfo, list_rules
from .rulebook import Rulebook, load_rules

__all__ = [
    "Explanation",
    "Library",
    "RuleInfo",
    "Rulebook",
    "analyse",
    "as_corrected",
    "explain",
    "list_rules",
    "load_rules",
    "make_decision",
    "update",
    "whole",
]
