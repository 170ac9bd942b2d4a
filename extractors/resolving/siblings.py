"""What the figures of one table say about each other."""

import re
from collections import defaultdict

from ...facts.vocabulary import Vocabulary
from ..lexicon import squeezed
from .resolver import Reading

OPPOSITES = {("sparsity", "sparse"): "dense", ("engine", "matrix"): "vector"}


def infer_opposites(readings: list[Reading]) -> None:
    """ "312 | 624*" with sparsity makes 312 dense; "FP64" above "FP64 Tensor Core" is vector."""
    for (qualifier, marked), opposite in OPPOSITES.items():
        groups: dict[object, list[Reading]] = defaultdict(list)
        for reading in readings:
            if reading.metric == "compute":
                others = sorted(
                    (k, v)
                    for k, v in reading.qualifiers.items()
                    if k not in (qualifier, "sparsity") and k not in reading.inferred
                )
                place = reading.site.block if reading.site.cell else (reading.site.block, reading.site.span)
                groups[place, reading.member.id, tuple(others)].append(reading)
        for group in groups.values():
            values = [reading.qualifiers.get(qualifier) for reading in group]
            if marked in values and opposite not in values:
                for reading in group:
                    # Only matrix engines use sparsity.
                    if qualifier not in reading.qualifiers and reading.qualifiers.get("sparsity") != "sparse":
                        reading.qualifiers[qualifier] = opposite
                        reading.inferred.append(qualifier)


def without_rival_counts(readings: list[Reading], vocabulary: Vocabulary) -> list[Reading]:
    """Two rows may count unlike things whose nouns stand for one part. The noun listed first is meant."""
    groups: dict[object, list[Reading]] = defaultdict(list)
    for reading in readings:
        if reading.metric == "count" and reading.site.in_table and not reading.site.found.part:
            groups[reading.site.block, reading.member.id, tuple(reading.qualifiers.values())].append(reading)
    dropped = set()
    for group in groups.values():
        if len({reading.quantity.value for reading in group}) > 1:
            nouns = [squeezed(noun) for noun in vocabulary.parts.get(group[0].qualifiers["of"], ())]
            labels = [
                squeezed(reading.site.header if reading.site.by_row else reading.site.row_label)
                for reading in group
            ]
            ranks = [
                next((rank for rank, noun in enumerate(nouns) if noun in label), len(nouns))
                for label in labels
            ]
            dropped |= {id(reading) for reading, rank in zip(group, ranks, strict=True) if rank > min(ranks)}
    return [reading for reading in readings if id(reading) not in dropped]


def infer_host_memory(readings: list[Reading]) -> None:
    """Beside its HBM, a system's DDR memory is its processors'."""
    memories = [r for r in readings if r.metric.startswith("memory_") and r.member.kind == "system"]
    with_hbm = {reading.member for reading in memories if "HBM" in reading.site.own.text}
    for reading in memories:
        if (
            reading.member in with_hbm
            and re.search(r"(?<!G)DDR", reading.site.own.text)
            and "of" not in reading.qualifiers
        ):
            reading.qualifiers["of"] = "host"
            reading.inferred.append("of")
