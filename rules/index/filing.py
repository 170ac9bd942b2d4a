"""Each document's claims under their products' ids, as reviewers have corrected them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from functools import cached_property

from ...facts.claim import Claim, Seen, Unplaced
from ...facts.extraction import DocumentInfo, Extraction
from ...facts.statement import Statement, judged_together
from .library import Library
from .spellings import Spellings

Position = tuple[object, ...]
NOTHING: Mapping[Position, Unplaced] = {}


class Sheet:
    """One document. It is shared by all the groups that have a product in it."""

    def __init__(
        self,
        document: DocumentInfo,
        read: Extraction,
        claims: Sequence[Claim],
        ignored: Mapping[Position, Unplaced] = NOTHING,
    ) -> None:
        self.document, self._ignored = document, ignored
        self.claims = [c for c in claims if c.evidence.position not in ignored] if ignored else claims
        self.read = read
        """As the reader left it. A group may look at other groups' figures only here."""

    @cached_property
    def by_product(self) -> dict[str, list[Claim]]:
        found: dict[str, list[Claim]] = defaultdict(list)
        for claim in self.claims:
            found[claim.subject_id].append(claim)
        return dict(found)

    def claims_of(self, products: Collection[str]) -> list[Claim]:
        """Product by product, each one's in the order in which they were read."""
        shorter = min(products, self.by_product.keys(), key=len)
        return [claim for key in sorted(shorter) if key in products for claim in self.by_product.get(key, ())]

    @property
    def unplaced(self) -> list[Unplaced]:
        """Without those that a reviewer has placed, and with those that one has called no specification."""
        placed = {claim.evidence.position for claim in self.claims if claim.corrected_by}
        figures = {f.evidence.position: f for f in (*self.read.unplaced, *self._ignored.values())}
        return [figure for position, figure in figures.items() if position not in placed]

    @cached_property
    def statements(self) -> dict[str | None, list[Statement]]:
        """By the product of the first claim in each; under None, those without a claim."""
        owners: dict[str | None, str] = {claim.id: claim.subject_id for claim in self.claims}
        found: dict[str | None, list[Statement]] = defaultdict(list)
        stated: list[Statement] = [*self.read.comparisons, *self.read.arithmetic]
        kept = [s for s in stated if not any(f.evidence.position in self._ignored for f in s.figures)]
        for own in judged_together(kept):
            cited = (owners[f.claim] for each in own for f in each.figures if f.claim in owners)
            found[next(cited, None)] += own
        return dict(found)

    @cached_property
    def marked(self) -> frozenset[str]:
        """The qualifiers that it states somewhere."""
        return frozenset(key for claim in self.read.claims if claim.is_evidence for key in claim.qualifiers)

    @cached_property
    def has_several_systems(self) -> bool:
        return sum(subject.kind == "system" for subject in self.read.subjects) > 1

    @cached_property
    def by_metric(self) -> dict[str, list[Claim]]:
        """The claims as read."""
        found: dict[str, list[Claim]] = defaultdict(list)
        for claim in self.read.claims:
            found[claim.metric].append(claim)
        return dict(found)

    @cached_property
    def by_label(self) -> dict[tuple[int | None, str, str], list[Claim]]:
        """The claims of its tables as read, by block, label and metric."""
        found: dict[tuple[int | None, str, str], list[Claim]] = defaultdict(list)
        for claim in (each for each in self.read.claims if each.evidence.cell):
            found[claim.evidence.block, claim.row_label, claim.metric].append(claim)
        return dict(found)

    def are_alike(self, one: Claim, other: Claim) -> bool:
        """Their tables have three in four of their labels in common."""
        ours, theirs = (self._labels.get(claim.evidence.block, set()) for claim in (one, other))
        return 4 * len(ours & theirs) >= 3 * len(ours | theirs) > 3

    @cached_property
    def _labels(self) -> dict[int | None, set[str]]:
        """Those of each table."""
        found: dict[int | None, set[str]] = defaultdict(set)
        for block, label, _ in self.by_label:
            found[block].add(label.casefold())
        return dict(found)

    @cached_property
    def by_wording(self) -> dict[object, Seen]:
        """Each figure under the words and labels around it, and among like ones by its owner and place."""
        seen: list[Seen] = [*self.unplaced, *self.claims]
        figures = {each.evidence.position: each for each in seen}
        passages: dict[object, list[Seen]] = defaultdict(list)
        for each in (each for position, each in figures.items() if position not in self._ignored):
            passages[each.evidence.block, each.evidence.cell, each.evidence.quote].append(each)
        found: dict[object, list[Seen]] = defaultdict(list)
        for own in passages.values():
            own.sort(key=lambda each: each.evidence.highlight or (0, 0))
            ends = [0, *(end for each in own for end in each.evidence.highlight or (0, 0)), None]
            words = tuple(own[0].evidence.quote[a:b] for a, b in zip(ends[::2], ends[1::2], strict=True))
            for number, each in enumerate(own):
                found[words, number, each.dimension, each.labels.heading].append(each)
        told: dict[object, list[Seen]] = defaultdict(list)
        for key, same in found.items():
            for each in sorted(same, key=_reading_order):
                told[key, len(same) > 1 and _likely_owner(each)].append(each)
        return {(key, len(same), n): each for key, same in told.items() for n, each in enumerate(same)}

    def times_printed(self, figure: Seen) -> int:
        """How often this value stands in the document, whatever it was read as."""
        return self._printed[figure.dimension, figure.magnitude]

    def prints_beside(self, claim: Claim, other: Claim) -> bool:
        """The sentence or cell of one claim shows the other's value too, though not as a claim."""
        at = claim.evidence
        return (at.block, at.cell, at.quote, other.dimension, other.magnitude) in self._left_unplaced

    @cached_property
    def _left_unplaced(self) -> set[tuple[object, ...]]:
        figures = ((each.evidence, each) for each in self.read.unplaced)
        return {(at.block, at.cell, at.quote, each.dimension, each.magnitude) for at, each in figures}

    def times_quoted(self, figure: Claim) -> int:
        """How often this value stands in the document with these very words and labels."""
        return self._quoted[figure.evidence.quote, figure.value]

    @cached_property
    def _quoted(self) -> Counter[tuple[str, str]]:
        figures: list[Claim | Unplaced] = [*self.read.claims, *self.read.unplaced]
        return Counter(
            {each.evidence.position: (each.evidence.quote, each.value) for each in figures}.values()
        )

    @cached_property
    def _printed(self) -> Counter[tuple[str, Fraction]]:
        figures: list[Claim | Unplaced] = [*self.read.claims, *self.read.unplaced]
        return Counter(
            {each.evidence.position: (each.dimension, each.magnitude) for each in figures}.values()
        )


