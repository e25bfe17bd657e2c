"""From modules and their story to the report's file."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from storyc.errors import StorycError
from storyc.learn.arcs.arcs import arcs_in
from storyc.learn.llm.ledger import Fate, Ledger
from storyc.module.numbering import as_kept
from storyc.module.pair import last_compiled
from storyc.module.read import modules_in, read_module
from storyc.module.sidecar import Sidecar
from storyc.progress import Progress, silent
from storyc.project import Project
from storyc.review.diff.version import ModuleVersion, version_of
from storyc.review.replay import has_chosen_checker, story_checker
from storyc.review.report.edits import HandEdits
from storyc.review.report.machine import diagram_of
from storyc.review.report.outline import CharacterView, draw, variables_of
from storyc.review.report.page import check_replaceable, render, save
from storyc.review.report.recall import recall_of
from storyc.review.report.recorded import ledger_of, recorded_answers
from storyc.review.report.scenes import Scenes, replay
from storyc.story import Storyline, find_character, read_story

_NO_SCENES = "so there are no scenes to choose and no plots."


@dataclass(frozen=True)
class WrittenReport:
    """What went into a report."""

    characters: tuple[str, ...]
    stories: tuple[str, ...]
    """The files whose lines the page holds."""
    warnings: tuple[str, ...]
    """What the page lacks."""


@dataclass(frozen=True)
class _Reported:
    path: Path
    version: ModuleVersion
    sidecar: Sidecar | None


def write_report(
    paths: str | Path | Sequence[str | Path],
    out: str | Path = "report.html",
    *,
    story: Storyline | bool = True,
    project: Project | None = None,
    progress: Progress = silent,
) -> WrittenReport:
    """Write one page for these modules, or folders of them. They are never run.

    With `story=True`, the story is that of `project`, or else the one last compiled.
    """
    check_replaceable(Path(out))
    given = [paths] if isinstance(paths, str | Path) else paths
    found = {file.resolve(): file for each in given for file in _files(Path(each))}
    modules = [_read(file) for file in found.values()]
    if story is True:
        script, absent = _find_story(modules, project or Project())
    else:
        script, absent = story or None, f"The story was left out, {_NO_SCENES}"
    if script and modules:
        script = as_kept(script, modules[0].path.parent)
    checked = has_chosen_checker()
    with story_checker(script, progress) if script and checked else nullcontext():
        cast = [_outline(each, script, absent, checked, progress) for each in modules]
    cast.sort(key=lambda each: -len(each.scenes.pairs))
    save(Path(out), render(cast, script))
    return WrittenReport(
        tuple(each.name for each in cast),
        tuple(dict.fromkeys(each.file for each in script.actions)) if script else (),
        tuple(dict.fromkeys(note for each in cast for note in each.missing)),
    )


def _files(path: Path) -> list[Path]:
    files = modules_in(path) if path.is_dir() else [path]
    if not files or not all(file.is_file() for file in files):
        raise StorycError(
            f"{path}: no module here. Name a character_<name>.py file or a folder of "
            "them, or run storyc compile first."
        )
    return files


def _read(path: Path) -> _Reported:
    version = version_of(read_module(path))
    return _Reported(path, version, last_compiled(path))


def _find_story(
    modules: Sequence[_Reported], project: Project
) -> tuple[Storyline | None, str]:
    """Return the story, or else why there is none."""
    if project.stories:
        return read_story(project.stories, project.aliases, project.reading), ""
    named = {files for each in modules if (files := _compiled_from(each))}
    if len(named) != 1:
        why = "The modules are from different stories" if named else "No story is known"
        return None, f"{why}, {_NO_SCENES} Name one with --story."
    try:
        return read_story(named.pop(), project.aliases, project.reading), ""
    except (StorycError, OSError):
        return None, (
            f"The story that was compiled cannot be read from here, {_NO_SCENES} "
            "Name it with --story."
        )


def _compiled_from(module: _Reported) -> tuple[str, ...]:
    names = module.sidecar.settings.get("stories") if module.sidecar else None
    folder = module.path.parent.resolve()
    return tuple(
        os.path.relpath(folder / str(name))
        for name in (names if isinstance(names, list) else ())
    )


def _outline(
    module: _Reported,
    story: Storyline | None,
    absent: str,
    checked: bool,
    progress: Progress,
) -> CharacterView:
    character, file = module.version.character, module.path.name
    missing, pairs = [] if story else [absent], None
    if story:
        try:
            pairs = story.pairs_for(find_character(story, character.name))
        except StorycError as error:
            missing.append(f"{file} has no scenes and no plots. {error}")
    if not module.sidecar:
        missing.append(
            f"{file} has no sidecar (.lock.json), so there is no evidence, and edited "
            "rules cannot be told from learned ones."
        )
    ledger, scenes = ledger_of(module.sidecar), Scenes()
    if ledger is None:
        missing.append(
            f'The sidecar of {file} has a broken "memory", so the model’s answers and '
            "rejected candidates are not shown. Restore it from version control."
        )
        ledger = Ledger()
    if story and pairs:
        recorded = None if checked else recorded_answers(ledger, character.name, story)
        scenes = replay(character, story, pairs, recorded, progress)
    compiled = module.sidecar.character if module.sidecar else None
    edits = HandEdits(module.version, compiled)
    sections = draw(character, edits, scenes, module.sidecar)
    recall = recall_of(module.path, module.sidecar, character.name, scenes.moments)
    arcs, chapters = arcs_in(character, compiled), story.chapters() if story else {}
    starts = (phase.first for arc in arcs for phase in arc.phases)
    return CharacterView(
        character.name,
        file,
        sections,
        edits,
        scenes,
        tuple(missing),
        diagram_of(character, edits),
        arcs,
        chapters,
        max(1, character.chapters, *chapters.values(), *starts),
        recall,
        variables_of(character, recall),
        [each for each in ledger.candidates if each.fate is Fate.REJECTED],
    )
