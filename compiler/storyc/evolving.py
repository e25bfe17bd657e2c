"""Revising a profile's rules where several scenes of a story go against them."""

from __future__ import annotations

import difflib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from storyc.errors import StorycError
from storyc.learn.frontend import Inputs
from storyc.learn.llm.script import CharacterScript
from storyc.learn.llm.testing import ModelJudge
from storyc.learn.profile import deciding, revising
from storyc.learn.profile.deciding import Outcome, TrackRecord, apart
from storyc.learn.profile.revising import FEWEST_SCENES, Amendment
from storyc.llm import Chat, Server, Usage
from storyc.module.merge.merging import merge_module
from storyc.module.pair import last_compiled
from storyc.module.parse import parse
from storyc.module.sidecar import Sidecar
from storyc.progress import Progress, silent
from storyc.review.evidenced import read_evidenced
from storyc.review.timeline import moments_of
from storyc.saving import save_new
from storyc.story import ReadOptions, find_character, read_story
from storyc.story.storyline import Action
from storyc.tree import Character, Rule, SourceLine, Statement

# A tester that finds this in the story would find anything.
_DECOY = "{} recites the alphabet backwards."


@dataclass(frozen=True)
class Revision:
    """The character after one revision."""

    module: Path
    diff: Path
    position: str
    """The line by which the story had borne it out."""
    rule: str
    """The new rule, in words."""


@dataclass
class Evolution:
    """What following the story came to."""

    name: str
    scenes: int
    fates: Counter[Outcome] = field(default_factory=Counter)
    versions: list[Revision] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)
    doubt: str = ""
    """A warning, if the model failed a plain trial as a tester."""


@dataclass(frozen=True)
class _Current:
    """A module as it stands, and the tree without its hand edits."""

    source: bytes
    character: Character
    sidecar: Sidecar

    @property
    def rules(self) -> list[Rule]:
        return revising.revisable(self.sidecar.character, self.character)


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
    # No profile's rule waits for a state, so the machine need not run.
    moments = moments_of(replace(now.character, sections=()), story, pairs, silent)
    gates = {pair.index: x.holds for pair, x in zip(pairs, moments, strict=True)}
    chat = Chat(server)
    script = CharacterScript(Inputs(name, story, chat=chat))
    last = max(gates, default=-1)
    windows = script.windows([at for at in script.keys if at <= last])

    found = revising.proposed(chat, script, windows, now.character, now.rules, progress)
    proposals = [*filter(None, found)]
    decoy = Rule("", (), Statement(_DECOY.format(name)))
    rules = [decoy, *(rule for each in proposals for rule in (each.old, each.new))]
    judge, tested = ModelJudge(chat, script.room), windows if proposals else ()
    records = deciding.records_of(judge, script, tested, gates, rules)
    outcomes = deciding.decided(proposals, records)

    def settled_at(proposal: Amendment) -> int:
        return apart(records[proposal.new].hits)[FEWEST_SCENES - 1]

    evolution = Evolution(now.character.name, len(pairs), usage=chat.usage)
    kept = [each for each in outcomes if outcomes[each] is Outcome.REVISED]
    for each in sorted(kept, key=settled_at):
        action = story.actions[settled_at(each)]
        if not (new := _revised(now, each, action, path)):
            outcomes[each] = Outcome.REFUSED
            continue
        place = folder / f"{len(evolution.versions) + 1:04}" / path.name
        position = _position(action) + f" ({action.chapter})" * bool(action.chapter)
        diff = place.parent.with_suffix(".diff")
        version = Revision(place, diff, position, _in_words(each.new))
        _save(version, now, new, [*_reasons(each, records, story.actions)])
        evolution.versions.append(version)
        now = new
    evolution.fates.update([*outcomes.values(), *[Outcome.REFUSED] * found.count(None)])
    if deciding.is_borne_out(decoy, records[decoy]):
        evolution.doubt = (
            f"Warning: {server.model} is no judge, so its counts mean little: it found "
            f"lines to show that {decoy.statement.text} Name an abler model."
        )
    return evolution


def _at_first(path: Path) -> _Current:
    parsed = read_evidenced(path)
    if sidecar := last_compiled(path):
        first = _Current(path.read_bytes(), parsed.character, sidecar)
        if first.rules:
            return first
    raise StorycError(
        f"{path}: has no rule from a profile that is still as compiled, and only those "
        "are revised. Run storyc compile --profile FILE, and keep the sidecar."
    )


def _revised(
    now: _Current, proposal: Amendment, action: Action, path: Path
) -> _Current | None:
    """Return the module with the revision merged in, unless a hand edit is at odds."""
    where = f"revised at {_position(action)}"
    cause = SourceLine(action.text, where, action.file, action.line)
    revised = revising.with_revision(now.sidecar.character, proposal, cause)
    try:
        merged = merge_module(now.source, now.sidecar, revised, str(path), {})
        character = parse(merged.source, str(path))
    except StorycError:
        return None
    if merged.conflicts or character == now.character:
        return None
    sidecar = replace(now.sidecar, character=revised, edits=merged.edits)
    return _Current(merged.source, character, sidecar)


def _position(action: Action) -> str:
    return f"{Path(action.file).name}:{action.line}"


def _in_words(rule: Rule) -> str:
    answers = (f"{guard.text} {'Yes' if yes else 'No'}: " for guard, yes in rule.path)
    return "".join(answers) + rule.statement.text


def _reasons(
    proposal: Amendment, records: Mapping[Rule, TrackRecord], actions: Sequence[Action]
) -> Iterator[str]:
    """Yield the counts for the old rule and the new, and the lines behind them."""
    for label, rule in (("Old", proposal.old), ("New", proposal.new)):
        if label == "New" or proposal.instead:
            record = records[rule]
            yield f"{label}: {_in_words(rule)}"
            yield (
                f"  Shown in {len(record.hits)} of {len(record.fired)} scenes, and "
                f"contradicted in {len(record.against)}."
            )
    for at in apart(records[proposal.new].hits):
        yield f"  {_position(actions[at])}: {actions[at].in_scene}"


def _save(
    version: Revision, old: _Current, new: _Current, reasons: Sequence[str]
) -> None:
    before, after = (
        each.source.decode("utf-8-sig", "replace").replace("\r\n", "\n")
        for each in (old, new)
    )
    name = version.module.name
    lines = difflib.unified_diff(
        before.split("\n"), after.split("\n"), name, name, lineterm=""
    )
    header = (f"Story position: {version.position}", *reasons, "")
    try:
        save_new(version.diff, "\n".join([*header, *lines, ""]))
        save_new(version.module, after)
    except OSError as error:
        raise StorycError(
            f"{version.module.parent}: cannot write here ({error.strerror}). "
            "Change --out."
        ) from error
