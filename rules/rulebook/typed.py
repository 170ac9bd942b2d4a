"""Figures and qualifiers as a person types them, in a rule file or a decision."""

import re

from ...facts.errors import UsageError
from ...facts.quantity import Quantity
from ...facts.vocabulary import Vocabulary


def written(text: str, vocabulary: Vocabulary) -> Quantity:
    """A figure as a rule file or a reviewer writes it: "31.1 TB", "72"."""
    value, _, unit = text.strip().partition(" ")
    if re.fullmatch(r"[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]+)?", value):
        value = value.replace(",", "")
    return vocabulary.quantity(value, unit.strip())


def check_qualifier(key: str, value: str, vocabulary: Vocabulary) -> None:
    """Raises UsageError for a qualifier or value that no claim can have."""
    known = set(vocabulary.qualifiers.get(key, ())) | set(vocabulary.parts if key in ("of", "per") else ())
    if not known:
        raise UsageError(f"there is no qualifier {key!r}")
    if value and value not in known:
        raise UsageError(f"{key} cannot be {value!r}; it is one of {', '.join(sorted(known))}")
