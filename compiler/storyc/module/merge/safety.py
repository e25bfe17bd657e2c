"""The last gate: a merge may not leave a module worse than the writer's."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

import libcst as cst

from storyc.errors import StorycError
from storyc.module.faults import faults_in
from storyc.module.findings import Finding
from storyc.module.frame import frame_of
from storyc.module.imports import RuntimeImports
from storyc.module.names import EXCHANGE_NAMES, RUNTIME_NAMES
from storyc.module.read import ModuleFile
from storyc.module.scopes import own_nodes, read_in, set_by
from storyc.module.syntax import name_of


def refuse_if_worse(before: ModuleFile, after: ModuleFile) -> None:
    """Raise if the merged module would fail in a way that the writer's did not."""
    problems = list(_hidden_names(before, after)) or list(new_faults(before, after))
    if problems:
        raise StorycError(
            "\n".join(
                f"{before.path}:{_line_in(before, after, line)}: the story's changes "
                f"would break the module, so they were not written: {problem}"
                for line, problem in problems
            )
        )


def new_faults(before: ModuleFile, after: ModuleFile) -> Iterator[tuple[int, str]]:
    """Yield the line and message of each fault of a kind that has grown."""

    def kind(fault: Finding) -> tuple[str, ...]:
        # The rest of a message may quote a question that the story has reworded.
        return fault.code, *re.findall(r"`\w+", fault.message)[:1]

    faults = list(faults_in(after))
    gained = Counter(map(kind, faults))
    gained -= Counter(map(kind, faults_in(before) if faults else ()))
    return ((each.line, each.message) for each in faults if kind(each) in gained)


def _hidden_names(before: ModuleFile, after: ModuleFile) -> Iterator[tuple[int, str]]:
    """Yield each of the writer's names that new lines would take for the runtime's."""
    syntax = after.parsed.syntax
    ours = RuntimeImports(syntax).nodes
    # Exchanges have a second name to fall back on.
    names = set(RUNTIME_NAMES) - set(EXCHANGE_NAMES)
    # A function that the rules already call stands in for the runtime's on purpose.
    first_used = {*frame_of(after.character).imports}
    first_used -= {*frame_of(before.character).imports}
    scopes: dict[cst.Module | cst.FunctionDef, set[str]] = {syntax: first_used}
    was = {name_of(x.function.name): x.function for x in before.parsed.sections}
    for function in (section.function for section in after.parsed.sections):
        if old := was.get(name_of(function.name)):
            reads = Counter(read_in(function.body)) - Counter(read_in(old.body))
            scopes[function] = set(reads)
    for scope, needed in scopes.items():
        for node in own_nodes(scope):
            for name in () if node in ours else names & needed & {*set_by([node])}:
                problem = f"new rules need the runtime's `{name}`. Rename yours."
                yield after.place(node)[0], problem


def _line_in(before: ModuleFile, after: ModuleFile, line: int) -> int:
    """Return the writer's line that is this one, or else the nearest below it."""
    mine, merged = before.data.splitlines(), after.data.splitlines()
    known = (x for x in merged[line - 1 :] if mine.count(x) == 1)
    return next((mine.index(text) + 1 for text in known), 1)
