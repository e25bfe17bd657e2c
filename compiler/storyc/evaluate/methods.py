"""The ways to guide a character that an evaluation compares."""

from __future__ import annotations

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from storyc.evaluate.next_action import scene_vectors
from storyc.evaluate.profile_baseline import extracted_profile
from storyc.evaluate.renaming import lent
from storyc.evaluate.splits import Split
from storyc.guards import Answer, Question
from storyc.llm import Chat
from storyc.nlp.similarity import Similarity
from storyc.progress import silent
from storyc.review.explaining import brief_from
from storyc.review.export.turns import has_phases
from storyc.review.export.verbalised import verbalise
from storyc.review.ranking import Rank, top_rules
from storyc.review.timeline import moments_of, valuing
from storyc.story.profile import Profile
from storyc.story.readers.tidy import one_line
from storyc.story.storyline import Storyline
from storyc.tree import Branch, Character, Node, Rule, mapped, reach, rules_of
from storyc.variables import Value
from storyc_runtime import Checker, check_scene
from storyc_runtime.checkers import exact_answer
from storyc_runtime.prompt import Brief
from storyc_runtime.recall import Memory
from storyc_runtime.words import subject_of

MODULE = "module"
NO_GUIDANCE = "no guidance"
RANDOM = "random exchanges"
KEYLESS = "keyless module"
BASELINES = (
    RANDOM,
    NO_GUIDANCE,
    "no gates",
    "no checker",
    "no rules",
    KEYLESS,
    "retrieved examples",
    "another's module",
    "extracted profile",
    "text profile",
    "retrieved paragraphs",
    "published tree",
)
# A paragraph says several things, so fewer are retrieved than statements are kept.
PARAGRAPHS = 2
# How many examples are retrieved where there is no Top-K.
EXAMPLES = 10
RANDOM_EXCHANGES = 15

Guidance = list[Brief]
"""What is said of the character in each of their scored scenes."""


@dataclass(frozen=True)
class EvaluatedCharacter:
    """One character, with all that each method needs."""

    split: Split
    tree: Character
    memory: Memory
    other: Character | None = None
    """Another character's tree."""
    profile: Profile | None = None
    published: Character | None = None
    reader: Chat | None = None
    """The model that writes a profile from the learning pairs."""
    keyless: Character | None = None
    """What is learned with no model, where the module was learned with one."""


@dataclass(frozen=True)
class Guide:
    """Gives the guidance for one character's scenes."""

    story: Storyline
    split: Split
    top_k: int | None
    rank: str
    checker: Checker = check_scene
    memory: Memory = field(default_factory=Memory)
    _answers: dict[tuple[str, str], Answer] = field(default_factory=dict)

    def walked(self, tree: Character) -> Guidance:
        """Return the best statements that each scene reaches."""
        found, rank = [], self._rank_for(tree)
        # The baselines get every learning line, so spoiler guards must hold none back.
        phased = has_phases(rules_of(tree))
        for moment in moments_of(tree, self.story, self.split.scored, silent):
            now = moment if phased else replace(moment, chapter=None)
            rules = reach(tree, partial(self._ask, now.scene), now.holds)
            best = top_rules(rules, self.top_k, rank)
            found.append(self._brief(best, now.scene, now.variables))
        return found

    def ungated(self, tree: Character) -> Guidance:
        """Return the best of all the statements, whatever the scene."""
        own = [rule for rule in rules_of(tree) if rule.gated or not rule.path]
        best = [replace(r, path=()) for r in top_rules(own, self.top_k, self.rank)]
        values = valuing(tree, self.story)
        return [
            self._brief(best, pair.scene_text, values(pair.action.conditions))
            for pair in self.split.scored
        ]

    def plain(self, statements: Sequence[Sequence[str]]) -> Guidance:
        """Return these statements for each scene in turn, and nothing else."""
        return [Brief(self.split.name, each, (), (), (), None) for each in statements]

    def always(self, statements: Sequence[str]) -> Guidance:
        """Return the same statements for every scene."""
        return self.plain([statements] * len(self.split.scored))

    def _brief(
        self, rules: Sequence[Rule], scene: str, variables: Mapping[str, Value]
    ) -> Brief:
        return brief_from(self.split.name, rules, self.memory, scene, None, variables)

    def _ask(self, scene: str, question: str) -> Answer:
        if (scene, question) not in self._answers:
            self._answers[scene, question] = self.checker(scene, question)
        return self._answers[scene, question]

    def _rank_for(self, tree: Character) -> str:
        """With no counts, tree order would fill the budget before any gate is met."""
        counted = any(rule.statement.evidence for rule in rules_of(tree))
        return self.rank if counted else Rank.DEPTH


