"""Replaying a story through a module's rules, without running the module."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

import libcst as cst

from storyc.clauses import is_conditional
from storyc.errors import StorycError
from storyc.guards import Chance, Question, Variable, outcome
from storyc.learn.keyless.behaviour import Behaviour
from storyc.learn.origins import Origin, part_of
from storyc.module.faults import gives_statements
from storyc.module.findings import Finding, Flaw, finding_at, quoted
from storyc.module.names import ENTRY
from storyc.module.numbering import as_kept
from storyc.module.read import ModuleFile
from storyc.module.routes import Route, Routes, Said, list_change, routes_of, terms
from storyc.module.syntax import name_of
from storyc.nlp.lexicon import load_lexicon
from storyc.progress import Progress
from storyc.review.check.wording import Phrasebook
from storyc.review.timeline import moments_of
from storyc.story import Pair, Storyline, find_character
from storyc.tree import Character, Code, Tally, nodes_of, rules_of
from storyc_runtime import NoCheckerError, check_scene
from storyc_runtime.words import subject_of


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
        self._phrasebook = Phrasebook(self._lexicon)
        self._scales = Scales(story, self._lexicon, progress)

    def score(
        self, module: ModuleFile, compiled: Character | None
    ) -> tuple[Scorecard | None, list[Finding]]:
        """Return a module's scores, and the rules that the story speaks against."""
        path, own_name = module.path, module.character.name
        try:
            name = find_character(self._story, own_name)
        except StorycError as error:
            return None, [Finding(path, 1, 1, Flaw.NOT_IN_STORY, str(error))]
        story = as_kept(self._story, path.parent)
        # No checker can answer for a story's first line, which has no scene.
        pairs = [pair for pair in story.pairs_for(name) if pair.scene]
        rules = list(_rules(routes_of(module)))
        try:
            routes = [each.route for each in rules]
            firings = self._firings(module.character, story, routes, pairs)
        except NoCheckerError as error:
            raise StorycError(str(error)) from error
        behaviours, modelled = self._learned(compiled), _modelled(compiled)
        scores, findings = [], []
        for said, fired in zip(rules, firings, strict=True):
            asked = [subject_of(each.text) for each in _questions(said.route)]
            shown, fault = None, None
            # Knowledge need not show in a line, and a subject's words are for players.
            if fired is not None and not (asked and all(asked)):
                shown, fault = self._rule(
                    own_name, name, said, pairs, fired, behaviours, modelled
                )
            count = None if fired is None else len(fired)
            scores.append(Score(module.place(said.literal)[0], said.text, count, shown))
            if fault:
                findings.append(finding_at(module, said.literal, *fault))
        return Scorecard(path, name, len(pairs), tuple(scores)), findings

    def _firings(
        self,
        character: Character,
        story: Storyline,
        routes: Sequence[Route],
        pairs: Sequence[Pair],
    ) -> list[set[int] | None]:
        name, machine = character.name, character.machine
        nodes = nodes_of(machine.body if machine else ())
        # With no machine, it is the game that sets the state.
        knows_state = machine and not any(isinstance(node, Code) for node in nodes)

        def is_replayable(route: Route) -> bool:
            by_state = any(guard.states for guard in route.known)
            return route.exact and bool(knows_state or not by_state)

        firings = [set[int]() if is_replayable(route) else None for route in routes]
        moments = moments_of(character, story, pairs, self._progress)
        for row, moment in enumerate(moments):
            answer, holds = cache(partial(check_scene, moment.scene)), moment.holds
            for route, fired in zip(routes, firings, strict=True):
                if fired is not None and all(
                    outcome(guard, answer, holds) in left
                    for guard, left in route.known.items()
                ):
                    fired.add(row)
            self._progress(f"Replaying the scenes of {name!a}", row + 1, len(pairs))
        return firings

    def _learned(self, compiled: Character | None) -> dict[str, Behaviour]:
        """Return what each compiled statement says is done, where tags can count it."""
        learned = {}
        for rule in rules_of(compiled) if compiled else ():
            evidence = rule.statement.evidence
            key = evidence.behaviour if evidence else ""
            if behaviour := Behaviour.from_key(key, self._lexicon):
                learned[rule.statement.text] = behaviour
        return learned

    def _rule(
        self,
        own_name: str,
        name: str,
        said: Said,
        pairs: Sequence[Pair],
        fired: set[int],
        learned: Mapping[str, Behaviour],
        modelled: set[str],
    ) -> tuple[Tally | None, tuple[Flaw, str] | None]:
        text, route = said.text, said.route
        gated = bool(_questions(route) and pairs)
        if not fired:
            never = (
                f"none of the {len(pairs)} scenes of {name} leads to {quoted(text)}. "
                "Loosen its question, or delete it."
            )
            # Many questions never leave the checker unsure, and that is no fault.
            by_luck = any(isinstance(x, Chance | Variable) for x in route.known)
            faulty = gated and not by_luck and not _needs_doubt(route)
            return None, (Flaw.NEVER_FIRES, never) if faulty else None

        here = [pair.action for row, pair in enumerate(pairs) if row in fired]
        elsewhere = [pair.action for row, pair in enumerate(pairs) if row not in fired]
        always = gated and not elsewhere
        elsewhere = elsewhere or [
            action
            for action in self._story.actions
            if action.performers and name not in action.performers
        ]
        behaviour = learned.get(text) or self._phrasebook.behaviour_of(own_name, text)
        if text in modelled:
            weighed = None
        elif behaviour:
            weighed = self._scales.by_tags(behaviour, here, elsewhere)
        else:
            weighed = self._scales.by_model(own_name, text, here, elsewhere)
        shown = weighed.shown if weighed else None
        if weighed and weighed.objection:
            return shown, (
                Flaw.CONTRADICTED,
                f"the story speaks against {quoted(text)}: {weighed.objection}. "
                "Reword it, or delete it.",
            )
        if always:
            return shown, (
                Flaw.ALWAYS_FIRES,
                f"all {len(pairs)} scenes of {name} lead to {quoted(text)}. Sharpen "
                "its question, or take the statement out of the `if`.",
            )
        return shown, None


