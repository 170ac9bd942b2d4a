"""The rules for what a document says about its own figures."""

from .checking import RULES, check_statements

__all__ = ["RULES", "check_statements"]
