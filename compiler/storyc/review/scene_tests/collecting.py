"""Scene tests as pytest's items."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path
from typing import Any

import pytest

from storyc.errors import StorycError
from storyc.review.scene_tests.reading import SceneTest, read_tests
from storyc.review.scene_tests.running import inert, run_test


class ScenesFile(pytest.File):
    """A `.scenes` file."""

    def collect(self) -> Iterator[pytest.Item]:
        # Named as `storyc test` would name it, so that the two say the same.
        file = self.path
        if file.is_relative_to(Path.cwd()):
            file = file.relative_to(Path.cwd())
        try:
            tests = read_tests(file)
        except StorycError as error:
            raise self.CollectError(inert(str(error).split("\n"))) from None
        for test in tests:
            yield SceneItem.from_parent(self, name=inert([test.title]), test=test)


class SceneItem(pytest.Item):
    """One scene test."""

    def __init__(self, *, test: SceneTest, **node: Any) -> None:
        super().__init__(**node)
        self._test = test
        self._folder = Path.cwd()

    def runtest(self) -> None:
        # Another test may have moved away from where the paths start.
        with chdir(self._folder):
            outcome = run_test(self._test, self.config.getoption("storyc_modules"))
        if outcome.verdict != "passed":
            pytest.fail(outcome.report, pytrace=False)
        if outcome.report:
            warnings.warn_explicit(
                outcome.report, UserWarning, str(self.path), self._test.line
            )

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self._test.line - 1, self.name
