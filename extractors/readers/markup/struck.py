"""The rules of a page's own style sheet, and the text that it strikes out by those or in any other way."""

import re
from contextlib import suppress

from bs4 import BeautifulSoup
from soupsieve import SelectorSyntaxError

from ..raw import Raw
from .tree import Node

RULES = "data-rules"
"""The attribute that holds what the style sheet declares for an element's classes."""

_MARK = "data-struck"
_LINE_THROUGH = re.compile(r"text-decoration[\w-]*+\s*+:[^;]*line-through", re.IGNORECASE)
_CLASS = re.compile(
    r"(?<!\S)(?:(?!not?[-_])[a-z]++[-_]++){0,3}(?:line-?through|strike-?(?:through|out)?|struck|del)(?!\S)",
    re.I,
)
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_CLASS_SELECTOR = re.compile(r"\s*+(?:span)?\.([\w-]++)\s*+")
_MOST_RULES = 50
_LONGEST_RULE = 500


def apply_style_sheets(soup: BeautifulSoup) -> None:
    sheets = _COMMENT.sub("", "".join(sheet.get_text() for sheet in soup.find_all("style")))
    parts = (rule.split("{") for rule in sheets.split("}") if "{" in rule)
    rules = [(selectors.rpartition(";")[2], declared) for *_, selectors, declared in parts]
    striking = [selectors for selectors, declared in rules if _LINE_THROUGH.search(declared)]
    for selectors in striking[:_MOST_RULES]:
        with suppress(SelectorSyntaxError, NotImplementedError):
            for tag in soup.select(selectors):
                tag[_MARK] = "yes"
    by_class = {
        name[1]: declared[:_LONGEST_RULE]
        for selectors, declared in rules
        for name in filter(None, map(_CLASS_SELECTOR.fullmatch, selectors.split(",")))
    }
    for tag in soup.find_all("span", class_=True) if by_class else ():
        tag[RULES] = ";".join(by_class.get(name, "") for name in str(tag["class"]).split())


def strike_out(node: Node, *, is_struck: bool = False) -> None:
    is_struck = is_struck or _strikes(node)
    for child in node.elements:
        strike_out(child, is_struck=is_struck)
    if is_struck:
        node.children = [child.struck_out() if isinstance(child, Raw) else child for child in node.children]


def _strikes(node: Node) -> bool:
    if node.tag in ("s", "del", "strike") or _MARK in node.attributes:
        return True
    return bool(_LINE_THROUGH.search(node.get("style")) or _CLASS.search(node.get("class")))
