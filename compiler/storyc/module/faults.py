"""The faults that make a module fail in a game: its names, calls, returns and lists."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import partial

import libcst as cst
from pyflakes import messages
from pyflakes.checker import Checker

from storyc.module.findings import Finding, Fix, Flaw, finding_at, quoted
from storyc.module.frame import import_source
from storyc.module.names import CHECK, ENTRY, EXCHANGE, NEXT_STATE, VARIABLE
from storyc.module.read import ModuleFile
from storyc.module.routes import (
    Routes,
    assigned,
    list_change,
    routes_of,
    statements_in,
    terms,
)
from storyc.module.signatures import signature_faults
from storyc.module.syntax import name_of, walk

_STRINGS = cst.SimpleString, cst.ConcatenatedString, cst.FormattedString
_NOT_LINES = cst.List, cst.Tuple, cst.Integer, cst.Float


def faults_in(
    module: ModuleFile, functions: Mapping[str, Routes] | None = None
) -> Iterator[Finding]:
    """Yield what would make the module fail. `functions` is its `routes_of`."""
    functions = functions or routes_of(module)
    joined = {name_of(call.func) for call in joined_calls(functions[ENTRY])}
    for name, routes in functions.items():
        for variable, (use, question) in routes.unasked.items():
            message = (
                f"some scenes get here without {quoted(question.text)} being asked, so "
                f"`{variable}` has no value. Move this into the arm that asks it."
            )
            yield finding_at(module, use, Flaw.UNDEFINED_NAME, message)
        if name == ENTRY or name in joined or gives_statements(routes):
            yield from _missing_returns(module, routes)
            yield from _bad_statements(module, routes)
        if name == NEXT_STATE and routes.falls_off:
            message = (
                f"`{name}` can end without returning a state, so the game would fail. "
                f"End it with `return {routes.state or 'state'}`."
            )
            yield finding_at(module, routes.function, Flaw.MISSING_RETURN, message)
    yield from signature_faults(module, functions)
    said = (said for routes in functions.values() for said in routes.said)
    yield from _undefined_names(module, any(each.is_exchange for each in said))


def gives_statements(routes: Routes) -> bool:
    """Whether a function looks like a section, and not like other code."""
    if routes.name == NEXT_STATE:
        return False
    if returns := routes.function.returns:
        code = cst.Module([]).code_for_node(returns.annotation)
        return code.strip("'\"").lower() == "list[str]"
    return any(" " in said.text for said in routes.said)


def joined_calls(entry: Routes) -> Iterator[cst.Call]:
    """Yield the calls whose results the entry's last line joins."""
    last = statements_in(entry.function.body)[-1]
    value = last.value if isinstance(last, cst.Return | cst.Expr) else None
    for term in terms(value) if value else ():
        match term:
            case cst.Call(func=cst.Name(), args=[cst.Arg(value=cst.Name())]):
                yield term


def _lists(routes: Routes) -> dict[str | None, cst.CSTNode]:
    """Return the lists that a function always starts, each with its first line."""
    lines = reversed(statements_in(routes.function.body))
    return {
        name: line
        for line in lines
        for name, value in [assigned(line)]
        if name and isinstance(value, cst.List)
    }


def _missing_returns(module: ModuleFile, routes: Routes) -> Iterator[Finding]:
    if any(isinstance(node, cst.Yield) for node in routes.nodes):
        return
    lists, function = _lists(routes), routes.function
    result = next(iter(lists)) if len(lists) == 1 else None
    wanted = f"`return {result}`" if result else "a `return` of its statements"
    returns = [line for line, _ in routes.lines if isinstance(line, cst.Return)]
    for line in returns:
        if line.value is None or name_of(line.value) == "None":
            fix = None
            if result and module.place(line) > module.place(lists[result]):
                done = f"made it return `{result}`."
                fix = Fix(*module.span(line), f"return {result}", done)
            message = f"this returns no list, so the game would fail. Use {wanted}."
            yield finding_at(module, line, Flaw.MISSING_RETURN, message, fix)
    if routes.falls_off:
        message = (
            f"`{routes.name}` can end without returning a list, so the game would "
            f"fail. End it with {wanted}."
        )
        # A `return` inside an arm may be the last one, indented by mistake.
        fix = _add_return(module, routes, result) if result and not returns else None
        yield finding_at(module, function, Flaw.MISSING_RETURN, message, fix)


