"""The order of a source's versions: filed copies and editions."""

import pytest
from commands import specproof
from vendor_site import CHALLENGE, Reply, changes, edit_settings, spec_page, workspace

from specproof.facts.settings import Source
from specproof.flows.run import run_once
from specproof.flows.workspace import analyse


def bandwidths(facts):
    return [f.value for f in facts if f.metric == "memory_bandwidth" and f.status != "superseded"]


def save(store, page, *options):
    path = store.root / "saved.html"
    path.write_text(page)
    return specproof("add", path, "-w", store.root, *options)


def test_saved_copies_take_their_places_in_time(site, tmp_path):
    store = workspace(tmp_path, site.serve("/a", spec_page(bandwidth="6.1 TB/s")))
    run_once(store)
    for bandwidth, date in (("5.2 TB/s", "2025-08-01"), ("4.8 TB/s", "2025-06")):
        assert save(store, spec_page(bandwidth=bandwidth), "--source", "s0", "--date", date).status == 0
    run_once(store)
    assert changes(store) == [("4.8", "5.2"), ("5.2", "6.1")]
    assert [v.dated_by for v in store.results.versions()] == ["given", "given", "fetch"]
    as_of = {date: bandwidths(analyse.as_of(store, date).facts) for date in ("2025-05", "2025-07-31", "2025")}
    assert as_of == {"2025-05": [], "2025-07-31": ["4.8"], "2025": ["5.2"]}


def test_copies_keep_a_source_alive_that_refuses_robots(site, tmp_path):
    store = workspace(tmp_path, site.serve("/a", Reply(status=403)))
    for bandwidth in ("4.8 TB/s", "5.2 TB/s"):
        save(store, spec_page(bandwidth=bandwidth), "--source", "s0")
        run_once(store)
    assert changes(store) == [("4.8", "5.2")]
    assert [(row.status, row.claims) for row in store.health()] == [("failing", 3)]


@pytest.mark.parametrize(
    ("page", "options", "cause"),
    [
        (CHALLENGE, ("--source", "a", "--date", "2025"), "no claim"),
        (spec_page(), ("--source", "a", "--date", "2025-02-30"), "not a date"),
        (spec_page(), ("--source", "a", "--date", "2999"), "in the future"),
        (spec_page(), ("--pattern", "("), "--pattern: not a regular expression"),
        (spec_page(), ("--kind", "git"), "path"),
    ],
    ids=["wall", "date", "future", "pattern", "git"],
)
def test_a_bad_add_is_one_line_and_changes_nothing(tmp_path, page, options, cause):
    store = workspace(tmp_path)
    outcome = save(store, page, *options)
    assert (outcome.status, outcome.err.count("\n")) == (2, 1) and cause in outcome.err
    assert (store.settings().sources, store.fetches.read()) == ((), [])


def test_add_names_sources_and_adds_none_twice(site, tmp_path):
    store = workspace(tmp_path)
    places = [site.url(path) for path in ("/a/ZX900.html", "/b/zx900/index.html", "/a/ZX900.html")]
    assert specproof("add", *places, "-w", tmp_path).status == 0
    assert [source.id for source in store.settings().sources] == ["zx900", "zx900-2"]
    for wrong in ("missing.pdf", "ftp://host.example/a", "http://"):
        assert specproof("add", wrong, "-w", tmp_path).status == 2
    listed = specproof("sources", "--format", "json", "-w", tmp_path).json["sources"]
    assert [(row["status"], row["last_good"]) for row in listed] == [("pending", None)] * 2
    assert site.requests == []


def test_editions_at_new_addresses_are_one_series_and_an_old_one_stays_old(site, tmp_path):
    new = Source(
        id="new", location=site.serve("/2026", spec_page(bandwidth="5.2 TB/s")), series="zx", date="2026"
    )
    old = Source(
        id="old", location=site.serve("/2025", spec_page()), series="zx", date="2025", publisher="Zentra"
    )
    store = workspace(tmp_path, new, old)
    run_once(store)
    site.serve("/2025", spec_page(style="cards"))
    assert run_once(store).news.is_empty
    assert changes(store) == [("4.8", "5.2")]
    assert store.results.documents(store.results.versions()[0].document)[0].publisher == "Zentra"


def test_history_follows_a_source_through_a_new_id_or_address_and_a_pause(site, tmp_path):
    store = workspace(tmp_path, site.serve("/old", spec_page()))
    run_once(store)
    site.serve("/new", spec_page(bandwidth="5.2 TB/s"))
    edit_settings(store, "/old", "/new")
    run_once(store)
    edit_settings(store, 'id = "s0"', 'id = "renamed"\npaused = true')
    assert run_once(store).polled == 0
    assert changes(store) == [("4.8", "5.2")]
    (store.root / "specproof.toml").write_text("")
    assert analyse.current(store).facts().total == 0


def test_a_folder_keeps_its_history_when_it_moves(tmp_path):
    (tmp_path / "before").mkdir()
    (tmp_path / "before" / "a.html").write_text(spec_page())
    store = workspace(tmp_path / "workspace", "../before")
    run_once(store)
    ((tmp_path / "before").rename(tmp_path / "after") / "a.html").write_text(spec_page(bandwidth="5.2 TB/s"))
    edit_settings(store, "before", "after")
    assert run_once(store).news.findings == ()
    assert changes(store) == [("4.8", "5.2")]


def test_files_named_like_editions_are_revisions_in_a_workspace_and_in_check(tmp_path):
    (folder := tmp_path / "sheets").mkdir()
    for number, bandwidth in ((10, "6.1"), (9, "5.2"), (1, "4.8")):
        (folder / f"sheet-rev{number}.html").write_text(spec_page(bandwidth=f"{bandwidth} TB/s"))
    store = workspace(tmp_path / "workspace", folder)
    assert run_once(store).news.findings == ()
    assert changes(store) == [("4.8", "5.2"), ("5.2", "6.1")]
    for options in ((), ("--versions",)):
        findings = specproof("check", folder, *options, "--format", "json").json["findings"]
        assert sorted((f["figures"][0]["value"], f["figures"][1]["value"]) for f in findings) == changes(
            store
        )


def test_only_a_watched_page_is_dated_by_its_fetch_and_a_name_dates_no_copy_of_its_bytes(site, tmp_path):
    for name in ("a.html", "b-2024-09.html"):
        (tmp_path / name).write_text(spec_page())
    page = site.serve("/c", spec_page("QR70"))
    store = workspace(tmp_path / "workspace", tmp_path / "b-2024-09.html", tmp_path / "a.html", page)
    today = run_once(store).news.when[:10]
    dates = [(version.date, version.dated_by) for version in store.results.versions()]
    assert dates == [("2024-09", "name"), (None, None), (today, "fetch")]
    assert "undated" in specproof("history", "ZX900", "memory_bandwidth", "-w", store.root).out
    facts = specproof("facts", "--subject", "QR70", "--format", "json", "-w", store.root).json["facts"]
    assert {fact["date"] for fact in facts} == {today}


def test_trust_is_given_when_adding_or_later_and_reaches_the_documents(site, tmp_path):
    store, address = workspace(tmp_path, settings="# Mine."), site.serve("/a", spec_page())
    for trust in ("less", "none", "full"):
        assert specproof("add", address, "--trust", trust, "-w", tmp_path).status == 0
        run_once(store)
        assert [document.trust for document in store.results.documents()] == [trust]
        assert specproof("sources", "--format", "json", "-w", tmp_path).json["sources"][0]["trust"] == trust
    assert "# Mine." in (tmp_path / "specproof.toml").read_text()
