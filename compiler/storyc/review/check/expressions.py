"""Reading Python expressions as questions, and as conditions on their answers."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from storyc.module.exchanges import exchange_names
from storyc.module.names import CHANCE, CHECK, IN_CHAPTERS, IN_STATE
from storyc.review.check.logic import (
    ALWAYS,
    NEVER,
    AllOf,
    Answered,
    AnyOf,
    Ask,
    Holds,
    Opaque,
    Test,
    negated,
)
from storyc.tree import ANSWERS, Answer, Chance, InChapters, InState

_PARAMETERS = {
    CHANCE: ("probability", "name"),
    IN_STATE: ("state",),
    IN_CHAPTERS: ("first", "last"),
}


class Imports:
    """The names under which a module has the runtime's functions."""

    def __init__(self, python: ast.Module) -> None:
        self.checkers = checker_names(python)
        self.exchanges = exchange_names(python)
        self._names: dict[str, str] = {}
        for node in python.body:
            match node:
                case ast.ImportFrom(module="storyc_runtime", names=names):
                    self._names |= {a.asname or a.name: a.name for a in names}
                case ast.Import(names=names):
                    self._names |= {a.asname or a.name: a.name for a in names}

    def name_of(self, node: ast.expr) -> str | None:
        """Return the runtime's own name for this, if it is the runtime's."""
        match node:
            case ast.Name(id=name):
                return self._names.get(name)
            case ast.Attribute(value=ast.Name(id=owner), attr=name):
                return name if self._names.get(owner) == "storyc_runtime" else None
        return None

    def guard_call(self, call: ast.Call) -> tuple[str, list[object]] | None:
        """Return which guard is called, and the `constant` of each parameter."""
        name = self.name_of(call.func)
        if name not in _PARAMETERS:
            return None
        given = dict(zip(_PARAMETERS[name], call.args, strict=False))
        given |= {each.arg or "": each.value for each in call.keywords}
        absent = ... if "" in given else None
        return name, [
            constant(given[each]) if each in given else absent
            for each in _PARAMETERS[name]
        ]


def constant(node: ast.expr) -> object:
    """Return a literal's value, or a simple fraction's. Anything else gives `...`."""
    match node:
        case ast.Constant(value=value):
            return value
        case ast.UnaryOp(ast.USub(), ast.Constant(value=int() | float() as number)):
            return -number
        case ast.BinOp(
            ast.Constant(value=int(above)), ast.Div(), ast.Constant(value=int(below))
        ) if (below and above.bit_length() < 64):
            return above / below
    return ...


