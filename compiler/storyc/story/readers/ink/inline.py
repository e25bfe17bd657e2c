"""What lies within one line of ink: escapes, tags and `{alternatives|like these}`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from storyc.story.readers.flow import check_nesting
from storyc.story.readers.markup import without_bbcode, without_rich_text
from storyc.story.source import Source

# An escaped mark waits in a private-use plane, where no pattern takes it for syntax.
_HIDDEN = 0xF0000
_SHOWN = {_HIDDEN + code: code for code in range(128)}
_ESCAPE = re.compile(r"\\([ -~])")
_TAG = re.compile(r"(?<!=)#(?:\{[^{}]*+\}|(?<=\S)\[[^\[\]]*+\]|(?!->)[^#\[\]|{}])*+")
_BRACE = re.compile(r"[{}]")
_MARK = re.compile(r"[{}:]|\|\|?")
SEQUENCE = re.compile(r"\s*+(?:(?:stopping|cycle|shuffle|once)\s*+)++:")


def hide_escapes(text: str) -> str:
    """Put each escaped mark out of the way, until `shown` brings it back."""
    return _ESCAPE.sub(lambda mark: chr(_HIDDEN + ord(mark[1])), text)


def shown(text: str) -> str:
    """Return words as the player sees them."""
    return without_rich_text(without_bbcode(text.replace("<>", "").translate(_SHOWN)))


def split_tags(text: str) -> tuple[str, list[str]]:
    """Return the line, with its escapes hidden, and apart from it its tags."""
    text = hide_escapes(text)
    return _TAG.sub("", text).strip(), [shown(tag[1:]) for tag in _TAG.findall(text)]


def split_blocks(text: str, source: Source, number: int) -> Iterator[str]:
    """Cut a line at each brace whose partner is on another line, and yield it too."""
    opened: list[int] = []
    cuts: list[int] = []
    for brace in _BRACE.finditer(text):
        if brace[0] == "{":
            opened.append(brace.start())
            check_nesting(len(opened), source, number)
        elif opened:
            opened.pop()
        else:
            cuts.append(brace.start())
    start = 0
    for cut in cuts + opened:
        yield from (text[start:cut].strip(), text[cut])
        start = cut + 1
    yield text[start:].strip()


def groups(text: str) -> Iterator[tuple[int, int]]:
    """Yield where each outermost `{...}` starts and ends."""
    depth = start = 0
    for brace in _BRACE.finditer(text):
        if brace[0] == "{":
            start = start if depth else brace.start()
            depth += 1
        elif depth:
            depth -= 1
            if not depth:
                yield start, brace.end()


def alternatives(group: str) -> list[str]:
    """Return the texts that a `{...}` chooses among: none if it prints a value."""
    return choosing(group)[1]


def choosing(group: str) -> tuple[str, list[str]]:
    """Return the condition of a `{...}`, if it has one, and its alternatives."""
    inner = group[1:-1].strip()
    marked = inner.startswith(("&", "~", "!", "$"))
    depth, colon = 0, None
    bars: list[int] = []
    for mark in _MARK.finditer(inner):
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
        if depth:
            continue
        if mark[0][0] == "|":
            bars += range(*mark.span())
        elif mark[0] == ":" and colon is None:
            colon = mark.start()
    is_condition = (
        colon is not None
        and not (marked and bars)
        and "|" not in inner[:colon].replace("||", "")
    )
    start = colon + 1 if is_condition and colon is not None else int(marked)
    if not is_condition and not marked and "|" not in inner.replace(" || ", ""):
        return "", []
    ends = [bar for bar in bars if bar >= start]
    starts = [start, *(bar + 1 for bar in ends)]
    texts = [inner[a:b] for a, b in zip(starts, [*ends, len(inner)], strict=True)]
    return inner[:colon] if is_condition and not SEQUENCE.match(inner) else "", texts


def first_reading(text: str, conditions: list[str]) -> str:
    """Return the text with each `{...}` in its first wording. Add its conditions."""
    parts, done = [], 0
    for start, end in groups(text):
        condition, options = choosing(text[start:end])
        worded = [x.partition("->")[0] if "{" not in x else x for x in options]
        chosen = next((option for option in worded if option.strip()), "")
        if condition and chosen:
            conditions.append(condition if worded[0].strip() else f"not ({condition})")
        parts += [
            text[done:start],
            first_reading(chosen, conditions) if options else text[start:end],
        ]
        done = end
    return "".join([*parts, text[done:]])
