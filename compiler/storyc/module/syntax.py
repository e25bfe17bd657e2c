"""Read Python within our limits, and recognise its small forms."""

from __future__ import annotations

import ast
import io
import math
import re
import tokenize
from collections.abc import Iterator, Sequence
from dataclasses import fields
from functools import cache

import libcst as cst

from storyc.errors import StorycError
from storyc.module.limits import MAX_MODULE_BYTES, MAX_SYNTAX_DEPTH
from storyc.module.names import ENTRY, TAKES_TURN, as_python_reads
from storyc.module.parsed import Line
from storyc.variables import Value


def _read_python(source: bytes, filename: str) -> ast.Module:
    """Parse with Python's own parser, which is quick and safe on any input."""
    if len(source) > MAX_MODULE_BYTES:
        raise StorycError(
            f"{filename}: over {MAX_MODULE_BYTES:,} bytes is too large for a character "
            "module. Move your own code or data to another file."
        )
    try:
        return ast.parse(source, filename)
    except (SyntaxError, ValueError) as error:
        raise _not_python(
            filename, getattr(error, "lineno", 1), str(error.args[0])
        ) from error
    except (RecursionError, MemoryError) as error:
        raise too_deep(filename) from error


def read_syntax(source: bytes, filename: str) -> cst.Module:
    """Parse with libcst, once the source is known to be shallow enough for it."""
    level: list[ast.AST] = [_read_python(source, filename)]
    for _ in range(MAX_SYNTAX_DEPTH):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    if level:
        raise too_deep(filename, getattr(level[0], "lineno", None))
    try:
        _refuse_long_chains(source, filename)
        return cst.parse_module(source)
    except cst.ParserSyntaxError as error:
        raise _not_python(filename, error.raw_line, error.message) from error
    except (SyntaxError, UnicodeError, cst.CSTValidationError) as error:
        raise _not_python(filename, 1, str(error)) from error


def _refuse_long_chains(source: bytes, filename: str) -> None:
    """Refuse what libcst nests and `ast` does not: brackets, `or`, joined strings."""
    chains = [0]
    for token in tokenize.tokenize(io.BytesIO(source).readline):
        if token.string in ("(", "[", "{"):
            chains.append(1)
        elif token.string in (")", "]", "}") and len(chains) > 1:
            chains.pop()
        elif token.string == "," or token.type == tokenize.NEWLINE:
            chains[-1] = 1
        elif token.string in ("and", "or", "for") or token.type == tokenize.STRING:
            chains[-1] += 1
        if sum(chains) > MAX_SYNTAX_DEPTH:
            raise too_deep(filename, token.start[0])


def too_deep(filename: str, line: int | None = None) -> StorycError:
    return StorycError(
        f"{filename}:{line or 1}: code is nested too deeply to read. "
        "Split it into smaller functions or expressions."
    )


def _not_python(filename: str, line: int | None, reason: str) -> StorycError:
    return StorycError(
        f"{filename}:{line or 1}: not valid Python ({reason}). "
        "Mend that line, or restore the file from version control."
    )


def lines_of(suite: cst.BaseSuite) -> Sequence[Line]:
    """Return the lines of a function's or a clause's body."""
    if isinstance(suite, cst.SimpleStatementSuite):
        return [suite]
    return cst.ensure_type(suite, cst.IndentedBlock).body


def sole(line: Line) -> cst.BaseSmallStatement | None:
    """Return the simple statement that is alone on this line, if there is one."""
    if isinstance(line, cst.SimpleStatementLine | cst.SimpleStatementSuite):
        return line.body[0] if len(line.body) == 1 else None
    return None


def name_of(expression: cst.CSTNode | None) -> str | None:
    """Return the name that this is, if it is one."""
    if isinstance(expression, cst.Name):
        return as_python_reads(expression.value)
    return None


def text_of(expression: cst.CSTNode | None) -> str | None:
    """Return the constant string that this is, if it is one."""
    if isinstance(expression, cst.SimpleString | cst.ConcatenatedString):
        value = expression.evaluated_value
        return value if isinstance(value, str) else None
    return None


