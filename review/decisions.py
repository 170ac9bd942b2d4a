"""The routes that write, and the log of decisions."""

from collections.abc import Sequence
from functools import partial
from itertools import takewhile
from typing import cast, get_args
from urllib.parse import parse_qsl, urlencode, urlsplit

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import RedirectResponse
from starlette.datastructures import QueryParams

from ..facts.claim import Seen
from ..facts.decision import Action, Decision
from ..facts.errors import UsageError
from ..facts.finding import Finding
from ..facts.regions import Scope
from ..flows.workspace.decide import crossed_by, drafted
from ..flows.workspace.learning import learn
from .access import same
from .desk import ANALYSING, AtDesk, AtOnce, Desk, PageNumber, Paging, render
from .forms import Posted, local_address

router = APIRouter()

ENVELOPE = ("key", "seen", "back", "action", "target", "reason", "who", "scope", "replaces")
"""The fields of every decision's form. Any other is what the reviewer gave."""
FOREIGN_FORM = "this form is from another site or an earlier start of the app"


@router.post("/decisions")
def post(desk: AtOnce, form: Posted) -> Response:
    if not _has_key(desk, form):
        return _ask_again(desk, form, 403, f"{FOREIGN_FORM}; record it only if it is yours")
    if form.get("action") not in get_args(Action):
        raise UsageError(f"a decision is one of {', '.join(get_args(Action))}")
    action, targets = cast(Action, form["action"]), form.getlist("target")
    if targets and not form.get("reason", "").strip():
        return _ask_again(desk, form, 400)
    with ANALYSING:
        desk.catch_up()
        if _overrides(desk, form, action):
            return _ask_again(desk, form, 409)
        unseen = _since(desk.log, form.get("seen"))
        try:
            undoing, made = _drafted(desk, form, action)
        except UsageError as error:
            return _ask_again(desk, form, 400, str(error), unseen, is_final="other" not in form)
        if crossed := crossed_by(made, unseen, [*desk.log, *undoing]):
            return _ask_again(desk, form, 409, unseen=crossed)
        desk.interim.record([*undoing, *made])
    back = urlsplit(local_address(form.get("back", "")))
    query = urlencode([*parse_qsl(back.query), ("done", ",".join(decision.id for decision in made))])
    return RedirectResponse(back._replace(query=query).geturl(), 303)


def _has_key(desk: Desk, form: QueryParams) -> bool:
    return same(form.get("key", ""), desk.request.app.state.access.form_key)


def _since(log: Sequence[Decision], seen: str | None) -> list[Decision]:
    """Newest first. `seen` is the id of the last decision when the form was drawn, or empty if none."""
    return [] if seen is None else list(takewhile(lambda made: made.id != seen, reversed(log)))


def _decided(desk: Desk, form: QueryParams) -> list[Finding]:
    return [
        finding for finding in desk.results.findings(ids=form.getlist("target")).items if finding.decision
    ]


def _overrides(desk: Desk, form: QueryParams, action: Action) -> bool:
    """It would replace a finding's decision that its reviewer was not shown, as one made in another tab."""
    standing = {finding.decision.id for finding in _decided(desk, form) if finding.decision}
    return action in ("confirm", "dismiss", "accept") and not standing <= set(form.getlist("replaces"))


def _ask_again(
    desk: Desk,
    form: QueryParams,
    status: int,
    problem: str = "",
    unseen: Sequence[Decision] = (),
    is_final: bool = False,
) -> Response:
    """With all that was typed. A final refusal is one that nothing on that page could mend."""
    return desk.page(
        "reason.html",
        status,
        form=form,
        problem=problem,
        decided=_decided(desk, form),
        unseen=unseen,
        is_final=is_final,
        back=local_address(form.get("back", "")),
    )


def _drafted(desk: Desk, form: QueryParams, action: Action) -> tuple[list[Decision], list[Decision]]:
    """What it replaces is undone first, so that it does not return when this is undone."""
    if form.get("scope", "figure") not in get_args(Scope):
        raise UsageError(f"a scope is one of {', '.join(get_args(Scope))}")
    draft = partial(drafted, desk.store, desk.results, reason=form.get("reason", ""), who=form.get("who"))
    given = {name: text.strip() for name, text in form.items() if name not in ENVELOPE}
    undoing = draft("undo", form.getlist("replaces"), {}) if "replaces" in form else []
    scope = cast(Scope, form.get("scope", "figure"))
    return undoing, draft(action, form.getlist("target"), given, scope=scope, after=undoing)


@router.post("/vocabulary")
def add_word(desk: AtDesk, form: Posted) -> Response:
    if not _has_key(desk, form):
        raise HTTPException(403, f"{FOREIGN_FORM}; reload the page")
    with ANALYSING:
        offer = learn(desk.store, form.get("target", ""), form.get("word"))
    return render("learned.html", offer=offer, back=local_address(form.get("back", "")))


@router.get("/decisions")
def log(desk: AtDesk, page: PageNumber = 1) -> Response:
    every = desk.log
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
