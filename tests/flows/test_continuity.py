"""What must not be taken for a change: lost snapshots, renames, reused ids, wrong clocks and flips."""

import shutil
import time
from itertools import pairwise

import pytest
from commands import specproof
from vendor_site import alarms, changes, current, edit_settings, spec_page, workspace

from specproof.flows.run import run_once

DAY = 86_400


def publish(site, store, *values):
    for value in values:
        site.serve("/a", spec_page(bandwidth=f"{value} TB/s"))
        news = run_once(store).news
    return news


def test_a_lost_snapshot_is_named_and_its_neighbours_are_never_compared(site, tmp_path):
    store = workspace(tmp_path, site.url("/a"), settings=site.notify_settings)
    publish(site, store, "5.0", "6.0", "7.0", "8.0")
    for finding in store.results.findings().items:
        specproof("decide", finding.id, "confirm", "--reason", "Seen", "-w", tmp_path)
    snapshot = store.snapshot_path(store.fetches.read()[2].sha256)
    snapshot.rename(tmp_path / "backup")
    assert snapshot.name in run_once(store).news.failing[0].error
    assert (len(changes(store)), store.results.counts().decided) == (3, 3)

    shutil.rmtree(store.cache)
    store.database.path.unlink()
    assert run_once(store).news.revisions == ()
    assert (changes(store), current(store), len(alarms(store))) == ([("5.0", "6.0")], ["8.0"], 1)
    assert len(store.results.stale_decisions()) == 2

    (tmp_path / "backup").rename(snapshot)
    assert run_once(store).news.recovered == ("s0",)
    assert (len(changes(store)), store.results.counts().decided, len(site.notifications)) == (3, 3, 4)
    snapshot.unlink()
    assert specproof("sources", "--accept", "s0", "-w", tmp_path).status == 0
    assert run_once(store).news.is_empty


@pytest.mark.parametrize(
    "steps",
    [
        [{"b": "4.8"}, {"b": "5.2"}],
        [{"b": "5.2"}],
        [{"a": "4.8", "b": "4.8"}, {"b": "4.8"}, {"b": "5.2"}],
        [{}, {"deep/b": "4.8"}, {"c": "4.8"}, {"c": "5.2"}],
        [{"b": "4.8"}, {"a": "4.8"}, {"a": "5.2"}],
        [{"b": "5.2"}, {"a": "5.2"}],
    ],
    ids=["then edited", "and edited", "copied first", "twice", "and back", "edited and back"],
)
def test_a_renamed_file_keeps_its_history(tmp_path, steps):
    store = workspace(tmp_path, "sheets")
    for files in [{"a": "4.8"}, *steps]:
        shutil.rmtree(tmp_path / "sheets", ignore_errors=True)
        (tmp_path / "sheets" / "deep").mkdir(parents=True)
        for name, value in files.items():
            (tmp_path / "sheets" / f"{name}.html").write_text(spec_page(bandwidth=f"{value} TB/s"))
        run_once(store)
    assert (changes(store), len(alarms(store)), current(store)) == ([("4.8", "5.2")], 1, ["5.2"])
    assert store.results.versions()[-1].location == f"sheets/{name}.html"


def test_two_files_that_differed_side_by_side_do_not_become_a_revision(tmp_path):
    (tmp_path / "sheets").mkdir()
    for name, value in (("a", "4.8"), ("b", "5.2")):
        (tmp_path / "sheets" / f"{name}.html").write_text(spec_page(bandwidth=f"{value} TB/s"))
    store = workspace(tmp_path, "sheets")
    run_once(store)
    (tmp_path / "sheets" / "a.html").unlink()
    run_once(store)
    assert changes(store) == []


