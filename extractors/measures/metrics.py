"""A figure's metric: its unit gives the dimension, and the nearest word picks among its metrics."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...facts.vocabulary import Vocabulary
from ..context import NEAR, OWN, Context, Layer, Role
from ..lexicon import Lexicon, Term

TIERS: dict[str, tuple[Role, ...]] = {
    "near": NEAR,
    "by its sentence": ("shared", "lead", "beside"),
    "from above": ("section", "intro"),
    "by a heading": ("heading",),
}
"""Within a tier, a strong word beats a weak one wherever it stands."""

UNLISTED_REACH = 2
"""Only a word this near to a figure can say that it measures something else."""
NARROWEST_BUS = 64
FASTEST_PIN = 50
"""In GB/s. A "memory speed" above it is the whole memory's."""

_CROWDED = ("B", "B/s", "bit", "number")
"""Many things come in these dimensions, so the unit alone says little."""
_UNKNOWN = {"an unknown word in its label", "unknown words in its label"}
_PROPER = re.compile(r"(?<=[a-z] )[A-Z][a-z]{3}")
"""Beside a rate, such a word may be a link's name that the vocabulary lacks."""
_LINKS = ("scale_up_bandwidth", "scale_out_bandwidth", "host_bandwidth", "lane_rate")


class Found(NamedTuple):
    metric: str
    sign: str


class Refused(NamedTuple):
    reason: str


_NO_WORD = Refused("no word says what it measures")


def metric_of(context: Context, lexicon: Lexicon) -> Found | Refused:
    vocabulary = lexicon.vocabulary
    if context.metric or context.count:
        return (
            Found(context.metric, "named by its form")
            if context.metric
            else Found("count", "named by its noun")
        )
    dimension = vocabulary.unit_table[context.figure.number.unit or ""][0]
    fitting = [name for name, metric in vocabulary.metrics.items() if dimension in metric.dimensions]
    if misfit := _misfit(context, dimension, vocabulary):
        return Found(misfit, "its unit does not fit its label")
    default = next((name for name in fitting if vocabulary.metrics[name].default), None)
    if any(layer.values("direction") for layer in context.near(*OWN, "lead")) and not any(
        "memory_bandwidth" in (*layer.values("metric"), *layer.values("weak"))
        for layer in context.near(*NEAR)
    ):  # Only a link has directions.
        fitting = [name for name in fitting if name != "memory_bandwidth"]
    found = _named(context, fitting, dimension) or _by_default(context, default, dimension)
    if isinstance(found, Refused):
        return found
    if dimension not in _CROWDED:
        is_near = found.sign.endswith(("label", "words")) or found.metric != default
        return Found(found.metric, found.sign.replace("hinted", "named") if is_near else "named by its unit")
    return _in_its_unit(context, found)


def _named(context: Context, fitting: Sequence[str], dimension: str) -> Found | Refused | None:
    for tier, roles in TIERS.items():
        layers = [
            layer for layer in context.near(*roles) if tier == "near" or _reaches(layer, context, dimension)
        ]
        for kind, verb in (("metric", "named"), ("weak", "hinted")):
            if kind == "weak" and tier == "near" and (name := _link_in_cell(context, fitting)):
                return Found(name, "named by its own words")
            for layer in layers:
                if name := next(_in_layer(layer, kind, fitting), None):
                    where = (
                        tier
                        if tier != "near"
                        else "by its own words"
                        if layer.role in OWN
                        else "by its label"
                    )
                    return Found(name, f"{verb} {where}")
                if tier == "near" and _is_unlisted(layer):
                    return Refused("measures something that the vocabulary lacks")
    return None


def _link_in_cell(context: Context, fitting: Sequence[str]) -> str | None:
    """Under "Interconnect", the "PCIe" of "PCIe Gen 5 x16 (128 GB/s)" says which."""
    figure = context.figure
    is_alone = sum(bool(each.unit) for each in figure.passage.numbers) == 1
    named = {name for layer in context.near("lead", "beside") for name in layer.values("metric")}
    links = named.intersection(fitting, _LINKS)
    return links.pop() if figure.passage.cell and is_alone and len(links) == 1 else None


def _reaches(layer: Layer, context: Context, dimension: str) -> bool:
    """Whether words that are not a figure's own can name its metric."""
    if context.figure.number.doubt == "network" or dimension == "number":
        is_near = layer.role == "lead" or (layer.role == "beside" and "a baseline" in context.signs)
        return is_near and dimension == "number"
    if layer.role == "heading" and dimension == "B" and context.has("capacity_word", *OWN):
        return not layer.values("weak")
    if layer.role in ("intro", "heading"):
        return dimension in ("B", "B/s") and "a table of several metrics" not in context.signs
    return dimension in _CROWDED or layer.role != "beside"


