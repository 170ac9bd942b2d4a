"""A specification that changed in place, where the reader cannot tell whose it is.

Two versions print the same words around another number. That rests on no reading, and cites no claim.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from textwrap import shorten

from ...facts.claim import POSSIBLE, Claim, Figure, Seen
from ..index.bases import Comparer
from ..index.filing import Filing, Sheet
from ..index.groups import Group
from ..rulebook.intervals import change_text
from ..wording import file_name
from .discrepancy import Discrepancy, gap_between
from .pairing import have_other_ends

RULE = "changed-in-place"

MOST_CHANGES = 5
"""In one finding."""

LONGEST_LABELS = 60

Pair = tuple[Seen, Seen]


def reprint_discrepancies(group: Group, filing: Filing, bases: Comparer) -> Iterator[Discrepancy]:
    """What a document changed of the versions before it."""
    steps = {step for history in group.histories for step in pairwise(history.documents)}
    for old, new in sorted(step for step in steps if step[1] == group.document != step[0]):
        before, after = filing.sheet(old), filing.sheet(new)
        if after.document.trust == "none":
            continue
        rows: dict[object, list[Pair]] = defaultdict(list)
        for was, now in unread_changes(before, after, bases):
            rows[now.evidence.block, now.evidence.cell and now.evidence.cell[0]].append((was, now))
        for pairs in rows.values():
            for start in range(0, len(pairs), MOST_CHANGES):
                yield _discrepancy(pairs[start : start + MOST_CHANGES], before, after)


def unread_changes(before: Sheet, after: Sheet, bases: Comparer) -> list[Pair]:
    """None where most figures differ, as on a page that now describes a successor."""
    olds, news = before.by_wording, after.by_wording
    pairs = [(olds[key], new) for key, new in news.items() if key in olds]
    changed = [
        (old, new)
        for old, new in pairs
        if old.value != new.value and (have_other_ends(old, new) or not old.interval.overlaps(new.interval))
    ]
    if 2 * len(changed) > len(pairs):
        return []
    return [
        (old, new)
        for old, new in changed
        if not _are_read(old, new)
        and all(_is_specification(each, bases) for each in (old, new))
        and after.times_printed(old) < before.times_printed(old)
    ]


def _are_read(old: Seen, new: Seen) -> bool:
    """Both are claims that the products' own revisions can speak of, or that belong to two products."""
    if not (isinstance(old, Claim) and isinstance(new, Claim)):
        return False
    return min(old.confidence, new.confidence) >= POSSIBLE or old.subject_id != new.subject_id


def _is_specification(figure: Seen, bases: Comparer) -> bool:
    """One of the main figures of an accelerator or a system of them, in digits that are beyond doubt."""
    read: Mapping[str, str]
    if isinstance(figure, Claim):
        read = {**figure.qualifiers, "metric": figure.metric} if figure.is_evidence else {}
    else:
        is_ownerless = any(words in figure.reason for words in bases.data.ownerless)
        read = figure.guesses[0] if figure.guesses and is_ownerless else {}
    names = (read.get("metric"), f"{read.get('metric')}:{read.get('of')}")
    is_main = read.get("of") != "host" and any(name in bases.data.main for name in names)
    return is_main and not figure.labels.is_scanned


def _description(figure: Seen) -> str:
    """By the words that it stands under."""
    labels = figure.labels
    words = " | ".join((*labels.rows[:1], *labels.columns[:1])) or labels.heading
    return f"The figure under “{shorten(words, LONGEST_LABELS, placeholder='…')}”" if words else "A figure"


def _discrepancy(pairs: Sequence[Pair], before: Sheet, after: Sheet) -> Discrepancy:
    was, now = pairs[0]
    change = f"changed from {was.text} to {now.text} ({change_text(was.magnitude, now.magnitude)})"
    return Discrepancy(
        "revision",
        "warning",
        RULE,
        f"{_description(now)} in {file_name(after.document.location)} {change}",
        cited=[],
        shown=[Figure(**each.quantity_fields(), evidence=each.evidence) for pair in pairs for each in pair],
        gap=gap_between(was.magnitude, now.magnitude),
        occasion=(before.document.id, after.document.id),
        support=[f"Beside it, {old.text} changed to {new.text}" for old, new in pairs[1:]],
        cause="The publisher changed the figure. Whose it is could not be read for sure",
    )
