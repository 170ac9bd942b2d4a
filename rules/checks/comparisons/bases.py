"""In what two compared figures differ, and what they come to on one basis."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from ....facts.quantity import Quantity
from ...index.claims import Index
from ...index.entries import Entry
from ...rulebook.intervals import value_text
from ...wording import noun
from .results import times
from .sides import Side

WHOLE = "accelerator"
"""The scope of a chip's figure that names none."""

_REASONS = {
    "sparsity": "a sparse rate counts skipped zeros, and is usually twice the dense one",
    "direction": "both directions added together are twice one direction",
    "format": "a rate in one number format says nothing about the rate in another",
    "mode": "vendors publish different peaks for training, inference and emulation",
    "engine": "matrix and vector units run at different rates",
    "per": "one figure is for a part, the other for a larger whole",
}


class Mismatch(NamedTuple):
    key: str
    left: str | None
    right: str | None
    firm: bool
    """Both values are stated, and cannot mean the same."""

    @property
    def text(self) -> str:
        return f"{self.said(self.left)} against {self.said(self.right)}"

    @property
    def reason(self) -> str:
        return _REASONS.get(self.key, f"the figures differ in {self.key}")

    def said(self, value: str | None) -> str:
        if value is None:
            return f"unstated {'scope' if self.key == 'per' else self.key}"
        return value.upper() if self.key == "format" else f"per {noun(value)}" if self.key == "per" else value


class Restated(NamedTuple):
    """Two figures on one basis, and how one of them got there."""

    left: Quantity
    right: Quantity
    text: str
    source: Entry | None = None


def mismatches(left: Side, right: Side, index: Index) -> list[Mismatch]:
    """The firm ones first."""
    keys = sorted((left.qualifiers | right.qualifiers).keys() - {"of", "per"})
    found = [
        *filter(None, (_differing(key, left, right, index) for key in keys)),
        *_scopes(left, right, index),
    ]
    return sorted(found, key=lambda each: not each.firm)


def _differing(key: str, left: Side, right: Side, index: Index) -> Mismatch | None:
    one, other = left.qualifiers.get(key), right.qualifiers.get(key)
    entry = left.entry or right.entry
    if one == other or (entry and key not in index.bases.takes(entry.metric)):
        return None
    if one is None or other is None:
        # Only the flattering value is worth a word where the other side is silent.
        is_flattering = key == "mode" or (key, one or other) == ("sparsity", "sparse")
        return Mismatch(key, one, other, False) if is_flattering else None
    if key == "format" and {one, other} == {"fp16", "bf16"}:
        return None
    is_inferred = any(side.entry and key in side.entry.claim.inferred for side in (left, right))
    is_firm = not is_inferred and not index.bases.matches(key, one, other)
    if (
        key == "format"
        and _width(one) == _width(other)
        and not {one, other} <= index.bases.data.parents.keys()
    ):
        is_firm = False
    return Mismatch(key, one, other, is_firm)


def _width(format_name: str) -> str:
    return re.sub(r"\D", "", format_name)


def differ_in_width(mismatch: Mismatch) -> bool:
    return mismatch.key == "format" and _width(mismatch.left or "") != _width(mismatch.right or "")


def _scopes(left: Side, right: Side, index: Index) -> Iterator[Mismatch]:
    one, other = left.qualifiers.get("per"), right.qualifiers.get("per")
    parts = index.vocabulary.parts.keys() - {"node", "tray", "superchip"}
    if one == other and one:
        return
    if one and other:
        # One vendor's "rack" is another's "system".
        if one in parts or other in parts:
            yield Mismatch("per", one, other, True)
        return
    scopes = [side.qualifiers.get("per") or _implied_scope(side, index) for side in (left, right)]
    if None not in scopes and scopes[0] != scopes[1] and (scopes[0] in parts or scopes[1] in parts):
        # A sentence says "per link" once for both of its figures; a cell speaks for itself.
        is_elided = one and not other and not right.figure.evidence.cell
        if not is_elided:
            yield Mismatch("per", scopes[0], scopes[1], False)


