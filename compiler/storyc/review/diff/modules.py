"""`diff_modules`: from two versions of some modules to what changed in each.

"No change" assumes that a checker gives one answer to one question, that other files
are as they were, and that no code reads the module's source text.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from storyc.errors import StorycError
from storyc.module.read import module_from
from storyc.progress import Progress, silent
from storyc.project import Project, find_project
from storyc.review.diff.code import CodeChange, compare_code
from storyc.review.diff.recall import RecallChange, compare_recall
from storyc.review.diff.replay import Replay, replay
from storyc.review.diff.rules import (
    ExchangeChange,
    Reordering,
    RuleChange,
    compare_rules,
)
from storyc.review.diff.sources import ModuleCopy, Sides, in_git, on_disk
from storyc.review.diff.version import ModuleVersion, version_of
from storyc.review.replay import story_checker
from storyc.story import find_character, read_story
from storyc.tree import Character


@dataclass(frozen=True)
class ModuleDiff:
    """What one character does differently."""

    character: str
    status: Literal["same", "changed", "added", "removed"]
    old_path: str | None = None
    new_path: str | None = None
    renamed: bool = False
    """Whether the module was found under another path."""
    old_character: str | None = None
    """The character's former name, if it changed."""
    rules: tuple[RuleChange, ...] = ()
    exchanges: tuple[ExchangeChange, ...] = ()
    order: tuple[Reordering, ...] = ()
    code: tuple[CodeChange, ...] = ()
    recall: RecallChange | None = None
    replay: Replay | None = None


@dataclass(frozen=True)
class Diff:
    """The modules that changed or were renamed, and how many behave as before."""

    modules: tuple[ModuleDiff, ...]
    unchanged: int

    @property
    def changed(self) -> bool:
        """Whether any character may behave differently."""
        return any(module.status != "same" for module in self.modules)


@dataclass(frozen=True)
class _File:
    path: str
    version: ModuleVersion
    lines: bytes


def diff_modules(
    *paths: str | Path,
    git: str | None = None,
    stories: Sequence[str | Path] = (),
    progress: Progress = silent,
) -> Diff:
    """Compare an old and a new path, or revision `git` with one. No module is run."""
    sides = _sides([Path(path) for path in paths], git)
    files = _read(sides, skip_equal=len(sides) > 1)
    compared = [
        (old, new, replace(_compare(old, new), renamed=renamed))
        for old, new, renamed in _follow_renames(files)
    ]
    modules = [diff for _, _, diff in compared]
    if stories:
        modules = _replayed(compared, stories, progress)
    shown = tuple(each for each in modules if each.status != "same" or each.renamed)
    changed = sum(each.status != "same" for each in modules)
    return Diff(shown, len(sides) - len(files) + len(modules) - changed)


def compare_versions(old: ModuleVersion, new: ModuleVersion) -> ModuleDiff:
    """Compare two versions. It is "same" only if no scene can tell them apart."""
    rules, order = compare_rules(old.character, new.character)
    code = compare_code(old, new)
    name, old_name = new.character.name, old.character.name
    noticed = old.syntax != new.syntax or old.calls.keys() - new.calls.keys()
    if noticed and not (rules or order or code or name != old_name):
        code = [CodeChange("surroundings")]
    in_code = _in_code(new) - _in_code(old)
    rules = [
        (
            replace(change, kind="into_code", unsure_arm=None)
            if change.kind == "removed" and change.is_among(in_code)
            else change
        )
        for change in rules
    ]
    return ModuleDiff(
        name,
        "changed" if rules or order or code or name != old_name else "same",
        old_character=old_name if name != old_name else None,
        rules=tuple(each for each in rules if not isinstance(each, ExchangeChange)),
        exchanges=tuple(each for each in rules if isinstance(each, ExchangeChange)),
        order=tuple(order),
        code=tuple(code),
    )


def _in_code(version: ModuleVersion) -> set[str]:
    return {text for p in version.pieces if p.topic is not None for text in p.texts}


def _sides(paths: Sequence[Path], revision: str | None) -> list[Sides]:
    if revision is None and len(paths) == 2:
        return on_disk(*paths)
    if revision is None or len(paths) > 1:
        raise StorycError(
            "Name two versions: `storyc diff OLD NEW` or "
            "`storyc diff --git REV [PATH]`."
        )
    if paths:
        return in_git(revision, paths[0])
    project = find_project()
    return in_git(revision, project.out if project else Path())


def _read(
    sides: Sequence[Sides], skip_equal: bool
) -> list[tuple[_File | None, _File | None]]:
    """Read both sides of each module, and report all the problems together."""
    problems = []

    def read(source: ModuleCopy | None) -> _File | None:
        try:
            if source:
                version = version_of(module_from(source.data, source.label))
                return _File(source.path, version, source.lines)
        except StorycError as error:
            problems.append(str(error))
        return None

    files = [
        (read(old), read(new))
        for old, new in sides
        if not (
            skip_equal
            and old
            and new
            and (old.data, old.lines) == (new.data, new.lines)
        )
    ]
    if problems:
        raise StorycError("\n".join(dict.fromkeys(problems)))
    return files


def _follow_renames(
    files: Sequence[tuple[_File | None, _File | None]],
) -> Iterator[tuple[_File | None, _File | None, bool]]:
    """Join a removed file with an added one of the same character."""
    removed = [old for old, new in files if old and not new]
    for old, new in files:
        if old and new:
            yield old, new, False
        elif new:
            name = new.version.character.name
            twins = [each for each in removed if each.version.character.name == name]
            if twins:
                removed.remove(twins[0])
            yield twins[0] if twins else None, new, bool(twins)
    yield from ((old, None, False) for old in removed)


def _versions(
    old: _File | None, new: _File | None
) -> tuple[ModuleVersion, ModuleVersion]:
    present = [file.version for file in (old, new) if file]
    nothing = ModuleVersion(Character(present[0].character.name))
    return old.version if old else nothing, new.version if new else nothing


def _compare(old: _File | None, new: _File | None) -> ModuleDiff:
    diff = replace(
        compare_versions(*_versions(old, new)),
        old_path=old.path if old else None,
        new_path=new.path if new else None,
    )
    if not new:
        return replace(diff, status="removed")
    if not old:
        return replace(diff, status="added")
    recall = compare_recall(old.lines, new.lines)
    return replace(diff, status="changed", recall=recall) if recall else diff


def _replayed(
    compared: Sequence[tuple[_File | None, _File | None, ModuleDiff]],
    stories: Sequence[str | Path],
    progress: Progress,
) -> list[ModuleDiff]:
    project = find_project() or Project()
    story = read_story(stories, project.aliases, project.reading)

    def replayed(old: _File | None, new: _File | None, diff: ModuleDiff) -> ModuleDiff:
        # A replay walks the rules, and recalls nothing.
        recall_alone = diff.recall and not (
            diff.rules or diff.exchanges or diff.order or diff.code
        )
        if diff.status in ("same", "removed") or recall_alone:
            return diff
        try:
            pairs = story.pairs_for(find_character(story, diff.character))
        except StorycError:
            pairs = ()
        before, after = _versions(old, new)
        in_code = _in_code(before) ^ _in_code(after)
        return replace(diff, replay=replay(before, after, pairs, in_code))

    asks = any(
        new and (diff.rules or diff.exchanges or diff.order)
        for _, new, diff in compared
    )
    with story_checker(story, progress) if asks else nullcontext():
        return [replayed(*each) for each in compared]
