"""Tying a decision to printed figures, and finding those again under another reader."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from difflib import SequenceMatcher
from fractions import Fraction
from typing import TypeVar

from ...facts.claim import Claim, Figure, Unplaced
from ...facts.decision import Anchor, Decision
from ...facts.document import Box
from ...facts.names import plain_id, words_of
from ...facts.quantity import rational
from ...facts.vocabulary import Vocabulary
from ..index.filing import Filing

ALIKE = 0.6
"""Two quotes of one place have at least this share of their words in common."""

Read = TypeVar("Read", bound=Claim | Unplaced)

_PRINTED = re.compile(r"(?P<value>[0-9][0-9,]*(?:\.[0-9]+)?) ?(?P<unit>[^\s–]*)$")


class Lost(Exception):
    """What a decision was about cannot be found. The message says why."""


def anchor_of(figure: Figure | Claim | Unplaced, claim: Claim | None) -> Anchor:
    place = figure.evidence.model_dump(
        include={"document", "page", "line", "box", "block", "cell", "span", "quote"}
    )
    reading = claim.model_dump(include={"subject_id", "metric", "qualifiers"}) if claim else {}
    return Anchor(value=figure.value, unit=figure.unit, **place, **reading)


def anchors_of(decision: Decision) -> Sequence[Anchor]:
    """A decision of the first release has none, so they are made from what it says of its target."""
    was = decision.matched
    if decision.anchors or decision.action in ("same", "different"):
        return decision.anchors
    reading = {
        "document": was.get("document"),
        "quote": was.get("quote", ""),
        "subject_id": was.get("subject_id", ""),
        "metric": was.get("metric", ""),
        "qualifiers": dict(pair.partition("=")[::2] for pair in was.get("qualifiers", "").split()),
    }
    printed = printed_values(was.get("values") or was.get("summary", ""))
    return [Anchor.model_validate(each | (reading if not n else {})) for n, each in enumerate(printed)]


def printed_values(texts: str) -> list[dict[str, str]]:
    """The value and unit that each of some texts, joined by semicolons, ends with."""
    found = (_PRINTED.search(text) for text in texts.split("; "))
    return [{"value": each["value"].replace(",", ""), "unit": each["unit"]} for each in found if each]


def magnitude_of(value: str, unit: str, vocabulary: Vocabulary) -> Fraction:
    return rational(value) * rational(vocabulary.unit_table.get(unit, ("", "1"))[1])


def resembles(subject_id: str, name: str) -> bool:
    """A name that gained words, or lost some, since it had this id."""
    words, today = words_of(name), plain_id(name)
    runs = {"".join(words[start:end]) for end in range(len(words) + 1) for start in range(end)}
    lost_front = subject_id.endswith(today) and subject_id.removesuffix(today).isalpha()
    lost_end = subject_id.startswith(today) and re.fullmatch("[a-z]{3}.*", subject_id.removeprefix(today))
    return subject_id in runs or (len(today) > 1 and bool(lost_front or lost_end))


class Finder:
    def __init__(self, filing: Filing, vocabulary: Vocabulary, decisions: Iterable[Decision] = ()) -> None:
        self.filing, self._vocabulary = filing, vocabulary
        self._values: dict[str, set[Fraction]] = {}
        """Every value that decisions give for each old subject id. Together they tell a renamed product."""
        for anchors in filter(None, map(anchors_of, decisions)):
            self._values.setdefault(anchors[0].subject_id, set()).update(map(self.magnitude, anchors[:2]))

    def magnitude(self, anchor: Anchor) -> Fraction:
        return magnitude_of(anchor.value, anchor.unit, self._vocabulary)

    def is_held(self, anchor: Anchor) -> bool:
        return anchor.document in self.filing.library.held

    def claim(self, anchor: Anchor) -> Claim | None:
        """What the anchored figure is read as today, if its snapshot is held and it is still a claim."""
        if not (anchor.document and self.is_held(anchor)):
            return None
        sheet, magnitude = self.filing.sheet(anchor.document), self.magnitude(anchor)
        figures: list[Claim | Unplaced] = [*sheet.claims, *sheet.read.unplaced]
        found = best_placed(anchor, [each for each in figures if each.magnitude == magnitude])
        return found if isinstance(found, Claim) else None

    def claims(self, product: str) -> list[Claim]:
        sheets = map(self.filing.sheet, self.filing.documents(product))
        return [claim for sheet in sheets for claim in sheet.by_product.get(product, ())]

    def namesakes(self, subject_id: str) -> list[str]:
        """The products whose names resemble an id."""
        spellings = self.filing.spellings
        like = (key for key, spelling in spellings.by_id.items() if resembles(subject_id, spelling.text))
        return sorted({spellings.products[key] for key in like})

    def product(self, anchors: Sequence[Anchor]) -> str:
        """The product that states these figures: under its old id, a like name or, by several values, any."""
        first, spellings = anchors[0], self.filing.spellings
        same = spellings.products.get(first.subject_id, first.subject_id)
        is_known = same in spellings.of_product
        if is_known and self._fits([same], anchors):
            return same
        fits = self._fits(self.namesakes(first.subject_id), anchors)
        if not fits and not is_known and len(self._values.get(first.subject_id, ())) > 1:
            fits = {key: fit for key, fit in self._fits(spellings.of_product, anchors).items() if fit[1] > 1}
        if not fits:
            raise Lost("no document now gives this figure for a product of this name")
        best = [key for key in fits if fits[key] == max(fits.values())]
        if len(best) > 1:
            raise Lost("its product is read under another name now, and several products fit")
        return best[0]

    def _fits(self, products: Collection[str], anchors: Sequence[Anchor]) -> dict[str, tuple[int, int]]:
        """For each product that states the figure: how many of these values, and of all that we know."""
        wanted, known = set(map(self.magnitude, anchors)), self._values.get(anchors[0].subject_id, set())
        fits = {}
        for product in products:
            claims = self.claims(product)
            if any(claim.metric == anchors[0].metric and claim.magnitude in wanted for claim in claims):
                stated = {claim.magnitude for claim in claims}
                fits[product] = len(wanted & stated), len((known | wanted) & stated)
        return fits


def place_of(figure: Claim | Unplaced) -> tuple[object, ...]:
    return figure.evidence.position


def best_placed(anchor: Anchor, figures: Sequence[Read]) -> Read | None:
    """Of figures with the anchored value, the one at its place. None unless one fits better than the rest."""
    scored = [(score, each) for each in figures if (score := _likeness(anchor, each))]
    top = max((score for score, _ in scored), default=None)
    best = [each for score, each in scored if score == top]
    readings = {(each.subject_id, each.metric) if isinstance(each, Claim) else None for each in best}
    return best[0] if len(readings) == 1 else None


def _likeness(anchor: Anchor, figure: Claim | Unplaced) -> tuple[float, ...] | None:
    """The page's geometry and the source's lines are the same for every reader, so they count first."""
    at = figure.evidence
    if anchor.page and at.page and anchor.page != at.page:
        return None
    in_box, on_line = _overlap(anchor.box, at.box), anchor.line is not None and anchor.line == at.line
    words = SequenceMatcher(None, words_of(anchor.quote), words_of(at.quote), autojunk=False).ratio()
    in_cell = anchor.cell is not None and anchor.cell == at.cell
    name, metric, qualifiers = int(in_cell), False, 0
    if isinstance(figure, Claim):
        name = 2 if figure.subject_id == anchor.subject_id else resembles(anchor.subject_id, figure.subject)
        metric, qualifiers = figure.metric == anchor.metric, _shared(anchor.qualifiers, figure.qualifiers)
    if not (in_box or on_line or words >= ALIKE or (name and metric)):
        return None
    is_there = words == 1 and (anchor.block, anchor.cell, anchor.span) == (at.block, at.cell, at.span)
    return in_box, on_line, words == 1, is_there, name, in_cell, metric, round(words, 1), qualifiers


def _shared(one: Mapping[str, str], other: Mapping[str, str]) -> int:
    return len(one.items() & other.items()) - len(one.items() ^ other.items())


def _overlap(one: Box | None, other: Box | None) -> bool:
    if one is None or other is None:
        return False
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]
