import pytest

from tests.ports.cases import write_cases


@pytest.fixture(scope="session")
def cases(tmp_path_factory):
    """The file of shared cases, made once for all the evaluators."""
    path = tmp_path_factory.mktemp("ports") / "cases.jsonl"
    write_cases(path)
    return path
