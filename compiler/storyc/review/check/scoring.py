"""Replaying a story through a module's rules, without running the module."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from storyc.errors import StorycError
from storyc.learn.keyless.behaviour import Behaviour
from storyc.learn.origins import Origin, part_of
from storyc.module.findings import Fault, Finding, quoted
from storyc.module.names import ENTRY
from storyc.nlp.lexicon import load_lexicon
from storyc.progress import Progress
from storyc.review.check.flow import Flow, Said
from storyc.review.check.logic import (
    AllOf,
    AnyOf,
    Opaque,
    Test,
    asks_in,
    guards_in,
    is_decidable,
    narrowed,
    passes,
)
from storyc.review.check.module import Module
from storyc.review.check.structure import gives_statements
from storyc.review.timeline import moments_of
from storyc.story import Pair, Storyline, find_character
from storyc.tree import Chance, Code, InState, Tally, nodes_of, rules_of
from storyc_runtime import NoCheckerError, check_scene
from storyc_runtime.words import subject_of

# The ways to a function multiply with each call in between.
_DEEPEST_CALL = 4


@dataclass(frozen=True)
class Score:
    """How one rule fares in the story."""

    line: int
    statement: str
    fired: int | None
    """None if it hangs on code that only running could decide."""
    shown: Tally | None
    """Among the firings, or a sample of them. None if there was nothing to judge."""


@dataclass(frozen=True)
class Scorecard:
    """How one module's rules fare in the story."""

    path: Path
    name: str
    scenes: int
    scores: tuple[Score, ...]


class Scorer:
    """Scores modules on one story, with the current checker."""

    def __init__(self, story: Storyline, progress: Progress) -> None:
        # Imported here, as numpy and scipy would double the time of a plain check.
        from storyc.review.check.evidence import Scales

        self._story = story
        self._progress = progress
        self._lexicon = load_lexicon()
        self._scales = Scales(story, self._lexicon, progress)

    def score(self, module: Module) -> tuple[Scorecard | None, list[Finding]]:
        """Return a module's scores, and the rules that the story speaks against."""
        path = module.source.path
        try:
            name = find_character(self._story, module.name)
        except StorycError as error:
            return None, [Finding(path, 1, 1, Fault.NOT_IN_STORY, str(error))]
        # No checker can answer for a story's first line, which has no scene.
        pairs = [pair for pair in self._story.pairs_for(name) if pair.scene]
        rules = list(_rules(module.flows))
        try:
            firings = self._firings(module, [test for _, test in rules], pairs)
        except NoCheckerError as error:
            raise StorycError(str(error)) from error
        behaviours, modelled = self._learned(module), _modelled(module)
        scores, findings = [], []
        for (said, test), fired in zip(rules, firings, strict=True):
            asked = [subject_of(ask.text) for ask in asks_in(test)]
            # Knowledge need not show in a line, and a subject's words are for players.
            if asked and all(asked):
                count = None if fired is None else len(fired)
                scores.append(Score(said.literal.lineno, said.text, count, None))
                continue
            score, fault = self._rule(
                module, name, said, test, pairs, fired, behaviours, modelled
            )
            scores.append(score)
            if fault:
                findings.append(module.source.finding(said.literal, *fault))
        return Scorecard(path, name, len(pairs), tuple(scores)), findings

    def _firings(
        self, module: Module, tests: Sequence[Test], pairs: Sequence[Pair]
    ) -> list[set[int] | None]:
        name, machine = module.name, module.character.machine
        nodes = nodes_of(machine.body if machine else ())
        # With no machine, it is the game that sets the state.
        knows_state = machine and not any(isinstance(node, Code) for node in nodes)

        def is_replayable(test: Test) -> bool:
            by_state = any(isinstance(guard, InState) for guard in guards_in(test))
            return is_decidable(test) and bool(knows_state or not by_state)

        firings = [set[int]() if is_replayable(test) else None for test in tests]
        moments = moments_of(module.character, self._story, pairs, self._progress)
        for row, moment in enumerate(moments):
            answer, holds = cache(partial(check_scene, moment.scene)), moment.holds
            for test, fired in zip(tests, firings, strict=True):
                if fired is not None and passes(test, answer, holds):
                    fired.add(row)
            self._progress(f"Replaying the scenes of {name!a}", row + 1, len(pairs))
        return firings

    def _learned(self, module: Module) -> dict[str, Behaviour]:
        """Return what each compiled statement says is done, where tags can count it."""
        learned = {}
        for rule in rules_of(module.compiled) if module.compiled else ():
            evidence = rule.statement.evidence
            key = evidence.behaviour if evidence else ""
            if behaviour := Behaviour.from_key(key, self._lexicon):
                learned[rule.statement.text] = behaviour
        return learned

    def _rule(
        self,
        module: Module,
        name: str,
        said: Said,
        test: Test,
        pairs: Sequence[Pair],
        fired: set[int] | None,
        learned: Mapping[str, Behaviour],
        modelled: set[str],
    ) -> tuple[Score, tuple[Fault, str] | None]:
        line, text = said.literal.lineno, said.text
        if fired is None:
            return Score(line, text, None, None), None
        gated = any(asks_in(test)) and bool(pairs)
        if not fired:
            never = (
                f"none of the {len(pairs)} scenes of {name} leads to {quoted(text)}. "
                "Loosen its question, or delete it."
            )
            # Many questions never leave the checker unsure, and that is no fault.
            by_luck = any(isinstance(guard, Chance) for guard in guards_in(test))
            faulty = gated and not by_luck and not _needs_doubt(test)
            return Score(line, text, 0, None), (
                (Fault.NEVER_FIRES, never) if faulty else None
            )

        here = [pair.action for row, pair in enumerate(pairs) if row in fired]
        elsewhere = [pair.action for row, pair in enumerate(pairs) if row not in fired]
        always = gated and not elsewhere
        elsewhere = elsewhere or [
            action
            for action in self._story.actions
            if action.performers and name not in action.performers
        ]
        behaviour = learned.get(text) or module.phrasebook.behaviour_of(
            module.name, text
        )
        if text in modelled:
            weighed = None
        elif behaviour:
            weighed = self._scales.by_tags(behaviour, here, elsewhere)
        else:
            weighed = self._scales.by_model(module.name, text, here, elsewhere)
        score = Score(line, text, len(fired), weighed.shown if weighed else None)
        if weighed and weighed.objection:
            return score, (
                Fault.CONTRADICTED,
                f"the story speaks against {quoted(text)}: {weighed.objection}. "
                "Reword it, or delete it.",
            )
        if always:
            return score, (
                Fault.ALWAYS_FIRES,
                f"all {len(pairs)} scenes of {name} lead to {quoted(text)}. Sharpen "
                "its question, or take the statement out of the `if`.",
            )
        return score, None


