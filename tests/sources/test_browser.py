"""`add --browser`, in real Chromium."""

import json
import shutil
from contextlib import closing

import httpx
import pytest
from commands import specproof
from vendor_site import Reply, changes, current, spec_pdf, workspace

from specproof.facts.errors import DocumentError
from specproof.facts.limits import Limits
from specproof.facts.settings import FetchSettings, Source
from specproof.flows.run import run_once
from specproof.sources.addresses import Guard
from specproof.sources.browser import PROGRAMS, Browser
from specproof.sources.fetching import Fetcher

pytestmark = pytest.mark.skipif(
    not any(map(shutil.which, PROGRAMS)), reason="no Chromium on the PATH; .ci/run installs it"
)

HTML = {"Content-Type": "text/html"}
SCRIPT = """
const table = rows =>
  `<table>${Object.entries(rows).map(([k, v]) => `<tr><td>${k}<td>${v}`).join('')}</table>`;
const load = async name => table(await (await fetch(`/api/${name}`, {method: 'POST', body: '{}'})).json());
async function draw(tab, open) {
  root.innerHTML = `<h1>ZX900 accelerator</h1><p hidden>${Math.random()}</p>
    <div role=tablist>${['Memory', 'Power'].map(name =>
      `<button role=tab onclick="draw('${name}', ${open})">${name}</button>`).join('')}</div>
    <div role=tabpanel>${await load(tab)}</div>
    <h3><button aria-expanded=${open} onclick="draw('${tab}', ${!open})">Clocks</button></h3>
    ${open ? `<div>${await load('Clocks')}</div>` : ''}
    <a role=tab href=/elsewhere>Buy</a><x-more></x-more>`;
  document.querySelector('x-more').attachShadow({mode: 'open'}).innerHTML = table({'L2 cache': '64 MB'});
}
setTimeout(() => draw('Memory', false), 300);
"""


def shell(script):
    return Reply(
        f"<!doctype html><html><body><div id=root></div><script>{script}</script></body></html>", headers=HTML
    )


def serve_application(site, bandwidth):
    rows = {
        "Memory": {"Memory capacity": "192 GB", "Memory bandwidth": bandwidth},
        "Power": {"Maximum power": "700 W"},
        "Clocks": {"Boost clock": "2.1 GHz"},
    }
    site.pages |= {f"/api/{name}": json.dumps(figures) for name, figures in rows.items()}
    site.serve("/app.js", Reply(SCRIPT, headers={"Content-Type": "text/javascript"}))
    page = "<!doctype html><html><body><div id=root></div><script src=/app.js></script></body></html>"
    return site.serve("/zx900", Reply(page, headers=HTML))


def rendered(address, transport=None, guard=None, megabytes=1, **settings):
    fetcher = Fetcher(Limits(max_megabytes=megabytes), FetchSettings(retries=0, **settings), transport, guard)
    with closing(fetcher), closing(Browser(fetcher)) as browser:
        return browser.render(fetcher.get(address)).content.decode()


def test_a_shell_names_the_remedy_and_is_then_read_with_its_tabs_and_accordions_open(site, tmp_path):
    address = serve_application(site, "4.8 TB/s")
    store = workspace(tmp_path, address)
    assert "--browser" in run_once(store).news.failing[0].error
    specproof(
        "add", address, site.serve("/qr.pdf", spec_pdf("QR70", "9.6 TB/s")), "--browser", "-w", tmp_path
    )
    assert run_once(store).news.failing == ()
    facts = store.results.facts(subject_id="zx900").items
    assert sorted(fact.text for fact in facts) == ["192 GB", "2.1 GHz", "4.8 TB/s", "64 MB", "700 W"]
    assert not site.asked("/elsewhere")
    assert all(request.headers["User-Agent"].startswith("specproof") for request in site.requests)

    serve_application(site, "5.2 TB/s")
    run_once(store)
    assert (changes(store), current(store)) == ([("4.8", "5.2")], ["5.2", "9.6"])
    assert b"<script" not in store.snapshot(store.fetches.read()[-1].sha256)


