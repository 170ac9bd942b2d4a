"""Drafts, with each figure marked by its verdict."""

from collections.abc import Sequence
from typing import Any

from ...facts.vocabulary import Vocabulary
from ..drafts.results import DraftResult
from ..drafts.views import EXCUSES, tally
from ..wording import position
from .marked import Reading, sections
from .templating import environment
from .view import View


def draft_context(result: DraftResult, readings: Sequence[Reading]) -> dict[str, Any]:
    """What the macro `drafts` of verdicts.html shows."""
    shown = [(reading.extraction.document, list(sections(reading))) for reading in readings]
    anchors = {
        spot.evidence.position: f"at-{key}-{spot.number}"
        for key, (_, parts) in enumerate(shown, 1)
        for part in parts
        for spot in part.spots
    }
    alarms = [
        (
            alarm,
            anchors.get(alarm.evidence.position, ""),
            position(alarm.evidence),
            EXCUSES.get(alarm.excused or ""),
        )
        for alarm in result.alarms
    ]
    summaries = {
        verdict.evidence.position: verdict.summary for verdict in result.verdicts if verdict.is_alarm
    }
    return {"tally": tally(result), "alarms": alarms, "summaries": summaries, "shown": shown}


def render_drafts(result: DraftResult, readings: Sequence[Reading], vocabulary: Vocabulary) -> str:
    view = View(vocabulary, {document.id: document for document in result.documents})
    template = environment().get_template("drafts.html")
    return template.render(title="Verdicts", view=view, checked=draft_context(result, readings))
