from dataclasses import dataclass

import pytest

from storyc.cli import main

pytest_plugins = ["tests.modelled"]


@dataclass(frozen=True)
class Run:
    exit_code: int
    stdout: str
    stderr: str


@pytest.fixture
def storyc(capsys):
    """Run the command line in this process: `storyc("cast", path, "--json")`."""

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as ended:
            main([str(argument) for argument in arguments])
        return Run(ended.value.code or 0, *capsys.readouterr())

    return run
