"""Whether a figure that no word gives to the accelerator is the host's."""

import re

from ..context import NEAR, Context

_HOST_MEMORY = re.compile(r"(?i)(?<![GP])DDR|\bRAM\b")
_CHIP_MEMORY = re.compile(r"(?i)GPU|HBM|GDDR|[0-9]-bit|unified|on[ -]?(?:board|card)")
_MACHINES_RAM = re.compile(r"(?<!GPU )\bRAM\b.*\b(?:VM|node|instance|server)\b")
_SUM = re.compile(r"(?i)total|aggregate|combined|capacity")
_NEAR_A_HOST = {"beside a processor", "among a host's figures", "section: host", "a table of machines"}


def _words(context: Context) -> str:
    return " ".join(layer.text for layer in context.near(*NEAR))


def _is_unified(context: Context) -> bool:
    """A module's one memory is given with its width: "16 GB 128-bit"."""
    return context.figure.passage.cell is not None and any(
        number.unit == "bit" for number in context.figure.passage.numbers
    )


def is_hosts(context: Context, metric: str, sign: str) -> bool:
    """Whoever it belongs to. `sign` tells how its metric was found."""
    signs, scope = context.signs, context.scope
    is_per_chip = scope is not None and scope.level == "accelerator" and scope.source == "own"
    if _MACHINES_RAM.search(_words(context)) and metric == "memory_capacity":
        return True
    if is_per_chip or any("accelerator" in layer.values("part") for layer in context.near(*NEAR)):
        return False
    if not metric.startswith("memory_"):
        is_sram = any("sram" in layer.values("of") for layer in context.near(*NEAR))
        is_large = context.figure.number.unit in ("kW", "MW")
        return not (is_sram or is_large) and bool(
            {"beside a processor", "label: host", "section row: host"} & signs
        )
    if sign in ("named by its label", "named by its own words") or _CHIP_MEMORY.search(_words(context)):
        return False
    if (
        "beside a processor" in signs
        or "section row: host" in signs
        or (_HOST_MEMORY.search(_words(context)) and _NEAR_A_HOST & signs)
    ):
        return True
    has_host = {"a table of machines", "its table gives processors"} <= signs
    is_second = metric == "memory_capacity" and "its table gives the accelerator's memory" in signs
    is_plain = sign.startswith("hinted by its") and "bandwidth" not in _words(context).lower()
    return is_plain and (has_host or is_second) and not _CHIP_MEMORY.search(context.figure.passage.text[:80])


def is_systems_own(context: Context, metric: str, sign: str) -> bool:
    """Once it is known to be a system's: a machine's plain "memory" is its host's."""
    words = _words(context)
    if not metric.startswith("memory_") or _CHIP_MEMORY.search(words) or _is_unified(context):
        return False
    if "its table counts a chip's units" in context.signs and not _NEAR_A_HOST & context.signs:
        return False
    is_bare = metric == "memory_capacity" and sign.startswith("hinted") and not _SUM.search(words)
    return is_bare or _HOST_MEMORY.search(words) is not None
