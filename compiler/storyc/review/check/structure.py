"""Faults in how a module hangs together: its returns, its sections and its names."""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterator, Mapping

from pyflakes import messages
from pyflakes.checker import Checker

from storyc.module.findings import Fault, Finding, Fix, quoted
from storyc.module.frame import import_source
from storyc.module.names import CHECK, ENTRY, EXCHANGE, NEXT_STATE
from storyc.review.check.flow import Flow, Function
from storyc.review.check.logic import EVERY_ANSWER
from storyc.review.check.source import Source


def structure_faults(source: Source, flows: Mapping[str, Flow]) -> Iterator[Finding]:
    """Yield what would make the module fail in a game, or drop a whole section."""
    joined = _joined(flows[ENTRY].function)
    used = _used(source.python, flows)
    for name, flow in flows.items():
        yield from _not_always_asked(source, flow)
        if name == ENTRY or name in joined or gives_statements(flow):
            yield from _missing_returns(source, flow)
            yield from _bad_statements(source, flow)
        if name == NEXT_STATE and flow.falls_off:
            yield source.finding(
                flow.function,
                Fault.MISSING_RETURN,
                f"`{name}` can end without returning a state, so the game would fail. "
                f"End it with `return {flow.state or 'state'}`.",
            )
        takes_scene = "scene" in [each.arg for each in flow.function.args.args]
        says = takes_scene or flow.said or flow.exchanges
        if name not in used and says and gives_statements(flow):
            yield source.finding(
                flow.function,
                Fault.UNUSED_SECTION,
                f"`{ENTRY}` never calls `{name}`, so its rules never apply. Add "
                f"`*{name}(scene)` to the list there, or delete the section.",
            )
    for name, calls in joined.items():
        for call in calls[1:]:
            yield source.finding(
                call,
                Fault.REPEATED,
                f"`{name}` is already in this list, so its statements come out twice. "
                "Delete one of them.",
            )
    for node in source.python.body:
        if isinstance(node, Function) and not node.decorator_list:
            last = flows[node.name].function
            if last is not node:
                yield source.finding(
                    node,
                    Fault.REPEATED,
                    f"line {last.lineno} defines `{node.name}` again, so this one is "
                    "ignored. Join the two, or rename one.",
                )
    yield from _undefined_names(source, flows.values())


def gives_statements(flow: Flow) -> bool:
    """Whether a function looks like a section, and not like other code."""
    returns = flow.function.returns
    if flow.function.name == NEXT_STATE:
        return False
    if returns:
        return ast.unparse(returns).strip("'").lower() == "list[str]"
    return any(" " in said.text for said in (*flow.said, *flow.exchanges))


def _joined(entry: Function) -> dict[str, list[ast.Call]]:
    """Return the calls whose results the entry's last line joins, by name."""

    def calls(node: ast.AST | None) -> Iterator[tuple[str, ast.Call]]:
        match node:
            case ast.Call(func=ast.Name(id=name), args=[ast.Name()], keywords=[]):
                yield name, node
            case ast.Return() | ast.Expr() | ast.Starred() | ast.List() | ast.BinOp():
                for child in ast.iter_child_nodes(node):
                    yield from calls(child)

    joined: dict[str, list[ast.Call]] = {}
    for name, call in calls(entry.body[-1]):
        joined.setdefault(name, []).append(call)
    return joined


def _used(python: ast.Module, flows: Mapping[str, Flow]) -> set[str]:
    """Return the functions that the entry, or code outside any function, leads to."""
    outside = (node for node in python.body if not isinstance(node, Function))
    waiting = [n.id for top in outside for n in ast.walk(top) if type(n) is ast.Name]
    # A decorator may register its function anywhere.
    waiting += [
        ENTRY,
        NEXT_STATE,
        *(n for n, flow in flows.items() if flow.function.decorator_list),
    ]
    used: set[str] = set()
    while waiting:
        name = waiting.pop()
        if name in flows and name not in used:
            used.add(name)
            waiting += [use.id for use, _ in flows[name].names]
    return used


def _missing_returns(source: Source, flow: Flow) -> Iterator[Finding]:
    function = flow.function
    if flow.falls_off and any(
        isinstance(node, ast.Yield | ast.YieldFrom) for node in ast.walk(function)
    ):
        return
    result = _own_list(function)
    wanted = f"`return {result}`" if result else "a `return` of its statements"
    for line in flow.returns:
        if line.value is None or getattr(line.value, "value", 0) is None:
            fix = None
            if result and line.lineno > _lists(function)[result]:
                done = f"made it return `{result}`."
                fix = Fix(*source.span(line), f"return {result}", done)
            message = f"this returns no list, so the game would fail. Use {wanted}."
            yield source.finding(line, Fault.MISSING_RETURN, message, fix)
    if flow.falls_off:
        yield source.finding(
            function,
            Fault.MISSING_RETURN,
            f"`{function.name}` can end without returning a list, so the game would "
            f"fail. End it with {wanted}.",
            # A `return` inside an arm may be the last one, indented by mistake.
            _add_return(source, function, result) if not flow.returns else None,
        )


