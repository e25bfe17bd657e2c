"""A script's variables: their defaults, and the speakers' names that they hold."""

from __future__ import annotations

import re
from collections.abc import Iterable

from storyc.story.readers.expressions import Assignment
from storyc.story.source import Source
from storyc.story.storyline import Action
from storyc.variables import Value

_PRINTED = re.compile(r"\{\s*+\$?([\w.]++)\s*+\}")


class ScriptVariables:
    """Told first of all declarations and assignments, it names `{variable}:` labels."""

    def __init__(self) -> None:
        self.defaults: dict[str, Value] = {}
        self._homes: dict[str, Source] = {}
        self._given: dict[str, dict[str, None]] = {}
        self._latest: dict[str, Value | None] = {}
        self._speaking: set[str] = set()

    def declare(self, source: Source, name: str, value: Value | None) -> None:
        """Record a default, if it is a constant."""
        if value is not None:
            self.defaults[name], self._homes[name] = value, source

    def foresee(self, change: Assignment | None) -> None:
        """Record an assignment that stands anywhere in the script."""
        if change and _is_name(change.value):
            self._given.setdefault(change.variable, {})[str(change.value)] = None

    def follow(self, change: Assignment | None) -> None:
        """Record the assignment that reading has just reached."""
        if change:
            self._latest[change.variable] = change.value

    def named(self, label: str, source: Source, number: int) -> str:
        """Return the label, with the name that each of its variables holds."""
        return _PRINTED.sub(lambda found: self._name(found[1], source, number), label)

    def _name(self, variable: str, source: Source, number: int) -> str:
        given = self._given.get(variable, {})
        # One that is given several names is a name box. Any other is one person's.
        latest = self._latest.get(variable) if len(given) > 1 else None
        only = next(iter(given)) if len(given) == 1 else None
        name = next(filter(_is_name, (latest, self.defaults.get(variable), only)), None)
        if name is None and variable not in self._speaking:
            source.note(
                number,
                f"the speaker's name is in the variable {variable}, and is not known "
                f"until play. Give it with --alias {variable}=Name.",
            )
        self._speaking.add(variable)
        return str(name or variable)

    def publish(self, actions: Iterable[Action]) -> None:
        """Give each file its defaults, but for those that only hold a name."""
        tested = {each.variable for action in actions for each in action.conditions}
        for name, value in self.defaults.items():
            if name in tested or name not in self._speaking:
                self._homes[name].variables[name] = value


def _is_name(value: Value | None) -> bool:
    return isinstance(value, str) and any(map(str.isalpha, value))
