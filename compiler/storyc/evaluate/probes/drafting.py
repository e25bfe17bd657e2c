"""Draft a probe with a reference for each phase, and have a blind judge check it."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from storyc.evaluate.probes.asker import REPLY_TOKENS, Answer, Asker, Values
from storyc.evaluate.probes.probe import Probe, ProbeKind, Reference
from storyc.evaluate.probes.subject import ProbedCharacter
from storyc.learn.arcs.arcs import Arc
from storyc.llm.schemas import FLAG, NUMBER, fields, listed, words

UNREAD = "The judge's reply could not be read."
# Enough of a chapter to show its setting, or of a character to show their voice.
_SETTING_CHARACTERS = 1200
_VOICE_LINES = 6
# A weak model may give a field's name for its content.
_SHORTEST_SCENARIO = 20
_SENTENCE = words(500)
_RESPONSE = fields(thought=_SENTENCE, action=_SENTENCE, speech=_SENTENCE)
_PLACING = fields(in_voice=FLAG, phase=NUMBER, like=NUMBER)


@dataclass(frozen=True)
class Slot:
    """A probe to be made: one kind, from one phase of an arc."""

    arc: Arc
    place: int
    kind: ProbeKind
    chapter: int
    passage: tuple[str, ...] = ()


@dataclass(frozen=True)
class Drafter:
    """Makes probes with a writer, and validates them with a judge."""

    subject: ProbedCharacter
    writer: Asker
    judge: Asker

    def plan(self, arc: Arc) -> Answer | None:
        """Find a decision on which the arc's phases differ."""
        stages = listed(_SENTENCE, len(arc.phases))
        shape = fields(decision=_SENTENCE, timeless_axis=_SENTENCE, life_stages=stages)
        return self.writer.ask("plan", shape, {"arc": arc})

    def probe(self, slot: Slot, plan: Answer) -> Probe | None:
        """Return the probe with its faults marked, or None if none was drafted."""
        phases = slot.arc.phases
        chapters = [self.subject.middle_of(phase) for phase in phases]
        chapters[slot.place] = slot.chapter
        about = {
            "slot": slot,
            "plan": plan,
            "setting": self.subject.chapters[slot.chapter][:_SETTING_CHARACTERS],
            "voices": [self._voice(chapter) for chapter in chapters],
        }
        first = self._tried(slot, plan, chapters, {**about, "last": None})
        if not first or len(first.available) == len(phases) or first.fault == UNREAD:
            return first
        # A failure is redone once.
        second = self._tried(slot, plan, chapters, {**about, "last": first})
        return max(first, second or first, key=lambda each: len(each.available))

    def _tried(
        self, slot: Slot, plan: Answer, chapters: Sequence[int], about: Values
    ) -> Probe | None:
        count = len(chapters)

        def fault(draft: Answer) -> str:
            if len(draft["scenario"]) < _SHORTEST_SCENARIO or not draft["question"]:
                return "write a whole scenario, and a question"
            whole = [x for x in draft["responses"] if x["thought"] and x["action"]]
            return "" if len(whole) == count else f"write {count} whole responses"

        shape = fields(
            scenario=words(1000), question=_SENTENCE, responses=listed(_RESPONSE, count)
        )
        tokens = REPLY_TOKENS * (count + 1)
        if not (draft := self.writer.ask("draft", shape, about, fault, tokens)):
            return None
        order = random.Random(draft["scenario"]).sample(range(count), count)
        verdict = self.judge.ask(
            "check",
            fields(reason=_SENTENCE, sound=FLAG, responses=listed(_PLACING, count)),
            {**about, "draft": draft, "shown": [draft["responses"][x] for x in order]},
            lambda x: "" if len(x["responses"]) == count else "judge every response",
        )
        references = [
            Reference(phase=phase.label, description=phase.description, chapter=at, **x)
            for phase, at, x in zip(
                slot.arc.phases, chapters, draft["responses"], strict=True
            )
        ]
        return Probe(
            kind=slot.kind,
            axis=slot.arc.axis,
            target=slot.arc.target,
            decision=plan["decision"],
            passage=slot.passage,
            scenario=draft["scenario"],
            question=draft["question"],
            fault=_unsound(verdict),
            references=tuple(
                _marked(references, order, verdict) if verdict else references
            ),
        )

    def _voice(self, chapter: int) -> list[str]:
        return [
            action.text
            for action in self.subject.played
            if self.subject.name in action.performers
            and self.subject.numbers[action.chapter] <= chapter
        ][-_VOICE_LINES:]


def _unsound(verdict: Answer | None) -> str:
    if verdict is None:
        return UNREAD
    said = f"It does not keep to its passage or setting. {verdict['reason']}"
    return "" if verdict["sound"] else said.strip()


def _marked(
    references: Sequence[Reference], order: list[int], verdict: Answer
) -> Iterator[Reference]:
    """Give each reference the judge's findings, which are in the order shown."""
    found = dict(zip(order, verdict["responses"], strict=True))
    faults = [_fault(found[place], place) for place in range(len(references))]
    like = {(place, x["like"]) for place, x in found.items()}
    alike = {
        later
        for earlier, later in pairwise(n for n, x in enumerate(faults) if not x)
        for one, other in ((earlier, later), (later, earlier))
        if (one, order.index(other) + 1) in like
    }
    for place, each in enumerate(references):
        update = {"fault": faults[place], "like_previous": place in alike}
        yield each.model_copy(update=update)


def _fault(found: Answer, place: int) -> str:
    if not found["in_voice"]:
        return "It is not in the character's voice."
    if found["phase"] == place + 1:
        return ""
    return f"A blind judge took it for phase {found['phase']}, not phase {place + 1}."
