"""The axes that a model finds in each stream, and their reconciliation."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from storyc.learn.arcs.arcs import DIRECTIONS, Arc, Phase
from storyc.learn.arcs.streams import SCALE, Note, room_in
from storyc.learn.frontend import Inputs
from storyc.learn.keyless.evidence import LINES_KEPT
from storyc.llm import Chat, render
from storyc.llm.schemas import checked, fields, listed, one_of, words
from storyc.tree import SourceLine

_MOST_AXES, _MOST_PHASES, _MOST_PEOPLE = 8, 5, 12
_AXES_TOKENS, _VERDICT_TOKENS = 1500, 40
_NOTE_FRAME = 20
_VERDICTS = ("matched", "real", "borderline", "artefact")


@dataclass(frozen=True)
class ArcDraft:
    """An arc whose phases have key moments, and no descriptions yet."""

    arc: Arc
    stream: str
    confidence: int
    borderline: bool = False


def drafts_from(
    stream: str, notes: Sequence[Note], inputs: Inputs, chat: Chat
) -> list[ArcDraft]:
    """Return the axes of one stream that have two or more phases with evidence."""
    shown = _fitted(notes, room_in(chat))
    chapters = sorted({note.chapter for note in shown})
    if len(chapters) < 2:
        return []
    met = Counter(n for p in inputs.pairs for a in p.scene for n in a.performers)
    del met[inputs.name]
    people = sorted(name for name, _ in met.most_common(_MOST_PEOPLE))
    phase = fields(
        label=words(40),
        first_chapter={"type": "integer"},
        key_moments=listed(one_of(range(1, len(shown) + 1)), LINES_KEPT),
    )
    axis = fields(
        name=words(40),
        target=one_of(["", *people]),
        start_pole=words(60),
        end_pole=words(60),
        direction=one_of(DIRECTIONS),
        confidence=SCALE,
        phases=listed(phase, _MOST_PHASES),
    )
    shape = fields(axes=listed(axis, _MOST_AXES))
    values = {"name": inputs.name, "people": people, "notes": shown}
    reply = chat.ask(
        render("arc_axes", shape, _AXES_TOKENS, **values), partial(checked, shape)
    )
    drafts = (
        ArcDraft(_arc(each, shown, notes), stream, each["confidence"])
        for each in reply["axes"]
    )
    return [d for d in drafts if d.arc.axis and len(d.arc.phases) > 1]


def reconciled(drafts: Sequence[ArcDraft], name: str, chat: Chat) -> list[ArcDraft]:
    """Keep the surer of each matching pair of axes, and drop the artefacts."""
    if not drafts:
        return []
    numbers = range(1, len(drafts) + 1)
    verdict = fields(verdict=one_of(_VERDICTS), same_as=one_of([0, *numbers]))
    shape = fields(**{f"axis_{number}": verdict for number in numbers})
    prompt = render(
        "arc_reconcile", shape, _VERDICT_TOKENS * len(drafts), name=name, drafts=drafts
    )
    verdicts = chat.ask(prompt, partial(checked, shape)).values()
    kept: dict[int, ArcDraft] = {}
    twins: set[tuple[int, int]] = set()
    for place, (draft, each) in enumerate(zip(drafts, verdicts, strict=True)):
        twin = each["same_as"] - 1
        if each["verdict"] == "matched" and twin >= 0 and _pair(draft, drafts[twin]):
            twins |= {(place, twin), (twin, place)}
            kept[place] = draft
        elif each["verdict"] != "artefact":
            kept[place] = replace(draft, borderline=each["verdict"] != "real")
    chosen: list[int] = []
    for place in sorted(kept, key=lambda place: -drafts[place].confidence):
        title = drafts[place].arc.title
        if not any((place, c) in twins or drafts[c].arc.title == title for c in chosen):
            chosen.append(place)
    return [kept[place] for place in sorted(chosen)]


def _pair(one: ArcDraft, other: ArcDraft) -> bool:
    return one.stream != other.stream and one.arc.target == other.arc.target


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


def _arc(axis: Mapping[str, Any], shown: Sequence[Note], notes: Sequence[Note]) -> Arc:
    told = {max(each["first_chapter"], 1): each for each in axis["phases"]}
    starts = sorted(told)
    phases: list[Phase] = []
    for first, following in zip(starts, [*starts[1:], None], strict=False):
        label = _plain(told[first]["label"]) or f"phase {len(phases) + 1}"
        phase = Phase(label, first, following and following - 1, "")
        cited = [shown[number - 1] for number in told[first]["key_moments"]]
        if moments := _moments(phase, cited) or _moments(phase, notes):
            phases.append(replace(phase, moments=moments))
    # A phase with no line of the story in it is dropped, and the one before goes on.
    ends = [*(each.first - 1 for each in phases[1:]), None]
    return Arc(
        _plain(axis["name"]).replace(" towards ", " to "),
        (_plain(axis["start_pole"]), _plain(axis["end_pole"])),
        axis["direction"],
        tuple(replace(p, last=end) for p, end in zip(phases, ends, strict=False)),
        axis["target"],
    )


def _moments(phase: Phase, notes: Sequence[Note]) -> tuple[SourceLine, ...]:
    within = sorted(
        (note for note in notes if phase.covers(note.chapter)), key=lambda n: -n.weight
    )
    return tuple(dict.fromkeys(note.line for note in within))[:LINES_KEPT]


def _plain(text: str) -> str:
    """Take out the signs that part a section's docstring."""
    return text.translate(str.maketrans("", "", "“”:()")).strip(" .")