NESTED = """
const rows = async name => (await fetch(`/api/${name}`)).text();
async function draw(tab, open, more) {
  const fold = async name => `<h2><button aria-expanded=${name === open}
    onclick="draw('${tab}', '${name}', ${more})">${name}</button></h2>
    ${name === open ? `<div>${await rows(tab + name)}</div>` : ''}`;
  root.innerHTML = `<h1>Accelerators</h1><div role=tablist>${['ZX900', 'ZX950'].map(name =>
      `<button role=tab onclick="draw('${name}', '', ${more})">${name}</button>`).join('')}</div>
    <div role=tabpanel>${await fold('Memory')}${await fold('Power')}</div><h2>QR70</h2>
    ${more ? await rows('More') : `<button onclick="draw('${tab}', '', true)">Show all specs</button>`}`;
}
draw('ZX900', '', false);
"""


def test_accordions_within_tabs_are_read_and_a_request_that_fails_withdraws_nothing(site, tmp_path):
    rows = {
        "ZX900Memory": ("Memory capacity", "192 GB"),
        "ZX900Power": ("Maximum power", "700 W"),
        "ZX950Memory": ("Memory capacity", "288 GB"),
        "ZX950Power": ("Maximum power", "900 W"),
        "More": ("Memory capacity", "96 GB"),
    }
    site.pages = {f"/api/{at}": "<table><tr><td>{}<td>{}</table>".format(*row) for at, row in rows.items()}
    store = workspace(tmp_path, Source(location=site.serve("/family", shell(NESTED)), browser=True))
    run_once(store)
    facts = store.results.facts().items
    assert sorted((fact.subject, fact.text) for fact in facts) == sorted(
        ("QR70" if at == "More" else at[:5], figure) for at, (_, figure) in rows.items()
    )
    site.serve("/api/ZX950Power", Reply(status=503))
    (source,) = run_once(store).news.failing
    assert "4 of its 5 figures" in source.error and "ZX950Power did not load (HTTP 503" in source.error
    assert store.results.facts().items == facts


def test_robots_txt_holds_for_what_a_page_loads_and_the_browser_has_no_network_of_its_own(site):
    site.pages = {
        "/robots.txt": "User-agent: *\nDisallow: /private",
        "/private": "secret",
        "/moved": Reply(status=302, headers={"Location": "/private"}),
        "/open": "public",
    }
    script = f"""
    for (const path of ['/private', '/moved', '/open'])
        fetch(path).then(r => r.text()).then(t => root.append(t));
    new WebSocket('ws://{site.host}/socket');
    new Worker(URL.createObjectURL(new Blob(["new WebSocket('ws://{site.host}/worker')"])));
    navigator.serviceWorker.register('/service.js');
    root.insertAdjacentHTML('afterend',
        '<img src=/picture><iframe src=/frame></iframe><link rel=prefetch href=/ahead>');
    window.open('/popup');
    """
    page = rendered(site.serve("/page", shell(script)))
    assert "public" in page and "secret" not in page
    assert {request.path for request in site.requests} == {"/robots.txt", "/page", "/moved", "/open"}


def test_a_public_page_loads_nothing_private():
    """On a mock transport and a mock resolver: nothing here leaves the process."""
    asked = set()

    def answer(request):
        asked.add(request.url.host)
        script = "for (const host of ['wiki.example', 'cdn.example']) fetch(`https://${host}/x`)"
        return httpx.Response(200, headers=HTML, stream=httpx.ByteStream(shell(script).body.encode()))

    guard = Guard(lambda host: ["10.0.0.5" if host == "wiki.example" else "93.184.216.34"])
    rendered("https://vendor.example/a", httpx.MockTransport(answer), guard, delay_seconds=0)
    assert asked == {"vendor.example", "cdn.example"}


@pytest.mark.parametrize(
    ("script", "settings", "cause"),
    [
        ("while (true);", {"total_seconds": 4}, "fetch.total_seconds"),
        ("for (let n = 0; n < 3; n++) fetch('/large')", {}, "limits.max_megabytes"),
        ("", {"chromium": "/nowhere/chromium"}, "/nowhere/chromium"),
    ],
)
def test_a_page_past_a_limit_is_refused(site, script, settings, cause):
    site.serve("/large", bytes(400_000))
    with pytest.raises(DocumentError, match=cause):
        rendered(site.serve("/page", shell(script)), **settings)