def _modelled(module: Module) -> set[str]:
    """Return what a language model has tested, which the NLI model would misjudge."""
    part = module.compiled and part_of(module.compiled, Origin.MODEL)
    return {rule.statement.text for rule in rules_of(part)} if part else set()


def _rules(flows: Mapping[str, Flow]) -> Iterator[tuple[Said, Test]]:
    """Yield each statement that can be reached, with all the tests that lead to it."""
    callers: dict[str, list[tuple[str, Test]]] = {name: [] for name in flows}
    for caller, flow in flows.items():
        for use, place in flow.names:
            if use.id in flows:
                plain = use in flow.given_the_scene
                way = AllOf(place.tests) if plain else Opaque()
                callers[use.id].append((caller, way))

    ways: dict[str, Test] = {ENTRY: AllOf()}

    def way_to(name: str, depth: int = 0) -> Test:
        if name not in ways:
            # Stands in while the callers are followed, which may lead back here.
            ways[name] = Opaque()
            if depth < _DEEPEST_CALL:
                found = [AllOf((way_to(c, depth + 1), t)) for c, t in callers[name]]
                ways[name] = AnyOf(tuple(found)) if found else Opaque()
        return ways[name]

    for name, flow in flows.items():
        for said in flow.said if name == ENTRY or gives_statements(flow) else ():
            test = AllOf((way_to(name), *said.place.tests))
            restates = _needs_doubt(test) and said.text.startswith("If ")
            if narrowed({}, test) is not None and not restates:
                yield said, test


def _needs_doubt(test: Test) -> bool:
    return frozenset({None}) in (narrowed({}, test) or {}).values()
