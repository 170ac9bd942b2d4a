"""Reads one figure in its context: a reading for each claim that it makes, or a refusal."""

from dataclasses import dataclass, field

from ...facts.claim import Stance
from ...facts.quantity import Quantity
from ..contexts.context import Site
from ..figures.numbers import Number
from ..products.cast import Cast, Member
from .counts import check_count, counted_part
from .guards import check_is_specification, check_scale
from .measures import is_per_clock, quantity_of, with_unit
from .metrics import metric_of
from .qualifiers import qualifiers_of, stance_of
from .refusal import NoFigure, Refusal
from .scope import PARTS_OF_A_RATE, scopes_of


@dataclass(slots=True)
class Reading:
    site: Site
    quantity: Quantity
    member: Member
    metric: str
    qualifiers: dict[str, str]
    stance: Stance
    inferred: list[str] = field(default_factory=list)

    @property
    def counted(self) -> Member | None:
        """The product that it counts."""
        if self.metric != "count" or self.qualifiers["of"] not in ("accelerator", "superchip", "node"):
            return None
        return self.site.found.named or (self.site.chip if self.qualifiers["of"] == "accelerator" else None)


@dataclass(frozen=True, slots=True)
class Refused:
    site: Site
    quantity: Quantity
    reason: str


def resolve(site: Site, count: Site | None, following: Site | None, cast: Cast) -> list[Reading] | Refused:
    """`count` is the last count before the figure, and `following` the figure after it."""
    number = with_unit(site)
    try:
        quantity = quantity_of(number, cast.finder.lexicon.vocabulary)
        part = (
            None
            if number.unit or is_per_clock(site)
            else counted_part(site) or _multiplier_part(site, following, cast)
        )
        try:
            return _readings(site, number, quantity, part, count, cast)
        except Refusal as refusal:
            # Bare numbers that nothing explains are dates, sizes and part numbers.
            is_figure = quantity.dimension not in ("number", "bit") or (site.in_table and part)
            return Refused(site, quantity, str(refusal)) if is_figure else []
    except NoFigure:
        return []


def _multiplier_part(site: Site, following: Site | None, cast: Cast) -> str | None:
    """The 7 of "7 × 153.6 GB/s" counts links, since the rate is a link's."""
    if not (site.found.number.times and following and following.found.each == ""):
        return None
    readings = resolve(following, None, None, cast)
    if isinstance(readings, Refused) or not readings or readings[0].qualifiers.get("of") == "host":
        return None
    metric, per = readings[0].metric, readings[0].qualifiers.get("per")
    if metric in PARTS_OF_A_RATE:
        return None if metric == "host_bandwidth" else per
    return (per or "accelerator") if metric.startswith("memory") else None


def _readings(
    site: Site, number: Number, quantity: Quantity, part: str | None, count: Site | None, cast: Cast
) -> list[Reading]:
    vocabulary = cast.finder.lexicon.vocabulary
    if number.fault:
        raise Refusal(number.fault)
    metric = site.found.metric or ("count" if part else metric_of(site, quantity, number.doubt, vocabulary))
    if metric == "count" and not (part and number.is_whole):
        raise NoFigure
    check_is_specification(site, quantity, metric)
    readings = []
    for member, per in scopes_of(site, metric, part, count, cast):
        if metric == "count" and part:
            check_count(site, part, member, quantity)
            sets = [{"of": part}]
        else:
            check_scale(site, quantity, vocabulary.metrics[metric], member, cast)
            sets = qualifiers_of(site, metric, vocabulary.metrics[metric], member)
        basis = {"per": per} if per else {}
        readings += [Reading(site, quantity, member, metric, each | basis, stance_of(site)) for each in sets]
    return readings
