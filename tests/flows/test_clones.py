"""Two clones of one workspace, which merge with a plain `git pull`."""

import shutil
import time

import pytest
from commands import specproof
from vendor_site import Reply, changes, commit_all, current, edit_settings, git, spec_page, workspace

from specproof.facts.errors import ConfigError
from specproof.flows.run import run_once
from specproof.flows.workspace import analyse
from specproof.store import Store


@pytest.fixture
def clones(site, tmp_path):
    first = workspace(
        tmp_path / "first", site.serve("/a", spec_page(bandwidth="6.0 TB/s")), settings=site.notify_settings
    )
    run_once(first)
    git(first.root, "init", "-q", "-b", "main")
    commit_all(first.root)
    git(tmp_path, "clone", "-q", "first", "second")
    return first, Store.open(tmp_path / "second")


def merged_both_ways(clones):
    """Each pulls the other as it was before, so the lines of the logs end up in opposite orders."""
    for store in clones:
        commit_all(store.root)
        git(store.root, "branch", "-f", "before")
    for store, other in (clones, clones[::-1]):
        git(store.root, "pull", "-q", "--no-edit", other.root, "before")
    one, other = (analyse.current(store).analysis() for store in clones)
    assert one == other
    return one


def sees(site, store, value, time_machine):
    time_machine.move_to(time.time() + 3600)
    site.serve("/a", spec_page(bandwidth=f"{value} TB/s", extra=f"<!-- {time.time()} -->"))
    return run_once(store).news


def test_what_each_saw_falls_into_its_order(site, clones, time_machine):
    sees(site, clones[1], "7.0", time_machine)
    sees(site, clones[0], "8.0", time_machine)
    merged_both_ways(clones)
    assert clones[0].fetches.read() != clones[1].fetches.read()
    for store in clones:
        assert sees(site, store, "8.0", time_machine).failing == ()
        assert (changes(store), current(store)) == ([("6.0", "7.0"), ("7.0", "8.0")], ["8.0"])


@pytest.mark.parametrize("decider", [0, 1])
def test_a_change_that_both_saw_is_one_revision_and_keeps_its_decision(site, clones, time_machine, decider):
    findings = [sees(site, store, "7.0", time_machine).revisions[0] for store in clones]
    specproof("decide", findings[decider].id, "confirm", "--reason", "Seen", "-w", clones[decider].root)
    analysis = merged_both_ways(clones)
    assert ([finding.decision.reason for finding in analysis.findings], analysis.stale_decisions) == (
        ["Seen"],
        (),
    )
    assert all(sees(site, store, "7.0", time_machine).is_empty for store in clones)
    assert len(site.notifications) == 2


def test_reviewers_who_disagree_are_shown_as_disagreeing(site, clones, time_machine):
    for store, who, action in zip(clones, ("ana", "bo"), ("confirm", "dismiss"), strict=True):
        (finding,) = sees(site, store, "7.0", time_machine).revisions
        specproof("decide", finding.id, action, "--reason", "Sure", "--who", who, "-w", store.root)
    (finding,) = merged_both_ways(clones).findings
    shown = specproof("findings", "-w", clones[0].root).out
    assert finding.decision is None and all(word in shown for word in ("ana", "bo", "disagree"))


def test_both_can_add_sources(site, clones):
    options = (
        "--publisher",
        "Zentra",
        "--trust",
        "less",
        "--series",
        "zx",
        "--date",
        "2025",
        "--pattern",
        "x",
    )
    for store, names in zip(clones, ("bc", "de"), strict=True):
        assert (
            specproof("add", *(site.url(f"/{name}") for name in names), *options, "-w", store.root).status
            == 0
        )
    added = {source.id: source for store in clones for source in store.settings().sources}
    merged_both_ways(clones)
    for store in clones:
        assert {source.id: source for source in store.settings().sources} == added


