"""The rule files' equations, tried on stated figures."""

from .derivations import Attempts, try_rules
from .failures import Witnesses, failure_discrepancies
from .trials import Trial

__all__ = ["Attempts", "Trial", "Witnesses", "failure_discrepancies", "try_rules"]
