"""Answers with status 200 that are not the document."""

import pytest
from commands import specproof
from vendor_site import changes, current, redirect, rss, spec_page, workspace

from specproof.flows.run import run_once

PROMOTION = "<p>The ZX900 accelerator has 192 GB of memory.</p>"
ERROR_PAGE = f"<html><body><h1>Sorry, something went wrong</h1>{PROMOTION}</body></html>"
SCRIPTED = "<div>Loading…</div><script src=a.js></script>"
LOADING = f"<html><body><h1>ZX900 accelerator</h1>{PROMOTION}{SCRIPTED}</body></html>"
SUCCESSOR = spec_page("ZX1000", "9.6 TB/s", extra="<p>The ZX900 has a memory bandwidth of 4.8 TB/s.</p>")


def statuses(store):
    return [row.status for row in store.health()]


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        (redirect("/products/zx1000"), "only 1 of its 3 figures"),
        (redirect("/products/"), "no longer speaks of ZX900"),
        (redirect("/en-us/"), "front page"),
        (redirect("/index.html"), "front page"),
        (ERROR_PAGE, "only 1 of its 3 figures"),
        (LOADING, "only 1 of its 3 figures"),
    ],
    ids=["successor", "list", "locale", "index", "error page", "loading"],
)
def test_the_last_good_facts_stay_and_the_source_is_marked_once(site, tmp_path, page, cause):
    site.pages = dict.fromkeys(("/products/", "/en-us/", "/index.html"), spec_page("QR70"))
    site.serve("/products/zx1000", SUCCESSOR)
    store = workspace(tmp_path, site.serve("/products/zx900", spec_page()), settings=site.notify_settings)
    run_once(store)
    facts = store.results.facts().items
    site.serve("/products/zx900", page)
    for _ in range(2):
        news = run_once(store).news
        assert cause in news.failing[0].error and not (news.products or news.revisions)
    assert (store.results.facts().items, statuses(store), len(site.notifications)) == (facts, ["failing"], 1)
    site.serve("/products/zx900", spec_page(bandwidth="5.2 TB/s"))
    assert run_once(store).news.recovered == ("s0",)
    assert changes(store) == [("4.8", "5.2")]


@pytest.mark.parametrize(
    ("page", "bandwidths"),
    [(spec_page("QR70", "9.6 TB/s"), ["9.6"]), ("# Withdrawn\n\nThis product has been withdrawn.", [])],
    ids=["another product", "no figure"],
)
def test_the_user_can_accept_a_withheld_version(site, tmp_path, page, bandwidths):
    store = workspace(tmp_path, site.serve("/a", spec_page()))
    run_once(store)
    assert specproof("sources", "--accept", "s0", "-w", tmp_path).status == 2
    site.serve("/a", page)
    assert "specproof sources --accept s0" in run_once(store).news.failing[0].error
    assert specproof("sources", "--accept", "s0", "-w", tmp_path).status == 0
    site.serve("/a", f"{page}\n\n")
    assert not [row for row in run_once(store).news.failing if row.status != "empty"]
    assert current(store) == bandwidths


def test_each_withheld_document_of_a_listing_is_told_once(site, tmp_path):
    site.pages = {"/a": spec_page(), "/b": spec_page("QR70")}
    store = workspace(tmp_path, site.serve("/feed", rss("/a", "/b")), settings=site.notify_settings)
    run_once(store)
    for count, path in enumerate(("/a", "/b"), 1):
        site.serve(path, ERROR_PAGE)
        run_once(store), run_once(store)
        assert (statuses(store), len(site.notifications)) == (["partial"], count)
        assert site.url(path) in site.notifications[-1]["message"]
    assert current(store) == ["4.8", "4.8"]


def test_a_page_that_loses_one_row_or_moves_is_a_version(site, tmp_path):
    store = workspace(tmp_path, site.serve("/a", spec_page()))
    run_once(store)
    shorter = spec_page(bandwidth="5.2 TB/s").replace("<tr><td>Maximum power</td><td>700 W</td></tr>", "")
    site.serve("/a", redirect(site.serve("/new/place", shorter)))
    assert run_once(store).news.failing == ()
    assert (changes(store), current(store, "power")) == ([("4.8", "5.2")], [])
