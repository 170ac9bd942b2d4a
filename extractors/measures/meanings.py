"""What a figure measures, whoever it belongs to."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..context import NEAR, Context, Count, Scope
from ..products.grouping import Product, Products
from ..products.mentions import is_known_chip
from .hosts import is_hosts
from .metrics import Refused, metric_of
from .qualifiers import qualifiers_of
from .units import PER_CLOCK, is_per_clock, settled

LINK_METRICS = ("scale_up_bandwidth", "scale_out_bandwidth", "host_bandwidth")

FEWEST_SHADERS = 384
MOST_SOCKETS = 16
"""More "CPUs" in one line of a table of nodes are cores, as a scheduler counts them."""
PART_COUNTS = {"compute_die": range(1, 200), "shader_core": range(16, 10**8)}
"""Outside these, a number under "Die" is an area, and one before "x 1,280 cores" a factor."""

SMALLEST_PARTS = ("core", "cpu_core", "shader_core", "matrix_core", "compute_unit", "memory_stack")
LARGE_PARTS = ("cpu", "accelerator", "compute_die", "node", "tray")
"""None of the smallest holds one of these: a memory stack's dies do not compute."""

_ONE_LINK = re.compile(r"(?i)(?<!accelerator )\blink (?:bandwidth|speed)")
_PASSIVE = re.compile(r"(?<!creas)(?<!reduc)(?<!rais)(?<!improv)ed(?: \w+)? by ~?\Z")
_PLUS = re.compile(r"(?:^|[\s(])\+\Z")
_MORE_THAN = re.compile(r" (?:more|less|fewer) than\b")
_PER = re.compile(r"\A(?: \w+){0,3} per (?=[a-z])")
_LINKS = re.compile(
    r" (?!of |per |across |over |via |through |from )"
    r"(?:[\w-]+ ){0,3}?(?<!of )(?<!the )(?:links|connections)\b"
)
_HOSTS_CORES = {
    "said of nodes",
    "beside a processor",
    "label: host",
    "among a host's figures",
    "a table of machines",
}
_OWNED = re.compile(r" (?:\w+ ){0,2}(?:of|in|on|for) ")


@dataclass(frozen=True, slots=True)
class Meaning:
    context: Context
    metric: str
    qualifiers: tuple[dict[str, str], ...]
    scope: Scope | None
    sign: str
    """How its metric was found."""

    @property
    def measure(self) -> str:
        """The metric, and for a count its part."""
        return f"count of {self.qualifiers[0]['of']}" if self.metric == "count" else self.metric


def meaning_of(context: Context, products: Products) -> Meaning | Refused:
    vocabulary, context = products.lexicon.vocabulary, _unbounded(settled(context))
    if reason := next(_faults(context), None):
        return Refused(reason)
    found = metric_of(context, products.lexicon)
    if isinstance(found, Refused):
        return found
    metric, added = found.metric, {}
    if "typical, beside a maximum" in context.signs and not metric.startswith("typical"):
        return Refused("a typical value, not the rating")
    if context.count:
        if (part := _counted(context, context.count, products)) is None:
            return Refused("")
        added["of"] = part
    scope = _scope(context, metric, added.get("of"))
    if scope and scope.what in SMALLEST_PARTS and added.get("of") in LARGE_PARTS:
        return Refused("for a part that cannot hold what it counts")
    is_processors = scope is not None and scope.what in ("cpu", "cpu_core")
    if "host" in vocabulary.metrics[metric].of and (is_processors or is_hosts(context, metric, found.sign)):
        added["of"] = "host"
    if added.get("of") == "shader_core" and "multiplied" in context.signs and scope is None:
        added["per"] = "accelerator"
    if scope and scope.level == "part":
        added["per"] = scope.what
        is_chips = scope.what == "link" and metric == "scale_up_bandwidth"
        scope = Scope("accelerator", source="around") if is_chips else None
    qualifiers = tuple(each | added for each in qualifiers_of(context, metric, products.lexicon))
    return Meaning(context, metric, qualifiers, scope, found.sign)


def _unbounded(context: Context) -> Context:
    """ "Traffic goes over 50 GB/s links" gives no bound, but each link's rate."""
    number, text = context.figure.number, context.figure.passage.text
    if not _LINKS.match(context.own("after").text) or not (number.unit or "").endswith("/s"):
        return context
    if text[: number.start].lower().endswith("over "):
        context = replace(context, figure=replace(context.figure, number=replace(number, hedge=None)))
    return replace(context, scope=Scope("part", "link"))


def _faults(context: Context) -> Iterator[str]:
    number, text = context.figure.number, context.figure.passage.text
    after, before = context.own("after"), context.own("before")
    first, last = after.terms[:1], before.terms[-1:]
    if number.fault:
        yield number.fault
    is_measured = any(term.start < 3 and (term.values("metric") or term.values("weak")) for term in first)
    if _is_a_code(context) or ("in a name" in context.signs and not is_measured):
        yield "a part of a name"
    is_more = any(term.start <= 1 and term.is_cue("more") for term in first) or _MORE_THAN.match(
        text, number.end
    )
    is_added = any(term.is_cue("difference") and not before.text[term.end :].strip(" ~") for term in last)
    if is_more or (is_added and not _PASSIVE.search(before.text)) or _PLUS.search(text[: number.start][-2:]):
        yield "a difference"
    if is_per_clock(number, text):
        yield PER_CLOCK
    if context.count and context.scope and context.scope[:] == ("part", context.count.part, "own"):
        yield "for a part that the vocabulary lacks"
    basis = _PER.search(after.text)
    if (
        basis
        and not any(
            term.start <= basis.end() < term.end and not term.is_cue("unlisted") for term in after.terms
        )
        and context.scope is None
    ):
        yield "for a part that the vocabulary lacks"
    is_older = after.has("predecessor") and _OWNED.match(after.text)
    if (is_older and "§" not in after.text) or (before.has("predecessor") and "a baseline" in context.signs):
        yield "belongs to a product that is not named"


