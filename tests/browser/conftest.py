import pytest

from tests.support import Server


@pytest.fixture(scope="module")
def shared_server(tmp_path_factory):
    """One server for a whole file of tests that each keep to a game of their own."""
    with Server(tmp_path_factory.mktemp("shared") / "data") as running:
        yield running
    assert "Traceback" not in running.log.read_text(), running.log.read_text()
