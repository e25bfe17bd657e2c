"""Tell a call of the runtime's `exchange` from one of a writer's own of that name."""

from __future__ import annotations

import ast
from collections.abc import Container, Iterator

import libcst as cst

from storyc.module.names import EXCHANGE, EXCHANGE_ALIAS, EXCHANGE_NAMES
from storyc.module.syntax import name_of, text_of

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)


def exchange_names(python: ast.Module) -> frozenset[str]:
    """Return the names that mean the runtime's `exchange`, at a module's top level."""
    imports = runtime_imports(python)
    names = set(EXCHANGE_NAMES)
    if any(_brings_unknown_names(node) for node in python.body):
        names &= {EXCHANGE_ALIAS, *(each.asname or each.name for each in imports)}
    for node in ast.walk(python):
        if isinstance(node, ast.Global):
            names -= set(node.names)
    return unshadowed(frozenset(names), python, imports)


def runtime_imports(python: ast.Module) -> list[ast.alias]:
    """Return each import of the runtime's `exchange`."""
    return [
        alias
        for node in python.body
        if isinstance(node, ast.ImportFrom) and node.module == "storyc_runtime"
        for alias in node.names
        if alias.name == EXCHANGE
    ]


def unshadowed(
    names: frozenset[str], scope: ast.AST, but_for: Container[ast.AST] = ()
) -> frozenset[str]:
    """Return those of the names that a module or a function does not set."""
    return names - {_set_by(node) for node in _within(scope) if node not in but_for}


def exchange_lines(call: cst.CSTNode, names: Container[str | None]) -> list[str]:
    """Return the lines of an exchange of constant strings, or else none."""
    if not isinstance(call, cst.Call) or name_of(call.func) not in names:
        return []
    texts = [text_of(a.value) for a in call.args if not (a.keyword or a.star)]
    # The tree parts lines at line breaks, so it cannot hold one inside a line.
    lines = [text for text in texts if text is not None and "\n" not in text]
    return lines if len(lines) == len(call.args) else []


def _brings_unknown_names(node: ast.stmt) -> bool:
    match node:
        case ast.ImportFrom(module=module, names=[ast.alias(name="*")]):
            return module != "storyc_runtime"
    return False


def _within(scope: ast.AST) -> Iterator[ast.AST]:
    for node in ast.iter_child_nodes(scope):
        yield node
        if not isinstance(node, (*_FUNCTIONS, ast.ClassDef)):
            yield from _within(node)


def _set_by(node: ast.AST) -> object:
    match node:
        case ast.Name(id=name, ctx=ast.Store() | ast.Del()) | ast.arg(arg=name):
            return name
        case ast.alias(name=name, asname=asname):
            return asname or name.partition(".")[0]
    return getattr(node, "name", None) or getattr(node, "rest", None)
