"""Runs against a real web server, without Prefect around them."""

from collections import Counter

import feedparser
import pytest
from vendor_site import CHALLENGE, Reply, current, spec_page, spec_pdf, workspace

from specproof import extractors
from specproof.flows.processes import parsing
from specproof.flows.run import run_once
from specproof.flows.workspace import analyse
from specproof.flows.workspace.health import SCRIPTS_HINT
from specproof.reports import html, markdown


def revisions(store):
    return [[figure.text for figure in f.figures] for f in store.results.findings(kind="revision").items]


def titles(site):
    return [notification["title"] for notification in site.notifications]


def test_a_restyle_an_outage_and_a_challenge_then_a_change_give_one_revision(site, tmp_path):
    store = workspace(tmp_path, site.serve("/zx900", spec_page()), settings=site.notify_settings)
    assert [len(product.facts) for product in run_once(store).news.products] == [3]

    site.serve("/zx900", spec_page(style="cards"))
    assert run_once(store).news.is_empty
    (good,) = store.health()

    for page, error in ((Reply(status=503), "HTTP 503"), (CHALLENGE, "bot challenge")):
        site.serve("/zx900", page)
        (failing,) = run_once(store).news.failing
        assert error in failing.error
        assert (failing.claims, failing.last_good) == (3, good.last_good)
        assert store.results.facts().total == 3
    assert titles(site) == ["specproof: source s0 is failing"]

    site.serve("/zx900", spec_page(bandwidth="5.2 TB/s", style="cards"))
    news = run_once(store).news
    assert (len(news.revisions), news.findings, news.recovered) == (1, (), ("s0",))
    assert run_once(store).news.is_empty
    assert revisions(store) == [["4.8 TB/s", "5.2 TB/s"]]
    assert len(site.notifications) == 2
    assert "from 4.8 TB/s to 5.2 TB/s" in site.notifications[1]["message"]


@pytest.mark.parametrize(
    ("good", "bad", "error"),
    [
        (spec_page(), Reply(status=403), "HTTP 403"),
        (spec_page(), Reply(status=404), "HTTP 404"),
        (spec_page(), "", "empty"),
        (
            spec_page(),
            f"<html><body><p>{'Wir brauchen Ihre Zustimmung. ' * 99}</p></body></html>",
            "any figure",
        ),
        (spec_pdf(), spec_pdf(bandwidth="9.9 TB/s")[:-200], "PDF"),
    ],
    ids=["403", "404", "empty", "unknown wall", "cut-off PDF"],
)
def test_a_failure_keeps_the_last_good_version_and_stops_no_other_source(site, tmp_path, good, bad, error):
    store = workspace(tmp_path, site.serve("/a", good), site.serve("/b", spec_page("QR70")))
    run_once(store)
    facts = store.results.facts(subject_id="zx900").items
    site.pages.update({"/a": bad, "/b": spec_page("QR70", "5.2 TB/s")})
    news = run_once(store).news
    assert (news.newly_failing, [finding.subject_id for finding in news.revisions]) == (("s0",), ["qr70"])
    assert error in news.failing[0].error
    assert facts and store.results.facts(subject_id="zx900").items == facts
    assert run_once(store).news.newly_failing == ()
    site.serve("/a", good)
    assert run_once(store).news.recovered == ("s0",)
    assert len(revisions(store)) == 1


def test_a_source_that_has_never_given_a_claim_is_flagged(site, tmp_path):
    store = workspace(tmp_path, site.serve("/about", "# About us\n\nWe make chips."))
    assert [(row.status, row.error) for row in run_once(store).news.failing] == [
        ("empty", f"has never given a claim{SCRIPTS_HINT}")
    ]


def test_a_run_in_which_nothing_changed_parses_and_analyses_nothing(site, tmp_path, monkeypatch):
    (tmp_path / "cut.pdf").write_bytes(spec_pdf()[:300])
    no_validators = Reply(spec_page("QR70"), headers={"ETag": None})
    addresses = site.serve("/a", spec_page()), site.serve("/b", no_validators)
    store = workspace(tmp_path / "workspace", *addresses, tmp_path / "cut.pdf")
    assert run_once(store).parsed == 3
    log = store.fetches.path.read_bytes()
    monkeypatch.delattr(markdown, "render_report")
    monkeypatch.delattr(parsing, "parse")
    monkeypatch.delattr(analyse, "_analyse")
    assert run_once(store).parsed == 0
    assert [request.status for request in site.asked("/a")] == [200, 304]
    assert store.fetches.path.read_bytes() == log


