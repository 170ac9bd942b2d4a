"""Checking what a reviewer asks for, and anchoring it on the printed figures."""

from collections.abc import Mapping, Sequence
from typing import get_args

from ...facts.analysis import Analysis
from ...facts.base import digest
from ...facts.claim import Claim, Subject
from ...facts.decision import Action, Decision
from ...facts.errors import UsageError
from ...facts.finding import Fact, Finding
from ...facts.names import plain_id
from ...facts.regions import Scope
from ...facts.vocabulary import Vocabulary
from ..findings.clashes import RULE as MANY_CLASHES
from ..lookup import find
from ..rulebook.typed import written
from .about import About, Fields, named_subject, summary_of
from .anchors import anchor_of
from .log import Log
from .teaching import correction

ANCHORS_OF_A_PRODUCT = 3


def make_decision(
    analysis: Analysis,
    target: str,
    action: Action,
    given: Mapping[str, str],
    *,
    who: str,
    when: str,
    reason: str,
    vocabulary: Vocabulary,
    log: Sequence[Decision] = (),
    scope: Scope = "figure",
) -> Decision:
    """A decision to append to `log`. Raises UsageError where it makes no sense.

    `target` is an id or the start of one; a subject may also be named.
    """
    if action not in get_args(Action):
        raise UsageError(f"there is no action {action!r}; it is one of {', '.join(get_args(Action))}")
    if not reason.strip():
        raise UsageError("a decision needs a reason")
    fields, history = {key: value.strip() for key, value in given.items()}, Log(log)
    if fields and action in ("confirm", "dismiss", "ignore", "undo"):
        raise UsageError(f"{action} takes no {min(fields)}")
    if scope != "figure" and action not in ("correct", "ignore"):
        raise UsageError(f"{action} takes no scope")
    if action in ("confirm", "dismiss"):
        about = _verdict(analysis, target)
    elif action == "accept":
        about = _acceptance(analysis, target, fields, vocabulary)
    elif action in ("correct", "ignore"):
        about = correction(analysis, target, fields if action == "correct" else None, scope, vocabulary)
    elif action == "undo":
        about = About(_undone(analysis, target, history.standing).id, {}, {})
    else:
        about = _identity(analysis, target, fields, action, vocabulary)
    return Decision(
        id=digest(action, about.target, who, when, reason, about.given, history.last),
        action=action,
        target=about.target,
        scope=scope,
        who=who,
        when=when,
        reason=reason.strip(),
        given=about.given,
        matched=about.matched,
        anchors=tuple(about.anchors),
        after=history.last,
    )


def _verdict(analysis: Analysis, target: str) -> About:
    finding = find(target, analysis.findings, "finding")
    claims: dict[str | None, Claim] = {claim.id: claim for claim in analysis.claims}
    anchors = [anchor_of(figure, claims.get(figure.claim)) for figure in finding.figures]
    return About(
        finding.id, {}, {"kind": finding.kind, "rule": finding.rule, "summary": finding.summary}, anchors
    )


def _acceptance(analysis: Analysis, target: str, given: Fields, vocabulary: Vocabulary) -> About:
    """The value is that of the very claim that was named, which need not be its fact's."""
    if unknown := sorted(given.keys() - {"claim", "value", "unit"}):
        raise UsageError(f"accept takes no {unknown[0]}")
    things: list[Fact | Claim | Finding] = [*analysis.facts, *analysis.claims, *analysis.findings]
    thing = find(target, things, "fact, claim or finding")
    if isinstance(thing, Finding):
        claim = find(_chosen(thing, given, vocabulary), analysis.claims, "claim")
    else:
        claim = find(thing.claims[0], analysis.claims, "claim") if isinstance(thing, Fact) else thing
        if "value" in given and not _is_written(claim.value, claim.unit, given, vocabulary):
            raise UsageError(f"that is {claim.text}; to give another value, use correct")
    fact = next((fact for fact in analysis.facts if claim.id in fact.claims), None)
    if fact is None:
        raise UsageError(f"claim {claim.id} makes no fact, so it cannot be accepted; correct it first")
    findings = [each for each in analysis.findings if each is thing or _contests(each, fact)]
    opposed = {key for finding in findings for key in finding.facts}
    rivals = (
        f
        for f in analysis.facts
        if f.metric == fact.metric and (f.subject_id == fact.subject_id or f.id in opposed)
    )
    matched = {
        "findings": " ".join(finding.id for finding in findings),
        "rivals": "; ".join(dict.fromkeys(rival.text for rival in rivals if _may_rival(rival, claim))),
        "current": "no" if fact.status == "superseded" else "yes",
        "summary": summary_of(fact.subject, claim, vocabulary),
    }
    return About(thing.id, given, matched, [anchor_of(claim, claim)])


def _may_rival(fact: Fact, claim: Claim) -> bool:
    """The rules tell later whether it does. A format and its parent share their ending."""
    stated = [(value, fact.qualifiers.get(key, value)) for key, value in claim.qualifiers.items()]
    return fact.magnitude != claim.magnitude and all(a.endswith(b) or b.endswith(a) for a, b in stated)


def _contests(finding: Finding, fact: Fact) -> bool:
    """A total that a right input shows to be wrong is still wrong once that input is accepted."""
    if (
        finding.id not in fact.findings
        or not (finding.is_alarm or finding.question)
        or finding.kind == "incomparable"
    ):
        return False
    if finding.kind == "rule":
        return finding.figures[0].claim in fact.claims or any(
            finding.summary in each for each in fact.reasons
        )
    is_about = finding.metric == fact.metric and not (finding.cause or "").startswith("Not an alarm")
    return is_about and any(figure.interval.overlaps(fact.interval) for figure in finding.figures[:2])


