import gzip

from vendor_site import CHALLENGE, Reply, rss, spec_page, spec_pdf, workspace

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
    assert run_once(store).news.is_empty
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
    assert sum(request.path.startswith("/p") for request in site.requests) == 6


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