def test_a_new_extractor_or_vocabulary_reports_no_revision(site, tmp_path, monkeypatch):
    extra = "<table><tr><td>Thirst</td><td>900 GB/s</td></tr></table>"
    store = workspace(tmp_path, site.url("/a"), settings=site.notify_settings)
    for page in (spec_page(extra=extra), spec_page(bandwidth="5.2 TB/s", extra=extra)):
        site.serve("/a", page)
        run_once(store)
    facts = store.results.facts().total

    monkeypatch.setattr(extractors, "extractor_version", lambda: "next")
    upgraded = run_once(store)
    assert upgraded.parsed == 2 and upgraded.news.is_empty

    words = '[metrics.host_bandwidth]\nwords = ["thirst"]\n[products.Zephyr]\naliases = ["ZX900"]\n'
    (store.root / "vocabulary.toml").write_text(words)
    site.serve("/a", spec_page(bandwidth="5.2 TB/s", extra=extra + "<!-- a new build -->"))
    assert run_once(store).news.revisions == ()
    assert store.results.facts(subject_id="zephyr").total == facts + 1
    assert revisions(store) == [["4.8 TB/s", "5.2 TB/s"]]
    assert len(site.notifications) == 1


def size(store):
    files = [path for path in store.root.rglob("*") if path.is_file()]
    return len(files), sum(path.stat().st_size for path in files if path.suffix == ".jsonl")


@pytest.mark.parametrize(
    "page",
    [
        lambda n: spec_page(extra=f"<!-- {n} --><p>Visitor {n}</p>"),
        lambda n: spec_page(extra=f"<p>Our forum has served {n + 11}.5 TB of pictures.</p>"),
        lambda n: f"<html><body><h1>About us</h1><p>You are visitor {n}.</p></body></html>",
        lambda n: f"<html><body><!-- {n} --></body></html>",
    ],
    ids=["token", "unplaced figure", "no claim", "no text"],
)
def test_a_page_that_differs_at_every_fetch_adds_nothing(site, tmp_path, page):
    store, sizes = workspace(tmp_path, site.url("/a")), []
    for number in range(7):
        site.serve("/a", page(number))
        run_once(store)
        sizes.append(size(store))
    assert len(set(sizes[3:])) == 1
    site.serve("/a", spec_page(bandwidth="5.2 TB/s"))
    run_once(store)
    assert current(store) == ["5.2"]


def test_the_reports_open_with_the_news_and_the_feed_holds_the_findings(site, tmp_path):
    store = workspace(tmp_path, site.url("/a?x=1&y=2"))
    for bandwidth in ("4.8 TB/s", "5.2 TB/s"):
        site.serve("/a?x=1&y=2", spec_page(bandwidth=bandwidth))
        news = run_once(store).news
    (finding,) = news.revisions
    assert "Changed figures" in (store.reports / "report.md").read_text().partition(finding.id)[0]
    kept = store.reports / "runs" / f"{news.when.replace(':', '')}.html"
    assert kept.read_bytes() == (store.reports / "report.html").read_bytes()
    quiet = run_once(store).news
    options = {"vocabulary": store.vocabulary(), "versions": store.results.versions()}
    afresh = html.render_report(store.results.analysis(), news=quiet, workspace=store.root.name, **options)
    assert (store.reports / "report.html").read_text() == afresh
    assert "Nothing is new" in (store.reports / "report.md").read_text()
    feed = feedparser.parse(store.reports / "findings.atom")
    assert (feed.version, feed.bozo) == ("atom10", False)
    assert [(e.title, e.updated, e.link) for e in feed.entries] == [
        (finding.summary, news.when, site.url("/a?x=1&y=2"))
    ]


def test_unreadable_bytes_are_kept_when_they_change_but_not_at_every_fetch(site, tmp_path):
    store = workspace(tmp_path, site.url("/restless"), site.url("/calm"))
    for run in range(10):
        site.pages = {"/restless": f"\0\1\2 a {run}", "/calm": f"\0\1\2 b {run // 2}"}
        run_once(store)
    assert Counter(line.source for line in store.fetches.read() if line.sha256) == {"s0": 4, "s1": 5}
    assert len(list(tmp_path.glob("snapshots/*/*"))) == 9