def test_what_both_add_counts_once_and_two_addresses_under_one_id_are_named(site, clones):
    for store, names in zip(clones, ("bcd", "edb"), strict=True):
        specproof("add", *(site.url(f"/{name}") for name in names), "-w", store.root)
    merged_both_ways(clones)
    specproof("add", site.url("/b"), "--trust", "less", "-w", clones[0].root)
    trusts = {source.id: source.trust for source in clones[0].settings().sources}
    assert trusts == {"s0": "full", "b": "less", "c": "full", "d": "full", "e": "full"}
    for store in clones:
        specproof("add", site.url(f"/{store.root.name}/specs"), "-w", store.root)
    with pytest.raises(ConfigError, match="two sources have the id 'specs'"):
        merged_both_ways(clones)


def test_a_decision_follows_its_change_when_the_other_clone_saw_the_days_between(site, clones, time_machine):
    for figures in ({"memory": "256 GB"}, {"bandwidth": "7.0 TB/s", "memory": "256 GB"}):
        time_machine.move_to(time.time() + 3600)
        site.serve("/a", spec_page(**{"bandwidth": "6.0 TB/s"} | figures))
        run_once(clones[0])
    news = sees(site, clones[1], "7.0", time_machine)
    specproof("decide", news.revisions[0].id, "confirm", "--reason", "Seen", "-w", clones[1].root)
    analysis = merged_both_ways(clones)
    decided = [finding.metric for finding in analysis.findings if finding.decision]
    assert (decided, analysis.stale_decisions) == (["memory_bandwidth"], ())


def test_a_clone_that_sees_one_side_of_a_flip_has_the_sender_tell_of_no_reversal(site, clones, time_machine):
    for store in clones:
        edit_settings(store, f"json://{site.host}/hook", "$HOOK")
    clones[0].add_secrets({"HOOK": f"json://{site.host}/hook"})
    sees(site, clones[0], "7.0", time_machine)
    merged_both_ways(clones)
    for _ in range(3):
        sees(site, clones[1], "6.0", time_machine)
        sees(site, clones[0], "7.0", time_machine)
    merged_both_ways(clones)
    for _ in range(3):
        sees(site, clones[0], "7.0", time_machine)
    assert len(site.notifications) == 1


def test_a_renamed_file_can_go_back_to_a_version_that_the_other_clone_kept(site, clones, time_machine):
    def offers(store, name, value):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        (folder / name).write_text(spec_page("QR70", f"{value} TB/s", extra=f"<!-- {time.time()} -->"))
        sees(site, store, "6.0", time_machine)

    (folder := clones[0].root.parent / "sheets").mkdir()
    specproof("add", folder, "-w", clones[0].root)
    offers(clones[0], "a.html", "1.1")
    merged_both_ways(clones)
    for store in clones:
        offers(store, "b.html", "2.2")
    offers(clones[1], "b.html", "3.3")
    offers(clones[1], "b.html", "2.2")
    merged_both_ways(clones)
    assert current(clones[0]) == ["2.2", "6.0"]


def test_the_end_of_an_old_outage_in_one_clone_does_not_repeat_a_new_one(site, clones, time_machine):
    def run(store, page):
        time_machine.move_to(time.time() + 3600)
        site.serve("/a", page)
        run_once(store)

    page, start = spec_page(bandwidth="6.0 TB/s"), time.time()
    time_machine.move_to(start + 40 * 86_400)
    run(clones[1], Reply(status=503))
    time_machine.move_to(start)
    run(clones[1], page)
    run(clones[0], Reply(status=503))
    merged_both_ways(clones)
    told = len(site.notifications)
    run(clones[0], Reply(status=503))
    assert len(site.notifications) == told


def test_a_path_beside_the_workspace_moves_with_it(tmp_path):
    (folder := tmp_path / "here" / "sheets").mkdir(parents=True)
    (folder / "zx.html").write_text(spec_page())
    store = workspace(tmp_path / "here" / "workspace")
    specproof("add", folder, "-w", store.root)
    run_once(store)
    assert str(tmp_path) not in (store.root / "specproof.toml").read_text() + store.fetches.path.read_text()
    assert run_once(
        Store.open(shutil.move(tmp_path / "here", tmp_path / "there") / "workspace")
    ).news.is_empty
