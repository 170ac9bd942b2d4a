"""HTML source to a tree."""

import re
import warnings
from typing import Any

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString, PreformattedString
from lxml import etree

from ....facts.limits import Limits, over_limit
from .struck import apply_style_sheets
from .tree import Node, text_lines

LINE = "data-source-line"
_START_TAG = re.compile(r"<[a-zA-Z][\w:-]*+(?=([\s/][^<>]*+)?>)")
_MOST_LEVELS = 80


def stamp_lines(source: str, first_line: int = 1) -> str:
    """Write its line into each start tag, since Beautiful Soup has no lines from lxml."""
    position, line = 0, first_line

    def stamp(match: re.Match[str]) -> str:
        nonlocal position, line
        end = max(match.end(), match.end(1))
        line += source.count("\n", position, end)
        position = end
        return f"{match[0]} {LINE}={line} "

    return _START_TAG.sub(stamp, source)


def parse(stamped: str, limits: Limits) -> Node:
    # libxml2 drops whatever follows the end of the page, where browsers go on.
    source = re.sub(r"</(?:body|html)\s*>", "", stamped.replace("\0", ""), flags=re.IGNORECASE)
    if source.count("<") > limits.max_nesting:
        etree.HTMLParser(target=_DepthGuard(limits), huge_tree=True).feed(source)
    options: dict[str, Any] = {"multi_valued_attributes": None, "preserve_whitespace_tags": {"html"}}
    with warnings.catch_warnings(action="ignore"):
        soup = BeautifulSoup(source, "lxml", **options)
        apply_style_sheets(soup)
    return _to_tree(soup)


class _DepthGuard:
    """Follows lxml's parser, to refuse a page before a tree is built of it."""

    def __init__(self, limits: Limits) -> None:
        self.most, self.depth = limits.max_nesting, -len(("html", "body"))

    def start(self, tag: str, attributes: object) -> None:
        self.depth += 1
        if self.depth > self.most:
            raise over_limit(f"{self.most} levels of nesting", "max_nesting")

    def end(self, tag: str) -> None:
        self.depth -= 1

    def close(self) -> None:
        return None


def _to_tree(soup: BeautifulSoup) -> Node:
    """Wrappers far above the text are dissolved, so that the later stages can recurse."""
    root = Node("div")
    stack = [(root, iter(soup.contents))]
    heights = [0]
    line = 1
    while stack:
        node, rest = stack[-1]
        child = next(rest, None)
        if isinstance(child, Tag):
            attributes = {name: str(value) for name, value in child.attrs.items()}
            stamp = attributes.get(LINE, "")
            line = int(stamp) if re.fullmatch(r"[0-9]{1,9}", stamp) else line
            stack.append((Node(child.name, attributes, line=line), iter(child.contents)))
            heights.append(0)
        elif isinstance(child, NavigableString):
            if not isinstance(child, PreformattedString):
                node.children.append(text_lines(str(child), line))
            line += child.count("\n")
        elif len(stack) == 1:
            break
        else:
            stack.pop()
            height = heights.pop() + 1
            stack[-1][0].children += node.children if height > _MOST_LEVELS else [node]
            heights[-1] = max(heights[-1], height)
    return root
