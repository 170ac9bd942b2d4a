"""Checking a `correct` or an `ignore`, and anchoring it on the figures that it is about."""

from collections.abc import Sequence
from typing import get_args

from ...facts.analysis import Analysis
from ...facts.claim import Claim, Seen, Stance, Subject, Unplaced
from ...facts.errors import UsageError
from ...facts.finding import Fact
from ...facts.names import plain_id
from ...facts.regions import Region, Scope, region_of, spoken
from ...facts.vocabulary import Vocabulary
from ..lookup import find
from ..rulebook.typed import check_qualifier, written
from .about import About, Fields, named_subject, summary_of
from .anchors import anchor_of
from .fields import CLAIM_FIELDS, NO_UNIT, UNKNOWN, check_fit, check_unit, corrected, fitting
from .lessons import placed

SPARE_ANCHORS = 3
"""Further figures of a region, by which it is found if a later reader misses the first."""


def correction(
    analysis: Analysis, target: str, given: Fields | None, scope: Scope, vocabulary: Vocabulary
) -> About:
    """Without `given`, the figures are no specification."""
    things: list[Fact | Seen] = [*analysis.claims, *analysis.unplaced, *analysis.facts]
    named = find(target, things, "claim or unplaced figure")
    seed = _only_claim(named, analysis) if isinstance(named, Fact) else named
    document = [
        f for f in things if not isinstance(f, Fact) and f.evidence.document == seed.evidence.document
    ]
    if (region := region_of(seed, scope, document)) is None:
        raise UsageError(
            f"{seed.text} stands in no table, so it has no {scope}; its scope is figure or section"
        )
    matched = _matched(seed, region, analysis, vocabulary)
    if isinstance(named, Fact):
        matched["fact"] = named.id  # A corrected fact gets a new id, and `undo` may be given the old one.
    if given is None:
        if all(isinstance(each, Unplaced) and each.ignored_by for each in region.figures):
            raise UsageError("that is no specification already")
    else:
        given = _checked_fields(given, scope, vocabulary)
        if "subject" in given:
            known = named_subject(analysis, given["subject"], vocabulary)
            subject = known or Subject(id=plain_id(given["subject"]), name=given["subject"])
            given["subject"] = subject.name
            matched |= {"new_subject_id": subject.id, "new_subject": "no" if known else "yes"}
        _check_effect(seed, region, given, matched.get("new_subject_id"), document, vocabulary)
    spare = [each for each in region.figures if each.evidence.position != seed.evidence.position]
    anchors = [anchor_of(f, f if isinstance(f, Claim) else None) for f in (seed, *spare[:SPARE_ANCHORS])]
    return About(seed.id, given or {}, matched, anchors)


def _only_claim(fact: Fact, analysis: Analysis) -> Claim:
    if len(fact.claims) > 1:
        raise UsageError(f"fact {fact.id} has several claims; correct one of {', '.join(fact.claims[:8])}")
    return find(fact.claims[0], analysis.claims, "claim")


def _matched(seed: Seen, region: Region, analysis: Analysis, vocabulary: Vocabulary) -> Fields:
    claims = [each for each in region.figures if isinstance(each, Claim)]
    if region.scope != "figure":
        figures = f"{region.size} figure{'s' * (region.size > 1)}"
        summary = f"{spoken(region.scope, region.label)} ({figures}, {_read_as(claims)})"
    else:
        summary = (
            summary_of(seed.subject, seed, vocabulary)
            if isinstance(seed, Claim)
            else f"the unplaced {seed.text}"
        )
    own_label = seed.row_label if isinstance(seed, Claim) else " ".join(seed.labels.rows[:1])
    label = {"figure": own_label, "row": region.label, "column": region.label}.get(region.scope)
    is_past = any(seed.id in fact.claims and fact.status == "superseded" for fact in analysis.facts)
    return {"summary": summary} | ({"label": label} if label else {}) | ({"current": "no"} if is_past else {})


def _read_as(claims: Sequence[Claim]) -> str:
    products, metrics = {claim.subject for claim in claims}, {claim.metric for claim in claims}
    owner = f"{products.pop()}'s" if len(products) == 1 else f"{len(products)} products'"
    return f"read as {owner} {metrics.pop() if len(metrics) == 1 else ''}".strip() if claims else "unplaced"


def _checked_fields(given: Fields, scope: Scope, vocabulary: Vocabulary) -> Fields:
    """With a value's unit apart from it."""
    if given.get("stance", "asserted") not in get_args(Stance):
        raise UsageError(f"stance is one of {', '.join(get_args(Stance))}")
    if not plain_id(given.get("subject", "named")):
        raise UsageError("the subject needs a name")
    if "metric" in given and given["metric"] not in vocabulary.metrics:
        raise UsageError(f"there is no metric {given['metric']!r}")
    given = given | {"unit": ""} if given.get("unit") == NO_UNIT else given
    vocabulary.quantity("1", given.get("unit", ""))
    for key in given.keys() - set(CLAIM_FIELDS):
        check_qualifier(key, "" if given[key] in UNKNOWN else given[key], vocabulary)
    if "value" not in given:
        return dict(given)
    if scope != "figure":
        raise UsageError(f"a value can be given for one figure, not for a {scope}")
    quantity = written(given["value"], vocabulary)
    if quantity.magnitude < 0:
        raise UsageError("a figure cannot be negative")
    return given | {"value": quantity.value} | ({"unit": quantity.unit} if quantity.unit else {})


def _check_effect(
    seed: Seen,
    region: Region,
    given: Fields,
    product: str | None,
    document: Sequence[Seen],
    vocabulary: Vocabulary,
) -> None:
    """Raises UsageError unless some figure can take what was given, and is changed by it."""
    figures = [seed] if region.scope == "figure" else region.figures
    claims = [each for each in figures if isinstance(each, Claim)]
    unplaced = [each for each in figures if isinstance(each, Unplaced)]
    if "metric" in given:
        check_fit(given, given["metric"], vocabulary)
    if region.scope == "figure" and unplaced:
        return _check_placing(unplaced[0], given, document, vocabulary)
    fits = [(claim, own) for claim in claims if (own := fitting(claim, given, vocabulary)) is not None]
    dimensions = vocabulary.metrics[given["metric"]].dimensions if "metric" in given else None
    placing = [
        f
        for f in unplaced
        if (
            vocabulary.unit_table[given.get("unit", f.unit)][0] in dimensions
            if dimensions
            else "subject" in given
        )
    ]
    if claims and (region.scope == "figure" or not (fits or placing)):
        check_fit(given, corrected(claims[0], given, product, vocabulary).metric, vocabulary)
    mended = ((claim, corrected(claim, own, product, vocabulary)) for claim, own in fits)
    if not placing and all(c.is_sure and m.model_copy(update={"subject": c.subject}) == c for c, m in mended):
        raise UsageError("this correction changes nothing; give a value, unit, subject, metric or qualifier")
    return None


def _check_placing(figure: Unplaced, given: Fields, document: Sequence[Seen], vocabulary: Vocabulary) -> None:
    claims = [each for each in document if isinstance(each, Claim)]
    if claim := placed(figure, given, claims, vocabulary):
        return check_fit(given, claim.metric, vocabulary)
    if metric := vocabulary.metrics.get(given.get("metric", "")):
        check_unit(given.get("unit", figure.unit), metric, vocabulary)
    raise UsageError(f"to place {figure.text}, say whose it is and what it measures")
