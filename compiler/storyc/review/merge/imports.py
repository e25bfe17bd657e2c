"""The import of `check_scene` comes with the first gate and goes with the last."""

from __future__ import annotations

import ast

from storyc.codegen.names import CHECK
from storyc.review.merge.source import Source, Splice, identifiers

_IMPORT = f"from storyc_runtime import {CHECK}"


def with_import_mended(before: Source, after: Source) -> str:
    """Return the patched text, importing `check_scene` just if the patch needs it."""
    uses = _uses(after)
    if uses == identifiers(after.python).count(CHECK) > 0:
        return after.spliced([_added(after)])
    if uses or not _uses(before):
        return after.text
    for node in after.python.body:
        if after.line(node.lineno).rstrip() == _IMPORT:
            start, end = after.offset(node.lineno), after.offset(node.lineno + 1)
            if not after.line(node.lineno + 1).strip():
                start = after.with_blanks_above(start)
            return after.spliced([Splice(start, end)])
    return after.text


def _uses(source: Source) -> int:
    return sum(
        isinstance(node, ast.Name) and node.id == CHECK and type(node.ctx) is ast.Load
        for node in ast.walk(source.python)
    )


def _added(source: Source) -> Splice:
    """Put the import below the module's first ones, or else above its first code."""
    line = _IMPORT + source.newline
    body = source.python.body[ast.get_docstring(source.python) is not None :]
    imports = 0
    while isinstance(body[imports], ast.Import | ast.ImportFrom):
        imports += 1
    if imports:
        at = source.offset((body[imports - 1].end_lineno or 0) + 1)
        return Splice(at, at, source.newline + line)
    first = min(n.lineno for n in (body[0], *getattr(body[0], "decorator_list", ())))
    # The first two lines may name the interpreter and the encoding.
    at = source.with_comments_above(first, floor=source.offset(3))
    return Splice(at, at, line + source.newline)
