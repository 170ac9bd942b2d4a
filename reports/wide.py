"""One row for each product. A cell holds the figure asked for, or it is empty and says why."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Literal, get_args

from pydantic import Field

from ..facts.base import Model
from ..facts.claim import Subject
from ..facts.errors import UsageError
from ..facts.finding import Standing, Status
from ..facts.quantity import decimal_text
from ..facts.vocabulary import Vocabulary, read_toml
from .export import ExportedFact
from .outputs import Output
from .selection import STATUSES, Selector, parse_selector
from .wording import basis

PRESETS = Path(__file__).with_name("presets.toml")
MOST_NEAR_MISSES = 3
STRAY = Fraction(5, 2)
"""No variant, edition, sparsity or direction makes a figure differ by such a factor."""


class Column(Model):
    name: str
    field: Literal["name", "full_name", "vendor", "kind", "source", "notes"] | None = None
    metrics: tuple[str, ...] = ()
    never: tuple[str, ...] = ()


class Layout(Model):
    columns: tuple[Column, ...]
    kinds: tuple[str, ...] = ("chip", "system")
    """Which products get a row without being named."""
    needs_one_of: tuple[str, ...] = ()
    """A product outside the catalogue needs a sure fact of one of these metrics, and of one other metric."""

    def lists(self, subject: Subject, facts: Sequence[ExportedFact], vocabulary: Vocabulary) -> bool:
        """Whether a product with these facts gets a row without being named."""
        sure = {fact.metric for fact in facts if fact.is_sure and "per" not in fact.qualifiers}
        is_described = len(sure) > 1 and not sure.isdisjoint(self.needs_one_of)
        is_wanted = not self.needs_one_of or subject.name in vocabulary.products or is_described
        return bool(facts) and subject.kind in self.kinds and is_wanted


class WideCell(Model):
    value: str | None = Field(default=None, description="In base units, as a plain decimal; null in a gap.")
    number: float | None = Field(default=None, description="The same as a JSON number.")
    unit: str | None = Field(default=None, description="The base unit.")
    printed: str | None = Field(default=None, description="The figure as its document gives it.")
    gap: str | None = Field(default=None, description="Why there is no value.")
    note: str | None = Field(default=None, description="What to know before using the value.")
    halved: bool = Field(default=False, description="`value` is half of the sparse figure in `printed`.")
    fact: str | None = None
    status: Status | None = None
    confidence: float | None = None
    source: str | None = None
    quote: str | None = None


class WideRow(Model):
    subject: str
    subject_id: str | None
    vendor: str | None
    kind: str | None
    cells: dict[str, WideCell]

    def described(self, field: str) -> str:
        """The content of a column that describes the product."""
        cells = self.cells.items()
        if field == "notes":
            return "; ".join(f"{name}: {c.gap or c.note}" for name, c in cells if c.gap or c.note)
        if field == "source":
            sources = Counter(cell.source for _, cell in cells if cell.source)
            return max(sources, key=sources.__getitem__, default="")
        if field == "full_name":
            is_named = not self.vendor or self.subject.casefold().startswith(self.vendor.casefold())
            return self.subject if is_named else f"{self.vendor} {self.subject}"
        return {"name": self.subject, "vendor": self.vendor, "kind": self.kind}[field] or ""


class WideResult(Output):
    products: tuple[WideRow, ...]


def load_layout(preset: str | None, metrics: Sequence[str] = ()) -> Layout:
    """A preset's columns; or the default's, with these metrics in place of its own."""
    presets = read_toml(PRESETS)
    if (preset or "default") not in presets:
        raise UsageError(f"there is no preset {preset!r}; choose from {', '.join(presets)}")
    if preset and metrics:
        raise UsageError("a preset has its own columns; leave out --metric or --preset")
    layout = Layout.model_validate(presets[preset or "default"])
    if not metrics:
        return layout
    *leading, notes = (column for column in layout.columns if column.field)
    asked = [Column(name=metric, metrics=(metric,)) for metric in dict.fromkeys(metrics)]
    return Layout(columns=(*leading, *asked, notes))


def wide_table(
    facts: Iterable[ExportedFact],
    subjects: Iterable[Subject],
    layout: Layout,
    vocabulary: Vocabulary,
    *,
    halve_sparse: bool = False,
    statuses: Collection[str] = STATUSES,
) -> list[WideRow]:
    """A row for each of `subjects`, filled from that subject's own current facts alone."""
    own: dict[str, list[ExportedFact]] = defaultdict(list)
    for fact in facts:
        if fact.status != "superseded":
            own[fact.subject_id].append(fact)
    columns = [
        (column, [parse_selector(metric, vocabulary) for metric in column.metrics])
        for column in layout.columns
        if column.metrics
    ]
    return [
        WideRow(
            subject=subject.name,
            subject_id=subject.id,
            vendor=subject.vendor,
            kind=subject.kind,
            cells={
                c.name: _if_status(_cell(own[subject.id], wanted, c.never, halve_sparse), statuses)
                for c, wanted in columns
            },
        )
        for subject in subjects
    ]


