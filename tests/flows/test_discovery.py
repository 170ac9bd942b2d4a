import gzip
import time

import pytest
from vendor_site import (
    CHALLENGE,
    Reply,
    alarms,
    changes,
    edit_settings,
    redirect,
    rss,
    spec_page,
    spec_pdf,
    workspace,
)

from specproof.facts.settings import Source
from specproof.flows.run import run_once


def new_products(store):
    return sorted(product.id for product in run_once(store).news.products)


def sitemap(tag, *addresses):
    root = {"url": "urlset", "sitemap": "sitemapindex"}[tag]
    entries = "".join(f"<{tag}><loc>{address}</loc></{tag}>" for address in addresses)
    return (
        f'<?xml version="1.0"?><{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'
    )


def test_a_feed_leads_to_pages_and_their_pdfs_and_no_further(site, tmp_path):
    store = workspace(tmp_path, site.serve("/feed", rss()))
    assert new_products(store) == []
    site.serve(
        "/post", "<html><body><p>New!</p><a href='zx.pdf#page=1'>Sheet</a><a href='/more'>More</a></body>"
    )
    site.pages.update({"/zx.pdf": spec_pdf(), "/feed": rss("/post", "/talk.mp4")})
    assert new_products(store) == ["zx900"]
    assert not site.asked("/more") and not site.asked("/talk.mp4")
    assert [v.date for v in store.results.versions() if v.location.endswith("/post")] == ["2026-03-02"]

    site.serve("/zx.pdf", spec_pdf(bandwidth="5.2 TB/s"))
    assert len(run_once(store).news.revisions) == 1
    assert site.asked("/feed")[-1].status == site.asked("/post")[-1].status == 304

    site.serve("/feed", rss())
    for _ in range(2):
        assert [(row.status, row.claims) for row in run_once(store).news.failing] == [("failing", 2)]
    site.serve("/feed", rss(site.serve("/jobs", "We are hiring.")))
    assert run_once(store).news.recovered == ("s0",)
    assert store.results.facts(subject_id="zx900").total


def test_an_atom_enclosure_is_a_document(site, tmp_path):
    entry = '<entry><id>1</id><link rel="enclosure" type="application/pdf" href="/get"/></entry>'
    site.serve("/get", spec_pdf())
    store = workspace(
        tmp_path, site.serve("/feed", f'<feed xmlns="http://www.w3.org/2005/Atom">{entry}</feed>')
    )
    assert new_products(store) == ["zx900"]


def test_a_sitemap_index_is_followed_and_filtered(site, tmp_path):
    pages = site.serve("/products/zx", spec_page()), site.serve("/jobs", spec_page("QR70"))
    part = site.serve("/part.xml.gz", gzip.compress(sitemap("url", *pages).encode()))
    store = workspace(
        tmp_path, Source(location=site.serve("/map", sitemap("sitemap", part)), pattern="/products/")
    )
    assert new_products(store) == ["zx900"]
    site.serve("/part.xml.gz", sitemap("url", *pages, site.serve("/products/mk", spec_page("MK40"))))
    assert new_products(store) == ["mk40"]


def test_discovery_is_bounded_and_takes_new_links_first(site, tmp_path):
    pages = [site.serve(f"/p{number}", spec_page(f"ZX{number}00")) for number in range(1, 6)]
    store = workspace(tmp_path, site.serve("/map", sitemap("url", *pages)))
    settings = store.root / "specproof.toml"
    settings.write_text(settings.read_text().replace("[fetch]", "[fetch]\nmax_links = 2"))
    assert [new_products(store) for _ in range(3)] == [["zx100", "zx200"], ["zx300", "zx400"], ["zx500"]]
    assert sum(request.path.startswith("/p") for request in site.requests) == 2 + (2 + 2) + (1 + 2)


def test_an_index_page_whose_links_no_longer_match_is_failing(site, tmp_path):
    site.serve("/d/1", spec_page())
    index = site.serve(
        "/all", "<html><body><a href='/d/1'>ZX900 datasheet</a><a href='/jobs'>Jobs</a></body>"
    )
    store = workspace(tmp_path, Source(location=index, pattern="Datasheet"))
    assert new_products(store) == ["zx900"] and not site.asked("/jobs")
    site.serve("/all", "<html><body><a href='/d/1'>ZX900 brief</a></body>")
    assert "no link on the page matches" in run_once(store).news.failing[0].error


def test_a_dead_link_does_not_hide_the_death_of_its_feed(site, tmp_path):
    site.serve("/zx", spec_page())
    store = workspace(tmp_path, site.url("/feed"), settings=site.notify_settings)
    steps = [
        (rss("/zx", "/gone"), "partial"),
        (CHALLENGE, "failing"),
        (spec_page("QR70"), "failing"),
        (Reply(status=404), "failing"),
        (rss("/zx"), "ok"),
    ]
    for feed, status in steps:
        site.serve("/feed", feed)
        run_once(store)
        assert [(row.status, row.claims) for row in store.health()] == [(status, 3)]
    assert len(site.notifications) == 2


