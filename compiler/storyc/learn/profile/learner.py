"""The front end: a profile's paragraphs become sections of the tree."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePath

from storyc.learn.frontend import Inputs, Learned
from storyc.learn.profile.conditionals import as_trait, drafts_of
from storyc.learn.profile.drafts import Draft, source_key, with_drafts
from storyc.learn.profile.examples import learn_examples
from storyc.learn.profile.gates import gated
from storyc.learn.profile.proposals import codified
from storyc.learn.profile.sentences import ProfileSentence, sentences_of
from storyc.learn.states.from_profile import describes_machine
from storyc.tree import Block, Section, SourceLine

TOPIC = "Profile"
_KEPT = "The profile is unchanged, so the model's reading of it is kept."
_CHANGED = "The profile has changed, and is now read without a model. Pass --model."


def learn_profile(inputs: Inputs) -> Learned:
    """Turn every sentence into rules, and test them on the story if there is one."""
    profile, name = inputs.profile, inputs.name
    if profile is None:
        return Learned()
    has_machine = inputs.settings.states or inputs.keeps_machine
    paragraphs = [
        x for x in profile.paragraphs if not (has_machine and describes_machine(x))
    ]
    read = repr(replace(profile, file="", notes=(), paragraphs=tuple(paragraphs)))
    memory = {"codified": hashlib.sha256(read.encode()).hexdigest()[:12]}
    if not inputs.chat and inputs.memory == memory:
        return Learned(inputs.standing, (_KEPT,), memory=memory)
    groups = sentences_of(
        paragraphs, name, [*inputs.story.cast()], profile.second_person
    )
    groups, warnings = gated(groups, inputs.story.variables, profile.file)
    rules = {
        sentence: drafts
        for group in groups
        for sentence, drafts in zip(group, drafts_of(group), strict=True)
    }
    notes = [_CHANGED] if inputs.memory else []
    if inputs.chat and rules:
        proposed = codified(inputs.chat, [*rules], name, inputs.progress)
        for sentence, drafts in proposed.items():
            if drafts is not None:
                rules[sentence] = drafts or [as_trait(sentence)]
        notes = _of_the_model(list(proposed.values()))

    blocks: dict[str, Block] = {}
    seen: Counter[tuple[str, str]] = Counter()
    file = PurePath(profile.file).name
    for sentence, drafts in rules.items():
        topic = _topic(sentence, {name, profile.name})
        # "Otherwise she waits." may be said twice, of different conditions.
        seen[topic, sentence.text] += 1
        blocks[topic] = with_drafts(
            blocks.get(topic, ()),
            drafts,
            source_key(topic, sentence.text, seen[topic, sentence.text]),
            SourceLine(sentence.written, file, profile.file, sentence.line),
            elsewhere=tuple(node for block in blocks.values() for node in block),
            cases=sentence.cases,
        )
    notes.insert(0, _account(file, rules))
    if inputs.keyless and inputs.pairs:
        from storyc.learn.profile.story_evidence import tested_on_story

        notes += tested_on_story(inputs.keyless, inputs, rules, file)
    sections = tuple(Section(topic, block) for topic, block in blocks.items())
    examples = learn_examples(profile, name)
    return Learned(
        sections + examples.sections,
        (*notes, *examples.notes),
        memory=memory if inputs.chat else {},
        warnings=(*warnings,),
    )


def _topic(sentence: ProfileSentence, names: set[str]) -> str:
    heading = sentence.heading.rstrip(":")
    return TOPIC if heading in ("", TOPIC, *names) else f"{TOPIC}: {heading}"


def _account(file: str, rules: Mapping[ProfileSentence, Sequence[Draft]]) -> str:
    guarded = sum(
        any(sentence.cases) or any(each.guarded for each in drafts)
        for sentence, drafts in rules.items()
    )
    return (
        f"Sentences in {file}: {len(rules)}. With a condition or a chance: {guarded}. "
        f"Kept as traits: {len(rules) - guarded}."
    )


def _of_the_model(proposed: Sequence[list[Draft] | None]) -> list[str]:
    note = f"Codified by the model: {sum(map(bool, proposed))}."
    if left_out := proposed.count([]):
        note += f" Left out by it, and kept as traits: {left_out}."
    if refused := proposed.count(None):
        note += f" Given no valid rule, and compiled without it: {refused}."
    return [note]
