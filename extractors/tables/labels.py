"""What a label gives the bare numbers under it: their unit, or the part that they count."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..context import Context, Count, Layer
from ..figures.units import WrittenUnit
from ..lexicon import SYSTEM_NOUNS, Lexicon, Term
from ..products.texts import BLANK
from .cells import singular_scale, unknown_words

LONGEST_COUNT = 7
FEWEST_TRANSISTORS = 10**7
"""A smaller number leaves out its millions or billions."""

_UNIT_FRACTION = re.compile(r"1 ?/ ?(?:[2-9]|1[0-9])")
_SHARES = re.compile(r"\s?\|\s?|\s?/\s?(?!s\b|sec)")
_SEPARATOR = re.compile(r"\||\s/\s|(?<=[0-9])/(?=\s?[0-9])|(?<=[A-Za-z])/(?=[0-9])")
_BASIS = re.compile(r"(?i)(?:\bper[\s_-]|/\s?(?=\w+[^s\W]\b)).*|\([^()]*\)", re.DOTALL)
_UNLIKE_CORES = re.compile(r"(?i)fp64|int32|double|sparse ?core")
_SCALE = re.compile(
    r"(?i)(?<![a-z])(?P<word>million|billion|trillion)s?\b|(?:[(_\[]|, |\bin )(?P<letter>M|B|bn)(?:[)\]]|\Z)"
)
_RATIO = re.compile(r"(?i)[0-9]*\s?(?:/|per[ _]|_per_)\s?(?:\$|w\b|watt|dollar|mm|byte|usd|kw)")
_SLASHLESS = re.compile(r"(?i)((?:bw|bandwidth)\W*_?\W*)([gt])bs(?![a-z])")
_MEASURED_PARTS = ("link", "memory_stack", "port", "nic", "lane", "switch")
"""Their nouns are metrics' words too."""
_DISTINCT_PARTS = ("shader_core", "matrix_core")
"""Whatever adjectives stand before their nouns, no other thing is meant."""


def with_share(context: Context, lexicon: Lexicon) -> Context:
    """Under "Memory | Bandwidth" each figure of the cell has its own part of the label."""
    text = re.sub(r"\([^()]*\)", lambda match: " " * len(match[0]), context.figure.passage.text)
    separators = [match.start() for match in _SEPARATOR.finditer(text)]
    index, size = sum(each < context.figure.number.start for each in separators), len(separators) + 1
    for at, layer in enumerate(context.layers if separators else ()):
        shares = (
            [Layer.of("share", each, lexicon) for each in _SHARES.split(layer.text)]
            if layer.role == "label"
            else []
        )
        if len(shares) == size and not _is_marked_pair(shares, context):
            layers = (*context.layers[:at], shares[index], *context.layers[at:])
            return replace(context, layers=layers, position=(index, size))
    return context


def _is_marked_pair(shares: Sequence[Layer], context: Context) -> bool:
    """In "FP8/FP6" over "2 | 4*" the mark tells the figures apart, and both formats hold for each."""
    content = context.figure.passage.content
    is_barred = "|" in content.text and not any("|" in layer.text for layer in context.near("label"))
    return bool(content.marks) and is_barred and all(share.values("format") for share in shares)


def as_fraction(context: Context) -> Context:
    """Under "GPUs", "1/8" is a fraction of one."""
    number = context.figure.number
    if not _UNIT_FRACTION.fullmatch(context.figure.passage.text, number.start, number.end):
        return context
    figure = replace(context.figure, number=replace(number, fault=None))
    return replace(context, figure=figure, count=None, metric="accelerator_fraction")


def labelled(context: Context, lexicon: Lexicon) -> Context | None:
    """A bare number with the unit or the part that its labels give; None where they give neither."""
    number, labels = context.figure.number, list(context.near("share", "label"))
    if any("ops_per_clock" in layer.values("metric") for layer in context.near("label", "section")):
        return replace(context, metric="ops_per_clock")
    is_second = (
        re.search(r"[x×*] ?\Z", context.figure.passage.text[: number.start])
        and "multiplied" not in context.signs
    )
    if number.times or is_second:
        return _counted(context, labels, True, lexicon)
    if own := _units(context.own("after").text, lexicon):
        is_its = re.fullmatch(r" ?[(\[][\w/]+[)\]]", context.own("after").text)
        return _with_unit(context, own[0], "its label gives its unit") if is_its else None
    if unit := next(filter(None, (_unit_in(layer, context, lexicon) for layer in labels)), None):
        is_shared_count = labels[0].role == "share" and not _units(labels[0].text, lexicon)
        counted = _counted(context, labels[:1], False, lexicon) if is_shared_count else None
        return counted or _with_unit(context, unit, "its label gives its unit")
    is_in_full = float(number.value) * 10.0**number.power >= FEWEST_TRANSISTORS
    if is_in_full and any("transistors" in layer.values("metric") for layer in labels):
        return replace(context, metric="transistors")
    return (
        _counted(context, labels, False, lexicon)
        or _with_far_unit(context, labels, lexicon)
        or _without_unit(context, labels, lexicon)
    )


def _without_unit(context: Context, labels: Sequence[Layer], lexicon: Lexicon) -> Context | None:
    """A product's number under "TDP" is listed, since no unit may be guessed for it."""
    number = context.figure.number
    is_named = any(layer.values("metric") for layer in labels)
    is_alone = number.end - number.start == len(context.figure.passage.text)
    is_keyed = is_alone and any(lead.sign == "its key" for lead in context.leads)
    if not ((is_named or is_keyed) and any(_dimensions(labels, lexicon))):
        return None
    return replace(
        context,
        figure=replace(context.figure, number=replace(number, fault=number.fault or "no unit is printed")),
    )


