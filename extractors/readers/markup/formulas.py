"""MathML and TeX to the text that they show: 1.25 × 10¹⁵ must not read as 15."""

import re
from functools import cache
from typing import Any

from ..marks import LOWER, RAISE, THIN_SPACE, raised
from ..raw import Raw
from .tree import Node

_TEX = re.compile(
    r"\$\$(?P<display>[^$]{1,300})\$\$|(?<!\\)\$(?P<inline>[^$|]{1,300})\$|\\\\?\((?P<round>[^|]{1,300}?)\\\\?\)"
    r"|\\\\?\[(?=[^\]]{0,300}\\[a-z])(?P<square>[^|\]]{1,300}?)\\\\?\]"
)
_IS_FORMULA = re.compile(r"\\[A-Za-z,; ]|\^|\{[,.]\}|\A[\d.,]*\d\Z")
_IS_PRICE = re.compile(r"[\d.,]+[^\\^]*[ (/–-]\Z")
_RAISED_TEX = re.compile(r" ?\^ ?(?:\{([^{}]*)\}|([\w*]))")
_TEX_FRACTION = re.compile(r"\\[dt]?frac\{([\d.]+)\}\{([\d.]+)\}")
_DRAWN_COPIES = frozenset({"katex-html", "MathJax_Preview", "mjx-math"})
_UNSHOWN = ("annotation", "annotation-xml", "mphantom")
_INVISIBLE_TIMES = re.compile(r"(?<=\d)\u2062(?=\d)")


@cache
def _converter() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text

    return LatexNodes2Text(strict_latex_spaces="based-on-source")


def plain_tex(formula: str) -> str:
    formula = _RAISED_TEX.sub(lambda power: f"{{{raised(power[1] or power[2] or '')}}}", formula)
    formula = _TEX_FRACTION.sub(r"{ \1⁄\2}", formula)
    formula = re.sub(r"(?<!\\)%", r"\\%", formula.replace("\\,", THIN_SPACE))
    try:
        return str(_converter().latex_to_text(formula)).replace("\n", " ")
    except Exception:  # A macro with too few arguments trips the library up.
        return "\ufffd"


def with_plain_tex(text: str) -> str:
    """Dollar signs also stand before prices, so a formula must look like one."""
    kept, position, start = [], 0, 0
    while match := _TEX.search(text, start):
        formula = match[match.lastgroup or 0]
        is_price = (
            match["inline"] and _IS_PRICE.match(formula) and text[match.end() : match.end() + 1].isdigit()
        )
        if is_price or not _IS_FORMULA.search(formula):
            start = match.start() + 1
            continue
        kept += [text[position : match.start()], plain_tex(formula)]
        position = start = match.end()
    return "".join(kept) + text[position:]


def settle_formulas(node: Node) -> None:
    if node.tag == "script" and node.get("type").startswith("math/tex"):
        node.tag, node.children = "span", [Raw.on_line(plain_tex(node.words()), node.line)]
    elif _name(node) == "math":
        node.tag, node.children = "span", [Raw.on_line(_INVISIBLE_TIMES.sub("×", _shown(node)), node.line)]
    elif node.tag in _DRAWN_COPIES or not _DRAWN_COPIES.isdisjoint(node.get("class").split()):
        node.empty()
    elif node.tag not in ("pre", "code", "script", "style"):
        # What wraps a formula may hide it behind a picture of it.
        if node.tag.startswith("mjx-") or (node.tag == "span" and [e.tag for e in node.elements] == ["math"]):
            node.tag, node.attributes = "span", {}
        node.children = [_settled(child) for child in node.children]


def _settled(child: Node | Raw) -> Node | Raw:
    if isinstance(child, Node):
        settle_formulas(child)
    elif ("$" in child.text or "\\" in child.text) and (text := with_plain_tex(child.text)) != child.text:
        return Raw.on_line(text, child.line)
    return child


def _name(node: Node) -> str:
    """Journals write `mml:math`."""
    return node.tag.rpartition(":")[2]


def _shown(node: Node) -> str:
    name, parts = _name(node), [_shown(child) for child in node.elements if _name(child) not in _UNSHOWN]
    if name in ("msup", "msubsup") and len(parts) > 1:
        return "".join(parts[:-1]) + raised(parts[-1].replace(RAISE, "").replace(LOWER, ""))
    if name == "mspace":
        return THIN_SPACE
    if name == "mfrac" and all(part.replace(".", "").isdigit() for part in parts):
        return " " + "⁄".join(parts)
    if not node.elements:
        return "".join(child.text for child in node.children if isinstance(child, Raw)).strip(" \v\t")
    return (
        {"mfrac": "/", "mtable": " ", "mtr": " "}.get(name, "")
        .join(parts)
        .join(("√", "") if name == "msqrt" else ("", ""))
    )
