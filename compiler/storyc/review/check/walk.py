"""A walk through one function that knows which answers lead to each place.

It works on Python's own syntax tree and not on the rule tree, because the rule tree
keeps as opaque code exactly what is worth checking.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence

from storyc.module.exchanges import unshadowed
from storyc.module.names import NEXT_STATE
from storyc.review.check.expressions import (
    Imports,
    Scope,
    assigned_in,
    conditions_in,
    constant,
)
from storyc.review.check.flow import Arm, Chain, Flow, Function, Place, Said
from storyc.review.check.logic import (
    ALWAYS,
    NEVER,
    AllOf,
    AnyOf,
    Opaque,
    Test,
    negated,
)
from storyc_runtime import exchange


def flow_of(function: Function, imports: Imports) -> Flow:
    """Walk a function."""
    walk = _Walk(function, imports)
    walk.flow.falls_off = walk.block(function.body, Place((), {})).known is not None
    return walk.flow


class _Walk:
    def __init__(self, function: Function, imports: Imports) -> None:
        self.flow = Flow(function, unshadowed(imports.exchanges, function))
        self._assigned = assigned_in(function)
        given = [a.arg for a in (*function.args.posonlyargs, *function.args.args)]
        kept = [None if each in self._assigned else each for each in given]
        scene, _, action = [*kept, None, None, None][:3]
        if function.name == NEXT_STATE:
            # Its questions are about the action.
            self.flow.state, scene = scene, action
        self._scope = Scope(imports, scene, self.flow.state)
        returns = [n for n in ast.walk(function) if isinstance(n, ast.Return)]
        returned = {
            n.id for r in returns for n in ast.walk(r) if isinstance(n, ast.Name)
        }
        self._lists = {"statements", *returned}

    def block(self, lines: Sequence[ast.stmt], place: Place) -> Place:
        above = None
        for line in lines:
            after = self._line(line, place, above)
            if place.known is not None and after.known is None:
                self.flow.dead += lines[lines.index(line) + 1 :][:1]
            place, above = after, line
        return place

    def _line(self, line: ast.stmt, place: Place, above: ast.stmt | None) -> Place:
        if isinstance(line, ast.If | ast.Match):
            return self._chain(line, place, above)
        if hasattr(line, "body"):
            return self._compound(line, place)
        self._expressions(line, line, place)
        for said in self._said(line, self._added(line), place):
            is_exchange = isinstance(said.literal, ast.Call)
            (self.flow.exchanges if is_exchange else self.flow.said).append(said)
        match line:
            case ast.Assign(targets=[ast.Name(id=name)], value=value) | ast.AnnAssign(
                target=ast.Name(id=name), value=ast.expr() as value
            ):
                self._bind(name, value, place)
            case ast.Return() | ast.Raise() | ast.Break() | ast.Continue():
                if isinstance(line, ast.Return) and place.known is not None:
                    self.flow.returns.append(line)
                    self.flow.results += self._results(line.value, place)
                return place.past(NEVER)
            case ast.Assert(test=ast.Constant(value=False)):
                return place.past(NEVER)
            case _:
                self._forget(line)
        return place

    def _results(
        self, node: ast.expr | None, place: Place
    ) -> Iterator[tuple[ast.expr, Place]]:
        if isinstance(node, ast.IfExp):
            test = self._scope.test(node.test)
            yield from self._results(node.body, place.past(test))
            yield from self._results(node.orelse, place.past(negated(test)))
        elif node:
            yield node, place

    def _bind(self, name: str, value: ast.expr, place: Place) -> None:
        ask = self._scope.ask(value)
        self._scope.variables.pop(name, None)
        if ask:
            self._scope.variables[name] = ask
            if self._assigned[name] == 1:
                self.flow.asked[name] = ask, place

    def _forget(self, node: ast.AST) -> None:
        # An answer that is assigned only once always holds: spare the walk.
        if self._scope.variables.keys() <= self.flow.asked.keys():
            return
        for name in assigned_in(node).keys() - self.flow.asked.keys():
            self._scope.variables.pop(name, None)

    def _snapshot(self) -> Scope:
        scope = self._scope
        return Scope(scope.imports, scope.scene, scope.state, dict(scope.variables))

    def _expressions(self, root: ast.AST, line: ast.stmt, place: Place) -> None:
        conditions: list[ast.expr] = []
        called: list[ast.expr] = []
        certain = True
        for node in ast.walk(root):
            conditions += conditions_in(node)
            match node:
                case ast.NamedExpr(target=target, value=value):
                    self._bind(target.id, value, place)
                case ast.Name(ctx=ast.Load()):
                    self.flow.names.append((node, place))
                case ast.IfExp() | ast.BoolOp() | ast.comprehension() | ast.Lambda():
                    certain = False
                case ast.Call(args=[ast.Name(id=self._scope.scene)], keywords=[]):
                    called.append(node.func)
        self.flow.given_the_scene.update(called if certain else ())
        for condition in conditions:
            self._condition(condition, line, place)

    def _condition(self, condition: ast.expr, line: ast.stmt, place: Place) -> None:
        self.flow.conditions.append((condition, line, place, self._snapshot()))

    def _chain(
        self, node: ast.If | ast.Match, place: Place, above: ast.stmt | None
    ) -> Place:
        arms: list[Arm] = []
        # The ways to come out at the bottom, as the tests passed since `place`.
        ways: list[Test] = []
        rest, leaves = place, False
        for head, body in _clauses(node):
            test = self._head(node, head, rest)
            at = head.pattern if isinstance(head, ast.match_case) else head
            arms.append(Arm(at, test, body, rest.past(test)))
            outside = dict(self._scope.variables)
            end = self.block(body, arms[-1].place)
            # What one arm assigns means nothing in the next.
            self._scope.variables = outside | {
                name: ask for name, (ask, _) in self.flow.asked.items()
            }
            leaves |= end is not arms[-1].place
            if end.known is not None:
                ways.append(AllOf(end.tests[len(place.tests) :]))
            rest = rest.past(negated(test))
        self.flow.chains.append(
            Chain(node, tuple(arms), place, self._snapshot(), above)
        )
        self._forget(node)
        if rest.known is not None:
            ways.append(AllOf(rest.tests[len(place.tests) :]))
        return place.past(AnyOf(tuple(ways))) if leaves else place

    def _head(
        self,
        node: ast.If | ast.Match,
        head: ast.expr | ast.match_case | None,
        place: Place,
    ) -> Test:
        if isinstance(head, ast.expr):
            self._expressions(head, node, place)
            self._condition(head, node, place)
            return self._scope.test(head)
        if head and isinstance(node, ast.Match):
            self._expressions(node.subject, node, place)
            test = self._scope.case(node.subject, head.pattern)
            return AllOf((test, self._scope.test(head.guard))) if head.guard else test
        return ALWAYS

    def _compound(self, node: ast.stmt, place: Place) -> Place:
        """Walk a loop, `try`, `with` or inner definition, assuming little of it."""
        self._forget(node)
        inner = place if isinstance(node, ast.With) else place.past(Opaque())
        if isinstance(node, Function | ast.ClassDef):
            self.flow.names += [
                (name, inner)
                for name in ast.walk(node)
                if isinstance(name, ast.Name) and name.id not in self._assigned
            ]
            return place
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.expr | ast.withitem):
                self._expressions(child, node, place)
        if isinstance(node, ast.While):
            self._condition(node.test, node, place)

        def goes_on(owner: ast.AST, part: str) -> bool:
            end = self.block(getattr(owner, part, []), inner)
            self._forget(node)
            return end.known is not None

        body, orelse = goes_on(node, "body"), goes_on(node, "orelse")
        handled = [goes_on(each, "body") for each in getattr(node, "handlers", [])]
        ends = goes_on(node, "finalbody") and ((body and orelse) or any(handled))
        if isinstance(node, ast.For | ast.AsyncFor | ast.While):
            endless = isinstance(node, ast.While) and self._scope.test(node.test)
            ends = orelse and endless != ALWAYS
            ends |= any(isinstance(each, ast.Break) for each in ast.walk(node))
        if not ends:
            return place.past(NEVER)
        may_leave = any(isinstance(each, ast.Return) for each in ast.walk(node))
        return place.past(Opaque()) if may_leave else place

    def _added(self, line: ast.stmt) -> ast.expr | None:
        """Return the list that this line adds to the function's result."""
        match line:
            case ast.Return(value=value):
                return value
            case (
                ast.Assign(targets=[ast.Name(id=name)])
                | ast.AnnAssign(target=ast.Name(id=name))
                | ast.AugAssign(target=ast.Name(id=name))
            ) if (name in self._lists):
                return line.value
            case ast.Expr(
                value=ast.Call(
                    func=ast.Attribute(value=ast.Name(id=name), attr=method),
                    args=[*_, value],
                )
            ) if (
                name in self._lists
            ):
                if method in ("append", "insert"):
                    return ast.List([value])
                return value if method == "extend" else None
        return None

    def _said(
        self, line: ast.stmt, node: ast.expr | None, place: Place, item: bool = False
    ) -> Iterator[Said]:
        match node:
            case ast.Constant(value=str(text)) if item:
                yield Said(text, node, line, place)
            case ast.Call(func=ast.Name(id=name), args=[_, *_] as given) if (
                item and name in self.flow.exchange_names
            ):
                lines = [text for text in map(constant, given) if isinstance(text, str)]
                if len(lines) == len(given):
                    yield Said(exchange(*lines), node, line, place)
            case ast.List(elts=items) if not item:
                for each in items:
                    yield from self._said(line, each, place, True)
            case ast.BinOp(left=left, op=ast.Add(), right=right) if not item:
                yield from self._said(line, left, place)
                yield from self._said(line, right, place)
            case ast.IfExp(test=condition, body=yes, orelse=no):
                test = self._scope.test(condition)
                yield from self._said(line, yes, place.past(test), item)
                yield from self._said(line, no, place.past(negated(test)), item)


def _clauses(
    node: ast.If | ast.Match,
) -> Iterator[tuple[ast.expr | ast.match_case | None, list[ast.stmt]]]:
    if isinstance(node, ast.Match):
        yield from ((case, case.body) for case in node.cases)
        return
    yield node.test, node.body
    match node.orelse:
        case [ast.If() as further]:
            yield from _clauses(further)
        case [_, *_]:
            yield None, node.orelse
