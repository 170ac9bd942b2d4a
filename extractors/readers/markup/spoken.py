"""A page may give a figure twice: once to be seen, and once for screen readers."""

import re

from ..raw import Raw
from .tree import INLINE, Node

_SPOKEN_ONLY = re.compile(
    r"sr-?only|visually-?hidden|screen-?reader|show-for-sr|a11y-(?:text|hidden)|assistive|off-?screen", re.I
)


def strip_spoken_copies(root: Node) -> None:
    for parent in (root, *root.descendants()):
        for node in parent.elements:
            if _SPOKEN_ONLY.search(node.get("class")):
                _settle(node, parent)


def _settle(spoken: Node, parent: Node) -> None:
    """Spoken text stays only if it holds a figure that is not there to be seen."""
    own = _numbers(spoken.words())
    rest = Node("span", children=[child for child in parent.children if child is not spoken])
    if not own:
        if spoken.tag in INLINE:
            spoken.empty()
    elif own <= _numbers(rest.words()):
        spoken.empty()
    else:
        spoken.children = [Raw(" "), *spoken.children, Raw(" ")]
        for shown in rest.elements:
            if shown.get("aria-hidden") == "true" and _numbers(shown.words()):
                shown.empty()  # A counter that has yet to run.


def _numbers(text: str) -> set[str]:
    return set(re.findall(r"\d+", re.sub(r"(?<=\d)[.,](?=\d)", "", text)))
