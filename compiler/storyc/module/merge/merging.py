"""One module's merge, from its bytes to its new bytes."""

from __future__ import annotations

import codecs
import warnings
from collections.abc import Mapping
from dataclasses import dataclass

from storyc.errors import StorycError
from storyc.module.emit import emit
from storyc.module.merge.arrivals import note_deleted_sections
from storyc.module.merge.changes import Changes, Merge
from storyc.module.merge.claims import Claims
from storyc.module.merge.conflicts import Choices, Conflict, Side, described
from storyc.module.merge.decide import decide
from storyc.module.merge.folds import folded_matching
from storyc.module.merge.frame import (
    in_current_format,
    name_for_exchange,
    with_frame_mended,
    with_variables_mended,
)
from storyc.module.merge.items import BODY, Item, only, outline
from storyc.module.merge.join import find_join
from storyc.module.merge.layout import Layout
from storyc.module.merge.match import Matching
from storyc.module.merge.patch import patched
from storyc.module.merge.safety import refuse_if_worse
from storyc.module.parse import parse
from storyc.module.read import ModuleFile, module_from
from storyc.module.sidecar import Edits, Sidecar
from storyc.module.text import styled
from storyc.tree import Character
from storyc.variables import Defaults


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
    read = in_current_format(module_from(module, file))
    module = read.data
    plain = module.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")
    edits = last.edits if last else Edits()
    emitted = emit(last.character if last else learned).encode()
    edited = plain != emitted
    untouched = module == styled(emitted, module)
    if untouched and edits == Edits():
        fresh = emit(learned).encode() if last else emitted
        return Merged(styled(fresh, module), edited)
    defaults = last.character.variables if last else (), learned.variables
    if last and last.character == learned:
        source = _with_defaults(module, file, *defaults)
        return Merged(_checked(read, source), edited, edits)

    choices = Choices(file, prefer)
    # Python warns of odd escapes in the user's strings each time it reads one.
    with warnings.catch_warnings(action="ignore"):
        new = outline(learned)
        base = outline(last.character) if last else new
        layout = Layout(_ended(read), base)
        base = base if last else _guessed(layout, new, choices)
        matching = folded_matching(base, layout, new)
        merge = _decided(matching, edits, choices, known=bool(last))
        # A number of chapters that the writer has set is theirs.
        chapters = layout.module.chapters
        if not chapters or (last and chapters == last.character.chapters):
            chapters = learned.chapters
        source = _written(merge, module, chapters)
    source = _with_defaults(source, file, *defaults)
    if untouched and parse(source, file) == learned:
        source = styled(emit(learned).encode(), module)
    elif all(conflict.chosen for conflict in choices.conflicts):
        source = _checked(read, source)
    remembered = merge.claims.edits() if last else Edits()
    return Merged(source, edited, remembered, tuple(choices.conflicts))


def _checked(before: ModuleFile, source: bytes) -> bytes:
    if source != before.data:
        with warnings.catch_warnings(action="ignore"):
            refuse_if_worse(before, module_from(source, before.path))
    return source


def _with_defaults(module: bytes, file: str, old: Defaults, new: Defaults) -> bytes:
    if not (old or new or b"VARIABLES" in module):
        return module
    with warnings.catch_warnings(action="ignore"):
        return with_variables_mended(module_from(module, file), old, new)


def _ended(module: ModuleFile) -> ModuleFile:
    """Give the last line a line end, so that lines can be added below it."""
    if module.data.endswith((b"\n", b"\r")):
        return module
    return module_from(module.data + module.text.newline.encode(), module.path)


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
    join = find_join(layout.file, sections)
    merge = Merge(matching, join, Claims(edits, matching), choices)
    if known:
        note_deleted_sections(merge)
    decide(merge, layout.root)
    return merge


def _written(merge: Merge, module: bytes, chapters: int) -> bytes:
    before = merge.layout.file
    if merge.changes == Changes() and chapters == before.character.chapters:
        return module
    exchange = name_for_exchange(before)
    try:
        after = module_from(patched(merge, exchange), before.path)
        source = with_frame_mended(before, after, chapters)
        if module != before.data:
            source = source.removesuffix(before.text.newline.encode())
        parse(source, str(before.path))
    except StorycError as error:
        raise StorycError(
            f"{before.path}:1: the story's changes would leave the module unreadable "
            f"({error}). Format it with black and save it as UTF-8, or move it away "
            "to compile afresh."
        ) from error
    return source
