"""What a new decision is about."""

from collections.abc import Sequence
from typing import NamedTuple

from ...facts.analysis import Analysis
from ...facts.claim import Claim, Subject
from ...facts.decision import Anchor
from ...facts.errors import UsageError
from ...facts.names import Names, find_subjects
from ...facts.vocabulary import Vocabulary
from ..wording import metric_text

Fields = dict[str, str]


class About(NamedTuple):
    target: str
    given: Fields
    matched: Fields
    anchors: Sequence[Anchor] = ()


def summary_of(subject: str, claim: Claim, vocabulary: Vocabulary) -> str:
    return f"{subject} {metric_text(claim.metric, claim.qualifiers, vocabulary)} {claim.text}"


def named_subject(analysis: Analysis, name: str, vocabulary: Vocabulary) -> Subject | None:
    found = find_subjects(name, analysis.subjects, Names(vocabulary))
    if len(found) > 1:
        raise UsageError(f"{name!r} names several products: {', '.join(each.name for each in found)}")
    return found[0] if found else None
