"""Text that a page strikes out: by its element, its style, its class or a rule in the page's style sheet."""

import re
from contextlib import suppress

from bs4 import BeautifulSoup
from soupsieve import SelectorSyntaxError

from ..raw import Raw
from .tree import INLINE, Node

_MARK = "data-struck"
_LINE_THROUGH = re.compile(r"text-decoration[\w-]*+\s*+:[^;]*line-through", re.IGNORECASE)
_CLASS = re.compile(
    r"(?<!\S)(?:text-(?:decoration-)?)?(?:line-?through|strike-?(?:through|out)?|struck)(?!\S)"
)
_COMMENT = re.compile(r"/\*[^*]*+\*/")
_MOST_RULES = 50


def mark_struck(soup: BeautifulSoup) -> None:
    rules = [rule for sheet in soup.find_all("style") for rule in sheet.get_text().split("}")]
    striking = [rule.split("{") for rule in rules if "{" in rule and _LINE_THROUGH.search(rule)]
    for *_, selector, _ in striking[:_MOST_RULES]:
        with suppress(SelectorSyntaxError, NotImplementedError):
            for tag in soup.select(_COMMENT.sub("", selector).rpartition(";")[2]):
                tag[_MARK] = "yes"


def strike_out(node: Node, *, is_struck: bool = False) -> None:
    """A space keeps an old figure apart from the new one that touches it."""
    begins = not is_struck and _strikes(node)
    is_struck |= begins
    for child in node.elements:
        strike_out(child, is_struck=is_struck)
    if is_struck:
        node.children = [child.struck_out() if isinstance(child, Raw) else child for child in node.children]
    if begins and node.tag in INLINE:
        node.children = [Raw(" "), *node.children, Raw(" ")]


def _strikes(node: Node) -> bool:
    if node.tag in ("s", "del", "strike") or _MARK in node.attributes:
        return True
    return bool(_LINE_THROUGH.search(node.get("style")) or _CLASS.search(node.get("class")))
