"""Print a character's tree as a Python module."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import black
import jinja2
import libcst as cst

from storyc.errors import StorycError
from storyc.guards import Guard, Question
from storyc.module import literals, names
from storyc.module.frame import (
    Frame,
    frame_of,
    import_source,
    states_source,
    variables_source,
)
from storyc.module.limits import FORMAT, MAX_GATE_DEPTH, MAX_MODULE_BYTES
from storyc.tree import (
    ANSWERS,
    Block,
    Branch,
    Character,
    Code,
    Exchange,
    Machine,
    Node,
    Section,
    Statement,
    with_variables,
)

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("storyc_templates", ""),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters.update(
    literal=literals.string_literal,
    docstring=literals.docstring,
    comment=literals.example_comment,
    asked=lambda question: question.source(literals.string_literal),
    imported=import_source,
    states=states_source,
    variables=variables_source,
    # Hand-written code goes in after black, which would reformat it.
    placeholder=lambda code: f"CODE_{code.source.encode().hex()}",
)
_TEMPLATES.tests.update(
    statement=lambda node: isinstance(node, Statement),
    exchange=lambda node: isinstance(node, Exchange),
    branch=lambda node: isinstance(node, Branch),
    question=lambda guard: isinstance(guard, Question),
)
_PLACEHOLDER = re.compile(r"^( +)CODE_([0-9a-f]*)\n", re.MULTILINE)
_RESULT = re.compile(r"^( *)statements(?=\.append\()", re.MULTILINE)
_SCENE = re.compile(r"^( *[^\s#]+ = check_scene\()scene", re.MULTILINE)

INDENT = "    "


@dataclass(frozen=True)
class Scope:
    """The names in a function that is already written."""

    character: str
    scene: str
    result: str
    taken: set[str]
    """What new variables may not be called. Each one is added."""
    is_machine: bool = False
    """If so, `scene` is what it calls the action, and `result` the state."""
    exchange: str = names.EXCHANGE

    def condition(self, guard: Guard) -> str:
        """Return the test of a guard that has only an `if` and an `else`."""
        if self.is_machine or isinstance(guard, Question):
            return guard.machine_source(
                literals.string_literal, self.result, self.scene
            )
        return guard.source(literals.string_literal)


@dataclass(frozen=True)
class _PrintedSection:
    """A section being printed, with the names that its variables may not take."""

    name: str
    section: Section
    character: str
    taken: set[str]
    scope: Scope | None = None
    exchange: str = names.EXCHANGE

    @property
    def is_machine(self) -> bool:
        return isinstance(self.section, Machine)

    def condition(self, guard: Guard) -> str:
        usual = Scope(self.character, "action", "state", set(), self.is_machine)
        return (self.scope or usual).condition(guard)

    def name_answer(self, question: Question) -> str:
        name = names.variable_name(question, self.character, self.taken)
        self.taken.add(name)
        return name


def emit(character: Character) -> str:
    """Return the source of the character's module."""
    filename = names.module_filename(character.name)
    nodes = [node for s in character.sections for node in _nodes(s.body, filename)]
    code = " ".join(node.source for node in nodes if isinstance(node, Code))
    in_code = set(re.findall(r"\w+", names.as_python_reads(code)))

    called = re.findall(r"(\w+)\(", names.as_python_reads(code))
    frame = frame_of(with_variables(character, {}), called)
    source = _formatted(
        str(_module(character.name, _functions(character, in_code), frame))
    )
    if len(source.encode()) > MAX_MODULE_BYTES:
        raise StorycError(
            f"{filename}: the module would be over {MAX_MODULE_BYTES:,} bytes, too "
            "large to read back. Keep fewer rules, or shorten the longest lines."
        )
    return source


def emit_function(
    section: Section,
    name: str,
    character: str,
    taken: set[str],
    exchange: str = names.EXCHANGE,
) -> str:
    """Return one section's function, whose variables avoid the names in `taken`."""
    function = _PrintedSection(name, section, character, taken, exchange=exchange)
    source = _formatted(str(_module(character, [function])))
    return source[source.index("\ndef ") + 1 : source.rindex("\n\n\ndef ") + 1]


def emit_entry(functions: Sequence[str], character: str) -> str:
    """Return the `parse_by_scene` that joins these functions."""
    empty = [
        _PrintedSection(name, Section(name), character, set()) for name in functions
    ]
    source = _formatted(str(_module(character, empty)))
    return source[source.rindex("\ndef ") + 1 :]


def emit_node(node: Node, scope: Scope, depth: int) -> str:
    """Return a node's lines, indented once and wrapped as at `depth` indents."""
    section = Machine("") if scope.is_machine else Section("")
    function = _PrintedSection(
        "", section, scope.character, scope.taken, scope, scope.exchange
    )
    block = vars(_module(scope.character, []))["block"]
    draft = block([node], function).strip()
    draft = _RESULT.sub(lambda found: found[1] + scope.result, draft)
    draft = _SCENE.sub(lambda found: found[1] + scope.scene, draft)
    draft = "if True:\n" + "".join(f"{INDENT}{line}\n" for line in draft.split("\n"))
    return _formatted(draft, len(INDENT) * (depth - 1)).partition("\n")[2]


def _module(
    name: str, functions: Sequence[_PrintedSection], frame: Frame | None = None
) -> object:
    return _TEMPLATES.get_template("module.py.jinja").make_module(
        {
            "name": name,
            "format": FORMAT,
            "frame": frame or Frame(),
            "functions": functions,
        }
    )


def _formatted(draft: str, margin: int = 0) -> str:
    mode = black.Mode(line_length=black.Mode().line_length - margin)
    return _PLACEHOLDER.sub(_restore_code, black.format_str(draft, mode=mode))


def _functions(character: Character, in_code: set[str]) -> list[_PrintedSection]:
    sections: dict[str, Section] = {}
    for section in character.guidance:
        sections[names.function_name(section.topic, sections)] = section
    if character.machine:
        sections[names.NEXT_STATE] = character.machine
    return [
        _PrintedSection(name, section, character.name, {*sections, *in_code})
        for name, section in sections.items()
    ]


def _nodes(block: Block, filename: str, depth: int = 0) -> Iterator[Node]:
    if depth > MAX_GATE_DEPTH:
        raise StorycError(
            f"{filename}: questions would nest more than {MAX_GATE_DEPTH} deep. "
            "Move the inner ones to a section of their own."
        )
    for node in block:
        yield node
        if isinstance(node, Branch):
            for answer in ANSWERS:
                yield from _nodes(node.arm(answer), filename, depth + 1)


def _restore_code(placeholder: re.Match[str]) -> str:
    """Indent hand-written code with libcst, which leaves its long strings alone."""
    code = cst.parse_module(bytes.fromhex(placeholder[2]) + b"\n")
    block = cst.IndentedBlock(code.body, indent=placeholder[1], footer=code.footer)
    comments = "".join(
        f"{placeholder[1]}{line.comment.value}\n"
        for line in code.header
        if line.comment
    )
    return comments + code.code_for_node(block).removeprefix("\n")