def _is_written(value: str, unit: str, given: Fields, vocabulary: Vocabulary) -> bool:
    wanted = written(f"{given['value']} {given.get('unit', '')}", vocabulary)
    printed = vocabulary.quantity(value, unit if wanted.unit else "")
    return (printed.dimension, printed.magnitude) == (wanted.dimension, wanted.magnitude)


def _chosen(finding: Finding, given: Fields, vocabulary: Vocabulary) -> str:
    """The id of the claim that the reviewer picked among a finding's figures."""
    # After its two rival values, a conflict or a revision lists only the figures that support one of them.
    is_pair = finding.kind in ("conflict", "revision") and finding.rule != MANY_CLASHES
    figures = [figure for figure in (finding.figures[:2] if is_pair else finding.figures) if figure.claim]
    offered = ", ".join(dict.fromkeys(figure.text for figure in figures))
    if given.get("claim"):
        figures = [figure for figure in figures if (figure.claim or "").startswith(given["claim"])]
    elif given.get("value"):
        figures = [figure for figure in figures if _is_written(figure.value, figure.unit, given, vocabulary)]
    else:
        raise UsageError(f"say which value to accept: {offered}")
    if len({figure.magnitude for figure in figures}) != 1:
        raise UsageError(f"that is not exactly one of this finding's figures: {offered}")
    return (figures[-1] if finding.kind == "revision" else figures[0]).claim or ""


def _identity(
    analysis: Analysis, target: str, given: Fields, action: Action, vocabulary: Vocabulary
) -> About:
    if unknown := sorted(given.keys() - {"other"}):
        raise UsageError(f"{action} takes no {unknown[0]}")
    names = (target, given["other"]) if given else _two_products(analysis, target, action)
    one, other = (named_subject(analysis, name, vocabulary) for name in names)
    if one is None or other is None:
        raise UsageError(f"there is no subject {names[1 if one else 0]!r}")
    if one.id == other.id:
        one, other = _two_spellings(one, names, action)
    anchors = [
        anchor_of(claim, claim)
        for subject in (one, other)
        for claim in [c for c in analysis.claims if c.subject_id == subject.id and c.is_sure][
            :ANCHORS_OF_A_PRODUCT
        ]
    ]
    matched = {"name": one.name, "other_name": other.name, "summary": f"{one.name} and {other.name}"}
    return About(one.id, {"other": other.id}, matched, anchors)


def _two_spellings(subject: Subject, names: Sequence[str], action: Action) -> tuple[Subject, Subject]:
    """Two names that are taken for one product can be parted again."""
    spelled = {plain_id(name): name for name in (subject.name, *subject.aliases)}
    keys = [key for key in dict.fromkeys(map(plain_id, names)) if key in spelled]
    if action == "same" or len(keys) < 2:
        raise UsageError(f"both names are {subject.name}")
    return Subject(id=keys[0], name=spelled[keys[0]]), Subject(id=keys[1], name=spelled[keys[1]])


def _two_products(analysis: Analysis, target: str, action: Action) -> tuple[str, str]:
    """Those that a finding sets against each other; a provisional name comes first, as it is merged away."""
    findings = [finding for finding in analysis.findings if target and finding.id.startswith(target)]
    figures = find(target, findings, "finding").figures if findings else ()
    claims = {claim.id: claim for claim in analysis.claims}
    cited = [claims[figure.claim] for figure in figures[:2] if figure.claim in claims]
    pair = list(dict.fromkeys(claim.subject_id for claim in cited))
    pair = pair if len(pair) == 2 else list(dict.fromkeys(claim.subject for claim in cited))
    if len(pair) != 2:
        raise UsageError(f"{action} needs two products: one and --other, or a finding that is about two")
    provisional = {subject.id for subject in analysis.subjects if subject.provisional_for}
    return (pair[1], pair[0]) if pair[1] in provisional else (pair[0], pair[1])


def _undone(analysis: Analysis, target: str, standing: Sequence[Decision]) -> Decision:
    """The latest decision about this product, else the one with this id, else the latest about this id."""
    if identities := [d for d in standing if plain_id(target) in _products_of(d)]:
        return identities[-1]
    if target and any(decision.id.startswith(target) for decision in standing):
        return find(target, standing, "decision")
    # A finding's id changes with its product's name, and its decision goes with it.
    applied = {f.decision.id: f.id for f in analysis.findings if f.decision}
    keys = {
        d.id: [k for k in (*_subjects_of(d), applied.get(d.id, "")) if target and k.startswith(target)]
        for d in standing
    }
    about = [decision for decision in standing if keys[decision.id]]
    if not about:
        raise UsageError(f"there is no decision to undo for {target!r}")
    if len({key for each in keys.values() for key in each}) > 1:
        raise UsageError(f"{target!r} starts more than one id; give more of it")
    return about[-1]


def _subjects_of(decision: Decision) -> list[str]:
    return [
        decision.target,
        *(key for name in ("findings", "fact") for key in decision.matched.get(name, "").split()),
    ]


def _products_of(decision: Decision) -> set[str]:
    if decision.action not in ("same", "different"):
        return set()
    names = decision.target, decision.given.get("other", ""), decision.matched.get("name", "")
    return set(filter(None, map(plain_id, names)))
