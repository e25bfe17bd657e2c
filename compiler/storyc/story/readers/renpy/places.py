"""Where a Ren'Py game's jumps, calls and buttons lead."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable

from storyc.story.readers.renpy.statements import RenpyStatement

_HEAD = re.compile(r"(?:init (?:-?\d++ )?)?(label|screen) ([\w.]++) ?(?:\( ?(\w*+))?")
_BUTTON = re.compile(r'\b(Jump|Call) ?\( ?("\d+")')
_COMPUTED = re.compile(r"(?:(?:jump|call) expression|(?:\$ ?)?renpy\.(?:jump|call))\b")
_FIRST_ARGUMENT = re.compile(r'[\w.]++ ?(?:pass ?)?\( ?("\d+") ?[,)]')


class Places:
    """The labels and screens of all a game's files."""

    def __init__(self, statements: Iterable[RenpyStatement]) -> None:
        self.labels: set[str] = set()
        self.buttons: dict[str, dict[str, bool]] = {}
        """The labels that each screen leads to, and whether play comes back."""
        self._relays: set[str] = set()
        kind, name, parameter, indent = "", "", None, 0
        for each in statements:
            if kind == "screen" and each.indent > indent:
                for action, label in _BUTTON.findall(each.code):
                    ways = self.buttons.setdefault(name, {})
                    ways[each.string(label).text] = action == "Call"
            elif head := _HEAD.match(each.code):
                (kind, name, parameter), indent = head.groups(), each.indent
                self.labels.update([name] if kind == "label" else [])
            elif kind == "screen":
                kind, parameter = "", None
            elif _COMPUTED.match(each.code) and parameter in re.findall(
                r"\w+", each.code
            ):
                self._relays.add(name)
        # A relay often puts a prefix on the name. The commonest one wins.
        parts = [label.partition("_") for label in sorted(self.labels)]
        uses = Counter(prefix for prefix, _, _ in parts)
        parts.sort(key=lambda each: uses[each[0]])
        self._prefixed = {name: f"{x}_{name}" for x, _, name in parts if name}

    def relayed(self, label: str, call: str, statement: RenpyStatement) -> str:
        """Return where `call play("a")` goes, if `play` goes on to its argument."""
        given = _FIRST_ARGUMENT.match(call)
        if label not in self._relays or not given:
            return ""
        name = statement.string(given[1]).text
        return self._prefixed.get(name, name)
