"""What a user means by `compute:bf16:dense`, and the facts that fit."""

import difflib
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from ..facts.errors import UsageError
from ..facts.names import Names
from ..facts.vocabulary import Vocabulary
from .export import ExportedFact

STATUSES = ("verified", "stated", "disputed", "superseded")
MOST_HINTS = 8
_LETTERS_AND_DIGITS = re.compile(r"[^\W_]+|\+")


@dataclass(frozen=True)
class Selector:
    """A metric, and qualifiers that a figure must state. One that is unknown never matches."""

    metric: str
    qualifiers: Mapping[str, str] = field(default_factory=dict)

    def matches(self, metric: str, qualifiers: Mapping[str, str]) -> bool:
        return metric == self.metric and self.qualifiers.items() <= qualifiers.items()


def hint(wrong: str, known: Iterable[str]) -> str:
    """The end of a message about a name that does not exist."""
    by_key = {_key(name): name for name in known}
    close = [key for key in by_key if _key(wrong) in key][:MOST_HINTS] or difflib.get_close_matches(
        _key(wrong), by_key
    )
    return f"; did you mean {' or '.join(by_key[key] for key in close)}?" if close else ""


def parse_selector(text: str, vocabulary: Vocabulary) -> Selector:
    """`metric`, then any of `:value` and `:qualifier=value`."""
    name, *words = (part.strip() for part in text.split(":"))
    metric = next((known for known in vocabulary.metrics if _key(known) == _key(name)), None)
    if metric is None:
        listing = f"; the metrics are {', '.join(sorted(vocabulary.metrics))}"
        raise UsageError(f"there is no metric {name!r}{hint(name, vocabulary.metrics) or listing}")
    choices = _qualifier_choices(metric, vocabulary)
    qualifiers: dict[str, str] = {}
    for word in words:
        if word.lower() not in choices:
            plain = [choice for choice in choices if "=" not in choice]
            raise UsageError(f"{text}: {metric} has no qualifier {word!r}{hint(word, plain)}")
        qualifier, value = choices[word.lower()]
        if qualifiers.setdefault(qualifier, value) != value:
            raise UsageError(f"{text}: a figure has only one {qualifier}; repeat --metric to get both")
    return Selector(metric, qualifiers)


def _qualifier_choices(metric: str, vocabulary: Vocabulary) -> dict[str, tuple[str, str]]:
    """A bare part is what is counted for `count`, and the basis (`per`) for any other metric."""
    values = {name: list(vocabulary.qualifiers[name]) for name in vocabulary.metrics[metric].qualifiers}
    if metric == "count":
        values["of"] = [*values.get("of", ()), *vocabulary.parts]
    values["per"] = list(vocabulary.parts)
    choices: dict[str, tuple[str, str]] = {}
    for qualifier, known in values.items():
        for value in known:
            choices.setdefault(value.lower(), (qualifier, value))
            choices[f"{qualifier}={value}".lower()] = (qualifier, value)
    return choices


def _key(name: str) -> str:
    return "".join(_LETTERS_AND_DIGITS.findall(name.casefold()))


def by_publishers(wanted: Iterable[str], vocabulary: Vocabulary) -> Callable[[str | None], bool]:
    """Tells whether a publisher is one of these, in any spelling. Without any, every one is."""
    names = Names(vocabulary)
    companies = set(map(names.company, wanted))
    return lambda publisher: not companies or names.company(publisher or "") in companies


def parse_statuses(statuses: Iterable[str]) -> set[str]:
    """Without any, every status but `superseded`: an old figure is handed over only when asked for."""
    wanted = {status.strip().lower() for text in statuses for status in text.split(",")}
    if unknown := sorted(wanted - {*STATUSES, "all"}):
        raise UsageError(f"there is no status {unknown[0]!r}; choose from {', '.join(STATUSES)} and all")
    return set(STATUSES) if "all" in wanted else wanted or set(STATUSES) - {"superseded"}


def select_facts(
    facts: Iterable[ExportedFact],
    vocabulary: Vocabulary,
    *,
    subject_ids: Collection[str] | None = None,
    metrics: Sequence[str] = (),
    statuses: Sequence[str] = (),
    publishers: Sequence[str] = (),
) -> list[ExportedFact]:
    """The facts that pass every filter. Within one filter, any value will do."""
    selectors = [parse_selector(metric, vocabulary) for metric in metrics]
    wanted, stated_by = parse_statuses(statuses), by_publishers(publishers, vocabulary)
    return [
        fact
        for fact in facts
        if fact.status in wanted
        and (subject_ids is None or fact.subject_id in subject_ids)
        and (not selectors or any(selector.matches(fact.metric, fact.qualifiers) for selector in selectors))
        and any(map(stated_by, fact.publishers or (None,)))
    ]
