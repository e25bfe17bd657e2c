"""The words of a game script's line, less its markup."""

from __future__ import annotations

import re

from storyc.story.readers.labels import split_label
from storyc.story.readers.speakers import given_speakers
from storyc.story.readers.tidy import one_line

_RENPY = re.compile(
    r"""
      \\u(?P<code>[0-9a-fA-F]{4}) | \\(?P<escaped>.) | (?P<doubled>\{\{|\[\[|%%|【【)
    | \{(?P<unseen>rt|art|alt)\}[^{}]*+\{/(?P=unseen)\}
    | \{(?P<tag>[^{}]*+)\}
    | \[(?P<variable>[\w.]++)[!:][^\[\]]*+\]
    | 【(?P<base>[^【】｜|]++)[｜|][^【】]*+】
    """,
    re.VERBOSE | re.DOTALL,
)
_RENPY_GAP = re.compile(r"(?:p|space|vspace)(?:=|$)")

_YARN = re.compile(
    r"""
      \\(?P<escaped>.)
    | \[nomarkup\](?P<raw>(?:(?!\[/?nomarkup\]).)*+)\[/nomarkup\]
    | \[(?P<tag>\s*+(?:/\s*+\w*+\s*+|\w++(?:\s*+/?\s*+|[^\[\]=]*+=[^\[\]]*+)))\]
    """,
    re.VERBOSE,
)
_YARN_PROPERTY = re.compile(r'\b(\w++)\s*+=\s*+(?:"([^"]*+)"|([^\s/]++))')
_NAME_VARIABLE = re.compile(r"\{\s*+\$?([\w.]++)\s*+\}")
# The tags that Unity and its text animators draw, which Yarn and ink pass through.
_EFFECTS = re.compile(
    r"[bius]|br|color|size|font|sprite|style|link|mark|su[bp]|align|alpha|nobr|page"
    r"|shake|wave|wiggle|bounce|rainb|rainbow|dangle|fade|swing|waitinput|#\w+|\?\w+"
)
_RICH_TEXT = re.compile(r"<(/?)([#?]?\w[\w-]*+|(?<=/))([ =][^<>]*+)?/?>")
_BBCODE = re.compile(r"\[(/?)(\w++)(?:[ =][^\[\]]*+)?\]")
_NUMBERED_NAME = re.compile(r"([^\W\d]\w*+):(\d.*)")


def without_rich_text(text: str) -> str:
    """Return the text on one line, less tags such as `<i>`, but not a `<sigh>`."""
    closed = {name for slash, name, _ in _RICH_TEXT.findall(text) if slash}

    def shown(tag: re.Match[str]) -> str:
        name = tag[2].lower()
        is_tag = tag[2] in closed or "=" in tag[0] or _EFFECTS.fullmatch(name)
        return " " if name == "br" else "" if is_tag else tag[0]

    return one_line(_RICH_TEXT.sub(shown, text))


def without_bbcode(text: str) -> str:
    """Return the text less pairs of tags such as `[wave]` and `[/wave]`."""
    closed = {name for slash, name in _BBCODE.findall(text) if slash}
    return _BBCODE.sub(lambda tag: "" if tag[2] in closed else tag[0], text)


def renpy_text(text: str) -> str:
    """Return what a Ren'Py string shows. A `[variable]` stays as it is written."""
    return one_line(_RENPY.sub(_renpy_piece, text))


def _renpy_piece(found: re.Match[str]) -> str:
    if found["code"]:
        return chr(int(found["code"], 16))
    if found["escaped"]:
        return " " if found["escaped"] in "nt" else found["escaped"]
    if found["doubled"]:
        return found["doubled"][0]
    if found["variable"]:
        return f"[{found['variable']}]"
    return found["base"] or (" " if _RENPY_GAP.match(found["tag"] or "") else "")


def yarn_text(text: str) -> str:
    """Return what a Yarn line shows, label and all. An `{$expression}` stays."""
    return without_rich_text(_YARN.sub(_yarn_piece, text))


def _yarn_piece(found: re.Match[str]) -> str:
    tag = (found["tag"] or "").strip()
    values: dict[str, str] = {key: a or b for key, a, b in _YARN_PROPERTY.findall(tag)}
    if tag.startswith(("select ", "plural ", "ordinal ")):
        value = values.pop("value", "")
        return values.get("other", next(iter(values.values()), "")).replace("%", value)
    if tag.startswith("character ") and tag.endswith("/") and "name" in values:
        return f"{values['name']}: "
    return found["escaped"] or found["raw"] or ""


def yarn_label(text: str) -> tuple[str, str] | None:
    """Return a Yarn line's label and the plain words after it, if it has a label."""
    before, colon, _ = text.partition(":")
    if colon and before.endswith("\\"):
        return None
    numbered = _NUMBERED_NAME.fullmatch(shown := yarn_text(text))
    return (numbered[1], numbered[2]) if numbered else split_label(shown)


def yarn_line(text: str) -> tuple[tuple[str, ...], str]:
    """Return who speaks a line of a Yarn string table, and its plain words."""
    label, speech = yarn_label(text) or ("", "")
    label = _NAME_VARIABLE.sub(r"\1", label)
    speakers = given_speakers([label]) if speech else {}
    return (speakers[label], speech) if label in speakers else ((), yarn_text(text))
