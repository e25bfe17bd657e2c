"""`storyc git-setup`, and the merge driver that it names."""

from pathlib import Path

import typer

from storyc.cli.terminal import printable, warn


def git_setup() -> None:
    """Have git merge modules, sidecars and lines with storyc. Run it in each clone."""
    from storyc.module.branches.driver import set_up_git

    path = set_up_git(Path())
    print(printable(f"git now merges modules with storyc. Commit {path}."))


def git_merge(base: Path, ours: Path, theirs: Path, path: Path) -> None:
    """Merge one file for git, and exit with 1 if a conflict is left."""
    from storyc.module.branches.driver import drive

    if not drive(base, ours, theirs, path, warn):
        raise typer.Exit(1)
