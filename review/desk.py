"""What every page works with: the workspace's current results, and a view of just what the page shows."""

import threading
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, TypeVar, cast
from urllib.parse import quote, urlencode

from fastapi import Depends, HTTPException, Query, Request
from fastapi.responses import HTMLResponse

from ..facts.claim import Claim, Evidence, Figure, Subject
from ..facts.finding import Fact, Finding
from ..flows.workspace import analyse
from ..flows.workspace.decide import reviewer
from ..flows.workspace.interim import Interim
from ..flows.workspace.learning import offer_of
from ..reports.decisions import described
from ..reports.html.charts import Chart, charts
from ..reports.html.templating import environment
from ..reports.html.view import View
from ..store import Store

TEMPLATES = Path(__file__).with_name("templates")
PAGE_SIZE = 50
QUOTE_OPENING = 40
MOST_REMEMBERED = 8

ANALYSING = threading.Lock()
"""Or each request that arrives while the workspace is being analysed would analyse it too."""

PageNumber = Annotated[int, Query(ge=1, le=10**6)]
Item = TypeVar("Item")


def render(template: str, status: int = 200, **context: Any) -> HTMLResponse:
    return HTMLResponse(environment(TEMPLATES).get_template(template).render(context), status)


def only(items: Sequence[Item], noun: str) -> Item:
    if not items:
        raise HTTPException(
            404, f"this workspace has no such {noun}; a run or a decision may have removed it"
        )
    return items[0]


def link(kind: str, id: str) -> str | None:
    return f"/{kind}s/{quote(id, safe='')}" if id else None


def locate(evidence: Evidence) -> str:
    place = (
        f"?page={evidence.page}" if evidence.page and not evidence.place else f"#part-1-{evidence.block or 0}"
    )
    return f"{link('document', evidence.document)}{place}"


def _crop(evidence: Evidence) -> str | None:
    if not (evidence.page and evidence.box):
        return None
    place = {"page": evidence.page, "box": evidence.box, "quote": evidence.quote[:QUOTE_OPENING]}
    return f"{link('document', evidence.document)}/crop?{urlencode(place, doseq=True)}"


@dataclass(frozen=True)
class Paging:
    number: int
    total: int
    size: int = PAGE_SIZE

    @property
    def offset(self) -> int:
        return (self.number - 1) * self.size

    @property
    def end(self) -> int:
        return min(self.offset + self.size, self.total)


class NotYet(Exception):
    """A decision leads to a page that must wait for the analysis. Its banner need not."""


class Desk:
    needs_facts = True
    """Then it waits for the whole result of the last decision."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.store: Store = request.app.state.store
        self.interim: Interim = request.app.state.interim
        if self.needs_facts:
            if (
                "done" in request.query_params
                and "waited" not in request.query_params
                and self.interim.results()
            ):
                raise NotYet
            self.interim.wait()
        with ANALYSING:
            self.catch_up()
        self.vocabulary = self.store.vocabulary()

    def catch_up(self) -> None:
        """The caller holds ANALYSING."""
        self.log = self.store.decisions.read()
        early = None if self.needs_facts else self.interim.results()
        self.results, self.is_interim = early or analyse.current(self.store), early is not None

    def remembered(self, key: Hashable, make: Callable[[], Item]) -> Item:
        """For what takes a look at the whole workspace. It is kept while the analysis stays."""
        if self.is_interim:
            return make()
        kept: dict[Hashable, Any] = self.request.app.state.remembered
        key = (self.store.database.basis(), key)
        if (found := kept.get(key)) is None:
            if len(kept) >= MOST_REMEMBERED:
                kept.clear()
            found = kept[key] = make()
        return cast(Item, found)

    def subjects(self) -> Sequence[Subject]:
        return self.remembered("subjects", lambda: self.results.subjects().items)

    def view(
        self, cited: Sequence[Figure | Claim] = (), facts: Iterable[Fact] = (), documents: Iterable[str] = ()
    ) -> View:
        """Holds these figures' claims, the claim that gives each fact its value, and their documents."""
        ids = [figure.claim for figure in cited if isinstance(figure, Figure) and figure.claim]
        claims = self.results.claims(ids=[*ids, *(id for fact in facts for id in fact.claims[:1])]).items
        named = {*documents, *(figure.evidence.document for figure in (*cited, *claims))}
        by_id = {document.id: document for document in self.results.documents(named)}
        versions = self.results.versions(series={each.series for each in self.results.versions(named)})
        return View(self.vocabulary, by_id, {c.id: c for c in claims}, link, locate, _crop, versions=versions)

    def charts(self, findings: Sequence[Finding], facts: Iterable[Fact]) -> list[Chart]:
        cited = {figure.evidence.document for finding in findings for figure in finding.figures}
        return charts(findings, facts, self.results.documents(cited), self.results.versions(cited))

    def address(self, path: str | None = None, **changes: object) -> str:
        """This page's address with some parameters changed, or with None dropped."""
        changes = {"done": None, "waited": None, **changes}
        kept = [(k, v) for k, v in self.request.query_params.multi_items() if k not in changes and v]
        query = urlencode([*kept, *((k, v) for k, v in changes.items() if v is not None)])
        return (path or quote(self.request.scope["path"])) + (f"?{query}" if query else "")

    def page(self, template: str, status: int = 200, **context: Any) -> HTMLResponse:
        done = set(self.request.query_params.get("done", "").split(",")) - {""}
        log = {made.id: made for made in self.log}
        # Back or a reload can lead to the banner of a decision that was undone since.
        done = {made.id for made in log.values() if made.action == "undo" and made.target in done} or done
        shared = {
            "address": self.address,
            "back": self.address(),
            "counts": self.results.counts(),
            "done": [made for made in log.values() if made.id in done],
            "described": lambda made: described(made, self.vocabulary, log),
            "offered": lambda made: offer_of(made, self.results, self.vocabulary),
            "can_sign_out": self.request.app.state.access.token is not None,
            "form_key": self.request.app.state.access.form_key,
            "is_interim": self.is_interim,
            "reviewer": reviewer(),
            "seen": self.log[-1].id if self.log else "",
            "workspace": self.store.root.name,
        }
        return render(template, status, **{**shared, **context})


class TriageDesk(Desk):
    """For the pages on which a reviewer decides one thing after another."""

    needs_facts = False


AtDesk = Annotated[Desk, Depends(Desk)]
AtOnce = Annotated[Desk, Depends(TriageDesk)]
