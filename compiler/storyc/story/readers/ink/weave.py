"""The knots, choices, gathers and diverts of an ink story."""

from __future__ import annotations

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace

from storyc.story.readers.expressions import Check, read_check
from storyc.story.readers.flow import BranchLine, ScriptFlow, no_speakers
from storyc.story.readers.ink import inline
from storyc.story.readers.ink.files import InkFile, scripts
from storyc.story.readers.ink.outline import (
    BULLETS,
    FUNCTION,
    HEADING,
    Outline,
    Scope,
    scope_after,
)
from storyc.story.readers.ink.tags import SpeakerTags
from storyc.story.readers.labels import split_label
from storyc.story.readers.speakers import given_speakers
from storyc.story.source import Source
from storyc.story.storyline import Action

# Below this, a few colons in prose are likelier than a cast.
_LEAST_SPEECH_SHARE = 0.03

_LOGIC = re.compile(r"~|(?:VAR|CONST|LIST)\s++\w++\s*+=|EXTERNAL\s|TODO\b")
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
    head: str = ""
    """What stands before its colon: a condition, or the value that cases match."""
    forked: bool = False
    """Only what follows the head shows which of the two it is."""


def read(sources: Sequence[Source]) -> list[Action]:
    """Return the lines of these files and of those that they include."""
    files = list(scripts(sources))
    story = _Story(Outline(files), SpeakerTags(files))
    parts: dict[str, list[str]] = {}
    for script in files:
        parts.setdefault(script.main.file, []).append(script.source.file)
    for script in files:
        story.read(script, parts.get(script.source.file, [])[1:])
    story.flow.starts = list(parts)
    speakers = story.flow.labelled_speakers() | given_speakers(story.tagged)
    actions = _joined(story.flow.actions(speakers), story.broken_off, story.plain)
    speeches = sum(bool(action.performers) for action in actions)
    if speeches <= len(actions) * _LEAST_SPEECH_SHARE:
        raise no_speakers(sources, "Name: words")
    story.outline.variables.publish(actions)
    return actions


def _joined(
    actions: Sequence[Action],
    broken_off: Container[tuple[str, int]],
    plain: Container[tuple[str, int]],
) -> list[Action]:
    """Make one action of a sentence that a divert carries on in another place."""
    firsts: list[Action] = []
    texts: list[list[str]] = []
    moved: list[int] = []
    for index, action in enumerate(actions):
        before = actions[index - action.back]
        if (
            action.back == 1
            and (before.file, before.line) in broken_off
            and (action.file, action.line) in plain
            and before.conditions == action.conditions
        ):
            texts[-1].append(action.text)
        else:
            back = action.back and len(firsts) - moved[index - action.back]
            firsts.append(replace(action, back=back))
            texts.append([action.text])
        moved.append(len(firsts) - 1)
    return [replace(x, text=" ".join(y)) for x, y in zip(firsts, texts, strict=True)]


