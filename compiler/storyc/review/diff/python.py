"""What a piece of Python names, binds and is, whatever its layout."""

from __future__ import annotations

import ast
import copy
from collections.abc import Iterable

from storyc.errors import StorycError

CONSTANTS = ("FORMAT", "CHARACTER", "CHAPTERS")

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
# Annotations on a function are run. These can neither fail nor do anything.
_PLAIN_TYPES = {"str", "list", "list[str]", "int"}
# Through these, code can see names that it does not spell, and docstrings.
_REFLECTION = {
    *("globals", "locals", "vars", "dir", "eval", "exec", "getattr", "setattr", "*"),
    *("modules", "_getframe", "inspect", "importlib", "builtins", "traceback", "gc"),
}
_HARMLESS_DUNDERS = {"__name__", "__file__", "__all__", "__init__", "__future__"}


def compilable(source: bytes, filename: str) -> ast.Module:
    """Parse, and refuse what only the compiler refuses, such as a stray `return`."""
    try:
        python = ast.parse(source, filename)
        compile(python, filename, "exec", dont_inherit=True)
    except SyntaxError as error:
        raise StorycError(
            f"{filename}:{error.lineno or 1}: not valid Python ({error.msg}). "
            "Mend that line, or restore the file from version control."
        ) from error
    return python


def syntax_of(node: ast.AST) -> str:
    """Return what is left of code without layout, comments and docstrings."""
    node = copy.deepcopy(node)
    for inner in ast.walk(node):
        if isinstance(inner, _DEFINITIONS) and is_text(inner.body[0]):
            del inner.body[0]
        elif isinstance(inner, ast.Constant):
            inner.kind = None
    return ast.dump(node)


def names_in(node: ast.AST) -> frozenset[str]:
    """Return every identifier in the code: variables, attributes, imports and so on."""
    return frozenset(
        name
        for inner in ast.walk(node)
        if not isinstance(inner, ast.Constant)
        for _, field in ast.iter_fields(inner)
        for value in (field if isinstance(field, list) else [field])
        if isinstance(value, str)
        for name in value.split(".")
    )


def texts_in(node: ast.AST) -> frozenset[str]:
    """Return the code's constant strings."""
    constants = (each for each in ast.walk(node) if isinstance(each, ast.Constant))
    return frozenset(each.value for each in constants if isinstance(each.value, str))


def bound_by(node: ast.AST) -> str | None:
    """Return the variable that this one node sets or deletes."""
    if isinstance(node, ast.Name):
        return None if isinstance(node.ctx, ast.Load) else node.id
    if isinstance(node, ast.arg):
        return node.arg
    if isinstance(node, ast.Attribute):
        return None if isinstance(node.ctx, ast.Load) else node.attr
    if isinstance(node, ast.alias):
        return node.asname or node.name.partition(".")[0]
    name = getattr(node, "name", None) or getattr(node, "rest", None)
    return name if isinstance(name, str) else None


def is_reflective(names: Iterable[str]) -> bool:
    """Whether code with these names may look at the module itself."""
    return any(
        name in _REFLECTION or (name.startswith("__") and name not in _HARMLESS_DUNDERS)
        for name in names
    )


def is_text(node: ast.AST) -> bool:
    """Whether it is a string that stands alone, as a docstring does."""
    match node:
        case ast.Expr(value=ast.Constant(value=str())):
            return True
    return False


def constant_set_by(node: ast.AST) -> str | None:
    """Return which of storyc's own constants this statement sets, if any."""
    match node:
        case ast.Assign(targets=[ast.Name(id=name)], value=ast.Constant()):
            return name if name in CONSTANTS else None
        case ast.AnnAssign(target=ast.Name(id=name), value=ast.Constant()):
            return name if name in CONSTANTS and _is_plain(node.annotation) else None
    return None


def own_signature(function: ast.FunctionDef) -> ast.FunctionDef | None:
    """Return a function's first line as code, if it is more than `(scene)`."""
    match function.args:
        case ast.arguments(
            posonlyargs=[], args=[scene], vararg=None, kwonlyargs=[], kwarg=None
        ) if (
            not function.args.defaults
            and not getattr(function, "type_params", None)
            and _is_plain(scene.annotation)
            and _is_plain(function.returns)
        ):
            return None
    signature = copy.copy(function)
    signature.name, signature.body = "_", [ast.Expr(ast.Constant(...))]
    return signature


def _is_plain(annotation: ast.expr | None) -> bool:
    if annotation is None or isinstance(annotation, ast.Constant):
        return True
    simple = (ast.Name, ast.Subscript, ast.Load)
    shallow = all(isinstance(each, simple) for each in ast.walk(annotation))
    return shallow and ast.unparse(annotation) in _PLAIN_TYPES
