"""One group of products through the stages: index, checks, decisions, findings and facts."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..facts.analysis import Analysis, Gathering, Tally
from ..facts.claim import Claim
from ..facts.finding import Finding
from ..facts.statement import Statement
from .checks import Checked, run_checks
from .checks.discrepancy import Discrepancy
from .checks.equations import Attempts, Trial
from .checks.readings import second_look
from .checks.reprints import reprint_discrepancies
from .decisions.log import Log
from .decisions.rulings import Ruling, vouched
from .decisions.verdicts import Choices, apply_rulings
from .facts.statuses import conclude_facts
from .facts.values import Value, find_values
from .findings.building import finding_of, graded
from .findings.causes import with_causes
from .findings.clashes import clash_of, confirmed_entries, confirmed_spots
from .findings.merging import with_followers
from .index.claims import Index, Knowledge
from .index.filing import Filing, Sheet
from .index.groups import Group

MOST_LOOKS = 2


class Examined(NamedTuple):
    """All of a group's analysis but what depends on the other groups: which clashes are gathered."""

    analysis: Analysis
    tally: Tally
    findings: list[tuple[Discrepancy, Finding]]
    values: list[Value]
    trials: list[Trial]
    choices: Choices


def examine(
    group: Group, rulings: Sequence[Ruling], filing: Filing, log: Log, knowledge: Knowledge
) -> Examined:
    documents = (
        [group.document] if group.document else sorted({d for h in group.histories for d in h.documents})
    )
    ids = {subject.id for subject in group.subjects}
    read = {sheet: sheet.claims_of(ids) for sheet in map(filing.sheet, documents)}
    accepted = vouched([claim for own in read.values() for claim in own], rulings)
    claims = {sheet: [accepted.get(claim.id, claim) for claim in own] for sheet, own in read.items()}
    claims, index, checked = _checked(group, claims, knowledge, accepted.keys())
    reprints = reprint_discrepancies(group, filing, knowledge.bases)
    found = graded([*with_causes(_told_apart(checked, group), index), *reprints])
    decided = apply_rulings(found, rulings, index, log)
    values = find_values(index, *decided.choices)
    fact_ids = {entry: value.id for value in values for entry in value.entries}
    findings = [(each, finding_of(each, index, fact_ids)) for each in with_followers(decided.discrepancies)]

    confirmed = confirmed_entries(index, checked.trials, found)
    clashes = (clash_of(each, finding, confirmed) for each, finding in findings)
    tally = Tally(
        confirmed=confirmed_spots(confirmed), clashes=tuple(filter(None, clashes)), decisions=decided.outcomes
    )
    return Examined(
        _as_read(group, claims, checked), tally, findings, values, checked.trials, decided.choices
    )


def _checked(
    group: Group, claims: dict[Sheet, list[Claim]], knowledge: Knowledge, accepted: Collection[str]
) -> tuple[dict[Sheet, list[Claim]], Index, Checked]:
    """The checks are run again if they change how sure a reading is. Each claim changes at most once."""
    weighed: dict[str, Claim] = {}
    index, attempts = Index(group, claims, knowledge, accepted), Attempts()
    for looks_left in reversed(range(MOST_LOOKS + 1)):
        checked = run_checks(index, _statements(group, list(claims), index), attempts)
        seen = second_look(checked, index) if looks_left else {}
        if seen.keys() <= weighed.keys():
            break
        weighed = seen | weighed
        claims = {sheet: [weighed.get(claim.id, claim) for claim in own] for sheet, own in claims.items()}
        index = Index(group, claims, knowledge, accepted, index)
        attempts.forget(index.changed)
    return claims, index, checked


def conclude(examined: Examined, gathered: Mapping[str, Gathering]) -> Analysis:
    facts = conclude_facts(examined.values, examined.trials, examined.findings, gathered, examined.choices)
    findings = tuple(finding for _, finding in examined.findings if finding.id not in gathered)
    return examined.analysis.model_copy(update={"findings": findings, "facts": tuple(facts)})


def _statements(group: Group, sheets: Sequence[Sheet], index: Index) -> list[Statement]:
    owners: set[str | None] = {subject.id for subject in group.subjects} or {None}
    checked = (
        sheet for sheet in sheets if sheet.document.id in index.newest and sheet.document.trust != "none"
    )
    return [
        each for sheet in checked for key, own in sheet.statements.items() if key in owners for each in own
    ]


def _told_apart(checked: Checked, group: Group) -> Checked:
    """A discrepancy without a claim has no product to tell it from the same one in another source."""
    source = tuple(history.name for history in group.histories[:1]) + tuple(s.id for s in group.subjects[:1])
    found = [each if each.cited else replace(each, occasion=source) for each in checked.discrepancies]
    return checked._replace(discrepancies=found)


def _as_read(group: Group, claims: Mapping[Sheet, Sequence[Claim]], checked: Checked) -> Analysis:
    whole = list(claims) if group.document else []
    return Analysis(
        documents=tuple(sheet.document for sheet in whole),
        subjects=tuple(group.subjects),
        claims=tuple(claim for own in claims.values() for claim in own),
        unplaced=tuple(figure for sheet in whole for figure in sheet.unplaced),
        checks=tuple(checked.checks),
    )
