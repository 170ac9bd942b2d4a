"""The words and names that a correction teaches, and adding them to the workspace's vocabulary."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from ...facts.claim import Subject
from ...facts.decision import Decision
from ...facts.errors import UsageError
from ...facts.names import Names, find_subjects, words_of
from ...facts.vocabulary import Vocabulary
from ...store import Results, Store

MOST_WORDS = 5
"""A longer label is a sentence, which no other document will repeat."""
NEW_NAME = "a product's name"

_ASIDES = re.compile(r"\(.*?\)|\[.*?\]")


class Offer(NamedTuple):
    keys: tuple[str, ...]
    """Of the list in `vocabulary.toml` that gains the word."""
    word: str
    meaning: str
    product: Subject | None = None

    @property
    def text(self) -> str:
        return f"“{self.word}” as {self.meaning}"


def offer_of(made: Decision, results: Results, vocabulary: Vocabulary) -> Offer | None:
    """None where the decision teaches nothing that the vocabulary lacks."""
    if made.action != "correct":
        return None
    label = " ".join(_ASIDES.sub(" ", made.matched.get("label", "")).split()).strip(" :")
    is_word = any(map(str.isalpha, label)) and len(label.split()) <= MOST_WORDS
    label = label if is_word and not _is_everyday(label, vocabulary) else ""
    offers = chain(
        _words(made, label.lower(), vocabulary) if label else (), _names(made, label, results, vocabulary)
    )
    return next(
        (o for o in offers if o.meaning == NEW_NAME or not _is_a_product(label, results, vocabulary)), None
    )


def _is_a_product(label: str, results: Results, vocabulary: Vocabulary) -> bool:
    """A listed one, or one with figures of its own. Its name is no word, and no other product's alias."""
    names = Names(vocabulary)
    namesakes = [each.id for each in find_subjects(label, results.subjects().items, names)]
    return names.parse(label).key in names.catalogue or bool(
        results.facts(subject_id=namesakes, limit=1).items
    )


def _words(made: Decision, label: str, vocabulary: Vocabulary) -> Iterator[Offer]:
    """A label that already has a word of the kind would only come to mean two things."""
    qualifiers = [(k, v) for k, v in made.given.items() if v in vocabulary.qualifiers.get(k, ())]
    if metric := vocabulary.metrics.get(name := made.given.get("metric", "")):
        taken = {word for each in vocabulary.metrics.values() for word in (*each.words, *each.weak_words)}
        if label not in taken and not any(_has(label, word) for word in metric.words):
            yield Offer(("metrics", name, "words"), label, f"a word for {metric.title}")
    elif len(qualifiers) == len(made.given) == 1 and made.scope != "figure":
        ((name, value),) = qualifiers
        known = [word for words in vocabulary.qualifiers[name].values() for word in words]
        known += [word for each in vocabulary.metrics.values() for word in (*each.words, *each.weak_words)]
        known += [word for words in vocabulary.qualifiers["format"].values() for word in words]
        if not any(_has(label, word) for word in known):
            yield Offer(("qualifiers", name, value), label, f"a word for {value}")


def _has(label: str, word: str) -> bool:
    return f" {' '.join(words_of(word))} " in f" {' '.join(words_of(label))} "


def _names(made: Decision, label: str, results: Results, vocabulary: Vocabulary) -> Iterator[Offer]:
    for product in results.subjects(ids=made.matched.get("new_subject_id", "")).items:
        names = Names(vocabulary)
        listed = names.catalogue.get(names.parse(product.name).key)
        keys = ("products", listed or product.name, "aliases")
        if label and made.scope != "figure":
            yield Offer(keys, label, f"a name for {product.name}", None if listed else product)
        if made.matched.get("new_subject") == "yes" and not listed:
            yield Offer(keys, product.name, NEW_NAME, product)


def _is_everyday(label: str, vocabulary: Vocabulary) -> bool:
    """Such as "GPU", which means something else in most documents."""
    lists = (*vocabulary.parts.values(), *vocabulary.cues.values(), *vocabulary.names.values())
    plain = {word for phrases in lists for phrase in phrases for word in words_of(phrase)}
    return plain.issuperset(words_of(label))


def learn(store: Store, decision: str, word: str | None = None) -> Offer:
    """Add what the decision with this id teaches; `word` stands in for the one that is offered."""
    from ...rules.lookup import find

    made = find(decision, store.decisions.read(), "decision")
    if (offer := offer_of(made, store.results, store.vocabulary())) is None:
        raise UsageError(f"decision {made.id} teaches no word or name that the vocabulary lacks")
    offer = offer._replace(word=" ".join((word or offer.word).split()))
    if not any(map(str.isalpha, offer.word)):
        raise UsageError("a word needs a letter")
    beside = offer.product.model_dump(include={"kind", "vendor"}, exclude_none=True) if offer.product else {}
    store.add_word(offer.keys, offer.word, beside)
    return offer
