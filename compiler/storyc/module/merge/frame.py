"""Imports, constants and the decorator come and go with the rules that need them."""

from __future__ import annotations

import ast
import io
import tokenize
import warnings
from collections.abc import Iterable, Iterator

from storyc.errors import StorycError
from storyc.module.exchanges import exchange_names, runtime_imports
from storyc.module.frame import (
    Frame,
    import_source,
    imported_by,
    is_turn_decorator,
    states_set_by,
    states_source,
)
from storyc.module.limits import FORMAT
from storyc.module.merge.source import Source, Span, Splice, identifiers
from storyc.module.names import (
    ENTRY,
    EXCHANGE,
    EXCHANGE_ALIAS,
    EXCHANGE_NAMES,
    RUNTIME_NAMES,
    TAKES_TURN,
)
from storyc.module.parse import constants_of
from storyc.module.syntax import read_python


def with_frame_mended(before: Source, after: Source, old: Frame, new: Frame) -> str:
    """Return the patched text, with those changes to its frame that the patch needs."""
    splices = [
        *_states(after, old.states, new.states),
        *_chapters(after, old.chapters, new.chapters),
        *_decorator(after, old.takes_turn, new.takes_turn),
    ]
    framed = Source(after.spliced(splices), after.newline)
    return framed.spliced(_imports(before, framed))


def in_current_format(module: bytes, file: str) -> bytes:
    """Raise an older module's FORMAT. The number is all that has to change."""
    # Python warns of odd escapes in the user's strings each time it reads one.
    with warnings.catch_warnings(action="ignore"):
        number = constants_of(read_python(module, file)).get("FORMAT")
    if number is None or number.value not in range(1, FORMAT):
        return module
    encoding = tokenize.detect_encoding(io.BytesIO(module).readline)[0]
    source = Source(module.decode(encoding, "surrogateescape") + "\n", "\n")
    text = source.spliced([Splice(*source.span_of(number), str(FORMAT))])
    return text[:-1].encode(encoding, "surrogateescape")


def name_for_exchange(source: Source, file: str) -> str:
    """Return what new exchanges call: the usual name, unless the writer has it."""
    mentions, uses = identifiers(source.python), _uses(source)
    imports = [n for each in runtime_imports(source.python) for n in identifiers(each)]
    free = exchange_names(source.python)
    for name in EXCHANGE_NAMES:
        if name in free and mentions.count(name) == (uses + imports).count(name):
            return name
    raise StorycError(
        f"{file}:1: your code uses the names `{EXCHANGE}` and `{EXCHANGE_ALIAS}`, and "
        "storyc needs one of them for its examples. Rename either."
    )


def _states(
    source: Source, old: tuple[str, ...], new: tuple[str, ...]
) -> Iterator[Splice]:
    node = _setting(source, "STATES")
    listed = states_set_by(node) if node else ()
    if listed is None or set(old) == set(new):
        return
    elsewhere = {
        inner.value
        for each in source.python.body
        if each is not node
        for inner in ast.walk(each)
        if isinstance(inner, ast.Constant)
    }
    states = [s for s in listed if s in new or s not in old or s in elsewhere]
    for at, state in enumerate(new):
        if state not in states and state not in old:
            states.insert(at, state)
    if node is None or not source.comments(*_lines(source, node)):
        yield _constant(source, node, states_source(states) if states else "")
    elif isinstance(node.value, ast.Tuple | ast.List) and node.value.elts:
        # The writer's comments stay, and so do the states that they may be about.
        at = source.span_of(node.value.elts[0])[0]
        gap = source.newline + source.indent(source.line_of(at))
        added = states_source(s for s in states if s not in listed).split("\n")[1:-1]
        yield Splice(at, at, "".join(line.strip() + gap for line in added))


def _chapters(source: Source, old: int, new: int) -> Iterator[Splice]:
    node = _setting(source, "CHAPTERS")
    if old == new:
        return
    if node and node.value and new:
        yield Splice(*source.span_of(node.value), str(new))
    else:
        yield _constant(source, node, f"CHAPTERS = {new}" if new else "")


def _decorator(source: Source, needed: bool, needs: bool) -> Iterator[Splice]:
    functions = (n for n in source.python.body if isinstance(n, ast.FunctionDef))
    entry = [function for function in functions if function.name == ENTRY][-1]
    ours = list(filter(is_turn_decorator, entry.decorator_list))
    if needs and not ours:
        at = source.offset(entry.lineno)
        yield Splice(at, at, f"@{TAKES_TURN}{source.newline}")
    elif needed and ours and not needs:
        yield Splice(*_lines(source, ours[0]))


def _imports(before: Source, after: Source) -> Iterator[Splice]:
    mentions = identifiers(after.python)
    uses, used = _uses(after), _uses(before)
    missing = {n for n in uses if uses.count(n) == mentions.count(n)}
    missing -= {*EXCHANGE_NAMES} - exchange_names(after.python)
    idle = set(used) - set(uses)
    for node in after.python.body:
        names = imported_by(node)
        if not names:
            continue
        start, end = _lines(after, node)
        written = after.text[start:end].rstrip().replace(after.newline, "\n")
        if written not in (ast.unparse(node), import_source(names)):
            continue
        wanted = (names - idle) | missing
        if not wanted and not after.line(after.line_of(end)).strip():
            start = after.with_blanks_above(start)
        if wanted != names:
            yield Splice(start, end, _import(after, wanted) if wanted else "")
        return
    if missing:
        yield _added(after, _import(after, missing))


def _import(source: Source, names: Iterable[str]) -> str:
    return f"{import_source(names)}\n".replace("\n", source.newline)


def _uses(source: Source) -> list[str]:
    return [
        node.id
        for node in ast.walk(source.python)
        if isinstance(node, ast.Name) and type(node.ctx) is ast.Load
        if node.id in RUNTIME_NAMES
    ]


def _added(source: Source, line: str) -> Splice:
    """Put the import below the module's first ones, or else above its first code."""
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


def _setting(source: Source, name: str) -> ast.Assign | ast.AnnAssign | None:
    for node in reversed(source.python.body):
        match node:
            case ast.Assign(targets=[ast.Name(id=target)]) | ast.AnnAssign(
                target=ast.Name(id=target)
            ) if (target == name):
                return node
    return None


def _constant(source: Source, node: ast.stmt | None, text: str) -> Splice:
    """Rewrite or drop a constant, or add it below CHARACTER."""
    lines = f"{text}\n".replace("\n", source.newline) if text else ""
    if node:
        return Splice(*_lines(source, node), lines)
    above = _setting(source, "CHARACTER")
    at = _lines(source, above)[1] if above else 0
    return Splice(at, at, lines)


def _lines(source: Source, node: ast.stmt | ast.expr) -> Span:
    last = node.end_lineno or node.lineno
    return source.offset(node.lineno), source.offset(last + 1)