def test_a_folder_is_watched_file_by_file(tmp_path):
    folder = tmp_path / "sheets"
    for name in ("deep", "a_files", ".hidden"):
        (folder / name).mkdir(parents=True)
    for name, product in (("a", "ZX900"), ("deep/b", "QR70"), ("a_files/c", "MK40"), (".hidden/d", "MK50")):
        (folder / f"{name}.html").write_text(spec_page(product))
    (folder / "photo.png").write_bytes(b"\x89PNG")
    (folder / "cut.pdf").write_bytes(spec_pdf()[:300])
    store = workspace(folder / "workspace", folder)
    assert new_products(store) == ["qr70", "zx900"]
    assert "cut.pdf" in store.health()[0].error
    (folder / "cut.pdf").unlink()
    (folder / "a.html").write_text(spec_page(memory="256 GB"))
    news = run_once(store).news
    assert (len(news.revisions), news.recovered) == (1, ("s0",))


def limit_links(store, most):
    edit_settings(store, "[fetch]", f"[fetch]\nmax_links = {most}")


def test_a_busy_feed_does_not_starve_an_edited_page(site, tmp_path):
    store = workspace(tmp_path, site.serve("/feed", rss(site.serve("/zx", spec_page()))))
    limit_links(store, 2)
    run_once(store)
    site.serve("/zx", spec_page(bandwidth="5.2 TB/s"))
    site.serve("/feed", rss(*(site.serve(f"/post{n}", f"Post {n}") for n in range(5)), "/zx"))
    assert len(run_once(store).news.revisions) == 1


def test_every_part_of_a_large_index_is_reached_and_a_dead_part_hides_no_other(site, tmp_path):
    pages = [site.serve(f"/p{n}", spec_page(f"ZX{n}00")) for n in range(11, 25)]
    parts = [site.serve(f"/part{n}.xml", sitemap("url", page)) for n, page in enumerate(pages)]
    nested = site.serve("/nested.xml", sitemap("sitemap", parts.pop()))
    store = workspace(tmp_path, site.serve("/map", sitemap("sitemap", site.url("/gone.xml"), *parts, nested)))
    limit_links(store, 8)
    assert len(new_products(store) + new_products(store)) == len(pages)
    assert [(row.status, "gone.xml: HTTP 404" in row.error) for row in store.health()] == [("partial", True)]


def test_validators_are_not_sent_to_a_new_target(site, tmp_path):
    dated = {"ETag": None, "Last-Modified": "Mon, 02 Mar 2026 10:00:00 GMT"}
    site.pages = {"/v1": Reply(spec_page(), headers=dated), "/v2": spec_page(bandwidth="5.2 TB/s")}
    store = workspace(tmp_path, site.serve("/latest", redirect("/v1")))
    run_once(store), run_once(store)
    site.serve("/latest", redirect("/v2"))
    assert len(run_once(store).news.revisions) == 1
    conditional = [request.path for request in site.requests if "If-Modified-Since" in request.headers]
    assert conditional == ["/v1"]


@pytest.mark.parametrize("parameter", ["utm_campaign", "token", "build"])
def test_a_link_whose_parameter_changes_is_one_document(site, tmp_path, parameter):
    store = workspace(tmp_path, site.url("/feed"))
    for day, bandwidth in enumerate(["4.8", "4.8", "4.8", "5.2", "5.2"]):
        page = spec_page(bandwidth=f"{bandwidth} TB/s", extra=f"<!-- {day} -->")
        site.pages = {"/zx": page}
        site.serve("/feed", rss(site.serve(f"/zx?{parameter}=day{day}", page)))
        assert run_once(store).news.failing == ()
    assert changes(store) == [("4.8", "5.2")] and len(alarms(store)) == 1
    assert sum(line.outcome == "document" for line in store.fetches.read()) == 2


def test_links_that_differ_only_in_a_token_are_two_documents(site, tmp_path):
    links = [site.serve(f"/get?token=for-{name}", spec_page(name)) for name in ("ZX900", "QR70")]
    store = workspace(tmp_path, site.serve("/feed", rss(*links)))
    assert new_products(store) == ["qr70", "zx900"] and run_once(store).news.is_empty
    assert "for-" not in store.fetches.path.read_text() + (store.root / "visits.json").read_text()


@pytest.mark.parametrize("path", ["/zx900-v5.1", "/zx900.sh", "/zx900.ai", "/sheet.pl"])
def test_no_link_is_dropped_for_an_ending_that_some_machine_knows(site, tmp_path, path):
    store = workspace(tmp_path, site.serve("/feed", rss(site.serve(path, spec_page()))))
    assert new_products(store) == ["zx900"]


@pytest.mark.parametrize("status", [429, 503])
def test_a_host_that_asks_for_a_pause_gets_no_more_requests_until_it_is_over(
    site, tmp_path, status, time_machine
):
    busy = Reply(status=status, headers={"Retry-After": "3600"})
    links = [site.serve(f"/p{n}", busy) for n in range(5)]
    store = workspace(tmp_path, site.serve("/feed", rss(*links)), site.serve("/other", spec_page("QR70")))
    run_once(store), run_once(store)
    assert [request.path for request in site.requests] == ["/robots.txt", "/feed", "/p0"]
    assert "left alone" in store.health()[1].error
    site.pages |= {f"/p{n}": spec_page(f"ZX{n + 1}00") for n in range(5)}
    time_machine.move_to(time.time() + 3700)
    assert len(new_products(store)) == 6
