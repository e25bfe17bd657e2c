"""Draft a probe's situation and its references, and have each one checked."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from storyc.evaluate.probes.probe import Probe, ProbeKind, Reference
from storyc.evaluate.probes.schemas import (
    Asker,
    Guess,
    Plan,
    Response,
    Scenario,
    Values,
    YesOrNo,
)
from storyc.evaluate.probes.subject import ProbedCharacter
from storyc.learn.arcs.arcs import Arc

UNREAD = "The judge's reply could not be read."
# Enough of a chapter to show its setting, or of a character to show their voice.
_SETTING_CHARACTERS = 1200
_VOICE_LINES = 6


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

    def plans(self, arcs: Sequence[Arc]) -> dict[Arc, Plan | None]:
        """Find, for each arc, a decision on which its phases differ."""
        plans = self.writer.ask("plan", Plan, ({"arc": arc} for arc in arcs))
        return dict(zip(arcs, plans, strict=True))

    def probe(self, slot: Slot, plan: Plan) -> Probe | None:
        """Return the probe with its faults marked, or None if none was drafted."""
        about = {
            "slot": slot,
            "plan": plan,
            "setting": self.subject.chapters[slot.chapter][:_SETTING_CHARACTERS],
        }
        [situation] = self.writer.ask("situation", Scenario, [about])
        if situation is None:
            return None
        about["situation"] = situation
        [verdict] = self.judge.ask("sound", YesOrNo, [about])
        fault = _fault(verdict, "It does not keep to its passage or setting.")
        return Probe(
            kind=slot.kind,
            axis=slot.arc.axis,
            target=slot.arc.target,
            decision=plan.decision,
            passage=slot.passage,
            scenario=situation.scenario,
            question=situation.question,
            fault=fault,
            references=() if fault else self._references(slot, plan, situation),
        )

    def _references(
        self, slot: Slot, plan: Plan, situation: Scenario
    ) -> tuple[Reference, ...]:
        briefs = list(self._briefs(slot, plan, situation))
        found = {
            place: Reference(
                phase=phase.label,
                description=phase.description,
                chapter=self._query_chapter(slot, place),
            )
            for place, phase in enumerate(slot.arc.phases)
        }
        # A failure is redone once.
        for _ in range(2):
            due = [place for place, each in found.items() if not each.available]
            asked = ({**briefs[place], "last": found[place]} for place in due)
            responses = self.writer.ask("reference", Response, asked)
            written = {p: r for p, r in zip(due, responses, strict=True) if r}
            for place, fault in self._faults(written, briefs).items():
                update = {**written[place].model_dump(), "fault": fault}
                found[place] = found[place].model_copy(update=update)
            for place in due:
                if not found[place].action:
                    update = {"fault": "The writer's reply could not be read."}
                    found[place] = found[place].model_copy(update=update)
        neighbours = list(pairwise(p for p, each in found.items() if each.available))
        pairs = ({"pair": [found[a], found[b]]} for a, b in neighbours)
        verdicts = self.judge.ask("alike", YesOrNo, pairs)
        for (_, place), verdict in zip(neighbours, verdicts, strict=True):
            alike = verdict.answer if verdict else None
            found[place] = found[place].model_copy(update={"like_previous": alike})
        return tuple(found.values())

    def _briefs(self, slot: Slot, plan: Plan, situation: Scenario) -> Iterator[Values]:
        stages = plan.life_stages
        for place, phase in enumerate(slot.arc.phases):
            chapter = self._query_chapter(slot, place)
            yield {
                "slot": slot,
                "plan": plan,
                "situation": situation,
                "phase": phase,
                "stage": stages[place] if place < len(stages) else "",
                "real": (
                    slot.passage[-1] if slot.passage and place == slot.place else ""
                ),
                "voice": self._voice(chapter),
            }

    def _faults(
        self, responses: dict[int, Response], briefs: Sequence[Values]
    ) -> dict[int, str]:
        shown = [{**briefs[place], "response": r} for place, r in responses.items()]
        voices = self.judge.ask("voice", YesOrNo, shown)
        guesses = self.judge.ask("blind", Guess, shown)
        return {
            place: _fault(voice, "It is not in the character's voice.")
            or _misplaced(guess, place)
            for place, voice, guess in zip(responses, voices, guesses, strict=True)
        }

    def _query_chapter(self, slot: Slot, place: int) -> int:
        if place == slot.place:
            return slot.chapter
        return self.subject.middle_of(slot.arc.phases[place])

    def _voice(self, chapter: int) -> list[str]:
        return [
            action.text
            for action in self.subject.story.actions
            if self.subject.name in action.performers
            and self.subject.numbers[action.chapter] <= chapter
        ][-_VOICE_LINES:]


def _fault(verdict: YesOrNo | None, fault: str) -> str:
    if verdict is None:
        return UNREAD
    return "" if verdict.answer else f"{fault} {verdict.reason}".strip()


def _misplaced(guess: Guess | None, place: int) -> str:
    if guess is None:
        return UNREAD
    if guess.phase == place + 1:
        return ""
    return f"A blind judge took it for phase {guess.phase}, not phase {place + 1}."
