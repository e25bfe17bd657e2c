"""Learning a character's trees from a model's proposals."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from storyc.learn.decision_tree.grow import Grower, Site
from storyc.learn.keyless.learner import FEWEST_MEETINGS
from storyc.learn.model.checks import Checks, OneByOne, Oracle
from storyc.learn.model.judge import ConfirmingJudge, PaperJudge
from storyc.learn.model.presets import PRESETS
from storyc.learn.model.propose import ModelProposer
from storyc.learn.model.review import ModelReviewer
from storyc.learn.model.wording import acted_last
from storyc.learn.prune import prune
from storyc.learn.standing import carry_over
from storyc.models.chat import Chat
from storyc.models.encoder import Encoder, Vectors
from storyc.models.scene import Line, model_text, read_line
from storyc.models.statements import Verdict
from storyc.progress import Progress
from storyc.settings import Settings
from storyc.story.storyline import Pair, Storyline
from storyc.tree import Branch, Character, Question, Rule, Section, Statement, rules_of

# The four published topics, under headings that no keyless section has.
TOPICS = {
    "Sense of self": "identity",
    "Temperament": "personality",
    "Abilities": "ability",
    "Relationships": "relationships",
}
# Unseen pairs on which each rule is tried for the summary, which pools them.
TRIED = 32


@dataclass(frozen=True)
class Tree:
    """A tree to grow."""

    topic: str
    subject: str
    rows: tuple[int, ...]
    after: str = ""
    """The person who acted last in all its pairs, if it is a relation tree."""


@dataclass(frozen=True)
class Learned:
    """A model's sections, and how they fared on lines that did not choose them."""

    character: Character
    checks: int
    supported: int
    contradicted: int


class ModelLearner:
    """Learns any character of one story."""

    def __init__(
        self, story: Storyline, settings: Settings, chat: Chat, progress: Progress
    ) -> None:
        self.preset = PRESETS[settings.preset]
        self._story = story
        self._settings = settings
        self._chat = chat
        self._progress = progress

    def learn(self, name: str, count: int, standing: Character | None) -> Learned:
        """Learn from a character's first pairs, keeping standing rules that hold."""
        pairs, cast = self._story.pairs_for(name), self._story.cast()
        seed, confirms = self._settings.seed, self.preset.confirms
        checks = Checks(name, pairs, cast, self._oracle, seed, self._progress)
        trees = self.trees(name, pairs[:count])
        proposer = self.proposer(name, trees)
        judge = ConfirmingJudge(checks) if confirms else PaperJudge(checks)
        grower = Grower(proposer, judge, beneath_rules=confirms)
        sections: list[Section] = []
        for tree in trees:
            so_far = rules_of(Character(name, tuple(sections)))
            said = frozenset(r.statement.text for r in so_far if confirms and _own(r))
            body = grower.grow(Site(tree.topic, tree.rows, said=said))
            if tree.after and body:
                question = Question(acted_last(tree.after), f"{tree.after} acted last")
                body = (Branch(question, body),)
            sections += [Section(tree.topic, body)] if body else []

        fresh = Character(name, tuple(sections))
        proposed = {rule.statement.text for rule in rules_of(fresh)}
        reviewer = ModelReviewer(checks, range(count), self.preset.candidates)
        standing = standing or Character(name)
        if confirms:
            fresh = prune(carry_over(standing, prune(fresh), reviewer))
        elif standing.sections and _rules(standing) != _rules(fresh):
            fresh = carry_over(standing, fresh, reviewer)

        verdicts: list[Verdict] = []
        for rule in _rules(fresh):
            text = rule.statement.text
            used = {*checks.checked(text), *proposer.read.get(rule.topic, ())}
            # Nobody knows any more which pairs chose a rule of an earlier compile.
            spare = set(range(count)) - used if text in proposed else set()
            unseen = range(count, len(pairs)) or sorted(spare)
            verdicts += checks.sample(rule.path, text, unseen, TRIED).values()
        supported = verdicts.count(Verdict.SUPPORTS)
        return Learned(fresh, checks.count, supported, len(verdicts) - supported)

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
            for who in list(close)[: self.preset.relations]
        ]

    def proposer(self, name: str, trees: Sequence[Tree]) -> ModelProposer:
        """Return the proposer for these trees of a character."""
        return ModelProposer(
            name,
            self._story.pairs_for(name),
            self._vectors,
            {tree.topic: tree.subject for tree in trees},
            self._chat,
            self.preset,
            self._settings.seed,
        )

    @cached_property
    def _vectors(self) -> dict[str, Vectors]:
        lines = list(dict.fromkeys(each.in_scene for each in self._story.actions))
        texts = [model_text(read_line(line)) for line in lines]
        vectors = Encoder(self._settings.encoder).encode(texts, self._progress)
        return dict(zip(lines, vectors, strict=True))

    @cached_property
    def _oracle(self) -> Oracle:
        if self._settings.judged_by == "model":
            from storyc.models.teacher import Teacher

            return Teacher(self._chat)
        if self._settings.judged_by == "local":
            from storyc.models.checker import LocalChecker
            from storyc.models.statements import StatementJudge

            local = LocalChecker.for_story(
                self._story, self._progress, self._settings.encoder
            )
            return OneByOne(local, StatementJudge().verdict)
        from storyc.models.distilled import DistilledChecker

        distilled = DistilledChecker.for_story(
            self._settings.judge, self._story, self._progress
        )
        return OneByOne(distilled, distilled.verdict)


def _own(rule: Rule) -> bool:
    return rule.gated or not rule.path


def _rules(character: Character) -> list[Rule]:
    """Return the rules less their None arms, and their examples, which may differ."""
    return [
        replace(rule, statement=Statement(rule.statement.text))
        for rule in rules_of(character)
        if _own(rule)
    ]
