"""A claim with the fields that a reviewer gave."""

from collections.abc import Mapping

from ...facts.claim import Claim
from ...facts.errors import UsageError
from ...facts.vocabulary import Metric, Vocabulary

UNKNOWN = ("", "unknown")
NO_UNIT = "none"
"""What a reviewer gives for a plain number, since an empty field leaves the unit as read."""
CLAIM_FIELDS = ("value", "unit", "subject", "metric", "stance")


def can_have(metric: str, name: str, value: str, vocabulary: Vocabulary) -> bool:
    """Whether a qualifier makes sense on a metric. Any figure can be one part's."""
    known = vocabulary.metrics[metric]
    if name == "of" and value not in UNKNOWN:
        return value in (vocabulary.parts if metric == "count" else known.of)
    return name == "per" or name in known.qualifiers or value in UNKNOWN


def check_fit(given: Mapping[str, str], metric: str, vocabulary: Vocabulary) -> None:
    for name in sorted(given.keys() - set(CLAIM_FIELDS)):
        if not can_have(metric, name, given[name], vocabulary):
            raise UsageError(f"{vocabulary.metrics[metric].title} cannot have {name} {given[name]}")


def check_unit(unit: str, metric: Metric, vocabulary: Vocabulary) -> None:
    if vocabulary.quantity("1", unit).dimension not in metric.dimensions:
        hint = f"; for a plain number, give the unit “{NO_UNIT}”" if "number" in metric.dimensions else ""
        raise UsageError(f"{metric.title} is not measured in {unit or 'plain numbers'}{hint}")


def corrected(
    claim: Claim, given: Mapping[str, str], subject_id: str | None, vocabulary: Vocabulary
) -> Claim:
    """The claim as the reviewer reads it. Raises UsageError if the vocabulary cannot express that."""
    changes: dict[str, object] = {key: given[key] for key in ("subject", "metric", "stance") if key in given}
    metric = vocabulary.metrics.get(given.get("metric", claim.metric))
    if metric is None:
        raise UsageError(f"there is no metric {given.get('metric', claim.metric)!r}")
    if "value" in given or "unit" in given:
        quantity = vocabulary.quantity(given.get("value", claim.value), given.get("unit", claim.unit))
        form = {} if "value" in given else claim.model_dump(include={"low", "bound", "approximate"})
        changes |= quantity.quantity_fields() | form
    check_unit(given.get("unit", claim.unit), metric, vocabulary)
    kept = claim.qualifiers
    if given.get("metric", claim.metric) != claim.metric:
        kept = {
            key: value for key, value in kept.items() if can_have(given["metric"], key, value, vocabulary)
        }
    qualifiers = kept | {key: value for key, value in given.items() if key not in CLAIM_FIELDS}
    changes["qualifiers"] = {
        key: qualifiers[key] for key in sorted(qualifiers) if qualifiers[key] not in UNKNOWN
    }
    changes["inferred"] = tuple(key for key in claim.inferred if key in kept and key not in given)
    changes["subject_id"] = subject_id or claim.subject_id
    return claim.model_copy(update=changes)


def fitting(claim: Claim, given: Mapping[str, str], vocabulary: Vocabulary) -> dict[str, str] | None:
    """As much of what was given for many figures as this one can take. None if it is not meant."""
    metric = given.get("metric", claim.metric)
    dimension = vocabulary.unit_table.get(given.get("unit", claim.unit), ("",))[0]
    if metric not in vocabulary.metrics or dimension not in vocabulary.metrics[metric].dimensions:
        return None
    own = {k: v for k, v in given.items() if k in CLAIM_FIELDS or can_have(metric, k, v, vocabulary)}
    return own if own or not given else None
