"""RPG Maker MV and MZ: the messages of maps, common events and troops."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence

from storyc.story.readers.expressions import Assignment, Check
from storyc.story.readers.flow import BranchLine, ScriptFlow
from storyc.story.readers.rpgmaker.events import (
    Database,
    EventCommand,
    EventPage,
    is_event_data,
    number,
    pages_in,
)
from storyc.story.readers.rpgmaker.messages import messages, shown
from storyc.story.readers.rpgmaker.progress import changed, in_order_met
from storyc.story.readers.rpgmaker.project import is_project, is_story_file, story_files
from storyc.story.source import NoSpeakers, Source
from storyc.story.storyline import Action
from storyc.variables import Comparison

__all__ = ["is_event_data", "is_project", "is_story_file", "read", "story_files"]

_OPERATORS = dict(enumerate(("==", ">=", "<=", ">", "<", "!=")))
# A choice, its Cancel, and a battle's Win, Escape and Lose.
_OPTIONS = (402, 403, 601, 602, 603)


def read(sources: Sequence[Source]) -> list[Action]:
    """Return the messages in the order met. Each visit to a map is a chapter."""
    names = Database(sources[0])
    pages = [page for source in sources for page in pages_in(source, names)]
    lines = messages(pages, names)
    speakers = {line.label: (line.label,) for line in lines.values() if line.label}
    if not speakers:
        raise NoSpeakers(
            f"{sources[0].file}: no RPG Maker message names its speaker. Give the "
            "project's folder, or fill in Name or Face in each Show Text."
        )
    flow, visits, area, heard = ScriptFlow(), Counter[str](), "", ""
    called = {f"common {x[0]}" for p in pages for x in p.commands if x.code == 117}
    for page in in_order_met(pages, names.start):
        if page.needs == (page.place,) and page.place not in called:
            area = ""
        area = page.area or area or page.source.path.stem
        visit = visits[area] + (area != heard)
        flow.chapter = area if visit == 1 else f"{area} ({visit})"
        before = len(flow.lines)
        _play(page, flow, names, lines)
        if len(flow.lines) > before:
            visits[area], heard = visit, area
    actions = flow.actions(speakers)
    for test in (test for action in actions for test in action.conditions):
        for name in filter(None, (test.variable, test.other)):
            is_switch = isinstance(test.value, bool) and not test.other
            sources[0].variables[name] = False if is_switch else 0
    return actions


def _play(
    page: EventPage,
    flow: ScriptFlow,
    names: Database,
    lines: Mapping[tuple[EventPage, int], BranchLine],
) -> None:
    source = page.source
    flow.arrive(page.place)
    flow.fork(source, 1, page.check)
    # The indent of each open fork, and whether play can pass it by.
    forks: list[tuple[int, bool]] = []
    for at, command in enumerate(page.commands):
        code, line, indent = command.code, command.line, command.indent
        goes_on = code == 411 or code in _OPTIONS
        while forks and forks[-1][0] >= indent + goes_on:
            flow.rejoin(optional=forks.pop()[1])
        if goes_on and forks and forks[-1][0] == indent:
            flow.branch()
            forks[-1] = (indent, False)
        elif goes_on or code == 111:
            flow.fork(source, line, _check(command, names) if code == 111 else Check())
            forks.append((indent, code == 111))
        if (page, at) in lines:
            flow.play(lines[page, at])
        elif code == 402:
            flow.play(BranchLine(source, line, shown(command[1], names), choice=True))
        elif code in (121, 122):
            for index in changed(command):
                flow.assign(_change(command, str(index), names))
        elif code == 117:
            flow.call(f"common {command[0]}")
        elif code == 118:
            flow.arrive(f"{page.place} {command[0]}")
        elif code == 119:
            flow.jump(f"{page.place} {command[0]}")
        elif code in (115, 353, 354):
            flow.stop()
    for _, optional in (*reversed(forks), (0, False)):
        flow.rejoin(optional=optional)
    flow.stop()


def _check(command: EventCommand, names: Database) -> Check:
    if command[0] == "0":
        test = Comparison(names.name("switch", command[1]), "==", command[2] == "0")
    elif command[0] == "1" and (operator := _OPERATORS.get(number(command[4]))):
        name = names.name("variable", command[1])
        if command[2] == "0":
            test = Comparison(name, operator, number(command[3]))
        else:
            test = Comparison(name, operator, other=names.name("variable", command[3]))
    else:
        return Check()
    return Check((test,), (test.negated,))


def _change(command: EventCommand, index: str, names: Database) -> Assignment:
    if command.code == 121:
        return Assignment(names.name("switch", index), command[2] == "0")
    name, size = names.name("variable", index), number(command[4])
    if command[3] != "0":
        return Assignment(name)
    if command[2] == "0":
        return Assignment(name, size)
    return Assignment(name, step={"1": size, "2": -size}.get(command[2], 0))
