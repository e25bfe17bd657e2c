"""A module, its sidecar and its lines, as if the new names had always been there.

The last compile and the writer's file change alike, so the merge sees the same edits.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass, replace
from pathlib import Path
from typing import Any

from storyc.learn.frontend import Inputs
from storyc.learn.llm.script import CharacterScript
from storyc.learn.recall import lines_of
from storyc.module.lines import digest_of, lines_path, read_lines, row_digest
from storyc.module.parse import parse
from storyc.module.sidecar import Sidecar, sidecar_path
from storyc.module.write import Carried, OnDisk
from storyc.renames.finding import Found, Renames
from storyc.renames.text import Renamer, renamed_source, swapper
from storyc.saving import contents
from storyc.story.profile import Profile
from storyc.story.readers.tidy import as_json
from storyc.story.storyline import Storyline
from storyc.tree import states_of
from storyc_runtime.recall import Recalled

_JSON_STRING = re.compile(r'"(?:[^"\\\n]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*"')
_LINE_KEY = re.compile(r"\b[0-9a-f]{8}\b")


def carried_over(
    renames: Renames, story: Storyline, cast: Mapping[str, object]
) -> dict[str, OnDisk]:
    """Return the modules of this cast that have a rename still to come."""
    carried = {}
    for name, found in renames.modules.items():
        had = found.renamed
        due = {old: new for old, new in renames.names.items() if old not in had}
        if name in cast and (due or found.name != name):
            carried[name] = _carried(found, name, due | {found.name: name}, story)
    return carried


def with_aliased_names(
    profile: Profile, renames: Renames, story: Storyline, aliases: Mapping[str, str]
) -> Profile:
    """Rename in a profile those whom an alias renamed, as in the modules."""
    names = {old: new for old, new in renames.names.items() if aliases.get(old) == new}
    if not names:
        return profile
    swap = swapper(names, story.cast())
    paragraphs = (
        replace(each, text=swap(each.text), heading=swap(each.heading))
        for each in profile.paragraphs
    )
    return replace(profile, name=swap(profile.name), paragraphs=tuple(paragraphs))


def _carried(
    found: Found, name: str, names: Mapping[str, str], story: Storyline
) -> OnDisk:
    path, last = found.path, found.last
    source, rows = path.read_bytes(), contents(lines_path(path))
    new_source, new_rows, last = renamed_files(
        path, source, rows, read_lines(path) or [], last, name, names, story
    )
    carried = Carried(path, new_source, new_rows, rows)
    return OnDisk(source, contents(sidecar_path(path)), last, carried)


def renamed_files(
    path: Path,
    source: bytes,
    rows: bytes | None,
    lines: list[Recalled],
    last: Sidecar | None,
    name: str,
    names: Mapping[str, str],
    story: Storyline,
) -> tuple[bytes, bytes | None, Sidecar | None]:
    """Return the module, rows and sidecar of one who is now called `name`."""
    names = {old: new for old, new in names.items() if old != new}
    written = parse(source, str(path))
    before = last.character if last else written
    fixed = {*story.variables, *dict(written.variables), *states_of(written)}
    rename = Renamer(names, story, fixed - {before.name})

    after = replace(_renamed(before, rename), name=name)
    new_rows = (
        rows
        and _JSON_STRING.sub(
            lambda text: _renamed_json(text[0], rename), rows.decode()
        ).encode()
    )
    if last:
        last = replace(
            _renamed_record(last, name, lines, story, rename), character=after
        )
    return renamed_source(source, rename, before, after), new_rows, last


def _renamed_record(
    last: Sidecar, name: str, lines: list[Recalled], story: Storyline, rename: Renamer
) -> Sidecar:
    """Rename all but the tree. A digest is found again from the line that it names."""
    settings = dict(last.settings)
    if "narrator" in settings:
        settings["narrator"] = rename(str(settings["narrator"]))
    narrates, was = settings.get("narrator") == name, last.character.name
    rows = [(line, line._replace(text=rename(line.text))) for line in lines]
    keys: dict[str, str] = {}
    for old in _as_it_may_have_been(story, rename.names):
        # A deleted row is in no file.
        had = lines_of(old, was, narrates, len(old.actions))
        rows += [(line, line._replace(text=rename(line.text))) for line in had]
        if last.memory:
            then, since = _line_keys(old, was, narrates), _line_keys(
                story, name, narrates
            )
            keys |= {then[at]: since[at] for at in then.keys() & since.keys()}
    digests = {
        how(old): how(new) for old, new in rows for how in (digest_of, row_digest)
    }
    recall = tuple(
        digests.get(each) or " ".join(digests.get(x, x) for x in each.split())
        for each in last.recall
    )
    memory = _LINE_KEY.sub(lambda x: keys.get(x[0], x[0]), json.dumps(last.memory))
    return replace(
        last,
        settings=settings,
        edits=_renamed(last.edits, rename),
        recall=recall,
        memory=_renamed(json.loads(memory), rename),
    )


def _as_it_may_have_been(
    story: Storyline, names: Mapping[str, str]
) -> Iterator[Storyline]:
    """Yield the story with the old names for its speakers, and then in its text too."""
    back = {new: old for old, new in names.items()}
    for undo in (str, swapper(back, story.cast())):
        actions = (
            replace(
                each,
                text=undo(each.text),
                performers=tuple(back.get(x, x) for x in each.performers),
            )
            for each in story.actions
        )
        yield replace(story, actions=tuple(actions))


def _line_keys(story: Storyline, name: str, narrates: bool) -> dict[int, str]:
    inputs = Inputs(name, story)
    settings = replace(inputs.settings, narrator=name * narrates)
    return CharacterScript(replace(inputs, settings=settings)).keys


def _renamed_json(literal: str, rename: Renamer) -> str:
    text = json.loads(literal, strict=False)
    return literal if rename(text) == text else as_json(rename(text))


def _renamed(value: Any, rename: Renamer, key: str = "") -> Any:
    """Rename every text in a tree or in JSON."""
    if isinstance(value, str):
        if key in ("file", "origin"):
            return value
        # The words that bring a subject up are the story's own.
        return rename.quoted(value) if key == "words" else rename(value)
    if isinstance(value, list | tuple):
        return type(value)(_renamed(each, rename, key) for each in value)
    if isinstance(value, dict):
        return {rename(k): _renamed(v, rename, k) for k, v in value.items()}
    if is_dataclass(value) and not isinstance(value, type):
        keys = (each.name for each in fields(value))
        return replace(
            value, **{k: _renamed(getattr(value, k), rename, k) for k in keys}
        )
    return value
