"""A character's machine, from the best source that there is."""

from __future__ import annotations

from dataclasses import replace

from storyc.errors import StorycError
from storyc.learn.frontend import Inputs, Learned
from storyc.learn.llm.script import CharacterScript
from storyc.learn.spoilers import with_spoiler_guards
from storyc.learn.states.from_model import asked_sketch
from storyc.learn.states.from_profile import written_sketch
from storyc.learn.states.layout import sections_of, source_of
from storyc.learn.states.sketch import RESERVED, MachineSource, Sketch
from storyc.llm import Chat

_WAY_OUT = "List them under the headings States and Transitions in a profile"


def learn_states(inputs: Inputs) -> Learned:
    """Take the profile's own list, else a model's reading of it, else the story."""
    name, profile = inputs.name, inputs.profile
    if profile and (sketch := written_sketch(profile, name, inputs.story.variables)):
        return _learned(sketch, name, "as the profile lists them")
    if profile and inputs.chat:
        if sketch := asked_sketch(profile, name, inputs.chat):
            return _learned(sketch, name, "as the model reads the profile")
        if not inputs.pairs:
            note = f"No states: the model reads none in the profile. {_WAY_OUT}."
            return Learned(notes=(note,))
    if inputs.standing and (lacking := _lacking(inputs)):
        note = (
            f"The states came from {lacking}, and are kept unchecked. Give that to "
            "learn them again, or pass --fresh to drop them."
        )
        return Learned(inputs.standing, (note,), memory=inputs.memory)
    if profile and not inputs.pairs:
        raise StorycError(
            f"{profile.file}:1: --states finds no states for {name}. {_WAY_OUT} "
            "(docs/states-and-arcs.md shows how), pass --model, or name a story."
        )
    return _from_script(inputs, inputs.chat) if inputs.chat else _from_story(inputs)


def _lacking(inputs: Inputs) -> str:
    """Name the standing machine's source, if this compile is without it."""
    match source_of(inputs.standing):
        case MachineSource.LIST:
            return "" if inputs.profile else "--profile"
        case MachineSource.MODEL:
            return "" if inputs.profile and inputs.chat else "--profile with --model"
        case MachineSource.STORY if inputs.memory.get("states"):
            return "" if inputs.pairs and inputs.chat else "a story with --model"
        case MachineSource.STORY:
            return "" if inputs.keyless else "a story"


def _from_script(inputs: Inputs, chat: Chat) -> Learned:
    from storyc.learn.states.findings import Findings
    from storyc.learn.states.from_script import FEWEST_LINES, find_states

    if len(inputs.pairs) < FEWEST_LINES:
        note = (
            f"No states: it takes {FEWEST_LINES} lines to test them, and there are "
            f"{len(inputs.pairs)}. {_WAY_OUT}."
        )
        return Learned(notes=(note,))
    try:
        last = Findings.model_validate(inputs.memory)
    except ValueError:
        last = Findings()
    sketch, found = find_states(CharacterScript(inputs), chat, last)
    held = f"Of {found.proposed} that the model proposed, {len(found.states)} held"
    learned = Learned(notes=(f"No states. {held}. {_WAY_OUT}.",))
    if sketch:
        learned = _learned(sketch, inputs.name, f"from the story. {held}")
        rules, machine = learned.sections
        sections = *with_spoiler_guards((rules,), inputs), machine
        learned = replace(learned, sections=sections)
    return replace(learned, memory=found.model_dump())


def _from_story(inputs: Inputs) -> Learned:
    from storyc.learn.states.from_story import MoodLearner
    from storyc.learn.states.moods import FEWEST_ACTIONS

    if not inputs.keyless or len(inputs.pairs) < FEWEST_ACTIONS:
        note = (
            f"No states: it takes {FEWEST_ACTIONS} lines to test moods on unseen "
            f"actions, and there are {len(inputs.pairs)}. {_WAY_OUT}."
        )
        return Learned(notes=(note,))
    sketch, verdict = MoodLearner(inputs, inputs.keyless).learn()
    figures = f"log-likelihood {verdict.gain:+.2f} for 100 actions, p = {verdict.p:.2g}"
    if not sketch:
        note = (
            "No states: moods did not predict unseen actions clearly better than "
            f"having none ({figures})."
        )
        return Learned(notes=(note,))
    clearly = "" if verdict.better else "still, though no longer clearly, "
    source = (
        f"from the story. Moods {clearly}predict unseen actions better than having "
        f"none ({figures})"
    )
    return _learned(sketch, inputs.name, source)


def _learned(sketch: Sketch, name: str, source: str) -> Learned:
    names = ", ".join(s.name for s in sketch.states if s.name not in RESERVED)
    notes = [f"States: {names}, {source}."]
    if lost := sketch.unreachable():
        notes.append(f"No transition leads to {', '.join(lost)}. Add one.")
    return Learned(sections_of(sketch, name), tuple(notes))
