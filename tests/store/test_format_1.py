"""`format-1/` was written by the first release. Every later one must open it: never write it again."""

import shutil
from pathlib import Path

import pytest

from specproof.flows.run import run_once
from specproof.flows.workspace import analyse
from specproof.store import Store


@pytest.fixture
def store(tmp_path):
    return Store.open(shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "workspace"))


def test_its_history_and_decisions_hold(store):
    results = analyse.current(store)
    (revision,) = results.findings(kind="revision").items
    assert (revision.id, revision.decision.action, revision.decision.who) == (
        "f61b698389c2",
        "confirm",
        "ana",
    )
    assert [version.date for version in results.versions(series="zx900")] == ["2025-06-10", "2025-08-01"]
    assert [fact.text for fact in results.facts(subject_id="qr700", metric="power").items] == ["750 W"]
    assert results.stale_decisions() == ()
    assert [(row.id, row.status) for row in store.health()] == [("zx900", "ok"), ("qr700", "failing")]


def test_a_run_repeats_none_of_its_news_and_takes_up_its_history(store):
    news = run_once(store).news
    assert (news.products, news.revisions, news.findings, news.newly_failing) == ((), (), (), ())
    sheet = store.root / "sheets" / "zx900.html"
    sheet.write_text(sheet.read_text().replace("5.2 TB/s", "6.1 TB/s"))
    (revision,) = run_once(store).news.revisions
    assert [figure.value for figure in revision.figures] == ["5.2", "6.1"]
