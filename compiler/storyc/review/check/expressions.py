"""Reading Python expressions as questions, and as conditions on their answers."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from storyc.codegen.names import CHECK
from storyc.review.check.logic import (
    ALWAYS,
    NEVER,
    AllOf,
    Answered,
    AnyOf,
    Ask,
    Opaque,
    Test,
    negated,
)
from storyc.tree import ANSWERS, Answer


@dataclass
class Scope:
    """What the names of one function mean, at one point in it."""

    checkers: frozenset[str]
    """The names under which the module has imported `check_scene`."""
    scene: str | None
    variables: dict[str, Ask] = field(default_factory=dict)

    def ask(self, node: ast.expr) -> Ask | None:
        """Return the question whose answer this is, if it is one."""
        match node:
            case ast.Name(id=name):
                return self.variables.get(name)
            case ast.NamedExpr(value=value):
                return self.ask(value)
            case ast.Call(func=ast.Name(id=name)) if name in self.checkers:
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
                if ask is None or answers is None:
                    return Opaque()
                test = Answered(ask, answers)
                denies = isinstance(op, ast.IsNot | ast.NotEq | ast.NotIn)
                return negated(test) if denies else test
        ask = self.ask(node)
        return Answered(ask, frozenset({True})) if ask else Opaque()

    def case(self, subject: ast.expr, pattern: ast.pattern) -> Test:
        """Read a `case` as a condition."""
        match pattern:
            case ast.MatchAs(pattern=None):
                return ALWAYS
            case ast.MatchOr(patterns=patterns):
                return AnyOf(tuple(self.case(subject, each) for each in patterns))
            case ast.MatchSingleton(value=value) if ask := self.ask(subject):
                return Answered(ask, frozenset({value}))
        return Opaque()


def _answers(op: ast.cmpop, node: ast.expr) -> frozenset[Answer] | None:
    if isinstance(op, ast.In | ast.NotIn):
        listed = node.elts if isinstance(node, ast.Tuple | ast.List | ast.Set) else []
    else:
        listed = [node] * isinstance(op, ast.Is | ast.IsNot | ast.Eq | ast.NotEq)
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
