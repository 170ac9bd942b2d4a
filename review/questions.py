"""A question as one plain thing to answer, about as many figures as share its doubt."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from ..facts.claim import Claim, Seen
from ..facts.decision import Action
from ..facts.finding import Finding
from ..facts.regions import Region, region_of, spoken
from ..facts.vocabulary import Vocabulary
from ..reports.decisions import said
from ..rules.decisions.fields import fitting
from ..store import Results

MOST_GUESSES = 4
HOSTS = {"of": "host"}

Given = Mapping[str, str]


class Answer(NamedTuple):
    text: str
    action: Action
    given: Given
    settles: int
    """How many claims."""


class Question(NamedTuple):
    text: str
    seed: Claim
    region: Region
    claims: Sequence[Claim]
    guesses: Sequence[Given]


def questions_of(
    findings: Sequence[Finding], results: Results, vocabulary: Vocabulary
) -> dict[str, Question]:
    """By the id of each open question that has a claim to ask about."""
    suspects = {each.id: _suspects(each) for each in findings if each.question and not each.decision}
    known = {c.id: c for c in results.claims(ids={id for ids in suspects.values() for id in ids}).items}

    @cache
    def beside(document: str, block: int | None) -> list[Seen]:
        return results.figures(document, None if block is None else [block])

    questions = {}
    for key, ids in suspects.items():
        if claims := [known[id] for id in ids if id in known]:
            places = Counter((claim.evidence.document, claim.evidence.block) for claim in claims)
            seed = min(claims, key=lambda c: (-places[c.evidence.document, c.evidence.block], c.confidence))
            region = _doubted(seed, ids, beside(seed.evidence.document, seed.evidence.block))
            questions[key] = _question(seed, region, vocabulary)
    return questions


def _suspects(finding: Finding) -> Sequence[str]:
    return finding.suspects or [each.claim for each in finding.figures if each.claim and not each.is_sure]


def _claims(region: Region) -> list[Claim]:
    return [figure for figure in region.figures if isinstance(figure, Claim)]


def _doubted(seed: Claim, suspects: Collection[str], figures: Sequence[Seen]) -> Region:
    """Its column or row, if that is of one product or one metric and the doubt runs through it."""
    lines = []
    for region in filter(None, (region_of(seed, "column", figures), region_of(seed, "row", figures))):
        claims = _claims(region)
        clashing = {claim.evidence.position for claim in claims if claim.id in suspects}
        unsure = {claim.evidence.position for claim in claims if not claim.is_sure}
        is_uniform = len(region.products) == 1 or len({claim.metric for claim in claims}) == 1
        is_shared = len(unsure) > 1 and 2 * len(unsure) > len({claim.evidence.position for claim in claims})
        if is_uniform and (is_shared or len(clashing) > 1):
            lines.append(((len(clashing), len(unsure)), region))
    alone = region_of(seed, "figure", figures) or Region("figure", "", (), [seed])
    return max(lines, key=lambda line: line[0])[1] if lines else alone


def _question(seed: Claim, region: Region, vocabulary: Vocabulary) -> Question:
    claims = _claims(region)
    guesses = _guesses(claims, region, vocabulary)
    place = seed.text if region.scope == "figure" else spoken(region.scope, region.label)
    options = [_meaning(claims, given, vocabulary) for given in ({}, *guesses[:1])]
    return Question(f"Is {place} {' or '.join(options)}?", seed, region, claims, guesses)


def _guesses(claims: Sequence[Claim], region: Region, vocabulary: Vocabulary) -> Sequence[Given]:
    """The reader's, where they can hold for all of the claims."""
    votes: Counter[tuple[tuple[str, str], ...]] = Counter()
    for claim in claims:
        votes.update({tuple(each.items()): MOST_GUESSES - n for n, each in enumerate(claim.guesses)})
    is_one_metric = len({claim.metric for claim in claims}) == 1
    guesses = (dict(each) for each, _ in votes.most_common())
    return [
        given
        for given in guesses
        if (len(region.products) == 1 if "subject" in given else is_one_metric)
        and _settled(claims, given, vocabulary)
    ][:MOST_GUESSES]


def _settled(claims: Sequence[Claim], given: Given, vocabulary: Vocabulary) -> int:
    return sum(fitting(claim, given, vocabulary) is not None for claim in claims)


def _meaning(claims: Sequence[Claim], given: Given, vocabulary: Vocabulary) -> str:
    """Such as "Kite K2's memory capacity", or "the host's". It names what all the claims have in common."""
    if given.keys() <= {"subject", "of", "per"} and given and given.get("of") != "unknown":
        return ", ".join(said(name, value, vocabulary) for name, value in given.items())
    shared = {k: v for k, v in claims[0].qualifiers.items() if all(c.qualifiers.get(k) == v for c in claims)}
    products, metrics = {claim.subject_id for claim in claims}, {claim.metric for claim in claims}
    owner = f"{claims[0].subject}'s" if len(products) == 1 else "each product's"
    if given:
        return said("metric", given["metric"], vocabulary) if "metric" in given else f"{owner} own"
    metric = said("metric", claims[0].metric, vocabulary) if len(metrics) == 1 else ""
    basis = ", ".join(said(name, value, vocabulary) for name, value in shared.items() if metric)
    return " ".join(filter(None, (owner, metric, basis and f"({basis})")))


def answers_to(question: Question, results: Results, vocabulary: Vocabulary) -> list[Answer]:
    """The first is that it was read right. Said of sure claims, that confirms the finding."""
    claims = question.claims
    is_unsure = any(not claim.is_sure for claim in claims)
    answers = [
        Answer(_meaning(claims, {}, vocabulary), "correct" if is_unsure else "confirm", {}, len(claims))
    ]
    others = [*question.guesses, *_by_their_figures(question, results)]
    if not any(claim.qualifiers.get("of") == "host" for claim in claims):
        others += [HOSTS] if 2 * _settled(claims, HOSTS, vocabulary) > len(claims) else []
    for text, given in {_meaning(claims, given, vocabulary): given for given in others}.items():
        answers.append(Answer(text, "correct", given, _settled(claims, given, vocabulary)))
    return [*answers, Answer("no specification", "ignore", {}, len(claims))]


def _by_their_figures(question: Question, results: Results) -> Iterator[Given]:
    """The related products, and those of the same document, that have most of these very values."""
    if len(question.region.products) != 1:
        return
    known, own = {each.id: each for each in results.subjects().items}, question.seed.subject_id
    roots = {own, known[own].variant_of, known[own].built_of} - {None}
    near = {
        each.id for each in known.values() if roots & {each.id, each.variant_of, each.built_of, each.family}
    }
    near |= {claim.subject_id for claim in results.claims(document=question.seed.evidence.document).items}
    values = {(claim.metric, claim.magnitude) for claim in question.claims}
    facts = results.facts(subject_id=near - {own}, metric={metric for metric, _ in values}).items
    stated = {(fact.subject_id, fact.metric, fact.magnitude) for fact in facts if fact.is_sure}
    matches = Counter(sorted(product for product, *value in stated if tuple(value) in values))
    yield from ({"subject": known[key].name} for key, n in matches.most_common(2) if 2 * n >= len(values))
