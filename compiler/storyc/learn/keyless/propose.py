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
from storyc.models.conditions import Condition, Kind

PERSONALITY = "Personality"

# A candidate's share of the allowance for false discoveries. Pairs that the lexicon
# expects need less evidence, and a surprising habit can still earn its place.
EXPECTED = 1.0
UNEXPECTED = 0.03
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
        moves = self._shown([Behaviour(Sort.MOVE, name) for name in lexicon.moves])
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
            yield Condition(Kind.MOVE_LATELY, move.name), True
            if move.at:
                yield Condition(Kind.MOVE_AT, move.name, name), True
        for situation in lexicon.situations:
            yield Condition(Kind.SITUATION, situation), True
        yield Condition(Kind.NAMED, who=name), True
        yield Condition(Kind.TOOK_PART, who=name), False

    def _reactions(self, behaviours: Sequence[Behaviour]) -> Iterator[Candidate]:
        if not behaviours:
            return
        gates = [
            g for g in self._gates() if self.record.where(*g).sum() >= FEWEST_SCENES
        ]
        support = cast_support(self.record.name, self.peers, gates, behaviours)
        for (condition, answer), boosts in zip(gates, support, strict=True):
            for behaviour, boost in zip(behaviours, boosts, strict=True):
                if self._echoes(condition, behaviour):
                    continue
                does, weight = self._response(condition, behaviour)
                yield self._candidate(
                    condition, answer, behaviour, does, weight * boost
                )

    def _echoes(self, condition: Condition, behaviour: Behaviour) -> bool:
        """Whether it says only that what is going on goes on."""
        asked = Behaviour(Sort.MOVE, condition.entry)
        is_move = condition.kind in (Kind.MOVE, Kind.MOVE_LATELY)
        return is_move and asked.overlaps(behaviour, self.record.lexicon)

    def _response(
        self, condition: Condition, behaviour: Behaviour
    ) -> tuple[str, float]:
        """Word the behaviour as a response to the condition, and weigh the pair."""
        lexicon = self.record.lexicon
        move = lexicon.moves[behaviour.entry]
        expected: set[str] = set()
        if condition.kind is Kind.SITUATION:
            expected = set(lexicon.situations[condition.entry].invites)
        elif condition.entry:
            trigger = lexicon.moves[condition.entry]
            if move.name in trigger.replies and condition.kind is not Kind.MOVE_LATELY:
                return trigger.replies[move.name], EXPECTED
            expected = {r for m in trigger.covers for r in lexicon.moves[m].replies}
        else:
            expected = set(move.covers)
        return move.does, EXPECTED if move.covers & expected else UNEXPECTED

    def _relation(self, who: str, moves: Sequence[Behaviour]) -> Iterator[Candidate]:
        present = Condition(Kind.PRESENT, who=who)
        last = Condition(Kind.ACTED_LAST, who=who)
        for behaviour in moves:
            move = self.record.lexicon.moves[behaviour.entry]
            around, away = f"{move.does} around {who}", f"{move.does} away from {who}"
            yield self._candidate(present, True, behaviour, around, UNEXPECTED)
            yield self._candidate(present, False, behaviour, away, UNEXPECTED)
            if move.toward:
                toward = move.toward.replace("{whom}", who)
                aimed = replace(behaviour, about=who)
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
        statement = sentence(self.record.name, f"tends to {does}")
        return Candidate(condition, answer, behaviour, statement, weight)
