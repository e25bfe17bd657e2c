import pytest

from storyc_runtime import use


@pytest.fixture(autouse=True)
def no_checker_yet(monkeypatch):
    monkeypatch.delenv("STORYC_CHECKER", raising=False)
    use(None)
    yield
    use(None)
