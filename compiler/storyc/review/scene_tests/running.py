"""Running scene tests, for the command and for pytest alike."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from storyc.errors import StorycError
from storyc.review.scene_tests.contents import read_contents
from storyc.review.scene_tests.finding import find_files, find_module
from storyc.review.scene_tests.judging import account, failures, idle_lines
from storyc.review.scene_tests.playing import play
from storyc.review.scene_tests.reading import SceneTest, read_tests

Verdict = Literal["passed", "failed", "error"]


@dataclass(frozen=True)
class SceneResult:
    """How one test ended, or why a file could not be read."""

    file: Path
    title: str
    """Empty for a file that could not be read."""
    verdict: Verdict
    report: str
    """What went wrong or, for a test that passed, any warnings."""


def run_scene_tests(
    paths: str | Path | Sequence[str | Path] = ".", modules: str | Path | None = None
) -> Iterator[SceneResult]:
    """Run the tests in these files and folders, yielding each outcome as it comes."""
    given = [paths] if isinstance(paths, str | Path) else paths
    for file in find_files([Path(path) for path in given or ["."]]):
        try:
            tests = read_tests(file)
        except StorycError as error:
            yield SceneResult(file, "", "error", inert(str(error).split("\n")))
        else:
            for test in tests:
                yield run_test(test, None if modules is None else Path(modules))


def run_test(test: SceneTest, modules: Path | None) -> SceneResult:
    """Run one test."""

    def outcome(verdict: Verdict, lines: Iterable[str]) -> SceneResult:
        return SceneResult(test.file, test.title, verdict, inert(lines))

    try:
        module = find_module(test, modules)
        contents = read_contents(module.read_bytes(), str(module))
        played = play(test, module)
    except StorycError as error:
        return outcome("error", str(error).split("\n"))
    except OSError as error:
        return outcome("error", [f"{error.filename}: {error.strerror}."])
    idle = list(idle_lines(test, played, contents))
    failed = list(failures(test, played, contents))
    # Of hand-written code nobody can be sure, so there an idle line only warns.
    if idle and not contents.has_code:
        return outcome("error", idle)
    if failed:
        return outcome("failed", [*failed, *idle, *account(played)])
    return outcome("passed", idle)


def inert(lines: Iterable[str]) -> str:
    """Join lines, spelling out any sign that a terminal would obey or hide."""
    return "\n".join(
        "".join(sign if sign.isprintable() else ascii(sign)[1:-1] for sign in line)
        for line in lines
    )
