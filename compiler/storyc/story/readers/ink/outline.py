"""What an ink story declares: its places, variables and functions."""

from __future__ import annotations

import re
from collections.abc import Sequence

from storyc.story.readers.expressions import (
    Assignment,
    read_assignment,
    read_value,
)
from storyc.story.readers.ink.files import InkFile
from storyc.story.readers.play_order import MAX_CONDITIONS
from storyc.story.readers.script_variables import ScriptVariables

HEADING = re.compile(r"(=++)\s*+(?:function\s++)?(\w++)(.*)")
FUNCTION = re.compile(r"=++\s*+function\s")
BULLETS = re.compile(
    r"(?:(?P<choice>(?:[*+]\s*+)++)|(?P<gather>(?:-(?!>)\s*+)++))"
    r"(?:\(\s*+(?P<name>\w++)\s*+\))?\s*+"
)
_DECLARATION = re.compile(r"(VAR|CONST|LIST|~\s*+temp)\s++(\w++)\s*+=(.*)")
_WORD = re.compile(r"\w++")
_CALL = re.compile(r"\b(\w++)\s*+\(\s*+(\w*+)")

Scope = tuple[str, ...]


def scope_after(heading: re.Match[str], scope: Scope) -> Scope:
    """Return the knot and stitch that a heading opens."""
    return (*scope[:1], heading[2]) if heading[1] == "=" else (heading[2],)


class Outline:
    """The names in a game's ink files, which may hold several separate stories."""

    def __init__(self, files: Sequence[InkFile]) -> None:
        self.variables = ScriptVariables()
        self.declared: set[str] = set()
        """The names that may hold a divert's target."""
        self.no_variables: set[str] = set()
        """Visit counts, lists and temporaries, which no game passes."""
        self._places: dict[tuple[str, str], str] = {}
        self._owners: dict[str, str] = {}
        self._changed_by: dict[str, dict[str, None]] = {}
        self._by_reference: set[str] = set()
        self._globals: set[str] = set()
        for file in files:
            self._read(file)
        self.no_variables -= self._globals

    def _read(self, file: InkFile) -> None:
        scope: Scope = ()
        function = ""
        for _, text in file.lines:
            if heading := HEADING.match(text):
                scope = scope_after(heading, scope)
                function = heading[2] if FUNCTION.match(text) else ""
                parameters = _WORD.findall(heading[3])
                self.declared.update(parameters)
                self.no_variables.update(parameters)
                if "ref" in parameters:
                    self._by_reference.add(function)
                self._add(file, scope)
            elif (bullets := BULLETS.match(text)) and bullets["name"]:
                self._add(file, (*scope, bullets["name"]))
            elif found := _DECLARATION.match(text):
                self._declare(file, found[1], found[2], found[3].strip())
            elif text[0] == "~" and (change := read_assignment(text[1:])):
                self.variables.foresee(change)
                changed = self._changed_by.setdefault(function, {})
                if len(changed) < MAX_CONDITIONS:
                    changed[change.variable] = None

    def _declare(self, file: InkFile, kind: str, name: str, value: str) -> None:
        self.declared.add(name)
        if kind in ("VAR", "CONST"):
            self._globals.add(name)
            default = self.variables.defaults.get(value, read_value(value))
            self.variables.declare(file.source, name, default)
        elif kind == "LIST":
            items = _WORD.findall(value)
            self.no_variables.update([name], items, (f"{name}.{x}" for x in items))
        else:
            self.no_variables.add(name)
            self.variables.foresee(Assignment(name, read_value(value)))

    def _add(self, file: InkFile, path: Scope) -> None:
        story, name = file.main.file, ".".join(path)
        # Separate stories often each have an `intro`.
        taken = self._owners.setdefault(path[0], story) != story
        place = f"{file.main.path.stem}.{name}" if taken else name
        self._places[story, name] = place
        self._places.setdefault(("", name), place)
        self._places.setdefault((story, f"{path[0]}.{path[-1]}"), place)
        self.no_variables.update(".".join(path[at:]) for at in range(len(path)))

    def place(self, file: InkFile, scope: Scope, name: str) -> str:
        """Return the place that a name means from within a scope, or ""."""
        keys = (
            (story, ".".join((*scope[:size], name)))
            for story in (file.main.file, "")
            for size in (2, 1, 0)
        )
        return next(filter(None, map(self._places.get, keys)), "")

    def changes(self, code: str) -> list[Assignment]:
        """Return what a `~` line does to variables, through its functions too."""
        names = []
        for function, argument in _CALL.findall(code):
            names += [*self._changed_by.get(function, ())]
            names += [argument] if function in self._by_reference else []
        own = read_assignment(code.strip().removeprefix("temp "))
        return [*map(Assignment, dict.fromkeys(names)), *([own] if own else [])]