def _by_default(context: Context, default: str | None, dimension: str) -> Found | Refused:
    is_cell, is_unknown = "a cell of its own" in context.signs, bool(_UNKNOWN & context.signs)
    if dimension == "bit" and {"beside a memory size", "its line follows a memory size"} & context.signs:
        return Found("memory_bus_width", "named by its neighbour")
    if default is None or (context.figure.number.unit or "").endswith("b/s"):
        return _NO_WORD
    if dimension not in _CROWDED:
        return Found(default, "named by its label" if is_cell and not is_unknown else "named by its unit")
    if is_cell and is_unknown:
        return _NO_WORD
    if dimension == "B" and context.scope and context.scope.what == "memory_stack":
        return Found(default, "named by its own words")
    if dimension == "B" and context.has("capacity_word", *OWN) and "a table of machines" not in context.signs:
        return Found(default, "hinted by its own words")
    if dimension == "B":
        return Found(default, "named by its unit alone")
    if any(layer.values("direction") for layer in context.near(*NEAR, "lead")):
        return Found("scale_up_bandwidth", "named by its unit alone")
    if is_cell and context.has("bandwidth_word", "label") and "a table of machines" not in context.signs:
        return Found(default, "named by its label")
    if {"beside a memory size", "its line follows a memory size"} & context.signs:
        return Found(default, "named by its neighbour")
    is_bandwidth = context.has("bandwidth_word", *OWN, "lead", "beside")
    is_named = any(_PROPER.search(layer.text) for layer in context.near(*OWN))
    is_clear = "its passage names no link" in context.signs and not is_named
    if is_bandwidth:
        return Found(default, "called a bandwidth, with no link near" if is_clear else "called a bandwidth")
    return Found(default, "a rate with no link near") if is_clear and not is_cell else _NO_WORD


def _in_its_unit(context: Context, found: Found) -> Found | Refused:
    """Some units are right for a metric only in some spellings and sizes."""
    number = context.figure.number
    if (
        found.metric == "memory_bus_width"
        and found.sign != "named by its label"
        and float(number.value) < NARROWEST_BUS
    ):
        return _NO_WORD
    if number.doubt == "network" and (found.metric not in _LINKS or found.metric == "host_bandwidth"):
        return _NO_WORD
    is_settled = (
        found.metric.startswith(("memory_", "cache_"))
        if number.doubt == "memory"
        else found.metric == "scale_out_bandwidth"
    )
    if number.doubt in ("memory", "bits") and not is_settled:
        return Refused("its letter case does not tell bits from bytes")
    if (
        found.metric == "pin_rate"
        and number.unit in ("GB/s", "TB/s")
        and (number.unit[0] == "T" or float(number.value) > FASTEST_PIN)
    ):
        return found._replace(metric="memory_bandwidth")
    if found.metric != "memory_bandwidth" or not (number.unit or "").endswith("b/s"):
        return found
    if found.sign.endswith(("above", "heading")):
        return _NO_WORD
    is_pin = number.unit in ("Gb/s", "Mb/s") and not _says_bandwidth(context.near(*NEAR))
    return found._replace(metric="pin_rate") if is_pin else found


def _says_bandwidth(layers: Iterator[Layer] | Sequence[Layer]) -> bool:
    return any(layer.has("bandwidth_word") or "bandwidth" in layer.text.lower() for layer in layers)


def _is_unlisted(layer: Layer) -> bool:
    def between(term: Term) -> str:
        return {"after": layer.text[: term.start], "before": layer.text[term.end :]}.get(layer.role, "")

    whole = (term for term in layer.terms if not layer.text[term.end : term.end + 1].isalpha())
    if "power" in (*layer.values("metric"), *layer.values("weak")):  # "Power/W"
        whole = (term for term in whole if layer.text[term.start] != "/")
    return any(term.is_cue("unlisted") and len(between(term).split()) <= UNLISTED_REACH for term in whole)


def _in_layer(layer: Layer, kind: str, fitting: Sequence[str]) -> Iterator[str]:
    """In running text the nearest word counts; in a label, the metric that the vocabulary lists first."""
    if layer.role in (*OWN, "lead", "shared"):
        terms = layer.terms if layer.role in ("after", "shared") else reversed(layer.terms)
        yield from (name for term in terms for name in fitting if name in term.values(kind))
    elif not (layer.role in NEAR and kind == "weak" and _is_unlisted(layer)):
        named = layer.values(kind)
        yield from (name for name in fitting if name in named)


def _misfit(context: Context, dimension: str, vocabulary: Vocabulary) -> str | None:
    """ "Memory bandwidth | 900 GB": the label is plain, and the unit cannot be its own."""
    label = next(context.near("label"), None)
    if label is None or not _stands_alone(context, label) or dimension not in ("B", "B/s", "OP/s"):
        return None
    wanted = "B/s" if _says_bandwidth([label]) else "B" if label.has("capacity_word") else None
    names = [*label.values("metric"), *label.values("weak")]
    if wanted and dimension != wanted and context.figure.number.doubt is None:
        return next((name for name in names if wanted in vocabulary.metrics[name].dimensions), None)
    return "compute" if label.values("format") and not names and dimension == "B/s" else None


def _stands_alone(context: Context, label: Layer) -> bool:
    """One figure with no words of its own, under a label for one thing."""
    is_one = sum(bool(each.unit) for each in context.figure.passage.numbers) == 1 and not re.search(
        r"[/|]| and ", label.text
    )
    is_plain = bool(context.signs & {"a cell of its own", "a short line"}) and not _UNKNOWN & context.signs
    return is_one and is_plain and not context.own("after").values("metric")
