import shutil

import pytest
from review_desk import visiting

from specproof.flows.run import run_once
from specproof.flows.workspace.demo import demo_store
from specproof.store import Store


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
