"""Sections that are left out, joined twice or defined twice."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

import libcst as cst

from storyc.module.faults import gives_statements, joined_calls
from storyc.module.findings import Finding, Flaw, finding_at
from storyc.module.names import ENTRY, NEXT_STATE
from storyc.module.read import ModuleFile
from storyc.module.routes import Routes
from storyc.module.syntax import name_of, names_in


def structure_faults(
    module: ModuleFile, functions: Mapping[str, Routes]
) -> Iterator[Finding]:
    """Yield what would drop a whole section, or give it twice."""
    used = _used(module, functions)
    for name, routes in functions.items():
        says = "scene" in routes.parameters or routes.said
        if name not in used and says and gives_statements(routes):
            message = (
                f"`{ENTRY}` never calls `{name}`, so its rules never apply. Add "
                f"`*{name}(scene)` to the list there, or delete the section."
            )
            yield finding_at(module, routes.function, Flaw.UNUSED_SECTION, message)
    first: dict[str, cst.Call] = {}
    for call in joined_calls(functions[ENTRY]):
        name = name_of(call.func) or ""
        if first.setdefault(name, call) is not call:
            message = (
                f"`{name}` is already in this list, so its statements come out twice. "
                "Delete one of them."
            )
            yield finding_at(module, call, Flaw.REPEATED, message)
    for node in module.parsed.syntax.body:
        if isinstance(node, cst.FunctionDef) and not node.decorators:
            last = functions[name_of(node.name) or ""]
            if last.function is not node:
                message = (
                    f"line {module.place(last.function)[0]} defines `{last.name}` "
                    "again, so this one is ignored. Join the two, or rename one."
                )
                yield finding_at(module, node, Flaw.REPEATED, message)


def _used(module: ModuleFile, functions: Mapping[str, Routes]) -> set[str]:
    """Return the functions that the entry, or code outside any function, leads to."""
    outside = (n for n in module.parsed.rest if not isinstance(n, cst.FunctionDef))
    waiting = [ENTRY, NEXT_STATE, *(name for n in outside for name in names_in(n))]
    # A decorator may register its function anywhere.
    waiting += [name for name, each in functions.items() if each.function.decorators]
    used: set[str] = set()
    while waiting:
        name = waiting.pop()
        if name in functions and name not in used:
            used.add(name)
            waiting += functions[name].names
    return used
