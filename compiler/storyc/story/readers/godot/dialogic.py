"""Timelines of the Dialogic 2 add-on."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from storyc.story.readers.expressions import Assignment, read_assignment
from storyc.story.readers.flow import BranchLine, ScriptFlow, no_speakers
from storyc.story.readers.godot.bbcode import IN_TAG, plain_text
from storyc.story.readers.godot.blocks import (
    CONDITION,
    IndentedBlocks,
    IndentedLine,
    indented_lines,
)
from storyc.story.readers.godot.dialogic_project import DialogicProject
from storyc.story.readers.godot.scripts import ScriptNames
from storyc.story.source import Source
from storyc.story.storyline import Action

_SPEECH = re.compile(r'(?:"([^"]++)"|([^\s(:"\\\[]++))\s*+(?:\([^()]*+\))?\s*+:(?!//)')
_EVENT = re.compile(
    r'(?:join|update|leave|do|audio) .*|audio|\[\w++(?: \w++=".*")?\s*+\]'
)
_END = ("[end_timeline]", "[end]")
_TEXT_INPUT = re.compile(r'\[text_input\b.*?\bvar="([^"]++)"')
_VARIABLE = re.compile(r"\{([^{}]++)\}")
_GUARD = re.compile(rf"\[if ({IN_TAG})\]")
_OPTION_SETTINGS = re.compile(r"(?<!\\)\|")
# It keeps a line from being an event, or a word from being a glossary's.
_UNSHOWN_BACKSLASH = re.compile(r"^\\|\\(?=[^\W_n])")
# Of `<Hi/Hello>`, the first is kept.
_OTHER_WORDINGS = re.compile(r"(?<!\\)<([^<>/]++)/[^<>]*+>|<Empty Text Event>")


def read(sources: Sequence[Source]) -> list[Action]:
    """Return the lines of these timelines, in the order of play."""
    flow, files = ScriptFlow(), ScriptNames(sources)
    flow.starts = files.openings
    timelines = dict(
        zip(files.names, (list(indented_lines(x)) for x in sources), strict=True)
    )
    returning = {x for each in timelines.items() for x in _returning_places(*each)}
    for source, name in zip(sources, files.names, strict=True):
        flow.stop()
        flow.chapter = name
        flow.arrive(name)
        blocks = IndentedBlocks(flow, source)
        for line in timelines[name]:
            text = line.text.partition("#id:")[0].strip()
            if CONDITION.fullmatch(text):
                blocks.condition(line, _bare(text))
            elif text.startswith("- "):
                guard = _GUARD.search(text)
                blocks.option(line, "menu", _bare(guard[1]) if guard else "")
                words = _shown(_OPTION_SETTINGS.split(text[2:])[0])
                flow.play(BranchLine(source, line.number, words, choice=True))
            else:
                blocks.close(line.indent)
                if text.startswith("label "):
                    if not sources[1:] and not line.indent:
                        flow.chapter = _label(text)
                    flow.arrive(f"{name}/{_label(text)}")
                elif text.startswith("jump "):
                    target = _target(text[5:].strip(), name, files)
                    go = flow.call if target in returning else flow.jump
                    go(target, None if "{" in target else source, line.number)
                else:
                    _event(flow, source, line.number, text)
        blocks.close()
    if not any(line.label for line in flow.lines):
        raise no_speakers(sources, "name: words")
    project = DialogicProject(sources[0])
    sources[0].variables.update(project.variables)
    first = {line.label: line for line in reversed(flow.lines) if line.label}
    names = {x: (_name(first[x], project),) for x in sorted(first)}
    return flow.actions(names)


def _event(flow: ScriptFlow, source: Source, number: int, text: str) -> None:
    if text == "return" or text in _END:
        flow.stop()
    elif text.startswith("set {"):
        flow.assign(read_assignment(_bare(text[4:])))
    elif asked := _TEXT_INPUT.match(text):
        flow.assign(Assignment(asked[1]))
    elif speech := _SPEECH.match(text):
        label, words = (speech[1] or speech[2]).strip(), _shown(text[speech.end() :])
        flow.play(BranchLine(source, number, words, label.strip("_") and label, words))
    elif not _EVENT.fullmatch(text):
        flow.play(BranchLine(source, number, _shown(text)))


def _name(line: BranchLine, project: DialogicProject) -> str:
    """Return who speaks a line, and note a name that the player would not see."""
    shown = project.display_name(line.label)
    name = shown or plain_text(line.label)
    if variable := _VARIABLE.fullmatch(name):
        line.source.variables.pop(variable[1], None)
        default = project.variables.get(variable[1])
        shown = plain_text(default) if isinstance(default, str) else ""
        name = shown or _bare(line.label)
    if not shown and (variable or name.islower()):
        line.source.note(
            line.number,
            f'no .dch file gives the name of "{name}". Give the real one: '
            f'--alias "{name}=NAME"',
        )
    return name


def _returning_places(name: str, lines: Sequence[IndentedLine]) -> Iterator[str]:
    """Yield the places that end in `return`, which makes a jump to them a call."""
    returns = False
    for line in reversed(lines):
        if line.text == "return":
            returns = True
        elif not line.indent and line.text.startswith(("jump ", *_END)):
            returns = False
        elif returns and line.text.startswith("label "):
            yield f"{name}/{_label(line.text)}"
    if returns:
        yield name


def _target(text: str, here: str, files: ScriptNames) -> str:
    """Return the place meant by `label`, `timeline/` or `timeline/label`."""
    timeline, _, label = text.rpartition("/")
    file = files.find(timeline) if timeline else here
    return f"{file}/{label}" if label else file


def _label(text: str) -> str:
    return plain_text(
        text.removeprefix("label ").partition("(")[0].partition("#id:")[0]
    )


def _bare(expression: str) -> str:
    return _VARIABLE.sub(r"\1", expression)


def _shown(text: str) -> str:
    text = _UNSHOWN_BACKSLASH.sub("", text)
    return plain_text(_OTHER_WORDINGS.sub(lambda x: x[1] or "", text))
