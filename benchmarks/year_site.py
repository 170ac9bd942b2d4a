"""A generated vendor whose pages change, break and move, with a record of its true changes."""

import random
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from vendor_site import CHALLENGE, Reply, Site, redirect, rss

FIRST_FIGURES = {
    "Memory capacity": (192, "GB"),
    "Memory bandwidth": (4811, "GB/s"),
    "Maximum power": (701, "W"),
    "L2 cache": (64, "MB"),
    "Boost clock": (2101, "MHz"),
}
CHANCES = {"change": 0.035, "redesign": 0.02, "move": 0.015, "outage": 0.015, "false page": 0.015}
"""Of each event, for each document and day."""
CALM_DAYS = 5
"""After a change, so that daily runs can see each value, and tell a reversal from a flip."""

Change = tuple[str, str, str]
"""The product, the old figure and the new one."""


@dataclass
class Product:
    name: str
    kind: str
    figures: dict[str, int] = field(default_factory=lambda: {k: v for k, (v, _) in FIRST_FIGURES.items()})
    before: dict[str, int] | None = None
    """The figures before the last change, while that can still be taken back."""
    highest: dict[str, int] = field(default_factory=dict)
    is_restless: bool = False
    """Its bytes differ at every fetch. The others answer "not modified"."""
    style: int = 0
    place: int = 0
    days: list[object] = field(default_factory=list)
    """What the coming days serve: None for the page as it is, older figures, or a failure."""
    shown: dict[str, int] | None = None
    """The figures of the last day that served any."""


def text_of(label: str, value: int) -> str:
    return f"{value:,} {FIRST_FIGURES[label][1]}"


def page_of(name: str, figures: dict[str, int], style: int, token: object) -> str:
    rows = [(label, text_of(label, value)) for label, value in figures.items()]
    random.Random(style).shuffle(rows)
    if style % 2:
        body = "<dl>" + "".join(f"<dt>{label}</dt><dd>{text}</dd>" for label, text in rows) + "</dl>"
    else:
        body = (
            "<table>"
            + "".join(f"<tr><td>{label}</td><td>{text}</td></tr>" for label, text in rows)
            + "</table>"
        )
    head = f"<!doctype html><html><head><title>{name} accelerator</title></head>"
    return f"{head}<body class=s{style}><h1>{name} accelerator</h1>{body}<!-- {token} --></body></html>"


class Vendor:
    """Two watched pages, one behind a feed, one file in a folder, and a page without figures."""

    def __init__(self, site: Site, folder: Path, chance: random.Random, pace: float) -> None:
        self._site, self._folder, self._chance, self._pace = site, folder, chance, pace
        kinds = {"ZX100": "page", "ZX200": "page", "ZX300": "linked", "ZX400": "file"}
        self.products = [Product(name, kind, days=[None] * CALM_DAYS) for name, kind in kinds.items()]
        chance.choice(self.products).is_restless = True
        self.changes: list[Change] = []
        self.events: Counter[str] = Counter()
        self.has_news = True
        """Whether today's figures or failures are other than yesterday's."""
        self._served: list[object] = []
        self._requests = 0
        folder.mkdir()

    @property
    def sources(self) -> list[str]:
        paths = ("/products/ZX100", "/products/ZX200", "/feed", "/about")
        return [*map(self._site.url, paths), str(self._folder)]

    def next_day(self, is_calm: bool = False) -> None:
        served = []
        for product in self.products:
            if not product.days and not is_calm:
                self._plan(product)
            today = (product.days.pop(0) if product.days else None) or dict(product.figures)
            product.shown = today if isinstance(today, dict) else product.shown
            self._serve(product, today)
            served.append((today, product.place * (product.kind == "file")))
        self._site.serve(
            "/about", lambda: f"<html><body><h1>About us</h1><p>Visitor {self._token()}</p></body></html>"
        )
        self.has_news, self._served = served != self._served, served

    def _token(self) -> int:
        self._requests += 1
        return self._requests

    def _plan(self, product: Product) -> None:
        events = [event for event, chance in CHANCES.items() if self._chance.random() < chance * self._pace]
        is_file = product.kind == "file"
        if is_file and "false page" in events:  # Under a new name, it would be a new document.
            events = [event for event in events if event != "move"]
        product.style += "redesign" in events
        product.place += "move" in events
        self.events["redesigns"] += "redesign" in events
        self.events["renames" if is_file else "redirects"] += "move" in events
        if "outage" in events or "false page" in events:
            self.events["outages" if "outage" in events else "false pages"] += 1
            failure = self._chance.choice(_outages(product) if "outage" in events else _false_pages(product))
            product.days += [failure] * self._chance.randint(1, 4) + [None]
        if "change" in events:
            self._change(product, may_flip=not is_file)

    def _change(self, product: Product, may_flip: bool) -> None:
        old = dict(product.figures)
        if product.before and self._chance.random() < 0.2:
            product.figures, product.before = product.before, None
            self.events["reversals"] += 1
        else:
            label = self._chance.choice(list(old))
            product.highest[label] = product.highest.get(label, old[label]) + 10 * self._chance.randint(1, 3)
            product.figures[label], product.before = product.highest[label], old
            if may_flip and self._chance.random() < 0.3:
                product.days += [None, old] * self._chance.randint(1, 5)
                product.before = None
                self.events["spells of flipping"] += 1
        (label,) = (label for label in old if old[label] != product.figures[label])
        self.changes.append(
            (product.name, text_of(label, old[label]), text_of(label, product.figures[label]))
        )
        product.days += [None] * CALM_DAYS

    def _serve(self, product: Product, today: object) -> None:
        def page() -> object:
            token = self._token() if product.is_restless else ""
            return page_of(product.name, today, product.style, token) if isinstance(today, dict) else today

        site, path = self._site, f"/products/{product.name}"
        if product.kind == "file":
            for file in self._folder.iterdir():
                file.unlink()
            (self._folder / f"sheet {'i' * (product.place + 1)}.html").write_text(page())
            return
        site.serve("/products/next", page_of("ZX990", product.figures, 0, ""))
        site.serve(path, redirect(site.serve(f"/site{product.place}{path}", page)) if product.place else page)
        if product.kind == "linked":
            site.serve(
                "/feed", rss() if today == "no entries" else lambda: rss(f"{path}?utm_id={self._token()}")
            )


def _outages(product: Product) -> list[object]:
    if product.kind == "file":
        return ["\0\1\2 half a file"]
    return [Reply(status=503), Reply(status=404), CHALLENGE, *["no entries"] * (product.kind == "linked")]


def _false_pages(product: Product) -> list[object]:
    banner = f"<p>The {product.name} accelerator has 99 GB of memory.</p>"
    pages = [
        f"<html><body><h1>Sorry</h1>{banner}</body></html>",
        f"<html><body><h1>{product.name}</h1>{banner}<p>Loading…</p><script src=a.js></script></body></html>",
    ]
    return [*pages, *[redirect("/products/next"), redirect("/en-us/")] * (product.kind != "file")]
