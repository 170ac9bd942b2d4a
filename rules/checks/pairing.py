"""Which claim of one version became which claim of the next."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from ...facts.names import words_of
from ...facts.quantity import Quantity
from ..index.bases import Comparer
from ..index.entries import Entry
from .discrepancy import gap_between

Test = Callable[[Entry, Entry], bool]
Topic = tuple[str, ...]
"""A product, a metric, and the qualifiers that no revision changes."""

MOST_CLAIMS = 200
"""Of one metric of one product, that are paired by more than their exact wording."""

UNCHANGED_SHARE = Fraction(1, 3)
"""Of its figures, that a product must keep under a like name to be the same product."""


class Paired(NamedTuple):
    pairs: list[tuple[Entry, Entry]]
    gone: list[Entry]
    come: list[Entry]


def by_topic(
    entries: Iterable[Entry], bases: Comparer, renamed: Mapping[str, str]
) -> dict[Topic, list[Entry]]:
    groups: dict[Topic, list[Entry]] = defaultdict(list)
    for entry in entries:
        per, of, format_ = (entry.qualifiers.get(key, "") for key in ("per", "of", "format"))
        product = renamed.get(entry.product, entry.product)
        groups[product, entry.metric, per, of, bases.data.parents.get(format_, format_)].append(entry)
    return groups


def same_value(old: Entry, new: Entry) -> bool:
    """No truncation or binary prefix excuses a change. The same digits in GB and GiB only mend the unit."""
    if old.claim.dimension != new.claim.dimension:
        return False
    if have_other_ends(old.claim, new.claim):
        return False
    digits = {(entry.claim.value, entry.claim.unit.replace("i", "")) for entry in (old, new)}
    return len(digits) == 1 or old.interval.overlaps(new.interval)


def have_other_ends(old: Quantity, new: Quantity) -> bool:
    """ "Over 10" and "over 20" overlap, and so may two ranges, yet one does not restate the other."""
    if old.bound and old.bound == new.bound:
        return not old.model_copy(update={"bound": None}).interval.overlaps(
            new.model_copy(update={"bound": None}).interval
        )
    are_ranges = old.low is not None and new.low is not None and old.unit == new.unit
    return are_ranges and old.magnitude != new.magnitude


def renamed_products(before: Sequence[Entry], after: Sequence[Entry]) -> dict[str, str]:
    """The new id of each product that goes on under another name."""
    olds, news = _by_product(before), _by_product(after)
    gone, come = ([key for key in ours if key not in theirs] for ours, theirs in ((olds, news), (news, olds)))
    fits = [
        (-kept, old, new)
        for old in gone[:MOST_CLAIMS]
        for new in come[:MOST_CLAIMS]
        if (kept := _kept_figures(olds[old], news[new]))
    ]
    renamed: dict[str, str] = {}
    for _, old, new in sorted(fits):
        if old not in renamed and new not in renamed.values():
            renamed[old] = new
    return renamed


def _by_product(entries: Sequence[Entry]) -> dict[str, list[Entry]]:
    found: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        found[entry.product].append(entry)
    return dict(found)


def _kept_figures(old: Sequence[Entry], new: Sequence[Entry]) -> int:
    """None unless they are one product. A successor in its place has another name and other figures."""
    if not _are_named_alike(old[0].subject, new[0].subject):
        return 0
    was, now = ({(entry.metric, entry.magnitude) for entry in each} for each in (old, new))
    return len(was & now) if len(was & now) >= UNCHANGED_SHARE * min(len(was), len(now)) else 0


def _are_named_alike(one: str, other: str) -> bool:
    """Every model number of one is in the other, whole or with more than a variant's letter after it."""

    def is_in(number: str, words: Sequence[str]) -> bool:
        return any(re.fullmatch(re.escape(number) + r"([^\W\d].+)?", word) for word in words)

    numbers = [[word for word in words_of(name) if not word.isalpha()] for name in (one, other)]
    return any(
        ours and all(is_in(each, theirs) for each in ours) for ours, theirs in (numbers, numbers[::-1])
    )