def _add_return(module: ModuleFile, routes: Routes, result: str) -> Fix | None:
    text, body = module.text, routes.function.body
    if not isinstance(body, cst.IndentedBlock):
        return None
    indent = text.indent(module.place(body.body[0])[0])
    at = text.offset(module.parsed.positions[routes.function].end.line + 1)
    gap = "" if text.text[at - 1] in "\r\n" else text.newline
    line = f"{gap}{indent}return {result}{text.newline}"
    return Fix(at, at, line, f"added `return {result}` to `{routes.name}`.")


def _bad_statements(module: ModuleFile, routes: Routes) -> Iterator[Finding]:
    def is_exchange(node: cst.CSTNode) -> bool:
        return isinstance(node, cst.Call) and name_of(node.func) in routes.exchanges

    bad = partial(finding_at, module, code=Flaw.BAD_STATEMENT)
    for call in routes.nodes:
        if isinstance(call, cst.Call) and is_exchange(call) and _is_not_lines(call):
            called = name_of(call.func)
            yield bad(
                call,
                message=f"`{called}` takes lines of text, so the game would fail. "
                f'Write `{called}("Tib: Why?", "Odo: Rust.")`.',
            )
    lists = _lists(routes)
    for line, _ in routes.lines:
        match list_change(line):
            case name, "append", [] | [_, _, *_] | [cst.List() | cst.Tuple()]:
                what = "`append` takes just one sentence"
            case name, "extend", [one] if isinstance(one, _STRINGS) or is_exchange(one):
                what = "this adds each letter as a statement of its own"
            case _:
                continue
        if name in lists:
            way_out = f'Write `{name}.append("...")` for each statement, or `pass`.'
            yield bad(line, message=f"{what}. {way_out}")


def _is_not_lines(call: cst.Call) -> bool:
    return not call.args or any(
        each.keyword
        or (isinstance(each.value, _NOT_LINES) and not each.star)
        or name_of(each.value) in ("None", "True", "False")
        for each in call.args
    )


def _undefined_names(module: ModuleFile, has_exchanges: bool) -> Iterator[Finding]:
    told = set()
    found = Checker(module.python, withDoctest=False).messages
    for each in sorted(found, key=lambda each: (each.lineno, each.col)):
        if not isinstance(each, messages.UndefinedName | messages.UndefinedLocal):
            continue
        name = str(each.message_args[0])
        if name in told:
            continue
        told.add(name)
        way_out, fix = "Mend its spelling, or put back the line that set it.", None
        if name == CHECK or (name == EXCHANGE and has_exchanges):
            way_out = f"Put back `{import_source([name])}`."
            fix = _add_import(module, name)
        elif name == VARIABLE:
            way_out = (
                "Import it from storyc_runtime, or run `storyc compile` to add it."
            )
        message = f"`{name}` is not defined here, so the game would fail. {way_out}"
        # Python counts columns in bytes of UTF-8, and editors in characters.
        before = module.text.line(each.lineno).encode()[: each.col]
        place = each.lineno, len(before.decode(errors="ignore")) + 1
        yield Finding(module.path, *place, Flaw.UNDEFINED_NAME, message, fix)


def _add_import(module: ModuleFile, name: str) -> Fix | None:
    """Put the import above the first constant, where a fresh module has it."""
    syntax = module.parsed.syntax
    aliases = (each for each in walk(syntax) if isinstance(each, cst.ImportAlias))
    first = next(each for each in statements_in(syntax) if assigned(each)[0])
    if any(name_of(a.name) == name for a in aliases) or module.place(first)[1] > 1:
        return None
    at, line = module.span(first)[0], import_source([name])
    return Fix(at, at, line + 2 * module.text.newline, f"put back `{line}`.")
