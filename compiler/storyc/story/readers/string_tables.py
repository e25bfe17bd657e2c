"""The tables that Ren'Py and Yarn Spinner export, which have lost their branches."""

from __future__ import annotations

import re
from collections import Counter
from itertools import pairwise

from storyc.story.readers.columns import Table
from storyc.story.readers.markup import renpy_text, yarn_line
from storyc.story.readers.tidy import one_line
from storyc.story.storyline import Action

# Ren'Py names a line by its label and a hash, and numbers any repeats.
_IDENTIFIER = re.compile(r"(?:(.*)_)?[0-9a-f]{8}(?:_\d+)?")
_NARRATORS = ("", "narrator", "nvl_narrator", "centered", "vcentered")
_LINE_NUMBER = re.compile(r"[0-9]{1,9}")


def is_renpy(table: Table) -> bool:
    """Tell whether this is what Ren'Py's Extract Dialogue writes."""
    return all(map(table.named, ("identifier", "character", "dialogue", "filename")))


def is_yarn(table: Table) -> bool:
    """Tell whether this is a Yarn Spinner string table."""
    has_columns = all(map(table.named, ("id", "text", "node", "linenumber")))
    return has_columns and table.speaker_column() is None


def read_renpy(table: Table) -> list[Action]:
    """Return each say statement. A scene ends with its label, or at a choice."""
    identifier, script = table.named("identifier")[0], table.named("filename")[0]
    speaker, text = table.speaker_column(), table.text_column()
    chapter = table.chapter_columns()[:1]
    file, label = table.source.file, ""
    scene: tuple[str, str] | None = None
    actions: list[Action] = []
    unsaid = []
    for row in table.rows:
        said, name = one_line(renpy_text(row.cell(text))), row.cell(speaker)
        if not (name or row.cell(identifier)):
            said, scene = "", None
        if not said:
            unsaid.append(row.line)
            continue
        if found := _IDENTIFIER.fullmatch(row.cell(identifier)):
            label = found[1] or ""
        previous, scene = scene, (row.cell(script), label)
        if name == "extend":
            performers = actions[-1].performers if actions else ()
        else:
            name = one_line(renpy_text(name.strip("\"'")))
            performers = () if name in _NARRATORS else (name,)
        actions.append(
            Action(
                text=said,
                performers=performers,
                spoken=bool(performers),
                chapter=row.cell(chapter[0]) if chapter else label,
                file=file,
                line=row.line,
                back=int(scene == previous),
            )
        )
    table.note(unsaid, "left out: a menu choice, interface text or an empty line.")
    return actions


def read_yarn(table: Table) -> list[Action]:
    """Return each line. A scene ends wherever another branch may have begun."""
    text, node = table.text_column(), table.named("node")[0]
    chapter, number = table.chapter_columns()[0], table.named("linenumber")[0]
    cells = (row.cell(number) for row in table.rows)
    numbers = [int(cell) if _LINE_NUMBER.fullmatch(cell) else 0 for cell in cells]
    steps = [0, *(after - before for before, after in pairwise(numbers))]
    # Some writers leave a blank line between speeches. A wider gap hides a command,
    # which may be an <<else>>.
    spacings = Counter(steps)
    usual = 2 if spacings[2] > 2 * spacings[1] else 1
    file = table.source.file
    scene: str | None = None
    actions, empty = [], []
    for row, step in zip(table.rows, steps, strict=True):
        speakers, said = yarn_line(row.cell(text))
        if not said:
            empty.append(row.line)
            continue
        previous, scene = scene, row.cell(node)
        actions.append(
            Action(
                text=said,
                performers=tuple(speakers),
                spoken=bool(speakers),
                chapter=row.cell(chapter),
                file=file,
                line=row.line,
                # A line with no speaker may be an option.
                back=int(scene == previous and 0 <= step <= usual and bool(speakers)),
            )
        )
    table.note(empty, "left out, as it has no text.")
    return actions
