"""Following a story in order, and revising a profile's rules where they fail."""

from __future__ import annotations

import difflib
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cache, partial
from pathlib import Path

from storyc.errors import StorycError
from storyc.learn.profile import revising
from storyc.learn.profile.revising import Miss, Suspect
from storyc.llm import Chat, Server, Usage
from storyc.module.merge.merging import merge_module
from storyc.module.pair import last_compiled
from storyc.module.parse import parse
from storyc.module.sidecar import Sidecar
from storyc.nlp import roleplay
from storyc.nlp.roleplay import ActingVerdict
from storyc.progress import Progress, silent
from storyc.review.evidenced import read_evidenced
from storyc.review.exchanges import as_given
from storyc.review.turns import holding
from storyc.saving import save_new
from storyc.story import Pair, ReadOptions, find_character, read_story
from storyc.tree import Answer, Character, reach
from storyc_runtime import NoCheckerError, check_scene


class MissOutcome(StrEnum):
    """What came of a prediction that missed."""

    REVISED = "revised"
    BLAMELESS = "no rule at fault"
    UNCHANGED = "rule left as it was"
    REFUSED = "revision refused"
    UNREADABLE = "blame unreadable"


@dataclass(frozen=True)
class Revision:
    """The character after one revision."""

    module: Path
    diff: Path
    position: str
    """The line of the story that led to it."""


@dataclass
class Evolution:
    """What following the story came to."""

    name: str
    verdicts: list[ActingVerdict] = field(default_factory=list)
    """One for each scene, given before that scene was learned from."""
    fates: Counter[MissOutcome] = field(default_factory=Counter)
    versions: list[Revision] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)
    doubt: str = ""
    """A warning, if the model failed a plain trial as a judge."""


@dataclass(frozen=True)
class _Current:
    """A module as it stands, and the tree without its hand edits."""

    source: bytes
    character: Character
    sidecar: Sidecar

    @property
    def suspects(self) -> list[Suspect]:
        return revising.suspects_in(self.sidecar.character, self.character)


def evolve_module(
    module: str | Path,
    stories: str | Path | Sequence[str | Path],
    server: Server,
    out: str | Path | None = None,
    *,
    scenes: int | None = None,
    aliases: Mapping[str, str] | None = None,
    reading: ReadOptions | None = None,
    progress: Progress = silent,
) -> Evolution:
    """Write each revised version into `out`. The module itself is only read."""
    if scenes is not None and scenes < 1:
        raise StorycError(f"--scenes {scenes}: give a number from 1.")
    path = Path(module)
    now = _at_first(path)
    folder = Path(out) if out else Path("versions") / path.stem
    story = read_story(stories, aliases, reading)
    name = find_character(story, now.character.name)
    pairs = [pair for pair in story.pairs_for(name) if pair.scene][:scenes]
    chat, evolution = Chat(server), Evolution(now.character.name)
    ask = cache(_answer)
    for done, pair in enumerate(pairs):
        progress("Following the story", done, len(pairs))
        verdict, miss = _played(chat, now.character, pair, ask)
        evolution.verdicts.append(verdict)
        if verdict in (ActingVerdict.ENTAIL, ActingVerdict.UNREADABLE):
            continue
        fate, new = _learned(chat, now, miss, path)
        evolution.fates[fate] += 1
        if fate is MissOutcome.REVISED:
            place = folder / f"{len(evolution.versions) + 1:04}" / path.name
            evolution.versions.append(_saved(place, now, new, miss, verdict))
            now = new
    progress("Following the story", len(pairs), len(pairs))
    evolution.doubt = roleplay.doubt_of(chat)
    evolution.usage = chat.usage
    return evolution


def _at_first(path: Path) -> _Current:
    parsed = read_evidenced(path)
    if sidecar := last_compiled(path):
        first = _Current(path.read_bytes(), parsed.character, sidecar)
        if first.suspects:
            return first
    raise StorycError(
        f"{path}: has no rule from a profile that is still as compiled, and only those "
        "are revised. Run storyc compile --profile FILE, and keep the sidecar."
    )


def _answer(scene: str, question: str) -> Answer:
    try:
        return check_scene(scene, question)
    except NoCheckerError as error:
        raise StorycError(str(error)) from error


def _played(
    chat: Chat, character: Character, pair: Pair, ask: Callable[[str, str], Answer]
) -> tuple[ActingVerdict, Miss]:
    name, scene = character.name, pair.scene_text
    reached = reach(character, partial(ask, scene), holding(character, scene))
    guidance = [as_given(rule.statement) for rule in reached]
    (predicted,) = roleplay.act(chat, [roleplay.acting_prompt(name, scene, guidance)])
    miss = Miss(name, pair, predicted or "", reached)
    if predicted is None:
        return ActingVerdict.UNREADABLE, miss
    prompt = roleplay.judging_prompt(name, pair.action.in_scene, predicted)
    return roleplay.judge(chat, [prompt])[0], miss


def _learned(
    chat: Chat, now: _Current, miss: Miss, path: Path
) -> tuple[MissOutcome, _Current]:
    suspects = now.suspects
    number = revising.blame(chat, miss, suspects)
    if not number:
        return MissOutcome.UNREADABLE if number is None else MissOutcome.BLAMELESS, now
    suspect = suspects[number - 1]
    drafts = revising.revision(chat, miss, suspect)
    if drafts is None:
        return MissOutcome.REFUSED, now
    compiled, action = now.sidecar.character, miss.pair.action
    cause = replace(
        suspect.source, text=action.text, chapter=f"revised at {_position(miss.pair)}"
    )
    revised = revising.with_revision(compiled, suspect, drafts, cause)
    if revised == compiled:
        return MissOutcome.UNCHANGED, now
    try:
        merged = merge_module(now.source, now.sidecar, revised, str(path), {})
        character = parse(merged.source, str(path))
    except StorycError:
        return MissOutcome.REFUSED, now
    if merged.conflicts or character == now.character:
        return MissOutcome.REFUSED, now
    sidecar = replace(now.sidecar, character=revised, edits=merged.edits)
    return MissOutcome.REVISED, _Current(merged.source, character, sidecar)


def _position(pair: Pair) -> str:
    return f"{Path(pair.action.file).name}:{pair.action.line}"


def _saved(
    module: Path, old: _Current, new: _Current, miss: Miss, verdict: ActingVerdict
) -> Revision:
    before, after = (
        each.source.decode("utf-8-sig", "replace").replace("\r\n", "\n")
        for each in (old, new)
    )
    action = miss.pair.action
    position = _position(miss.pair) + (f" ({action.chapter})" * bool(action.chapter))
    lines = difflib.unified_diff(
        before.split("\n"), after.split("\n"), module.name, module.name, lineterm=""
    )
    header = (
        f"Story position: {position}",
        f"Predicted: {miss.predicted}",
        f"Happened: {action.in_scene}",
        f"ActingVerdict: {verdict}",
        "",
    )
    version = Revision(module, module.parent.with_suffix(".diff"), position)
    try:
        save_new(version.diff, "\n".join([*header, *lines, ""]))
        save_new(module, after)
    except OSError as error:
        raise StorycError(
            f"{module.parent}: cannot write here ({error.strerror}). Change --out."
        ) from error
    return version
