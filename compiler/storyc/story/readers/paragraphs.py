"""The paragraphs of Markdown or plain text, without their markup."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

from storyc.errors import StorycError
from storyc.story.profile import Paragraph
from storyc.story.readers.tidy import one_line
from storyc.story.source import Source

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

# The parser drops whatever lies deeper than this, without a word.
_DEEPEST = 20
# No editor wraps text at a narrower column.
_WRAPPED = 50
_LONGEST_HEADING = 80
_FRONT_MATTER = re.compile(r"\A---\n((?:.+\n)+?)---$", re.MULTILINE)
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->|\{\{//[^{}]*\}\}", re.DOTALL)
_OWN_ROW = re.compile(r"[A-Z][\w /-]{0,24}: |[•\[]|.*(?:\||->|→)")


def title_of(text: str) -> str:
    """Return the heading that the text opens with, if it is of the first rank."""
    tokens = _markdown().parse(_FRONT_MATTER.sub("", text))
    return _plain(tokens[1]) if tokens and tokens[0].tag == "h1" else ""


def paragraphs_in(text: str, source: Source, line: int = 1) -> list[Paragraph]:
    """Return each paragraph, list and table, under its nearest heading."""
    if _COMMENT.search(text):
        source.note(line, "comments are not compiled.")
    text = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
    tokens = _markdown().parse(_FRONT_MATTER.sub(r"\n\1", text))
    paragraphs, heading = [], ""
    blocks = list(_blocks(tokens))
    for place, block in enumerate(blocks):
        start = line + (block[0].map or [0])[0]
        if max(token.level for token in block) >= _DEEPEST - 1:
            raise StorycError(
                f"{source.file}:{start}: lists or quotations are nested too deep. "
                "Write them flatter."
            )
        if block[0].type != "heading_open":
            if body := "\n".join(_rows(block)):
                paragraphs.append(Paragraph(body, heading, start))
            continue
        heading = _plain(block[1])
        after = blocks[place + 1][0] if place + 1 < len(blocks) else None
        bare = not after or (after.type == "heading_open" and after.tag <= block[0].tag)
        # A rule of dashes under a paragraph makes a heading of it.
        if heading.endswith((".", "!")) or len(heading) > _LONGEST_HEADING:
            paragraphs.append(Paragraph(heading, "", start))
            heading = ""
        elif bare and heading:
            source.note(start, f"nothing is written under “{heading:.60}”.")
    return paragraphs


@cache
def _markdown() -> MarkdownIt:
    from markdown_it import MarkdownIt

    # Tags and "[Mara]: captain" are a writer's text here, and must not vanish.
    options = {"html": False, "maxNesting": _DEEPEST}
    return MarkdownIt("commonmark", options).disable("reference")


def _blocks(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    block = []
    for token in tokens:
        block.append(token)
        if token.level == 0 and token.nesting <= 0:
            yield block
            block = []


def _rows(block: Sequence[Token]) -> Iterator[str]:
    marker = ""
    for token in block:
        if token.type == "list_item_open":
            marker = f"{' ' * (token.level - 1)}- "
        elif token.type in ("inline", "fence", "code_block"):
            text = _plain(token, "\n") if token.children else token.content
            for row in _unwrapped(text):
                yield marker + row
                marker = ""


def _plain(token: Token, line_break: str = " ") -> str:
    parts = (
        line_break if each.type.endswith("break") else each.content
        for each in token.children or ()
    )
    text = "".join(parts)
    return one_line(text) if line_break == " " else text


def _unwrapped(text: str) -> list[str]:
    """Join the lines that only an editor's margin has parted."""
    rows: list[str] = []
    last = ""
    for row in filter(None, map(one_line, text.split("\n"))):
        runs_on = row[0].islower() or len(last) >= _WRAPPED or last.endswith((".", ","))
        if rows and runs_on and not _OWN_ROW.match(row) and last[-1] not in "]|":
            rows[-1] += f" {row}"
        else:
            rows.append(row)
        last = row
    return rows
