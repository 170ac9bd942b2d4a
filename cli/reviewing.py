"""`review` and `decide`."""

from typing import Annotated, Literal

from cyclopts import Parameter

from ..facts.errors import UsageError
from ..reports.inert import plain
from .options import WorkspaceOption
from .output import say, write


def review(
    *,
    workspace: WorkspaceOption = None,
    host: str = "127.0.0.1",
    port: int | None = None,
    token: Annotated[str | None, Parameter(env_var="SPECPROOF_TOKEN")] = None,
    allow_host: tuple[str, ...] = (),
    browser: Annotated[bool, Parameter(negative="--no-browser")] = True,
) -> None:
    """Open the web app for reviewing findings. It also serves the read-only HTTP API.

    Parameters
    ----------
    host
        The address to listen on. Any but loopback needs a token.
    port
        Default: 8642, or a free one if that is taken.
    token
        The secret that every visitor and API client must give.
    allow_host
        A further host name by which the app is reached, such as a proxy's. Needs a token.
    browser
        Open the app in a browser, when run from a terminal.
    """
    from ..review.serving import serve
    from ..store import Store

    serve(Store.open(workspace), host, port, token, allow_host, browser=browser, say=say)


def decide(
    id: str,
    action: Literal["confirm", "dismiss", "accept", "correct", "same", "different", "undo"],
    /,
    *,
    reason: str,
    value: str | None = None,
    unit: str | None = None,
    subject: str | None = None,
    metric: str | None = None,
    qualifier: tuple[str, ...] = (),
    stance: str | None = None,
    other: str | None = None,
    who: str | None = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Record a decision. Facts and checks follow at once, and it holds through reruns and upgrades.

    Parameters
    ----------
    id
        The id of a finding, fact, claim or decision, or its first digits; or a product's name.
    action
        `confirm` or `dismiss` a finding; `accept` one value; `correct` a misread claim; call two products
        the `same` or `different`; `undo` a decision.
    reason
        Why, for whoever reads the decision later.
    value
        With `accept`, the finding's value that is right. With `correct`, the value that the document prints.
    unit
        That value's unit.
    subject
        With `correct`, the product that the claim is about.
    metric
        With `correct`, the claim's metric.
    qualifier
        With `correct`, such as `sparsity=dense`; `sparsity=unknown` removes it.
    stance
        With `correct`: asserted, estimated, old, wrong or measured.
    other
        With `same` or `different`, the other product. A finding about two products needs none.
    who
        Default: your login name.
    """
    from ..flows.workspace import decide as deciding
    from ..reports.decisions import described
    from ..reports.wording import counted_findings
    from ..store import Store

    named = {
        "value": value,
        "unit": unit,
        "subject": subject,
        "metric": metric,
        "stance": stance,
        "other": other,
    }
    given = {name: text for name, text in named.items() if text is not None} | _qualifiers(qualifier)
    store = Store.open(workspace)
    (made,) = deciding.decide(store, action, [id], given, reason=reason, who=who)
    counts = store.results.counts()
    about = described(made, store.vocabulary(), {each.id: each for each in store.decisions.read()})
    write(plain(f"Recorded decision {made.id} by {made.who}: {made.action} ({about})") + "\n")
    say(f"Still open: {counted_findings(counts.open_alarms, counts.open_questions, counts.open_notes)}.")


def _qualifiers(pairs: tuple[str, ...]) -> dict[str, str]:
    if wrong := [pair for pair in pairs if "=" not in pair]:
        raise UsageError(f"--qualifier {wrong[0]}: give a name and a value, such as sparsity=dense")
    return dict(pair.split("=", 1) for pair in pairs)
