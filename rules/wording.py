"""How claims are named in sentences."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

from ..facts.claim import Claim, shown_confidence
from ..facts.vocabulary import Vocabulary

_IN_CAPITALS = ("l1", "l2", "l3", "sram", "cpu", "nic", "io")


@lru_cache(maxsize=1024)
def noun(value: str) -> str:
    """A qualifier's value as a word: "compute unit", "CPU"."""
    return " ".join(word.upper() if word in _IN_CAPITALS else word for word in value.split("_"))


def metric_text(metric: str, qualifiers: Mapping[str, str], vocabulary: Vocabulary) -> str:
    """Such as "dense FP8 matrix compute" or "scale-up bandwidth per link"."""
    rest = dict(qualifiers)
    per = rest.pop("per", None)
    lead = [rest.pop(key, "") for key in ("sparsity", "direction")]
    lead += [rest.pop("format", "").upper(), *(noun(rest[key]) for key in sorted(rest))]
    title = vocabulary.metrics[metric].title if metric in vocabulary.metrics else noun(metric)
    return " ".join(filter(None, [*lead, title, per and f"per {noun(per)}"]))


def figure_label(claim: Claim, vocabulary: Vocabulary) -> str:
    return f"{claim.subject} {metric_text(claim.metric, claim.qualifiers, vocabulary)}"


def listed(words: Iterable[str], most: int = 4, word: str = "and") -> str:
    """Such as "a, b and c", or "a, b and 7 more"."""
    distinct = list(dict.fromkeys(words))
    if len(distinct) > most:
        distinct[most - 1 :] = [f"{len(distinct) - most + 1} more"]
    return f" {word} ".join(filter(None, [", ".join(distinct[:-1]), *distinct[-1:]]))


def file_name(location: str) -> str:
    """The last part of an address or a path."""
    return location.rstrip("/").replace("\\", "/").rpartition("/")[2]


def confidence_text(claim: Claim) -> str:
    return f"a confidence of {shown_confidence(claim.confidence)}" + (
        f": {claim.reason}" if claim.reason else ""
    )
