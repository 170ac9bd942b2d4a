"""Units whose spelling leaves a doubt that the words around them settle."""

from dataclasses import replace

from ..context import NEAR, Context

_NETWORK = {"scale_out_bandwidth", "scale_up_bandwidth", "host_bandwidth", "lane_rate", "pin_rate"}


def settled(context: Context) -> Context:
    """ "24G" of memory is gigabytes, and no memory's bandwidth is given in bits."""
    number = context.figure.number
    if number.doubt not in ("network", "bits") or not number.unit:
        return context
    named = {
        name for layer in context.near(*NEAR) for kind in ("metric", "weak") for name in layer.values(kind)
    }
    if not named & {"memory_capacity", "memory_bandwidth"} or named & _NETWORK:
        return context
    is_rate = context.has("bandwidth_word", *NEAR) or any(
        "bandwidth" in each.text or "bw" in each.text for each in context.near("label")
    )
    unsure: str | None
    if number.doubt == "bits" and is_rate:
        unit, unsure = number.unit.replace("b/s", "B/s"), "its letter case does not tell bits from bytes"
    elif context.figure.passage.text[number.end - 1] in "GT" and not is_rate:
        unit, unsure = f"{number.unit[0]}B", number.unsure
    else:
        return context
    number = replace(number, unit=unit, doubt=None, unsure=unsure)
    return replace(context, figure=replace(context.figure, number=number))
