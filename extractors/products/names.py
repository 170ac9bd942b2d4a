"""Which spellings of a document are one product, and what that product is called."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from ...facts.vocabulary import Vocabulary
from .mentions import Mention
from .shapes import name_key
from .texts import Texts

_SELF_SUFFICIENT = re.compile(r"[A-Z]{2,}[0-9]{3,}\w*")
"""A model number that tells its product apart without the word before it."""


def spelling(mention: Mention) -> str:
    """A counted chip's memory size is a figure, not a part of its name."""
    if not mention.counted or all(word.shape != "size" for word in mention.words):
        return mention.name
    return " ".join(word.text for word in mention.words if word.shape != "size")


@dataclass(frozen=True)
class Spellings:
    mentions: Mapping[str, Sequence[Mention]]
    """By the key of their spelling."""
    keyed: frozenset[str]
    """Those that head a row or column."""
    titled: frozenset[str]
    companies: frozenset[str]
    catalogue: Mapping[str, str]

    def words(self, key: str) -> list[str]:
        return self.name(key).split()

    def name(self, key: str) -> str:
        """As it is most often printed, and not in capitals if it need not be."""
        names = Counter(spelling(mention) for mention in self.mentions[key])
        return max(names, key=lambda name: (not re.search("[A-Z]{5}", name), names[name]))

    def is_architecture(self, key: str, vocabulary: Vocabulary) -> bool:
        if key in self.catalogue:
            return vocabulary.products[self.catalogue[key]].kind == "family"
        return any(mention.noun == "architecture_noun" for mention in self.mentions.get(key, ()))


def spellings_of(texts: Texts, keys: Iterable[Mention], titled: Iterable[Mention]) -> Spellings:
    keyed = list(keys)
    mentions: dict[str, list[Mention]] = defaultdict(list)
    for mention in (*keyed, *titled, *(each for named in texts.at.values() for each in named.mentions)):
        mentions[name_key(spelling(mention))].append(mention)
    products = texts.lexicon.vocabulary.products
    return Spellings(
        mentions=mentions,
        keyed=frozenset(name_key(spelling(mention)) for mention in keyed),
        titled=frozenset(name_key(spelling(mention)) for mention in titled),
        companies=texts.companies,
        catalogue={
            name_key(each): name for name, entry in products.items() for each in (*entry.aliases, name)
        },
    )


def full_names(spellings: Spellings, vocabulary: Vocabulary) -> dict[str, str]:
    """By the key of each spelling, its product's name."""
    leads = _leads(spellings, vocabulary)
    names = {key: _own_name(key, spellings, leads, vocabulary) for key in spellings.mentions}
    longer = _longer_names(names.values(), spellings)
    names = {key: _completed(name, longer, spellings) for key, name in names.items()}
    return names | _stand_ins(names, spellings, vocabulary)


def _split(key: str, spellings: Spellings) -> tuple[str, str] | None:
    """The words before a model number, and the rest."""
    words = spellings.mentions[key][0].words
    first = next((index for index, word in enumerate(words) if word.shape in ("model", "prefix")), 0)
    if not first or any(word.shape != "proper" for word in words[:first]):
        return None
    lead, _, rest = spellings.name(key).partition(f" {words[first].text}")
    return (lead, words[first].text + rest) if lead != spellings.name(key) else None


def _leads(spellings: Spellings, vocabulary: Vocabulary) -> Counter[str]:
    """For each model number, how many different names end in it."""
    splits = filter(None, (_split(key, spellings) for key in spellings.mentions))
    return Counter(name_key(rest) for lead, rest in splits if not _is_no_name(lead, spellings, vocabulary))


def _is_no_name(lead: str, spellings: Spellings, vocabulary: Vocabulary) -> bool:
    return lead.lower() in spellings.companies or spellings.is_architecture(name_key(lead), vocabulary)


