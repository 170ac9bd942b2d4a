"""One claim of a draft against the facts. It is wrong only if no honest reading of it is right."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple, get_args

from ...facts.claim import Claim
from ...facts.finding import Fact, Standing, VerdictName
from ...facts.quantity import Quantity, decimal_text, rational
from ..index.claims import Knowledge
from ..rulebook.agreement import agree
from ..rulebook.intervals import value_text
from ..rulebook.schema import SCOPE
from ..wording import confidence_text, figure_label, listed, metric_text
from .causes import DOUBLED, HALVED, TAKEN_FOR, Nearby, fact_label, likely_cause
from .kin import Kin

RANKS = get_args(Standing)
WEAK_RANKS = {"estimate": "an estimate", "less_trusted": "a source with less trust"}
OFTEN_FOR_ONE_PART = ("cache_capacity", "count")
PARTS = ("compute_die", "compute_unit")
NO_STATEMENT = {
    "old": "The draft gives it as an earlier figure",
    "wrong": "The draft quotes it as wrong",
    "measured": "It is a measurement, and no specification",
}


class Judgement(NamedTuple):
    verdict: VerdictName
    fact: Fact | None = None
    """The one that it was set against."""
    reason: str | None = None
    cause: str | None = None
    expected: str | None = None
    superseded: Fact | None = None


def _fits(claim: Quantity, fact: Fact) -> bool:
    """A bound confirms only itself: 20 TB/s is "over 2 TB/s" too."""
    if fact.bound:
        return (claim.bound, claim.magnitude) == (fact.bound, fact.magnitude)
    return agree(claim, fact).outcome != "fails"


def _times(fact: Fact, factor: Fraction) -> Fact:
    return fact.model_copy(update={"value": decimal_text(rational(fact.value) * factor)})


def _unpadded(claim: Claim) -> Claim:
    """A column with a fixed number of decimals shows 1.6 as 1.60."""
    whole, _, decimals = claim.value.partition(".")
    if claim.evidence.cell is None or not decimals:
        return claim
    return claim.model_copy(update={"value": f"{whole}.{decimals.rstrip('0') or 0}"})


def _passage(claim: Claim) -> object:
    """The sentence or the cell, and the product."""
    at = claim.evidence
    return at.document, at.block, at.cell, at.quote, claim.subject


def _rank(fact: Fact) -> int:
    return RANKS.index(fact.rank)


def _merit(fact: Fact) -> tuple[object, ...]:
    firmness = (fact.status == "disputed", fact.status != "verified", fact.approximate)
    return not fact.is_sure, _rank(fact), *firmness, -len(fact.claims), -fact.confidence, fact.id


def _firm(facts: Iterable[Fact]) -> list[Fact]:
    return [fact for fact in facts if fact.is_sure and fact.status != "superseded"]


def _unknown(reason: str, fact: Fact | None = None) -> Judgement:
    return Judgement("unknown", fact, reason)


def _converted(claim: Claim, fact: Fact, basis: str) -> Judgement | None:
    """Not every sparse figure is twice the dense one, so any third value is left unjudged."""
    if fact.status == "disputed" or fact.rank in WEAK_RANKS or fact.bound or basis not in TAKEN_FOR:
        return None
    factor, words = (Fraction(2), "twice") if basis in DOUBLED else (Fraction(1, 2), "half of")
    relation = f"{words} the {basis} {fact.text}"
    if claim.interval.overlaps(fact.interval.scaled(factor)):
        return Judgement("agrees", fact, f"It is {relation}")
    expected = f"{value_text(fact.magnitude * factor, fact)} ({relation})"
    return (
        Judgement("differs", fact, cause=TAKEN_FOR[basis], expected=expected) if _fits(claim, fact) else None
    )


class Judge:
    """`kin` is by the draft's names, and `facts` are those of everyone in it."""

    def __init__(self, kin: Mapping[str, Kin], facts: Iterable[Fact], knowledge: Knowledge) -> None:
        self._kin, self._bases, self._vocabulary = kin, knowledge.bases, knowledge.vocabulary
        self._facts: dict[tuple[str, str], list[Fact]] = defaultdict(list)
        for fact in sorted(facts, key=_merit):
            self._facts[fact.subject_id, fact.metric].append(fact)
        self._named = sorted({id for each in kin.values() for id in each.own})

    def judge(self, claims: Sequence[Claim]) -> list[Judgement]:
        """One for each of a draft's claims."""
        read = [self._as_read(c) if c.is_evidence else _unknown(NO_STATEMENT[c.stance]) for c in claims]
        right = {
            (_passage(claim), found.fact.id)
            for claim, found in zip(claims, read, strict=True)
            if found.verdict == "agrees" and found.fact
        }
        return [self._weighed(claim, found, right) for claim, found in zip(claims, read, strict=True)]

    def _weighed(self, claim: Claim, found: Judgement, right: Collection[object]) -> Judgement:
        if found.expected and found.fact and (_passage(claim), found.fact.id) in right:
            return _unknown(
                f"It stands beside the right {found.fact.text}, so it may be another figure", found.fact
            )
        if claim.is_sure or not claim.is_evidence:
            return found
        reason = f"The reading is unsure, with {confidence_text(claim)}"
        if found.verdict == "unknown":
            return _unknown(reason)
        would = "agrees" if found.verdict == "agrees" else f"should be {found.expected}"
        return _unknown(
            f"{reason}. If it is the {figure_label(claim, self._vocabulary)}, it {would}", found.fact
        )

    def _as_read(self, claim: Claim) -> Judgement:
        kin = self._kin[claim.subject]
        if not kin.everyone:
            return _unknown(f"No product is named {claim.subject}")
        found = self._against(claim, kin.own)
        if claim.qualifiers.get("per") == "accelerator" and not found.fact:
            qualifiers = {key: value for key, value in claim.qualifiers.items() if key != "per"}
            whole = claim.model_copy(update={"qualifiers": qualifiers})
            if kin.kind == "system":
                if (total := self._against(whole, kin.own)).verdict == "agrees":
                    return _unknown("It was read as one chip's, and is the whole system's figure", total.fact)
                return self._explained(whole, kin, self._against(whole, kin.chips)) if kin.chips else found
            claim, found = whole, self._against(whole, kin.own)
        if found.verdict != "agrees":
            found = self._among_forms(claim, kin, found)
        if not found.fact and (
            wider := [each for id in kin.wider if (each := self._against(claim, [id]).fact)]
        ):
            return _unknown(f"{found.reason}. The plain {wider[0].subject} has {wider[0].text}")
        return self._explained(claim, kin, found)

    def _explained(self, claim: Claim, kin: Kin, found: Judgement) -> Judgement:
        if found.verdict == "differs" and found.fact and not found.cause:
            cause = likely_cause(claim, found.fact, self._nearby(claim, kin), self._vocabulary)
            return found._replace(cause=cause)
        return found

    def _among_forms(self, claim: Claim, kin: Kin, own: Judgement) -> Judgement:
        """A name that covers several products is right about any of them."""
        forms = [self._against(claim, [form]) for form in kin.forms]
        for each in forms:
            if each.verdict == "agrees" and each.fact:
                return each._replace(reason=each.reason or f"It is the figure of the {each.fact.subject}")
        stated = [each for each in forms if each.fact]
        if doubt := next((each for each in stated if each.verdict == "unknown"), None):
            return own if own.verdict == "unknown" and own.fact else doubt
        if own.verdict == "outdated" or (own.fact and kin.kind != "family") or not (stated or own.fact):
            return own
        if old := next((each for each in stated if each.verdict == "outdated"), None):
            return old
        values = listed(
            f"{each.fact.subject} {each.expected or each.fact.text}" for each in (own, *stated) if each.fact
        )
        if kin.kind == "family":
            return _unknown(f"{claim.subject} is a family, and it may be another member's than {values}")
        nearest = min(stated, key=lambda each: abs(claim.magnitude - (each.fact or claim).magnitude))
        return nearest._replace(reason=f"It fits no known form of the {claim.subject}: {values}")

    def _stated(self, subjects: Iterable[str], metric: str) -> list[Fact]:
        return sorted((fact for id in subjects for fact in self._facts.get((id, metric), ())), key=_merit)

    def _against(self, claim: Claim, subjects: Sequence[str]) -> Judgement:
        stated = [fact for fact in self._stated(subjects, claim.metric) if fact.dimension == claim.dimension]
        alike = [fact for fact in stated if self._compatible(claim, fact)]
        leading = self._leading(claim, _firm(alike))
        if matches := [fact for fact in leading if _fits(claim, fact)]:
            return self._agreement(claim, matches[0])
        plain = [fact for fact in leading if not fact.bound]
        old = [f for f in alike if f.status == "superseded" and f.is_sure and _fits(claim, f)]
        if not plain:
            return self._without_fact(claim, _firm(stated), old) or self._absent(claim, subjects)
        right = self._successor(old[0], plain) if old else self._closest(claim, plain)
        if right.status == "disputed":
            return self._agreement(claim, right)
        if doubt := self._doubt(claim, right, plain, stated, is_old=bool(old)):
            return _unknown(doubt, right)
        if old:
            return Judgement("outdated", right, expected=right.text, superseded=old[0])
        if _unpadded(claim).interval.overlaps(right.interval):
            return Judgement("agrees", right, "Loosely: its closing zeros are taken for padding")
        if count := self._parts_between(claim, right):
            label = fact_label(count, self._vocabulary)
            return _unknown(
                f"The fact's {right.text} may be that of one part, as the {label} is {count.text}", right
            )
        return Judgement("differs", right, expected=right.text)

    def _compatible(self, one: Claim | Fact, other: Fact, but: Sequence[str] = ()) -> bool:
        ours, theirs = one.qualifiers, other.qualifiers
        return all(self._bases.matches(k, ours.get(k), theirs.get(k)) for k in ours | theirs if k not in but)

    def _leading(self, claim: Claim, facts: Sequence[Fact]) -> list[Fact]:
        """Those that state what the claim does, and that no better source contradicts."""
        unopposed = [
            fact
            for fact in facts
            if not any(
                _rank(rival) < _rank(fact)
                and not rival.bound
                and rival.qualifiers.items() <= fact.qualifiers.items()
                and not _fits(fact, rival)
                and not self._unstated(fact, rival)
                for rival in facts
            )
        ]
        for key in claim.qualifiers.keys() - {*SCOPE, *claim.inferred}:
            unopposed = [fact for fact in unopposed if key in fact.qualifiers] or unopposed
        return unopposed

    def _agreement(self, claim: Claim, fact: Fact) -> Judgement:
        if fact.status == "disputed":
            return _unknown(f"The fact is disputed: {fact.reasons[-1] if fact.reasons else fact.text}", fact)
        unsaid = [v for key, v in fact.qualifiers.items() if v in HALVED and key not in claim.qualifiers]
        notes = [f"It is the {basis} figure, which the draft does not say" for basis in unsaid]
        if excuse := agree(claim, fact).excuse:
            notes.append(f"Loosely: {excuse}")
        return Judgement("agrees", fact, ". ".join(notes) or None)

    def _closest(self, claim: Claim, facts: Sequence[Fact]) -> Fact:
        """Of the best sources, the one on the claim's basis; if it names none, the dense matrix one."""

        def distance(fact: Fact) -> tuple[object, ...]:
            apart = {value for _, value in fact.qualifiers.items() ^ claim.qualifiers.items()}
            formats = fact.qualifiers.get("format") != claim.qualifiers.get("format")
            return _rank(fact), formats, len(apart & {"sparse", "vector", "emulated"})

        return min(facts, key=distance)

    def _successor(self, old: Fact, facts: Sequence[Fact]) -> Fact:
        return min(facts, key=lambda f: (_rank(f), len(f.qualifiers.items() ^ old.qualifiers.items())))

    def _unstated(self, one: Claim | Fact, other: Fact) -> str | None:
        """A qualifier that one of the two leaves unsaid, and whose factor is the gap between them."""
        if one.qualifiers.get("format") in self._bases.data.never_sparse:
            return None
        for key in self._bases.data.factors.keys() & set(self._bases.takes(one.metric)):
            factors = self._bases.factors(key, one.qualifiers.get(key), other.qualifiers.get(key))
            if any(one.interval.overlaps(other.interval.scaled(f)) for f in factors if f != 1):
                return key
        return None

    def _doubt(
        self, claim: Claim, right: Fact, leading: Sequence[Fact], stated: Sequence[Fact], is_old: bool
    ) -> str | None:
        """Why the claim may be right although it fits no fact."""
        known = f"the {fact_label(right, self._vocabulary)} is {right.text}"
        if right.rank in WEAK_RANKS:
            return f"Only {WEAK_RANKS[right.rank]} says that {known}"
        if is_old:
            return None
        if self._bases.has_several(claim):
            return f"A product can have more than one of these; {known}"
        if "format" in self._bases.takes(claim.metric) and "format" not in claim.qualifiers:
            return "The draft names no number format for it"
        key = self._unstated(claim, right)
        if key and (
            key != "sparsity" or key in claim.qualifiers or any(key in each.qualifiers for each in stated)
        ):
            return f"An unstated {key} would explain the gap: {known}"
        if question := self._open_question(claim, leading):
            return f"{question[0].upper()}{question[1:]}; {known}"
        for fact in (f for f in stated if f.status != "superseded" and _fits(claim, f)):
            label = fact_label(fact, self._vocabulary)
            if self._is_part(claim, fact) and fact.is_sure and claim.evidence.cell is None:
                return f"It is the {label}, which the sentence may mean; {known}"
            outweighs = _rank(fact) < _rank(right) + (right.rank == "third_party")
            if not fact.is_sure and outweighs and self._compatible(claim, fact):
                return f"An unsure reading of a source gives it too, but {known}"
        return None

    def _parts_between(self, claim: Claim, fact: Fact) -> Fact | None:
        """The count of dies or compute units that is the gap, where sources often give one part's figure."""
        counts = _firm(self._stated([fact.subject_id], "count")) if claim.metric in OFTEN_FOR_ONE_PART else []
        parts = (
            each
            for each in counts
            if each.qualifiers.get("of") in PARTS and each.qualifiers != fact.qualifiers
        )
        is_open = fact.status != "verified"
        return next((c for c in parts if is_open and _fits(claim, _times(fact, c.magnitude))), None)

    def _open_question(self, claim: Claim, facts: Sequence[Fact]) -> str | None:
        """A qualifier of the claim that no fact states, such as another engine."""
        keys = [k for k, v in claim.qualifiers.items() if all(f.qualifiers.get(k) != v for f in facts)]
        keys += ["engine"] * all(f.qualifiers.get("engine") in ("vector", "emulated") for f in facts)
        fact = facts[0]
        ratio = claim.magnitude / fact.magnitude if fact.magnitude else claim.magnitude
        return self._bases.open_question(claim.qualifiers, fact.qualifiers, ratio, keys)

    def _is_part(self, claim: Claim, fact: Fact) -> bool:
        """The fact is for a link, a level or a host, and the claim does not say what it is for."""
        unsaid = [key for key in SCOPE if key not in claim.qualifiers]
        return any(key in fact.qualifiers for key in unsaid) and self._compatible(claim, fact, but=unsaid)

    def _without_fact(self, claim: Claim, firm: Sequence[Fact], old: Sequence[Fact]) -> Judgement | None:
        """No fact is on its basis, but one on a neighbouring basis may tell."""
        unsaid = [key for key in ("of", "format") if key not in claim.qualifiers]
        for fact in self._leading(claim, [f for f in firm if self._compatible(claim, f, but=unsaid)]):
            if _fits(claim, fact) and fact.qualifiers.get("of") != "host":
                found = self._agreement(claim, fact)
                return found._replace(
                    reason=found.reason or f"It is the {fact_label(fact, self._vocabulary)}"
                )
        for key in sorted(self._bases.data.factors.keys() & claim.qualifiers.keys() - set(claim.inferred)):
            opposite = [f for f in firm if f.qualifiers.get(key) not in (None, claim.qualifiers[key])]
            for fact in self._leading(claim, [f for f in opposite if self._compatible(claim, f, but=[key])]):
                if converted := _converted(claim, fact, fact.qualifiers[key]):
                    return converted
        if old:
            return _unknown("No current document states it any more, and none gives another value", old[0])
        return None

    def _absent(self, claim: Claim, subjects: Sequence[str]) -> Judgement:
        what = f"{metric_text(claim.metric, claim.qualifiers, self._vocabulary)} of {claim.subject}"
        stated = [f for f in self._stated(subjects, claim.metric) if f.status != "superseded"]
        if alike := [fact for fact in stated if self._compatible(claim, fact)]:
            kind = "a bound" if alike[0].is_sure else "an unsure reading"
            return _unknown(f"There is only {kind} for the {what}: {listed(f.text for f in alike)}")
        near = [
            f"{fact.text} as {metric_text(fact.metric, fact.qualifiers, self._vocabulary)}"
            for fact in _firm(stated)
            if self._compatible(claim, fact, but=[*SCOPE, *self._bases.data.factors])
        ]
        return _unknown(f"No fact gives the {what}" + (f", only {listed(near, 3)}" if near else ""))

    def _nearby(self, claim: Claim, kin: Kin) -> Nearby:
        def facts(subjects: Sequence[str]) -> list[Fact]:
            return _firm(
                f for metric in {claim.metric: 0, "count": 0} for f in self._stated(subjects, metric)
            )

        others = [id for id in (*kin.siblings, *self._named) if id not in kin.own]
        return Nearby(facts(kin.own), facts(kin.systems), facts(kin.chips), facts(others))
