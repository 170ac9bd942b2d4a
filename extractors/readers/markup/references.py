"""Joins what a page keeps apart: a tab and its panel, a mark and its note, a term and its tooltip."""

from itertools import count

from ..marks import labels_of
from ..raw import Raw, has_quantity, is_brief
from .struck import RULES
from .tree import HEADINGS, INLINE, NOTE, TITLE, TOOLTIP, Node, raw_of

_POINTERS = ("aria-controls", "data-bs-target", "data-target", "data-tab", "href", "for")
_TAB_HINTS = frozenset({"tab", "tabs", "tablist", "tablink", "tablinks", "tabbed"})
_PANEL_HINTS = frozenset({"panel", "pane", "tabpanel", "tabcontent", "content", "block"})
_NOTE_HINTS = frozenset({"footnote", "noteref", "fn", "ref", "sup", "super", "superscript"})
_NOTE_BOX_HINTS = frozenset({"footnote", "note", "disclaimer"})
_TIP_HINTS = frozenset({"tooltip", "tooltiptext", "popover", "tip"})
_TIP_BODY_HINTS = frozenset({"tooltiptext", "text", "content", "body", "inner", "popup", "bubble"})
_TIP_ATTRIBUTES = ("data-tooltip", "data-tip", "data-tippy-content", "data-bs-title", "data-original-title")
_LEAST_TIP_WORDS = 2


def resolve_references(root: Node) -> None:
    nodes = list(root.descendants())
    targets = {node.get("id"): node for node in nodes if node.get("id")}
    _title_panels(nodes, targets)
    _link_notes(nodes, targets)
    _label_notes(nodes)
    _tooltips_to_notes(nodes)


def _target(node: Node, targets: dict[str, Node]) -> Node | None:
    names = (node.get(pointer).removeprefix("#") for pointer in _POINTERS)
    return next((targets[name] for name in names if name in targets), None)


def _is_panel(node: Node) -> bool:
    if node.get("role") == "tabpanel" or "tabcontent" in node.hints:
        return True
    return bool(node.hints & _TAB_HINTS and node.hints & _PANEL_HINTS)


def _tabs_in(node: Node) -> list[Node]:
    """The tabs of a bar: two or more short titles side by side."""
    tabs = [child for child in node.elements if _is_tab(child)]
    # Labels that alternate with their panels already stand where titles do.
    if len(tabs) < 2 or (tabs[0].tag == "label" and any(map(_is_panel, node.elements))):
        return []
    is_bar = node.hints & _TAB_HINTS or all(tab.hints & _TAB_HINTS for tab in tabs)
    return tabs if is_bar and all(is_brief(tab.words()) for tab in tabs) else []


def _is_tab(node: Node) -> bool:
    if node.tag in ("a", "button", "li", "label") or node.get("role") == "tab":
        return True
    is_plain_text = all(inner.tag in INLINE for inner in node.elements)
    return "tab" in node.get("class").split() and is_plain_text and not has_quantity(node.words())


def _title_panels(nodes: list[Node], targets: dict[str, Node]) -> None:
    """A bar of tabs stands before all its panels, so each title is moved into its own."""
    labelled = {targets.get(node.get("aria-labelledby")): node for node in nodes if _is_panel(node)}
    waiting: list[Node] = []
    for node in nodes:
        if node.get("aria-controls") and (panel := _target(node, targets)):
            panel.attributes["data-opened"] = "yes"
        if node.tag in ("tabitem", "tab") and (name := node.get("label") or node.get("title")):
            node.children.insert(0, Node(TITLE, children=[Raw.on_line(name, node.line)]))
        if tabs := _tabs_in(node):
            waiting = []
            for tab in tabs:
                parts = (tab, *tab.descendants())
                panels = (labelled.get(part) or _target(part, targets) for part in parts)
                if (panel := next(filter(None, panels), None)) and panel.tag != "input":
                    _move_title(tab, panel)
                else:
                    waiting.append(tab)
            waiting.reverse()
        elif waiting and _is_panel(node) and not any(map(_is_panel, node.elements)):
            _move_title(waiting.pop(), node)


def _move_title(tab: Node, panel: Node) -> None:
    if panel.tag not in HEADINGS:
        panel.children.insert(0, Node(TITLE, children=[raw_of(tab)]))
        panel.attributes["data-opened"] = "yes"
    tab.empty()


def _link_notes(nodes: list[Node], targets: dict[str, Node]) -> None:
    """A link whose text is a label is a mark, and what it points to further down is the note."""
    order = {node: index for index, node in enumerate(nodes)}
    in_sup = {inner for node in nodes if node.tag == "sup" for inner in node.elements}
    for node in nodes:
        is_link = node.tag == "a" and node.get("href").startswith("#")
        is_styled = "super" in node.get("style") + node.get(RULES)
        is_raised = node.tag in INLINE and (node.hints & _NOTE_HINTS or is_styled)
        if not is_link and not is_raised:
            continue
        text = node.words()
        labels = labels_of(text) if is_brief(text) else []
        note = _target(node, targets) if is_link else None
        if note and order[note] < order[node] and not labels:
            if not any(character.isalnum() for character in text):
                node.empty()
        elif labels:
            if note and order[note] > order[node] and note.tag in ("li", "p", "div", "aside", "dd"):
                note.tag, note.attributes["label"] = NOTE, labels[0]
            if node not in in_sup:
                node.tag = "sup"


def _label_notes(nodes: list[Node]) -> None:
    """A note may be set as two boxes, its label beside its text."""
    for node in nodes:
        if node.tag != NOTE and not node.hints & _NOTE_BOX_HINTS:
            continue
        boxes = [child for child in node.elements if child.words()]
        labels = labels_of(boxes[0].words()) if len(boxes) == 2 and is_brief(boxes[0].words()) else []
        if len(labels) == 1 and node.words().startswith(boxes[0].words()):
            node.tag, node.attributes["label"] = NOTE, labels[0]
            boxes[0].empty()


def _tooltip_of(node: Node) -> Raw | None:
    """The text that shows on hover. An element that holds nothing else is emptied."""
    for name in (*_TIP_ATTRIBUTES, *(["title"] if node.hints & _TIP_HINTS else [])):
        if len(node.get(name).split()) >= _LEAST_TIP_WORDS:
            return Raw.on_line(node.get(name), node.line)
    if not node.hints & _TIP_HINTS or (node.tag not in INLINE and node.hints & _TIP_HINTS == {"tip"}):
        return None
    if node.get("role") != "tooltip":
        if any(inner.hints & _TIP_HINTS for inner in node.descendants()) or node.hints & {"trigger", "has"}:
            return None
        if not node.hints & _TIP_BODY_HINTS and (node.tag not in INLINE or is_brief(node.words())):
            return None
    text = raw_of(node)
    node.empty()
    node.attributes = {}
    return text


def _tooltips_to_notes(nodes: list[Node]) -> None:
    """Spliced into its sentence, a tooltip breaks it; dropped, it may take "with sparsity" along."""
    numbers = count(1)
    for node in nodes:
        if node.attributes and (text := _tooltip_of(node)) and text.text.strip():
            label = f"{TOOLTIP}{next(numbers)}"
            node.children += [Raw(f"[^{label}]"), Node(NOTE, {"label": label}, [text])]
