"""Whether a story bears out a statement in the scenes where it is given."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.stats import binom

from storyc.learn.keyless.behaviour import Behaviour
from storyc.learn.significance import Numbers, excess_chance_p
from storyc.nlp.encoder import Encoder
from storyc.nlp.lexicon import Lexicon
from storyc.nlp.scene import Line, read_line
from storyc.nlp.statements import StatementJudge, Verdict, claim_of
from storyc.nlp.tagger import Tagger
from storyc.nlp.tags import SURE, Tagged
from storyc.progress import Progress
from storyc.story.storyline import Action, Storyline
from storyc.tree import Tally

# A module has dozens of rules, and a false alarm fails someone's CI.
ALARM_P = 0.01
# With a long story, a trifling difference is significant too.
LEAST_RATIO = 1.5
# Each action costs two passes of the NLI model: about ten seconds a rule.
MOST_JUDGED = 60
# The model misreads the odd line, so "never" falls only to several.
FEWEST_EXCEPTIONS = 3
LEAST_EXCEPTION_RATE = 0.05


@dataclass(frozen=True)
class Weighed:
    """How often a statement was shown, and why it is contradicted if it is."""

    shown: Tally
    objection: str = ""


class Scales:
    """Weighs statements against one story."""

    def __init__(self, story: Storyline, lexicon: Lexicon, progress: Progress) -> None:
        self._story = story
        self._lexicon = lexicon
        self._progress = progress
        self._judge = StatementJudge()

    def by_tags(
        self, behaviour: Behaviour, here: Sequence[Action], elsewhere: Sequence[Action]
    ) -> Weighed:
        """Count a behaviour of the lexicon's. It must not be rarer where it is said."""
        chances = self._strengths(behaviour, [*here, *elsewhere])
        outside = np.arange(len(chances)) >= len(here)
        shown, other = (
            Tally(int((chances[rows] >= SURE).sum()), int(rows.sum()))
            for rows in (~outside, outside)
        )
        if (
            other.rate > LEAST_RATIO * shown.rate
            # What is done in most scenes is true, whoever does it more.
            and 2 * shown.shown < shown.scenes
            and excess_chance_p(chances, outside) <= ALARM_P
        ):
            return Weighed(
                shown,
                f"it shows in {shown.shown} of the {shown.scenes} lines that it "
                f"applies to ({shown.rate:.0%}), and in {other.rate:.0%} of the others",
            )
        return Weighed(shown)

    def by_model(
        self,
        name: str,
        statement: str,
        here: Sequence[Action],
        elsewhere: Sequence[Action],
    ) -> Weighed:
        """Have the NLI model judge a sample of the actions."""
        verdicts = self._verdicts(name, statement, here)
        counts = Counter(verdict for _, verdict in verdicts)
        shown = Tally(counts[Verdict.SUPPORTS], len(verdicts))
        against = Tally(counts[Verdict.CONTRADICTS], len(verdicts))
        if claim_of(name, statement).absolute:
            clear = against.shown >= FEWEST_EXCEPTIONS
            clear &= against.rate >= LEAST_EXCEPTION_RATE
        else:
            clear = binom.cdf(shown.shown, shown.shown + against.shown, 0.5) <= ALARM_P
            # To the model, a line that merely lacks a habit can contradict it. Such
            # lines are as common anywhere else, and real exceptions are not.
            if clear:
                others = [v for _, v in self._verdicts(name, statement, elsewhere)]
                usual = Tally(others.count(Verdict.CONTRADICTS), len(others))
                clear = bool(others) and against.rate > LEAST_RATIO * usual.rate
        if not clear:
            return Weighed(shown)
        first = next(a for a, verdict in verdicts if verdict is Verdict.CONTRADICTS)
        return Weighed(
            shown,
            f"of {shown.scenes} lines, {shown.shown} bear it out and {against.shown} "
            f"go against it, such as {first.file}:{first.line}",
        )

    def _verdicts(
        self, name: str, statement: str, actions: Sequence[Action]
    ) -> list[tuple[Action, Verdict]]:
        rows = random.Random(0).sample(
            range(len(actions)), min(len(actions), MOST_JUDGED)
        )
        verdicts = []
        for done, row in enumerate(sorted(rows), start=1):
            # Other people's lines are put in this character's mouth, to compare.
            line = read_line(actions[row].in_scene)
            text = f"{name}{':' if line.spoken else ''} {line.text}"
            verdicts.append((actions[row], self._judge.verdict(name, text, statement)))
            self._progress(f"Judging {statement!a:.50}", done, len(rows))
        return verdicts

    def _strengths(self, behaviour: Behaviour, actions: Sequence[Action]) -> Numbers:
        tagged = (self._tags[read_line(action.in_scene)] for action in actions)
        return np.array([behaviour.strength(each, self._lexicon) for each in tagged])

    @cached_property
    def _tags(self) -> dict[Line, Tagged]:
        lines = (read_line(action.in_scene) for action in self._story.actions)
        return Tagger(self._lexicon, Encoder(), self._progress).tag(lines)
