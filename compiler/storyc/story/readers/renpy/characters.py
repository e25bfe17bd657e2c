"""The names that a Ren'Py game gives to its speakers' variables."""

from __future__ import annotations

import re
from collections.abc import Iterable

from storyc.story.readers.markup import renpy_text
from storyc.story.readers.renpy.statements import RenpyStatement

_NARRATORS = ("narrator", "nvl_narrator", "centered", "vcentered", "adv", "nvl")
_ASSIGNMENT = re.compile(
    r"(?:(?P<declared>define|default) (?:-?\d++ )?|(?:init (?:-?\d++ )?)?\$ ?)?"
    r"(?:(?:renpy\.)?store\.)?(?:character\.)?(?P<table>[\w.]++\[[^\[\]]*+\]\.)?"
    r"(?P<variable>[\w.]++) ?= ?(?P<value>[^=].*)"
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
_OWN_STATEMENT = re.compile(
    r'renpy\.(?:register_statement|statements\.register) ?\( ?(?:name ?= ?)?("\d+")'
)
_JOINED = re.compile(rf" ?\)? ?\+ ?{_NAME}")
_IMAGE = re.compile(r'\bimage ?= ?("\d+")')
# The name that stands when the player types none.
_OFFERED = re.compile(rf"(?:\bor |\bdefault ?= ?){_STRING}")


class Characters:
    """What the `define`s of all a game's files say."""

    def __init__(self, statements: Iterable[RenpyStatement]) -> None:
        self.own_statements: set[str] = set()
        """The first words of statements that the game adds to the language."""
        self.name_variables: set[str] = set()
        """The variables that have been found to hold a speaker's name."""
        self.unnamed: set[str] = set()
        """The variables that have had to stand for a name."""
        self._bubbles = {"bubble"}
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
        offered = None if "Character" in value else _OFFERED.search(value)
        if text := _TEXT.fullmatch(value) or offered:
            # The last with letters in it, since "???" and "Girl" give way to a name.
            shown = renpy_text(statement.string(text["string"]).text)
            if any(map(str.isalpha, shown)) or not self._texts.get(variable):
                self._texts[variable] = shown
        elif call := _CALL.match(value):
            is_character = call["function"].endswith(("Character", "Speaker"))
            if is_character or (found["declared"] and _TEXT.match(value, call.end())):
                name = self._name_in(value, statement)
                if (kind := _KIND.search(value)) and kind[1] in self._bubbles:
                    self._bubbles.add(variable)
                    if variable not in _NARRATORS:
                        name = self._bubble_name(name, variable, statement)
                if is_character or variable not in self._names:
                    # A character defined again keeps its name, unless it had none.
                    known = self._names.get(variable, "")
                    self._names[variable] = known if known.strip("?") else name
        elif found["declared"] and value in self._names:
            self._names[variable] = self._names[value]

    def _bubble_name(self, name: str, variable: str, statement: RenpyStatement) -> str:
        """Return a bubble's speaker. It need show no name, as it points to an image."""
        if name and not _VARIABLE.fullmatch(name):
            return name
        if name[1:-1] not in ("", *self._bubbles):
            return name
        image = _IMAGE.search(statement.code)
        tag = statement.string(image[1]).text.replace("_", " ").title() if image else ""
        return tag or f"[{variable}]"

    def _name_in(self, call: str, statement: RenpyStatement) -> str:
        """Return the name in `Character(...)`, with any variable in brackets."""
        given = _FIRST_ARGUMENT.match(call, call.index("(") + 1)
        given = given or _NAME_ARGUMENT.search(call)
        if not given:
            kind = _KIND.search(call)
            return self._names.get(kind[1], f"[{kind[1]}]") if kind else ""
        name = ""
        while given and given["variable"] != "None":
            text = given["string"] and statement.string(given["string"]).text
            name += f"[{given['variable']}]" if text is None else text
            given = _JOINED.match(call, given.end())
        name = renpy_text(name)
        return (
            f"[{name}]" if name and "[" not in name and _DYNAMIC.search(call) else name
        )

    def speaks(self, variable: str) -> bool:
        """Say whether a variable is a character, which Python can call with a line."""
        name = variable.removeprefix("store.").removeprefix("character.")
        return name in self._names or name == "extend"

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
        # A field of an object is set under another name than it is read by.
        for variable in (found[1], found[1].rpartition(".")[2]):
            name = self._texts.get(variable) or self._names.get(variable)
            if name and name != found[0]:
                self.name_variables.add(variable)
                return _VARIABLE.sub(lambda x: self._texts.get(x[1]) or x[1], name)
        self.name_variables.add(found[1])
        self.unnamed.add(found[1])
        return found[1]