def _counted(context: Context, labels: Sequence[Layer], is_factor: bool, lexicon: Lexicon) -> Context | None:
    number = context.figure.number
    for layer in labels if number.is_whole and len(number.value) <= LONGEST_COUNT else ():
        if count := _asked(layer, is_factor, lexicon):
            names = [lead.mention for lead in context.leads if lead.sign.startswith("in its label")]
            is_named = len(names) == 1 and count.part == "accelerator" and BLANK in layer.text
            count = count._replace(named=names[0] if is_named else None)
            return replace(context, count=count, signs=context.signs | {"its label counts"})
        if not is_factor and layer.role == "label" and not layer.terms and unknown_words(layer.text, lexicon):
            break  # "Stepping", under "CPU"
    return None


def _with_far_unit(context: Context, labels: Sequence[Layer], lexicon: Lexicon) -> Context | None:
    """Of "Memory in GB, bandwidth in TB/s", the unit that fits the label."""
    table = lexicon.vocabulary.unit_table
    dimensions = sorted(set(_dimensions(labels, lexicon)), key=lambda each: (len(each), each))
    formats = [value for layer in labels for value in layer.values("format")]
    for layer in context.near("section", "intro", "remark", "heading") if dimensions else ():
        units = {unit.name: unit for unit in _units(layer.text, lexicon)}
        for dimension in dimensions:
            fitting = [unit for name, unit in units.items() if table[name][0] == dimension]
            if len(fitting) == 2 and formats:  # "In TFLOPS (TOPS for integers)"
                fitting = [unit for unit in fitting if ("FL" in unit.name) != formats[0].startswith("int")]
            if len(fitting) == 1:
                return _with_unit(context, fitting[0], "its unit stands further off")
    return None


def _with_unit(context: Context, unit: WrittenUnit, sign: str) -> Context:
    number = replace(context.figure.number.in_unit(unit.name), doubt=unit.doubt)
    return replace(context, figure=replace(context.figure, number=number), signs=context.signs | {sign})


def _units(text: str, lexicon: Lexicon) -> list[WrittenUnit]:
    """Those that are no part of a ratio, such as "TFLOPS/W"."""
    text = _SLASHLESS.sub(
        lambda match: f"{match[1]}{match[2].upper()}B/s", re.sub(r"(?i)\bb/w\b", "bw", text)
    )
    text = singular_scale(text)
    if (whole := lexicon.units.at(text, 0)) and whole.end == len(text):
        return [whole]
    units = [unit for _, unit in lexicon.units.in_label(text)]
    return [] if units and _RATIO.match(text, units[0].end) else units


def _unit_in(layer: Layer, context: Context, lexicon: Lexicon) -> WrittenUnit | None:
    own = f"({context.own('after').text.strip()})"
    if "transistors" in layer.values("metric") and (scale := _SCALE.match(own) or _SCALE.search(layer.text)):
        return WrittenUnit(
            (scale["word"] or ("million" if scale["letter"] in "Mm" else "billion")).lower(), 0
        )
    units = _units(layer.text, lexicon)
    # Beside another unit, "16-bit" names a format.
    units = [unit for unit in units if unit.name != "bit" or len(units) == 1]
    index, size = context.position
    return units[index if len(units) == size else 0] if units else None


def _dimensions(labels: Sequence[Layer], lexicon: Lexicon) -> Iterator[str]:
    if any(layer.has("bandwidth_word") for layer in labels):
        yield "B/s"
        return
    for layer in labels:
        yield from ["OP/s"] * any(term.is_of("format", "sparsity", "engine") for term in layer.terms)
        for name in (*layer.values("metric"), *layer.values("weak")):
            yield lexicon.vocabulary.metrics[name].dimensions[0]


def _asked(layer: Layer, is_factor: bool, lexicon: Lexicon) -> Count | None:
    """The part that "GPUs per node" or "Number of SMs" asks for."""
    text = _BASIS.sub("", layer.text).strip() or layer.text
    terms = lexicon.terms(text)
    nouns = [term for term in terms if term.values("part")]
    if not nouns or _UNLIKE_CORES.search(text) or (terms[0].is_cue("joint", "owner") and not terms[0].start):
        return None
    noun = next((term for term in reversed(nouns) if not term.is_cue(*SYSTEM_NOUNS)), nouns[-1])
    part = noun.values("part")[0]
    if not _asks_only(text, noun, is_factor, lexicon):
        return None
    owners = {value for term in nouns for value in term.values("part")}
    if part == "core" and ("cpu" in owners or "GPU" in text.upper()):
        part = "cpu_core" if "cpu" in owners else "shader_core"
    return Count(part, noun=text.replace(BLANK, ""))


def _asks_only(text: str, noun: Term, is_factor: bool, lexicon: Lexicon) -> bool:
    """No other word of the label says that its figures are something else."""
    part, others = noun.values("part")[0], [term for term in lexicon.terms(text) if term != noun]
    if part in _DISTINCT_PARTS:
        others = [term for term in others if term.start > noun.start]
    cues = ("unlisted", "no_key") if is_factor else ("unlisted", "no_key", "bandwidth_word", "capacity_word")
    is_measure = part not in _MEASURED_PARTS and any(
        term.is_of("metric", "weak") and term.values("of") != ["host"] for term in others
    )
    adjectives = 3 if part in _DISTINCT_PARTS else 2 if "number" in text.lower() else 1
    is_plain = (
        not unknown_words(text[noun.end :], lexicon) and len(unknown_words(text, lexicon)) <= adjectives
    )
    return is_plain and not is_measure and not any(term.is_cue(*cues) for term in others)
