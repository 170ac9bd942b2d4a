"""A copy of the facts that follows the cursor stays the same as the workspace's."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from commands import kite, specproof, wren
from review_desk import workspace_of

from specproof import SpecproofError, Workspace
from specproof.flows.run import run_once


class Copy:
    def __init__(self, store, limit=None):
        self.workspace, self.limit, self.cursor, self.facts = Workspace(store.root), limit, None, {}

    def step(self):
        answer = self.workspace.changes(self.cursor, limit=self.limit)
        for change in answer.changes:
            held = self.facts.pop(change.fact.id, None)
            assert (held is None) == (change.change == "added")
            assert (held == change.fact) == (change.change == "removed")
            if change.change != "removed":
                self.facts[change.fact.id] = change.fact
        self.cursor = answer.cursor
        return answer

    def catch_up(self):
        while self.step().more:
            pass
        assert self.facts == {fact.id: fact for fact in self.workspace.facts(status="all")}
        assert not self.step().changes


@pytest.fixture
def store(tmp_path):
    return workspace_of(tmp_path, kite(tmp_path / "kite.md", "4.0 TB/s"), wren(tmp_path / "wren.md"))


def test_nothing_is_missed_or_repeated(store, tmp_path):
    eager, slow, absent = Copy(store), Copy(store, limit=2), Copy(store)
    absent.catch_up()
    settings = (store.root / "specproof.toml").read_text()
    fact = next(f for f in absent.facts.values() if f.metric == "power")
    events = [
        lambda: (kite(tmp_path / "kite.md"), run_once(store)),
        lambda: specproof("decide", fact.id, "accept", "--reason", "checked", "-w", store.root),
        lambda: (store.root / "specproof.db").unlink(),
        lambda: (store.root / "specproof.toml").write_text(settings.rpartition("[[sources]]")[0]),
        lambda: (store.root / "specproof.toml").write_text(settings),
        lambda: (
            kite(tmp_path / "kite.md", "4.0 TB/s"),
            shutil.rmtree(store.cache),
            run_once(store),
        ),
    ]
    eager.catch_up()
    has_changed = []
    for event in events:
        cursor = eager.cursor
        event()
        slow.step()
        eager.catch_up()
        has_changed.append(eager.cursor != cursor)
    assert has_changed == [True, True, False, True, True, True]
    slow.catch_up()
    absent.catch_up()


def test_a_revision_is_a_new_fact_and_a_changed_status(store, tmp_path):
    cursor = specproof("changes", "-w", store.root, "-f", "json").json["cursor"]
    kite(tmp_path / "kite.md")
    run_once(store)
    changes = specproof("changes", "--since", cursor, "-w", store.root, "-f", "json").json["changes"]
    bandwidths = {c["fact"]["value"]: c for c in changes if c["fact"]["metric"] == "memory_bandwidth"}
    old = bandwidths["4.0"]
    assert (bandwidths["4.8"]["change"], old["before"]["status"], old["fact"]["status"]) == (
        "added",
        "stated",
        "superseded",
    )


def test_askers_at_one_time_get_one_answer(store):
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: Workspace(store.root).changes(), range(4)))
    assert answers == [answers[0]] * 4
    assert len(answers[0].changes) == len(Workspace(store.root).facts(status="all"))


def test_a_cursor_of_another_history_is_refused(store, tmp_path):
    cursor = Workspace(store.root).changes().cursor
    (store.root / "changes.db").unlink()
    kite(tmp_path / "kite.md")
    run_once(store)
    with pytest.raises(SpecproofError, match="no cursor of this workspace"):
        Workspace(store.root).changes(cursor)