def _is_a_code(context: Context) -> bool:
    """ "4GB2", and the pin "1W2". After a power that its words name, the digit is a footnote's."""
    number, text = context.figure.number, context.figure.passage.text
    if not number.unit or not text[number.end : number.end + 1].isdigit():
        return False
    is_named = any(layer.values("metric") or layer.values("weak") for layer in context.near(*NEAR))
    return number.unit.endswith("B") or (len(number.unit) == 1 and not is_named)


def _counted(context: Context, count: Count, products: Products) -> str | None:
    named = products.of(count.named) if count.named else None
    if count.part in (None, "accelerator", "cpu") and named and count.named:
        if count.named.noun == "host" or named.kind == "host":
            return "cpu"
        # Many an accelerator is called a processor.
        if count.part == "cpu" and _is_chip(named) and not re.search("(?i)cpu|host|socket|-core", count.noun):
            return "accelerator"
    is_few = int(context.figure.number.value) < FEWEST_SHADERS and not any(
        lead.sign == "right before it" and is_known_chip(lead.mention, products.lexicon)
        for lead in context.leads
    )
    if count.part == "core" and (
        "beside a processor" in context.signs or (is_few and _HOSTS_CORES & context.signs)
    ):
        return "cpu_core"
    if (
        count.noun.lower().strip().startswith("ai accel")
        and "its table counts a chip's units" in context.signs
    ):
        return "matrix_core"
    value, signs = int(context.figure.number.value), context.signs
    if count.part == "cpu" and not named and value > MOST_SOCKETS and "products run down" in signs:
        is_total = context.scope is not None and context.scope.level == "total"
        return "cpu" if is_total or "socket" in count.noun.lower() else "cpu_core"
    if value not in PART_COUNTS.get(count.part or "", [value]) and not (
        context.scope and context.scope.level == "part"
    ):
        return None
    if count.part is not None:
        return count.part if count.part != "group" else None
    if named and context.figure.number.times and "its line holds accelerators" in signs:
        return "accelerator"
    labels = {value for layer in context.near("label") for value in layer.values("part")} & {
        "cpu",
        "accelerator",
    }
    if len(labels) == 1 and (
        context.figure.number.times or named is None or named.traits & {"numbered", "with its maker"}
    ):
        return labels.pop()
    if named is None or "doubtful" in named.traits:
        return None
    is_clear = context.figure.number.times and "numbered" in named.traits and not context.figure.label
    return "node" if named.kind == "system" else "accelerator" if is_clear or _is_chip(named) else None


def _is_chip(product: Product) -> bool:
    is_usual = "numbered" in product.traits and bool(product.traits & {"titled", "often"})
    is_known = bool(product.traits & {"listed", "with its maker", "called a chip"})
    return product.kind in ("chip", "family") and (is_known or is_usual)


def _scope(context: Context, metric: str, part: str | None) -> Scope | None:
    scope = context.scope
    is_own = scope is not None and scope.source == "own" and scope.level != "total"
    if any("link" in layer.values("per") for layer in context.near(*NEAR)):
        return Scope("part", "link")
    if (
        metric in LINK_METRICS
        and not (is_own and scope and scope.level == "part")
        and (link := _link_scope(context, metric, is_own))
    ):
        return link
    if "multiplied" in context.signs and not is_own and not context.count:
        labelled = {value for layer in context.near("after", "label") for value in layer.values("part")}
        if "memory_stack" in labelled or metric == "memory_bus_width":
            return Scope("part", "memory_stack")
        return Scope("part", "drive") if metric == "storage_capacity" else Scope("accelerator")
    return scope if scope and _can_have(scope, metric, part) else None


def _link_scope(context: Context, metric: str, is_own: bool) -> Scope | None:
    if "multiplied" in context.signs:
        is_port = metric == "scale_out_bandwidth" and context.figure.number.doubt
        is_card = any("nic" in layer.values("part") for layer in context.near("label"))
        return Scope("part", "nic" if is_card else "port" if is_port else "link")
    is_one_link = not is_own and any(_ONE_LINK.search(layer.text) for layer in context.near("label"))
    return Scope("part", "link") if is_one_link else None


def _can_have(scope: Scope, metric: str, part: str | None) -> bool:
    """A link has no memory, a core no clock of its own, and no thing counts itself."""
    if metric == "count":
        is_node = part == "node" and (scope.level == "accelerator" or "node" in scope.what.lower())
        is_links = scope.what in ("link", "port") and part != "lane"
        return not (is_node or is_links or part in (scope.what, scope.level))
    if scope.level != "part":
        return scope.level != "accelerator" or not metric.startswith(("storage_", "power_supply"))
    if scope.what in ("link", "port", "nic", "lane"):
        return "bandwidth" in metric or "rate" in metric or metric == "link_width"
    return metric not in ("clock", "power") or (
        scope.source == "own" and scope.what not in ("shader_core", "compute_unit")
    )
