"""Telling a misreading from a vendor's error, by looking at all clashes together.

A table holds products of many groups. So each group only tallies, and the judgement is made over all tallies.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Literal, NamedTuple

from ...facts.analysis import Clash, Spot, Tally
from ...facts.base import digest
from ...facts.extraction import DocumentInfo
from ...facts.finding import Finding
from ..checks.discrepancy import Discrepancy
from ..checks.equations import Trial
from ..index.claims import Index
from ..index.entries import MOST_VALUES, Entry
from ..wording import file_name
from .building import MOST_QUESTION_WEIGHT, QUESTION_WEIGHT, SEVERITY_WEIGHTS, lines
from .merging import MOST_FIGURES

RULE = "many-clashes"
Shape = Literal["figure", "column", "row", "table", "document"]

FEWEST_ALARMS: dict[Shape, int] = {"figure": 3, "column": 3, "row": 3, "table": 4, "document": 6}
"""From this many clashes between sure claims on, a misreading is likelier than so many errors."""

FEWEST_QUESTIONS: dict[Shape, int] = {"figure": 2, "column": 2, "row": 2, "table": 3}

FIRM = 0.99
"""A clash between readings this sure, as where both readers agree, counts half."""

WEIGHT_OF_A_CLASH = 5
STAKE_OF_AN_ALARM = 50


class Region(NamedTuple):
    shape: Shape
    document: str = ""
    table: int | None = None
    name: str = ""
    """A column's product, a row's metric, or the figure."""


class Crowd(NamedTuple):
    region: Region
    clashes: list[Clash]

    @property
    def id(self) -> str:
        return digest(RULE, self.region, self.clashes[0].finding.question)


def _spot(entry: Entry) -> Spot:
    evidence = entry.claim.evidence
    row = " ".join(filter(None, (entry.qualifiers.get("of"), entry.metric)))
    return Spot(evidence.document, evidence.block if evidence.cell else None, entry.product, row)


def confirmed_entries(
    index: Index, trials: Iterable[Trial], found: Iterable[Discrepancy]
) -> dict[Entry, None]:
    """The claims that another table or paragraph agrees with, or that a law ties to figures elsewhere.

    A column under the wrong name still agrees with itself. Where both values of a figure are confirmed,
    neither is: they may well be those of two products.
    """
    laws = (trial for trial in trials if trial.holds and trial.formula.rule.kind == "law")
    laws = (trial for trial in laws if len({_spot(entry)[:3] for entry in trial.entries}) > 1)
    confirmed = dict.fromkeys(entry for trial in laws for entry in trial.entries)
    for entries in index.evidence.values():
        if len(entries) > 1:
            confirmed |= dict.fromkeys(_repeated(entries, index))
    ties = [
        each for each in found if each.is_alarm and each.sides and all(e in confirmed for e in each.cited)
    ]
    tied = {entry for each in ties for side in each.sides for entry in side}
    return {entry: None for entry in confirmed if entry not in tied}


def _repeated(entries: Sequence[Entry], index: Index) -> Iterator[Entry]:
    alike: dict[object, list[Entry]] = defaultdict(list)
    for entry in entries:
        alike[entry.basis, entry.ends].append(entry)
    for same in alike.values():
        first, places = same[0], set[object]()
        for others in islice(alike.values(), MOST_VALUES**2):
            if index.bases.compatible(first.basis, others[0].basis) and first.agrees(others[0]):
                places.update((entry.document.id, entry.claim.evidence.block) for entry in others)
        yield from same if len(places) > 1 else ()


def confirmed_spots(confirmed: Iterable[Entry]) -> tuple[tuple[Spot, int], ...]:
    cells = {entry.printed_at: _spot(entry) for entry in confirmed}
    return tuple(Counter(cells.values()).items())


def clash_of(found: Discrepancy, finding: Finding, confirmed: Collection[Entry]) -> Clash | None:
    """Versions of one source are read alike, so what changes between them is no clash."""
    is_between_versions = found.kind == "revision" and found.occasion
    if not found.is_serious or is_between_versions or any(entry.claim.corrected_by for entry in found.cited):
        return None
    if found.is_sure:
        suspects = [e for e in found.cited if e not in confirmed and (found.sides or e in found.against)]
    else:
        suspects = [entry for entry in found.cited if not entry.is_sure]
    first = found.cited[0] if found.sides else None
    figure = (
        digest(first.product, first.metric, [first.qualifiers.get(k) for k in ("of", "per", "format")])
        if first
        else ""
    )
    cells = {digest(entry.printed_at): _spot(entry) for entry in suspects}
    claims = {entry.claim.id: _spot(entry) for entry in suspects}
    if not (cells or figure):
        return None
    is_firm = found.is_sure and all(entry.claim.confidence >= FIRM for entry in found.cited)
    return Clash(finding=finding, cells=cells, claims=claims, figure=figure, is_firm=is_firm)


def _regions(spot: Spot) -> Iterator[Region]:
    yield Region("column", spot.document, spot.table, spot.product)
    yield Region("document", spot.document)
    if spot.table is not None:
        yield Region("row", spot.document, spot.table, spot.metric)
        yield Region("table", spot.document, spot.table)


def find_crowds(tallies: Collection[Tally]) -> list[Crowd]:
    """One odd cell among many that agree stays an alarm. Unsure readings never silence sure ones."""
    clashes = sorted((clash for tally in tallies for clash in tally.clashes), key=lambda c: c.finding.id)
    alarms = [clash for clash in clashes if not clash.finding.question]
    troubled = {spot.document for clash in alarms for spot in clash.cells.values()}
    confirmed: Counter[Region] = Counter()
    for spot, count in (
        pair for tally in tallies for pair in tally.confirmed if pair[0].document in troubled
    ):
        confirmed.update(dict.fromkeys(_regions(spot), count))
    questions = [clash for clash in clashes if clash.finding.question]
    return [*_crowds(alarms, FEWEST_ALARMS, confirmed), *_crowds(questions, FEWEST_QUESTIONS, Counter())]


def _crowds(
    clashes: Sequence[Clash], fewest: Mapping[Shape, int], confirmed: Counter[Region]
) -> Iterator[Crowd]:
    """The fullest regions first, and of those the narrowest. Decided clashes count, but stay apart."""
    members: dict[Region, dict[int, set[str]]] = defaultdict(lambda: defaultdict(set))
    for number, clash in enumerate(clashes):
        if clash.figure:
            members[Region("figure", name=clash.figure)][number].add(clash.finding.id)
        for cell, spot in clash.cells.items():
            for region in (each for each in _regions(spot) if each.shape in fewest):
                members[region][number].add(cell)
    shapes, taken = list(fewest), set[int]()
    for region in sorted(
        members, key=lambda r: (-len(members[r]), shapes.index(r.shape), confirmed[r], digest(r))
    ):
        left = {number: cells for number, cells in members[region].items() if number not in taken}
        count = min(len(left), len(set().union(*left.values())))
        firm = sum(clashes[number].is_firm for number in left) if region.shape != "figure" else 0
        if count - firm / 2 >= fewest[region.shape] and count > confirmed[region]:
            taken.update(left)
            found = (clashes[number] for number in left)
            undecided = [each for each in found if not (each.finding.decision or each.finding.disagreement)]
            if len(undecided) > 1:
                yield Crowd(region, sorted(undecided, key=lambda clash: -clash.finding.weight))


def question_of(crowd: Crowd, documents: Mapping[str, DocumentInfo]) -> Finding:
    findings = [clash.finding for clash in crowd.clashes]
    first = findings[0]
    figures = {(f.dimension, f.magnitude): f for finding in findings for f in finding.figures[:2]}
    region, spots = crowd.region, {id: s for clash in crowd.clashes for id, s in clash.claims.items()}.items()
    summary, asks = _wording(crowd, documents)
    stake = first.weight - QUESTION_WEIGHT if first.question else STAKE_OF_AN_ALARM
    return Finding(
        id=crowd.id,
        kind=first.kind if first.kind != "revision" else "conflict",
        severity="info",
        question=True,
        asks=asks,
        suspects=tuple(id for id, spot in spots if region.shape == "figure" or region in _regions(spot)),
        rule=RULE,
        subject=first.subject,
        subject_id=first.subject_id,
        metric=first.metric if all(each.metric == first.metric for each in findings) else "",
        summary=summary,
        figures=tuple(figures.values())[:MOST_FIGURES],
        cause="So many clashes in one place more likely come from one misreading than from as many errors",
        support=lines(finding.summary for finding in findings),
        facts=tuple(dict.fromkeys(fact for finding in findings for fact in finding.facts)),
        weight=min(QUESTION_WEIGHT + stake + WEIGHT_OF_A_CLASH * len(findings), MOST_QUESTION_WEIGHT),
    )


def as_alarm(question: Finding) -> Finding:
    """What a reviewer makes of the question by confirming it."""
    weight = question.weight - QUESTION_WEIGHT + SEVERITY_WEIGHTS["warning"]
    return question.model_copy(
        update={"question": False, "asks": None, "severity": "warning", "weight": weight}
    )


def _wording(crowd: Crowd, documents: Mapping[str, DocumentInfo]) -> tuple[str, str]:
    """The summary, and what it asks."""
    region, first = crowd.region, crowd.clashes[0].finding
    if region.shape == "figure":
        values = {f.magnitude: f.text for clash in crowd.clashes for f in clash.finding.figures[:2]}
        shown = ", ".join(values[key] for key in sorted(values)[:MOST_FIGURES])
        return (
            f"{first.figures[0].label} has {len(values)} values: {shown}",
            f"Are they all about {first.subject}?",
        )
    name = file_name(documents[region.document].location)
    own = [
        f
        for f in first.figures
        if f.evidence.document == region.document and f.evidence.block == region.table
    ]
    at = own[0].evidence if own else None
    spot = (
        "" if at is None else f" on p. {at.page}" if at.page else f" near line {at.line}" if at.line else ""
    )
    place = name if region.table is None else f"a table of {name}{spot}"
    metric = region.name.replace("_", " ")
    what, asks = {
        "column": (f" for {first.subject}", f"Are these figures really those of {first.subject}?"),
        "row": (f" of {metric}", f"Do these figures really give each product's own {metric}?"),
        "table": ("", "Were this table's rows and columns read right?"),
        "document": ("", "Were this document's products told apart rightly?"),
    }[region.shape]
    return f"{len(crowd.clashes)} figures{what} in {place} clash with others", asks
