from pathlib import Path

from tests.ports.cases import disagreements

DRIVER = Path(__file__).with_name("driver.js")


def test_javascript_agrees_with_python_on_every_case(cases, tmp_path):
    assert disagreements(["node", DRIVER], cases, tmp_path / "results")[:1] == []
