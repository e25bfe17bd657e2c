import pytest

from storyc.errors import StorycError
from storyc.story import read_story


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Write a file and read it as a story."""
    monkeypatch.chdir(tmp_path)

    def run(content, name="story.txt"):
        data = content if isinstance(content, bytes) else content.encode()
        (tmp_path / name).write_bytes(data)
        return read_story(name)

    return run


@pytest.fixture
def refusal(read):
    """Write a file and return the message that refuses it."""

    def run(content, name="story.txt"):
        with pytest.raises(StorycError) as raised:
            read(content, name)
        return str(raised.value)

    return run
