"""A second reader of modules, sharing no code with storyc's, for the merge's oracle."""

import ast
import re
from dataclasses import dataclass

# Every text in these tests carries a mark of its own, such as `zq17x`.
MARK = re.compile(r"zq\d+x")
# `if x: y` has to be unfolded when its arm gains a rule.
_INLINE_ARM = re.compile(rb"\s*(el)?if \S+ is (True|False|None): ")


@dataclass
class Part:
    """A statement, or a question with its `if`. Lines count from 0."""

    text: str
    when: tuple
    function: ast.FunctionDef
    block: list
    start: int
    end: int
    gate: ast.If | None = None
    variable: str = ""


def mark_of(text):
    return MARK.findall(text)[-1]


class Reading:
    """A module's lines, its parts, and the conditions under which each line runs."""

    def __init__(self, source):
        self.raw = source.split(b"\n")
        text = source.decode("utf-8-sig").replace("\r\n", "\n")
        self.lines = text.split("\n")
        self.python = ast.parse(text)
        self.functions = [n for n in self.python.body if isinstance(n, ast.FunctionDef)]
        self.statements, self.gates = [], []
        self.when = [()] * len(self.lines)
        for function in self.functions:
            self._read(function.body, (), function, {})

    def indent(self, line):
        return re.match(r"[ \t]*", self.lines[line])[0]

    def find(self, mark):
        """Return the conditions and the code of each line that bears a mark."""
        found = []
        for at, line in enumerate(self.lines):
            if mark in line:
                raw = self.raw[at].rstrip(b"\r")
                if line.endswith(f"  # {mark}") or f"  # {mark}  #" in line:
                    raw = mark.encode()  # The code before a comment may change.
                header = _INLINE_ARM.match(raw)
                found.append(
                    (self.when[at], raw[header.end() if header else 0 :].strip())
                )
        return sorted(found)

    def _read(self, block, when, function, asked):
        for before, node in zip([None, *block], block, strict=False):
            if question := _question(node):
                asked[node.targets[0].id] = question
            elif isinstance(node, ast.If):
                if _question(before):
                    span = before.lineno - 1, node.end_lineno
                    name = before.targets[0].id
                    self.gates.append(
                        Part(
                            _question(before), when, function, block, *span, node, name
                        )
                    )
                for clause in clauses(node):
                    inside = (*when, _condition(clause.test, asked))
                    first = min(clause.lineno, clause.body[0].lineno - 1)
                    for line in range(first, clause.body[-1].end_lineno):
                        self.when[line] = inside
                    self._read(clause.body, inside, function, dict(asked))
            else:
                for text in _said(node):
                    span = node.lineno - 1, node.end_lineno
                    self.statements.append(Part(text, when, function, block, *span))


def clauses(gate):
    return [gate, *(clauses(gate.orelse[0]) if gate.orelse else ())]


def _question(node):
    match node:
        case ast.Assign(
            value=ast.Call(func=ast.Name(id="check_scene"), args=[_, text])
        ):
            return text.value


def _said(node):
    match node:
        case ast.Expr(value=ast.Call(args=[ast.Constant(value=text)])):
            return [text]
        case ast.Expr(value=ast.Call(args=[ast.Call(args=lines)])):
            return ["\n".join(line.value for line in lines)]
        case ast.AugAssign(value=ast.List(elts=items)):
            return [item.value for item in items]
    return []


def _condition(test, asked):
    match test:
        case ast.Compare(
            left=ast.Name(id=name), comparators=[ast.Constant() as answer]
        ):
            return asked[name], str(answer.value)
    return "code", ast.unparse(test)
