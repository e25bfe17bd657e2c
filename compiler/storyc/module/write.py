"""Write modules and sidecars into a folder, merging with the edits made there."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from types import MappingProxyType
from typing import TypeVar

from filelock import FileLock, Timeout

from storyc.cache import cache_folder
from storyc.errors import StorycError
from storyc.module.emit import emit
from storyc.module.guards import variables_read_in
from storyc.module.lines import lines_path, merged_lines
from storyc.module.merge.conflicts import ALL, Side
from storyc.module.merge.conflicts import Conflict as Conflict
from storyc.module.merge.conflicts import MergeConflict as MergeConflict
from storyc.module.merge.merging import Merged, merge_module
from storyc.module.names import module_filename
from storyc.module.pair import last_compiled, paths_of, sidecar_bytes, write_pair
from storyc.module.parse import parse, parse_module
from storyc.module.sidecar import Sidecar, sidecar_path
from storyc.saving import contents, refuse_read_only, replace_file
from storyc.tree import Character, with_variables
from storyc.variables import Comparison, Value
from storyc_runtime.recall import Recalled

# The lock is held only to merge and write, which takes seconds for a large cast.
LOCK_WAIT_SECONDS = 120

_ELSEWHERE = "or compile into another folder with --out."
_T = TypeVar("_T")


@dataclass(frozen=True)
class WritePlan:
    """What a compile would write for one character."""

    module: Path
    before: bytes | None
    after: bytes
    sidecar_before: bytes | None
    sidecar_after: bytes
    conflicts: tuple[Conflict, ...]
    """The conflicts that were settled, each with the side chosen."""
    edited: bool
    """Whether the module on disk holds hand edits."""
    lines_before: bytes | None = None
    lines_after: bytes | None = None
    """The file of lines for recall. None if there is none."""
    moved_from: Path | None = None
    """Where the module was found, if its character has been renamed since."""

    @property
    def lines_changed(self) -> bool:
        return self.lines_before != self.lines_after

    @property
    def sidecar_changed(self) -> bool:
        return self.sidecar_before != self.sidecar_after


@dataclass(frozen=True)
class Carried:
    """A module and its lines with new names in them, which is what a merge takes."""

    found_at: Path
    source: bytes
    lines: bytes | None
    lines_found: bytes | None


@dataclass(frozen=True)
class OnDisk:
    """A module and its sidecar as they were found, each None if it is not there."""

    source: bytes | None
    record: bytes | None
    last: Sidecar | None
    """The last compile, which learning builds on and the merge takes for its base."""
    carried: Carried | None = None
    """Set if someone was renamed. `last` then has the new names too."""


def read_modules(
    out: Path,
    names: Sequence[str],
    writing: bool = True,
    carried: Mapping[str, OnDisk] = MappingProxyType({}),
) -> dict[str, OnDisk]:
    """Read these characters' modules, or report at once all that stands in the way."""
    found = _for_each(
        out,
        names,
        lambda module, name: _read(module, name, carried.get(name)),
        _folder_problems(out, writing),
    )
    return dict(zip(dict.fromkeys(names), found, strict=True))


def plan_modules(
    out: Path,
    sidecars: Sequence[Sidecar],
    prefer: Mapping[str, Side] = MappingProxyType({}),
    lines: Mapping[str, Sequence[Recalled]] = MappingProxyType({}),
    read: Mapping[str, OnDisk] = MappingProxyType({}),
    declared: Mapping[str, Value] = MappingProxyType({}),
) -> list[WritePlan]:
    """Merge each character into its module, and write nothing.

    `declared` are the game's variables, any of which a hand edit may use.
    """
    by_name = {sidecar.character.name: sidecar for sidecar in sidecars}

    def planned(module: Path, name: str) -> WritePlan:
        found = _read(module, name, read.get(name))
        tree = _with_defaults(by_name[name].character, found.source, declared)
        sidecar = replace(by_name[name], character=tree)
        return _plan(module, found, sidecar, prefer, lines.get(name))

    plans = _for_each(out, list(by_name), planned, _folder_problems(out, writing=False))
    conflicts = [conflict for plan in plans for conflict in plan.conflicts]
    if unknown := sorted(set(prefer) - {ALL, *(each.id for each in conflicts)}):
        raise StorycError(
            f"{out}: no conflict has the id {', '.join(map(repr, unknown))}. Compile "
            "without --keep-mine and --take-story to see the conflicts, if any."
        )
    if unsettled := [conflict for conflict in conflicts if conflict.chosen is None]:
        raise MergeConflict(unsettled)
    return plans


def write_plans(plans: Sequence[WritePlan]) -> None:
    """Write the modules and their sidecars, unless one has changed meanwhile."""
    _refuse_read_only(plans)
    for writing in (False, True):
        for plan in plans:
            try:
                _refuse_if_changed(plan)
                if writing:
                    plan.module.parent.mkdir(parents=True, exist_ok=True)
                    # First: rows that no sidecar lists yet are taken for the writer's,
                    # and are kept, where rows that are missing would count as deleted.
                    if plan.lines_after is not None:
                        replace_file(lines_path(plan.module), plan.lines_after)
                    write_pair(plan.module, plan.after, plan.sidecar_after)
                    for old in paths_of(plan.moved_from) if plan.moved_from else ():
                        old.unlink(missing_ok=True)
            except OSError as error:
                if isinstance(error, PermissionError) and error.filename2:
                    raise StorycError(
                        f"{error.filename2}: cannot be replaced ({error.strerror}). "
                        "Check it out of version control, or close what has it open."
                    ) from error
                raise StorycError(
                    f"{plan.module.parent}: cannot write here ({error.strerror}). "
                    f"Mend that, {_ELSEWHERE}"
                ) from error


