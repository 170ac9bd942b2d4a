"""What a figure measures. Its unit gives the dimension, and the nearest word the metric."""

from fractions import Fraction

from ...facts.quantity import Quantity
from ...facts.vocabulary import Vocabulary
from ..contexts.context import Layer, Site
from ..contexts.passage import within
from ..contexts.prose import SENTENCE_REACH
from ..lexicon import Term
from .refusal import NoFigure, Refusal

GIGABIT = Fraction(10**9, 8)
FASTEST_PIN = 64 * GIGABIT
"""Memory this slow is a pin's rate; no accelerator's whole memory is."""
SLOWEST_LINK = 100 * GIGABIT
"""A chip-to-chip rate below this, given in bits, is a lane's."""
NETWORKS = ("scale_out_bandwidth", "scale_up_bandwidth")
LINKS = (*NETWORKS, "host_bandwidth")
UNLISTED = "measures something that the vocabulary does not list"
SMALLEST_MEMORY = 10**9
"""A smaller size is a cache's or a file's, unless its own words say memory."""
BARE_FIGURE = 30
"""Text this short is a call-out of a figure, not a sentence about something else."""
SLOWEST_CLOCK, FASTEST_CLOCK = 10**8, 10**10
"""Without a word for a clock, other frequencies are the mains', a vibration's or a radio's."""


def metric_of(site: Site, quantity: Quantity, doubt: str | None, vocabulary: Vocabulary) -> str:
    candidates = [
        name for name, metric in vocabulary.metrics.items() if quantity.dimension in metric.dimensions
    ]
    if site.own.values("direction"):
        candidates = [
            name for name in candidates if "direction" in vocabulary.metrics[name].qualifiers
        ] or candidates
    name = _named_metric(site, candidates) or _default_metric(site, candidates, quantity, vocabulary)
    is_small = name == "memory_capacity" and quantity.magnitude < SMALLEST_MEMORY
    if is_small and not any(
        name in layer.values("metric") + layer.values("weak") for layer in site.near("own", "label")
    ):
        name = None
    if name is None and quantity.dimension == "T/s":
        name = _named_metric(site, [*LINKS, "memory_bandwidth"])
    if doubt == "network" and (name is None or name.startswith(("memory", "pin", "cache", "host"))):
        raise NoFigure
    if name is None:
        raise Refusal("no word says what it measures")
    if name == "scale_out_bandwidth" and any(label.has_cue("unlisted") for label in site.near("label")):
        raise Refusal(UNLISTED)  # "Management network | 100 Gb/s NIC"
    if doubt == "memory" and not name.startswith(("memory", "cache", "fast", "storage")):
        raise Refusal("its letter case does not tell bits from bytes")
    name = _by_size(site, name, quantity)
    if doubt == "bits" and name == "memory_bandwidth":
        raise Refusal("its letter case does not tell bits from bytes")
    return name


def _by_size(site: Site, name: str, quantity: Quantity) -> str:
    """A signalling rate shares its words and its unit with the bandwidth that it gives."""
    in_bits, in_transfers = quantity.unit.endswith("b/s"), quantity.dimension == "T/s"
    if name == "memory_bandwidth" and (in_transfers or (in_bits and quantity.magnitude <= FASTEST_PIN)):
        return "pin_rate"
    if name == "cache_capacity" and quantity.magnitude >= 10**12 and not site.own.values("of"):
        return "storage_capacity"  # A server's "data cache" is its disks.
    if name == "pin_rate" and not (in_bits or in_transfers):
        return "memory_bandwidth"
    if name in LINKS:
        per_lane = site.found.each == "lane" or any(
            "lane" in layer.values("per") for layer in site.near("own", "label")
        )
        is_called_bandwidth = (
            any("bandwidth" in layer.text.lower() for layer in site.near("label"))
            or "b/s of bandwidth" in site.own.text
        )
        is_slow = (
            name != "scale_out_bandwidth"
            and in_bits
            and quantity.magnitude < SLOWEST_LINK
            and not is_called_bandwidth
        )
        return "lane_rate" if in_transfers or per_lane or is_slow else name
    return name


