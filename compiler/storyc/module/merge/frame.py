"""Imports, constants and the decorator come and go with the rules that need them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

import libcst as cst

from storyc.errors import StorycError
from storyc.guards import value_source
from storyc.module.exchanges import exchange_names, runtime_imports
from storyc.module.frame import (
    Frame,
    entry_source,
    frame_of,
    import_source,
    imported_by,
    states_set_by,
    states_source,
    variables_set_by,
    variables_source,
)
from storyc.module.guards import variables_read_in
from storyc.module.imports import RuntimeImports
from storyc.module.limits import FORMAT
from storyc.module.literals import string_literal
from storyc.module.names import (
    EXCHANGE,
    EXCHANGE_ALIAS,
    EXCHANGE_NAMES,
    RUNTIME_NAMES,
    TAKES_TURN,
)
from storyc.module.read import ModuleFile, module_from
from storyc.module.scopes import own_nodes, read_in, set_by
from storyc.module.syntax import (
    assignment,
    constant_of,
    name_of,
    names_in,
    setting,
    sole,
    source_of,
    text_of,
    walk,
)
from storyc.module.text import Splice
from storyc.variables import Defaults


def with_frame_mended(before: ModuleFile, after: ModuleFile, chapters: int) -> bytes:
    """Return the patched module, with the changes to its frame that the patch needs."""
    old, new = _frame(before, before.character.chapters), _frame(after, chapters)
    splices = [
        *_states(after, old.states, new.states),
        *_chapters(after, old.chapters, new.chapters),
        *_decorator(after, old.takes_turn, new.takes_turn),
    ]
    framed = module_from(after.spliced(splices), after.path) if splices else after
    return framed.spliced(_imports(before, framed))


def with_variables_mended(module: ModuleFile, old: Defaults, new: Defaults) -> bytes:
    """Return the module with the defaults, import and decorator its variables need."""
    used = set(variables_read_in(module.parsed.syntax).values())
    splices = list(_variables(module, old, new, used))
    if not (splices or used):
        return module.data
    after = module_from(module.spliced(splices), module.path) if splices else module
    return with_frame_mended(module, after, after.character.chapters)


def in_current_format(module: ModuleFile) -> ModuleFile:
    """Raise an older module's FORMAT. The number is all that has to change."""
    line = setting(module.parsed.syntax, "FORMAT")
    number = assignment(line)[1] if line else None
    if number is None or constant_of(number) not in range(1, FORMAT):
        return module
    raised = module.spliced([Splice(*module.span(number), str(FORMAT))])
    return module_from(raised, module.path)


def name_for_exchange(module: ModuleFile) -> str:
    """Return what new exchanges call: the usual name, unless the writer has it."""
    syntax = module.parsed.syntax
    ours = [name for alias in runtime_imports(syntax) for name in names_in(alias)]
    mentions, ours = names_in(syntax), ours + read_in(syntax)
    for name in EXCHANGE_NAMES:
        if name in exchange_names(syntax) and mentions.count(name) == ours.count(name):
            return name
    raise StorycError(
        f"{module.path}:1: your code uses the names `{EXCHANGE}` and "
        f"`{EXCHANGE_ALIAS}`, and storyc needs one of them for its examples. "
        "Rename either."
    )


def _frame(module: ModuleFile, chapters: int) -> Frame:
    """Return what the module needs, for its rules and for the writer's code."""
    nodes = list(walk(module.parsed.syntax))
    imports = RuntimeImports(module.parsed.syntax)
    functions = (x.func for x in nodes if isinstance(x, cst.Call))
    called = {imports.meaning(x) or name_of(x) or "" for x in functions}
    own = set_by(x for x in nodes if isinstance(x, cst.FunctionDef))
    return frame_of(replace(module.character, chapters=chapters), called - set(own))


def _states(
    module: ModuleFile, old: tuple[str, ...], new: tuple[str, ...]
) -> Iterator[Splice]:
    source, syntax = module.text, module.parsed.syntax
    line = setting(syntax, "STATES")
    listed = states_set_by(line) if line else ()
    if listed is None or set(old) == set(new):
        return
    elsewhere = {
        text_of(x) for top in syntax.body if top is not line for x in walk(top)
    }
    states = [s for s in listed if s in new or s not in old or s in elsewhere]
    for at, state in enumerate(new):
        if state not in states and state not in old:
            states.insert(at, state)
    if line is None or not source.comments(*module.rows(line)):
        yield _constant(module, line, states_source(states) if states else "")
    elif isinstance(items := assignment(line)[1], cst.Tuple | cst.List) and listed:
        # The writer's comments stay, and so do the states that they may be about.
        at = module.span(items.elements[0].value)[0]
        gap = source.newline + source.indent(source.line_of(at))
        added = states_source(s for s in states if s not in listed).split("\n")[1:-1]
        yield Splice(at, at, "".join(each.strip() + gap for each in added))