def absent_row(name: str, why: str, layout: Layout) -> WideRow:
    """A product that was asked for and is not known keeps its row, so that a script sees the gap."""
    cells = {column.name: WideCell(gap=why) for column in layout.columns if column.metrics}
    return WideRow(subject=name, subject_id=None, vendor=None, kind=None, cells=cells)


def _if_status(cell: WideCell, statuses: Collection[str]) -> WideCell:
    if cell.gap or cell.status in statuses:
        return cell
    return WideCell(gap=f"{cell.printed} is {cell.status}, which was not asked for", status=cell.status)


def _cell(
    facts: list[ExportedFact], selectors: list[Selector], never: Sequence[str], halve_sparse: bool
) -> WideCell:
    usable = [fact for fact in facts if not set(never) & set(fact.qualifiers.values())]
    attempts = [(selector, False) for selector in selectors]
    if halve_sparse:
        attempts += [(_sparse(s), True) for s in selectors if s.qualifiers.get("sparsity") == "dense"]
    unsure = None
    for selector, halved in attempts:
        if candidates := [f for f in usable if _answers(f, selector) and not _is_likely_sparse(f, facts)]:
            cell = _chosen(candidates, selectors[0], halved)
            if any(fact.is_sure for fact in candidates):
                return cell
            unsure = unsure or cell
    return unsure or WideCell(gap=_absence(facts, selectors))


def _is_likely_sparse(fact: ExportedFact, facts: Sequence[ExportedFact]) -> bool:
    """It does not say, and is twice the figure that is stated as dense."""
    if fact.metric != "compute" or "sparsity" in fact.qualifiers or fact.rank == "reviewer":
        return False
    dense = {"format": fact.qualifiers.get("format"), "sparsity": "dense"}.items()
    return any(
        dense <= f.qualifiers.items() and fact.interval.overlaps(f.interval.scaled(2))
        for f in facts
        if f.is_sure
    )


def _sparse(selector: Selector) -> Selector:
    return Selector(selector.metric, {**selector.qualifiers, "sparsity": "sparse"})


def _answers(fact: ExportedFact, selector: Selector) -> bool:
    """A figure for a part, or a sparse one, answers only a question that asks for it."""
    asked, stated = selector.qualifiers, fact.qualifiers
    return (
        selector.matches(fact.metric, stated)
        and all(stated.get(name) == asked.get(name) for name in ("per", "of"))
        and (stated.get("sparsity") != "sparse" or "sparsity" in asked)
    )


def _listed(facts: Sequence[ExportedFact], word: str = ", ") -> str:
    shown = dict.fromkeys(f"{fact.text} {basis(fact.qualifiers)}".strip() for fact in facts)
    return word.join([*shown][:MOST_NEAR_MISSES]) + (", …" if len(shown) > MOST_NEAR_MISSES else "")


def _contradicts(fact: ExportedFact, rival: ExportedFact) -> bool:
    is_alike = all(rival.qualifiers.get(name, value) == value for name, value in fact.qualifiers.items())
    return is_alike and not rival.interval.overlaps(fact.interval)


def _best_sourced(facts: Sequence[ExportedFact]) -> list[ExportedFact]:
    """Those of the best rank. Of two rivals there, an undisputed one has a law or a later date behind it."""
    rank = min((fact.rank for fact in facts), key=get_args(Standing).index)
    best = [fact for fact in facts if fact.rank == rank]
    firm = [fact for fact in best if fact.status != "disputed"]
    return [fact for fact in best if fact in firm or not any(_contradicts(fact, rival) for rival in firm)]


