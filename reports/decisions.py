"""A decision in the manual's words: what it was about, and what it made of that."""

import re
from collections.abc import Iterator, Mapping, Sequence

from ..facts.claim import Claim, Seen, Unplaced
from ..facts.decision import Decision
from ..facts.finding import Fact
from ..facts.vocabulary import Vocabulary

STANCES = {
    "asserted": "given as a specification",
    "estimated": "given as an estimate",
    "old": "quoted as old",
    "wrong": "quoted as wrong",
    "measured": "a measurement",
}
ACRONYMS = ("l0", "l1", "l2", "l3", "sram", "cpu", "nic")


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


def read_as(figures: Sequence[Seen | Fact], vocabulary: Vocabulary) -> str:
    """What one printed figure, or a fact, is taken for."""

    def meaning(figure: Seen | Fact) -> str:
        if isinstance(figure, Unplaced):
            return "no specification" if figure.ignored_by else "not placed"
        remarks = [said(name, value, vocabulary) for name, value in figure.qualifiers.items()]
        remarks += (
            [STANCES[figure.stance]] if isinstance(figure, Claim) and figure.stance != "asserted" else []
        )
        remarks += [] if figure.is_sure else ["unsure"]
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


def qualifier_words(name: str, value: str) -> str:
    words = " ".join(w.upper() if name == "format" or w in ACRONYMS else w for w in value.split("_"))
    return f"per {words}" if name == "per" else words


def said(name: str, value: str, vocabulary: Vocabulary) -> str:
    """One field of a correction."""
    words = qualifier_words(name, value)
    if name not in ("unit", "subject") and value in ("", "unknown"):
        return "the whole product's" if name in ("of", "per") else f"{name} not stated"
    phrases = {
        "unit": f"in {value or 'plain numbers'}",
        "subject": f"{value}'s",
        "metric": _titled(value, vocabulary),
        "stance": STANCES.get(value, value),
        "of": "the host's" if value == "host" else f"of {words}",
    }
    return phrases.get(name, words)
