"""The one route that writes, the form that corrects a claim, and the log of decisions."""

from typing import cast, get_args
from urllib.parse import parse_qsl, urlencode

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import RedirectResponse
from starlette.datastructures import QueryParams

from ..facts.claim import Claim, Stance
from ..facts.decision import Action
from ..facts.errors import UsageError
from ..facts.finding import Finding
from ..facts.vocabulary import Vocabulary
from ..flows.workspace.decide import decide
from .access import same
from .desk import ANALYSING, AtDesk, Desk, PageNumber, Paging, only
from .forms import Posted, local_address

router = APIRouter()

ENVELOPE = ("key", "back", "action", "target", "reason", "who", "replaces")
"""The fields of every decision's form. Any other is what the reviewer gave."""


@router.post("/decisions")
def post(desk: AtDesk, form: Posted) -> Response:
    if not same(form.get("key", ""), desk.request.app.state.access.form_key):
        raise HTTPException(
            403, "this form is from another site or an earlier start of the app; reload the page"
        )
    if form.get("action") not in get_args(Action):
        raise UsageError(f"a decision is one of {', '.join(get_args(Action))}")
    action, targets = cast(Action, form["action"]), form.getlist("target")
    given = {name: text.strip() for name, text in form.items() if name not in ENVELOPE}
    if action == "correct":
        return _correct(desk, form, given)
    if targets and not form.get("reason", "").strip():
        return _ask_again(desk, form, 400)
    with ANALYSING:
        if _overrides(desk, form, action):
            return _ask_again(desk, form, 409)
        try:
            return _record(desk, form, action, given)
        except UsageError as error:
            return _ask_again(desk, form, 400, str(error))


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


def _correct(desk: Desk, form: QueryParams, given: dict[str, str]) -> Response:
    """Records only the fields that were changed. A refusal keeps what was typed."""
    claim = only(desk.results.claims(ids=form.get("target", "")).items, "claim")
    as_read = _fields(claim)
    changed = {name: text for name, text in given.items() if text != as_read.get(name, "")}
    try:
        if not changed and claim.is_sure:
            raise UsageError("nothing was changed")
        with ANALYSING:
            return _record(desk, form, "correct", changed)
    except UsageError as error:
        return _claim_form(desk, claim, form, str(error))


def _record(desk: Desk, form: QueryParams, action: Action, given: dict[str, str]) -> Response:
    targets, reason = form.getlist("target"), form.get("reason", "")
    made = decide(
        desk.store,
        action,
        targets,
        given,
        reason=reason,
        who=form.get("who"),
        replaces=form.getlist("replaces"),
    )
    path, _, query = local_address(form.get("back", "")).partition("?")
    parameters = [*parse_qsl(query), ("done", ",".join(decision.id for decision in made))]
    return RedirectResponse(f"{path}?{urlencode(parameters)}", 303)


@router.get("/claims/{id}")
def claim(desk: AtDesk, id: str) -> Response:
    shown = only(desk.results.claims(ids=id).items, "claim")
    return _claim_form(desk, shown, QueryParams(back=desk.request.query_params.get("back", desk.address())))


def _claim_form(desk: Desk, claim: Claim, typed: QueryParams, problem: str = "") -> Response:
    return desk.page(
        "claim.html",
        400 if problem else 200,
        claim=claim,
        typed={**_fields(claim), **typed},
        choices=_choices(claim, desk.vocabulary),
        stances=get_args(Stance),
        problem=problem,
        back=local_address(typed.get("back", "")),
        view=desk.view([claim]),
    )


def _fields(claim: Claim) -> dict[str, str]:
    return {
        name: getattr(claim, name) for name in ("value", "unit", "subject", "metric", "stance")
    } | claim.qualifiers


def _choices(claim: Claim, vocabulary: Vocabulary) -> dict[str, list[str]]:
    """Every qualifier is offered, since the metric itself may be what was misread."""
    choices = {name: list(values) for name, values in vocabulary.qualifiers.items()}
    choices["of"] = [*choices.get("of", ()), *vocabulary.parts]
    choices["per"] = list(vocabulary.parts)
    for name, value in claim.qualifiers.items():
        choices.setdefault(name, []).append(value)
    return {name: list(dict.fromkeys(values)) for name, values in choices.items()}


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
    claims = desk.results.claims(ids=targets).items
    return desk.page(
        "decisions.html",
        decisions=shown,
        stale=stale,
        replaced={made.id for made in desk.results.replaced_decisions()},
        undone={made.target: made for made in every if made.action == "undo"},
        findings={finding.id: finding for finding in desk.results.findings(ids=targets).items},
        claims={claim.id: claim for claim in claims},
        paging=paging,
        view=desk.view(claims),
    )