@contextmanager
def locked(out: Path) -> Iterator[None]:
    """Keep other compiles out of a folder. The lock lies in the cache, not there."""
    digest = hashlib.sha256(os.fsencode(os.path.normcase(os.path.realpath(out))))
    path = cache_folder() / "locks" / f"{digest.hexdigest()}.lock"
    with ExitStack() as held:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            held.enter_context(FileLock(path, timeout=LOCK_WAIT_SECONDS))
        except Timeout as error:
            raise StorycError(
                f"{out}: another compile is writing here. Let it finish, or stop it."
            ) from error
        except OSError as error:
            raise StorycError(
                f"{path.parent}: cannot make a lock here ({error.strerror}). "
                "Set STORYC_CACHE to a folder that you can write to."
            ) from error
        yield


def _for_each(
    out: Path,
    names: Sequence[str],
    step: Callable[[Path, str], _T],
    problems: list[str],
) -> list[_T]:
    """Take a step for each character's module, and raise all problems together."""
    results = []
    owners: dict[Path, str] = {}
    for name in dict.fromkeys(names):
        module = out / module_filename(name)
        owner = owners.setdefault(module, name)
        if owner != name:
            problems.append(
                f"{module}: {owner!r} and {name!r} give the same file name. Rename "
                "one in the story, or compile them into different folders."
            )
            continue
        try:
            results.append(step(module, name))
        except StorycError as error:
            problems.append(str(error))
        except OSError as error:
            problems.append(
                f"{module}: cannot be read ({error.strerror}). Mend that, {_ELSEWHERE}"
            )
    if problems:
        raise StorycError("\n".join(problems))
    return results


def _folder_problems(out: Path, writing: bool) -> list[str]:
    nearest = next(p for p in (out, *out.absolute().parents) if os.path.lexists(p))
    if not os.path.isdir(nearest):
        return [f"{nearest}: not a folder. Move it away, {_ELSEWHERE}"]
    if writing and not os.access(nearest, os.W_OK | os.X_OK):
        return [f"{nearest}: no permission to write here. Allow it, {_ELSEWHERE}"]
    return []


def _read(module: Path, name: str, known: OnDisk | None = None) -> OnDisk:
    """Return a module and its sidecar, if both are sound and this character's."""
    if known and known.carried:
        # If it has changed since, the write is refused.
        return known
    record, source = contents(sidecar_path(module)), contents(module)
    # Learning takes minutes, in which the writer or another compile may have written.
    if known and (known.source, known.record) == (source, record):
        return known
    last = last_compiled(module)
    if last and last.character.name != name:
        raise _belongs_to(sidecar_path(module), last.character.name, name)
    if source is not None:
        owner = parse(source, str(module)).name
        # With the right sidecar beside it, another CHARACTER is one more edit.
        if last is None and owner != name:
            raise _belongs_to(module, owner, name)
    return OnDisk(source, record, last)


def _belongs_to(path: Path, owner: str, name: str) -> StorycError:
    return StorycError(
        f"{path}: belongs to {owner!r}, and {name!r} gives the same file name. "
        f"Move the module and its sidecar away, {_ELSEWHERE}"
    )


def _with_defaults(
    learned: Character, source: bytes | None, declared: Mapping[str, Value]
) -> Character:
    """Give the tree its own variables, and the declared ones that hand edits use."""
    used: set[str] = set()
    if source and declared and b"variable" in source:
        used.update(variables_read_in(parse_module(source).syntax).values())
    return with_variables(learned, declared, map(Comparison, used & declared.keys()))


def _plan(
    module: Path,
    found: OnDisk,
    sidecar: Sidecar,
    prefer: Mapping[str, Side],
    lines: Sequence[Recalled] | None,
) -> WritePlan:
    learned, last, carried = sidecar.character, found.last, found.carried
    origin = carried.found_at if carried else module
    before = carried.source if carried else found.source
    if before is None:
        merged = Merged(emit(learned).encode(), edited=False)
    else:
        merged = merge_module(before, last, learned, str(origin), prefer)
    path, compiled = lines_path(origin), last.recall if last else ()
    rows = merged_rows = carried.lines if carried else contents(path)
    if lines is not None:
        merged_rows, compiled = merged_lines(path, rows, compiled, lines)
    joined = last.joined if last else ""
    sidecar = replace(sidecar, edits=merged.edits, recall=compiled, joined=joined)
    return WritePlan(
        module=module,
        before=found.source,
        after=merged.source,
        sidecar_before=found.record,
        sidecar_after=sidecar_bytes(origin, sidecar),
        conflicts=merged.conflicts,
        edited=merged.edited,
        lines_before=carried.lines_found if carried else rows,
        lines_after=merged_rows,
        moved_from=None if origin == module else origin,
    )


def _refuse_read_only(plans: Sequence[WritePlan]) -> None:
    """Name every file to check out, before any is written."""
    problems = []
    for plan in plans:
        changed = (plan.before != plan.after, plan.sidecar_changed, plan.lines_changed)
        files = paths_of(plan.moved_from or plan.module)
        for path, changes in zip(files, changed, strict=True):
            try:
                if changes or plan.moved_from:
                    refuse_read_only(path)
            except StorycError as error:
                problems.append(str(error))
    if problems:
        raise StorycError("\n".join([*problems, "Nothing was written."]))


def _refuse_if_changed(plan: WritePlan) -> None:
    found = (plan.before, plan.sidecar_before, plan.lines_before)
    expected = dict.fromkeys(paths_of(plan.module))
    expected |= zip(paths_of(plan.moved_from or plan.module), found, strict=True)
    for path, planned in expected.items():
        if contents(path) != planned:
            raise StorycError(
                f"{path}: changed while it was being compiled, and was left as it is. "
                "Compile again."
            )
