"""Rule files, and the exact arithmetic in which their equations are worked."""

from .loading import Rulebook, load_rules

__all__ = ["Rulebook", "load_rules"]
