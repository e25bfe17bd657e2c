"""The say statements, menus and labels of a Ren'Py game."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from storyc.story.readers.flow import BranchLine, ScriptFlow, is_empty, no_speakers
from storyc.story.readers.markup import renpy_text
from storyc.story.readers.renpy.characters import Characters
from storyc.story.readers.renpy.statements import RenpyStatement, String, statements
from storyc.story.readers.tidy import one_line
from storyc.story.source import Source
from storyc.story.storyline import Action

# Statements that hold no dialogue, in themselves or in their blocks.
_SILENT = re.compile(
    r"\$|(?:camera|default|define|hide|image|init|layeredimage|pass|pause|play|python"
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
_CHOICE = re.compile(r'("\d+").*:')
_LEAVES = re.compile(
    r'\$ ?renpy\.(?:jump\( ?("\d+")|jump\b|full_restart|quit|return_statement)'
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
    files = [(s, list(statements(s))) for s in sources if not is_empty(s)]
    game = _Game(Characters(each for _, parsed in files for each in parsed))
    for source, parsed in files:
        game.read(source, parsed)
    if not game.speakers:
        raise no_speakers(sources, '"Name" "words"')
    return game.flow.actions(game.speakers)


class _Game:
    """Tells the flow of each statement."""

    source: Source

    def __init__(self, characters: Characters) -> None:
        self.characters = characters
        self.flow = ScriptFlow()
        self.speakers: dict[str, tuple[str, ...]] = {}
        self.blocks: list[_RenpyBlock] = []
        self.monologue = "double"

    def read(self, source: Source, parsed: Sequence[RenpyStatement]) -> None:
        self.source, self.monologue, self.flow.chapter = source, "double", ""
        self.flow.stop()
        silent_indent, previous = None, ""
        for statement in parsed:
            if silent_indent is not None and statement.indent > silent_indent:
                continue
            code = statement.code
            # Such a screen leaves by its own buttons, not into the label below it.
            if previous.startswith("call screen ") and code.startswith("label "):
                self.flow.stop()
            heard = self._statement(statement)
            silent_indent = None if heard or code[-1] != ":" else statement.indent
            previous = code
        while self.blocks:
            self._close()

    def _close(self) -> None:
        block = self.blocks.pop()
        if block.forked:
            self.flow.rejoin(optional=block.optional)

    def _statement(self, statement: RenpyStatement) -> bool:
        """Follow a statement, and say whether its block can hold dialogue."""
        word, rest = _first_word(statement.code)
        while self.blocks and statement.indent <= (block := self.blocks[-1]).indent:
            level = statement.indent == block.indent
            if level and block.kind == "if" and word in ("elif", "else"):
                block.optional = word == "elif"
                self.flow.branch()
                return True
            self._close()
        if self.blocks and self.blocks[-1].lists(statement):
            return self._menu_item(self.blocks[-1], statement)
        if word in ("if", "elif", "else", "while"):
            self.flow.fork(self.source, statement.number)
            kind = "while" if word == "while" else "if"
            self.blocks.append(_RenpyBlock(kind, statement.indent, optional=True))
        elif word in ("label", "menu", "jump", "call", "return"):
            self._move(word, _first_word(rest)[0], statement)
        elif leaves := _LEAVES.match(statement.code):
            self.flow.jump(statement.string(leaves[1]).text if leaves[1] else "")
        elif word == "rpy" and (mode := rest.removeprefix("monologue ")) in _MONOLOGUE:
            self.monologue = mode
        else:
            if not (
                _SILENT.match(statement.code) or word in self.characters.own_statements
            ):
                self._say(statement)
            return False
        return True

    def _move(self, word: str, name: str, statement: RenpyStatement) -> None:
        place = self.flow.chapter + name if name.startswith(".") else name
        if word == "jump":
            self.flow.jump(place)
        elif word == "call":
            self.flow.call(place)
        elif word == "return":
            self.flow.stop()
        elif name:
            self.flow.arrive(place)
        if word == "label":
            self.flow.chapter = place.partition(".")[0]
        elif word == "menu":
            self.blocks.append(_RenpyBlock("menu", statement.indent, forked=False))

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
            text = renpy_text(statement.string(choice[1]).text)
            self.flow.play(BranchLine(self.source, statement.number, text, choice=True))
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
        continues = said["who"] == "extend"
        name = "" if continues else self._speaker(said["who"] or "", statement)
        for number, text in self._speeches(statement.string(said["what"])):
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
