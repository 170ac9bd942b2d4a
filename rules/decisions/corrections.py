"""Applying `correct`: to every claim that one printed figure gives, in every version that prints it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...facts.base import digest
from ...facts.claim import Claim, Unplaced
from ...facts.decision import Anchor, Decision
from ...facts.errors import UsageError
from ...facts.names import Names
from ...facts.vocabulary import Vocabulary
from ..index.filing import Filing, Position
from .amendments import Amendments, vouched_for
from .anchors import Finder, Lost, anchors_of, best_placed, magnitude_of, place_of
from .fields import corrected
from .identities import find_spelling
from .lessons import Lesson, is_lesson
from .log import REPLACED, Log, why_opposed


class Correction(NamedTuple):
    decision: Decision
    places: set[Position]


def apply_corrections(
    log: Log, finder: Finder, names: Names, vocabulary: Vocabulary
) -> tuple[Filing, dict[str, str]]:
    """The documents as corrected, and why each of the other corrections is not applied."""
    decisions = [made for made in log.standing if made.action in ("correct", "ignore")]
    pages = _Corrector(finder, names, vocabulary)
    applied, unapplied = pages.apply(decisions)
    replaced, opposed = log.contest(applied, _contradict, replaces=_restates)
    if opposed:
        pages = _Corrector(finder, names, vocabulary)
        unapplied = pages.apply([made for made in decisions if made.id not in opposed])[1]
    unapplied |= {key: why_opposed(others) for key, others in opposed.items()}
    return pages.state.filing(), unapplied | dict.fromkeys(replaced, REPLACED)


def _contradict(one: Correction, other: Correction) -> bool:
    ours, theirs = one.decision.given, other.decision.given
    differ = one.decision.action != other.decision.action or any(
        theirs.get(k, v) != v for k, v in ours.items()
    )
    return differ and not one.places.isdisjoint(other.places)


def _restates(later: Correction, earlier: Correction) -> bool:
    new, old = later.decision, earlier.decision
    covers = earlier.places <= later.places or (new.scope == old.scope == "figure")
    is_anew = old.given.keys() <= new.given.keys() if new.action == old.action else new.scope == old.scope
    return covers and is_anew and not later.places.isdisjoint(earlier.places)


class _Corrector:
    """Corrects single claims itself, and lets lessons apply themselves in their turn."""

    def __init__(self, finder: Finder, names: Names, vocabulary: Vocabulary) -> None:
        self._finder, self._names, self._vocabulary = finder, names, vocabulary
        self.state = Amendments(finder, names)
        self._read, self._changed, self._claims = finder.filing, self.state.changed, self.state.claims

    def apply(self, decisions: Sequence[Decision]) -> tuple[list[Correction], dict[str, str]]:
        applied, unapplied = [], {}
        for decision in decisions:
            try:
                if is_lesson(decision):
                    places, lapse = Lesson(decision, self.state, self._vocabulary).apply()
                else:
                    places, lapse = self._correct(decision)
            except (Lost, UsageError) as error:
                unapplied[decision.id] = str(error)
                continue
            applied.append(Correction(decision, places))
            unapplied |= {decision.id: lapse} if lapse else {}
        return applied, unapplied

    def _correct(self, decision: Decision) -> tuple[set[Position], str | None]:
        versions, lapse = self._versions(decision)
        product = self.state.product(decision)
        claims = [corrected(c, decision.given, product, self._vocabulary) for cell in versions for c in cell]
        for claim in claims:
            self._changed[claim.evidence.document][claim.id] = vouched_for(claim, decision)
        return set(map(place_of, claims)), lapse

    def _versions(self, decision: Decision) -> tuple[list[list[Claim]], str | None]:
        """The claims to correct in each version, and why the newest has none."""
        target = self._target(decision)
        document, library = target.evidence.document, self._read.library
        histories = [history.documents for history in library.histories_of(document)]
        found = {each: self._counterpart(target, each, decision) for history in histories for each in history}
        cells = [self._cell(claim, decision) for claim in found.values() if claim]
        if any(found[history[-1]] for history in histories) or decision.matched.get("current") == "no":
            return cells, None
        lapse = "the text that it quotes has changed in a later version"
        newest = (claim for history in histories for claim in self._claims(history[-1]))
        if any(
            _reading(claim) == _reading(target) and claim.magnitude == target.magnitude for claim in newest
        ):
            raise Lost(lapse)  # Only the words changed, and the lapse must not look like a revision.
        return cells, lapse

    def _target(self, decision: Decision) -> Claim:
        anchors = anchors_of(decision)
        if not anchors:
            raise Lost("it does not say which figure it corrects")
        anchor, finder = anchors[0], self._finder
        held = [anchor.document] if anchor.document and finder.is_held(anchor) else []
        for document in held or self._read.documents(finder.product(anchors)):
            claims = {claim.id: claim for claim in self._claims(document)}
            found = best_placed(anchor, list(self._candidates(document, anchor, decision)))
            if isinstance(found, Claim) and (held or found.evidence.quote == anchor.quote):
                return claims[found.id]
            if isinstance(found, Unplaced) and held:
                return self._placed(found, anchor, decision)
        raise Lost(
            "its figure is no longer found in its snapshot" if held else "its snapshot is no longer held"
        )

    def _candidates(self, document: str, anchor: Anchor, decision: Decision) -> Iterator[Claim | Unplaced]:
        """Figures with the value as it was read or as it was corrected; else the claims of the same cell."""
        sheet, given = self._read.sheet(document), decision.given
        right = magnitude_of(
            given.get("value", anchor.value), given.get("unit", anchor.unit), self._vocabulary
        )
        placed = set(map(place_of, self._changed[document].values()))
        unplaced = [figure for figure in sheet.read.unplaced if place_of(figure) not in placed]
        figures: list[Claim | Unplaced] = [*self._changed[document].values(), *sheet.claims, *unplaced]
        for magnitude in (self._finder.magnitude(anchor), right):
            if best_placed(anchor, found := [figure for figure in figures if figure.magnitude == magnitude]):
                return iter(found)
        return (
            c
            for c in sheet.claims
            if c.evidence.cell and c.evidence.quote == anchor.quote and c.metric == anchor.metric
        )

    def _placed(self, figure: Unplaced, anchor: Anchor, decision: Decision) -> Claim:
        """The reader no longer makes a claim of the figure, but the reviewer has said what it is."""
        spellings, given = self._read.spellings, decision.given.get("subject")
        key = (
            None
            if given
            else find_spelling(anchor.subject_id, anchor.subject_id, (), self._finder, self._names)
        )
        return Claim(
            **figure.quantity_fields(),
            id=digest(place_of(figure)),
            subject=spellings.by_id[key].text if key else given,
            subject_id=spellings.products[key] if key else "",
            metric=anchor.metric,
            qualifiers=anchor.qualifiers,
            evidence=figure.evidence,
            labels=figure.labels,
        )

    def _cell(self, target: Claim, decision: Decision) -> list[Claim]:
        """A cell can serve several formats or products. Only a correction of those tells its claims apart."""
        claims = self._claims(target.evidence.document)
        cell = [c for c in claims if place_of(c) == place_of(target) and c.magnitude == target.magnitude] or [
            target
        ]
        ours = _fields(target)
        return [
            claim for claim in cell if all(_fields(claim).get(key) == ours.get(key) for key in decision.given)
        ]

    def _counterpart(self, target: Claim, document: str, decision: Decision) -> Claim | None:
        """The same figure in another version. What a row measures holds even where its value changes."""
        if document == target.evidence.document:
            return target
        is_about_value = not decision.given.keys().isdisjoint(("value", "stance"))

        def alike(claims: Sequence[Claim]) -> list[Claim]:
            same = [c for c in claims if _reading(c) == _reading(target) and _words(c) == _words(target)]
            return [c for c in same if c.magnitude == target.magnitude] if is_about_value else same

        ours, theirs = alike(self._claims(target.evidence.document)), alike(self._claims(document))
        if target in ours and len(ours) == len(theirs):
            return theirs[ours.index(target)]
        unchanged = [claim for claim in theirs if claim.magnitude == target.magnitude]
        return unchanged[0] if len(unchanged) == 1 else None


def _fields(claim: Claim) -> dict[str, str]:
    return {"subject": claim.subject_id, "metric": claim.metric, **claim.qualifiers}


def _reading(claim: Claim) -> tuple[object, ...]:
    return _fields(claim), claim.dimension


def _words(claim: Claim) -> str:
    return claim.row_label or re.sub(r"[\d.,]", "", claim.evidence.quote)
