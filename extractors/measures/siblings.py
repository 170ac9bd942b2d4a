"""What the figures of one table or sentence say about each other."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..figures.passages import Figure
from ..readings import Answer, Reading

OPPOSITES = {("sparsity", "sparse"): "dense", ("engine", "matrix"): "vector"}


def with_opposites(answers: Sequence[Answer]) -> list[Answer]:
    """ "312 | 624*" with sparsity makes 312 dense; "FP64" above "FP64 Tensor Core" is vector."""
    result = list(answers)
    for (qualifier, marked), opposite in OPPOSITES.items():
        stated: dict[object, set[str | None]] = defaultdict(set)
        for answer in result:
            for reading in answer.readings:
                stated[_group(answer.figure, reading, qualifier)].add(reading.qualifiers.get(qualifier))
        unopposed = {group for group, values in stated.items() if marked in values and opposite not in values}
        result = [
            each._replace(readings=tuple(_inferred(each, qualifier, opposite, unopposed))) for each in result
        ]
    return result


def _group(figure: Figure, reading: Reading, qualifier: str) -> object:
    ignored = (qualifier, "sparsity", *reading.inferred)
    others = frozenset((key, value) for key, value in reading.qualifiers.items() if key not in ignored)
    place = figure.passage.block if figure.passage.cell else (figure.passage.block, figure.sentence)
    return place, reading.subject.id, reading.metric, others


def _inferred(answer: Answer, qualifier: str, opposite: str, unopposed: set[object]) -> Iterator[Reading]:
    for reading in answer.readings:
        # Only matrix engines use sparsity, so a sparse figure is never a vector one.
        is_open = qualifier not in reading.qualifiers and reading.qualifiers.get("sparsity") != "sparse"
        if is_open and reading.metric == "compute" and _group(answer.figure, reading, qualifier) in unopposed:
            qualifiers = {**reading.qualifiers, qualifier: opposite}
            reading = replace(reading, qualifiers=qualifiers, inferred=(*reading.inferred, qualifier))
        yield reading
