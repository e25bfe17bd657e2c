"""Yarn Spinner scripts, from version 1 to 3."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from storyc.errors import StorycError
from storyc.story.readers.flow import BranchLine, ScriptFlow, is_empty, no_speakers
from storyc.story.readers.markup import yarn_label, yarn_text
from storyc.story.readers.tidy import one_line
from storyc.story.source import Source
from storyc.story.storyline import Action

_HEADER = re.compile(r"(\w++)\s*+:(.*)")
_PIECE = re.compile(
    r"""
      <<(?P<command>(?:(?!<<|>>).)*+)>>
    | \[\[(?P<link>[^\[\]]++)\]\]
    | (?P<comment>//.*) | (?P<tag>\#[^\s<]*+)
    | (?P<words>(?:\\. | :// | ="?\# | \{[^{}]*+\} | (?!<<|\[\[|//)[^\#])++ | .)
    """,
    re.VERBOSE,
)
_COMMAND = re.compile(r"\s*+(\w*+)(.*)")
_OPTION, _LINE_GROUP = "->", "=>"
_BRANCHES = ("else", "elseif", "endif", "endonce")


@dataclass
class _YarnBlock:
    """An open `<<if>>`, or a group of options with their marker and indent."""

    number: int
    marker: str = ""
    indent: int = 0
    optional: bool = False


def read(sources: Sequence[Source]) -> list[Action]:
    """Return the lines of all the nodes in these files."""
    flow = ScriptFlow()
    for source in sources:
        if not is_empty(source):
            for title, body in _nodes(source):
                _Node(flow, source).read(title, body)
    speakers = flow.labelled_speakers()
    if not any(speakers.values()):
        raise no_speakers(sources, "Name: words")
    return flow.actions(speakers)


def _nodes(source: Source) -> Iterator[tuple[str, list[tuple[int, str]]]]:
    """Yield each node's title, and the numbered lines of its body."""
    title, first_header, stray_title = "", 0, 0
    body: list[tuple[int, str]] | None = None
    for number, raw in enumerate(source.text.split("\n"), 1):
        text = raw.partition("//")[0].strip(" \t\xa0\ufeff")
        if body is None:
            header = _HEADER.match(text)
            if text == "---":
                body = []
            elif header and header[1].lower() == "title":
                title, first_header = one_line(header[2]), first_header or number
            elif header and (title or not header[1][0].isupper()):
                first_header = first_header or number
            elif text.strip("=") and not text.startswith("#"):
                source.note(number, "left out, as it is not in a node's body.")
        elif text.startswith("===") and not text.strip("="):
            yield title, body
            title, first_header, stray_title, body = "", 0, 0, None
        elif text == "---" and stray_title:
            raise StorycError(
                f"{source.file}:{stray_title}: a node begins inside another. Put a "
                "line of === above it."
            )
        elif text != "---":
            stray_title = number if text.startswith("title:") else stray_title
            body.append((number, raw))
    if body is not None:
        yield title, body
    elif first_header or "---" not in source.text and _HEADER.match(source.text):
        raise StorycError(
            f"{source.file}:{first_header or 1}: this node has no body. Write "
            "`title: Name`, a line of ---, the dialogue, and a line of ===."
        )


class _Node:
    """Tells the flow of one node's lines, options and commands."""

    def __init__(self, flow: ScriptFlow, source: Source) -> None:
        self.flow, self.source = flow, source
        self.blocks: list[_YarnBlock] = []

    def read(self, title: str, body: Sequence[tuple[int, str]]) -> None:
        self.flow.chapter = title
        self.flow.stop()
        self.flow.arrive(title)
        for number, raw in body:
            text = raw.strip()
            if text and not text.startswith("//"):
                marker = text[:2] if text.startswith((_OPTION, _LINE_GROUP)) else ""
                wide = raw.expandtabs()
                self._indent(number, len(wide) - len(wide.lstrip()), marker)
                self._line(number, text[len(marker) :], marker)
        while self.blocks:
            if not self.blocks[-1].marker:
                self.source.note(
                    self.blocks[-1].number,
                    "this block is never closed, so it runs to the end of the node.",
                )
            self._close()

    def _close(self) -> None:
        self.flow.rejoin(optional=self.blocks.pop().optional)

    def _indent(self, number: int, indent: int, marker: str) -> None:
        """End the options that this line is not under, and begin its own."""
        while self.blocks and (block := self.blocks[-1]).marker:
            if indent > block.indent:
                break
            outer = self.blocks[-2] if self.blocks[1:] else None
            inside_outer = not (outer and outer.marker) or indent > outer.indent
            if marker == block.marker and inside_outer:
                block.indent = indent
                self.flow.branch()
                return
            self._close()
        if marker:
            self.flow.fork(self.source, number)
            self.blocks.append(_YarnBlock(number, marker, indent))

    def _line(self, number: int, text: str, marker: str) -> None:
        words: list[str] = []
        for piece in _PIECE.finditer(text):
            if piece["words"] and (words or piece["words"].strip()):
                words.append(piece["words"])
            elif command := piece["command"] and _COMMAND.match(piece["command"]):
                # After words, `<<if>>` is that line's condition and opens no block.
                opens = command[1] in ("if", "once")
                if opens and (words or marker) and "<<endif" not in text[-20:]:
                    continue
                if opens or command[1] in (*_BRANCHES, "jump", "stop", "return"):
                    self._play(number, words, marker)
                self._command(number, command[1], command[2].strip())
            elif piece["link"]:
                self._play(number, words, marker)
                self._link(number, piece["link"])
        self._play(number, words, marker)

    def _play(self, number: int, words: list[str], marker: str) -> None:
        text = "".join(words)
        words.clear()
        if not text:
            return
        if text.startswith("<<"):
            self.source.note(number, "left out, as this command has no closing >>.")
            return
        label, speech = yarn_label(text) or ("", "")
        choice = marker == _OPTION
        self.flow.play(
            BranchLine(
                self.source, number, yarn_text(text), label, speech, choice=choice
            )
        )

    def _command(self, number: int, name: str, rest: str) -> None:
        if name in ("if", "once"):
            self.flow.fork(self.source, number)
            self.blocks.append(_YarnBlock(number, optional=True))
        elif name in _BRANCHES:
            if all(block.marker for block in self.blocks):
                self.source.note(number, f"<<{name}>> has no <<if>>, and is ignored.")
                return
            while self.blocks[-1].marker:
                self._close()
            if name.startswith("end"):
                self._close()
            else:
                self.blocks[-1].optional = name == "elseif" or bool(rest)
                self.flow.branch()
        elif name == "jump":
            self.flow.jump(rest)
        elif name == "detour":
            self.flow.call(rest)
        elif name in ("stop", "return"):
            self.flow.stop()

    def _link(self, number: int, link: str) -> None:
        """Follow version 1's `[[Node]]`, or offer its `[[Words|Node]]`."""
        words, offered, target = link.rpartition("|")
        if offered:
            self.flow.fork(self.source, number)
            self._play(number, [words], _OPTION)
        self.flow.jump(target.strip())
        if offered:
            self.flow.rejoin(optional=True)
