"""Each product's name, kind, vendor and kin, from the best evidence in all the documents."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cache

from ...facts.claim import Subject
from ...facts.names import Name, Names, words_of
from ...facts.vocabulary import Product, Vocabulary
from ..wording import file_name
from .spellings import Mention, Spelling, Spellings, most_voted

LINKS = ("family", "variant_of", "built_of", "provisional_for")
OWN_WORD = 100
"""How many times more a vendor's word on its own product counts."""
FEWEST_OWN_FIGURES = 3
"""A maker gives its own product at least so many. An unnamed rival gets one or two."""

Apart = Collection[frozenset[str]]


def describe_products(
    spellings: Spellings, apart: Apart, names: Names, vocabulary: Vocabulary
) -> dict[str, Subject]:
    """By id. `apart` holds the pairs that a reviewer called different, which are never linked."""
    leading = {product: _leading(product, spellings) for product in sorted(spellings.of_product)}
    uses = Counter(spelling.text for spelling in leading.values())
    subjects, makers = {}, _makers(spellings, names)
    for product, spelling in leading.items():
        own_name = names.catalogue.get(product)
        known = vocabulary.products.get(own_name or names.catalogue.get("".join(spelling.name.model), ""))
        mentions = [_weighed(mention, names) for mention in spellings.mentions(product)]
        name = own_name or spelling.text
        if spelling.site and uses[name] > 1:
            name = f"{name} ({file_name(spelling.site)})"
        links = _links(mentions, spellings) | _known_links(spelling.name, known, spellings, names)
        subjects[product] = Subject(
            id=product,
            name=name,
            aliases=tuple(sorted({each.subject.name for each in mentions} - {name})),
            kind=known.kind if known else most_voted((m.subject.kind, m.votes) for m in mentions),
            vendor=(known and known.vendor) or _vendor(mentions, spelling.name, names, makers),
            **{k: other for k, other in links.items() if other != product and {product, other} not in apart},
        )
    return _with_kin(subjects, leading, apart)


def _leading(product: str, spellings: Spellings) -> Spelling:
    """The spelling that gave the product its id, or the most used of those that could have."""
    keys = spellings.of_product[product]
    if len(keys) == 1:
        return spellings.by_id[keys[0]]

    def merit(key: str) -> tuple[object, ...]:
        spelling = spellings.by_id[key]
        is_own = key == product or spelling.name.key == product.partition("-")[0]
        return not is_own, -sum(each.votes for each in spelling.mentions), key

    return spellings.by_id[min(keys, key=merit)]


def _weighed(mention: Mention, names: Names) -> Mention:
    publisher, vendor = mention.document.publisher, mention.subject.vendor
    is_own = publisher and vendor and names.company(publisher) == names.company(vendor)
    return mention._replace(votes=mention.votes * OWN_WORD) if is_own and mention.votes > 1 else mention


def _makers(spellings: Spellings, names: Names) -> set[str]:
    """The documents that name a vendor for some product, and none but their own publisher."""
    vendors: dict[str, set[str]] = defaultdict(set)
    publishers = {}
    for document, subject, _ in (each for spelling in spellings.by_id.values() for each in spelling.mentions):
        if document.publisher and subject.vendor:
            vendors[document.id].add(subject.vendor)
            publishers[document.id] = document.publisher
    company = cache(names.company)
    return {key for key, own in vendors.items() if set(map(company, own)) == {company(publishers[key])}}


def _vendor(mentions: Sequence[Mention], name: Name, names: Names, makers: Collection[str]) -> str | None:
    """A new product's page may name its vendor only in front of it: "<publisher> <product> datasheet"."""
    if stated := most_voted((each.subject.vendor, each.votes) for each in mentions):
        return stated

    def is_named_after(publisher: str, mention: Mention) -> bool:
        company, title = names.company(publisher), "".join(words_of(mention.document.title or ""))
        is_titled = company + "".join(words_of(mention.subject.name)) in title
        is_among_its_own = mention.document.id in makers and mention.votes > FEWEST_OWN_FIGURES
        return name.model[:1] == (company,) or is_titled or is_among_its_own

    published = ((each.document.publisher, each) for each in mentions)
    return most_voted((who, each.votes) for who, each in published if who and is_named_after(who, each))


def _links(mentions: Sequence[Mention], spellings: Spellings) -> dict[str, str]:
    votes: dict[str, list[tuple[str, int]]] = defaultdict(list)
    for document, subject, count in mentions:
        for link in LINKS:
            if other := getattr(subject, link):
                votes[link].append((spellings.product(document.id, other), count))
    return {link: chosen for link, cast in votes.items() if (chosen := most_voted(cast))}


def _known_links(name: Name, known: Product | None, spellings: Spellings, names: Names) -> dict[str, str]:
    """The catalogue's, among the products at hand."""
    stated = {link: getattr(known, link) for link in LINKS} if known and not name.variant else {}
    keys = {link: names.parse(other).key for link, other in stated.items() if other}
    return {link: key for link, key in keys.items() if key in spellings.of_product}


def _with_kin(
    subjects: Mapping[str, Subject], leading: Mapping[str, Spelling], apart: Apart
) -> dict[str, Subject]:
    """Each variant linked to the name that says most of what its own does, whose vendor it shares."""
    models: dict[tuple[str, bool], list[str]] = defaultdict(list)
    for product, spelling in leading.items():
        if not spelling.site:
            models["".join(spelling.name.model), subjects[product].kind == "system"].append(product)
    linked = dict(subjects)
    for kin in (each for each in models.values() if len(each) > 1):
        variants = {product: set(leading[product].name.variant) for product in kin}
        vendor = most_voted((subjects[product].vendor, 1) for product in kin)
        for product in kin:
            wider = [p for p in kin if variants[p] < variants[product] and {p, product} not in apart]
            parent = max(wider, key=lambda each: len(variants[each]), default=subjects[product].variant_of)
            changes = {"variant_of": parent, "vendor": subjects[product].vendor or vendor}
            linked[product] = subjects[product].model_copy(update=changes)
    for product, subject in linked.items():
        wider_one = subjects.get(subject.variant_of or subject.family or "")
        if wider_one and wider_one.vendor and not subject.vendor:
            linked[product] = subject.model_copy(update={"vendor": wider_one.vendor})
    return linked
