"""What changed between two versions of one source."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from ...facts.claim import POSSIBLE
from ..index.claims import Index
from ..index.entries import MOST_VALUES, Entry
from ..index.filing import Sheet
from ..rulebook.intervals import change_text, meaning_text
from ..wording import listed, metric_text
from .diagnosis import likely_causes
from .discrepancy import Discrepancy, Earlier, figures_of, gap_between
from .pairing import Paired, Topic, by_topic, pair_claims, renamed_products, same_value
from .reprints import unread_changes

FLIPS = 3
"""From this many changes between the same two values on, a page is flipping between two versions."""


class Changes(NamedTuple):
    discrepancies: list[Discrepancy]
    earlier: Earlier


class Step(NamedTuple):
    """From one version to the next."""

    old: Sheet
    new: Sheet
    paired: Paired


def find_revisions(index: Index) -> Changes:
    found: list[Discrepancy] = []
    earlier: dict[Entry, list[Entry]] = {}
    for history in (each for each in index.histories if len(each) > 1):
        steps = list(_steps(history, index))
        pairs = [pair for step in steps for pair in step.paired.pairs]
        for old, new in pairs:
            if values := [each for each in (old, *earlier.get(old, ())) if not same_value(each, new)]:
                earlier[new] = list(dict.fromkeys(values))[:MOST_VALUES]
        differences = _numbered(_differences(pairs, index))
        found += [*_with_flips(_by_row(differences, index)), *_comings_and_goings(steps, index)]
    return Changes(found, earlier)


def _stated(document: str, index: Index) -> list[Entry]:
    return [entry for entry in index.by_document[document] if entry.claim.is_evidence]


def _steps(history: Sequence[str], index: Index) -> Iterator[Step]:
    """A figure that vanishes is remembered, and paired with the one that later takes its place."""
    vanished: dict[Topic, list[Entry]] = {}
    for old, new in (pair for pair in pairwise(history) if pair[0] != pair[1]):
        olds, news = _stated(old, index), _stated(new, index)
        before, after = (
            by_topic(olds, index.bases, renamed_products(olds, news)),
            by_topic(news, index.bases, {}),
        )
        step = Paired([], [], [])
        for topic in sorted(before.keys() | after.keys()):
            pairs, gone, come = pair_claims(before.get(topic, []), after.get(topic, []), index.bases)
            returned = pair_claims(vanished.get(topic, []), come, index.bases)
            vanished[topic] = gone or returned.gone
            step = Paired(step.pairs + pairs + returned.pairs, step.gone + gone, step.come + returned.come)
        yield Step(index.sheets[old], index.sheets[new], step)


def _differences(pairs: Sequence[tuple[Entry, Entry]], index: Index) -> list[Discrepancy]:
    """160 to 164 may only add a digit, but not in a table whose other figures for the product moved too."""
    moved = [(old, new) for old, new in pairs if not same_value(old, new)]
    tables = {
        (new.product, new.document.id, new.claim.evidence.block) for _, new in moved if new.row is not None
    }
    found = []
    for old, new in pairs:
        is_alike = (
            old.claim.unit == new.claim.unit and old.basis == new.basis and old.magnitude != new.magnitude
        )
        is_whole = old.claim.value.isdecimal() and new.claim.value.isdecimal() and not old.claim.approximate
        if is_alike and is_whole and (new.product, new.document.id, new.claim.evidence.block) in tables:
            found.append(_changed(old, new, index))
        elif not _is_reprint(old, new, index) and (each := _difference(old, new, index)):
            found.append(each)
    return found


def _is_reprint(old: Entry, new: Entry, index: Index) -> bool:
    """Its document reports the change without the reading."""
    if min(old.claim.confidence, new.claim.confidence) >= POSSIBLE or same_value(old, new):
        return False
    changes = unread_changes(old.sheet, new.sheet, index.bases)
    return any(now.evidence.position == new.printed_at for _, now in changes)


def _difference(old: Entry, new: Entry, index: Index) -> Discrepancy | None:
    if not same_value(old, new):
        return _changed(old, new, index)
    if old.basis != new.basis:
        return _requalified(old, new, index)
    if old.magnitude == new.magnitude:
        return None
    finer = new.claim.last_place < old.claim.last_place
    summary = f"{new.label} was {old.text} and is now given {'more precisely ' * finer}as {new.text}"
    return Discrepancy("revision", "info", "more-precise" if finer else "restated", summary, [old, new])


def _numbered(differences: Sequence[Discrepancy]) -> list[Discrepancy]:
    """A page can go from one snapshot to another more than once."""
    times: Counter[tuple[Entry, ...]] = Counter()
    numbered = []
    for each in differences:
        pair = tuple(each.cited)
        turn = [str(times[pair])] if times[pair] else []
        numbered.append(replace(each, occasion=(*(entry.document.id for entry in pair), *turn)))
        times[pair] += 1
    return numbered


def _by_row(differences: Sequence[Discrepancy], index: Index) -> list[Discrepancy]:
    """A footnote added to a row's label requalifies the cells of a chip and all its kin at once."""
    rows: dict[object, Discrepancy] = {}
    found = []
    for each in differences:
        old, new = each.cited
        kin = index.products.origin(new.claim.subject_id, new.document.id)
        row = (each.occasion, kin, new.claim.evidence.block, new.row, new.metric, old.basis, new.basis)
        first = rows.setdefault(row, each) if each.rule == "requalified" and new.row else each
        found.append(each if first.id == each.id else replace(each, follows=first.id))
    return found


