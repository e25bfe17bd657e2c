"""The passages of a Twine story, from Twee 3 or from the HTML that Twine writes."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass

from storyc.story.readers.tidy import one_line
from storyc.story.source import Source

_HEADER = re.compile(r"^::((?:\\.|[^\\\[{\n])*+)(?:\[([^\]\n]*+)\])?.*\n?", re.M)
_ELEMENT = re.compile(r"<tw-(story|passage)data\b([^<>]*+)>([^<]*+)")
_ATTRIBUTE = re.compile(r'(?<![\w-])([\w-]++)="([^"]*+)"')


@dataclass(frozen=True)
class TwinePassage:
    """A passage, and the line where its text begins."""

    source: Source
    line: int
    name: str
    tags: frozenset[str]
    text: str


def passages_in(source: Source) -> Iterator[TwinePassage]:
    """Yield each passage. HTML gives its start and format as Twee's StoryData does."""
    text, line, counted = source.text, 1, 0
    is_html = source.path.suffix.lower().startswith(".htm")
    heads = list((_ELEMENT if is_html else _HEADER).finditer(text))
    story: dict[str, str] = {}
    for head, end in zip(heads, [*(x.start() for x in heads[1:]), None], strict=False):
        begins = head.start(3) if is_html else head.end()
        line, counted = line + text.count("\n", counted, begins), begins
        if is_html:
            given = {k: html.unescape(x) for k, x in _ATTRIBUTE.findall(head[2])}
            if head[1] == "story":
                story = given
                continue
            name, tags = given.get("name", ""), given.get("tags", "")
            body = html.unescape(head[3])
            if given.get("pid") == story.get("startnode"):
                data = f'"start": "{name}", "format": "{story.get("format")}"'
                yield TwinePassage(source, line, "StoryData", frozenset(), data)
        else:
            name, tags = re.sub(r"\\(.)", r"\1", head[1]), head[2] or ""
            body = text[begins:end]
        yield TwinePassage(source, line, one_line(name), frozenset(tags.split()), body)