def pair_claims(before: Sequence[Entry], after: Sequence[Entry], bases: Comparer) -> Paired:
    """Pairs one topic's claims, the surest pairs first."""
    words = {entry: wording(entry) for entry in (*before, *after)}
    waiting: dict[object, list[Entry]] = defaultdict(list)
    for entry in reversed(after):
        waiting[entry.basis, entry.ends, words[entry]].append(entry)
    pairs, olds = [], []
    for entry in before:
        if same := waiting.get((entry.basis, entry.ends, words[entry])):
            pairs.append((entry, same.pop()))
        else:
            olds.append(entry)
    paired = {new for _, new in pairs}
    left = Paired(pairs, olds, [entry for entry in after if entry not in paired])
    versions = _Versions(before, after, bases)
    for test in versions.tests(words, left.come) if left.gone and left.come else ():
        left = _paired_by(test, left)
    mended = [(old, kept) for old in left.gone[:MOST_CLAIMS] if (kept := versions.only_value_left(old))]
    settled = {old for old, _ in mended}
    return Paired(
        left.pairs + mended,
        [old for old in left.gone if old not in settled and not versions.is_stated(old, after)],
        [new for new in left.come if not versions.is_stated(new, before)],
    )


def wording(entry: Entry) -> str:
    """What stands around the figure: its row's label, or its sentence without the digits."""
    return "".join(words_of(entry.claim.row_label or re.sub(r"\d", "", entry.claim.evidence.quote)))


def _paired_by(test: Test, left: Paired) -> Paired:
    pairs, gone, come = list(left.pairs), list(left.gone), list(left.come)
    for old in sorted(left.gone[:MOST_CLAIMS], key=lambda entry: not entry.is_sure):
        if fitting := [new for new in come[:MOST_CLAIMS] if test(old, new)]:
            # Of several options in one cell, the nearest value is the likeliest successor.
            new = min(
                fitting, key=lambda each: (gap_between(old.magnitude, each.magnitude), not each.is_sure)
            )
            pairs.append((old, new))
            gone.remove(old)
            come.remove(new)
    return Paired(pairs, gone, come)


class _Versions(NamedTuple):
    before: Sequence[Entry]
    after: Sequence[Entry]
    bases: Comparer

    def tests(self, words: Mapping[Entry, str], unpaired: Sequence[Entry]) -> list[Test]:
        def compatible(old: Entry, new: Entry) -> bool:
            return self.bases.compatible(old.basis, new.basis)

        return [
            lambda a, b: a.basis == b.basis and words[a] == words[b] and same_value(a, b),
            lambda a, b: a.basis == b.basis and words[a] == words[b] and not self._has_moved(a, b, unpaired),
            lambda a, b: compatible(a, b) and words[a] == words[b] and same_value(a, b),
            lambda a, b: a.basis == b.basis and same_value(a, b),
            lambda a, b: compatible(a, b) and same_value(a, b),
            lambda a, b: same_value(a, b) and self._is_requalified(a, b),
            lambda a, b: a.basis == b.basis and self._is_replaced(a, b),
            lambda a, b: compatible(a, b) and words[a] == words[b],
            lambda a, b: compatible(a, b) and self._is_replaced(a, b),
        ]

    def is_stated(self, entry: Entry, among: Sequence[Entry]) -> bool:
        compatible = self.bases.compatible
        return any(same_value(entry, e) and compatible(entry.basis, e.basis) for e in among[:MOST_CLAIMS])

    def _has_moved(self, old: Entry, new: Entry, unpaired: Sequence[Entry]) -> bool:
        """The old value still stands in a row of its own, and the new one is only another row's."""
        stays = any(e.basis == old.basis and same_value(old, e) and e.row is not None for e in unpaired)
        return stays and not self.is_stated(new, self.before)

    def _is_replaced(self, old: Entry, new: Entry) -> bool:
        """With other words around it, a figure has changed only if a value went, or a table's did."""
        gone, come = not self.is_stated(old, self.after), not self.is_stated(new, self.before)
        in_tables = old.row is not None and new.row is not None
        is_the_only = len(self.before) == len(self.after) == 1 or not self.bases.has_several(old)
        return come and (gone or in_tables) and is_the_only

    def _is_requalified(self, old: Entry, new: Entry) -> bool:
        factors = self.bases.data.factors
        return self.bases.compatible(*(tuple(p for p in e.basis if p[0] not in factors) for e in (old, new)))

    def only_value_left(self, old: Entry) -> Entry | None:
        """The old version contradicted itself, and the new one keeps only the other value."""
        kept = [new for new in self.after[:MOST_CLAIMS] if new.basis == old.basis]
        listed_beside = any(
            other.basis == old.basis and other.shares_block(old) and not same_value(other, old)
            for other in self.before[:MOST_CLAIMS]
        )
        gone = not listed_beside and not self.is_stated(old, self.after)
        one_left = kept and all(same_value(kept[0], new) for new in kept)
        return kept[0] if gone and one_left and not self.bases.has_several(old) else None
