import pytest

from storyc_runtime import choice, discovery


@pytest.fixture(autouse=True)
def no_checker_yet(monkeypatch):
    monkeypatch.delenv("STORYC_CHECKER", raising=False)
    monkeypatch.setattr(choice, "_calls", ())
    monkeypatch.setattr(discovery, "_loaded", {})
