"""Which of a module's names mean the runtime's, however they were imported."""

from __future__ import annotations

import libcst as cst

from storyc.module.names import RUNTIME_NAMES
from storyc.module.scopes import own_nodes
from storyc.module.syntax import name_of

_RUNTIME = "storyc_runtime"


class RuntimeImports:
    """A module's imports of the runtime, outside its functions."""

    def __init__(self, module: cst.Module) -> None:
        self.nodes: set[cst.CSTNode | None] = set()
        """The parts of those imports that bind a runtime name to itself."""
        self._names: dict[str | None, str] = {}
        self._packages: set[str | None] = set()
        for node in own_nodes(module):
            if isinstance(node, cst.Import):
                ours = (x for x in node.names if x.evaluated_name == _RUNTIME)
                self._packages |= {x.evaluated_alias or _RUNTIME for x in ours}
            elif isinstance(node, cst.ImportFrom) and _is_runtime(node.module):
                self._add(node)

    def _add(self, line: cst.ImportFrom) -> None:
        if isinstance(line.names, cst.ImportStar):
            self._names.update((name, name) for name in RUNTIME_NAMES)
            return
        for alias in line.names:
            name = alias.evaluated_alias or alias.evaluated_name
            self._names[name] = alias.evaluated_name
            if name == alias.evaluated_name:
                self.nodes |= {alias, alias.asname}

    def meaning(self, node: cst.CSTNode) -> str:
        """Return the runtime's own name for `x` or `package.x`, if it has one."""
        if isinstance(node, cst.Attribute) and name_of(node.value) in self._packages:
            return node.attr.value
        return self._names.get(name_of(node), "")


def _is_runtime(module: cst.CSTNode | None) -> bool:
    """A game may keep its copy of the runtime inside a package of its own."""
    parts = cst.Module([]).code_for_node(module).split(".") if module else []
    return _RUNTIME in parts
