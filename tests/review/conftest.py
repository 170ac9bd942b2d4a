import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from review_desk import visiting

from specproof.flows.run import run_once
from specproof.flows.workspace.demo import demo_store
from specproof.store import Store

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def pristine_demo(tmp_path_factory):
    store = demo_store(tmp_path_factory.mktemp("review") / "demo")
    run_once(store)
    return store


@pytest.fixture
def demo(pristine_demo, tmp_path):
    """A copy that a test may decide in."""
    return Store.open(shutil.copytree(pristine_demo.root, tmp_path / "demo"))


@pytest.fixture
def visitor(demo):
    with visiting(demo) as visitor:
        yield visitor


@pytest.fixture(scope="session")
def reader(pristine_demo):
    """For tests that write nothing."""
    with visiting(pristine_demo) as visitor:
        yield visitor


@pytest.fixture(scope="module")
def browser():
    executable = next(filter(None, map(shutil.which, BROWSERS)), None)
    if executable is None:
        pytest.skip("no Chromium on the PATH; .ci/run installs it")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)


@pytest.fixture
def page(browser):
    """Fails a test on any script error, refused resource or message box."""
    page, faults = browser.new_page(viewport={"width": 1300, "height": 800}), []
    page.on("pageerror", faults.append)
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    yield page
    page.close()
    # A test's server stops before its page, which may still be loading pictures.
    assert not [fault for fault in faults if "ERR_CONNECTION_REFUSED" not in str(fault)]
