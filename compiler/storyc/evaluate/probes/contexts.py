"""What an actor is told besides the probe. None of it lies past the query chapter."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property, partial

from storyc.evaluate.probes.asker import Asker, Values
from storyc.evaluate.probes.probe import Probe
from storyc.evaluate.probes.subject import ProbedCharacter
from storyc.llm import together
from storyc.llm.schemas import FLAG, fields, words
from storyc.nlp.similarity import Similarity

# As in the published method.
SUMMARISED_CHAPTERS = 5
PASSAGES = 6
PASSAGE_CHARACTERS = 1800
OVERLAP_CHARACTERS = 300
# A longer chapter is summarised in parts, so as to fit a context of 4,096 tokens.
_SUMMARISED_CHARACTERS = 10_000
_SUMMARY = fields(summary=words(800))
_PLACING = fields(happened=FLAG, present=FLAG)


class Mode(StrEnum):
    """The six ways to give context, and then the two controls."""

    VANILLA = "vanilla"
    SUMMARY = "summary"
    RAG = "rag"
    LIFECHOICE = "lifechoice"
    TIMECHARA = "timechara"
    ARC = "arc"
    MIXED_ARC = "mixed-arc"
    ARC_HINT = "arc-hint"


CONTROLS = (Mode.MIXED_ARC, Mode.ARC_HINT)


@dataclass(frozen=True)
class PhaseSoFar:
    """A phase, as far as it has been lived."""

    first: int
    label: str
    description: str
    moments: Sequence[str]


@dataclass(frozen=True)
class ArcSoFar:
    """An arc without its name, its end, or any sign that more is to come."""

    target: str
    start: str
    steps: Sequence[PhaseSoFar]


@dataclass(frozen=True)
class Context:
    """What one mode gives for one probe at one chapter."""

    summaries: Sequence[str] = ()
    passages: Sequence[str] = ()
    future: bool = False
    absent: bool = False
    arcs: Sequence[ArcSoFar] = ()
    hint: Sequence[str] = ()
    """An axis and a phase's label."""


def for_actor(probe: Probe, chapter: int, context: Context) -> Values:
    """Return the values of the actor's prompt."""
    return {"probe": probe, "chapter": chapter, "context": context}


def arc_context(subject: ProbedCharacter, chapter: int) -> Context:
    """Return all of a character's arcs as they stand in a chapter."""
    arcs = []
    for arc in subject.arcs:
        steps = [
            PhaseSoFar(
                p.first, p.label, p.description, subject.moments_until(p, chapter)
            )
            for p in arc.phases
            if p.first <= chapter
        ]
        if steps:
            arcs.append(ArcSoFar(arc.target, arc.poles[0], steps))
    return Context(arcs=arcs)


@dataclass(frozen=True)
class Contexts:
    """Builds contexts. `reader` writes the summaries and the warnings."""

    subject: ProbedCharacter
    other: ProbedCharacter | None
    reader: Asker

    def given(self, mode: Mode, probe: Probe, chapter: int) -> Context | None:
        """Return a mode's context, or None if a reply that it needs cannot be read."""
        query = f"{probe.scenario} {probe.question}"
        match mode:
            case Mode.VANILLA:
                return Context()
            case Mode.SUMMARY:
                return self._summarised(chapter)
            case Mode.RAG:
                return Context(passages=self._nearest(query, chapter))
            case Mode.LIFECHOICE:
                if (told := self._summarised(chapter)) is None:
                    return None
                # The encoder reads only the start of a long query.
                query = " ".join([query, *reversed(told.summaries)])
                return replace(told, passages=self._nearest(query, chapter))
            case Mode.TIMECHARA:
                return self._warned(probe, self._nearest(query, chapter))
            case Mode.ARC:
                return arc_context(self.subject, chapter)
            case Mode.MIXED_ARC:
                assert self.other
                return arc_context(self.other, chapter)
            case Mode.ARC_HINT:
                phase = next(r.phase for r in probe.available if r.chapter == chapter)
                return Context(hint=(probe.axis, phase))

    def _summarised(self, chapter: int) -> Context | None:
        first = max(1, chapter - SUMMARISED_CHAPTERS + 1)
        parts = [
            {"text": part}
            for number in range(first, chapter + 1)
            for part in _cut(self.subject.chapters[number], _SUMMARISED_CHARACTERS, 0)
        ]
        replies = together(
            partial(self.reader.ask, "summary", _SUMMARY, x) for x in parts
        )
        summaries = [reply["summary"] for reply in replies if reply]
        return Context(summaries=summaries) if len(summaries) == len(parts) else None

    def _nearest(self, query: str, chapter: int) -> list[str]:
        # Cut by chapter, so that no passage runs over into the next.
        passages = [
            passage
            for number in range(1, chapter + 1)
            for passage in _cut(
                self.subject.chapters[number], PASSAGE_CHARACTERS, OVERLAP_CHARACTERS
            )
        ]
        vectors = self._similarity.vectors([query, *passages])
        best = (-vectors[1:] @ vectors[0]).argsort(kind="stable")[:PASSAGES]
        return [passages[index] for index in sorted(best)]

    def _warned(self, probe: Probe, passages: Sequence[str]) -> Context | None:
        about = {"probe": probe, "passages": passages}
        if not (found := self.reader.ask("when", _PLACING, about)):
            return None
        return Context(future=not found["happened"], absent=not found["present"])

    @cached_property
    def _similarity(self) -> Similarity:
        return Similarity()


def _cut(text: str, size: int, overlap: int) -> list[str]:
    starts = range(0, max(len(text) - overlap, 1), size - overlap)
    return [text[start : start + size] for start in starts]