def _implied_scope(side: Side, index: Index) -> str | None:
    if side.entry is None:
        return None
    if index.products.kind(side.entry.product) != "system":
        return WHOLE
    return "system" if part_count(side, WHOLE, index) else None


def part_count(side: Side, part: str | None, index: Index) -> Entry | None:
    """How many of a part the side's product has, where all sources agree."""
    values = index.values(side.entry.product, "count") if side.entry else []
    counts = [entry for entry in values if entry.qualifiers == {"of": part}]
    return counts[0] if len({entry.magnitude for entry in counts}) == 1 and counts[0].magnitude > 1 else None


def like_for_like(left: Side, right: Side, found: Sequence[Mismatch], index: Index) -> Restated | None:
    """From a figure that either product states on the other's basis, or else by a fixed factor or a count."""
    for ours, theirs in ((left, right), (right, left)):
        if twin := _stated_twin(ours, theirs, found, index):
            pair = (twin.figure, right.figure) if ours is left else (left.figure, twin.figure)
            return Restated(*pair, f"the {twin.label} is {twin.text}", twin)
    figures: list[Quantity] = [left.figure, right.figure]
    steps = []
    for mismatch in (each for each in found if each.left and each.right):
        conversion = _conversion(mismatch, left, right, index)
        if conversion is None:
            return None
        which, factor = conversion
        old, basis = (left, right)[which], mismatch.said((mismatch.right, mismatch.left)[which])
        figures[which] = times(figures[which], factor)
        steps.append(f"{old.name} comes to {value_text(figures[which].magnitude, old.figure)} {basis}")
    return Restated(figures[0], figures[1], "; ".join(steps)) if steps else None


def _stated_twin(ours: Side, theirs: Side, found: Sequence[Mismatch], index: Index) -> Entry | None:
    if ours.entry is None or any(each.left is None or each.right is None for each in found):
        return None
    wanted = ours.entry.qualifiers | {each.key: theirs.qualifiers.get(each.key, WHOLE) for each in found}
    products = [ours.entry.product]
    if wanted.get("per") == WHOLE:
        del wanted["per"]
        if index.products.kind(products[0]) == "system":
            products = list(index.products.chips(products[0], ours.entry.document.id))
    for product in products:
        for entry in index.values(product, ours.entry.metric):
            is_same_scope = all(entry.qualifiers.get(key) == wanted.get(key) for key in ("per", "of"))
            has_basis = all(entry.qualifiers.get(key) == wanted[key] for key in wanted.keys() - {"engine"})
            has_basis &= all(entry.qualifiers.get(each.key) == wanted.get(each.key) for each in found)
            if is_same_scope and has_basis and entry.magnitude != ours.entry.magnitude:
                return entry
    return None


def _conversion(mismatch: Mismatch, left: Side, right: Side, index: Index) -> tuple[int, Fraction] | None:
    """Which side to convert, and by what."""
    if mismatch.key in index.bases.data.factors:
        factor = index.bases.factors(mismatch.key, mismatch.right, mismatch.left)[0]
        return (0, factor) if factor < 1 else (1, 1 / factor)
    if mismatch.key != "per":
        return None
    for which, (side, own, wanted) in enumerate(
        ((left, mismatch.left, mismatch.right), (right, mismatch.right, mismatch.left))
    ):
        is_whole = own == WHOLE or own not in index.vocabulary.parts
        if is_whole and (count := part_count(side, wanted, index)) and wanted == WHOLE:
            return which, 1 / count.magnitude
        if not is_whole and wanted == WHOLE and (count := part_count(side, own, index)):
            return which, count.magnitude
    # Failing that, the whole is brought down to one of its parts.
    for which, (side, own, wanted) in enumerate(
        ((left, mismatch.left, mismatch.right), (right, mismatch.right, mismatch.left))
    ):
        if own == WHOLE and (count := part_count(side, wanted, index)):
            return which, 1 / count.magnitude
    return None
