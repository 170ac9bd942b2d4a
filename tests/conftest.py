import pytest
from scripted_model import Endpoint
from vendor_site import Site


@pytest.fixture
def site():
    with Site() as site:
        yield site


@pytest.fixture
def endpoint():
    with Endpoint() as running:
        yield running
