"""The lines that a character can recall: what they said, thought and did."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from storyc.story.storyline import Action, Storyline
from storyc_runtime.recall import Recalled
from storyc_runtime.words import subjects_in

# Of a line that was answered, the end is what the answer takes up.
LONGEST_CUE = 160
# A speech longer than this is parted at its sentences, so that each part can be found.
LONGEST_ROW = 320
_THOUGHT = re.compile(r"\(([^()]+)\)|（([^（）]+)）")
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


def lines_of(story: Storyline, name: str, narrates: bool, until: int) -> list[Recalled]:
    """Return the character's lines among the first `until` actions, each once."""
    chapters = story.chapters()
    found: dict[str, Recalled] = {}
    for index, action in enumerate(story.actions[:until]):
        if name in action.performers:
            kind = "says" if action.spoken else "does"
        elif narrates and not action.performers:
            kind = "thinks"
        else:
            continue
        text, after = action.text, ""
        if is_thought(action):
            kind, text = "thinks", text[1:-1]
        elif kind == "says":
            after = _answered(story.scene_before(index), name)
        for part in _parts(text):
            if subjects_in(part) or (after.endswith("?") and part.strip(".…")):
                line = Recalled(kind, part, after, chapters[action.chapter])
                found.setdefault(part if subjects_in(part) else after + part, line)
            after = ""
    return list(found.values())


def _answered(scene: Sequence[Action], name: str) -> str:
    """Return the speech just before, looking past one line of narration."""
    for action in reversed(scene[-2:]):
        if action.performers:
            if name in action.performers or is_thought(action):
                break
            text = action.text
            if len(text) > LONGEST_CUE:
                text = "…" + text[-LONGEST_CUE:].split(" ", 1)[-1]
            worded = any(map(str.isalpha, text)) and action.spoken
            return f"{' & '.join(action.performers)}: {text}" if worded else ""
    return ""


def _parts(text: str) -> Iterator[str]:
    part = ""
    for sentence in re.split(r"(?<=[.!?]) ", text):
        if part and len(part) + len(sentence) > LONGEST_ROW:
            yield part
            part = ""
        part = f"{part} {sentence}".lstrip()
    yield part
