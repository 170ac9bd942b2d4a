"""Phrases that the terminal, Markdown and CSV reports share. Each report makes them inert itself."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Protocol

from ..facts.analysis import Analysis
from ..facts.claim import SURE, Claim, Evidence, Figure, Unplaced, shown_confidence
from ..facts.decision import Decision
from ..facts.extraction import DocumentInfo
from ..facts.finding import Finding
from ..facts.news import News

NO_CLAIM = "gave no claim, so nothing in it was checked"
MOST_REASONS = 4
MOST_PAGES_LISTED = 20
MOST_FACTS_OF_A_NEW_PRODUCT = 6
LEADING_METRICS = ("memory_capacity", "memory_bandwidth", "power", "compute")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def spoken_order(qualifiers: Iterable[str]) -> list[str]:
    return sorted(qualifiers, key=lambda name: (name not in ("of", "format"), name != "sparsity", name))


def basis(qualifiers: Mapping[str, str]) -> str:
    """Such as "bf16 dense", or "bidirectional per link"."""
    order = spoken_order(qualifiers)
    return " ".join(f"per {qualifiers[name]}" if name == "per" else qualifiers[name] for name in order)


class Placed(Protocol):
    @property
    def page(self) -> int | None: ...
    @property
    def line(self) -> int | None: ...
    @property
    def place(self) -> str | None: ...


def position(at: Placed) -> str:
    return at.place or (f"page {at.page}" if at.page else f"line {at.line}" if at.line else "")


def joined(*parts: str | None) -> str:
    return ", ".join(part for part in parts if part)


def sureness(confidence: float | None, reason: str = "") -> str:
    """Such as "0.97", or "0.62 (unsure: no label)". Nothing for a figure that is no claim."""
    if confidence is None:
        return ""
    return shown_confidence(confidence) + (
        "" if confidence >= SURE else f" (unsure{reason and ': '}{reason})"
    )


def about(figure: Figure, place: str) -> str:
    confidence = sureness(figure.confidence)
    return joined(figure.label, place, confidence and f"confidence {confidence}")


def decided(decision: Decision) -> str:
    return f"{decision.action} by {decision.who}, {decision.when}: {decision.reason}"


class Places:
    """Says where evidence stands. Versions that share a location are told apart by date and hash."""

    def __init__(self, documents: Iterable[DocumentInfo]) -> None:
        self._documents = {document.id: document for document in documents}
        self._uses = Counter(document.location for document in self._documents.values())

    def location(self, document: str) -> str:
        return self._documents[document].location if document in self._documents else document

    def name(self, document: str) -> str:
        location = self.location(document)
        if self._uses[location] < 2:
            return location
        return f"{location} ({joined(self._documents[document].date, f'snapshot {document}')})"

    def of(self, evidence: Evidence) -> str:
        return joined(self.name(evidence.document), position(evidence))


def remarks(finding: Finding) -> list[tuple[str, Sequence[str]]]:
    """What a finding says below its figures: labels, each with its lines."""
    parts: dict[str, Sequence[str]] = {
        "Question": [finding.asks] if finding.asks else [],
        "Arithmetic": finding.working,
        "Likely cause": [finding.cause] if finding.cause else [],
        "Other figures": finding.support,
        "Rests on the old value": finding.dependents,
        "Assumes": finding.assumptions,
        "Decided": [decided(finding.decision)] if finding.decision else [],
        "Reviewers disagree": list(map(decided, finding.disagreement)),
    }
    return [(label, lines) for label, lines in parts.items() if lines]


def claimless(analysis: Analysis) -> list[DocumentInfo]:
    """The documents that were opened and gave nothing to check."""
    fruitful = {claim.evidence.document for claim in analysis.claims}
    return [d for d in analysis.documents if not d.error and d.id not in fruitful]


def unread_pages(document: DocumentInfo) -> str:
    pages = ", ".join(map(str, document.unread_pages[:MOST_PAGES_LISTED]))
    more = ", …" if len(document.unread_pages) > MOST_PAGES_LISTED else ""
    return f"no text on page{'s' if len(document.unread_pages) > 1 else ''} {pages}{more}"


def not_read(analysis: Analysis) -> list[tuple[str, str]]:
    """Each document with something unread or unplaced, and what."""
    reasons: dict[str, Counter[str]] = defaultdict(Counter)
    for figure in analysis.unplaced:
        reasons[figure.evidence.document][figure.reason] += 1
    places = Places(analysis.documents)
    lines = [(d.location, d.error) for d in analysis.documents if d.error]
    lines += [(places.name(d.id), NO_CLAIM) for d in claimless(analysis)]
    lines += [(places.name(d.id), unread_pages(d)) for d in analysis.documents if d.unread_pages]
    for document, tally in reasons.items():
        top = [f"{reason}: {count}" for reason, count in tally.most_common(MOST_REASONS)]
        rest = ["…"] if len(tally) > MOST_REASONS else []
        summary = f"{counted(tally.total(), 'figure')} not placed ({'; '.join(top + rest)})"
        lines.append((places.name(document), summary))
    return lines


def tally(findings: Sequence[Finding]) -> str:
    alarms, questions = sum(f.is_alarm for f in findings), sum(f.question for f in findings)
    return counted_findings(alarms, questions, len(findings) - alarms - questions)


def counted_findings(alarms: int, questions: int, notes: int) -> str:
    asked = counted(questions, "question") if questions else None
    return joined(counted(alarms, "alarm"), asked, counted(notes, "note"))


def counted_claims(claims: Sequence[Claim]) -> str:
    unsure = sum(not claim.is_sure for claim in claims)
    return counted(len(claims), "claim") + (f" ({unsure:,} unsure)" if unsure else "")


def verdict(analysis: Analysis) -> str:
    """One line for the whole result. It never lets an unread document pass for a clean one."""
    unchecked = len(claimless(analysis)) + sum(bool(d.error) for d in analysis.documents)
    if not analysis.claims:
        return f"Nothing was checked: no claim was read from {counted(len(analysis.documents), 'document')}."
    held = sum(check.outcome != "fails" for check in analysis.checks)
    line = (
        f"{tally([finding for finding in analysis.findings if not finding.decision])}. "
        f"{counted_claims(analysis.claims)} "
        f"from {counted(len(analysis.documents) - unchecked, 'document')}; "
        f"{held:,} of {counted(len(analysis.checks), 'check')} hold."
    )
    return f"{line} {counted(unchecked, 'document')} could not be checked." if unchecked else line


def harvest(analysis: Analysis) -> str:
    """One line for what was extracted."""
    read = sum(not document.error for document in analysis.documents)
    return (
        f"{counted_claims(analysis.claims)} and {counted(len(analysis.unplaced), 'unplaced figure')} "
        f"from {counted(read, 'document')}."
    )


def by_document(analysis: Analysis) -> list[tuple[DocumentInfo, list[Claim], list[Unplaced]]]:
    claims: dict[str, list[Claim]] = defaultdict(list)
    unplaced: dict[str, list[Unplaced]] = defaultdict(list)
    for claim in analysis.claims:
        claims[claim.evidence.document].append(claim)
    for figure in analysis.unplaced:
        unplaced[figure.evidence.document].append(figure)
    return [(document, claims[document.id], unplaced[document.id]) for document in analysis.documents]


def news_title(news: News) -> str:
    since = f" since {news.since}" if news.since else " in this first run"
    return f"Nothing is new{since}." if news.is_empty else f"New{since}"


def new_products(news: News) -> list[str]:
    """Each with the facts that an analyst looks for first."""
    rank = {metric: place for place, metric in enumerate(LEADING_METRICS)}
    lines = []
    for product in news.products:
        current = [fact for fact in product.facts if fact.status != "superseded"]
        facts = sorted(current, key=lambda fact: rank.get(fact.metric, len(rank)))
        shown = [
            " ".join(filter(None, (fact.metric.replace("_", " "), basis(fact.qualifiers), fact.text)))
            for fact in facts[:MOST_FACTS_OF_A_NEW_PRODUCT]
        ]
        rest = f" and {len(facts) - len(shown)} more" if len(facts) > len(shown) else ""
        lines.append(f"{product.name}: {'; '.join(shown) or 'no fact yet'}{rest}")
    return lines


def spent(news: News) -> tuple[str, ...]:
    return news.model.lines if news.model else ()


def source_news(news: News) -> list[tuple[str, bool]]:
    """A line for each source that fails or has recovered, and whether it is bad news."""
    failing = [
        f"{source.id} is {'newly ' if source.id in news.newly_failing else ''}{source.status}: {source.error}"
        for source in news.failing
    ]
    return [(line, True) for line in failing] + [(f"{id} works again", False) for id in news.recovered]