@dataclass
class Scope:
    """What the names of one function mean, at one point in it."""

    imports: Imports
    scene: str | None
    state: str | None
    """In `next_state`, the parameter that holds the state."""
    variables: dict[str, Ask] = field(default_factory=dict)

    def ask(self, node: ast.expr) -> Ask | None:
        """Return the question whose answer this is, if it is one."""
        match node:
            case ast.Name(id=name):
                return self.variables.get(name)
            case ast.NamedExpr(value=value):
                return self.ask(value)
            case ast.Call(func=ast.Name(id=name)) if name in self.imports.checkers:
                return self._call(node)
            case ast.Call(func=ast.Attribute(attr=name)) if name == CHECK:
                return self._call(node)
        return None

    def _call(self, call: ast.Call) -> Ask:
        given = dict(zip(("scene", "question"), call.args, strict=False))
        given |= {each.arg or "": each.value for each in call.keywords}
        match given.get("scene"), given.get("question"):
            case ast.Name(id=self.scene), ast.Constant(value=str(text)):
                return Ask(text)
            case _, ast.Constant(value=str(text)):
                return Ask(text, id(call))
            case _, question:
                return Ask(ast.unparse(question or call), id(call))

    def test(self, node: ast.expr) -> Test:
        """Read a condition."""
        match node:
            case ast.Constant(value=value):
                return ALWAYS if value else NEVER
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return negated(self.test(operand))
            case ast.BoolOp(op=op, values=values):
                join = AllOf if isinstance(op, ast.And) else AnyOf
                return join(tuple(map(self.test, values)))
            case ast.Compare(left=left, ops=[op], comparators=[right]):
                if isinstance(left, ast.Constant):
                    left, right = right, left
                ask, answers = self.ask(left), _answers(op, right)
                test = (
                    Answered(ask, answers)
                    if ask and answers
                    else self._is_state(left, op, right)
                )
                denies = isinstance(op, ast.IsNot | ast.NotEq | ast.NotIn)
                return negated(test) if denies else test
            case ast.Call() if call := self.imports.guard_call(node):
                return _guard(*call)
        ask = self.ask(node)
        return Answered(ask, frozenset({True})) if ask else Opaque()

    def _is_state(self, left: ast.expr, op: ast.cmpop, right: ast.expr) -> Test:
        states = [constant(each) for each in _listed(op, right)]
        tests = tuple(Holds(InState(s)) for s in states if isinstance(s, str))
        is_state = isinstance(left, ast.Name) and left.id == self.state
        return AnyOf(tests) if is_state and 0 < len(tests) == len(states) else Opaque()

    def case(self, subject: ast.expr, pattern: ast.pattern) -> Test:
        """Read a `case` as a condition."""
        match pattern:
            case ast.MatchAs(pattern=None):
                return ALWAYS
            case ast.MatchOr(patterns=patterns):
                return AnyOf(tuple(self.case(subject, each) for each in patterns))
            case ast.MatchSingleton(value=value) if ask := self.ask(subject):
                return Answered(ask, frozenset({value}))
            case ast.MatchValue(value=wanted):
                return self._is_state(subject, ast.Eq(), wanted)
        return Opaque()


def _guard(function: str, values: list[object]) -> Test:
    match values:
        case [int() | float() as share, str(name)] if function == CHANCE:
            return Holds(Chance(float(share), name)) if 0 <= share <= 1 else Opaque()
        case [str(state)]:
            return Holds(InState(state))
        case [int(first), int() | None as last] if function == IN_CHAPTERS:
            return Holds(InChapters(first, last))
    return Opaque()


def _listed(op: ast.cmpop, node: ast.expr) -> list[ast.expr]:
    """Return the values that a comparison looks for."""
    if isinstance(op, ast.In | ast.NotIn):
        return node.elts if isinstance(node, ast.Tuple | ast.List | ast.Set) else []
    return [node] * isinstance(op, ast.Is | ast.IsNot | ast.Eq | ast.NotEq)


def _answers(op: ast.cmpop, node: ast.expr) -> frozenset[Answer] | None:
    listed = _listed(op, node)
    found = [
        answer
        for each in listed
        for answer in ANSWERS
        if isinstance(each, ast.Constant) and each.value is answer
    ]
    return frozenset(found) if found and len(found) == len(listed) else None


def checker_names(python: ast.Module) -> frozenset[str]:
    """Return `check_scene`, and any other name that it is imported under."""
    imports = (node for node in python.body if isinstance(node, ast.ImportFrom))
    aliases = (a.asname for node in imports for a in node.names if a.name == CHECK)
    return frozenset({CHECK, *filter(None, aliases)})


def assigned_in(node: ast.AST) -> Counter[str]:
    """Count the places that give each variable a value."""
    return Counter(
        each.id
        for each in ast.walk(node)
        if isinstance(each, ast.Name) and not isinstance(each.ctx, ast.Load)
    )


def conditions_in(node: ast.AST) -> Iterator[ast.expr]:
    """Yield what this very node takes as true or false."""
    match node:
        case ast.If() | ast.IfExp() | ast.While() | ast.Assert():
            yield node.test
        case ast.comprehension():
            yield from node.ifs
        case ast.BoolOp():
            yield from node.values[:-1]
        case ast.UnaryOp(op=ast.Not()):
            yield node
        case ast.Call(func=ast.Name(id="bool"), args=[value]):
            yield value
