"""Which answers lead to each line of a function, where plain `if`s decide it.

The tree keeps an `if` that is slightly wrong as Code, and that is the one worth
checking. Loops, `try`, `match` and conditions with `and` or `or` are not followed.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import libcst as cst

from storyc.guards import Answer, Guard, InState, Question
from storyc.module.exchanges import exchange_lines, exchange_names
from storyc.module.guards import read_certain
from storyc.module.names import CHECK, NEXT_STATE
from storyc.module.read import ModuleFile
from storyc.module.syntax import name_of, names_in, text_of, walk
from storyc.tree import ANSWERS
from storyc_runtime import exchange

Answers = frozenset[Answer]
_NAMED: dict[str | None, Answer] = {str(answer): answer for answer in ANSWERS}
_ADDING = ("=", "extend", "append", "insert")
_YES: Answers = frozenset({True})


@dataclass(frozen=True)
class _Computed(Question):
    """A call whose scene or question only running could tell."""

    call: cst.Call | None = None


@dataclass(frozen=True, eq=False)
class Route:
    """The answers that the way to a line leaves possible."""

    known: Mapping[Guard, Answers] = field(default_factory=dict)
    exact: bool = True
    """False where code that we do not follow may turn further scenes away."""
    around: frozenset[Guard] = frozenset()
    """What the enclosing arms test."""

    def left(self, guard: Guard) -> Answers:
        every = ANSWERS if isinstance(guard, Question) else (True, False)
        return self.known.get(guard, frozenset(every))

    def past(self, guard: Guard, answers: Answers) -> Route | None:
        """Return the route on which the guard has one of these answers, if any."""
        left = self.left(guard) & answers
        exact = self.exact and not isinstance(guard, _Computed)
        known = {**self.known, guard: left}
        return Route(known, exact, self.around | {guard}) if left else None


@dataclass(frozen=True)
class AnswerTest:
    """A condition on one guard, such as `not answer` or `answer is None`."""

    guard: Guard
    answers: Answers
    """Those that pass it."""
    node: cst.BaseExpression = field(compare=False)
    """Without any `not`."""


@dataclass(frozen=True)
class Arm:
    """An `if`, `elif` or `else`."""

    clause: cst.If | cst.Else
    test: AnswerTest | None
    route: Route | None
    """None if no scene gets into it."""

    @property
    def head(self) -> cst.CSTNode:
        return self.clause.test if isinstance(self.clause, cst.If) else self.clause


@dataclass(frozen=True)
class Chain:
    """An `if` with all its arms."""

    arms: Sequence[Arm]
    route: Route
    just_asked: tuple[str, Question] | None
    """The variable and the question of the line above."""


@dataclass(frozen=True)
class Said:
    """A statement or an exchange that a function gives."""

    text: str
    literal: cst.BaseExpression
    route: Route

    @property
    def is_exchange(self) -> bool:
        return isinstance(self.literal, cst.Call)


def routes_of(module: ModuleFile) -> dict[str, Routes]:
    """Follow each function. As in Python, the last definition of a name counts."""
    exchanges = exchange_names(module.parsed.syntax)
    found = (
        Routes(node, exchanges)
        for node in module.parsed.syntax.body
        if isinstance(node, cst.FunctionDef)
    )
    return {routes.name: routes for routes in found}


class Routes:
    """What lies on the ways through one function."""

    def __init__(self, function: cst.FunctionDef, exchanges: frozenset[str]) -> None:
        self.function, self.name = function, name_of(function.name) or ""
        self.nodes = list(walk(function.body))
        self.names = Counter(filter(None, map(name_of, self.nodes)))
        self._stored = Counter(_stored(self.nodes))
        given = function.params.posonly_params, function.params.params
        self.parameters = [name_of(each.name) for part in given for each in part]
        self.exchanges = exchanges - {*self._stored, *self.parameters}
        kept = [None if each in self._stored else each for each in self.parameters]
        first, _, action = [*kept, None, None, None][:3]
        # The questions of `next_state` are about the action.
        self.state, self.scene = (
            (first, action) if self.name == NEXT_STATE else (None, first)
        )
        self.chains: list[Chain] = []
        self.said: list[Said] = []
        self.lines: list[tuple[cst.BaseSmallStatement, Route]] = []
        """The simple statements that some scene reaches."""
        self.dead: list[cst.CSTNode] = []
        """The first line of each stretch that follows a way out."""
        self.comparisons: list[tuple[AnswerTest, Route, Chain | None]] = []
        """Each arm's, and each answer that other code takes as true or false."""
        self.tangled: dict[Guard, set[cst.CSTNode]] = {}
        """The uses of each answer in code that we do not follow."""
        self.unasked: dict[str, tuple[cst.Name, Question]] = {}
        """The variables that are tested in scenes where they got no answer."""
        self.may_leave_unseen = False

        returns = (node for node in self.nodes if isinstance(node, cst.Return))
        self._lists = {"statements", *(n for r in returns for n in names_in(r))}
        self._variables: dict[str | None, Question] = {}
        self._asked: dict[str | None, tuple[Question, Route]] = {}
        self._exits = self._opaque = 0
        end = self._block(function.body, Route())
        self.falls_off = bool(end and (end.exact or self._is_loose()))

    def _is_loose(self) -> bool:
        """Whether each condition can go either way, whatever the others did."""
        tested = ({arm.test.guard for arm in c.arms if arm.test} for c in self.chains)
        twice = any(n > 1 for n in Counter(g for each in tested for g in each).values())
        unknown = self._opaque > (0 if self.tangled else 1)
        return not (twice or unknown or self.may_leave_unseen)

    def _block(self, suite: cst.BaseSuite, start: Route) -> Route | None:
        route, just_asked = start, None
        lines = statements_in(suite)
        for at, line in enumerate(lines):
            after: Route | None
            if isinstance(line, cst.If):
                after = self._chain(line, route, just_asked)
            elif isinstance(line, cst.BaseSmallStatement):
                after = self._line(line, route)
            else:
                after = self._skip(line, route)
            if after is None:
                self.dead += lines[at + 1 : at + 2]
                return None
            route, name = after, assigned(line)[0]
            question = self._variables.get(name)
            just_asked = (name, question) if name and question else None
        return route

    def _line(self, line: cst.BaseSmallStatement, route: Route) -> Route | None:
        self.lines.append((line, route))
        name, value = assigned(line)
        if name and (question := self._question(value)):
            self._variables[name] = question
            if self._stored[name] == 1:
                self._asked[name] = question, route
            return route
        for item in self._added(line):
            lines = exchange_lines(item, self.exchanges)
            if (text := exchange(*lines) if lines else text_of(item)) is not None:
                self.said.append(Said(text, item, route))
                # Most lines are just this, and need no closer look.
                if list_change(line)[1:] == ("append", [item]):
                    return route
        for node in walk(line):
            if isinstance(node, cst.IfExp):
                self.comparisons += [(c, route, None) for c in self._bare(node.test)]
        if isinstance(line, cst.Return | cst.Raise):
            self._tangle(list(walk(line)))
            self._exits += 1
            return None
        return self._skip(line, route)

    def _skip(self, code: cst.CSTNode, route: Route) -> Route:
        """Note what code that we do not follow may do."""
        nodes = list(walk(code))
        self._tangle(nodes)
        self._forget(nodes)
        ways_out = cst.Return, cst.Raise, cst.Assert, cst.While, cst.Yield
        if isinstance(code, cst.FunctionDef) or not any(
            isinstance(node, ways_out) for node in nodes
        ):
            return route
        self._exits += 1
        self.may_leave_unseen = True
        return replace(route, exact=False)

    def _tangle(self, nodes: Sequence[cst.CSTNode]) -> None:
        for node in nodes:
            if question := self._question(node):
                self.tangled.setdefault(question, set()).add(node)

    def _forget(self, nodes: Sequence[cst.CSTNode]) -> None:
        for name in _stored(nodes):
            self._variables.pop(name, None)

    def _chain(
        self, gate: cst.If, start: Route, just_asked: tuple[str, Question] | None
    ) -> Route | None:
        arms: list[Arm] = []
        chain, exits = Chain(arms, start, just_asked), self._exits
        self.chains.append(chain)
        rest: Route | None = start
        ends = []
        for clause in _clauses(gate):
            test, inside, rest = self._parted(clause, rest, chain)
            arms.append(Arm(clause, test, inside))
            outside = dict(self._variables)
            ends.append(inside and self._block(clause.body, inside))
            self._variables = outside
        # What one arm assigns means nothing after it, unless nothing else assigns it.
        if any(self._stored[name or ""] > 1 for name in self._variables):
            self._forget(list(walk(gate)))
        ways = [way for way in (*ends, rest) if way]
        return start if exits == self._exits else _united(ways, start)

    def _parted(
        self, clause: cst.If | cst.Else, route: Route | None, chain: Chain
    ) -> tuple[AnswerTest | None, Route | None, Route | None]:
        """Return a clause's test, and the routes that pass it and that fail it."""
        if isinstance(clause, cst.Else):
            return None, route, None
        test = self._comparison(clause.test)
        if route is None:
            return test, None, None
        if (constant := name_of(clause.test)) in _NAMED:
            return (None, route, None) if _NAMED[constant] else (None, None, route)
        if test is None:
            self._opaque += 1
            self.comparisons += [(c, route, chain) for c in self._bare(clause.test)]
            self._skip(clause.test, route)
            return None, replace(route, exact=False), replace(route, exact=False)
        self.comparisons.append((test, route, chain))
        self._note_unasked(test.node, route)
        others = route.left(test.guard) - test.answers
        return (
            test,
            route.past(test.guard, test.answers),
            route.past(test.guard, others),
        )

    def _note_unasked(self, test: cst.BaseExpression, route: Route) -> None:
        use = test.left if isinstance(test, cst.Comparison) else test
        if route.exact and isinstance(use, cst.Name) and use.value in self._asked:
            question, asked_at = self._asked[use.value]
            if any(
                isinstance(guard, Question) and not route.left(guard) <= answers
                for guard, answers in asked_at.known.items()
            ):
                self.unasked.setdefault(use.value, (use, question))

    def _question(self, node: cst.CSTNode | None) -> Question | None:
        """Return the question whose answer this is, if it is one."""
        if name := name_of(node):
            once = self._asked.get(name)
            return once[0] if once else self._variables.get(name)
        if not isinstance(node, cst.Call) or last_name(node.func) != CHECK:
            return None
        given = arguments(node, ("scene", "question"))
        text = text_of(given.get("question"))
        if text is not None and name_of(given.get("scene")) == (self.scene or ""):
            return Question(text)
        code = cst.Module([]).code_for_node(given.get("question", node))
        return _Computed(text or code, call=node)

    def _comparison(self, node: cst.BaseExpression) -> AnswerTest | None:
        match node:
            case cst.UnaryOperation(operator=cst.Not(), expression=inner):
                return _negated(self._comparison(inner))
            case cst.Comparison(left=left, comparisons=[target]) if not read_certain(
                node
            ):
                test = self._compared(left, target, node)
                denies = isinstance(target.operator, cst.IsNot | cst.NotEqual)
                unlisted = isinstance(target.operator, cst.NotIn)
                return _negated(test) if denies or unlisted else test
        guard = self._question(node) or read_certain(node)
        return AnswerTest(guard, _YES, node) if guard else None

    def _compared(
        self, left: cst.CSTNode, target: cst.ComparisonTarget, node: cst.Comparison
    ) -> AnswerTest | None:
        match target.operator, target.comparator:
            case cst.In() | cst.NotIn(), cst.Tuple() | cst.List() | cst.Set() as listed:
                names = [name_of(each.value) for each in listed.elements]
            case cst.Is() | cst.IsNot() | cst.Equal() | cst.NotEqual(), value:
                names, state = [name_of(value)], text_of(value)
                if state is not None and name_of(left) == (self.state or ""):
                    return AnswerTest(InState(state), _YES, node)
            case _:
                return None
        question = self._question(left)
        if question and _NAMED.keys() >= set(names):
            return AnswerTest(question, frozenset(_NAMED[n] for n in names), node)
        return None

    def _bare(self, node: cst.BaseExpression) -> Iterator[AnswerTest]:
        """Yield the answers that a longer condition takes as true or false."""
        if isinstance(node, cst.BooleanOperation):
            yield from self._bare(node.left)
            yield from self._bare(node.right)
        elif (test := self._comparison(node)) and self._question(test.node):
            yield test

    def _added(self, line: cst.BaseSmallStatement) -> list[cst.BaseExpression]:
        """Return the items that a line adds to the function's result."""
        name, method, values = list_change(line)
        if isinstance(line, cst.Return):
            values = [line.value] if line.value else []
        elif name not in self._lists or method not in _ADDING:
            return []
        if method in ("append", "insert"):
            return values[-1:]
        lists = (part for value in values for part in terms(value))
        items = (
            x for each in lists if isinstance(each, cst.List) for x in each.elements
        )
        return [item.value for item in items if isinstance(item, cst.Element)]


