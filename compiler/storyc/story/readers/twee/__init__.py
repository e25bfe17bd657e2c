"""Twine stories in SugarCube or Harlowe that say who speaks."""

from __future__ import annotations

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from storyc.story.readers.expressions import Check, read_assignment, read_check
from storyc.story.readers.flow import BranchLine, ScriptFlow, is_empty
from storyc.story.readers.labels import split_label
from storyc.story.readers.play_order import Known, joined
from storyc.story.readers.tidy import one_line
from storyc.story.readers.twee.passages import TwinePassage, passages_in
from storyc.story.readers.twee.tokens import arguments, link_parts, statements, tokens
from storyc.story.source import NoSpeakers, Source
from storyc.story.storyline import Action

# Chapbook's variables and inserts, whose `name: value` is no speech.
_CHAPBOOK = re.compile(r"(?m)\A(?:[^:\n]*+:.*+\n|\n)++--$|^\{[a-z ]++:[^{}\n]*+\}$")
# In prose, a few lines such as "Price: 5 gold" look like speeches.
_PROSE_SHARE = 0.03
_SPECIAL = re.compile(
    r"Story(?:Data|Title|Subtitle|Author|Banner|Caption|Menu|Init|Interface|Share"
    r"|Settings|Includes|DisplayTitle)|Passage(?:Ready|Done|Header|Footer)"
)
_SETUP_TAGS = {"startup", "init"}
_UNPLAYED_TAGS = _SETUP_TAGS | {"script", "stylesheet", "widget", "header", "footer"}
_SPEECH = ("say", "speech", "speak", "talk", "dialogue")
_LINKS = ("link", "button", "click", "linkgoto", "linkrevealgoto")
_STYLE = re.compile(
    r"</?[A-Za-z][^<>]*+>|@@(?:[.#][\w .#-]++;|(?:[\w-]++:[^;@\n]{1,80};)++)?"
    r"|''|(?<!:)//|__|~~|\^\^|\*++|^\s*+[!#>]++|\\\s*+$"
)
_VARIABLE = re.compile(r"\$[\w.]+")


@dataclass
class _Story:
    harlowe: bool
    flow: ScriptFlow = field(default_factory=ScriptFlow)
    names: dict[str, str] = field(default_factory=dict)
    """What each `$variable` holds at first, and whom each `<<macro` speaks for."""
    voiced: set[str] = field(default_factory=set)
    """The names that speech macros give."""


@dataclass
class _Link:
    words: str
    target: str
    changes: list[str]
    held: Known
    number: int


def read(sources: Sequence[Source]) -> list[Action]:
    """Return the lines of the passages, in play order from the start passage."""
    written = [each for each in sources if not is_empty(each)] or sources
    passages = [x for each in written for x in passages_in(each)]
    data = "".join(each.text for each in passages if each.name == "StoryData")
    given = dict(re.findall(r'"(start|format)"\s*:\s*"([^"]*)"', data))
    guess = "" if any("<<" in each.text for each in passages) else "harlowe"
    story = _Story(given.get("format", guess).lower() == "harlowe")
    story.flow.starts = [given.get("start", "Start")]
    for each in passages:
        if each.name == "StoryInit" or each.tags & _SETUP_TAGS:
            _set_up(each, story)
    for each in passages:
        if not (_SPECIAL.fullmatch(each.name) or each.tags & _UNPLAYED_TAGS):
            _PassageReader(each, story).read()
    speakers = story.flow.labelled_speakers() | {x: (x,) for x in story.voiced}
    actions = story.flow.actions(speakers)
    if sum(bool(x.performers) for x in actions) <= _PROSE_SHARE * len(actions):
        raise NoSpeakers(
            f"{sources[0].file}: no Twine passage names its speakers. Write each "
            "speech as `Name: words`, or save the passages as prose and run `storyc "
            "extract` on it."
        )
    return actions


def _set_up(passage: TwinePassage, story: _Story) -> None:
    for kind, text, _ in tokens(passage.text, story.harlowe):
        if kind == "<<character" and (given := arguments(text)):
            name = given[1] if given[2:] else given[0][:1].upper() + given[0][1:]
            story.names[f"<<{given[0]}"] = name
        for change in map(read_assignment, statements(text) if kind == "<<set" else ()):
            if change and change.value is not None:
                passage.source.variables[change.variable] = change.value
                if isinstance(change.value, str):
                    story.names[f"${change.variable}"] = change.value


def _plain(text: str) -> str:
    return one_line(html.unescape(_STYLE.sub("", text)))


