"""The say statements, menus and labels of a Ren'Py game."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from storyc.story.readers.expressions import Check
from storyc.story.readers.flow import BranchLine, ScriptFlow, is_empty, no_speakers
from storyc.story.readers.markup import renpy_text
from storyc.story.readers.renpy.characters import Characters
from storyc.story.readers.renpy.defaults import (
    Opening,
    assignments,
    condition,
    record_defaults,
)
from storyc.story.readers.renpy.places import Places
from storyc.story.readers.renpy.statements import RenpyStatement, String, statements
from storyc.story.readers.renpy.translations import in_one_language
from storyc.story.readers.tidy import one_line
from storyc.story.source import Source
from storyc.story.storyline import Action

# Statements that hold no dialogue, in themselves or in their blocks.
_SILENT = re.compile(
    r"(?:camera|default|define|hide|image|init|layeredimage|pass|pause|play|python"
    r"|queue|rpy|scene|screen|show|stop|style|testcase|testsuite|transform|translate"
    r"|voice|window|with)(?![\w.])"
)
_WORD = re.compile(r"[\w.]*+")
_ARGUMENTS = r"\((?:[^()]|\([^()]*+\))*+\)"
_SAY = re.compile(
    rf"""(?:(?P<who>"\d+"|[\w.]++(?:{_ARGUMENTS}|\[[^\[\]]*+\]|\.\w++)*+)[-@\w\ ]*+)?
    (?P<what>"\d+")(?:\ ?(?:\(|(?:with|id|nointeract)\b).*)?""",
    re.VERBOSE,
)
_CHOICE = re.compile(rf'("\d+") ?(?:{_ARGUMENTS})? ?(?:if\b(?P<test>.*)|.*):')
_PYTHON = re.compile(r"python(?: hide)? ?:")
_PYTHON_MOVE = re.compile(
    r"renpy\.(?:(?P<call>call|call_in_new_context)|jump|jump_out_of_context"
    r'|full_restart|quit|return_statement) ?\( ?(?:(?P<label>"\d+") ?[,)])?'
)
_PYTHON_SAY = re.compile(
    r'(?:renpy\.say ?\( ?(?:who ?= ?)?(?P<given>"\d+"|[\w.]++) ?,|(?P<who>[\w.]++) ?\()'
    r' ?(?:what ?= ?)?(?:_{1,2}\( ?)?[ur]?(?P<what>"\d+") ?[,)%.]'
)
_LITERAL_TARGET = re.compile(r'expression ("\d+")(?: (?:pass|from)\b.*)?')
_ENGINE_LABEL = re.compile(
    r"_.*|(?:main_menu|game_menu)(?:_screen)?|(?:save|load)_screen"
)
# What divides a triple-quoted string into speeches, by `rpy monologue` mode.
_MONOLOGUE = {"double": r"(\n\s*\n)", "single": r"(\n)", "none": r"(\Z)"}


@dataclass
class _RenpyBlock:
    """An open menu, `if` or `while`."""

    kind: str
    indent: int
    forked: bool = True
    optional: bool = False
    choice_indent: int = 0

    def lists(self, statement: RenpyStatement) -> bool:
        """Say whether this is a menu, and the statement one of its own items."""
        under_a_choice = self.forked and statement.indent > self.choice_indent
        return self.kind == "menu" and not under_a_choice


def read(sources: Sequence[Source]) -> list[Action]:
    """Return the dialogue of these files, with names from any of them."""
    scripts = in_one_language([each for each in sources if not is_empty(each)])
    files = [(source, list(statements(source))) for source in scripts]
    everything = [each for _, parsed in files for each in parsed]
    characters = Characters(everything)
    game = _Game(characters, Places(everything))
    for source, parsed in files:
        game.read(source, parsed)
    game.read_buttons()
    if not game.speakers:
        raise no_speakers(sources, '"Name" "words"')
    record_defaults(files, game.openings, characters.name_variables)
    return game.flow.actions(game.speakers)


class _Game:
    """Tells the flow of each statement."""

    source: Source

    def __init__(self, characters: Characters, places: Places) -> None:
        self.characters, self.places = characters, places
        self.flow = ScriptFlow()
        self.flow.starts = ["start"]
        self.speakers: dict[str, tuple[str, ...]] = {}
        self.blocks: list[_RenpyBlock] = []
        self.monologue = "double"
        self.openings: dict[str, Opening] = {}
        self.screens: dict[str, dict[str, bool]] = {}
        self.opening = Opening()
        self.reached = True
        """False where play surely never comes."""

    def read(self, source: Source, parsed: Sequence[RenpyStatement]) -> None:
        self.source, self.monologue, self.flow.chapter = source, "double", ""
        self.flow.stop()
        self.opening, self.reached = Opening(), not self.places.labels
        silent_indent, python_indent, previous = None, None, ""
        for statement in parsed:
            if silent_indent is not None and statement.indent > silent_indent:
                continue
            if python_indent is not None and statement.indent <= python_indent:
                python_indent = None
            code = statement.code
            # Such a screen leaves by its own buttons, not into the label below it.
            if previous.startswith("call screen ") and code.startswith("label "):
                self._stop()
            heard = self._statement(statement, python_indent is not None)
            if _PYTHON.fullmatch(code):
                heard, python_indent = True, statement.indent
            silent_indent = None if heard or code[-1] != ":" else statement.indent
            previous = code
        while self.blocks:
            self._close()

    def _close(self) -> None:
        block = self.blocks.pop()
        if block.forked:
            self.flow.rejoin(optional=block.optional)
        if not self.blocks:
            self.reached = self.flow.goes_on

    def _stop(self) -> None:
        self.flow.stop()
        if not self.blocks:
            self.opening, self.reached = Opening(), False

    def _statement(self, statement: RenpyStatement, in_python: bool) -> bool:
        """Follow a statement, and say whether its block can hold dialogue."""
        word, rest = _first_word(statement.code)
        while self.blocks and statement.indent <= (block := self.blocks[-1]).indent:
            level = statement.indent == block.indent
            if level and block.kind == "if" and word in ("elif", "else"):
                block.optional = word == "elif"
                self.flow.branch(condition(rest.partition(":")[0], statement))
                return self._enter(rest, statement)
            self._close()
        if self.blocks and self.blocks[-1].lists(statement):
            return self._menu_item(self.blocks[-1], statement)
        if word in ("if", "elif", "else", "while") or (
            in_python and word in ("for", "try", "except", "finally", "with")
        ):
            tests = word in ("if", "while")
            check = condition(rest.partition(":")[0], statement) if tests else Check()
            self.flow.fork(self.source, statement.number, check)
            kind = "if" if word == "if" else "while"
            self.blocks.append(_RenpyBlock(kind, statement.indent, optional=True))
            return self._enter(rest, statement)
        if in_python or statement.code[0] == "$":
            self._python(statement.code.removeprefix("$"), statement)
            return False
        if word in ("label", "menu"):
            self._arrive(word, _first_word(rest)[0], statement)
        elif word in ("jump", "call"):
            self._move(word == "call", rest, statement)
        elif word == "return":
            self._stop()
        elif word == "rpy" and (mode := rest.removeprefix("monologue ")) in _MONOLOGUE:
            self.monologue = mode
        elif word in self.characters.own_statements:
            if rest in self.places.labels and re.search("jump|goto|call", word):
                self._move("call" in word, rest, statement)
            return False
        else:
            if not _SILENT.match(statement.code):
                self._say(statement)
            return False
        return True

    def _enter(self, rest: str, statement: RenpyStatement) -> bool:
        """Begin a branch, and say whether it is live: `if False:` comments one out."""
        test, _, inline = rest.partition(":")
        self._python(inline, statement)
        return test.strip() not in ("False", "0")

    def _python(self, code: str, statement: RenpyStatement) -> None:
        for part in filter(None, map(str.strip, code.split(";"))):
            if move := _PYTHON_MOVE.match(part):
                label = statement.string(move["label"]).text if move["label"] else ""
                self._go(bool(move["call"]), label, statement)
            elif said := _PYTHON_SAY.match(part):
                who = said["given"] or said["who"]
                if said["given"] or self.characters.speaks(who):
                    who = "" if who == "None" else who
                    self._play(who, statement.string(said["what"]), statement)
            else:
                for change in assignments(part, statement):
                    self.flow.assign(change)
                    if self.opening.whole and not self.blocks:
                        self.opening.steps.append((self.source, change))

    def _place(self, name: str) -> str:
        return self.flow.chapter + name if name.startswith(".") else name

    def _arrive(self, word: str, name: str, statement: RenpyStatement) -> None:
        place = self._place(name)
        if word == "label":
            self.flow.chapter = place.partition(".")[0]
            if self.opening.whole and not self.blocks:
                self.opening.steps.append(place)
            self.opening = self.openings[place] = Opening()
        else:
            self.blocks.append(_RenpyBlock("menu", statement.indent, forked=False))
        if name:
            self.flow.arrive(place)
            self.reached = True

    def _move(self, returns: bool, rest: str, statement: RenpyStatement) -> None:
        name, after = _first_word(rest)
        if returns and name == "screen":
            self._screen(_first_word(after)[0], statement)
            return
        if literal := _LITERAL_TARGET.fullmatch(rest):
            name = statement.string(literal[1]).text
        elif name == "expression":
            name = ""
        self._go(returns, name, statement)
        if relayed := self.places.relayed(name, rest, statement):
            self.flow.call(relayed)

    def _go(self, returns: bool, name: str, statement: RenpyStatement) -> None:
        place = self._place(name)
        if self.opening.whole and not self.blocks and place:
            self.opening.steps.append(place)
        source = None if _ENGINE_LABEL.fullmatch(name) else self.source
        if returns:
            self.flow.call(place, source, statement.number)
        else:
            self.flow.jump(place, source, statement.number)
            self._stop()

    def _screen(self, name: str, statement: RenpyStatement) -> None:
        if name in self.places.buttons:
            self.screens[name] = self.places.buttons[name]
            self.flow.fork(self.source, statement.number)
            self.flow.jump(f"screen {name}")
            self.flow.rejoin(optional=True)

    def read_buttons(self) -> None:
        """Make each called screen a place that forks to its buttons' labels."""
        for name, buttons in self.screens.items():
            self.flow.stop()
            self.flow.chapter = f"screen {name}"
            self.flow.arrive(self.flow.chapter)
            self.flow.fork(self.source, 0)
            for label, returns in buttons.items():
                (self.flow.call if returns else self.flow.jump)(label)
                self.flow.branch()
            self.flow.rejoin()

    def _menu_item(self, menu: _RenpyBlock, statement: RenpyStatement) -> bool:
        choice = _CHOICE.fullmatch(statement.code)
        if _first_word(statement.code)[0] in ("set", "with"):
            return False
        if menu.forked:
            self.flow.branch()
        elif choice:
            self.flow.fork(self.source, statement.number)
            menu.forked, menu.choice_indent = True, statement.indent
        if choice:
            if choice["test"]:
                self.flow.require(condition(choice["test"], statement))
            text = renpy_text(statement.string(choice[1]).text)
            self.flow.play(BranchLine(self.source, statement.number, text, choice=True))
            self.opening.whole = False
            return True
        self._say(statement)
        if menu.forked:
            # A caption among the choices leads nowhere.
            self.flow.stop()
        return False

    def _say(self, statement: RenpyStatement) -> None:
        said = _SAY.fullmatch(statement.code)
        if not said:
            if (
                statement.strings
                or statement.code.endswith(":")
                or "“" in statement.code
            ):
                self.source.note(
                    statement.number,
                    "left out, as it is not a statement that storyc knows. If it is "
                    'dialogue, write it as `who "words"`.',
                )
            return
        string = statement.string(said["what"])
        # Ren'Py has no block comment, so writers put a long string where play never is.
        if said["who"] or self.reached or not string.triple:
            self._play(said["who"] or "", string, statement)

    def _play(self, who: str, string: String, statement: RenpyStatement) -> None:
        continues, self.opening.whole = who == "extend", False
        name = "" if continues else self._speaker(who, statement)
        for number, text in self._speeches(string):
            if name:
                self.speakers[name] = (name,)
            self.flow.play(
                BranchLine(self.source, number, text, name, text, continues=continues)
            )

    def _speaker(self, who: str, statement: RenpyStatement) -> str:
        name = self.characters.name_of(who, statement) if who else ""
        if name is None:
            name = one_line(
                re.sub(r'"\d+"', lambda index: statement.string(index[0]).text, who)
            )
            if name not in self.speakers:
                self.source.note(
                    statement.number,
                    f'"{name}" is not defined in these files, and so keeps that name. '
                    f'Give the game\'s whole folder, or pass --alias "{name}=Name".',
                )
        elif name in self.characters.unnamed and name not in self.speakers:
            self.source.note(
                statement.number,
                f'the script never says what name "{name}" stands for. Pass --alias '
                f'"{name}=Name".',
            )
        return name

    def _speeches(self, string: String) -> Iterator[tuple[int, str]]:
        parts = [string.text]
        if string.triple:
            parts = re.split(_MONOLOGUE[self.monologue], string.text)
        number = string.number
        for part in parts:
            if text := renpy_text(part):
                yield number + part.count("\n", 0, -len(part.lstrip())), text
            number += part.count("\n")


def _first_word(code: str) -> tuple[str, str]:
    rest = _WORD.sub("", code, count=1)
    return code[: len(code) - len(rest)], rest.strip()
