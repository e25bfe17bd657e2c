"""The ways to guide a character that an evaluation compares."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from storyc.evaluate.choosing import scene_vectors
from storyc.evaluate.renaming import lent
from storyc.evaluate.splits import Split
from storyc.models.similarity import Similarity
from storyc.progress import silent
from storyc.review.ranking import Rank, top_rules
from storyc.review.timeline import moments_of
from storyc.story.profile import Profile
from storyc.story.readers.tidy import one_line
from storyc.story.storyline import Storyline
from storyc.tree import Answer, Character, reach, rules_of
from storyc_runtime import check_scene

MODULE = "module"
NO_GUIDANCE = "no guidance"
# A paragraph says several things, so fewer are retrieved than statements are kept.
PARAGRAPHS = 2
# How many examples are retrieved where there is no Top-K.
EXAMPLES = 10

Guidance = list[list[str]]
"""The statements for each of a character's scored scenes."""


@dataclass(frozen=True)
class Entrant:
    """One character, with all that each method needs."""

    split: Split
    tree: Character
    other: Character | None = None
    """Another character's tree."""
    profile: Profile | None = None
    published: Character | None = None
    extracted: str = ""
    """The profile that a model wrote from the learning pairs."""


@dataclass(frozen=True)
class Guide:
    """Gives the guidance for one character's scenes, with the current checker."""

    story: Storyline
    split: Split
    top_k: int | None
    rank: str
    _answers: dict[tuple[str, str], Answer] = field(default_factory=dict)

    def walked(self, tree: Character) -> Guidance:
        """Return the best statements that each scene reaches."""
        found, rank = [], self._rank_for(tree)
        for moment in moments_of(tree, self.story, self.split.scored, silent):
            rules = reach(tree, partial(self._ask, moment.scene), moment.holds)
            best = top_rules(rules, self.top_k, rank)
            found.append([rule.statement.text for rule in best])
        return found

    def ungated(self, tree: Character) -> Guidance:
        """Return the best of all the statements, whatever the scene."""
        own = [rule for rule in rules_of(tree) if rule.gated or not rule.path]
        best = top_rules(own, len(own) or None, self.rank)
        return self.always(
            [*dict.fromkeys(r.statement.text for r in best)][: self.top_k]
        )

    def always(self, statements: Sequence[str]) -> Guidance:
        """Return the same statements for every scene."""
        return [list(statements) for _ in self.split.scored]

    def _ask(self, scene: str, question: str) -> Answer:
        if (scene, question) not in self._answers:
            self._answers[scene, question] = check_scene(scene, question)
        return self._answers[scene, question]

    def _rank_for(self, tree: Character) -> str:
        """With no counts, tree order would fill the budget before any gate is met."""
        counted = any(rule.statement.evidence for rule in rules_of(tree))
        return self.rank if counted else Rank.DEPTH


def methods(
    entrant: Entrant, guide: Guide, similarity: Similarity
) -> Iterator[tuple[str, Guidance]]:
    """Yield the module's guidance, and that of each baseline which can be run."""
    split = entrant.split
    yield MODULE, guide.walked(entrant.tree)
    yield NO_GUIDANCE, guide.always(())
    yield "no gates", guide.ungated(entrant.tree)
    if entrant.other:
        yield "another's module", guide.walked(lent(entrant.other, split.name))

    scenes = scene_vectors([pair.scene for pair in split.scored], similarity)

    def nearest(texts: Sequence[str], keys: np.ndarray, count: int | None) -> Guidance:
        order = np.argsort(-(scenes @ keys.T).round(5), axis=1, kind="stable")
        return [[texts[at] for at in row] for row in order[:, :count].tolist()]

    examples = [pair.action.in_scene for pair in split.learning]
    earlier = scene_vectors([pair.scene for pair in split.learning], similarity)
    yield "retrieved examples", nearest(examples, earlier, guide.top_k or EXAMPLES)
    if entrant.extracted:
        yield "extracted profile", guide.always([entrant.extracted])
    if entrant.profile:
        paragraphs = [one_line(each.text) for each in entrant.profile.paragraphs]
        yield "text profile", guide.always(paragraphs)
        keys = similarity.vectors(paragraphs)
        yield "retrieved paragraphs", nearest(paragraphs, keys, PARAGRAPHS)
    if entrant.published:
        yield "published tree", guide.walked(entrant.published)
