"""Finding the game's facts that match no question of a module."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from types import CodeType, FunctionType

from .inquiry import Asked


def unmatched_facts(
    module: object, facts: Iterable[str], trace: Iterable[Asked]
) -> tuple[str, ...]:
    """Return the facts that the module never asks about, and log each one once."""
    asked = {each.question for each in trace}
    unasked = [fact for fact in facts if fact not in asked]
    if not unasked:
        return ()
    # One scene reaches only some questions, but the code holds them all.
    written = _texts_in(module)
    if not written.issuperset(unasked):
        # All but those after a `return`, of which each Python drops a different part.
        with suppress(OSError):
            path = getattr(module, "__file__", None) or ""
            written |= _texts_in_source(path, os.stat(path).st_mtime_ns)
    unmatched = tuple(fact for fact in unasked if fact not in written)
    for fact in unmatched:
        if not (reporters := _reporters_of(fact)):
            import logging

            reporters.append(str(getattr(module, "CHARACTER", "The module")))
            logging.getLogger("storyc_runtime").warning(
                "%s has no question %r, so that fact is not used. Unless it is meant "
                "for another module, copy the question's exact text.",
                reporters[0],
                fact,
            )
    return unmatched


# By fact alone, since a game passes one dict to all its modules on every turn.
@lru_cache(maxsize=4096)
def _reporters_of(fact: str) -> list[str]:
    return []


@lru_cache(maxsize=256)
def _texts_in_source(path: str, changed_at: int) -> frozenset[str]:
    """Return the strings in a file, or none if it is not Python source."""
    import ast

    with open(path, "rb") as file, suppress(SyntaxError, ValueError):
        nodes = ast.walk(ast.parse(file.read()))
        values = (node.value for node in nodes if isinstance(node, ast.Constant))
        return frozenset(value for value in values if isinstance(value, str))
    return frozenset()


def _texts_in(module: object) -> set[str]:
    """Return the strings in a module's functions and constants."""
    names = getattr(module, "__dict__", {})
    todo = [value for name, value in names.items() if not name.startswith("__")]
    texts, seen = set(), set()
    while todo:
        each = todo.pop()
        if isinstance(each, str):
            texts.add(each)
        elif id(each) not in seen:
            seen.add(id(each))
            if isinstance(each, FunctionType):
                todo += [each.__code__, getattr(each, "undecorated", None)]
            elif isinstance(each, CodeType):
                todo += each.co_consts
            elif isinstance(each, dict):
                todo += [*each, *each.values()]
            elif isinstance(each, (list, tuple, set, frozenset)):
                todo += each
    return texts
