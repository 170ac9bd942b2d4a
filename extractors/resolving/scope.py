"""Whose figure it is, and whether it is for the whole or for one part."""

import re
from typing import NamedTuple

from ..contexts.context import Layer, Site
from ..contexts.passage import UNLISTED_BASIS, covers
from ..lexicon import Term
from ..products.cast import SMALL_SYSTEMS, Cast, Member
from .refusal import NoFigure, Refusal

PARTS_OF_A_RATE = {"scale_up_bandwidth": "link", "scale_out_bandwidth": "nic", "host_bandwidth": "link"}
PARTS_OF_A_CHIP = ("link", "lane", "compute_die", "compute_unit", "memory_stack")
NEVER_A_SYSTEMS = ("transistors", "memory_bus_width", "pin_rate")
LONGEST_NOTE = 70

_EACH = re.compile(r"\b(?:each|apiece)\b(?! (?:direction|way|one))")
_EACH_HAS = re.compile(r"\beach (?:with|of which|[a-z]+ing|has|at)\b[^;]*$")
_ONE_LINK = re.compile(r"\b(?:for|on|over) (?:a|one) (?:[\w-]+ ){0,3}link\b")
_PER_CARD = re.compile(r"(?i)\b(?:per|each|single) (?:card|board)\b")
_SETS_APART = re.compile(r"(?i)[,&/|+→]|\b(?:and|or|vs|versus|to|with|against|over|than|from)\b")


class Scope(NamedTuple):
    member: Member
    per: str | None


def scopes_of(site: Site, metric: str, part: str | None, count: Site | None, cast: Cast) -> list[Scope]:
    """`part` is what the figure itself counts; `count` is the last count before it."""
    basis, members = _basis(site, metric, part, count), _members(site)
    if basis == UNLISTED_BASIS:
        raise Refusal("given for a part that the vocabulary does not list")
    follows_count = count and count.passage.content is site.passage.content and count.span == site.span
    if (
        (
            count
            and follows_count
            and count.found.part == "accelerator"
            and basis is None
            and members[0].kind != "system"
        )
        and site.own.has_cue("total")
        and count.found.number.value != "1"
    ):
        raise Refusal("a total of several accelerators, and no system is named")
    return [_scoped(member, basis, site, metric, cast) for member in members]


def _members(site: Site) -> tuple[Member, ...]:
    if site.found.each == "accelerator" and site.found.named:
        return (site.found.named,)
    index, count = site.position
    for layer in site.layers:
        if len(layer.subjects) == count > 1:
            return (layer.subjects[index],)
        if layer.subjects:
            is_shared = layer.role in ("own", "label") or bool(
                re.search(r"[0-9]/[A-Z]", layer.text)
            )  # "Kite K2/K3"
            return layer.subjects if is_shared else (_one_of(layer),)
    raise Refusal("no product is named")


def _one_of(layer: Layer) -> Member:
    """A heading may name a product with its family, chip or part number. Rivals leave a figure open."""
    products = [member for member in layer.subjects if member.kind != "family"] or layer.subjects[:1]
    first = products[0]
    has_rival = any(
        other.kind == first.kind and other not in first.links().values() for other in products[1:]
    )
    if has_rival and _SETS_APART.search(layer.text):
        raise Refusal("several products could be meant")
    return first


def _basis(site: Site, metric: str, part: str | None, count: Site | None) -> str | None:
    """The part or system that the figure is given for."""
    found, own = site.found, site.own
    if found.holder:
        is_apposition = covers(site.passage.mentions, found.number.start - 2)  # "the Kite 72-GPU node"
        return None if is_apposition and is_apposition.member.kind == "system" else found.holder
    if metric == "lane_rate":
        return None
    if found.each is not None:
        return _multiplied(site, metric)
    if bases := [basis for basis in own.values("per") if basis != part]:
        return bases[0]
    if (
        count
        and count.passage.content is site.passage.content
        and _says_each(site)
        and count.found.part != part
    ):
        return count.found.part
    if found.number.doubt == "network" or site.passage.text[: found.number.end].endswith("bE"):
        return "port"  # "400G" and "200GbE" name a line's rate.
    lists_adapters = (
        count and count.cell == site.cell and count.in_table and count.found.part in ("port", "nic")
    )
    if (
        lists_adapters
        and metric == "scale_out_bandwidth"
        and found.kind == "b/s"
        and site.passage.text[: found.number.start].lower().endswith("up to ")
    ):
        return "port"  # "8 adapters, up to 400 Gb/s"
    return _outer_basis(site, part) or _unmarked_basis(site, metric)


def _says_each(site: Site) -> bool:
    leads = site.near("sentence")
    return bool(_EACH.search(site.own.text) or (leads and _EACH_HAS.search(leads[0].text[-120:])))


def _outer_basis(site: Site, part: str | None) -> str | None:
    is_total = site.own.has_cue("total")
    labels = site.near("label")
    for layer in site.layers[1:]:
        if layer.role == "neighbour" and not _restates(site, layer):
            continue
        is_long_note = layer.role in ("note", "remark") and len(layer.text) > LONGEST_NOTE
        if (
            is_long_note
            or (layer.role == "sentence" and site.for_whole)
            or (layer.role != "label" and UNLISTED_BASIS in layer.values("per"))
        ):
            continue
        bases = [basis for basis in layer.values("per") if basis != part]
        if len(bases) == site.position[1] > 1:
            return bases[site.position[0]]
        # A total is for the whole, unless its label or sentence says "total per GPU".
        if bases and (
            not is_total or (layer.role in ("label", "sentence") and bases[0] not in PARTS_OF_A_CHIP)
        ):
            return bases[0]
        is_total |= layer in labels and layer.has_cue("total")
    return None


