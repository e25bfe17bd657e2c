"""Candidate rules from the lexicon and from the story's own people and subjects."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from storyc.learn.decision_tree.grow import Site
from storyc.learn.keyless.record import Behaviour, Record
from storyc.models.conditions import Condition, Kind

PERSONALITY = "Personality"
VOICE = "Voice"

# A candidate's share of the allowance for false discoveries. Pairs that the lexicon
# expects need less evidence, and a surprising habit can still earn its place.
EXPECTED = 1.0
UNEXPECTED = 0.05
# A pattern that the rest of the cast shows is likelier to be real for this character.
CAST_BOOST = 10.0
CAST_Z = 2.0
# Fewer showings than this are an anecdote, whatever the test says.
FEWEST_SHOWN = 3


def relation_topic(other: str) -> str:
    """Name the tree of how the character behaves with this person."""
    return f"With {other}"


@dataclass(frozen=True)
class Candidate:
    """A guess: when the condition gets this answer, the behaviour follows."""

    condition: Condition
    answer: bool
    behaviour: Behaviour
    statement: str
    weight: float


@dataclass(frozen=True)
class LexiconProposer:
    """Pairs each condition that occurs with each behaviour that the character shows.

    It never looks at which scene goes with which of the character's own actions, so
    the judge's tests stay valid.
    """

    record: Record
    peers: Sequence[Record]
    people: Sequence[str]
    subjects: Sequence[str]

    @property
    def topics(self) -> list[str]:
        """The trees to grow."""
        return list(self._by_topic)

    def propose(self, site: Site) -> list[Candidate]:
        """Return the candidates that the site has enough scenes to test."""
        here = self.record.mask(site.rows)
        asked = {question.text for question, _ in site.path}
        pool = self._by_topic[site.topic]
        if site.path and site.topic not in (PERSONALITY, VOICE):
            pool = pool + self._within_relation(site.topic)
        common = {
            behaviour
            for behaviour in {each.behaviour for each in pool}
            if (self.record.shows(behaviour) & here).sum() >= FEWEST_SHOWN
        }
        open_gates = {
            (condition, answer)
            for condition, answer in {(each.condition, each.answer) for each in pool}
            if (self.record.where(condition, answer) & here).sum() >= FEWEST_SHOWN
            and condition.wording(self.record.lexicon).question not in asked
        }
        return [
            each
            for each in pool
            if each.behaviour in common
            and (each.condition, each.answer) in open_gates
            and each.statement not in site.said
            and (not site.otherwise or each.statement in site.otherwise)
        ]

    @cached_property
    def _by_topic(self) -> dict[str, list[Candidate]]:
        lexicon = self.record.lexicon
        moves = self._shown([Behaviour(name) for name in lexicon.moves])
        manners = self._shown(
            [Behaviour(name, manner=True) for name in lexicon.manners]
        )
        return {
            PERSONALITY: self._with_cast(list(self._reactions(moves))),
            VOICE: self._with_cast(list(self._reactions(manners))),
            **{
                relation_topic(other): list(self._relation(other, moves + manners))
                for other in self.people
            },
        }

    def _within_relation(self, topic: str) -> list[Candidate]:
        return []

    def _shown(self, behaviours: Sequence[Behaviour]) -> list[Behaviour]:
        return [b for b in behaviours if self.record.shows(b).sum() >= FEWEST_SHOWN]

    def _gates(self) -> Iterator[tuple[Condition, bool]]:
        name, lexicon = self.record.name, self.record.lexicon
        for move in lexicon.moves.values():
            yield Condition(Kind.MOVE, move.name), True
            yield Condition(Kind.MOVE_BY, move.name, name), True
            if move.at:
                yield Condition(Kind.MOVE_AT, move.name, name), True
        for situation in lexicon.situations:
            yield Condition(Kind.SITUATION, situation), True
        yield Condition(Kind.NAMED, who=name), True
        yield Condition(Kind.TOOK_PART, who=name), False
        yield Condition(Kind.ACTED_LAST, who=name), False
        for subject in self.subjects:
            yield Condition(Kind.SUBJECT, who=subject), True

    def _reactions(self, behaviours: Sequence[Behaviour]) -> Iterator[Candidate]:
        for condition, answer in self._gates():
            if self.record.where(condition, answer).sum() >= FEWEST_SHOWN:
                for behaviour in behaviours:
                    does, weight = self._response(condition, behaviour)
                    yield self._candidate(condition, answer, behaviour, does, weight)

    def _response(
        self, condition: Condition, behaviour: Behaviour
    ) -> tuple[str, float]:
        """Word the behaviour as a response to the condition, and weigh the pair."""
        lexicon = self.record.lexicon
        if behaviour.manner:
            return lexicon.manners[behaviour.entry].does, UNEXPECTED
        move = lexicon.moves[behaviour.entry]
        expected: set[str] = set()
        if condition.kind is Kind.SITUATION:
            expected = set(lexicon.situations[condition.entry].invites)
        elif condition.kind in (Kind.MOVE, Kind.MOVE_AT):
            trigger = lexicon.moves[condition.entry]
            if move.name in trigger.replies and condition.kind is Kind.MOVE_AT:
                return trigger.replies[move.name], EXPECTED
            expected = {r for m in trigger.covers for r in lexicon.moves[m].replies}
        return move.does, EXPECTED if move.covers & expected else UNEXPECTED

    def _relation(
        self, other: str, behaviours: Sequence[Behaviour]
    ) -> Iterator[Candidate]:
        lexicon = self.record.lexicon
        present = Condition(Kind.PRESENT, who=other)
        last = Condition(Kind.ACTED_LAST, who=other)
        for behaviour in behaviours:
            if behaviour.manner:
                does = lexicon.manners[behaviour.entry].does
                yield self._candidate(
                    last, True, behaviour, f"{does} when answering {other}", 0.3
                )
                continue
            move = lexicon.moves[behaviour.entry]
            around = f"{move.does} around {other}"
            yield self._candidate(present, True, behaviour, around, EXPECTED)
            yield self._candidate(last, True, behaviour, around, EXPECTED)
            yield self._candidate(
                present, False, behaviour, f"{move.does} away from {other}", 0.3
            )
            if move.toward:
                aimed = replace(behaviour, whom=other)
                toward = move.toward.replace("{whom}", other)
                yield self._candidate(present, True, aimed, toward, EXPECTED)
                yield self._candidate(last, True, aimed, toward, EXPECTED)

    def _candidate(
        self,
        condition: Condition,
        answer: bool,
        behaviour: Behaviour,
        does: str,
        weight: float,
    ) -> Candidate:
        statement = f"{self.record.name} tends to {does}."
        return Candidate(condition, answer, behaviour, statement, weight)

    def _with_cast(self, candidates: list[Candidate]) -> list[Candidate]:
        """Weigh up what the other characters show too (a Mantel-Haenszel score)."""
        gates = list(dict.fromkeys((c.condition, c.answer) for c in candidates))
        behaviours = list(dict.fromkeys(c.behaviour for c in candidates))
        if not candidates:
            return []
        excess = np.zeros((len(gates), len(behaviours)))
        variance = np.ones_like(excess)
        for peer in self.peers:
            fired = np.array(
                [peer.where(self._for(peer, gate), answer) for gate, answer in gates],
                dtype=float,
            )
            shown = np.array([peer.shows(each) for each in behaviours], dtype=float)
            excess += fired @ (shown - shown.mean(axis=1, keepdims=True)).T
            variance += len(peer) * np.outer(fired.var(axis=1), shown.var(axis=1))
        # Candidates come gate by gate, each with every behaviour.
        shared = (excess / np.sqrt(variance)).ravel() >= CAST_Z
        return [
            replace(each, weight=each.weight * CAST_BOOST) if boost else each
            for each, boost in zip(candidates, shared, strict=True)
        ]

    def _for(self, peer: Record, condition: Condition) -> Condition:
        own = condition.who == self.record.name
        return replace(condition, who=peer.name) if own else condition
