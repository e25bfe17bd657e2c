"""The lines that a character can recall: what they said, thought, did and heard."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import astuple

from storyc.learn.frontend import Inputs
from storyc.learn.reach import Reach, any_of
from storyc.story.storyline import Action, Storyline
from storyc_runtime.recall import Recalled
from storyc_runtime.variables import Requirement
from storyc_runtime.words import subjects_in

# A speech this near to one of the character's own was heard. A script seldom says who
# is in the room, and much that a character knows is said to them.
EARSHOT = 3
# A speech longer than this is parted at its sentences, so that each part can be found.
LONGEST_ROW = 180
_THOUGHT = re.compile(r"\([^()]+\)|（[^（）]+）")
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y|me)\b")
# Narration that a third person tells has "I" only where it quotes someone.
_TOLD_BY_ONE = 0.25
_FEWEST_TOLD = 20


def is_thought(action: Action) -> bool:
    """Whether a speech stands wholly in brackets, as scripts write what is thought."""
    return action.spoken and bool(_THOUGHT.fullmatch(action.text))


def has_narrator(story: Storyline) -> bool:
    """Whether the narration is in the first person."""
    told = [action.text for action in story.actions if not action.performers]
    own = sum(bool(_FIRST_PERSON.search(text)) for text in told)
    return own >= max(_FEWEST_TOLD, _TOLD_BY_ONE * len(told))


def lines_to_recall(inputs: Inputs) -> list[Recalled]:
    """Return what the character knows of the part of the story that is learned from."""
    return lines_of(inputs.story, inputs.name, inputs.narrates, inputs.until)


def lines_of(story: Storyline, name: str, narrates: bool, until: int) -> list[Recalled]:
    """Return what the character knows of the first `until` actions, each line once."""
    actions, chapters = story.actions[:until], story.chapters()
    near: set[int] = set()
    for index, action in enumerate(actions):
        earlier = story.places_before(index, EARSHOT)
        earlier = [at for at in earlier if actions[at].chapter == action.chapter]
        if name in action.performers:
            near.update(earlier)
        elif any(name in actions[at].performers for at in earlier):
            near.add(index)
    found: dict[str, tuple[str, list[Reach]]] = {}
    for index, action in enumerate(actions):
        for kind, text in _known(action, name, narrates, index in near):
            lead = f"{' & '.join(action.performers)}: " * (kind == "hears")
            for part in filter(subjects_in, _parts(" ".join(text.split()))):
                reach = Reach(chapters[action.chapter], action.conditions)
                found.setdefault(lead + part, (kind, []))[1].append(reach)
    return [_row(kind, text, any_of(each)) for text, (kind, each) in found.items()]


def _row(kind: str, text: str, reach: Reach) -> Recalled:
    when = tuple(Requirement(*astuple(each)) for each in reach.conditions)
    return Recalled(kind, text, reach.chapter, when)


def _known(
    action: Action, name: str, narrates: bool, near: bool
) -> list[tuple[str, str]]:
    """Return what the character knows of an action. Another's thought is not heard."""
    own = name in action.performers
    if not action.performers:
        return [("thinks", action.text)] * narrates
    if not action.spoken:
        return [("does", action.text)] * own
    aloud, thoughts = _THOUGHT.sub("", action.text), _THOUGHT.findall(action.text)
    if own:
        return [("says", aloud), *(("thinks", each[1:-1]) for each in thoughts)]
    return [("hears", aloud)] * near


def _parts(text: str) -> Iterator[str]:
    part = ""
    for sentence in re.split(r"(?<=[.!?]) ", text):
        if part and len(part) + len(sentence) > LONGEST_ROW:
            yield part
            part = ""
        part = f"{part} {sentence}".lstrip()
    yield part