def _negated(test: AnswerTest | None) -> AnswerTest | None:
    return test and replace(test, answers=Route().left(test.guard) - test.answers)


def _united(ways: Sequence[Route], start: Route) -> Route | None:
    """Return the route below an `if`, given those that come out of it."""
    guards = dict.fromkeys(guard for way in ways for guard in way.known)
    known = {g: frozenset(a for way in ways for a in way.left(g)) for g in guards}
    differing = sum(any(way.left(g) != known[g] for way in ways) for g in guards)
    exact = differing < 2 and all(way.exact for way in ways)
    return Route(known, exact, start.around) if ways else None


def _clauses(clause: cst.If | cst.Else | None) -> Iterator[cst.If | cst.Else]:
    if isinstance(clause, cst.If):
        yield clause
        yield from _clauses(clause.orelse)
    elif clause:
        first, *more = statements_in(clause.body)
        yield from (
            _clauses(first) if isinstance(first, cst.If) and not more else [clause]
        )


def _stored(nodes: Sequence[cst.CSTNode]) -> Iterator[str]:
    """Yield the variables that these nodes may give a value, once for each time."""
    for node in nodes:
        named = isinstance(node, cst.AsName | cst.MatchAs | cst.FunctionDef)
        if target := getattr(node, "name" if named else "target", None):
            yield from names_in(target)


