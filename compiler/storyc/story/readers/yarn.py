"""Yarn Spinner scripts, from version 1 to 3."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from storyc.errors import StorycError
from storyc.story.readers.expressions import (
    Check,
    read_assignment,
    read_check,
    read_value,
)
from storyc.story.readers.flow import BranchLine, ScriptFlow, is_empty, no_speakers
from storyc.story.readers.markup import yarn_label, yarn_text
from storyc.story.readers.script_variables import ScriptVariables
from storyc.story.readers.speakers import given_speakers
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
_DECLARATION = re.compile(r"\$([\w.]++)\s*+(?:=|to\b)(.*?)(?:\sas \w++)?")
_ONCE = re.compile(r"(?:once|always)\b\s*+(?:if\b)?")
# In a label such as `Old { $name }`. With more, it is a sentence that prints a value.
_MOST_SPACES = 3
_START = "Start"
_OPTION, _LINE_GROUP = "->", "=>"
_BRANCHES = ("else", "elseif", "endif", "endonce")


@dataclass
class _YarnBlock:
    """An open `<<if>>`, or a group of options with their marker and indent."""

    number: int
    marker: str = ""
    indent: int = 0
    optional: bool = False


@dataclass
class _YarnNode:
    source: Source
    title: str = ""
    when: list[str] = field(default_factory=list)
    body: list[tuple[int, str]] = field(default_factory=list)


def read(sources: Sequence[Source]) -> list[Action]:
    """Return the lines of all the nodes in these files, in the order of play."""
    files = [list(_nodes(source)) for source in sources if not is_empty(source)]
    # Nodes that only the game's code starts are likeliest to follow in Start's file.
    files.sort(key=lambda nodes: all(node.title != _START for node in nodes))
    flow, variables = ScriptFlow(), ScriptVariables()
    flow.starts = [_START]
    groups: dict[str | int, list[_YarnNode]] = {}
    for index, node in enumerate(node for nodes in files for node in nodes):
        groups.setdefault(node.title if node.when else index, []).append(node)
        _declare(node, variables)
    for group in groups.values():
        _play_one_of(group, flow, variables)
    speakers = given_speakers(line.label for line in flow.lines if line.speech)
    if not any(speakers.values()):
        raise no_speakers(sources, "Name: words")
    actions = flow.actions(speakers)
    variables.publish(actions)
    return actions


def _declare(node: _YarnNode, variables: ScriptVariables) -> None:
    pieces = (x for _, raw in node.body if "<<" in raw for x in _PIECE.finditer(raw))
    for piece in pieces:
        name, _, rest = (piece["command"] or "").strip().partition(" ")
        if name == "declare" and (found := _DECLARATION.fullmatch(rest.strip())):
            variables.declare(node.source, found[1], read_value(found[2]))
        elif name == "set":
            variables.foresee(read_assignment(rest))


def _play_one_of(
    group: Sequence[_YarnNode], flow: ScriptFlow, variables: ScriptVariables
) -> None:
    """Tell the flow of a node, or of those that share a title and differ in `when:`."""
    first = group[0]
    flow.chapter = first.title
    flow.stop()
    flow.arrive(first.title)
    if first.when:
        flow.fork(first.source, 1)
    for node in group:
        if node is not first:
            flow.branch()
        for condition in node.when:
            flow.require(_check(condition))
        _Node(flow, node.source, variables).read(node.body)
    if first.when:
        flow.rejoin()


def _check(text: str) -> Check:
    """Read a condition. One with `once` can also fail by having passed before."""
    if once := _ONCE.match(text := text.strip()):
        return Check(read_check(text[once.end() :]).passed)
    return read_check(text)


def _nodes(source: Source) -> Iterator[_YarnNode]:
    """Yield each node, with the numbered lines of its body."""
    title, first_header, stray_title = "", 0, 0
    when: list[str] = []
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
                when += [header[2]] if header[1] == "when" else []
            elif text.strip("=") and not text.startswith("#"):
                source.note(number, "left out, as it is not in a node's body.")
        elif text.startswith("===") and not text.strip("="):
            yield _YarnNode(source, title, when, body)
            title, first_header, stray_title, when, body = "", 0, 0, [], None
        elif text == "---" and stray_title:
            raise StorycError(
                f"{source.file}:{stray_title}: a node begins inside another. Put a "
                "line of === above it."
            )
        elif text != "---":
            stray_title = number if text.startswith("title:") else stray_title
            body.append((number, raw))
    if body is not None:
        yield _YarnNode(source, title, when, body)
    elif first_header or "---" not in source.text and _HEADER.match(source.text):
        raise StorycError(
            f"{source.file}:{first_header or 1}: this node has no body. Write "
            "`title: Name`, a line of ---, the dialogue, and a line of ===."
        )


class _Node:
    """Tells the flow of one node's lines, options and commands."""

    def __init__(
        self, flow: ScriptFlow, source: Source, variables: ScriptVariables
    ) -> None:
        self.flow, self.source, self.variables = flow, source, variables
        self.blocks: list[_YarnBlock] = []

    def read(self, body: Sequence[tuple[int, str]]) -> None:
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
        own: Check | None = None
        for piece in _PIECE.finditer(text):
            if piece["words"] and (words or piece["words"].strip()):
                words.append(piece["words"])
            elif command := piece["command"] and _COMMAND.match(piece["command"]):
                # After words, `<<if>>` is that line's condition and opens no block.
                opens = command[1] in ("if", "once")
                if opens and (words or marker) and "<<endif" not in text[-20:]:
                    own = _check(piece["command"].strip().removeprefix("if"))
                    continue
                if opens or command[1] in (*_BRANCHES, "jump", "stop", "return"):
                    self._play(number, words, marker)
                self._command(number, command[1], command[2].strip())
            elif piece["link"]:
                self._play(number, words, marker)
                self._link(number, piece["link"])
        if own and marker:
            self.flow.require(own)
        elif own:
            self.flow.fork(self.source, number, own)
        self._play(number, words, marker)
        if own and not marker:
            self.flow.rejoin(optional=True)

    def _play(self, number: int, words: list[str], marker: str) -> None:
        text = "".join(words)
        words.clear()
        if not text:
            return
        if text.startswith("<<"):
            self.source.note(number, "left out, as this command has no closing >>.")
            return
        label, speech = yarn_label(text) or ("", "")
        if speech and label.count(" ") <= _MOST_SPACES:
            label = self.variables.named(label, self.source, number)
        choice = marker == _OPTION
        self.flow.play(
            BranchLine(
                self.source, number, yarn_text(text), label, speech, choice=choice
            )
        )

    def _command(self, number: int, name: str, rest: str) -> None:
        if name in ("if", "once"):
            check = _check(rest if name == "if" else f"once {rest}")
            self.flow.fork(self.source, number, check)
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
                self.flow.branch(_check(rest.removeprefix("if")))
        elif name in ("jump", "detour"):
            go = self.flow.jump if name == "jump" else self.flow.call
            # A computed target is not known until play, and so is not missing.
            go(rest, None if "{" in rest else self.source, number)
        elif name == "set":
            self.variables.follow(change := read_assignment(rest))
            self.flow.assign(change)
        elif name in ("stop", "return"):
            self.flow.stop()

    def _link(self, number: int, link: str) -> None:
        """Follow version 1's `[[Node]]`, or offer its `[[Words|Node]]`."""
        words, offered, target = link.rpartition("|")
        if offered:
            self.flow.fork(self.source, number)
            self._play(number, [words], _OPTION)
        self.flow.jump(target.strip(), self.source, number)
        if offered:
            self.flow.rejoin(optional=True)
