"""A decision in the manual's words: what it was about, and what it made of that."""

import re
from collections.abc import Iterator, Mapping, Sequence

from ..facts.claim import Claim, Seen
from ..facts.decision import Decision
from ..facts.vocabulary import Vocabulary

STANCES = {
    "asserted": "given as a specification",
    "estimated": "given as an estimate",
    "old": "quoted as old",
    "wrong": "quoted as wrong",
    "measured": "a measurement",
}


def described(made: Decision, vocabulary: Vocabulary, log: Mapping[str, Decision]) -> str:
    """`log` holds, by id, the decision that an `undo` is about."""
    if made.action == "undo":
        undone = log.get(made.target)
        return described(undone, vocabulary, {}) if undone else f"decision {made.target}"
    was = made.matched
    about = _titled(was.get("summary") or was.get("quote") or made.target, vocabulary)
    if made.action == "correct":
        return f"{about} → {', '.join(_given(made, vocabulary)) or 'read right'}"
    if made.action == "ignore":
        return f"{about} → no specification"
    if made.action == "accept" and was.get("rivals"):
        return f"{about}, in place of {was['rivals'].replace('; ', ', ')}"
    if made.action == "same" and "name" in was:
        return f"{was['name']} → {was['other_name']}"
    return about


def read_as(figures: Sequence[Seen], vocabulary: Vocabulary) -> str:
    """What one printed figure is taken for."""

    def meaning(figure: Seen) -> str:
        if not isinstance(figure, Claim):
            return "no specification" if figure.ignored_by else "not placed"
        remarks = [said(name, value, vocabulary) for name, value in figure.qualifiers.items()]
        remarks += [STANCES[figure.stance]] * (figure.stance != "asserted") + ["unsure"] * (
            not figure.is_sure
        )
        return ", ".join((f"{figure.subject} {_titled(figure.metric, vocabulary)}", *remarks))

    return "; ".join(dict.fromkeys(map(meaning, figures)))


def _titled(summary: str, vocabulary: Vocabulary) -> str:
    """The log names a metric by its key."""
    metrics = vocabulary.metrics
    return re.sub(r"\w+", lambda word: metrics[word[0]].title if word[0] in metrics else word[0], summary)


def _given(made: Decision, vocabulary: Vocabulary) -> Iterator[str]:
    given = dict(made.given)
    if "value" in given:
        unit = given.pop("unit", made.anchors[0].unit if made.anchors else "")
        yield f"{given.pop('value')} {unit}".strip()
    for name, value in given.items():
        yield said(name, value, vocabulary)


def said(name: str, value: str, vocabulary: Vocabulary) -> str:
    """One field of a correction."""
    words = value.replace("_", " ")
    if name not in ("unit", "subject") and value in ("", "unknown"):
        return "the whole product's" if name in ("of", "per") else f"{name} not stated"
    phrases = {
        "unit": f"in {value or 'plain numbers'}",
        "subject": f"{value}'s",
        "metric": _titled(value, vocabulary),
        "stance": STANCES.get(value, value),
        "format": words.upper(),
        "per": f"per {words}",
        "of": "the host's" if value == "host" else f"of {words}",
    }
    return phrases.get(name, words)
