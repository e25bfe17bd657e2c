"""The words of a Godot line, less its BBCode and the add-ons' own tags."""

from __future__ import annotations

import re

from storyc.story.readers.tidy import one_line

# What stands between a tag's brackets. An expression there may index a list.
IN_TAG = r"(?:[^\[\]]|\[[^\[\]]*+\])*+"
_PIECE = re.compile(
    rf"""
      \\(?P<escaped>[\W_n])
    | \[img\b[^\[\]]*+\][^\[\]]*+\[/img\]
    | \[(?:\#|ID:|\$>|/|(?:do!?|set|if)\ ){IN_TAG}\]
    | \[(?P<name>\w++\+?)(?P<rest>{IN_TAG})\]
    """,
    re.VERBOSE,
)
_CLOSING = re.compile(r"\[/(\w++)\]")
_SHOWN = {"lb": "[", "rb": "]", "br": " ", "n": " ", "n+": " ", "p": " "}
# Godot shows a tag that it does not know, so `[sighs]` is part of the line.
_TAG = re.compile(
    "[bius]|code|center|left|right|fill|indent|url|[uo]l|wave|shake|tornado|fade|mood"
    "|rainbow|pulse|wait|next|l?speed|pause|portrait|aa|nr?s|input|signal"
)


def plain_text(text: str) -> str:
    """Return what a line shows. A `{variable}` stays as it is written."""
    closed = set(_CLOSING.findall(text))

    def shown(piece: re.Match[str]) -> str:
        if escaped := piece["escaped"]:
            return " " if escaped == "n" else escaped
        name = piece["name"]
        if not name or name in closed or "=" in piece["rest"]:
            return _SHOWN.get(name, "")
        if piece["rest"]:
            return piece[0]
        return _SHOWN.get(name, "" if _TAG.fullmatch(name) else piece[0])

    return one_line(_PIECE.sub(shown, text))
