"""Why a fact has its status, or a finding was raised, as plain data."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal

from ...facts.analysis import Analysis
from ...facts.base import Model
from ...facts.claim import Claim, Subject
from ...facts.extraction import DocumentInfo, Extraction
from ...facts.finding import Check, Fact, Finding
from ...facts.vocabulary import Vocabulary
from ..checks.equations.binding import Binder
from ..checks.equations.derivations import rules_for
from ..index.claims import Index, Knowledge
from ..index.filing import Sheet
from ..index.groups import Group, Link
from ..index.library import History
from ..index.subjects import LINKS
from ..listing import describe
from ..lookup import find
from ..rulebook import Rulebook
from ..rulebook.agreement import agree
from ..rulebook.intervals import interval_text, meaning_text
from ..wording import confidence_text, figure_label, metric_text


class Explanation(Model):
    id: str
    kind: Literal["fact", "finding", "check", "claim"]
    title: str
    status: str
    """A fact's status, a finding's severity or `question`, a check's outcome or a claim's stance."""
    reasons: tuple[str, ...] = ()
    claims: tuple[Claim, ...] = ()
    intervals: tuple[str, ...] = ()
    agreements: tuple[str, ...] = ()
    """Why figures that look different agree."""
    checks: tuple[Check, ...] = ()
    missing: tuple[str, ...] = ()
    """The rules that could not run, each with the input that it lacked."""
    assumptions: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()
    facts: tuple[Fact, ...] = ()
    documents: tuple[DocumentInfo, ...] = ()


def explain(analysis: Analysis, target_id: str, vocabulary: Vocabulary, rulebook: Rulebook) -> Explanation:
    """Explains a fact, finding, check or claim, given its id or the start of it."""
    things: list[Fact | Finding | Check | Claim] = [*analysis.facts, *analysis.findings]
    thing = find(target_id, [*things, *analysis.checks, *analysis.claims], "fact, finding, check or claim")
    if isinstance(thing, Fact | Claim):
        wanted = list(thing.claims) if isinstance(thing, Fact) else [thing.id]
    else:
        wanted = [figure.claim for figure in thing.figures if figure.claim]
    by_id = {claim.id: claim for claim in analysis.claims}
    claims = [by_id[key] for key in dict.fromkeys(wanted) if key in by_id]
    facts = [fact for fact in analysis.facts if not set(wanted).isdisjoint(fact.claims)]
    about = set(wanted[:2] if isinstance(thing, Finding) and thing.kind != "rule" else wanted[:1])
    about = set(wanted) if isinstance(thing, Fact) else about
    checks = [c for c in analysis.checks if c is thing or any(f.claim in about for f in c.figures)]
    checks = [thing] if isinstance(thing, Check) else checks
    concerned = {key for fact in facts for key in fact.findings}
    findings = [thing] if isinstance(thing, Finding) else [f for f in analysis.findings if f.id in concerned]
    results: list[Finding | Check] = [*findings, *checks]
    cited = {figure.evidence.document for result in results for figure in result.figures}
    cited |= {claim.evidence.document for claim in claims}
    is_value = isinstance(thing, Fact | Claim)
    return Explanation(
        id=thing.id,
        **_heading(thing, vocabulary),
        claims=tuple(claims),
        intervals=_once(meaning_text(claim) for claim in claims),
        agreements=_once(_agreements(claims)) if is_value else (),
        checks=tuple(checks),
        missing=_once(_missing(claims[0], checks, analysis, vocabulary, rulebook))
        if is_value and claims
        else (),
        assumptions=_once([*_inferences(claims), *(a for each in results for a in each.assumptions)]),
        findings=tuple(findings),
        facts=tuple(facts),
        documents=tuple(document for document in analysis.documents if document.id in cited),
    )


def _once(lines: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(lines))


def _heading(thing: Fact | Finding | Check | Claim, vocabulary: Vocabulary) -> dict[str, Any]:
    if isinstance(thing, Fact):
        title = f"{thing.subject} {metric_text(thing.metric, thing.qualifiers, vocabulary)}: {thing.text}"
        return {"kind": "fact", "title": title, "status": thing.status, "reasons": thing.reasons}
    if isinstance(thing, Claim):
        return {
            "kind": "claim",
            "title": f"{figure_label(thing, vocabulary)}: {thing.text}",
            "status": thing.stance,
            "reasons": (f"It was read with {confidence_text(thing)}",),
        }
    if isinstance(thing, Check):
        return {"kind": "check", "title": thing.summary, "status": thing.outcome, "reasons": thing.working}
    reasons = [*filter(None, [thing.asks]), *thing.working, *filter(None, [thing.cause]), *thing.support]
    reasons += [f"Still resting on the old value: {line}" for line in thing.dependents]
    for decision in (thing.decision,) if thing.decision else thing.disagreement:
        reasons.append(
            f"Decided by {decision.who} on {decision.when[:10]} ({decision.action}): {decision.reason}"
        )
    return {"kind": "finding", "title": thing.summary, "status": thing.level, "reasons": tuple(reasons)}


def _inferences(claims: Sequence[Claim]) -> Iterator[str]:
    for claim in claims:
        for key in filter(claim.qualifiers.__contains__, claim.inferred):
            yield f"{claim.text} is taken as {claim.qualifiers[key]}, as one beside it is marked otherwise"


def _agreements(claims: Sequence[Claim]) -> Iterator[str]:
    for other in claims[1:]:
        first = claims[0]
        if other.text == first.text:
            continue
        verdict, pair = agree(first, other), f"{other.text} agrees with {first.text}"
        if verdict.excuse:
            yield f"{pair} only if {verdict.excuse}"
        elif other.magnitude == first.magnitude:
            yield f"{pair}: it is the same value, written another way"
        elif verdict.outcome == "holds":
            yield f"{pair}: {meaning_text(other)}, which overlaps {interval_text(first.interval, other)}"


def _missing(
    claim: Claim, checks: Sequence[Check], analysis: Analysis, vocabulary: Vocabulary, rulebook: Rulebook
) -> Iterator[str]:
    index = _index_around(claim, analysis, Knowledge(vocabulary, rulebook))
    target, ran = index.by_claim.get(claim.id), {check.rule for check in checks}
    if target is None:
        return
    nearest: dict[str, tuple[int, str]] = {}
    for formula, pattern in rules_for(target, index):
        rule, binder = formula.rule, Binder(index, formula, pattern, target)
        if rule.kind == "habit" or rule.report != "both" or not ran.isdisjoint((formula.id, *rule.after)):
            continue
        if not binder.bindings() and binder.lacked:
            # Of a rule's repetitions, the one that got furthest is the one worth naming.
            progress = list(pattern).index(binder.lacked)
            variable = (pattern if progress > 1 else rule.variables)[binder.lacked]
            line = f"{formula.id} lacks {binder.lacked}: {describe(formula, variable)}"
            nearest[formula.id] = max(nearest.get(formula.id, (progress, line)), (progress, line))
    yield from (line for _, line in nearest.values())


def _index_around(claim: Claim, analysis: Analysis, knowledge: Knowledge) -> Index:
    """The claims in force, regrouped by document; only products related to this claim's are needed."""
    history = {key for fact in analysis.facts if fact.status == "superseded" for key in fact.claims} - {
        claim.id
    }
    subjects = _related(analysis.subjects, claim.subject_id)
    claims: dict[str, list[Claim]] = defaultdict(list)
    for each in analysis.claims:
        if each.id not in history and (each.subject_id in subjects or each is claim):
            claims[each.evidence.document].append(each)
    documents = [document for document in analysis.documents if document.id in claims]
    sheets = [Sheet(each, Extraction(document=each), claims[each.id]) for each in documents]
    links = [
        Link("built_of", claim.evidence.document, s.id, s.built_of) for s in subjects.values() if s.built_of
    ]
    group = Group(list(subjects.values()), links, [History((each.id,), each.location) for each in documents])
    return Index(group, {sheet: sheet.claims for sheet in sheets}, knowledge)


def _related(subjects: Sequence[Subject], start: str) -> dict[str, Subject]:
    """Within two links: a system's chip, and the other systems built of it."""
    found = {start}
    for _ in range(2):
        links = [{s.id, *filter(None, (getattr(s, link) for link in LINKS))} for s in subjects]
        found = found.union(*(linked for linked in links if not linked.isdisjoint(found)))
    return {subject.id: subject for subject in subjects if subject.id in found}
