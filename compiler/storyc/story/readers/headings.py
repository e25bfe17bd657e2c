"""The ways that a plain script marks a new chapter."""

from __future__ import annotations

import re

# Longer than any title. It also bounds the work done on each line.
_LONGEST_HEADING = 200

_UNITS = "one|two|three|four|five|six|seven|eight|nine"
_NUMBER = (
    r"\d+(?:\.\d+)*[a-z]?|(?=[ivxlc])c{0,3}(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,3})"
    rf"|(?:twen|thir|for|fif)ty(?:[- ](?:{_UNITS}))?|{_UNITS}|ten|eleven|twelve"
    r"|(?:thir|four|fif|six|seven|eigh|nine)teen"
    r"|(?:the )?(?:first|second|third|fourth|fifth|last)"
)
_DIVISION = (
    r"chapter|ch\.|act|scene|part|book|episode|chapitre|acte|kapitel|akt|cap[ií]tulo"
    r"|acto|capitolo|глава|часть|действие|акт|сцена"
)
_NUMBERED = re.compile(
    rf"(?:(?:{_DIVISION}) ?(?:{_NUMBER})(?<! )\b"
    r"|(?:the )?(?:first|second|third|fourth|fifth|last) (?:act|scene)(?=\.?$)"
    r"|(?:the )?(?:prologue|epilogue|interlude|пролог|эпилог)\b|chapter(?=:)"
    r"|第[\d〇一二三四五六七八九十百]+[章話话幕回]|제 ?\d+ ?[장화막])(?P<rest>.*)",
    re.IGNORECASE,
)
_MARKED = re.compile(
    r"#+ (.+?)[ #]*|#+([^\W\d_].*)|={2,}(.+?)=*|[-*~]{3,}(.+?)[-*~]{3,}"
)
_RULE = re.compile(r"(?:[-=*_~#—–─] ?){3,}+")


def heading_in(line: str) -> str | None:
    """Return the chapter's title, if the line is a heading."""
    if len(line) > _LONGEST_HEADING or is_rule(line):
        return None
    if marked := _MARKED.fullmatch(line):
        return "".join(marked.groups("")).strip(" *")
    title = line.strip("*_")
    if title[:1] + title[-1:] in ("[]", "()", "【】"):
        title = title[1:-1].strip()
    numbered = _NUMBERED.fullmatch(title)
    if not numbered:
        return None
    # `Part one of the plan is simple.` is a sentence.
    rest = numbered["rest"].strip()
    if rest and title[0].islower() and rest[0] not in ":：":
        return None
    if rest.lstrip(", ")[:1].islower() or (rest[:1].isalpha() and rest[-1] == "。"):
        return None
    return title.rstrip(":： ")


def is_rule(line: str) -> bool:
    """Whether the line is only a divider, such as `---` or `* * *`."""
    return _RULE.fullmatch(line) is not None
