"""A figure's qualifiers, from the nearest words that state them."""

import re
from collections.abc import Iterator
from itertools import product

from ..context import NEAR, Context, Layer, Role
from ..lexicon import Lexicon

BY_POSITION = ("sparsity", "direction", "of", "mode", "engine", "format")
"""Where several figures share words that name as many values, the first of these tells them apart."""

REACH: dict[str, tuple[Role, ...]] = {
    "format": (*NEAR, "shared", "lead", "section", "beside", "intro", "heading"),
    "sparsity": (*NEAR, "note", "section", "intro", "remark", "heading"),
    "engine": (*NEAR, "shared", "lead", "section"),
    "mode": (*NEAR, "section"),
    "direction": (*NEAR, "shared", "note", "section"),
    "of": NEAR,
}
"""The layers that can state each qualifier. Any other is stated only near the figure."""

CLOSE = 36
"""Characters from a figure within which a word of running text qualifies it."""

_WORDY_FORMAT = re.compile(r"(?i)precision")


def qualifiers_of(context: Context, metric: str, lexicon: Lexicon) -> list[dict[str, str]]:
    """One set for each claim that the figure makes: "FP16/BF16" makes two."""
    entry = lexicon.vocabulary.metrics[metric]
    found = {key: _values(context, key, entry.of) for key in entry.qualifiers}
    if "format" in found and not found["format"]:
        found["format"] = _precisions(context, lexicon)
    if any("mixed" in layer.text.lower() for layer in context.near("label")) and "format" in found:
        found["format"] = found["format"][:1]  # The other is what it accumulates in.
    index, size = context.position
    if size > 1 and (key := next((key for key in BY_POSITION if len(found.get(key, ())) == size), None)):
        found[key] = [found[key][index]]
    if len(found.get("of", ())) > 1:
        found["of"] = [min(found["of"], key=entry.of.index)]
    several = ("format", "engine") if _names_both_engines(context) else ("format",)
    if "engine" in several and "engine" in found:
        found["engine"] = ["vector", "matrix"]
    stated = {key: values for key, values in found.items() if len(values) == 1 or (values and key in several)}
    return [dict(zip(stated, values, strict=True)) for values in product(*stated.values())]


def _precisions(context: Context, lexicon: Lexicon) -> list[str]:
    """In a label, or as a rate's only word, "single" and "double" are precisions."""
    layer = next(context.near("share", "label"), None)
    own = re.findall("[a-z]+", context.own("after").text)
    words = own if len(own) == 1 and not layer else re.findall("[a-z]+", layer.text.lower()) if layer else []
    return [value for word in words for value in lexicon.values(f"{word} precision", "format")]


def _values(context: Context, key: str, parts: tuple[str, ...]) -> list[str]:
    has_share = any(context.near("share"))
    for role in REACH.get(key, NEAR):
        for layer in context.near(role):
            is_shared = role == "label" and has_share and re.search("[|/]", layer.text)
            if is_shared and key in ("sparsity", "of") and len(layer.values(key)) < 2:
                continue
            values = [value for value in _stated(layer, key, context) if key != "of" or value in parts]
            is_far = role in ("beside", "intro", "heading", "lead", "remark")
            if values and not (is_far and len(values) > 1 and context.position[1] != len(values)):
                return values
    return []


def _stated(layer: Layer, key: str, context: Context) -> Iterator[str]:
    terms = [term for term in layer.terms if term.values(key)]
    if key == "format":
        # In "Single precision (TF32)" the code is the more exact.
        terms = [
            term for term in terms if not _WORDY_FORMAT.search(layer.text[term.start : term.end])
        ] or terms
    elif layer.role == "before":
        terms = [term for term in terms if len(layer.text) - term.end <= CLOSE]
    elif layer.role == "after":
        terms = [term for term in terms if term.start <= 2 * CLOSE]
    if key == "sparsity" and terms and _is_undecided(layer, context):
        return iter(())
    if key == "sparsity" and layer.role in ("note", "remark"):
        # "With sparsity. Half without" is about the first.
        terms = terms[:1] if layer.role == "note" else terms
    return iter(dict.fromkeys(value for term in terms for value in term.values(key)))


def _is_undecided(layer: Layer, context: Context) -> bool:
    """One figure under "FP8 | FP8 (sparsity)" may be either, and a sentence above a table says little."""
    if layer.role in ("intro", "heading"):
        if re.search(r"(?i)asterisk|\*|marked", layer.text):
            return True
        return len(layer.text) > 80 and not layer.has("whole_table")
    return layer.role == "label" and context.position[1] == 1 and " | " in layer.text.replace("\n", " ")


def _names_both_engines(context: Context) -> bool:
    """ "FP64/FP64 Tensor Core" gives one figure for both."""
    for layer in context.near("label"):
        formats = [value for term in layer.terms for value in term.values("format")]
        is_twice = len(formats) == 2 and len(set(formats)) == 1 and re.search("[/|]", layer.text)
        if (
            is_twice
            and layer.values("engine") == ["matrix"]
            and not layer.values("sparsity")
            and context.position[1] == 1
        ):
            return True
    return False
