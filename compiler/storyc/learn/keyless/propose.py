"""Candidate rules from the lexicon and from the story's own people."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from storyc.learn.decision_tree.grow import Site
from storyc.learn.keyless.behaviour import Behaviour, Sort
from storyc.learn.keyless.borrow import cast_support
from storyc.learn.keyless.evidence import sentence
from storyc.learn.keyless.record import Record
from storyc.learn.keyless.traits import UNTELLING
from storyc.models.conditions import Condition, Kind

PERSONALITY = "Personality"

# With fewer scenes or sure showings than this, there is nothing to test.
FEWEST_SCENES = 4
FEWEST_SHOWN = 2


@dataclass(frozen=True)
class Candidate:
    """A guess: when the condition gets this answer, the behaviour follows."""

    condition: Condition
    answer: bool
    behaviour: Behaviour
    statement: str
    weight: float
    """Its share of the allowance for false discoveries."""


@dataclass(frozen=True)
class LexiconProposer:
    """Pairs each condition that occurs with each behaviour that the character shows.

    It never looks at which scene goes with which of the character's own actions, so
    the judge's tests stay valid.
    """

    record: Record
    peers: Sequence[Record]
    people: Sequence[str]

    @property
    def topics(self) -> list[str]:
        """The trees to grow."""
        return list(self._by_topic)

    def propose(self, site: Site) -> list[Candidate]:
        """Return the candidates that the site has enough scenes to test."""
        here = self.record.mask(site.rows)
        asked = {question.text for question, _ in site.path}
        pool = self._by_topic[site.topic]
        common = {
            behaviour
            for behaviour in {each.behaviour for each in pool}
            if (self.record.shows(behaviour) & here).sum() >= FEWEST_SHOWN
        }
        open_gates = {
            (condition, answer)
            for condition, answer in {(each.condition, each.answer) for each in pool}
            if (self.record.where(condition, answer) & here).sum() >= FEWEST_SCENES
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
        names = (name for name in lexicon.moves if name not in UNTELLING)
        moves = self._shown([Behaviour(Sort.MOVE, name) for name in names])
        return {
            PERSONALITY: list(self._reactions(moves)),
            **{f"With {who}": list(self._relation(who, moves)) for who in self.people},
        }

    def _shown(self, behaviours: Sequence[Behaviour]) -> list[Behaviour]:
        return [b for b in behaviours if self.record.shows(b).sum() >= FEWEST_SHOWN]

    def _gates(self) -> Iterator[tuple[Condition, bool]]:
        name, lexicon = self.record.name, self.record.lexicon
        for move in lexicon.moves.values():
            yield Condition(Kind.MOVE, move.name), True
            if move.at:
                yield Condition(Kind.MOVE_AT, move.name, name), True
        for situation in lexicon.situations:
            yield Condition(Kind.SITUATION, situation), True

    def _reactions(self, behaviours: Sequence[Behaviour]) -> Iterator[Candidate]:
        if not behaviours:
            return
        gates = [
            g for g in self._gates() if self.record.where(*g).sum() >= FEWEST_SCENES
        ]
        support = cast_support(self.record.name, self.peers, gates, behaviours)
        for (condition, answer), boosts in zip(gates, support, strict=True):
            for behaviour, boost in zip(behaviours, boosts, strict=True):
                if does := self._response(condition, behaviour):
                    yield self._candidate(condition, answer, behaviour, does, boost)

    def _response(self, condition: Condition, behaviour: Behaviour) -> str:
        """Word the behaviour as a response, if the lexicon knows it for one.

        Any other pair that passes the tests reads as a coincidence, and mostly is one.
        """
        lexicon = self.record.lexicon
        move = lexicon.moves[behaviour.entry]
        if condition.kind is Kind.SITUATION:
            invited = set(lexicon.situations[condition.entry].invites)
            return move.does if move.covers & invited else ""
        trigger = lexicon.moves[condition.entry]
        return (
            "" if move.covers & trigger.covers else trigger.replies.get(move.name, "")
        )

    def _relation(self, who: str, moves: Sequence[Behaviour]) -> Iterator[Candidate]:
        for behaviour in moves:
            if toward := self.record.lexicon.moves[behaviour.entry].toward:
                does, aimed = toward.replace("{whom}", who), replace(
                    behaviour, about=who
                )
                for kind in (Kind.PRESENT, Kind.ACTED_LAST):
                    yield self._candidate(
                        Condition(kind, who=who), True, aimed, does, 1
                    )

    def _candidate(
        self,
        condition: Condition,
        answer: bool,
        behaviour: Behaviour,
        does: str,
        weight: float,
    ) -> Candidate:
        statement = sentence(self.record.name, f"tends to {does}")
        return Candidate(condition, answer, behaviour, statement, weight)
