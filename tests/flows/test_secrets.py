"""A secret reaches its own site, and nothing that specproof writes or prints."""

import base64
import json

import pytest
from commands import specproof
from vendor_site import Reply, Site, changes, git, redirect, rss, spec_page, workspace

from specproof.facts.address import Address
from specproof.flows.run import run_once

SECRET = "hunter2-s3cr3t"


def everything_said(store, site):
    files = (path for path in store.root.rglob("*") if path.is_file() and path.name != "secrets.toml")
    said = [path.read_bytes().decode(errors="replace") for path in files]
    for command in (["sources"], ["facts"], ["findings"], ["history", "ZX900", "memory_bandwidth"]):
        for format in ("table", "json", "csv"):
            said += specproof(*command, "--format", format, "-w", store.root)[1:]
    return " ".join([*said, json.dumps(site.notifications), repr(store.settings())])


@pytest.mark.parametrize(
    ("address", "path", "options", "header"),
    [
        (
            f"http://ana:{SECRET}@HOST/zx",
            "/zx",
            (),
            f"Basic {base64.b64encode(f'ana:{SECRET}'.encode()).decode()}",
        ),
        (f"http://HOST/zx?id=1&token={SECRET}", f"/zx?id=1&token={SECRET}", (), None),
        ("http://HOST/zx?k=$MINE", f"/zx?k={SECRET}", (), None),
        ("http://HOST/${MINE}/zx", f"/{SECRET}/zx", (), None),
        ("$WHOLE", f"/{SECRET}", (), None),
        ("http://HOST/zx", "/zx", ("--header", f"Authorization: Bearer {SECRET}"), f"Bearer {SECRET}"),
        ("http://HOST/zx", "/zx", ("--header", "Authorization: Bearer $MINE"), f"Bearer {SECRET}"),
    ],
)
def test_a_secret_is_used_and_never_shown(site, tmp_path, monkeypatch, address, path, options, header):
    monkeypatch.setenv("MINE", SECRET)
    monkeypatch.setenv("WHOLE", site.url(path))
    store = workspace(tmp_path, settings=site.notify_settings)
    added = [specproof("add", address.replace("HOST", site.host), *options, "-w", tmp_path) for _ in range(2)]
    assert [outcome.err.split()[0] for outcome in added] == ["Added", "Already"]
    for page in (spec_page(), spec_page(bandwidth="5.2 TB/s"), redirect(f"ftp://{site.host}{path}")):
        site.serve(path, page)
        result = run_once(store)
    assert (changes(store), len(site.notifications)) == ([("4.8", "5.2")], 2)
    assert site.asked(path)[0].headers.get("Authorization") == header
    assert SECRET not in everything_said(store, site) + repr(added) + repr(result)
    git(tmp_path, "init", "-q")
    assert "secrets.toml" not in git(tmp_path, "status", "--short")


def test_credentials_stay_with_their_site_and_a_link_gets_no_variable(site, tmp_path, monkeypatch):
    monkeypatch.setenv("MINE", SECRET)
    with Site() as other:
        site.serve("/moved", redirect(other.serve("/a", spec_page())))
        site.serve("/feed", rss("/moved", site.serve("/own", spec_page("QR70")), other.url("/b?x=$MINE")))
        store = workspace(tmp_path)
        specproof("add", f"http://ana:$MINE@{site.host}/feed", "--header", "X-Key: $MINE", "-w", tmp_path)
        run_once(store)
        assert other.asked("/a") and other.asked("/b?x=$MINE")
        assert not any({"Authorization", "X-Key"} & request.headers.keys() for request in other.requests)
    assert {"Authorization", "X-Key"} <= site.asked("/own")[0].headers.keys()


def test_an_unset_variable_is_named_and_a_dollar_in_a_path_may_be_the_sites(site, tmp_path):
    store = workspace(tmp_path, site.url("/a?token=$NOT_SET"), site.serve("/$FILE/a", spec_page()))
    assert ["$NOT_SET is not set" in row.error for row in run_once(store).news.failing] == [True]


def test_what_an_earlier_release_logged_is_redacted_and_keeps_its_history(site, tmp_path):
    address = site.serve(f"/zx?token={SECRET}", spec_page(bandwidth="5.2 TB/s"))
    store = workspace(tmp_path, settings=site.notify_settings)
    line = {
        "format": 1,
        "source": address,
        "origin": address,
        "location": address,
        "when": "2026-01-01T00:00:00Z",
    }
    document = line | {"outcome": "document", "sha256": store.keep(spec_page().encode())}
    failure = line | {"outcome": "failed", "error": f"redirected to the front page {address}"}
    store.fetches.path.write_text(f"{json.dumps(document)}\n{json.dumps(failure)}\n")
    visits = {"sources": {str(Address(address)): {address: {"when": line["when"]}}}}
    (tmp_path / "visits.json").write_text(json.dumps(visits))
    with (tmp_path / "specproof.toml").open("a") as settings:
        settings.write(f'[[sources]]\nlocation = "{address}"\n')
    assert SECRET not in specproof("sources", "--format", "json", "-w", tmp_path).out
    run_once(store)
    assert changes(store) == [("4.8", "5.2")]
    assert everything_said(store, site).count(SECRET) == 1 + store.fetches.path.read_text().count(SECRET) == 8


@pytest.mark.parametrize("page", [spec_page(), Reply(status=404)], ids=["found", "missing"])
def test_check_prints_no_secret(site, page):
    site.serve(f"/zx?api_key={SECRET}", page)
    outcome = specproof("check", f"http://ana:{SECRET}@{site.host}/zx?api_key={SECRET}", "--format", "json")
    assert "/zx?api_key=***" in outcome.out and SECRET not in outcome.out + outcome.err


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("https://u:p@ss@h.example/a", "https://***@h.example/a"),
        ("https://h.example/a?key=zx900&utm_source=x", "https://h.example/a?key=zx900"),
        ("https://h.example/a?key=0123456789abcdef", "https://h.example/a?key=***"),
        (
            "https://h.example/a;jsessionid=1?X-Amz-Signature=2",
            "https://h.example/a;jsessionid=***?X-Amz-Signature=***",
        ),
        ("https://h.example/@ana/a?author=ana", "https://h.example/@ana/a?author=ana"),
        ("ssh://git@h.example/a", "ssh://git@h.example/a"),
        ("notes/a?token=1.md", "notes/a?token=1.md"),
    ],
)
def test_an_address_prints_without_its_secret(written, shown):
    assert (str(Address(written)), str(Address(shown))) == (shown, shown)


def test_reports_and_messages_hold_no_path_of_their_sender(site, tmp_path):
    (folder := tmp_path / "home-of-ana" / "sheets").mkdir(parents=True)
    (folder / "cut.pdf").write_bytes(b"%PDF-1.4")
    store = workspace(tmp_path / "workspace", folder, folder / "gone.md", settings=site.notify_settings)
    for bandwidth in ("4.8 TB/s", "5.2 TB/s"):
        (folder / "zx.html").write_text(spec_page(bandwidth=bandwidth))
        run_once(store)
    texts = [path.read_text() for path in store.reports.rglob("*.*")] + [json.dumps(site.notifications)]
    texts += [
        specproof(c, folder, "--format", f).out for c in ("check", "extract") for f in ("html", "markdown")
    ]
    assert all("zx.html" in text for text in texts[-5:])
    assert not [text[:60] for text in texts if "home-of-ana" in text or str(tmp_path) in text]
