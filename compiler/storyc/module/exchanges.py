"""Tell a call of the runtime's `exchange` from one of a writer's own of that name."""

from __future__ import annotations

from collections.abc import Container

import libcst as cst

from storyc.module.names import EXCHANGE, EXCHANGE_ALIAS, EXCHANGE_NAMES
from storyc.module.scopes import own_nodes, set_by
from storyc.module.syntax import name_of, text_of, walk


def exchange_names(module: cst.Module) -> frozenset[str]:
    """Return the names that mean the runtime's `exchange`, at a module's top level."""
    imports = [node for alias in runtime_imports(module) for node in walk(alias)]
    names = set(EXCHANGE_NAMES)
    if any(_brings_unknown_names(node) for node in own_nodes(module)):
        names &= {EXCHANGE_ALIAS, *set_by(imports)}
    for node in walk(module):
        if isinstance(node, cst.Global):
            names -= set(set_by(node.names))
    return unshadowed(frozenset(names), module, imports)


def runtime_imports(module: cst.Module) -> list[cst.ImportAlias]:
    """Return each import of the runtime's `exchange`."""
    return [
        alias
        for line in module.body
        if isinstance(line, cst.SimpleStatementLine)
        for node in line.body
        if isinstance(node, cst.ImportFrom) and name_of(node.module) == "storyc_runtime"
        if not isinstance(node.names, cst.ImportStar)
        for alias in node.names
        if name_of(alias.name) == EXCHANGE
    ]


def unshadowed(
    names: frozenset[str],
    scope: cst.Module | cst.FunctionDef,
    but_for: Container[cst.CSTNode] = (),
) -> frozenset[str]:
    """Return those of the names that a module or a function does not set."""
    return names - set(set_by(x for x in own_nodes(scope) if x not in but_for))


def exchange_lines(call: cst.CSTNode, names: Container[str | None]) -> list[str]:
    """Return the lines of an exchange of constant strings, or else none."""
    if not isinstance(call, cst.Call) or name_of(call.func) not in names:
        return []
    texts = [text_of(a.value) for a in call.args if not (a.keyword or a.star)]
    # The tree parts lines at line breaks, so it cannot hold one inside a line.
    lines = [text for text in texts if text is not None and "\n" not in text]
    return lines if len(lines) == len(call.args) else []


def _brings_unknown_names(node: cst.CSTNode) -> bool:
    match node:
        case cst.ImportFrom(module=module, names=cst.ImportStar()):
            return name_of(module) != "storyc_runtime"
    return False