def assignment(line: Line) -> tuple[str | None, cst.BaseExpression | None]:
    """Return the name and the value of `name = value`, annotated or not."""
    match sole(line):
        case cst.Assign(targets=[cst.AssignTarget(target=target)], value=value):
            return name_of(target), value
        case cst.AnnAssign(target=target, value=annotated):
            return name_of(target), annotated
    return None, None


def split_docstring(function: cst.FunctionDef) -> tuple[str | None, Sequence[Line]]:
    """Return the first line of a function's docstring, and the code below it."""
    lines = lines_of(function.body)
    match sole(lines[0]):
        case cst.Expr(value=value) if (text := text_of(value)) is not None:
            if "\n" in source_of(lines[0]):
                text = text.strip().partition("\n")[0].strip()
            return text, lines[1:]
    return None, lines


def scene_parameter(function: cst.FunctionDef) -> str | None:
    """Return the scene's name in a plain function that needs no other argument."""
    parameters = function.params
    positional = [*parameters.posonly_params, *parameters.params]
    others = [*positional[1:], *parameters.kwonly_params]
    usual = [TAKES_TURN] if name_of(function.name) == ENTRY else []
    decorators = [name_of(each.decorator) for each in function.decorators]
    if decorators not in ([], usual) or function.asynchronous or not positional:
        return None
    return name_of(positional[0].name) if all(p.default for p in others) else None


def source_of(line: Line) -> str:
    """Return a line's code, unindented, without the comments above it."""
    if isinstance(line, cst.SimpleStatementSuite):
        line = cst.SimpleStatementLine(line.body)
    code = cst.Module([]).code_for_node(line.with_changes(leading_lines=()))
    return code.replace("\r\n", "\n").removesuffix("\n")


def constant_of(expression: cst.CSTNode | None) -> object:
    """Return the number or the string that this is, if it is one."""
    if isinstance(expression, cst.Integer | cst.Float):
        return expression.evaluated_value
    return text_of(expression)


def value_of(expression: cst.CSTNode | None) -> Value | None:
    """Return the constant that this is, if a game's variable could hold it."""
    match expression:
        case cst.Name(value="True" | "False" as word):
            return word == "True"
        case cst.Integer() | cst.Float() if expression.evaluated_value != math.inf:
            return expression.evaluated_value
        case cst.UnaryOperation(cst.Minus(), number):
            value = value_of(number)
            return -value if isinstance(value, int | float) else None
    return text_of(expression)


def setting(module: cst.Module, name: str) -> cst.BaseStatement | None:
    """Return the last line that sets a name at the module's top level."""
    return next((x for x in reversed(module.body) if assignment(x)[0] == name), None)


def walk(node: cst.CSTNode, stop: tuple[type, ...] = ()) -> Iterator[cst.CSTNode]:
    """Yield a node and those inside it, but for spacing. A visitor is far slower."""
    yield node
    for name in () if isinstance(node, stop) else _parts_of(type(node)):
        value = getattr(node, name)
        for child in value if isinstance(value, tuple | list) else (value,):
            if isinstance(child, cst.CSTNode):
                yield from walk(child, stop)


@cache
def _parts_of(kind: type[cst.CSTNode]) -> list[str]:
    spacing = re.compile(r"whitespace|lines|par$|bracket|brace|comma|header|footer")
    return [each.name for each in fields(kind) if not spacing.search(each.name)]


def mentions(node: cst.CSTNode) -> list[cst.Name]:
    """Return each name in some code, but for attributes and keywords of calls."""
    found, labels = [], set[cst.CSTNode | None]()
    for each in walk(node):
        if isinstance(each, cst.Attribute):
            labels.add(each.attr)
        elif isinstance(each, cst.Arg):
            labels.add(each.keyword)
        elif isinstance(each, cst.Name) and each not in labels:
            found.append(each)
    return found


def names_in(node: cst.CSTNode) -> list[str]:
    """Return the names that some code mentions, once for each mention."""
    return [as_python_reads(each.value) for each in mentions(node)]
