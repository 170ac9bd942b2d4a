"""Applying a lesson: a decision on a region, or on a figure that is no claim or is to be none.

It holds in every version of the source that has a region under the same labels.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from ...facts.base import digest
from ...facts.claim import Claim, Seen, Unplaced
from ...facts.decision import Decision
from ...facts.regions import Region, counterpart, region_of, spoken, wording_of
from ...facts.vocabulary import Vocabulary
from ..index.filing import Position
from .amendments import Amendments, vouched_for
from .anchors import Lost, best_placed
from .fields import corrected, fitting

UNSEEN = 0.5
"""The confidence in a figure that a lesson places, under labels that its reviewer never saw."""


def is_lesson(decision: Decision) -> bool:
    is_unplaced = bool(decision.anchors) and not decision.anchors[0].metric
    return decision.action == "ignore" or decision.scope != "figure" or is_unplaced


class Lesson:
    def __init__(self, decision: Decision, amendments: Amendments, vocabulary: Vocabulary) -> None:
        """Raises Lost."""
        self._decision, self._state, self._vocabulary = decision, amendments, vocabulary
        self._given, self._product = decision.given, amendments.product(decision)
        self._taught = self._region()
        self._document = self._taught.figures[0].evidence.document
        self._wordings = set(map(wording_of, self._taught.figures))

    def _region(self) -> Region:
        """Around the first of its anchors that today's reader still finds."""
        state, held = self._state, [a for a in self._decision.anchors if self._state.finder.is_held(a)]
        for anchor in held:
            document, value = anchor.document or "", state.finder.magnitude(anchor)
            figures = state.as_read(document)
            valued = [f for f in (*state.changed[document].values(), *figures) if f.magnitude == value]
            seed = best_placed(anchor, valued)
            if region := seed and region_of(seed, self._decision.scope, figures):
                return region
        scope = self._decision.scope
        raise Lost(
            f"its {scope} is no longer found in its snapshot" if held else "its snapshot is no longer held"
        )

    def apply(self) -> tuple[set[Position], str | None]:
        """The figures that it is about, and why the newest version has none of them."""
        histories = [history.documents for history in self._state.read.library.histories_of(self._document)]
        found = {each: self._counterpart(each) for history in histories for each in history}
        lapse = None
        if (
            not any(found[history[-1]] for history in histories)
            and self._decision.matched.get("current") != "no"
        ):
            lapse = (
                f"a later version no longer has {spoken(self._taught.scope, self._taught.label)} as it was"
            )
            if any(self._is_only_relabelled(history[-1]) for history in histories):
                raise Lost(lapse)  # Or the lapse would look like a revision.
        return {place for region in found.values() if region for place in self._teach(region)}, lapse

    def _counterpart(self, document: str) -> Region | None:
        if document == self._document:
            return self._taught
        ours, theirs = self._state.as_read(self._document), self._state.as_read(document)
        found = counterpart(self._taught, ours, theirs, self._given)
        is_revalued = found and found.figures[0].magnitude != self._taught.figures[0].magnitude
        return None if "value" in self._given and is_revalued else found

    def _is_only_relabelled(self, document: str) -> bool:
        def readings(figures: Sequence[Seen]) -> set[object]:
            return {(c.subject_id, c.metric, c.magnitude) for c in figures if isinstance(c, Claim)}

        taught = readings(self._taught.figures)
        return 2 * len(taught & readings(self._state.as_read(document))) > len(taught)

    def _teach(self, region: Region) -> Iterator[Position]:
        document = region.figures[0].evidence.document
        claims: dict[Position, list[Claim]] = defaultdict(list)
        for claim in self._state.claims(document):
            claims[claim.evidence.position].append(claim)
        lone = (f for f in region.figures if self._lines(f) == 1)
        owners = {claim.subject_id for figure in lone for claim in claims.get(figure.evidence.position, ())}
        for place, figure in {f.evidence.position: f for f in region.figures if self._is_meant(f)}.items():
            if self._decision.action == "ignore":
                self._state.ignored[document][place] = self._ignored(claims.get(place, [figure])[0])
                yield place
                continue
            if place in claims:
                mended = list(self._mended(claims[place], owners))
            else:
                mended = list(self._placed(figure, [claim for own in claims.values() for claim in own]))
            self._state.changed[document] |= {claim.id: claim for claim in mended}
            if region.scope == "figure":
                self._state.ignored[document].pop(place, None)
            yield from [place] if mended else []

    def _lines(self, figure: Seen) -> int:
        """Over how many rows or columns, whichever the lesson is on, its cell is merged."""
        labels = figure.labels
        return len({"row": labels.rows, "column": labels.columns}.get(self._taught.scope, ("",)))

    def _is_meant(self, figure: Seen) -> bool:
        """A table or a section can gain a product or a metric that the lesson was not about."""
        if self._taught.scope not in ("table", "section") or not isinstance(figure, Claim):
            return True
        taught = [each for each in self._taught.figures if isinstance(each, Claim)]
        fields = [
            field for name, field in (("subject", "subject_id"), ("metric", "metric")) if name in self._given
        ]
        return all(any(getattr(figure, field) == getattr(each, field) for each in taught) for field in fields)

    def _ignored(self, figure: Seen) -> Unplaced:
        guesses = figure.guesses
        if isinstance(figure, Claim):
            guesses = ({"subject": figure.subject, "metric": figure.metric, **figure.qualifiers},)
        return Unplaced(
            **figure.quantity_fields(),
            reason=f"{self._decision.who} says that it is no specification: {self._decision.reason}",
            evidence=figure.evidence,
            labels=figure.labels,
            guesses=guesses,
            ignored_by=self._decision.who,
        )

    def _mended(self, claims: Sequence[Claim], owners: set[str]) -> Iterator[Claim]:
        """A merged cell also serves its other lines, whose products keep it."""
        lines, products = self._lines(claims[0]), {claim.subject_id for claim in claims}
        is_copied = self._product is not None and lines > len(products) == 1
        for claim in claims:
            is_another_lines = lines > 1 and len(products) > 1 and owners and claim.subject_id not in owners
            if is_another_lines or (given := fitting(claim, self._given, self._vocabulary)) is None:
                continue
            mended = self._vouched(corrected(claim, given, self._product, self._vocabulary))
            is_new = is_copied and mended.subject_id != claim.subject_id
            yield mended.model_copy(update={"id": digest(claim.id, self._product)}) if is_new else mended

    def _placed(self, figure: Seen, claims: Sequence[Claim]) -> Iterator[Claim]:
        """What the reviewer leaves unsaid comes from the reader's guess, or from the figure's neighbours."""
        place, document = figure.evidence.position, figure.evidence.document
        if self._taught.scope != "figure" and self._given.keys().isdisjoint(("subject", "metric")):
            return
        said = self._state.begun.get(place, {}) | self._given
        claim = placed(figure, said, claims, self._vocabulary)
        if claim is None:
            self._state.begun[place] = said
            return
        product = self._product or claim.subject_id or self._state.product_named(claim.subject, document)
        yield self._vouched(claim.model_copy(update={"subject_id": product}))

    def _vouched(self, claim: Claim) -> Claim:
        """Sure, if the reviewer saw it or the one that it succeeds. Else it is as sure as it was."""
        is_successor = wording_of(claim) in self._wordings and not claim.labels.is_scanned
        if claim.evidence.document == self._document or is_successor:
            return vouched_for(claim, self._decision)
        return claim.model_copy(update={"corrected_by": self._decision.who})