def _with_flips(differences: Sequence[Discrepancy]) -> Iterator[Discrepancy]:
    """A change and its reversal are two revisions. Any more between the same values are all the first."""
    between: dict[object, dict[tuple[str, ...], list[Discrepancy]]] = defaultdict(lambda: defaultdict(list))
    for each in differences:
        between[frozenset(entry.reading for entry in each.cited)][each.occasion].append(each)
    for changes in between.values():
        every = [each for same in changes.values() for each in same]
        if len(changes) < FLIPS:
            yield from every
            continue
        first, (was, now) = every[0], every[-1].cited
        count = f"{len(changes)} changes so far, the last to {now.text}"
        summary = f"{now.label} flips between {was.text} and {now.text} ({count})"
        cause = "The source serves two versions by turns"
        yield replace(first, summary=summary if first.rule == "changed" else first.summary, cause=cause)
        yield from (replace(each, follows=first.id) for each in every if each.id != first.id)


def _changed(old: Entry, new: Entry, index: Index) -> Discrepancy:
    doubt = index.bases.excuse(old, new) if old.basis != new.basis else None
    causes = [cause for cause in likely_causes(old, new.interval, index) if cause.startswith("×")]
    cause = (
        f"The old figure may have been a slip ({causes[0]})" if causes else "The publisher changed the figure"
    )
    why = (
        "The printed digits differ" if old.interval.overlaps(new.interval) else "The intervals do not overlap"
    )
    return Discrepancy(
        "revision",
        "info" if doubt else "warning",
        "changed",
        f"{new.label} changed from {old.text} to {new.text} ({change_text(old.magnitude, new.magnitude)})",
        cited=[old, new],
        replaced=[old],
        gap=gap_between(old.magnitude, new.magnitude),
        working=[meaning_text(old.claim), meaning_text(new.claim), why],
        cause=f"Not an alarm: {doubt}" if doubt else cause,
    )


def _requalified(old: Entry, new: Entry, index: Index) -> Discrepancy | None:
    inferred = {*old.claim.inferred, *new.claim.inferred}
    keys = sorted(
        k for k in old.qualifiers | new.qualifiers if old.qualifiers.get(k) != new.qualifiers.get(k)
    )
    steps = {key: (old.qualifiers.get(key), new.qualifiers.get(key)) for key in keys}
    steps = {key: step for key, step in steps.items() if all(step) or key not in inferred}
    if not steps:
        return None
    # A figure that turns out to be sparse is half of what its readers took it for.
    material = any(k in index.bases.data.factors and (all(s) or s[1] == "sparse") for k, s in steps.items())
    changes = listed(
        f"{key} from {was or 'unstated'} to {now or 'unstated'}" for key, (was, now) in steps.items()
    )
    kept = {key: value for key, value in new.claim.qualifiers.items() if key not in keys}
    what = metric_text(new.metric, kept, index.vocabulary)
    return Discrepancy(
        "revision",
        "warning" if material else "info",
        "requalified",
        f"{new.subject} {what} of {new.text} changed {changes}",
        cited=[old, new],
        replaced=[old],
        cause="The digits are the same, but what they stand for is not" if material else None,
    )


def _comings_and_goings(steps: Sequence[Step], index: Index) -> Iterator[Discrepancy]:
    """A figure that returns later, or that the other version prints under another name, is neither."""
    returned = {old for step in steps for old, new in step.paired.pairs if old.sheet is not step.old}
    for old, new, (_, gone, come) in steps:
        removed = [
            e for e in gone if e not in returned and old.times_printed(e.claim) > new.times_printed(e.claim)
        ]
        added = [e for e in come if new.times_printed(e.claim) > old.times_printed(e.claim)]
        for entries, verb, other in ((removed, "removed", new), (added, "added", old)):
            stated = {entry.product for entry in _stated(other.document.id, index)}
            for each in _listed_changes([entry for entry in entries if entry.is_sure], verb, stated):
                yield replace(each, occasion=(old.document.id, new.document.id))


def _listed_changes(
    entries: Sequence[Entry], verb: str, on_other_side: Collection[str]
) -> Iterator[Discrepancy]:
    """A note for each figure, or one for all the figures of a product that came or went."""
    whole: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        if entry.product in on_other_side:
            yield Discrepancy("revision", "info", verb, f"{entry.label} of {entry.text} was {verb}", [entry])
        else:
            whole[entry.product].append(entry)
    for first, *rest in whole.values():
        summary = f"{first.subject} was {verb}, with {len(rest) + 1} figure{'s' * bool(rest)}"
        yield Discrepancy("revision", "info", verb, summary, [first], further=figures_of(rest), concerns=rest)