def _modelled(compiled: Character | None) -> set[str]:
    """Return what a language model has tested, which the NLI model would misjudge."""
    part = compiled and part_of(compiled, Origin.MODEL)
    return {rule.statement.text for rule in rules_of(part)} if part else set()


def _rules(functions: Mapping[str, Routes]) -> Iterator[Said]:
    """Yield each statement that can be reached, with its whole route from the entry."""
    for name, routes in functions.items():
        way = _way_to(name, functions)
        for said in routes.said if name == ENTRY or gives_statements(routes) else ():
            route: Route | None = Route(way.known, way.exact and said.route.exact)
            for guard, answers in said.route.known.items():
                route = route and route.past(guard, answers)
            if not route or said.is_exchange:
                continue
            if not (_needs_doubt(route) and is_conditional(said.text)):
                yield replace(said, route=route)


def _way_to(name: str, functions: Mapping[str, Routes]) -> Route:
    """Return the route to a function, which is exact if only the entry joins it."""
    entry = functions[ENTRY]
    if name == ENTRY:
        return Route()
    for line, route in entry.lines:
        returned = [line.value] if isinstance(line, cst.Return) and line.value else []
        for term in (t for x in returned or list_change(line)[2] for t in terms(x)):
            match term:
                case cst.Call(func=called, args=[cst.Arg(value=given)]) if (
                    name_of(called),
                    name_of(given),
                ) == (name, entry.scene or "") and sum(
                    each.names[name] for each in functions.values()
                ) == 1:
                    return route
    return Route(exact=False)


def _questions(route: Route) -> list[Question]:
    return [guard for guard in route.known if isinstance(guard, Question)]


def _needs_doubt(route: Route) -> bool:
    return frozenset({None}) in route.known.values()