def _restates(site: Site, neighbour: Layer) -> bool:
    """ "80 GB per GPU at 3 TB/s", and "50 GB/s per link, or 100 GB/s both ways"."""
    if site.found.part or neighbour is not site.near("neighbour")[0]:
        return False
    if neighbour.alike:
        return bool(site.own.values("direction")) and not site.own.has_cue("total")
    return not site.own.values("metric") or "memory_bandwidth" in site.own.values("metric")


def _unmarked_basis(site: Site, metric: str) -> str | None:
    """A basis without "per": "Link bandwidth", "800 Gb/s NICs", a column "Rack", "260 TB/s (rack)"."""
    labels = [layer for layer in site.near("label") if not layer.subjects]
    for layer in (site.own, *labels):
        for term in layer.terms:
            words = (site.passage.text if layer is site.own else layer.text)[term.start : term.end].lower()
            is_column = layer in labels[1:] and layer.text in site.header and _is_whole_label(layer, words)
            if term.is_cue("system_noun") and (is_column or _names_system(site, layer, term, words, metric)):
                return words
            if term.is_cue("chip_noun") and is_column:
                return "accelerator"
            if (
                metric in PARTS_OF_A_RATE
                and not layer.has_cue("total")
                and (part := _carrier(site, layer, term, words, metric))
            ):
                return part
    return None


def _is_whole_label(label: Layer, noun: str) -> bool:
    return bool(
        re.fullmatch(rf"(?:one |1 ?x? ?|full )?{re.escape(noun)}(?: total| level)?", label.text.lower())
    )


def _multiplied(site: Site, metric: str) -> str:
    """What "8 × 80 GB" multiplies."""
    each = site.found.each
    if (
        metric == "scale_up_bandwidth"
        and not each
        and any(basis in SMALL_SYSTEMS for basis in site.own.values("per"))
    ):
        return "accelerator"  # "4 × 1.8 TB/s per VM"
    if metric in PARTS_OF_A_RATE:
        return each if each in ("link", "nic", "port", "lane") else PARTS_OF_A_RATE[metric]
    if each:
        return each
    nouns = [part for layer in site.near("own", "label") for part in layer.values("part")]
    if "memory_stack" in nouns:
        return "memory_stack"
    if site.beside_host and "accelerator" not in nouns and "HBM" not in site.passage.text + site.row_label:
        return "unit"  # A server's memory modules.
    return "accelerator" if metric in ("memory_capacity", "memory_bandwidth", "compute", "power") else "unit"


def _scoped(member: Member, basis: str | None, site: Site, metric: str, cast: Cast) -> Scope:
    lexicon = cast.finder.lexicon
    chip = (site.chip or member.built_of) if member.kind == "system" else member
    if (
        basis is None
        and metric in NEVER_A_SYSTEMS
        and not any(layer.has_cue("total") for layer in site.near("own", "label"))
    ):
        basis = "accelerator"
    # A card of several chips is itself what "per card" means.
    is_card = (
        basis == "accelerator"
        and not member.nouns
        and any(_PER_CARD.search(x.text) for x in site.near("own", "label", "sentence"))
    )
    if basis is None or (is_card and member.is_card):
        return Scope(member, None)
    if basis == "accelerator":
        is_aside = site.in_table and site.passage.text.endswith("(", 0, site.found.number.start)
        if (
            (chip is member or member.is_card)
            and site.position[1] > 1
            and is_aside
            and site.own.values("per")
        ):
            return Scope(member, basis)  # A card of several chips: "360 (180 per chip)".
        is_stack = chip is member and member.certain and site.found.each == "" and metric.startswith("memory")
        return Scope(chip, "memory_stack" if is_stack else None) if chip else Scope(member, basis)
    if lexicon.is_cue(basis, "system_noun"):
        return Scope(cast.holder_of(member, basis), None)
    if basis == "unit" and metric not in ("storage_capacity", "power_supply"):
        raise NoFigure
    is_chips = (
        basis != "link"
        or not site.in_table
        or any("accelerator" in t.values("per") for t in site.passage.terms)
    )
    return Scope(chip if chip and is_chips and basis in PARTS_OF_A_CHIP else member, basis)


def _names_system(site: Site, layer: Layer, term: Term, noun: str, metric: str) -> bool:
    if layer is site.own and metric == "power" and term.start == site.found.end + 1:
        return True  # "a 200 kW rack"
    noun = re.escape(noun)
    patterns = [rf"\b(?:across|in|for) (?:the|a|one) (?:whole |full |entire )?{noun}\b"]
    if metric != "count":
        patterns.append(rf"\({noun}\)")
    elif site.found.part == "accelerator":
        patterns.append(rf"{noun} size$")
    if (
        layer.role == "label"
        and noun in ("rack", "pod", "node", "server")
        and not layer.strange
        and not layer.has_cue("part_number")
    ):
        patterns.append(rf"^(?:total |aggregate )?{noun} \w")
    return bool(re.search("|".join(patterns), layer.text.lower()))


def _carrier(site: Site, layer: Layer, term: Term, words: str, metric: str) -> str | None:
    """The link, port or adapter whose rate it is."""
    if words in ("link bandwidth", "link speed") or (words == "link" and _ONE_LINK.search(layer.text)):
        return "link" if metric == "scale_up_bandwidth" else None
    is_its_noun = layer is site.own and term.end > site.found.number.start - 2
    return next((part for part in term.values("part") if is_its_noun and part in ("nic", "port")), None)
