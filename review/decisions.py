"""The routes that write, and the log of decisions."""

from functools import partial
from typing import cast, get_args
from urllib.parse import parse_qsl, urlencode, urlsplit

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import RedirectResponse
from starlette.datastructures import QueryParams

from ..facts.claim import Seen
from ..facts.decision import Action
from ..facts.errors import UsageError
from ..facts.finding import Finding
from ..facts.regions import Scope
from ..flows.workspace.decide import drafted
from ..flows.workspace.learning import learn
from .access import same
from .desk import ANALYSING, AtDesk, AtOnce, Desk, PageNumber, Paging, render
from .forms import Posted, local_address

router = APIRouter()

ENVELOPE = ("key", "back", "action", "target", "reason", "who", "scope", "replaces")
"""The fields of every decision's form. Any other is what the reviewer gave."""


@router.post("/decisions")
def post(desk: AtOnce, form: Posted) -> Response:
    _check_key(desk, form)
    if form.get("action") not in get_args(Action):
        raise UsageError(f"a decision is one of {', '.join(get_args(Action))}")
    action, targets = cast(Action, form["action"]), form.getlist("target")
    if targets and not form.get("reason", "").strip():
        return _ask_again(desk, form, 400)
    with ANALYSING:
        desk.catch_up()
        if _overrides(desk, form, action):
            return _ask_again(desk, form, 409)
        try:
            return _record(desk, form, action)
        except UsageError as error:
            return _ask_again(desk, form, 400, str(error))


def _check_key(desk: Desk, form: QueryParams) -> None:
    if not same(form.get("key", ""), desk.request.app.state.access.form_key):
        raise HTTPException(
            403, "this form is from another site or an earlier start of the app; reload the page"
        )


def _decided(desk: Desk, form: QueryParams) -> list[Finding]:
    return [
        finding for finding in desk.results.findings(ids=form.getlist("target")).items if finding.decision
    ]


def _overrides(desk: Desk, form: QueryParams, action: Action) -> bool:
    """It would replace a decision that its reviewer was not shown, such as one made in another tab."""
    standing = {finding.decision.id for finding in _decided(desk, form) if finding.decision}
    return action in ("confirm", "dismiss", "accept") and not standing <= set(form.getlist("replaces"))


def _ask_again(desk: Desk, form: QueryParams, status: int, problem: str = "") -> Response:
    """With all that was typed."""
    decided, back = _decided(desk, form), local_address(form.get("back", ""))
    return desk.page("reason.html", status, form=form, problem=problem, decided=decided, back=back)


def _record(desk: Desk, form: QueryParams, action: Action) -> Response:
    if form.get("scope", "figure") not in get_args(Scope):
        raise UsageError(f"a scope is one of {', '.join(get_args(Scope))}")
    draft = partial(drafted, desk.store, desk.results, reason=form.get("reason", ""), who=form.get("who"))
    given = {name: text.strip() for name, text in form.items() if name not in ENVELOPE}
    # What it replaces is undone, so that it does not return when this is undone.
    undoing = draft("undo", form.getlist("replaces"), {}) if "replaces" in form else []
    made = draft(
        action, form.getlist("target"), given, scope=cast(Scope, form.get("scope", "figure")), after=undoing
    )
    desk.interim.record([*undoing, *made])
    back = urlsplit(local_address(form.get("back", "")))
    query = urlencode([*parse_qsl(back.query), ("done", ",".join(decision.id for decision in made))])
    return RedirectResponse(back._replace(query=query).geturl(), 303)


@router.post("/vocabulary")
def add_word(desk: AtDesk, form: Posted) -> Response:
    _check_key(desk, form)
    with ANALYSING:
        offer = learn(desk.store, form.get("target", ""), form.get("word"))
    return render("learned.html", offer=offer, back=local_address(form.get("back", "")))


@router.get("/decisions")
def log(desk: AtDesk, page: PageNumber = 1) -> Response:
    every = desk.store.decisions.read()
    stale = {made.id: made.why for made in desk.results.stale_decisions()}
    listed = sorted(
        (made for made in reversed(every) if made.action != "undo"), key=lambda m: m.id not in stale
    )
    paging = Paging(page, len(listed))
    shown = listed[paging.offset : paging.end]
    targets = [made.target for made in shown]
    figures: list[Seen] = [*desk.results.claims(ids=targets).items, *desk.results.unplaced(ids=targets)]
    return desk.page(
        "decisions.html",
        decisions=shown,
        stale=stale,
        replaced={made.id for made in desk.results.replaced_decisions()},
        undone={made.target: made for made in every if made.action == "undo"},
        findings={finding.id: finding for finding in desk.results.findings(ids=targets).items},
        claims={figure.id for figure in figures},
        paging=paging,
        view=desk.view(),
    )
