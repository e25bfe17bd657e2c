"""Arcs with a model, in five rounds: notes, axes, reconciliation, critics and words."""

from __future__ import annotations

from functools import partial

from storyc.learn.arcs.arcs import Arc
from storyc.learn.arcs.drafts import approved, drafts_from, reconciled
from storyc.learn.arcs.reading import STREAMS, notes_on, part_of
from storyc.learn.arcs.wording import worded
from storyc.learn.frontend import Inputs
from storyc.llm import Chat, together


def modelled_arcs(inputs: Inputs, chat: Chat) -> tuple[tuple[Arc, ...], str]:
    """Return the arcs that two critics approve, and a sentence on how they came."""
    part = part_of(inputs)
    notes = notes_on(part, inputs, chat)
    streams = ([note for note in notes if note.stream == each] for each in STREAMS)
    found = together(partial(drafts_from, each, inputs, chat) for each in streams)
    drafts = [draft for each in found for draft in each]
    kept = reconciled(drafts, inputs.name, chat)
    passed = approved(kept, part, inputs.name, chat)
    account = (
        f"Axes from the model: {len(drafts)} proposed, {len(kept)} left after "
        f"reconciliation, {len(passed)} approved by the critics."
    )
    if doubtful := [each.title for each in passed if each.borderline]:
        account += f" Borderline, so worth a look: {', '.join(doubtful)}."
    return tuple(worded(passed, part, inputs, chat)), account
