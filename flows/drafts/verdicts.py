"""A verdict for every printed figure of some documents."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import get_args

from ...facts.analysis import Analysis
from ...facts.claim import Claim, Unplaced
from ...facts.finding import VerdictName
from ...facts.vocabulary import Vocabulary
from ...reports.drafts.results import Verdict
from ...reports.export import ExportedFact
from ...rules.drafts import Directory, Judge, Judgement
from ...rules.index.claims import Knowledge
from ...rules.wording import figure_label
from .reference import Reference

LAST_WORD = "No current document lists the product; this is what was last said of it"


def give_verdicts(analysis: Analysis, reference: Reference, knowledge: Knowledge) -> list[Verdict]:
    """In document order. A figure that gives several claims, as a merged cell does, gets the gravest."""
    directory = Directory(reference.subjects, knowledge.names)
    kin = {name: directory.kin(name) for name in {claim.subject for claim in analysis.claims}}
    facts = {fact.id: fact for fact in reference.facts_of({id for k in kin.values() for id in k.everyone})}
    judge = Judge(kin, _for_drafts(facts.values()), knowledge)
    printed: dict[object, list[Verdict]] = defaultdict(list)
    for claim, found in zip(analysis.claims, judge.judge(analysis.claims), strict=True):
        verdict = _of_claim(claim, found, facts, knowledge.vocabulary)
        printed[claim.evidence.position, claim.value].append(verdict)
    for figure in analysis.unplaced:
        printed[figure.evidence.position, figure.value].append(_of_unplaced(figure))
    order = {document.id: number for number, document in enumerate(analysis.documents)}

    def place(verdict: Verdict) -> tuple[object, ...]:
        at = verdict.evidence
        return order[at.document], at.page or 0, at.block or 0, at.cell or (), at.span or ()

    return sorted(map(_gravest, printed.values()), key=place)


def _for_drafts(facts: Collection[ExportedFact]) -> Iterator[ExportedFact]:
    """A revised value is out of date, even while a stale page keeps it disputed.

    A product that its vendor no longer lists has not changed, so the last word on it stands.
    """
    listed = {fact.subject_id for fact in facts if fact.status != "superseded"}
    for fact in facts:
        if fact.superseded_on:
            yield fact.model_copy(update={"status": "superseded"})
        elif fact.subject_id not in listed and fact.rank == "vendor":
            yield fact.model_copy(update={"status": "stated"})
        else:
            yield fact


def _gravest(verdicts: Sequence[Verdict]) -> Verdict:
    return min(verdicts, key=lambda each: get_args(VerdictName).index(each.verdict))


def _of_claim(
    claim: Claim, found: Judgement, facts: Mapping[str, ExportedFact], vocabulary: Vocabulary
) -> Verdict:
    old = facts[found.superseded.id] if found.superseded else None
    changed, label = old.superseded_on if old else None, figure_label(claim, vocabulary)
    fact = facts[found.fact.id] if found.fact else None
    is_last_word = fact and fact.status == "superseded" and found.verdict != "unknown"
    summaries = {
        "agrees": f"{label} of {claim.text} agrees with the facts",
        "differs": f"{label} is {found.expected}, not {claim.text}",
        "outdated": f"{label} of {claim.text} is out of date: it changed to {found.expected}"
        + (f" ({changed})" if changed else ""),
        "unknown": f"{label} of {claim.text} could not be checked",
    }
    return Verdict(
        **claim.quantity_fields(),
        **claim.model_dump(include={"subject", "metric", "qualifiers", "confidence"}),
        verdict=found.verdict,
        summary=summaries[found.verdict],
        claim=claim.id,
        evidence=claim.evidence,
        expected=found.expected,
        cause=found.cause,
        changed=changed,
        reason=found.reason or (LAST_WORD if is_last_word else None),
        fact=fact,
        superseded=old,
    )


def _of_unplaced(figure: Unplaced) -> Verdict:
    return Verdict(
        **figure.quantity_fields(),
        verdict="unknown",
        summary=f"{figure.text} could not be checked",
        evidence=figure.evidence,
        reason=f"It was not read as a product's figure: {figure.reason}",
    )
