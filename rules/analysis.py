"""The whole pass: documents and decisions in; checks, findings and facts out."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from hashlib import sha256
from typing import NamedTuple

from ..facts.analysis import Analysis, Gathering, Part, Tally, Update
from ..facts.claim import Seen
from ..facts.decision import Decision, StaleDecision
from ..facts.extraction import Series
from ..facts.finding import Finding
from ..facts.names import Names
from ..facts.vocabulary import Vocabulary
from .decisions.anchors import Finder
from .decisions.corrections import apply_corrections
from .decisions.identities import Identities, apply_identities
from .decisions.log import REPLACED, Log
from .decisions.rulings import Ruling, find_rulings
from .decisions.verdicts import NOT_RAISED, Effect, weigh
from .findings import clashes
from .group import Examined, conclude, examine
from .index.claims import Knowledge
from .index.filing import Filing
from .index.groups import Group, split
from .index.library import Library
from .index.spellings import Spellings, join_spellings
from .index.subjects import describe_products
from .rulebook import Rulebook

ACROSS_GROUPS = "across groups"
"""The key of the part that holds the gathered questions and the stale decisions."""
NO_PRODUCT = ""


class Plan(NamedTuple):
    filing: Filing
    groups: dict[str, tuple[Group, list[Ruling]]]
    """By a hash of all that each depends on, with the decisions about it."""
    on_crowds: list[Ruling]
    unapplied: dict[str, str]


def analyse(
    series: Sequence[Series], vocabulary: Vocabulary, rulebook: Rulebook, decisions: Sequence[Decision] = ()
) -> Analysis:
    """Pure, and the same in any order of `series` and of `decisions`.

    Changes between neighbouring versions are revisions; every other check runs on the newest versions.
    """
    return whole(update(Library.of(series), vocabulary, rulebook, decisions, {}))


def whole(made: Update) -> Analysis:
    """The analysis, if nothing was kept from an earlier one."""
    return Analysis.joined(part.analysis for part in made.fresh)


def update(
    library: Library,
    vocabulary: Vocabulary,
    rulebook: Rulebook,
    decisions: Sequence[Decision],
    held: Mapping[str, Tally],
) -> Update:
    """Computes the parts that are not `held`. Those must come from the same reader, words and rules."""
    knowledge, log = Knowledge(vocabulary, rulebook), Log(decisions)
    plan = _plan(library, log, knowledge)

    def examined(key: str) -> Examined:
        return examine(*plan.groups[key], plan.filing, log, knowledge)

    fresh, waiting = list[Part](), dict[str, Examined]()
    for key in (key for key in plan.groups if key not in held):
        if (each := examined(key)).tally.clashes:
            waiting[key] = each
        else:
            fresh.append(Part(key, each.tally, conclude(each, {})))
    known = {
        **held,
        **{part.key: part.tally for part in fresh},
        **{k: each.tally for k, each in waiting.items()},
    }
    tallies = {key: known[key] for key in plan.groups}
    questions, gathered, outcomes = _gather(tallies.values(), plan, log)
    for key, tally in tallies.items():
        own = {c.finding.id: gathered[c.finding.id] for c in tally.clashes if c.finding.id in gathered}
        if key in waiting or own != tally.gathered:
            analysis = conclude(waiting.pop(key) if key in waiting else examined(key), own)
            fresh.append(Part(key, tally.model_copy(update={"gathered": own}), analysis))
    unapplied = _unapplied(log, plan, [outcomes, *(tally.decisions for tally in tallies.values())])
    across = Analysis(
        findings=tuple(questions),
        stale_decisions=tuple(StaleDecision(**dict(d), why=why) for d, why in unapplied if why != REPLACED),
        replaced_decisions=tuple(made for made, why in unapplied if why == REPLACED),
    )
    fresh.append(Part(ACROSS_GROUPS, Tally(), across))
    return Update(sorted(tallies.keys() - {part.key for part in fresh}), fresh)


def as_corrected(
    library: Library, vocabulary: Vocabulary, decisions: Sequence[Decision], documents: Sequence[str]
) -> dict[str, list[Seen]]:
    """The figures of all the versions of some sources, under the mergers and corrections, unchecked."""

    def bears_on_them(made: Decision) -> bool:
        held = [anchor.document for anchor in made.anchors if anchor.document in library.held]
        return made.action not in ("correct", "ignore") or not held or held[0] in documents

    filing = _filed(library, Log(decisions).only(bears_on_them), Names(vocabulary), vocabulary)[0]
    sheets = (filing.sheet(document) for document in documents if document in library.held)
    return {sheet.document.id: [*sheet.claims, *sheet.unplaced] for sheet in sheets}


def _filed(library: Library, log: Log, names: Names, vocabulary: Vocabulary) -> tuple[Filing, Identities]:
    """The identities also say which corrections are not applied."""

    def finder(spellings: Spellings) -> Finder:
        return Finder(Filing(library, spellings), vocabulary, log.standing)

    identities = apply_identities(log, finder(join_spellings(library, names)), names)
    filing, miscorrected = apply_corrections(log, finder(identities.spellings), names, vocabulary)
    return filing, identities._replace(unapplied=identities.unapplied | miscorrected)


def _plan(library: Library, log: Log, knowledge: Knowledge) -> Plan:
    """Who is who, what each decision is about, and the groups. Only documents with decisions are loaded."""
    vocabulary, names = knowledge.vocabulary, knowledge.names
    filing, identities = _filed(library, log, names, vocabulary)
    rulings, lost = find_rulings(log, Finder(filing, vocabulary, log.standing))
    on_crowds = [each for each in rulings if each.decision.matched.get("rule") == clashes.RULE]
    about: dict[str, list[int]] = defaultdict(list)
    for number, ruling in enumerate(rulings):
        for product in ruling.products or [NO_PRODUCT]:
            about[product] += [number] if ruling not in on_crowds else []
    hasher = _Hasher(filing)
    groups = {}
    for group in split(filing, describe_products(filing.spellings, identities.apart, names, vocabulary)):
        products = [subject.id for subject in group.subjects] or [NO_PRODUCT]
        own = [rulings[n] for n in sorted({n for product in products for n in about.get(product, ())})]
        groups[hasher.key(group, own)] = group, own
    return Plan(filing, groups, on_crowds, identities.unapplied | lost)


class _Hasher:
    def __init__(self, filing: Filing) -> None:
        library = filing.library
        self._spellings = filing.spellings.of_product
        self._documents = {key: held.document.model_dump_json() for key, held in library.held.items()}
        self._histories = {
            history: _hash(
                history.name, str(history.is_current), *(self._documents[key] for key in history.documents)
            )
            for history in library.histories
        }
        self._corrected: dict[str, list[str]] = defaultdict(list)
        for claim in (claim for claims in filing.corrected.values() for claim in claims.values()):
            self._corrected[claim.subject_id].append(claim.model_dump_json())
        self._placed = {document: sorted(claims) for document, claims in filing.corrected.items()}
        for document, figures in filing.ignored.items():
            self._placed.setdefault(document, []).extend(each.model_dump_json() for each in figures.values())
            for claim in library.extraction(document).claims:
                if claim.evidence.position in figures:
                    self._corrected[filing.spellings.product(document, claim.subject_id)].append(claim.id)

    def key(self, group: Group, rulings: Sequence[Ruling]) -> str:
        inputs = [self._histories[history] for history in group.histories]
        for subject in group.subjects:
            inputs += [
                subject.model_dump_json(),
                *self._spellings[subject.id],
                *self._corrected.get(subject.id, ()),
            ]
        if group.document:
            versions = sorted({each for history in group.histories for each in history.documents})
            inputs += [
                self._documents[group.document],
                *(x for v in versions for x in self._placed.get(v, ())),
            ]
        return _hash(*inputs, *map(repr, (*group.links, *rulings)))


def _hash(*texts: str) -> str:
    return sha256("\n".join(texts).encode(errors="replace")).hexdigest()[:24]


def _gather(
    tallies: Iterable[Tally], plan: Plan, log: Log
) -> tuple[list[Finding], dict[str, Gathering], dict[str, str | None]]:
    """The questions that stand for many clashes, which of them each clash goes into, and their decisions."""
    crowds = clashes.find_crowds(list(tallies))
    effects = [
        Effect(each.decision, [crowd.id]) for each in plan.on_crowds if (crowd := _crowd_of(each, crowds))
    ]
    verdicts = weigh(effects, log)
    documents = {key: held.document for key, held in plan.filing.library.held.items()}
    questions, gathered = [], dict[str, Gathering]()
    for crowd in crowds:
        decision, question = verdicts.decisions.get(crowd.id), clashes.question_of(crowd, documents)
        is_confirmed = decision is not None and decision.action == "confirm"
        decided = {"decision": decision, "disagreement": tuple(verdicts.disagreements.get(crowd.id, ()))}
        questions.append(
            (clashes.as_alarm(question) if is_confirmed else question).model_copy(update=decided)
        )
        gathered |= {clash.finding.id: Gathering(crowd.id, is_confirmed) for clash in crowd.clashes}
    return questions, gathered, verdicts.outcomes


def _crowd_of(ruling: Ruling, crowds: Sequence[clashes.Crowd]) -> clashes.Crowd | None:
    """The one with its id, or else with most of its figures."""
    anchored = {(anchor.document, value) for anchor, value in zip(ruling.anchors, ruling.values, strict=True)}

    def has_most(crowd: clashes.Crowd) -> bool:
        figures = {
            (f.evidence.document, f.magnitude) for clash in crowd.clashes for f in clash.finding.figures
        }
        return 2 * len(anchored & figures) > len(anchored)

    named = (crowd for crowd in crowds if crowd.id == ruling.decision.target)
    return next(named, None) or next(filter(has_most, crowds), None)


def _unapplied(
    log: Log, plan: Plan, outcomes: Sequence[Mapping[str, str | None]]
) -> list[tuple[Decision, str]]:
    """A decision that several groups were asked about is in force if one of them applied it."""
    reasons = {each.decision.id: NOT_RAISED for each in plan.on_crowds} | plan.unapplied
    said = [pair for each in outcomes for pair in each.items()]
    reasons |= {
        key: why for key, why in sorted((p for p in said if p[1]), key=lambda p: p[1] != NOT_RAISED) if why
    }
    applied = {key for key, why in said if why is None}
    stale = (made for made in log.standing if made.id in reasons and made.id not in applied)
    return [(made, reasons[made.id]) for made in stale]
