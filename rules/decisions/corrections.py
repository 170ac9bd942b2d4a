"""Applying `correct`: to every claim that one printed figure gives, in every version that prints it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from ...facts.base import digest
from ...facts.claim import Claim, Subject, Unplaced
from ...facts.decision import Anchor, Decision
from ...facts.errors import UsageError
from ...facts.names import Names, plain_id
from ...facts.vocabulary import Vocabulary
from ..index.filing import Filing
from .anchors import Finder, Lost, anchors_of, best_placed, magnitude_of, place_of
from .identities import find_spelling
from .log import REPLACED, Log, why_opposed

UNKNOWN = ("", "unknown")
CLAIM_FIELDS = ("value", "unit", "subject", "metric", "stance")


class Correction(NamedTuple):
    decision: Decision
    places: set[tuple[object, ...]]


def can_have(metric: str, name: str, value: str, vocabulary: Vocabulary) -> bool:
    """Whether a qualifier makes sense on a metric. Any figure can be one part's."""
    known = vocabulary.metrics[metric]
    if name == "of" and value not in UNKNOWN:
        return value in (vocabulary.parts if metric == "count" else known.of)
    return name == "per" or name in known.qualifiers or value in UNKNOWN


def check_fit(given: Mapping[str, str], metric: str, vocabulary: Vocabulary) -> None:
    for name in sorted(given.keys() - set(CLAIM_FIELDS)):
        if not can_have(metric, name, given[name], vocabulary):
            raise UsageError(f"{vocabulary.metrics[metric].title} cannot have {name} {given[name]}")


def corrected(
    claim: Claim, given: Mapping[str, str], subject_id: str | None, vocabulary: Vocabulary
) -> Claim:
    """The claim as the reviewer reads it. Raises UsageError if the vocabulary cannot express that."""
    changes: dict[str, object] = {key: given[key] for key in ("subject", "metric", "stance") if key in given}
    metric = vocabulary.metrics.get(given.get("metric", claim.metric))
    if metric is None:
        raise UsageError(f"there is no metric {given.get('metric', claim.metric)!r}")
    if "value" in given or "unit" in given:
        quantity = vocabulary.quantity(given.get("value", claim.value), given.get("unit", claim.unit))
        form = {} if "value" in given else claim.model_dump(include={"low", "bound", "approximate"})
        changes |= quantity.quantity_fields() | form
    if changes.get("dimension", claim.dimension) not in metric.dimensions:
        raise UsageError(
            f"{metric.title} is not measured in {given.get('unit', claim.unit) or 'plain numbers'}"
        )
    kept = claim.qualifiers
    if given.get("metric", claim.metric) != claim.metric:
        kept = {
            key: value for key, value in kept.items() if can_have(given["metric"], key, value, vocabulary)
        }
    qualifiers = kept | {key: value for key, value in given.items() if key not in CLAIM_FIELDS}
    changes["qualifiers"] = {
        key: qualifiers[key] for key in sorted(qualifiers) if qualifiers[key] not in UNKNOWN
    }
    changes["inferred"] = tuple(key for key in claim.inferred if key in kept and key not in given)
    changes["subject_id"] = subject_id or claim.subject_id
    return claim.model_copy(update=changes)


def apply_corrections(
    log: Log, finder: Finder, names: Names, vocabulary: Vocabulary
) -> tuple[Filing, dict[str, str]]:
    """The documents as corrected, and why each of the other corrections is not applied."""
    decisions = [made for made in log.standing if made.action == "correct"]
    pages = _Corrector(finder, names, vocabulary)
    applied, unapplied = pages.apply(decisions)
    replaced, opposed = log.contest(applied, _contradict, replaces=_restates)
    if opposed:
        pages = _Corrector(finder, names, vocabulary)
        unapplied = pages.apply([made for made in decisions if made.id not in opposed])[1]
    unapplied |= {key: why_opposed(others) for key, others in opposed.items()}
    return pages.filing(), unapplied | dict.fromkeys(replaced, REPLACED)


def _contradict(one: Correction, other: Correction) -> bool:
    ours, theirs = one.decision.given, other.decision.given
    return bool(one.places & other.places) and any(theirs.get(key, ours[key]) != ours[key] for key in ours)


def _restates(later: Correction, earlier: Correction) -> bool:
    return (
        bool(later.places & earlier.places) and earlier.decision.given.keys() <= later.decision.given.keys()
    )


class _Corrector:
    """Corrections are made one upon another, since a reviewer can correct a correction."""

    def __init__(self, finder: Finder, names: Names, vocabulary: Vocabulary) -> None:
        self._finder, self._names, self._vocabulary = finder, names, vocabulary
        self._read = finder.filing
        self._changed: dict[str, dict[str, Claim]] = defaultdict(dict)

    def filing(self) -> Filing:
        changed = {document: claims for document, claims in self._changed.items() if claims}
        if not changed:
            return self._read
        library, spellings = self._read.library, self._read.spellings
        for claim in (claim for claims in changed.values() for claim in claims.values()):
            if claim.subject_id not in spellings.of_product:
                subject = Subject(id=claim.subject_id, name=claim.subject)
                document = library.held[claim.evidence.document].document
                spellings = spellings.with_product(subject, self._names.parse(subject.name), document)
        return Filing(library, spellings, changed)

    def apply(self, decisions: Sequence[Decision]) -> tuple[list[Correction], dict[str, str]]:
        applied, unapplied = [], {}
        for decision in decisions:
            try:
                versions, lapse = self._versions(decision)
                claims = [self._mended(claim, decision) for cell in versions for claim in cell]
            except (Lost, UsageError) as error:
                unapplied[decision.id] = str(error)
                continue
            for claim in claims:
                self._changed[claim.evidence.document][claim.id] = claim
            applied.append(Correction(decision, set(map(place_of, claims))))
            unapplied |= {decision.id: lapse} if lapse else {}
        return applied, unapplied

    def _claims(self, document: str) -> list[Claim]:
        return list(
            (
                {claim.id: claim for claim in self._read.sheet(document).claims} | self._changed[document]
            ).values()
        )

    def _mended(self, claim: Claim, decision: Decision) -> Claim:
        subject_id = self._product(decision) if "subject" in decision.given else None
        reason = f"{decision.who} corrected how it was read: {decision.reason}"
        vouched = {"corrected_by": decision.who, "confidence": 1.0, "reason": reason}
        return corrected(claim, decision.given, subject_id, self._vocabulary).model_copy(update=vouched)

    def _product(self, decision: Decision) -> str:
        """A name that no document has makes a new product."""
        name = decision.given["subject"]
        key = decision.matched.get("new_subject_id") or plain_id(name)
        if decision.matched.get("new_subject") != "yes" or key in self._read.spellings.by_id:
            with suppress(Lost):
                return self._read.spellings.products[find_spelling(key, name, (), self._finder, self._names)]
        return key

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