def _bad_statements(source: Source, flow: Flow) -> Iterator[Finding]:
    lists = _lists(flow.function)
    for node in ast.walk(flow.function):
        match node:
            case ast.Call(
                func=ast.Name(id=called)
            ) if called in flow.exchange_names and _is_not_lines(node):
                yield source.finding(
                    node,
                    Fault.BAD_STATEMENT,
                    f"`{called}` takes lines of text, so the game would fail. Write "
                    f'`{called}("Tib: Why?", "Odo: Rust.")`.',
                )
                continue
            case ast.Call(
                func=ast.Attribute(value=ast.Name(id=name), attr="extend"),
                args=[ast.Call(func=ast.Name(id=called))],
            ) | ast.AugAssign(
                target=ast.Name(id=name), value=ast.Call(func=ast.Name(id=called))
            ) if (
                called in flow.exchange_names
            ):
                what = "this adds each letter as a statement of its own"
            case ast.Call(
                func=ast.Attribute(value=ast.Name(id=name), attr="append"),
                args=[] | [_, _, *_] | [ast.List() | ast.Tuple()],
            ):
                what = "`append` takes just one sentence"
            case ast.Call(
                func=ast.Attribute(value=ast.Name(id=name), attr="extend"),
                args=[ast.Constant() | ast.JoinedStr()],
            ) | ast.AugAssign(
                target=ast.Name(id=name), value=ast.Constant() | ast.JoinedStr()
            ):
                what = "this adds each letter as a statement of its own"
            case _:
                continue
        if name in lists:
            way_out = f'Write `{name}.append("...")` for each statement, or `pass`.'
            yield source.finding(node, Fault.BAD_STATEMENT, f"{what}. {way_out}")


def _is_not_lines(call: ast.Call) -> bool:
    return bool(call.keywords or not call.args) or any(
        isinstance(line, ast.List | ast.Tuple)
        or (isinstance(line, ast.Constant) and not isinstance(line.value, str))
        for line in call.args
    )


def _lists(function: Function) -> dict[str, int]:
    """Return the lists that a function always starts, each with its line."""
    lists: dict[str, int] = {}
    for line in function.body:
        match line:
            case ast.Assign(
                targets=[ast.Name(id=name)], value=ast.List()
            ) | ast.AnnAssign(target=ast.Name(id=name), value=ast.List()):
                lists.setdefault(name, line.lineno)
    return lists


def _own_list(function: Function) -> str | None:
    lists = list(_lists(function))
    return lists[0] if len(lists) == 1 else None


def _add_return(source: Source, function: Function, result: str | None) -> Fix | None:
    indent = source.before(function.body[0])
    if result is None or indent.strip():
        return None
    at = source.line_start((function.end_lineno or function.lineno) + 1)
    gap = "" if source.text[at - 1] in "\r\n" else source.newline
    line = f"{gap}{indent}return {result}{source.newline}"
    return Fix(at, at, line, f"added `return {result}` to `{function.name}`.")


def _not_always_asked(source: Source, flow: Flow) -> Iterator[Finding]:
    told = set()
    for use, place in flow.names:
        if use.id not in flow.asked or use.id in told or place.known is None:
            continue
        ask, asked_at = flow.asked[use.id]
        # After an arm that leaves, the tests no longer tell what was skipped.
        if place.tests[: len(asked_at.tests)] != asked_at.tests and any(
            not place.known.get(outer, EVERY_ANSWER) <= answers
            for outer, answers in (asked_at.known or {}).items()
        ):
            told.add(use.id)
            yield source.finding(
                use,
                Fault.UNDEFINED_NAME,
                f"some scenes get here without {quoted(ask.text)} being asked, so "
                f"`{use.id}` has no value. Move this into the arm that asks it.",
            )


def _undefined_names(source: Source, flows: Collection[Flow]) -> Iterator[Finding]:
    told = set()
    found = Checker(source.python, withDoctest=False).messages
    for each in sorted(found, key=lambda each: (each.lineno, each.col)):
        if not isinstance(each, messages.UndefinedName | messages.UndefinedLocal):
            continue
        name = str(each.message_args[0])
        if name in told:
            continue
        told.add(name)
        place = ast.Pass(lineno=each.lineno, col_offset=each.col)
        way_out, fix = "Mend its spelling, or put back the line that set it.", None
        if name == CHECK or (name == EXCHANGE and any(f.exchanges for f in flows)):
            way_out = f"Put back `{import_source([name])}`."
            fix = _add_import(source, name)
        message = f"`{name}` is not defined here, so the game would fail. {way_out}"
        yield source.finding(place, Fault.UNDEFINED_NAME, message, fix)


def _add_import(source: Source, name: str) -> Fix | None:
    """Put the import above the first constant, where a fresh module has it."""
    if any(
        isinstance(node, ast.alias) and node.name == name
        for node in ast.walk(source.python)
    ):
        return None
    body = source.python.body
    first = next(n for n in body if isinstance(n, ast.Assign | ast.AnnAssign))
    if source.before(first):
        return None
    at, line = source.line_start(first.lineno), import_source([name])
    return Fix(at, at, line + 2 * source.newline, f"put back `{line}`.")
