"""Checking files and folders: read, mend, find faults, score."""

from __future__ import annotations

import os
import re
import stat
import tokenize
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from storyc.errors import StorycError
from storyc.module.faults import faults_in
from storyc.module.findings import Finding, Flaw
from storyc.module.names import NEXT_STATE
from storyc.module.read import ModuleFile, module_from, modules_in
from storyc.module.routes import routes_of
from storyc.module.sidecar import sidecar_path
from storyc.progress import Progress, silent
from storyc.review.check.branches import branch_faults
from storyc.review.check.guards import guard_faults
from storyc.review.check.none_arms import stale_none_arms
from storyc.review.check.none_as_answer import lumped_answers
from storyc.review.check.reading import read_checkable, read_compiled
from storyc.review.check.scoring import Scorecard, Scorer
from storyc.review.check.structure import structure_faults
from storyc.review.check.variables import variable_faults
from storyc.review.replay import story_checker
from storyc.saving import replace_file
from storyc.story.storyline import Storyline
from storyc.tree import Character
from storyc.variables import Value

_SIDECAR = ".lock.json"
_IGNORE = re.compile(r"#\s*storyc:\s*ignore\[([^\]]*)\]")
# A mended `return` or `if` shows the tree a None arm, which may be stale in turn.
_MOST_ROUNDS = 3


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
    variables: Mapping[str, Value] | None = None,
) -> Report:
    """Check modules, or folders of them. A bad file is a finding, not an exception.

    `variables` are the defaults that the project declares, beside the story's.
    """
    declared = {**(story.variables if story else {}), **(variables or {})}
    given = [paths] if isinstance(paths, str | Path) else paths
    modules, findings = _named_modules(list(map(Path, given)))
    fixed: list[Finding] = []
    scorecards: list[Scorecard] = []
    scorer = None
    with ExitStack() as replay:
        for path in modules:
            compiled, in_sidecar = read_compiled(sidecar_path(path))
            module = read_checkable(path)
            if not isinstance(module, ModuleFile):
                findings += module + in_sidecar
                continue
            found = _faults(module, compiled, declared)
            if fix:
                module, found, mended = _mend(module, compiled, declared, found)
                fixed += mended
            if story:
                if scorer is None:
                    replay.enter_context(story_checker(story, progress))
                    scorer = Scorer(story, progress)
                scorecard, against = scorer.score(module, compiled)
                scorecards += [scorecard] if scorecard else []
                found = _unsilenced(module, found + against)
            findings += found + in_sidecar
    return Report(tuple(modules), tuple(findings), tuple(fixed), tuple(scorecards))


def _named_modules(paths: Sequence[Path]) -> tuple[list[Path], list[Finding]]:
    modules: dict[str, Path] = {}
    findings = []
    for path in paths:
        files = [path]
        if os.path.isdir(path):
            files = modules_in(path)
            if not files:
                message = "no character_*.py here. Name the folder that holds them."
                findings.append(Finding(path, 1, 1, Flaw.NOT_A_MODULE, message))
        elif path.name.endswith(_SIDECAR) and os.path.isfile(path):
            files = [path.with_name(f"{path.name.removesuffix(_SIDECAR)}.py")]
            if not os.path.exists(files[0]):
                files = []
                findings += read_compiled(path)[1]
        for file in files:
            modules.setdefault(os.path.realpath(file), file)
    return list(modules.values()), findings


def _faults(
    module: ModuleFile, compiled: Character | None, declared: Mapping[str, Value]
) -> list[Finding]:
    functions = routes_of(module)
    found = list(faults_in(module, functions))
    found += structure_faults(module, functions)
    found += guard_faults(module, functions)
    found += variable_faults(module, functions, declared)
    found += stale_none_arms(module, compiled)
    for name, routes in functions.items():
        found += branch_faults(module, routes)
        # To a machine, "cannot tell" is meant to be a no.
        if name != NEXT_STATE:
            found += lumped_answers(module, routes)
    return _unsilenced(module, found)


def _unsilenced(module: ModuleFile, findings: list[Finding]) -> list[Finding]:
    """Return, in order and once each, the findings that no comment silences."""
    silenced: dict[int, set[str]] = {}
    codes: set[str] = set()
    first = 1
    for token in module.text.tokens if findings else ():
        if token.type == tokenize.COMMENT:
            for listed in _IGNORE.findall(token.string):
                codes.update(code.strip() for code in listed.split(","))
        elif token.type == tokenize.NEWLINE:
            # A comment covers its whole statement, since black may wrap that.
            silenced |= dict.fromkeys(range(first, token.start[0] + 1), codes)
            codes, first = set(), token.start[0] + 1
    kept = (each for each in findings if each.code not in silenced.get(each.line, ()))
    return sorted(dict.fromkeys(kept), key=lambda each: (each.line, each.column))


def _mend(
    module: ModuleFile,
    compiled: Character | None,
    declared: Mapping[str, Value],
    found: list[Finding],
) -> tuple[ModuleFile, list[Finding], list[Finding]]:
    """Return the module as it now is, its faults, and the faults that were mended."""
    if not any(finding.fix for finding in found):
        return module, found, []
    # Imported here, as the merge would slow every plain check.
    from storyc.module.write import locked

    path, after, left = module.path, module, found
    mended: list[Finding] = []
    try:
        if not path.stat().st_mode & stat.S_IWUSR:
            raise OSError(0, "it is read-only")
        for _ in range(_MOST_ROUNDS):
            if fixes := [each.fix for each in left if each.fix]:
                mended += [each for each in left if each.fix]
                after = module_from(after.spliced(fixes), path)
                left = _faults(after, compiled, declared)
        with locked(path.parent):
            if path.read_bytes() != module.data:
                raise OSError(0, "it changed during the check")
            replace_file(path, after.data)
    except (OSError, StorycError) as error:
        message = f"left as it was. {error}"
        if isinstance(error, OSError):
            message = (
                f"left as it was ({error.strerror}). Mend that, or edit it by hand."
            )
        unfixable = [replace(finding, fix=None) for finding in found]
        return module, [Finding(path, 1, 1, Flaw.NOT_FIXED, message), *unfixable], []
    return after, left, mended
