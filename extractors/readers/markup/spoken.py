"""Numbers that touch in a page's source and not to the eye: a screen reader's copy, or two around an icon."""

import re
from itertools import pairwise

from ..raw import Raw
from .struck import RULES
from .tree import INLINE, Node

_SPOKEN_ONLY = re.compile(
    r"sr-?only|visually-?hidden|screen-?reader|show-for-sr|a11y-(?:text|hidden)|assistive|off-?screen", re.I
)
_UNSEEN_STYLE = re.compile(
    r"display\s*+:\s*+none|clip(?:-path)?\s*+:|(?:left|indent)\s*+:\s*+-\d{3}|(?:font-size|opacity)\s*+:\s*+0(?!\.)",
    re.I,
)
_UNSEEN_HINTS = frozenset({"hidden", "hide", "invisible", "none", "sortkey"})
_ICON_HINTS = frozenset({"icon", "icons", "fa", "bi", "glyphicon", "symbols"})
_SEAM = re.compile(r"(?<![\d.,])(\d[\d.,]*+) ?\0 ?(\d+(?:[.,]\d+)*+)")
_LONGEST_NUMBER = 24


def strip_spoken_copies(root: Node) -> None:
    for parent in (root, *root.descendants()):
        for node in parent.elements:
            if _SPOKEN_ONLY.search(node.get("class")):
                _settle(node, parent)
    for parent in (root, *root.descendants()):
        for left, right in pairwise(parent.children):
            _keep_apart(left, right)
        for left, icon, right in zip(*(parent.children[start:] for start in range(3)), strict=False):
            if isinstance(icon, Node) and (icon.tag in ("img", "svg") or icon.hints & _ICON_HINTS):
                _name_icon(_text(left), icon, _text(right))


def _text(child: Node | Raw) -> str:
    return child.words() if isinstance(child, Node) else child.text


def _name_icon(before: str, icon: Node, after: str) -> None:
    if not after.lstrip()[:1].isdigit() or not _numbers(before) or _numbers(icon.words()):
        return
    if {"arrow", "right"} <= icon.hints:
        sign = "→"
    elif before[-1].isdigit() and after[0].isdigit():
        sign = icon.get("alt") if re.fullmatch(r"\W", icon.get("alt")) else "\ufffd"
    else:
        return
    icon.tag, icon.attributes, icon.children = "span", {}, [Raw(sign)]


def _keep_apart(left: Node | Raw, right: Node | Raw) -> None:
    """Editors split a number among elements. But an unseen number, or the same again, is no part of it."""
    elements = [side for side in (right, left) if isinstance(side, Node)]
    if not elements or any(node.tag not in INLINE or node.tag in ("sup", "sub") for node in elements):
        return
    if not (seam := _SEAM.search(f"{_text(left)[-_LONGEST_NUMBER:]}\0{_text(right)[:_LONGEST_NUMBER]}")):
        return
    if unseen := next(filter(_is_unseen, elements), None):
        unseen.empty()
    elif seam[1] == seam[2] and (len(seam[1]) > 1 or any(node.get("aria-hidden") for node in elements)):
        elements[0].children.insert(0 if elements[0] is right else len(elements[0].children), Raw("\n"))


def _is_unseen(node: Node) -> bool:
    return bool(node.hints & _UNSEEN_HINTS or _UNSEEN_STYLE.search(f"{node.get('style')};{node.get(RULES)}"))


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
