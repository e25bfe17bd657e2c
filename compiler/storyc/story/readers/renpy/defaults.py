"""A Ren'Py game's variables: how they are tested, changed and first set."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field

from storyc.story.readers.expressions import (
    Assignment,
    Check,
    read_assignment,
    read_check,
)
from storyc.story.readers.renpy.statements import RenpyStatement
from storyc.story.source import Source

_ENGINE = ("_", "audio.", "bubble.", "build.", "config.", "gui.", "preferences.")
_DECLARATION = re.compile(r"(?:define|default) (?:-?\d++ )?(.*)")
_INIT = re.compile(r"init\b ?(?:[-+]?\d++)? ?(?:(?P<block>python)? ?:$|\$(?P<code>.*))")
_ASSET = re.compile(r"(?i)\.(?:ogg|opus|mp[34]|wav|webm|png|jpe?g|webp|[ot]tf)$")
_TARGETS = re.compile(r"(?:\s*+[\w.]++\s*+[=,](?!=))++")


class _EngineVariables:
    def __contains__(self, name: object) -> bool:
        return str(name).startswith((*_ENGINE, "renpy.", "style."))


def condition(code: str, statement: RenpyStatement) -> Check:
    """Read the test that follows an `if`."""
    return read_check(statement.python(code.removesuffix(":")), _EngineVariables())


def assignments(code: str, statement: RenpyStatement) -> Iterator[Assignment]:
    """Yield the changes that Python such as `x += 1` or `x = y = 0` makes."""
    changes = [read_assignment(statement.python(code))]
    if (targets := _TARGETS.match(code)) and "=" in targets[0]:
        names, _, _ = targets[0].rpartition("=")
        # What each of `x, y = ...` gets is not worked out.
        value = "None" if "," in names else statement.python(code[len(names) + 1 :])
        names = statement.python(names)
        if len(several := re.findall(r"[\w.]+", names)) > 1:
            changes = [read_assignment(f"{name} = {value[:500]}") for name in several]
    yield from (x for x in changes if x and x.variable not in _EngineVariables())


@dataclass
class Opening:
    """What a label does before its first line or branch."""

    steps: list[tuple[Source, Assignment] | str] = field(default_factory=list)
    """Its assignments, and the labels that it goes to."""
    whole: bool = True
    """Whether it has no line or branch at all."""


def record_defaults(
    files: Iterable[tuple[Source, Iterable[RenpyStatement]]],
    openings: dict[str, Opening],
    names: Container[str],
) -> None:
    """Give each source the first values of its variables, but for names and assets."""
    declared = [(s, x) for s, parsed in files for x in _declared(parsed)]
    seen = set()
    for source, change in (*declared, *_at_start(openings)):
        name = change.variable
        if name in names or _ASSET.search(str(change.value)):
            continue
        if change.value is not None and name not in seen:
            source.variables[name] = change.value
        seen.update([name] if change.value is not None or change.step else [])


def _declared(statements: Iterable[RenpyStatement]) -> Iterator[Assignment]:
    """Yield what `default`, `define` and init code set, outside functions and `if`s."""
    # Each open block's indent, and whether its own statements run at init.
    blocks: list[tuple[int, bool]] = []
    for each in statements:
        while blocks and each.indent <= blocks[-1][0]:
            blocks.pop()
        if blocks and not blocks[-1][1]:
            continue
        init, code = _INIT.match(each.code), ""
        if found := _DECLARATION.match(each.code):
            code = found[1]
        elif init:
            code = init["code"] or ""
        elif blocks:
            code = each.code.removeprefix("$")
        for part in filter(None, code.split(";")):
            yield from assignments(part, each)
        if each.code[-1] == ":" and not each.code.startswith("label "):
            runs = bool(init or (blocks and each.code == "python:"))
            blocks.append((each.indent, runs))


def _at_start(openings: dict[str, Opening]) -> Iterator[tuple[Source, Assignment]]:
    waiting: list[tuple[Source, Assignment] | str | None] = ["start"]
    seen = set()
    while waiting and (step := waiting.pop()):
        if not isinstance(step, str):
            yield step
        elif step in openings and step not in seen:
            seen.add(step)
            waiting += [] if openings[step].whole else [None]
            waiting += reversed(openings[step].steps)
