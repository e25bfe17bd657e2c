"""A phase's words, from a model that is shown nothing past its first chapter."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from storyc.learn.arcs.arcs import Arc, Phase, plain
from storyc.learn.arcs.drafts import ArcDraft, Stretch
from storyc.learn.arcs.reading import PartLine, replies_to, room_in
from storyc.learn.arcs.routes import laid_out
from storyc.learn.frontend import Inputs
from storyc.learn.reach import Reach, Reaches
from storyc.llm import Chat, render
from storyc.llm.schemas import fields, words

_STANDING = fields(description=words(400), label=words(40))
_STANDING_TOKENS = 150
# A model may know the story from elsewhere.
_FORESIGHT = re.compile(
    r"\b(?:at first|initially|eventually|ultimately|later|soon|for now|not yet|yet to"
    r"|one day|someday|in the end|so far|about to|will come to|will become)\b",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!Mr\.)(?<!Mrs\.)(?<!Dr\.) ")


def worded(
    drafts: Sequence[ArcDraft], part: Sequence[PartLine], inputs: Inputs, chat: Chat
) -> list[Arc]:
    """Return the arcs, with one request for all the phases that begin in one place."""
    starts: dict[Reach, list[tuple[ArcDraft, Stretch]]] = {}
    for draft in drafts:
        for stretch in draft.stretches:
            starts.setdefault(stretch.start.reach, []).append((draft, stretch))
    prompts = []
    for start, begun in starts.items():
        lines = _known_at(start, [draft for draft, _ in begun], part, room_in(chat))
        topics = [
            (draft, [n + 1 for n, x in enumerate(lines) if x in _lines_of(stretch)])
            for draft, stretch in begun
        ]
        shape = fields(**{f"topic_{n + 1}": _STANDING for n in range(len(begun))})
        values = {"name": inputs.name, "narrates": inputs.narrates, "lines": lines}
        tokens = _STANDING_TOKENS * len(begun)
        prompts.append(render("arc_phase", shape, tokens, topics=topics, **values))
    replies = replies_to(prompts, [start.chapter for start in starts], inputs, chat)

    reaches = Reaches(inputs.story)
    phases: dict[ArcDraft, list[Phase]] = {draft: [] for draft in drafts}
    for begun, reply in zip(starts.values(), replies, strict=True):
        for place, (draft, stretch) in enumerate(begun, start=1):
            said = reply[f"topic_{place}"] if reply else {}
            phases[draft].append(_phase(stretch, said, reaches))
    arcs = []
    for draft, found in phases.items():
        laid = laid_out(found, [line.reach for line in part])
        # A phase with no words still ends the one before it.
        told = tuple(phase for phase in laid if phase.description)
        if len({phase.description for phase in told}) > 1:
            ends = dict.fromkeys(x.label for x in told if x.last is None)
            poles = told[0].label, " or ".join(ends) or told[-1].label
            arcs.append(Arc(draft.axis, poles, draft.direction, told, draft.target))
    return arcs


def _lines_of(stretch: Stretch) -> list[PartLine]:
    return list(dict.fromkeys(note.line for note in stretch.notes))


def _known_at(
    start: Reach, drafts: Sequence[ArcDraft], part: Sequence[PartLine], room: int
) -> list[PartLine]:
    """Return the key moments so far, and as much as fits of what lies around them."""
    past = [line for line in part if line.reach.beyond(start) == Reach()]
    cited = {x for each in drafts for one in each.stretches for x in _lines_of(one)}
    keys = [line for line in past if line in cited]

    def distance(line: PartLine) -> int:
        return min(abs(line.index - key.index) for key in keys)

    kept = set()
    for line in sorted(past, key=distance):
        if line.reach.chapter == start.chapter or distance(line) <= 1:
            room -= line.size
            if room >= 0 or line in cited:
                kept.add(line)
    return [line for line in past if line in kept]


def _phase(stretch: Stretch, said: Mapping[str, str], reaches: Reaches) -> Phase:
    """Keep the words that neither look ahead nor name what is yet to appear."""
    start = stretch.start.reach

    def is_safe(text: str) -> bool:
        unmet = reaches.of_words(text).beyond(start)
        return unmet == Reach() and not _FORESIGHT.search(text)

    label = plain(said.get("label", ""))
    sentences = _SENTENCE_END.split(said.get("description", ""))
    return Phase(
        label if label and is_safe(label) else f"as in chapter {start.chapter}",
        start.chapter,
        None,
        " ".join(filter(is_safe, sentences)),
        tuple(line.action.source for line in _lines_of(stretch)),
        conditions=start.conditions,
    )
