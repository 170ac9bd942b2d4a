"""The app: its routes, the gate in front of them, and how errors are shown."""

from collections.abc import Awaitable, Callable
from http import HTTPStatus
from pathlib import Path
from urllib.parse import quote, urlencode

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, PlainTextResponse, RedirectResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from ..facts.errors import SpecproofError, UsageError
from ..flows.workspace.interim import Interim
from ..reports.html.templating import stylesheet
from ..store import Store
from . import api, decisions, documents, drafts, findings, merging, products
from .access import Access, cookie_name, is_cross_site
from .desk import NotYet, TriageDesk, render
from .forms import Posted, local_address

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
HEADERS = {
    "Content-Security-Policy": POLICY,
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
OPEN_PATHS = ("/static/", "/sign-in")


def create_app(store: Store, access: Access | None = None) -> FastAPI:
    # FastAPI's own documentation pages load their scripts from another site.
    app = FastAPI(title="specproof", version="1", description=api.DESCRIPTION, docs_url=None, redoc_url=None)
    app.state.store, app.state.access = store, access or Access()
    app.state.interim, app.state.remembered = Interim(store), {}
    app.add_exception_handler(NotYet, _banner_first)
    app.middleware("http")(_gate)
    app.include_router(api.router)
    for pages in (findings, products, merging, documents, decisions, drafts):
        app.include_router(pages.router, include_in_schema=False)
    app.get("/api", include_in_schema=False)(api.reference)
    app.post("/sign-in", include_in_schema=False)(_sign_in)
    app.post("/sign-out", include_in_schema=False)(_sign_out)
    app.get("/static/shared.css", include_in_schema=False)(_shared_styles)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static"), follow_symlink=True))
    for kind in (SpecproofError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _explain)
    return app


async def _gate(request: Request, call_next: Callable[[Request], Awaitable[Response]]) -> Response:
    response = _turned_away(request) or await call_next(request)
    for name, value in HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def _turned_away(request: Request) -> Response | None:
    access: Access = request.app.state.access
    if not access.knows_host(request.headers.get("host", "")):
        return PlainTextResponse("This is not one of the app's host names; see --allow-host.", 400)
    if request.method not in ("GET", "HEAD") and is_cross_site(request):
        return PlainTextResponse("Another site may not write here.", 403)
    query = urlencode([pair for pair in request.query_params.multi_items() if pair[0] != "token"])
    wanted = f"{quote(request.scope['path'])}?{query}".rstrip("?")
    if access.is_token(request.query_params.get("token", "")):
        return _signed_in(request, wanted)
    if access.admits(request) or request.scope["path"].startswith(OPEN_PATHS):
        return None
    if request.method in ("GET", "HEAD"):
        return _ask_for_token(request, wanted)
    came_from = request.headers.get("referer", "").partition(f"//{request.headers['host']}")[2]
    return _ask_for_token(request, came_from, "You are signed out, so nothing was recorded.")


def _ask_for_token(request: Request, back: str, problem: str = "") -> Response:
    if _is_api(request):
        response: Response = JSONResponse({"detail": "send the header Authorization: Bearer TOKEN"}, 401)
    else:
        response = render("sign_in.html", 401, back=back, problem=problem)
    response.headers["WWW-Authenticate"] = "Bearer"
    return response


def _sign_in(request: Request, form: Posted) -> Response:
    if request.app.state.access.is_token(form.get("token", "")):
        return _signed_in(request, form.get("back", ""))
    return _ask_for_token(request, form.get("back", ""), "That is not the token.")


def _signed_in(request: Request, back: str) -> Response:
    response = RedirectResponse(local_address(back), 303)
    secure = request.url.scheme == "https"
    session = request.app.state.access.new_session()
    response.set_cookie(cookie_name(request), session, httponly=True, samesite="lax", secure=secure)
    return response


def _sign_out(request: Request) -> Response:
    request.app.state.access.sessions.discard(request.cookies.get(cookie_name(request)))
    response = RedirectResponse("/", 303)
    response.delete_cookie(cookie_name(request))
    return response


def _banner_first(request: Request, _: Exception) -> Response:
    desk = TriageDesk(request)
    response = desk.page("waiting.html")
    response.headers["Refresh"] = f"0; url={desk.address(done=request.query_params['done'], waited=1)}"
    return response


def _shared_styles() -> Response:
    return Response(str(stylesheet("base.css", "parts.css", "reading.css")), media_type="text/css")


def _is_api(request: Request) -> bool:
    return request.url.path.startswith(("/api/", "/openapi.json"))


def _explain(request: Request, error: Exception) -> Response:
    headers = None
    if isinstance(error, HTTPException):
        status, message, headers = error.status_code, error.detail, error.headers
    elif isinstance(error, RequestValidationError):
        first = error.errors()[0]
        status, message = 400, f"{first['loc'][-1]}: {first['msg']}"
    else:
        status, message = (400 if isinstance(error, UsageError) else 503), str(error)
    if _is_api(request):
        return JSONResponse({"detail": message}, status, headers)
    return render("problem.html", status, title=HTTPStatus(status).phrase, message=message)
