"""The knots, choices, gathers and diverts of an ink story."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from storyc.story.readers.flow import BranchLine, ScriptFlow, no_speakers
from storyc.story.readers.ink import inline
from storyc.story.readers.ink.files import InkFile, scripts
from storyc.story.readers.markup import game_label
from storyc.story.source import Source
from storyc.story.storyline import Action

# Below this, a few colons in prose are likelier than a cast.
_LEAST_SPEECH_SHARE = 0.03

_HEADING = re.compile(r"(=++)\s*+(?:function\s++)?(\w++)")
_LOGIC = re.compile(r"~|(?:VAR|CONST|LIST)\s++\w++\s*+=|EXTERNAL\s|TODO\b")
_BULLETS = re.compile(
    r"(?:(?P<choice>(?:[*+]\s*+)++)|(?P<gather>(?:-(?!>)\s*+)++))"
    r"(?:\(\s*+(?P<name>\w++)\s*+\))?\s*+"
)
_CASE = re.compile(r'(?:"[^"]*+"|[^:"{])*+:')
_OFFER = re.compile(r"([^\[]*+)\[([^\]]*+)\](.*)")
_DIVERT = re.compile(r"->|<-")
_TARGET = re.compile(r"(->|<-)\s*+([\w.]*+)\s*+(?:\([^()]*+\))?")
_VALUE = re.compile(r"\{[^{}]*+\}")


@dataclass
class _InkBlock:
    """An open set of choices at some depth or, at depth 0, a `{` of several lines."""

    number: int
    depth: int = 0
    sequence: bool = False
    optional: bool = False


def read(sources: Sequence[Source]) -> list[Action]:
    """Return the lines of these files and of those that they include."""
    files = list(scripts(sources))
    story = _Story({place for script in files for place in _places(script)})
    for script in files:
        story.read(script)
    actions = story.flow.actions(story.flow.labelled_speakers())
    speeches = sum(bool(action.performers) for action in actions)
    if speeches <= len(actions) * _LEAST_SPEECH_SHARE:
        raise no_speakers(sources, "Name: words")
    return actions


def _scope_after(heading: re.Match[str], scope: tuple[str, ...]) -> tuple[str, ...]:
    return (*scope[:1], heading[2]) if heading[1] == "=" else (heading[2],)


def _places(script: InkFile) -> Iterator[str]:
    """Yield the full name of each knot, stitch and label."""
    scope: tuple[str, ...] = ()
    for _, text in script.lines:
        if heading := _HEADING.match(text):
            scope = _scope_after(heading, scope)
            yield ".".join(scope)
        elif (bullets := _BULLETS.match(text)) and bullets["name"]:
            yield ".".join((*scope, bullets["name"]))


class _Story:
    """Tells the flow of each line."""

    source: Source

    def __init__(self, places: set[str]) -> None:
        self.places = places
        self.flow = ScriptFlow()
        self.blocks: list[_InkBlock] = []
        self.scope: tuple[str, ...] = ()
        self.number = 0
        self.tagged_speaker = ""

    def read(self, script: InkFile) -> None:
        self.source, self.scope, self.flow.chapter = script.source, (), ""
        self.flow.stop()
        after_knot = in_list = False
        for self.number, text in script.lines:
            if heading := _HEADING.match(text):
                self._close_all()
                # Only a knot with nothing of its own runs on into its first stitch.
                if not (after_knot and heading[1] == "="):
                    self.flow.stop()
                self.scope = _scope_after(heading, self.scope)
                self.flow.chapter, self.tagged_speaker = self.scope[0], ""
                self.flow.arrive(".".join(self.scope))
                after_knot = heading[1] != "="
            elif in_list or _LOGIC.match(text):
                listing = in_list or text.startswith("LIST")
                in_list = listing and text.endswith((",", "="))
            else:
                text, speaker = inline.split_tags(inline.hide_escapes(text))
                self.tagged_speaker = speaker or self.tagged_speaker
                after_knot = after_knot and not text
                self._line(text)
        self._close_all()

    def _open(self, block: _InkBlock) -> None:
        self.flow.fork(self.source, self.number)
        self.blocks.append(block)

    def _close_all(self) -> None:
        while self.blocks:
            if not (block := self.blocks.pop()).depth:
                self.source.note(block.number, "this { is never closed. Close it.")
            self.flow.rejoin()

    def _close_choices(self, depth: int, *, optional: bool = False) -> None:
        while self.blocks and self.blocks[-1].depth >= depth:
            self.blocks.pop()
            self.flow.rejoin(optional=optional)

    def _brace(self) -> _InkBlock | None:
        """Return the innermost open `{`."""
        return next((block for block in self.blocks[::-1] if not block.depth), None)

    def _line(self, text: str) -> None:
        opened = None
        pieces = list(inline.split_blocks(text, self.source, self.number))
        for piece, following in zip(pieces, [*pieces[1:], ""], strict=True):
            if piece == "{":
                self._open(opened := _InkBlock(self.number, optional=True))
            elif piece == "}" and self._brace():
                self._close_choices(1, optional=True)
                self.flow.rejoin(optional=self.blocks.pop().optional)
            elif piece == "}":
                self.source.note(self.number, "this } closes nothing, and is ignored.")
            elif piece:
                if (
                    opened
                    and not piece.startswith("-")
                    and (head := _CASE.match(piece))
                ):
                    opened.sequence = bool(inline.SEQUENCE.match(piece))
                    opened.optional = not opened.sequence
                    piece = piece[head.end() :].strip()
                    # Until its first `-`, a sequence has no branch to lead out by.
                    if opened.sequence and not piece:
                        self.flow.stop()
                self._weave(piece + " <>" if following == "{" and piece else piece)

    def _weave(self, text: str) -> None:
        """Follow the `*`, `+` and `-` that open a line, and then its words."""
        choice = False
        while not choice and (bullets := _BULLETS.match(text)):
            depth = len("".join((bullets["choice"] or bullets["gather"]).split()))
            choice = bool(bullets["choice"])
            block = self._brace()
            if not choice and block and depth == 1:
                text = self._case(block, text[1:].strip())
                break
            self._close_choices(depth + choice)
            if choice and self.blocks and self.blocks[-1].depth == depth:
                self.flow.branch()
            elif choice:
                self._open(_InkBlock(self.number, depth))
            if bullets["name"]:
                self.flow.arrive(".".join((*self.scope, bullets["name"])))
            text = text[bullets.end() :]
            if not text.startswith(("*", "+")):
                break
        if choice:
            self._choice(text)
        elif not _LOGIC.match(text):
            self._content(text)

    def _case(self, block: _InkBlock, text: str) -> str:
        """Begin the next branch of a `{`, and return the words after its condition."""
        self._close_choices(1, optional=True)
        self.flow.branch()
        if not block.sequence and (case := _CASE.match(text)):
            block.optional = case[0][:-1].strip() != "else"
            text = text[case.end() :].strip()
        if text.startswith(("*", "+")):
            self._weave(text)
            return ""
        return text

    def _choice(self, text: str) -> None:
        start = 0
        for begin, end in inline.groups(text):
            is_name = text.startswith(":", end)
            if (
                text[start:begin].strip()
                or is_name
                or inline.alternatives(text[begin:end])
            ):
                break
            start = end
        text = text[start:].strip()
        if offer := _OFFER.match(inline.first_reading(text)):
            before, offered, after = offer.groups()
            if not before.strip():
                self._content(offered, choice=True)
                self._content(after)
                return
            # The words as they are played, or else as they are offered.
            played = _DIVERT.split(after)[0].strip()
            text = before + ("" if played else offered) + after
        self._content(text, choice=True)

    def _content(self, text: str, *, choice: bool = False) -> None:
        text = text.strip()
        whole = next(inline.groups(text), None) == (0, len(text))
        if whole and (options := inline.alternatives(text)):
            speaker = self.tagged_speaker
            self.flow.fork(self.source, self.number)
            for index, option in enumerate(options):
                if index:
                    self.flow.branch()
                self.tagged_speaker = speaker
                self._content(option, choice=choice)
            self.flow.rejoin(optional=len(options) == 1)
            return
        text = inline.first_reading(text)
        divert = _DIVERT.search(text)
        words = text[: divert.start()] if divert else text
        self._play(words.strip(), choice)
        if divert:
            self._divert(text[divert.start() :])

    def _play(self, words: str, choice: bool) -> None:
        if not _VALUE.sub("", words).replace("<>", "").strip():
            return
        label, speech = game_label(words.replace("<>", "").strip()) or ("", "")
        if "<" in label or ">" in label:
            label, speech = game_label(inline.shown(words)) or ("", "")
        if self.tagged_speaker:
            named = label.casefold() == self.tagged_speaker.casefold()
            label, speech = self.tagged_speaker, speech if named else words
            self.tagged_speaker = ""
        line = BranchLine(
            self.source,
            self.number,
            inline.shown(words),
            inline.shown(label),
            inline.shown(speech),
            choice=choice,
            continues=words.startswith("<>"),
            unfinished=words.endswith("<>"),
        )
        self.flow.play(line)

    def _divert(self, text: str) -> None:
        """Follow `-> knot`, a `-> tunnel ->`, a `<- thread` or a `->->`."""
        steps = _TARGET.findall(text)
        for _, name in steps:
            scopes = (self.scope[:size] for size in (2, 1, 0))
            names = (".".join((*scope, name)) for scope in scopes)
            if place := next(filter(self.places.__contains__, names), None):
                self.flow.call(place)
        (arrow, first), last = steps[0], steps[-1][1]
        if arrow == "->" and (last or (not first and steps[1:])):
            self.flow.stop()