def _without_strays(facts: list[ExportedFact]) -> list[ExportedFact]:
    """No alarm is against any of these, so a lone figure far from one that documents share is another's."""

    def is_stray(fact: ExportedFact) -> bool:
        shared = (each.magnitude for each in facts if each.documents > 1)
        is_far = any(max(fact.magnitude, x) > STRAY * min(fact.magnitude, x) for x in shared)
        return fact.documents == 1 and fact.status != "verified" and is_far

    return [fact for fact in facts if not is_stray(fact)]


def _chosen(fitting: list[ExportedFact], asked: Selector, halved: bool) -> WideCell:
    sure = [fact for fact in fitting if fact.is_sure]
    if not sure:
        return WideCell(gap=f"only an unsure reading ({_listed(fitting)})")
    if all(fact.bound for fact in sure):
        return WideCell(gap=f"only a bound is stated ({_listed(sure)})")
    figures = _best_sourced([fact for fact in sure if not fact.bound])
    if any(fact.status == "disputed" for fact in figures):
        return WideCell(gap=f"disputed ({_listed(figures, ' against ')})", status="disputed")
    figures = _without_strays(figures)
    best = min(figures, key=lambda f: (f.status != "verified", f.estimated, f.approximate, f.last_place))
    if not all(f.dimension == best.dimension and f.interval.overlaps(best.interval) for f in figures):
        return WideCell(gap=f"several figures fit ({_listed(figures)})")
    notes = _caveats(best, asked, halved)
    if outranked := [fact for fact in sure if fact not in figures and _contradicts(fact, best)]:
        disputed = "the disputed " * all(fact.status == "disputed" for fact in outranked)
        notes.append(f"preferred to {disputed}{_listed(outranked)}")
    value = best.magnitude * (Fraction(1, 2) if halved else 1)
    return WideCell(
        value=decimal_text(value),
        number=float(value),
        unit=best.base_unit,
        printed=best.text,
        note=", ".join(notes) or None,
        halved=halved,
        fact=best.id,
        status=best.status,
        confidence=best.confidence,
        source=best.source,
        quote=best.quote,
    )


def _caveats(fact: ExportedFact, asked: Selector, halved: bool) -> list[str]:
    stated = fact.qualifiers
    unasked = {
        name: stated[name]
        for name in ("format", "direction", "mode", "engine")
        if stated.get(name) not in (None, "matrix", asked.qualifiers.get(name))
    }
    caveats = {
        f"halved from the sparse {fact.text}": halved,
        f"stated as {basis(unasked)}": bool(unasked),
        "sparsity not stated": fact.metric == "compute" and "sparsity" not in stated,
        "direction not stated": "direction" in asked.qualifiers and "direction" not in stated,
        f"the top of {fact.text}": fact.low is not None,
        "approximate": fact.approximate,
        "an estimate": fact.estimated,
        "from a source with less trust": fact.rank == "less_trusted",
    }
    return [caveat for caveat, applies in caveats.items() if applies]


def _absence(facts: list[ExportedFact], selectors: list[Selector]) -> str:
    """Names the nearest figures that were refused, so that the reader sees what is there instead."""
    related = [fact for fact in facts if any(fact.metric == selector.metric for selector in selectors)]
    formats = {selector.qualifiers.get("format") for selector in selectors}
    same_format = [fact for fact in related if fact.qualifiers.get("format") in formats]
    for selector in selectors:
        for name in sorted(selector.qualifiers.keys() - {"format", "per", "of"}):
            rest = Selector(selector.metric, {k: v for k, v in selector.qualifiers.items() if k != name})
            if silent := [f for f in same_format if name not in f.qualifiers and _answers(f, rest)]:
                return f"{name} not stated ({_listed(silent)})"
    if same_format:
        return f"only stated on another basis ({_listed(same_format)})"
    others = sorted({fact.qualifiers.get("format", "no format") for fact in related})
    return f"not stated in this format (only {', '.join(others)})" if others else "not stated"