def placed(
    figure: Seen, given: Mapping[str, str], claims: Sequence[Claim], vocabulary: Vocabulary
) -> Claim | None:
    """An unplaced figure as a claim, if its product and a metric that fits it are known.

    Its `subject_id` is empty unless a neighbour among `claims` gave the product.
    """
    guess = dict(figure.guesses[0]) if figure.guesses else {}
    owner = None if "subject" in given else _neighbour(figure, claims)
    subject = given.get("subject") or (owner.subject if owner else guess.get("subject"))
    metric = guess.get("metric") or given.get("metric")
    if not (subject and metric):
        return None
    claim = Claim(
        **figure.quantity_fields(),
        id=digest(figure.evidence.position),
        subject=subject,
        subject_id=owner.subject_id if owner else "",
        metric=metric,
        qualifiers={name: value for name, value in guess.items() if name not in ("subject", "metric")},
        confidence=UNSEEN,
        reason="placed by a decision on an earlier version, which did not have it",
        row_label=" ".join(figure.labels.rows[:1]),
        evidence=figure.evidence,
        labels=figure.labels,
    )
    own = fitting(claim, given, vocabulary)
    return None if own is None else corrected(claim, own, None, vocabulary)


def _neighbour(figure: Seen, claims: Sequence[Claim]) -> Claim | None:
    """A claim of the one product that its column, or else its row or its block, is about."""
    block = [claim for claim in claims if claim.evidence.block == figure.evidence.block]
    at = figure.evidence.cell
    lines = [[c for c in block if at and c.evidence.cell and c.evidence.cell[n] == at[n]] for n in (1, 0)]
    return next((own[0] for own in (*lines, block) if len({c.subject_id for c in own}) == 1), None)
