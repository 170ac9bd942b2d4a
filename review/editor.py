"""The panel beside a document in which a reviewer says what some of its figures are."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, get_args

from ..facts.claim import Claim, Seen
from ..facts.errors import UsageError
from ..facts.regions import Region, Scope, region_of
from ..facts.vocabulary import Vocabulary
from ..flows.workspace.decide import drafted
from ..flows.workspace.effects import changed_figures, consequences_of, resting_on
from ..reports.decisions import STANCES, read_as
from ..rules.decisions.fields import NO_UNIT
from .desk import ANALYSING, Desk, locate, only
from .forms import local_address

Preview = Literal["", "correct", "ignore"]

FIELDS = ("subject", "metric", "value", "unit", "stance")


def panel(desk: Desk, figures: Sequence[Seen], id: str, scope: Scope, preview: Preview) -> dict[str, Any]:
    """What `editor.html` shows for the figure with this id, among those of its document."""
    seed = only([figure for figure in figures if figure.id == id], "figure")
    regions = {each: found for each in get_args(Scope) if (found := region_of(seed, each, figures))}
    region, query = regions.get(scope, regions["figure"]), desk.request.query_params
    choices = _choices(region, desk.vocabulary)
    names = [name for name in (*FIELDS, *choices) if name != "value" or region.scope == "figure"]
    given = {name: text for name in names if (text := query.get(name, "").strip())}
    dimensions = {figure.dimension for figure in region.figures}
    metrics = sorted(desk.vocabulary.metrics.items(), key=lambda pair: pair[1].title.casefold())
    near = {figure.subject for figure in figures if isinstance(figure, Claim)}
    return {
        "seed": seed,
        "regions": regions,
        "region": region,
        "read_as": lambda figures: read_as(figures, desk.vocabulary),
        "given": given,
        "choices": choices,
        "stances": STANCES,
        "no_unit": NO_UNIT,
        "metrics": {
            "In these units": [name for name, each in metrics if dimensions & set(each.dimensions)],
            "In other units": [name for name, each in metrics if not dimensions & set(each.dimensions)],
        },
        "names": sorted(desk.subjects(), key=lambda subject: subject.name not in near),
        "back": local_address(query.get("back") or locate(seed.evidence)),
        "action": preview,
        **_tried(desk, preview, seed, region.scope, given),
    }


def _choices(region: Region, vocabulary: Vocabulary) -> dict[str, list[str]]:
    """Every qualifier is offered, since the metric itself may be what was misread."""
    choices = {name: list(values) for name, values in vocabulary.qualifiers.items()}
    counts = any(figure.dimension == "number" for figure in region.figures)
    choices["of"] = [*choices.get("of", ()), *(vocabulary.parts if counts else ())]
    choices["per"] = list(vocabulary.parts)
    return choices


def _tried(desk: Desk, action: Preview, seed: Seen, scope: Scope, given: Mapping[str, str]) -> dict[str, Any]:
    """In a large group, the findings and facts that follow are worked out only when asked for."""
    if not action:
        return {"draft": None, "problem": ""}
    store, fields = desk.store, given if action == "correct" else {}
    is_asked = "wholly" in desk.request.query_params
    if is_asked:
        desk.interim.wait()
    with ANALYSING:
        desk.catch_up()
        try:
            made = drafted(store, desk.results, action, [seed.id], fields, reason="a trial", scope=scope)
        except UsageError as error:
            return {"draft": None, "problem": str(error)}
        changes = changed_figures(store, desk.results, made, made)
        is_whole = not desk.is_interim and (is_asked or not desk.interim.is_slow(made))
        anew = [each for each in changes if each.is_read_anew]
        return {
            "draft": made[0],
            "changes": [each for each in anew if each.after[0].evidence.document == seed.evidence.document],
            "in_all_versions": len(anew),
            "resting": resting_on(changes, desk.results),
            "consequences": consequences_of(store, made) if is_whole else None,
        }
