"""Declaring an option in one line."""

from typing import Any

import typer


def option(name: str, metavar: str | None, text: str, **more: Any) -> Any:
    """Return an option with this name, placeholder and help."""
    return typer.Option(name, metavar=metavar, help=text, **more)
