"""Two lines of a table are not one product: what tells them apart joins their names."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ..lexicon import Lexicon
from ..products.shapes import Shapes
from ..products.texts import BLANK, Named
from .cells import is_value
from .lines import Line
from .names import BRACKET, MOST_WORDS, Names, is_variant, joined, spelt, unit_bracket


def told_apart(
    names: Sequence[Names], key: Line, lines: Sequence[Line], chips: Line | None, shapes: Shapes
) -> tuple[Names, ...]:
    """By a bracket, a form factor, a chip or a size."""
    result = list(names)
    for words in _distinctions(key, lines, chips, shapes.lexicon):
        whole = [" ".join(map(spelt, mentions)) for mentions in result]
        variants = Counter(name for name, _ in set(zip(whole, words, strict=True)))
        for index, mentions in enumerate(result):
            more = [word for word in words[index].split() if word not in whole[index].split()]
            more = [word for word in more if all(each.shape != "maker" for each in shapes.words(word))]
            if len(mentions) == 1 and variants[whole[index]] > 1 and 0 < len(more) < MOST_WORDS:
                result[index] = (joined(mentions[0], " ".join(more), shapes),)
    return tuple(result)


def _distinctions(
    key: Line, lines: Sequence[Line], chips: Line | None, lexicon: Lexicon
) -> Iterator[list[str]]:
    """For each line that may tell products apart, the words that it has for each."""
    brackets = (None if unit_bracket(cell, lexicon) else BRACKET.search(cell.text) for cell in key.cells)
    inner = [match["inner"].strip() if match else "" for match in brackets]
    yield ["" if all(lexicon.is_cue(word, "plain") for word in text.split()) else text for text in inner]
    others = [line for line in lines if line is not key and not line.is_of_limits]
    for line in others:
        if line.is_header or line.head.has("variant_key") or (line.is_of_names and line is not chips):
            yield [_distinction(cell, lexicon) for cell in line.cells]
    if chips:
        yield [" ".join(each.name for each in cell.mentions[:1]) for cell in chips.cells]
    is_of_machines = any(line.is_of_machines for line in lines)
    for line in others:
        if "memory_capacity" in (*line.head.values("metric"), *line.head.values("weak")) and not (
            chips or is_of_machines
        ):
            yield [_size_in(cell) for cell in line.cells]


def _distinction(cell: Named, lexicon: Lexicon) -> str:
    """ "Dense" and "Per GPU" qualify a figure. "Passive" and "SXM" name a product."""
    is_qualifier = any(not term.is_cue("variant") for term in lexicon.terms(cell.plain))
    return "" if (is_qualifier or is_value(cell)) and not is_variant(cell.text, lexicon) else cell.text


def _size_in(cell: Named) -> str:
    sizes = [number for number in cell.passage.numbers if number.unit in ("GB", "GiB")]
    return f"{sizes[0].value}GB" if len(sizes) == 1 and cell.plain[sizes[0].start] != BLANK else ""
