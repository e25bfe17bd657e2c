"""The pytest plugin. Every project's pytest loads it, so it imports next to nothing."""

from __future__ import annotations

from pathlib import Path

import pytest

from storyc.review.scene_tests import SUFFIX


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("storyc").addoption(
        "--storyc-modules",
        type=Path,
        metavar="FOLDER",
        help=f"the folder of the character modules that *{SUFFIX} files test",
    )


def pytest_collect_file(
    file_path: Path, parent: pytest.Collector
) -> pytest.Collector | None:
    if file_path.suffix.lower() != SUFFIX or file_path.name.startswith("."):
        return None
    from storyc.review.scene_tests.collecting import ScenesFile

    return ScenesFile.from_parent(parent, path=file_path)
