"""Recording what a reviewer decided, so that facts and checks follow at once."""

import getpass
from collections.abc import Mapping, Sequence
from typing import Literal

from ...facts.analysis import Analysis
from ...facts.claim import Subject
from ...facts.decision import Action, Decision
from ...facts.errors import UsageError
from ...facts.fetch import now
from ...facts.names import Names, find_subjects
from ...facts.vocabulary import Vocabulary
from ...store import Results, Store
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
    replaces: Sequence[str] = (),
) -> list[Decision]:
    """One decision for each target. If any is refused, none is recorded.

    The decisions that they `replace` are undone, so that those do not return when these are undone.
    """
    from ...rules import make_decision

    if not targets:
        raise UsageError(f"there is nothing to {action}: select something first")
    if not reason.strip():
        raise UsageError("a decision needs a reason")
    vocabulary = store.vocabulary()
    names = [*targets, *given.values()] if action in ("same", "different") or "subject" in given else []
    analysis = _around(current(store), targets, names, vocabulary)
    log = store.decisions.read()
    signature = {"who": (who or "").strip() or reviewer(), "when": now(), "reason": reason.strip()}
    made: list[Decision] = []
    steps: list[tuple[str, Action, Mapping[str, str]]] = [(id, "undo", {}) for id in dict.fromkeys(replaces)]
    for target, verb, fields in [*steps, *((each, action, given) for each in dict.fromkeys(targets))]:
        made.append(
            make_decision(
                analysis, target, verb, fields, vocabulary=vocabulary, log=[*log, *made], **signature
            )
        )
    with store.lock():
        store.decisions.append(made)
    current(store)
    return made[len(steps) :]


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
    """As much of the analysis as a decision on these ids and names takes: all about their products."""

    def starting(table: Literal["findings", "facts", "claims"]) -> list[str]:
        return [id for target in targets for id in results.ids_starting(table, target)]

    findings = results.findings(ids=starting("findings")).items
    cited = [figure.claim for finding in findings for figure in finding.figures if figure.claim]
    products = {claim.subject_id for claim in results.claims(ids=starting("claims") + cited).items}
    products |= {fact.subject_id for fact in results.facts(ids=starting("facts")).items}
    subjects = results.subjects().items if names else ()
    products |= {subject.id for name in names for subject in find_subjects(name, subjects, Names(vocabulary))}
    facts = results.facts(subject_id=products).items
    related = results.findings(
        ids={*(each.id for each in findings), *(id for f in facts for id in f.findings)}
    ).items
    return Analysis(
        subjects=subjects,
        claims=results.claims(subject_id=products).items,
        findings=related,
        facts=results.facts(
            ids={*(f.id for f in facts), *(id for each in related for id in each.facts)}
        ).items,
    )