def _named_metric(site: Site, candidates: list[str]) -> str | None:
    sealed = False
    for layer in site.layers:
        is_close = layer.role in ("own", "label")
        if layer.role in ("note", "remark", "title") or (sealed and not is_close):
            continue
        # "PCIe alternatives" is a topic; "Memory" is a label.
        if layer.role == "heading" and (not site.explicit or (layer.strange and site.by_row)):
            break
        if name := _metric_in(layer, site, candidates):
            return _narrowed(name, site, candidates)
        if is_close and layer.has_cue("unlisted"):
            raise Refusal(UNLISTED)
        # An unknown word may name what is measured: "DMA bandwidth" under the heading "Memory".
        sealed |= (layer.strange and is_close) or layer.role == "heading"
    return None


def _metric_in(layer: Layer, site: Site, candidates: list[str]) -> str | None:
    for strength in ("metric", "weak"):
        named = [
            (term, name) for term in layer.terms for name in candidates if (strength, name) in term.meanings
        ]
        if not named:
            continue
        names = list(dict.fromkeys(name for term, name in named))
        if _is_overruled(layer, named[0][0], strength, names[0]):
            raise Refusal(UNLISTED)
        if len(names) == 1 or layer.role not in ("label", "section", "heading"):
            return names[0]
        index, count = site.position
        if layer.role != "label":
            return None
        return names[index] if len(names) == count else min(names, key=candidates.index)
    return None


def _is_overruled(layer: Layer, term: Term, strength: str, name: str) -> bool:
    """ "Idle power" and "management network" are not the metrics that their last words name."""
    if layer.role not in ("own", "label") or (
        strength == "metric" and (name.startswith("scale_up") or term.is_cue("unlisted"))
    ):
        return False
    rivals = (
        layer.terms if strength == "weak" or layer.role == "label" else layer.terms[: layer.terms.index(term)]
    )
    return any(rival.is_cue("unlisted") for rival in rivals)


def _narrowed(name: str, site: Site, candidates: list[str]) -> str:
    """A cell's "Ethernet" or "HBM" names a medium; its label or its sentence may say what that serves."""
    terms = [term for layer in site.near("label") for term in layer.terms]
    if not site.in_table and name in LINKS:
        terms = [term for layer in site.near("sentence") for term in layer.terms]
        terms += within(
            site.passage.terms, max(site.span[0], site.found.end - SENTENCE_REACH), site.found.end
        )
        candidates = [found for found in candidates if found in LINKS]
    labelled = [found for term in terms for found in term.values("metric") if found in candidates]
    if (
        not labelled
        or name in labelled
        or site.position[1] > 1
        or any(layer.is_part for layer in site.layers)
    ):
        return name
    is_stated = any(name in layer.values("metric") for layer in site.near("own", "neighbour"))
    is_narrower = name.startswith("memory") and candidates.index(labelled[0]) < candidates.index(name)
    return labelled[0] if is_narrower or not is_stated else name


def _default_metric(
    site: Site, candidates: list[str], quantity: Quantity, vocabulary: Vocabulary
) -> str | None:
    name = next((name for name in candidates if vocabulary.metrics[name].default), None)
    if name is None or quantity.dimension == "OP/s":
        return name
    if quantity.dimension == "Hz" and not SLOWEST_CLOCK <= quantity.magnitude <= FASTEST_CLOCK:
        return None
    if quantity.dimension == "B/s":
        # Memory has no direction and no links, and nobody gives its bandwidth in bits.
        near = site.near("own", "label", "sentence")
        if quantity.unit.endswith("b/s") or any(
            layer.values("direction") or "link" in layer.values("per") for layer in near
        ):
            return None
    if labels := [layer for layer in site.near("label") if not layer.subjects]:
        # Beside a chip's name, "(192GB)" needs no label.
        is_strange = any(layer.strange for layer in labels[:2]) and not (
            site.own.subjects and quantity.dimension == "B"
        )
        return None if is_strange and (quantity.dimension != "Hz" or not site.own.values("of")) else name
    if quantity.dimension in ("W", "Hz"):
        is_sentence = site.passage.text[site.span[1] - 1 : site.span[1]] == "."
        return name if site.is_owned or (site.explicit and not is_sentence) else None
    is_named = quantity.dimension != "B/s" or site.near("neighbour") or "bandwidth" in site.own.text
    is_specification = (
        site.is_owned or site.in_table or site.span[1] - site.span[0] < BARE_FIGURE or site.near("neighbour")
    )
    return name if site.explicit and is_specification and is_named and not site.own.strange else None
