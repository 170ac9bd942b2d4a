import pytest
from bs4 import BeautifulSoup
from commands import specproof
from review_desk import visiting, workspace_of

from specproof.review.access import Access
from specproof.review.forms import local_address

TOKEN = "correct horse battery"


@pytest.fixture
def finding(demo):
    return demo.results.findings().items[0].id


@pytest.mark.parametrize(
    "host", ["rebound.example", "localhost.example", "127.0.0.1.example:80", "a@localhost", "["]
)
def test_a_foreign_host_header_gets_nothing(reader, host):
    for path in ("/", "/api/facts"):
        assert reader.get(path, headers={"Host": host}).status_code == 400


@pytest.mark.parametrize("host", ["localhost:8642", "LOCALHOST", "127.0.0.1:1", "[::1]:8642"])
def test_loopback_names_are_served(reader, host):
    assert reader.get("/", headers={"Host": host}).status_code == 200


def test_only_the_apps_own_form_can_write(demo, visitor, finding):
    refused = [
        visitor.decide("dismiss", finding, key=""),
        visitor.decide("dismiss", finding, key="guessed é"),
        visitor.decide("dismiss", finding, headers={"Origin": "https://other.example"}),
        visitor.decide("dismiss", finding, headers={"Origin": "http://127.0.0.1:1"}),
        visitor.decide("dismiss", finding, headers={"Origin": "null"}),
        visitor.decide("dismiss", finding, headers={"Sec-Fetch-Site": "same-site"}),
    ]
    assert {response.status_code for response in refused} == {403}
    assert visitor.decide("dismiss", finding, headers={"Host": "rebound.example"}).status_code == 400
    assert visitor.decide("dismiss", finding, reason="x" * 300_000).status_code == 413
    assert demo.decisions.read() == []
    own = {"Origin": str(visitor.base_url).rstrip("/"), "Sec-Fetch-Site": "same-origin"}
    assert visitor.decide("dismiss", finding, headers=own).status_code == 303
    assert len(demo.decisions.read()) == 1


@pytest.mark.parametrize(
    "address", ["https://other.example/", "//other.example", "/\\other.example", "/\t/x", ""]
)
def test_a_form_never_leads_to_another_site(address):
    assert local_address(address) == "/"


def test_every_response_forbids_inline_and_outside_code(reader):
    for path in ("/", "/nowhere", "/api/facts", "/static/app.js"):
        policy = reader.get(path).headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy
        assert "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy


@pytest.mark.parametrize(
    "option", [("--host", "0.0.0.0"), ("--host", ""), ("--allow-host", "review.example")]
)
def test_serving_beyond_loopback_needs_a_token(pristine_demo, monkeypatch, option):
    monkeypatch.delenv("SPECPROOF_TOKEN", raising=False)
    result = specproof("review", "-w", pristine_demo.root, *option)
    assert result.status == 2
    assert "needs a token" in result.err


def test_with_a_token_nothing_is_shown_without_it(pristine_demo):
    with visiting(pristine_demo, Access.for_address("127.0.0.1", TOKEN, ["review.example"])) as visitor:
        for path in ("/", "/api/facts", "/openapi.json", "/facts.csv", "/?token=wrong", "/?token="):
            response = visitor.get(path)
            assert (response.status_code, "MI455X" in response.text) == (401, False)
        assert visitor.post("/sign-in", data={"token": "wrong"}).status_code == 401
        bearer = {"Authorization": f"Bearer {TOKEN}"}
        assert visitor.get("/api/facts", headers=bearer).json()["facts"]
        assert visitor.get("/", headers={**bearer, "Host": "review.example"}).status_code == 200
        assert visitor.get("/", headers={**bearer, "Host": "rebound.example"}).status_code == 400

        signed_in = visitor.post("/sign-in", data={"token": TOKEN, "back": "/products"})
        assert signed_in.headers["Location"] == "/products"
        assert "HttpOnly" in signed_in.headers["Set-Cookie"]
        assert "MI455X" in visitor.page("/products").text

        visitor.cookies.clear()
        assert visitor.get("/", params={"token": TOKEN, "q": "a"}).headers["Location"] == "/?q=a"
        assert visitor.get("/").status_code == 200


def test_a_shared_link_survives_signing_in_and_each_app_has_its_own_session(pristine_demo):
    first, second = (Access.for_address("127.0.0.1", TOKEN) for _ in range(2))
    with visiting(pristine_demo, first) as visitor, visiting(pristine_demo, second) as other:
        link = "/compare?product=MI455X&product=Rubin"
        form = BeautifulSoup(visitor.get(link).text, "lxml").form
        assert len(visitor.submit(form, token=TOKEN).select_one(".compare").select("thead th")) == 3
        visitor.get(other.base_url, params={"token": TOKEN})
        assert [visitor.get(each.base_url).status_code for each in (visitor, other)] == [200, 200]
        copied = dict(visitor.cookies)
        visitor.post(visitor.page("/").select_one("header form")["action"])
        visitor.cookies.update(copied)
        assert [visitor.get(each.base_url).status_code for each in (visitor, other)] == [401, 200]


def test_a_stored_page_is_never_served_as_html(tmp_path):
    vendor = tmp_path / "kt300.html"
    vendor.write_text(
        "<h1>KT300</h1><script>steal()</script><p onclick='steal()'>The KT300 has a TDP of 700 W.</p>"
    )
    store = workspace_of(tmp_path, vendor)
    (document,) = store.results.documents()
    with visiting(store) as visitor:
        shown = visitor.get(f"/documents/{document.id}").text
        download = visitor.get(f"/documents/{document.id}/snapshot")
    assert "700 W</mark>" in shown
    assert "steal()" not in shown
    assert download.content == vendor.read_bytes()
    assert download.headers["Content-Type"] == "application/octet-stream"
    assert download.headers["Content-Disposition"] == f'attachment; filename="{document.id}.txt"'
    assert "sandbox" in download.headers["Content-Security-Policy"]


def test_a_decision_sent_while_signed_out_is_said_to_be_unrecorded(pristine_demo):
    with visiting(pristine_demo, Access.for_address("127.0.0.1", TOKEN)) as visitor:
        came_from = {"Referer": str(visitor.base_url.join("/?q=rubin"))}
        page = BeautifulSoup(visitor.post("/decisions", headers=came_from).text, "lxml")
    assert "nothing was recorded" in page.select_one("[role=alert]").text
    assert page.select_one("[name=back]")["value"] == "/?q=rubin"