def _own_name(key: str, spellings: Spellings, leads: Counter[str], vocabulary: Vocabulary) -> str:
    catalogue, name = spellings.catalogue, spellings.name(key)
    if key in catalogue:
        return catalogue[key]
    if (base := _sizeless(key, spellings)) is not None:
        return catalogue.get(name_key(base), base)
    words = name.split()
    for start in range(1, len(words) - 1):  # "Lark Ultra K2 Rack8", where the catalogue has "K2 Rack8"
        if name_key("".join(words[:start])) in catalogue and (
            rest := catalogue.get(name_key("".join(words[start:])))
        ):
            return rest
    if (
        re.search(r"[0-9A-Z]s$", name)
        and key not in spellings.keyed
        and (key[:-1] in spellings.mentions or key[:-1] in catalogue)
    ):
        return catalogue.get(key[:-1], name[:-1])
    lead, rest = _split(key, spellings) or ("", "")
    if rest:
        is_enough = (
            name_key(rest.split()[0]) in catalogue
            or _SELF_SUFFICIENT.match(rest)
            or rest.split()[0].lower() in vocabulary.cues["system_prefix"]
        )
        is_enough = is_enough or (name_key(rest) in spellings.keyed and key not in spellings.keyed)
        if _is_no_name(lead, spellings, vocabulary) or (is_enough and leads[name_key(rest)] < 2):
            return catalogue.get(name_key(rest), rest)
    return _without_maker(name, key, spellings)


def _sizeless(key: str, spellings: Spellings) -> str | None:
    """A memory size stays in a name where a table or title prints it so, or where another is given too."""
    words = spellings.mentions[key][0].words
    base = " ".join(word.text for word in words if word.shape != "size")
    if key in spellings.keyed | spellings.titled or all(word.shape != "size" for word in words):
        return None
    sizes = {
        word.text[:2]
        for each in spellings.mentions.values()
        if each[0].words[0].text == words[0].text
        for word in each[0].words
        if word.shape == "size"
    }
    return base if len(sizes) < 2 else None


def _without_maker(name: str, key: str, spellings: Spellings) -> str:
    """In "Oakmere Heddle 3" the first of two unusual words is a maker's, unless a table prints it so."""
    first, *rest = name.split()
    shapes = [word.shape for word in spellings.mentions[key][0].words]
    is_company = first.lower() in spellings.companies and shapes[1:2] == ["proper"]
    is_third = shapes[:2] == ["proper", "proper"] and shapes[2:] in (["model"], ["number"])
    alone = name_key(first) in spellings.mentions or key in spellings.keyed
    return " ".join(rest) if rest and (is_company or (is_third and not alone)) else name


def _longer_names(names: Iterable[str], spellings: Spellings) -> dict[str, set[str]]:
    """By the key of its last words, or of its first word alone, each name that has more."""
    longer: dict[str, set[str]] = defaultdict(set)
    for name in set(names):
        words, key = name.split(), name_key(name)
        first = spellings.mentions[key][0].words[:1] if key in spellings.mentions else ()
        if any(word.shape in ("prefix", "host") for word in first) or re.match("[0-9]+ ?[x×] ", name):
            continue
        last = spellings.mentions[key][0].words[-1].shape if key in spellings.mentions else None
        for start in range(1, len(words)):
            if len(words) - start > 1 or re.search("[0-9]", words[-1]) or last == "proper":
                longer[name_key("".join(words[start:]))].add(name)
        if (
            len(words) == 2
            and key in spellings.titled
            and words[0].isalpha()
            and re.search("[0-9]", words[1])
        ):
            longer[name_key(words[0])].add(name)
    return longer


def _completed(name: str, longer: Mapping[str, set[str]], spellings: Spellings) -> str:
    """ "K2" is short for "Kite K2", where no other name could be meant."""
    key = name_key(name)
    if key in spellings.catalogue or key in spellings.keyed or len(longer.get(key, ())) != 1:
        return name
    (full,) = longer[key]
    uses = [len(spellings.mentions.get(each, ())) for each in (key, name_key(full))]
    is_usual = name_key(full) in spellings.keyed | spellings.titled or name_key(full) in spellings.catalogue
    return full if is_usual or uses[0] <= 2 * uses[1] else name


def _stand_ins(names: Mapping[str, str], spellings: Spellings, vocabulary: Vocabulary) -> dict[str, str]:
    """A sheet on one product also calls it by its architecture, or without its variant's word."""
    architectures = [key for key in names if spellings.is_architecture(key, vocabulary)]
    titled = {
        key for key in spellings.titled if key not in architectures and spellings.mentions[key][0].is_numbered
    }
    if len(titled) != 1:
        return {}
    (own,) = titled
    found, words = {}, spellings.mentions[own][0].words
    if len(architectures) == 1 and architectures[0] not in spellings.keyed | spellings.catalogue.keys():
        found[architectures[0]] = names[own]
    base = name_key("".join(word.text for word in words if word.shape not in ("variant", "size")))
    others = [key for key in names if key.startswith(base) and key not in (own, base)]
    if base in names and base != own and not others and base not in spellings.keyed:
        found[base] = names[own]
    return found
