"""Arcs with a model: two streams, their axes, reconciliation and three critics."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from storyc.learn.arcs.arcs import Arc, Phase
from storyc.learn.arcs.drafts import drafts_from, reconciled
from storyc.learn.arcs.streams import LONGEST_LINE, event_stream, state_stream
from storyc.learn.frontend import Inputs
from storyc.learn.reach import Reaches
from storyc.llm import Chat, render, together
from storyc.llm.schemas import FLAG, checked, fields, words

CRITICS = ("structuralist", "psychological", "historical-cultural")
APPROVALS = 2
# A shorter piece of a line could be found anywhere.
_FEWEST_WORDS = 4
_REPLY_TOKENS = 300
_VERDICT = fields(evidence=words(LONGEST_LINE), reason=words(240), approve=FLAG)
_STANDING = fields(description=words(400))
_HINT = re.compile(
    r"\b(?:at first|initially|eventually|ultimately|later|soon|for now|yet|until|still"
    r"|one day|someday|in the end|so far|about to|going to|destined|(?-i:will))\b"
    r"|['’]ll\b",
    re.IGNORECASE,
)


def modelled_arcs(inputs: Inputs, chat: Chat) -> tuple[tuple[Arc, ...], str]:
    """Return the arcs that two critics approve, and a sentence on how they came."""
    events, states = together(
        [
            lambda: drafts_from("events", event_stream(inputs, chat), inputs, chat),
            lambda: drafts_from("states", state_stream(inputs, chat), inputs, chat),
        ]
    )
    drafts = [*events, *states]
    kept = reconciled(drafts, inputs.name, chat)
    votes = together(partial(_approvals, each.arc, inputs, chat) for each in kept)
    approved = [d for d, count in zip(kept, votes, strict=True) if count >= APPROVALS]
    debuts = Reaches(inputs.story)
    arcs = together(
        partial(_described, each.arc, inputs.name, chat, debuts) for each in approved
    )
    account = (
        f"Axes from the model: {len(drafts)} proposed, {len(kept)} left after "
        f"reconciliation, {len(approved)} approved by the critics."
    )
    if doubtful := [each.arc.title for each in approved if each.borderline]:
        account += f" Borderline, so worth a look: {', '.join(doubtful)}."
    return tuple(arc for arc in arcs if len(arc.phases) > 1), account


def _approvals(arc: Arc, inputs: Inputs, chat: Chat) -> int:
    """Count the critics who approve, and who quote something that the story says."""
    values = {"name": inputs.name, "arc": arc, "longest": LONGEST_LINE}
    prompts = [
        render("arc_critic", _VERDICT, _REPLY_TOKENS, critic=critic, **values)
        for critic in CRITICS
    ]
    lines = [_bare(action.text) for action in inputs.story.actions]
    lines += [_bare(action.in_scene) for action in inputs.story.actions]
    return sum(
        verdict["approve"] and _is_in(_bare(verdict["evidence"]), lines)
        for verdict in chat.ask_all(prompts, partial(checked, _VERDICT))
    )


def _is_in(quote: str, lines: Sequence[str]) -> bool:
    if len(quote.split()) < _FEWEST_WORDS:
        return bool(quote) and quote in lines
    return any(quote in line for line in lines)


def _bare(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.casefold()))


def _described(arc: Arc, name: str, chat: Chat, debuts: Reaches) -> Arc:
    """Word each phase in a request of its own, which knows nothing of the others."""
    met = debuts.of_words(arc.target).chapter
    phases = [
        replace(phase, first=max(phase.first, met))
        for phase in arc.phases
        if phase.last is None or phase.last >= met
    ]
    values = {"name": name, "target": arc.target, "longest": LONGEST_LINE}
    prompts = [
        render("arc_phase", _STANDING, _REPLY_TOKENS, phase=phase, **values)
        for phase in phases
    ]
    replies = chat.ask_all(prompts, partial(checked, _STANDING))
    worded = (
        replace(
            phase, description=_safe(reply["description"], phase, arc, name, debuts)
        )
        for phase, reply in zip(phases, replies, strict=True)
    )
    return replace(arc, phases=tuple(each for each in worded if each.description))


def _safe(text: str, phase: Phase, arc: Arc, name: str, debuts: Reaches) -> str:
    """Keep the sentences that neither look ahead nor name what is yet to appear."""
    known = max(phase.first, debuts.of_words(name).chapter)

    def is_safe(sentence: str) -> bool:
        return not _HINT.search(sentence) and debuts.of_words(sentence).chapter <= known

    towards = f" towards {arc.target}" if arc.target else ""
    by_label = f"{name}'s stance{towards}: {phase.label}."
    sentences = re.split(r"(?<=[.!?])(?<!Mr\.)(?<!Mrs\.)(?<!Dr\.) ", text)
    return " ".join(filter(is_safe, sentences)) or by_label * is_safe(by_label)
