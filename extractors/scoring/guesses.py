"""What else a figure may be, for a reviewer to choose from. Each guess is worded as a correction."""

from collections.abc import Iterator

from ..context import Context
from ..lexicon import Lexicon
from ..measures.meanings import Meaning
from ..products.grouping import Product, Products
from .choices import SETTLED, Choice

Guess = dict[str, str]

MOST_GUESSES = 4
MOST_OF_A_KIND = 2


def other_readings(choice: Choice, lexicon: Lexicon) -> tuple[Guess, ...]:
    """Other products come first, unless nothing near the figure says what it measures."""
    rivals = (each.product for each in choice.candidates if each.product not in choice.products)
    products = [
        {"subject": name} for name in dict.fromkeys(each.name for each in rivals if _is_subject(each))
    ]
    metrics = [{"metric": name} for name in dict.fromkeys(_other_metrics(choice.meaning, lexicon))]
    kinds = [products[:MOST_OF_A_KIND], [*_other_scopes(choice, lexicon)], metrics[:MOST_OF_A_KIND]]
    is_named = choice.meaning.sign.startswith("named") and not choice.meaning.sign.endswith(
        ("alone", "above")
    )
    ordered = kinds if is_named or choice.share < SETTLED else kinds[::-1]
    return tuple(guess for kind in ordered for guess in kind)[:MOST_GUESSES]


def _is_subject(product: Product) -> bool:
    return product.kind in ("chip", "system", "family") and "doubtful" not in product.traits


def _other_scopes(choice: Choice, lexicon: Lexicon) -> Iterator[Guess]:
    metric, stated = lexicon.vocabulary.metrics[choice.meaning.metric], choice.qualifiers[0]
    is_system = choice.products[0].kind == "system"
    if stated.get("of") == "host":
        yield {"of": "unknown"}
    elif "host" in metric.of and (
        is_system or any(each.product.kind == "host" for each in choice.candidates)
    ):
        yield {"of": "host"}
    if "per" in stated:
        yield {"per": "unknown"}
    elif is_system and (metric.additive or metric.chip_at_most) and "of" not in stated:
        yield {"per": "accelerator"}


def _other_metrics(meaning: Meaning, lexicon: Lexicon) -> Iterator[str]:
    """Those in its unit that a word around it names, the nearest first, and then the usual one."""
    vocabulary = lexicon.vocabulary
    dimension = vocabulary.unit_table[meaning.context.figure.number.unit or ""][0]
    fitting = {name: each for name, each in vocabulary.metrics.items() if dimension in each.dimensions}
    named = (
        name for layer in meaning.context.layers for name in (*layer.values("metric"), *layer.values("weak"))
    )
    usual = (name for name, each in fitting.items() if each.default)
    yield from (name for name in (*named, *usual) if name in fitting and name != meaning.metric)


def as_refused(meaning: Meaning, choice: Choice | None = None) -> tuple[Guess, ...]:
    """As much as is known of a figure that is left unplaced for want of a product."""
    owner = {"subject": choice.products[0].name} if choice and _is_subject(choice.products[0]) else {}
    return (owner | {"metric": meaning.metric} | (choice or meaning).qualifiers[0],)


def by_its_key(context: Context, products: Products) -> tuple[Guess, ...]:
    """Whose a cell is, where nothing says what it measures."""
    keys = {products.of(lead.mention) for lead in context.leads if lead.sign == "its key"}
    return tuple({"subject": key.name} for key in keys if len(keys) == 1 and _is_subject(key))
