"""Recording what a reviewer decided, so that facts and checks follow at once."""

import getpass
from collections.abc import Mapping, Sequence
from functools import partial

from ...facts.analysis import Analysis
from ...facts.claim import Seen, Subject
from ...facts.decision import Action, Decision
from ...facts.errors import UsageError
from ...facts.fetch import now
from ...facts.names import Names, find_subjects
from ...facts.regions import Scope
from ...facts.vocabulary import Vocabulary
from ...store import Results, Store
from ...store.results import Identified
from .analyse import current


def reviewer() -> str:
    """Who decides when nobody is named."""
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        return "unknown"


def decide(
    store: Store,
    action: Action,
    targets: Sequence[str],
    given: Mapping[str, str],
    *,
    reason: str,
    who: str | None = None,
    scope: Scope = "figure",
) -> list[Decision]:
    """One decision for each target. If any is refused, none is recorded."""
    made = drafted(store, current(store), action, targets, given, reason=reason, who=who, scope=scope)
    with store.lock():
        store.decisions.append(made)
    current(store)
    return made


def drafted(
    store: Store,
    results: Results,
    action: Action,
    targets: Sequence[str],
    given: Mapping[str, str],
    *,
    reason: str,
    who: str | None = None,
    scope: Scope = "figure",
    after: Sequence[Decision] = (),
) -> list[Decision]:
    """Checked, and not recorded."""
    from ...rules import make_decision

    if not targets:
        raise UsageError(f"there is nothing to {action}: select something first")
    vocabulary = store.vocabulary()
    names = [*targets, *given.values()] if action in ("same", "different") or "subject" in given else []
    analysis = _around(results, targets, names, vocabulary)
    log = [*store.decisions.read(), *after]
    make = partial(make_decision, who=(who or "").strip() or reviewer(), when=now(), reason=reason.strip())
    made: list[Decision] = []
    for target in dict.fromkeys(targets):
        made.append(
            make(analysis, target, action, given, vocabulary=vocabulary, log=[*log, *made], scope=scope)
        )
    return made


def crossed_by(
    made: Sequence[Decision], unseen: Sequence[Decision], log: Sequence[Decision]
) -> list[Decision]:
    """Those of `unseen` that still stand in the log, and may be about the same as one of `made`."""
    from ...rules.decisions.log import Log

    near = [other for other in unseen if any(_may_cross(one, other) for one in made)]
    standing = Log(log).standing if near else []
    return [other for other in near if other in standing]


def _may_cross(one: Decision, other: Decision) -> bool:
    actions, scopes = {one.action, other.action}, {one.scope, other.scope}
    if actions <= {"same", "different"}:
        return {one.target, one.given["other"]} == {other.target, other.given["other"]}
    if not (one.anchors and other.anchors):
        return False
    ours, theirs = one.anchors[0], other.anchors[0]
    if actions == {"accept"}:
        return (ours.subject_id, ours.metric) == (theirs.subject_id, theirs.metric)
    if not actions <= {"correct", "ignore"} or ours.document != theirs.document:
        return False
    if scopes == {"figure"}:
        return (ours.block, ours.cell, ours.span) == (theirs.block, theirs.cell, theirs.span)
    return ours.block == theirs.block or "section" in scopes


def doubts_about_merging(one: Subject, other: Subject) -> list[str]:
    """What speaks against their being one product."""
    doubts = []
    if "system" in (one.kind, other.kind) and one.kind != other.kind:
        kinds = f"{one.name} is a {one.kind} and {other.name} is a {other.kind}"
        doubts.append(f"{kinds}, so a whole system's figures would count as one chip's")
    if one.vendor and other.vendor and one.vendor != other.vendor:
        doubts.append(f"{one.name} is made by {one.vendor} and {other.name} by {other.vendor}")
    if one.variant_of and one.variant_of == other.variant_of:
        doubts.append("they are two variants of one chip, whose figures may rightly differ")
    return doubts


def _around(
    results: Results, targets: Sequence[str], names: Sequence[str], vocabulary: Vocabulary
) -> Analysis:
    """What a decision on these ids and names takes of the analysis: their products and documents."""

    def starting(table: Identified) -> list[str]:
        return [id for target in targets for id in results.ids_starting(table, target)]

    findings = results.findings(ids=starting("findings")).items
    cited = [figure.claim for finding in findings for figure in finding.figures if figure.claim]
    named_facts = results.facts(ids=starting("facts")).items
    named = results.claims(ids=[*starting("claims"), *(fact.claims[0] for fact in named_facts)]).items
    figures: list[Seen] = [*named, *results.unplaced(ids=starting("unplaced"))]
    documents = {figure.evidence.document for figure in figures}
    products = {claim.subject_id for claim in (*named, *results.claims(ids=cited).items)}
    products |= {fact.subject_id for fact in named_facts}
    subjects = results.subjects().items if names else ()
    products |= {subject.id for name in names for subject in find_subjects(name, subjects, Names(vocabulary))}
    facts = results.facts(subject_id=products).items
    related = results.findings(
        ids={*(each.id for each in findings), *(id for f in facts for id in f.findings)}
    ).items
    claims = (*results.claims(subject_id=products).items, *results.claims(document=documents).items)
    return Analysis(
        subjects=subjects,
        claims=tuple({claim.id: claim for claim in claims}.values()),
        unplaced=results.unplaced(documents),
        findings=related,
        facts=results.facts(
            ids={*(f.id for f in facts), *(id for each in related for id in each.facts)}
        ).items,
    )
