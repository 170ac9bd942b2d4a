"""What is new since the last run: the stored analysis against the notices of earlier runs."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...facts.fetch import now
from ...facts.finding import Fact
from ...facts.news import NewProduct, News, SourceHealth
from ...store import Results, Store
from ...store.notices import Board, Notice
from .alarms import announce_findings
from .messages import source_message, withheld_message


class Announcement(NamedTuple):
    news: News
    notices: list[Notice]
    """To be logged once the report is written, so that a killed run's news is told by the next."""


def announce(store: Store, board: Board) -> Announcement:
    when, health = now(), store.health()
    products = _new_products(store.results, board)
    findings, of_findings, standing = announce_findings(store, board, when)
    failing = [row for row in health if row.needs_attention]
    troubles = list(_troubles(failing, when))
    # One outage is one notice, whatever its errors. A feed that dies after one of its links did is two.
    worse = [n for n in troubles if n.key not in board.raised or board.raised[n.key].mark != n.mark]
    standing |= {notice.key for notice in troubles}
    gone = [key for key in board.raised if key not in standing and not key.startswith("product:")]
    notices = [
        *(Notice(when=when, event="raised", key=f"product:{product.id}") for product in products),
        *of_findings,
        *worse,
        *(board.clearing(key, when) for key in gone),
    ]
    if not store.settings().notify.urls:
        notices = [notice.model_copy(update={"title": None, "body": None}) for notice in notices]
    news = News(
        when=when,
        since=store.visits().last_run,
        products=tuple(products),
        revisions=tuple(finding for finding in findings if finding.kind == "revision"),
        findings=tuple(finding for finding in findings if finding.kind != "revision"),
        failing=tuple(failing),
        newly_failing=tuple(row.id for row in failing if any(n.key == f"source:{row.id}" for n in worse)),
        recovered=tuple(row.id for row in health if row.status == "ok" and f"source:{row.id}" in gone),
    )
    return Announcement(news, notices)


def _troubles(failing: Sequence[SourceHealth], when: str) -> Iterator[Notice]:
    """A withheld document of a listing has its own message, since the source may be `partial` already."""
    for row in failing:
        listed = {at: cause for at, cause in row.withheld.items() if at != row.location}
        is_said = row.status == "empty" or any(row.error == f"{at}: {cause}" for at, cause in listed.items())
        message = {} if is_said else source_message(row)
        yield Notice(when=when, event="raised", key=f"source:{row.id}", mark=row.status, **message)
        for location, cause in listed.items():
            yield Notice(
                when=when,
                event="raised",
                key=f"withheld:{location}",
                **withheld_message(row, location, cause),
            )


def _new_products(results: Results, board: Board) -> list[NewProduct]:
    unseen = [each for each in results.ids("subjects") if f"product:{each}" not in board.raised]
    subjects = results.subjects(ids=unseen).items
    facts: dict[str, list[Fact]] = {subject.id: [] for subject in subjects}
    for fact in results.facts(subject_id=unseen).items:
        if fact.status != "superseded":
            facts[fact.subject_id].append(fact)
    return [NewProduct(id=s.id, name=s.name, facts=tuple(facts[s.id])) for s in subjects if facts[s.id]]