def _variables(
    module: ModuleFile, old: Defaults, new: Defaults, used: set[str]
) -> Iterator[Splice]:
    source, line = module.text, setting(module.parsed.syntax, "VARIABLES")
    listed = variables_set_by(line) if line else ()
    if listed is None:
        return
    mine, was, now = dict(listed), dict(old), dict(new)
    # By repr, since 0 equals False.
    ours = {name for name in mine if repr(mine[name]) == repr(was.get(name))}
    merged = {
        name: now.get(name, default) if name in ours else default
        for name, default in listed
        if name in now or name in used or name not in ours
    }
    added = {k: v for k, v in new if k not in mine and (k in used or k not in was)}
    merged |= added
    if repr(merged) == repr(mine):
        return
    table = assignment(line)[1] if line else None
    if line and isinstance(table, cst.Dict) and source.comments(*module.rows(line)):
        # The writer's comments stay, and so do the entries that they may be about.
        at = module.span(table.elements[0] if listed else table.rbrace)[0]
        gap = source.newline + source.indent(source.line_of(at))
        yield Splice(
            at, at, "".join(f"{entry_source(*x)},{gap}" for x in added.items())
        )
        for entry in table.elements:
            name = text_of(cst.ensure_type(entry, cst.DictElement).key) or ""
            if name in ours and name in now:
                default = value_source(now[name], string_literal)
                yield Splice(*module.span(entry.value), default)
        return
    in_order = sorted(merged.items()) if [*mine] == sorted(mine) else merged.items()
    yield _constant(module, line, variables_source(tuple(in_order)) if merged else "")


def _chapters(module: ModuleFile, old: int, new: int) -> Iterator[Splice]:
    line = setting(module.parsed.syntax, "CHAPTERS")
    if old == new:
        return
    if line and new and (number := assignment(line)[1]):
        yield Splice(*module.span(number), str(new))
    else:
        yield _constant(module, line, f"CHAPTERS = {new}" if new else "")


def _decorator(module: ModuleFile, needed: bool, needs: bool) -> Iterator[Splice]:
    entry, imports = module.parsed.entry, RuntimeImports(module.parsed.syntax)
    decorators = [each.decorator for each in entry.decorators]
    ours = [x for x in decorators if name_of(x) == TAKES_TURN]
    if needs and not ours and TAKES_TURN not in map(imports.meaning, decorators):
        at = module.rows(entry.name)[0]
        yield Splice(at, at, f"@{TAKES_TURN}{module.text.newline}")
    elif needed and ours and not needs:
        yield Splice(*module.rows(ours[0]))


def _imports(before: ModuleFile, after: ModuleFile) -> Iterator[Splice]:
    source, syntax = after.text, after.parsed.syntax
    uses = _uses(after)
    missing = uses - set(set_by(own_nodes(syntax)))
    missing -= {*EXCHANGE_NAMES} - exchange_names(syntax)
    idle = _uses(before) - uses
    for line in syntax.body:
        names = imported_by(line)
        written = source_of(line) if names else ""
        is_ours = "\n" not in written or written == import_source(names)
        if not names or not is_ours or "#" in written:
            continue
        start, end = after.rows(line)
        wanted = (names - idle) | missing
        if not wanted and not source.line(source.line_of(end)).strip():
            start = source.with_blanks_above(start)
        if wanted != names:
            yield Splice(start, end, _import(after, wanted) if wanted else "")
        return
    if missing:
        yield _added(after, _import(after, missing))


def _import(module: ModuleFile, names: Iterable[str]) -> str:
    return f"{import_source(names)}\n".replace("\n", module.text.newline)


def _uses(module: ModuleFile) -> set[str]:
    """Return the runtime's names that are read where no local variable has them."""
    tops = module.parsed.syntax.body
    free = ({*read_in(top)} - {*set_by(walk(top))} for top in tops)
    return {name for names in free for name in names if name in RUNTIME_NAMES}


def _added(module: ModuleFile, line: str) -> Splice:
    """Put the import below the module's first ones, or else above its first code."""
    source, syntax = module.text, module.parsed.syntax
    body = syntax.body[syntax.get_docstring() is not None :]
    imports = 0
    while isinstance(sole(body[imports]), cst.Import | cst.ImportFrom):
        imports += 1
    if imports:
        at = module.rows(body[imports - 1])[1]
        return Splice(at, at, source.newline + line)
    first = source.line_of(module.rows(body[0])[0])
    # The first two lines may name the interpreter and the encoding.
    at = source.with_comments_above(first, floor=source.offset(3))
    return Splice(at, at, line + source.newline)


def _constant(module: ModuleFile, line: cst.CSTNode | None, text: str) -> Splice:
    """Rewrite or drop a constant, or add it below CHARACTER."""
    lines = f"{text}\n".replace("\n", module.text.newline) if text else ""
    if line:
        return Splice(*module.rows(line), lines)
    above = setting(module.parsed.syntax, "CHARACTER")
    at = module.rows(above)[1] if above else 0
    return Splice(at, at, lines)
