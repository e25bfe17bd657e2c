"""Learning a character's trees from a model's proposals."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from storyc.clauses import acted_last
from storyc.learn.frontend import Inputs, Learned
from storyc.learn.llm.local import local_judge
from storyc.learn.llm.paper.carry_over import carry_over
from storyc.learn.llm.paper.checks import Checks, Oracle
from storyc.learn.llm.paper.grow import Grower, Site
from storyc.learn.llm.paper.judge import PaperJudge
from storyc.learn.llm.paper.propose import CANDIDATES, ModelProposer
from storyc.learn.llm.paper.review import ModelReviewer
from storyc.learn.llm.per_story import once_a_story
from storyc.llm import Chat, together
from storyc.nlp.encoder import Encoder, Vectors
from storyc.nlp.scene import Line, model_text, read_line
from storyc.nlp.teacher import Teacher
from storyc.story.storyline import Pair
from storyc.tree import Branch, Character, Question, Rule, Section, Statement, rules_of

# The published least number of pairs for a relation tree.
FEWEST_MEETINGS = 16
# The four published topics, under headings that no keyless section has.
TOPICS = {
    "Sense of self": "identity",
    "Temperament": "personality",
    "Abilities": "ability",
    "Relationships": "relationships",
}


@dataclass(frozen=True)
class Tree:
    """A tree to grow."""

    topic: str
    subject: str
    rows: tuple[int, ...]
    after: str = ""
    """The person who acted last in all its pairs, if it is a relation tree."""


class PaperLearner:
    """Learns one character."""

    def __init__(self, inputs: Inputs, chat: Chat) -> None:
        self._inputs, self._chat = inputs, chat
        self._story, self._settings = inputs.story, inputs.settings
        self._progress = inputs.progress

    def learn(self) -> Learned:
        """Grow each tree, keeping the standing rules that hold."""
        name, pairs, cast = (
            self._inputs.name,
            self._inputs.pairs,
            self._story.cast(),
        )
        oracle: Oracle = local_judge(self._inputs) or Teacher(self._chat)
        checks = Checks(name, pairs, cast, oracle, self._settings.seed, self._progress)
        trees = self.trees(name, pairs)
        grower = Grower(self.proposer(name, trees), PaperJudge(checks))
        bodies = together(partial(grower.grow, Site(x.topic, x.rows)) for x in trees)
        sections: list[Section] = []
        for tree, body in zip(trees, bodies, strict=True):
            if tree.after and body:
                question = Question(acted_last(tree.after), f"{tree.after} acted last")
                body = (Branch(question, body),)
            sections += [Section(tree.topic, body)] if body else []

        fresh = Character(name, tuple(sections))
        standing = Character(name, self._inputs.standing)
        if standing.sections and _rules(standing) != _rules(fresh):
            reviewer = ModelReviewer(checks, range(len(pairs)), CANDIDATES)
            fresh = carry_over(standing, fresh, reviewer)
        note = f"From the model: {len(_rules(fresh))}, after {checks.count:,} checks."
        return Learned(fresh.sections, (note,))

    def trees(self, name: str, pairs: Sequence[Pair]) -> list[Tree]:
        """Return the goals' trees, the four topics, and one for each close person."""
        last = [pair.scene[-1].performers if pair.scene else () for pair in pairs]
        meetings = Counter(who for each in last for who in each if who != name)
        close = {
            who: tuple(row for row, each in enumerate(last) if who in each)
            for who, count in meetings.most_common()
            if count >= FEWEST_MEETINGS
        }
        everything = tuple(range(len(pairs)))
        trees = []
        for goal in dict.fromkeys(self._settings.goals):
            named = [who for who in close if Line("", goal, False).names(who)]
            who = named[0] if len(named) == 1 else ""
            trees.append(Tree(f"Goal: {goal}", goal, close.get(who, everything), who))
        trees += [Tree(t, f"{name}'s {it}", everything) for t, it in TOPICS.items()]
        return trees + [
            Tree(f"After {who}", f"how {name} treats {who}", close[who], who)
            for who in close
        ]

    def proposer(self, name: str, trees: Sequence[Tree]) -> ModelProposer:
        """Return the proposer for these trees of a character."""
        return ModelProposer(
            name,
            self._inputs.pairs,
            self._vectors(),
            {tree.topic: tree.subject for tree in trees},
            self._chat,
            self._settings.seed,
        )

    def _vectors(self) -> dict[str, Vectors]:
        shown = (x for pair in self._inputs.pairs for x in (*pair.scene, pair.action))
        lines = list(dict.fromkeys(each.in_scene for each in shown))
        texts = [model_text(read_line(line)) for line in lines]
        name = self._settings.encoder
        encoder = once_a_story(self._story, name, partial(Encoder, name))
        vectors = encoder.encode(texts, self._progress)
        return dict(zip(lines, vectors, strict=True))


def _rules(character: Character) -> list[Rule]:
    """Return the rules less their None arms, and their examples, which may differ."""
    return [
        replace(rule, statement=Statement(rule.statement.text))
        for rule in rules_of(character)
        if rule.gated or not rule.path
    ]
