"""A question as one plain thing to answer, about as many figures as share its doubt."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from ..facts.claim import Claim, Seen, Subject
from ..facts.decision import Action
from ..facts.finding import Finding
from ..facts.names import words_of
from ..facts.regions import Region, region_of, spoken
from ..facts.vocabulary import Vocabulary
from ..reports.decisions import qualifier_words, said
from ..reports.wording import spoken_order
from ..rules.decisions.fields import corrected, fitting
from ..store import Results

MOST_GUESSES = 4
MOST_BY_FIGURES = 2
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

    names = _products_with_facts(results) if known else {}
    questions = {}
    for key, ids in suspects.items():
        if claims := [known[id] for id in ids if id in known]:
            places = Counter((claim.evidence.document, claim.evidence.block) for claim in claims)
            seed = min(claims, key=lambda c: (-places[c.evidence.document, c.evidence.block], c.confidence))
            region = _doubted(seed, ids, beside(seed.evidence.document, seed.evidence.block))
            questions[key] = _question(seed, region, names, vocabulary)
    return questions


def _products_with_facts(results: Results) -> dict[str, Subject]:
    """By each of their names. The reader also guesses names that turn out to be no product's."""
    subjects = results.subjects(ids={key for key, _ in results.fact_counts(None)}).items
    return {name: subject for subject in subjects for name in (*subject.aliases, subject.name)}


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


def _question(seed: Claim, region: Region, names: Mapping[str, Subject], vocabulary: Vocabulary) -> Question:
    claims = _claims(region)
    guesses = _guesses(claims, region, names, vocabulary)
    place = f"“{seed.text}”" if region.scope == "figure" else spoken(region.scope, region.label)
    measure, other = _measure(claims, {}, vocabulary), guesses[0] if guesses else {}
    if "subject" in other:
        owners = f"{'of' if measure else 'about'} ".join(("", f"{seed.subject} or ", other["subject"]))
        text = f"Is {place} {measure and f'the {measure} '}{owners}?"
    else:
        rival = f" or {_meaning(claims, other, vocabulary)}" if other else ""
        text = f"Is {place} {_meaning(claims, {}, vocabulary)}{rival}?"
    return Question(text, seed, region, claims, guesses)


def _guesses(
    claims: Sequence[Claim], region: Region, names: Mapping[str, Subject], vocabulary: Vocabulary
) -> Sequence[Given]:
    """The reader's, where they can hold for all of the claims."""
    votes: Counter[tuple[tuple[str, str], ...]] = Counter()
    for claim in claims:
        votes.update({tuple(each.items()): MOST_GUESSES - n for n, each in enumerate(claim.guesses)})
    is_one_metric = len({claim.metric for claim in claims}) == 1
    guesses = []
    for given in (dict(each) for each, _ in votes.most_common()):
        if "subject" not in given:
            guesses += [given] if is_one_metric and _settled(claims, given, vocabulary) else []
        elif (other := names.get(given["subject"])) and len(region.products | {other.id}) == 2:
            guesses += [{"subject": other.name}] if other.id not in region.products else []
    return guesses[:MOST_GUESSES]


def _settled(claims: Sequence[Claim], given: Given, vocabulary: Vocabulary) -> int:
    return sum(fitting(claim, given, vocabulary) is not None for claim in claims)


def _measure(claims: Sequence[Claim], given: Given, vocabulary: Vocabulary) -> str:
    """Such as "FP8 dense compute per accelerator". Nothing where the claims measure several things."""
    if len({claim.metric for claim in claims}) > 1:
        return ""
    mended = [
        corrected(c, own, None, vocabulary)
        for c in claims
        if (own := fitting(c, given, vocabulary)) is not None
    ]
    first = (mended or claims)[0]
    shared = {k: v for k, v in first.qualifiers.items() if all(c.qualifiers.get(k) == v for c in mended)}
    words = {name: qualifier_words(name, value) for name, value in shared.items()}
    per = f" {words.pop('per')}" if "per" in words else ""
    if first.metric == "count":
        return f"{words.get('of', '')} count{per}".strip()
    basis = (words[name] for name in spoken_order(words))
    return " ".join((*basis, said("metric", first.metric, vocabulary))) + per


def _meaning(claims: Sequence[Claim], given: Given, vocabulary: Vocabulary) -> str:
    """Such as "Kite K2's memory capacity", "the host's" or "about Kite K2"."""
    if given == HOSTS:
        return "the host's"
    is_one = len({claim.subject_id for claim in claims}) == 1
    owner = given.get("subject") or (claims[0].subject if is_one else "each product")
    if not (measure := _measure(claims, given, vocabulary)):
        return f"about {owner}"
    is_whole = "unknown" in given.values()
    whose = "its" if given and "subject" not in given else f"{owner}'s"
    return f"{whose} {'own ' * is_whole}{measure}"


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
    """The products that have these very values. Of one that is no kin, a single value proves nothing."""
    if len(question.region.products) != 1:
        return
    known, own = {each.id: each for each in results.subjects().items}, question.seed.subject_id
    roots = {own, known[own].variant_of, known[own].built_of} - {None}
    kin = {
        each.id for each in known.values() if roots & {each.id, each.variant_of, each.built_of, each.family}
    }
    kin |= {each.id for each in known.values() if _numbers(each) & _numbers(known[own])}
    near = kin | {
        claim.subject_id for claim in results.claims(document=question.seed.evidence.document).items
    }
    values = {(claim.metric, claim.magnitude) for claim in question.claims}
    facts = results.facts(subject_id=near - {own}, metric={metric for metric, _ in values}).items
    stated = {(fact.subject_id, fact.metric, fact.magnitude) for fact in facts if fact.is_sure}
    matches = Counter(sorted(product for product, *value in stated if tuple(value) in values))
    likely = [key for key, number in matches.most_common() if number > 1 or key in kin]
    yield from ({"subject": known[key].name} for key in likely[:MOST_BY_FIGURES])


def _numbers(subject: Subject) -> set[str]:
    """The model numbers in its name, which a chip shares with its variants and systems."""
    return {word for word in words_of(subject.name) if word[0].isalpha() and not word.isalpha()}
