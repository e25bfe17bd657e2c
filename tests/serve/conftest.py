import pytest

from tests.chat_server import fresh_replies  # noqa: F401
from tests.serve.stage import serving, write


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "people"
    folder.mkdir()
    write(folder, "Mara")
    write(folder, "Odo")
    return folder


@pytest.fixture
def client(folder):
    with serving(folder) as client:
        yield client
