"""Giving one git branch's files the renames that the other made."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from storyc.module.branches.joining import Files
from storyc.module.lines import lines_in, lines_path
from storyc.module.sidecar import dump_sidecar, sidecar_from, sidecar_path
from storyc.renames.carrying import renamed_files
from storyc.story.storyline import Action, Storyline
from storyc.tree import rules_of


def renamed_side(
    module: Path, side: Files, names: Mapping[str, str], base: Files, other: Files
) -> Files:
    """Return a side's files with these names, which the `other` has already."""
    last = sidecar_from(side.sidecar, sidecar_path(module))
    # A row that this side deleted is known by its ancestor.
    lines = lines_in(lines_path(module), side.lines + b"\n" + base.lines)
    name = names.get(last.character.name, last.character.name)
    story = _story_in(module, other)
    source, rows, renamed = renamed_files(
        module, side.module, side.lines, lines, last, name, names, story
    )
    return Files(source, dump_sidecar(renamed or last).encode(), rows or b"")


def _story_in(module: Path, files: Files) -> Storyline:
    """The script may be in conflict, and the files show how it was renamed."""
    tree = sidecar_from(files.sidecar, sidecar_path(module)).character
    evidence = (rule.statement.evidence for rule in rules_of(tree))
    actions = [
        Action(line.text, chapter=line.chapter)
        for each in evidence
        for line in (each.lines if each else ())
    ]
    for line in lines_in(lines_path(module), files.lines):
        who, _, text = line.text.partition(": ")
        heard = line.kind == "hears"
        actions.append(Action(text, (who,)) if heard else Action(line.text))
    return Storyline(tuple(actions))