@pytest.mark.parametrize("way", ["add", "run between", "another product"])
def test_a_reused_id_inherits_nothing(site, tmp_path, way):
    store = workspace(tmp_path, site.serve("/a", spec_page()))
    run_once(store)
    address = site.serve("/b", spec_page("QR70" if way == "another product" else "ZX900", "9.6 TB/s"))
    settings = (tmp_path / "specproof.toml").read_text()
    (tmp_path / "specproof.toml").write_text("")
    if way == "add":
        assert specproof("add", address, "--source", "s0", "-w", tmp_path).status == 0
    else:
        way == "run between" and run_once(store)
        (tmp_path / "specproof.toml").write_text(settings.replace("/a", "/b"))
    news = run_once(store).news
    assert (news.revisions, news.failing, len(store.results.versions())) == ((), (), 1)


def test_history_goes_with_the_address_when_two_sources_trade_ids(site, tmp_path):
    store = workspace(tmp_path, site.serve("/a", spec_page()))
    run_once(store)
    edit_settings(store, '"s0"', '"old"')
    specproof("add", site.serve("/b", spec_page("QR70")), "--source", "s0", "-w", tmp_path)
    publish(site, store, "5.2")
    assert [(row.id, row.versions) for row in store.health()] == [("old", 2), ("s0", 1)]


@pytest.mark.parametrize("error", [3000 * DAY, 5 * DAY, -5 * DAY, -3000 * DAY])
@pytest.mark.parametrize("wrong_run", [1, 3])
def test_one_run_with_a_wrong_clock_misdates_nothing_else(site, tmp_path, time_machine, error, wrong_run):
    store, start, days = workspace(tmp_path, site.url("/a")), (time.time() // DAY + 10.5) * DAY, []
    values = ["4.1", "4.2", "4.3", "4.4", "4.5", "4.6"]
    for number, value in enumerate(values):
        days.append(time.strftime("%Y-%m-%d", time.gmtime(start + number * DAY)))
        time_machine.move_to(start + number * DAY + error * (number == wrong_run))
        publish(site, store, value)
    assert changes(store) == list(pairwise(values))
    dates = [version.date for version in store.results.versions()]
    assert dates == sorted(dates) and dates[wrong_run + 1 :] == days[wrong_run + 1 :]
    # After one run alone, nothing tells which of two clocks is right.
    if (error, wrong_run) != (-5 * DAY, 1):
        assert dates[:wrong_run] == days[:wrong_run] and dates[wrong_run] >= days[0]
    assert wrong_run == 1 or dates == days


def test_a_page_that_flips_is_one_finding_one_message_and_two_snapshots(site, tmp_path):
    store = workspace(tmp_path, site.url("/a"), settings=site.notify_settings)
    publish(site, store, *["4.8", "5.2"] * 3, "4.8", "4.8", "5.2", "5.2", "5.2", "5.2")
    assert (len(alarms(store)), len(site.notifications), current(store)) == (1, 1, ["5.2"])
    assert len(list((tmp_path / "snapshots").glob("*/*"))) == 2
    publish(site, store, *["4.8"] * 4)
    assert (len(site.notifications), current(store)) == (2, ["4.8"])


def test_a_change_that_is_taken_back_is_told_once_it_has_stood(site, tmp_path):
    store = workspace(tmp_path, site.url("/a"), settings=site.notify_settings)
    assert len(publish(site, store, "4.8", "5.2", "4.8").revisions) == 1
    assert (changes(store), len(site.notifications)) == ([("4.8", "5.2"), ("5.2", "4.8")], 1)
    assert publish(site, store, "4.8", "4.8", "4.8").is_empty
    assert ["from 5.2 TB/s to 4.8 TB/s" in each["message"] for each in site.notifications] == [False, True]


def test_the_time_that_a_fast_clock_showed_is_believed_when_it_comes(site, tmp_path, time_machine):
    store, start = workspace(tmp_path, site.url("/a")), time.time() // DAY * DAY + 10 * DAY
    for day, value in ((0, "4.1"), (1, "4.2"), (5, "4.3"), (3, "4.4"), (4, "4.5"), (5, "4.6")):
        time_machine.move_to(start + day * DAY, tick=False)
        publish(site, store, value)
    assert changes(store) == list(pairwise(["4.1", "4.2", "4.3", "4.4", "4.5", "4.6"]))
