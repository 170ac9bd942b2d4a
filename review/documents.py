"""Source health, and the stored documents. A stored page is only ever shown as text that was read from it."""

from collections import Counter
from dataclasses import replace
from functools import lru_cache
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, HTTPException, Query, Response
from fastapi.responses import RedirectResponse
from pydantic import FiniteFloat

from ..facts.claim import Seen
from ..facts.errors import DocumentError
from ..facts.extraction import DocumentInfo, Extraction
from ..facts.regions import Scope
from ..flows.processes.parsing import read_document
from ..reports.html.marked import Reading, sections
from ..reports.html.pictures import crop_picture
from .desk import PAGE_SIZE, AtDesk, AtOnce, Desk, PageNumber, Paging, locate, only
from .editor import Preview, panel

router = APIRouter()

FOREVER = "private, max-age=31536000, immutable"


@router.get("/sources")
def sources(desk: AtDesk, page: PageNumber = 1) -> Response:
    health = sorted(desk.store.health(), key=lambda source: not source.needs_attention)
    paging = Paging(page, len(health))
    return desk.page(
        "sources.html",
        health=health,
        shown=health[paging.offset : paging.end],
        paging=paging,
        last_run=desk.store.visits().last_run,
        view=desk.view(),
    )


@router.get("/sources/{id:path}")
def source(desk: AtDesk, id: str, page: PageNumber = 1) -> Response:
    health = only([source for source in desk.store.health() if source.id == id], "source")
    versions = [version for version in reversed(desk.results.versions()) if version.source == id]
    paging = Paging(page, len(versions), PAGE_SIZE)
    shown = versions[paging.offset : paging.end]
    return desk.page("source.html", source=health, versions=shown, paging=paging, view=desk.view())


@router.get("/documents/{id}")
def document(
    desk: AtOnce,
    id: str,
    page: Annotated[int | None, Query(ge=1)] = None,
    figure: str = "",
    scope: Scope = "figure",
    preview: Preview = "",
) -> Response:
    info, content = _stored(desk, id)
    claims, unplaced = desk.results.claims(document=id).items, desk.results.unplaced(id)
    editing = panel(desk, [*claims, *unplaced], figure, scope, preview) if figure else {}
    with_claims = Counter(claim.evidence.page for claim in claims if claim.evidence.page)
    with_unplaced = Counter(each.evidence.page for each in unplaced if each.evidence.page)
    page = editing["seed"].evidence.page if editing else page
    page = min(page or min(with_claims or with_unplaced, default=1), info.pages or 1)
    extraction = Extraction(document=info, claims=claims, unplaced=unplaced)
    blocks = None if info.is_drawn else _blocks(content, info, desk.store.settings().limits)
    kept = {name: text for name in ["back"] if (text := desk.request.query_params.get(name))}
    return desk.page(
        "document.html",
        extraction=extraction,
        sections=sections(Reading(extraction, blocks, content), page),
        page=page,
        pages=sorted({*with_claims, *with_unplaced, page}),
        with_unplaced=with_unplaced,
        view=replace(
            desk.view(documents=[id]), edit=lambda figure: f"?{urlencode(kept | {'figure': figure})}"
        ),
        **editing,
    )


_blocks = lru_cache(maxsize=2)(read_document)
"""A reviewer comes back to the document after each decision."""


@router.get("/documents/{id}/editor")
def editor(desk: AtOnce, id: str, figure: str, scope: Scope = "figure", preview: Preview = "") -> Response:
    editing = panel(desk, desk.results.figures(id), figure, scope, preview)
    return desk.page("editor.html", view=desk.view(), **editing)


@router.get("/claims/{id}")
def claim(desk: AtOnce, id: str) -> Response:
    """A claim or an unplaced figure, selected in its document."""
    figures: list[Seen] = [*desk.results.claims(ids=id).items, *desk.results.unplaced(ids=id)]
    path, _, place = locate(only(figures, "claim").evidence).partition("#")
    return RedirectResponse(f"{desk.address(path.partition('?')[0], figure=id)}#{place}".rstrip("#"), 303)


@router.get("/documents/{id}/crop")
def crop(
    desk: AtOnce,
    id: str,
    page: PageNumber,
    box: Annotated[tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat], Query()],
    quote: str = "",
) -> Response:
    try:
        picture = crop_picture(_stored(desk, id)[1], page, box, quote)
    except DocumentError as error:
        raise HTTPException(404, str(error)) from None
    return Response(picture.png, media_type="image/png", headers={"Cache-Control": FOREVER})


@router.get("/documents/{id}/snapshot")
def snapshot(desk: AtOnce, id: str) -> Response:
    """A download that no browser runs, even from disk: markup is named as plain text."""
    info, content = _stored(desk, id)
    endings = {"pdf": "pdf", "xlsx": "xlsx", "docx": "docx", "pptx": "pptx"}
    endings["picture"] = "png" if content.startswith(b"\x89PNG") else "jpg"
    name = f"{info.id}.{endings.get(info.format or '', 'txt')}"
    headers = {
        "Content-Disposition": f'attachment; filename="{name}"',
        "Content-Security-Policy": "default-src 'none'; sandbox",
    }
    return Response(content, media_type="application/octet-stream", headers=headers)


def _stored(desk: Desk, id: str) -> tuple[DocumentInfo, bytes]:
    info = only(desk.results.documents(id), "document")
    content = desk.store.snapshot(info.sha256)
    if content is None:
        raise HTTPException(404, f"{info.location}: its snapshot is missing or damaged")
    return info, content
