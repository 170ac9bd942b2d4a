"""A discrepancy as the finding that users see."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from ...facts.claim import Figure
from ...facts.finding import Finding
from ..checks.discrepancy import Discrepancy
from ..checks.readings import NEAR
from ..index.claims import Index
from ..index.entries import Entry, Rank
from .merging import MOST_FIGURES

MOST_LINES = 8

# Alarms come first, then questions, then notes.
QUESTION_WEIGHT, MOST_QUESTION_WEIGHT = 100, 179
SEVERITY_WEIGHTS = {"error": 215, "warning": 200, "info": 0}
_RANK_WEIGHTS = {Rank.VENDOR: 30, Rank.THIRD_PARTY: 10, Rank.ESTIMATE: 0, Rank.LESS_TRUSTED: 0}
_REVISION_WEIGHT = 20
_FOLLOWER_WEIGHT = 20
_OTHER_METRIC_WEIGHT = 10
_MOST_GAP_WEIGHT = 30
_SOLE_SOURCE_WEIGHT = 15
_FIRM_WEIGHT = 40
_PREFIX_GAP, _PREFIX_SLACK = 0.999, 0.0001


def graded(found: Iterable[Discrepancy]) -> list[Discrepancy]:
    """A source with less trust disputes nothing. What would only be a note is not worth a question."""
    kept = []
    for each in found:
        if each.is_serious and each.rank == Rank.LESS_TRUSTED and each.kind != "revision":
            each = replace(
                each, severity="info", cause="Not an alarm: one of its sources is given less trust"
            )
        if each.is_sure or each.is_serious or each.kind == "incomparable":
            kept.append(each)
    return kept


def is_question(found: Discrepancy) -> bool:
    """A reviewer who confirms it has answered the question."""
    return not found.is_sure and not (found.decision and found.decision.action == "confirm")


def finding_of(found: Discrepancy, index: Index, fact_ids: Mapping[Entry, str]) -> Finding:
    first = found.cited[0] if found.cited else None
    members = (found, *found.followers)
    concerned = [e for each in members for e in (*each.cited, *each.against, *each.replaced, *each.concerns)]
    question = is_question(found)
    return Finding(
        id=found.id,
        kind=found.kind,
        severity="info" if question else found.severity,
        question=question,
        asks=_asks(found) if question else None,
        rule=found.rule,
        subject=first.subject if first else "",
        subject_id=first.claim.subject_id if first else "",
        metric=first.metric if first else "",
        qualifiers=first.claim.qualifiers if first else {},
        summary=found.summary,
        figures=_figures(found),
        working=tuple(found.working),
        cause=found.cause,
        support=lines(found.support),
        dependents=lines(found.dependents),
        assumptions=lines([*index.assumptions(found.cited), *found.assumptions]),
        facts=tuple(dict.fromkeys(fact_ids[entry] for entry in concerned if entry in fact_ids)),
        weight=_stake(found, index) if question and found.is_serious else _weight(found, index),
        decision=found.decision,
        disagreement=tuple(found.disagreement),
    )


def _asks(found: Discrepancy) -> str:
    figure = min((each for each in found.figures if not each.is_sure), key=lambda each: each.confidence or 0)
    entry = next((entry for entry in found.cited if entry.claim.id == figure.claim), None)
    if entry is None:
        return f"Was {figure.text} read right?"
    doubt = f" ({entry.claim.reason})" if entry.claim.reason else ""
    return f"Does {entry.place} give {entry.text} as the {entry.label}?{doubt}"


def _figures(found: Discrepancy) -> tuple[Figure, ...]:
    """Further figures only add values, and an alarm cites no unsure one."""
    further = [*(figure for each in found.followers for figure in each.figures), *found.further]
    figures = list(found.figures)
    shown = {(figure.dimension, figure.magnitude) for figure in figures}
    for figure in further:
        is_new = (figure.dimension, figure.magnitude) not in shown
        if is_new and len(figures) < MOST_FIGURES and (figure.is_sure or not found.is_sure):
            shown.add((figure.dimension, figure.magnitude))
            figures.append(figure)
    return tuple(figures)


def _metric_weight(found: Discrepancy, index: Index) -> int:
    weights = index.rulebook.weights
    return min(weights.get(found.cited[0].metric, _OTHER_METRIC_WEIGHT), 30) if found.cited else 0


def _weight(found: Discrepancy, index: Index) -> int:
    """The vendor's own word first, then the figures that people use most, wide gaps and firm readings."""
    weight = SEVERITY_WEIGHTS[found.severity] + min(int(found.gap * 100), _MOST_GAP_WEIGHT)
    weight += _FIRM_WEIGHT * (found.is_alarm and _is_firm(found))
    weight += _metric_weight(found, index) + (_RANK_WEIGHTS[found.rank] if found.cited else 0)
    weight += _REVISION_WEIGHT if found.kind == "revision" and found.is_serious else 0
    return weight - (_FOLLOWER_WEIGHT if found.follows and found.is_serious else 0)


def _is_firm(found: Discrepancy) -> bool:
    """A misreading hardly brings these about: a change in place, one label twice, a near miss, a prefix."""
    if found.kind == "revision" and found.occasion:
        return True
    is_one_label = len(found.cited) == 2 and found.cited[0].shares_label(found.cited[1])
    return is_one_label or found.gap <= NEAR or abs(found.gap - _PREFIX_GAP) < _PREFIX_SLACK


def _stake(found: Discrepancy, index: Index) -> int:
    """How much the answer would change: most, where the unsure figure would be the best source of a fact."""
    best = min((entry.rank for entry in found.cited if not entry.is_sure), default=Rank.ESTIMATE)
    would_lead = all(best <= entry.rank for entry in found.cited)
    stake = _metric_weight(found, index) + _RANK_WEIGHTS[best] // 2 + _SOLE_SOURCE_WEIGHT * would_lead
    return min(QUESTION_WEIGHT + stake + len(found.followers), MOST_QUESTION_WEIGHT)


def lines(texts: Iterable[str]) -> tuple[str, ...]:
    distinct = list(dict.fromkeys(texts))
    if len(distinct) > MOST_LINES:
        distinct[MOST_LINES - 1 :] = [f"and {len(distinct) - MOST_LINES + 1} more"]
    return tuple(distinct)
