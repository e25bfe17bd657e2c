"""What a module could ever ask or say, read off its source."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

import libcst as cst

from storyc.guards import Question
from storyc.module.read import module_from
from storyc.module.syntax import text_of, walk
from storyc.review.exchanges import set_apart
from storyc.tree import Branch, Character, Code, Rule, nodes_of, rules_of


@dataclass(frozen=True)
class Contents:
    """A module's tree, and the text in it."""

    character: Character
    rules: tuple[Rule, ...]
    statements: tuple[str, ...]
    questions: tuple[str, ...]
    has_code: bool
    """If so, its other strings count as both, and it may build yet more."""
    format: int


@lru_cache(maxsize=64)
def read_contents(source: bytes, filename: str) -> Contents:
    """Return the contents of a module."""
    module = module_from(source, filename)
    character = module.character
    nodes = [node for each in character.guidance for node in nodes_of(each.body)]
    rules, exchanges = set_apart(rules_of(character))
    statements = [rule.statement.text for rule in rules]
    guards = (node.guard for node in nodes if isinstance(node, Branch))
    questions = [guard.text for guard in guards if isinstance(guard, Question)]
    has_code = any(isinstance(node, Code) for node in nodes)
    lines = (line for each in exchanges for line in each.statement.text.split("\n"))
    known = {*statements, *questions, *lines}
    others = sorted(_strings(module.parsed.syntax) - known) if has_code else []
    return Contents(
        character,
        tuple(rules),
        (*statements, *others),
        (*questions, *others),
        has_code,
        module.parsed.format,
    )


def _strings(syntax: cst.Module) -> set[str]:
    """Return each run of constant text in the code, but for docstrings."""
    found: set[str] = set()
    skipped: set[cst.CSTNode] = set()
    # Python warns of odd escapes in the user's strings each time it reads one.
    with warnings.catch_warnings(action="ignore"):
        for node in walk(syntax):
            if isinstance(node, cst.Expr) and text_of(node.value) is not None:
                skipped.add(node.value)
            if isinstance(node, cst.ConcatenatedString):
                skipped |= {node.left, node.right}
            if isinstance(node, cst.BaseString) and node not in skipped:
                runs = groupby(_pieces(node), lambda piece: piece is not None)
                found |= {"".join(filter(None, run)) for text, run in runs if text}
    return found


def _pieces(string: cst.BaseString) -> Iterator[str | None]:
    """Yield a string's texts in order, and None for each field of an f-string."""
    if isinstance(string, cst.ConcatenatedString):
        yield from (*_pieces(string.left), *_pieces(string.right))
    elif isinstance(string, cst.FormattedString):
        start = string.start.lower().replace("f", "")
        for part in string.parts:
            if isinstance(part, cst.FormattedStringText):
                text = part.value.replace("{{", "{").replace("}}", "}")
                # The space keeps a last quote or backslash from the closing quote.
                yield (text_of(cst.SimpleString(f"{start}{text} {string.end}")) or "")[
                    :-1
                ]
            else:
                yield None
    else:
        yield text_of(string)