def statements_in(suite: cst.BaseSuite | cst.Module) -> list[cst.CSTNode]:
    """Return a block's statements, with those that share a line set apart."""
    return [
        each
        for line in suite.body
        for each in (line.body if isinstance(line, cst.SimpleStatementLine) else [line])
    ]


def assigned(line: cst.CSTNode) -> tuple[str | None, cst.BaseExpression | None]:
    """Return the name and the value of `name = value`, annotated or not."""
    match line:
        case cst.Assign(targets=[cst.AssignTarget(target=target)]) | cst.AnnAssign(
            target=target
        ):
            return name_of(target), line.value
    return None, None


def list_change(line: cst.CSTNode) -> tuple[str | None, str, list[cst.BaseExpression]]:
    """Return the variable that a line changes, how, and with what. `+=` is extend."""
    match line:
        case cst.AugAssign(target=target, value=value):
            return name_of(target), "extend", [value]
        case cst.Expr(value=cst.Call(func=cst.Attribute() as method, args=given)):
            return name_of(method.value), method.attr.value, [a.value for a in given]
    name, new = assigned(line)
    return name, "=", [new] if new else []


def terms(node: cst.BaseExpression) -> list[cst.BaseExpression]:
    """Return the lists that `a + b` or `[*a, *b]` joins."""
    if isinstance(node, cst.BinaryOperation) and isinstance(node.operator, cst.Add):
        return [*terms(node.left), *terms(node.right)]
    items = node.elements if isinstance(node, cst.List) else ()
    starred = (each.value for each in items if isinstance(each, cst.StarredElement))
    return [node, *(term for each in starred for term in terms(each))]


def last_name(node: cst.CSTNode) -> str | None:
    """Return `b` for `b` and for `a.b`."""
    return name_of(node.attr if isinstance(node, cst.Attribute) else node)


def arguments(call: cst.Call, names: Sequence[str]) -> dict[str, cst.BaseExpression]:
    """Return a call's arguments by parameter. A starred one is under "*"."""
    order = iter(names)
    return {
        each.star[:1] or name_of(each.keyword) or next(order, ""): each.value
        for each in call.args
    }
