"""A pasted or uploaded draft, with each figure marked by its verdict. Nothing of it is kept."""

from collections.abc import AsyncGenerator
from pathlib import PureWindowsPath
from typing import Annotated, NamedTuple

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from starlette.datastructures import UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser

from ..facts.errors import UsageError
from ..facts.limits import over_limit
from ..reports.html.view import View
from .desk import AtDesk, link

router = APIRouter()


class Draft(NamedTuple):
    text: str
    name: str | None = None
    content: bytes = b""


async def limited_body(request: Request) -> AsyncGenerator[bytes, None]:
    limits, size = request.app.state.store.settings().limits, 0
    async for chunk in request.stream():
        size += len(chunk)
        if size > limits.max_bytes:
            raise HTTPException(413, str(over_limit(f"{limits.max_megabytes:g} MB", "max_megabytes")))
        yield chunk


async def _submitted(request: Request) -> Draft:
    most = request.app.state.store.settings().limits.max_bytes
    if not request.headers.get("content-type", "").startswith("multipart/form-data"):
        raise UsageError("send the draft from the form of this page")
    try:
        form = await MultiPartParser(
            request.headers, limited_body(request), max_files=1, max_part_size=most
        ).parse()
    except (MultiPartException, ValueError) as error:
        raise UsageError(f"the form could not be read: {error}") from None
    text, file = form.get("text"), form.get("file")
    draft = Draft(text if isinstance(text, str) else "")
    if isinstance(file, UploadFile) and file.filename:
        draft = Draft(draft.text, PureWindowsPath(file.filename).name, await file.read())
    await form.close()
    return draft


@router.get("/draft")
def form(desk: AtDesk) -> Response:
    return desk.page("draft.html", text="", problem=None, checked=None)


@router.post("/draft")
def check(desk: AtDesk, draft: Annotated[Draft, Depends(_submitted)]) -> Response:
    from ..flows.drafts.check import PASTED, Drafts, readings
    from ..reports.html.draft import draft_context

    content = draft.content if draft.name else draft.text.encode(errors="replace")
    try:
        if not (draft.name or draft.text.strip()):
            raise UsageError("paste a draft, or choose a file")
        drafts = Drafts.of(desk.store)
        result = drafts.check_content(content, draft.name or PASTED)
    except UsageError as error:
        return desk.page("draft.html", 400, text=draft.text, problem=str(error), checked=None)
    shown = readings(result, drafts.batch, {result.documents[0].id: content})
    view = View(desk.vocabulary, {document.id: document for document in result.documents}, link=link)
    return desk.page(
        "draft.html", text=draft.text, problem=None, checked=draft_context(result, shown), view=view
    )
