"""The names that a Ren'Py game gives to its speakers' variables."""

from __future__ import annotations

import re
from collections.abc import Iterable

from storyc.story.readers.markup import renpy_text
from storyc.story.readers.renpy.statements import RenpyStatement

_NARRATORS = ("narrator", "nvl_narrator", "centered", "vcentered", "adv", "nvl")
_ASSIGNMENT = re.compile(
    r"(?:(?P<declared>define|default) (?:-?\d++ )?|(?:init (?:-?\d++ )?)?\$ ?)?"
    r"(?:store\.)?(?:character\.)?(?P<variable>[\w.]++) ?= ?(?P<value>[^=].*)"
)
_STRING = r'(?:_{1,2}\( ?)?[ur]?(?P<string>"\d+")'
_TEXT = re.compile(rf"{_STRING} ?\)?")
_CALL = re.compile(r"(?P<function>[\w.]++) ?\(")
_NAME = rf"(?:{_STRING}|(?P<variable>[\w.]++)(?! ?[=(]))"
_FIRST_ARGUMENT = re.compile(rf" ?{_NAME}")
_NAME_ARGUMENT = re.compile(rf"\bname ?= ?{_NAME}")
_KIND = re.compile(r"\bkind ?= ?(?:character\.)?([\w.]++)")
_DYNAMIC = re.compile(r"^DynamicCharacter|\bdynamic ?= ?True")
_VARIABLE = re.compile(r"\[([\w.]++)\]")
_OWN_STATEMENT = re.compile(r'renpy\.register_statement ?\( ?(?:name ?= ?)?("\d+")')


class Characters:
    """What the `define`s of all a game's files say."""

    def __init__(self, statements: Iterable[RenpyStatement]) -> None:
        self.own_statements: set[str] = set()
        """The first words of statements that the game adds to the language."""
        self._names = dict.fromkeys(_NARRATORS, "")
        self._texts: dict[str, str] = {}
        translation_indent = None
        for statement in statements:
            if translation_indent is None or statement.indent <= translation_indent:
                is_translation = statement.code.startswith("translate ")
                translation_indent = statement.indent if is_translation else None
                self._learn(statement)

    def _learn(self, statement: RenpyStatement) -> None:
        if own := _OWN_STATEMENT.match(statement.code):
            self.own_statements.update(statement.string(own[1]).text.split()[:1])
        found = _ASSIGNMENT.match(statement.code)
        if not found:
            return
        variable, value = found["variable"], found["value"]
        if text := _TEXT.fullmatch(value):
            # The last with letters in it, since "???" and "Girl" give way to a name.
            shown = renpy_text(statement.string(text["string"]).text)
            if any(map(str.isalpha, shown)):
                self._texts[variable] = shown
        elif call := _CALL.match(value):
            is_character = call["function"].endswith(("Character", "Speaker"))
            if is_character or (found["declared"] and _TEXT.match(value, call.end())):
                name = self._name_in(value, statement)
                if is_character or variable not in self._names:
                    # A character defined again keeps its name, unless it had none.
                    known = self._names.get(variable, "")
                    self._names[variable] = known if known.strip("?") else name
        elif found["declared"] and value in self._names:
            self._names[variable] = self._names[value]

    def _name_in(self, call: str, statement: RenpyStatement) -> str:
        """Return the name in `Character(...)`, with any variable in brackets."""
        given = _FIRST_ARGUMENT.match(call, call.index("(") + 1)
        given = given or _NAME_ARGUMENT.search(call)
        if not given:
            kind = _KIND.search(call)
            return self._names.get(kind[1], f"[{kind[1]}]") if kind else ""
        if given["variable"]:
            return "" if given["variable"] == "None" else f"[{given['variable']}]"
        name = renpy_text(statement.string(given["string"]).text)
        return f"[{name}]" if _DYNAMIC.search(call) else name

    def name_of(self, who: str, statement: RenpyStatement) -> str | None:
        """Return a speaker's name: empty for a narrator, None if never defined."""
        variable = who.removeprefix("store.").removeprefix("character.")
        if text := _TEXT.fullmatch(who):
            name = renpy_text(statement.string(text["string"]).text)
        elif _CALL.match(who) and "Character" in who:
            name = self._name_in(who, statement)
        elif variable in self._names or variable in self._texts:
            name = self._names.get(variable, f"[{variable}]")
        else:
            return None
        return _VARIABLE.sub(self._value, name)

    def _value(self, found: re.Match[str]) -> str:
        variable = found[1]
        return self._texts.get(variable) or self._names.get(variable) or variable
