"""Which names a piece of a module sets, and which it only reads."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import libcst as cst

from storyc.module.names import as_python_reads
from storyc.module.syntax import mentions, walk

_SCOPES = (cst.FunctionDef, cst.Lambda, cst.ClassDef)


def set_by(nodes: Iterable[cst.CSTNode]) -> list[str]:
    """Return the names that these nodes themselves bind, each time that they do."""
    return [as_python_reads(name.value) for node in nodes for name in _bound(node)]


def read_in(code: cst.CSTNode) -> list[str]:
    """Return the names whose values some code uses, each time that it does."""
    unread: set[cst.CSTNode] = set()
    for node in walk(code):
        is_import = isinstance(node, cst.Import | cst.ImportFrom)
        unread.update(mentions(node) if is_import else _bound(node))
    return [as_python_reads(n.value) for n in mentions(code) if n not in unread]


def own_nodes(scope: cst.Module | cst.FunctionDef) -> Iterator[cst.CSTNode]:
    """Yield what a scope holds, but not the insides of its functions and classes."""
    parts = scope.body if isinstance(scope, cst.Module) else (scope.params, scope.body)
    for part in parts:
        yield from walk(part, stop=_SCOPES)


def _bound(node: cst.CSTNode | None) -> list[cst.Name]:
    match node:
        case (
            cst.AssignTarget()
            | cst.AnnAssign()
            | cst.AugAssign()
            | cst.For()
            | cst.CompFor()
            | cst.NamedExpr()
            | cst.Del()
        ):
            return _targets(node.target)
        case cst.ImportAlias(asname=None):
            return mentions(node.name)
        case (
            cst.AsName()
            | cst.Param()
            | cst.NameItem()
            | cst.FunctionDef()
            | cst.ClassDef()
            | cst.MatchAs()
            | cst.MatchStar()
        ):
            return _targets(node.name)
        case cst.MatchMapping():
            return _targets(node.rest)
    return []


def _targets(target: cst.CSTNode | None) -> list[cst.Name]:
    if isinstance(target, cst.Tuple | cst.List):
        return [name for each in target.elements for name in _targets(each.value)]
    return [target] if isinstance(target, cst.Name) else []