class _PassageReader:
    """Tells the flow of one passage. Its links are followed once all of it is shown."""

    def __init__(self, passage: TwinePassage, story: _Story) -> None:
        self.passage, self.story, self.flow = passage, story, story.flow
        self.source, self.number = passage.source, passage.line
        self.words: list[str] = []
        self.prose = self.begun = False
        """Whether the words are more than links, and whether a line has been begun."""
        self.speaker = self.subject = ""
        self.linking: tuple[str, list[str]] | None = None
        """The words and the assignments of the `<<link>>` that is open."""
        self.links: list[_Link] = []
        self.first_link = 0
        self.blocks: list[tuple[Known, Known | None]] = [((), ())]
        """For each open `if`: what holds in this branch, and in the next, if any."""
        self.changed: dict[str, int] = {}
        self.closers = set(re.findall(r"<</(\w+)>>", passage.text))

    def read(self) -> None:
        flow, counted = self.flow, 0
        text = _CHAPBOOK.sub(lambda x: "\n" * x[0].count("\n"), self.passage.text)
        flow.chapter = self.passage.name
        flow.arrive(self.passage.name)
        for kind, content, at in tokens(text, self.story.harlowe):
            self.number, counted = self.number + text.count("\n", counted, at), at
            if kind == "text":
                self.words.append(content)
                self.prose |= any(map(str.isalnum, _plain(content)))
            elif kind == "newline":
                self._flush()
                self.begun = False
            elif kind == "[[":
                words, target, setter = link_parts(content)
                self.words.append(words)
                self._link(words, target, statements(setter))
            else:
                self._macro(kind[2:], content)
        self._flush()
        for _ in self.blocks[1:]:
            flow.rejoin(optional=True)
        self._follow_links()

    def _macro(self, name: str, text: str) -> None:
        given, names = arguments(text), self.story.names
        if name in ("if", "elseif", "else", "/if", "endif"):
            self._branch(name, text.strip().removeprefix("if "))
        elif name in ("switch", "case", "default", "/switch"):
            self._case(name, text, len(given))
        elif name == "set" and self.linking:
            self.linking[1].extend(statements(text))
        elif name == "set":
            for change in filter(None, map(read_assignment, statements(text))):
                self.flow.assign(change)
                self.changed[change.variable] = len(self.links)
        elif name in ("print", "=", "-") and len(given) == 1:
            self.words.append(given[0])
        elif f"<<{name}" in names or (name in _SPEECH and given):
            self._flush()
            self.speaker = self._named(names.get(f"<<{name}") or given[0])
            self.story.voiced.add(self.speaker)
            if not self.story.harlowe and name not in self.closers and given:
                self.words, self.prose = [given[-1]], True
                self._macro("/say", "")
        elif name[0] == "/" and (name[1:] in _SPEECH or f"<<{name[1:]}" in names):
            self._flush()
            self.speaker, self.begun = "", False
        elif name in (*_LINKS, "goto", "include", "display") and given:
            self._lead(name, given)
        elif name[1:] in _LINKS:
            self.linking = None

    def _lead(self, name: str, given: list[str]) -> None:
        words, target = given[0], (
            given[-1] if given[1:] or name not in _LINKS[:3] else ""
        )
        if words.startswith("[["):
            words, target, _ = link_parts(words[2:-2])
        if name in ("include", "display"):
            self._flush()
            self.flow.call(given[0])
        elif name == "goto":
            words, changes = self.linking or ("", [])
            self._flush()
            self._link(words, target, changes)
        else:
            changes = []
            self.linking = (words, changes) if name in _LINKS[:3] else None
            if target:
                self._link(words, target, changes)

    def _case(self, name: str, text: str, values: int) -> None:
        if name == "switch":
            self.subject = text
            self._branch("if", "")
        elif name == "/switch":
            self._branch("/if", "")
        else:
            self._branch("elseif", f"{self.subject} == {text}" if values == 1 else "")

    def _branch(self, name: str, text: str) -> None:
        self._flush()
        # A temporary variable is no part of the game's state.
        check = read_check(text, set(re.findall(r"(?<![\w$.])_[\w.]+", text)))
        if name == "if":
            self.flow.fork(self.source, self.number, check)
            before = self.blocks[-1][0]
        elif not self.blocks[1:]:
            return
        elif name.startswith("else"):
            self.flow.branch(check)
            before = self.blocks.pop()[1] or ()
        else:
            self.flow.rejoin(optional=self.blocks.pop()[1] is not None)
            return
        otherwise = name == "else" and not text
        failed = None if otherwise else joined(before, check.failed)
        self.blocks.append((joined(before, check.passed), failed))

    def _named(self, label: str) -> str:
        if label in self.story.names:
            self.source.variables.pop(label[1:], None)
        elif _VARIABLE.fullmatch(label):
            self.story.names[label] = label[1:]
            self.source.note(
                self.number,
                f'the name in "{label}" is not known. Give it: --alias '
                f'"{label[1:]}=NAME"',
            )
        return one_line(self.story.names.get(label, label))

    def _link(self, words: str, target: str, changes: list[str]) -> None:
        held = self.blocks[-1][0]
        self.links.append(_Link(_plain(words), target, changes, held, self.number))

    def _flush(self) -> None:
        text = _plain("".join(self.words))
        only_links = not self.prose and self.links[self.first_link :]
        if text and not only_links and (self.speaker or any(map(str.isalnum, text))):
            label, speech = ("", "") if self.begun else split_label(text) or ("", "")
            if self.speaker:
                label, speech = self.speaker, text
            elif _VARIABLE.fullmatch(speech):
                label = speech = ""  # A readout, such as `Gold: $gold`.
            line = (self.source, self.number, text, self._named(label), speech)
            self.flow.play(BranchLine(*line, continues=self.begun))
            self.begun = True
            # The words of a link inside a sentence have been read with it.
            for link in self.links[self.first_link :]:
                link.words = ""
        self.words, self.prose, self.first_link = [], False, len(self.links)

    def _follow_links(self) -> None:
        flow, source = self.flow, self.source
        forks = any(link.held for link in self.links) or len(self.links) > 1
        for index, link in enumerate(self.links):
            if index:
                flow.branch()
            elif forks:
                flow.fork(source, link.number)
            fresh = (x for x in link.held if self.changed.get(x.variable, 0) <= index)
            flow.require(Check(tuple(fresh)))
            flow.play(BranchLine(source, link.number, link.words, choice=True))
            for change in link.changes:
                flow.assign(read_assignment(change))
            computed = re.search(r"^[$_`(]|://|\(\)", link.target)
            flow.jump(one_line(link.target), None if computed else source, link.number)
        if forks:
            flow.rejoin()
        flow.stop()
