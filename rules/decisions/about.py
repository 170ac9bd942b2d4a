"""What a new decision is about."""

from collections.abc import Sequence
from typing import NamedTuple

from ...facts.analysis import Analysis
from ...facts.claim import Claim, Subject
from ...facts.decision import Anchor
from ...facts.errors import UsageError
from ...facts.names import Names, find_subjects
from ...facts.vocabulary import Vocabulary

Fields = dict[str, str]


class About(NamedTuple):
    target: str
    given: Fields
    matched: Fields
    anchors: Sequence[Anchor] = ()


def summary_of(subject: str, claim: Claim) -> str:
    basis = (f"per {value}" if name == "per" else value for name, value in claim.qualifiers.items())
    return " ".join((subject, *(word.replace("_", " ") for word in basis), claim.metric, claim.text))


def named_subject(analysis: Analysis, name: str, vocabulary: Vocabulary) -> Subject | None:
    found = find_subjects(name, analysis.subjects, Names(vocabulary))
    if len(found) > 1:
        raise UsageError(f"{name!r} names several products: {', '.join(each.name for each in found)}")
    return found[0] if found else None
