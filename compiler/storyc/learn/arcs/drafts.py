"""The axes that a model finds in each stream, their reconciliation and the critics."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from storyc.learn.arcs.arcs import DIRECTIONS, plain
from storyc.learn.arcs.reading import Note, PartLine, room_in
from storyc.learn.frontend import Inputs
from storyc.learn.reach import Reach
from storyc.llm import Chat, render
from storyc.llm.schemas import FLAG, NUMBER, checked, fields, listed, one_of, words

CRITICS = ("structuralist", "psychological", "historical-cultural")
APPROVALS = 2
# Each arc that is kept adds a sentence or two to every prompt.
_MOST_AXES, _MOST_KEPT = 6, 4
_MOST_PHASES, _MOST_MOMENTS, _MOST_PEOPLE = 8, 3, 12
_AXES_TOKENS, _VERDICT_TOKENS = 2000, 120
_NOTE_FRAME = 20


@dataclass(frozen=True)
class Stretch:
    """A phase as drafted. Its label was written with the whole story in sight."""

    label: str
    notes: tuple[Note, ...]

    @property
    def start(self) -> PartLine:
        """Its first key moment, which gives it its chapter and its route."""
        return self.notes[0].line


@dataclass(frozen=True)
class ArcDraft:
    """An arc whose phases have key moments, and no words for an actor yet."""

    axis: str
    target: str
    direction: str
    stretches: tuple[Stretch, ...]
    borderline: bool = False

    @property
    def title(self) -> str:
        return f"{self.axis} towards {self.target}" if self.target else self.axis


def drafts_from(notes: Sequence[Note], inputs: Inputs, chat: Chat) -> list[ArcDraft]:
    """Return the axes of one stream that have phases in two or more chapters."""
    shown = _fitted(notes, room_in(chat))
    if len({note.line.reach.chapter for note in shown}) < 2:
        return []
    met = Counter(n for p in inputs.pairs for a in p.scene for n in a.performers)
    del met[inputs.name]
    people = sorted(name for name, _ in met.most_common(_MOST_PEOPLE))
    phase = fields(label=words(80), notes=listed(NUMBER, _MOST_MOMENTS))
    axis = fields(
        name=words(40),
        target=one_of(["", *people]),
        direction=one_of(DIRECTIONS),
        phases=listed(phase, _MOST_PHASES),
    )
    shape = fields(axes=listed(axis, _MOST_AXES))
    values = {"name": inputs.name, "people": people, "notes": shown}
    reply = chat.ask(
        render("arc_axes", shape, _AXES_TOKENS, **values), partial(checked, shape)
    )
    drafts = (_draft(each, shown) for each in reply["axes"])
    return [
        draft
        for draft in drafts
        if draft.axis and len({x.start.reach.chapter for x in draft.stretches}) > 1
    ]


def reconciled(drafts: Sequence[ArcDraft], name: str, chat: Chat) -> list[ArcDraft]:
    """Keep the better of each matching pair of axes, and drop the artefacts."""
    if not drafts:
        return []
    choice = fields(axis=one_of(range(1, len(drafts) + 1)), borderline=FLAG)
    shape = fields(keep=listed(choice, _MOST_KEPT))
    prompt = render("arc_reconcile", shape, _VERDICT_TOKENS, name=name, drafts=drafts)
    kept: dict[str, ArcDraft] = {}
    for each in chat.ask(prompt, partial(checked, shape))["keep"]:
        draft = replace(drafts[each["axis"] - 1], borderline=each["borderline"])
        kept.setdefault(draft.title, draft)
    return list(kept.values())


def approved(
    drafts: Sequence[ArcDraft], part: Sequence[PartLine], name: str, chat: Chat
) -> list[ArcDraft]:
    """Return the axes for which two critics vote, each citing one of its lines."""
    if not drafts:
        return []
    cited = [{n.line for x in draft.stretches for n in x.notes} for draft in drafts]
    every = set().union(*cited)
    numbers = {x: n for n, x in enumerate(filter(every.__contains__, part), start=1)}
    # The line before a key moment says what it answers.
    by_index = {line.index: line for line in part}
    cues = {x: by_index.get(x.index - (x.action.back or x.index + 1)) for x in numbers}
    verdict = fields(reason=words(240), line=NUMBER, approve=FLAG)
    shape = fields(**{f"arc_{n + 1}": verdict for n in range(len(drafts))})
    values = {"name": name, "drafts": drafts, "numbers": numbers, "cues": cues}
    tokens = _VERDICT_TOKENS * len(drafts)
    prompts = [render("arc_critic", shape, tokens, critic=x, **values) for x in CRITICS]
    votes = Counter(
        place
        for reply in chat.ask_all(prompts, partial(checked, shape))
        for place, each in enumerate(reply.values())
        if each["approve"] and each["line"] in map(numbers.get, cited[place])
    )
    return [draft for place, draft in enumerate(drafts) if votes[place] >= APPROVALS]


def _fitted(notes: Sequence[Note], room: int) -> list[Note]:
    """Return the weightiest notes that fit in a request, spread over the chapters."""
    kept = []
    # The stride keeps equal weights from favouring the story's beginning.
    for place in sorted(range(len(notes)), key=lambda n: (-notes[n].weight, n % 7)):
        room -= len(notes[place].text.encode()) + _NOTE_FRAME
        if room < 0:
            break
        kept.append(place)
    return [notes[place] for place in sorted(kept)]


def _draft(axis: Mapping[str, Any], shown: Sequence[Note]) -> ArcDraft:
    stretches: dict[Reach, Stretch] = {}
    for phase in axis["phases"]:
        cited = [note for n, note in enumerate(shown, start=1) if n in phase["notes"]]
        if cited:
            start = cited[0].line.reach
            own = tuple(note for note in cited if not note.line.reach.excludes(start))
            stretches[start] = Stretch(phase["label"], own)
    order = sorted(stretches, key=lambda x: (x.chapter, len(x.conditions)))
    return ArcDraft(
        plain(axis["name"]).replace(" towards ", " to "),
        axis["target"],
        axis["direction"],
        tuple(stretches[start] for start in order),
    )
