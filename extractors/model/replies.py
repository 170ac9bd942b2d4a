"""A model's text to opinions. What points at no numbered figure, or fits no metric, is dropped."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice, product
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, StringConstraints, ValidationError

from ...facts.claim import Stance
from ...facts.errors import ModelError
from ...facts.opinions import NamedProduct, Opinion, Part, Reply, Slot, View
from ...facts.vocabulary import Vocabulary
from .requests import metrics_digest

MOST_FAULTS = 0.25
"""With a larger share of faulty pointers, the others are not believed either."""
MOST_VIEWS = 24

_Name = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^\P{C}{1,80}$")]
_REASONING = re.compile(r"\A.*</think>", re.DOTALL)


class _Product(NamedProduct):
    model_config = ConfigDict(extra="ignore")
    name: _Name
    vendor: _Name | None = None
    variant_of: _Name | None = None
    built_of: _Name | None = None


class _Entry(BaseModel):
    """Its other fields are qualifiers."""

    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True)
    metric: str
    figures: list[tuple[int, str, _Name]]
    unit: _Name | None = None
    stance: Stance | None = None
    unsure: bool | None = None


class _Reply(BaseModel):
    products: list[Any] = []
    claims: list[Any]


def reply_to(part: Part, text: str, model: str, document: str, vocabulary: Vocabulary) -> Reply:
    """Raises `ModelError` if the text as a whole cannot be used."""
    said = _parsed(text)
    slots = dict(enumerate(part.slots, 1))
    views: dict[Slot, list[View]] = {}
    faults: list[Slot | None] = []
    pointers = 0
    for number, quoted, meant in _pointers(said.claims, vocabulary):
        slot, pointers = slots.get(number), pointers + 1
        if slot and meant and _is_quoted(slot.printed, quoted):
            views.setdefault(slot, []).extend(each for each in meant if each not in views[slot])
        else:
            faults.append(slot)
    if len(faults) > max(1, MOST_FAULTS * pointers):
        raise ModelError("its reply names figures or metrics that are not there")
    views |= {slot: [] for slot in part.slots if slot in faults or len(views.get(slot, ())) > MOST_VIEWS}
    return Reply(
        model=model,
        document=document,
        metrics=metrics_digest(vocabulary),
        products=tuple(_products(said.products)),
        opinions=tuple(Opinion(**dict(slot), views=tuple(each)) for slot, each in views.items()),
        declined=tuple(slot.key for slot in part.slots if slot not in views),
    )


def _parsed(text: str) -> _Reply:
    """Models put reasoning before the object, or a code fence around it."""
    text = _REASONING.sub("", text)
    try:
        return _Reply.model_validate(json.loads(text[text.index("{") : text.rindex("}") + 1]))
    except (ValueError, RecursionError):
        raise ModelError("its reply is not the JSON that was asked for") from None


def _products(entries: list[Any]) -> Iterator[NamedProduct]:
    for entry in entries:
        with suppress(ValidationError):
            yield NamedProduct(**dict(_Product.model_validate(entry)))


def _pointers(entries: list[Any], vocabulary: Vocabulary) -> Iterator[tuple[int, str, list[View]]]:
    """Each figure's number, its quote and its views. A faulty entry gives none of the last."""
    for given in entries:
        try:
            entry = _Entry.model_validate(given)
        except ValidationError:
            raise ModelError("its reply is not the JSON that was asked for") from None
        bases = _bases(entry.metric, entry.model_extra or {}, vocabulary)
        shared = {"metric": entry.metric, "unit": entry.unit, "stance": entry.stance or "asserted"}
        for number, quoted, subject in entry.figures:
            own = shared | {"subject": subject, "unsure": bool(entry.unsure)}
            yield number, quoted, [View.model_validate(own | {"qualifiers": basis}) for basis in bases]


def _bases(name: str, given: Mapping[str, object], vocabulary: Vocabulary) -> list[dict[str, str]]:
    """One set of qualifiers for each claim. A qualifier that the metric does not take is passed over."""
    if (metric := vocabulary.metrics.get(name)) is None:
        return []
    allowed = {key: list(vocabulary.qualifiers[key]) for key in metric.qualifiers}
    allowed |= {"of": list(vocabulary.parts if name == "count" else metric.of), "per": list(vocabulary.parts)}
    stated = {
        key: value if isinstance(value, list) else [value]
        for key in allowed
        if (value := given.get(key)) and value != "unknown" and allowed[key]
    }
    is_known = all(each in allowed[key] for key, values in stated.items() for each in values)
    if not is_known or (name == "count" and "of" not in stated):
        return []
    distinct = (dict.fromkeys(map(str, values)) for values in stated.values())
    return [dict(zip(stated, values, strict=True)) for values in islice(product(*distinct), MOST_VIEWS + 1)]


def _is_quoted(printed: str, quoted: str) -> bool:
    """With or without its unit and separators; of a range, either end will do."""
    own, said = _numerals(printed), _numerals(quoted)
    if own:
        return bool(said) and (said <= own or own <= said)
    return bool(quoted) and (
        quoted.casefold() in printed.casefold() or printed.casefold() in quoted.casefold()
    )


def _numerals(text: str) -> set[str]:
    return {re.sub(r"\D", "", each) for each in re.findall(r"\d+(?:[.,'’·\s]\d+)*", text)}