def methods(
    entrant: EvaluatedCharacter,
    guide: Guide,
    similarity: Similarity,
    playing: bool = False,
) -> dict[str, Callable[[], Guidance]]:
    """Return what gives the module's guidance, and that of each baseline there is."""
    split = guide.split
    own = replace(guide, memory=entrant.memory) if playing else guide

    def nearest(texts: Sequence[str], keys: np.ndarray, count: int | None) -> Guidance:
        scenes = scene_vectors([pair.scene for pair in split.scored], similarity)
        order = np.argsort(-(scenes @ keys.T).round(5), axis=1, kind="stable")
        return guide.plain([[texts[at] for at in row] for row in order[:, :count]])

    def retrieved() -> Guidance:
        examples = [pair.action.in_scene for pair in split.learning]
        earlier = scene_vectors([pair.scene for pair in split.learning], similarity)
        return nearest(examples, earlier, guide.top_k or EXAMPLES)

    found: dict[str, Callable[[], Guidance]] = {
        MODULE: partial(own.walked, entrant.tree),
        RANDOM: partial(_at_random, guide),
        NO_GUIDANCE: partial(guide.always, ()),
        "no gates": partial(own.ungated, entrant.tree),
        "retrieved examples": retrieved,
    }
    if playing and questions_in(entrant.tree):
        unsure = replace(own, checker=exact_answer, _answers={})
        found["no checker"] = partial(unsure.walked, entrant.tree)
        found["no rules"] = partial(own.walked, _without_rules(entrant.tree))
    if entrant.keyless:
        found[KEYLESS] = partial(own.walked, entrant.keyless)
    if entrant.other:
        borrowed = lent(entrant.other, split.name)
        found["another's module"] = partial(guide.walked, borrowed)
    if playing and (reader := entrant.reader):
        found["extracted profile"] = lambda: guide.always(
            [*filter(None, [extracted_profile(reader, entrant.split)])]
        )
    if entrant.profile:
        paragraphs = [one_line(each.text) for each in entrant.profile.paragraphs]
        found["text profile"] = partial(guide.always, paragraphs)
        found["retrieved paragraphs"] = lambda: nearest(
            paragraphs, similarity.vectors(paragraphs), PARAGRAPHS
        )
    if tree := entrant.published:
        # Its questions were written for a language model, so a player gets it whole.
        whole = verbalise(list(rules_of(tree))).splitlines()
        found["published tree"] = (
            partial(guide.always, whole) if playing else partial(guide.walked, tree)
        )
    return found


def questions_in(tree: Character) -> list[str]:
    """Return the questions that a tree puts to a checker."""
    guards = (guard for rule in rules_of(tree) for guard, _ in rule.path)
    asked = (each.text for each in guards if isinstance(each, Question))
    return [text for text in dict.fromkeys(asked) if not subject_of(text)]


def _without_rules(tree: Character) -> Character:
    asked = questions_in(tree)

    def shut(node: Node) -> Node:
        if isinstance(node, Branch) and node.guard.text in asked:
            return Branch(node.guard)
        return node

    return replace(tree, sections=tuple(mapped(each, shut) for each in tree.sections))


def _at_random(guide: Guide) -> Guidance:
    """Return what pasting some of the script into a prompt would give."""
    split = guide.split
    pairs = [pair for pair in split.learning if pair.scene]
    chosen = random.Random(split.name).sample(pairs, min(RANDOM_EXCHANGES, len(pairs)))
    examples = [(pair.scene[-1].in_scene, pair.action.in_scene) for pair in chosen]
    return [brief._replace(examples=examples) for brief in guide.always(())]
