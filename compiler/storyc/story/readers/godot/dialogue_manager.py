"""Scripts of the Dialogue Manager add-on."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from storyc.story.readers.expressions import read_assignment
from storyc.story.readers.flow import BranchLine, ScriptFlow, no_speakers
from storyc.story.readers.godot.bbcode import IN_TAG, plain_text
from storyc.story.readers.godot.blocks import (
    CONDITION,
    IndentedBlocks,
    IndentedLine,
    gdscript_check,
    indented_lines,
)
from storyc.story.readers.godot.scripts import ScriptNames
from storyc.story.readers.labels import split_label
from storyc.story.readers.speakers import speakers_by_label
from storyc.story.source import Source
from storyc.story.storyline import Action

_IMPORT = re.compile(r'import "([^"]++)" as (\w++)')
_COMMAND = re.compile(r"(~|do!?|set|\$>>?|match|when|using|import(?= \")) (.*)")
_RANDOM = re.compile(rf"%[\d.]*+(?: \[if ({IN_TAG})\](?!.*\[/if\]))?(?:\s++|$)")
_JUMP = re.compile(r"(?:^|\s)=>(<?) *+(\{\{.*|[\w/!]++)")
_GUARD = re.compile(rf"\[if ({IN_TAG})\]")
_INLINE_SET = re.compile(rf"\[(?:set|\$>>?) ({IN_TAG})\]")
# Of several wordings, the first is kept.
_OTHER_WORDINGS = re.compile(
    r"\[\[([^\[\]|]*+)\|[^\[\]]*+\]\]|\[else\](?:(?!\[else\]|\[/if\]).)*+"
)
_NAME_VARIABLE = re.compile(r"\{\{\s*+([\w.]++)[^{}]*+\}\}")


def read(sources: Sequence[Source]) -> list[Action]:
    """Return the lines of these files, in the order of play."""
    flow, files = ScriptFlow(), ScriptNames(sources)
    flow.starts = files.openings
    scripts = [list(_joined(source)) for source in sources]
    imports = [
        {x[2]: files.find(x[1]) for line in lines if (x := _IMPORT.match(line.text))}
        for lines in scripts
    ]
    imported = {name for each in imports for name in each.values()}
    texts: dict[str, set[str]] = {}
    for source, name, lines, known in zip(
        sources, files.names, scripts, imports, strict=True
    ):
        flow.stop()
        flow.chapter = name
        if name not in imported:
            flow.arrive(name)
            if any(line.text == "~ start" for line in lines):
                flow.jump(f"{name}/start")
        file = _DialogueFile(flow, source, name, known, texts)
        file.read(_without_header(lines, source), titles_are_chapters=not sources[1:])
    speakers = _speakers(flow.lines, texts)
    if not any(speakers.values()):
        raise no_speakers(sources, "Name: words")
    return flow.actions(speakers)


def _is_words(text: str) -> bool:
    marked = text.startswith(("- ", "=>")) or _RANDOM.match(text)
    return bool(text) and not (marked or _COMMAND.match(text) or CONDITION.match(text))


def _joined(source: Source) -> Iterator[IndentedLine]:
    """Yield the lines. Words indented under a speech are part of it."""
    groups: list[list[IndentedLine]] = []
    speech_indent = None
    for line in indented_lines(source):
        under = speech_indent is not None and line.indent > speech_indent
        if under and _is_words(line.text) and not _label(line.text)[0]:
            groups[-1].append(line)
        else:
            groups.append([line])
            random = _RANDOM.match(line.text)
            words = _is_words(line.text[random.end() if random else 0 :])
            speech_indent = line.indent if words else None
    for group in groups:
        yield replace(group[0], text=" ".join(line.text for line in group))


def _without_header(lines: list[IndentedLine], source: Source) -> list[IndentedLine]:
    """Leave out the words above an opening `~ start`, which play never reaches."""
    first = next((at for at, x in enumerate(lines) if x.text.startswith("~ ")), 0)
    if not first or lines[first].text != "~ start":
        return lines
    for line in lines[:first]:
        if _is_words(line.text):
            source.note(line.number, "left out, as it stands above `~ start`.")
    return lines[first:]


def _label(text: str) -> tuple[str, str]:
    """Return the label and the plain words after it, or two blanks."""
    before, colon, after = text.replace("\\:", "\0").partition(": ")
    name = plain_text(before.replace("\0", " "))
    if colon and (variable := _NAME_VARIABLE.fullmatch(name)):
        name = f"{{{variable[1]}}}"
    label = split_label(f"{name}: ") if colon else None
    return (label[0], plain_text(after.replace("\0", ":"))) if label else ("", "")


def _speakers(
    lines: Sequence[BranchLine], texts: Mapping[str, set[str]]
) -> dict[str, tuple[str, ...]]:
    """Return who speaks under each label, given the texts that variables are set to."""
    first = {line.label: line for line in reversed(lines) if line.label}
    # Given twice, since here even a label that never comes back is meant as one.
    speakers = speakers_by_label([*first, *first])
    for label, line in first.items():
        if label.startswith("{") and label.endswith("}"):
            names = texts.get(variable := label[1:-1], set())
            speakers[label] = tuple(names) if len(names) == 1 else (variable,)
            if len(names) != 1:
                line.source.note(
                    line.number,
                    f'the game fills in the name of "{variable}". Give the real one: '
                    f'--alias "{variable}=NAME"',
                )
    return speakers


class _DialogueFile:
    """Tells the flow of one file's titles, lines and commands."""

    def __init__(
        self,
        flow: ScriptFlow,
        source: Source,
        name: str,
        imports: Mapping[str, str],
        texts: dict[str, set[str]],
    ) -> None:
        self.flow, self.source, self.name = flow, source, name
        self.imports, self.texts = imports, texts
        self.blocks = IndentedBlocks(flow, source)
        self.matches: list[tuple[int, str]] = []

    def read(self, lines: Sequence[IndentedLine], titles_are_chapters: bool) -> None:
        for line in lines:
            while self.matches and self.matches[-1][0] >= line.indent:
                self.matches.pop()
            if titles_are_chapters and line.text.startswith("~ ") and not line.indent:
                self.blocks.close()
                self.flow.chapter = plain_text(line.text[2:])
            self._line(line)
        self.blocks.close()

    def _line(self, line: IndentedLine) -> None:
        text = line.text
        if CONDITION.fullmatch(text):
            self.blocks.condition(line, text)
        elif text.startswith("when ") and self.matches:
            case = text[5:].strip()
            test = case if case.startswith(tuple("<>=!")) else f"== {case}"
            self.blocks.condition(line, f"elif {self.matches[-1][1]} {test}")
        elif random := _RANDOM.match(text):
            if line.after_blank:
                self.blocks.close(line.indent)
            self.blocks.option(line, "random", (random[1] or "").removesuffix("/"))
            self._statement(line, text[random.end() :])
        elif text.startswith("- "):
            self.blocks.option(line, "menu", _guard(text))
            self._words(line, text[2:], choice=True)
        else:
            self.blocks.close(line.indent)
            self._statement(line, text.removeprefix("| "))

    def _statement(self, line: IndentedLine, text: str) -> None:
        if not (command := _COMMAND.match(text)):
            if guard := _guard(text):
                self.flow.fork(self.source, line.number, gdscript_check(guard))
            self._words(line, text)
            if guard:
                self.flow.rejoin(optional=True)
        elif command[1] == "~":
            self.flow.arrive(f"{self.name}/{plain_text(command[2])}")
        elif command[1] == "match":
            self.matches.append((line.indent, command[2].removesuffix(":")))
        else:
            self._assign(command[2])

    def _assign(self, text: str) -> None:
        self.flow.assign(change := read_assignment(text))
        if change and isinstance(change.value, str) and change.value.strip():
            self.texts.setdefault(change.variable, set()).add(plain_text(change.value))

    def _words(self, line: IndentedLine, text: str, choice: bool = False) -> None:
        jump = _JUMP.search(text)
        words = text[: jump.start()] if jump else text
        words = _OTHER_WORDINGS.sub(lambda x: x[1] or "", words)
        shown = plain_text(words[1:] if re.match(r"\\[a-z]", words) else words)
        label, speech = _label(words)
        if speech or not label:
            self.flow.play(
                BranchLine(self.source, line.number, shown, label, speech, choice)
            )
        for change in _INLINE_SET.findall(words):
            self._assign(change)
        if jump:
            self._jump(line.number, jump[2], returns=bool(jump[1]))

    def _jump(self, number: int, target: str, returns: bool) -> None:
        prefix, _, title = target.rpartition("/")
        if target in ("END", "END!") or target.startswith("{{"):
            if not returns:
                self.flow.stop()
        else:
            file = self.imports.get(prefix, prefix or self.name)
            go = self.flow.call if returns else self.flow.jump
            go(f"{file}/{title}", self.source, number)


def _guard(text: str) -> str:
    """Return the condition of a whole line, as against one on a few of its words."""
    tests: list[str] = _GUARD.findall(text)
    whole = [x for x in tests if x.endswith("/")] if "[/if]" in text else tests
    return whole[-1].removesuffix("/") if whole else ""
