"""Units whose spelling leaves a doubt that the words around them settle."""

import re
from dataclasses import replace

from ..context import NEAR, Context
from ..figures.numbers import SIZE_LETTERS, Number

PER_CLOCK = "a rate for each clock"

_PER_CLOCK = re.compile(r"(?i) ?(?:/|per) ?(?:clk|clock|cycle)")
_RATE = re.compile(r"(?i)\b(?:FL)?OPS\b")
_NETWORK = {"scale_out_bandwidth", "scale_up_bandwidth", "host_bandwidth", "lane_rate", "pin_rate"}


def is_per_clock(number: Number, text: str) -> bool:
    """ "5,120 bytes/clk" is neither a size nor a rate in time."""
    return (number.unit or "").endswith("B") and _PER_CLOCK.match(text, number.end) is not None


def _counts_transistors(context: Context) -> bool:
    return any(layer.values("metric") == ["transistors"] for layer in context.near("before", "label"))


def settled(context: Context) -> Context:
    """ "24G" of memory is gigabytes, and no memory's bandwidth is given in bits."""
    number = context.figure.number
    letter = context.figure.passage.text[number.end - 1]
    if number.unit in ("B", "Tb/s") and letter in "BT" and _counts_transistors(context):
        number = replace(number, unit=SIZE_LETTERS[letter], doubt=None)
        return replace(context, figure=replace(context.figure, number=number))
    if number.doubt not in ("network", "bits") or not number.unit:
        return context
    named = {
        name for layer in context.near(*NEAR) for kind in ("metric", "weak") for name in layer.values(kind)
    }
    if number.doubt == "network" and (unit := _by_label(context, named)):
        return _with(context, replace(number, unit=unit, doubt=None))
    if not named & {"memory_capacity", "memory_bandwidth"} or named & _NETWORK:
        return context
    is_rate = context.has("bandwidth_word", *NEAR) or any(
        "bandwidth" in each.text or "bw" in each.text for each in context.near("label")
    )
    unsure: str | None
    if number.doubt == "bits" and is_rate:
        unit, unsure = number.unit.replace("b/s", "B/s"), "its letter case does not tell bits from bytes"
    elif letter in "GT" and not is_rate:
        unit, unsure = f"{number.unit[0]}B", number.unsure
    else:
        return context
    return _with(context, replace(number, unit=unit, doubt=None, unsure=unsure))


def _by_label(context: Context, named: set[str]) -> str | None:
    """A lone "T" is a trillion of what its words name."""
    if context.figure.passage.text[context.figure.number.end - 1] != "T":
        return None
    if "transistors" in named:
        return "trillion"
    if rate := next(filter(None, (_RATE.search(layer.text) for layer in context.near("label"))), None):
        return f"T{rate[0].upper()}"
    formats = [value for layer in context.near(*NEAR) for value in layer.values("format")]
    is_npu = any(re.search(r"\bNPU\b", layer.text) for layer in context.near(*NEAR))
    if named or not (formats or is_npu) or context.own("after").text.startswith("-"):
        return None
    return "TFLOPS" if formats and not formats[0].startswith("int") else "TOPS"


def _with(context: Context, number: Number) -> Context:
    return replace(context, figure=replace(context.figure, number=number))