class _Story:
    """Tells the flow of each line."""

    script: InkFile
    source: Source

    def __init__(self, outline: Outline, tags: SpeakerTags) -> None:
        self.outline, self.tags = outline, tags
        self.flow = ScriptFlow()
        self.blocks: list[_InkBlock] = []
        self.scope: Scope = ()
        self.number = 0
        self.tagged_speaker: str | None = None
        self.tagged: list[str] = []
        self.broken_off: set[tuple[str, int]] = set()
        """The lines that divert in mid-sentence."""
        self.plain: set[tuple[str, int]] = set()
        """The lines that are no choice, and name no speaker."""

    def read(self, script: InkFile, included: Sequence[str]) -> None:
        self.script, self.source = script, script.source
        self.scope, self.flow.chapter, self.tagged_speaker = (), "", None
        self.tags.held.clear()
        self.flow.stop()
        self.flow.arrive(self.source.file)
        self.flow.arrive("")
        # What an included file has above its first knot is played first.
        for file in included:
            self.flow.call(file)
        after_knot = in_list = in_function = False
        for self.number, text in script.lines:
            if heading := HEADING.match(text):
                self._close_all()
                in_function = bool(FUNCTION.match(text))
                # Only a knot with nothing of its own runs on into its first stitch.
                if not (after_knot and heading[1] == "="):
                    self.flow.stop()
                    self.tagged_speaker = None
                self.scope = scope_after(heading, self.scope)
                self.flow.chapter = self.outline.place(script, (), self.scope[0])
                self.flow.arrive(self.outline.place(script, (), ".".join(self.scope)))
                after_knot = heading[1] != "="
            elif in_function:
                continue
            elif in_list or _LOGIC.match(text):
                listing = in_list or text.startswith("LIST")
                in_list = listing and text.endswith((",", "="))
                self._content(text if text[0] == "~" else "")
            else:
                text, tags = inline.split_tags(text)
                speaker = self.tags.speaker(tags, self.source, self.number)
                if speaker is not None:
                    self.tagged_speaker = speaker
                after_knot = after_knot and not text
                self._line(text)
        self._close_all()

    def _check(self, *conditions: str) -> Check:
        text = " and ".join(f"({each})" for each in conditions if each)
        return read_check(text, self.outline.no_variables)

    def _begin(self) -> None:
        """Enter the first branch of a `{` whose head has proved a condition."""
        if self.blocks and not (block := self.blocks[-1]).forked:
            block.forked = True
            self.flow.fork(self.source, block.number, self._check(block.head))

    def _open(self, block: _InkBlock) -> None:
        self._begin()
        self.blocks.append(block)

    def _close_all(self) -> None:
        self._begin()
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
                self._begin()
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
                    opened.head = "" if opened.sequence else head[0][:-1]
                    piece = piece[head.end() :].strip()
                self._weave(piece + " <>" if following == "{" and piece else piece)

    def _weave(self, text: str) -> None:
        """Follow the `*`, `+` and `-` that open a line, and then its words."""
        choice = False
        while not choice and (bullets := BULLETS.match(text)):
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
            self._begin()
            if bullets["name"]:
                self.flow.arrive(
                    self.outline.place(self.script, self.scope, bullets["name"])
                )
            text = text[bullets.end() :]
            if not text.startswith(("*", "+")):
                break
        if choice:
            self._choice(text)
        elif text.startswith("~") or not _LOGIC.match(text):
            self._content(text)

    def _case(self, block: _InkBlock, text: str) -> str:
        """Begin the next branch of a `{`, and return the words after its condition."""
        self._close_choices(1, optional=True)
        check = Check()
        if not block.sequence and (case := _CASE.match(text)):
            test, text = case[0][:-1].strip(), text[case.end() :].strip()
            block.optional = test != "else"
            if block.optional:
                check = self._check(f"{block.head} == {test}" if block.head else test)
            elif block.head:
                self._begin()
        if block.forked:
            self.flow.branch(check)
        else:
            block.forked = True
            self.flow.fork(self.source, self.number, check)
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
            self.flow.require(self._check(text[begin + 1 : end - 1]))
            start = end
        text = text[start:].strip()
        if offer := _OFFER.match(inline.first_reading(text, [])):
            before, offered, after = offer.groups()
            if not before.strip():
                # A tag is for the words after the brackets, if there are any.
                speaker = self.tagged_speaker
                if spoken := _DIVERT.split(after)[0].strip():
                    self.tagged_speaker = None
                self._content(offered, choice=True)
                self.tagged_speaker = speaker if spoken else None
                self._content(after)
                return
            # The words as they are played, or else as they are offered.
            played = _DIVERT.split(after)[0].strip()
            text = before + ("" if played else offered) + after
        self._content(text, choice=True)

    def _content(self, text: str, *, choice: bool = False) -> None:
        if not (text := text.strip()):
            return
        self._begin()
        if text.startswith("~"):
            for change in self.outline.changes(text[1:]):
                self.outline.variables.follow(change)
                self.flow.assign(change)
            return
        groups = [text[start:end] for start, end in inline.groups(text)]
        if groups == [text] and inline.alternatives(text):
            self._either(*inline.choosing(text), choice=choice)
            return
        conditions: list[str] = []
        text = inline.first_reading(text, conditions)
        divert = _DIVERT.search(text)
        words = (text[: divert.start()] if divert else text).strip()
        if divert and not choice and (words[-1:].isalnum() or words.endswith(",")):
            self.broken_off.add((self.source.file, self.number))
            words += "<>"
        if conditions:
            self.flow.fork(self.source, self.number, self._check(*conditions))
        self._play(words, choice)
        if conditions:
            self.flow.branch()
            self.flow.rejoin()
        for condition, options in map(inline.choosing, groups):
            ways = ["" if "{" in x else "".join(x.partition("->")[1:]) for x in options]
            if any(ways):
                self._either(condition, ways)
        if divert:
            self._divert(text[divert.start() :])

    def _either(self, condition: str, options: list[str], choice: bool = False) -> None:
        speaker = self.tagged_speaker
        self.flow.fork(self.source, self.number, self._check(condition))
        for index, option in enumerate(options):
            if index:
                self.flow.branch()
            self.tagged_speaker = speaker
            self._content(option, choice=choice)
        self.flow.rejoin(optional=len(options) == 1)

    def _play(self, words: str, choice: bool) -> None:
        if not _VALUE.sub("", words).replace("<>", "").strip():
            return
        label, speech = split_label(words.replace("<>", "").strip()) or ("", "")
        if "<" in label or ">" in label:
            label, speech = split_label(inline.shown(words)) or ("", "")
        tagged, self.tagged_speaker = self.tagged_speaker, None
        if tagged:
            named = label.casefold() == tagged.casefold()
            label, speech = tagged, speech if named else words
        if tagged or _VALUE.fullmatch(label) or " " not in _VALUE.sub("", label):
            label = self.outline.variables.named(label, self.source, self.number)
        if tagged:
            self.tagged.append(inline.shown(label))
        elif not label and not choice:
            self.plain.add((self.source.file, self.number))
        held = tagged is None and self.source.file in self.tags.holds_in
        line = BranchLine(
            self.source,
            self.number,
            inline.shown(words),
            inline.shown(label),
            inline.shown(speech),
            choice=choice,
            continues=held or words.startswith("<>"),
            unfinished=words.endswith("<>"),
        )
        self.flow.play(line)

    def _divert(self, text: str) -> None:
        """Follow `-> knot`, a `-> tunnel ->`, a `<- thread` or a `->->`."""
        steps = _TARGET.findall(text)
        for index, (arrow, name) in enumerate(steps, 1):
            place = self.outline.place(self.script, self.scope, name)
            if not (place or name in ("END", "DONE") or name in self.outline.declared):
                place = name
            if arrow == "->" and name and index == len(steps):
                if place:
                    self.flow.jump(place, self.source, self.number)
                self.flow.stop()
            elif place:
                self.flow.call(place, self.source, self.number)
        if steps[:2] == [("->", "")] * 2:
            self.flow.stop()
