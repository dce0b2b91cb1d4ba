import pytest


@pytest.fixture
def acme(serve):
    server = serve("ACME")
    server.otherwise = b"data"
    return server
