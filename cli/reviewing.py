"""`review` and `decide`."""

from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import Parameter

from ..facts.errors import UsageError
from ..reports.inert import plain
from .options import WorkspaceOption
from .output import say, write

if TYPE_CHECKING:
    from ..facts.decision import Decision
    from ..store import Store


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
    action: Literal[
        "confirm", "dismiss", "accept", "correct", "ignore", "same", "different", "undo", "learn"
    ],
    /,
    *,
    reason: str = "",
    scope: Literal["figure", "row", "column", "table", "section"] = "figure",
    value: str | None = None,
    unit: str | None = None,
    subject: str | None = None,
    metric: str | None = None,
    qualifier: tuple[str, ...] = (),
    stance: str | None = None,
    other: str | None = None,
    word: str | None = None,
    who: str | None = None,
    dry_run: Annotated[bool, Parameter(negative=())] = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Record a decision. Facts and checks follow at once, and it holds through reruns and upgrades.

    Parameters
    ----------
    id
        The id of a finding, fact, claim, unplaced figure or decision, or its first digits; or a product's
        name.
    action
        `confirm` or `dismiss` a finding; `accept` one value; `correct` a misread or unplaced figure;
        `ignore` one that is no specification; call two products the `same` or `different`; `undo` a
        decision; `learn` the word or name that a correction teaches.
    reason
        Why, for whoever reads the decision later. Every decision needs one.
    scope
        With `correct` or `ignore`: the figure alone, or all of the row, column, table or section it is in.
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
    word
        With `learn`, a word to add in place of the one that is offered.
    who
        Default: your login name.
    dry_run
        Show what would change, and record nothing.
    """
    from ..flows.workspace import decide as deciding
    from ..flows.workspace.analyse import current
    from ..flows.workspace.learning import learn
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
    if action == "learn":
        if dry_run:
            raise UsageError("learn has no dry run; a correction prints what it would add")
        current(store)
        write(plain(f"Added {learn(store, id, word).text} to vocabulary.toml.") + "\n")
        say("The next command reads every document again.")
        return
    if word is not None:
        raise UsageError(f"{action} takes no word")
    (draft,) = deciding.drafted(
        store, current(store), action, [id], given, reason=reason or "a trial", who=who, scope=scope
    )
    if action == "same":
        pair = store.results.subjects(ids=[draft.target, draft.given["other"]]).items
        for doubt in deciding.doubts_about_merging(*pair) if len(pair) == 2 else ():
            say(f"Warning: {doubt}.")
    if dry_run:
        _show_effects(store, draft)
    else:
        _show_recorded(
            store, *deciding.decide(store, action, [id], given, reason=reason, who=who, scope=scope)
        )


def _about(store: "Store", made: "Decision") -> str:
    from ..reports.decisions import described

    about = described(made, store.vocabulary(), {each.id: each for each in store.decisions.read()})
    return f"{made.action} ({about})"


def _show_recorded(store: "Store", made: "Decision") -> None:
    from ..flows.workspace.learning import offer_of
    from ..reports.wording import counted_findings

    write(plain(f"Recorded decision {made.id} by {made.who}: {_about(store, made)}") + "\n")
    counts = store.results.counts()
    say(f"Still open: {counted_findings(counts.open_alarms, counts.open_questions, counts.open_notes)}.")
    if offer := offer_of(made, store.results, store.vocabulary()):
        say(f"To add {offer.text} to the workspace's vocabulary: specproof decide {made.id} learn")


def _show_effects(store: "Store", draft: "Decision") -> None:
    from ..flows.workspace.effects import changed_figures, consequences_of
    from ..reports.decisions import read_as

    effects, vocabulary = consequences_of(store, [draft]), store.vocabulary()
    lines = [f"Would {_about(store, draft)}"]
    changes = changed_figures(store, store.results, [draft], [draft])
    for before, after in (each for each in changes if each.is_read_anew):
        value = " → ".join(dict.fromkeys((before[0].text, after[0].text)))
        value += "" if after[0].evidence.document == draft.anchors[0].document else " in another version"
        lines.append(f"  {value}: {read_as(before, vocabulary)} → {read_as(after, vocabulary)}")
    lines += [f"Clears: {finding.summary}" for finding in effects.cleared]
    lines += [f"Raises: {finding.summary}" for finding in effects.raised]
    for verb, facts in (("Drops", effects.facts_gone), ("Exports", effects.facts_come)):
        lines += [f"{verb}: {read_as([fact], vocabulary)}: {fact.text} ({fact.status})" for fact in facts]
    write("".join(plain(line) + "\n" for line in lines))


def _qualifiers(pairs: tuple[str, ...]) -> dict[str, str]:
    if wrong := [pair for pair in pairs if "=" not in pair]:
        raise UsageError(f"--qualifier {wrong[0]}: give a name and a value, such as sparsity=dense")
    return dict(pair.split("=", 1) for pair in pairs)
