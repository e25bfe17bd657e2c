"""Merging edits to neighbouring statements, which git takes for a clash."""

from __future__ import annotations

import ast
import re
import textwrap
import warnings
from difflib import SequenceMatcher
from itertools import pairwise

from storyc.module.branches.git import MARKER, merged_text

_CLASH = re.compile(
    rb"^<{7} ours\n(.*?)^\|{7} base\n(.*?)^={7}\n(.*?)^>{7} theirs\n", re.M | re.S
)


def merged_source(base: bytes, ours: bytes, theirs: bytes, favour: str) -> bytes:
    """Merge modules as git does, but without markers between different statements."""
    source = merged_text(base, ours, theirs, "diff3")
    if not MARKER.search(source):
        return source
    source = _CLASH.sub(_settled, source)
    # Each side may have deleted one of an arm's only two statements.
    return source if _tree(source) else merged_text(base, ours, theirs, favour)


def _settled(clash: re.Match[bytes]) -> bytes:
    """Apply both sides' changes to a run of statements, unless they overlap."""
    ours, base, theirs = map(_statements, clash.groups())
    if base is None or ours is None or theirs is None:
        return clash[0]
    calls = (x for x in (*base, *ours, *theirs) if x.strip()[:1] not in b"#")
    # One side may have indented them, or renamed the list that they add to.
    if len({x.partition(b"(")[0] for x in calls}) > 1:
        return clash[0]
    changes = sorted({*_changes(base, ours), *_changes(base, theirs)})
    if any(b[0] < a[1] or a[:2] == b[:2] for a, b in pairwise(changes)):
        return clash[0]
    for start, end, new in reversed(changes):
        base[start:end] = new
    return b"".join(base)


def _changes(
    old: list[bytes], new: list[bytes]
) -> list[tuple[int, int, tuple[bytes, ...]]]:
    steps = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return [(a, b, tuple(new[c:d])) for how, a, b, c, d in steps if how != "equal"]


def _statements(text: bytes) -> list[bytes] | None:
    """Split into comments and whole calls. Return None if there is anything else."""
    found, part = [], b""
    for row in text.splitlines(keepends=True):
        part += row
        if tree := _tree(textwrap.dedent(part.decode("latin-1")).encode("latin-1")):
            if not all(
                isinstance(x, ast.Expr) and isinstance(x.value, ast.Call)
                for x in tree.body
            ):
                return None
            found.append(part)
            part = b""
    return None if part else found


def _tree(source: bytes) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