class Filing:
    def __init__(
        self,
        library: Library,
        spellings: Spellings,
        corrected: Mapping[str, Mapping[str, Claim]] | None = None,
        ignored: Mapping[str, Mapping[Position, Unplaced]] | None = None,
    ) -> None:
        """`corrected` holds, by document and claim id, the claims as reviewers read them."""
        self.library, self.spellings, self.corrected = library, spellings, corrected or {}
        self.ignored = ignored or {}
        self._sheets: dict[str, Sheet] = {}

    def sheet(self, document: str) -> Sheet:
        if document not in self._sheets:
            read = self.library.extraction(document)
            claims = {claim.id: self._filed(claim, document) for claim in read.claims}
            claims.update(self.corrected.get(document, {}))
            info, ignored = self.library.held[document].document, self.ignored.get(document, {})
            self._sheets[document] = Sheet(info, read, [*claims.values()], ignored)
        return self._sheets[document]

    def _filed(self, claim: Claim, document: str) -> Claim:
        """It keeps the name that its document prints."""
        product = self.spellings.product(document, claim.subject_id)
        part = claim.part and self.spellings.product(document, claim.part)
        is_same = (product, part) == (claim.subject_id, claim.part)
        return claim if is_same else claim.model_copy(update={"subject_id": product, "part": part})

    def documents(self, product: str) -> list[str]:
        """Those that speak of a product."""
        named = {mention.document.id for mention in self.spellings.mentions(product)}
        return sorted(named.union(self._given_to.get(product, ())))

    @cached_property
    def _given_to(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = defaultdict(list)
        for document, claims in self.corrected.items():
            for claim in claims.values():
                found[claim.subject_id].append(document)
        return dict(found)


def _likely_owner(figure: Seen) -> str:
    if isinstance(figure, Claim):
        return figure.subject
    return figure.guesses[0].get("subject", "") if figure.guesses else ""


def _reading_order(figure: Seen) -> tuple[int, tuple[int, int], tuple[int, int]]:
    at = figure.evidence
    return at.block or 0, at.cell or (0, 0), at.span or (0, 0)
