"""What the shared templates ask about the things that they show."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

from ...facts.claim import Claim, Evidence
from ...facts.decision import Decision
from ...facts.extraction import DocumentInfo
from ...facts.fetch import Version
from ...facts.finding import Fact, Finding
from ...facts.vocabulary import Vocabulary
from ..decisions import described, qualifier_words
from ..wording import Placed, position, spoken_order
from .templating import moment, short_name, web_address

KINDS = {"revision": "Revision", "conflict": "Conflict", "rule": "Arithmetic", "incomparable": "Unlike bases"}
NEVER_SPARSE = frozenset({"fp64", "fp32", "vector"})
MAX_SHORT_QUOTE = 160
FIRST_METRICS = (
    "memory_capacity",
    "memory_bandwidth",
    "compute",
    "scale_up_bandwidth",
    "scale_out_bandwidth",
    "host_bandwidth",
    "power",
)


def _nowhere(*_: object) -> None:
    return None


@dataclass(frozen=True)
class View:
    """The report holds everything and links to anchors; the app holds one page's worth and links to pages."""

    vocabulary: Vocabulary
    documents: Mapping[str, DocumentInfo] = field(default_factory=dict)
    claims: Mapping[str, Claim] = field(default_factory=dict)
    link: Callable[[str, str], str | None] = _nowhere
    """The address of a "finding", "product", "fact" or "claim" with an id, if it has one."""
    locate: Callable[[Evidence], str | None] = _nowhere
    """The address of a figure's place in its document."""
    crop: Callable[[Evidence], str | None] = _nowhere
    """The address of the picture of a figure on its PDF page."""
    edit: Callable[[str], str | None] = _nowhere
    """The address at which the figure with this id is selected in the editor."""
    versions: Sequence[Version] = ()
    """Those of each series that one of the documents is in."""

    def metric(self, name: str) -> str:
        known = self.vocabulary.metrics.get(name)
        return known.title if known else name.replace("_", " ")

    def kind(self, finding: Finding) -> str:
        return KINDS[finding.kind]

    def qualifiers(self, qualifiers: Mapping[str, str]) -> list[str]:
        return [qualifier_words(name, qualifiers[name]) for name in spoken_order(qualifiers)]

    def unstated(self, fact: Fact | Claim) -> list[str]:
        """The unknown qualifiers that would halve or double a figure."""
        known = self.vocabulary.metrics.get(fact.metric)
        possible = set(known.qualifiers if known else ()) - fact.qualifiers.keys()
        if not NEVER_SPARSE.isdisjoint(fact.qualifiers.values()):
            possible.discard("sparsity")
        return [name for name in ("sparsity", "direction") if name in possible]

    def source(self, document: str) -> str:
        info = self.documents.get(document)
        return short_name(info.location) if info else document

    @cached_property
    def _editions(self) -> dict[str, tuple[Version, int]]:
        """Each document's last place in its series, and how many places that has."""
        lengths: dict[str, int] = defaultdict(int)
        for version in self.versions:
            lengths[version.series] = max(lengths[version.series], version.position + 1)
        return {version.document: (version, lengths[version.series]) for version in self.versions}

    @cached_property
    def _live(self) -> dict[str, str | None]:
        """The document that stands at each location today. Without versions, only a lone one is known to."""
        uses = Counter(info.location for info in self.documents.values())
        lone = {d.location: d.id if uses[d.location] == 1 else None for d in self.documents.values()}
        return lone | {version.location: version.document for version in self.versions}

    def live_address(self, document: str) -> str | None:
        """An earlier version is not linked to the page that no longer says what it said."""
        info = self.documents.get(document)
        return web_address(info.location) if info and self._live[info.location] == document else None

    def edition(self, document: str) -> list[str]:
        """Which version a document is, and of when."""
        info = self.documents.get(document)
        date = info.date or (info.fetched and f"fetched {info.fetched}") if info else None
        if document not in self._editions:
            is_ambiguous = info and self._live[info.location] is None
            return [date or "undated", *([f"snapshot {document}"] if is_ambiguous else [])]
        version, length = self._editions[document]
        if version.dated_by in (None, "fetch"):
            date = f"fetched {moment(version.fetched) if length > 1 else version.fetched[:10]}"
        number = [f"version {version.position + 1} of {length}"] if length > 1 else []
        return [*number, date or version.known_by]

    def decided(self, made: Decision, log: Mapping[str, Decision] | None = None) -> str:
        return described(made, self.vocabulary, log or {})

    def place(self, evidence: Placed) -> str:
        return position(evidence)

    def pieces(self, evidence: Evidence, short: bool = False) -> tuple[str, str, str]:
        """The quote before the figure, the figure, and the rest."""
        start, end = evidence.highlight or (len(evidence.quote), len(evidence.quote))
        before, figure, after = evidence.quote[:start], evidence.quote[start:end], evidence.quote[end:]
        if short and len(evidence.quote) > MAX_SHORT_QUOTE:
            reach = MAX_SHORT_QUOTE // 2
            before = before if len(before) <= reach else "… " + before[-reach:].partition(" ")[2]
            after = after if len(after) <= reach else after[:reach].rpartition(" ")[0] + " …"
        return before, figure, after

    def principals(self, finding: Finding) -> int:
        """How many of its figures a finding sets against each other. Any further ones only take sides."""
        return len(finding.figures) if finding.kind == "rule" or finding.rule == "many-clashes" else 2

    def by_metric(self, facts: Iterable[Fact]) -> list[tuple[str, list[Fact]]]:
        """The metrics that readers look for come first, and each figure above the ones that it replaced."""
        order = {name: place for place, name in enumerate(FIRST_METRICS)}
        formats = {name: place for place, name in enumerate(self.vocabulary.qualifiers.get("format", ()))}

        def key(fact: Fact) -> tuple[object, ...]:
            rank = (
                order.get(fact.metric, len(order)),
                fact.metric,
                formats.get(fact.qualifiers.get("format", ""), -1),
            )
            return *rank, self.qualifiers(fact.qualifiers), fact.status == "superseded"

        return [(name, list(group)) for name, group in groupby(sorted(facts, key=key), lambda f: f.metric)]
