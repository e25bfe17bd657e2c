"""`storyc vendor`."""

from pathlib import Path
from typing import Annotated

import typer

from storyc.cli.terminal import printable, warn


def vendor(
    folder: Annotated[
        Path,
        typer.Argument(metavar="DIR", help="The game's folder, where its modules are."),
    ],
) -> None:
    """Copy the runtime into a game, or upgrade the copy. Your edits are kept."""
    from storyc.vendoring import vendor_runtime

    copy = vendor_runtime(folder)
    for name in copy.edited:
        warn(f"{copy.folder / name}: kept as you edited it.")
    outcome = f"Wrote {copy.folder}" if copy.changed else f"{copy.folder} is up to date"
    print(printable(outcome))
