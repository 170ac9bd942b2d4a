"""Web pages."""

import re

from ....facts.document import Document
from ....facts.errors import DocumentError
from ....facts.limits import Limits
from ..outline import Outline
from .blocks import add_tree
from .linked_data import add_products, linked_data, published
from .soup import parse, stamp_lines
from .tree import Node

_MARGIN_NAMES = frozenset(
    {"og:site_name", "og:url", "article:published_time", "date", "dc.date", "dc.publisher", "copyright"}
)
_SAVED_FROM = re.compile(r"<!-- saved from url=\(\d+\)(http\S{1,500}) -->")
_HEAD = 4096
_COMMA_LANGUAGE = re.compile(
    r"(?!..-(?:ch|li|mx|us)\b)(?:bg|ca|cs|da|de|el|es|et|fi|fr|hr|hu|id|it|lt|lv|nb|nl|no|pl|pt|ro|ru|sk|sl|sr|sv"
    r"|tr|uk|vi)(?![a-z])",
    re.IGNORECASE,
)


def read_html(source: str, limits: Limits) -> Document:
    root = parse(stamp_lines(source), limits)
    _refuse_cut_off(source)
    nodes = list(root.descendants())
    data = linked_data(nodes)
    title = _title(nodes)
    outline = Outline()
    outline.margins += [*_SAVED_FROM.findall(source[:_HEAD]), *map(_margin, nodes), *published(data)]
    add_tree(outline, root)
    add_products(outline, data)
    return outline.document("html", title, "," if _has_decimal_comma(nodes) else None)


def _refuse_cut_off(source: str) -> None:
    """A download that broke off could end in the middle of a figure. Only the last end tags are optional."""
    page = source.lower()
    if "<html" not in page[:_HEAD] or "</html" in page or "</body" in page:
        return
    is_open = any(
        page.count(f"<{tag}") > page.count(f"</{tag}") for tag in ("table", "div", "dl", "ul", "script")
    )
    if is_open or page.rfind("<") > page.rfind(">"):
        raise DocumentError("the page is cut off before its end")


def _has_decimal_comma(nodes: list[Node]) -> bool:
    return any(_COMMA_LANGUAGE.match(node.get("lang")) for node in nodes[:1])


def _title(nodes: list[Node]) -> str | None:
    heads = (node for node in nodes if node.tag == "head")
    titles = [node.words() for head in heads for node in head.elements if node.tag == "title"]
    titles += [node.get("content") for node in nodes if node.get("property") == "og:title"]
    return next(filter(None, titles), None)


def _margin(node: Node) -> str:
    if node.tag == "link" and node.get("rel").lower() == "canonical":
        return node.get("href")
    if node.tag == "meta" and (node.get("property") or node.get("name")).lower() in _MARGIN_NAMES:
        content = node.get("content")
        return f"Published {content[:10]}" if re.match(r"\d{4}-\d\d-\d\d", content) else content
    return ""
