"""One module's merge, from its bytes to its new bytes."""

from __future__ import annotations

import ast
import codecs
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, replace

from storyc.errors import StorycError
from storyc.module.emit import emit
from storyc.module.frame import Frame, frame_of
from storyc.module.merge.arrivals import note_deleted_sections
from storyc.module.merge.changes import Changes, Merge
from storyc.module.merge.claims import Claims
from storyc.module.merge.conflicts import Choices, Conflict, Side, described
from storyc.module.merge.decide import decide
from storyc.module.merge.frame import (
    in_current_format,
    name_for_exchange,
    with_frame_mended,
)
from storyc.module.merge.items import BODY, Item, only, outline
from storyc.module.merge.join import find_join
from storyc.module.merge.layout import Layout
from storyc.module.merge.match import Matching
from storyc.module.merge.patch import patched
from storyc.module.merge.source import Source
from storyc.module.parse import parse, parse_module
from storyc.module.sidecar import Edits, Sidecar
from storyc.tree import Character


@dataclass(frozen=True)
class Merged:
    """A merge's result. It is of no use while a conflict has no side chosen."""

    source: bytes
    edited: bool
    edits: Edits = Edits()
    conflicts: tuple[Conflict, ...] = ()


def merge_module(
    module: bytes,
    last: Sidecar | None,
    learned: Character,
    file: str,
    prefer: Mapping[str, Side],
) -> Merged:
    """Bring a module from the tree last compiled, if that is known, to a new one."""
    module = in_current_format(module, file)
    plain = module.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")
    edits = last.edits if last else Edits()
    emitted = emit(last.character if last else learned).encode()
    edited = plain != emitted
    untouched = module == _styled_as(module, emitted)
    if untouched and edits == Edits():
        fresh = emit(learned).encode() if last else emitted
        return Merged(_styled_as(module, fresh), edited)
    if last and last.character == learned:
        return Merged(module, edited, edits)

    choices = Choices(file, prefer)
    # Python warns of odd escapes in the user's strings each time it reads one.
    with warnings.catch_warnings(action="ignore"):
        layout, new = _layout(module, file), outline(learned)
        base = outline(last.character) if last else _guessed(layout, new, choices)
        merge = _decided(Matching(base, layout, new), edits, choices, known=bool(last))
        # A number of chapters that the writer has set is theirs.
        chapters = layout.module.chapters
        if not chapters or (last and chapters == last.character.chapters):
            chapters = learned.chapters
        source = _written(merge, module, file, chapters)
    if untouched and parse(source, file) == learned:
        source = _styled_as(module, emit(learned).encode())
    remembered = merge.claims.edits() if last else Edits()
    return Merged(source, edited, remembered, tuple(choices.conflicts))


def _styled_as(module: bytes, emitted: bytes) -> bytes:
    """Give emitted text the module's byte order mark and line ends."""
    mark = codecs.BOM_UTF8 if module.startswith(codecs.BOM_UTF8) else b""
    return mark + (emitted.replace(b"\n", b"\r\n") if b"\r\n" in module else emitted)


def _layout(module: bytes, file: str) -> Layout:
    parsed = parse_module(module, file)
    text, newline = module.decode(parsed.syntax.encoding), parsed.syntax.default_newline
    ending = "" if text.endswith(("\n", "\r")) else newline
    return Layout(parsed, Source(text + ending, newline))


def _guessed(layout: Layout, new: Item, choices: Choices) -> Item:
    """Stand in for a lost sidecar with a tree from which nothing has to be removed."""
    matching = Matching(new, layout, new)
    coded = [s for s, f in layout.functions.items() if not f.result]
    sealed = [*matching.sealed, *filter(None, map(matching.edits.back.get, coded))]
    found = {*matching.edits.forth, *(x for item in sealed for x in item.walk())}
    missing = [rule for rule in new.rules() if rule not in found]
    own = [rule for rule in layout.root.rules() if rule not in matching.edits.back]
    if missing and choices.story_wins(
        new,
        1,
        "the sidecar is missing, so your edits cannot be told from the story's "
        "changes. Restore it from version control if you can. Either choice keeps all "
        "that is in the module; the story's also adds the rules below. For a fresh "
        "start, delete the module.",
        described(own),
        described(missing),
    ):
        return only(new, {x for x in new.walk() if found.intersection(x.walk())})
    return new


def _decided(matching: Matching, edits: Edits, choices: Choices, known: bool) -> Merge:
    layout = matching.layout
    sections = {layout.spots[section].name for section in layout.root.arms[BODY]}
    join = find_join(layout.source, sections)
    merge = Merge(matching, join, Claims(edits, matching), choices)
    if known:
        note_deleted_sections(merge)
    decide(merge, layout.root)
    return merge


def _written(merge: Merge, module: bytes, file: str, chapters: int) -> bytes:
    before, parsed = merge.layout.source, merge.layout.module
    if merge.changes == Changes() and chapters == parsed.chapters:
        return module

    def encoded(text: str) -> bytes:
        # An escape stands for the same text in a string and in an example.
        return text.encode(parsed.syntax.encoding, "backslashreplace")

    exchange = name_for_exchange(before, file)
    try:
        after = Source(patched(merge, exchange), before.newline)
        tree = replace(parse(encoded(after.text), file), chapters=chapters)
        text = with_frame_mended(
            before, after, _frame(parsed.character, before), _frame(tree, after)
        )
        if not module.endswith((b"\n", b"\r")):
            text = text.removesuffix(before.newline)
        source = encoded(text)
        parse(source, file)
    except (SyntaxError, StorycError) as error:
        raise StorycError(
            f"{file}:1: the story's changes would leave the module unreadable "
            f"({error}). Format it with black and save it as UTF-8, or move it away "
            "to compile afresh."
        ) from error
    return source


def _frame(character: Character, source: Source) -> Frame:
    """Return what the module needs, for its rules and for the writer's code."""
    nodes = list(ast.walk(source.python))
    calls = (node.func for node in nodes if isinstance(node, ast.Call))
    own = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    return frame_of(character, {f.id for f in calls if isinstance(f, ast.Name)} - own)
