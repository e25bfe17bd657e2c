"""Exchanges: the statements that show a voice, and instruct nobody."""

from __future__ import annotations


class Exchange(str):
    """An example. As text it says so, for a game that writes its own prompt."""

    lines: tuple[str, ...]
    """One action each, the character's reply last."""


def exchange(*lines: str) -> Exchange:
    """Mark lines of the script, the character's reply last, as an example."""
    if not lines or not all(isinstance(line, str) for line in lines):
        raise TypeError('Give exchange() lines, such as "Tib: Why?", "Odo: Rust."')
    made = Exchange("Example: " + " ".join(f"“{line}”" for line in lines))
    made.lines = lines
    return made
