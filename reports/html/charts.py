"""A changed figure over time, as the geometry of a step chart."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise

from ...facts.claim import Figure
from ...facts.extraction import DocumentInfo
from ...facts.fetch import Version
from ...facts.finding import Fact, Finding

LEAST_WIDTH, HEIGHT = 420, 170
SIDE, TOP, BASE = 64, 36, 140
LEAST_GAP = 116
"""Room for a label such as "12,345 TFLOPS". A chart of many values grows wider."""
MAX_POINTS = 24


@dataclass(frozen=True)
class Point:
    x: float
    y: float
    figure: Figure
    when: str


@dataclass(frozen=True)
class Chart:
    finding: Finding
    """The latest revision, which names the figure."""
    points: tuple[Point, ...]
    earlier: int
    width: int
    height: int = HEIGHT
    base: int = BASE

    @property
    def is_wide(self) -> bool:
        return self.width > LEAST_WIDTH

    @property
    def line(self) -> str:
        steps = "".join(f"H{point.x}V{point.y}" for point in self.points[1:])
        return f"M{self.points[0].x} {self.points[0].y}{steps}H{self.width}"

    @property
    def area(self) -> str:
        return f"{self.line}V{BASE}H{self.points[0].x}Z"

    @property
    def change(self) -> str:
        old, new = (point.figure.magnitude for point in self.points[-2:])
        return f"{float(new / old - 1):+,.1%}".replace("-", "−") if old else ""


def charts(
    findings: Iterable[Finding],
    facts: Iterable[Fact],
    documents: Iterable[DocumentInfo],
    versions: Iterable[Version] = (),
) -> list[Chart]:
    """One chart for each figure that a revision changed. A dismissed revision changed nothing."""
    revisions: dict[object, list[Finding]] = defaultdict(list)
    for finding in findings:
        if _changes_value(finding) and not (finding.decision and finding.decision.action == "dismiss"):
            revisions[_key(finding)].append(finding)
    current = {_key(fact): fact for fact in facts if fact.status != "superseded"} if revisions else {}
    dates = _dates(documents, versions)
    places = {document: place for place, document in enumerate(dates)}

    def age(finding: Finding) -> tuple[list[str], int]:
        document = finding.figures[1].evidence.document
        return dates.get(document, []), places.get(document, 0)

    chains = (_chained(sorted(group, key=age), current.get(key)) for key, group in revisions.items())
    return [_chart(chain, dates) for chain in chains]


def _key(item: Finding | Fact) -> object:
    return item.subject_id, item.metric, tuple(sorted(item.qualifiers.items()))


def _changes_value(finding: Finding) -> bool:
    if finding.kind != "revision" or len(finding.figures) < 2:
        return False
    old, new = finding.figures[:2]
    return old.dimension == new.dimension and not old.interval.overlaps(new.interval)


def _dates(documents: Iterable[DocumentInfo], versions: Iterable[Version]) -> dict[str, list[str]]:
    """From when each document stood. One that came back has several dates."""
    stood: dict[str, list[str]] = defaultdict(list)
    for version in versions:
        stood[version.document].extend(filter(None, [version.date]))
    return {d.id: sorted(stood[d.id]) or ([d.date] if d.date else []) for d in documents}


def _labels(figures: list[Figure], dates: Mapping[str, list[str]]) -> list[str]:
    """Each figure's date where that comes after the ones before it, and else only its turn."""
    labels, last = [], ""
    for turn, figure in enumerate(figures):
        date = next((date for date in dates.get(figure.evidence.document, ()) if date > last), None)
        labels.append(date or ("later" if turn else "earlier"))
        last = date or last
    return labels


def _chained(revisions: list[Finding], current: Fact | None) -> list[Finding]:
    """Oldest first. A page that returns to its old bytes is one document, so dates cannot order it."""
    chain: list[Finding] = []
    wanted = current.magnitude if current else None
    while revisions:
        fitting = [revision for revision in revisions if revision.figures[1].magnitude == wanted]
        latest = (fitting or revisions)[-1]
        revisions = [revision for revision in revisions if revision is not latest]
        chain.insert(0, latest)
        wanted = latest.figures[0].magnitude
    return chain


def _chart(chain: list[Finding], dates: Mapping[str, list[str]]) -> Chart:
    stated = [figure for revision in chain for figure in revision.figures[:2]]
    figures = stated[:1] + [new for old, new in pairwise(stated) if new.magnitude != old.magnitude]
    shown = figures[-MAX_POINTS:]
    labels = _labels(figures, dates)[-MAX_POINTS:]
    highest = max(abs(figure.magnitude) for figure in shown) or 1
    steps = len(shown) - 0.5
    width = max(LEAST_WIDTH, round(2 * SIDE + steps * LEAST_GAP))
    gap = (width - 2 * SIDE) / steps
    points = tuple(
        Point(
            x=round(SIDE + place * gap, 1),
            y=round(BASE - (BASE - TOP) * float(abs(figure.magnitude) / highest), 1),
            figure=figure,
            when=label,
        )
        for place, (figure, label) in enumerate(zip(shown, labels, strict=True))
    )
    return Chart(chain[-1], points, earlier=len(figures) - len(shown), width=width)
