"""What `diff` compares of a module, beside its rules."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field
from inspect import CO_GENERATOR
from types import CodeType

import libcst as cst

from storyc.errors import StorycError
from storyc.module.frame import frame_of, imported_by, states_set_by, variables_set_by
from storyc.module.names import (
    ENTRY,
    RUNTIME_NAMES,
    TAKES_TURN,
)
from storyc.module.parsed import ParsedSection
from storyc.module.read import ModuleFile
from storyc.module.syntax import assignment, name_of, sole, text_of
from storyc.review.diff.pieces import (
    Piece,
    has_plain_signature,
    is_all_code,
    is_plain,
    piece_of,
    pieces_in,
)
from storyc.tree import Character, with_variables

_CONSTANTS = ("FORMAT", "CHARACTER", "CHAPTERS")
# The rules mean what they say only while these names mean what they usually do.
_RELIED_ON = {*RUNTIME_NAMES, *_CONSTANTS, "STATES", "VARIABLES", "list", "str", "int"}


@dataclass(frozen=True)
class ModuleVersion:
    """One side of a diff."""

    character: Character
    pieces: tuple[Piece, ...] = ()
    imports: frozenset[str] = frozenset()
    needs: frozenset[str] = frozenset()
    """Of the runtime's names, those that it imports and those that it uses."""
    calls: Mapping[str, str] = field(default_factory=dict)
    """The first lines of the functions that a game calls, unless they are pieces."""
    syntax: tuple[str, ...] | None = None
    """All but its layout and comments. None if the rules say all that it does."""


def version_of(module: ModuleFile) -> ModuleVersion:
    """Tell storyc's own lines from the hand-written ones."""
    # Python warns of odd escapes in the user's strings each time it reads one.
    with warnings.catch_warnings(action="ignore"):
        return _version_of(module)


def _version_of(module: ModuleFile) -> ModuleVersion:
    parsed, frame = module.parsed, frame_of(module.character)
    compiled = _compiled_functions(module)
    functions = {name_of(each.function.name) or "": each for each in parsed.sections}
    functions.setdefault(ENTRY, ParsedSection(ENTRY, parsed.entry, ()))
    states = [
        x for x in parsed.rest if {*(states_set_by(x) or [""])} == {*frame.states}
    ]
    pieces = [
        piece_of(module, line)
        for line in parsed.rest
        if not (imported_by(line) or line in states or _is_constant(line))
    ]
    for name, each in functions.items():
        pieces += pieces_in(module, each, None if name == ENTRY else each.topic)

    top = list(parsed.syntax.body)
    imports = frozenset(name for line in top for name in imported_by(line))
    named = {name for piece in pieces for name in piece.names}
    used = named.union(*(code.co_names for code in compiled))
    used |= {TAKES_TURN} if parsed.entry.decorators else set()
    needs = frozenset(used & {*RUNTIME_NAMES})
    variables = {name for code in compiled for name in code.co_varnames}
    rules_say_all = not (
        pieces
        or needs - imports
        or any(TAKES_TURN in imported_by(x) for x in top[top.index(parsed.entry) :])
        or (frame.takes_turn and TAKES_TURN not in needs)
        or (frame.states and not states)
        or with_variables(module.character, {}).variables
        != tuple(sorted(module.character.variables))
        or variables & {*functions, *_RELIED_ON}
        or any(name in _RELIED_ON or name.startswith("__") for name in functions)
        or any(code.co_flags & CO_GENERATOR for code in compiled)
    )
    # A recompile raises FORMAT, which changes the dice and never their odds.
    seen = (
        line
        for line in top
        if "FORMAT" in named
        or assignment(line)[0] != "FORMAT"
        or not _is_constant(line)
    )
    calls = {
        name: _first_line(name, each.function)
        for name, each in functions.items()
        if name == ENTRY or each.is_machine
        if has_plain_signature(each.function) and not is_all_code(each)
    }
    syntax = None if rules_say_all else tuple(map(module.code_key, seen))
    return ModuleVersion(module.character, tuple(pieces), imports, needs, calls, syntax)


def _compiled_functions(module: ModuleFile) -> list[CodeType]:
    """Compile without running, which also refuses such as a stray `return`."""
    try:
        code = compile(module.data, module.path, "exec", dont_inherit=True)
    except SyntaxError as error:
        raise StorycError(
            f"{module.path}:{error.lineno or 1}: not valid Python ({error.msg}). "
            "Mend that line, or restore the file from version control."
        ) from error
    return [each for each in code.co_consts if isinstance(each, CodeType)]


def _is_constant(line: cst.BaseStatement) -> bool:
    """Whether it is a docstring, or sets one of storyc's constants."""
    if isinstance(only := sole(line), cst.Expr):
        return text_of(only.value) is not None
    name, value = assignment(line)
    fits = text_of(value) if name == "CHARACTER" else isinstance(value, cst.Integer)
    plain = is_plain(getattr(only, "annotation", None))
    if variables_set_by(line) is not None:
        return plain
    return name in _CONSTANTS and bool(fits) and plain


def _first_line(name: str, function: cst.FunctionDef) -> str:
    """A game may pass arguments by name. The decorator has its own for the scene."""
    if function.decorators:
        return f"@{TAKES_TURN}\ndef {name}(scene):"
    given = ", ".join(name_of(each.name) or "" for each in function.params.params)
    return f"def {name}({given}):"
