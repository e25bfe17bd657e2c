"""Checking files and folders: read, mend, find faults, score."""

from __future__ import annotations

import os
import stat
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from storyc.errors import StorycError
from storyc.module.findings import Fault, Finding
from storyc.module.names import NEXT_STATE
from storyc.module.read import module_from as file_from
from storyc.module.sidecar import sidecar_path
from storyc.progress import Progress, silent
from storyc.review.check.branches import branch_faults
from storyc.review.check.guards import guard_faults
from storyc.review.check.module import Module, module_from, read_compiled, read_module
from storyc.review.check.none_arms import stale_none_arms
from storyc.review.check.none_as_answer import lumped_answers
from storyc.review.check.scoring import Scorecard, Scorer
from storyc.review.check.structure import structure_faults
from storyc.review.replay import story_checker
from storyc.saving import replace_file
from storyc.story.storyline import Storyline

_SIDECAR = ".lock.json"


@dataclass(frozen=True)
class Report:
    """The outcome of a check."""

    modules: tuple[Path, ...]
    findings: tuple[Finding, ...]
    """What is still wrong, by file and line."""
    fixed: tuple[Finding, ...] = ()
    """What was mended, at its place before the mending."""
    scorecards: tuple[Scorecard, ...] = ()


def check_modules(
    paths: str | Path | Sequence[str | Path],
    *,
    fix: bool = False,
    story: Storyline | None = None,
    progress: Progress = silent,
) -> Report:
    """Check modules, or folders of them. A bad file is a finding, not an exception."""
    given = [paths] if isinstance(paths, str | Path) else paths
    modules, findings = _modules_in(list(map(Path, given)))
    fixed: list[Finding] = []
    scorecards: list[Scorecard] = []
    scorer = None
    with ExitStack() as replay:
        for path in modules:
            compiled, in_sidecar = read_compiled(sidecar_path(path))
            module = read_module(path, compiled)
            if not isinstance(module, Module):
                findings += module + in_sidecar
                continue
            found = _faults(module)
            if fix:
                module, found, mended = _mend(module, found)
                fixed += mended
            if story:
                if scorer is None:
                    replay.enter_context(story_checker(story, progress))
                    scorer = Scorer(story, progress)
                scorecard, against = scorer.score(module)
                scorecards += [scorecard] if scorecard else []
                found = module.source.unsilenced(found + against)
            findings += found + in_sidecar
    return Report(tuple(modules), tuple(findings), tuple(fixed), tuple(scorecards))


def _modules_in(paths: Sequence[Path]) -> tuple[list[Path], list[Finding]]:
    modules: dict[str, Path] = {}
    findings = []
    for path in paths:
        files = [path]
        if os.path.isdir(path):
            files = sorted(path.glob("character_*.py"))
            if not files:
                message = "no character_*.py here. Name the folder that holds them."
                findings.append(Finding(path, 1, 1, Fault.NOT_A_MODULE, message))
        elif path.name.endswith(_SIDECAR) and os.path.isfile(path):
            files = [path.with_name(f"{path.name.removesuffix(_SIDECAR)}.py")]
            if not os.path.exists(files[0]):
                files = []
                findings += read_compiled(path)[1]
        for file in files:
            modules.setdefault(os.path.realpath(file), file)
    return list(modules.values()), findings


def _faults(module: Module) -> list[Finding]:
    source = module.source
    found = list(structure_faults(source, module.flows))
    found += guard_faults(source, module.flows)
    found += stale_none_arms(file_from(module.data, source.path), module.compiled)
    for name, flow in module.flows.items():
        found += branch_faults(source, flow)
        # To a machine, "cannot tell" is meant to be a no.
        if name != NEXT_STATE:
            found += lumped_answers(source, flow)
    return source.unsilenced(found)


def _mend(
    module: Module, found: list[Finding]
) -> tuple[Module, list[Finding], list[Finding]]:
    """Return the module as it now is, its faults, and the faults that were mended."""
    mended = [finding for finding in found if finding.fix]
    if not mended:
        return module, found, []
    # Imported here, as the merge would slow every plain check.
    from storyc.module.write import locked

    path = module.source.path
    data = module.source.with_fixes(each.fix for each in mended if each.fix)
    try:
        if not path.stat().st_mode & stat.S_IWUSR:
            raise OSError(0, "it is read-only")
        after = module_from(data, path, module.compiled)
        if not isinstance(after, Module):
            raise OSError(0, "it could not be read back")
        with locked(path.parent):
            if path.read_bytes() != module.data:
                raise OSError(0, "it changed during the check")
            replace_file(path, data)
    except (OSError, StorycError) as error:
        message = f"left as it was. {error}"
        if isinstance(error, OSError):
            message = (
                f"left as it was ({error.strerror}). Mend that, or edit it by hand."
            )
        unfixable = [replace(finding, fix=None) for finding in found]
        return module, [Finding(path, 1, 1, Fault.NOT_FIXED, message), *unfixable], []
    return after, _faults(after), mended
